/* Ruling out triangles in floats, two pairs at a time: a corner in each lane. What is left is a set
 * of halves, with bits 0 and 2 for the first pair and bits 4 and 6 for the second. */
#ifndef FH_MESH_CULL_H
#define FH_MESH_CULL_H

#include "base/lanes.h"
#include "mesh/pair.h"

/* Covers the rounding of the handful of float operations in any one test, with room to spare. */
#define FH_CULL_ERROR (4.0f * FLT_EPSILON)

/* Covers what vanishes in them, so that a host that flushes denormals culls nothing more. */
#define FH_CULL_TINY 1e-30f

/* Where only one pair is left, second repeats it and halves leaves it out. */
typedef struct fh_couple {
    const fh_pair *first, *second;
    uint32_t halves;
} fh_couple;

FH_INLINE fh_couple fh_couple_at(const fh_pair *pairs, uint32_t index, uint32_t count) {
    const uint32_t two = index + 1 < count;
    const fh_pair *second = &pairs[index + two];
    return (fh_couple){&pairs[index], second, pairs[index].halves | (second->halves * two) << 4};
}

FH_INLINE fh_f8 fh_couple_axis(const fh_couple *couple, uint32_t axis) {
    return fh_f8_load_halves(couple->first->corners[axis], couple->second->corners[axis]);
}

/* The triangle of the lowest bit of a set of halves. */
FH_INLINE fh_face fh_couple_face(const fh_couple *couple, uint32_t halves) {
    const uint32_t bit = fh_lowest_bit(halves);
    return fh_pair_face(bit < 4 ? couple->first : couple->second, bit >> 1 & 1u);
}

/* The halves whose three corners are all among the given lanes. */
FH_INLINE uint32_t fh_halves_of_corners(uint32_t corners) {
    const uint32_t diagonals = corners & corners >> 2 & 0x11u;
    return diagonals * FH_BOTH_HALVES & corners >> 1;
}

/* The halves that lie wholly below low or wholly above high. */
FH_INLINE uint32_t fh_halves_outside(fh_f8 values, fh_f8 low, fh_f8 high) {
    return fh_halves_of_corners(fh_f8_less(values, low)) |
           fh_halves_of_corners(fh_f8_less(high, values));
}

FH_INLINE uint32_t fh_halves_near_box(const fh_couple *couple, const fh_box *box) {
    uint32_t outside = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        outside |= fh_halves_outside(fh_couple_axis(couple, axis), fh_f8_splat(box->min[axis]),
                                     fh_f8_splat(box->max[axis]));
    }
    return couple->halves & ~outside;
}

/* The halves that may contain (0, 0): all but those with one edge function surely positive and one
 * surely negative. x and z may be off by a rounding of their own, and by blur. */
FH_INLINE uint32_t fh_halves_around_origin(fh_f8 x, fh_f8 z, float blur) {
    fh_f8 size = fh_f8_max(fh_f8_abs(x), fh_f8_abs(z));
    size = fh_f8_max(size, fh_f8_next(size));
    size = fh_f8_max(size, fh_f8_opposite(size));
    const fh_f8 slope = fh_f8_mul_add(size, fh_f8_splat(FH_CULL_ERROR), fh_f8_splat(4.0f * blur));
    const fh_f8 error = fh_f8_mul_add(size, slope, fh_f8_splat(2.0f * blur * blur + FH_CULL_TINY));
    const fh_f8 below = fh_f8_sub(fh_f8_splat(0.0f), error);
    /* Lane i has the edge from corner i to the next, and the diagonal that ends at corner i. */
    const fh_f8 rim = fh_f8_mul_sub(x, fh_f8_next(z), fh_f8_mul(z, fh_f8_next(x)));
    const fh_f8 diagonal = fh_f8_mul_sub(z, fh_f8_opposite(x), fh_f8_mul(x, fh_f8_opposite(z)));
    const fh_f8 most = fh_f8_max(fh_f8_max(rim, diagonal), fh_f8_next(rim));
    const fh_f8 least = fh_f8_min(fh_f8_min(rim, diagonal), fh_f8_next(rim));
    return ~(fh_f8_less(error, most) & fh_f8_less(least, below)) & 0x55u;
}

#endif
