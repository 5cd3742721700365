#include "support/judge.h"
#include "support/model.h"

static void forget_collider(answers *given) {
    maybe_hit *hits[] = {&given->ground, &given->ray, &given->sweep};
    for (size_t i = 0; i < COUNT_OF(hits); i++) {
        hits[i]->hit.collider = hits[i]->found ? 0 : hits[i]->hit.collider;
    }
    for (size_t i = 0; i < given->contact_count; i++) {
        given->contacts[i].collider = 0;
    }
    given->collider_count = given->in_box_count = given->located_count = 0;
    given->closest = blank_answers().closest;
}

TEST(a_mesh_left_in_place_answers_as_it_does_alone_to_the_bit) {
    rng random = {1};
    for (int i = 0; i < SCENERY_COUNT * SETTING_COUNT; i++) {
        const setting where = settings[i % SETTING_COUNT];
        builder list = make_scenery(&random, i / SETTING_COUNT, where);
        fh_mesh *mesh = builder_mesh(&list, where.up);
        fh_world *world = fh_world_create(&(fh_world_def){.up = where.up}, NULL);
        fh_world_add_mesh(world, mesh, NULL, NULL);
        reference scene = reference_of_mesh(&list, NULL, where.up);
        for (int k = 0; k < 150; k++) {
            const query_input query = random_query(&random, &scene, where.unit);
            answers alone = ask_mesh(mesh, where.up, &query);
            answers in_world = ask_world(world, where.up, NULL, &query);
            forget_collider(&alone);
            forget_collider(&in_world);
            assert_same_answers(&alone, &in_world);
            answers_free(&alone);
            answers_free(&in_world);
        }
        reference_free(&scene);
        fh_world_destroy(world);
        fh_mesh_destroy(mesh);
        builder_free(&list);
    }
}

/* None, upright, tilted by next to nothing, on its side, upside down, and any. */
static fh_quat rotation_of_kind(rng *random, int kind, fh_up up) {
    const fh_quat kinds[] = {
        {0, 0, 0, 0},     quat_about(up_axis(up), random_between(random, 0, 7)),
        {1e-6f, 0, 0, 1}, {1, 0, 0, 1},
        {-1, 0, 0, 1},    {1, 0, 0, 0}};
    return kind < (int)COUNT_OF(kinds) ? kinds[kind] : random_rotation(random);
}

TEST(a_transformed_mesh_answers_as_its_triangles_transformed_by_hand) {
    rng random = {2};
    asset assets[ASSET_COUNT];
    make_assets(&random, 1, assets);
    for (int i = 0; i < 8 * ASSET_COUNT * SETTING_COUNT; i++) {
        const setting where = settings[i % SETTING_COUNT];
        entry item = {.source = &assets[i / SETTING_COUNT % ASSET_COUNT], .def.material = 9};
        item.def.pose = (fh_pose){
            where.offset, rotation_of_kind(&random, i / (SETTING_COUNT * ASSET_COUNT), where.up)};
        item.def.scale = (float)(where.unit * (i % 2 ? 1 : random_magnitude(&random, 0.3, 3)));
        model mirror = model_create(where.up);
        assert_true(model_add(&mirror, item));
        reference scene = model_reference(&mirror, NULL);
        for (int k = 0; k < 30; k++) {
            const query_input query = random_query(&random, &scene, where.unit);
            judge_world(&scene, mirror.world, NULL, &query);
        }
        reference_free(&scene);
        model_free(&mirror);
    }
    assets_free(assets);
}

TEST(a_closed_mesh_is_watertight_however_it_is_transformed) {
    rng random = {3};
    builder list = make_boulder(&random, 5);
    fh_mesh *mesh = builder_mesh(&list, FH_UP_Y);
    fh_world *world = fh_world_create(NULL, NULL);
    const fh_collider boulder =
        fh_world_add_mesh(world, mesh, &(fh_collider_def){.scale = 1.7f}, NULL);
    for (int i = 0; i < 30000; i++) {
        const fh_pose pose = {settings[i % SETTING_COUNT].offset,
                              rotation_of_kind(&random, i % 8, FH_UP_Y)};
        assert_true(fh_world_teleport(world, boulder, pose));
        const dvec corner =
            dtransform(pose, 1.7f, widen(list.triangles[random_below(&random, list.count)].a));
        const dvec offset = dsub(corner, widen(pose.position));
        assert_true(fh_world_raycast(world, pose.position, narrow(offset), INFINITY, NULL, NULL));
        if (hypot(offset.x, offset.z) < 5) {
            assert_true(fh_world_ground(world, v3(corner.x, pose.position.y, corner.z), INFINITY,
                                        NULL, NULL));
        }
    }
    fh_world_destroy(world);
    fh_mesh_destroy(mesh);
    builder_free(&list);
}

