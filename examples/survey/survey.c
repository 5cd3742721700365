/* Reports on a level or heightmap: its size and cost, the floors at a point, and a map. */
#include "command_line.h"
#include "picture.h"

#include <errno.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

enum { STATUS_DONE, STATUS_FAILED, STATUS_USAGE };

typedef struct request {
    const char *path, *picture_path, *baked_path;
    level_options options;
    bool has_point;
    float x, z;
} request;

static command_result parse_arguments(request *asked, int argc, char **argv) {
    const command_option options[] = {
        {"at", "X Z", "list every floor at this point (X Y with --z-up)",
         .given = &asked->has_point, .numbers = {&asked->x, &asked->z}},
        {"png", "OUT", "draw a shaded height map, with steep ground in red",
         .text = &asked->picture_path},
        {"bake", "OUT", "save the mesh, for fh_mesh_load", .text = &asked->baked_path},
        {0}};
    command_line line = {.program = "survey",
                         .synopsis = "FILE [OPTIONS]\n"
                                     "FILE is a mesh (OBJ, glTF, FBX, ...) or a heightmap (PNG, "
                                     "TIFF, PGM, .r16, .r32, .raw),\nor a mesh that was baked.",
                         .options = options,
                         .level = &asked->options,
                         .files = &asked->path,
                         .min_files = 1,
                         .max_files = 1};
    return command_line_parse(&line, argc, argv);
}

static void print_summary(const level *loaded, fh_mesh_info info, double build_seconds) {
    printf("triangles: %zu\n", info.triangle_count);
    if (info.degenerate_count)
        printf("degenerate: %zu (they have no area, and are never hit)\n", info.degenerate_count);
    if (loaded->columns)
        printf("samples: %u x %u\n", loaded->columns, loaded->rows);
    const fh_vec3 min = info.bounds.min, max = info.bounds.max;
    printf("bounds: (%.7g, %.7g, %.7g) to (%.7g, %.7g, %.7g)\n", min.x, min.y, min.z, max.x, max.y,
           max.z);
    printf("memory: %zu bytes, %.1f a triangle\n", info.bytes,
           (double)info.bytes / fmax((double)info.triangle_count, 1));
    printf("%s time: %.2f ms\n", loaded->baked ? "load" : "build", 1000 * build_seconds);
}

static float upward(fh_vec3 v, fh_up up) {
    return up == FH_UP_Z ? v.z : v.y;
}

static bool find_floor(const fh_mesh *mesh, const request *asked, float ceiling, fh_hit *hit) {
    const fh_vec3 point = asked->options.up == FH_UP_Z ? (fh_vec3){asked->x, asked->z, ceiling}
                                                       : (fh_vec3){asked->x, ceiling, asked->z};
    return fh_mesh_ground(mesh, point, INFINITY, hit);
}

static void print_floors(const fh_mesh *mesh, const request *asked) {
    const fh_up up = asked->options.up;
    int count = 0;
    fh_hit hit;
    for (float ceiling = FLT_MAX; find_floor(mesh, asked, ceiling, &hit); count++) {
        const float height = upward(hit.point, up);
        const float slope = acosf(fminf(upward(hit.normal, up), 1)) * 180 / 3.14159265f;
        printf("%s: %.7g\n  triangle %u, slope %.1f degrees\n", count ? "below" : "height", height,
               hit.triangle, slope);
        /* Surfaces that differ only by rounding are one floor. */
        ceiling = height - fmaxf(4 * FLT_EPSILON * fabsf(height), FLT_MIN);
    }
    if (count == 0)
        printf("no floor at %.7g, %.7g\n", asked->x, asked->z);
}

static int fail(const char *path, const char *problem) {
    fprintf(stderr, "survey: %s: %s\n", path, problem);
    return STATUS_FAILED;
}

static bool write_baked(const fh_mesh *mesh, const char *path) {
    const size_t size = fh_mesh_save(mesh, NULL, 0);
    void *bytes = malloc(size);
    FILE *file = bytes ? fopen(path, "wb") : NULL;
    bool written = file && fwrite(bytes, 1, fh_mesh_save(mesh, bytes, size), file) == size;
    written = file && fclose(file) == 0 && written;
    if (written)
        printf("baked: %zu bytes\n", size);
    free(bytes);
    return written;
}

static int survey(const level *loaded, const request *asked) {
    const level_options *options = &asked->options;
    if (!loaded->columns && (options->cell_x > 0 || options->height_scale > 0 || options->columns))
        return fail(asked->path, "--cell, --height-scale and --size are for heightmaps only");

    fh_error error;
    const clock_t start = clock();
    fh_mesh *mesh = level_create_mesh(loaded, &error);
    if (!mesh)
        return fail(asked->path, error.message);
    print_summary(loaded, fh_mesh_describe(mesh), (double)(clock() - start) / CLOCKS_PER_SEC);
    const char *hint = level_hint(loaded);
    if (hint)
        printf("hint: %s\n", hint);

    int status = STATUS_DONE;
    if (asked->has_point)
        print_floors(mesh, asked);
    if (asked->picture_path && !write_picture(mesh, loaded->up, asked->picture_path))
        status = fail(asked->picture_path, strerror(errno));
    if (asked->baked_path && !write_baked(mesh, asked->baked_path))
        status = fail(asked->baked_path, strerror(errno));
    fh_mesh_destroy(mesh);
    return status;
}

int main(int argc, char **argv) {
    request asked = {.options.accepts_baked = true};
    const command_result parsed = parse_arguments(&asked, argc, argv);
    if (parsed != COMMAND_RUN)
        return parsed == COMMAND_HELPED ? STATUS_DONE : STATUS_USAGE;
    if (asked.picture_path && is_same_file(asked.picture_path, asked.path))
        return fail(asked.path, "--png would overwrite the level; choose another name");
    if (asked.baked_path && is_same_file(asked.baked_path, asked.path))
        return fail(asked.path, "--bake would overwrite the level; choose another name");

    level loaded;
    fh_error error;
    if (!level_load(&loaded, asked.path, &asked.options, &error))
        return fail(asked.path, error.message);
    asked.options.up = loaded.up;
    const int status = survey(&loaded, &asked);
    level_free(&loaded);
    return status;
}
