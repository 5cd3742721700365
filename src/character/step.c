/* Steps. A round foot meets a step at a steep angle, on its edge, its bevel or its riser, and the
 * touch alone cannot tell it from a wall or a cliff. So the character feels beyond the touch with a
 * toe: a small sphere, dropped from above. Where the toe can stand, there is a tread. */
#include "character/mover.h"

/* The toe is dropped at so many places, each one of its radii further on: far enough to get up
 * the gentlest steep riser, or across the widest gap that the character bridges. */
#define DROPS_INWARD 5
#define DROPS_OUTWARD 7
/* A wall that overhangs by less than 20 degrees turns a climb aside; more stops it. */
#define LEANING (-0.35)

static fh_dcapsule sphere_at(fh_dvec centre, double radius) {
    return (fh_dcapsule){centre, centre, radius};
}

static fh_dcapsule toe_on(const fh_mover *m, fh_dvec sole) {
    return sphere_at(fh_advance(sole, m->up, FH_TOE * m->radius), FH_TOE * m->radius);
}

/* Level and unit, from a touched surface toward the character. Zero on level ground. */
static fh_dvec outward_from(const fh_mover *m, fh_dvec normal) {
    return fh_unit_or(fh_level(m, normal), (fh_dvec){0.0, 0.0, 0.0});
}

/* Drops the toe by depth from places along a line, until it stands or meets a wall. */
static bool feel_along(fh_mover *m, fh_dvec start, fh_dvec direction, uint32_t drops, double depth,
                       fh_touch *found) {
    for (uint32_t i = 0; i < drops; i++) {
        const fh_dcapsule toe = toe_on(m, fh_advance(start, direction, i * FH_TOE * m->radius));
        if (fh_deepest_touch(&m->around, &toe, found)) {
            return false;
        }
        if (fh_probe(m, &toe, -depth, found) && fh_is_walkable(&m->around, found->normal)) {
            return true;
        }
    }
    return false;
}

/* On ground that rises toward the point, a step is measured from that ground. */
double fh_step_room(const fh_mover *m, fh_dvec point) {
    const fh_dvec from_base = fh_sub(point, m->base);
    const double slope = fh_plane_rise(m, fh_walkable_or_up(m, m->now.footing.face), from_base);
    const double limit = (double)m->character->def.step_height + m->around.slack;
    return limit + fh_max(slope, 0.0) - fh_rise(m, from_base);
}

bool fh_find_tread(fh_mover *m, const fh_touch *touch, double room, fh_touch *tread) {
    const fh_dvec start = fh_advance(touch->point, m->up, room);
    const fh_dvec inward = fh_negate(outward_from(m, touch->normal));
    const fh_dcapsule toe = toe_on(m, start);
    /* Most walls show themselves at once. */
    return room >= 0.0 && !fh_overlaps_obstacle(&m->around, &toe, &touch->on) &&
           feel_along(m, start, inward, DROPS_INWARD, room + m->around.slack, tread) &&
           fh_rise(m, fh_sub(tread->point, start)) <= 0.0;
}

bool fh_has_floor_below(fh_mover *m, const fh_touch *touch) {
    const fh_dvec outward = outward_from(m, touch->normal);
    const fh_dvec start = fh_advance(touch->point, outward, FH_TOE * m->radius + m->around.slack);
    const double depth = (double)m->character->def.snap_distance + m->around.slack;
    fh_touch floor;
    return feel_along(m, start, outward, DROPS_OUTWARD, depth, &floor);
}

/* Drops a speck just beside the point, by depth and what a walkable slope would lose. */
bool fh_is_ledge(fh_mover *m, fh_dvec point, fh_dvec normal, double depth) {
    const double aside = 2.0 * m->around.slack;
    const fh_dvec beside = fh_advance(point, outward_from(m, normal), aside);
    const fh_dcapsule speck = sphere_at(fh_advance(beside, m->up, aside), 0.25 * aside);
    const double drop = aside + aside / m->around.walkable + depth;
    fh_touch floor;
    return !fh_probe(m, &speck, -drop, &floor);
}

/* Without this test, a character would climb half way onto a step that it cannot stand on. */
static bool has_headroom(fh_mover *m, const fh_touch *tread) {
    const double radius = FH_TOE * m->radius;
    const fh_dcapsule toe = sphere_at(fh_advance(tread->point, tread->normal, radius), radius);
    const double to_crown = fh_rise(m, m->axis) + 2.0 * (m->radius - radius) - m->around.slack;
    fh_touch ceiling;
    return !fh_probe(m, &toe, to_crown, &ceiling) || fh_rise(m, ceiling.normal) > LEANING;
}

/* A leaning wall beside the step turns the lift aside, which is paid for out of the walk. */
static void lift(fh_mover *m, double height, fh_dvec *walk) {
    fh_touch wall;
    if (!fh_move_to_touch(m, fh_scale(m->up, height), &wall) || fh_rise(m, wall.normal) < LEANING) {
        return;
    }
    const fh_dvec along_wall = fh_advance(m->up, wall.normal, -fh_rise(m, wall.normal));
    const double cost = fh_length(fh_level(m, along_wall)) / fh_length(*walk);
    const double rest = fh_min(height * (1.0 - wall.fraction), 0.5 / fh_max(cost, DBL_MIN));
    fh_move_to_touch(m, fh_scale(along_wall, rest), &wall);
    *walk = fh_scale(*walk, 1.0 - rest * cost);
}

/* A rim that the character already hangs on needs no second look. */
static bool find_step(fh_mover *m, const fh_touch *touch, fh_touch *tread) {
    if (fabs(fh_rise(m, fh_sub(touch->point, m->base))) <= m->around.slack &&
        fh_is_walkable(&m->around, fh_touched_face(touch, m->up))) {
        *tread = *touch;
        return true;
    }
    return fh_find_tread(m, touch, fh_step_room(m, touch->point), tread) && has_headroom(m, tread);
}

/* Only a step that the character is heading for: one that a wall turns it onto would shed it. */
bool fh_climb(fh_mover *m, fh_slide *walk) {
    fh_touch tread;
    if (fh_dot(walk->wanted, walk->touch.normal) >= -m->around.slop ||
        !find_step(m, &walk->touch, &tread)) {
        return false;
    }
    const fh_dvec start = m->now.centre;
    lift(m, fh_max(fh_rise(m, fh_sub(tread.point, start)) + m->radius, 0.0), &walk->wanted);
    const bool lifted = fh_rise(m, fh_sub(m->now.centre, start)) > m->around.slop;
    m->now.climbed = m->now.climbed || lifted;
    return lifted;
}
