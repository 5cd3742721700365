#include "scene.h"

#include <stdio.h>
#include <stdlib.h>

enum { SIDE = CELLS + 1, CLUTTER = 200, TRIANGLES = 2 * CELLS * CELLS + CLUTTER };

int32_t draw_between(scene *setup, int32_t low, int32_t high) {
    setup->random = setup->random * UINT64_C(6364136223846793005) + 1; /* Knuth's multiplier */
    return low + (int32_t)((setup->random >> 33) % (uint32_t)(high - low + 1));
}

tick_vector draw_point(scene *setup) {
    const int32_t step = draw_between(setup, 0, 1) ? 1 : METRE / 2;
    const int32_t x = draw_between(setup, -METRE / step, (FIELD + METRE) / step);
    const int32_t y = draw_between(setup, -METRE / 2 / step, 3 * METRE / step);
    const int32_t z = draw_between(setup, -METRE / step, (FIELD + METRE) / step);
    return (tick_vector){x * step, y * step, z * step};
}

tick_vector draw_near(scene *setup, tick_vector center, int32_t half_width) {
    const int32_t step = draw_between(setup, 0, 1) ? 1 : half_width / 2;
    center.x += step * draw_between(setup, -half_width / step, half_width / step);
    center.y += step * draw_between(setup, -half_width / step, half_width / step);
    center.z += step * draw_between(setup, -half_width / step, half_width / step);
    return center;
}

float draw_length(scene *setup, int32_t longest) {
    const int32_t step = draw_between(setup, 0, 1) ? 1 : longest / 4;
    return to_length(setup, step * draw_between(setup, 1, longest / step));
}

fh_vec3 draw_direction(scene *setup) {
    const tick_vector ticks = draw_near(setup, (tick_vector){0, 0, 0}, METRE);
    const float shrink = draw_between(setup, 0, 7) ? 1.0f : 0x1p-125f;
    return (fh_vec3){(float)ticks.x * shrink, (float)ticks.y, (float)ticks.z};
}

fh_quat draw_rotation(scene *setup) {
    const fh_vec3 axis = draw_direction(setup);
    return (fh_quat){axis.x, axis.y, axis.z, (float)draw_between(setup, 1, 4 * METRE)};
}

fh_triangle draw_triangle(scene *setup, tick_vector center, int32_t half_width) {
    const tick_vector a = draw_near(setup, center, half_width);
    const tick_vector b = draw_near(setup, center, half_width);
    const tick_vector c = draw_near(setup, center, half_width);
    return (fh_triangle){to_point(setup, a), to_point(setup, b), to_point(setup, c)};
}

fh_capsule draw_capsule(scene *setup, tick_vector center) {
    const tick_vector end = draw_between(setup, 0, 3) ? draw_near(setup, center, METRE) : center;
    return (fh_capsule){to_point(setup, center), to_point(setup, end), draw_length(setup, METRE)};
}

fh_two_spheres draw_two_spheres(scene *setup, tick_vector center) {
    const fh_capsule ends = draw_capsule(setup, center);
    return (fh_two_spheres){ends.a, ends.b, ends.radius, draw_between(setup, 0, 3) == 0};
}

fh_aabb draw_box(scene *setup, tick_vector center) {
    const tick_vector half =
        draw_near(setup, (tick_vector){METRE / 2, METRE / 2, METRE / 2}, METRE / 2);
    const tick_vector low = {center.x - half.x, center.y - half.y, center.z - half.z};
    const tick_vector high = {center.x + half.x, center.y + half.y, center.z + half.z};
    return (fh_aabb){to_point(setup, low), to_point(setup, high)};
}

float to_length(const scene *setup, int32_t ticks) {
    return (float)ticks * setup->tick;
}

static fh_vec3 oriented(const scene *setup, float x, float height, float z) {
    return setup->up == FH_UP_Z ? (fh_vec3){x, z, height} : (fh_vec3){x, height, z};
}

fh_vec3 to_vector(const scene *setup, tick_vector ticks) {
    return oriented(setup, to_length(setup, ticks.x), to_length(setup, ticks.y),
                    to_length(setup, ticks.z));
}

