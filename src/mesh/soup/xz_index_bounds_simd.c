/* What a list of the plan keeps of a pair: an octagon round the part of its floors that is in the
 * cell, and their heights there. */
#include "mesh/soup/clip.h"
#include "mesh/soup/soup_build.h"
#include "mesh/soup/soup_ground.h"

#include "base/sort.h"

/* A pair that sticks out of its cell by less than this many cells is not worth clipping to it. */
#define FAR_OUT 0.5

/* Covers the rounding of a query's depth, and of a ceiling's height in floats. */
#define LEVEL_ERROR 0.02

/* The part of a pair's range of heights by which clipping may misjudge one. */
#define CLIPPING_ERROR 0x1p-10

typedef struct bounds {
    fh_d4 low, high; /* in x, z, x + z and x - z */
    fh_interval heights;
} bounds;

FH_INLINE bounds bounds_of(const fh_ranges *ranges) {
    fh_interval all[FH_DIRECTIONS];
    for (uint32_t i = 0; i < FH_DIRECTIONS; i++) {
        double low[4];
        double high[4];
        fh_d4_store(low, ranges->low[i]);
        fh_d4_store(high, ranges->high[i]);
        all[i] = (fh_interval){fh_interval_of(low).min, fh_interval_of(high).max};
    }
    return (bounds){fh_d4_set(all[0].min, all[1].min, all[2].min, all[3].min),
                    fh_d4_set(all[0].max, all[1].max, all[2].max, all[3].max), all[4]};
}

FH_INLINE bool sticks_far_out(const bounds *b) {
    const uint32_t x_and_z = 3;
    return ((fh_d4_less(b->low, fh_d4_splat(-FAR_OUT)) |
             fh_d4_less(fh_d4_splat(1.0 + FAR_OUT), b->high)) &
            x_and_z) != 0;
}

/* A query's height is off by its weights' error, and rounded, but stays within the whole range. */
FH_INLINE fh_interval widen_heights(fh_interval part, fh_interval whole, double weight_error) {
    const double error = (whole.max - whole.min) * (CLIPPING_ERROR + 4.0 * weight_error) +
                         fh_max(-whole.min, whole.max) * (double)FLT_EPSILON;
    return (fh_interval){fh_max(part.min - error, whole.min), fh_min(part.max + error, whole.max)};
}

FH_INLINE bounds bounds_in_cell(const fh_mesh *mesh, const fh_window *window, uint32_t slot) {
    const fh_quad *quad = &mesh->as.soup.quads[slot];
    const fh_clipped clipped = {fh_outline_of(mesh, window, quad), quad->corners[mesh->up_axis],
                                window->blur};
    const bool is_floor[2] = {fh_is_floor(mesh, slot, 0), fh_is_floor(mesh, slot, 1)};
    /* Corner 0 takes the place of an upright half's tip. */
    fh_ranges ranges =
        fh_ranges_of(fh_clipped_corners(&clipped, 0, is_floor[0], 2, 3u * is_floor[1]));
    const bounds whole = bounds_of(&ranges);
    if (!sticks_far_out(&whole)) {
        return whole;
    }
    double weight_error = 0.0;
    ranges = fh_no_ranges();
    for (uint32_t half = 0; half < 2; half++) {
        if (is_floor[half]) {
            fh_take_in_half(&ranges, &clipped, half);
            weight_error = fh_max(weight_error, fh_min(fh_error_bound(quad, half), 1.0));
        }
    }
    bounds part = bounds_of(&ranges);
    part.heights = widen_heights(part.heights, whole.heights, weight_error);
    return part;
}

FH_INLINE uint32_t to_bytes(fh_d4 steps, fh_d4 last) {
    double within[4];
    fh_d4_store(within, fh_d4_min(fh_d4_max(steps, fh_d4_splat(0.0)), last));
    return (uint32_t)(int32_t)within[0] | (uint32_t)(int32_t)within[1] << 8 |
           (uint32_t)(int32_t)within[2] << 16 | (uint32_t)(int32_t)within[3] << 24;
}

/* A query rounds x and z down to steps before it adds them. The halves here widen the sum by a step
 * downward, and the difference by a step upward. False if the octagon misses the cell. */
FH_INLINE bool set_octagon(const bounds *b, double blur, fh_entry *entry) {
    const double steps = FH_PLAN_STEPS;
    const fh_d4 last = fh_d4_set(steps - 1.0, steps - 1.0, 2.0 * steps - 2.0, 2.0 * steps - 2.0);
    const fh_d4 offset = fh_d4_set(0.0, 0.0, -0.5, steps - 0.5);
    const fh_d4 room = fh_d4_add(fh_d4_splat(3.0 * blur * steps), fh_d4_set(0.0, 0.0, 0.5, 0.5));
    const fh_d4 low = fh_d4_add(fh_d4_mul(b->low, fh_d4_splat(steps)), fh_d4_sub(offset, room));
    const fh_d4 high = fh_d4_add(fh_d4_mul(b->high, fh_d4_splat(steps)), fh_d4_add(offset, room));
    entry->lows = to_bytes(low, last);
    entry->widths = to_bytes(high, last) - entry->lows;
    return (fh_d4_less(high, fh_d4_splat(0.0)) |
            fh_d4_less(fh_d4_add(last, fh_d4_splat(1.0)), low)) == 0;
}

FH_INLINE uint32_t levels_of(const fh_xz_index *xz_index, fh_interval heights) {
    const double depth = heights.min * xz_index->scale[FH_PLAN_DEPTH] +
                         (xz_index->offset[FH_PLAN_DEPTH] - FH_DOUBLE_TO_WHOLE);
    const double ceiling = (heights.max - (double)xz_index->base) / (double)xz_index->step;
    return fh_step_at(ceiling + (1.0 + LEVEL_ERROR), FH_PLAN_LAST_LEVEL + 1) << 16 |
           fh_step_at(depth + (0.5 + LEVEL_ERROR), FH_PLAN_LAST_LEVEL + 1);
}

static inline bool is_higher(const void *a, const void *b, const void *context) {
    (void)context;
    return ((const fh_entry *)a)->levels >> 16 > ((const fh_entry *)b)->levels >> 16;
}

uint32_t FH_KERNEL(fh_make_entries)(const fh_mesh *mesh, const fh_patch *patch, fh_entry *entries) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < patch->count; i++) {
        const bounds b = bounds_in_cell(mesh, &patch->window, patch->quads[i]);
        entries[count].levels = levels_of(&mesh->as.soup.xz_index, b.heights);
        entries[count].quad = patch->quads[i] * FH_PLAN_SLOT_SCALE;
        count += set_octagon(&b, patch->window.blur, &entries[count]);
    }
    fh_entry spare;
    fh_sort((fh_order){sizeof spare, is_higher, NULL}, entries, count, &spare);
    return count;
}
