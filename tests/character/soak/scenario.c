#include "scenario.h"

#include <stdio.h>
#include <stdlib.h>

const char *const fault_names[FAULT_COUNT] = {"none",    "NaN",     "inside",  "through",
                                              "overrun", "trapped", "shaking", "hanging",
                                              "lifted",  "blocked"};

static const double tolerance = 0.002;
static const double least_shake = 0.001;
static const double least_fall_speed = 0.01;
static const double leaving_distance = 0.1;
static const double fall_below_level = 2;
enum { SHAKE_TICKS = 10, BLOCKED_TICKS = 10, LEAVING_HEADINGS = 8 };

typedef struct play {
    const arena *ground;
    int rate;
    fh_character character;
    dvec last_move;
    int reversals, hanging_ticks, blocked_ticks;
} play;

fh_character scenario_character(const scenario *script) {
    fh_character_def def = fh_character_default_def();
    def.radius = script->radius;
    def.step_height = script->step_height;
    def.max_slope_degrees = script->max_slope_degrees;
    fh_character character;
    if (!fh_character_init(&character, &def, script->start, NULL))
        abort();
    character.momentum = script->momentum;
    return character;
}

/* From the def and the position alone. */
static dsegment axis_of(const fh_character *character) {
    const fh_character_def *def = &character->def;
    const double height = character->crouched ? def->crouch_height : def->height;
    const dvec feet = widen(character->position), up = {0, 1, 0};
    return (dsegment){dmove(feet, up, def->radius), dmove(feet, up, height - def->radius)};
}

static bool is_finite(const fh_character *c) {
    return isfinite(dlength(widen(c->position)) + dlength(widen(c->velocity)) +
                    dlength(widen(c->momentum)) + dlength(widen(c->up)) +
                    dlength(widen(c->ground.point)) + dlength(widen(c->ground.normal)));
}

static double horizontal_length(dvec v) {
    return hypot(v.x, v.z);
}

/* The longest horizontal move that a grounded step may make. */
static double longest_move(const play *p, const fh_character *before,
                           const fh_character_input *input) {
    const dvec walk = widen(input->walk);
    const dvec momentum = dadd(widen(before->momentum), widen(input->impulse));
    const dvec braked = dscale(momentum, 1 / (1 + before->def.braking / (double)p->rate));
    const double speed =
        fmax(horizontal_length(dadd(walk, momentum)), horizontal_length(dadd(walk, braked)));
    return speed / p->rate;
}

/* The round foot may start a radius below its tread, and meet a new step every quarter radius. */
static double highest_climb(const fh_character_def *def, double distance) {
    const double steps = ceil(4 * distance / def->radius);
    return def->radius + def->skin + steps * def->step_height +
           distance * tan(def->max_slope_degrees * PI / 180);
}

static fault judge_grounded_move(const fh_character_def *def, dvec move, double distance) {
    if (horizontal_length(move) > distance + tolerance)
        return FAULT_TOO_FAR;
    return move.y > highest_climb(def, distance) + tolerance ? FAULT_LIFTED : FAULT_NONE;
}

/* A path that bends round a corner may have a chord through it, but then not at both ends of the
 * body. A body that is only partly through is in penetration. */
static bool passed_through(const play *p, const fh_character *before) {
    const dsegment from = axis_of(before), to = axis_of(&p->character);
    return arena_crosses(p->ground, (dsegment){from.a, to.a}) &&
           arena_crosses(p->ground, (dsegment){from.b, to.b});
}

static fault judge_rest(play *p, dvec move) {
    const bool reversed =
        dlength(move) > least_shake && ddot(move, p->last_move) < -0.5 * ddot(move, move);
    const bool hanging = !p->character.grounded && dlength(move) * p->rate < least_fall_speed;
    p->last_move = move;
    p->reversals = reversed ? p->reversals + 1 : 0;
    p->hanging_ticks = hanging ? p->hanging_ticks + 1 : 0;
    if (p->reversals >= SHAKE_TICKS)
        return FAULT_SHAKING;
    return p->hanging_ticks > p->rate / 2 ? FAULT_HANGING : FAULT_NONE;
}

static bool way_is_open(const play *p, dvec heading) {
    const fh_character_def *def = &p->character.def;
    for (int i = 1; i <= 10; i++) {
        const dsegment axis =
            segment_moved(axis_of(&p->character), heading, i * leaving_distance / 5);
        if (arena_overlaps(p->ground, axis, def->radius + 0.95 * def->skin))
            return false;
    }
    return true;
}

