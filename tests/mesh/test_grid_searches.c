/* A search of a grid starts at one cell and goes up the pyramid only while more is in range. */
#include "support/check.h"
#include "support/field.h"

enum { COLUMNS = 70, ROWS = 45 }; /* four levels, the last node of each partly filled */

typedef struct cell_coordinates {
    uint32_t column, row;
} cell_coordinates;

/* Level ground at height 0, in which only one cell is no hole. */
static fh_mesh *single_cell_grid(cell_coordinates cell, float step) {
    static const uint16_t heights[(COLUMNS + 1) * (ROWS + 1)];
    static uint16_t materials[COLUMNS * ROWS];
    for (uint32_t i = 0; i < COLUMNS * ROWS; i++) {
        materials[i] = i == cell.row * COLUMNS + cell.column ? 0 : FH_HOLE;
    }
    return checked_grid(&(fh_grid_def){.heights16 = heights,
                                       .columns = COLUMNS + 1,
                                       .rows = ROWS + 1,
                                       .scale = {step, 1, step},
                                       .materials = materials});
}

/* Each query from above reaches the cell's corner with nothing to spare. */
static void assert_just_reaches(const fh_mesh *grid, fh_vec3 from, fh_vec3 corner) {
    const fh_vec3 way = {corner.x - from.x, -from.y, corner.z - from.z};
    const float distance =
        nextafterf((float)sqrt((double)(way.x * way.x + way.y * way.y + way.z * way.z)), INFINITY);
    const fh_aabb box = {{fminf(from.x, corner.x), 0, fminf(from.z, corner.z)},
                         {fmaxf(from.x, corner.x), from.y, fmaxf(from.z, corner.z)}};
    assert_true(fh_mesh_raycast(grid, from, way, distance, &(fh_hit){0}));
    assert_true(fh_mesh_raycast(grid, from, way, distance, NULL));
    assert_true(fh_mesh_sweep(grid, (fh_capsule){from, from, 0.25f}, way, distance, NULL));
    assert_true(fh_mesh_closest(grid, from, distance, NULL));
    assert_in_range(fh_mesh_overlap_sphere(grid, (fh_sphere){from, distance}, NULL, 0), 1, 2);
    assert_in_range(fh_mesh_overlap_aabb(grid, box, NULL, 0), 1, 2);
}

TEST(a_cell_is_found_once_from_any_start) {
    const cell_coordinates cells[] = {{0, 0},   {3, 1},   {8, 8},   {31, 15},
                                      {32, 16}, {63, 32}, {64, 44}, {69, 44}};
    for (size_t i = 0; i < 2 * COUNT_OF(cells); i++) {
        const cell_coordinates cell = cells[i / 2];
        const float step = i % 2 == 0 ? 1.0f : -0.5f;
        fh_mesh *grid = single_cell_grid(cell, step);
        for (int32_t row = -3; row < ROWS + 3; row++) {
            /* Every fifth start, shifted by row and by grid, so that all columns have a turn. */
            for (int32_t column = (row + 3 + (int32_t)i) % 5 - 3; column < COLUMNS + 3;
                 column += 5) {
                const uint32_t x = cell.column + (column > (int32_t)cell.column);
                const uint32_t z = cell.row + (row > (int32_t)cell.row);
                assert_just_reaches(
                    grid, (fh_vec3){step * ((float)column + 0.5f), 1, step * ((float)row + 0.5f)},
                    (fh_vec3){step * (float)x, 0, step * (float)z});
            }
        }
        assert_int_equal(fh_mesh_overlap_sphere(grid, (fh_sphere){{9, 0, 9}, 200}, NULL, 0), 2);
        fh_mesh_destroy(grid);
    }
}

/* From a unit before a point of the cell, along a unit way. */
static void assert_small_ball_reaches(const fh_mesh *grid, fh_vec3 point, fh_vec3 way) {
    const fh_vec3 from = {point.x - way.x, point.y - way.y, point.z - way.z};
    const fh_capsule ball = {from, from, 0.25f};
    fh_hit hit;
    assert_int_equal(fh_mesh_overlap_sphere(grid, (fh_sphere){from, 1}, NULL, 0), 1);
    assert_int_equal(fh_mesh_overlap_sphere(grid, (fh_sphere){from, 0.99f}, NULL, 0), 0);
    assert_true(fh_mesh_sweep(grid, ball, way, 0.75f, &hit));
    assert_near(hit.distance, 0.75, 0);
    assert_false(fh_mesh_sweep(grid, ball, way, 0.74f, &hit));
    assert_false(fh_mesh_sweep(grid, ball, (fh_vec3){-way.x, -way.y, -way.z}, 4, &hit));
}

TEST(a_shape_over_one_cell_finds_it_and_what_it_just_reaches) {
    for (int32_t sign = -1; sign <= 1; sign += 2) {
        const float s = (float)sign;
        fh_mesh *grid = single_cell_grid((cell_coordinates){1, 1}, 64 * s);
        assert_small_ball_reaches(grid, (fh_vec3){80 * s, 0, 100 * s}, (fh_vec3){0, -1, 0});
        assert_small_ball_reaches(grid, (fh_vec3){100 * s, 0, 80 * s}, (fh_vec3){0, 1, 0});
        assert_small_ball_reaches(grid, (fh_vec3){64 * s, 0, 96 * s}, (fh_vec3){s, 0, 0});
        assert_small_ball_reaches(grid, (fh_vec3){128 * s, 0, 96 * s}, (fh_vec3){-s, 0, 0});
        assert_small_ball_reaches(grid, (fh_vec3){96 * s, 0, 64 * s}, (fh_vec3){0, 0, s});
        assert_small_ball_reaches(grid, (fh_vec3){96 * s, 0, 128 * s}, (fh_vec3){0, 0, -s});
        const fh_sphere in_a_hole = {{32 * s, 0, 32 * s}, 1};
        assert_int_equal(fh_mesh_overlap_sphere(grid, in_a_hole, NULL, 0), 0);
        fh_mesh_destroy(grid);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_cell_is_found_once_from_any_start),
        cmocka_unit_test(a_shape_over_one_cell_finds_it_and_what_it_just_reaches),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
