/* What the fuzzers have found, each cut down to a few shapes. */
#include "support/judge.h"
#include "support/model.h"

#include <foothold/foothold.h>

static fh_triangle random_triangle(rng *random, dvec center, double reach) {
    const fh_vec3 a = narrow(random_near(random, center, reach));
    const fh_vec3 b = narrow(random_near(random, center, reach));
    return (fh_triangle){a, b, narrow(random_near(random, center, reach))};
}

static fh_mesh *mesh_of(fh_triangle triangle) {
    return builder_mesh(&(builder){&triangle, 1, 1}, FH_UP_Y);
}

TEST(a_mesh_keeps_the_contact_of_a_point_on_a_corner) {
    rng random = {1};
    for (int i = 0; i < 200; i++) {
        const fh_triangle triangle = random_triangle(&random, dv(0, 0, 0), 1);
        fh_mesh *mesh = mesh_of(triangle);
        const fh_sphere point = {i % 2 ? triangle.b : triangle.c, 0};
        assert_int_equal(fh_mesh_overlap_sphere(mesh, point, NULL, 0),
                         fh_sphere_triangle(point, triangle, NULL));
        fh_mesh_destroy(mesh);
    }
}

TEST(a_sweep_of_no_radius_from_the_origin_gets_the_near_normal) {
    rng random = {2};
    for (int i = 0; i < 200; i++) {
        const fh_triangle triangle = random_triangle(&random, dv(0, 3, 0), 1);
        const dvec direction = random_on_triangle(&random, triangle);
        fh_mesh *mesh = mesh_of(triangle);
        fh_hit hit;
        assert_true(fh_mesh_sweep(mesh, ball_at(v3(0, 0, 0), 0), narrow(direction), 9, &hit));
        assert_at_most(ddot(widen(hit.normal), direction), 0);
        fh_mesh_destroy(mesh);
    }
}

TEST(a_sweep_of_no_radius_does_not_step_through_a_huge_triangle) {
    rng random = {4};
    fh_mesh *mesh =
        mesh_of((fh_triangle){{-1e5f, -3e4f, -1e5f}, {1e5f, 3e4f, -1e5f}, {0, 0, 1e5f}});
    for (int i = 0; i < 200; i++) {
        const fh_vec3 start = narrow(random_near(&random, dv(0, 0.01, 0), 0.005));
        assert_true(fh_mesh_sweep(mesh, ball_at(start, 0), v3(0.1, -1, 0.2), 1, NULL));
    }
    fh_mesh_destroy(mesh);
}

/* Exporters write such heights where a sine should have been 0. */
TEST(a_corner_a_hair_above_zero_has_its_own_height) {
    const fh_triangle triangle = {{2.5f, 1.345f, 4.3f}, {2.4f, 0, 4.2f}, {0, 3e-16f, 5}};
    fh_mesh *mesh = mesh_of(triangle);
    float height;
    assert_true(fh_triangle_height(triangle, 0, 5, &height) && height == triangle.c.y);
    assert_true(fh_mesh_height(mesh, 0, 5, &height) && height == triangle.c.y);
    fh_mesh_destroy(mesh);
}

TEST(a_ray_misses_a_speck_far_off_its_line) {
    rng random = {3};
    for (int i = 0; i < 20000; i++) {
        const fh_triangle speck = random_triangle(&random, dv(0, 0, 0), 1e-4);
        const fh_vec3 origin = narrow(random_near(&random, dv(0, 0, 0), FH_MAX_COORDINATE));
        assert_false(
            fh_ray_triangle(origin, narrow(random_direction(&random)), INFINITY, speck, NULL));
    }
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

TEST(no_height_is_missed_on_squares_of_any_power_of_two) {
    for (int exponent = -70; exponent <= 36; exponent++) {
        const double side = ldexp(1, exponent);
        builder list = {0};
        builder_floor(&list, 0, 0.5 * side);
        fh_mesh *mesh = builder_finish(&list);
        const fh_vec3 points[2] = {v3(0.25 * side, 0, 0), v3(-0.25 * side, 0, 0)};
        for (size_t i = 0; i < COUNT_OF(points); i++) {
            assert_true(fh_mesh_height(mesh, points[i].x, points[i].z, NULL));
        }
        assert_true(fh_mesh_heights(mesh, points, 2, 0, NULL, NULL, NULL) == 2);
        fh_mesh_destroy(mesh);
    }
}

TEST(a_level_floor_a_hair_above_zero_keeps_its_height) {
    for (int exponent = -90; exponent <= -40; exponent++) {
        const float y = ldexpf(1 - FLT_EPSILON / 2, exponent);
        fh_mesh *mesh = mesh_of((fh_triangle){{0, y, 0}, {4, y, 0}, {0, y, 4}});
        float height = 0;
        assert_true(fh_mesh_height(mesh, 1, 1, &height) && height == y);
        fh_mesh_destroy(mesh);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mesh_keeps_the_contact_of_a_point_on_a_corner),
        cmocka_unit_test(a_sweep_of_no_radius_from_the_origin_gets_the_near_normal),
        cmocka_unit_test(a_sweep_of_no_radius_does_not_step_through_a_huge_triangle),
        cmocka_unit_test(a_corner_a_hair_above_zero_has_its_own_height),
        cmocka_unit_test(a_ray_misses_a_speck_far_off_its_line),
        cmocka_unit_test(a_ray_that_meets_a_capsule_of_no_radius_gets_a_normal_against_it),
        cmocka_unit_test(no_height_is_missed_on_squares_of_any_power_of_two),
        cmocka_unit_test(a_level_floor_a_hair_above_zero_keeps_its_height),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
