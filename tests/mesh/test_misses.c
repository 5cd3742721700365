/* Queries that make no sense, and meshes with nothing in them. ask_mesh sees to it that a miss
 * leaves its result untouched. */
#include "support/field.h"
#include "support/judge.h"

#include <foothold/geometry.h>

/* Every query of this input finds a floor at y = 0. */
static const query_input good = {{{1, 0.5f, 1}, {1, 1, 1}, 1}, {0, -1, 0}, 9};

static const uint16_t level[4 * 4];
static const fh_grid_def floor_def = {.heights16 = level, .columns = 4, .rows = 4};

enum { GROUND = 1, RAY = 2, SWEEP = 4, CLOSEST = 8, CONTACTS = 16, EVERY_QUERY = 31 };

static int queries_that_hit(const fh_mesh *mesh, query_input query) {
    answers given = ask_mesh(mesh, FH_UP_Y, &query);
    const size_t count = fh_mesh_overlap_two_spheres(mesh, query_body(&query), NULL, 0);
    assert_that((count > 0) == (given.contact_count > 0));
    answers_free(&given);
    return GROUND * given.ground.found + RAY * given.ray.found + SWEEP * given.sweep.found +
           CLOSEST * given.closest.found + CONTACTS * (count > 0);
}

static void assert_misses(query_input query, int missing) {
    builder list = triangles_of_grid(&floor_def);
    fh_mesh *meshes[] = {checked_grid(&floor_def), builder_finish(&list)};
    for (size_t i = 0; i < COUNT_OF(meshes); i++) {
        assert_near(queries_that_hit(meshes[i], query), EVERY_QUERY - missing, 0);
        fh_mesh_destroy(meshes[i]);
    }
}

TEST(the_unspoiled_probe_hits) {
    assert_misses(good, 0);
}

TEST(a_start_that_is_not_finite_misses) {
    query_input bad = good;
    for (size_t way = 0; spoil(&bad.capsule.a, sizeof(fh_vec3), way); way++, bad = good) {
        if (bad.capsule.a.y != INFINITY) { /* the contract leaves ground from there open */
            assert_misses(bad, EVERY_QUERY);
        }
    }
}

TEST(a_capsule_that_makes_no_sense_misses) {
    query_input bad = good;
    for (size_t way = 0; spoil(&bad.capsule.b, sizeof(fh_vec3), way); way++, bad = good) {
        assert_misses(bad, SWEEP + CONTACTS);
    }
    for (size_t way = 0; spoil(&bad.capsule.radius, sizeof(float), way); way++) {
        assert_misses(bad, SWEEP + CONTACTS);
    }
    bad.capsule.radius = -1;
    assert_misses(bad, SWEEP + CONTACTS);
}

TEST(a_direction_that_is_zero_or_not_finite_misses) {
    query_input bad = good;
    for (size_t way = 0; spoil(&bad.direction, sizeof(fh_vec3), way); way++, bad = good) {
        assert_misses(bad, RAY + SWEEP);
    }
    bad.direction = v3(0, -0.0, 0);
    assert_misses(bad, RAY + SWEEP);
}

TEST(a_distance_that_is_negative_or_nan_misses) {
    const float distances[] = {NAN, -FLT_MIN, -1, -INFINITY};
    for (size_t i = 0; i < COUNT_OF(distances); i++) {
        assert_misses((query_input){ball_at(v3(1, 0, 1), 1), good.direction, distances[i]},
                      EVERY_QUERY - CONTACTS);
    }
}

TEST(a_query_as_far_out_as_floats_go_misses) {
    for (int corner = 0; corner < 8; corner++) {
        const fh_aabb limits = {{-FLT_MAX, -FLT_MAX, -FLT_MAX}, {FLT_MAX, FLT_MAX, FLT_MAX}};
        const fh_vec3 far = aabb_corner(limits, corner);
        assert_misses((query_input){ball_at(far, 1), far, 1e30f}, EVERY_QUERY);
    }
}

TEST(an_inverted_box_or_one_with_a_nan_holds_nothing) {
    fh_mesh *grid = checked_grid(&floor_def);
    assert_int_equal(fh_mesh_overlap_aabb(grid, (fh_aabb){{0.6f, -1, 0}, {0.5f, 1, 3}}, NULL, 0),
                     0);
    assert_int_equal(fh_mesh_overlap_aabb(grid, (fh_aabb){{0, -1, 0}, {3, 1, NAN}}, NULL, 0), 0);
    fh_mesh_destroy(grid);
}

TEST(meshes_with_nothing_to_hit) {
    const uint16_t hole = FH_HOLE;
    const fh_grid_def open = {
        .heights16 = level, .columns = 2, .rows = 2, .scale = {3, 1, 3}, .materials = &hole};
    builder line = {0};
    builder_triangle(&line, v3(0, 0, 0), v3(1, 0, 1), v3(2, 0, 2));
    fh_mesh *meshes[] = {NULL, builder_finish(&(builder){0}), builder_finish(&line),
                         checked_grid(&open)};
    for (size_t i = 0; i < COUNT_OF(meshes); i++) {
        assert_int_equal(queries_that_hit(meshes[i], good), 0);
        assert_int_equal(fh_mesh_overlap_aabb(meshes[i], query_box(&good), NULL, 0), 0);
        assert_int_equal(fh_mesh_overlap_sphere(meshes[i], query_sphere(&good), NULL, 0), 0);
        assert_false(fh_mesh_height(meshes[i], 1, 1, NULL) || fh_mesh_triangle(meshes[i], 2, NULL));
        fh_mesh_destroy(meshes[i]);
    }
}

/* From so far off, doubles can barely tell the corners apart. */
TEST(a_speck_is_no_ground_for_a_point_far_from_it) {
    const fh_triangle speck = {{0, 1, 0}, {8e-20f, 1, 8e-20f}, {0, 1, 7e-20f}};
    builder list = {0};
    builder_triangle(&list, speck.a, speck.b, speck.c);
    fh_mesh *mesh = builder_finish(&list);
    assert_that(fh_mesh_height(mesh, 1e-20f, 4e-20f, NULL));
    rng random = {1};
    for (int i = 0; i < 2000; i++) {
        const fh_vec3 point =
            v3(random_magnitude(&random, 1e-5, 1e-3), 2, random_magnitude(&random, 1e-5, 1e-3));
        assert_that(!fh_triangle_height(speck, point.x, point.z, NULL));
        assert_that(!fh_mesh_ground(mesh, point, INFINITY, NULL));
        assert_int_equal(fh_mesh_heights(mesh, &point, 1, 0, NULL, NULL, NULL), 0);
    }
    fh_mesh_destroy(mesh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_unspoiled_probe_hits),
        cmocka_unit_test(a_start_that_is_not_finite_misses),
        cmocka_unit_test(a_capsule_that_makes_no_sense_misses),
        cmocka_unit_test(a_direction_that_is_zero_or_not_finite_misses),
        cmocka_unit_test(a_distance_that_is_negative_or_nan_misses),
        cmocka_unit_test(a_query_as_far_out_as_floats_go_misses),
        cmocka_unit_test(an_inverted_box_or_one_with_a_nan_holds_nothing),
        cmocka_unit_test(meshes_with_nothing_to_hit),
        cmocka_unit_test(a_speck_is_no_ground_for_a_point_far_from_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
