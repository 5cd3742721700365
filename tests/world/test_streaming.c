/* Reserving room in a world, and moving its origin. */
#include "support/check.h"
#include "support/ledger.h"
#include "support/random.h"

#include <foothold/world.h>

static const fh_aabb crate = {{-1, -1, -1}, {1, 1, 1}};

static fh_collider add_crate(fh_world *world, uint64_t id, fh_vec3 position) {
    const fh_collider_def def = {.pose.position = position, .id = id};
    const fh_collider handle = fh_world_add_box(world, crate, &def, NULL);
    assert_that(handle != 0);
    return handle;
}

TEST(no_add_allocates_within_the_reserve) {
    enum { COUNT = 333 };
    ledger account = {0};
    fh_world *world =
        fh_world_create(&(fh_world_def){.allocator = ledger_allocator(&account)}, NULL);
    const fh_collider first = add_crate(world, 1, v3(0, 0, 0));
    assert_true(fh_world_reserve(world, COUNT, NULL) && fh_world_find(world, 1) == first);
    const size_t requests = account.requests;
    for (uint32_t id = 2; id < 3 * COUNT; id++) {
        assert_that(id <= COUNT || fh_world_remove(world, fh_world_find(world, id - COUNT)));
        const fh_collider added = add_crate(world, id, v3(3 * id, 0, 0));
        fh_hit hit;
        assert_that(fh_world_ground(world, v3(3 * id, 5, 0), 9, NULL, &hit));
        assert_that(hit.collider == added);
    }
    assert_true(fh_world_reserve(world, 0, NULL) && fh_world_reserve(world, COUNT, NULL));
    assert_true(fh_world_shift(world, v3(1, 2, 3), NULL));
    assert_int_equal(account.requests, requests);
    add_crate(world, 1, v3(0, 0, 0));
    assert_int_equal(fh_world_colliders(world, NULL, 0), COUNT + 1);
    fh_world_destroy(world);
    assert_int_equal(account.bytes, 0);
}

TEST(a_reserve_that_fails_changes_nothing) {
    ledger account = {0};
    fh_world *world =
        fh_world_create(&(fh_world_def){.allocator = ledger_allocator(&account)}, NULL);
    const fh_collider first = add_crate(world, 1, v3(0, 0, 0));
    const size_t bytes = account.bytes;
    fh_error error;
    assert_false(fh_world_reserve(NULL, 1, &error));
    assert_error(error, FH_ERROR_ARGUMENT, "world is NULL");
    assert_false(fh_world_reserve(world, FH_MAX_COLLIDERS + (size_t)1, &error));
    assert_error(error, FH_ERROR_LIMIT, "FH_MAX_COLLIDERS");
    size_t failing = 0;
    do {
        assert_that(account.bytes == bytes && fh_world_find(world, 1) == first);
        account.failing_request = account.requests + ++failing;
    } while (!fh_world_reserve(world, 100, &error) && error.status == FH_ERROR_MEMORY);
    assert_that(failing > 2 && error.status == FH_OK);
    fh_world_destroy(world);
}

static fh_vec3 sum_in_floats(fh_vec3 a, fh_vec3 b) {
    return narrow(dadd(widen(a), widen(b)));
}

/* Boxes, capsules and grids, of which some have moved, and some are disabled as the shift comes. */
static fh_world *scattered_world(const fh_mesh *grid, fh_vec3 offset, bool shifts) {
    enum { COUNT = 90 };
    fh_world *world = fh_world_create(NULL, NULL);
    fh_collider handles[COUNT];
    rng random = {5};
    for (int i = 0; i < COUNT; i++) {
        fh_pose pose = {.position = narrow(random_near(&random, dv(0, 0, 0), 10))};
        pose.rotation = i % 2 == 0 ? random_rotation(&random) : pose.rotation;
        pose.position = i == 5 ? v3(0, 0, 0) : pose.position;
        pose.position = shifts ? pose.position : sum_in_floats(pose.position, offset);
        const fh_collider_def def = {.pose = pose};
        const fh_capsule capsule = {{0, 0, 0}, {0, 2, 0}, 0.5f};
        handles[i] = i % 3 == 0   ? fh_world_add_box(world, crate, i % 4 == 0 ? NULL : &def, NULL)
                     : i % 3 == 1 ? fh_world_add_capsule(world, capsule, &def, NULL)
                                  : fh_world_add_mesh(world, grid, &def, NULL);
        assert_that(i % 4 != 0 || fh_world_move(world, handles[i], pose, 0.1f));
        assert_that(fh_world_set_enabled(world, handles[i], i % 7 != 0));
    }
    assert_that(!shifts || fh_world_shift(world, offset, NULL));
    for (int i = 0; i < COUNT; i += 14) {
        assert_that(fh_world_set_enabled(world, handles[i], true));
    }
    return world;
}

