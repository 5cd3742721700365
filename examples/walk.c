/* Walks a point across a small terrain, and prints the triangle and the height at each step. */
#include <foothold/foothold.h>

#include <math.h>
#include <stdio.h>

enum { SIDE = 17, CELLS = SIDE - 1, STEPS = 24 };

/* Any triangles will do. These are rolling hills, two triangles to a cell. */
static fh_mesh *make_terrain(fh_error *error) {
    fh_vec3 positions[SIDE * SIDE];
    uint32_t indices[CELLS * CELLS * 6];
    size_t index_count = 0;
    for (uint32_t row = 0; row < SIDE; row++) {
        for (uint32_t column = 0; column < SIDE; column++) {
            const float x = (float)column, z = (float)row;
            const uint32_t i = row * SIDE + column;
            positions[i] = (fh_vec3){x, 2 + 1.5f * sinf(0.6f * x) + 0.5f * cosf(0.5f * z), z};
            const uint32_t corners[6] = {i, i + SIDE, i + 1, i + 1, i + SIDE, i + SIDE + 1};
            for (int k = 0; k < 6 && row < CELLS && column < CELLS; k++)
                indices[index_count++] = corners[k];
        }
    }
    /* The mesh keeps its own copy, so the arrays need not outlive this call. */
    const fh_mesh_def def = {.positions = positions,
                             .vertex_count = SIDE * SIDE,
                             .indices = indices,
                             .index_count = index_count};
    return fh_mesh_create(&def, error);
}

int main(void) {
    fh_error error;
    fh_mesh *terrain = make_terrain(&error);
    if (!terrain) {
        fprintf(stderr, "walk: %s\n", error.message);
        return 1;
    }

    puts("step      x      z  triangle  height  side view (up is to the right)");
    for (int step = 0; step <= STEPS; step++) {
        const float x = 0.5f + 0.65f * (float)step, z = 2 + 0.45f * (float)step;
        printf("%4d  %5.2f  %5.2f  ", step, x, z);

        fh_hit ground;
        if (fh_mesh_ground(terrain, (fh_vec3){x, FLT_MAX, z}, FLT_MAX, &ground)) {
            printf("%8u  %6.3f  ", (unsigned)ground.triangle, ground.point.y);
            for (int i = 0; i < (int)(10 * ground.point.y); i++)
                putchar('#');
            puts("o");
        } else {
            puts("off the edge");
        }
    }
    fh_mesh_destroy(terrain);
    return 0;
}
