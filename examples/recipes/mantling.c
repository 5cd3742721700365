#include "shown.h"

#include "stage.h"

TEST(only_a_ledge_in_reach_with_room_is_mantled) {
    fh_world *world = world_with_floor(0);
    const fh_collider_def solid = {0};
    const fh_collider ledge = add_box(world, (fh_aabb){{0.4f, 0, -0.4f}, {3, 1.6f, 0.4f}}, solid);
    add_box(world, (fh_aabb){{-3, 0, -0.4f}, {-0.4f, 2.5f, 0.4f}}, solid);
    add_box(world, (fh_aabb){{-0.4f, 0, 0.4f}, {0.4f, 1.6f, 3}}, solid);
    add_box(world, (fh_aabb){{-0.4f, 2.5f, 0.4f}, {0.4f, 3, 3}}, solid);
    fh_character player = settled_character(world, (fh_vec3){0, 0.1f, 0});
    Mantle mantle = {0};
    assert_false(start_mantle(world, &player, (fh_vec3){-1, 0, 0}, &mantle)); /* too high */
    assert_false(start_mantle(world, &player, (fh_vec3){0, 0, 1}, &mantle));  /* roofed */
    assert_false(start_mantle(world, &player, (fh_vec3){0, 0, -1}, &mantle)); /* open floor */
    assert_true(start_mantle(world, &player, (fh_vec3){1, 0, 0}, &mantle));
    for (int tick = 1; tick <= 90; tick++) {
        const fh_character_input input =
            mantle.advance > 0 ? continue_mantle(&mantle, DT) : (fh_character_input){0};
        assert_true(fh_world_move(world, ledge, (fh_pose){.position.x = (float)tick * DT}, DT));
        assert_true(fh_character_step(&player, world, &input, DT, NULL));
    }
    assert_true(player.grounded && player.ground.collider == ledge);
    assert_near(player.position.y, 1.61, 0.002);
    /* Taking hold keeps the velocity in the world, so it slips by 1 m/s over the braking. */
    assert_near(player.position.x, 1.5 + 0.8 - 1.0 / 8, 0.02);
    fh_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_ledge_in_reach_with_room_is_mantled),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
