#include "picture.h"

#include <foothold/character.h>

#include <math.h>
#include <stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>

enum { LONGER_SIDE = 1024 };

typedef struct colour {
    float red, green, blue;
} colour;

/* The ground under each pixel, row by row from the top. */
typedef struct picture {
    fh_vec3 corner, size; /* of the area shown, in the page's axes */
    int width, height;
    fh_up up;
    fh_vec3 *normals;
    float *heights;
    unsigned char *pixels;
    float lowest, highest;
    size_t ground_count, steep_count;
} picture;

/* The picture's axes are right, up and down the page. With Z up, +Y is toward the top. */
static fh_vec3 to_page(fh_vec3 v, fh_up up) {
    return up == FH_UP_Z ? (fh_vec3){v.x, v.z, -v.y} : v;
}

static fh_vec3 from_page(fh_vec3 v, fh_up up) {
    return up == FH_UP_Z ? (fh_vec3){v.x, -v.z, v.y} : v;
}

static int pixels_along(float length, float other_length) {
    if (length >= other_length)
        return LONGER_SIDE;
    return (int)fmaxf(1, roundf(LONGER_SIDE * length / other_length));
}

/* One batch query a row, through the pixels' centres. */
static void sample_ground(picture *map, const fh_mesh *mesh) {
    const fh_vec3 corner = map->corner, size = map->size;
    map->width = pixels_along(size.x, size.z);
    map->height = pixels_along(size.z, size.x);
    map->ground_count = 0;
    for (int row = 0; row < map->height; row++) {
        fh_vec3 points[LONGER_SIDE];
        const float z = corner.z + size.z * ((float)row + 0.5f) / (float)map->height;
        for (int column = 0; column < map->width; column++) {
            const float x = corner.x + size.x * ((float)column + 0.5f) / (float)map->width;
            points[column] = from_page((fh_vec3){x, FLT_MAX, z}, map->up);
        }
        const size_t first = (size_t)row * (size_t)map->width;
        map->ground_count += fh_mesh_heights(mesh, points, (size_t)map->width, 0,
                                             map->heights + first, map->normals + first, NULL);
    }
}

/* A town on a vast flat plane would be a speck. If all that differs from the picture's corner fits
 * in a small part of it, narrows the area to that part and returns true. */
static bool zoom_in(picture *map) {
    int left = map->width, right = 0, top = map->height, bottom = 0;
    for (int i = 0; i < map->width * map->height; i++) {
        if (map->heights[i] == map->heights[0])
            continue;
        const int column = i % map->width, row = i / map->width;
        left = column < left ? column : left;
        right = column < right ? right : column + 1;
        top = row < top ? row : top;
        bottom = row + 1;
    }
    if (right == 0 || 3 * (right - left) > map->width || 3 * (bottom - top) > map->height)
        return false;

    const int margin = 2 + (right - left + bottom - top) / 32;
    const float pixel = fmaxf(map->size.x, map->size.z) / LONGER_SIDE;
    map->corner.x += pixel * (float)(left - margin);
    map->corner.z += pixel * (float)(top - margin);
    map->size.x = pixel * (float)(right - left + 2 * margin);
    map->size.z = pixel * (float)(bottom - top + 2 * margin);
    return true;
}

static void print_area(const picture *map) {
    const float top = map->corner.z, bottom = top + map->size.z;
    const bool z_up = map->up == FH_UP_Z;
    printf("  only x %.5g to %.5g, %c %.5g to %.5g; the rest is flat or empty\n", map->corner.x,
           map->corner.x + map->size.x, z_up ? 'y' : 'z', z_up ? -bottom : top,
           z_up ? -top : bottom);
}

static void find_height_range(picture *map) {
    map->lowest = FLT_MAX;
    map->highest = -FLT_MAX;
    for (int i = 0; i < map->width * map->height; i++) {
        if (map->heights[i] != FH_NO_HEIGHT) {
            map->lowest = fminf(map->lowest, map->heights[i]);
            map->highest = fmaxf(map->highest, map->heights[i]);
        }
    }
}

