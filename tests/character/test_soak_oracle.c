/* The soak's zero counts mean something only if its oracle can see a fault. */
#include "soak/generate.h"
#include "soak/laws.h"
#include "soak/passage.h"
#include "soak/twins.h"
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

/* ---- A world that moves ---------------------------------------------------------------------- */

/* One idle character on a deck, for a second at 30 Hz. */
static scene deck_scene(void) {
    scene script = {SECOND / 30, SECOND / 30, SECOND / BEAT, .prop_count = 1, .role_count = 1};
    script.props[0] = (prop){"deck", PROP_BOX, .box = {{-200, -1, -200}, {200, 0, 200}}};
    script.roles[0] = (role){fh_character_default_def(), .start = {0, 0.01f, 0}};
    return script;
}

static scene deck_with(prop item) {
    scene script = deck_scene();
    script.props[script.prop_count++] = item;
    return script;
}

static void walk_throughout(scene *script, float speed) {
    for (int beat = 0; beat < MAX_BEATS; beat++)
        script->roles[0].inputs[beat].walk.x = speed;
}

/* The scene must be sound while the library sees its last prop. */
static breach breach_once_hidden(scene script) {
    step_counts counts = {0};
    assert_int_equal(judge_steps(&script, &counts).breach, BREACH_NONE);
    script.props[script.prop_count - 1].is_hidden = true;
    return judge_steps(&script, &counts).breach;
}

static prop thin_wall(double speed) {
    return (prop){"wall", PROP_BOX, .box = {{-0.02f, 0, -9}, {0, 3, 9}},
                  .route = {.origin = {-1.5, 0, 0}, .velocity = {speed, 0, 0}}};
}

TEST(oracle_sees_a_mover_that_the_library_is_not_told_of) {
    assert_int_equal(breach_once_hidden(deck_with(thin_wall(2))), BREACH_INSIDE);
    assert_int_equal(breach_once_hidden(deck_with(thin_wall(100))), BREACH_THROUGH);

    /* Neither the head nor the feet cross this one, and it is thinner than the core. */
    const prop blade = {"blade", PROP_CAPSULE, .box = {{-0.01f, 0.79f, -6}, {0.01f, 0.81f, 0.1f}},
                        .capsule = {{0, 0.8f, -5.9f}, {0, 0.8f, 0}, 0.01f},
                        .route = {.origin = {0, 0, 4}, .angle = -0.5, .spin = 10}};
    assert_int_equal(breach_once_hidden(deck_with(blade)), BREACH_THROUGH);

    const prop lift = {"lift", PROP_BOX, .box = {{-2, -0.1f, -2}, {2, 0, 2}}, .one_way = true,
                       .route = {.origin = {0, -1, 0}, .velocity = {0, 8, 0}}};
    assert_int_equal(breach_once_hidden(deck_with(lift)), BREACH_THROUGH);
}

TEST(oracle_sees_through_a_wall_of_a_fast_vehicle_and_at_any_rate) {
    for (int rates = 0; rates < 4; rates++) {
        const scene parked = deck_with(thin_wall(100));
        scene script = moving_twin(&parked, dv(0, 0, 80));
        script.step_time = rates & 1 ? SECOND / 60 : SECOND / 30;
        script.move_time = rates & 2 ? SECOND / 144 : SECOND / 30;
        script.props[1].route.origin.x = -2.2;
        assert_int_equal(breach_once_hidden(script), BREACH_THROUGH);
    }
}

TEST(oracle_judges_every_character_of_a_crowd) {
    scene script = deck_with(thin_wall(100));
    script.has_bodies = true;
    script.roles[script.role_count++] = script.roles[0];
    script.roles[0].start.z = 20;
    assert_int_equal(breach_once_hidden(script), BREACH_THROUGH);
}

/* The straight path crosses a still wall at 0.2 m from its end. */
static int blocker_with_leeway(double leeway) {
    const scene script = deck_with((prop){"wall", PROP_BOX, .box = {{0, 0, -9}, {0.02f, 9, 0.2f}}});
    const travel moves = {&script, 0, SECOND / 30, .key_count = 1};
    const passage way = {{-0.5, 0, 0}, {0.5, 0, 0}, {0.3, 1.5, 0.075}, -1, leeway, .solids = 3};
    return passage_blocker(&moves, &way);
}

TEST(a_path_may_bend_round_a_corner_only_within_its_leeway) {
    assert_int_equal(blocker_with_leeway(0.5), -1);
    assert_int_equal(blocker_with_leeway(0.2), 1);
}

