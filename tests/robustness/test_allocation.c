/* Fails each allocation of each function in turn: an error, no leak, and nothing changed. */
#include "robustness/town.h"
#include "support/judge.h"
#include "support/ledger.h"
#include "support/model.h"
#include "support/polyhedron.h"

#include <stdlib.h>

typedef fh_mesh *mesh_maker(const fh_mesh_def *def, fh_error *error);

/* Exactly one of the two defs is given. */
static void fail_each_in_creating(mesh_maker *make, fh_mesh_def *soup, fh_grid_def *grid) {
    for (size_t failing = 1;; failing++) {
        ledger account = {.failing_request = failing};
        *(soup != NULL ? &soup->allocator : &grid->allocator) = ledger_allocator(&account);
        fh_error error;
        fh_mesh *mesh = soup != NULL ? make(soup, &error) : fh_mesh_create_grid(grid, &error);
        assert_that((mesh == NULL) == (account.refusals > 0));
        assert_error(error, mesh == NULL ? FH_ERROR_MEMORY : FH_OK, mesh == NULL ? "memory" : "");
        fh_mesh_destroy(mesh);
        assert_int_equal(account.blocks, 0);
        if (account.refusals == 0) {
            assert_true(failing > 1);
            return;
        }
    }
}

static void fail_each_for_soup(builder list) {
    fh_mesh_def def = builder_def(&list);
    fail_each_in_creating(fh_mesh_create, &def, NULL);
    builder_free(&list);
}

TEST(creating_a_soup) {
    rng random = {1};
    fail_each_for_soup((builder){0});
    fail_each_for_soup(make_clutter(&random, 1));
    fail_each_for_soup(make_clutter(&random, 4000));
    for (int kind = 0; kind < SCENERY_COUNT; kind++) {
        fail_each_for_soup(make_scenery(&random, kind, settings[0]));
    }
}

TEST(creating_a_grid) {
    rng random = {2};
    for (int i = 0; i < 12; i++) {
        field ground = make_field(&random, settings[0], i < 6 ? 3 : 50);
        fail_each_in_creating(NULL, NULL, &ground.def);
        field_free(&ground);
    }
}

TEST(creating_a_hull) {
    rng random = {8};
    for (int kind = 0; kind < CLOUD_KINDS; kind++) {
        fh_vec3 *points = cloud_create(&random, (cloud_kind)kind, 200);
        fh_mesh_def def = {.positions = points, .vertex_count = 200};
        fail_each_in_creating(fh_mesh_create_hull, &def, NULL);
        free(points);
    }
}

TEST(giving_a_grid_its_first_materials) {
    static const float level[4];
    const uint16_t hole = FH_HOLE;
    ledger account = {0};
    fh_mesh *grid = checked_grid(&(fh_grid_def){
        .heights = level, .columns = 2, .rows = 2, .allocator = ledger_allocator(&account)});
    const size_t bytes = account.bytes;
    account.failing_request = account.requests + 1;
    fh_error error;
    assert_false(fh_mesh_set_materials(grid, 0, 0, 1, 1, &hole, &error));
    assert_error(error, FH_ERROR_MEMORY, "memory");
    assert_true(fh_mesh_height(grid, 0.5f, 0.5f, NULL));
    assert_that(account.bytes == bytes && fh_mesh_describe(grid).bytes == bytes);

    assert_true(fh_mesh_set_materials(grid, 0, 0, 1, 1, &hole, &error));
    assert_false(fh_mesh_height(grid, 0.5f, 0.5f, NULL));
    assert_int_equal(fh_mesh_describe(grid).bytes, account.bytes);
    fh_mesh_destroy(grid);
    assert_int_equal(account.blocks, 0);
}

