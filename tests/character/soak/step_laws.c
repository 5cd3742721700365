#include "laws.h"
#include "passage.h"

#include <stdio.h>

const char *const breach_names[BREACH_COUNT] = {"none", "NaN",    "inside", "through", "speed",
                                                "rest", "replay", "far",    "handles", "hash"};

static const double tolerance = 0.002;
static const double speed_tolerance = 0.05;
static const double core_in_radii = 0.25;
/* Two surfaces that close like scissors push faster than either moves. Less of that speed may last.
 */
static const double leverage = 8, momentum_leverage = 3;
enum { SETTLING_TICKS = 3 };

/* One character's step, and what the oracle works out about it. */
typedef struct judged_step {
    const playback *play;
    const travel *moves;
    const actor *who;
    const fh_character_def *def;
    dvec from, to;
    double dt, seconds; /* of the step, and the longer of that and the moves that it met */
    int carrier;        /* a prop, or -1 */
    dvec carried;       /* its displacement where the character was */
    double launch_speed;
    uint32_t nearby; /* a bit for each prop that it may have touched */
    bool near_body;
} judged_step;

static verdict breach_of(breach kind, const char *what, int prop_index, double amount) {
    verdict found = {.breach = kind};
    snprintf(found.detail, sizeof found.detail, "%s (prop %d, %.4g)", what, prop_index, amount);
    return found;
}

static probe probe_of(const fh_character_def *def, bool crouched, double radius) {
    return (probe){def->radius, (crouched ? def->crouch_height : def->height) - def->radius,
                   radius};
}

static double rounding_at(dvec point) {
    return 4 * FLT_EPSILON * dlargest(point);
}

static double conveyor_speed(const judged_step *step, int index) {
    return dlength(widen(step->moves->script->props[index].surface_velocity));
}

/* Of the fastest surface of a prop that the character may have touched. */
static double surface_speed(const judged_step *step, int index, dvec velocity) {
    const double distance = ddistance(step->from, step->to) + step->def->height;
    return prop_speed(step->moves, index, velocity, step->from, distance) +
           conveyor_speed(step, index);
}

static dvec world_momentum(const fh_character *character) {
    return dadd(widen(character->momentum), widen(character->ground_velocity));
}

/* A jump from a slope may keep the speed at which the run was climbing it. */
static double jump_speed(const judged_step *step) {
    const actor *who = step->who;
    if (who->input.jump_speed <= 0 || !who->before.grounded)
        return who->input.jump_speed;
    const dvec face = widen(who->before.ground.face_normal);
    const dvec run = dadd(widen(who->input.walk), widen(who->before.momentum));
    const double climb = face.y > 0 ? -(face.x * run.x + face.z * run.z) / face.y : 0;
    return fmax(who->input.jump_speed, climb + 0.5 * who->input.jump_speed);
}

/* What the input and gravity add to the momentum. A jump may first cancel a fall. */
static double added_speed(const judged_step *step) {
    return dlength(widen(step->who->input.impulse)) + jump_speed(step) +
           dlength(widen(step->def->gravity)) * step->dt;
}

/* How far the character's own move may take it, relative to its carrier. */
static double own_distance(const judged_step *step) {
    const fh_character *before = &step->who->before;
    const double speed = dlength(widen(step->who->input.walk)) + added_speed(step);
    if (before->grounded)
        return (speed + dlength(widen(before->momentum)) +
                (step->carrier >= 0 ? conveyor_speed(step, step->carrier) : 0)) *
               step->dt;
    return speed * step->dt + ddistance(dscale(widen(before->momentum), step->dt), step->carried);
}

static void find_what_is_near(judged_step *step) {
    const scene *script = step->moves->script;
    const double margin = step->def->radius + step->def->skin + own_distance(step);
    const probe wide = probe_of(step->def, false, 2 * margin);
    for (int i = 0; i < script->prop_count; i++)
        if (i == step->carrier ||
            probe_meets(step->moves, i, wide, (waypoint){step->from, 0}, (waypoint){step->to, 1}))
            step->nearby |= 1u << i;
    for (int i = 0; i < script->role_count && script->has_bodies; i++) {
        const actor *other = &step->play->actors[i];
        const double reach = fmaxf(other->before.def.height, step->def->height) + 2 * margin +
                             ddistance(widen(other->before.position), widen(other->after.position));
        step->near_body |=
            other != step->who && ddistance(widen(other->before.position), step->from) < reach;
    }
}

