/* No height query or ray passes between triangles that share their vertices. */
#include "support/field.h"
#include "support/judge.h"

enum { SIDE = 100, SPACING = 5, LAST = (SIDE - 1) * SPACING };

static double plane_height(double x, double z) {
    return 0.02 * x + 0.01 * z;
}

static fh_grid_def tilted_plane(void) {
    static float heights[SIDE * SIDE];
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            heights[row * SIDE + column] = (float)plane_height(SPACING * column, SPACING * row);
        }
    }
    return (fh_grid_def){
        .heights = heights, .columns = SIDE, .rows = SIDE, .scale = {SPACING, 1, SPACING}};
}

static float nudged(float value, int steps) {
    return steps == 0 ? value : nextafterf(value, (float)steps * INFINITY);
}

/* At the point and at the eight floats round it, singly and in a batch. */
static void assert_covered(const fh_mesh *mesh, fh_vec3 point, double tolerance) {
    fh_vec3 points[9];
    for (int i = 0; i < 9; i++) {
        points[i] = (fh_vec3){nudged(point.x, i % 3 - 1), FLT_MAX, nudged(point.z, i / 3 - 1)};
        float height = FH_NO_HEIGHT;
        fh_mesh_height(mesh, points[i].x, points[i].z, &height);
        assert_near(height, point.y, tolerance);
    }
    assert_that(fh_mesh_heights(mesh, points, 9, 0, NULL, NULL, NULL) == 9);
}

static dvec on_plane(fh_pose pose, double x, double z) {
    return dtransform(pose, 1, dv(x, plane_height(x, z), z));
}

static void assert_plane_is_tight(const fh_mesh *mesh, fh_pose pose) {
    const double tolerance =
        ulps(2, plane_height(LAST, LAST)) + ulps(0.1, LAST + dlargest(widen(pose.position)));
    const fh_vec3 eye = narrow(dtransform(pose, 1, dv(50, 30, 140)));
    for (int row = 1; row < 2 * (SIDE - 1); row++) {
        for (int column = 1; column < 2 * (SIDE - 1); column++) {
            const fh_vec3 point =
                narrow(on_plane(pose, 0.5 * SPACING * column, 0.5 * SPACING * row));
            const fh_vec3 direction = narrow(dsub(widen(point), widen(eye)));
            assert_covered(mesh, point, tolerance);
            assert_that(fh_mesh_raycast(mesh, eye, direction, INFINITY, NULL));
        }
    }
}

TEST(no_leak_on_a_grid_line) {
    const fh_grid_def def = tilted_plane();
    builder list = triangles_of_grid(&def);
    fh_mesh *meshes[] = {checked_grid(&def), builder_finish(&list)};
    for (size_t i = 0; i < COUNT_OF(meshes); i++) {
        assert_covered(meshes[i], v3(5, 0.126311, 2.63113), 1e-6);
        assert_covered(meshes[i], v3(9.50162, 0.240032, 5), 1e-6);
        assert_plane_is_tight(meshes[i], (fh_pose){0});
        fh_mesh_destroy(meshes[i]);
    }
}

TEST(no_leak_on_a_turned_mesh) {
    const fh_grid_def def = tilted_plane();
    for (int far = 0; far <= 10000; far += 10000) {
        const fh_pose pose = {v3(far, 0, far), quat_about(dv(0, 1, 0), 0.3)};
        builder list = triangles_of_grid(&def);
        builder_transform(&list, pose, 1);
        fh_mesh *mesh = builder_finish(&list);
        assert_plane_is_tight(mesh, pose);
        fh_mesh_destroy(mesh);
    }
}

