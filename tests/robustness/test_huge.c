/* Inputs that make a careless index quadratic, under caps on memory and processor time. */
#include "support/judge.h"
#include "support/ledger.h"

#include <stdlib.h>

#ifdef __unix__
#include <sys/resource.h>
#endif

enum {
    MILLION = 1000000,
    BYTES_A_PAIRED_TRIANGLE = 96,
    BYTES_A_LONE_TRIANGLE = 160,
    BYTES_A_TRIANGLE_WHILE_BUILDING = 256
};

/* No speed target: many times what the slowest build needs, and far less than a quadratic would. */
static int cap_processor_time(void **state) {
    (void)state;
#ifdef __unix__
    enum { SECONDS = 300 };
    (void)setrlimit(RLIMIT_CPU, &(struct rlimit){SECONDS, SECONDS});
#endif
    return 0;
}

/* The arrays are far shorter than is claimed, so reading them would be caught. */
TEST(sizes_past_the_limits_are_refused_before_any_work) {
    static const float floats[9];
    static const uint32_t indices[3];
    ledger account = {0};
    const fh_allocator allocator = ledger_allocator(&account);
    const size_t counts[] = {3 * ((size_t)FH_MAX_TRIANGLES + 1), SIZE_MAX};
    fh_error error;
    for (size_t i = 0; i < COUNT_OF(counts); i++) {
        assert_null(fh_mesh_create(
            &(fh_mesh_def){.positions = floats, .vertex_count = counts[i], .allocator = allocator},
            &error));
        assert_error(error, FH_ERROR_LIMIT, "triangles");
        assert_null(fh_mesh_create(&(fh_mesh_def){.positions = floats,
                                                  .vertex_count = 3,
                                                  .indices = indices,
                                                  .index_count = counts[i],
                                                  .allocator = allocator},
                                   &error));
        assert_error(error, FH_ERROR_LIMIT, "triangles");
        assert_null(fh_mesh_create(&(fh_mesh_def){.positions = floats,
                                                  .vertex_count = counts[i],
                                                  .indices = indices,
                                                  .index_count = 3,
                                                  .allocator = allocator},
                                   &error));
        assert_error(error, FH_ERROR_LIMIT, "vertices");
    }
    const uint32_t sides[][2] = {
        {8194, 8193}, {65536, 65536}, {UINT32_MAX, UINT32_MAX}, {2, FH_MAX_GRID_SIDE + 1}};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        assert_null(fh_mesh_create_grid(&(fh_grid_def){.heights = floats,
                                                       .columns = sides[i][0],
                                                       .rows = sides[i][1],
                                                       .allocator = allocator},
                                        &error));
        assert_error(error, FH_ERROR_LIMIT, "");
    }
    assert_int_equal(account.requests, 0);
}

/* Every triangle is level, at y = 0, and has the origin on it. */
static void assert_pile_is_answered(builder list, double bytes_a_triangle) {
    ledger account = {.byte_cap = BYTES_A_TRIANGLE_WHILE_BUILDING * list.count};
    fh_mesh_def def = builder_def(&list);
    def.allocator = ledger_allocator(&account);
    fh_error error;
    fh_mesh *mesh = fh_mesh_create(&def, &error);
    assert_error(error, FH_OK, "");
    assert_at_most((double)account.bytes / (double)list.count, bytes_a_triangle);

    const fh_capsule above = ball_at(v3(0, 2, 0), 1);
    const fh_vec3 down = {0, -1, 0};
    fh_hit hit;
    assert_true(fh_mesh_ground(mesh, above.a, 9, &hit) && hit.triangle == 0 && hit.distance == 2);
    assert_true(fh_mesh_raycast(mesh, above.a, down, 9, &hit) && hit.triangle == 0 &&
                hit.distance == 2);
    assert_true(fh_mesh_closest(mesh, above.a, 9, &hit) && hit.triangle == 0 && hit.distance == 2);
    assert_true(fh_mesh_sweep(mesh, above, down, 9, &hit) && hit.triangle == 0 &&
                hit.distance == 1);
    uint32_t first;
    fh_contact deepest;
    assert_true(fh_mesh_locate(mesh, 0, 0, &first, 1) == list.count && first == 0);
    assert_true(fh_mesh_overlap_sphere(mesh, (fh_sphere){above.a, 3}, &deepest, 1) == list.count &&
                deepest.triangle == 0);
    fh_mesh_destroy(mesh);
    builder_free(&list);
}