static void assert_as_if_nothing_failed(const model *mirror, rng *random) {
    model fresh = model_rebuild(mirror);
    reference scene = model_reference(mirror, NULL);
    assert_described(mirror);
    assert_colliders_listed(mirror);
    for (int i = 0; i < 10; i++) {
        const query_input query = random_query(random, &scene, 1);
        assert_models_agree(mirror, &fresh, (fh_filter){0}, &query);
    }
    reference_free(&scene);
    model_free(&fresh);
}

static void fill_world(model *mirror, const ledger *account, const asset *assets) {
    rng random = {3};
    for (int i = 0; i < 300; i++) {
        entry item = {.kind = (piece_kind)((account->failing_request + (size_t)i) % 3),
                      .source = assets,
                      .box = {{0, 0, 0}, {1, 1, 1}},
                      .capsule.radius = 1};
        item.def.pose.position = narrow(random_near(&random, dv(0, 0, 0), 20));
        item.def.id = i % 2 != 0 ? (uint64_t)i : 0;
        const size_t refusals = account->refusals;
        if (!model_add(mirror, item)) {
            assert_that(account->refusals > refusals);
            assert_as_if_nothing_failed(mirror, &random);
            assert_true(model_add(mirror, item));
        }
    }
    assert_as_if_nothing_failed(mirror, &random);
}

TEST(creating_a_world_and_adding_to_it) {
    asset assets[ASSET_COUNT];
    make_assets(&(rng){4}, 1, assets);
    for (size_t failing = 1, refusals = 1; refusals > 0; failing++) {
        ledger account = {.failing_request = failing};
        fh_error error;
        model mirror = {.world = fh_world_create(
                            &(fh_world_def){.allocator = ledger_allocator(&account)}, &error)};
        assert_error(error, mirror.world == NULL ? FH_ERROR_MEMORY : FH_OK, "");
        if (mirror.world != NULL) {
            fill_world(&mirror, &account, assets);
        }
        model_free(&mirror);
        assert_int_equal(account.blocks, 0);
        refusals = account.refusals;
    }
    assets_free(assets);
}

TEST(a_full_allocator_stops_adding_but_not_changing) {
    ledger account = {.byte_cap = 1 << 18};
    model mirror = {
        .world = fh_world_create(&(fh_world_def){.allocator = ledger_allocator(&account)}, NULL)};
    const entry item = {.kind = PIECE_CAPSULE, .capsule.radius = 1};
    while (model_add(&mirror, item)) {
    }
    fh_error error;
    assert_true(entry_add_to(mirror.world, &item, &error) == 0);
    assert_error(error, FH_ERROR_MEMORY, "memory");
    const size_t requests = account.requests;
    rng random = {5};
    for (size_t i = 0; i < mirror.count; i++) {
        assert_true(model_set_enabled(&mirror, i, false) && model_set_layers(&mirror, i, 2));
        assert_true(model_set_pose(
            &mirror, i, (fh_pose){.position = narrow(random_near(&random, dv(0, 0, 0), 999))}));
        assert_true(model_set_capsule(&mirror, i, ball_at(v3(0, 0, 0), (float)i)));
        assert_true(model_set_surface_velocity(&mirror, i, v3(1, 0, 0)));
        assert_true(model_set_enabled(&mirror, i, true));
        assert_true(i % 2 == 0 || model_remove(&mirror, i));
    }
    assert_int_equal(account.requests, requests);
    assert_as_if_nothing_failed(&mirror, &random);
    model_free(&mirror);
}

TEST(no_query_or_character_call_allocates) {
    static town site;
    ledger account = {0};
    town_create(&site, ledger_allocator(&account));
    const size_t requests = account.requests;
    for (size_t i = 0; i < TOWN_QUERIES; i++) {
        errand job;
        errand_start(&job, &site, i);
        for (size_t call = 0; call < reading_call_count; call++) {
            reading_calls[call].make(&job);
        }
    }
    assert_int_equal(account.requests, requests);
    town_destroy(&site);
    assert_int_equal(account.blocks, 0);
}

