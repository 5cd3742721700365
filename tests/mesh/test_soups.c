/* Making a mesh of a triangle soup. */
#include "support/judge.h"
#include "support/ledger.h"
#include "support/scenery.h"

#include <stdlib.h>
#include <string.h>

static const fh_vec3 corners[] = {{0, 1, 0}, {2, 1, 0}, {2, 3, 4}, {0, 3, 4}};
static const uint32_t indices[] = {0, 1, 2, 3, 0, 2};
static const uint16_t indices16[] = {0, 1, 2, 3, 0, 2};
static const fh_mesh_def ramp = {
    .positions = corners, .vertex_count = 4, .indices = indices, .index_count = 6};

static void assert_makes_ramp(fh_mesh_def def) {
    fh_error error = {FH_ERROR_LIMIT, "stale"};
    fh_mesh *mesh = fh_mesh_create(&def, &error);
    assert_error(error, FH_OK, "");
    const fh_mesh_info info = fh_mesh_describe(mesh);
    assert_that(info.triangle_count == 2 && info.degenerate_count == 0);
    assert_vec_near(info.bounds.min, dv(0, 1, 0), 0);
    assert_vec_near(info.bounds.max, dv(2, 3, 4), 0);

    const fh_triangle second = {corners[3], corners[0], corners[2]};
    fh_triangle triangle;
    assert_true(fh_mesh_triangle(mesh, 1, &triangle) && fh_mesh_triangle(mesh, 1, NULL));
    assert_false(fh_mesh_triangle(mesh, 2, &triangle) ||
                 fh_mesh_triangle(mesh, FH_NO_TRIANGLE, &triangle));
    assert_memory_equal(&triangle, &second, sizeof triangle);

    float height;
    assert_true(fh_mesh_height(mesh, 1.5f, 1, &height));
    assert_near(height, 1.5, 0);
    fh_mesh_destroy(mesh);
}

TEST(indices_of_32_or_16_bits_or_none) {
    assert_makes_ramp(ramp);
    assert_makes_ramp((fh_mesh_def){
        .positions = corners, .vertex_count = 4, .indices16 = indices16, .index_count = 6});
    const fh_vec3 unwelded[] = {corners[0], corners[1], corners[2],
                                corners[3], corners[0], corners[2]};
    assert_makes_ramp((fh_mesh_def){.positions = unwelded, .vertex_count = 6});
}

/* The buffer ends with the last position, so a sanitizer sees any read past it. */
TEST(any_stride_at_any_alignment) {
    for (size_t stride = 12; stride <= 33; stride++) {
        const size_t size = 1 + 3 * stride + sizeof(fh_vec3);
        char *bytes = memset(checked_realloc(NULL, size, 1), 0xff, size);
        for (size_t i = 0; i < 4; i++) {
            memcpy(bytes + 1 + i * stride, &corners[i], sizeof(fh_vec3));
        }
        fh_mesh_def def = ramp;
        def.positions = bytes + 1;
        def.stride = stride;
        assert_makes_ramp(def);
        free(bytes);
    }
}

TEST(everything_is_copied) {
    fh_vec3 positions[4];
    uint32_t order[6];
    uint16_t materials[] = {7, UINT16_MAX};
    const fh_mesh_def def = {.positions = memcpy(positions, corners, sizeof corners),
                             .vertex_count = 4,
                             .indices = memcpy(order, indices, sizeof indices),
                             .index_count = 6,
                             .materials = materials};
    fh_mesh *mesh = fh_mesh_create(&def, NULL);
    memset(positions, 0, sizeof positions);
    memset(order, 0, sizeof order);
    memset(materials, 0, sizeof materials);
    fh_hit hit;
    assert_true(fh_mesh_ground(mesh, v3(0.5, 9, 3), 9, &hit));
    assert_near(hit.point.y, 2.5, 0);
    assert_int_equal(hit.material, UINT16_MAX); /* only a grid has holes */
    fh_mesh_destroy(mesh);
}

TEST(an_empty_mesh_is_a_mesh) {
    fh_mesh *mesh = fh_mesh_create(&(fh_mesh_def){0}, NULL);
    assert_non_null(mesh);
    const fh_mesh_info info = fh_mesh_describe(mesh);
    assert_int_equal(info.triangle_count, 0);
    assert_true(info.bounds.min.x > info.bounds.max.x);
    fh_mesh_destroy(mesh);
    fh_mesh_destroy(NULL);
    assert_int_equal(fh_mesh_describe(NULL).triangle_count, 0);
}

TEST(every_triangle_reads_back_by_its_own_index) {
    builder list = make_clutter(&(rng){1}, 3000);
    fh_mesh *mesh = builder_mesh(&list, FH_UP_Z);
    size_t degenerate = 0;
    for (uint32_t i = 0; i < list.count; i++) {
        fh_triangle triangle;
        assert_true(fh_mesh_triangle(mesh, i, &triangle));
        assert_memory_equal(&triangle, &list.triangles[i], sizeof triangle);
        degenerate += !oracle_has_area(widen_triangle(triangle));
    }
    assert_at_least((double)degenerate, 100);
    assert_int_equal(fh_mesh_describe(mesh).degenerate_count, degenerate);
    fh_mesh_destroy(mesh);
    builder_free(&list);
}

