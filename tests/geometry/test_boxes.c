#include "support/judge.h"

#include <foothold/geometry.h>

#include <string.h>

static const fh_aabb unit_box = {{0, 0, 0}, {1, 1, 1}};
static const fh_aabb big_box = {{-50, -100, -50}, {50, 0, 50}};

TEST(bounds_of_packed_and_strided_points) {
    const float points[] = {1, -2, 3, 99, -4, 5, 6, 99, 0, 0, -7};
    fh_aabb box = fh_aabb_of_points(points, 3, 4 * sizeof(float));
    assert_vec_near(box.min, dv(-4, -2, -7), 0);
    assert_vec_near(box.max, dv(1, 5, 6), 0);
    box = fh_aabb_of_points(points, 2, 0);
    assert_vec_near(box.min, dv(1, -4, 3), 0);
    assert_vec_near(box.max, dv(99, -2, 5), 0);
}

TEST(bounds_of_points_at_any_alignment) {
    const fh_vec3 points[] = {{1, 2, 3}, {-1, 7, 0}};
    char bytes[1 + 13 + sizeof(fh_vec3)];
    memcpy(bytes + 1, &points[0], sizeof(fh_vec3));
    memcpy(bytes + 14, &points[1], sizeof(fh_vec3));
    assert_vec_near(fh_aabb_of_points(bytes + 1, 2, 13).max, dv(1, 7, 3), 0);
}

TEST(bounds_of_no_points_overlap_nothing) {
    const fh_aabb none = fh_aabb_of_points(NULL, 0, 0);
    assert_true(none.min.x > none.max.x);
    assert_false(fh_point_in_aabb(v3(0, 0, 0), none));
    assert_false(fh_sphere_aabb((fh_sphere){{0, 0, 0}, FLT_MAX}, none, NULL));
}

TEST(a_box_holds_its_surface_and_nothing_beyond) {
    assert_true(fh_point_in_aabb(v3(0.5, 0.5, 0.5), unit_box));
    assert_true(fh_point_in_aabb(v3(-0.0, 1, 1), unit_box));
    for (int axis = 0; axis < 3; axis++) {
        assert_false(fh_point_in_aabb(narrow(dscale(daxis(axis), nextafterf(1, 2))), unit_box));
        assert_false(fh_point_in_aabb(narrow(dscale(daxis(axis), -FLT_MIN)), unit_box));
    }
    assert_false(fh_point_in_aabb(v3(0.5, NAN, 0.5), unit_box));
}

TEST(no_miss_beside_a_low_face) {
    fh_contact contact = blank_contact();
    assert_true(fh_sphere_aabb((fh_sphere){{-0.25f, 0.5f, 0.5f}, 0.5f}, unit_box, &contact));
    assert_near(contact.depth, 0.25, 0);
    assert_vec_near(contact.normal, dv(-1, 0, 0), 0);
    assert_vec_near(contact.point, dv(0, 0.5, 0.5), 0);
    assert_that(contact.triangle == FH_NO_TRIANGLE && contact.material == 0 &&
                contact.collider == 0);
}

TEST(no_false_hit_at_a_corner) {
    fh_contact contact = blank_contact();
    assert_false(fh_sphere_aabb((fh_sphere){{1.4f, 1.4f, 1.4f}, 0.5f}, unit_box, &contact));
    assert_true(contact_is_blank(&contact));
}

TEST(centre_deep_inside) {
    fh_contact contact;
    assert_true(fh_sphere_aabb((fh_sphere){{0, -50, 0}, 0.5f}, big_box, &contact));
    assert_near(contact.depth, 50.5, 0);
    assert_near(dlargest(widen(contact.normal)), 1, 0);
}

TEST(deep_capsule) {
    for (int step = -100; step < 100; step++) {
        const double y = 0.005 * step;
        fh_contact contact;
        assert_true(fh_capsule_aabb((fh_capsule){v3(0, y - 0.5, 0), v3(0, y + 0.5, 0), 0.5f},
                                    big_box, &contact));
        assert_vec_near(contact.normal, dv(0, 1, 0), 0);
        assert_near(contact.depth, 1 - y, ulps(1, 2));
    }
}

TEST(rail_at_the_waist) {
    const fh_aabb rail = {{-5, 0.85f, -0.05f}, {5, 0.95f, 0.05f}};
    const fh_two_spheres body = {{0, 0.3f, 0}, {0, 1.5f, 0}, 0.3f, false};
    assert_false(fh_two_spheres_aabb(body, rail, NULL));
    assert_true(fh_capsule_aabb((fh_capsule){body.lower, body.upper, body.radius}, rail, NULL));
}

TEST(touching_overlaps_with_no_depth) {
    const fh_vec3 center = {4, 5, 0.5f}; /* 3, 4, 5 from an edge */
    fh_contact contact;
    assert_true(fh_sphere_aabb((fh_sphere){center, 5}, unit_box, &contact));
    assert_near(contact.depth, 0, 0);
    assert_vec_near(contact.normal, dv(0.6, 0.8, 0), ulps(1, 1));
    assert_false(fh_sphere_aabb((fh_sphere){center, nextafterf(5, 0)}, unit_box, NULL));
    assert_true(fh_capsule_aabb((fh_capsule){{-3, 2, 0.5f}, {3, 2, 0.5f}, 1}, unit_box, NULL));
    assert_true(fh_sphere_aabb((fh_sphere){{1, 1, 1}, 0}, unit_box, &contact));
    assert_unit(contact.normal);
}

