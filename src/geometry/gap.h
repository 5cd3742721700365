/* The one distance kernel, which serves overlap, push-out and sweep. */
#ifndef FH_GEOMETRY_GAP_H
#define FH_GEOMETRY_GAP_H

#include "base/dispatch.h"
#include "geometry/shapes.h"

/* How a segment, the axis of a capsule, stands to a convex shape. A capsule of radius r overlaps
 * the shape by r - distance. The shape lies wholly behind the plane that is distance behind the
 * segment along normal. */
typedef struct fh_gap {
    fh_dvec point;   /* on the shape */
    fh_dvec normal;  /* unit, from the shape toward the segment: the shortest way out */
    double distance; /* negative where the segment itself enters the shape */
} fh_gap;

/* A segment nearer than this part of the shapes' size touches a shape: the direction between
 * the closest points would be rounding noise. */
#define FH_TOUCHING 0x1p-40

/* The gap between a shape of some kind and the segment from *a to *b, which may coincide. */
typedef fh_gap fh_gap_function(const void *shape, const fh_dvec *a, const fh_dvec *b);

/* An fh_gap_function whose shape is an fh_dtriangle. */
FH_DECLARE_KERNEL(fh_gap, fh_triangle_gap, const void *shape, const fh_dvec *a, const fh_dvec *b);

/* The gap of a segment that touches or pierces the triangle at point. */
FH_DECLARE_KERNEL(fh_gap, fh_pierced_gap, const fh_dtriangle *triangle, const fh_dvec *a,
                  const fh_dvec *b, fh_dvec point);

/* A capsule touches what is this near. The allowance is for the rounding of doubles alone, so that
 * shapes placed to touch exactly do. */
FH_INLINE double fh_touching_distance(double radius) {
    return radius * (1.0 + 64.0 * DBL_EPSILON);
}

FH_INLINE bool fh_gap_touches(const fh_gap *gap, double radius) {
    return gap->distance <= fh_touching_distance(radius);
}

/* The contact of a capsule that touches, with no triangle, material or collider. */
FH_INLINE fh_contact fh_gap_contact(const fh_gap *gap, double radius) {
    return (fh_contact){.point = fh_narrow3(gap->point),
                        .normal = fh_narrow_unit(gap->normal),
                        .depth = fh_narrow(fh_clamp(radius - gap->distance, 0.0, FLT_MAX)),
                        .triangle = FH_NO_TRIANGLE};
}

/* Does a capsule of this radius touch? If so, fills *contact, unless that is NULL. */
FH_INLINE bool fh_report_contact(const fh_gap *gap, double radius, fh_contact *contact) {
    const bool touches = fh_gap_touches(gap, radius);
    if (touches && contact != NULL) {
        *contact = fh_gap_contact(gap, radius);
    }
    return touches;
}

#endif
