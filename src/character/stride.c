/* One stride: a walk, then a snap down to the ground. */
#include "character/mover.h"

/* A stride may overrun its length by this part of the slack. */
#define OVERRUN 0.125
/* One that would have to be cut to less than this part has slid away, off the ground. */
#define LEAST_SHARE 0.4
#define MAX_SHORTENINGS 3

/* The drop is between the footholds: the capsule's own is less, as it sinks round an edge first. */
static bool is_within_snap(const fh_mover *m, const fh_progress *start) {
    const fh_dvec between = fh_sub(fh_foothold_of(m, &m->now), fh_foothold_of(m, start));
    const double slope = fh_plane_rise(m, fh_walkable_or_up(m, start->footing.face), between);
    const double drop = fh_min(slope, 0.0) - fh_rise(m, between);
    return drop <= (double)m->character->def.snap_distance + m->around.slack;
}

/* Slides down to the ground, by snap_distance and whatever the stride has risen. */
static bool snap_down(fh_mover *m, const fh_progress *start) {
    /* A stride that only a wall has turned is most likely still on its floor. */
    if (m->now.hit_wall && !m->now.climbed && fh_keep_footing(m)) {
        return true;
    }
    const fh_dvec moved = fh_sub(m->now.centre, start->centre);
    m->stalled = m->now.hit_wall && fh_magnitude(moved) <= 4.0 * m->around.slop;
    const double risen = fh_max(fh_rise(m, moved), 0.0);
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

/* A snap that slides down a bank to the floor moves aside too. That must not make the stride longer
 * than was asked. Nor may it undo more than half of the walk's progress (Armijo's rule), or the
 * character would shake about its place of rest; a stride that has been cut enough need only gain.
 * Returns the part of the walk to try instead: 1 if it was good. */
static double judge_stride(const fh_mover *m, fh_dvec asked, fh_dvec walked, fh_dvec covered,
                           bool cut_enough) {
    const double overrun = OVERRUN * m->around.slack;
    const double squared = fh_dot(covered, covered);
    const double progress = fh_dot(covered, walked);
    if (squared <= progress + overrun * overrun) {
        return 1.0;
    }
    const double allowed = fh_length(asked) + overrun;
    const bool gains = progress > (cut_enough ? 0.0 : 0.5 * squared);
    return fh_min(allowed * allowed / squared, gains ? 1.0 : 0.5);
}

/* If no stride is good, the last try is to stand still. */
static bool keep_to_ground(fh_mover *m, const fh_progress *start, fh_dvec asked, bool may_climb) {
    fh_dvec walked = asked;
    for (uint32_t cuts = 0;; cuts++) {
        fh_walk(m, walked, may_climb);
        if (!snap_down(m, start)) {
            return false;
        }
        const fh_dvec covered = fh_level(m, fh_sub(m->now.centre, start->centre));
        const double share = judge_stride(m, asked, walked, covered, cuts >= MAX_SHORTENINGS);
        const bool slid_on = cuts == MAX_SHORTENINGS && fh_dot(covered, walked) > 0.0;
        if (share == 1.0 || share < LEAST_SHARE || slid_on || cuts > MAX_SHORTENINGS) {
            return share == 1.0;
        }
        m->now = *start;
        walked = fh_scale(walked, cuts == MAX_SHORTENINGS ? 0.0 : share);
    }
}

static bool stands_on_ledge(fh_mover *m, const fh_progress *at) {
    const fh_footing *footing = &at->footing;
    if (footing->wedged || fh_dot(footing->support, footing->face) > 1.0 - FH_FLOAT_NOISE) {
        return false;
    }
    return !fh_is_walkable(&m->around, footing->support) ||
           fh_is_ledge(m, fh_foothold_of(m, at), footing->support, 0.0);
}

static void report_steps(fh_mover *m, const fh_progress *start) {
    if (m->report != NULL &&
        (m->now.climbed || stands_on_ledge(m, start) || stands_on_ledge(m, &m->now))) {
        m->now.stepped += fh_rise(m, fh_sub(m->now.centre, start->centre));
    }
}

/* A stride that goes nowhere cannot undo a landing, so a character at rest can always jump. */
static void leave_ground(fh_mover *m, const fh_progress *start, fh_dvec wanted) {
    m->now = *start;
    fh_walk(m, wanted, false);
    m->now.grounded = false;
    if (start->footing.fresh &&
        fh_magnitude(fh_sub(m->now.centre, start->centre)) < m->around.slack) {
        m->now = *start;
    }
}

/* A climb that finds no ground is taken back. A plain walk that finds none has left it. */
void fh_stride(fh_mover *m, fh_dvec wanted) {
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
        leave_ground(m, &start, wanted);
    }
}
