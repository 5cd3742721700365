/* Solid boxes and capsules in double precision: their gaps to a segment, and lines through them. */
#ifndef FH_GEOMETRY_SOLIDS_H
#define FH_GEOMETRY_SOLIDS_H

#include "geometry/gap.h"
#include "geometry/ray.h"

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

/* The fh_gap_functions of an fh_dbox and of an fh_dcapsule. They are exact at any depth. */
fh_gap fh_box_gap(const void *shape, const fh_dvec *a, const fh_dvec *b);
fh_gap fh_capsule_gap(const void *shape, const fh_dvec *a, const fh_dvec *b);

/* The part of the line origin + t * direction that lies in a solid. */
typedef struct fh_span {
    double enter, exit;    /* values of t, of either sign */
    fh_dvec point, normal; /* where the line enters; the normal is unit and outward */
} fh_span;

/* False if the line passes by, and span is then unspecified. direction is not zero. */
bool fh_box_span(const fh_dbox *box, fh_dvec origin, fh_dvec direction, fh_span *span);
bool fh_capsule_span(const fh_dcapsule *capsule, fh_dvec origin, fh_dvec direction, fh_span *span);

/* The hit of a ray whose line has this span. A miss leaves it untouched. */
bool fh_span_hit(const fh_ray *ray, const fh_span *span, fh_dhit *hit);

#endif
