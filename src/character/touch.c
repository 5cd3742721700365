/* Casting a capsule among the obstacles, and finding its deepest overlap with them. */
#include "character/surroundings.h"

/* Newton's method halves the distance to a graze each time, and needs far fewer for all else. */
#define MAX_ITERATIONS 32
/* Over this part of a capsule's radius, its curve departs from a tangent by much less than slop. */
#define STRAIGHT 0x1p-11
/* A one-way platform that is further into the character, in radii, has passed its feet. */
#define DEEPEST_LIFT 1.5
/* Two unit vectors are the same when their dot product is above this: within 0.006 degrees. */
#define SAME_DIRECTION (1.0 - 0x1p-28)

/* A search for the obstacle of the lowest rank. */
typedef struct search {
    fh_dcapsule capsule;
    fh_dvec move;
    double length, per_length;
    double sole; /* the least that the capsule gets along the floor's normal */
    double rank;
    bool found, overlaps, one_way_only;
    fh_touch *touch;
} search;

FH_INLINE void run(fh_surroundings *around, search *s, fh_obstacle_scan *scan) {
    const fh_dvec n = around->floor;
    const fh_region region = fh_region_swept(&s->capsule, s->move);
    s->sole = fh_min(fh_dot(n, s->capsule.a), fh_dot(n, s->capsule.b)) +
              fh_min(fh_dot(n, s->move), 0.0) - s->capsule.radius + 0.5 * around->slop;
    fh_scan_region(around, &region, scan, s);
}

/* ---- One obstacle ---------------------------------------------------------------------------- */

FH_INLINE fh_gap gap_to(const fh_obstacle *obstacle, const fh_dvec *a, const fh_dvec *b) {
    return obstacle->face.triangle == FH_NO_TRIANGLE
               ? fh_placed_gap(obstacle->owner, a, b)
               : FH_DISPATCH(fh_triangle_gap)(&obstacle->face.corners, a, b);
}

FH_INLINE fh_gap gap_at(const fh_obstacle *obstacle, const search *s, double fraction) {
    const fh_dvec a = fh_advance(s->capsule.a, s->move, fraction);
    const fh_dvec b = fh_advance(s->capsule.b, s->move, fraction);
    return gap_to(obstacle, &a, &b);
}

FH_INLINE bool lies_under_floor(const fh_surroundings *around, const search *s,
                                const fh_dtriangle *t) {
    const fh_dvec n = around->floor;
    const double top = fh_max(fh_max(fh_dot(n, t->a), fh_dot(n, t->b)), fh_dot(n, t->c));
    return top <= s->sole;
}

/* Floats cannot rule out what the capsule rests on or slides along. The plane of the floor can, or
 * else the triangle's own. */
FH_INLINE bool clears_plane(const fh_surroundings *around, const search *s,
                            const fh_obstacle *obstacle) {
    const fh_dtriangle *t = &obstacle->face.corners;
    const fh_dcapsule core = {s->capsule.a, s->capsule.b, s->capsule.radius - around->slop};
    return obstacle->face.triangle != FH_NO_TRIANGLE &&
           (lies_under_floor(around, s, t) || fh_clears_plane(t, &core, s->move));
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
    const fh_dvec origin = {around->origin[0], around->origin[1], around->origin[2]};
    const fh_dvec start = fh_scale(fh_sub(s->capsule.a, origin), around->per_radius);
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
    const double rank =
        moment + tilt_of(obstacle, around->up) * 0.25 * around->slop * s->per_length;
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
    fh_gap gap = gap_to(obstacle, &s->capsule.a, &s->capsule.b);
    const double radius = s->capsule.radius;
    s->overlaps = s->overlaps || radius - gap.distance > around->slop;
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
            offer_hit(around, s, obstacle, &gap, moment + step,
                      moment + (gap.distance - radius) / closing);
            return;
        }
        moment += step;
        if ((moment - s->rank) * s->length > STRAIGHT * radius) {
            return;
        }
        gap = gap_at(obstacle, s, moment);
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
    search s = {*capsule, move, length, 1.0 / length, 0.0, 1.0, false, false, false, touch};
    run(around, &s, scan_for_first);
    return s.found;
}

fh_outlook fh_look_ahead(fh_surroundings *around, const fh_dcapsule *capsule, fh_dvec move, fh_touch *touch) {
    const double length = fh_max(fh_length(move), around->slop);
    search s = {*capsule, move, length, 1.0 / length, 0.0, 1.0, false, false, false, touch};
    run(around, &s, scan_for_first);
    return s.overlaps ? FH_WAY_IN_OVERLAP : s.found ? FH_WAY_BLOCKED : FH_WAY_FREE;
}

typedef struct reunion {
    const fh_hit *hit;
    fh_obstacle obstacle;
} reunion;

static void scan_for_named(fh_surroundings *around, void *question) {
    reunion *r = question;
    for (uint32_t i = 0; i < around->count; i++) {
        const fh_obstacle *obstacle = &around->obstacles[i];
        if (obstacle->face.triangle == r->hit->triangle &&
            obstacle->owner->handle == r->hit->collider) {
            r->obstacle = *obstacle;
            return;
        }
    }
}

bool fh_still_touches(fh_surroundings *around, const fh_dcapsule *capsule, const fh_hit *hit,
                      fh_touch *touch) {
    const fh_dcapsule reach = {capsule->a, capsule->a, capsule->radius + around->slop};
    const fh_region region = fh_region_swept(&reach, (fh_dvec){0.0, 0.0, 0.0});
    reunion r;
    r.hit = hit;
    r.obstacle.owner = NULL;
    fh_scan_region(around, &region, scan_for_named, &r);
    if (r.obstacle.owner == NULL) {
        return false;
    }
    const fh_gap gap = gap_to(&r.obstacle, &capsule->a, &capsule->b);
    *touch = touch_of(&r.obstacle, &gap);
    return fabs(gap.distance - capsule->radius) <= around->slop;
}

/* ---- Overlap --------------------------------------------------------------------------------- */

/* A one-way platform that the character has not gone into has risen into its feet, and lifts it. */
static bool pushes(const fh_surroundings *around, const search *s, const fh_touch *touch) {
    if (!touch->owner->one_way || s->one_way_only) {
        return touch->owner->one_way == s->one_way_only;
    }
    const double deepest = around->passing ? around->slack : DEEPEST_LIFT * s->capsule.radius;
    return touch->depth <= deepest && fh_is_walkable(around, touch->normal);
}

static void offer_overlap(const fh_surroundings *around, search *s, const fh_obstacle *obstacle) {
    const fh_gap gap = gap_to(obstacle, &s->capsule.a, &s->capsule.b);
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
    run(around, &s, scan_for_deepest);
    return s.found;
}

bool fh_overlaps_touched(const fh_surroundings *around, const fh_dcapsule *capsule, const fh_touch *touch) {
    const fh_obstacle obstacle = {touch->owner, touch->face};
    return gap_to(&obstacle, &capsule->a, &capsule->b).distance < capsule->radius - around->slop;
}

bool fh_is_inside_one_way(fh_surroundings *around, const fh_dcapsule *capsule) {
    if (!around->saw_one_way) {
        return false;
    }
    fh_touch touch;
    search s = {.capsule = *capsule, .one_way_only = true, .touch = &touch};
    run(around, &s, scan_for_deepest);
    return s.found && touch.depth > around->slack;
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
