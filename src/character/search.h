/* What casts and overlaps share: a search of the obstacles for the one of the lowest rank. */
#ifndef FH_CHARACTER_SEARCH_H
#define FH_CHARACTER_SEARCH_H

#include "character/gather.h"

typedef struct fh_search {
    const fh_dcapsule *capsule;
    fh_dvec move;
    double length; /* of the move */
    double sole;   /* the least that the capsule reaches along the floor's normal */
    double rank;   /* of the best: a moment of the move, or an overlap's gap */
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
    return FH_DISPATCH(fh_find_suspects)(&around->list, s->capsule, &s->move, &around->up,
                                         suspects);
}

/* Floats cannot rule out what the capsule rests on or slides along. The plane of the floor can: a
 * triangle that is wholly under the sole is out of reach. */
FH_INLINE bool fh_is_cleared(const fh_surroundings *around, const fh_search *s,
                             const fh_obstacle *obstacle) {
    const fh_dtriangle *t = &obstacle->face.corners;
    const fh_dvec n = around->floor;
    if (fh_is_solid(obstacle)) {
        return false;
    }
    const double top = fh_max(fh_max(fh_dot(n, t->a), fh_dot(n, t->b)), fh_dot(n, t->c));
    return top <= s->sole + 0.5 * around->slop;
}

/* The gap to a box, or to a capsule as thin as its give leaves it. */
fh_closest fh_solid_gap(const fh_surroundings *around, const fh_collider_data *solid,
                        const fh_dvec *a, const fh_dvec *b);

FH_INLINE fh_closest fh_obstacle_gap(const fh_surroundings *around, const fh_obstacle *obstacle,
                                     const fh_dvec *a, const fh_dvec *b) {
    return fh_is_solid(obstacle) ? fh_solid_gap(around, obstacle->owner, a, b)
                                 : FH_DISPATCH(fh_triangle_distance)(&obstacle->face.corners, a, b);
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

FH_INLINE void fh_set_touch(fh_touch *touch, const fh_obstacle *obstacle, const fh_closest *gap) {
    touch->on = *obstacle;
    touch->point = gap->point;
    touch->normal = gap->normal;
    touch->fraction = touch->depth = 0.0;
}

/* True if the obstacle is the best so far. */
FH_INLINE bool fh_offer(fh_search *s, const fh_obstacle *obstacle, const fh_closest *gap,
                        double rank) {
    if (!fh_outranks(s, obstacle, rank)) {
        return false;
    }
    fh_set_touch(s->best, obstacle, gap);
    s->rank = rank;
    s->found = true;
    return true;
}

#endif