static bool is_near(const judged_step *step, int index) {
    return step->nearby >> index & 1;
}

/* ---- Nothing passes through ------------------------------------------------------------------ */

static bool overlaps_prop(const judged_step *step, const fh_character *character, double time,
                          int index) {
    const dvec feet = widen(character->position);
    const probe body =
        probe_of(step->def, character->crouched, step->def->radius - tolerance - rounding_at(feet));
    return is_near(step, index) && !step->moves->script->props[index].one_way &&
           probe_overlaps(step->moves, index, body, (waypoint){feet, time});
}

static double depth_in(const judged_step *step, int index) {
    probe body = probe_of(step->def, step->who->after.crouched, step->def->radius);
    while (body.radius > tolerance &&
           probe_overlaps(step->moves, index, body, (waypoint){step->to, 1}))
        body.radius -= tolerance;
    return step->def->radius - body.radius;
}

/* A path that comes back to where it began is at most twice as long as it strays. A push strays as
 * far as it shows in the step's result, unless another push undoes it. */
static double leeway_of(const judged_step *step) {
    const fh_move_report *report = &step->who->report;
    double leeway = own_distance(step) + ddistance(dsub(step->to, step->from), step->carried) / 2;
    if (dlength(widen(step->who->input.walk)) > 0)
        leeway += step->def->step_height;
    int pushers = 0;
    double fastest = 0;
    for (int i = 0; i < step->moves->script->prop_count; i++) {
        bool touched = false;
        for (uint32_t n = 0; n < report->contact_count; n++)
            touched |= report->contacts[n].collider == step->play->handles[i];
        if (touched && i != step->carrier && route_moves(&step->moves->script->props[i].route)) {
            pushers++;
            fastest =
                fmax(fastest, surface_speed(step, i, dscale(step->carried, 1 / step->seconds)));
        }
    }
    return leeway + (pushers > 1 ? fastest * step->seconds : 0);
}

static bool is_over(fh_aabb box, dvec point, double margin) {
    return point.x > box.min.x + margin && point.x < box.max.x - margin &&
           point.z > box.min.z + margin && point.z < box.max.z - margin;
}

static bool fell_through(const judged_step *step, int index) {
    const fh_aabb box = step->moves->script->props[index].box;
    const frame start = prop_frame(step->moves, index, 0), end = prop_frame(step->moves, index, 1);
    const dvec from = to_local(&start, step->from), to = to_local(&end, step->to);
    const double margin = dlength(widen(step->who->input.walk)) * step->dt;
    return from.y >= box.max.y && to.y < box.max.y - tolerance - rounding_at(step->to) &&
           is_over(box, from, margin) && is_over(box, to, margin);
}

static bool met_overhang(const actor *who) {
    for (uint32_t i = 0; i < who->report.contact_count; i++)
        if (who->report.contacts[i].normal.y < 0)
            return true;
    return who->after.hit_ceiling;
}

static verdict judge_solidity(const judged_step *step) {
    const actor *who = step->who;
    const scene *script = step->moves->script;
    passage way = {step->from, step->to, .carrier = step->carrier, .leeway = leeway_of(step)};
    way.core = probe_of(step->def, who->before.crouched || who->input.crouch,
                        core_in_radii * step->def->radius);
    for (int i = 0; i < script->prop_count; i++)
        if (overlaps_prop(step, &who->after, 1, i))
            return breach_of(BREACH_INSIDE, script->props[i].name, i, depth_in(step, i));

    /* A teleport of the carrier takes the character to a start that is not known. */
    if (step->carrier >= 0 && step->play->just_teleported[step->carrier])
        return (verdict){0};
    for (int i = 0; i < script->prop_count; i++) {
        /* A one-way floor crushes nobody: under an overhang it passes the feet. */
        if (script->props[i].one_way && is_near(step, i) && !met_overhang(who) &&
            fell_through(step, i))
            return breach_of(BREACH_THROUGH, script->props[i].name, i, 0);
        if (is_near(step, i) && !script->props[i].one_way &&
            !overlaps_prop(step, &who->before, 0, i))
            way.solids |= 1u << i;
    }
    const int blocker = passage_blocker(step->moves, &way);
    return blocker < 0
               ? (verdict){0}
               : breach_of(BREACH_THROUGH, script->props[blocker].name, blocker, way.leeway);
}

