/* Making a mesh of a height grid. */
#include "support/field.h"
#include "support/judge.h"
#include "support/ledger.h"

#include <stdlib.h>
#include <string.h>

static const float samples[] = {0, 1, 2, 10, 11, 12};
static const uint16_t samples16[] = {0, 1, 2, 10, 11, 65535};
static const fh_grid_def small = {.heights = samples, .columns = 3, .rows = 2};

static float height_on(fh_grid_def def, float x, float z) {
    fh_mesh *grid = checked_grid(&def);
    float height = FH_NO_HEIGHT;
    fh_mesh_height(grid, x, z, &height);
    fh_mesh_destroy(grid);
    return height;
}

TEST(no_wrong_diagonal) {
    const float saddle[] = {1, -1, -1, 1};
    fh_grid_def def = {.heights = saddle, .columns = 2, .rows = 2, .scale = {4, 1, 4}};
    for (def.diagonal = FH_DIAGONAL_00_11; def.diagonal <= FH_DIAGONAL_ALTERNATE; def.diagonal++) {
        const double expected = def.diagonal == FH_DIAGONAL_10_01 ? -1 : 1;
        assert_near(height_on(def, 2, 2), expected, 0);
        fh_mesh *grid = checked_grid(&def);
        fh_hit hit;
        assert_true(fh_mesh_raycast(grid, v3(2, 5, 2), v3(0, -1, 0), 10, &hit));
        assert_near(hit.point.y, expected, 0);
        fh_mesh_destroy(grid);
    }
}

TEST(alternate_diagonals_go_on_across_tiles) {
    const float saddle[] = {1, -1, -1, 1};
    fh_grid_def def = {
        .heights = saddle, .columns = 2, .rows = 2, .diagonal = FH_DIAGONAL_ALTERNATE};
    def.first_column = -1;
    assert_near(height_on(def, -0.5f, 0.5f), -1, 0);
    def.first_row = 3;
    assert_near(height_on(def, -0.5f, 3.5f), 1, 0);
}

TEST(samples_lie_where_the_def_says) {
    assert_near(height_on(small, 2, 1), 12, 0);
    fh_grid_def def = small;
    def.origin = v3(100, 200, 300);
    def.scale = v3(2, 3, 5);
    def.first_column = -10;
    def.first_row = 4;
    assert_near(height_on(def, 100 + 2 * -8, 300 + 5 * 5), 200 + 3 * 12, 0);
    def.up = FH_UP_Z;
    assert_near(height_on(def, 100 + 2 * -8, 200 + 3 * 5), 300 + 5 * 12, 0);
}

TEST(the_even_triangle_has_the_edge_at_the_lower_row) {
    fh_grid_def def = small;
    def.materials = (const uint16_t[]){5, 6};
    for (def.diagonal = FH_DIAGONAL_00_11; def.diagonal <= FH_DIAGONAL_ALTERNATE; def.diagonal++) {
        fh_mesh *grid = checked_grid(&def);
        fh_hit hit;
        assert_true(fh_mesh_ground(grid, v3(1.5, 99, 0.1), 99, &hit) && hit.triangle == 2 &&
                    hit.material == 6);
        assert_true(fh_mesh_ground(grid, v3(0.5, 99, 0.9), 99, &hit) && hit.triangle == 1 &&
                    hit.material == 5);
        fh_mesh_destroy(grid);
    }
}

TEST(a_hole_removes_its_cell_but_not_its_neighbours_edge) {
    fh_grid_def def = small;
    def.materials = (const uint16_t[]){5, FH_HOLE};
    assert_near(height_on(def, 1.5f, 0.5f), FH_NO_HEIGHT, 0);
    assert_near(height_on(def, 1, 0.5f), 6, 0);
    fh_mesh *grid = checked_grid(&def);
    assert_true(fh_mesh_triangle(grid, 1, NULL));
    assert_false(fh_mesh_triangle(grid, 2, NULL) || fh_mesh_triangle(grid, 4, NULL));
    assert_int_equal(fh_mesh_describe(grid).triangle_count, 4);
    assert_int_equal(fh_mesh_describe(grid).degenerate_count, 0);
    fh_mesh_destroy(grid);
}

TEST(samples_are_copied_and_kept_exactly) {
    const float given[] = {0.1f, -1e-20f, 3.3333333e9f, 16777215, -0.7f, 1e-3f};
    float heights[6];
    fh_grid_def def = small;
    def.heights = memcpy(heights, given, sizeof given);
    def.scale = v3(1, 0.37, 1);
    fh_mesh *grid = checked_grid(&def);
    memset(heights, 0, sizeof heights);
    assert_true(fh_mesh_get_heights(grid, 0, 0, 3, 2, heights, NULL));
    assert_memory_equal(heights, given, sizeof given);
    fh_mesh_destroy(grid);
    assert_near(height_on((fh_grid_def){.heights16 = samples16, .columns = 3, .rows = 2}, 2, 1),
                65535, 0);
}

TEST(bounds_are_those_of_the_samples_for_any_sign_of_scale) {
    fh_grid_def def = small;
    def.scale = v3(-2, -1, 3);
    fh_mesh *grid = checked_grid(&def);
    assert_vec_near(fh_mesh_describe(grid).bounds.min, dv(-4, -12, 0), 0);
    assert_vec_near(fh_mesh_describe(grid).bounds.max, dv(0, 0, 3), 0);
    fh_mesh_destroy(grid);
}

