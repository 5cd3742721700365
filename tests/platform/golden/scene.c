#include "scene.h"

#include <stdio.h>
#include <stdlib.h>

enum { SIDE = CELLS + 1, CLUTTER = 200, TRIANGLES = 2 * CELLS * CELLS + CLUTTER };

int32_t draw_between(scene *place, int32_t low, int32_t high) {
    place->random = place->random * UINT64_C(6364136223846793005) + 1; /* Knuth's multiplier */
    return low + (int32_t)((place->random >> 33) % (uint32_t)(high - low + 1));
}

spot draw_spot(scene *place) {
    const int32_t step = draw_between(place, 0, 1) ? 1 : METRE / 2;
    const int32_t x = draw_between(place, -METRE / step, (FIELD + METRE) / step);
    const int32_t y = draw_between(place, -METRE / 2 / step, 3 * METRE / step);
    const int32_t z = draw_between(place, -METRE / step, (FIELD + METRE) / step);
    return (spot){x * step, y * step, z * step};
}

spot draw_near(scene *place, spot center, int32_t reach) {
    const int32_t step = draw_between(place, 0, 1) ? 1 : reach / 2;
    center.x += step * draw_between(place, -reach / step, reach / step);
    center.y += step * draw_between(place, -reach / step, reach / step);
    center.z += step * draw_between(place, -reach / step, reach / step);
    return center;
}

float draw_length(scene *place, int32_t longest) {
    const int32_t step = draw_between(place, 0, 1) ? 1 : longest / 4;
    return to_length(place, step * draw_between(place, 1, longest / step));
}

fh_vec3 draw_direction(scene *place) {
    const spot ticks = draw_near(place, (spot){0, 0, 0}, METRE);
    const float shrink = draw_between(place, 0, 7) ? 1.0f : 0x1p-125f;
    return (fh_vec3){(float)ticks.x * shrink, (float)ticks.y, (float)ticks.z};
}

fh_quat draw_rotation(scene *place) {
    const fh_vec3 axis = draw_direction(place);
    return (fh_quat){axis.x, axis.y, axis.z, (float)draw_between(place, 1, 4 * METRE)};
}

fh_triangle draw_triangle(scene *place, spot center, int32_t reach) {
    const spot a = draw_near(place, center, reach);
    const spot b = draw_near(place, center, reach);
    const spot c = draw_near(place, center, reach);
    return (fh_triangle){to_point(place, a), to_point(place, b), to_point(place, c)};
}

fh_capsule draw_capsule(scene *place, spot center) {
    const spot end = draw_between(place, 0, 3) ? draw_near(place, center, METRE) : center;
    return (fh_capsule){to_point(place, center), to_point(place, end), draw_length(place, METRE)};
}

fh_two_spheres draw_two_spheres(scene *place, spot center) {
    const fh_capsule ends = draw_capsule(place, center);
    return (fh_two_spheres){ends.a, ends.b, ends.radius, draw_between(place, 0, 3) == 0};
}

fh_aabb draw_box(scene *place, spot center) {
    const spot half = draw_near(place, (spot){METRE / 2, METRE / 2, METRE / 2}, METRE / 2);
    const spot low = {center.x - half.x, center.y - half.y, center.z - half.z};
    const spot high = {center.x + half.x, center.y + half.y, center.z + half.z};
    return (fh_aabb){to_point(place, low), to_point(place, high)};
}

float to_length(const scene *place, int32_t ticks) {
    return (float)ticks * place->tick;
}

static fh_vec3 oriented(const scene *place, float x, float height, float z) {
    return place->up == FH_UP_Z ? (fh_vec3){x, z, height} : (fh_vec3){x, height, z};
}

fh_vec3 to_vector(const scene *place, spot ticks) {
    return oriented(place, to_length(place, ticks.x), to_length(place, ticks.y),
                    to_length(place, ticks.z));
}

fh_vec3 to_point(const scene *place, spot ticks) {
    return to_vector(place, (spot){ticks.x + place->offset, ticks.y, ticks.z + place->offset});
}

