/* Queries of a world's boxes and capsules. */
#include "support/judge.h"
#include "support/scenery.h"

static const fh_vec3 down = {0, -1, 0};

static fh_world *world_of_box(fh_aabb box, fh_up up) {
    fh_world *world = fh_world_create(&(fh_world_def){.up = up}, NULL);
    assert_true(fh_world_add_box(world, box, &(fh_collider_def){.material = 7}, NULL) != 0);
    return world;
}

TEST(ground_on_a_box_fills_every_field_with_either_axis_up) {
    for (fh_up up = FH_UP_Y; up <= FH_UP_Z; up++) {
        fh_world *world = world_of_box((fh_aabb){{-3, -3, -3}, {3, 3, 3}}, up);
        fh_hit hit = blank_hit();
        assert_true(fh_world_ground(world, turn_up(v3(3, 5, -3), up), 2, NULL, &hit));
        assert_vec_near(hit.point, widen(turn_up(v3(3, 3, -3), up)), 0);
        assert_vec_near(hit.normal, up_axis(up), 0);
        assert_vec_near(hit.face_normal, up_axis(up), 0);
        assert_that(hit.distance == 2 && hit.u == 0 && hit.v == 0 &&
                    hit.triangle == FH_NO_TRIANGLE);
        assert_that(hit.material == 7 && !hit.started_inside &&
                    fh_world_describe(world, hit.collider, NULL));
        assert_false(
            fh_world_ground(world, turn_up(v3(0, 5, 0), up), nextafterf(2, 0), NULL, NULL));
        fh_world_destroy(world);
    }
}

TEST(a_query_from_within_a_solid_hits_at_zero) {
    fh_world *world = world_of_box((fh_aabb){{-3, -3, -3}, {3, 3, 3}}, FH_UP_Y);
    fh_world_add_capsule(world, (fh_capsule){{20, 0, 0}, {22, 0, 0}, 3}, NULL, NULL);
    for (int x = 1; x < 30; x += 20) {
        fh_hit hit;
        assert_true(fh_world_ground(world, v3(x, 1, 0), 0, NULL, &hit) && hit.started_inside);
        assert_vec_near(hit.point, dv(x, 1, 0), 0);
        assert_vec_near(hit.normal, dv(0, 1, 0), 0);
        assert_true(fh_world_raycast(world, v3(x, 1, 0), v3(0, 0, 2), 0, NULL, &hit) &&
                    hit.started_inside);
        assert_vec_near(hit.normal, dv(0, 0, -1), 0);
        assert_true(fh_world_sweep(world, ball_at(v3(x, 1, 0), 0.1f), down, 0, NULL, &hit) &&
                    hit.started_inside);
        assert_vec_near(hit.normal, dv(0, 1, 0), 0);
        assert_false(fh_world_ground(world, v3(x, -3.5, 0), INFINITY, NULL, NULL));
    }
    fh_world_destroy(world);
}

TEST(huge_floor) {
    fh_world *world = world_of_box((fh_aabb){{-500, -1, -500}, {500, 0, 500}}, FH_UP_Y);
    rng random = {1};
    for (int i = 0; i < 2000; i++) {
        const dvec point = random_near(&random, dv(0, 0, 0), 499);
        fh_hit hit;
        assert_true(
            fh_world_sweep(world, ball_at(v3(point.x, 2, point.z), 1), down, 10, NULL, &hit));
        assert_near(hit.distance, 1, ulps(1, 1));
    }
    fh_world_destroy(world);
}

TEST(deep_capsule) {
    fh_world *world = world_of_box((fh_aabb){{-50, -100, -50}, {50, 0, 50}}, FH_UP_Y);
    for (int step = -2000; step < 100; step++) {
        const double y = 0.005 * step;
        fh_contact contact;
        assert_int_equal(
            fh_world_overlap_capsule(
                world, (fh_capsule){v3(0, y - 0.5, 0), v3(0, y + 0.5, 0), 0.5f}, NULL, &contact, 1),
            1);
        assert_vec_near(contact.normal, dv(0, 1, 0), 0);
        assert_near(contact.depth, 1 - y, ulps(1, 1 - y));
    }
    fh_world_destroy(world);
}

