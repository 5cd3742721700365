/* Casting a capsule among the obstacles, and finding its deepest overlap with them. */
#include "character/surroundings.h"

/* Newton's method halves the distance to a graze each time, and needs far fewer for all else. */
#define MAX_ITERATIONS 32
/* Over this part of a capsule's radius, its curve departs from a tangent by much less than slop. */
#define STRAIGHT 0x1p-11
/* Two unit vectors are the same when their dot product is above this: within 0.006 degrees. */
#define SAME_DIRECTION (1.0 - 0x1p-28)

/* A search for the obstacle of the lowest rank. */
typedef struct search {
    fh_dcapsule capsule;
    fh_dvec move;
    double length;
    fh_region region;
    double rank;
    bool found;
    fh_touch *touch;
} search;

/* ---- One obstacle ---------------------------------------------------------------------------- */

static fh_gap measure_gap(fh_obstacle *obstacle, const search *s, double fraction) {
    const fh_dvec a = fh_advance(s->capsule.a, s->move, fraction);
    const fh_dvec b = fh_advance(s->capsule.b, s->move, fraction);
    fh_gap gap = obstacle->face.triangle == FH_NO_TRIANGLE
                     ? fh_placed_gap(obstacle->owner, &a, &b)
                     : FH_DISPATCH(fh_triangle_gap)(&obstacle->face.corners, &a, &b);
    obstacle->normal = gap.normal;
    obstacle->offset = fh_min(fh_dot(gap.normal, a), fh_dot(gap.normal, b)) - gap.distance;
    gap.distance -= s->capsule.radius;
    return gap;
}

/* The gap is at least this. */
FH_INLINE double gap_to_plane(const fh_obstacle *obstacle, const fh_dcapsule *capsule) {
    const double nearer_end =
        fh_min(fh_dot(obstacle->normal, capsule->a), fh_dot(obstacle->normal, capsule->b));
    return nearer_end - obstacle->offset - capsule->radius;
}

FH_INLINE bool is_outside(const fh_obstacle *obstacle, const fh_region *region) {
    const fh_dtriangle *t = &obstacle->face.corners;
    const fh_dvec beyond = fh_max3(fh_sub(fh_min3(fh_min3(t->a, t->b), t->c), region->max),
                                   fh_sub(region->min, fh_max3(fh_max3(t->a, t->b), t->c)));
    return fh_max(fh_max(beyond.x, beyond.y), beyond.z) > 0.0 &&
           obstacle->face.triangle != FH_NO_TRIANGLE;
}

static bool outranks(const search *s, const fh_obstacle *obstacle, double rank) {
    if (!s->found || rank != s->rank) {
        return !s->found || rank < s->rank;
    }
    const fh_touch *best = s->touch;
    return obstacle->owner == best->owner ? obstacle->face.triangle < best->face.triangle
                                          : obstacle->owner->handle < best->owner->handle;
}

static fh_touch touch_of(const fh_obstacle *obstacle, const fh_gap *gap) {
    return (fh_touch){obstacle->owner, obstacle->face, gap->point, gap->normal, 0.0, 0.0};
}

/* ---- Casting --------------------------------------------------------------------------------- */

/* Is an obstacle with this gap at the start of a move no obstacle to it? */
static bool lets_through(const fh_surroundings *around, const fh_obstacle *obstacle, double gap) {
    if (around->carrier != NULL) {
        const double overlap = -gap - (double)around->def->skin;
        if (obstacle->owner == around->carrier || overlap > around->slack) {
            return true;
        }
    }
    return obstacle->owner->one_way && gap < -around->slack;
}

/* A hit ranks by its moment. Among the faces of one edge, the most level wins. */
static void offer_hit(const fh_surroundings *around, search *s, const fh_obstacle *obstacle,
                      const fh_gap *gap, double moment, double fraction) {
    const double rank = moment + obstacle->tilt * 0.25 * around->slop / s->length;
    const bool stops = !obstacle->owner->one_way || fh_is_walkable(around, gap->normal);
    if (stops && outranks(s, obstacle, rank)) {
        *s->touch = touch_of(obstacle, gap);
        s->touch->fraction = fh_clamp(fraction, 0.0, 1.0);
        s->rank = rank;
        s->found = true;
    }
}

/* The gap is convex along the move, so each Newton step ends short of the obstacle. The steps aim
 * two slops inside it: a capsule that slides along a surface then misses the edges of its
 * neighbours. The capsule itself stops on the outside. */
