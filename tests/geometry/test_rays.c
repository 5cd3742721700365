#include "support/judge.h"

#include <foothold/geometry.h>

static const fh_triangle flat = {{0, 0, 0}, {4, 0, 0}, {0, 0, 2}};
static const fh_aabb far_box = {{19, -1, -1}, {21, 1, 1}};
static const fh_vec3 zero = {0, 0, 0};
static const fh_vec3 down = {0, -1, 0};
static const fh_vec3 along_x = {1, 0, 0};

TEST(a_triangle_hit_fills_every_field) {
    fh_hit hit = blank_hit();
    assert_true(fh_ray_triangle(v3(1, 3, 1), down, 10, flat, &hit));
    assert_vec_near(hit.point, dv(1, 0, 1), 0);
    assert_vec_near(hit.normal, dv(0, 1, 0), 0);
    assert_vec_near(hit.face_normal, dv(0, 1, 0), 0);
    assert_near(hit.distance, 3, 0);
    assert_near(hit.u, 0.25, 0);
    assert_near(hit.v, 0.5, 0);
    assert_that(hit.material == 0 && hit.collider == 0 && !hit.started_inside);
}

TEST(triangles_are_two_sided) {
    fh_hit hit;
    assert_true(fh_ray_triangle(v3(1, -3, 1), v3(0, 1, 0), 10, flat, &hit));
    assert_vec_near(hit.normal, dv(0, -1, 0), 0);
    assert_vec_near(hit.face_normal, dv(0, -1, 0), 0);
}

TEST(no_fixed_epsilon) {
    const float legs[] = {1e-20f, 2e-4f, 1, 1e4f, 1e12f};
    for (size_t i = 0; i < COUNT_OF(legs); i++) {
        const fh_triangle right = {zero, {legs[i], 0, 0}, {0, 0, legs[i]}};
        fh_hit hit;
        assert_true(fh_ray_triangle(v3(legs[i] / 3, 1, legs[i] / 3), down, INFINITY, right, &hit));
        assert_near(hit.distance, 1, ulps(1, 1));
    }
}

TEST(length_of_the_direction_does_not_matter) {
    const float lengths[] = {FLT_MIN, 1e-25f, 1, 10, 1e25f, FLT_MAX};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        fh_hit hit;
        assert_true(fh_ray_aabb(zero, v3(lengths[i], 0, 0), 20, far_box, &hit));
        assert_near(hit.distance, 19, 0);
        assert_false(fh_ray_aabb(zero, v3(lengths[i], 0, 0), 18, far_box, NULL));
        assert_true(fh_ray_triangle(v3(1, 3, 1), v3(0, -lengths[i], 0), 4, flat, &hit));
        assert_near(hit.distance, 3, 0);
        assert_false(fh_ray_triangle(v3(1, 3, 1), v3(0, -lengths[i], 0), 2, flat, NULL));
    }
}

TEST(max_distance_is_inclusive) {
    assert_true(fh_ray_triangle(v3(1, 3, 1), down, 3, flat, NULL));
    assert_false(fh_ray_triangle(v3(1, 3, 1), down, nextafterf(3, 0), flat, NULL));
    assert_true(fh_ray_aabb(zero, along_x, 19, far_box, NULL));
    assert_false(fh_ray_aabb(zero, along_x, nextafterf(19, 0), far_box, NULL));
    assert_true(fh_ray_aabb(zero, along_x, FLT_MAX, far_box, NULL));
}

TEST(a_ray_from_the_surface_hits_at_zero_whichever_way_it_goes) {
    const fh_vec3 directions[] = {{0, -1, 0}, {0, 1, 0}, {1, 2, 3}, {1, 0, 0}};
    const fh_vec3 origins[] = {{1, 0, 1}, {2, 0, 0}, {4, 0, 0}};
    for (size_t i = 0; i < COUNT_OF(directions) * COUNT_OF(origins); i++) {
        const fh_vec3 origin = origins[i % COUNT_OF(origins)];
        fh_hit hit;
        assert_true(fh_ray_triangle(origin, directions[i / COUNT_OF(origins)], 0, flat, &hit));
        assert_near(hit.distance, 0, 0);
        assert_vec_near(hit.point, widen(origin), 0);
        assert_unit(hit.normal);
    }
}

