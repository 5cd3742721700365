/* Adding, changing and removing colliders. */
#include "support/judge.h"
#include "support/ledger.h"
#include "support/model.h"

static const fh_aabb cube = {{-1, -1, -1}, {1, 1, 1}};
static const fh_capsule post = {{0, -1, 0}, {0, 1, 0}, 0.5f};

static float top_at(const fh_world *world, double x) {
    fh_hit hit;
    return fh_world_ground(world, v3(x, FLT_MAX, 0), INFINITY, NULL, &hit) ? hit.point.y
                                                                           : FH_NO_HEIGHT;
}

TEST(no_def_means_the_defaults) {
    fh_error error = {FH_ERROR_LIMIT, "stale"};
    fh_world *world = fh_world_create(NULL, &error);
    assert_error(error, FH_OK, "");
    const fh_collider box = fh_world_add_box(world, cube, NULL, &error);
    fh_collider_def def;
    assert_true(fh_world_describe(world, box, &def) && fh_world_describe(world, box, NULL));
    assert_that(def.scale == 1 && def.layers == 1 && def.material == 0 && !def.sensor &&
                !def.one_way && def.user == NULL);
    assert_near(top_at(world, 0), 1, 0);
    fh_world_destroy(world);
}

TEST(a_world_def_that_makes_no_sense_is_refused_by_name) {
    fh_error error;
    assert_null(fh_world_create(&(fh_world_def){.up = (fh_up)2}, &error));
    assert_error(error, FH_ERROR_ARGUMENT, "up");
    assert_null(fh_world_create(
        &(fh_world_def){.allocator.allocate = ledger_allocator(NULL).allocate}, &error));
    assert_error(error, FH_ERROR_ARGUMENT, "allocator");
}

TEST(scale_then_rotation_then_position) {
    fh_world *world = fh_world_create(NULL, NULL);
    const fh_collider_def def = {.pose = {{100, 10, 0}, {0, 0, 1, 1}}, .scale = 2};
    fh_world_add_box(world, (fh_aabb){{3, 1, -1}, {4, 2, 1}}, &def, NULL);
    assert_near(top_at(world, 97), 18, ulps(1, 18));
    assert_near(top_at(world, 99), FH_NO_HEIGHT, 0);
    fh_world_destroy(world);
}

TEST(a_rotation_may_have_any_length) {
    fh_world *world = fh_world_create(NULL, NULL);
    const fh_collider box = fh_world_add_box(world, (fh_aabb){{0, -1, -1}, {5, 1, 1}}, NULL, NULL);
    const float lengths[] = {FLT_MIN, 1e-25f, -3, 1e25f, FLT_MAX};
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        assert_true(
            fh_world_teleport(world, box, (fh_pose){.rotation = {0, 0, lengths[i], lengths[i]}}));
        assert_near(top_at(world, 0), 5, ulps(1, 5));
    }
    fh_world_destroy(world);
}

TEST(a_capsule_changes_its_shape_in_its_own_space) {
    fh_world *world = fh_world_create(NULL, NULL);
    const fh_collider_def def = {.pose.position = {50, 10, 0}, .scale = 2};
    const fh_collider capsule = fh_world_add_capsule(world, post, &def, NULL);
    assert_near(top_at(world, 50), 13, 0);
    assert_true(fh_world_set_capsule(world, capsule, ball_at(v3(20, 0, 0), 3)));
    assert_near(top_at(world, 50), FH_NO_HEIGHT, 0);
    assert_near(top_at(world, 90), 16, 0);
    assert_false(fh_world_set_capsule(world, fh_world_add_box(world, cube, NULL, NULL), post));
    fh_world_destroy(world);
}

TEST(a_ray_meets_an_edit_that_enlarged_a_grid) {
    static const float level[9];
    fh_mesh *grid = checked_grid(&(fh_grid_def){.heights = level, .columns = 3, .rows = 3});
    fh_world *world = fh_world_create(NULL, NULL);
    fh_world_add_mesh(world, grid, NULL, NULL);
    assert_true(fh_mesh_set_heights(grid, 1, 1, 1, 1, (const float[]){100}, NULL));
    fh_hit hit;
    assert_true(fh_world_raycast(world, v3(-10, 50, 1), v3(1, 0, 0), 20, NULL, &hit));
    assert_near(hit.distance, 10.5, ulps(1, 10));
    fh_world_destroy(world);
    fh_mesh_destroy(grid);
}

