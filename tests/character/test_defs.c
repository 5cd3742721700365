/* Defs, refusals and the hash: what needs no scenery. */
#include "support/check.h"

#include <foothold/foothold.h>

#include <string.h>

static fh_character new_character(void) {
    const fh_character_def def = fh_character_default_def();
    fh_character character;
    assert_true(fh_character_init(&character, &def, v3(1, 2, 3), NULL));
    return character;
}

static void assert_default_def(fh_character_def def, double units, dvec down) {
    const double tolerance = ulps(16, units);
    assert_near(def.radius, 0.3 * units, tolerance);
    assert_near(def.height, 1.8 * units, tolerance);
    assert_near(def.crouch_height, units, tolerance);
    assert_near(def.step_height, 0.35 * units, tolerance);
    assert_near(def.snap_distance, 0.35 * units, tolerance);
    assert_near(def.skin, 0.01 * units, tolerance);
    assert_near(def.max_slope_degrees, 45, 0);
    assert_near(def.braking, 8, 0);
    assert_vec_near(def.gravity, dscale(down, 9.81 * units), tolerance);
    assert_true(!def.body && !def.filter.skip && !def.filter.only_layers &&
                !def.filter.skip_layers);
}

TEST(default_and_scaled_defs) {
    assert_default_def(fh_character_default_def(), 1, dv(0, -1, 0));
    assert_default_def(fh_character_scaled_def(100, FH_UP_Z), 100, dv(0, 0, -1));
    assert_default_def(fh_character_scaled_def(0.001f, FH_UP_Y), 0.001, dv(0, -1, 0));
}

TEST(init_sets_the_state) {
    const fh_character character = new_character();
    assert_vec_near(character.position, dv(1, 2, 3), 0);
    assert_vec_near(character.up, dv(0, 1, 0), 0);
    assert_vec_near(character.momentum, dv(0, 0, 0), 0);
    assert_vec_near(character.velocity, dv(0, 0, 0), 0);
    assert_false(character.grounded || character.sliding || character.crouched || character.stuck);
    assert_vec_near(fh_character_capsule(&character).a, dv(1, 2.3, 3), 1e-6);
    assert_vec_near(fh_character_capsule(&character).b, dv(1, 3.5, 3), 1e-6);
    assert_int_equal(fh_character_size(), sizeof character);
}

TEST(up_is_y_when_nothing_says_otherwise) {
    fh_character_def def = fh_character_default_def();
    def.gravity = v3(0, 0, 0);
    fh_character character;
    assert_true(fh_character_init(&character, &def, v3(0, 0, 0), NULL));
    assert_vec_near(character.up, dv(0, 1, 0), 0);
}

typedef struct bad_field {
    const char *name;
    size_t offset;
    float value;
} bad_field;

