#include "support/judge.h"
#include "support/scenery.h"

#include <foothold/geometry.h>

/* Triangles 0 and 1 are at y = 3, 2 and 3 at y = 6, and 4 and 5 at y = 0. */
static fh_mesh *three_floors(fh_up up) {
    builder list = {0};
    builder_floor(&list, 3, 4);
    builder_floor(&list, 6, 4);
    builder_floor(&list, 0, 4);
    builder_adopt(&list, (setting){.unit = 1, .up = up});
    fh_mesh *mesh = builder_mesh_with(&list, (const uint16_t[]){30, 31, 60, 61, 10, 11}, up);
    builder_free(&list);
    return mesh;
}

static float ground_height_under(const fh_mesh *mesh, fh_vec3 point, float max_distance) {
    fh_hit hit;
    return fh_mesh_ground(mesh, point, max_distance, &hit) ? hit.point.y : FH_NO_HEIGHT;
}

TEST(stacked_floors) {
    fh_mesh *mesh = three_floors(FH_UP_Y);
    assert_near(ground_height_under(mesh, v3(1, 2, 2), INFINITY), 0, 0);
    assert_near(ground_height_under(mesh, v3(1, 3, 2), INFINITY), 3, 0);
    assert_near(ground_height_under(mesh, v3(1, 10, 2), INFINITY), 6, 0);
    assert_near(ground_height_under(mesh, v3(1, -1, 2), INFINITY), FH_NO_HEIGHT, 0);
    assert_near(ground_height_under(mesh, v3(1, nextafterf(3, 0), 2), INFINITY), 0, 0);
    fh_mesh_destroy(mesh);
}

TEST(max_distance_is_inclusive) {
    fh_mesh *mesh = three_floors(FH_UP_Y);
    assert_near(ground_height_under(mesh, v3(1, 5, 2), 2), 3, 0);
    assert_near(ground_height_under(mesh, v3(1, 5, 2), nextafterf(2, 0)), FH_NO_HEIGHT, 0);
    assert_near(ground_height_under(mesh, v3(1, 3, 2), 0), 3, 0);
    fh_mesh_destroy(mesh);
}

TEST(the_point_may_be_as_high_as_a_float_goes) {
    fh_mesh *mesh = three_floors(FH_UP_Y);
    assert_near(ground_height_under(mesh, v3(1, FLT_MAX, 2), FLT_MAX), 6, 0);
    assert_near(ground_height_under(mesh, v3(1, FLT_MAX, 2), INFINITY), 6, 0);
    assert_near(ground_height_under(mesh, v3(1, FLT_MAX, 2), 1e30f), FH_NO_HEIGHT, 0);
    fh_mesh_destroy(mesh);
}

TEST(a_ground_hit_fills_every_field_with_either_axis_up) {
    for (fh_up up = FH_UP_Y; up <= FH_UP_Z; up++) {
        fh_mesh *mesh = three_floors(up);
        fh_hit hit = blank_hit();
        assert_true(fh_mesh_ground(mesh, turn_up(v3(2, 5, 0), up), 10, &hit));
        assert_vec_near(hit.point, widen(turn_up(v3(2, 3, 0), up)), 0);
        assert_vec_near(hit.normal, up_axis(up), 0);
        assert_vec_near(hit.face_normal, up_axis(up), 0);
        assert_that(hit.distance == 2 && hit.u == 0.5f && hit.v == 0.25f);
        assert_that(hit.triangle == 1 && hit.material == 31 && !hit.started_inside &&
                    hit.collider == 0);
        fh_mesh_destroy(mesh);
    }
}

TEST(locate_lists_the_highest_first_and_then_the_lower_triangle) {
    for (fh_up up = FH_UP_Y; up <= FH_UP_Z; up++) {
        fh_mesh *mesh = three_floors(up);
        const uint32_t on_the_diagonal[] = {2, 3, 0, 1, 4, 5};
        for (size_t capacity = 0; capacity <= 7; capacity++) {
            uint32_t found[] = {99, 99, 99, 99, 99, 99, 99, 99};
            assert_int_equal(fh_mesh_locate(mesh, 1, 1, found, capacity), 6);
            for (size_t i = 0; i < COUNT_OF(found); i++) {
                assert_int_equal(found[i], i < capacity && i < 6 ? on_the_diagonal[i] : 99);
            }
        }
        assert_int_equal(fh_mesh_locate(mesh, 1, 5, NULL, 0), 0);
        fh_mesh_destroy(mesh);
    }
}