static void assert_names_nothing(fh_world *world, fh_collider handle) {
    fh_collider_def def = {.material = 77};
    assert_false(fh_world_describe(world, handle, &def) || def.material != 77);
    assert_false(fh_world_teleport(world, handle, (fh_pose){.position = {0, 9, 0}}));
    assert_false(fh_world_move(world, handle, (fh_pose){.position = {0, 9, 0}}, 1));
    assert_false(fh_world_set_box(world, handle, cube));
    assert_false(fh_world_set_surface_velocity(world, handle, v3(1, 0, 0)));
    assert_false(fh_world_set_capsule(world, handle, ball_at(v3(0, 0, 0), 9)));
    assert_false(fh_world_set_layers(world, handle, 2) ||
                 fh_world_set_enabled(world, handle, false));
    assert_false(fh_world_remove(world, handle));
}

TEST(a_stale_handle_never_names_another) {
    enum { PAST_16_BITS = 70000 };
    fh_world *world = fh_world_create(NULL, NULL);
    const fh_collider first = fh_world_add_capsule(world, post, NULL, NULL);
    fh_collider last = first;
    for (int i = 0; i < PAST_16_BITS; i++) {
        const fh_collider stale = last;
        assert_true(fh_world_remove(world, stale));
        last = fh_world_add_capsule(world, post, NULL, NULL);
        assert_names_nothing(world, first);
        assert_names_nothing(world, stale);
    }
    assert_near(top_at(world, 0), 1.5, 0);
    fh_world_destroy(world);
}

TEST(zero_and_made_up_handles_name_nothing) {
    fh_world *world = fh_world_create(NULL, NULL);
    assert_names_nothing(world, 0);
    const fh_collider real = fh_world_add_capsule(world, post, NULL, NULL);
    for (int bit = 0; bit < 64; bit++) {
        assert_names_nothing(world, real ^ (UINT64_C(1) << bit));
    }
    assert_names_nothing(NULL, real);
    assert_true(fh_world_remove(world, real));
    assert_names_nothing(world, 0);
    assert_names_nothing(world, UINT64_MAX);
    fh_world_destroy(world);
    fh_world_destroy(NULL);
}

static void assert_refused(entry item, fh_status status, const char *cause) {
    fh_world *world = fh_world_create(NULL, NULL);
    fh_error error;
    assert_that(entry_add_to(world, &item, &error) == 0 && entry_add_to(world, &item, NULL) == 0);
    assert_error(error, status, cause);
    assert_near(top_at(world, 0), FH_NO_HEIGHT, 0);
    fh_world_destroy(world);
}

TEST(a_def_that_makes_no_sense_is_refused_by_name) {
    const entry good = {.kind = PIECE_BOX, .box = cube};
    entry bad = good;
    for (size_t way = 0; spoil(&bad.def.pose, sizeof(fh_pose), way); way++, bad = good) {
        assert_refused(bad, FH_ERROR_ARGUMENT, way < 9 ? "position" : "rotation");
    }
    for (size_t way = 0; spoil(&bad.def.scale, sizeof(float), way); way++) {
        assert_refused(bad, FH_ERROR_ARGUMENT, "scale");
    }
    bad.def.scale = -1;
    assert_refused(bad, FH_ERROR_ARGUMENT, "scale");
}

TEST(a_shape_that_makes_no_sense_is_refused_by_name) {
    entry bad = {.kind = PIECE_BOX, .box = cube, .capsule = post};
    for (size_t way = 0; spoil(&bad.box, sizeof(fh_aabb), way); way++, bad.box = cube) {
        assert_refused(bad, FH_ERROR_ARGUMENT, "box");
    }
    bad.box.min.z = 2;
    assert_refused(bad, FH_ERROR_ARGUMENT, "box");
    bad.kind = PIECE_CAPSULE;
    for (size_t way = 0; spoil(&bad.capsule, sizeof(fh_capsule), way); way++, bad.capsule = post) {
        assert_refused(bad, FH_ERROR_ARGUMENT, "capsule");
    }
    bad.capsule.radius = -1;
    assert_refused(bad, FH_ERROR_ARGUMENT, "radius");
    assert_refused((entry){.kind = PIECE_TRIANGLE, .source = &(asset){.mesh = NULL}},
                   FH_ERROR_ARGUMENT, "mesh");

    fh_error error;
    assert_true(fh_world_add_box(NULL, cube, NULL, &error) == 0);
    assert_error(error, FH_ERROR_ARGUMENT, "world");
}

