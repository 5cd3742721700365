/* Rays and closest points. */
#include "support/judge.h"

static const fh_vec3 down = {0, -1, 0};

static fh_mesh *box_mesh(fh_aabb box) {
    builder list = {0};
    builder_box(&list, box);
    return builder_finish(&list);
}

TEST(no_fixed_epsilon) {
    const double legs[] = {1e-20, 2e-4, 1, 1e4, 1e12};
    for (size_t i = 0; i < COUNT_OF(legs); i++) {
        builder list = {0};
        builder_triangle(&list, v3(0, 0, 0), v3(legs[i], 0, 0), v3(0, 0, legs[i]));
        fh_mesh *mesh = builder_finish(&list);
        const fh_vec3 over = v3(legs[i] / 3, 1, legs[i] / 3);
        fh_hit hits[3];
        assert_true(fh_mesh_raycast(mesh, over, down, 2, &hits[0]) &&
                    fh_mesh_ground(mesh, over, 2, &hits[1]) &&
                    fh_mesh_closest(mesh, over, 2, &hits[2]));
        for (size_t k = 0; k < COUNT_OF(hits); k++) {
            assert_near(hits[k].distance, 1, ulps(1, 1));
        }
        fh_mesh_destroy(mesh);
    }
}

TEST(length_of_the_direction_does_not_matter) {
    fh_mesh *mesh = box_mesh((fh_aabb){{19, -1, -1}, {21, 1, 1}});
    const fh_vec3 origin = {0, 0, 0};
    const float lengths[] = {FLT_MIN, 1e-25f, 1, 10, 1e25f, FLT_MAX};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        const fh_vec3 direction = {lengths[i], 0, 0};
        fh_hit hit;
        assert_true(fh_mesh_raycast(mesh, origin, direction, 19, &hit));
        assert_near(hit.distance, 19, 0);
        assert_false(fh_mesh_raycast(mesh, origin, direction, nextafterf(19, 0), NULL));
        assert_true(fh_mesh_sweep(mesh, ball_at(origin, 1), direction, 18, &hit));
        assert_near(hit.distance, 18, 0);
    }
    fh_mesh_destroy(mesh);
}

TEST(a_mesh_has_no_inside) {
    fh_mesh *mesh = box_mesh((fh_aabb){{-5, -5, -5}, {5, 5, 5}});
    fh_hit hit;
    assert_true(fh_mesh_raycast(mesh, v3(1, 2, 0), down, FLT_MAX, &hit));
    assert_that(hit.distance == 7 && !hit.started_inside);
    assert_vec_near(hit.normal, dv(0, 1, 0), 0);
    assert_int_equal(fh_mesh_overlap_sphere(mesh, (fh_sphere){{0, 0, 0}, 4}, NULL, 0), 0);
    assert_int_equal(fh_mesh_overlap_aabb(mesh, (fh_aabb){{-4, -4, -4}, {4, 4, 4}}, NULL, 0), 0);
    fh_mesh_destroy(mesh);
}

TEST(a_ray_from_the_surface_hits_at_zero) {
    fh_mesh *mesh = box_mesh((fh_aabb){{-5, -5, -5}, {5, 5, 5}});
    const fh_vec3 directions[] = {{0, 1, 0}, {0, -1, 0}, {1, 0, 0}};
    for (size_t i = 0; i < COUNT_OF(directions); i++) {
        fh_hit hit;
        assert_true(fh_mesh_raycast(mesh, v3(1, 5, 2), directions[i], INFINITY, &hit));
        assert_near(hit.distance, 0, 0);
    }
    fh_mesh_destroy(mesh);
}

