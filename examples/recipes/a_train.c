#include "shown.h"

#include "stage.h"

static const fh_aabb car[PARTS] = {
    {{-4, -0.1f, -1.5f}, {4, 0, 1.5f}},    {{-4, 2.5f, -1.5f}, {4, 2.6f, 1.5f}},
    {{-4.1f, 0, -1.5f}, {-4, 2.5f, 1.5f}}, {{4, 0, -1.5f}, {4.1f, 2.5f, 1.5f}},
    {{-4, 0, -1.6f}, {4, 2.5f, -1.5f}},    {{-4, 0, 1.5f}, {4, 2.5f, 1.6f}},
};

/* The track loops every 47 ticks, so it does so both during jumps and between them. */
TEST(a_passenger_jumps_on_the_spot_round_the_loop) {
    fh_world *world = fh_world_create(NULL, NULL);
    Train train = {.speed = 40};
    for (int i = 0; i < PARTS; i++)
        train.parts[i] = add_box(world, car[i], (fh_collider_def){0});
    fh_character passenger = settled_character(world, (fh_vec3){1, 0.1f, 0});

    int bumps = 0;
    for (int tick = 0; tick < 600; tick++) {
        drive(world, &train, 31, DT);
        const fh_character_input input = {.jump_speed = tick % 60 == 10 ? 5.0f : 0.0f};
        assert_true(fh_character_step(&passenger, world, &input, DT, NULL));
        assert_near(passenger.position.x - train.pose.position.x, 1, 0.01);
        assert_near(passenger.velocity.x, train.speed, 0.01);
        bumps += passenger.hit_ceiling;
    }
    assert_true(passenger.grounded && bumps >= 10);
    fh_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_passenger_jumps_on_the_spot_round_the_loop),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