static void cast_at(const fh_surroundings *around, search *s, fh_obstacle *obstacle) {
    fh_gap gap = measure_gap(obstacle, s, 0.0);
    if (lets_through(around, obstacle, gap.distance)) {
        return;
    }
    const double aim = fh_min(gap.distance, 0.0) - 2.0 * around->slop;
    double moment = 0.0;
    for (uint32_t i = 0;; i++) {
        const double closing = -fh_dot(gap.normal, s->move);
        if (closing <= 0.0 || gap.distance - closing * (1.0 - moment) >= aim) {
            return;
        }
        const double step = (gap.distance - aim) / closing;
        if (step * s->length <= STRAIGHT * s->capsule.radius || i == MAX_ITERATIONS) {
            offer_hit(around, s, obstacle, &gap, moment + step, moment + gap.distance / closing);
            return;
        }
        moment += step;
        if (moment > s->rank + STRAIGHT) {
            return;
        }
        gap = measure_gap(obstacle, s, moment);
    }
}

static void scan_for_first(fh_surroundings *around, void *question) {
    search *s = question;
    for (uint32_t i = 0; i < around->count; i++) {
        fh_obstacle *obstacle = &around->obstacles[i];
        const double approach = fh_min(fh_dot(obstacle->normal, s->move), 0.0) * s->rank;
        if (gap_to_plane(obstacle, &s->capsule) + approach < -around->slop &&
            !is_outside(obstacle, &s->region)) {
            cast_at(around, s, obstacle);
        }
    }
}

bool fh_first_touch(fh_surroundings *around, const fh_dcapsule *capsule, fh_dvec move,
                    fh_touch *touch) {
    search s = {*capsule, move, fh_length(move), fh_region_swept(capsule, move), 1.0, false, touch};
    if (s.length > around->slop) {
        fh_scan_region(around, &s.region, scan_for_first, &s);
    }
    return s.found;
}

/* ---- Overlap --------------------------------------------------------------------------------- */

/* A one-way platform that has risen a little into a character's feet still lifts it. */
static bool pushes(const fh_surroundings *around, const search *s, const fh_touch *touch) {
    return !touch->owner->one_way ||
           (!around->rising && touch->depth <= 0.5 * s->capsule.radius &&
            fh_is_walkable(around, touch->normal) && fh_touches_face(touch, around->up));
}

static void offer_overlap(const fh_surroundings *around, search *s, fh_obstacle *obstacle) {
    const fh_gap gap = measure_gap(obstacle, s, 0.0);
    if (gap.distance < -around->slop && outranks(s, obstacle, gap.distance)) {
        fh_touch touch = touch_of(obstacle, &gap);
        touch.depth = -gap.distance;
        if (pushes(around, s, &touch)) {
            *s->touch = touch;
            s->rank = gap.distance;
            s->found = true;
        }
    }
}

static void scan_for_deepest(fh_surroundings *around, void *question) {
    search *s = question;
    for (uint32_t i = 0; i < around->count; i++) {
        fh_obstacle *obstacle = &around->obstacles[i];
        if (gap_to_plane(obstacle, &s->capsule) < -0.5 * around->slop &&
            !is_outside(obstacle, &s->region)) {
            offer_overlap(around, s, obstacle);
        }
    }
}

bool fh_deepest_touch(fh_surroundings *around, const fh_dcapsule *capsule, fh_touch *touch) {
    const fh_dvec still = {0.0, 0.0, 0.0};
    search s = {*capsule, still, 0.0, fh_region_swept(capsule, still), 0.0, false, touch};
    fh_scan_region(around, &s.region, scan_for_deepest, &s);
    return s.found;
}

/* ---- Faces ----------------------------------------------------------------------------------- */

/* A face of a box owns the touched point if the normal leans its way. */
static fh_dvec touched_box_face(const fh_touch *touch, fh_dvec up) {
    fh_dvec best = touch->normal;
    double best_rise = -DBL_MAX;
    for (uint32_t i = 0; i < 3; i++) {
        const fh_dvec axis = touch->owner->frame.axes[i];
        const double lean = fh_dot(axis, touch->normal);
        const fh_dvec face = lean < 0.0 ? fh_negate(axis) : axis;
        if (lean * lean > 1.0 - SAME_DIRECTION && fh_dot(face, up) > best_rise) {
            best = face;
            best_rise = fh_dot(face, up);
        }
    }
    return best;
}

fh_dvec fh_touched_face(const fh_touch *touch, fh_dvec up) {
    if (touch->owner->kind != FH_SHAPE_MESH) {
        return touch->owner->kind == FH_SHAPE_BOX ? touched_box_face(touch, up) : touch->normal;
    }
    const fh_dvec face = fh_unit_or(fh_area_normal(&touch->face.corners), touch->normal);
    return fh_dot(face, touch->normal) < 0.0 ? fh_negate(face) : face;
}

bool fh_touches_face(const fh_touch *touch, fh_dvec up) {
    return fh_dot(fh_touched_face(touch, up), touch->normal) > SAME_DIRECTION;
}
