#include "level_internal.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

bool level_fail(fh_error *error, const char *format, ...) {
    if (error) {
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(error->message, sizeof error->message, format, arguments);
        va_end(arguments);
        error->status = FH_ERROR_ARGUMENT;
    }
    return false;
}

bool level_out_of_memory(fh_error *error) {
    if (error)
        *error = (fh_error){FH_ERROR_MEMORY, "out of memory"};
    return false;
}

static float or_default(float value, float fallback) {
    return value != 0 ? value : fallback;
}

static level_options with_defaults(const level_options *given) {
    level_options options = given ? *given : (level_options){0};
    options.scale = or_default(options.scale, 1);
    options.cell_x = or_default(options.cell_x, 1);
    options.cell_z = or_default(options.cell_z, options.cell_x);
    options.height_scale = or_default(options.height_scale, 1);
    return options;
}

bool level_load(level *loaded, const char *path, const level_options *options, fh_error *error) {
    const level_options full = with_defaults(options);
    *loaded = (level){.up = full.up};
    level_bytes file;
    if (!level_read_file(path, &file, error))
        return false;

    const bool heightmap = level_has_extension(path, ".png") || level_has_extension(path, ".r16");
    const bool read = heightmap ? level_read_heightmap(loaded, path, &file, &full, error)
                                : level_read_model(loaded, path, &file, &full, error);
    free(file.data);
    if (!read)
        level_free(loaded);
    return read;
}

void level_free(level *loaded) {
    free(loaded->positions);
    free(loaded->indices);
    free(loaded->samples);
    *loaded = (level){0};
}

void level_turn_y_up(level *loaded) {
    if (loaded->up == FH_UP_Y)
        return;
    for (size_t i = 0; i < loaded->vertex_count; i++) {
        const fh_vec3 p = loaded->positions[i];
        loaded->positions[i] = (fh_vec3){p.x, p.z, -p.y};
    }
    const fh_vec3 scale = loaded->grid_scale;
    loaded->grid_scale = (fh_vec3){scale.x, scale.z, scale.y};
    loaded->up = FH_UP_Y;
}

fh_mesh_def level_mesh_def(const level *soup) {
    return (fh_mesh_def){.positions = soup->positions,
                         .vertex_count = soup->vertex_count,
                         .indices = soup->indices,
                         .index_count = soup->index_count,
                         .up = soup->up};
}

fh_grid_def level_grid_def(const level *heightmap) {
    return (fh_grid_def){.heights16 = heightmap->samples,
                         .columns = heightmap->columns,
                         .rows = heightmap->rows,
                         .scale = heightmap->grid_scale,
                         .up = heightmap->up};
}
