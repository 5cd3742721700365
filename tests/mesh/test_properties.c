/* Random queries on generated meshes, in every setting. */
#include "support/field.h"
#include "support/judge.h"
#include "support/loop.h"

#include <stdlib.h>

static void judge_scenery(int kind) {
    rng random = {(uint64_t)kind};
    for (int i = 0; i < SETTING_COUNT; i++) {
        builder list = make_scenery(&random, kind, settings[i]);
        uint16_t *materials = make_materials(list.count);
        fh_mesh *mesh = builder_mesh_with(&list, materials, settings[i].up);
        reference scene = reference_of_mesh(&list, materials, settings[i].up);
        judge_mesh_at_random(&random, &scene, mesh, settings[i].unit, 400);
        reference_free(&scene);
        fh_mesh_destroy(mesh);
        free(materials);
        builder_free(&list);
    }
}

TEST(terrain) {
    judge_scenery(TERRAIN);
}

TEST(building) {
    judge_scenery(BUILDING);
}

TEST(clutter) {
    judge_scenery(CLUTTER);
}

TEST(boulder) {
    judge_scenery(BOULDER);
}

static void match_loop(rng *random, builder list, setting where, int query_count) {
    fh_mesh *mesh = builder_mesh(&list, where.up);
    reference scene = reference_of_mesh(&list, NULL, where.up);
    for (int i = 0; i < query_count; i++) {
        const query_input query = random_query(random, &scene, where.unit);
        assert_matches_loop(&list, mesh, where.up, &query);
    }
    reference_free(&scene);
    fh_mesh_destroy(mesh);
    builder_free(&list);
}

TEST(a_soup_answers_as_a_loop_over_its_triangles) {
    rng random = {10};
    for (int i = 0; i < SCENERY_COUNT * SETTING_COUNT; i++) {
        const setting where = settings[i % SETTING_COUNT];
        match_loop(&random, make_scenery(&random, i / SETTING_COUNT, where), where, 150);
    }
}

/* Every way for the last leaf and the last node of a tree to be partly filled. */
TEST(so_does_a_soup_of_any_small_count) {
    rng random = {11};
    for (size_t count = 1; count <= 140; count++) {
        match_loop(&random, make_clutter(&random, count), settings[0], 20);
    }
}

TEST(a_grid_answers_as_a_soup) {
    rng random = {12};
    for (int i = 0; i < 24 * SETTING_COUNT; i++) {
        field ground = make_field(&random, settings[i % SETTING_COUNT], i % 3 == 0 ? 80 : 12);
        fh_mesh *grid = checked_grid(&ground.def);
        assert_grid_matches_soup(&random, &ground.def, grid, 80);
        fh_mesh_destroy(grid);
        field_free(&ground);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(terrain),
        cmocka_unit_test(building),
        cmocka_unit_test(clutter),
        cmocka_unit_test(boulder),
        cmocka_unit_test(a_soup_answers_as_a_loop_over_its_triangles),
        cmocka_unit_test(so_does_a_soup_of_any_small_count),
        cmocka_unit_test(a_grid_answers_as_a_soup),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
