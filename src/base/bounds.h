/* Axis-aligned boxes. An fh_bounds is in floats, over cglm: it only culls candidates, and is
 * rounded outward so that it never culls a true one. An fh_dbox is in doubles, and may decide an
 * answer. The public fh_aabb converts to either. */
#ifndef FH_BASE_BOUNDS_H
#define FH_BASE_BOUNDS_H

#include "base/vector.h"

#include <cglm/vec3.h>

/* ---- In floats ---- */

/* The corners are indexed by axis, as cglm's own vectors are. */
typedef struct fh_bounds {
    vec3 min, max;
} fh_bounds;

/* Empty bounds are inverted, so that they overlap nothing and merging them changes nothing. */
FH_INLINE fh_bounds fh_bounds_empty(void) {
    return (fh_bounds){{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};
}

FH_INLINE fh_bounds fh_bounds_from_aabb(fh_aabb box) {
    return (fh_bounds){{box.min.x, box.min.y, box.min.z}, {box.max.x, box.max.y, box.max.z}};
}

FH_INLINE fh_aabb fh_bounds_to_aabb(fh_bounds box) {
    return (fh_aabb){{box.min[0], box.min[1], box.min[2]}, {box.max[0], box.max[1], box.max[2]}};
}

FH_INLINE fh_bounds fh_bounds_merge(fh_bounds a, fh_bounds b) {
    fh_bounds merged;
    glm_vec3_minv(a.min, b.min, merged.min);
    glm_vec3_maxv(a.max, b.max, merged.max);
    return merged;
}

FH_INLINE fh_bounds fh_bounds_intersect(fh_bounds a, fh_bounds b) {
    fh_bounds common;
    glm_vec3_maxv(a.min, b.min, common.min);
    glm_vec3_minv(a.max, b.max, common.max);
    return common;
}

FH_INLINE bool fh_bounds_overlap(const fh_bounds *a, const fh_bounds *b) {
    return a->min[0] <= b->max[0] && b->min[0] <= a->max[0] && a->min[1] <= b->max[1] &&
           b->min[1] <= a->max[1] && a->min[2] <= b->max[2] && b->min[2] <= a->max[2];
}

/* The largest magnitude of a coordinate. */
FH_INLINE double fh_bounds_magnitude(const fh_bounds *bounds) {
    const fh_aabb box = fh_bounds_to_aabb(*bounds);
    return fh_max(fh_magnitude(fh_widen(box.min)), fh_magnitude(fh_widen(box.max)));
}

/* A float that is above the value by an ulp or two, or FLT_MAX if there is none. */
FH_INLINE float fh_float_above(double value) {
    const double raised = value + (fabs(value) * (double)FLT_EPSILON + 2.0 * (double)FLT_MIN);
    return (float)fh_clamp(raised, -FLT_MAX, FLT_MAX);
}

FH_INLINE float fh_float_below(double value) {
    return -fh_float_above(-value);
}

/* Bounds that hold every point within margin of the box whose opposite corners are a and b. */
FH_INLINE fh_bounds fh_bounds_around(fh_dvec a, fh_dvec b, double margin) {
    const fh_dvec low = fh_min3(a, b);
    const fh_dvec high = fh_max3(a, b);
    return (fh_bounds){{fh_float_below(low.x - margin), fh_float_below(low.y - margin),
                        fh_float_below(low.z - margin)},
                       {fh_float_above(high.x + margin), fh_float_above(high.y + margin),
                        fh_float_above(high.z + margin)}};
}

/* ---- In doubles ---- */

typedef struct fh_dbox {
    fh_dvec min, max;
} fh_dbox;

FH_INLINE fh_dvec fh_clamp_to_box(fh_dvec point, const fh_dbox *box) {
    return fh_min3(fh_max3(point, box->min), box->max);
}

/* An infinite side moves in to the largest float, so that arithmetic on it stays finite. */
FH_INLINE fh_dbox fh_widen_aabb(fh_aabb box) {
    const fh_dbox floats = {{-FLT_MAX, -FLT_MAX, -FLT_MAX}, {FLT_MAX, FLT_MAX, FLT_MAX}};
    return (fh_dbox){fh_clamp_to_box(fh_widen(box.min), &floats),
                     fh_clamp_to_box(fh_widen(box.max), &floats)};
}

#endif