TEST(only_a_first_move_allocates_and_its_failure_changes_nothing) {
    ledger account = {0};
    model mirror = {
        .world = fh_world_create(&(fh_world_def){.allocator = ledger_allocator(&account)}, NULL)};
    assert_true(model_add(&mirror, (entry){.kind = PIECE_BOX, .box = {{-2, -1, -2}, {2, 0, 2}}}));
    const size_t blocks = account.blocks;
    const size_t requests = account.requests;
    const fh_pose away = {.position = {9, 0, 0}};
    assert_true(model_move(&mirror, 0, away, 0) &&
                model_set_pose(&mirror, 0, (fh_pose){.position = {0, 0, 0}}));
    assert_false(model_move(&mirror, 0, (fh_pose){.position = {NAN, 0, 0}}, 1));
    assert_int_equal(account.requests, requests);

    account.failing_request = requests + 1;
    assert_false(model_move(&mirror, 0, away, 1));
    assert_as_if_nothing_failed(&mirror, &(rng){6});
    for (int i = 0; i < 40; i++) {
        assert_true(
            model_move(&mirror, 0, (fh_pose){.position = v3(i, 0, 0)}, i % 15 == 14 ? 0 : 1));
        assert_int_equal(account.requests, requests + 2);
    }
    assert_true(model_remove(&mirror, 0));
    assert_int_equal(account.blocks, blocks);
    model_free(&mirror);
}

TEST(swapping_soups_and_grids_does_not_allocate) {
    rng random = {7};
    asset assets[ASSET_COUNT];
    make_assets(&random, 1, assets);
    ledger account = {0};
    model mirror = {
        .world = fh_world_create(&(fh_world_def){.allocator = ledger_allocator(&account)}, NULL)};
    for (int i = 0; i < 64; i++) {
        assert_true(model_add(&mirror, (entry){.kind = PIECE_TRIANGLE,
                                               .source = assets,
                                               .def.pose.position = v3(5 * i, 0, 0)}));
    }
    const size_t requests = account.requests;
    for (size_t source = 0; source < ASSET_COUNT; source++) {
        for (size_t i = 0; i < mirror.count; i++) {
            assert_true(model_set_mesh(&mirror, i, &assets[source]));
        }
        assert_as_if_nothing_failed(&mirror, &random);
    }
    assert_int_equal(account.requests, requests);
    model_free(&mirror);
    assets_free(assets);
}

TEST(nothing_allocates_among_movers_and_bodies) {
    static town site;
    static errand jobs[30];
    ledger account = {0};
    town_create(&site, ledger_allocator(&account));
    town_move(&site, 0);
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        errand_start(&jobs[i], &site, i);
        jobs[i].body.def.body =
            fh_world_add_capsule(site.world, fh_character_capsule(&jobs[i].body), NULL, NULL);
    }
    const size_t requests = account.requests;
    for (int tick = 1; tick < 12; tick++) {
        town_move(&site, tick);
        for (size_t i = 0; i < COUNT_OF(jobs); i++) {
            assert_true(fh_character_step(&jobs[i].body, site.world, &jobs[i].input, 0.1f, NULL));
            assert_true(fh_character_update_body(&jobs[i].body, site.world));
        }
    }
    assert_int_equal(account.requests, requests);
    town_destroy(&site);
    assert_int_equal(account.blocks, 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(creating_a_soup),
        cmocka_unit_test(creating_a_grid),
        cmocka_unit_test(creating_a_hull),
        cmocka_unit_test(giving_a_grid_its_first_materials),
        cmocka_unit_test(creating_a_world_and_adding_to_it),
        cmocka_unit_test(a_full_allocator_stops_adding_but_not_changing),
        cmocka_unit_test(no_query_or_character_call_allocates),
        cmocka_unit_test(only_a_first_move_allocates_and_its_failure_changes_nothing),
        cmocka_unit_test(swapping_soups_and_grids_does_not_allocate),
        cmocka_unit_test(nothing_allocates_among_movers_and_bodies),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
