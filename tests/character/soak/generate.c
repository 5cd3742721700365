#include "generate.h"

/* ---- Levels ---------------------------------------------------------------------------------- */

enum { HALF_WIDTH = 20 };

static void add_turned_box(builder *list, dvec half_size, fh_pose pose) {
    builder box = {0};
    builder_box(&box, (fh_aabb){narrow(dscale(half_size, -1)), narrow(half_size)});
    builder_transform(&box, pose, 1);
    for (size_t i = 0; i < box.count; i++)
        builder_triangle(list, box.triangles[i].a, box.triangles[i].b, box.triangles[i].c);
    builder_free(&box);
}

static dvec random_position(rng *random, double top) {
    dvec position = random_near(random, dv(0, 0, 0), HALF_WIDTH);
    position.y = random_between(random, 0, top);
    return position;
}

static dvec random_half_size(rng *random) {
    const double x = random_magnitude(random, 0.02, 2), y = random_magnitude(random, 0.02, 1);
    return dv(x, y, random_magnitude(random, 0.1, 2));
}

/* Planks and blocks that lean every way: wedges, overhangs and crevices. */
static void build_rubble(builder *list, rng *random) {
    builder_floor(list, 0, 2 * HALF_WIDTH);
    for (int i = 0; i < 900; i++) {
        const dvec half_size = random_half_size(random), position = random_position(random, 2);
        add_turned_box(list, half_size, (fh_pose){narrow(position), random_rotation(random)});
    }
}

/* Upright blocks with sizes in steps of 5 cm: flush faces, exact fits, steps and low beams. */
static void build_blocks(builder *list, rng *random) {
    builder_floor(list, 0, 2 * HALF_WIDTH);
    for (int i = 0; i < 1500; i++) {
        const dvec half_size = random_half_size(random);
        const dvec position = random_position(random, i % 4 == 0 ? 3 : 0.2);
        const dvec low = dscale(dsub(position, half_size), 20),
                   high = dscale(dadd(position, half_size), 20);
        builder_box(list, (fh_aabb){v3(floor(low.x) / 20, floor(low.y) / 20, floor(low.z) / 20),
                                    v3(ceil(high.x) / 20, ceil(high.y) / 20, ceil(high.z) / 20)});
    }
}

/* Loose triangles: bare edges and points. */
static void build_shards(builder *list, rng *random) {
    builder_floor(list, 0, 2 * HALF_WIDTH);
    for (int i = 0; i < 2500; i++) {
        const dvec position = random_position(random, 1.5);
        const double size = random_magnitude(random, 0.05, 2);
        const dvec a = random_near(random, position, size), b = random_near(random, position, size);
        builder_triangle(list, narrow(a), narrow(b), narrow(random_near(random, position, size)));
    }
}

/* Terrain that grows rougher along X, with slopes on both sides of any limit. */
static void build_crags(builder *list, rng *random) {
    enum { SIDE = 4 * HALF_WIDTH };
    fh_vec3 rows[2][SIDE];
    for (int z = 0; z < SIDE; z++) {
        fh_vec3 *row = rows[z % 2];
        const fh_vec3 *last = rows[1 - z % 2];
        for (int x = 0; x < SIDE; x++) {
            const double height = 2 * sin(0.2 * z) + random_between(random, 0, 0.025 * x);
            row[x] = narrow(random_near(random, dv(0.7 * x, height, 0.7 * z), 0.15));
        }
        for (int x = 1; x < SIDE && z > 0; x++)
            builder_quad(list, last[x - 1], row[x - 1], row[x], last[x]);
    }
}

const generated_level generated_levels[GENERATED_LEVEL_COUNT] = {{"rubble", build_rubble},
                                                                 {"blocks", build_blocks},
                                                                 {"shards", build_shards},
                                                                 {"crags", build_crags}};

/* ---- Scenarios ------------------------------------------------------------------------------- */

static fh_vec3 random_horizontal_velocity(rng *random, double speed) {
    const double angle = random_between(random, 0, 2 * PI);
    if (random_chance(random, 0.1)) /* exactly along an axis, as many walls are */
        return cos(angle) > 0 ? v3(copysign(speed, sin(angle)), 0, 0)
                              : v3(0, 0, copysign(speed, sin(angle)));
    return v3(speed * cos(angle), 0, speed * sin(angle));
}

static input_segment generate_segment(rng *random, int rate) {
    static const double speeds[] = {0, 0.5, 2, 5, 5, 5, 9};
    input_segment segment = {.ticks = 1 + (int)(random_magnitude(random, 0.1, 2) * rate)};
    const double speed = speeds[random_below(random, sizeof speeds / sizeof *speeds)];
    segment.input.walk = random_horizontal_velocity(random, speed);
    segment.input.jump_speed = random_chance(random, 0.15) ? 5 : 0;
    segment.input.crouch = random_chance(random, 0.2);
    if (random_chance(random, 0.05))
        segment.input.impulse = narrow(dscale(random_direction(random), 12));
    return segment;
}

static void generate_def(scenario *script, rng *random) {
    static const int rates[] = {30, 60, 60, 60, 144};
    script->rate = rates[random_below(random, sizeof rates / sizeof *rates)];
    const fh_character_def usual = fh_character_default_def();
    const bool odd = random_chance(random, 0.25);
    script->radius = odd ? (float)(15 + random_below(random, 36)) / 100 : usual.radius;
    script->step_height = odd ? (float)random_below(random, 60) / 100 : usual.step_height;
    script->max_slope_degrees =
        odd ? (float)(25 + random_below(random, 40)) : usual.max_slope_degrees;
}

/* Each miss tries a little higher, so that even a level with no room inside gives a start. */
static void generate_start(scenario *script, const arena *ground, rng *random) {
    for (int misses = 0;; misses++) {
        const fh_triangle below = ground->triangles[random_below(random, ground->count)];
        const dvec point = random_on_triangle(random, below);
        script->start =
            narrow(dadd(point, dv(0, random_between(random, 0, 0.5 + 0.01 * misses), 0)));
        const fh_character character = scenario_character(script);
        const dsegment axis = capsule_axis(fh_character_capsule(&character));
        if (!arena_overlaps(ground, axis, script->radius + character.def.skin))
            return;
    }
}

scenario generate_scenario(const arena *ground, rng *random) {
    scenario script = {0};
    generate_def(&script, random);
    generate_start(&script, ground, random);
    for (int n = 0; n < MAX_SEGMENTS; n++)
        script.segments[n] = generate_segment(random, script.rate);
    return script;
}