TEST(a_million_copies_of_one_triangle) {
    builder list = {0};
    for (int i = 0; i < MILLION; i++) {
        builder_triangle(&list, v3(-1, 0, -1), v3(0, 0, 2), v3(1, 0, -1));
    }
    assert_pile_is_answered(list, BYTES_A_PAIRED_TRIANGLE);
}

static fh_vec3 on_rim(double turns) {
    return v3(1000 * cos(2 * PI * turns), 0, 1000 * sin(2 * PI * turns));
}

TEST(a_million_slivers_through_one_point) {
    builder list = {0};
    for (int i = 0; i < MILLION; i++) {
        const double turns = (double)i / MILLION;
        builder_triangle(&list, on_rim(turns + 0.5), on_rim(turns - 1e-6), on_rim(turns + 1e-6));
    }
    assert_pile_is_answered(list, BYTES_A_LONE_TRIANGLE);
}

TEST(a_fan_of_slivers) {
    enum { BLADES = 100000 };
    builder list = {0};
    for (int i = 0; i < BLADES; i++) {
        builder_triangle(&list, v3(0, 0, 0), on_rim((double)i / BLADES),
                         on_rim((i + 1.0) / BLADES));
    }
    assert_pile_is_answered(list, BYTES_A_PAIRED_TRIANGLE);
}

TEST(a_grid_of_the_longest_side) {
    uint16_t *heights = calloc(2 * (size_t)FH_MAX_GRID_SIDE, sizeof *heights);
    const float last = FH_MAX_GRID_SIDE - 1;
    for (int along_z = 0; along_z < 2; along_z++) {
        fh_mesh *grid = checked_grid(&(fh_grid_def){.heights16 = heights,
                                                    .columns = along_z ? 2 : FH_MAX_GRID_SIDE,
                                                    .rows = along_z ? FH_MAX_GRID_SIDE : 2});
        const fh_vec3 end = along_z ? v3(0.5, 0, last - 0.5) : v3(last - 0.5, 0, 0.5);
        fh_hit hit;
        assert_true(fh_mesh_ground(grid, end, 0, &hit) && hit.triangle / 2 == FH_MAX_GRID_SIDE - 2);
        assert_true(fh_mesh_raycast(grid, v3(0.5, 1, 0.5),
                                    narrow(dsub(widen(end), dv(0.5, 1, 0.5))), INFINITY, &hit));
        assert_vec_near(hit.point, widen(end), 0);
        fh_mesh_destroy(grid);
    }
    free(heights);
}

/* In one heap, and then in a sorted row: the two orders that unbalance a tree. */
TEST(a_hundred_thousand_colliders) {
    enum { COUNT = 100000 };
    static fh_collider handles[COUNT];
    fh_world *world = fh_world_create(NULL, NULL);
    for (int i = 0; i < COUNT; i++) {
        handles[i] = fh_world_add_box(world, (fh_aabb){{0, 0, 0}, {1, 1, 1}}, NULL, NULL);
    }
    fh_hit hit;
    assert_int_equal(fh_world_overlap_colliders(world, ball_at(v3(0, 0, 0), 1), NULL, NULL, 0),
                     COUNT);
    assert_true(fh_world_ground(world, v3(0, 2, 0), 9, NULL, &hit) && hit.collider == handles[0]);
    for (int i = 0; i < COUNT; i++) {
        assert_true(fh_world_teleport(world, handles[i], (fh_pose){.position = v3(2 * i, 0, 0)}));
    }
    for (int i = 0; i < COUNT; i++) {
        assert_true(fh_world_raycast(world, v3(-1, 0.5, 0.5), v3(1, 0, 0), INFINITY, NULL, &hit) &&
                    hit.collider == handles[i]);
        assert_true(fh_world_ground(world, v3(2 * i, 2, 0), 9, NULL, &hit) &&
                    hit.collider == handles[i]);
        assert_true(fh_world_remove(world, handles[i]));
    }
    fh_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sizes_past_the_limits_are_refused_before_any_work),
        cmocka_unit_test(a_million_copies_of_one_triangle),
        cmocka_unit_test(a_million_slivers_through_one_point),
        cmocka_unit_test(a_fan_of_slivers),
        cmocka_unit_test(a_grid_of_the_longest_side),
        cmocka_unit_test(a_hundred_thousand_colliders),
    };
    return cmocka_run_group_tests(tests, cap_processor_time, NULL);
}
