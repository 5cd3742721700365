/* Notices a level that was probably read with the wrong options. */
#include "level.h"

#include <math.h>

/* The whole area, and that within 45 degrees of level if Y or Z is up. */
typedef struct areas {
    double all, facing_y, facing_z;
} areas;

static void add_area(areas *sum, double x, double y, double z) {
    const double area = sqrt(x * x + y * y + z * z);
    sum->all += area;
    sum->facing_y += y * y >= x * x + z * z ? area : 0;
    sum->facing_z += z * z >= x * x + y * y ? area : 0;
}

static const char *soup_hint(const level *soup) {
    areas sum = {0, 0, 0};
    for (size_t i = 0; i < soup->index_count; i += 3) {
        const fh_vec3 a = soup->positions[soup->indices[i]],
                      b = soup->positions[soup->indices[i + 1]],
                      c = soup->positions[soup->indices[i + 2]];
        const fh_vec3 u = {b.x - a.x, b.y - a.y, b.z - a.z}, v = {c.x - a.x, c.y - a.y, c.z - a.z};
        add_area(&sum, u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x);
    }
    /* A level on its side still has walls that pass for floors. */
    const bool z_up = soup->up == FH_UP_Z;
    const double flat = z_up ? sum.facing_z : sum.facing_y,
                 other = z_up ? sum.facing_y : sum.facing_z;
    if (!(flat < 0.2 * sum.all && other > 2 * flat))
        return NULL;
    return z_up ? "nearly all of the level is steep; if its up axis is Y, leave out --z-up"
                : "nearly all of the level is steep; if its up axis is Z, give --z-up";
}

static double height_at(const level *map, size_t i) {
    return map->samples ? (double)map->samples[i] : map->heights[i];
}

static const char *heightmap_hint(const level *map) {
    const fh_vec3 scale = map->grid_scale;
    const double up = map->up == FH_UP_Z ? scale.z : scale.y,
                 along = map->up == FH_UP_Z ? scale.y : scale.z;
    areas sum = {0, 0, 0};
    for (size_t row = 0; row + 1 < map->rows; row++)
        for (size_t column = 0; column + 1 < map->columns; column++) {
            const size_t i = row * map->columns + column;
            if (!map->materials || map->materials[i - row] != FH_HOLE)
                add_area(&sum, (height_at(map, i + 1) - height_at(map, i)) * up / scale.x, 1,
                         (height_at(map, i + map->columns) - height_at(map, i)) * up / along);
        }
    return sum.facing_y < 0.05 * sum.all
               ? "nearly all of the terrain is steep; check --cell and --height-scale"
               : NULL;
}

const char *level_hint(const level *loaded) {
    return loaded->columns ? heightmap_hint(loaded) : soup_hint(loaded);
}