static bool is_blocked(play *p, const fh_character_input *input, dvec move) {
    const double speed = dlength(widen(input->walk));
    const bool stalled = p->character.grounded && dlength(widen(p->character.momentum)) == 0 &&
                         dlength(move) * p->rate < 0.05 * speed;
    p->blocked_ticks = stalled ? p->blocked_ticks + 1 : 0;
    return p->blocked_ticks == BLOCKED_TICKS && way_is_open(p, dunit(widen(input->walk)));
}

static bool step(const play *p, fh_character *character, const fh_character_input *input) {
    return fh_character_step(character, p->ground->world, input, 1.0f / (float)p->rate, NULL);
}

static fault judged_step(play *p, const fh_character_input *input) {
    const fh_character before = p->character, *after = &p->character;
    if (!step(p, &p->character, input) || !is_finite(after))
        return FAULT_NOT_FINITE;
    if (arena_overlaps(p->ground, axis_of(after), after->def.radius - tolerance))
        return FAULT_PENETRATION;
    if (passed_through(p, &before))
        return FAULT_PASSED_THROUGH;

    if (after->stuck)
        return FAULT_TRAPPED;
    const dvec move = dsub(widen(after->position), widen(before.position));
    if (is_blocked(p, input, move))
        return FAULT_BLOCKED;
    const fault on_foot =
        before.grounded && after->grounded
            ? judge_grounded_move(&after->def, move, longest_move(p, &before, input))
            : FAULT_NONE;
    return on_foot ? on_foot : judge_rest(p, move);
}

static bool gets_away(const play *p, fh_character_input input) {
    fh_character copy = p->character;
    for (int i = 0; i < p->rate / 2; i++) {
        step(p, &copy, &input);
        if (ddistance(widen(copy.position), widen(p->character.position)) > leaving_distance)
            return true;
    }
    return false;
}

/* Where the oracle sees an open way it must be able to walk off; in a pit, a jump will do. */
static bool is_trapped(const play *p) {
    bool walled_in = true, jumps_out = false;
    for (int i = 0; i < LEAVING_HEADINGS; i++) {
        const double angle = 2 * PI * i / LEAVING_HEADINGS;
        const dvec heading = {cos(angle), 0, sin(angle)};
        fh_character_input input = {.walk = narrow(dscale(heading, 3)),
                                    .crouch = p->character.crouched};
        if (gets_away(p, input))
            return false;
        input.jump_speed = 5;
        input.crouch = true;
        jumps_out = jumps_out || gets_away(p, input);
        walled_in = walled_in && !way_is_open(p, heading);
    }
    return !(walled_in && jumps_out);
}

static bool fell_off(const play *p) {
    return p->character.position.y < arena_bounds(p->ground).min.y - fall_below_level;
}

outcome scenario_play(const arena *ground, const scenario *script, tick_observer *observe,
                      void *context) {
    play p = {.ground = ground, .rate = script->rate, .character = scenario_character(script)};
    outcome result = {0};
    for (int n = 0;
         n < MAX_SEGMENTS && script->segments[n].ticks > 0 && !result.fault && !fell_off(&p); n++) {
        fh_character_input input = script->segments[n].input;
        const dvec start = widen(p.character.position);
        for (int i = 0; i < script->segments[n].ticks && !result.fault && !fell_off(&p); i++) {
            result.fault = judged_step(&p, &input);
            result.ticks++;
            result.grounded_ticks += p.character.grounded;
            input = (fh_character_input){.walk = input.walk, .crouch = input.crouch};
            if (observe)
                observe(&p.character, context);
        }
        const bool stayed = ddistance(start, widen(p.character.position)) < leaving_distance;
        if (!result.fault && stayed && !fell_off(&p) && is_trapped(&p))
            result.fault = FAULT_TRAPPED;
    }
    result.character = p.character;
    return result;
}

static void print_tick(const fh_character *c, void *context) {
    (void)context;
    printf("feet %.5f %.5f %.5f, momentum %.3f %.3f %.3f%s%s%s%s\n", c->position.x, c->position.y,
           c->position.z, c->momentum.x, c->momentum.y, c->momentum.z,
           c->grounded ? ", grounded" : "", c->sliding ? ", sliding" : "",
           c->crouched ? ", crouched" : "", c->stuck ? ", stuck" : "");
}

fault scenario_replay(const fh_triangle *triangles, size_t count, const scenario *script) {
    arena ground = arena_create(triangles, count, NULL);
    const outcome result =
        scenario_play(&ground, script, getenv("FOOTHOLD_TRACE") ? print_tick : NULL, NULL);
    arena_destroy(&ground);
    return result.fault;
}
