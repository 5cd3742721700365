/* Spheres and capsules against each other and against triangles. */
#include "support/judge.h"

#include <foothold/geometry.h>

static const fh_triangle flat = {{0, 0, 0}, {8, 0, 0}, {0, 0, 8}};

static void assert_contact(const fh_contact *contact, dvec point, dvec normal, double depth) {
    assert_vec_near(contact->point, point, ulps(1, dlargest(point)));
    assert_vec_near(contact->normal, normal, ulps(1, 1));
    assert_near(contact->depth, depth, ulps(1, depth));
    assert_that(contact->material == 0 && contact->collider == 0);
}

TEST(the_first_sphere_is_moved_off_the_second) {
    fh_contact contact = blank_contact();
    assert_true(
        fh_sphere_sphere((fh_sphere){{3, 4, 0}, 1}, (fh_sphere){{0, 0, 0}, 4.5f}, &contact));
    assert_contact(&contact, dv(2.7, 3.6, 0), dv(0.6, 0.8, 0), 0.5);
    assert_true(contact.triangle == FH_NO_TRIANGLE);
}

TEST(spheres_that_touch_overlap) {
    const fh_sphere fixed = {{0, 0, 0}, 3};
    assert_true(fh_sphere_sphere((fh_sphere){{3, 4, 0}, 2}, fixed, NULL));
    assert_false(fh_sphere_sphere((fh_sphere){{3, nextafterf(4, 5), 0}, 2}, fixed, NULL));
}

TEST(spheres_with_one_centre_have_a_unit_normal) {
    fh_contact contact;
    assert_true(fh_sphere_sphere((fh_sphere){{1, 2, 3}, 1}, (fh_sphere){{1, 2, 3}, 2}, &contact));
    assert_unit(contact.normal);
    assert_contact(&contact, dmove(dv(1, 2, 3), widen(contact.normal), 2), widen(contact.normal),
                   3);
}

TEST(a_sphere_meets_a_face_an_edge_or_a_corner) {
    fh_contact contact = blank_contact();
    assert_true(fh_sphere_triangle((fh_sphere){{1, -2, 1}, 6}, flat, &contact));
    assert_contact(&contact, dv(1, 0, 1), dv(0, -1, 0), 4);
    assert_true(fh_sphere_triangle((fh_sphere){{2, 4, -3}, 6}, flat, &contact));
    assert_contact(&contact, dv(2, 0, 0), dv(0, 0.8, -0.6), 1);
    assert_true(fh_sphere_triangle((fh_sphere){{-3, 0, -4}, 5}, flat, &contact));
    assert_contact(&contact, dv(0, 0, 0), dv(-0.6, 0, -0.8), 0);
    assert_false(fh_sphere_triangle((fh_sphere){{-3, 0, -4}, nextafterf(5, 0)}, flat, NULL));
}

TEST(a_centre_on_a_floor_is_moved_up_for_either_winding) {
    const fh_triangle windings[] = {flat, {flat.a, flat.c, flat.b}};
    const fh_vec3 centers[] = {{1, 0, 1}, {4, 0, 0}, {8, 0, 0}};
    for (size_t i = 0; i < 2 * COUNT_OF(centers); i++) {
        fh_contact contact;
        assert_true(
            fh_sphere_triangle((fh_sphere){centers[i / 2], 0.5f}, windings[i % 2], &contact));
        assert_contact(&contact, widen(centers[i / 2]), dv(0, 1, 0), 0.5);
    }
}

TEST(a_piercing_capsule_leaves_by_its_shorter_end) {
    fh_contact contact;
    assert_true(fh_capsule_triangle((fh_capsule){{2, -3, 2}, {2, 0.25f, 2}, 0.5f}, flat, &contact));
    assert_contact(&contact, dv(2, 0, 2), dv(0, -1, 0), 0.75);
}

TEST(a_piercing_capsule_leaves_over_a_near_edge) {
    fh_contact contact;
    assert_true(
        fh_capsule_triangle((fh_capsule){{0.25f, -3, 2}, {0.25f, 3, 2}, 0.5f}, flat, &contact));
    assert_vec_near(contact.normal, dv(-1, 0, 0), 0);
    assert_near(contact.depth, 0.75, 0);
}

TEST(a_capsule_that_lies_across_a_triangle_meets_its_face) {
    fh_contact contact;
    assert_true(
        fh_capsule_triangle((fh_capsule){{-9, 0.25f, 2}, {19, 0.25f, 2}, 1}, flat, &contact));
    assert_between(contact.point.x, 0, 6);
    assert_contact(&contact, dv(contact.point.x, 0, 2), dv(0, 1, 0), 0.75);
}

static void assert_apart(fh_capsule capsule, fh_triangle triangle) {
    fh_contact contact = blank_contact();
    assert_that(!fh_capsule_triangle(capsule, triangle, &contact));
    assert_that(contact_is_blank(&contact));
}

TEST(a_triangle_with_no_area_is_never_touched) {
    assert_apart(ball_at(v3(0, 0, 0), 1), (fh_triangle){{0, 0, 0}, {1, 1, 1}, {3, 3, 3}});
    assert_apart(ball_at(v3(0, 0, 0), 1), (fh_triangle){{0, 0, 0}, {0, 0, 0}, {0, 0, 0}});
}

TEST(senseless_capsules_and_triangles_are_apart) {
    struct {
        fh_capsule capsule;
        fh_triangle triangle;
    } good = {{{1, -1, 1}, {1, 1, 1}, 1}, flat}, bad = good;
    for (size_t way = 0; spoil(&bad, sizeof bad, way); way++, bad = good) {
        assert_apart(bad.capsule, bad.triangle);
    }
    assert_apart((fh_capsule){good.capsule.a, good.capsule.b, -0.1f}, flat);
}

TEST(senseless_spheres_are_apart) {
    const fh_sphere good = {{1, 0, 1}, 2};
    fh_sphere bad = good;
    for (size_t way = 0; spoil(&bad, sizeof bad, way); way++, bad = good) {
        assert_that(!fh_sphere_sphere(good, bad, NULL) && !fh_sphere_sphere(bad, good, NULL));
        assert_that(!fh_sphere_triangle(bad, flat, NULL));
    }
    bad.radius = -1;
    assert_false(fh_sphere_sphere(good, bad, NULL) || fh_sphere_sphere(bad, good, NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_first_sphere_is_moved_off_the_second),
        cmocka_unit_test(spheres_that_touch_overlap),
        cmocka_unit_test(spheres_with_one_centre_have_a_unit_normal),
        cmocka_unit_test(a_sphere_meets_a_face_an_edge_or_a_corner),
        cmocka_unit_test(a_centre_on_a_floor_is_moved_up_for_either_winding),
        cmocka_unit_test(a_piercing_capsule_leaves_by_its_shorter_end),
        cmocka_unit_test(a_piercing_capsule_leaves_over_a_near_edge),
        cmocka_unit_test(a_capsule_that_lies_across_a_triangle_meets_its_face),
        cmocka_unit_test(a_triangle_with_no_area_is_never_touched),
        cmocka_unit_test(senseless_capsules_and_triangles_are_apart),
        cmocka_unit_test(senseless_spheres_are_apart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
