/* Casting a capsule among the obstacles. */
#include "character/search.h"

/* Newton's method halves the distance to a graze each time, and needs far fewer for all else. */
#define MAX_ITERATIONS 32
/* Over this part of a capsule's radius, its curve departs from a tangent by much less than slop. */
#define STRAIGHT 0x1p-11

/* May this move pass through an obstacle that the capsule starts depth inside? */
static bool lets_through(const fh_surroundings *around, const fh_obstacle *obstacle, double depth) {
    if (around->carrier != NULL &&
        (obstacle->owner == around->carrier || depth > (double)around->def->skin + around->slack)) {
        return true;
    }
    return obstacle->owner->one_way && depth > around->slack;
}

/* 0 for a level triangle or a solid, and 1 for an upright triangle. */
static double tilt_of(const fh_obstacle *obstacle, fh_dvec up) {
    const fh_dvec area = fh_area_normal(&obstacle->face.corners);
    const double squared = fh_dot(area, area);
    const double level = fh_dot(area, up);
    return squared >= DBL_MIN ? 1.0 - level * level / squared : 0.0;
}

/* A hit ranks by its moment. Of the faces that share an edge, the tread wins over the riser. */
static void offer_hit(const fh_surroundings *around, fh_search *s, const fh_obstacle *obstacle,
                      const fh_closest *gap, double moment, double fraction) {
    const double handicap = tilt_of(obstacle, around->up) * 0.25 * around->slop / s->length;
    const bool stops = !obstacle->owner->one_way || fh_is_walkable(around, gap->normal);
    if (stops && fh_offer(s, obstacle, gap, moment + handicap)) {
        s->best->fraction = fh_clamp(fraction, 0.0, 1.0);
    }
}

/* The gap is convex along the move, so each Newton step ends short of the obstacle. The steps aim
 * two slops inside it: a capsule that slides along a surface then misses the edges of its
 * neighbours. The capsule itself stops on the outside. */
static void cast_at(const fh_surroundings *around, fh_search *s, const fh_obstacle *obstacle) {
    const double radius = s->capsule->radius;
    fh_closest gap = fh_obstacle_gap(around, obstacle, &s->capsule->a, &s->capsule->b);
    s->overlaps = s->overlaps || radius - gap.distance > around->slop;
    if (lets_through(around, obstacle, radius - gap.distance)) {
        return;
    }
    const double aim = fh_min(gap.distance, radius) - 2.0 * around->slop;
    double moment = 0.0;
    for (uint32_t i = 0; (moment - s->rank) * s->length <= STRAIGHT * radius; i++) {
        if (i > 0) {
            const fh_dvec a = fh_advance(s->capsule->a, s->move, moment);
            const fh_dvec b = fh_advance(s->capsule->b, s->move, moment);
            gap = fh_obstacle_gap(around, obstacle, &a, &b);
        }
        const double closing = -fh_dot(gap.normal, s->move);
        if (closing <= 0.0 || gap.distance - closing * (1.0 - moment) >= aim) {
            return;
        }
        const double step = (gap.distance - aim) / closing;
        if (step * s->length <= STRAIGHT * radius || i == MAX_ITERATIONS) {
            const double outside = moment + (gap.distance - radius) / closing;
            offer_hit(around, s, obstacle, &gap, moment + step, outside);
            return;
        }
        moment += step;
    }
}

/* The earliest suspect is the likeliest hit, and a hit rules out most of the others. */
static void put_earliest_first(fh_suspect *suspects, uint32_t count) {
    uint32_t earliest = 0;
    for (uint32_t i = 1; i < count; i++) {
        earliest = suspects[i].moment < suspects[earliest].moment ? i : earliest;
    }
    if (earliest != 0) {
        const fh_suspect displaced = suspects[0];
        suspects[0] = suspects[earliest];
        suspects[earliest] = displaced;
    }
}

static void scan_for_first(const fh_surroundings *around, void *question) {
    fh_search *s = question;
    fh_suspect suspects[FH_MAX_OBSTACLES];
    const uint32_t count = fh_list_suspects(around, s, suspects);
    put_earliest_first(suspects, count);
    for (uint32_t i = 0; i < count; i++) {
        if ((double)suspects[i].moment <= fh_max(s->rank, 0.0)) {
            const fh_obstacle obstacle = fh_obstacle_of(&around->list, suspects[i].entry);
            if (!fh_is_cleared(around, s, &obstacle)) {
                cast_at(around, s, &obstacle);
            }
        }
    }
}

FH_INLINE fh_search cast(fh_surroundings *around, const fh_dcapsule *capsule, const fh_dvec *move,
                         fh_touch *touch) {
    const double length = fh_max(fh_length(*move), around->slop);
    fh_search s = {.capsule = capsule, .move = *move, .length = length, .rank = 1.0, .best = touch};
    fh_run_search(around, &s, scan_for_first);
    return s;
}

bool fh_first_touch(fh_surroundings *around, const fh_dcapsule *capsule, const fh_dvec *move,
                    fh_touch *touch) {
    return fh_magnitude(*move) > around->slop && cast(around, capsule, move, touch).found;
}

fh_outlook fh_look_ahead(fh_surroundings *around, const fh_dcapsule *capsule, const fh_dvec *move,
                         fh_touch *touch) {
    const fh_search s = cast(around, capsule, move, touch);
    return s.overlaps ? FH_WAY_IN_OVERLAP : s.found ? FH_WAY_BLOCKED : FH_WAY_FREE;
}
