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
    double length, per_length;
    double rank;
    bool found;
    fh_touch *touch;
} search;

/* ---- One obstacle ---------------------------------------------------------------------------- */

FH_INLINE fh_gap measure_gap(const fh_obstacle *obstacle, const search *s, double fraction) {
    const fh_dvec a = fh_advance(s->capsule.a, s->move, fraction);
    const fh_dvec b = fh_advance(s->capsule.b, s->move, fraction);
    return obstacle->face.triangle == FH_NO_TRIANGLE
               ? fh_placed_gap(obstacle->owner, &a, &b)
               : FH_DISPATCH(fh_triangle_gap)(&obstacle->face.corners, &a, &b);
}

/* Floats cannot rule out a surface that the capsule rests on or slides along, but its plane can. */
FH_INLINE bool clears_plane(const fh_surroundings *around, const search *s,
                            const fh_obstacle *obstacle) {
    const fh_dcapsule core = {s->capsule.a, s->capsule.b, s->capsule.radius - around->slop};
    return fh_clears_plane(&obstacle->face.corners, &core, s->move);
}

/* 0 for a level triangle or a solid, and 1 for an upright triangle. */
static double tilt_of(const fh_obstacle *obstacle, fh_dvec up) {
    const fh_dvec area = fh_area_normal(&obstacle->face.corners);
    const double squared = fh_dot(area, area);
    const double level = fh_dot(area, up);
    return squared >= DBL_MIN ? 1.0 - level * level / squared : 0.0;
}

static uint32_t find_suspects(const fh_surroundings *around, const search *s,
                              fh_suspect *suspects) {
    const fh_dvec start = fh_in_radii(around, s->capsule.a);
    const double axis_length =
        fh_dot(fh_sub(s->capsule.b, s->capsule.a), around->up) * around->per_radius;
    const double size = fh_magnitude(start) + axis_length + 1.0;
    if (size > FH_CULL_RANGE) {
        for (uint32_t i = 0; i < around->count; i++) {
            suspects[i] = (fh_suspect){0.0f, i};
        }
        return around->count;
    }
    const fh_dvec up = around->up;
    const fh_dvec direction = fh_scale(s->move, s->per_length);
    const fh_cull cull = {{(float)start.x, (float)start.y, (float)start.z},
                          {(float)up.x, (float)up.y, (float)up.z},
                          {(float)direction.x, (float)direction.y, (float)direction.z},
                          (float)axis_length,
                          (float)(s->capsule.radius * around->per_radius),
                          (float)fh_min(s->length * around->per_radius, FLT_MAX),
                          (float)size};
    return FH_DISPATCH(fh_find_suspects)(around->batches, around->count, &cull, suspects);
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
    const double rank = moment + tilt_of(obstacle, around->up) * 0.25 * around->slop * s->per_length;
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
static void cast_at(const fh_surroundings *around, search *s, const fh_obstacle *obstacle) {
    fh_gap gap = measure_gap(obstacle, s, 0.0);
    const double radius = s->capsule.radius;
    if (lets_through(around, obstacle, gap.distance - radius)) {
        return;
    }
    const double aim = fh_min(gap.distance, radius) - 2.0 * around->slop;
    double moment = 0.0;
    for (uint32_t i = 0;; i++) {
        const double closing = -fh_dot(gap.normal, s->move);
        if (closing <= 0.0 || gap.distance - closing * (1.0 - moment) >= aim) {
            return;
        }
        const double step = (gap.distance - aim) / closing;
        if (step * s->length <= STRAIGHT * radius || i == MAX_ITERATIONS) {
            offer_hit(around, s, obstacle, &gap, moment + step, moment + (gap.distance - radius) / closing);
            return;
        }
        moment += step;
        if ((moment - s->rank) * s->length > STRAIGHT * radius) {
            return;
        }
        gap = measure_gap(obstacle, s, moment);
    }
}

static fh_suspect take_nearest(fh_suspect *suspects, uint32_t count) {
    uint32_t nearest = 0;
    for (uint32_t i = 1; i < count; i++) {
        nearest = suspects[i].distance < suspects[nearest].distance ? i : nearest;
    }
    const fh_suspect taken = suspects[nearest];
    suspects[nearest] = suspects[count - 1];
    return taken;
}

static void scan_for_first(fh_surroundings *around, void *question) {
    search *s = question;
    fh_suspect suspects[FH_MAX_OBSTACLES];
    for (uint32_t count = find_suspects(around, s, suspects); count > 0; count--) {
        const fh_suspect next = take_nearest(suspects, count);
        const fh_obstacle *obstacle = &around->obstacles[next.index];
        if ((double)next.distance > s->rank * s->length * around->per_radius) {
            return;
        }
        if (!clears_plane(around, s, obstacle)) {
            cast_at(around, s, obstacle);
        }
    }
}

bool fh_first_touch(fh_surroundings *around, const fh_dcapsule *capsule, fh_dvec move,
                    fh_touch *touch) {
    const double length = fh_length(move);
    if (length <= around->slop) {
        return false;
    }
    search s = {*capsule, move, length, 1.0 / length, 1.0, false, touch};
    const fh_region region = fh_region_swept(capsule, move);
    fh_scan_region(around, &region, scan_for_first, &s);
    return s.found;
}

/* ---- Overlap --------------------------------------------------------------------------------- */

/* A one-way platform that has risen a little into a character's feet still lifts it. */
static bool pushes(const fh_surroundings *around, const search *s, const fh_touch *touch) {
    return !touch->owner->one_way ||
           (!around->rising && touch->depth <= 0.5 * s->capsule.radius &&
            fh_is_walkable(around, touch->normal) && fh_touches_face(touch, around->up));
}

static void offer_overlap(const fh_surroundings *around, search *s, const fh_obstacle *obstacle) {
    const fh_gap gap = measure_gap(obstacle, s, 0.0);
    const double depth = s->capsule.radius - gap.distance;
    if (depth > around->slop && outranks(s, obstacle, gap.distance)) {
        fh_touch touch = touch_of(obstacle, &gap);
        touch.depth = depth;
        if (pushes(around, s, &touch)) {
            *s->touch = touch;
            s->rank = gap.distance;
            s->found = true;
        }
    }
}

static void scan_for_deepest(fh_surroundings *around, void *question) {
    search *s = question;
    fh_suspect suspects[FH_MAX_OBSTACLES];
    const uint32_t count = find_suspects(around, s, suspects);
    for (uint32_t i = 0; i < count; i++) {
        const fh_obstacle *obstacle = &around->obstacles[suspects[i].index];
        if (!clears_plane(around, s, obstacle)) {
            offer_overlap(around, s, obstacle);
        }
    }
}

bool fh_deepest_touch(fh_surroundings *around, const fh_dcapsule *capsule, fh_touch *touch) {
    search s = {.capsule = *capsule, .touch = touch};
    const fh_region region = fh_region_swept(capsule, s.move);
    fh_scan_region(around, &region, scan_for_deepest, &s);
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