TEST(a_ray_from_far_outside_the_coordinate_range_still_hits) {
    fh_mesh *mesh = box_mesh((fh_aabb){{-5, -5, -5}, {5, 5, 5}});
    const float heights[] = {1e6f, 1e13f, 1e25f, FLT_MAX / 2};
    for (size_t i = 0; i < COUNT_OF(heights); i++) {
        fh_hit hit;
        assert_true(fh_mesh_raycast(mesh, v3(1, heights[i], 2), down, INFINITY, &hit));
        assert_near(hit.distance, heights[i] - 5.0, ulps(1, heights[i]));
        assert_vec_near(hit.point, dv(1, copysign(5, hit.point.y), 2), 0);
    }
    fh_mesh_destroy(mesh);
}

TEST(ties_go_to_the_lower_triangle) {
    builder list = {0};
    builder_floor(&list, -1, 9);
    for (int copy = 0; copy < 100; copy++) {
        builder_floor(&list, 0, 1 + copy % 7);
    }
    fh_mesh *mesh = builder_finish(&list);
    const fh_vec3 over_diagonal = {0.5f, 2, 0.5f};
    fh_hit hit;
    assert_true(fh_mesh_raycast(mesh, over_diagonal, down, 9, &hit) && hit.triangle == 2);
    assert_true(fh_mesh_raycast(mesh, over_diagonal, v3(-0.3, -1, -0.3), 9, &hit) &&
                hit.triangle == 2);
    assert_true(fh_mesh_ground(mesh, over_diagonal, 9, &hit) && hit.triangle == 2);
    assert_true(fh_mesh_closest(mesh, over_diagonal, 9, &hit) && hit.triangle == 2);
    assert_true(fh_mesh_sweep(mesh, ball_at(over_diagonal, 0.3f), down, 9, &hit) &&
                hit.triangle == 2);
    assert_true(fh_mesh_sweep(mesh, ball_at(v3(0.5, 0.1, 0.5), 0.3f), down, 9, &hit) &&
                hit.triangle == 2);
    fh_mesh_destroy(mesh);
}

TEST(the_closest_point_is_on_a_face_an_edge_or_a_corner) {
    fh_mesh *mesh = box_mesh((fh_aabb){{0, 0, 0}, {10, 10, 10}});
    const fh_vec3 points[] = {{2, 3, 5}, {13, 14, 5}, {-2, -3, -6}};
    const fh_vec3 nearest[] = {{0, 3, 5}, {10, 10, 5}, {0, 0, 0}};
    for (size_t i = 0; i < COUNT_OF(points); i++) {
        const dvec offset = dsub(widen(points[i]), widen(nearest[i]));
        const float distance = (float)dlength(offset);
        fh_hit hit;
        assert_true(fh_mesh_closest(mesh, points[i], distance, &hit));
        assert_near(hit.distance, distance, 0);
        assert_vec_near(hit.point, widen(nearest[i]), 0);
        assert_vec_near(hit.normal, dunit(offset), ulps(1, 1));
        assert_near(dlargest(widen(hit.face_normal)), 1, 0);
        assert_false(fh_mesh_closest(mesh, points[i], nextafterf(distance, 0), NULL));
    }
    fh_mesh_destroy(mesh);
}

TEST(a_point_on_the_surface_is_its_own_closest) {
    fh_mesh *mesh = box_mesh((fh_aabb){{0, 0, 0}, {10, 10, 10}});
    fh_hit hit;
    assert_true(fh_mesh_closest(mesh, v3(2, 10, 3), 0, &hit));
    assert_vec_near(hit.point, dv(2, 10, 3), 0);
    assert_vec_near(hit.normal, dv(0, 1, 0), 0);
    fh_mesh_destroy(mesh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_fixed_epsilon),
        cmocka_unit_test(length_of_the_direction_does_not_matter),
        cmocka_unit_test(a_mesh_has_no_inside),
        cmocka_unit_test(a_ray_from_the_surface_hits_at_zero),
        cmocka_unit_test(a_ray_from_far_outside_the_coordinate_range_still_hits),
        cmocka_unit_test(ties_go_to_the_lower_triangle),
        cmocka_unit_test(the_closest_point_is_on_a_face_an_edge_or_a_corner),
        cmocka_unit_test(a_point_on_the_surface_is_its_own_closest),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
