/* fh_mesh_create_hull gives the convex hull of any points, or an error that names the cause. */
#include "support/check.h"
#include "support/ledger.h"
#include "support/levels.h"
#include "support/polyhedron.h"

#include <stdlib.h>
#include <string.h>

static fh_mesh *hull_of(const fh_vec3 *points, size_t count) {
    fh_error error;
    fh_mesh *hull =
        fh_mesh_create_hull(&(fh_mesh_def){.positions = points, .vertex_count = count}, &error);
    assert_non_null(hull);
    assert_int_equal(error.status, FH_OK);
    return hull;
}

static int compare_points(const void *a, const void *b) {
    return memcmp(a, b, sizeof(fh_vec3));
}

static int compare_edges(const void *a, const void *b) {
    return memcmp(a, b, 2 * sizeof(fh_vec3));
}

/* Each edge is used once in each direction, and each corner is one of the points. Sorts those. */
static void assert_closed(const fh_mesh *hull, fh_vec3 *points, size_t count) {
    const size_t edge_count = 3 * fh_mesh_describe(hull).triangle_count;
    fh_vec3(*edges)[2] = calloc(edge_count, sizeof *edges);
    assert_non_null(edges);
    for (uint32_t i = 0; i < edge_count; i++) {
        fh_triangle triangle;
        assert_that(fh_mesh_triangle(hull, i / 3, &triangle));
        const fh_vec3 corners[] = {triangle.a, triangle.b, triangle.c, triangle.a};
        memcpy(edges[i], &corners[i % 3], sizeof *edges);
    }
    qsort(points, count, sizeof *points, compare_points);
    qsort(edges, edge_count, sizeof *edges, compare_edges);
    for (size_t i = 0; i < edge_count; i++) {
        const fh_vec3 reversed[2] = {edges[i][1], edges[i][0]};
        assert_that(i == 0 || compare_edges(edges[i - 1], edges[i]) != 0);
        assert_that(bsearch(reversed, edges, edge_count, sizeof *edges, compare_edges) != NULL);
        assert_that(bsearch(edges[i], points, count, sizeof *points, compare_points) != NULL);
    }
    free(edges);
}

/* No point is outside a triangle by more than the rounding of this test. Tries every so many. */
static void assert_encloses(const fh_mesh *hull, const fh_vec3 *points, size_t count) {
    const size_t triangle_count = fh_mesh_describe(hull).triangle_count;
    const uint32_t every = (uint32_t)(triangle_count * count / 500000 + 1);
    for (uint32_t i = 0; i < triangle_count; i += every) {
        fh_triangle triangle;
        assert_that(fh_mesh_triangle(hull, i, &triangle));
        const dtriangle face = widen_triangle(triangle);
        const dvec area = oracle_normal(face);
        const double rounding = 1e-14 * ddistance(face.a, face.b) * ddistance(face.a, face.c);
        for (size_t k = 0; k < count; k++) {
            const dvec offset = dsub(widen(points[k]), face.a);
            if (ddot(area, offset) > 0) {
                assert_at_most(ddot(area, offset), rounding * dlength(offset));
            }
        }
    }
}

/* Returns how many triangles it has. */
static size_t check_hull_of(fh_vec3 *points, size_t count) {
    fh_mesh *hull = hull_of(points, count);
    const fh_mesh_info info = fh_mesh_describe(hull);
    const fh_aabb bounds = fh_aabb_of_points(points, count, 0);
    assert_that(info.solid);
    assert_int_equal(info.degenerate_count, 0);
    assert_vec_near(info.bounds.min, widen(bounds.min), 0);
    assert_vec_near(info.bounds.max, widen(bounds.max), 0);
    assert_encloses(hull, points, count);
    assert_closed(hull, points, count);
    fh_mesh_destroy(hull);
    return info.triangle_count;
}

/* A hull takes a denormal for 0. */
static float normal_float(double value) {
    return fabs(value) < FLT_MIN ? 0.0f : (float)value;
}

TEST(every_cloud_gives_a_closed_convex_hull) {
    rng random = {1};
    for (int i = 0; i < 20 * CLOUD_KINDS; i++) {
        check_context("cloud %d", i);
        const size_t count = (size_t)random_magnitude(&random, 8, 600);
        fh_vec3 *points = cloud_create(&random, (cloud_kind)(i % CLOUD_KINDS), count);
        const double unit = i % 3 == 0 ? random_magnitude(&random, 1e-15, 1e11) : 1;
        const dvec shift = i % 3 == 1 ? random_near(&random, dv(0, 0, 0), 300) : dv(0, 0, 0);
        for (size_t k = 0; k < count; k++) {
            const dvec at = dmove(shift, widen(points[k]), unit);
            points[k] = (fh_vec3){normal_float(at.x), normal_float(at.y), normal_float(at.z)};
        }
        check_hull_of(points, count);
        free(points);
    }
}

TEST(points_on_faces_and_edges_are_not_corners) {
    enum { SIDE = 30, COUNT = SIDE * SIDE * SIDE };
    static fh_vec3 points[COUNT];
    for (int shear = 0; shear < 2; shear++) {
        for (int i = 0; i < COUNT; i++) {
            const int x = i % SIDE, y = i / SIDE % SIDE, z = i / (SIDE * SIDE);
            points[i] = v3(x + shear * y, y + shear * 3 * z, z + shear * 2 * x);
        }
        assert_int_equal(check_hull_of(points, COUNT), 12);
    }
}