/* ---- No invented speed ----------------------------------------------------------------------- */

static double fastest_surface(const judged_step *step, dvec velocity) {
    double fastest = 0;
    for (int i = 0; i < step->moves->script->prop_count; i++)
        if (is_near(step, i))
            fastest = fmax(fastest, surface_speed(step, i, velocity));
    return fastest;
}

/* A character that was pressed into its skin may be squeezed out of a wedge to regain it. */
static bool began_within_skin(const judged_step *step) {
    const probe body =
        probe_of(step->def, step->who->before.crouched, step->def->radius + 0.9 * step->def->skin);
    for (int i = 0; i < step->moves->script->prop_count; i++)
        if (is_near(step, i) && !step->moves->script->props[i].one_way &&
            probe_overlaps(step->moves, i, body, (waypoint){step->from, 0}))
            return true;
    return false;
}

/* Speeds are taken relative to a velocity, and the law holds for any: so it is tried at rest and at
 * the carrier's, where a fast vehicle hides nothing. */
static verdict judge_speed_relative_to(const judged_step *step, dvec velocity) {
    const fh_character *before = &step->who->before, *after = &step->who->after;
    const double fastest = fastest_surface(step, velocity);
    const double rounding = rounding_at(step->to) / step->dt;
    double own = ddistance(world_momentum(before), velocity);
    if (before->grounded)
        own = fmax(own, dlength(widen(before->momentum)));
    own += added_speed(step) + speed_tolerance + rounding;
    const double excess =
        ddistance(world_momentum(after), velocity) - own - momentum_leverage * fastest;
    if (excess > 0)
        return breach_of(BREACH_SPEED, "momentum", step->carrier, excess);

    /* On the ground, steps and slopes add height. Where rates differ, the speed that came from the
     * ground keeps time with the moves, so that a jump in a vehicle stays with it. */
    const double met = (double)(step->moves->to - step->moves->from) / SECOND;
    dvec move = dmove(dsub(step->to, step->from), velocity, -met);
    if (before->grounded || after->grounded)
        move.y = 0;
    const double allowed = (own + dlength(widen(step->who->input.walk))) * step->dt +
                           leverage * fastest * step->seconds + step->def->skin + tolerance +
                           (dlength(velocity) + step->launch_speed) * fabs(step->dt - met);
    const double overrun = dlength(move) - allowed;
    if (overrun <= 0 || (overrun < leverage * step->def->skin && began_within_skin(step)))
        return (verdict){0};
    return breach_of(BREACH_SPEED, "displacement", step->carrier, overrun);
}

static verdict judge_speed(const judged_step *step) {
    const fh_character *after = &step->who->after;
    const int ground = after->grounded ? playback_prop(step->play, after->ground.collider) : -1;
    if (ground >= 0) {
        const double excess =
            dlength(widen(after->ground_velocity)) - surface_speed(step, ground, dv(0, 0, 0));
        if (excess > speed_tolerance)
            return breach_of(BREACH_SPEED, "ground_velocity", ground, excess);
    }
    const verdict in_world = judge_speed_relative_to(step, dv(0, 0, 0));
    const int met = step->moves->to - step->moves->from;
    if (in_world.breach || met == 0)
        return in_world;
    return judge_speed_relative_to(step, dscale(step->carried, (double)SECOND / met));
}

/* ---- Rest is rest ---------------------------------------------------------------------------- */

