/* What every heightmap goes through, whatever its format. */
#include "level_internal.h"

#include <math.h>
#include <stdlib.h>

bool level_allocate_heights(level *map, uint32_t columns, uint32_t rows, fh_error *error) {
    if (columns < 2 || rows < 2)
        return level_fail(error, "no triangles: a heightmap needs 2 x 2 samples, not %u x %u",
                          columns, rows);
    if ((uint64_t)(columns - 1) * (rows - 1) > FH_MAX_TRIANGLES / 2)
        return level_fail(error, "%u x %u samples are more than one mesh may have", columns, rows);
    map->columns = columns;
    map->rows = rows;
    map->heights = calloc((size_t)columns * rows, sizeof *map->heights);
    return map->heights || level_out_of_memory(error);
}

bool level_refuse_colour(uint32_t column, uint32_t row, fh_error *error) {
    return level_fail(error, "pixel %u, %u has a colour, but a heightmap is greyscale", column,
                      row);
}

/* A missing sample takes the lowest height, which leaves the bounds as they are. */
static bool cut_holes(level *map, fh_error *error) {
    const size_t columns = map->columns, count = columns * map->rows;
    size_t missing = 0;
    float lowest = INFINITY;
    for (size_t i = 0; i < count; i++) {
        missing += isnan(map->heights[i]) ? 1 : 0;
        lowest = fminf(lowest, map->heights[i]);
    }
    if (missing == 0)
        return true;
    if (missing == count)
        return level_fail(error, "no triangles: every sample is marked as missing");
    map->materials = calloc((columns - 1) * (map->rows - 1), sizeof *map->materials);
    if (!map->materials)
        return level_out_of_memory(error);
    for (size_t row = 0; row + 1 < map->rows; row++)
        for (size_t column = 0; column + 1 < columns; column++) {
            const float *h = &map->heights[row * columns + column];
            if (isnan(h[0]) || isnan(h[1]) || isnan(h[columns]) || isnan(h[columns + 1]))
                map->materials[row * (columns - 1) + column] = FH_HOLE;
        }
    for (size_t i = 0; i < count; i++)
        map->heights[i] = fmaxf(map->heights[i], lowest);
    return true;
}

static bool narrow_to_16_bits(level *map, fh_error *error) {
    const size_t count = (size_t)map->columns * map->rows;
    bool fits = count > 0;
    for (size_t i = 0; fits && i < count; i++) {
        const float height = map->heights[i];
        fits = height >= 0 && height <= UINT16_MAX && height == floorf(height);
    }
    if (!fits)
        return true;
    map->samples = malloc(count * sizeof *map->samples);
    if (!map->samples)
        return level_out_of_memory(error);
    for (size_t i = 0; i < count; i++)
        map->samples[i] = (uint16_t)map->heights[i];
    free(map->heights);
    map->heights = NULL;
    return true;
}

bool level_finish_heightmap(level *map, const level_options *options, fh_error *error) {
    const float across = options->scale * options->cell_x;
    const float along = options->scale * options->cell_z;
    const float height = options->scale * options->height_scale;
    map->grid_scale = options->up == FH_UP_Z ? (fh_vec3){across, along, height}
                                             : (fh_vec3){across, height, along};
    return cut_holes(map, error) && narrow_to_16_bits(map, error);
}
