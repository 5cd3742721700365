/* Covering a distance: in strides on the ground, and by flight off it. */
#include "character/mover.h"

/* A stride is at most this part of the radius, so it skips no step or gap at any tick rate. Past
 * MAX_STRIDES they grow longer, and are cast all the same. */
#define STRIDE 0.5
#define MAX_STRIDES 32
/* A stride may overrun its length by this part of the slack. */
#define OVERRUN 0.125
/* One that would have to be cut to less than this has slid away: the character has left the ground.
 */
#define LEAST_SHARE 0.4
/* The last of them is to nothing. */
#define MAX_SHORTENINGS 4
/* The part along up of the normal of the steepest slope that is slid on, and is not a wall. */
#define STEEPEST_SLOPE 0.05

/* ---- In the air ------------------------------------------------------------------------------ */

/* Slides by a move of the momentum, and lands if it can. Returns what is left of the move. */
static fh_dvec fall(fh_mover *m, fh_dvec move) {
    fh_progress *now = &m->now;
    fh_slide slide;
    fh_start_slide(&slide, move);
    while (fh_slide_on(m, &slide)) {
        if (!m->rising && fh_take_footing(m, &slide)) {
            now->grounded = true;
            now->momentum = fh_level(m, now->momentum);
            break;
        }
        fh_clip_momentum(m, &slide.touching);
        if (fh_rise(m, slide.touch.normal) > STEEPEST_SLOPE &&
            !fh_is_walkable(&m->around, slide.touch.normal)) {
            now->sliding = true;
            now->ground = slide.touch;
            fh_report_touch(m, &slide.touch);
        } else {
            fh_report_obstacle(m, &slide.touch);
        }
    }
    return slide.wanted;
}

/* Finds a surface that is just under the feet, when the move itself has not pressed on it. */
static void touch_down(fh_mover *m) {
    const fh_dvec centre = m->now.centre;
    const fh_dvec momentum = m->now.momentum;
    fall(m, fh_scale(m->up, -m->around.slack));
    if (!m->now.grounded) {
        m->now.centre = centre;
        m->now.momentum = momentum;
    }
}

/* ---- On the ground --------------------------------------------------------------------------- */

/* The drop is between the treads, and not the capsule's own, which sinks round an edge first. */
static bool is_within_snap(const fh_mover *m, const fh_progress *start) {
    const fh_dvec between = fh_sub(fh_add(m->now.centre, m->now.footing.tread),
                                   fh_add(start->centre, start->footing.tread));
    const double slope = fh_plane_rise(m, fh_walkable_or_up(m, start->footing.face), between);
    const double drop = fh_min(slope, 0.0) - fh_rise(m, between);
    return drop <= (double)m->character->def.snap_distance + m->around.slack ||
           start->footing.wedged;
}

/* Slides down to the ground, by snap_distance and whatever the stride has risen. */
static bool snap_down(fh_mover *m, const fh_progress *start) {
    if (m->now.hit_wall && !m->now.climbed && fh_keep_footing(m)) {
        return true;
    }
    const double risen = fh_max(fh_rise(m, fh_sub(m->now.centre, start->centre)), 0.0);
    const double reach = risen + (double)m->character->def.snap_distance + m->around.slack;
    fh_slide slide;
    fh_start_slide(&slide, fh_scale(m->up, -reach));
    while (fh_slide_on(m, &slide)) {
        if (fh_take_footing(m, &slide)) {
            return is_within_snap(m, start);
        }
        fh_report_touch(m, &slide.touch);
    }
    return false;
}

static void walk_from(fh_mover *m, const fh_progress *start, fh_dvec wanted, bool may_climb) {
    m->base = fh_add(start->centre, start->footing.tread);
    fh_walk(m, wanted, may_climb);
}

/* A snap that slides down a bank to the floor moves aside too. That must not add to the speed, nor
 * undo more than half of the walk's progress (Armijo's rule), or the character would shake about
 * its place of rest. Returns the part of the stride to try instead, or 1. */
static double judge_stride(const fh_mover *m, fh_dvec wanted, fh_dvec covered) {
    const double overrun = OVERRUN * m->around.slack;
    const double squared = fh_dot(covered, covered);
    const double progress = fh_dot(covered, wanted);
    if (squared <= progress + overrun * overrun) {
        return 1.0;
    }
    const double allowed = fh_length(wanted) + overrun;
    const double share = allowed * allowed / squared;
    return share < LEAST_SHARE ? 0.0 : fh_min(share, progress < 0.5 * squared ? 0.5 : 1.0);
}

static bool keep_to_ground(fh_mover *m, const fh_progress *start, fh_dvec wanted, bool may_climb) {
    for (uint32_t tries = 1;; tries++) {
        walk_from(m, start, wanted, may_climb);
        if (!snap_down(m, start)) {
            return false;
        }
        const fh_dvec covered = fh_level(m, fh_sub(m->now.centre, start->centre));
        const double share = judge_stride(m, wanted, covered);
        if (share == 1.0 || share == 0.0 || tries > MAX_SHORTENINGS) {
            return share == 1.0;
        }
        m->now = *start;
        wanted = fh_scale(wanted, tries == MAX_SHORTENINGS ? 0.0 : share);
    }
}

static bool stands_on_ledge(fh_mover *m, const fh_progress *at) {
    const fh_footing *footing = &at->footing;
    if (footing->wedged || fh_dot(footing->normal, footing->face) > 1.0 - FH_FLOAT_NOISE) {
        return false;
    }
    return !fh_is_walkable(&m->around, footing->normal) ||
           fh_is_ledge(m, fh_add(at->centre, footing->tread), footing->normal, 0.0);
}

