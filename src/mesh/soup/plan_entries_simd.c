/* What a list of the plan keeps of a pair: an octagon round the part of its floors that is in the
 * cell, and their heights there. */
#include "mesh/soup/plan_build.h"
#include "mesh/soup/probe.h"

#include "base/ranking.h"

/* A pair that sticks out of its cell by less than this many cells is not worth clipping to it. */
#define FAR_OUT 0.5

/* Covers the rounding of a query's depth, and of a ceiling's height in floats. */
#define LEVEL_ERROR 0.02

/* Each of four cuts adds one corner to a triangle, or half as many again if rounding dents it. */
#define MOST_CORNERS 16u

/* The lanes of a corner. */
enum { X, Z, HEIGHT, LANES = 4 };

typedef struct polygon {
    double corners[MOST_CORNERS][LANES];
    uint32_t count;
} polygon;

/* The range of some corners in x, z, x + z and x - z, and in height. */
typedef struct bounds {
    fh_d4 low, high;
    fh_interval heights;
} bounds;

FH_INLINE void take_in(bounds *b, double x, double z, fh_interval heights) {
    const fh_d4 at = fh_d4_add(fh_d4_mul(fh_d4_splat(x), fh_d4_set(1.0, 0.0, 1.0, 1.0)),
                               fh_d4_mul(fh_d4_splat(z), fh_d4_set(0.0, 1.0, 1.0, -1.0)));
    *b = (bounds){fh_d4_min(b->low, at),
                  fh_d4_max(b->high, at),
                  {fh_min(b->heights.min, heights.min), fh_max(b->heights.max, heights.max)}};
}

/* One step of Sutherland and Hodgman's clipping (1974), with no branch to guess: keeps the part
 * where side * (coordinate - limit) is not negative. */
FH_INLINE void cut(const polygon *from, uint32_t lane, double side, double limit, polygon *to) {
    uint32_t kept = 0;
    for (uint32_t i = 0, last = from->count - 1; i < from->count; last = i++) {
        const double before = side * (from->corners[last][lane] - limit);
        const double after = side * (from->corners[i][lane] - limit);
        const double part = fabs(before) / (fabs(before) + fabs(after) + DBL_MIN);
        const fh_d4 start = fh_d4_load(from->corners[last]);
        const fh_d4 end = fh_d4_load(from->corners[i]);
        fh_d4_store(to->corners[kept],
                    fh_d4_add(start, fh_d4_mul(fh_d4_splat(part), fh_d4_sub(end, start))));
        kept += (before < 0.0) != (after < 0.0);
        fh_d4_store(to->corners[kept], end);
        kept += after >= 0.0;
    }
    to->count = kept;
}

/* Clips a triangle to the cell, at those of its sides that have a bit. What rounding loses is
 * within a blur of the cut, so the cuts are made two blurs out. Returns one of the two polygons. */
FH_INLINE const polygon *clip(uint32_t sides, double blur, polygon both[2]) {
    uint32_t now = 0;
    for (; sides != 0; sides &= sides - 1, now ^= 1) {
        const uint32_t which = fh_lowest_bit(sides);
        const double side = 1.0 - (double)(int32_t)(which & 2u);
        cut(&both[now], which % 2, side, 0.5 - side * (0.5 + 2.0 * blur), &both[now ^ 1]);
    }
    return &both[now];
}

/* A query's height is off by its weights' error, and rounded, but stays within the triangle's. */
FH_INLINE void take_in_clipped(bounds *b, const fh_outline *outline, const float heights[4],
                               uint32_t half, float weight_error, uint32_t sides, double blur) {
    const uint32_t corners[3] = {0, 1 + half, 2 + half};
    polygon both[2];
    fh_interval all = {DBL_MAX, -DBL_MAX};
    for (uint32_t i = 0; i < 3; i++) {
        const double height = heights[corners[i]];
        fh_d4_store(both[0].corners[i],
                    fh_d4_set(outline->x[corners[i]], outline->z[corners[i]], height, height));
        all = (fh_interval){fh_min(all.min, height), fh_max(all.max, height)};
    }
    both[0].count = 3;
    const polygon *left = clip(sides, blur, both);
    const double error = (all.max - all.min) * 4.0 * fh_min(weight_error, 1.0) +
                         fh_max(-all.min, all.max) * (double)FLT_EPSILON;
    for (uint32_t i = 0; i < left->count; i++) {
        const double *at = left->corners[i];
        take_in(b, at[X], at[Z],
                (fh_interval){fh_max(at[HEIGHT] - error, all.min),
                              fh_min(at[HEIGHT] + error, all.max)});
    }
}

FH_INLINE bounds no_bounds(void) {
    return (bounds){fh_d4_splat(FLT_MAX), fh_d4_splat(-FLT_MAX), {FLT_MAX, -FLT_MAX}};
}

/* The sides of the cell that some bounds reach far past: low x and z, then high x and z. */
FH_INLINE uint32_t sides_far_past(const bounds *b) {
    return (fh_d4_less(b->low, fh_d4_splat(-FAR_OUT)) & 3u) |
           (fh_d4_less(fh_d4_splat(1.0 + FAR_OUT), b->high) & 3u) << 2;
}

FH_INLINE bounds bounds_of(const fh_mesh *mesh, const fh_window *window, uint32_t slot) {
    const fh_pair *pair = &mesh->as.soup.pairs[slot];
    const fh_outline outline = fh_outline_of(mesh, window, pair);
    const float *heights = pair->corners[mesh->up_axis];
    const bool is_floor[2] = {fh_is_floor(mesh, slot, 0), fh_is_floor(mesh, slot, 1)};
    const uint32_t corners[4] = {0, is_floor[0], 2, 3u * is_floor[1]}; /* no upright half's tip */
    bounds b = no_bounds();
    for (uint32_t i = 0; i < 4; i++) {
        const double height = heights[corners[i]];
        take_in(&b, outline.x[corners[i]], outline.z[corners[i]], (fh_interval){height, height});
    }
    const uint32_t sides = sides_far_past(&b);
    if (sides == 0) {
        return b;
    }
    b = no_bounds();
    for (uint32_t half = 0; half < 2; half++) {
        if (is_floor[half]) {
            take_in_clipped(&b, &outline, heights, half, fh_error_bound(pair, half), sides,
                            window->blur);
        }
    }
    return b;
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

FH_INLINE uint32_t levels_of(const fh_plan *plan, fh_interval heights) {
    const double depth = heights.min * plan->scale[FH_PLAN_DEPTH] +
                         (plan->offset[FH_PLAN_DEPTH] - FH_DOUBLE_TO_WHOLE);
    const double ceiling = (heights.max - (double)plan->base) / (double)plan->step;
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
        const bounds b = bounds_of(mesh, &patch->window, patch->pairs[i]);
        entries[count].levels = levels_of(&mesh->as.soup.plan, b.heights);
        entries[count].pair = patch->pairs[i] * FH_PLAN_SLOT_SCALE;
        count += set_octagon(&b, patch->window.blur, &entries[count]);
    }
    fh_entry spare;
    fh_sort((fh_order){sizeof spare, is_higher, NULL}, entries, count, &spare);
    return count;
}
