#include "support/field.h"
#include "support/judge.h"

static const fh_vec3 down = {0, -1, 0};
static const fh_vec3 along_x = {1, 0, 0};

static fh_mesh *floor_mesh(double half_width) {
    builder list = {0};
    builder_floor(&list, 0, half_width);
    return builder_finish(&list);
}

TEST(sweep_that_starts_inside) {
    builder list = {0};
    builder_triangle(&list, v3(0, 0, 0), v3(1, 0, 0), v3(0, 0, -1));
    fh_mesh *mesh = builder_finish(&list);
    for (int axis = 0; axis < 2; axis++) {
        const fh_capsule capsule = {narrow(dscale(daxis(axis), -1)), narrow(daxis(axis)), 0.3f};
        fh_hit hit;
        assert_true(fh_mesh_sweep(mesh, capsule, v3(-1, 0, 0), 5, &hit));
        assert_that(hit.distance == 0 && hit.started_inside);
        assert_unit(hit.normal);
    }
    fh_mesh_destroy(mesh);
}

TEST(a_start_inside_has_the_deepest_normal_even_when_leaving) {
    builder list = {0};
    builder_floor(&list, 0, 5);
    builder_box(&list, (fh_aabb){{1, 0, -5}, {4, 5, 5}});
    fh_mesh *mesh = builder_finish(&list);
    fh_hit hit;
    assert_true(fh_mesh_sweep(mesh, ball_at(v3(0.7, 0.4, 0), 0.5f), v3(-1, 1, 0), 0, &hit));
    assert_true(hit.started_inside);
    assert_vec_near(hit.normal, dv(-1, 0, 0), 0);
    fh_mesh_destroy(mesh);
}

TEST(huge_floor) {
    fh_mesh *mesh = floor_mesh(500);
    rng random = {1};
    for (int i = 0; i < 2000; i++) {
        const dvec point = random_near(&random, dv(0, 0, 0), 499);
        fh_hit hit;
        assert_true(fh_mesh_sweep(mesh, ball_at(v3(point.x, 2, i % 2 ? point.x : point.z), 1), down,
                                  10, &hit));
        assert_near(hit.distance, 1, ulps(1, 1));
        assert_vec_near(hit.normal, dv(0, 1, 0), ulps(1, 1));
    }
    fh_mesh_destroy(mesh);
}

TEST(on_an_edge_the_normal_is_not_the_face_normal) {
    fh_mesh *mesh = floor_mesh(4);
    fh_hit hit = blank_hit();
    assert_true(fh_mesh_sweep(mesh, (fh_capsule){{7, 10, 0}, {7, 12, 0}, 5}, down, 6.5f, &hit));
    assert_near(hit.distance, 6, ulps(1, 6));
    assert_vec_near(hit.point, dv(4, 0, 0), ulps(1, 4));
    assert_vec_near(hit.normal, dv(0.6, 0.8, 0), ulps(1, 1));
    assert_vec_near(hit.face_normal, dv(0, 1, 0), 0);
    assert_that(hit.triangle == 1 && !hit.started_inside && hit.material == 0 && hit.collider == 0);
    fh_mesh_destroy(mesh);
}

TEST(the_side_of_a_capsule_meets_a_rail_that_its_ends_clear) {
    builder list = {0};
    builder_box(&list, (fh_aabb){{3, 0.85f, -5}, {3.1f, 0.95f, 5}});
    fh_mesh *mesh = builder_finish(&list);
    fh_hit hit;
    assert_true(
        fh_mesh_sweep(mesh, (fh_capsule){{0, 0.3f, 0}, {0, 1.5f, 0}, 0.25f}, along_x, 9, &hit));
    assert_near(hit.distance, 2.75, ulps(1, 3));
    assert_false(fh_mesh_sweep(mesh, ball_at(v3(0, 0.3, 0), 0.25f), along_x, 9, NULL));
    fh_mesh_destroy(mesh);
}

TEST(nothing_is_too_small_or_too_fast_to_stop) {
    fh_mesh *mesh = floor_mesh(1);
    const float radii[] = {0, 1e-9f, 1e-3f, 100};
    for (size_t i = 0; i < COUNT_OF(radii); i++) {
        fh_hit hit;
        assert_true(
            fh_mesh_sweep(mesh, ball_at(v3(0.25, 1e5, 0.5), radii[i]), down, FLT_MAX, &hit));
        assert_near(hit.distance, 1e5 - radii[i], ulps(1, 1e5));
        assert_vec_near(hit.normal, dv(0, 1, 0), ulps(1, 1));
    }
    fh_mesh_destroy(mesh);
}

