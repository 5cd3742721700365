/* What counts as ground: a walkable surface, the edge of a step, or a wedge of steep surfaces. */
#include "character/mover.h"

/* A falling character catches a tread that is at most this part of its radius above the touch. */
#define CATCH 0.25

static void stand_on(fh_mover *m, const fh_touch *ground, fh_dvec normal, bool wedged) {
    m->now.ground = *ground;
    m->now.footing = (fh_footing){fh_sub(ground->point, m->now.centre),
                                  fh_touched_face(ground, m->up), normal, wedged};
    fh_report_touch(m, ground);
}

static bool find_tread_of_perch(fh_mover *m, const fh_touch *touch, fh_touch *tread) {
    const double room = m->now.grounded ? fh_step_room(m, touch->point) : CATCH * m->radius;
    if (m->now.grounded && fh_is_walkable(&m->around, fh_touched_face(touch, m->up))) {
        *tread = *touch;
        return room >= 0.0;
    }
    return fh_find_tread(m, touch, room, tread);
}

/* The steep rim of a tread is ground, unless the character is on its way off it with no floor
 * below: it then falls from the ledge, and is not dragged round the rim. */
static bool perch(fh_mover *m, const fh_touch *touch) {
    fh_touch tread;
    if (fh_rise(m, touch->normal) <= 0.0 || !find_tread_of_perch(m, touch, &tread)) {
        return false;
    }
    if (fh_points_along(m, m->heading, touch->normal) && !fh_has_floor_below(m, touch)) {
        return false;
    }
    tread.normal = touch->normal;
    stand_on(m, &tread, touch->normal, false);
    return true;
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
    fh_touch touch;
    if (!fh_still_touches(&m->around, &body, &m->character->ground, &touch) ||
        !fh_is_walkable(&m->around, touch.normal)) {
        return false;
    }
    stand_on(m, &touch, touch.normal, false);
    return true;
}

bool fh_take_footing(fh_mover *m, const fh_slide *slide) {
    const fh_touch *touch = &slide->touch;
    if (fh_is_walkable(&m->around, touch->normal)) {
        stand_on(m, touch, touch->normal, false);
        return true;
    }
    if (perch(m, touch)) {
        return true;
    }
    fh_dvec normal;
    if (!fh_planes_hold(m, &slide->touching, &normal)) {
        return false;
    }
    stand_on(m, touch, normal, true);
    return true;
}
