/* Random changes to a world, against a plain list and against a world that has no history. */
#include "support/judge.h"
#include "support/model.h"

typedef struct game {
    rng random;
    setting where;
    asset assets[ASSET_COUNT];
    model mirror;
} game;

static fh_pose random_pose(game *play) {
    fh_pose pose = {.position = narrow(random_near(&play->random, widen(play->where.offset),
                                                   12 * play->where.unit))};
    const uint32_t kind = random_below(&play->random, 3);
    if (kind > 0) {
        pose.rotation =
            kind == 1 ? random_rotation(&play->random)
                      : quat_about(up_axis(play->where.up), random_between(&play->random, 0, 7));
    }
    return pose;
}

static dvec random_local(game *play) {
    return random_near(&play->random, dv(0, 0, 0), 2 * play->where.unit);
}

static fh_capsule random_capsule(game *play) {
    fh_capsule capsule = {.a = narrow(random_local(play))};
    capsule.b = random_chance(&play->random, 0.3) ? capsule.a : narrow(random_local(play));
    capsule.radius = (float)(play->where.unit * random_magnitude(&play->random, 0.05, 2));
    return capsule;
}

static entry random_entry(game *play) {
    rng *random = &play->random;
    const dvec corner = random_local(play);
    const dvec opposite = random_local(play);
    entry item = {.box = {narrow(dlower(corner, opposite)), narrow(dupper(corner, opposite))}};
    item.kind = (piece_kind)random_below(random, 3);
    item.source = &play->assets[random_below(random, ASSET_COUNT)];
    item.capsule = random_capsule(play);
    item.def.pose = random_pose(play);
    item.def.scale = random_chance(random, 0.5) ? 0 : (float)random_magnitude(random, 0.3, 3);
    if (random_chance(random, 0.4)) {
        item.def.axis_scale = random_axis_scale(random, 3, item.kind == PIECE_CAPSULE);
    }
    item.def.layers = random_below(random, 8);
    item.def.material = (uint16_t)random_bits(random);
    item.def.one_way = random_chance(random, 0.1);
    item.def.sensor = random_chance(random, 0.1);
    item.def.user = &play->assets[random_below(random, ASSET_COUNT)];
    item.def.id = random_chance(random, 0.5) ? random_bits(random) : 0;
    item.def.group = random_below(random, 4);
    return item;
}

/* Small moves are the ones that a tree of fat boxes does not act on. */
static fh_pose next_pose(game *play, fh_pose pose) {
    if (random_chance(&play->random, 0.3)) {
        return random_pose(play);
    }
    const double step = play->where.unit * random_magnitude(&play->random, 0.001, 1);
    pose.position = narrow(random_near(&play->random, widen(pose.position), step));
    return pose;
}

static void change_one(game *play, size_t index) {
    model *mirror = &play->mirror;
    const entry item = mirror->entries[index];
    switch (random_below(&play->random, 14)) {
    case 0:
        model_remove(mirror, index);
        break;
    case 1:
        model_set_layers(mirror, index, random_below(&play->random, 8));
        break;
    case 2:
        model_set_enabled(mirror, index, random_chance(&play->random, 0.6));
        break;
    case 3:
        assert_that(model_set_capsule(mirror, index, random_capsule(play)) ==
                    (!item.removed && item.kind == PIECE_CAPSULE));
        break;
    case 4:
        assert_that(model_set_mesh(mirror, index, random_entry(play).source) ==
                    (!item.removed && item.kind == PIECE_TRIANGLE));
        break;
    case 5:
        assert_that(model_set_box(mirror, index, random_entry(play).box) ==
                    (!item.removed && item.kind == PIECE_BOX));
        break;
    case 6:
        model_set_surface_velocity(mirror, index, narrow(random_local(play)));
        break;
    case 7:
    case 8:
        assert_that(model_set_pose(mirror, index, next_pose(play, item.def.pose)) == !item.removed);
        break;
    default:
        assert_that(model_move(mirror, index, next_pose(play, item.def.pose), 0.02f) ==
                    !item.removed);
    }
}

static fh_filter random_filter(game *play) {
    fh_filter filter = {0};
    if (random_chance(&play->random, 0.5)) {
        filter.only_layers = random_below(&play->random, 8);
        filter.skip_layers = random_below(&play->random, 3) * 2;
        filter.skip = play->mirror.entries[random_below(&play->random, play->mirror.count)].handle;
        filter.skip_group = random_below(&play->random, 4);
        filter.skip_one_way = random_chance(&play->random, 0.5);
    }
    return filter;
}

/* Aims at each collider equally often, however many triangles it has. */
static query_input aimed_query(game *play) {
    entry target = play->mirror.entries[random_below(&play->random, play->mirror.count)];
    target.removed = target.disabled = target.def.sensor = false;
    reference scene = model_reference(&(model){.entries = &target, .count = 1}, NULL);
    const query_input query = random_query(&play->random, &scene, play->where.unit);
    reference_free(&scene);
    return query;
}

static void assert_batch_matches(const model *mirror, const fh_filter *filter,
                                 const fh_vec3 *points, size_t count) {
    float heights[100];
    fh_vec3 normals[COUNT_OF(heights)];
    uint16_t materials[COUNT_OF(heights)];
    size_t hits =
        fh_world_heights(mirror->world, points, count, 0, filter, heights, normals, materials);
    for (size_t i = 0; i < count; i++) {
        maybe_hit single;
        single.found = fh_world_ground(mirror->world, points[i], INFINITY, filter, &single.hit);
        check_batch_of_one(&single, mirror->up, heights[i], normals[i], materials[i]);
        hits -= single.found;
    }
    assert_int_equal(hits, 0);
}

static void inspect(game *play) {
    enum { QUERIES = 70, JUDGED = 25 };
    const fh_filter filter = random_filter(play);
    reference scene = model_reference(&play->mirror, &filter);
    model fresh = model_rebuild(&play->mirror);
    fh_vec3 points[QUERIES];
    assert_described(&play->mirror);
    assert_colliders_listed(&play->mirror);
    for (int i = 0; i < QUERIES; i++) {
        const query_input query = aimed_query(play);
        points[i] = query.capsule.a;
        assert_models_agree(&play->mirror, &fresh, filter, &query);
        if (i < JUDGED) {
            judge_world(&scene, play->mirror.world, &filter, &query);
        }
    }
    assert_batch_matches(&play->mirror, &filter, points, QUERIES);
    model_free(&fresh);
    reference_free(&scene);
}

static void play_in(setting where, uint64_t seed) {
    game play = {.random = {seed}, .where = where, .mirror = model_create(where.up)};
    make_assets(&play.random, where.unit, play.assets);
    for (int step = 0; step < 3000; step++) {
        if (step == 0 || random_chance(&play.random, 0.1)) {
            assert_true(model_add(&play.mirror, random_entry(&play)));
        } else {
            change_one(&play, random_below(&play.random, play.mirror.count));
        }
        if (step % 150 == 0) {
            inspect(&play);
        }
    }
    model_free(&play.mirror);
    assets_free(play.assets);
}

TEST(answers_follow_the_colliders_and_not_their_history) {
    for (uint64_t i = 0; i < SETTING_COUNT; i++) {
        play_in(settings[i], i);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(answers_follow_the_colliders_and_not_their_history),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
