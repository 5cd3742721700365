#include "paths_picture.h"

#include <math.h>
#include <stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>

enum { LONGER_SIDE = 1024, MARGIN = 12, MARK_RADIUS = 4 };

typedef struct colour {
    float red, green, blue;
} colour;

static void blend(paths_picture *picture, float column, float row, colour ink, float opacity) {
    if (!(column >= 0 && column < (float)picture->width && row >= 0 &&
          row < (float)picture->height))
        return;
    unsigned char *pixel = picture->pixels + 3 * ((int)row * picture->width + (int)column);
    const float channels[3] = {ink.red, ink.green, ink.blue};
    for (int i = 0; i < 3; i++)
        pixel[i] = (unsigned char)((float)pixel[i] + opacity * (channels[i] - (float)pixel[i]));
}

/* Higher floors are lighter. */
static void draw_island(paths_picture *picture, const fh_mesh *island, fh_aabb bounds) {
    const float range = fmaxf(bounds.max.y - bounds.min.y, 1);
    for (int row = 0; row < picture->height; row++) {
        for (int column = 0; column < picture->width; column++) {
            float height;
            if (!fh_mesh_height(island, picture->left + picture->pixel_size * (float)column,
                                picture->top + picture->pixel_size * (float)row, &height))
                continue;
            const float grey = 55 + 55 * (height - bounds.min.y) / range;
            blend(picture, (float)column, (float)row, (colour){grey, grey, grey}, 1);
        }
    }
}

bool picture_start(paths_picture *picture, const navmesh *mesh) {
    *picture = (paths_picture){0};
    size_t count;
    const fh_triangle *triangles = navmesh_triangles(mesh, &count);
    fh_mesh *island =
        fh_mesh_create(&(fh_mesh_def){.positions = triangles, .vertex_count = 3 * count}, NULL);
    if (!island)
        return false;
    const fh_aabb bounds = fh_mesh_describe(island).bounds;
    const float width = bounds.max.x - bounds.min.x, depth = bounds.max.z - bounds.min.z;
    picture->pixel_size = fmaxf(width, depth) / (LONGER_SIDE - 2 * MARGIN);
    picture->left = bounds.min.x - MARGIN * picture->pixel_size;
    picture->top = bounds.min.z - MARGIN * picture->pixel_size;
    picture->width = (int)roundf(width / picture->pixel_size) + 2 * MARGIN;
    picture->height = (int)roundf(depth / picture->pixel_size) + 2 * MARGIN;
    picture->pixels = calloc((size_t)picture->width * (size_t)picture->height, 3);
    if (picture->pixels)
        draw_island(picture, island, bounds);
    fh_mesh_destroy(island);
    return picture->pixels != NULL;
}

void picture_free(paths_picture *picture) {
    free(picture->pixels);
}

static fh_vec3 in_pixels(const paths_picture *picture, fh_vec3 point) {
    return (fh_vec3){(point.x - picture->left) / picture->pixel_size, 0,
                     (point.z - picture->top) / picture->pixel_size};
}

void picture_trace(paths_picture *picture, const walkers *crowd) {
    /* No red, which marks those who have not arrived. */
    static const colour inks[] = {{90, 200, 255},  {120, 235, 140}, {255, 225, 110},
                                  {190, 160, 255}, {90, 240, 220},  {245, 245, 245}};
    for (uint32_t i = 0; i < crowd->count; i++) {
        const fh_vec3 from = in_pixels(picture, crowd->all[i].previous);
        const fh_vec3 to = in_pixels(picture, crowd->all[i].character.position);
        const int dots = (int)fminf(ceilf(hypotf(to.x - from.x, to.z - from.z)), LONGER_SIDE);
        for (int dot = 0; dot < dots; dot++) {
            const float t = (float)dot / (float)dots;
            blend(picture, from.x + t * (to.x - from.x), from.z + t * (to.z - from.z),
                  inks[i % (sizeof inks / sizeof *inks)], 0.4f);
        }
    }
}

static void draw_mark(paths_picture *picture, fh_vec3 point) {
    const fh_vec3 centre = in_pixels(picture, point);
    for (int z = -MARK_RADIUS; z <= MARK_RADIUS; z++)
        for (int x = -MARK_RADIUS; x <= MARK_RADIUS; x++)
            if (x * x + z * z <= MARK_RADIUS * MARK_RADIUS)
                blend(picture, centre.x + (float)x, centre.z + (float)z, (colour){255, 45, 35}, 1);
}

static void write_bytes(void *file, void *bytes, int size) {
    fwrite(bytes, 1, (size_t)size, file);
}

bool picture_finish(paths_picture *picture, const walkers *crowd, const char *path) {
    for (uint32_t i = 0; i < crowd->count; i++)
        if (!crowd->all[i].arrived)
            draw_mark(picture, crowd->all[i].character.position);

    /* stb's own file writer does not notice a full disk. */
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    const bool written = stbi_write_png_to_func(write_bytes, file, picture->width, picture->height,
                                                3, picture->pixels, 0) &&
                         !ferror(file);
    return fclose(file) == 0 && written;
}
