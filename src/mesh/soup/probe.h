/* What the single and the batched heights of a soup must do alike, to give the same bits.
 *
 * Both run Moller-Trumbore along the vertical in floats, from each triangle's tip to its pair's
 * corners 0 and 2, with nothing fused. Floats settle only what their error cannot change: that the
 * line is clearly inside a triangle, or clearly outside. The rest is left in doubt, for the
 * watertight test in doubles, and so is every pair with a half that is awkward. */
#ifndef FH_MESH_SOUP_PROBE_H
#define FH_MESH_SOUP_PROBE_H

#include "mesh/floor.h"

/* Seen from above, a triangle's box is some times twice its area, and a weight is off by at most 14
 * FLT_EPSILON for each. Past these ratios the triangle is awkward. A level one may be thinner, since
 * its height is exact whatever the weights. */
#define FH_MOST_CANCELLING 32.0
#define FH_MOST_CANCELLING_IF_LEVEL 256.0

/* More than the error of any weight. */
#define FH_WEIGHT_MARGIN 0x1p-11f

/* Keeps an upright half from dividing by 0. Its weights then put a line clearly outside, or in
 * doubt if it is in the half's plane. This is lost in the area of any half that is not awkward. */
#define FH_LEAST_AREA 0x1p-62f

/* Sets pair->awkward. Returns whether either half has an area seen from above. */
bool fh_mark_if_awkward(const fh_mesh *mesh, fh_pair *pair);

/* a d - b c */
FH_INLINE fh_f8 fh_determinant(fh_f8 a, fh_f8 b, fh_f8 c, fh_f8 d) {
    return fh_f8_sub(fh_f8_mul(a, d), fh_f8_mul(b, c));
}

FH_INLINE fh_f8 fh_per_area(fh_f8 area) {
    return fh_f8_div(fh_f8_splat(1.0f), fh_f8_add(area, fh_f8_splat(FH_LEAST_AREA)));
}

/* The least of the three weights. If the sum of two is NaN, then so is this on every instruction
 * set, and the line is outside. */
FH_INLINE fh_f8 fh_least_weight(fh_f8 u, fh_f8 v) {
    return fh_f8_min(fh_f8_min(u, v), fh_f8_sub(fh_f8_splat(1.0f), fh_f8_add(u, v)));
}

FH_INLINE uint32_t fh_lanes_in_doubt(fh_f8 least_weight) {
    return fh_f8_less_equal(fh_f8_abs(least_weight), fh_f8_splat(FH_WEIGHT_MARGIN));
}

/* FH_NO_HEIGHT in the lanes that are not clearly inside, or not at or below top. */
FH_INLINE fh_f8 fh_heights_that_count(fh_f8 least_weight, fh_f8 height, fh_f8 top) {
    const fh_f8 none = fh_f8_splat(FH_NO_HEIGHT);
    return fh_f8_if_less(top, height, none,
                         fh_f8_if_less(fh_f8_splat(FH_WEIGHT_MARGIN), least_weight, height, none));
}

#endif
