/* Moving by substeps. On the ground a substep is a walk and then a snap down, which is accepted,
 * shortened or rolled back. In the air it is a slide, which may end in a landing. */
#include "character/controller.h"

/* A substep is at most this part of the radius, so it skips no step or hole at any tick rate. Past
 * MAX_SUBSTEPS they grow longer, and are swept all the same. */
#define LONGEST_SUBSTEP 0.5
#define MAX_SUBSTEPS 32
/* A substep that moves by less than this part of the tolerance has gone nowhere. */
#define GONE_NOWHERE 0x1p-6
/* The cosine of 25 degrees. Ground that holds a character further off its face's normal than that
 * does so by an edge. */
#define ON_EDGE 0.9
/* The vertical part of the normal of the steepest slope that is slid on, and is not a wall. */
#define STEEPEST_SLOPE 0.05
/* A ground substep may overrun its length by this part of the tolerance. */
#define ALLOWED_OVERRUN 0.125
/* A substep that would have to be cut to less than this part has slid away, off the ground. */
#define LEAST_SHARE 0.4
#define MAX_SHORTENINGS 3
/* A ball that goes over an edge faster than the root of gravity times its radius flies clear of it.
 * The character leaves at this many times that speed, so that it does not come down on it again. */
#define FLIES_CLEAR 1.5
/* By then it may have begun to sink round the edge at this part of that speed. */
#define SINKS_BEFORE_FLYING 0.25

/* ---- On the ground --------------------------------------------------------------------------- */

/* A snap that slides down a bank to the floor moves aside too. That must not make the substep
 * longer than was asked. Nor may it undo more than half of the walk's progress (Armijo's rule), or
 * the character would shake about its point of rest; after MAX_SHORTENINGS cuts, any progress will
 * do. Returns the part of the walk to try instead: 1 if it was good. */
static double share_to_retry(const fh_step_config *config, fh_dvec asked, fh_dvec walked,
                             fh_dvec covered, bool cut_enough) {
    const double overrun = ALLOWED_OVERRUN * config->tolerance;
    const double squared = fh_dot(covered, covered);
    const double progress = fh_dot(covered, walked);
    if (squared <= progress + overrun * overrun) {
        return 1.0;
    }
    const double allowed = fh_length(asked) + overrun;
    const bool gains = progress > (cut_enough ? 0.0 : 0.5 * squared);
    return fh_min(allowed * allowed / squared, gains ? 1.0 : 0.5);
}

typedef struct ground_try {
    bool grounded, climbed;
} ground_try;

/* Walks from start and snaps down, with ever shorter walks until one is good. The last try is to
 * stand still. */
static ground_try walk_and_snap(const fh_step_config *config, fh_step_state *state,
                                const fh_step_state *start, fh_dvec heading, fh_dvec asked,
                                bool may_climb) {
    fh_dvec walked = asked;
    for (uint32_t cuts = 0;; cuts++) {
        const bool climbed = fh_walk(config, state, walked, may_climb);
        if (!fh_snap_down(config, state, start, heading, climbed)) {
            return (ground_try){false, climbed};
        }
        const fh_dvec covered = fh_horizontal(config, fh_sub(state->centre, start->centre));
        const double share =
            share_to_retry(config, asked, walked, covered, cuts >= MAX_SHORTENINGS);
        const bool slid_on = cuts == MAX_SHORTENINGS && fh_dot(covered, walked) > 0.0;
        if (share == 1.0 || share < LEAST_SHARE || slid_on || cuts > MAX_SHORTENINGS) {
            state->hit_wall |= cuts > MAX_SHORTENINGS; /* a bank has turned back every try */
            return (ground_try){share == 1.0, climbed};
        }
        *state = *start;
        walked = fh_scale(walked, cuts == MAX_SHORTENINGS ? 0.0 : share);
    }
}