TEST(a_world_never_turns_a_mesh_to_its_up) {
    builder list = {0};
    builder_floor(&list, 2, 5);
    builder_adopt(&list, (setting){.unit = 1, .up = FH_UP_Z});
    fh_mesh *mesh = builder_mesh(&list, FH_UP_Z);
    fh_world *world = fh_world_create(NULL, NULL);
    const fh_collider added = fh_world_add_mesh(world, mesh, NULL, NULL);
    fh_hit hit;
    assert_false(fh_world_ground(world, v3(1, 9, 1), INFINITY, NULL, &hit));
    assert_true(
        fh_world_teleport(world, added, (fh_pose){.rotation = quat_about(dv(1, 0, 0), -PI / 2)}));
    assert_true(fh_world_ground(world, v3(1, FLT_MAX, 1), INFINITY, NULL, &hit));
    assert_near(hit.point.y, 2, ulps(1, 2));
    fh_world_destroy(world);
    fh_mesh_destroy(mesh);
    builder_free(&list);
}

TEST(the_defs_material_is_for_a_mesh_that_has_none) {
    static const float level[4];
    fh_mesh *grid = checked_grid(&(fh_grid_def){.heights = level, .columns = 2, .rows = 2});
    fh_world *world = fh_world_create(NULL, NULL);
    fh_world_add_mesh(world, grid, &(fh_collider_def){.material = 9}, NULL);
    fh_hit hit;
    assert_true(fh_world_ground(world, v3(0.5, 1, 0.5), 2, NULL, &hit) && hit.material == 9);
    assert_true(fh_mesh_set_materials(grid, 0, 0, 1, 1, (const uint16_t[]){0}, NULL));
    assert_true(fh_world_ground(world, v3(0.5, 1, 0.5), 2, NULL, &hit) && hit.material == 0);
    fh_world_destroy(world);
    fh_mesh_destroy(grid);
}

TEST(no_miss_on_a_tile_seam) {
    enum { CELLS = 7, TILES = 20 };
    static const uint16_t level[(CELLS + 1) * (CELLS + 1)];
    fh_grid_def def = {
        .heights16 = level, .columns = CELLS + 1, .rows = CELLS + 1, .scale = {0.3f, 1, 0.3f}};
    const fh_collider_def turned = {.pose = {{100, 1, -7}, quat_about(dv(0, 1, 0), 0.3)}};
    fh_world *world = fh_world_create(NULL, NULL);
    fh_mesh *tiles[TILES];
    for (int i = 0; i < TILES; i++, def.first_column += CELLS) {
        tiles[i] = checked_grid(&def);
        fh_world_add_mesh(world, tiles[i], &turned, NULL);
    }
    rng random = {4};
    for (int i = 0; i < 20000; i++) {
        const double seam = fh_mesh_describe(tiles[1 + i % (TILES - 1)]).bounds.min.x;
        const dvec point = dtransform(turned.pose, 1, dv(seam, 0, random_between(&random, 0.1, 2)));
        const fh_vec3 eye = narrow(random_near(&random, dmove(point, dv(0, 1, 0), 3), 2));
        assert_true(fh_world_ground(world, narrow(point), 0, NULL, NULL));
        assert_true(
            fh_world_raycast(world, eye, narrow(dsub(point, widen(eye))), INFINITY, NULL, NULL));
    }
    fh_world_destroy(world);
    for (int i = 0; i < TILES; i++) {
        fh_mesh_destroy(tiles[i]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mesh_left_in_place_answers_as_it_does_alone_to_the_bit),
        cmocka_unit_test(a_transformed_mesh_answers_as_its_triangles_transformed_by_hand),
        cmocka_unit_test(a_closed_mesh_is_watertight_however_it_is_transformed),
        cmocka_unit_test(a_world_never_turns_a_mesh_to_its_up),
        cmocka_unit_test(the_defs_material_is_for_a_mesh_that_has_none),
        cmocka_unit_test(no_miss_on_a_tile_seam),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
