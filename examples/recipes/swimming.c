#include "shown.h"

#include "stage.h"

static void go(const fh_world *world, fh_character *swimmer, fh_vec3 wish) {
    for (int tick = 0; tick < 180; tick++) {
        const fh_character_input input = swim_or_walk(world, swimmer, wish);
        assert_true(fh_character_step(swimmer, world, &input, DT, NULL));
    }
}

TEST(a_diver_sinks_surfaces_and_walks_out) {
    fh_world *world = world_with_floor(0);
    add_box(world, (fh_aabb){{-5, 0, -5}, {5, 5, 5}},
            (fh_collider_def){.layers = LAYER_WATER, .sensor = true});
    fh_character diver;
    assert_true(fh_character_init(&diver, NULL, (fh_vec3){0, 8, 0}, NULL));
    go(world, &diver, (fh_vec3){0, 0, 0});
    assert_near(diver.position.y, 3.8 - sqrt(2 * 9.81 * 4.2) / 8, 0.2);
    go(world, &diver, (fh_vec3){0, -2, 0});
    assert_near(diver.position.y, 0.01, 0.002);
    go(world, &diver, (fh_vec3){0, 2, 0});
    assert_near(diver.position.y, 3.6, 0.05);
    assert_near(diver.velocity.y, 0, 0.001);
    go(world, &diver, (fh_vec3){3, 0, 0});
    assert_true(diver.grounded);
    fh_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_diver_sinks_surfaces_and_walks_out),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