TEST(a_16_bit_grid_takes_little_more_than_its_samples) {
    enum { SIDE = 257, TRIANGLES = 2 * 256 * 256 };
    uint16_t *values = make_materials(SIDE * SIDE);
    for (int with_materials = 0; with_materials < 2; with_materials++) {
        ledger account = {0};
        const fh_grid_def def = {.heights16 = values,
                                 .columns = SIDE,
                                 .rows = SIDE,
                                 .materials = with_materials ? values : NULL,
                                 .allocator = ledger_allocator(&account)};
        fh_mesh *grid = checked_grid(&def);
        assert_int_equal(fh_mesh_describe(grid).bytes, account.bytes);
        assert_at_most((double)account.bytes / TRIANGLES, 1.5 + with_materials);
        fh_mesh_destroy(grid);
        assert_int_equal(account.blocks, 0);
    }
    free(values);
}

static fh_error refusal(fh_grid_def def) {
    fh_error error = {0};
    assert_that(fh_mesh_create_grid(&def, &error) == NULL &&
                fh_mesh_create_grid(&def, NULL) == NULL);
    return error;
}

TEST(a_height_that_is_not_finite_or_too_large_is_named) {
    float heights[] = {0, 0, 0, 0, 0, 0};
    fh_grid_def def = small;
    def.heights = heights;
    for (size_t way = 0; spoil(&heights[5], sizeof(float), way); way++) {
        const fh_error error = refusal(def);
        assert_error(error, FH_ERROR_ARGUMENT, "column 2, row 1");
    }
    heights[5] = 1e9f;
    def.scale = v3(1, 1e4, 1);
    const fh_error error = refusal(def);
    assert_error(error, FH_ERROR_LIMIT, "column 2, row 1");
}

TEST(an_origin_or_a_scale_that_is_not_finite_is_named) {
    fh_grid_def def = small;
    for (size_t way = 0; spoil(&def.origin, sizeof(fh_vec3), way); way++, def = small) {
        const fh_error error = refusal(def);
        assert_error(error, FH_ERROR_ARGUMENT, "origin");
    }
    for (size_t way = 0; def.scale = v3(1, 1, 1), spoil(&def.scale, sizeof(fh_vec3), way); way++) {
        const fh_error error = refusal(def);
        assert_error(error, FH_ERROR_ARGUMENT, "scale");
    }
}

#define SMALL .heights = samples, .columns = 3, .rows = 2

TEST(a_def_that_makes_no_sense_is_refused_by_name) {
    const struct {
        const char *cause;
        fh_grid_def def;
    } cases[] = {
        {"heights", {.columns = 3, .rows = 2}},
        {"heights16", {SMALL, .heights16 = samples16}},
        {"columns", {.heights = samples, .columns = 1, .rows = 2}},
        {"rows", {.heights = samples, .columns = 3}},
        {"scale", {SMALL, .scale = {1, 0, 1}}},
        {"scale", {SMALL, .scale = {0, 1, 1}}},
        {"diagonal", {SMALL, .diagonal = (fh_diagonal)3}},
        {"up", {SMALL, .up = (fh_up)2}},
        {"allocator", {SMALL, .allocator.release = ledger_allocator(NULL).release}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const fh_error error = refusal(cases[i].def);
        assert_error(error, FH_ERROR_ARGUMENT, cases[i].cause);
    }
    fh_error error;
    assert_null(fh_mesh_create_grid(NULL, &error));
    assert_error(error, FH_ERROR_ARGUMENT, "def");
}

TEST(a_layout_that_floats_cannot_hold_is_refused) {
    const fh_grid_def defs[] = {
        {SMALL, .scale = {1e12f, 1, 1}},
        {SMALL, .origin = {0, 0, -2e12f}, .scale = {1, 1, 1e9f}},
        {SMALL, .origin = {1e9f, 0, 0}},
        {SMALL, .first_row = INT32_MAX},
        {SMALL, .first_column = INT32_MIN},
    };
    for (size_t i = 0; i < COUNT_OF(defs); i++) {
        const fh_error error = refusal(defs[i]);
        assert_error(error, FH_ERROR_LIMIT, "");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_wrong_diagonal),
        cmocka_unit_test(alternate_diagonals_go_on_across_tiles),
        cmocka_unit_test(samples_lie_where_the_def_says),
        cmocka_unit_test(the_even_triangle_has_the_edge_at_the_lower_row),
        cmocka_unit_test(a_hole_removes_its_cell_but_not_its_neighbours_edge),
        cmocka_unit_test(samples_are_copied_and_kept_exactly),
        cmocka_unit_test(bounds_are_those_of_the_samples_for_any_sign_of_scale),
        cmocka_unit_test(a_16_bit_grid_takes_little_more_than_its_samples),
        cmocka_unit_test(a_height_that_is_not_finite_or_too_large_is_named),
        cmocka_unit_test(an_origin_or_a_scale_that_is_not_finite_is_named),
        cmocka_unit_test(a_def_that_makes_no_sense_is_refused_by_name),
        cmocka_unit_test(a_layout_that_floats_cannot_hold_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
