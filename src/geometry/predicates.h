/* Signs that are never wrong, for the decisions on which a convex hull's topology rests.
 *
 * Each is tried in doubles behind an error bound, and otherwise summed exactly (Shewchuk, Adaptive
 * Precision Floating-Point Arithmetic and Fast Robust Geometric Predicates, 1997). The points are
 * finite, and none of their coordinates is denormal. */
#ifndef FH_GEOMETRY_PREDICATES_H
#define FH_GEOMETRY_PREDICATES_H

#include "base/vector.h"

/* 1 if the point is on the side from which a, b and c run counter-clockwise, -1 if it is on the
 * other, and 0 if the four lie in one plane. */
int32_t fh_side_of_plane(fh_vec3 a, fh_vec3 b, fh_vec3 c, fh_vec3 point);

/* The cross product of b - a and c - a, with each component right to an ulp or two however thin the
 * triangle is. It is zero only if the three lie on one line. */
fh_dvec fh_exact_area_normal(fh_vec3 a, fh_vec3 b, fh_vec3 c);

/* The slow path of fh_lies_further. */
double fh_exact_rise(fh_dvec direction, fh_vec3 from, fh_vec3 to);

/* Does `to` lie strictly further along a direction than `from`? */
FH_INLINE bool fh_lies_further(fh_dvec direction, fh_vec3 from, fh_vec3 to) {
    const fh_dvec step = fh_sub(fh_widen(to), fh_widen(from));
    const double rise = fh_dot(direction, step);
    const double error_bound = 4.0 * DBL_EPSILON * fh_dot(fh_abs3(direction), fh_abs3(step));
    if (FH_UNLIKELY(fabs(rise) < error_bound)) {
        return fh_exact_rise(direction, from, to) > 0.0;
    }
    return rise > 0.0;
}

#endif
