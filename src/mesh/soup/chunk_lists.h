/* Finding the plan's list for every point of a chunk. */
#ifndef FH_MESH_SOUP_CHUNK_LISTS_H
#define FH_MESH_SOUP_CHUNK_LISTS_H

#include "mesh/batch.h"
#include "mesh/soup/candidates.h"

/* As FH_TO_WHOLE does for a float. */
#define FH_DOUBLE_TO_WHOLE 0x1p52

/* fh_plan_place for a chunk, but rounded to nearest, which the plan's blur allows. */
FH_INLINE void fh_find_places(const fh_plan *plan, uint32_t side, const float *coordinates,
                              uint32_t count, double *places) {
    const fh_d4 min = fh_d4_splat(plan->min[side]);
    const fh_d4 per_length = fh_d4_splat(plan->per_length[side]);
    const fh_d4 last = fh_d4_splat(plan->last[side]);
    for (size_t i = 0; i < count; i += 4) {
        const fh_d4 place =
            fh_d4_mul(fh_d4_sub(fh_d4_load_floats(coordinates + i), min), per_length);
        const fh_d4 within = fh_d4_min(fh_d4_max(place, fh_d4_splat(0.0)), last);
        fh_d4_store(places + i, fh_d4_add(within, fh_d4_splat(FH_DOUBLE_TO_WHOLE)));
    }
}

FH_INLINE uint64_t fh_place_in(const double *sum) {
    uint64_t bits = 0;
    memcpy(&bits, sum, sizeof bits);
    return bits & (((uint64_t)1 << 52) - 1);
}

/* All the points go down one level of the plan at a time, so no branch waits for a cell. */
FH_INLINE void fh_find_spots(const fh_plan *plan, const fh_chunk *chunk, fh_plan_spot *spots) {
    double places[2][FH_CHUNK];
    uint64_t in_grids = 0;
    fh_find_places(plan, 0, chunk->x, chunk->count, places[0]);
    fh_find_places(plan, 1, chunk->z, chunk->count, places[1]);
    for (size_t i = chunk->count; i-- > 0;) {
        const fh_plan_spot spot =
            fh_plan_enter(plan, fh_place_in(&places[0][i]), fh_place_in(&places[1][i]));
        spots[i] = spot;
        in_grids = 2 * in_grids + fh_plan_is_grid(spot.cell);
    }
    while (in_grids != 0) {
        uint64_t points = in_grids;
        for (in_grids = 0; points != 0; points &= points - 1) {
            const uint32_t i = fh_lowest_bit64(points);
            const fh_plan_spot spot = fh_plan_descend(plan, &spots[i]);
            spots[i] = spot;
            in_grids |= (uint64_t)fh_plan_is_grid(spot.cell) << i;
        }
    }
}

/* fh_plan_level plus a bias, not rounded. In floats, it is off by a hundredth or two. */
FH_INLINE fh_f8 fh_plan_levels(const fh_plan *plan, fh_f8 heights, float bias) {
    const fh_f8 zero = fh_f8_splat(0.0f);
    const fh_f8 above = fh_f8_max(fh_f8_sub(heights, fh_f8_splat((float)plan->lowest)), zero);
    const fh_f8 level =
        fh_f8_mul_add(above, fh_f8_splat((float)plan->levels_per_height), fh_f8_splat(bias));
    return fh_f8_min(fh_f8_max(level, zero), fh_f8_splat(FH_PLAN_TOP_LEVEL));
}

/* Leaves each list on its way into the cache, and not yet sieved. */
FH_INLINE void fh_find_lists(const fh_plan *plan, const fh_chunk *chunk, fh_candidates *lists) {
    const size_t count = chunk->count;
    fh_plan_spot spots[FH_CHUNK];
    float levels[FH_CHUNK];
    for (size_t i = 0; i < count; i += 8) {
        const fh_f8 unrounded = fh_plan_levels(plan, fh_f8_load(chunk->top + i), 0.0f);
        fh_f8_store(levels + i, fh_f8_add(unrounded, fh_f8_splat(FH_TO_WHOLE)));
    }
    fh_find_spots(plan, chunk, spots);
    for (size_t i = 0; i < count; i++) {
        const fh_candidates list = fh_candidates_at(plan, &spots[i], fh_whole_in(levels[i]));
        for (uint32_t run = 0; run <= FH_PLAN_RUNS; run++) {
            fh_prefetch(fh_group_run(&list, run));
        }
        lists[i] = list;
    }
}

#endif
