#include "support/field.h"
#include "support/judge.h"

enum { COLUMNS = 5, ROWS = 4 };

static const float level[COLUMNS * ROWS];
static const uint16_t level16[COLUMNS * ROWS];
static const fh_grid_def of_floats = {
    .heights = level, .columns = COLUMNS, .rows = ROWS, .origin = {0, 100, 0}, .scale = {1, 2, 1}};
static const fh_grid_def of_shorts = {.heights16 = level16, .columns = COLUMNS, .rows = ROWS};

static void assert_still_level(const fh_mesh *grid) {
    float heights[COLUMNS * ROWS];
    assert_true(fh_mesh_get_heights(grid, 0, 0, COLUMNS, ROWS, heights, NULL));
    assert_memory_equal(heights, level, sizeof level);
    assert_near(fh_mesh_describe(grid).bounds.max.y, fh_mesh_describe(grid).bounds.min.y, 0);
}

TEST(a_rectangle_goes_row_by_row_before_scale_and_origin) {
    fh_mesh *grid = checked_grid(&of_floats);
    fh_error error = {FH_ERROR_LIMIT, "stale"};
    assert_true(fh_mesh_set_heights(grid, 2, 1, 3, 2, (const float[]){1, 2, 3, 4, 5, -6}, &error));
    assert_error(error, FH_OK, "");
    float read[6];
    assert_true(fh_mesh_get_heights(grid, 1, 1, 2, 3, read, NULL));
    assert_memory_equal(read, ((const float[]){0, 1, 0, 4, 0, 0}), sizeof read);
    float height;
    assert_true(fh_mesh_height(grid, 3, 2, &height));
    assert_near(height, 110, 0);
    assert_near(fh_mesh_describe(grid).bounds.min.y, 88, 0);
    assert_near(fh_mesh_describe(grid).bounds.max.y, 110, 0);
    fh_mesh_destroy(grid);
}

TEST(a_16_bit_grid_rounds_to_nearest) {
    fh_mesh *grid = checked_grid(&of_shorts);
    float read[5];
    assert_true(fh_mesh_set_heights(
        grid, 0, 3, 5, 1, (const float[]){0.49999997f, 0.51f, 7.4f, 65534.6f, 65535}, NULL));
    assert_true(fh_mesh_get_heights(grid, 0, 3, 5, 1, read, NULL));
    assert_memory_equal(read, ((const float[]){0, 1, 7, 65535, 65535}), sizeof read);
    fh_mesh_destroy(grid);
}

TEST(one_bad_height_is_named_and_none_is_written) {
    const struct {
        const fh_grid_def *def;
        float height;
    } cases[] = {{&of_floats, NAN}, {&of_floats, -INFINITY}, {&of_floats, 6e11f},
                 {&of_shorts, NAN}, {&of_shorts, -1},        {&of_shorts, 65536}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        fh_mesh *grid = checked_grid(cases[i].def);
        fh_error error;
        assert_false(fh_mesh_set_heights(grid, 2, 1, 2, 2,
                                         (const float[]){1, 2, 3, cases[i].height}, &error));
        assert_error(error, isfinite(cases[i].height) ? error.status : FH_ERROR_ARGUMENT,
                     "column 3, row 2");
        assert_still_level(grid);
        fh_mesh_destroy(grid);
    }
}

static void assert_all_refuse(fh_mesh *mesh, const uint32_t rectangle[4], bool with_arrays) {
    float heights[COLUMNS * ROWS] = {1};
    const uint16_t materials[COLUMNS * ROWS] = {FH_HOLE};
    const uint32_t *r = rectangle;
    fh_error errors[3] = {0};
    assert_false(fh_mesh_get_heights(mesh, r[0], r[1], r[2], r[3], with_arrays ? heights : NULL,
                                     &errors[0]));
    assert_false(fh_mesh_set_heights(mesh, r[0], r[1], r[2], r[3], with_arrays ? heights : NULL,
                                     &errors[1]));
    assert_false(fh_mesh_set_materials(mesh, r[0], r[1], r[2], r[3], with_arrays ? materials : NULL,
                                       &errors[2]));
    assert_near(heights[0], 1, 0);
    for (size_t i = 0; i < COUNT_OF(errors); i++) {
        assert_error(errors[i], FH_ERROR_ARGUMENT, "");
    }
}

