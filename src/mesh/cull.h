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

/* Stands in for a divisor of 0, and leaves the quotient finite. */
#define FH_NEARLY_ZERO 0x1p-500

/* A query is set up with an axis in each lane. The last lane is spare. */
FH_INLINE fh_d4 fh_axes_of(fh_dvec v) {
    return fh_d4_set(v.x, fh_read_alone(v.y), v.z, v.z);
}

/* Rounds to floats of at most the given magnitude. */
FH_INLINE void fh_store_within(float *to, fh_d4 values, double largest) {
    fh_d4_store_floats(to,
                       fh_d4_min(fh_d4_max(values, fh_d4_splat(-largest)), fh_d4_splat(largest)));
}

/* No point of the box is further than this from the given one, along any axis. */
FH_INLINE double fh_span_from(const fh_box *box, fh_dvec point) {
    const fh_aabb sides = fh_box_to_aabb(*box);
    const fh_dvec far =
        fh_max3(fh_sub(fh_widen(sides.max), point), fh_sub(point, fh_widen(sides.min)));
    return fh_max(fh_max(far.x, far.y), fh_max(far.z, 0.0));
}

/* Where only one pair is left, second repeats it and halves leaves it out. */
typedef struct fh_couple {
    const fh_pair *first, *second;
    uint32_t halves;
} fh_couple;

/* has_second is 1 or 0. */
FH_INLINE fh_couple fh_couple_of(const fh_pair *first, const fh_pair *second, uint32_t has_second) {
    return (fh_couple){first, second,
                       fh_halves_of(first) | (fh_halves_of(second) * has_second) << 4};
}

FH_INLINE fh_f8 fh_couple_axis(const fh_couple *couple, uint32_t axis) {
    return fh_f8_load_halves(couple->first->corners[axis], couple->second->corners[axis]);
}

/* The pair and the half of it that a bit of a set of halves stands for. */
FH_INLINE const fh_pair *fh_pair_of_bit(const fh_couple *couple, uint32_t bit) {
    const fh_pair *const pairs[2] = {couple->first, couple->second};
    return pairs[bit >> 2];
}

FH_INLINE uint32_t fh_half_of_bit(uint32_t bit) {
    return bit >> 1 & 1u;
}

/* Where values are below low, in one byte, and above high, in the next. */
FH_INLINE uint64_t fh_corners_outside(fh_f8 values, fh_f8 low, fh_f8 high) {
    return fh_f8_less(values, low) | fh_f8_less(high, values) << 8;
}

/* Each byte has the corners that are beyond some plane. Returns the halves that have all three of
 * their corners in any one byte. */
FH_INLINE uint32_t fh_halves_outside(uint64_t corners) {
    const uint64_t diagonals = corners & corners >> 2 & 0x1111111111111111u;
    uint64_t halves = diagonals * FH_BOTH_HALVES & corners >> 1;
    halves |= halves >> 32;
    halves |= halves >> 16;
    return (uint32_t)(halves | halves >> 8);
}

FH_INLINE uint32_t fh_halves_near_box(const fh_couple *couple, const fh_box *box) {
    uint64_t outside = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        outside |= fh_corners_outside(fh_couple_axis(couple, axis), fh_f8_splat(box->min[axis]),
                                      fh_f8_splat(box->max[axis]))
                   << 16 * axis;
    }
    return couple->halves & ~fh_halves_outside(outside);
}

#endif