TEST(the_deeper_of_two_spheres_is_reported) {
    fh_two_spheres body = {{-0.4f, 0.5f, 0.5f}, {0.5f, 1.25f, 0.5f}, 0.5f, false};
    fh_contact contact;
    assert_true(fh_two_spheres_aabb(body, unit_box, &contact));
    assert_vec_near(contact.normal, dv(0, 1, 0), 0);
    body.lower.x = -0.125f;
    assert_true(fh_two_spheres_aabb(body, unit_box, &contact));
    assert_vec_near(contact.normal, dv(-1, 0, 0), 0);
    assert_near(contact.depth, 0.375, 0);
}

TEST(crouching_removes_the_upper_sphere) {
    fh_two_spheres body = {{0.5f, -1, 0.5f}, {0.5f, 0, 0.5f}, 0.3f, false};
    assert_true(fh_two_spheres_aabb(body, unit_box, NULL));
    body.crouched = true;
    assert_false(fh_two_spheres_aabb(body, unit_box, NULL));
    body.lower.y = -0.2f;
    assert_true(fh_two_spheres_aabb(body, unit_box, NULL));
}

TEST(touched_boxes_are_counted_and_the_lowest_indices_kept) {
    const fh_aabb high = {{0, 2, 0}, {1, 3, 1}};
    const fh_aabb inverted = {unit_box.max, unit_box.min};
    const fh_aabb boxes[] = {{{5, 5, 5}, {6, 6, 6}}, high, inverted, unit_box, unit_box};
    fh_two_spheres body = {{0.5f, 0.5f, 0.5f}, {0.5f, 2, 0.5f}, 0.3f, false};
    uint32_t touched[] = {99, 99, 99};
    assert_int_equal(fh_two_spheres_aabbs(body, boxes, COUNT_OF(boxes), NULL, 0), 3);
    assert_int_equal(fh_two_spheres_aabbs(body, boxes, COUNT_OF(boxes), touched, 2), 3);
    assert_that(touched[0] == 1 && touched[1] == 3 && touched[2] == 99);
    body.crouched = true;
    assert_int_equal(fh_two_spheres_aabbs(body, boxes, COUNT_OF(boxes), touched, 3), 2);
    assert_that(touched[0] == 3 && touched[1] == 4 && touched[2] == 99);
    assert_int_equal(fh_two_spheres_aabbs(body, NULL, 0, touched, 3), 0);
}

TEST(a_sphere_rests_on_a_box_with_infinite_sides) {
    const fh_aabb earth = {{-INFINITY, -INFINITY, -INFINITY}, {INFINITY, 0, INFINITY}};
    fh_contact contact;
    assert_true(fh_sphere_aabb((fh_sphere){{3, -2, 3}, 1}, earth, &contact));
    assert_near(contact.depth, 3, 0);
    assert_vec_near(contact.normal, dv(0, 1, 0), 0);
    assert_true(fh_capsule_aabb((fh_capsule){{3, -2, 3}, {4, 1, 5}, 1}, earth, &contact));
    assert_near(contact.depth, 3, 0);
    assert_vec_near(contact.point, dv(3, 0, 3), 0);
}

static void assert_none_touch(fh_capsule capsule, fh_aabb box) {
    const fh_two_spheres body = {capsule.a, capsule.b, capsule.radius, false};
    fh_contact contact = blank_contact();
    assert_that(!fh_capsule_aabb(capsule, box, &contact));
    assert_that(!fh_two_spheres_aabb(body, box, &contact));
    assert_that(fh_two_spheres_aabbs(body, &box, 1, NULL, 0) == 0);
    assert_that(contact_is_blank(&contact));
}

TEST(senseless_shapes_touch_nothing) {
    const fh_capsule good = {{0.5f, 0.25f, 0.5f}, {0.5f, 0.75f, 0.5f}, 2};
    fh_capsule bad = good;
    for (size_t way = 0; spoil(&bad, sizeof bad, way); way++, bad = good) {
        assert_none_touch(bad, unit_box);
    }
    assert_none_touch((fh_capsule){good.a, good.b, -0.1f}, unit_box);
    assert_none_touch(good, (fh_aabb){{0, 1, 0}, {1, 0, 1}});
    assert_none_touch(good, (fh_aabb){{0, 0, 0}, {1, 1, NAN}});
    assert_false(fh_sphere_aabb((fh_sphere){good.a, -0.1f}, unit_box, NULL));
    assert_false(fh_sphere_aabb((fh_sphere){{NAN, 0, 0}, 2}, unit_box, NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bounds_of_packed_and_strided_points),
        cmocka_unit_test(bounds_of_points_at_any_alignment),
        cmocka_unit_test(bounds_of_no_points_overlap_nothing),
        cmocka_unit_test(a_box_holds_its_surface_and_nothing_beyond),
        cmocka_unit_test(no_miss_beside_a_low_face),
        cmocka_unit_test(no_false_hit_at_a_corner),
        cmocka_unit_test(centre_deep_inside),
        cmocka_unit_test(deep_capsule),
        cmocka_unit_test(rail_at_the_waist),
        cmocka_unit_test(touching_overlaps_with_no_depth),
        cmocka_unit_test(the_deeper_of_two_spheres_is_reported),
        cmocka_unit_test(crouching_removes_the_upper_sphere),
        cmocka_unit_test(touched_boxes_are_counted_and_the_lowest_indices_kept),
        cmocka_unit_test(a_sphere_rests_on_a_box_with_infinite_sides),
        cmocka_unit_test(senseless_shapes_touch_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
