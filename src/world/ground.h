/* The ground under a point: the highest of the floors that the colliders over it offer. This is
 * what the kernels for one point and for a batch share. */
#ifndef FH_WORLD_GROUND_H
#define FH_WORLD_GROUND_H

#include "mesh/floor_report.h"
#include "world/floor.h"
#include "world/world.h"

typedef struct fh_ground_search {
    fh_drop drop;
    fh_collider collider; /* of the best floor, or 0 */
    float height;         /* of the best floor, or FH_NO_HEIGHT */
    uint32_t best;        /* which of floors it is; the other takes the next candidate */
    fh_placed_floor floors[2];
} fh_ground_search;

/* False for a NaN, and for a point beyond the reach of any collider. */
FH_INLINE bool fh_may_have_ground(const fh_drop *drop) {
    return fabsf(drop->x) <= FH_INDEX_REACH && fabsf(drop->z) <= FH_INDEX_REACH &&
           drop->top >= -FLT_MAX;
}

/* Returns fh_may_have_ground. */
FH_INLINE bool fh_begin_ground(fh_ground_search *search, fh_vec3 point, fh_up up) {
    const fh_drop drop = fh_drop_from(point, up);
    search->drop = drop;
    search->collider = 0;
    search->height = FH_NO_HEIGHT;
    search->best = 0;
    return fh_may_have_ground(&drop);
}

/* Does the filter see the collider, and do its bounds touch the line above the best floor? */
FH_INLINE bool fh_may_hold_ground(const fh_ground_search *search, const fh_filter *filter,
                                  const fh_placed *placed) {
    const fh_drop *drop = &search->drop;
    const float *min = placed->bounds.min;
    const float *max = placed->bounds.max;
    const uint32_t up = fh_up_axis(drop->up);
    const uint32_t side = fh_side_axis(drop->up);
    return fh_filter_sees(filter, placed) && min[0] <= drop->x && drop->x <= max[0] &&
           min[side] <= drop->z && drop->z <= max[side] && min[up] <= drop->top &&
           search->height <= max[up];
}

FH_INLINE fh_placed_floor *fh_candidate_floor(fh_ground_search *search) {
    return &search->floors[search->best ^ 1];
}

/* Makes the candidate the best floor if it is higher. */
FH_INLINE void fh_judge_candidate(fh_ground_search *search, fh_collider collider) {
    const float height = fh_candidate_floor(search)->floor.height;
    if (height > search->height || (height == search->height && collider < search->collider)) {
        search->collider = collider;
        search->height = height;
        search->best ^= 1;
    }
}

FH_INLINE void fh_try_ground(fh_ground_search *search, const fh_filter *filter,
                             const fh_placed *placed) {
    if (fh_may_hold_ground(search, filter, placed) &&
        fh_floor_of(placed, &search->drop, fh_candidate_floor(search))) {
        fh_judge_candidate(search, placed->handle);
    }
}

/* Finishes a search where the columns are crowded. */
void fh_ground_from_tree(const fh_world *world, const fh_filter *filter, fh_ground_search *search);

/* floor is NULL for a miss. */
FH_INLINE void fh_report_height_at(const fh_batch *batch, size_t index, const fh_floor *floor) {
    if (floor != NULL) {
        fh_write_in_batch(batch, index, floor->height, fh_narrow_unit(floor->normal),
                          floor->material);
    } else {
        fh_write_in_batch(batch, index, FH_NO_HEIGHT, (fh_vec3){0.0f, 0.0f, 0.0f}, 0);
    }
}

FH_DECLARE_KERNEL(bool, fh_world_ground, const fh_world *world, fh_vec3 point, float max_distance,
                  const fh_filter *filter, fh_hit *hit);
FH_DECLARE_KERNEL(size_t, fh_world_heights, const fh_world *world, const fh_filter *filter,
                  const fh_batch *batch);

#endif
