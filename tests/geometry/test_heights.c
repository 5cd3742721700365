#include "support/judge.h"

#include <foothold/geometry.h>

/* y = 1 + x + 2z */
static const fh_triangle slope = {{0, 1, 0}, {4, 5, 0}, {0, 9, 4}};

/* Checks that the two functions agree, and that a miss writes nothing. */
static float height_at(fh_triangle triangle, float x, float z) {
    float height = FH_NO_HEIGHT;
    const bool inside = fh_triangle_height(triangle, x, z, &height);
    assert_that(inside == (height != FH_NO_HEIGHT));
    assert_that(inside == fh_triangle_height(triangle, x, z, NULL));
    assert_that(inside == fh_point_in_triangle_xz(x, z, triangle));
    return height;
}

static bool covers(fh_triangle triangle, float x, float z) {
    return height_at(triangle, x, z) != FH_NO_HEIGHT;
}

TEST(height_is_that_of_the_plane_for_either_winding) {
    assert_near(height_at(slope, 1, 0.5f), 3, 0);
    assert_near(height_at((fh_triangle){slope.a, slope.c, slope.b}, 1, 0.5f), 3, 0);
}

TEST(edges_and_corners_belong_to_the_triangle) {
    assert_near(height_at(slope, 0, 0), 1, 0);
    assert_near(height_at(slope, 4, 0), 5, 0);
    assert_near(height_at(slope, 0, 4), 9, 0);
    assert_near(height_at(slope, 2, -0.0f), 3, 0);
    assert_near(height_at(slope, 0, 2), 5, 0);
    assert_near(height_at(slope, 2, 2), 7, 0);
}

TEST(the_next_float_outside_misses) {
    assert_false(covers(slope, 2, nextafterf(2, 3)));
    assert_false(covers(slope, nextafterf(4, 5), 0));
    assert_false(covers(slope, 2, -FLT_MIN));
}

TEST(the_line_of_an_edge_misses_past_its_ends) {
    assert_false(covers(slope, 5, 0));
    assert_false(covers(slope, 0, -1));
    assert_false(covers(slope, -1, 5));
}

TEST(wall_is_not_counted_as_floor) {
    const fh_triangle wall = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    assert_false(covers(wall, 50, 0));
    assert_false(covers(wall, 0.5f, 0));
    assert_false(covers(wall, 0, 0));
}

TEST(turned_walls_are_not_floors_either) {
    rng random = {1};
    for (int i = 0; i < 10000; i++) {
        const fh_vec3 a = narrow(random_near(&random, dv(0, 0, 0), 100));
        const fh_vec3 b = narrow(random_near(&random, dv(0, 0, 0), 0.01));
        const fh_triangle wall = {a, b, {b.x, b.y + 3, b.z}};
        const dvec on = random_on_triangle(&random, wall);
        assert_false(covers(wall, (float)on.x, (float)on.z) || covers(wall, a.x, a.z) ||
                     covers(wall, b.x, b.z));
    }
}

TEST(collapsed_triangles_cover_nothing) {
    assert_false(covers((fh_triangle){{1, 1, 1}, {1, 1, 1}, {1, 1, 1}}, 1, 1));
    assert_false(covers((fh_triangle){{0, 0, 0}, {1, 1, 1}, {2, 2, 2}}, 1, 1));
}

TEST(height_on_a_near_wall_stays_within_its_range) {
    rng random = {2};
    int inside = 0;
    for (int i = 0; i < 20000; i++) {
        const fh_vec3 a = narrow(random_near(&random, dv(50, 0, 50), 10));
        const fh_vec3 b = narrow(random_near(&random, dv(50, 0, 50), 10));
        const fh_triangle steep = {a, b, {nextafterf(b.x, 0), 1000, b.z}};
        const dvec on = random_on_triangle(&random, steep);
        const float height = height_at(steep, (float)on.x, (float)on.z);
        if (height != FH_NO_HEIGHT) {
            assert_between(height, fminf(a.y, b.y), 1000);
            inside++;
        }
    }
    assert_at_least(inside, 1000);
}

TEST(a_level_triangle_gives_its_height_exactly) {
    rng random = {3};
    const fh_triangle level = {{-7.3f, 0.1f, 2.9f}, {911.7f, 0.1f, 0.3f}, {0.7f, 0.1f, 333.1f}};
    for (int i = 0; i < 1000; i++) {
        const dvec on = random_near(&random, dv(100, 0, 100), 50);
        assert_near(height_at(level, (float)on.x, (float)on.z), 0.1f, 0);
    }
}

TEST(no_size_is_too_small_or_too_large) {
    for (int power = -100; power <= 100; power += 10) {
        const float size = ldexpf(1, power);
        const fh_triangle scaled = {{0, 0, 0}, {4 * size, 4 * size, 0}, {0, 8 * size, 4 * size}};
        assert_near(height_at(scaled, size, size), 3 * size, 0);
    }
}

TEST(input_that_is_not_finite_misses) {
    struct {
        fh_triangle triangle;
        float x, z;
    } good = {slope, 1, 1}, bad = good;
    for (size_t way = 0; spoil(&bad, sizeof bad, way); way++, bad = good) {
        assert_that(!covers(bad.triangle, bad.x, bad.z));
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(height_is_that_of_the_plane_for_either_winding),
        cmocka_unit_test(edges_and_corners_belong_to_the_triangle),
        cmocka_unit_test(the_next_float_outside_misses),
        cmocka_unit_test(the_line_of_an_edge_misses_past_its_ends),
        cmocka_unit_test(wall_is_not_counted_as_floor),
        cmocka_unit_test(turned_walls_are_not_floors_either),
        cmocka_unit_test(collapsed_triangles_cover_nothing),
        cmocka_unit_test(height_on_a_near_wall_stays_within_its_range),
        cmocka_unit_test(a_level_triangle_gives_its_height_exactly),
        cmocka_unit_test(no_size_is_too_small_or_too_large),
        cmocka_unit_test(input_that_is_not_finite_misses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