TEST(memory_comes_from_the_callers_allocator_and_is_reported) {
    builder list = make_terrain(&(rng){2}, 100);
    ledger account = {0};
    fh_mesh_def def = builder_def(&list);
    def.allocator = ledger_allocator(&account);
    fh_mesh *mesh = fh_mesh_create(&def, NULL);
    assert_int_equal(fh_mesh_describe(mesh).bytes, account.bytes);
    assert_between((double)account.bytes / (double)list.count, 1, 96);
    fh_mesh_destroy(mesh);
    assert_int_equal(account.blocks, 0);
    builder_free(&list);
}

static fh_error refusal(fh_mesh_def def) {
    fh_error error = {0};
    assert_that(fh_mesh_create(&def, &error) == NULL && fh_mesh_create(&def, NULL) == NULL);
    return error;
}

TEST(a_vertex_that_is_not_finite_is_named) {
    fh_vec3 positions[4];
    fh_mesh_def def = ramp;
    def.positions = memcpy(positions, corners, sizeof corners);
    for (size_t way = 0; spoil(&positions[3], sizeof(fh_vec3), way);
         way++, positions[3] = corners[3]) {
        const fh_error error = refusal(def);
        assert_error(error, FH_ERROR_ARGUMENT, "vertex 3");
    }
}

TEST(the_coordinate_limit_is_inclusive) {
    fh_vec3 positions[] = {{0, 0, 0}, {0, 0, FH_MAX_COORDINATE}, {-FH_MAX_COORDINATE, 0, 0}};
    const fh_mesh_def def = {.positions = positions, .vertex_count = 3};
    fh_mesh *mesh = fh_mesh_create(&def, NULL);
    assert_true(fh_mesh_height(mesh, -FH_MAX_COORDINATE, 0, NULL));
    fh_mesh_destroy(mesh);
    positions[2].x = nextafterf(-FH_MAX_COORDINATE, -INFINITY);
    const fh_error error = refusal(def);
    assert_error(error, FH_ERROR_LIMIT, "vertex 2");
}

TEST(a_wild_index_is_named) {
    fh_mesh_def def = ramp;
    def.indices = (const uint32_t[]){0, 1, 2, 3, 912, 2};
    fh_error error = refusal(def);
    assert_error(error, FH_ERROR_ARGUMENT, "triangle 1: index 912 is past the 4 vertices");
    def.indices = NULL;
    def.indices16 = (const uint16_t[]){4, 1, 2, 3, 0, 2};
    error = refusal(def);
    assert_error(error, FH_ERROR_ARGUMENT, "triangle 0: index 4");
}

TEST(a_def_that_makes_no_sense_is_refused_by_name) {
    const fh_allocator whole = ledger_allocator(NULL);
    const struct {
        const char *cause;
        fh_mesh_def def;
    } cases[] = {
        {"stride", {.positions = corners, .vertex_count = 3, .stride = 11}},
        {"stride", {.positions = corners, .vertex_count = 3, .stride = SIZE_MAX}},
        {"positions", {.vertex_count = 3}},
        {"vertex_count", {.positions = corners, .vertex_count = 4}},
        {"index_count",
         {.positions = corners, .vertex_count = 4, .indices = indices, .index_count = 5}},
        {"index_count", {.positions = corners, .vertex_count = 3, .index_count = 3}},
        {"indices16",
         {.positions = corners,
          .vertex_count = 4,
          .indices = indices,
          .indices16 = indices16,
          .index_count = 6}},
        {"up", {.positions = corners, .vertex_count = 3, .up = (fh_up)2}},
        {"allocator",
         {.positions = corners, .vertex_count = 3, .allocator.allocate = whole.allocate}},
        {"allocator",
         {.positions = corners, .vertex_count = 3, .allocator.release = whole.release}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        const fh_error error = refusal(cases[i].def);
        assert_error(error, FH_ERROR_ARGUMENT, cases[i].cause);
    }
    fh_error error;
    assert_null(fh_mesh_create(NULL, &error));
    assert_error(error, FH_ERROR_ARGUMENT, "def");
}

/* Walls that share no edge take a quad each, but no room in the index of heights. */
TEST(single_walls_round_one_floor_stay_within_the_budget) {
    for (int count = 100; count <= 2500; count *= 5) {
        builder list = {0};
        builder_floor(&list, 0, 1);
        for (int i = 2; i < count; i++) {
            builder_triangle(&list, v3(i, 0, 0), v3(i, 1, 0), v3(i, 0, 1));
        }
        fh_mesh *mesh = builder_finish(&list);
        assert_between((double)fh_mesh_describe(mesh).bytes / count, 1, 128);
        assert_that(fh_mesh_height(mesh, 0.25f, 0.5f, NULL));
        fh_mesh_destroy(mesh);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(indices_of_32_or_16_bits_or_none),
        cmocka_unit_test(any_stride_at_any_alignment),
        cmocka_unit_test(everything_is_copied),
        cmocka_unit_test(an_empty_mesh_is_a_mesh),
        cmocka_unit_test(every_triangle_reads_back_by_its_own_index),
        cmocka_unit_test(memory_comes_from_the_callers_allocator_and_is_reported),
        cmocka_unit_test(a_vertex_that_is_not_finite_is_named),
        cmocka_unit_test(the_coordinate_limit_is_inclusive),
        cmocka_unit_test(a_wild_index_is_named),
        cmocka_unit_test(a_def_that_makes_no_sense_is_refused_by_name),
        cmocka_unit_test(single_walls_round_one_floor_stay_within_the_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
