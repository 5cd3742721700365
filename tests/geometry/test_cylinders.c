#include "support/judge.h"
#include "support/scenery.h"

#include <foothold/geometry.h>

static const fh_cylinder drum = {{0, 0, 0}, 2, 6, FH_UP_Y};

/* An upright cylinder and a box are each an outline times a range of heights. So the signed
 * distance between two such shapes follows from that between their outlines and that between their
 * ranges. */
static double combine(double first, double second) {
    return first > 0 || second > 0 ? hypot(fmax(first, 0), fmax(second, 0)) : fmax(first, second);
}

static double between_ranges(double low, double high, double other_low, double other_high) {
    return fmax(low - other_high, other_low - high);
}

static double point_to_cylinder(dvec point, fh_cylinder cylinder) {
    const dvec offset = dsub(point, widen(cylinder.base));
    const double rise = ddot(offset, up_axis(cylinder.up));
    const double out = dlength(dmove(offset, up_axis(cylinder.up), -rise));
    return combine(out - cylinder.radius, between_ranges(rise, rise, 0, cylinder.height));
}

static double cylinder_to_box(fh_cylinder cylinder, dvec move, fh_aabb box) {
    const dvec base = dadd(widen(cylinder.base), move);
    const dvec low = dsub(widen(box.min), base);
    const dvec high = dsub(widen(box.max), base);
    const dvec up = up_axis(cylinder.up);
    const dvec across = dsub(dv(0, 1, 1), up);
    const double outlines = combine(between_ranges(0, 0, low.x, high.x),
                                    between_ranges(0, 0, ddot(low, across), ddot(high, across)));
    return combine(outlines - cylinder.radius,
                   between_ranges(0, cylinder.height, ddot(low, up), ddot(high, up)));
}

static fh_cylinder random_cylinder(rng *random, setting where) {
    fh_cylinder cylinder = {.base = narrow(random_near(random, widen(where.offset), where.unit)),
                            .up = where.up};
    cylinder.radius = (float)(where.unit * random_magnitude(random, 0.05, 3));
    cylinder.height = (float)(where.unit * random_magnitude(random, 0.05, 3));
    return cylinder;
}

TEST(spheres_against_cylinders_match_the_oracle) {
    rng random = {1};
    for (int i = 0; i < 50000; i++) {
        const setting where = settings[i % SETTING_COUNT];
        const fh_cylinder cylinder = random_cylinder(&random, where);
        const dvec center = widen(narrow(random_near(&random, widen(where.offset), where.unit)));
        const float radius = (float)(where.unit * random_magnitude(&random, 0.01, 2));
        const double depth = radius - point_to_cylinder(center, cylinder);
        fh_contact contact;
        assert_that(fh_sphere_cylinder((fh_sphere){narrow(center), radius}, cylinder, &contact) ==
                    (depth >= 0));
        if (depth >= 0) {
            const dvec point = widen(contact.point);
            assert_near(contact.depth, depth, ulps(1, depth));
            assert_unit(contact.normal);
            assert_near(point_to_cylinder(dmove(center, widen(contact.normal), depth), cylinder),
                        radius, ulps(2, depth));
            assert_near(point_to_cylinder(point, cylinder), 0, ulps(1, dlargest(point)));
        }
    }
}

TEST(cylinders_against_boxes_match_the_oracle) {
    rng random = {2};
    for (int i = 0; i < 50000; i++) {
        const setting where = settings[i % SETTING_COUNT];
        const fh_cylinder cylinder = random_cylinder(&random, where);
        const dvec first = random_near(&random, widen(where.offset), 2 * where.unit);
        const dvec second = random_near(&random, widen(where.offset), 2 * where.unit);
        const fh_aabb box = {narrow(dlower(first, second)), narrow(dupper(first, second))};
        const double depth = -cylinder_to_box(cylinder, dv(0, 0, 0), box);
        fh_contact contact;
        assert_that(fh_cylinder_aabb(cylinder, box, &contact) == (depth >= 0));
        if (depth >= 0) {
            assert_near(contact.depth, depth, ulps(1, depth));
            assert_unit(contact.normal);
            assert_near(cylinder_to_box(cylinder, dscale(widen(contact.normal), depth), box), 0,
                        ulps(2, depth + dlargest(first) * 1e-6));
            assert_true(fh_point_in_aabb(contact.point, box));
        }
    }
}

TEST(a_sphere_meets_the_rim) {
    fh_contact contact;
    assert_true(fh_sphere_cylinder((fh_sphere){{5, 10, 0}, 5}, drum, &contact));
    assert_vec_near(contact.point, dv(2, 6, 0), 0);
    assert_vec_near(contact.normal, dv(0.6, 0.8, 0), ulps(1, 1));
    assert_false(fh_sphere_cylinder((fh_sphere){{5, 10, 0}, 4.99f}, drum, NULL));
}

TEST(a_sphere_on_the_axis_leaves_sideways) {
    fh_contact contact;
    assert_true(fh_sphere_cylinder((fh_sphere){{0, 3, 0}, 0.5f}, drum, &contact));
    assert_near(contact.depth, 2.5, 0);
    assert_near(contact.normal.y, 0, 0);
    assert_unit(contact.normal);
}

TEST(a_cylinder_is_round_at_a_corner_and_flat_underneath) {
    assert_false(fh_cylinder_aabb(drum, (fh_aabb){{1.5f, 0, 1.5f}, {3, 1, 3}}, NULL));
    fh_contact contact;
    assert_true(fh_cylinder_aabb(drum, (fh_aabb){{1.75f, -1, -1}, {3, 0, 1}}, &contact));
    assert_vec_near(contact.normal, dv(0, 1, 0), 0);
    assert_near(contact.depth, 0, 0);
}

static void assert_touches_nothing(fh_cylinder cylinder) {
    fh_contact contact = blank_contact();
    assert_that(!fh_sphere_cylinder((fh_sphere){{0, 0, 0}, 9}, cylinder, &contact));
    assert_that(!fh_cylinder_aabb(cylinder, (fh_aabb){{-9, -9, -9}, {9, 9, 9}}, &contact));
    assert_that(contact_is_blank(&contact));
}

TEST(senseless_input_touches_nothing) {
    fh_cylinder bad = drum;
    for (size_t way = 0; spoil(&bad, offsetof(fh_cylinder, up), way); way++, bad = drum) {
        assert_touches_nothing(bad);
    }
    assert_touches_nothing((fh_cylinder){drum.base, -1, 6, FH_UP_Y});
    assert_touches_nothing((fh_cylinder){drum.base, 2, -1, FH_UP_Y});
    assert_touches_nothing((fh_cylinder){drum.base, 2, 6, (fh_up)2});
    assert_false(fh_sphere_cylinder((fh_sphere){{0, 3, 0}, -0.1f}, drum, NULL));
    assert_false(fh_cylinder_aabb(drum, (fh_aabb){{1, 0, 0}, {0, 1, 1}}, NULL));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(spheres_against_cylinders_match_the_oracle),
        cmocka_unit_test(cylinders_against_boxes_match_the_oracle),
        cmocka_unit_test(a_sphere_meets_the_rim),
        cmocka_unit_test(a_sphere_on_the_axis_leaves_sideways),
        cmocka_unit_test(a_cylinder_is_round_at_a_corner_and_flat_underneath),
        cmocka_unit_test(senseless_input_touches_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