TEST(a_touching_shape_is_stopped_only_when_it_moves_in) {
    fh_mesh *mesh = floor_mesh(50);
    const float heights[] = {0.3f, nextafterf(0.3f, 0), nextafterf(0.3f, 1)};
    for (size_t i = 0; i < COUNT_OF(heights); i++) {
        const fh_capsule resting = {{-3, heights[i], 1}, {-3, 1.5f, 1}, 0.3f};
        assert_false(fh_mesh_sweep(mesh, resting, v3(0, 1, 0), 10, NULL));
        assert_false(fh_mesh_sweep(mesh, resting, along_x, INFINITY, NULL));
        fh_hit hit;
        assert_true(fh_mesh_sweep(mesh, resting, v3(1, -0.01, 0), 10, &hit));
        assert_false(hit.started_inside);
        assert_near(hit.distance, 0, 100 * ulps(1, 0.3));
    }
    fh_mesh_destroy(mesh);
}

TEST(a_shape_that_slides_on_the_floor_is_stopped_by_a_wall) {
    builder list = {0};
    builder_floor(&list, 0, 50);
    builder_box(&list, (fh_aabb){{10, 0, -5}, {11, 5, 5}});
    fh_mesh *mesh = builder_finish(&list);
    fh_hit hit;
    assert_true(fh_mesh_sweep(mesh, ball_at(v3(-3, 0.5, 1), 0.5f), along_x, 50, &hit));
    assert_near(hit.distance, 12.5, ulps(1, 12.5));
    assert_vec_near(hit.normal, dv(-1, 0, 0), 0);
    fh_mesh_destroy(mesh);
}

/* Lands on a plane made of many triangles, and then goes along it on sixteen headings. */
static void slide_over_seams(const fh_mesh *mesh, fh_pose pose, double unit, rng *random) {
    const dvec point = random_near(random, dv(20, 4, 20), 2);
    const fh_capsule above = {narrow(dtransform(pose, unit, point)),
                              narrow(dtransform(pose, unit, dadd(point, dv(0, 1.2, 0)))),
                              (float)(0.3 * unit)};
    const fh_vec3 falling = narrow(drotate(pose.rotation, dv(0.3, -1, 0.1)));
    fh_hit hit;
    assert_true(fh_mesh_sweep(mesh, above, falling, INFINITY, &hit));
    const fh_capsule landed = capsule_moved(above, falling, hit.distance);
    for (int heading = 0; heading < 16; heading++) {
        const dvec along =
            drotate(pose.rotation, dv(cos(heading * PI / 8), 0, sin(heading * PI / 8)));
        const query_input slide = {landed, narrow(along), (float)(8 * unit)};
        query_announce(&slide);
        assert_that(!fh_mesh_sweep(mesh, landed, slide.direction, slide.max_distance, &hit));
    }
}

TEST(a_shape_that_has_landed_slides_over_seams) {
    static const uint16_t level[41 * 41];
    const fh_grid_def def = {.heights16 = level, .columns = 41, .rows = 41};
    rng random = {2};
    for (int i = 0; i < 2 * SETTING_COUNT; i++) {
        const setting where = settings[i / 2];
        const fh_pose pose = {where.offset, quat_about(dv(0, 1, 0), 0.3 * (i % 2))};
        builder list = triangles_of_grid(&def);
        builder_transform(&list, pose, where.unit);
        fh_mesh *mesh = builder_finish(&list);
        for (int k = 0; k < 20; k++) {
            slide_over_seams(mesh, pose, where.unit, &random);
        }
        fh_mesh_destroy(mesh);
    }
}

/* Returns how many sweeps went on from a hit. */
static int bounce(const fh_mesh *mesh, const reference *scene, query_input query, rng *random) {
    fh_hit hit;
    if (!fh_mesh_sweep(mesh, query.capsule, query.direction, 30 * query.capsule.radius, &hit) ||
        hit.started_inside) {
        return 0;
    }
    query.capsule = capsule_moved(query.capsule, query.direction, hit.distance);
    query.direction = narrow(dmove(random_direction(random), widen(hit.normal), 0.5));
    query_announce(&query);
    const bool found =
        fh_mesh_sweep(mesh, query.capsule, query.direction, query.max_distance, &hit);
    assert_that(!found || !hit.started_inside);
    judge_sweep(scene, &query, found ? &hit : NULL);
    return 1;
}