float across(const scene *place, fh_vec3 point) {
    return place->up == FH_UP_Z ? point.y : point.z;
}

void require(bool succeeded, const fh_error *error) {
    if (!succeeded) {
        fprintf(stderr, "golden: %s\n", error->message);
        exit(1);
    }
}

/* On both sides of zero, where interpolation gives the smallest results. */
static int32_t draw_ground(scene *place) {
    return draw_between(place, 0, 1) ? 0 : draw_between(place, -METRE / 2 + 1, METRE / 2 - 1);
}

static fh_vec3 draw_ground_vertex(scene *place, int32_t column, int32_t row) {
    const spot at = draw_near(place, (spot){column * METRE, 0, row * METRE}, METRE / 4);
    const fh_vec3 flat = to_point(place, at);
    return oriented(place, flat.x, (float)draw_ground(place) * place->ground_tick,
                    across(place, flat));
}

fh_mesh *make_soup(scene *place) {
    static fh_vec3 ground[SIDE * SIDE];
    static fh_triangle triangles[TRIANGLES];
    static uint16_t materials[TRIANGLES];
    for (int i = 0; i < SIDE * SIDE; i++)
        ground[i] = draw_ground_vertex(place, i % SIDE, i / SIDE);
    for (int cell = 0; cell < CELLS * CELLS; cell++) {
        const fh_vec3 *corner = &ground[cell / CELLS * SIDE + cell % CELLS];
        triangles[2 * cell] = (fh_triangle){corner[0], corner[1], corner[SIDE]};
        triangles[2 * cell + 1] = (fh_triangle){corner[1], corner[SIDE], corner[SIDE + 1]};
    }
    for (int i = TRIANGLES - CLUTTER; i < TRIANGLES; i++) {
        const int32_t reach = i % 50 ? METRE : i % 100 ? METRE / 1024 : 8 * METRE;
        triangles[i] = i % 16 ? draw_triangle(place, draw_spot(place), reach) : triangles[i - 1];
    }
    for (int i = 0; i < TRIANGLES; i++)
        materials[i] = (uint16_t)(i % 7);

    fh_error error;
    const fh_mesh_def def = {triangles, 3 * TRIANGLES, .materials = materials, .up = place->up};
    fh_mesh *mesh = fh_mesh_create(&def, &error);
    require(mesh, &error);
    return mesh;
}

fh_mesh *make_grid(scene *place, fh_diagonal diagonal, bool sixteen_bit) {
    static float heights[SIDE * SIDE];
    static uint16_t heights16[SIDE * SIDE], materials[CELLS * CELLS];
    for (int i = 0; i < SIDE * SIDE; i++) {
        const int32_t height = draw_ground(place) + METRE / 2;
        heights[i] = (float)height;
        heights16[i] = (uint16_t)height;
    }
    for (int i = 0; i < CELLS * CELLS; i++)
        materials[i] = i % 97 ? (uint16_t)(i % 5) : FH_HOLE;

    /* An awkward cell size, so that the grid has to round its vertices. It rounds the tiniest to
     * multiples of 2^-100, and refuses cells that then have no width. */
    const float wanted = to_length(place, METRE + 4321),
                cell = wanted > 0x1p-99f ? wanted : 0x1p-99f;
    const float corner = to_length(place, place->offset);
    const fh_grid_def def = {
        .heights = sixteen_bit ? NULL : heights,
        .heights16 = sixteen_bit ? heights16 : NULL,
        .columns = SIDE,
        .rows = SIDE,
        .origin = oriented(place, corner, place->ground_tick * (-0.5f * METRE), corner),
        .scale = oriented(place, cell, place->ground_tick, cell),
        .first_column = -1,
        .diagonal = diagonal,
        .materials = materials,
        .up = place->up};
    fh_error error;
    fh_mesh *mesh = fh_mesh_create_grid(&def, &error);
    require(mesh, &error);
    return mesh;
}
