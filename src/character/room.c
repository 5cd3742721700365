/* Finding a place where the character overlaps nothing. */
#include "character/room.h"

/* The search for free room looks in so many shells, of which all but the last are within the
 * character's height. */
#define SHELLS 9
/* It prefers not to go down where there is no floor within so many heights. */
#define FLOOR_WITHIN 8.0

/* ---- Pushing --------------------------------------------------------------------------------- */

/* Finds what is wrong with a push, on the way or at its end, as a plane for the next push. */
static bool find_objection(fh_mover *m, fh_dvec from, fh_dvec push, fh_planes *planes) {
    const fh_dcapsule body = fh_body_at(m, from);
    fh_touch touch;
    if (fh_first_touch(&m->around, &body, &push, &touch)) {
        fh_add_plane(planes, touch.normal, fh_dot(touch.normal, push) * touch.fraction);
    } else if (fh_find_overlap(m, fh_add(from, push), &touch)) {
        fh_add_plane(planes, touch.normal, fh_dot(touch.normal, push) + touch.depth);
    } else {
        return false;
    }
    if (!m->character->internal.just_placed) {
        touch.depth = 0.0;
        fh_report_obstacle(m, &touch);
    }
    return true;
}

bool fh_push_free(fh_mover *m, fh_dvec *centre, double longest) {
    const fh_dvec none = {0.0, 0.0, 0.0};
    fh_dvec push = none;
    fh_planes planes = {.count = 0};
    while (find_objection(m, *centre, push, &planes)) {
        if (planes.count == FH_MAX_PASSES ||
            !fh_nearest_allowed(&planes, none, 0.25 * m->around.slop, &push) ||
            fh_length(push) > longest) {
            return false;
        }
    }
    *centre = fh_add(*centre, push);
    return true;
}

/* ---- Searching ------------------------------------------------------------------------------- */

/* The nearest place found so far. */
typedef struct room {
    fh_dvec centre;
    double distance;
} room;

static bool has_floor(fh_mover *m, fh_dvec centre) {
    const fh_dcapsule body = fh_body_at(m, centre);
    fh_touch floor;
    return fh_probe(m, &body, -FLOOR_WITHIN * fh_body_height(m), &floor);
}

/* A capsule that has swung still has its middle on the right side of every wall. */
static bool is_reachable(fh_mover *m, fh_dvec way) {
    const fh_dvec middle = fh_advance(m->now.centre, m->axis, 0.5);
    const fh_dcapsule core = {middle, middle, FH_TOE * m->radius};
    fh_touch wall;
    return m->character->internal.just_placed || !fh_first_touch(&m->around, &core, &way, &wall);
}

static void try_place(fh_mover *m, fh_dvec centre, room *safe, room *bottomless) {
    fh_touch touch;
    if (fh_find_overlap(m, centre, &touch) &&
        (fh_is_pierced(m, &touch) || !fh_push_free(m, &centre, 2.0 * m->radius))) {
        return;
    }
    const fh_dcapsule body = fh_body_at(m, centre);
    const fh_dvec back = fh_sub(m->now.centre, centre);
    if (fh_first_touch(&m->around, &body, &back, &touch)) {
        centre = fh_advance(centre, back, touch.fraction);
    }
    const fh_dvec way = fh_sub(centre, m->now.centre);
    const double distance = fh_length(way);
    room *best = fh_rise(m, way) < -m->around.slack && !has_floor(m, centre) ? bottomless : safe;
    if (distance < best->distance - m->around.slack && is_reachable(m, way)) {
        *best = (room){centre, distance};
    }
}

/* A level direction. It differs from body to body, so that characters started on one spot part. */
static fh_dvec first_bearing(const fh_mover *m) {
    const bool along_x = fh_longest_axis(m->up) == 0;
    const fh_dvec aside = along_x ? (fh_dvec){0.0, 1.0, 0.0} : (fh_dvec){1.0, 0.0, 0.0};
    const fh_dvec right = fh_unit_or(fh_level(m, aside), aside);
    const uint64_t scattered = m->character->def.body * UINT64_C(0x9e3779b97f4a7c15);
    const double turn = (double)(int32_t)(scattered >> 48) * 0x1p-15;
    return fh_unit_or(fh_advance(right, fh_cross(right, m->up), turn), right);
}

/* The directions to the 26 neighbours of a cube, with up the first. */
static fh_dvec direction_in_shell(const fh_mover *m, uint32_t index) {
    const double steps[3] = {0.0, 1.0, -1.0};
    const fh_dvec right = first_bearing(m);
    const fh_dvec level =
        fh_advance(fh_scale(right, steps[index / 3 % 3]), fh_cross(right, m->up), steps[index / 9]);
    return fh_unit_or(fh_advance(level, m->up, steps[index % 3]), m->up);
}

bool fh_find_room(fh_mover *m) {
    room safe = {m->now.centre, DBL_MAX};
    room bottomless = safe;
    for (uint32_t shell = 1; shell <= SHELLS && safe.distance == DBL_MAX; shell++) {
        const double distance = fh_body_height(m) * shell / (SHELLS - 1);
        for (uint32_t i = 1; i <= 26; i++) {
            const fh_dvec centre = fh_advance(m->now.centre, direction_in_shell(m, i), distance);
            try_place(m, centre, &safe, &bottomless);
        }
    }
    const room *best = safe.distance < DBL_MAX ? &safe : &bottomless;
    m->now.centre = best->centre;
    return best->distance < DBL_MAX;
}
