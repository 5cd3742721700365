/* Getting out of overlaps, which come from moving colliders, a changed def, or a start in one. */
#include "character/mover.h"

/* A push may be this many times as long as the overlap is deep. Surfaces that close at a finer
 * angle crush the character, and do not shoot it out sideways. */
#define LEVERAGE 8.0
/* The search for free room looks in so many shells, of which all but the last are within the
 * character's height. */
#define SHELLS 9
/* It prefers not to go down where there is no floor within so many heights. */
#define FLOOR_WITHIN 8.0

static double body_height(const fh_mover *m) {
    return fh_rise(m, m->axis) + 2.0 * m->radius;
}

/* Was it put here, and not pushed? */
static bool is_newcomer(const fh_mover *m) {
    return m->character->internal.just_placed || m->swung;
}

static bool find_overlap(fh_mover *m, fh_dvec centre, fh_touch *touch) {
    const fh_dcapsule body = fh_body_at(m, centre);
    return fh_deepest_touch(&m->around, &body, touch);
}

/* An obstacle that reaches the axis no longer tells which side of it the character was on. */
static bool is_pierced(const fh_mover *m, const fh_touch *overlap) {
    return overlap->depth >= m->radius - m->around.slop;
}

/* ---- Pushing --------------------------------------------------------------------------------- */

/* Finds what is wrong with a push, on the way or at its end, as a plane for the next push. */
static bool find_objection(fh_mover *m, fh_dvec from, fh_dvec push, fh_planes *planes) {
    const fh_dcapsule body = fh_body_at(m, from);
    fh_touch touch;
    if (fh_first_touch(&m->around, &body, &push, &touch)) {
        fh_add_plane(planes, touch.normal, fh_dot(touch.normal, push) * touch.fraction);
    } else if (find_overlap(m, fh_add(from, push), &touch)) {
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

/* The shortest straight push that passes through nothing and ends free. All of it, or none. */
static bool push_free(fh_mover *m, fh_dvec *centre, double longest) {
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

/* An overlap far too shallow to see is not worth a push that could be seen. */
static double longest_push(const fh_mover *m, double depth) {
    const double unseen = 0.5 * m->around.slack;
    if (is_newcomer(m)) {
        return body_height(m);
    }
    return depth <= unseen ? unseen : fh_min(LEVERAGE * depth, body_height(m));
}

static bool push_free_without_skin(fh_mover *m, double depth) {
    const double with_skin = m->radius;
    m->radius = m->character->def.radius;
    const bool freed = push_free(m, &m->now.centre, longest_push(m, depth));
    m->radius = with_skin;
    return freed;
}

/* ---- Searching, after a start, a teleport or a swing-------------------------------------------
 */

/* The nearest place found so far. */
typedef struct room {
    fh_dvec centre;
    double distance;
} room;

static bool has_floor(fh_mover *m, fh_dvec centre) {
    const fh_dcapsule body = fh_body_at(m, centre);
    fh_touch floor;
    return fh_probe(m, &body, -FLOOR_WITHIN * body_height(m), &floor);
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
    if (find_overlap(m, centre, &touch) &&
        (is_pierced(m, &touch) || !push_free(m, &centre, 2.0 * m->radius))) {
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

/* The directions to the 26 neighbours of a cube, with up the first. */
static fh_dvec direction_in_shell(const fh_mover *m, uint32_t index) {
    const double steps[3] = {0.0, 1.0, -1.0};
    const bool along_x = fh_longest_axis(m->up) == 0;
    const fh_dvec aside = along_x ? (fh_dvec){0.0, 1.0, 0.0} : (fh_dvec){1.0, 0.0, 0.0};
    const fh_dvec right = fh_unit_or(fh_level(m, aside), aside);
    const fh_dvec level =
        fh_advance(fh_scale(right, steps[index / 3 % 3]), fh_cross(right, m->up), steps[index / 9]);
    return fh_unit_or(fh_advance(level, m->up, steps[index % 3]), m->up);
}

static bool find_room(fh_mover *m) {
    room safe = {m->now.centre, DBL_MAX};
    room bottomless = safe;
    for (uint32_t shell = 1; shell <= SHELLS && safe.distance == DBL_MAX; shell++) {
        const double distance = body_height(m) * shell / (SHELLS - 1);
        for (uint32_t i = 1; i <= 26; i++) {
            const fh_dvec centre = fh_advance(m->now.centre, direction_in_shell(m, i), distance);
            try_place(m, centre, &safe, &bottomless);
        }
    }
    const room *best = safe.distance < DBL_MAX ? &safe : &bottomless;
    m->now.centre = best->centre;
    return best->distance < DBL_MAX;
}

/* ---- Recovery -------------------------------------------------------------------------------- */

static bool is_within_skin(const fh_mover *m, const fh_touch *overlap) {
    return overlap->depth <= (double)m->character->def.skin + m->around.slack;
}

/* Only a newcomer may go through surfaces. One that is being crushed
 * gives way as far as it can, once, and stays on its own side of the wall. */
static void escape(fh_mover *m, const fh_touch *overlap) {
    const bool placed = is_newcomer(m);
    const bool pierced = is_pierced(m, overlap);
    if ((placed && pierced && find_room(m)) ||
        push_free(m, &m->now.centre, longest_push(m, overlap->depth)) ||
        is_within_skin(m, overlap) || push_free_without_skin(m, overlap->depth) || pierced ||
        (placed && find_room(m))) {
        return;
    }
    fh_touch behind;
    if (!m->character->stuck) {
        fh_move_to_touch(m, fh_scale(overlap->normal, overlap->depth), &behind);
    }
}

/* In a tight place the skin thins for this step, so the character moves there as it does anywhere.
 */
bool fh_recover(fh_mover *m) {
    fh_touch overlap;
    if (!find_overlap(m, m->now.centre, &overlap)) {
        return true;
    }
    if (overlap.depth > m->around.slack) {
        fh_report_obstacle(m, &overlap);
    }
    escape(m, &overlap);
    if (!find_overlap(m, m->now.centre, &overlap)) {
        return true;
    }
    const bool fits = is_within_skin(m, &overlap);
    m->radius -= fits ? overlap.depth : 0.0;
    return fits;
}