TEST(on_the_edge_of_a_box_the_face_normal_is_that_of_a_face) {
    fh_world *world = world_of_box((fh_aabb){{-4, -4, -4}, {4, 0, 4}}, FH_UP_Y);
    fh_hit hit;
    assert_true(fh_world_sweep(world, ball_at(v3(7, 10, 0), 5), down, 9, NULL, &hit));
    assert_near(hit.distance, 6, ulps(1, 6));
    assert_vec_near(hit.normal, dv(0.6, 0.8, 0), ulps(1, 1));
    assert_vec_near(hit.face_normal, dv(0, 1, 0), 0);
    fh_world_destroy(world);
}

TEST(a_flat_box_and_a_capsule_with_no_radius_are_touched) {
    fh_world *world = world_of_box((fh_aabb){{-1, 0, -1}, {1, 0, 1}}, FH_UP_Y);
    fh_world_add_capsule(world, (fh_capsule){{10, 0, -1}, {10, 0, 1}, 0}, NULL, NULL);
    assert_true(fh_world_ground(world, v3(0, 3, 0), 3, NULL, NULL));
    for (int x = 0; x <= 10; x += 10) {
        fh_hit hit;
        assert_true(fh_world_sweep(world, ball_at(v3(x, 3, 0), 1), down, 9, NULL, &hit));
        assert_near(hit.distance, 2, ulps(1, 2));
        assert_int_equal(fh_world_overlap_colliders(world, ball_at(v3(x, 1, 0), 1), NULL, NULL, 0),
                         1);
    }
    fh_world_destroy(world);
}

/* Ten by ten tiles, each its own collider: boxes and meshes by turns. */
static fh_world *tiled_floor(const fh_mesh *tile, fh_pose pose, double unit) {
    fh_world *world = fh_world_create(NULL, NULL);
    for (int row = 0; row < 10; row++) {
        for (int column = 0; column < 10; column++) {
            const fh_collider_def def = {
                .pose = {narrow(dtransform(pose, unit, dv(2 * column - 9, 0, 2 * row - 9))),
                         pose.rotation},
                .scale = (float)unit};
            assert_true(
                (row + column) % 3
                    ? fh_world_add_box(world, (fh_aabb){{-1, -1, -1}, {1, 0, 1}}, &def, NULL)
                    : fh_world_add_mesh(world, tile, &def, NULL));
        }
    }
    return world;
}

TEST(a_shape_that_has_landed_slides_from_one_collider_to_the_next) {
    builder list = {0};
    builder_floor(&list, 0, 1);
    fh_mesh *tile = builder_finish(&list);
    rng random = {2};
    for (int i = 0; i < 8 * SETTING_COUNT; i++) {
        const setting where = settings[i % SETTING_COUNT];
        const fh_pose pose = {where.offset, quat_about(dv(0, 1, 0), 0.3 * (i % 2))};
        fh_world *world = tiled_floor(tile, pose, where.unit);
        query_input query = {
            ball_at(narrow(dtransform(pose, where.unit, random_near(&random, dv(0, 3, 0), 1))),
                    (float)(0.3 * where.unit)),
            down, (float)(7 * where.unit)};
        fh_hit hit;
        assert_true(fh_world_sweep(world, query.capsule, down, INFINITY, NULL, &hit));
        query.capsule = capsule_moved(query.capsule, down, hit.distance);
        for (int heading = 0; heading < 16; heading++) {
            query.direction = v3(cos(heading * PI / 8), 0, sin(heading * PI / 8));
            query_announce(&query);
            assert_that(!fh_world_sweep(world, query.capsule, query.direction, query.max_distance,
                                        NULL, &hit));
        }
        assert_true(fh_world_sweep(world, query.capsule, down, INFINITY, NULL, &hit) &&
                    !hit.started_inside);
        fh_world_destroy(world);
    }
    fh_mesh_destroy(tile);
}

