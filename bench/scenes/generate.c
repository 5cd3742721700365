#include "scenes/generate.h"

#include "harness/memory.h"
#include "scenes/maths.h"

#include <stdlib.h>

#define TURN_OFF_AXIS 0.3f
#define JITTER 0.24f /* of a cell: a quarter or more could fold a triangle over */

/* Slopes stay under about 35 degrees, so that a character can walk everywhere. */
static float hills(float x, float z) {
    return 8 * sinf(0.031f * x) * cosf(0.027f * z) + 1.5f * sinf(0.13f * x + 0.09f * z) +
           0.25f * sinf(0.71f * x) * sinf(0.83f * z);
}

Scene generate_tile(uint32_t cells, int32_t first_column, int32_t first_row) {
    const float lowest = -16, unit = 1.0f / 2048;
    const uint32_t side = cells + 1;
    uint16_t *samples = ALLOCATE(uint16_t, (size_t)side * side);
    for (uint32_t i = 0; i < side * side; i++) {
        const int32_t column = first_column + (int32_t)(i % side);
        const int32_t row = first_row + (int32_t)(i / side);
        samples[i] = (uint16_t)((hills((float)column, (float)row) - lowest) / unit);
    }
    return scene_from_grid((fh_grid_def){.heights16 = samples,
                                         .columns = side,
                                         .rows = side,
                                         .origin = {0, lowest, 0},
                                         .scale = {1, unit, 1},
                                         .first_column = first_column,
                                         .first_row = first_row});
}

Scene generate_grid(uint32_t cells) {
    return generate_tile(cells, -(int32_t)cells / 2, -(int32_t)cells / 2);
}

Scene generate_terrain(uint32_t cells) {
    Scene scene = generate_grid(cells);
    free((void *)scene.grid.heights16);
    scene.grid = (fh_grid_def){0};
    Random random = {1};
    for (size_t i = 0; i < scene.vertex_count; i++) {
        const float x = scene.positions[i].x + random_between(&random, -JITTER, JITTER);
        const float z = scene.positions[i].z + random_between(&random, -JITTER, JITTER);
        scene.positions[i] = turn_about_y((fh_vec3){x, hills(x, z), z}, TURN_OFF_AXIS);
    }
    scene_finish(&scene);
    return scene;
}

Scene generate_dunes(uint32_t cells) {
    const uint32_t side = cells + 1;
    float *samples = ALLOCATE(float, (size_t)side *side);
    for (uint32_t row = 0; row < side; row++) {
        const float drift = 2 * sinf(0.04f * (float)row);
        for (uint32_t column = 0; column < side; column++) {
            samples[row * side + column] = -3 * fabsf(sinf(0.06f * (float)column + drift));
        }
    }
    return scene_from_grid(
        (fh_grid_def){.heights = samples, .columns = side, .rows = side, .scale = {0.5f, 1, 0.5f}});
}

/* Appends to a scene whose triangles each have their own three vertices. */
static void append(Scene *scene, size_t *vertex, fh_triangle triangle) {
    const fh_vec3 corners[3] = {triangle.a, triangle.b, triangle.c};
    for (size_t i = 0; i < 3; i++, ++*vertex) {
        scene->positions[*vertex] = corners[i];
        scene->indices[*vertex] = (uint32_t)*vertex;
    }
}

static void append_quad(Scene *scene, size_t *vertex, fh_vec3 a, fh_vec3 b, fh_vec3 c, fh_vec3 d) {
    append(scene, vertex, (fh_triangle){a, b, c});
    append(scene, vertex, (fh_triangle){a, c, d});
}

