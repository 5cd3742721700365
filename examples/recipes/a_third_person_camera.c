#include "shown.h"

#include "stage.h"

TEST(camera_snaps_in_at_a_wall_and_eases_out) {
    fh_world *world = world_with_floor(0);
    const fh_character player = settled_character(world, (fh_vec3){0, 0.1f, 0});
    const fh_collider_def body = {.layers = LAYER_CHARACTERS};
    assert_true(fh_world_add_capsule(world, fh_character_capsule(&player), &body, NULL));
    const fh_collider wall = add_box(world, (fh_aabb){{2, 0, -5}, {3, 3, 5}}, (fh_collider_def){0});
    const fh_vec3 back = {1, 0, 0};

    Camera camera = {.arm = 4};
    follow(&camera, world, &player, back, DT);
    assert_near(camera.position.x, 1.8, 1e-4);
    assert_near(camera.position.y, 1.51, 2e-3);

    fh_world_remove(world, wall);
    follow(&camera, world, &player, back, DT);
    assert_near(camera.position.x, 1.9, 1e-4);
    follow(&camera, world, &player, back, 1);
    assert_near(camera.position.x, 4, 1e-4);
    fh_world_destroy(world);
}

TEST(camera_keeps_its_distance_through_a_one_way_platform) {
    fh_world *world = world_with_floor(0);
    const fh_character player = settled_character(world, (fh_vec3){0, 0.1f, 0});
    add_box(world, (fh_aabb){{-5, 1.4f, -5}, {5, 1.6f, 5}}, (fh_collider_def){.one_way = true});

    Camera camera = {.arm = 4};
    follow(&camera, world, &player, (fh_vec3){1, 0, 0}, DT);
    assert_near(camera.position.x, 4, 1e-4);
    fh_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(camera_snaps_in_at_a_wall_and_eases_out),
        cmocka_unit_test(camera_keeps_its_distance_through_a_one_way_platform),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