/* A build that was quadratic would take minutes over these. */
TEST(many_corners_are_no_trouble) {
    static const cloud_kind kinds[] = {CLOUD_SPHERE, CLOUD_CYLINDER, CLOUD_CONES};
    rng random = {2};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        fh_vec3 *points = cloud_create(&random, kinds[i], 12000);
        assert_at_least((double)check_hull_of(points, 12000), 10000);
        free(points);
    }
}

TEST(a_plane_that_rounding_has_roughened_gives_a_thin_hull) {
    rng random = {3};
    fh_vec3 points[300];
    for (int i = 0; i < 10; i++) {
        const fh_quat turn = random_rotation(&random);
        for (size_t k = 0; k < COUNT_OF(points); k++) {
            const dvec point = random_near(&random, dv(0, 0, 0), 1);
            points[k] = narrow(drotate(turn, dv(point.x, 0, i % 2 * point.z)));
        }
        check_hull_of(points, COUNT_OF(points));
    }
}

static void assert_refused(fh_mesh_def def, fh_status status, const char *text) {
    ledger account = {0};
    def.allocator = ledger_allocator(&account);
    fh_error error;
    assert_null(fh_mesh_create_hull(&def, &error));
    assert_error(error, status, text);
    assert_null(fh_mesh_create_hull(&def, NULL));
    assert_int_equal(account.blocks, 0);
}

TEST(bad_input_is_refused_by_name) {
    static const uint32_t indices[3];
    static const uint16_t shorts[4];
    fh_vec3 points[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}};
    const fh_mesh_def good = {.positions = points, .vertex_count = 4};
    fh_error error;
    assert_null(fh_mesh_create_hull(NULL, &error));
    assert_error(error, FH_ERROR_ARGUMENT, "def is NULL");
    assert_refused((fh_mesh_def){0}, FH_ERROR_ARGUMENT, "vertex_count is 0");
    assert_refused((fh_mesh_def){.vertex_count = 4}, FH_ERROR_ARGUMENT, "positions is NULL");
    assert_refused((fh_mesh_def){points, 3, .up = FH_UP_Y}, FH_ERROR_ARGUMENT, "four vertices");
    assert_refused((fh_mesh_def){points, 4, .stride = 8}, FH_ERROR_ARGUMENT, "stride");
    assert_refused((fh_mesh_def){points, 4, .indices = indices}, FH_ERROR_ARGUMENT, "indices");
    assert_refused((fh_mesh_def){points, 4, .indices16 = shorts}, FH_ERROR_ARGUMENT, "indices");
    assert_refused((fh_mesh_def){points, 4, .materials = shorts}, FH_ERROR_ARGUMENT, "materials");
    assert_refused((fh_mesh_def){points, 4, .up = (fh_up)7}, FH_ERROR_ARGUMENT, "up");
    points[3].z = NAN;
    assert_refused(good, FH_ERROR_ARGUMENT, "vertex 3");
    points[3].z = 2 * FH_MAX_COORDINATE;
    assert_refused(good, FH_ERROR_LIMIT, "vertex 3");
    for (int i = 0; i < 4; i++) {
        points[i] = v3(i, i * i, 7 - i - i * i);
    }
    assert_refused(good, FH_ERROR_ARGUMENT, "in one plane");
    for (int i = 0; i < 4; i++) {
        points[i] = v3(i, 2 * i, 3 * i);
    }
    assert_refused(good, FH_ERROR_ARGUMENT, "on one line");
    points[0] = points[1] = points[2] = points[3];
    assert_refused(good, FH_ERROR_ARGUMENT, "at one point");
}

TEST(only_a_hull_is_solid) {
    const fh_vec3 points[] = {{0, 0, 0}, {1, 0, 0}, {0, 1, 0}};
    fh_mesh *soup = fh_mesh_create(&(fh_mesh_def){.positions = points, .vertex_count = 3}, NULL);
    assert_that(soup != NULL && !fh_mesh_describe(soup).solid && !fh_mesh_describe(NULL).solid);
    fh_mesh_destroy(soup);
}

TEST(a_real_level_has_a_hull) {
    path_list levels = real_levels();
    for (size_t i = 0; i < levels.count && i < 3; i++) {
        check_context("%s", levels.paths[i]);
        builder list = load_real_level(levels.paths[i]);
        check_hull_of(&list.triangles[0].a, 3 * list.count);
        builder_free(&list);
    }
    path_list_free(&levels);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_cloud_gives_a_closed_convex_hull),
        cmocka_unit_test(points_on_faces_and_edges_are_not_corners),
        cmocka_unit_test(many_corners_are_no_trouble),
        cmocka_unit_test(a_plane_that_rounding_has_roughened_gives_a_thin_hull),
        cmocka_unit_test(bad_input_is_refused_by_name),
        cmocka_unit_test(a_real_level_has_a_hull),
        cmocka_unit_test(only_a_hull_is_solid),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
