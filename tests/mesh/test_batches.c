#include "support/field.h"
#include "support/judge.h"

#include <stdlib.h>
#include <string.h>

enum { BATCH = 700, BATCH_STRIDE = 19 };

static void assert_batch_matches(const fh_mesh *mesh, fh_up up, const fh_vec3 *points,
                                 size_t count) {
    char *strided = checked_realloc(NULL, count, BATCH_STRIDE);
    for (size_t i = 0; i < count; i++) {
        memcpy(strided + (i + 1) * BATCH_STRIDE - sizeof(fh_vec3), &points[i], sizeof(fh_vec3));
    }
    float heights[BATCH + 1] = {0};
    float bare[BATCH + 1] = {0};
    fh_vec3 normals[BATCH + 1] = {0};
    uint16_t materials[BATCH + 1] = {0};
    size_t hits = fh_mesh_heights(mesh, points, count, 0, bare, NULL, NULL);
    assert_int_equal(fh_mesh_heights(mesh, points, count, 0, NULL, NULL, NULL), hits);
    assert_int_equal(fh_mesh_heights(mesh, strided + BATCH_STRIDE - sizeof(fh_vec3), count,
                                     BATCH_STRIDE, heights, normals, materials),
                     hits);
    assert_memory_equal(bare, heights, sizeof heights);
    assert_that(heights[count] == 0 && normals[count].y == 0 && materials[count] == 0);
    for (size_t i = 0; i < count; i++) {
        maybe_hit single;
        single.found = fh_mesh_ground(mesh, points[i], INFINITY, &single.hit);
        check_batch_of_one(&single, up, heights[i], normals[i], materials[i]);
        hits -= single.found;
    }
    assert_int_equal(hits, 0);
    free(strided);
}

static void try_batches(rng *random, const fh_mesh *mesh, const reference *scene, double unit) {
    fh_vec3 points[BATCH];
    for (size_t i = 0; i < BATCH; i++) {
        points[i] = random_query(random, scene, unit).capsule.a;
        if (random_chance(random, 0.3)) {
            points[i] = at_height(points[i], scene->up, FLT_MAX);
        }
        spoil(&points[i], sizeof(fh_vec3), random_below(random, 100));
    }
    for (size_t count = 1; count <= BATCH; count += 1 + count / 8) {
        assert_batch_matches(mesh, scene->up, points + BATCH - count, count);
    }
}

TEST(a_batch_of_any_length_gives_what_single_queries_give) {
    rng random = {1};
    for (int i = 0; i < 3 * SETTING_COUNT; i++) {
        const setting where = settings[i % SETTING_COUNT];
        builder list = make_scenery(&random, i / SETTING_COUNT, where);
        uint16_t *materials = make_materials(list.count);
        fh_mesh *mesh = builder_mesh_with(&list, materials, where.up);
        reference scene = reference_of_mesh(&list, NULL, where.up);
        try_batches(&random, mesh, &scene, where.unit);
        reference_free(&scene);
        fh_mesh_destroy(mesh);
        free(materials);
        builder_free(&list);
    }
}

TEST(so_does_a_batch_on_a_grid) {
    rng random = {2};
    for (int i = 0; i < 8 * SETTING_COUNT; i++) {
        const setting where = settings[i % SETTING_COUNT];
        field ground = make_field(&random, where, 30);
        builder list = triangles_of_grid(&ground.def);
        fh_mesh *grid = checked_grid(&ground.def);
        reference scene = reference_of_mesh(&list, NULL, where.up);
        try_batches(&random, grid, &scene, where.unit);
        reference_free(&scene);
        fh_mesh_destroy(grid);
        builder_free(&list);
        field_free(&ground);
    }
}

TEST(a_batch_with_no_points_or_a_short_stride_misses) {
    builder list = {0};
    builder_floor(&list, 0, 4);
    fh_mesh *mesh = builder_finish(&list);
    const fh_vec3 points[] = {{1, 1, 1}, {1, 1, 1}};
    float heights[] = {0, 0, 0, 0};
    assert_int_equal(fh_mesh_heights(mesh, NULL, 0, 0, NULL, NULL, NULL), 0);
    assert_int_equal(fh_mesh_heights(mesh, NULL, 2, 0, heights, NULL, NULL), 0);
    assert_int_equal(fh_mesh_heights(mesh, points, 2, 11, heights + 2, NULL, NULL), 0);
    for (size_t i = 0; i < COUNT_OF(heights); i++) {
        assert_near(heights[i], FH_NO_HEIGHT, 0);
    }
    fh_mesh_destroy(mesh);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_batch_of_any_length_gives_what_single_queries_give),
        cmocka_unit_test(so_does_a_batch_on_a_grid),
        cmocka_unit_test(a_batch_with_no_points_or_a_short_stride_misses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
