#include "shown.h"

#include "stage.h"

TEST(a_sailor_climbs_to_the_upper_deck) {
    fh_world *world = fh_world_create(NULL, NULL);
    const fh_collider_def solid = {0}, ladder = {.layers = LAYER_LADDERS, .sensor = true};
    const fh_collider parts[] = {
        add_box(world, (fh_aabb){{-9, -1, -3}, {9, 0, 3}}, solid),
        add_box(world, (fh_aabb){{2, 0, -3}, {9, 4, 3}}, solid),
        add_box(world, (fh_aabb){{1.8f, 0, -0.3f}, {2, 4.1f, 0.3f}}, ladder),
    };
    fh_character sailor = settled_character(world, (fh_vec3){1, 0.1f, 0});
    fh_pose pose = {0};
    for (int tick = 1; tick <= 300; tick++) {
        const float time = (float)tick * DT, yaw = 0.2f * time;
        fh_character_input input = {.walk = {cosf(yaw), 0, -sinf(yaw)}};
        climb(world, &sailor, 2, &input);
        pose = (fh_pose){{time * time, 0, 0}, {0, sinf(yaw / 2), 0, cosf(yaw / 2)}};
        for (size_t i = 0; i < COUNT_OF(parts); i++)
            assert_true(fh_world_move(world, parts[i], pose, DT));
        assert_true(fh_character_step(&sailor, world, &input, DT, NULL));
    }
    assert_true(sailor.grounded && sailor.ground.collider == parts[1]);
    assert_near(sailor.position.y, 4.01, 0.002);
    const float abeam =
        (sailor.position.x - pose.position.x) * sinf(1) + sailor.position.z * cosf(1);
    assert_near(abeam, 0, 0.3);
    fh_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_sailor_climbs_to_the_upper_deck),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
