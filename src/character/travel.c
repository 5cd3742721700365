/* Covering a distance: in strides on the ground, and by flight off it. */
#include "character/mover.h"

/* A stride is at most this part of the radius, so it skips no step or gap at any tick rate. Past
 * MAX_STRIDES they grow longer, and are cast all the same. */
#define STRIDE 0.5
#define MAX_STRIDES 32
/* The ground holds a character on an edge more than 25 degrees off its face's normal. */
#define ON_EDGE 0.9
/* The part along up of the normal of the steepest slope that is slid on, and is not a wall. */
#define STEEPEST_SLOPE 0.05

/* Slides by a move of the momentum, and lands if it can. Returns what is left of the move. */
static fh_dvec fall(fh_mover *m, fh_dvec move) {
    fh_progress *now = &m->now;
    fh_slide slide;
    fh_start_slide(&slide, move);
    while (fh_slide_on(m, &slide)) {
        if (!m->rising && fh_take_footing(m, &slide)) {
            now->grounded = true;
            now->sliding = false;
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

static void cross_ground(fh_mover *m, fh_dvec level) {
    if (m->may_stride) {
        fh_stride(m, level);
        return;
    }
    fh_walk(m, level, false);
    m->now.grounded = false;
    touch_down(m);
}

/* Flies straight until something is in the way. Drift and walk then meet it each by its own rule,
 * the walk last, so that a character that presses on a wall ends every step against it. */
static void fly(fh_mover *m, fh_dvec walk, fh_dvec drift) {
    fh_touch touch;
    if (!fh_move_to_touch(m, fh_add(walk, drift), &touch)) {
        return;
    }
    const double left = 1.0 - touch.fraction;
    const fh_dvec after_landing = fh_level(m, fall(m, fh_scale(drift, left)));
    if (m->now.grounded) {
        cross_ground(m, fh_advance(after_landing, walk, left));
    } else {
        fh_walk(m, fh_scale(walk, left), false);
    }
}

/* A character that falls by less than the slack may hover within it, short of the ground. */
static bool may_hover(const fh_mover *m, fh_dvec drift) {
    return !m->now.grounded && !m->now.sliding && !m->rising &&
           fh_rise(m, drift) > -m->around.slack;
}

/* The straight line that a stride or a flight sets out on. */
FH_INLINE fh_dvec first_move(const fh_mover *m, const fh_course *course) {
    return m->now.grounded ? fh_along_floor(m, fh_floor_of(m), course->level)
                           : fh_add(course->walk, course->drift);
}

/* On the ground, allows for a rise of the slope and for the snap. On an edge or at a wall, allows
 * for the toe and a step too. */
FH_INLINE void expect_move(fh_mover *m, fh_dvec move) {
    const fh_character_def *def = &m->character->def;
    const fh_footing *footing = &m->now.footing;
    const bool on_edge = m->now.grounded && fh_dot(footing->support, footing->face) < ON_EDGE;
    const double slope = m->now.grounded ? 2.0 * fh_magnitude(move) : 0.0;
    const double below = m->now.grounded ? (double)def->snap_distance : 0.0;
    const double above = on_edge ? (double)def->step_height : 0.0;
    const double toe = on_edge || m->character->hit_wall ? FH_TOE * m->radius : 0.0;
    const fh_dcapsule body = fh_body_at(m, m->now.centre);
    const fh_dcapsule reach = {fh_advance(body.a, m->up, -below),
                               fh_advance(body.b, m->up, slope + above),
                               m->radius + toe + 2.0 * m->around.slack};
    const fh_region region = fh_region_swept(&reach, move);
    fh_expect_region(&m->around, &region);
}

void fh_divide_course(const fh_mover *m, fh_course *course) {
    const double longest = STRIDE * m->radius;
    const fh_dvec level = fh_add(course->walk, fh_level(m, course->drift));
    course->level = level;
    course->count = 1;
    if (fh_dot(level, level) > longest * longest) {
        course->count += (uint32_t)fh_min(fh_length(level) / longest, MAX_STRIDES - 1);
        course->walk = fh_scale(course->walk, 1.0 / course->count);
        course->drift = fh_scale(course->drift, 1.0 / course->count);
        course->level = fh_scale(level, 1.0 / course->count);
    }
}

bool fh_look_along(fh_mover *m, const fh_course *course) {
    const fh_dcapsule body = fh_body_at(m, m->now.centre);
    const fh_dvec move = first_move(m, course);
    m->ahead.move = move;
    expect_move(m, move);
    const fh_outlook outlook = fh_look_ahead(&m->around, &body, &m->ahead.move, &m->ahead.touch);
    m->ahead.fresh = outlook != FH_WAY_IN_OVERLAP;
    m->ahead.blocked = outlook == FH_WAY_BLOCKED;
    return m->ahead.fresh;
}

/* Most steps are one stride that meets nothing and ends on the face where it began. */
static bool take_free_stride(fh_mover *m, const fh_course *course) {
    if (!m->now.grounded || course->count > 1 || !m->ahead.fresh || m->ahead.blocked) {
        return false;
    }
    const fh_dvec start = m->now.centre;
    m->now.centre = fh_add(start, m->ahead.move);
    if (!fh_keep_footing(m)) {
        m->now.centre = start;
        return false;
    }
    return true;
}

static void travel_one_part(fh_mover *m, const fh_course *course) {
    if (!m->now.grounded) {
        fly(m, course->walk, course->drift);
        return;
    }
    cross_ground(m, course->level);
    if (!m->now.grounded) {
        fall(m, fh_scale(m->up, fh_rise(m, course->drift)));
    }
}

void fh_travel(fh_mover *m, const fh_course *course) {
    if (take_free_stride(m, course)) {
        return;
    }
    m->heading = course->level;
    travel_one_part(m, course);
    for (uint32_t i = 1; i < course->count; i++) {
        expect_move(m, first_move(m, course));
        travel_one_part(m, course);
    }
    if (may_hover(m, course->drift)) {
        touch_down(m);
    }
}
