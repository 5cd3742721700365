/* Moves, teleports and bodies, as queries see them. */
#include "support/judge.h"
#include "support/model.h"

#include <foothold/character.h>

static const fh_aabb deck = {{-4, -1, -4}, {4, 0, 4}};
static const fh_character_input idle = {.jump_speed = 0};

#define TICK 0.02f

static void board(fh_character *rider, fh_world *world, fh_vec3 at) {
    assert_true(fh_character_init(rider, NULL, at, NULL));
    rider->def.body = fh_world_add_capsule(world, fh_character_capsule(rider), NULL, NULL);
    assert_true(fh_character_step(rider, world, &idle, TICK, NULL) && rider->grounded);
    assert_true(fh_character_update_body(rider, world));
}

/* A ray from above finds the top of the body, over the given place of its feet. */
static void assert_body_at(const fh_world *world, const fh_character *rider, dvec feet) {
    fh_hit hit;
    assert_true(
        fh_world_raycast(world, narrow(dadd(feet, dv(0, 3, 0))), v3(0, -1, 0), 3, NULL, &hit));
    assert_that(hit.collider == rider->def.body);
    assert_near(hit.point.y, feet.y + rider->def.height, 2 * rider->def.skin);
}

static void try_bad_changes(model *mirror) {
    const fh_pose away = {.position = {50, 0, 0}};
    const float bad_times[] = {-FLT_MIN, -1, NAN, INFINITY, -INFINITY};
    for (size_t i = 0; i < COUNT_OF(bad_times); i++) {
        assert_false(model_move(mirror, 0, away, bad_times[i]));
    }
    const fh_pose bad_poses[] = {{.position = {NAN, 0, 0}},
                                 {.position = {0, -INFINITY, 0}},
                                 {.position = {0, 0, 2 * FH_MAX_COORDINATE}},
                                 {.rotation = {0, NAN, 0, 1}},
                                 {.rotation = {0, 0, 0, INFINITY}}};
    for (size_t i = 0; i < COUNT_OF(bad_poses); i++) {
        assert_false(model_move(mirror, 0, bad_poses[i], TICK));
        assert_false(model_set_pose(mirror, 0, bad_poses[i]));
    }
    assert_false(model_set_box(mirror, 0, (fh_aabb){deck.max, deck.min}));
    assert_false(model_set_box(mirror, 0, (fh_aabb){deck.min, {NAN, 0, 0}}));
    assert_false(model_set_box(mirror, 0, (fh_aabb){deck.min, {FLT_MAX, 0, 0}}));
    assert_false(model_set_surface_velocity(mirror, 0, v3(0, NAN, 0)));
    assert_false(model_set_surface_velocity(mirror, 0, v3(INFINITY, 0, 0)));
    assert_false(model_set_capsule(mirror, 0, ball_at(v3(0, 0, 0), 9)));
    const fh_collider handle = mirror->entries[0].handle;
    assert_false(fh_world_move(NULL, handle, away, TICK) || fh_world_teleport(NULL, handle, away));
    assert_false(fh_world_set_box(NULL, handle, deck) ||
                 fh_world_set_surface_velocity(NULL, handle, away.position));
    assert_described(mirror);
}

/* A rider would feel any change to the kept moves, which no query shows. */
static uint64_t ride(bool with_bad_changes) {
    model mirror = model_create(FH_UP_Y);
    assert_true(model_add(&mirror, (entry){.kind = PIECE_BOX, .box = deck}));
    fh_character rider;
    board(&rider, mirror.world, v3(1, 0, 0));
    for (int tick = 1; tick <= 12; tick++) {
        assert_true(model_move(&mirror, 0, (fh_pose){.position = v3(0.1 * tick, 0, 0)}, TICK));
        if (with_bad_changes) {
            try_bad_changes(&mirror);
        }
        assert_body_at(mirror.world, &rider, dv(1 + 0.1 * tick, 0, 0));
        assert_true(fh_character_step(&rider, mirror.world, &idle, TICK, NULL));
        assert_vec_near(rider.ground_velocity, dv(0.1 / TICK, 0, 0), 1e-3);
    }
    model_free(&mirror);
    return fh_character_hash(&rider);
}

TEST(a_refused_change_leaves_the_collider_its_moves_and_its_bodies) {
    assert_that(ride(true) == ride(false));
}