/* Idle on ground that does not tilt, and near nothing that moves relative to that. */
static bool is_left_alone(const judged_step *step) {
    const actor *who = step->who;
    if (!who->before.grounded || step->carrier < 0 || dlength(widen(who->before.momentum)) > 0 ||
        dlength(widen(who->input.walk)) + dlength(widen(who->input.impulse)) > 0 ||
        who->input.jump_speed > 0 || conveyor_speed(step, step->carrier) > 0)
        return false;
    const route *path = &step->moves->script->props[step->carrier].route;
    if ((path->spin != 0 || path->sway != 0) && (path->axis.x != 0 || path->axis.z != 0))
        return false;
    const frame start = prop_frame(step->moves, step->carrier, 0);
    for (int i = 0; i < step->moves->script->prop_count; i++) {
        const frame other = prop_frame(step->moves, i, 0);
        for (int part = 1; part <= 4 && is_near(step, i); part++) {
            const frame ours = prop_frame(step->moves, step->carrier, part / 4.0);
            const frame theirs = prop_frame(step->moves, i, part / 4.0);
            if (ddistance(to_world(&ours, to_local(&start, step->from)),
                          to_world(&theirs, to_local(&other, step->from))) > rounding_at(step->to))
                return false;
        }
    }
    return true;
}

static verdict judge_rest(const judged_step *step, witness *memory) {
    memory->resting_ticks = is_left_alone(step) ? memory->resting_ticks + 1 : 0;
    if (memory->resting_ticks <= SETTLING_TICKS)
        return (verdict){0};
    const double drift = ddistance(dsub(step->to, step->from), step->carried);
    if (!step->who->after.grounded)
        return breach_of(BREACH_REST, "lost its ground", step->carrier, drift);
    return drift > tolerance / 20 + rounding_at(step->to)
               ? breach_of(BREACH_REST, "drifted", step->carrier, drift)
               : (verdict){0};
}

/* ---- All of them ----------------------------------------------------------------------------- */

static bool is_finite(const fh_character *c) {
    return isfinite(dlength(widen(c->position)) + dlength(widen(c->velocity)) +
                    dlength(world_momentum(c)) + dlength(widen(c->up)) +
                    dlength(widen(c->ground.point)) + dlength(widen(c->ground.normal)));
}

/* A way out of an overlap has no speed limit, and a teleport or a body may cause one. */
static bool may_be_displaced(const judged_step *step) {
    bool displaced = step->who->before.stuck || step->who->after.stuck || step->near_body;
    for (int i = 0; i < step->moves->script->prop_count && !displaced; i++)
        displaced = (is_near(step, i) && step->play->just_teleported[i]) ||
                    overlaps_prop(step, &step->who->before, 0, i);
    return displaced;
}

static verdict judge(const playback *play, const actor *who, witness *memory) {
    if (who->was_refused || !is_finite(&who->after))
        return (verdict){.breach = BREACH_NOT_FINITE};
    if (who->before.grounded && playback_prop(play, who->before.ground.collider) >= 0)
        memory->carrier = who->before.ground.collider;
    judged_step step = {play,
                        &play->moves,
                        who,
                        &who->after.def,
                        widen(who->before.position),
                        widen(who->after.position),
                        .dt = (double)play->last_step_time / SECOND,
                        .carrier = playback_prop(play, memory->carrier)};
    step.seconds = fmax(step.dt, (double)(play->moves.to - play->moves.from) / SECOND);
    if (step.carrier >= 0) {
        const frame start = prop_frame(step.moves, step.carrier, 0);
        const frame end = prop_frame(step.moves, step.carrier, 1);
        step.carried = dsub(to_world(&end, to_local(&start, step.from)), step.from);
    }
    find_what_is_near(&step);
    if (who->before.grounded)
        memory->launch_speed = dlength(widen(who->before.ground_velocity));
    if (who->before.grounded || who->report.contact_count > 0)
        memory->launch_speed = fmax(memory->launch_speed, fastest_surface(&step, dv(0, 0, 0)));
    step.launch_speed = memory->launch_speed;
    verdict found = who->after.stuck ? (verdict){0} : judge_solidity(&step);
    if (found.breach || may_be_displaced(&step)) {
        memory->resting_ticks = 0;
        return found;
    }
    found = judge_speed(&step);
    return found.breach ? found : judge_rest(&step, memory);
}

verdict judge_step(const playback *play, int index, witness *memory) {
    verdict found = judge(play, &play->actors[index], memory);
    found.tick = play->ticks;
    found.actor = index;
    return found;
}