TEST(a_shifted_world_answers_as_one_that_was_built_there) {
    const float heights[4] = {0, 0.5f, 1, 0};
    const fh_grid_def def = {.heights = heights, .columns = 2, .rows = 2, .scale = {4, 1, 4}};
    fh_mesh *grid = fh_mesh_create_grid(&def, NULL);
    const fh_vec3 offset = {1000.3f, -70.1f, 0.7f};
    fh_world *worlds[2] = {scattered_world(grid, offset, true),
                           scattered_world(grid, offset, false)};
    rng random = {6};
    int found = 0;
    for (int i = 0; i < 2000; i++) {
        const fh_vec3 from = narrow(random_near(&random, widen(offset), 11));
        const fh_vec3 direction = narrow(random_direction(&random));
        fh_hit hits[2] = {{.collider = 0}, {.collider = 0}};
        for (int k = 0; k < 2; k++) {
            found += i % 2 == 0 ? fh_world_ground(worlds[k], from, 30, NULL, &hits[k])
                                : fh_world_raycast(worlds[k], from, direction, 30, NULL, &hits[k]);
        }
        assert_that(hits[0].collider == hits[1].collider);
        assert_vec_near(hits[0].point, widen(hits[1].point), 0);
    }
    assert_at_least(found, 500);
    fh_world_destroy(worlds[0]);
    fh_world_destroy(worlds[1]);
    fh_mesh_destroy(grid);
}

TEST(a_shift_past_the_limit_changes_nothing) {
    const float far = 0.75f * FH_MAX_COORDINATE;
    fh_world *world = fh_world_create(NULL, NULL);
    const fh_collider first = add_crate(world, 1, v3(0, 0, 0));
    const fh_collider_def long_def = {.id = 2};
    const fh_aabb beam = {{0, 5, 5}, {far, 6, 6}};
    assert_true(fh_world_set_enabled(world, fh_world_add_box(world, beam, &long_def, NULL), false));
    assert_true(fh_world_move(world, add_crate(world, 3, v3(0, 0, far)), (fh_pose){0}, 1));

    fh_error error;
    assert_false(fh_world_shift(world, v3(far, 0, 0), &error));
    assert_error(error, FH_ERROR_LIMIT, "(id 2)");
    assert_false(fh_world_shift(world, v3(0, 0, far), &error));
    assert_error(error, FH_ERROR_LIMIT, "(id 3)");
    assert_false(fh_world_shift(world, v3(0, -FLT_MAX, 0), &error));
    assert_error(error, FH_ERROR_LIMIT, "(id 1)");
    assert_false(fh_world_shift(world, v3(0, NAN, 0), &error));
    assert_error(error, FH_ERROR_ARGUMENT, "offset is not finite");
    assert_false(fh_world_shift(NULL, v3(0, 0, 0), &error));
    assert_error(error, FH_ERROR_ARGUMENT, "world is NULL");

    fh_hit hit;
    assert_true(fh_world_ground(world, v3(0, 3, 0), 9, NULL, &hit) && hit.collider == first);
    assert_vec_near(hit.point, dv(0, 1, 0), 0);
    fh_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_add_allocates_within_the_reserve),
        cmocka_unit_test(a_reserve_that_fails_changes_nothing),
        cmocka_unit_test(a_shifted_world_answers_as_one_that_was_built_there),
        cmocka_unit_test(a_shift_past_the_limit_changes_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
