/* A point in a flat triangle: the core of heights and rays.
 *
 * Along an axis, most terms of Moller-Trumbore vanish, and u, v and the determinant are the 2D edge
 * functions. The corners are measured from the point, so two triangles compute their shared edge
 * from the same numbers with exactly opposite signs, and no point falls between them. */
#ifndef FH_GEOMETRY_WEIGHTS_H
#define FH_GEOMETRY_WEIGHTS_H

#include "base/vector.h"

typedef struct fh_flat {
    double x, z;
} fh_flat;

/* Each corner's weight is twice the signed area between the point and the opposite edge. */
typedef struct fh_weights {
    double a, b, c, total;
} fh_weights;

FH_INLINE fh_weights fh_weights_of(fh_flat a, fh_flat b, fh_flat c) {
    const double of_a = b.x * c.z - b.z * c.x;
    const double of_b = c.x * a.z - c.z * a.x;
    const double of_c = a.x * b.z - a.z * b.x;
    return (fh_weights){of_a, of_b, of_c, of_a + of_b + of_c};
}

/* No two signs differ, and not all weights are 0, as they are in line with an upright triangle. */
FH_INLINE bool fh_weights_inside(const fh_weights *w) {
    const double least = fh_min(fh_min(w->a, w->b), w->c);
    const double most = fh_max(fh_max(w->a, w->b), w->c);
    return (least < 0.0) != (most > 0.0);
}

FH_INLINE bool fh_spans_zero(double a, double b, double c) {
    return fh_min(fh_min(a, b), c) <= 0.0 && fh_max(fh_max(a, b), c) >= 0.0;
}

/* For a point that the weights put inside. Rounding never gives a weight the wrong sign, but can
 * make it 0 far from the triangle, so then the triangle's box must hold the point too. */
FH_INLINE bool fh_is_far_off(const fh_weights *w, const fh_flat corners[3]) {
    return fh_min(fh_min(fabs(w->a), fabs(w->b)), fabs(w->c)) == 0.0 &&
           !(fh_spans_zero(corners[0].x, corners[1].x, corners[2].x) &&
             fh_spans_zero(corners[0].z, corners[1].z, corners[2].z));
}

/* The value at barycentrics u and v: exact at a corner, and held within the three values' range
 * against rounding. */
FH_INLINE double fh_blend(double a, double b, double c, double u, double v) {
    return fh_clamp((1.0 - u - v) * a + (u * b + v * c), fh_min(fh_min(a, b), c),
                    fh_max(fh_max(a, b), c));
}

#endif
