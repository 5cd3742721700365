/* The same judges on other people's levels. Skipped unless FOOTHOLD_DATA_DIR names them. */
#include "support/field.h"
#include "support/judge.h"
#include "support/levels.h"

#include "level.h"

/* The side of a typical triangle, so that inputs suit a terrain as well as a staircase. */
static double typical_size(rng *random, const reference *scene) {
    enum { SAMPLES = 50 };
    double sum = 0;
    for (int i = 0; i < SAMPLES; i++) {
        sum += log(piece_size(&scene->pieces[random_below(random, scene->count)]));
    }
    return exp(sum / SAMPLES);
}

/* Each triangle's centre lies over or under itself, unless the triangle is nearly upright. */
static void assert_floors_found(const reference *scene, const fh_mesh *mesh) {
    for (size_t i = 0; i < scene->count; i++) {
        const dtriangle face = scene->pieces[i].triangle;
        const fh_vec3 center = narrow(dscale(dadd(face.a, dadd(face.b, face.c)), 1.0 / 3));
        const double rise = piece_size(&scene->pieces[i]);
        const dsegment vertical = {dmove(widen(center), dv(0, 1, 0), rise),
                                   dmove(widen(center), dv(0, 1, 0), -rise)};
        if (piece_certainly_blocks(&scene->pieces[i], vertical, ulps(2, dlargest(widen(center))))) {
            assert_that(fh_mesh_ground(mesh, narrow(vertical.a), (float)(2 * rise), NULL));
        }
    }
}

TEST(levels) {
    path_list files = real_levels();
    if (files.count == 0) {
        skip();
    }
    for (size_t i = 0; i < files.count; i++) {
        print_message("%s\n", file_name_of(files.paths[i]));
        rng random = {1};
        builder list = load_real_level(files.paths[i]);
        fh_mesh *mesh = builder_mesh(&list, FH_UP_Y);
        reference scene = reference_of_mesh(&list, NULL, FH_UP_Y);
        assert_int_equal(fh_mesh_describe(mesh).degenerate_count, list.count - scene.count);
        assert_floors_found(&scene, mesh);
        judge_mesh_at_random(&random, &scene, mesh, 0.5 * typical_size(&random, &scene), 120);
        reference_free(&scene);
        fh_mesh_destroy(mesh);
        builder_free(&list);
    }
    path_list_free(&files);
}

/* A soup of a whole elevation model is slow to build, so this takes a band of its rows. */
TEST(heightmaps) {
    enum { BAND_SAMPLES = 20000 };
    path_list files = real_heightmaps();
    if (files.count == 0) {
        skip();
    }
    for (size_t i = 0; i < files.count; i++) {
        print_message("%s\n", file_name_of(files.paths[i]));
        level loaded;
        assert_true(level_load(
            &loaded, files.paths[i],
            &(level_options){.cell_x = 74.5f, .cell_z = 92.5f, .height_scale = 0.3048f}, NULL));
        fh_grid_def def = level_grid_def(&loaded);
        const uint32_t band = 2 + BAND_SAMPLES / def.columns;
        def.rows = band < def.rows ? band : def.rows;
        def.first_row = (int32_t)((loaded.rows - def.rows) / 2);
        def.heights16 += (size_t)def.first_row * def.columns;
        fh_mesh *grid = checked_grid(&def);
        assert_grid_matches_soup(&(rng){1}, &def, grid, 500);
        fh_mesh_destroy(grid);
        level_free(&loaded);
    }
    path_list_free(&files);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(levels),
        cmocka_unit_test(heightmaps),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
