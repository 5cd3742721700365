/* Moving the origin under characters changes nothing but the origin. */
#include "support/check.h"
#include "support/railway.h"

#include <string.h>

static void assert_same_but_for_origin(const railway *game, const railway *twin, double tolerance) {
    for (int i = 0; i < RAILWAY_PEOPLE; i++) {
        const fh_character *person = &game->people[i];
        const fh_character *other = &twin->people[i];
        const dvec apart = dsub(game->offset, twin->offset);
        assert_vec_near(person->position, dadd(widen(other->position), apart), tolerance);
        assert_vec_near(person->momentum, widen(other->momentum), tolerance);
        assert_vec_near(person->ground_velocity, widen(other->ground_velocity), tolerance);
        assert_that(person->grounded == other->grounded && person->stuck == other->stuck);
        assert_that(person->ground.collider == other->ground.collider);
        if (person->grounded) {
            assert_vec_near(person->ground.point, dadd(widen(other->ground.point), apart),
                            tolerance);
        }
    }
}

/* The poses are exact, so what is left is the rounding of positions and of bodies. */
TEST(a_game_that_is_shifted_at_every_tick_plays_as_one_that_is_not) {
    railway game = railway_open((railway){.speed = 16});
    railway twin = railway_open((railway){.speed = 16});
    for (int tick = 0; tick < 300; tick++) {
        check_context("tick %d", tick);
        railway_shift(&game, tick % 2 == 0 ? v3(-64, 8, 32) : v3(63.75, -8, -32));
        assert_same_but_for_origin(&game, &twin, 1e-3);
        railway_play(&game);
        railway_play(&twin);
    }
    fh_world_destroy(game.world);
    fh_world_destroy(twin.world);
}

typedef struct jump {
    double start;     /* of the train, along x */
    float shift;      /* likewise */
    int steps_a_move; /* so that most shifts come while a move is under way */
    bool before_step; /* the shift comes between a move and the step that meets it */
} jump;

/* Jumps from the top of the train's rear wall, out over the floor and back. Returns how far from
 * its spot the jumper comes to rest. */
static double drift_of_jump(jump plan, int shift_step) {
    railway game = railway_open((railway){.offset = {plan.start, 0, 0}, .speed = 20.013});
    fh_character *jumper = &game.people[0];
    assert_that(fh_character_teleport(jumper, v3(plan.start - 4.125, 4.01, 0)));
    assert_that(fh_character_step(jumper, game.world, NULL, RAILWAY_DT, NULL));
    dvec spot = {0, 0, 0};
    int in_air = 0;
    for (int step = 0; step < 240; step++) {
        if (step % plan.steps_a_move == 0) {
            railway_move(&game, plan.steps_a_move);
        }
        if (step == shift_step && plan.before_step) {
            railway_shift(&game, v3(plan.shift, 0, 0));
        }
        const float pace = step < 120 || step >= 152 ? 0.0f : step < 136 ? 4.0f : -4.0f;
        const fh_character_input input = {.walk = {pace, 0, 0},
                                          .jump_speed = step == 120 ? 5.0f : 0.0f};
        assert_that(fh_character_step(jumper, game.world, &input, RAILWAY_DT, NULL));
        if (step == shift_step && !plan.before_step) {
            railway_shift(&game, v3(plan.shift, 0, 0));
        }
        in_air += step >= 120 && !jumper->grounded;
        spot = step == 119 ? railway_relative(&game, RAILWAY_FLOOR, jumper->position) : spot;
    }
    assert_between(in_air, 64, 66); /* 2 * 5 / 9.81 seconds */
    const dvec end = railway_relative(&game, RAILWAY_FLOOR, jumper->position);
    fh_world_destroy(game.world);
    return ddistance(end, spot);
}

/* Floats are 0.5 mm apart at 6 km, so a velocity that is taken from two poses there is off by up to
 * 3 cm a second. A jumper that kept to it would land centimetres away. */
TEST(a_jump_on_a_train_lands_where_it_began) {
    const jump plans[] = {{6000, -6000, 1, false},
                          {6000, -6000, 1, true},
                          {6000, -6040.3f, 4, false},
                          {0, 6000.7f, 1, false},
                          {0, 6000.7f, 4, true}};
    for (size_t i = 0; i < COUNT_OF(plans); i++) {
        for (int step = 120; step < 140; step++) {
            check_context("plan %zu, shifted at step %d", i, step);
            assert_at_most(drift_of_jump(plans[i], step), ulps(2, 6000));
        }
    }
}

TEST(a_shift_keeps_a_teleport_that_has_yet_to_be_met) {
    railway game = railway_open((railway){.speed = 0});
    fh_character *rider = &game.people[0];
    assert_that(fh_character_step(rider, game.world, NULL, RAILWAY_DT, NULL));
    assert_that(fh_character_step(rider, game.world, NULL, RAILWAY_DT, NULL) && rider->grounded);

    /* A half turn, which brings the front wall to where the rider stood. */
    const fh_pose turned = {{4.125f, 0, 0}, {0, 1, 0, 0}};
    for (uint64_t id = RAILWAY_FLOOR; id <= RAILWAY_REAR_WALL; id++) {
        assert_that(fh_world_teleport(game.world, fh_world_find(game.world, id), turned));
    }
    railway_shift(&game, v3(1000, 0, -300));
    assert_that(fh_character_step(rider, game.world, NULL, RAILWAY_DT, NULL) && rider->grounded);
    assert_vec_near(rider->position, dv(1004.125, 1.01, -300), 1e-3);
    fh_world_destroy(game.world);
}

TEST(a_character_refuses_a_shift_past_the_limit) {
    fh_character character, before;
    assert_that(fh_character_init(&character, NULL, v3(0.75 * FH_MAX_COORDINATE, 1, 2), NULL));
    memcpy(&before, &character, sizeof before);
    assert_false(fh_character_shift(&character, v3(0.5 * FH_MAX_COORDINATE, 0, 0)));
    assert_false(fh_character_shift(&character, v3(0, NAN, 0)));
    assert_false(fh_character_shift(&character, v3(0, 0, -FLT_MAX)));
    assert_false(fh_character_shift(NULL, v3(0, 0, 0)));
    assert_memory_equal(&before, &character, sizeof before);
    assert_true(fh_character_shift(&character, v3(-character.position.x, 1, 1)));
    assert_vec_near(character.position, dv(0, 2, 3), 0);
}

TEST(a_shift_and_its_reverse_lose_no_digit_of_a_position) {
    fh_character character;
    assert_that(fh_character_init(&character, NULL, v3(0.123456, 1, 2), NULL));
    assert_true(fh_character_shift(&character, v3(65536, 0, 0)));
    assert_true(fh_character_shift(&character, v3(-65536, 0, 0)));
    assert_vec_near(character.position, widen(v3(0.123456, 1, 2)), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_game_that_is_shifted_at_every_tick_plays_as_one_that_is_not),
        cmocka_unit_test(a_jump_on_a_train_lands_where_it_began),
        cmocka_unit_test(a_shift_keeps_a_teleport_that_has_yet_to_be_met),
        cmocka_unit_test(a_character_refuses_a_shift_past_the_limit),
        cmocka_unit_test(a_shift_and_its_reverse_lose_no_digit_of_a_position),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
