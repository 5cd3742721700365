/* Long thin shapes that lie across the axes, which are culled more closely than by their bounds.
 * Each passes close by some small piece, where too close a cull would show. */
#include "support/judge.h"
#include "support/judge_obb.h"
#include "support/model.h"

enum { LINES = 13, PEBBLES = 150, BEAMS = 24 };

typedef enum scenery_kind { GRID, SOUP, STRETCHED, PEBBLE_FIELD, SCENERY_KINDS } scenery_kind;

static asset rough_ground(rng *random, setting where, bool as_grid) {
    float heights[LINES * LINES];
    for (size_t i = 0; i < COUNT_OF(heights); i++) {
        heights[i] = (float)random_between(random, 0, 0.5);
    }
    const float unit = (float)where.unit;
    const fh_grid_def def = {
        .heights = heights, .columns = LINES, .rows = LINES, .scale = {unit, unit, unit}};
    asset ground = {.mesh = checked_grid(&def)};
    ground.list = read_back_grid(&def, ground.mesh);
    if (!as_grid) {
        fh_mesh_destroy(ground.mesh);
        ground.mesh = builder_mesh(&ground.list, FH_UP_Y);
    }
    return ground;
}

static void add_scenery(rng *random, setting where, scenery_kind kind, const asset *ground,
                        model *mirror) {
    entry item = {.kind = PIECE_TRIANGLE, .source = ground, .def.pose.position = where.offset};
    if (kind == STRETCHED) {
        item.def.pose.rotation = random_rotation(random);
        item.def.axis_scale = random_axis_scale(random, 2, false);
    }
    if (kind != PEBBLE_FIELD) {
        assert_true(model_add(mirror, item));
        return;
    }
    const float half = (float)(0.2 * where.unit);
    item = (entry){.kind = PIECE_BOX, .box = {{-half, -half, -half}, {half, half, half}}};
    for (int i = 0; i < PEBBLES; i++) {
        item.def.pose.position = narrow(random_near(random, widen(where.offset), 6 * where.unit));
        assert_true(model_add(mirror, item));
    }
}

/* Some point of its axis is near a corner of a piece's bounds. */
static query_input random_beam(rng *random, const reference *scene, double unit) {
    const dbox target = piece_bounds(&scene->pieces[random_below(random, scene->count)]);
    const double radius = unit * random_magnitude(random, 0.01, 0.3);
    const dvec near = random_near(random, target.high, 2 * radius);
    const dvec along = random_direction(random);
    const double before = random_between(random, 0, 14);
    query_input beam = {.capsule = {narrow(dmove(near, along, -before * unit)),
                                    narrow(dmove(near, along, (14 - before) * unit)),
                                    (float)radius}};
    const dvec direction = random_chance(random, 0.25) ? along : random_direction(random);
    const double distance = unit * random_magnitude(random, 0.05, 20);
    beam.direction = narrow(direction);
    beam.max_distance = random_chance(random, 0.2) ? FLT_MAX : (float)(1.1 * distance);
    if (random_chance(random, 0.6)) {
        beam.capsule = capsule_moved(beam.capsule, beam.direction, -distance);
    }
    return beam;
}

/* A plank or a plate, with the beam's middle and move. */
static obb_input random_slender_box(rng *random, const query_input *beam, double unit) {
    const float thin = beam->capsule.radius;
    const float width = random_chance(random, 0.5) ? thin : (float)(4 * unit);
    const dvec a = widen(beam->capsule.a);
    const fh_vec3 middle = narrow(dmove(a, dmove(widen(beam->capsule.b), a, -1), 0.5));
    return (obb_input){{middle, {width, thin, (float)(7 * unit)}, random_rotation(random)},
                       beam->direction,
                       beam->max_distance};
}

static void judge_beams(scenery_kind kind) {
    int hits = 0;
    for (uint64_t i = 0; i < SETTING_COUNT; i++) {
        rng random = {i * SCENERY_KINDS + kind};
        asset ground = rough_ground(&random, settings[i], kind != SOUP);
        model mirror = model_create(settings[i].up);
        add_scenery(&random, settings[i], kind, &ground, &mirror);
        reference scene = model_reference(&mirror, NULL);
        for (int j = 0; j < BEAMS; j++) {
            const query_input beam = random_beam(&random, &scene, settings[i].unit);
            judge_world(&scene, mirror.world, NULL, &beam);
            const obb_input box = random_slender_box(&random, &beam, settings[i].unit);
            fh_hit hit;
            hits += judge_obb(&scene, mirror.world, NULL, &box, &hit);
        }
        reference_free(&scene);
        model_free(&mirror);
        fh_mesh_destroy(ground.mesh);
        builder_free(&ground.list);
    }
    assert_at_least(hits, 0.3 * SETTING_COUNT * BEAMS);
}

TEST(beams_on_a_grid) {
    judge_beams(GRID);
}

TEST(beams_on_a_soup) {
    judge_beams(SOUP);
}

TEST(beams_on_a_stretched_mesh) {
    judge_beams(STRETCHED);
}

TEST(beams_among_many_colliders) {
    judge_beams(PEBBLE_FIELD);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(beams_on_a_grid),
        cmocka_unit_test(beams_on_a_soup),
        cmocka_unit_test(beams_on_a_stretched_mesh),
        cmocka_unit_test(beams_among_many_colliders),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
