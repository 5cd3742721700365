#include "scenes/queries.h"

#include "harness/memory.h"
#include "scenes/maths.h"

#include <stdlib.h>

#define PATCH_SPACING 0.25f
#define RASTER_SIDE 512

bool is_floor(fh_triangle triangle) {
    return upward_normal(triangle).y >= 0.1f;
}

static size_t list_floors(const Scene *scene, uint32_t *floors) {
    size_t count = 0;
    for (uint32_t i = 0; i < scene->triangle_count; i++) {
        if (is_floor(scene_triangle(scene, i))) {
            floors[count++] = i;
        }
    }
    return count;
}

static fh_vec3 random_point_over(Random *random, fh_triangle triangle) {
    float u = random_between(random, 0, 1), v = random_between(random, 0, 1);
    if (u + v > 1) {
        u = 1 - u;
        v = 1 - v;
    }
    fh_vec3 point = add_scaled(triangle.a, subtract(triangle.b, triangle.a), u);
    point = add_scaled(point, subtract(triangle.c, triangle.a), v);
    point.y += START_HEIGHT;
    return point;
}

static fh_vec3 random_direction(Random *random) {
    const float y = random_between(random, -1, 1);
    return on_circle(random_between(random, 0, FULL_TURN), sqrtf(1 - y * y), y);
}

static fh_quat random_rotation(Random *random, bool upright) {
    const fh_vec3 axis = upright ? (fh_vec3){0, 1, 0} : random_direction(random);
    const float half_angle = random_between(random, 0, FULL_TURN / 2);
    const float sine = sinf(half_angle);
    return (fh_quat){axis.x * sine, axis.y * sine, axis.z * sine, cosf(half_angle)};
}

Queries queries_create(const Scene *scene, size_t count) {
    uint32_t *floors = ALLOCATE(uint32_t, scene->triangle_count);
    const size_t floor_count = list_floors(scene, floors);
    const Queries queries = {.origins = ALLOCATE(fh_vec3, count),
                             .directions = ALLOCATE(fh_vec3, count),
                             .rotations = ALLOCATE(fh_quat, count),
                             .count = floor_count ? count : 0};
    Random random = {3};
    for (size_t i = 0; i < queries.count; i++) {
        const uint32_t chosen = floors[random_below(&random, floor_count)];
        queries.origins[i] = random_point_over(&random, scene_triangle(scene, chosen));
        queries.directions[i] = random_direction(&random);
    }
    for (size_t i = 0; i < queries.count; i++) {
        queries.rotations[i] = random_rotation(&random, i % 2 == 0);
    }
    free(floors);
    return queries;
}

void fill_patch(fh_vec3 points[PATCH_POINTS], fh_vec3 centre) {
    for (size_t i = 0; i < PATCH_POINTS; i++) {
        const size_t column = i % PATCH_SIDE, row = i / PATCH_SIDE;
        const fh_vec3 offset = {(float)column - 0.5f * PATCH_SIDE, 0,
                                (float)row - 0.5f * PATCH_SIDE};
        points[i] = add_scaled(centre, offset, PATCH_SPACING);
    }
}

Queries queries_in_patches(const Scene *scene, size_t count, float length) {
    (void)length;
    Queries centres = queries_create(scene, count / PATCH_POINTS);
    const Queries queries = {.origins = ALLOCATE(fh_vec3, count),
                             .count = centres.count * PATCH_POINTS,
                             .batch = PATCH_POINTS};
    for (size_t i = 0; i < centres.count; i++) {
        centres.origins[i].y = scene->bounds.max.y + START_HEIGHT;
        fill_patch(queries.origins + i * PATCH_POINTS, centres.origins[i]);
    }
    queries_free(&centres);
    return queries;
}

Queries queries_in_raster(const Scene *scene, size_t count, float length) {
    (void)length;
    count = (size_t)RASTER_SIDE * RASTER_SIDE;
    const Queries queries = {.origins = ALLOCATE(fh_vec3, count), .count = count};
    const fh_aabb bounds = scene->bounds;
    const fh_vec3 size = subtract(bounds.max, bounds.min);
    for (size_t i = 0; i < count; i++) {
        const size_t column = i % RASTER_SIDE, row = i / RASTER_SIDE;
        queries.origins[i] = (fh_vec3){bounds.min.x + size.x * ((float)column + 0.5f) / RASTER_SIDE,
                                       bounds.max.y + START_HEIGHT,
                                       bounds.min.z + size.z * ((float)row + 0.5f) / RASTER_SIDE};
    }
    return queries;
}

void queries_free(Queries *queries) {
    free(queries->origins);
    free(queries->directions);
    free(queries->rotations);
    *queries = (Queries){0};
}