TEST(a_rectangle_that_leaves_the_grid_is_refused) {
    const uint32_t rectangles[][4] = {
        {4, 0, 2, 1}, {0, 3, 1, 2}, {5, 0, 1, 1}, {UINT32_MAX, 0, 2, 1}, {0, 2, 1, UINT32_MAX}};
    fh_mesh *grid = checked_grid(&of_floats);
    for (size_t i = 0; i < COUNT_OF(rectangles); i++) {
        assert_all_refuse(grid, rectangles[i], true);
    }
    assert_false(fh_mesh_set_materials(grid, COLUMNS - 1, 0, 1, 1, level16, NULL));
    assert_false(fh_mesh_set_materials(grid, 0, 0, 1, ROWS, level16, NULL));
    assert_still_level(grid);
    fh_mesh_destroy(grid);
}

TEST(a_soup_no_mesh_or_no_array_is_refused) {
    const uint32_t first_cell[] = {0, 0, 1, 1};
    builder list = triangles_of_grid(&of_floats);
    fh_mesh *soup = builder_finish(&list);
    fh_mesh *grid = checked_grid(&of_floats);
    assert_all_refuse(soup, first_cell, true);
    assert_all_refuse(NULL, first_cell, true);
    assert_all_refuse(grid, first_cell, false);
    fh_mesh_destroy(soup);
    fh_mesh_destroy(grid);
}

TEST(an_empty_rectangle_is_no_error) {
    fh_mesh *grid = checked_grid(&of_floats);
    assert_true(fh_mesh_set_heights(grid, COLUMNS, 0, 0, 2, level, NULL));
    assert_true(fh_mesh_set_heights(grid, 0, 0, 2, 0, level, NULL));
    assert_true(fh_mesh_set_materials(grid, 0, 0, 0, 0, level16, NULL));
    assert_still_level(grid);
    fh_mesh_destroy(grid);
}

TEST(materials_open_and_close_holes_in_a_grid_made_without_any) {
    fh_mesh *grid = checked_grid(&of_shorts);
    fh_hit hit;
    assert_true(fh_mesh_set_materials(grid, 1, 2, 2, 1, (const uint16_t[]){FH_HOLE, 9}, NULL));
    assert_false(fh_mesh_ground(grid, v3(1.5, 1, 2.5), 2, &hit));
    assert_true(fh_mesh_ground(grid, v3(2.5, 1, 2.5), 2, &hit) && hit.material == 9);
    assert_true(fh_mesh_ground(grid, v3(0.5, 1, 2.5), 2, &hit) && hit.material == 0);
    assert_true(fh_mesh_set_materials(grid, 1, 2, 1, 1, (const uint16_t[]){4}, NULL));
    assert_true(fh_mesh_raycast(grid, v3(1.5, 1, 2.5), v3(0, -1, 0), 2, &hit) && hit.material == 4);
    fh_mesh_destroy(grid);
}

TEST(an_edited_grid_is_as_good_as_a_new_one) {
    rng random = {1};
    for (int i = 0; i < 6 * SETTING_COUNT; i++) {
        field ground = make_field(&random, settings[i % SETTING_COUNT], 70);
        fh_mesh *grid = checked_grid(&ground.def);
        for (int edit = 0; edit < 1 + i; edit++) {
            edit_at_random(&random, &ground, grid);
        }
        assert_grid_matches_soup(&random, &ground.def, grid, 150);
        fh_mesh *fresh = checked_grid(&ground.def);
        assert_vec_near(fh_mesh_describe(grid).bounds.min,
                        widen(fh_mesh_describe(fresh).bounds.min), 0);
        assert_vec_near(fh_mesh_describe(grid).bounds.max,
                        widen(fh_mesh_describe(fresh).bounds.max), 0);
        fh_mesh_destroy(fresh);
        fh_mesh_destroy(grid);
        field_free(&ground);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_rectangle_goes_row_by_row_before_scale_and_origin),
        cmocka_unit_test(a_16_bit_grid_rounds_to_nearest),
        cmocka_unit_test(one_bad_height_is_named_and_none_is_written),
        cmocka_unit_test(a_rectangle_that_leaves_the_grid_is_refused),
        cmocka_unit_test(a_soup_no_mesh_or_no_array_is_refused),
        cmocka_unit_test(an_empty_rectangle_is_no_error),
        cmocka_unit_test(materials_open_and_close_holes_in_a_grid_made_without_any),
        cmocka_unit_test(an_edited_grid_is_as_good_as_a_new_one),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
