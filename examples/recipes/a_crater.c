#include "shown.h"

#include "support/check.h"

#define SIZE 40

/* From just above the expected ground, where stale bounds would hide a pit. */
static void check_ground(const fh_world *world, float x, float z, float expected) {
    fh_hit hit;
    assert_true(fh_world_ground(world, (fh_vec3){x, expected + 0.1f, z}, 0.2f, NULL, &hit));
    assert_near(hit.point.y, expected, 1e-6);
}

TEST(craters_are_bowls_also_at_the_border) {
    static const float flat[SIZE * SIZE] = {0};
    const fh_grid_def def = {.heights = flat, .columns = SIZE, .rows = SIZE};
    fh_mesh *grid = fh_mesh_create_grid(&def, NULL);
    fh_world *world = fh_world_create(NULL, NULL);
    assert_true(fh_world_add_mesh(world, grid, NULL, NULL));

    assert_true(dig_crater(grid, SIZE, 20, 15, 8, NULL));
    check_ground(world, 20, 15, -8);
    check_ground(world, 24, 15, -6);
    check_ground(world, 20, 23, 0);

    assert_true(dig_crater(grid, SIZE, 1, SIZE - 1, 2, NULL));
    check_ground(world, 1, SIZE - 1, -2);
    check_ground(world, 1, SIZE - 5, -1.5f);
    fh_world_destroy(world);
    fh_mesh_destroy(grid);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(craters_are_bowls_also_at_the_border),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