fh_vec3 to_point(const scene *setup, tick_vector ticks) {
    return to_vector(setup,
                     (tick_vector){ticks.x + setup->offset, ticks.y, ticks.z + setup->offset});
}

float across(const scene *setup, fh_vec3 point) {
    return setup->up == FH_UP_Z ? point.y : point.z;
}

void require(bool succeeded, const fh_error *error) {
    if (!succeeded) {
        fprintf(stderr, "golden: %s\n", error->message);
        exit(1);
    }
}

/* On both sides of zero, where interpolation gives the smallest results. */
static int32_t draw_ground(scene *setup) {
    return draw_between(setup, 0, 1) ? 0 : draw_between(setup, -METRE / 2 + 1, METRE / 2 - 1);
}

static fh_vec3 draw_ground_vertex(scene *setup, int32_t column, int32_t row) {
    const tick_vector at =
        draw_near(setup, (tick_vector){column * METRE, 0, row * METRE}, METRE / 4);
    const fh_vec3 flat = to_point(setup, at);
    return oriented(setup, flat.x, (float)draw_ground(setup) * setup->ground_tick,
                    across(setup, flat));
}

fh_mesh *make_soup(scene *setup) {
    static fh_vec3 ground[SIDE * SIDE];
    static fh_triangle triangles[TRIANGLES];
    static uint16_t materials[TRIANGLES];
    for (int i = 0; i < SIDE * SIDE; i++)
        ground[i] = draw_ground_vertex(setup, i % SIDE, i / SIDE);
    for (int cell = 0; cell < CELLS * CELLS; cell++) {
        const fh_vec3 *corner = &ground[cell / CELLS * SIDE + cell % CELLS];
        triangles[2 * cell] = (fh_triangle){corner[0], corner[1], corner[SIDE]};
        triangles[2 * cell + 1] = (fh_triangle){corner[1], corner[SIDE], corner[SIDE + 1]};
    }
    for (int i = TRIANGLES - CLUTTER; i < TRIANGLES; i++) {
        const int32_t half_width = i % 50 ? METRE : i % 100 ? METRE / 1024 : 8 * METRE;
        triangles[i] =
            i % 16 ? draw_triangle(setup, draw_point(setup), half_width) : triangles[i - 1];
    }
    for (int i = 0; i < TRIANGLES; i++)
        materials[i] = (uint16_t)(i % 7);

    fh_error error;
    const fh_mesh_def def = {triangles, 3 * TRIANGLES, .materials = materials, .up = setup->up};
    fh_mesh *mesh = fh_mesh_create(&def, &error);
    require(mesh, &error);
    return mesh;
}

fh_mesh *make_grid(scene *setup, fh_diagonal diagonal, bool sixteen_bit) {
    static float heights[SIDE * SIDE];
    static uint16_t heights16[SIDE * SIDE], materials[CELLS * CELLS];
    for (int i = 0; i < SIDE * SIDE; i++) {
        const int32_t height = draw_ground(setup) + METRE / 2;
        heights[i] = (float)height;
        heights16[i] = (uint16_t)height;
    }
    for (int i = 0; i < CELLS * CELLS; i++)
        materials[i] = i % 97 ? (uint16_t)(i % 5) : FH_HOLE;

    /* An awkward cell size, so that the grid has to round its vertices. It rounds the tiniest to
     * multiples of 2^-100, and refuses cells that then have no width. */
    const float wanted = to_length(setup, METRE + 4321),
                cell = wanted > 0x1p-99f ? wanted : 0x1p-99f;
    const float corner = to_length(setup, setup->offset);
    const fh_grid_def def = {
        .heights = sixteen_bit ? NULL : heights,
        .heights16 = sixteen_bit ? heights16 : NULL,
        .columns = SIDE,
        .rows = SIDE,
        .origin = oriented(setup, corner, setup->ground_tick * (-0.5f * METRE), corner),
        .scale = oriented(setup, cell, setup->ground_tick, cell),
        .first_column = -1,
        .diagonal = diagonal,
        .materials = materials,
        .up = setup->up};
    fh_error error;
    fh_mesh *mesh = fh_mesh_create_grid(&def, &error);
    require(mesh, &error);
    return mesh;
}
