/* Saves of format 1, which every later version must load. Never make them anew.
 *
 * Each is of a default character that set out from (1, 0.01, 2) on a platform, a second before. The
 * platform goes along x at 8 m/s, and the ticks are of 1/64 s. */
#include "support/check.h"

#include <foothold/character.h>

#include <stdlib.h>
#include <string.h>

#define DT (1.0f / 64)
#define PLATFORM_ID UINT64_C(0x0102030405060708)

static const char crouching[] =
    "8946485302000100e60000000000000011180000000010410ad7233c000000400000000000000000000000000000"
    "00410000000000000000000000000000000000000000000000000000803f00000000cccccc3e0807060504030201"
    "00000041000000000000000000000000000000000000000000000000000000410000000000000000000000000807"
    "060504030201000010410000000000000040000000000000803f00000000000000000000803f0000000000000000"
    "0000803f00000000000000410000000000000000000000000000000000000000ffffffff07000dbd624902404ffd";

/* It jumped at 5 m/s, a quarter of a second before. */
static const char jumping[] =
    "8946485302000100e60000000000000000180000000010417c14743f000000400000000000008031000000000000"
    "0041eef127400000000000000041400a234000000000000000000000803f000000009999993f0807060504030201"
    "00000041000000000000000000000000000000000000000000000000000000410000000000000000000000000000"
    "00000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000"
    "0000803f00000000000000000000000000000000000000000000000000000000ffffffff0000bd909d041fd695ba";

/* It has been anchored to the platform, and rising at 2 m/s, for half a second. */
static const char climbing[] =
    "8946485302000100e6000000000000000019000000001041ae47813f000000400000000000002032000000000000"
    "00410000004000000000000000000000000000000000000000000000803f000000009999993f0807060504030201"
    "00000041000000000000000000000000000000000000000000000000000000410000000000000000000000000000"
    "00000000000000000000000000000000000000000000000000000000000000000000000000000000000000000000"
    "0000803f00000000000000410000000000000000000000000000000000000000ffffffff00009ebd021fa8a6aced";

typedef struct ride {
    fh_world *world;
    fh_collider platform;
    fh_character rider;
} ride;

static ride load_ride(const char *hex) {
    uint8_t bytes[FH_CHARACTER_SAVE_SIZE];
    const size_t size = strlen(hex) / 2;
    for (size_t i = 0; i < size; i++) {
        const char digits[] = {hex[2 * i], hex[2 * i + 1], 0};
        bytes[i] = (uint8_t)strtoul(digits, NULL, 16);
    }
    ride made = {.world = fh_world_create(NULL, NULL)};
    const fh_collider_def def = {.pose.position = {8, 0, 0}, .id = PLATFORM_ID, .material = 7};
    made.platform = fh_world_add_box(made.world, (fh_aabb){{-4, -1, -4}, {4, 0, 4}}, &def, NULL);
    assert_true(fh_character_init(&made.rider, NULL, v3(0, 0, 0), NULL));
    assert_true(fh_character_load(&made.rider, made.world, bytes, size, NULL));
    assert_vec_near(made.rider.up, dv(0, 1, 0), 0);
    return made;
}

/* Rides on for a second, after which the rider must stand on the spot that it set out from. */
static void finish_ride(ride *game) {
    for (int tick = 1; tick <= 64; tick++) {
        const fh_pose pose = {.position = v3(8 + tick / 8.0, 0, 0)};
        assert_true(fh_world_move(game->world, game->platform, pose, DT));
        assert_true(fh_character_step(&game->rider, game->world, NULL, DT, NULL));
    }
    assert_true(game->rider.grounded && game->rider.ground.collider == game->platform);
    assert_vec_near(game->rider.position, dv(17, 0.01, 2), 1e-4);
    fh_world_destroy(game->world);
}

TEST(a_crouching_rider_of_format_1) {
    ride game = load_ride(crouching);
    const fh_character *rider = &game.rider;
    assert_true(rider->grounded && rider->crouched && !rider->sliding && !rider->stuck);
    assert_true(rider->ground.collider == game.platform && rider->ground.material == 7);
    assert_true(rider->ground.triangle == FH_NO_TRIANGLE);
    assert_vec_near(rider->position, dv(9, 0.01, 2), 1e-5);
    assert_vec_near(rider->ground.point, dv(9, 0, 2), 1e-5);
    assert_vec_near(rider->ground.normal, dv(0, 1, 0), 0);
    assert_vec_near(rider->velocity, dv(8, 0, 0), 1e-5);
    assert_vec_near(rider->ground_velocity, dv(8, 0, 0), 0);
    assert_vec_near(rider->momentum, dv(0, 0, 0), 0);
    finish_ride(&game);
}

TEST(a_jumping_rider_of_format_1) {
    ride game = load_ride(jumping);
    assert_true(!game.rider.grounded && !game.rider.crouched && game.rider.ground.collider == 0);
    assert_vec_near(game.rider.position, dv(9, 0.01 + 5.0 / 4 - 9.81 / 32, 2), 1e-5);
    assert_vec_near(game.rider.momentum, dv(8, 5 - 9.81 / 4, 0), 1e-5);
    finish_ride(&game);
}

TEST(a_climbing_rider_of_format_1) {
    ride game = load_ride(climbing);
    assert_false(game.rider.grounded);
    assert_vec_near(game.rider.position, dv(9, 1.01, 2), 1e-5);
    assert_vec_near(game.rider.velocity, dv(8, 2, 0), 1e-5);
    assert_vec_near(game.rider.momentum, dv(0, 0, 0), 0);
    finish_ride(&game);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crouching_rider_of_format_1),
        cmocka_unit_test(a_jumping_rider_of_format_1),
        cmocka_unit_test(a_climbing_rider_of_format_1),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