static bool stands_on_ledge(const fh_step_config *config, const fh_step_state *state) {
    const fh_ground_contact *contact = &state->contact;
    if (contact->wedged || fh_dot(contact->support, contact->face) > 1.0 - FH_FLOAT_ROUNDING) {
        return false;
    }
    return !fh_is_walkable(config, contact->support) ||
           fh_is_ledge(config, fh_support_point(state), contact->support, 0.0);
}

/* Has a substep taken a runner down round the edge of a drop? Only gravity may do that. */
static bool runs_off_ledge(const fh_step_config *config, const fh_step_state *start,
                           const fh_step_state *end, const fh_motion *motion) {
    const fh_ground_contact *contact = &end->contact;
    const double sunk = fh_vertical(config, fh_sub(start->centre, end->centre));
    if (sunk <= 0.0 || contact->wedged ||
        fh_dot(contact->support, contact->face) > 1.0 - FH_FLOAT_ROUNDING) {
        return false;
    }
    const double gravity = fh_length(fh_widen(config->def->gravity));
    const double fastest = FLIES_CLEAR * sqrt(gravity * end->radius) * motion->seconds;
    const fh_dvec outward = fh_unit_or(fh_horizontal(config, contact->support), config->up);
    return fastest > 0.0 && sunk > SINKS_BEFORE_FLYING * fastest &&
           fh_dot(motion->heading, outward) > fastest &&
           fh_is_ledge(config, fh_support_point(end), contact->support, 0.0) &&
           !fh_has_floor_below(config, end, &end->ground);
}

/* Walks a grounded character, and keeps it on the ground if there is any. */
static void move_on_ground(const fh_step_config *config, fh_step_state *state,
                           const fh_motion *motion, fh_dvec displacement) {
    /* A climb that finds no ground is rolled back, and tried again as a plain walk. */
    const fh_step_state start = *state;
    const fh_dvec heading = motion->heading;
    ground_try result = walk_and_snap(config, state, &start, heading, displacement, true);
    if (!result.grounded && result.climbed) {
        *state = start;
        result = walk_and_snap(config, state, &start, heading, displacement, false);
    }
    if (result.grounded && !runs_off_ledge(config, &start, state, motion)) {
        if (config->contacts != NULL &&
            (result.climbed || stands_on_ledge(config, &start) || stands_on_ledge(config, state))) {
            state->stepped += fh_vertical(config, fh_sub(state->centre, start.centre));
        }
        return;
    }

    /* A plain walk that finds no ground has left it, and so does not follow it downward. But one
     * that goes nowhere cannot undo a landing, so that a character at rest can always jump. */
    *state = start;
    if (fh_dot(displacement, start.contact.support) > 0.0) {
        state->contact.support = config->up;
    }
    fh_walk(config, state, displacement, false);
    state->grounded = false;
    if (start.contact.is_new &&
        fh_magnitude(fh_sub(state->centre, start.centre)) < config->tolerance) {
        *state = start;
    }
}

/* ---- In the air ------------------------------------------------------------------------------ */

/* Slides by a displacement of the momentum, and lands if it can. Returns what is left of it. */
static fh_dvec fall_by(const fh_step_config *config, fh_step_state *state, const fh_motion *motion,
                       fh_dvec displacement) {
    fh_slide slide;
    fh_start_slide(&slide, displacement);
    while (fh_slide_once(config, state, &slide)) {
        if (!motion->rising && fh_land(config, state, motion->heading, &slide)) {
            break;
        }
        fh_clip_momentum(state, slide.limits, slide.planes.count);
        if (fh_vertical(config, slide.hit.normal) > STEEPEST_SLOPE &&
            !fh_is_walkable(config, slide.hit.normal)) {
            state->sliding = true;
            state->ground = slide.hit;
            fh_record_contact(config, state, &slide.hit);
        } else {
            fh_record_obstacle(config, state, &slide.hit);
        }
    }
    return slide.remaining;
}

