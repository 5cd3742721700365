/* What the single and the batched heights of a soup must do alike, to give the same bits.
 *
 * Both run Moller-Trumbore along the vertical in floats, from each triangle's tip to its pair's
 * corners 0 and 2, with nothing fused. Floats settle only what their error cannot change: that the
 * line is clearly inside a triangle, or clearly outside. The rest is left in doubt, for the
 * watertight test in doubles, and so are thin triangles and awkward pairs. */
#ifndef FH_MESH_SOUP_PROBE_H
#define FH_MESH_SOUP_PROBE_H

#include "mesh/floor.h"
#include "mesh/floor_lanes.h"

/* An edge function is off by at most 7 roundings of the area of the triangle's box, and the third,
 * which follows from the others, by 28. Beside the least error, no denormal matters. */
#define FH_EDGE_ERROR (16.0f * FLT_EPSILON)
#define FH_LEAST_EDGE_ERROR 0x1p-48f

/* Floats give a height only where that error is at most this part of the triangle's own area: where
 * its box is at most 32 times twice that area. */
#define FH_MOST_WEIGHT_ERROR (32.0f * FH_EDGE_ERROR)

/* Keeps an upright half from dividing by 0. It is lost in any area that gives a height. */
#define FH_LEAST_AREA 0x1p-62f

/* How a line stands to some triangles. */
typedef struct fh_verdict {
    fh_f8 least;  /* of the three weights */
    fh_f8 error;  /* of a weight */
    fh_f8 margin; /* the line is clearly inside if least exceeds this */
} fh_verdict;

#define FH_AWKWARD (1u << 22)

FH_INLINE bool fh_is_awkward(const fh_pair *pair) {
    return (pair->labels[0].traits & FH_AWKWARD) != 0;
}

/* Sets FH_AWKWARD. Returns whether either half has an area seen from above. */
bool fh_mark_if_awkward(const fh_mesh *mesh, fh_pair *pair);

/* a d - b c */
FH_INLINE fh_f8 fh_determinant(fh_f8 a, fh_f8 b, fh_f8 c, fh_f8 d) {
    return fh_f8_sub(fh_f8_mul(a, d), fh_f8_mul(b, c));
}

FH_INLINE fh_f8 fh_per_area(fh_f8 area) {
    return fh_f8_div(fh_f8_splat(1.0f), fh_f8_add(area, fh_f8_splat(FH_LEAST_AREA)));
}

/* box is the area of each triangle's box. If the sum of the weights is NaN, then so is least on
 * every instruction set, and the line is outside. */
FH_INLINE fh_verdict fh_judge_weights(fh_f8 u, fh_f8 v, fh_f8 box, fh_f8 per_area) {
    const fh_f8 one = fh_f8_splat(1.0f);
    const fh_f8 edge_error =
        fh_f8_add(fh_f8_mul(box, fh_f8_splat(FH_EDGE_ERROR)), fh_f8_splat(FH_LEAST_EDGE_ERROR));
    const fh_f8 error = fh_f8_mul(edge_error, fh_f8_abs(per_area));
    return (fh_verdict){fh_f8_min(fh_f8_min(u, v), fh_f8_sub(one, fh_f8_add(u, v))), error,
                        fh_f8_if_less(fh_f8_splat(FH_MOST_WEIGHT_ERROR), error, one, error)};
}

FH_INLINE uint32_t fh_lanes_in_doubt(const fh_verdict *v) {
    const fh_f8 zero = fh_f8_splat(0.0f);
    return fh_f8_less_equal(
        fh_f8_max(fh_f8_sub(fh_f8_sub(zero, v->error), v->least), fh_f8_sub(v->least, v->margin)),
        zero);
}

/* FH_NO_HEIGHT in the lanes that are not clearly inside, or are above top, which is no NaN. */
FH_INLINE fh_f8 fh_heights_that_count(const fh_verdict *v, fh_f8 height, fh_f8 top) {
    const fh_f8 none = fh_f8_splat(FH_NO_HEIGHT);
    return fh_f8_if_less(top, height, none, fh_f8_if_less(v->margin, v->least, height, none));
}

#endif
