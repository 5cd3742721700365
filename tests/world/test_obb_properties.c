/* Box sweeps and overlaps against the oracle, on random worlds and on real levels. */
#include "support/judge.h"
#include "support/judge_obb.h"
#include "support/levels.h"
#include "support/model.h"

static entry random_collider(rng *random, setting where, const asset *assets) {
    const dvec corner = random_near(random, dv(0, 0, 0), 2 * where.unit);
    const dvec opposite = random_near(random, dv(0, 0, 0), 2 * where.unit);
    entry item = {.box = {narrow(dlower(corner, opposite)), narrow(dupper(corner, opposite))},
                  .capsule = {narrow(corner), narrow(opposite), 0}};
    item.kind = (piece_kind)random_below(random, 3);
    item.source = &assets[random_below(random, ASSET_COUNT)];
    item.capsule.radius = (float)(where.unit * random_magnitude(random, 0.05, 2));
    if (random_chance(random, 0.15)) {
        item.box.max.y = item.box.min.y;
    }
    item.def.pose.position = narrow(random_near(random, widen(where.offset), 20 * where.unit));
    if (random_chance(random, 0.6)) {
        item.def.pose.rotation = random_rotation(random);
    }
    item.def.scale = random_chance(random, 0.5) ? 0 : (float)random_magnitude(random, 0.3, 2);
    if (random_chance(random, 0.5)) {
        item.def.axis_scale = random_axis_scale(random, 3, item.kind == PIECE_CAPSULE);
    }
    item.def.layers = random_chance(random, 0.15) ? 2 : 0;
    item.def.material = (uint16_t)random_bits(random);
    return item;
}

/* After a hit, it goes on along the surface from where the sweep ended. Returns how many hit. */
static int judge_slide(const reference *scene, const fh_world *world, const fh_filter *filter,
                       obb_input input) {
    int hits = 0;
    fh_hit hit;
    while (hits < 3 && judge_obb(scene, world, filter, &input, &hit)) {
        hits++;
        const dvec heading = dunit(widen(input.direction));
        const dvec along = dmove(heading, widen(hit.normal), -ddot(heading, widen(hit.normal)));
        if (hit.started_inside || dlength(along) < 0.01) {
            break;
        }
        input.box.center = narrow(dmove(widen(input.box.center), heading, hit.distance));
        input.direction = narrow(along);
    }
    return hits;
}

static void judge_random_world(setting where, uint64_t seed) {
    enum { COLLIDERS = 18, QUERIES = 25 };
    rng random = {seed};
    asset assets[ASSET_COUNT];
    make_assets(&random, where.unit, assets);
    model mirror = model_create(where.up);
    for (size_t i = 0; i < COLLIDERS; i++) {
        assert_true(model_add(&mirror, random_collider(&random, where, assets)));
        if (i % 3 == 0) {
            const fh_pose pose = random_collider(&random, where, assets).def.pose;
            assert_true(model_move(&mirror, i, pose, 0.02f));
        }
    }
    const fh_filter filter = {.skip_layers = seed % 2 == 0 ? 0 : 2};
    reference scene = model_reference(&mirror, &filter);
    int hits = 0;
    for (size_t i = 0; i < COLLIDERS; i++) {
        reference target =
            model_reference(&(model){.entries = &mirror.entries[i], .count = 1}, NULL);
        for (int j = 0; j < QUERIES; j++) {
            const query_input query = random_query(&random, &target, where.unit);
            hits += judge_slide(&scene, mirror.world, &filter,
                                random_obb_input(&random, &query, where.unit));
        }
        reference_free(&target);
    }
    assert_at_least(hits, 0.25 * COLLIDERS * QUERIES);
    reference_free(&scene);
    model_free(&mirror);
    assets_free(assets);
}

TEST(random_worlds) {
    for (uint64_t i = 0; i < SETTING_COUNT; i++) {
        judge_random_world(settings[i], i);
    }
}

TEST(levels) {
    path_list files = real_levels();
    if (files.count == 0) {
        skip();
    }
    for (size_t i = 0; i < files.count; i++) {
        rng random = {i};
        builder list = load_real_level(files.paths[i]);
        fh_mesh *mesh = builder_mesh(&list, FH_UP_Y);
        fh_world *world = fh_world_create(NULL, NULL);
        reference scene = {0};
        reference_add_mesh(&scene, &list, NULL, &(fh_collider_def){0},
                           fh_world_add_mesh(world, mesh, NULL, NULL));
        for (int j = 0; j < 20; j++) {
            const double unit =
                fmin(0.5 * piece_size(&scene.pieces[random_below(&random, scene.count)]), 1);
            const query_input query = random_query(&random, &scene, unit);
            judge_slide(&scene, world, NULL, random_obb_input(&random, &query, unit));
        }
        reference_free(&scene);
        fh_world_destroy(world);
        fh_mesh_destroy(mesh);
        builder_free(&list);
    }
    path_list_free(&files);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(random_worlds),
        cmocka_unit_test(levels),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