/* Lands on a surface that is just under the feet, when the move itself has not pressed on it. */
static void touch_down(const fh_step_config *config, fh_step_state *state,
                       const fh_motion *motion) {
    const fh_dvec centre = state->centre;
    const fh_dvec momentum = state->momentum;
    fall_by(config, state, motion, fh_scale(config->up, -config->tolerance));
    if (!state->grounded) {
        state->centre = centre;
        state->momentum = momentum;
    }
}

static void cross_ground(const fh_step_config *config, fh_step_state *state,
                         const fh_motion *motion, fh_dvec displacement) {
    if (motion->may_snap) {
        move_on_ground(config, state, motion, displacement);
        return;
    }
    fh_walk(config, state, displacement, false);
    state->grounded = false;
    touch_down(config, state, motion);
}

/* A jump that is still rising does not land on an edge that it clips. But a run that is faster up a
 * slope than what is left of the jump has met its floor. */
static bool overtakes_jump(const fh_step_config *config, const fh_motion *motion,
                           const fh_obstacle_hit *hit) {
    return motion->rising && motion->seconds > 0.0 && fh_is_walkable(config, hit->normal) &&
           fh_dot(motion->by_momentum, hit->normal) >= 0.0 && !fh_hit_is_edge(config, hit);
}

/* Flies straight until something is in the way. Momentum and walk then meet it each by its own
 * rule, the walk last, so that a character that presses on a wall ends every step against it. */
static void move_in_air(const fh_step_config *config, fh_step_state *state,
                        const fh_motion *motion) {
    fh_obstacle_hit hit;
    if (!fh_move_until_hit(config, state, fh_add(motion->walk, motion->by_momentum), &hit)) {
        return;
    }
    const double left = 1.0 - hit.fraction;
    if (overtakes_jump(config, motion, &hit)) {
        fh_land_on(config, state, &hit);
        cross_ground(config, state, motion, fh_scale(motion->heading, left));
        return;
    }
    const fh_dvec unspent = fall_by(config, state, motion, fh_scale(motion->by_momentum, left));
    if (state->grounded) {
        cross_ground(config, state, motion,
                     fh_advance(fh_horizontal(config, unspent), motion->walk, left));
    } else {
        fh_walk(config, state, fh_scale(motion->walk, left), false);
    }
}

/* A swimmer or a flier has no ground, and slides along every surface alike. */
static void move_floating(const fh_step_config *config, fh_step_state *state,
                          const fh_motion *motion) {
    fh_slide slide;
    fh_start_slide(&slide, fh_add(motion->walk, motion->by_momentum));
    while (fh_slide_once(config, state, &slide)) {
        fh_clip_momentum(state, slide.limits, slide.planes.count);
        fh_record_obstacle(config, state, &slide.hit);
    }
}

/* ---- Substeps -------------------------------------------------------------------------------- */

/* The straight line that a substep sets out on. */
FH_INLINE fh_dvec first_displacement(const fh_step_config *config, const fh_step_state *state,
                                     const fh_motion *motion) {
    return state->grounded
               ? fh_along_plane(config, fh_walking_plane(config, state), motion->heading)
               : fh_add(motion->walk, motion->by_momentum);
}

/* Tells the cache where a substep is likely to look. On the ground that allows for a rise of the
 * slope and for the snap, and on an edge or at a wall for the probe sphere and a step too. */
FH_INLINE void expect_substep(const fh_step_config *config, const fh_step_state *state,
                              fh_dvec displacement) {
    const fh_ground_contact *contact = &state->contact;
    const bool on_edge = state->grounded && fh_dot(contact->support, contact->face) < ON_EDGE;
    const double slope = state->grounded ? 2.0 * fh_magnitude(displacement) : 0.0;
    const double below = state->grounded ? (double)config->def->snap_distance : 0.0;
    const double above = on_edge ? (double)config->def->step_height : 0.0;
    const double probe =
        on_edge || config->character->hit_wall ? FH_PROBE_RADIUS * state->radius : 0.0;
    const fh_dcapsule grown = {
        fh_advance(state->centre, config->up, -below),
        fh_advance(fh_add(state->centre, state->axis), config->up, slope + above),
        state->radius + probe + 2.0 * config->tolerance};
    const fh_dbox box = fh_swept_box(&grown, displacement);
    fh_expect_queries_in(config->cache, &box, fh_advance(state->centre, state->axis, 0.5));
}

