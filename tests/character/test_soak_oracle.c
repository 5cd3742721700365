/* The soak's zero counts mean something only if its oracle can see a fault. */
#include "soak/generate.h"
#include "support/check.h"

static const fh_triangle floor_and_wall[] = {{{-50, 0, -50}, {0, 0, 50}, {50, 0, -50}},
                                             {{2, -9, -50}, {2, 50, 0}, {2, -9, 50}}};

/* The library is given the floor alone, so the character walks on as if there were no wall. */
static fault walk_at_an_unseen_wall(float speed) {
    const fh_mesh_def floor = {.positions = floor_and_wall, .vertex_count = 3};
    arena ground = arena_create(floor_and_wall, 2, fh_mesh_create(&floor, NULL));
    const scenario script = {0.3f, 0.35f, 45, 60, .segments = {{60, {.walk = {speed, 0, 0}}}}};
    const fault found = scenario_play(&ground, &script, NULL, NULL).fault;
    arena_destroy(&ground);
    return found;
}

TEST(oracle_sees_what_the_library_is_not_told) {
    assert_int_equal(walk_at_an_unseen_wall(1), FAULT_NONE);
    assert_int_equal(walk_at_an_unseen_wall(2), FAULT_PENETRATION);
    assert_int_equal(walk_at_an_unseen_wall(90), FAULT_PASSED_THROUGH);
}

/* The library is given a tight cell that the oracle does not know of. */
TEST(oracle_sees_a_trapped_character) {
    builder cell = {0};
    builder_box(&cell, (fh_aabb){{-0.32f, 0, -0.32f}, {0.32f, 3, 0.32f}});
    arena ground = arena_create(floor_and_wall, 1, builder_mesh(&cell, FH_UP_Y));
    const scenario script = {0.3f, 0.35f, 45, 60, .segments = {{10, {.walk = {1, 0, 0}}}}};
    assert_int_equal(scenario_play(&ground, &script, NULL, NULL).fault, FAULT_TRAPPED);
    arena_destroy(&ground);
    builder_free(&cell);
}

TEST(tree_agrees_with_a_plain_loop) {
    rng random = {7};
    builder list = {0};
    for (int i = 0; i < 301; i++) {
        const dvec a = random_near(&random, dv(0, 0, 0), 5), b = random_near(&random, a, 1);
        builder_triangle(&list, narrow(a), narrow(b), narrow(random_near(&random, a, 1)));
    }
    arena ground = arena_create(list.triangles, list.count, NULL);
    for (int i = 0; i < 300; i++) {
        const dvec a = random_near(&random, dv(0, 0, 0), 5);
        const dsegment segment = {a, random_near(&random, a, 2)};
        double least = INFINITY;
        for (size_t t = 0; t < list.count; t++)
            least =
                fmin(least, oracle_segment_triangle(segment, widen_triangle(list.triangles[t])));
        assert_true(arena_overlaps(&ground, segment, least + 1e-9));
        assert_false(arena_overlaps(&ground, segment, least - 1e-9));
        assert_int_equal(arena_crosses(&ground, segment), least == 0);
    }
    arena_destroy(&ground);
    builder_free(&list);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(oracle_sees_what_the_library_is_not_told),
        cmocka_unit_test(oracle_sees_a_trapped_character),
        cmocka_unit_test(tree_agrees_with_a_plain_loop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
