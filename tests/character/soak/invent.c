#include "invent.h"

/* ---- Levels ---------------------------------------------------------------------------------- */

enum { HALF_WIDTH = 20 };

static void add_turned_box(builder *list, dvec half_size, fh_pose pose) {
    builder box = {0};
    builder_box(&box, (fh_aabb){narrow(dscale(half_size, -1)), narrow(half_size)});
    builder_place(&box, pose, 1);
    for (size_t i = 0; i < box.count; i++)
        builder_triangle(list, box.triangles[i].a, box.triangles[i].b, box.triangles[i].c);
    builder_free(&box);
}

static dvec random_spot(rng *random, double top) {
    dvec spot = random_near(random, dv(0, 0, 0), HALF_WIDTH);
    spot.y = random_between(random, 0, top);
    return spot;
}

static dvec random_half_size(rng *random) {
    const double x = random_magnitude(random, 0.02, 2), y = random_magnitude(random, 0.02, 1);
    return dv(x, y, random_magnitude(random, 0.1, 2));
}

/* Planks and blocks that lean every way: wedges, overhangs and crevices. */
static void build_rubble(builder *list, rng *random) {
    builder_floor(list, 0, 2 * HALF_WIDTH);
    for (int i = 0; i < 900; i++) {
        const dvec half_size = random_half_size(random), spot = random_spot(random, 2);
        add_turned_box(list, half_size, (fh_pose){narrow(spot), random_rotation(random)});
    }
}

/* Upright blocks with sizes in steps of 5 cm: flush faces, exact fits, steps and low beams. */
static void build_blocks(builder *list, rng *random) {
    builder_floor(list, 0, 2 * HALF_WIDTH);
    for (int i = 0; i < 1500; i++) {
        const dvec half_size = random_half_size(random);
        const dvec spot = random_spot(random, i % 4 == 0 ? 3 : 0.2);
        const dvec low = dscale(dsub(spot, half_size), 20),
                   high = dscale(dadd(spot, half_size), 20);
        builder_box(list, (fh_aabb){v3(floor(low.x) / 20, floor(low.y) / 20, floor(low.z) / 20),
                                    v3(ceil(high.x) / 20, ceil(high.y) / 20, ceil(high.z) / 20)});
    }
}

/* Loose triangles: bare edges and points. */
static void build_shards(builder *list, rng *random) {
    builder_floor(list, 0, 2 * HALF_WIDTH);
    for (int i = 0; i < 2500; i++) {
        const dvec spot = random_spot(random, 1.5);
        const double size = random_magnitude(random, 0.05, 2);
        const dvec a = random_near(random, spot, size), b = random_near(random, spot, size);
        builder_triangle(list, narrow(a), narrow(b), narrow(random_near(random, spot, size)));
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

const invented_level invented_levels[INVENTED_LEVEL_COUNT] = {{"rubble", build_rubble},
                                                              {"blocks", build_blocks},
                                                              {"shards", build_shards},
                                                              {"crags", build_crags}};

/* ---- Outings --------------------------------------------------------------------------------- */

static fh_vec3 random_level_velocity(rng *random, double speed) {
    const double angle = random_between(random, 0, 2 * PI);
    if (random_chance(random, 0.1)) /* exactly along an axis, as many walls are */
        return cos(angle) > 0 ? v3(copysign(speed, sin(angle)), 0, 0)
                              : v3(0, 0, copysign(speed, sin(angle)));
    return v3(speed * cos(angle), 0, speed * sin(angle));
}

static leg invent_leg(rng *random, int rate) {
    static const double speeds[] = {0, 0.5, 2, 5, 5, 5, 9};
    leg part = {.ticks = 1 + (int)(random_magnitude(random, 0.1, 2) * rate)};
    const double speed = speeds[random_below(random, sizeof speeds / sizeof *speeds)];
    part.input.walk = random_level_velocity(random, speed);
    part.input.jump_speed = random_chance(random, 0.15) ? 5 : 0;
    part.input.crouch = random_chance(random, 0.2);
    if (random_chance(random, 0.05))
        part.input.impulse = narrow(dscale(random_direction(random), 12));
    return part;
}

static void invent_build(outing *plan, rng *random) {
    static const int rates[] = {30, 60, 60, 60, 144};
    plan->rate = rates[random_below(random, sizeof rates / sizeof *rates)];
    const fh_character_def usual = fh_character_default_def();
    const bool odd = random_chance(random, 0.25);
    plan->radius = odd ? (float)(15 + random_below(random, 36)) / 100 : usual.radius;
    plan->step_height = odd ? (float)random_below(random, 60) / 100 : usual.step_height;
    plan->max_slope_degrees =
        odd ? (float)(25 + random_below(random, 40)) : usual.max_slope_degrees;
}

/* Each miss tries a little higher, so that even a level with no room inside gives a start. */
static void invent_start(outing *plan, const arena *ground, rng *random) {
    for (int misses = 0;; misses++) {
        const fh_triangle below = ground->triangles[random_below(random, ground->count)];
        const dvec point = random_on_triangle(random, below);
        plan->start = narrow(dadd(point, dv(0, random_between(random, 0, 0.5 + 0.01 * misses), 0)));
        const fh_character character = outing_character(plan);
        const dsegment axis = capsule_axis(fh_character_capsule(&character));
        if (!arena_touches(ground, axis, plan->radius + character.def.skin))
            return;
    }
}

outing invent_outing(const arena *ground, rng *random) {
    outing plan = {0};
    invent_build(&plan, random);
    invent_start(&plan, ground, random);
    for (int l = 0; l < MAX_LEGS; l++)
        plan.legs[l] = invent_leg(random, plan.rate);
    return plan;
}