TEST(a_body_must_be_a_capsule_of_the_world) {
    fh_world *world = fh_world_create(NULL, NULL);
    const fh_collider box = fh_world_add_box(world, deck, NULL, NULL);
    const fh_collider stale = fh_world_add_capsule(world, ball_at(v3(0, 0, 0), 1), NULL, NULL);
    assert_true(fh_world_remove(world, stale));
    fh_character rider;
    board(&rider, world, v3(1, 0, 0));
    fh_character other = rider;
    other.position.x = NAN;
    assert_false(fh_character_update_body(&other, world));
    assert_false(fh_character_update_body(NULL, world) || fh_character_update_body(&rider, NULL));
    assert_true(fh_character_teleport(&other, v3(-2, 0, 0)));
    const fh_collider handles[] = {0, box, stale, UINT64_MAX};
    for (size_t i = 0; i < COUNT_OF(handles); i++) {
        other.def.body = handles[i];
        assert_false(fh_character_update_body(&other, world));
    }
    assert_body_at(world, &rider, dv(1, 0, 0));
    fh_world_destroy(world);
}

TEST(a_body_shares_its_carriers_moves_and_teleports) {
    fh_world *world = fh_world_create(NULL, NULL);
    const fh_collider carrier = fh_world_add_box(world, deck, NULL, NULL);
    fh_character rider;
    board(&rider, world, v3(3, 0, 1));
    for (int i = 1; i < 30; i++) {
        const fh_pose pose = {v3(7 * i, -i, 0), quat_about(dv(0, 1, 0), 0.5 * i)};
        assert_true(fh_world_set_enabled(world, rider.def.body, i % 5 != 0));
        assert_true(fh_world_move(world, carrier, pose, i % 12 == 0 ? 0 : TICK));
        assert_true(fh_world_set_enabled(world, rider.def.body, true));
        assert_body_at(world, &rider, dtransform(pose, 1, dv(3, 0, 1)));
    }

    /* A capsule that the game places itself is carried no longer. */
    assert_true(fh_world_set_capsule(world, rider.def.body, fh_character_capsule(&rider)));
    assert_true(fh_world_move(world, carrier, (fh_pose){.position = {-50, 0, 0}}, TICK));
    assert_body_at(world, &rider, dv(3, 0, 1));
    fh_world_destroy(world);
}

enum { DECKS = 2, RIDERS = 6 };

/* After each removal a new box takes the slot, and everything that is left moves up by 1. */
static void remove_in_random_order(rng *random) {
    fh_world *world = fh_world_create(NULL, NULL);
    fh_collider handles[DECKS + RIDERS];
    fh_character riders[RIDERS];
    dvec feet[RIDERS];
    for (int i = 0; i < DECKS; i++) {
        handles[i] = fh_world_add_box(world, deck,
                                      &(fh_collider_def){.pose.position = v3(20 * i, 0, 0)}, NULL);
    }
    for (int i = 0; i < RIDERS; i++) {
        feet[i] = dv(20 * (i % DECKS), 0, i - 3);
        board(&riders[i], world, narrow(feet[i]));
        handles[DECKS + i] = riders[i].def.body;
    }
    for (int round = 1; round <= DECKS + RIDERS; round++) {
        size_t index = random_below(random, COUNT_OF(handles));
        while (!fh_world_remove(world, handles[index])) {
            index = (index + 1) % COUNT_OF(handles);
        }
        const fh_collider newcomer = fh_world_add_box(world, deck, NULL, NULL);
        assert_true(fh_world_move(world, newcomer, (fh_pose){.position = {0, 0, 99}}, TICK));
        bool has_moved[DECKS];
        for (int i = 0; i < DECKS; i++) {
            has_moved[i] =
                fh_world_move(world, handles[i], (fh_pose){.position = v3(20 * i, round, 0)}, TICK);
        }
        for (int i = 0; i < RIDERS; i++) {
            feet[i].y += has_moved[i % DECKS];
            if (fh_world_describe(world, riders[i].def.body, NULL)) {
                assert_body_at(world, &riders[i], feet[i]);
            }
        }
    }
    fh_world_destroy(world);
}

TEST(carriers_and_bodies_may_be_removed_in_any_order) {
    rng random = {1};
    for (int i = 0; i < 200; i++) {
        remove_in_random_order(&random);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_refused_change_leaves_the_collider_its_moves_and_its_bodies),
        cmocka_unit_test(a_body_must_be_a_capsule_of_the_world),
        cmocka_unit_test(a_body_shares_its_carriers_moves_and_teleports),
        cmocka_unit_test(carriers_and_bodies_may_be_removed_in_any_order),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
