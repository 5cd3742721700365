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
        if (single.found) {
            assert_memory_equal(&heights[i],
                                up == FH_UP_Z ? &single.hit.point.z : &single.hit.point.y,
                                sizeof(float));
            assert_memory_equal(&normals[i], &single.hit.normal, sizeof(fh_vec3));
        }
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

/* Rows of points round a centre, `width` to a row. Every other patch is turned off the axes. */
static void lay_out_patch(rng *random, fh_up up, fh_vec3 centre, float spacing, fh_vec3 *points) {
    const size_t width = 3 + random_below(random, 70);
    const float turn = random_chance(random, 0.5) ? 0.0f : 0.37f;
    const size_t rows = BATCH / width;
    for (size_t i = 0; i < BATCH; i++) {
        const size_t row = i / width;
        const float along = spacing * ((float)(i % width) - floorf((float)width / 2));
        const float across = spacing * ((float)row - floorf((float)rows / 2));
        points[i] = centre;
        points[i].x += along + turn * across;
        *(up == FH_UP_Z ? &points[i].y : &points[i].z) += across - turn * along;
    }
}

/* Starts all the points above the mesh, or each from its own ground, which it must find again, or
 * from just under that, where it must find the next layer. Or leaves them at the centre's height.
 */
static void choose_starts(rng *random, const fh_mesh *mesh, fh_up up, fh_vec3 *points) {
    const size_t choice = random_below(random, 4);
    for (size_t i = 0; i < BATCH && choice != 0; i++) {
        points[i] = at_height(points[i], up, FLT_MAX);
        fh_hit hit;
        if (choice != 1 && fh_mesh_ground(mesh, points[i], INFINITY, &hit)) {
            const float ground = (float)height_of(hit.point, up);
            points[i] =
                at_height(points[i], up, choice == 2 ? ground : nextafterf(ground, -INFINITY));
        }
    }
}

/* Each patch has a vertex at its centre. Spacings are powers of two, so that on a regular mesh many
 * more points are on edges and vertices. */
static void try_patches(rng *random, const fh_mesh *mesh, const builder *list, setting where,
                        int patch_count) {
    for (int patch = 0; patch < patch_count; patch++) {
        fh_vec3 points[BATCH];
        const fh_vec3 centre = list->triangles[random_below(random, list->count)].a;
        lay_out_patch(random, where.up, centre, ldexpf((float)where.unit, -(patch % 8)), points);
        choose_starts(random, mesh, where.up, points);
        for (size_t i = 0; i < 20 && patch % 3 == 0; i++) {
            spoil(&points[random_below(random, BATCH)], sizeof(fh_vec3), random_below(random, 30));
        }
        assert_batch_matches(mesh, where.up, points, BATCH - random_below(random, 130));
    }
}

static void try_patches_on_soup(rng *random, builder *list, setting where, int patch_count) {
    uint16_t *materials = make_materials(list->count);
    fh_mesh *mesh = builder_mesh_with(list, materials, where.up);
    try_patches(random, mesh, list, where, patch_count);
    fh_mesh_destroy(mesh);
    free(materials);
    builder_free(list);
}

TEST(patches_and_rasters_give_what_single_queries_give) {
    rng random = {3};
    for (int i = 0; i < 3 * SETTING_COUNT; i++) {
        const setting where = settings[i % SETTING_COUNT];
        builder list = make_scenery(&random, i / SETTING_COUNT, where);
        try_patches_on_soup(&random, &list, where, 16);
    }
}

/* So many storeys make long lists. Each is laid twice, so that every hit is a tie. */
TEST(so_do_patches_on_many_layers_and_ties) {
    rng random = {4};
    builder list = {0};
    for (int i = 0; i < 100; i++) {
        builder_floor(&list, -(i % 50), 2 + 0.25 * (i % 50) + 0.5 * (i >= 50));
    }
    for (int i = 0; i < 400; i++) {
        const fh_vec3 corner = {0.5f * (float)(i % 20), -1, 0.5f * floorf((float)i / 20)};
        builder_box(&list, (fh_aabb){corner, {corner.x + 0.25f, (float)(i % 3), corner.z + 0.5f}});
    }
    try_patches_on_soup(&random, &list, (setting){.up = FH_UP_Y, .unit = 1}, 120);
}

TEST(so_do_patches_on_a_grid_and_on_a_soup_of_its_triangles) {
    rng random = {5};
    for (int i = 0; i < 4 * SETTING_COUNT; i++) {
        const setting where = settings[i % SETTING_COUNT];
        field ground = make_field(&random, where, 30);
        builder list = triangles_of_grid(&ground.def);
        fh_mesh *grid = checked_grid(&ground.def);
        try_patches(&random, grid, &list, where, 8);
        try_patches_on_soup(&random, &list, where, 8);
        fh_mesh_destroy(grid);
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
        cmocka_unit_test(patches_and_rasters_give_what_single_queries_give),
        cmocka_unit_test(so_do_patches_on_many_layers_and_ties),
        cmocka_unit_test(so_do_patches_on_a_grid_and_on_a_soup_of_its_triangles),
        cmocka_unit_test(a_batch_with_no_points_or_a_short_stride_misses),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
