/* What counts as ground: a walkable surface, the edge of a step, or a wedge of steep surfaces. */
#include "character/mover.h"

/* A normal that leans less toward an axis, 0.004 degrees, does so by rounding. */
#define LEAST_LEAN 0x1p-14
/* A falling character catches a tread that is at most this part of its radius above the touch. */
#define CATCH 0.25

/* A face of a box owns the touched point if the normal leans its way. */
static fh_dvec touched_box_face(const fh_touch *touch, fh_dvec up) {
    fh_dvec best = touch->normal;
    double best_rise = -DBL_MAX;
    for (uint32_t i = 0; i < 3; i++) {
        const fh_dvec axis = touch->on.owner->transform.axes[i];
        const double lean = fh_dot(axis, touch->normal);
        const fh_dvec face = lean < 0.0 ? fh_negate(axis) : axis;
        if (lean * lean > LEAST_LEAN * LEAST_LEAN && fh_dot(face, up) > best_rise) {
            best = face;
            best_rise = fh_dot(face, up);
        }
    }
    return best;
}

fh_dvec fh_touched_face(const fh_touch *touch, fh_dvec up) {
    if (touch->on.owner->kind != FH_COLLIDER_MESH) {
        return touch->on.owner->kind == FH_COLLIDER_BOX ? touched_box_face(touch, up)
                                                        : touch->normal;
    }
    const fh_dvec face = fh_unit_or(fh_area_normal(&touch->on.face.corners), touch->normal);
    return fh_dot(face, touch->normal) < 0.0 ? fh_negate(face) : face;
}

/* Makes now.ground the character's footing. */
FH_INLINE void stand(fh_mover *m, fh_dvec support, bool wedged) {
    const fh_touch *ground = &m->now.ground;
    m->now.footing = (fh_footing){fh_touched_face(ground, m->up), support, wedged, true};
    fh_report_touch(m, ground);
}

/* Returns true, for the end of a condition. */
static bool stand_on(fh_mover *m, const fh_touch *ground, fh_dvec support, bool wedged) {
    m->now.ground = *ground;
    stand(m, support, wedged);
    return true;
}

/* A walking character looks a whole step up from the touch, and never finds less than a falling
 * one. So what is ground once is ground again in the next step. */
static bool find_tread_of_perch(fh_mover *m, const fh_touch *touch, fh_touch *tread) {
    const double step = (double)m->character->def.step_height + m->around.slack;
    *tread = *touch;
    if (m->now.grounded && (fh_is_walkable(&m->around, fh_touched_face(touch, m->up)) ||
                            fh_find_tread(m, touch, step, tread))) {
        return fh_step_room(m, tread->point) >= 0.0;
    }
    return fh_find_tread(m, touch, CATCH * m->radius, tread) &&
           (!m->now.grounded || fh_step_room(m, touch->point) >= 0.0);
}

/* The steep rim of a tread is ground. A character on its way off it stays on it only to walk down
 * to a floor. Otherwise it slips: it falls from a ledge, and is not dragged round it, nor held
 * where it cannot walk on. */
static bool perch(fh_mover *m, const fh_touch *touch) {
    const bool leaving = fh_f8x3_along(m, m->heading, touch->normal);
    fh_touch tread;
    if (fh_rise(m, touch->normal) <= FH_FLOAT_NOISE ||
        (leaving && (!m->now.grounded || m->stalled)) || !find_tread_of_perch(m, touch, &tread) ||
        (leaving && !fh_has_floor_below(m, touch))) {
        return false;
    }
    tread.normal = touch->normal;
    return stand_on(m, &tread, touch->normal, false);
}

/* What the planes take away from a fall is the sum of their reactions. For one plane that lies
 * along its normal, for a trench it leans as the crease does, and in a pit it is straight up. */
bool fh_planes_hold(const fh_mover *m, const fh_planes *planes, fh_dvec *normal) {
    const fh_dvec reaction = fh_add(fh_clip(planes, fh_negate(m->up), FH_FLOAT_NOISE), m->up);
    *normal = fh_unit_or(reaction, fh_negate(m->up));
    return fh_is_walkable(&m->around, *normal);
}

bool fh_keep_footing(fh_mover *m) {
    const fh_dcapsule body = fh_body_at(m, m->now.centre);
    fh_touch *touch = &m->now.ground;
    if (!fh_still_touches(&m->around, &body, &m->character->ground, touch) ||
        !fh_is_walkable(&m->around, touch->normal)) {
        return false;
    }
    stand(m, touch->normal, false);
    return true;
}

bool fh_take_footing(fh_mover *m, fh_slide *slide) {
    const fh_touch *touch = &slide->touch;
    if (fh_is_walkable(&m->around, touch->normal)) {
        return stand_on(m, touch, touch->normal, false);
    }
    if (slide->touching.count == 1 ||
        fh_rise(m, fh_sub(touch->normal, slide->firmest.normal)) > 0.0) {
        slide->firmest = *touch;
    }
    fh_dvec support;
    return perch(m, touch) || (fh_planes_hold(m, &slide->touching, &support) &&
                               stand_on(m, &slide->firmest, support, true));
}
