#include "scenes/queries.h"

#include "harness/memory.h"
#include "scenes/maths.h"

#include <stdlib.h>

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

void queries_free(Queries *queries) {
    free(queries->origins);
    free(queries->directions);
    free(queries->rotations);
    *queries = (Queries){0};
}