static void assert_hits(const fh_world *world, query_input query, bool ground, bool ray, bool sweep,
                        bool overlap) {
    answers given = ask_world(world, FH_UP_Y, NULL, &query);
    assert_that(given.ground.found == ground && given.ray.found == ray &&
                given.sweep.found == sweep);
    assert_that(given.contact_count == overlap);
    answers_free(&given);
}

TEST(queries_that_make_no_sense_miss) {
    fh_world *world = world_of_box((fh_aabb){{-3, -3, -3}, {3, 3, 3}}, FH_UP_Y);
    const query_input good = {{{0, 1, 0}, {0, 2, 0}, 1}, down, 9};
    query_input bad = good;
    assert_hits(world, good, true, true, true, true);
    for (size_t way = 0; spoil(&bad.capsule, sizeof(fh_capsule), way); way++, bad = good) {
        const bool point_is_good = way >= 9;
        if (bad.capsule.a.y != INFINITY) { /* the contract leaves ground from there open */
            assert_hits(world, bad, point_is_good, point_is_good, false, false);
        }
    }
    for (size_t way = 0; spoil(&bad.direction, sizeof(fh_vec3), way); way++, bad = good) {
        assert_hits(world, bad, true, false, false, true);
    }
    assert_hits(world, (query_input){good.capsule, {0, 0, 0}, 9}, true, false, false, true);
    assert_hits(world, (query_input){ball_at(good.capsule.a, -1), down, 9}, true, true, false,
                false);
    assert_hits(world, (query_input){good.capsule, down, -1}, false, false, false, true);
    assert_hits(world, (query_input){good.capsule, down, NAN}, false, false, false, true);
    fh_world_destroy(world);
}

TEST(a_batch_takes_a_stride_and_any_of_its_results) {
    fh_world *world = world_of_box((fh_aabb){{-3, -3, -3}, {3, 3, 3}}, FH_UP_Y);
    const float points[] = {0, FLT_MAX, 0, NAN, 9, 9, 9, NAN, 1, 2, 1};
    float heights[3];
    assert_int_equal(fh_world_heights(world, points, 3, 16, NULL, heights, NULL, NULL), 2);
    assert_memory_equal(heights, ((const float[]){3, FH_NO_HEIGHT, 2}), sizeof heights);
    assert_int_equal(fh_world_heights(world, points, 3, 16, NULL, NULL, NULL, NULL), 2);
    assert_int_equal(fh_world_heights(world, points, 3, 8, NULL, heights, NULL, NULL), 0);
    assert_near(heights[0], FH_NO_HEIGHT, 0);
    assert_int_equal(fh_world_heights(world, NULL, 3, 0, NULL, heights, NULL, NULL), 0);
    fh_world_destroy(world);
}

TEST(a_ray_that_meets_a_capsule_of_no_radius_gets_a_normal_against_it) {
    fh_world *world = fh_world_create(NULL, NULL);
    fh_world_add_capsule(world, (fh_capsule){{0, 0, 0}, {25, 0, 0}, 0}, NULL, NULL);
    for (int steps = 1; steps < 40; steps++) {
        const fh_vec3 direction = v3(1, 0, -steps);
        fh_hit hit = {.normal = {0, 0, 1}};
        fh_world_raycast(world, v3(0, 0, 1), direction, 9, NULL, &hit);
        assert_at_most(ddot(widen(hit.normal), widen(direction)), 0);
    }
    fh_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(ground_on_a_box_fills_every_field_with_either_axis_up),
        cmocka_unit_test(a_query_from_within_a_solid_hits_at_zero),
        cmocka_unit_test(huge_floor),
        cmocka_unit_test(deep_capsule),
        cmocka_unit_test(on_the_edge_of_a_box_the_face_normal_is_that_of_a_face),
        cmocka_unit_test(a_flat_box_and_a_capsule_with_no_radius_are_touched),
        cmocka_unit_test(a_shape_that_has_landed_slides_from_one_collider_to_the_next),
        cmocka_unit_test(queries_that_make_no_sense_miss),
        cmocka_unit_test(a_batch_takes_a_stride_and_any_of_its_results),
        cmocka_unit_test(a_ray_that_meets_a_capsule_of_no_radius_gets_a_normal_against_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