#define BAD(field, value) \
    { #field, offsetof(fh_character_def, field), value }

static const bad_field bad_fields[] = {
    BAD(radius, 0),
    BAD(radius, -1),
    BAD(radius, NAN),
    BAD(height, 0.5f),
    BAD(height, INFINITY),
    BAD(crouch_height, 0.5f),
    BAD(crouch_height, 2),
    BAD(crouch_height, NAN),
    BAD(step_height, -1),
    BAD(step_height, NAN),
    BAD(snap_distance, -1),
    BAD(snap_distance, NAN),
    BAD(max_slope_degrees, -1),
    BAD(max_slope_degrees, 91),
    BAD(max_slope_degrees, NAN),
    BAD(skin, -1),
    BAD(skin, NAN),
    BAD(braking, -1),
    BAD(braking, NAN),
    BAD(gravity, NAN),
    BAD(gravity, INFINITY),
    BAD(up, NAN),
};

static fh_character_def spoiled_def(const bad_field *field) {
    fh_character_def def = fh_character_default_def();
    memcpy((char *)&def + field->offset, &field->value, sizeof field->value);
    return def;
}

TEST(init_names_the_bad_field) {
    for (size_t i = 0; i < COUNT_OF(bad_fields); i++) {
        const fh_character_def def = spoiled_def(&bad_fields[i]);
        fh_character character = new_character();
        const uint64_t hash = fh_character_hash(&character);
        fh_error error = {0};
        if (fh_character_init(&character, &def, v3(0, 0, 0), &error) ||
            !strstr(error.message, bad_fields[i].name))
            fail_msg("%s = %g gave \"%s\"", bad_fields[i].name, bad_fields[i].value, error.message);
        assert_int_not_equal(error.status, FH_OK);
        assert_false(fh_character_init(&character, &def, v3(0, 0, 0), NULL));
        assert_true(fh_character_hash(&character) == hash);
    }
}

TEST(a_def_spoiled_between_steps_is_refused) {
    fh_world *world = fh_world_create(NULL, NULL);
    for (size_t i = 0; i < COUNT_OF(bad_fields); i++) {
        fh_character character = new_character();
        character.def = spoiled_def(&bad_fields[i]);
        const uint64_t hash = fh_character_hash(&character);
        assert_false(fh_character_step(&character, world, &(fh_character_input){0}, 0.01f, NULL));
        assert_false(fh_character_move(&character, world, v3(1, 0, 0), NULL));
        assert_true(fh_character_hash(&character) == hash);
    }
    fh_world_destroy(world);
}

static void assert_refused(const fh_world *world, float bad) {
    const fh_character_input inputs[] = {{.walk = {bad, 0, 0}, .crouch = true},
                                         {.walk = {0, bad, 0}},
                                         {.impulse = {0, 0, bad}},
                                         {.jump_speed = bad}};
    const fh_character_input good = {.walk = {1, 0, 0}, .crouch = true};
    const fh_character_def def = fh_character_default_def();
    fh_character character = new_character();
    fh_move_report report = {.contact_count = 7};
    const uint64_t hash = fh_character_hash(&character);
    for (size_t i = 0; i < COUNT_OF(inputs); i++)
        assert_false(fh_character_step(&character, world, &inputs[i], 0.01f, &report));
    assert_false(fh_character_step(&character, world, &good, bad, &report));
    assert_false(fh_character_step(&character, world, &good, -0.01f, &report));
    assert_false(fh_character_move(&character, world, v3(0, bad, 0), &report));
    assert_false(fh_character_teleport(&character, v3(0, 0, bad)));
    assert_false(fh_character_init(&character, &def, v3(bad, 0, 0), NULL));
    assert_true(fh_character_hash(&character) == hash);
    assert_int_equal(report.contact_count, 7);
    character.momentum.x = bad;
    assert_false(fh_character_step(&character, world, &good, 0.01f, NULL));
    assert_vec_near(character.position, dv(1, 2, 3), 0);
}

TEST(input_that_is_not_finite_changes_nothing) {
    fh_world *world = fh_world_create(NULL, NULL);
    assert_refused(world, NAN);
    assert_refused(world, INFINITY);
    assert_refused(world, -INFINITY);
    fh_world_destroy(world);
}

/* Taken or refused, it leaves a state that is finite. */
TEST(enormous_input_stays_finite) {
    fh_world *world = fh_world_create(NULL, NULL);
    fh_world_add_box(world, (fh_aabb){{-9, -1, -9}, {9, 0, 9}}, NULL, NULL);
    const float sizes[] = {1e6f, 1e12f, 1e25f, FLT_MAX};
    for (size_t i = 0; i < COUNT_OF(sizes) * COUNT_OF(sizes); i++) {
        const float speed = sizes[i % COUNT_OF(sizes)], dt = sizes[i / COUNT_OF(sizes)] / 1e6f;
        const fh_character_input input = {.walk = {speed, 0, 0}, .impulse = {0, -speed, speed}};
        fh_character character = new_character();
        for (int step = 0; step < 3; step++) {
            fh_character_step(&character, world, &input, dt, NULL);
            fh_character_move(&character, world, input.impulse, NULL);
            assert_at_most(dlength(widen(character.position)), 2.0 * FLT_MAX);
            assert_at_most(dlength(widen(character.momentum)), 2.0 * FLT_MAX);
            assert_at_most(dlength(widen(character.velocity)), 2.0 * FLT_MAX);
        }
    }
    fh_world_destroy(world);
}

#define AT(field) offsetof(fh_character, field)

/* Thinning the skin by the whole overlap would leave less than no radius. */
TEST(a_buried_character_with_an_enormous_skin_stays_finite) {
    fh_world *world = fh_world_create(NULL, NULL);
    fh_world_add_box(world, (fh_aabb){{-1e9f, -1e9f, -1e9f}, {1e9f, 4, 1e9f}}, NULL, NULL);
    fh_world_add_box(world, (fh_aabb){{-1e9f, 4, -1e9f}, {1e9f, 1e9f, 1e9f}}, NULL, NULL);
    fh_character character = new_character();
    character.def.skin = 1e7f;
    assert_true(fh_character_teleport(&character, v3(0, -1e7, 0)));
    for (int i = 0; i < 4; i++) {
        assert_true(fh_character_move(&character, world, v3(1, 0, 0), NULL));
        assert_at_most(dlength(widen(character.position)), DBL_MAX);
    }
    fh_world_destroy(world);
}

/* A turn is followed in pieces that shrink with the radius, but not without end. */
TEST(a_needle_rides_the_pivot_of_a_turntable) {
    fh_world *world = fh_world_create(NULL, NULL);
    const fh_collider table =
        fh_world_add_box(world, (fh_aabb){{-1, -1, -1}, {1, 0, 1}}, NULL, NULL);
    fh_world_add_box(world, (fh_aabb){{-1, -1, -1}, {1, -0.1f, 1}}, NULL, NULL);
    fh_character_def def = fh_character_default_def();
    def.radius = def.skin = 1e-9f;
    fh_character character;
    assert_true(fh_character_init(&character, &def, v3(0, 0, 0), NULL));
    for (int i = 0; i < 4; i++) {
        const fh_pose pose = {.rotation = quat_about(dv(0, 1, 0), i)};
        assert_true(fh_world_move(world, table, pose, 0.02f));
        assert_true(fh_character_step(&character, world, &(fh_character_input){0}, 0.02f, NULL));
    }
    assert_vec_near(character.position, dv(0, 0, 0), 1e-4);
    fh_world_destroy(world);
}

TEST(hash_sees_every_field) {
    const size_t offsets[] = {AT(def.radius),
                              AT(def.height),
                              AT(def.crouch_height),
                              AT(def.step_height),
                              AT(def.snap_distance),
                              AT(def.max_slope_degrees),
                              AT(def.skin),
                              AT(def.braking),
                              AT(def.gravity.y),
                              AT(def.up.z),
                              AT(def.filter.skip),
                              AT(def.filter.only_layers),
                              AT(def.body),
                              AT(position.x),
                              AT(def.filter.skip_layers),
                              AT(position.z),
                              AT(velocity.y),
                              AT(momentum.z),
                              AT(up.y),
                              AT(ground.point.x),
                              AT(ground.normal.y),
                              AT(ground.triangle),
                              AT(ground.material),
                              AT(ground.face_normal.z),
                              AT(ground.collider),
                              AT(ground_velocity.x),
                              AT(grounded),
                              AT(sliding),
                              AT(hit_wall),
                              AT(hit_ceiling),
                              AT(crouched),
                              AT(stuck),
                              AT(internal.remainder.y),
                              AT(internal.carrier_pose.rotation.w),
                              AT(internal.frame_velocity.x)};
    const fh_character original = new_character();
    for (size_t i = 0; i < COUNT_OF(offsets); i++) {
        fh_character changed = original;
        ((unsigned char *)&changed)[offsets[i]] ^= 1;
        if (fh_character_hash(&changed) == fh_character_hash(&original))
            fail_msg("the hash misses the byte at offset %u", (unsigned)offsets[i]);
    }
}

TEST(hash_ignores_padding) {
    const fh_character_def def = fh_character_default_def();
    fh_character clean = new_character(), dirty;
    memset(&dirty, 0xff, sizeof dirty);
    assert_true(fh_character_init(&dirty, &def, clean.position, NULL));
    const size_t after_flags = AT(stuck) + sizeof(bool);
    const size_t inside_hit = AT(ground.started_inside) + sizeof(bool);
    memset((char *)&dirty + after_flags, 0xa5, AT(internal) - after_flags);
    memset((char *)&dirty + inside_hit, 0xa5, AT(ground.collider) - inside_hit);
    assert_true(fh_character_hash(&dirty) == fh_character_hash(&clean));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(default_and_scaled_defs),
        cmocka_unit_test(init_sets_the_state),
        cmocka_unit_test(up_is_y_when_nothing_says_otherwise),
        cmocka_unit_test(init_names_the_bad_field),
        cmocka_unit_test(a_def_spoiled_between_steps_is_refused),
        cmocka_unit_test(input_that_is_not_finite_changes_nothing),
        cmocka_unit_test(enormous_input_stays_finite),
        cmocka_unit_test(a_buried_character_with_an_enormous_skin_stays_finite),
        cmocka_unit_test(a_needle_rides_the_pivot_of_a_turntable),
        cmocka_unit_test(hash_sees_every_field),
        cmocka_unit_test(hash_ignores_padding),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