TEST(a_thousand_floors_are_all_found) {
    enum { FLOORS = 1000, STRIDE = 387 };
    builder list = {0};
    for (int i = 0; i < FLOORS; i++) {
        builder_floor(&list, i * STRIDE % FLOORS, 4);
    }
    fh_mesh *mesh = builder_finish(&list);
    uint32_t found[FLOORS];
    assert_int_equal(fh_mesh_locate(mesh, 1, 2, found, FLOORS), FLOORS);
    for (int i = 0; i < FLOORS; i++) {
        assert_int_equal(found[i] / 2 * STRIDE % FLOORS, FLOORS - 1 - i);
        assert_near(ground_height_under(mesh, v3(1, i + 0.5, 2), 1), i, 0);
    }
    fh_mesh_destroy(mesh);
}

TEST(border_is_not_refused) {
    const fh_vec3 corners[] = {{-13, 0, -10}, {-15, 0, -10}, {-14, 0, -8.5f}, {-13, 0, -8.5f}};
    builder list = {0};
    builder_quad(&list, corners[0], corners[1], corners[2], corners[3]);
    fh_mesh *mesh = builder_finish(&list);
    for (size_t i = 0; i < COUNT_OF(corners); i++) {
        assert_true(fh_mesh_height(mesh, corners[i].x, corners[i].z, NULL));
    }
    assert_true(fh_mesh_height(mesh, -13, -9, NULL));
    assert_false(fh_mesh_height(mesh, -12.99f, -9, NULL));
    assert_false(fh_mesh_height(mesh, nextafterf(-13, 0), -9, NULL));
    fh_mesh_destroy(mesh);
}

TEST(wall_is_not_counted_as_floor) {
    builder list = {0};
    builder_triangle(&list, v3(0, 0, 0), v3(1, 0, 0), v3(0, 1, 0));
    fh_mesh *mesh = builder_finish(&list);
    assert_false(fh_mesh_height(mesh, 50, 0, NULL) || fh_mesh_height(mesh, 0.5f, 0, NULL));
    assert_int_equal(fh_mesh_describe(mesh).degenerate_count, 0);
    assert_true(fh_mesh_raycast(mesh, v3(0.2, 0.2, 1), v3(0, 0, -1), 2, NULL));
    fh_mesh_destroy(mesh);
}

TEST(no_nan_from_a_flat_triangle) {
    builder list = {0};
    builder_triangle(&list, v3(642.1333, 609.9808, 5823.9995), v3(641.0666, 609.9808, 5823.9995),
                     v3(641.8666, 609.9808, 5823.9995));
    builder_floor(&list, 600, 6000);
    fh_mesh *mesh = builder_finish(&list);
    fh_hit hit;
    assert_true(fh_mesh_ground(mesh, v3(641.5, 700, 5823.9995), INFINITY, &hit));
    assert_near(hit.point.y, 600, 0);
    assert_unit(hit.normal);
    assert_int_equal(fh_mesh_describe(mesh).degenerate_count, 1);
    fh_mesh_destroy(mesh);
}

/* Exporters write such heights where a sine should have been 0. */
TEST(a_corner_a_hair_above_zero_has_its_own_height) {
    const fh_triangle triangle = {{2.5f, 1.345f, 4.3f}, {2.4f, 0, 4.2f}, {0, 3e-16f, 5}};
    fh_mesh *mesh = triangle_mesh(triangle);
    float height;
    assert_true(fh_triangle_height(triangle, 0, 5, &height) && height == triangle.c.y);
    assert_true(fh_mesh_height(mesh, 0, 5, &height) && height == triangle.c.y);
    fh_mesh_destroy(mesh);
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
        fh_mesh *mesh = triangle_mesh((fh_triangle){{0, y, 0}, {4, y, 0}, {0, y, 4}});
        float height = 0;
        assert_true(fh_mesh_height(mesh, 1, 1, &height) && height == y);
        fh_mesh_destroy(mesh);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(stacked_floors),
        cmocka_unit_test(max_distance_is_inclusive),
        cmocka_unit_test(the_point_may_be_as_high_as_a_float_goes),
        cmocka_unit_test(a_ground_hit_fills_every_field_with_either_axis_up),
        cmocka_unit_test(locate_lists_the_highest_first_and_then_the_lower_triangle),
        cmocka_unit_test(a_thousand_floors_are_all_found),
        cmocka_unit_test(border_is_not_refused),
        cmocka_unit_test(wall_is_not_counted_as_floor),
        cmocka_unit_test(no_nan_from_a_flat_triangle),
        cmocka_unit_test(a_corner_a_hair_above_zero_has_its_own_height),
        cmocka_unit_test(no_height_is_missed_on_squares_of_any_power_of_two),
        cmocka_unit_test(a_level_floor_a_hair_above_zero_keeps_its_height),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
