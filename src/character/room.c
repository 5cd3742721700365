/* Finding a place where the character overlaps nothing. */
#include "character/room.h"

/* The search for free room looks in so many shells, of which all but the last are within the
 * character's height. */
#define SHELLS 9
/* Each shell has a place toward every neighbour of a cube. */
#define DIRECTIONS 26
/* With so many obstacles in reach, a whole search could take milliseconds. */
#define CLUTTER 64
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

typedef struct room {
    fh_dvec centre;
    double distance; /* or DBL_MAX if there is none */
} room;

/* The nearest found so far, of each kind. */
typedef struct rooms {
    room safe, bottomless;
} rooms;

static bool is_found(const room *r) {
    return r->distance < DBL_MAX;
}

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

/* Most places that are no good have something through the axis, and a thin capsule finds that among
 * far fewer obstacles than the body does. */
static bool is_pierced_at(fh_mover *m, fh_dvec centre) {
    const fh_dcapsule axis = {centre, fh_add(centre, m->axis), 2.0 * m->around.slop};
    fh_touch touch;
    return fh_deepest_touch(&m->around, &axis, &touch);
}

static void try_place(fh_mover *m, fh_dvec centre, rooms *found) {
    fh_start_afresh(&m->around, centre);
    if (is_pierced_at(m, centre) || !fh_push_free(m, &centre, 2.0 * m->radius)) {
        return;
    }
    const fh_dcapsule body = fh_body_at(m, centre);
    const fh_dvec back = fh_sub(m->now.centre, centre);
    fh_touch touch;
    if (fh_first_touch(&m->around, &body, &back, &touch)) {
        centre = fh_advance(centre, back, touch.fraction);
    }
    const fh_dvec way = fh_sub(centre, m->now.centre);
    const double distance = fh_length(way);
    if (distance >= found->safe.distance - m->around.slack) {
        return;
    }
    const bool into_void = fh_rise(m, way) < -m->around.slack && !has_floor(m, centre);
    room *best = into_void ? &found->bottomless : &found->safe;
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

/* Shells and directions count from 0, and the first direction is up. */
static fh_dvec place_in_shell(const fh_mover *m, uint32_t shell, uint32_t direction) {
    const double steps[3] = {0.0, 1.0, -1.0};
    const uint32_t index = direction + 1;
    const fh_dvec right = first_bearing(m);
    const fh_dvec level =
        fh_advance(fh_scale(right, steps[index / 3 % 3]), fh_cross(right, m->up), steps[index / 9]);
    const fh_dvec outward = fh_unit_or(fh_advance(level, m->up, steps[index % 3]), m->up);
    return fh_advance(m->now.centre, outward, fh_body_height(m) * (shell + 1) / (SHELLS - 1));
}

/* A search that has failed is likely to fail again. Until room shows, each step only glances in the
 * next direction. */
static bool glimpses_room(fh_mover *m) {
    uint16_t *direction = &m->character->internal.glanced_direction;
    rooms found = {.safe.distance = DBL_MAX, .bottomless.distance = DBL_MAX};
    for (uint32_t shell = 0; shell < SHELLS; shell++) {
        try_place(m, place_in_shell(m, shell, *direction), &found);
    }
    *direction = (uint16_t)((*direction + 1) % DIRECTIONS);
    return is_found(&found.safe) || is_found(&found.bottomless);
}

/* The list is made anew, so that the answer does not depend on what it held. */
static bool is_in_clutter(fh_mover *m) {
    fh_touch touch;
    fh_start_afresh(&m->around, m->now.centre);
    fh_find_overlap(m, m->now.centre, &touch);
    return m->around.state == FH_LIST_OVERFLOWED || m->around.list.count >= CLUTTER;
}

/* A search cannot wait for the next step if it has found room over a void, which would be
 * forgotten, nor after a swing, which would be too. */
bool fh_find_room(fh_mover *m) {
    uint16_t *searched = &m->character->internal.searched_shells;
    if (*searched == SHELLS) {
        if (!glimpses_room(m)) {
            return false;
        }
        *searched = 0;
    }
    const bool spread = m->character->internal.just_placed && is_in_clutter(m);
    rooms found = {.safe.distance = DBL_MAX, .bottomless.distance = DBL_MAX};
    do {
        for (uint32_t direction = 0; direction < DIRECTIONS; direction++) {
            try_place(m, place_in_shell(m, *searched, direction), &found);
        }
        ++*searched;
    } while (*searched < SHELLS && !is_found(&found.safe) &&
             (!spread || is_found(&found.bottomless)));
    const room *best = is_found(&found.safe) ? &found.safe : &found.bottomless;
    if (is_found(best)) {
        m->now.centre = best->centre;
        *searched = 0;
    }
    return is_found(best);
}

bool fh_is_searching(const fh_mover *m) {
    const uint32_t shells = m->character->internal.searched_shells;
    return shells > 0 && shells < SHELLS;
}