void fh_divide_motion(const fh_step_config *config, const fh_step_state *state, fh_motion *motion) {
    /* A character rises by its displacement or, if that is horizontal, by its momentum. */
    const fh_dvec by_momentum = motion->by_momentum;
    motion->rising =
        !state->grounded && (fh_points_along(config, by_momentum, config->up) ||
                             (!fh_points_along(config, fh_negate(by_momentum), config->up) &&
                              fh_points_along(config, state->momentum, config->up)));
    const fh_dvec heading = fh_add(motion->walk, fh_horizontal(config, by_momentum));
    const double longest = LONGEST_SUBSTEP * state->radius;
    motion->heading = heading;
    motion->substeps = 1;
    if (fh_dot(heading, heading) > longest * longest) {
        motion->substeps += (uint32_t)fh_min(fh_length(heading) / longest, MAX_SUBSTEPS - 1);
        const double share = 1.0 / motion->substeps;
        motion->walk = fh_scale(motion->walk, share);
        motion->by_momentum = fh_scale(by_momentum, share);
        motion->heading = fh_scale(heading, share);
        motion->seconds *= share;
    }
}

fh_sweep_status fh_sweep_ahead(const fh_step_config *config, const fh_step_state *state,
                               const fh_motion *motion) {
    const fh_obstacle_query body = fh_capsule_query(state, state->centre);
    const fh_dvec displacement = first_displacement(config, state, motion);
    expect_substep(config, state, displacement);
    return fh_make_first_sweep(config, &body.capsule, &displacement);
}

/* Returns false if it went nowhere. The rest would then ask the same questions, which are dear in
 * dense geometry, and get the same answers. */
static bool move_one_substep(const fh_step_config *config, fh_step_state *state,
                             const fh_motion *motion) {
    const fh_dvec start = state->centre;
    const bool was_grounded = state->grounded;
    if (was_grounded) {
        cross_ground(config, state, motion, motion->heading);
        if (!state->grounded) {
            const double vertical = fh_vertical(config, motion->by_momentum);
            fall_by(config, state, motion, fh_scale(config->up, vertical));
        }
    } else {
        (config->floating ? move_floating : move_in_air)(config, state, motion);
    }
    return state->grounded != was_grounded ||
           fh_magnitude(fh_sub(state->centre, start)) >= GONE_NOWHERE * config->tolerance;
}

void fh_move_substeps(const fh_step_config *config, fh_step_state *state, const fh_motion *motion,
                      fh_sweep_status first_sweep) {
    FH_ASSERT(motion->substeps >= 1 && motion->substeps <= MAX_SUBSTEPS);
    /* Most steps are one substep that meets nothing, and ends on the face where it began. */
    if (state->grounded && motion->substeps == 1 && first_sweep == FH_SWEEP_FREE) {
        const fh_dvec start = state->centre;
        state->centre = fh_add(start, config->cache->first_sweep.displacement);
        if (fh_keep_ground(config, state)) {
            return;
        }
        state->centre = start;
    }

    for (uint32_t i = 0; i < motion->substeps; i++) {
        if (i > 0) {
            expect_substep(config, state, first_displacement(config, state, motion));
        }
        if (!move_one_substep(config, state, motion)) {
            break;
        }
    }

    /* A character that falls by less than the tolerance might hover within it for ever. */
    if (!state->grounded && !state->sliding && !motion->rising && !config->floating &&
        fh_vertical(config, motion->by_momentum) > -config->tolerance) {
        touch_down(config, state, motion);
    }
}