static colour mix(colour a, colour b, float t) {
    return (colour){a.red + t * (b.red - a.red), a.green + t * (b.green - a.green),
                    a.blue + t * (b.blue - a.blue)};
}

/* Teal through green and sand to white. No red, which marks steep ground. */
static colour height_colour(const picture *map, float height) {
    static const colour ramp[] = {{40, 105, 125}, {95, 165, 110}, {220, 210, 140}, {255, 255, 255}};
    const float range = map->highest - map->lowest;
    const float place = 3 * (range > 0 ? (height - map->lowest) / range : 0.5f);
    const int step = (int)fminf(place, 2);
    return mix(ramp[step], ramp[step + 1], place - (float)step);
}

/* Lit from the top left, as maps are. */
static colour shade(colour ground, fh_vec3 normal) {
    const float facing = -0.5f * normal.x + 0.707f * normal.y - 0.5f * normal.z;
    return mix((colour){0, 0, 0}, ground, 0.3f + 0.7f * fmaxf(facing, 0));
}

static void paint(picture *map, float steep_degrees) {
    static const colour nothing = {18, 18, 24}, steep = {255, 45, 35};
    const float least_upward = cosf(steep_degrees * 3.14159265f / 180);
    for (int i = 0; i < map->width * map->height; i++) {
        colour pixel = nothing;
        if (map->heights[i] != FH_NO_HEIGHT) {
            const fh_vec3 normal = to_page(map->normals[i], map->up);
            const bool is_steep = normal.y < least_upward - FLT_EPSILON;
            map->steep_count += is_steep;
            pixel = shade(is_steep ? steep : height_colour(map, map->heights[i]), normal);
        }
        map->pixels[3 * i] = (unsigned char)pixel.red;
        map->pixels[3 * i + 1] = (unsigned char)pixel.green;
        map->pixels[3 * i + 2] = (unsigned char)pixel.blue;
    }
}

static void write_bytes(void *file, void *bytes, int size) {
    fwrite(bytes, 1, (size_t)size, file);
}

/* stb's own file writer does not notice a full disk. */
static bool save(const picture *map, const char *path) {
    FILE *file = fopen(path, "wb");
    if (!file)
        return false;
    const bool written =
        stbi_write_png_to_func(write_bytes, file, map->width, map->height, 3, map->pixels, 0) &&
        !ferror(file);
    return fclose(file) == 0 && written;
}

static bool draw(picture *map, const fh_mesh *mesh, const char *path) {
    const float steep_degrees = fh_character_default_def().max_slope_degrees;
    sample_ground(map, mesh);
    const bool zoomed = zoom_in(map);
    if (zoomed)
        sample_ground(map, mesh);
    find_height_range(map);
    paint(map, steep_degrees);
    if (!save(map, path))
        return false;
    printf("picture: %s, %d x %d; %.1f%% of the ground is steeper than %g degrees (red)\n", path,
           map->width, map->height,
           100 * (double)map->steep_count / fmax(1, (double)map->ground_count), steep_degrees);
    if (zoomed)
        print_area(map);
    return true;
}

bool write_picture(const fh_mesh *mesh, fh_up up, const char *path) {
    const fh_aabb bounds = fh_mesh_describe(mesh).bounds;
    const fh_vec3 a = to_page(bounds.min, up), b = to_page(bounds.max, up);
    const size_t most_pixels = (size_t)LONGER_SIDE * LONGER_SIDE;
    picture map = {.corner = {a.x, 0, fminf(a.z, b.z)},
                   .size = {fmaxf(b.x - a.x, 0), 0, fabsf(b.z - a.z)},
                   .up = up,
                   .normals = calloc(most_pixels, sizeof *map.normals),
                   .heights = calloc(most_pixels, sizeof *map.heights),
                   .pixels = calloc(most_pixels, 3)};
    const bool written = map.normals && map.heights && map.pixels && draw(&map, mesh, path);
    free(map.normals);
    free(map.heights);
    free(map.pixels);
    return written;
}