/* Rides a deck at 80 m/s, and has the last step's result changed before it is judged. */
static breach breach_of_forged_step(dvec moved, fh_vec3 momentum, float ground_scale,
                                    bool grounded) {
    scene script = deck_scene();
    script.props[0].route.velocity.x = 80;
    playback play;
    playback_start(&play, &script);
    witness memory = {0};
    while (playback_tick(&play) && play.time < SECOND / 2)
        assert_int_equal(judge_step(&play, 0, &memory).breach, BREACH_NONE);
    fh_character *forged = &play.actors[0].after;
    forged->position = narrow(dadd(widen(forged->position), moved));
    forged->momentum = momentum;
    forged->ground_velocity.x *= ground_scale;
    forged->grounded = grounded;
    const breach found = judge_step(&play, 0, &memory).breach;
    playback_end(&play);
    return found;
}

TEST(oracle_sees_invented_speed_and_unrest) {
    const dvec unmoved = {0, 0, 0};
    const fh_vec3 none = {0, 0, 0};
    assert_int_equal(breach_of_forged_step(unmoved, none, 1, true), BREACH_NONE);
    assert_int_equal(breach_of_forged_step(unmoved, v3(0, 0, 1), 1, true), BREACH_SPEED);
    assert_int_equal(breach_of_forged_step(unmoved, none, 1.002f, true), BREACH_SPEED);
    assert_int_equal(breach_of_forged_step(dv(0, 0, 0.05), none, 1, true), BREACH_SPEED);
    assert_int_equal(breach_of_forged_step(dv(0, 0, 0.001), none, 1, true), BREACH_REST);
    assert_int_equal(breach_of_forged_step(unmoved, none, 1, false), BREACH_REST);
    assert_int_equal(breach_of_forged_step(dv(NAN, 0, 0), none, 1, true), BREACH_NOT_FINITE);
}

static breach difference_between(const scene *first, const scene *second) {
    playback a, b;
    playback_start(&a, first);
    playback_start(&b, second);
    const breach found = judge_same_bits(&a, &b, BREACH_ROLLBACK).breach;
    playback_end(&a);
    playback_end(&b);
    return found;
}

TEST(oracle_sees_one_changed_bit) {
    scene script = deck_scene();
    script.roles[0].start.x = 1;
    scene other = script;
    assert_int_equal(difference_between(&script, &other), BREACH_NONE);
    other.roles[0].def.braking++; /* which an idle character never uses */
    assert_int_equal(difference_between(&script, &other), BREACH_HASH);
    other.roles[0].start.x = nextafterf(1, 2);
    assert_int_equal(difference_between(&script, &other), BREACH_ROLLBACK);
}

TEST(other_handles_and_far_colliders_do_change_the_handles) {
    scene scripts[3] = {deck_scene(), deck_scene(), deck_scene()};
    scripts[1].has_other_handles = scripts[2].has_far_colliders = true;
    fh_collider handles[3];
    for (int i = 0; i < 3; i++) {
        playback play;
        playback_start(&play, &scripts[i]);
        handles[i] = play.handles[0];
        playback_end(&play);
    }
    assert_true(handles[1] != handles[0] && handles[2] != handles[0]);
}

TEST(twins_are_seen_to_end_apart) {
    scene still = deck_scene();
    walk_throughout(&still, 2);
    scene twin = moving_twin(&still, dv(80, 0, 0));
    assert_int_equal(compare_twins(&still, &twin).likeness, ENDS_ALIKE);
    walk_throughout(&twin, 2.06f);
    assert_int_equal(compare_twins(&still, &twin).likeness, ENDS_APART);
    still.roles[0].start.y = 5;
    assert_int_equal(compare_twins(&still, &twin).likeness, NOT_COMPARABLE);
}

TEST(rates_are_seen_to_end_apart) {
    scene coarse = deck_with(thin_wall(5)), fine = coarse;
    fine.step_time = fine.move_time = SECOND / 144;
    unsigned long long steps = 0;
    assert_true(is_calm(&fine, &steps));
    assert_int_equal(compare_rates(&fine, &coarse).likeness, ENDS_ALIKE);
    coarse.props[1].is_hidden = true;
    assert_int_equal(compare_rates(&fine, &coarse).likeness, ENDS_APART);

    /* A start on the brink of the deck may end on it or far below. */
    fine.props[0].box.max.z = -0.2f;
    assert_false(is_calm(&fine, &steps));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(oracle_sees_what_the_library_is_not_told),
        cmocka_unit_test(oracle_sees_a_trapped_character),
        cmocka_unit_test(tree_agrees_with_a_plain_loop),
        cmocka_unit_test(oracle_sees_a_mover_that_the_library_is_not_told_of),
        cmocka_unit_test(oracle_sees_through_a_wall_of_a_fast_vehicle_and_at_any_rate),
        cmocka_unit_test(oracle_judges_every_character_of_a_crowd),
        cmocka_unit_test(a_path_may_bend_round_a_corner_only_within_its_leeway),
        cmocka_unit_test(oracle_sees_invented_speed_and_unrest),
        cmocka_unit_test(oracle_sees_one_changed_bit),
        cmocka_unit_test(other_handles_and_far_colliders_do_change_the_handles),
        cmocka_unit_test(twins_are_seen_to_end_apart),
        cmocka_unit_test(rates_are_seen_to_end_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
