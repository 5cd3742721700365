#include "support/scenery.h"

#include <stdlib.h>

const setting settings[SETTING_COUNT] = {
    {1, {0, 0, 0}, FH_UP_Y},         {0.001, {0, 0, 0}, FH_UP_Y},
    {1000, {0, 0, 0}, FH_UP_Y},      {1, {10000, 300, -10000}, FH_UP_Y},
    {100, {-700, 900, 50}, FH_UP_Z},
};

fh_vec3 turn_up(fh_vec3 point, fh_up up) {
    return up == FH_UP_Z ? (fh_vec3){point.x, point.z, point.y} : point;
}

void builder_adopt(builder *list, setting where) {
    for (size_t i = 0; i < list->count; i++) {
        const fh_triangle t = list->triangles[i];
        list->triangles[i] =
            (fh_triangle){turn_up(t.a, where.up), turn_up(t.b, where.up), turn_up(t.c, where.up)};
    }
    builder_transform(list, (fh_pose){.position = where.offset}, where.unit);
}

/* Joins side x side points into quads, and frees them. */
static builder stitch(fh_vec3 *points, int side) {
    builder list = {0};
    for (int row = 0; row + 1 < side; row++) {
        for (int column = 0; column + 1 < side; column++) {
            const fh_vec3 *corner = &points[row * side + column];
            builder_quad(&list, corner[0], corner[side], corner[side + 1], corner[1]);
        }
    }
    free(points);
    return list;
}

builder make_terrain(rng *random, int cells) {
    const int side = cells + 1;
    fh_vec3 *points = checked_realloc(NULL, (size_t)side * side, sizeof(fh_vec3));
    for (int row = 0; row < side; row++) {
        for (int column = 0; column < side; column++) {
            const double height = 3 * sin(0.3 * column) * cos(0.2 * row);
            points[row * side + column] = narrow(
                random_near(random, dv(column - cells / 2.0, height, row - cells / 2.0), 0.2));
        }
    }
    return stitch(points, side);
}

builder make_boulder(rng *random, double radius) {
    enum { SIDE = 13 };
    fh_vec3 *points = checked_realloc(NULL, SIDE * SIDE, sizeof(fh_vec3));
    for (int row = 0; row < SIDE; row++) {
        fh_vec3 *ring = &points[row * SIDE];
        const double latitude = PI * row / (SIDE - 1);
        for (int column = 0; column < SIDE; column++) {
            const double longitude = 2 * PI * column / (SIDE - 1);
            const dvec outward =
                dv(sin(latitude) * cos(longitude), cos(latitude), sin(latitude) * sin(longitude));
            const bool repeats = column > 0 && (row == 0 || row == SIDE - 1 || column == SIDE - 1);
            ring[column] = repeats
                               ? ring[0]
                               : narrow(dscale(outward, radius * random_between(random, 0.9, 1.1)));
        }
    }
    return stitch(points, SIDE);
}

builder make_building(rng *random) {
    builder list = {0};
    for (int storey = 0; storey < 4; storey++) {
        const double y = 3 * storey;
        builder_floor(&list, y, 8);
        for (int step = 0; step < 6; step++) {
            builder_box(&list, (fh_aabb){v3(0.5 * step, y, 0), v3(3, y + 0.5 * (step + 1), 2)});
        }
        for (int wall = 0; wall < 6; wall++) {
            const double x = random_below(random, 14) - 8.0;
            const double z = random_below(random, 14) - 8.0;
            builder_box(&list, (fh_aabb){v3(x, y, z), v3(x + (wall % 2 ? 3 : 0.25), y + 3,
                                                         z + (wall % 2 ? 0.25 : 3))});
        }
    }
    return list;
}

static fh_triangle odd_triangle(rng *random) {
    const dvec center = random_near(random, dv(0, 0, 0), 8);
    const double size = random_chance(random, 0.02) ? 500 : random_magnitude(random, 0.001, 10);
    const dvec a = random_near(random, center, size);
    const dvec b = random_near(random, center, size);
    switch (random_below(random, 8)) {
    case 0:
        return (fh_triangle){narrow(a), narrow(b), narrow(random_near(random, b, 1e-4 * size))};
    case 1:
        return (fh_triangle){narrow(a), narrow(b), narrow(dscale(dadd(a, b), 0.5))};
    case 2:
        return (fh_triangle){narrow(a), narrow(b), v3(a.x, center.y, a.z)};
    case 3:
        return (fh_triangle){narrow(a), narrow(b), narrow(a)};
    default:
        return (fh_triangle){narrow(a), narrow(b), narrow(center)};
    }
}

builder make_clutter(rng *random, size_t count) {
    builder list = {0};
    while (list.count < count) {
        const bool copy = list.count > 0 && random_chance(random, 0.1);
        const fh_triangle t =
            copy ? list.triangles[random_below(random, list.count)] : odd_triangle(random);
        builder_triangle(&list, t.a, t.c, t.b);
    }
    return list;
}

builder make_scenery(rng *random, int kind, setting where) {
    builder list = kind == TERRAIN    ? make_terrain(random, 24)
                   : kind == BUILDING ? make_building(random)
                   : kind == CLUTTER  ? make_clutter(random, 600)
                                      : make_boulder(random, 5);
    builder_adopt(&list, where);
    return list;
}

uint16_t *make_materials(size_t count) {
    uint16_t *materials = checked_realloc(NULL, count, sizeof(uint16_t));
    for (size_t i = 0; i < count; i++) {
        materials[i] = (uint16_t)((i * 7919 + 1) % FH_HOLE);
    }
    return materials;
}