static void report_steps(fh_mover *m, const fh_progress *start) {
    if (m->report != NULL &&
        (m->now.climbed || stands_on_ledge(m, start) || stands_on_ledge(m, &m->now))) {
        m->now.stepped += fh_rise(m, fh_sub(m->now.centre, start->centre));
    }
}

/* A climb that finds no ground is taken back. A plain walk that finds none has left it. */
static void stride(fh_mover *m, fh_dvec wanted) {
    m->now.climbed = false;
    const fh_progress start = m->now;
    bool grounded = keep_to_ground(m, &start, wanted, true);
    if (!grounded && m->now.climbed) {
        m->now = start;
        grounded = keep_to_ground(m, &start, wanted, false);
    }
    if (grounded) {
        report_steps(m, &start);
    } else {
        m->now = start;
        walk_from(m, &start, wanted, false);
        m->now.grounded = false;
    }
}

/* ---- Both ------------------------------------------------------------------------------------ */

/* Flies straight until something is in the way. Walk and drift then meet it each by its own rule.
 */
static void fly(fh_mover *m, fh_dvec walk, fh_dvec drift) {
    fh_touch touch;
    if (!fh_move_to_touch(m, fh_add(walk, drift), &touch)) {
        return;
    }
    const double left = 1.0 - touch.fraction;
    fh_walk(m, fh_scale(walk, left), false);
    const fh_dvec after_landing = fh_level(m, fall(m, fh_scale(drift, left)));
    if (m->now.grounded && fh_magnitude(after_landing) > m->around.slack) {
        stride(m, after_landing);
    }
}

static uint32_t count_strides(const fh_mover *m, fh_dvec level) {
    const double longest = STRIDE * m->radius;
    if (fh_dot(level, level) <= longest * longest) {
        return 1;
    }
    return 1 + (uint32_t)fh_min(fh_length(level) / longest, MAX_STRIDES - 1);
}

/* On the ground, allows for a slope of 45 degrees either way, and for the snap. */
static void expect_stride(fh_mover *m, fh_dvec move) {
    const fh_character_def *def = &m->character->def;
    const double slope = m->now.grounded ? 1.5 * fh_magnitude(move) : 0.0;
    const double snap = m->now.grounded ? (double)def->snap_distance : 0.0;
    const fh_dcapsule body = fh_body_at(m, m->now.centre);
    const fh_dcapsule reach = {fh_advance(body.a, m->up, -slope - snap),
                               fh_advance(body.b, m->up, slope), m->radius + 2.0 * m->around.slack};
    const fh_region region = fh_region_swept(&reach, move);
    fh_expect_region(&m->around, &region);
}

/* A character that falls by less than the slack may hover within it, short of the ground. */
static bool may_hover(const fh_mover *m, fh_dvec drift) {
    return !m->now.grounded && !m->now.sliding && !m->rising &&
           fh_rise(m, drift) > -m->around.slack;
}

static void finish_free_stride(fh_mover *m, fh_dvec move, fh_outlook *outlook) {
    const fh_dvec start = m->now.centre;
    m->now.centre = fh_add(start, move);
    if (!fh_keep_footing(m)) {
        m->now.centre = start;
        *outlook = FH_WAY_BLOCKED;
    }
}

fh_outlook fh_try_free_travel(fh_mover *m, fh_dvec walk, fh_dvec drift) {
    const fh_dvec level = fh_add(walk, fh_level(m, drift));
    const uint32_t count = count_strides(m, level);
    const fh_dvec floor = fh_walkable_or_up(m, m->now.footing.normal);
    const fh_dvec move = m->now.grounded ? fh_advance(level, m->up, fh_plane_rise(m, floor, level))
                                         : fh_add(walk, drift);
    if (count > 1) {
        expect_stride(m, fh_scale(move, 1.0 / count));
        return FH_WAY_IN_OVERLAP;
    }
    expect_stride(m, move);
    const fh_dcapsule body = fh_body_at(m, m->now.centre);
    fh_outlook outlook = fh_look_ahead(&m->around, &body, move, &m->ahead.touch);
    m->ahead.outlook = outlook;
    m->ahead.move = move;
    if (outlook != FH_WAY_FREE) {
        return outlook;
    }
    if (m->now.grounded) {
        finish_free_stride(m, move, &outlook);
        return outlook;
    }
    if (may_hover(m, drift)) {
        return FH_WAY_BLOCKED;
    }
    m->now.centre = fh_add(m->now.centre, move);
    return FH_WAY_FREE;
}

void fh_travel(fh_mover *m, fh_dvec walk, fh_dvec drift) {
    const fh_dvec level = fh_add(walk, fh_level(m, drift));
    const uint32_t count = count_strides(m, level);
    const double share = 1.0 / count;
    m->heading = level;
    for (uint32_t i = 0; i < count; i++) {
        if (i > 0) {
            expect_stride(m, fh_scale(m->now.grounded ? level : fh_add(walk, drift), share));
        }
        if (!m->now.grounded) {
            fly(m, fh_scale(walk, share), fh_scale(drift, share));
            continue;
        }
        stride(m, fh_scale(level, share));
        if (!m->now.grounded) {
            fall(m, fh_scale(m->up, fh_rise(m, drift) * share));
        }
    }
    if (may_hover(m, drift)) {
        touch_down(m);
    }
}