TEST(rays_that_miss_leave_the_hit_untouched) {
    fh_hit hit = blank_hit();
    assert_false(fh_ray_triangle(v3(1, -1e-20, 1), down, 10, flat, &hit));
    assert_false(fh_ray_triangle(v3(3, 1, 1), down, 10, flat, &hit));
    assert_false(fh_ray_triangle(v3(-1, 1, 1), along_x, 10, flat, &hit));
    assert_false(fh_ray_triangle(v3(-1, 0, 1), along_x, 10, flat, &hit));
    assert_false(
        fh_ray_triangle(v3(1, 1, 0), down, 10, (fh_triangle){zero, {4, 0, 0}, {2, 0, 0}}, &hit));
    assert_false(fh_ray_aabb(v3(22, 0, 0), along_x, 10, far_box, &hit));
    assert_false(fh_ray_aabb(v3(0, nextafterf(1, 2), 0), along_x, 100, far_box, &hit));
    assert_true(hit_is_blank(&hit));
}

TEST(no_ray_passes_between_neighbours) {
    rng random = {1};
    for (int i = 0; i < 50000; i++) {
        const fh_vec3 a = narrow(random_near(&random, dv(-3, 0, 0), 0.5));
        const fh_vec3 b = narrow(random_near(&random, dv(3, 0, 0), 0.5));
        const fh_triangle left = {a, b, narrow(random_near(&random, dv(0, 0, 5), 0.5))};
        const fh_triangle right = {b, a, narrow(random_near(&random, dv(0, 0, -5), 0.5))};
        const fh_vec3 origin = narrow(random_near(&random, dv(0, 20, 0), 10));
        const dvec on_edge =
            dmove(widen(a), dsub(widen(b), widen(a)), random_between(&random, 0.1, 0.9));
        const fh_vec3 direction = narrow(dsub(on_edge, widen(origin)));
        assert_true(fh_ray_triangle(origin, direction, INFINITY, left, NULL) ||
                    fh_ray_triangle(origin, direction, INFINITY, right, NULL));
    }
}

TEST(each_face_of_a_box_has_its_normal) {
    const fh_aabb cube = {{-1, -1, -1}, {1, 1, 1}};
    for (int face = 0; face < 6; face++) {
        const dvec outward = dscale(daxis(face / 2), face % 2 ? 1 : -1);
        fh_hit hit = blank_hit();
        assert_true(
            fh_ray_aabb(narrow(dscale(outward, 5)), narrow(dscale(outward, -1)), 9, cube, &hit));
        assert_vec_near(hit.point, outward, 0);
        assert_vec_near(hit.normal, outward, 0);
        assert_vec_near(hit.face_normal, outward, 0);
        assert_that(hit.triangle == FH_NO_TRIANGLE && hit.u == 0 && hit.v == 0);
        assert_that(hit.material == 0 && hit.collider == 0 && !hit.started_inside);
    }
}

TEST(a_ray_from_inside_a_box_hits_at_zero) {
    fh_hit hit;
    assert_true(fh_ray_aabb(v3(20, 0.5, 0), v3(1, 1, 0), 0, far_box, &hit));
    assert_true(hit.started_inside);
    assert_near(hit.distance, 0, 0);
    assert_unit(hit.normal);
}

