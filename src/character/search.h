/* What casts and overlaps share: a search of the obstacles for the one of the lowest rank. */
#ifndef FH_CHARACTER_SEARCH_H
#define FH_CHARACTER_SEARCH_H

#include "character/surroundings.h"

typedef struct fh_search {
    const fh_dcapsule *capsule;
    fh_dvec move;
    double length, per_length; /* of the move */
    double sole;               /* the least that the capsule reaches along the floor's normal */
    double rank;
    fh_touch *best;
    bool found;
    bool overlaps;     /* a cast found that it starts in overlap */
    bool one_way_only; /* an overlap looks for nothing else */
} fh_search;

FH_INLINE void fh_run_search(fh_surroundings *around, fh_search *s, fh_obstacle_scan *scan) {
    const fh_dvec n = around->floor;
    const fh_region region = fh_region_swept(s->capsule, s->move);
    const double start = fh_min(fh_dot(n, s->capsule->a), fh_dot(n, s->capsule->b));
    s->sole = start + fh_min(fh_dot(n, s->move), 0.0) - s->capsule->radius;
    fh_scan_region(around, &region, scan, s);
}

FH_INLINE uint32_t fh_list_suspects(const fh_surroundings *around, const fh_search *s,
                                    fh_suspect *suspects) {
    const double per_radius = around->per_radius;
    const fh_dvec origin = {around->origin[0], around->origin[1], around->origin[2]};
    const fh_dvec start = fh_scale(fh_sub(s->capsule->a, origin), per_radius);
    const double axis_length =
        fh_dot(fh_sub(s->capsule->b, s->capsule->a), around->up) * per_radius;
    const double size = fh_magnitude(start) + axis_length + 1.0 + s->length * per_radius;
    if (size > (double)FH_CULL_RANGE) {
        for (uint32_t i = 0; i < around->count; i++) {
            suspects[i] = (fh_suspect){0.0f, i};
        }
        return around->count;
    }
    fh_cull cull;
    fh_to_floats(start, cull.start);
    fh_to_floats(around->up, cull.up);
    fh_to_floats(fh_scale(s->move, s->per_length), cull.direction);
    cull.axis_length = (float)axis_length;
    cull.radius = (float)(s->capsule->radius * per_radius);
    cull.distance = (float)fh_min(s->length * per_radius, FLT_MAX);
    const fh_dcapsule axis = {start, fh_advance(start, around->up, axis_length), 0.0};
    const fh_region bounds = fh_region_swept(&axis, fh_scale(s->move, per_radius));
    fh_to_floats(bounds.min, cull.min);
    fh_to_floats(bounds.max, cull.max);
    cull.size = (float)size;
    return FH_DISPATCH(fh_find_suspects)(around->batches, around->count, &cull, suspects);
}

/* Floats cannot rule out what the capsule rests on or slides along. The plane of the floor can, or
 * else the triangle's own. */
FH_INLINE bool fh_is_cleared(const fh_surroundings *around, const fh_search *s,
                             const fh_obstacle *obstacle) {
    const fh_dtriangle *t = &obstacle->face.corners;
    const fh_dvec n = around->floor;
    if (obstacle->face.triangle == FH_NO_TRIANGLE) {
        return false;
    }
    const double top = fh_max(fh_max(fh_dot(n, t->a), fh_dot(n, t->b)), fh_dot(n, t->c));
    if (top <= s->sole + 0.5 * around->slop) {
        return true;
    }
    const fh_dcapsule core = {s->capsule->a, s->capsule->b, s->capsule->radius - around->slop};
    return fh_clears_plane(t, &core, s->move);
}

FH_INLINE fh_gap fh_obstacle_gap(const fh_obstacle *obstacle, const fh_dvec *a, const fh_dvec *b) {
    return obstacle->face.triangle == FH_NO_TRIANGLE
               ? fh_placed_gap(obstacle->owner, a, b)
               : FH_DISPATCH(fh_triangle_gap)(&obstacle->face.corners, a, b);
}

/* Ties go to the collider added first, then to the lower triangle. */
FH_INLINE bool fh_outranks(const fh_search *s, const fh_obstacle *obstacle, double rank) {
    if (!s->found || rank != s->rank) {
        return !s->found || rank < s->rank;
    }
    const fh_obstacle *best = &s->best->on;
    return obstacle->owner == best->owner ? obstacle->face.triangle < best->face.triangle
                                          : obstacle->owner->handle < best->owner->handle;
}

FH_INLINE void fh_set_touch(fh_touch *touch, const fh_obstacle *obstacle, const fh_gap *gap) {
    touch->on = *obstacle;
    touch->point = gap->point;
    touch->normal = gap->normal;
    touch->fraction = touch->depth = 0.0;
}

/* True if the obstacle is the best so far. */
FH_INLINE bool fh_offer(fh_search *s, const fh_obstacle *obstacle, const fh_gap *gap, double rank) {
    if (!fh_outranks(s, obstacle, rank)) {
        return false;
    }
    fh_set_touch(s->best, obstacle, gap);
    s->rank = rank;
    s->found = true;
    return true;
}

#endif