TEST(a_sweep_goes_on_from_where_the_last_one_ended) {
    rng random = {3};
    for (int i = 0; i < SCENERY_COUNT * SETTING_COUNT; i++) {
        const setting where = settings[i % SETTING_COUNT];
        builder list = make_scenery(&random, i / SETTING_COUNT, where);
        fh_mesh *mesh = builder_mesh(&list, where.up);
        reference scene = reference_of_mesh(&list, NULL, where.up);
        for (int done = 0, tries = 0; done < 100; tries++) {
            assert_at_most(tries, 10000);
            done += bounce(mesh, &scene, random_query(&random, &scene, where.unit), &random);
        }
        reference_free(&scene);
        fh_mesh_destroy(mesh);
        builder_free(&list);
    }
}

/* What a caller's own slide loop does: sweep, move, take the normal out of the direction, again. */
TEST(a_slide_loop_never_ends_up_inside) {
    rng random = {4};
    for (int i = 0; i < SETTING_COUNT; i++) {
        builder list = make_scenery(&random, BOULDER, settings[i]);
        fh_mesh *mesh = builder_mesh(&list, settings[i].up);
        const double unit = settings[i].unit;
        query_input query = {
            ball_at(settings[i].offset, (float)(0.4 * unit)), {1, 0, 0}, (float)unit};
        query.capsule.b.y += (float)unit;
        for (int step = 0; step < 4000; step++) {
            fh_hit hit = {.distance = query.max_distance};
            query_announce(&query);
            fh_mesh_sweep(mesh, query.capsule, query.direction, query.max_distance, &hit);
            assert_that(!hit.started_inside);
            query.capsule = capsule_moved(query.capsule, query.direction, hit.distance);
            const dvec wish =
                dunit(dmove(widen(query.direction), random_direction(&random), step % 8 ? 0 : 0.5));
            query.direction = narrow(
                dunit(dmove(wish, widen(hit.normal), -ddot(wish, widen(hit.normal)) * (1 - 1e-9))));
        }
        assert_at_most(ddistance(widen(query.capsule.a), widen(settings[i].offset)), 5.5 * unit);
        fh_mesh_destroy(mesh);
        builder_free(&list);
    }
}

TEST(a_sweep_of_no_radius_from_the_origin_gets_the_near_normal) {
    rng random = {2};
    for (int i = 0; i < 200; i++) {
        const fh_triangle triangle = random_triangle_near(&random, dv(0, 3, 0), 1);
        const dvec direction = random_on_triangle(&random, triangle);
        fh_mesh *mesh = triangle_mesh(triangle);
        fh_hit hit;
        assert_true(fh_mesh_sweep(mesh, ball_at(v3(0, 0, 0), 0), narrow(direction), 9, &hit));
        assert_at_most(ddot(widen(hit.normal), direction), 0);
        fh_mesh_destroy(mesh);
    }
}

TEST(a_sweep_of_no_radius_does_not_step_through_a_huge_triangle) {
    rng random = {4};
    fh_mesh *mesh =
        triangle_mesh((fh_triangle){{-1e5f, -3e4f, -1e5f}, {1e5f, 3e4f, -1e5f}, {0, 0, 1e5f}});
    for (int i = 0; i < 200; i++) {
        const fh_vec3 start = narrow(random_near(&random, dv(0, 0.01, 0), 0.005));
        assert_true(fh_mesh_sweep(mesh, ball_at(start, 0), v3(0.1, -1, 0.2), 1, NULL));
    }
    fh_mesh_destroy(mesh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sweep_that_starts_inside),
        cmocka_unit_test(a_start_inside_has_the_deepest_normal_even_when_leaving),
        cmocka_unit_test(huge_floor),
        cmocka_unit_test(on_an_edge_the_normal_is_not_the_face_normal),
        cmocka_unit_test(the_side_of_a_capsule_meets_a_rail_that_its_ends_clear),
        cmocka_unit_test(nothing_is_too_small_or_too_fast_to_stop),
        cmocka_unit_test(a_touching_shape_is_stopped_only_when_it_moves_in),
        cmocka_unit_test(a_shape_that_slides_on_the_floor_is_stopped_by_a_wall),
        cmocka_unit_test(a_shape_that_has_landed_slides_over_seams),
        cmocka_unit_test(a_sweep_goes_on_from_where_the_last_one_ended),
        cmocka_unit_test(a_slide_loop_never_ends_up_inside),
        cmocka_unit_test(a_sweep_of_no_radius_from_the_origin_gets_the_near_normal),
        cmocka_unit_test(a_sweep_of_no_radius_does_not_step_through_a_huge_triangle),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