TEST(a_ray_that_only_touches_a_box_hits_it) {
    assert_true(fh_ray_aabb(v3(0, 1, 0), v3(1, -0.0, 0), 100, far_box, NULL));
    assert_true(fh_ray_aabb(v3(0, 1, -1), along_x, 100, far_box, NULL));
    assert_true(fh_ray_aabb(v3(18, 0, 0), v3(1, 1, 0), 100, far_box, NULL));
    assert_true(fh_ray_aabb(v3(0, 1, 0), down, 100, (fh_aabb){{-1, 0, -1}, {1, 0, 1}}, NULL));
}

TEST(a_box_may_have_infinite_sides) {
    const fh_aabb earth = {{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, 0, INFINITY}};
    fh_hit hit;
    assert_true(fh_ray_aabb(v3(7, 4, 7), v3(3, -4, 0), INFINITY, earth, &hit));
    assert_near(hit.distance, 5, ulps(1, 5));
    assert_vec_near(hit.normal, dv(0, 1, 0), 0);
}

static void assert_both_miss(fh_vec3 origin, fh_vec3 direction, float max_distance) {
    fh_hit hit = blank_hit();
    assert_that(!fh_ray_triangle(origin, direction, max_distance, flat, &hit));
    assert_that(
        !fh_ray_aabb(origin, direction, max_distance, (fh_aabb){{-9, -9, -9}, {9, 9, 9}}, &hit));
    assert_that(hit_is_blank(&hit));
}

TEST(senseless_rays_miss) {
    const fh_vec3 on = {1, 0, 1};
    assert_both_miss(on, zero, 1);
    assert_both_miss(on, down, -1);
    assert_both_miss(on, down, NAN);
    struct {
        fh_vec3 origin, direction;
    } good = {on, down}, bad = good;
    for (size_t way = 0; spoil(&bad, sizeof bad, way); way++, bad = good) {
        assert_both_miss(bad.origin, bad.direction, INFINITY);
    }
}

TEST(senseless_shapes_are_missed) {
    fh_triangle bad = flat;
    for (size_t way = 0; spoil(&bad, sizeof bad, way); way++, bad = flat) {
        assert_that(!fh_ray_triangle(v3(1, 3, 1), down, INFINITY, bad, NULL));
    }
    assert_false(fh_ray_aabb(zero, along_x, 100, (fh_aabb){far_box.max, far_box.min}, NULL));
    assert_false(fh_ray_aabb(zero, along_x, 100, (fh_aabb){{19, NAN, -1}, far_box.max}, NULL));
}

TEST(a_ray_misses_a_speck_far_off_its_line) {
    rng random = {3};
    for (int i = 0; i < 20000; i++) {
        const fh_triangle speck = random_triangle_near(&random, dv(0, 0, 0), 1e-4);
        const fh_vec3 origin = narrow(random_near(&random, dv(0, 0, 0), FH_MAX_COORDINATE));
        assert_false(
            fh_ray_triangle(origin, narrow(random_direction(&random)), INFINITY, speck, NULL));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_triangle_hit_fills_every_field),
        cmocka_unit_test(triangles_are_two_sided),
        cmocka_unit_test(no_fixed_epsilon),
        cmocka_unit_test(length_of_the_direction_does_not_matter),
        cmocka_unit_test(max_distance_is_inclusive),
        cmocka_unit_test(a_ray_from_the_surface_hits_at_zero_whichever_way_it_goes),
        cmocka_unit_test(rays_that_miss_leave_the_hit_untouched),
        cmocka_unit_test(no_ray_passes_between_neighbours),
        cmocka_unit_test(each_face_of_a_box_has_its_normal),
        cmocka_unit_test(a_ray_from_inside_a_box_hits_at_zero),
        cmocka_unit_test(a_ray_that_only_touches_a_box_hits_it),
        cmocka_unit_test(a_box_may_have_infinite_sides),
        cmocka_unit_test(senseless_rays_miss),
        cmocka_unit_test(senseless_shapes_are_missed),
        cmocka_unit_test(a_ray_misses_a_speck_far_off_its_line),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