/* Four walls and a sloping roof: ten triangles. */
static void append_block(Scene *scene, size_t *vertex, Random *random) {
    const float size = 0.2f * powf(60, powf(random_between(random, 0, 1), 3));
    const float reach = 400 * powf(random_between(random, 0.1f, 1), 2);
    const fh_vec3 centre = on_circle(random_between(random, 0, FULL_TURN), reach, 0);
    const float heading = random_between(random, 0, FULL_TURN);
    fh_vec3 foot[4], roof[4];
    for (size_t i = 0; i < 4; i++) {
        foot[i] = add_scaled(centre, on_circle(heading - FULL_TURN * (float)i / 4, size, 0), 1);
        roof[i] = (fh_vec3){foot[i].x, size * random_between(random, 0.7f, 1.3f), foot[i].z};
    }
    for (size_t i = 0; i < 4; i++) {
        append_quad(scene, vertex, foot[i], foot[(i + 1) % 4], roof[(i + 1) % 4], roof[i]);
    }
    append_quad(scene, vertex, roof[0], roof[1], roof[2], roof[3]);
}

static void append_square(Scene *scene, size_t *vertex, fh_vec3 low, float side) {
    const float x = low.x + side, z = low.z + side;
    append_quad(scene, vertex, low, (fh_vec3){low.x, low.y, z}, (fh_vec3){x, low.y, z},
                (fh_vec3){x, low.y, low.z});
}

static Scene allocate_unwelded(size_t triangle_count) {
    return scene_allocate(3 * triangle_count, triangle_count);
}

Scene generate_rubble(uint32_t blocks) {
    Scene scene = allocate_unwelded(2 + 10 * (size_t)blocks);
    Random random = {2};
    size_t vertex = 0;
    append_square(&scene, &vertex, (fh_vec3){-500, 0, -500}, 1000);
    for (uint32_t i = 0; i < blocks; i++) {
        append_block(&scene, &vertex, &random);
    }
    scene_finish(&scene);
    return scene;
}

Scene generate_lone_triangles(const Scene *source) {
    const float shrink = 0.02f;
    Scene scene = allocate_unwelded(source->triangle_count);
    size_t vertex = 0;
    for (size_t i = 0; i < source->triangle_count; i++) {
        const fh_triangle t = scene_triangle(source, i);
        const fh_vec3 spokes = add_scaled(subtract(t.b, t.a), subtract(t.c, t.a), 1);
        const fh_vec3 middle = add_scaled(t.a, spokes, 1.0f / 3);
        append(&scene, &vertex,
               (fh_triangle){add_scaled(t.a, subtract(middle, t.a), shrink),
                             add_scaled(t.b, subtract(middle, t.b), shrink),
                             add_scaled(t.c, subtract(middle, t.c), shrink)});
    }
    scene.name = source->name;
    scene.held_out = source->held_out;
    scene_finish(&scene);
    return scene;
}

Scene generate_fan(uint32_t slivers) {
    const float radius = 1000, angle = FULL_TURN / (float)slivers;
    Scene scene = allocate_unwelded(slivers);
    size_t vertex = 0;
    for (uint32_t i = 0; i < slivers; i++) {
        append(&scene, &vertex,
               (fh_triangle){{0, 10, 0},
                             on_circle(angle * (float)((i + 1) % slivers), radius, 0),
                             on_circle(angle * (float)i, radius, 0)});
    }
    scene_finish(&scene);
    return scene;
}

Scene generate_floors(uint32_t floors) {
    const uint32_t squares = 10;
    const float side = 4, storey = 3;
    Scene scene = allocate_unwelded((size_t)floors * squares * squares * 2);
    size_t vertex = 0;
    for (uint32_t i = 0; i < floors * squares * squares; i++) {
        const uint32_t column = i % squares, row = i / squares % squares;
        const uint32_t level = i / squares / squares;
        const fh_vec3 low = {side * (float)column, storey * (float)level, side * (float)row};
        append_square(&scene, &vertex, low, side);
    }
    for (size_t i = 0; i < scene.vertex_count; i++) {
        scene.positions[i] = turn_about_y(scene.positions[i], TURN_OFF_AXIS);
    }
    scene_finish(&scene);
    return scene;
}