TEST(negative_zero) {
    static const float level[9 * 9];
    const fh_grid_def def = {.heights = level, .columns = 9, .rows = 9};
    builder list = triangles_of_grid(&def);
    fh_mesh *meshes[] = {checked_grid(&def), builder_finish(&list)};
    for (size_t i = 0; i < COUNT_OF(meshes); i++) {
        for (int ray = 0; ray < 324; ray++) {
            const int sample = ray / 4;
            const int row = sample / 9;
            const fh_vec3 down = {ray & 1 ? -0.0f : 0.0f, -1, ray & 2 ? -0.0f : 0.0f};
            fh_hit hit;
            assert_true(fh_mesh_raycast(meshes[i], v3(sample % 9, 5, row), down, 5, &hit));
            assert_near(hit.distance, 5, 0);
        }
        fh_mesh_destroy(meshes[i]);
    }
}

TEST(no_miss_on_a_tile_seam) {
    enum { CELLS = 7 };
    static const uint16_t level[(CELLS + 1) * (CELLS + 1)];
    fh_grid_def def = {.heights16 = level,
                       .columns = CELLS + 1,
                       .rows = CELLS + 1,
                       .origin = {0.7f, 0, 0},
                       .scale = {0.3f, 1, 0.3f}};
    for (int tile = -300; tile < 300; tile++) {
        def.first_column = tile * CELLS;
        fh_mesh *left = checked_grid(&def);
        def.first_column += CELLS;
        fh_mesh *right = checked_grid(&def);
        const float seam = fh_mesh_describe(left).bounds.max.x;
        assert_near(fh_mesh_describe(right).bounds.min.x, seam, 0);
        assert_true(fh_mesh_height(left, seam, 1, NULL) &&
                    fh_mesh_height(left, nudged(seam, -1), 1, NULL));
        assert_true(fh_mesh_height(right, seam, 1, NULL) &&
                    fh_mesh_height(right, nudged(seam, 1), 1, NULL));
        fh_mesh_destroy(left);
        fh_mesh_destroy(right);
    }
}

TEST(no_ray_leaves_a_closed_mesh) {
    rng random = {1};
    for (int i = 0; i < SETTING_COUNT; i++) {
        builder list = make_scenery(&random, BOULDER, settings[i]);
        fh_mesh *mesh = builder_mesh(&list, settings[i].up);
        for (int ray = 0; ray < 20000; ray++) {
            const dsegment edge =
                edge_of(widen_triangle(list.triangles[random_below(&random, list.count)]), ray % 3);
            const dvec target =
                dmove(edge.a, dsub(edge.b, edge.a), ray % 2 ? 0 : random_between(&random, 0, 1));
            const fh_vec3 origin = narrow(
                random_near(&random, widen(settings[i].offset), ray % 5 ? settings[i].unit : 0));
            const fh_vec3 direction = narrow(dsub(target, widen(origin)));
            assert_true(fh_mesh_raycast(mesh, origin, direction, INFINITY, &(fh_hit){0}));
        }
        fh_mesh_destroy(mesh);
        builder_free(&list);
    }
}

TEST(every_corner_of_every_triangle_has_its_height) {
    rng random = {2};
    for (int i = 0; i < SETTING_COUNT; i++) {
        const fh_up up = settings[i].up;
        builder list = make_scenery(&random, TERRAIN, settings[i]);
        fh_mesh *mesh = builder_mesh(&list, up);
        for (size_t k = 0; k < 3 * list.count; k++) {
            const fh_vec3 corner =
                narrow(edge_of(widen_triangle(list.triangles[k / 3]), (int)(k % 3)).a);
            fh_hit hit;
            assert_true(fh_mesh_ground(mesh, corner, 0, &hit));
            assert_vec_near(hit.point, widen(corner), 0);
        }
        fh_mesh_destroy(mesh);
        builder_free(&list);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_leak_on_a_grid_line),
        cmocka_unit_test(no_leak_on_a_turned_mesh),
        cmocka_unit_test(negative_zero),
        cmocka_unit_test(no_miss_on_a_tile_seam),
        cmocka_unit_test(no_ray_leaves_a_closed_mesh),
        cmocka_unit_test(every_corner_of_every_triangle_has_its_height),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
