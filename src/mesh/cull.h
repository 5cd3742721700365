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

/* two is 1 or 0. */
FH_INLINE fh_couple fh_couple_of(const fh_pair *first, const fh_pair *second, uint32_t two) {
    return (fh_couple){first, second, fh_halves_of(first) | (fh_halves_of(second) * two) << 4};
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

/* The triangle of the lowest bit of a set of halves. */
FH_INLINE fh_face fh_couple_face(const fh_couple *couple, uint32_t halves) {
    const uint32_t bit = fh_lowest_bit(halves);
    return fh_pair_face(fh_pair_of_bit(couple, bit), fh_half_of_bit(bit));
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

/* The edge functions of (0, 0) in each half, as in geometry/weights.h. Lanes 0 and 2 of a pair have
 * the weights of their own corner, the next and the opposite one. */
typedef struct fh_rough_weights {
    fh_f8 own, next, opposite;
    fh_f8 error; /* of each */
} fh_rough_weights;

/* x and z may be off by a rounding of their own, and by blur. */
FH_INLINE fh_rough_weights fh_weigh_halves(fh_f8 x, fh_f8 z, float blur) {
    fh_f8 size = fh_f8_max(fh_f8_abs(x), fh_f8_abs(z));
    size = fh_f8_max(size, fh_f8_next(size));
    size = fh_f8_max(size, fh_f8_opposite(size));
    const fh_f8 slope = fh_f8_mul_add(size, fh_f8_splat(FH_CULL_ERROR), fh_f8_splat(4.0f * blur));
    const fh_f8 error = fh_f8_mul_add(size, slope, fh_f8_splat(2.0f * blur * blur + FH_CULL_TINY));
    const fh_f8 rim = fh_f8_mul_sub(x, fh_f8_next(z), fh_f8_mul(z, fh_f8_next(x)));
    const fh_f8 diagonal = fh_f8_mul_sub(z, fh_f8_opposite(x), fh_f8_mul(x, fh_f8_opposite(z)));
    return (fh_rough_weights){fh_f8_next(rim), diagonal, rim, error};
}

/* How far all three weights are on one side of 0: negative where their signs differ. */
FH_INLINE fh_f8 fh_margin_inside(const fh_rough_weights *w) {
    const fh_f8 least = fh_f8_min(fh_f8_min(w->opposite, w->next), w->own);
    const fh_f8 most = fh_f8_max(fh_f8_max(w->opposite, w->next), w->own);
    return fh_f8_max(least, fh_f8_sub(fh_f8_splat(0.0f), most));
}

FH_INLINE uint32_t fh_surely_outside(const fh_rough_weights *w) {
    return fh_f8_less(fh_margin_inside(w), fh_f8_sub(fh_f8_splat(0.0f), w->error));
}

FH_INLINE uint32_t fh_surely_inside(const fh_rough_weights *w) {
    return fh_f8_less(w->error, fh_margin_inside(w));
}

#endif