TEST(a_shape_past_the_coordinate_limit_is_refused) {
    assert_refused((entry){.kind = PIECE_BOX, .box = {{0, 0, 0}, {2e12f, 1, 1}}, .def.scale = 0.1f},
                   FH_ERROR_LIMIT, "");
    assert_refused((entry){.kind = PIECE_BOX, .box = cube, .def.scale = FLT_MAX}, FH_ERROR_LIMIT,
                   "");
    assert_refused((entry){.kind = PIECE_BOX, .box = cube, .def.pose.position.z = -2e12f},
                   FH_ERROR_LIMIT, "");
    assert_refused((entry){.kind = PIECE_CAPSULE, .capsule.radius = 2e12f}, FH_ERROR_LIMIT, "");
}

TEST(a_change_that_is_refused_changes_nothing) {
    model mirror = model_create(FH_UP_Y);
    assert_true(model_add(&mirror, (entry){.kind = PIECE_CAPSULE, .capsule = post}));
    fh_pose pose = {.position.y = 5};
    for (size_t way = 0; spoil(&pose, sizeof pose, way); way++, pose = (fh_pose){.position.y = 5}) {
        assert_false(model_set_pose(&mirror, 0, pose));
    }
    fh_capsule capsule = post;
    for (size_t way = 0; spoil(&capsule, sizeof capsule, way); way++, capsule = post) {
        assert_false(model_set_capsule(&mirror, 0, capsule));
    }
    assert_false(model_set_pose(&mirror, 0, (fh_pose){.position.x = 2e12f}));
    assert_false(model_set_capsule(&mirror, 0, ball_at(post.a, -1)) ||
                 model_set_capsule(&mirror, 0, ball_at(post.a, 2e12f)));
    assert_described(&mirror);
    assert_near(top_at(mirror.world, 0), 1.5, 0);
    model_free(&mirror);
}

TEST(memory_does_not_grow_as_colliders_come_and_go) {
    ledger account = {0};
    fh_world *world =
        fh_world_create(&(fh_world_def){.allocator = ledger_allocator(&account)}, NULL);
    fh_collider handles[100] = {0};
    size_t requests = 0;
    for (size_t i = 0; i < 100 * COUNT_OF(handles); i++) {
        fh_collider *handle = &handles[i * 37 % COUNT_OF(handles)];
        fh_world_remove(world, *handle);
        *handle =
            fh_world_add_box(world, cube, &(fh_collider_def){.pose.position.x = (float)i}, NULL);
        requests = i < COUNT_OF(handles) ? account.requests : requests;
    }
    assert_that(requests > 0 && account.requests == requests);
    fh_world_destroy(world);
    assert_int_equal(account.blocks, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(no_def_means_the_defaults),
        cmocka_unit_test(a_world_def_that_makes_no_sense_is_refused_by_name),
        cmocka_unit_test(scale_then_rotation_then_position),
        cmocka_unit_test(a_rotation_may_have_any_length),
        cmocka_unit_test(a_capsule_changes_its_shape_in_its_own_space),
        cmocka_unit_test(a_ray_meets_an_edit_that_enlarged_a_grid),
        cmocka_unit_test(a_stale_handle_never_names_another),
        cmocka_unit_test(zero_and_made_up_handles_name_nothing),
        cmocka_unit_test(a_def_that_makes_no_sense_is_refused_by_name),
        cmocka_unit_test(a_shape_that_makes_no_sense_is_refused_by_name),
        cmocka_unit_test(a_shape_past_the_coordinate_limit_is_refused),
        cmocka_unit_test(a_change_that_is_refused_changes_nothing),
        cmocka_unit_test(memory_does_not_grow_as_colliders_come_and_go),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
