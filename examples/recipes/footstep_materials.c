#include "shown.h"

#include "stage.h"

static int sound_after_drop(const fh_world *world, float x, float height) {
    const fh_character character = settled_character(world, (fh_vec3){x, height, 0});
    return footstep_sound(world, &character);
}

TEST(each_ground_has_its_sound) {
    fh_world *world = world_with_floor(STONE);
    assert_true(add_pond(world, (fh_aabb){{5, 0, -5}, {15, 0.5f, 5}}));
    const fh_aabb jetty = {{10, 0.7f, -1}, {14, 0.8f, 1}};
    add_box(world, jetty, (fh_collider_def){.material = WOOD});

    assert_int_equal(sound_after_drop(world, 0, 1), STONE);
    assert_int_equal(sound_after_drop(world, 7, 1), SPLASH);
    assert_int_equal(sound_after_drop(world, 12, 1), WOOD);
    assert_int_equal(sound_after_drop(world, 0, 100), SILENT);
    fh_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_ground_has_its_sound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
