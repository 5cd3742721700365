/* The shapes and results of the public headers in double precision, and checks of query input. */
#ifndef FH_GEOMETRY_SHAPES_H
#define FH_GEOMETRY_SHAPES_H

#include "base/bounds.h"
#include "base/core.h"

typedef struct fh_dtriangle {
    fh_dvec a, b, c;
} fh_dtriangle;

typedef struct fh_dcapsule {
    fh_dvec a, b;
    double radius;
} fh_dcapsule;

/* An fh_hit before rounding. */
typedef struct fh_dhit {
    fh_dvec point, normal, face_normal;
    double distance;
    double depth; /* of a sweep that started inside; otherwise 0 */
    double u, v;
    uint32_t triangle;
    uint16_t material;
    bool started_inside;
} fh_dhit;

FH_INLINE fh_dtriangle fh_widen_triangle(fh_triangle t) {
    return (fh_dtriangle){fh_widen(t.a), fh_widen(t.b), fh_widen(t.c)};
}

FH_INLINE fh_dcapsule fh_widen_capsule(fh_capsule capsule) {
    return (fh_dcapsule){fh_widen(capsule.a), fh_widen(capsule.b), capsule.radius};
}

FH_INLINE fh_capsule fh_sphere_as_capsule(fh_sphere sphere) {
    return (fh_capsule){sphere.center, sphere.center, sphere.radius};
}

/* The capsule around the spheres that a body now has. */
FH_INLINE fh_capsule fh_capsule_around(fh_two_spheres body) {
    return (fh_capsule){body.lower, body.crouched ? body.lower : body.upper, body.radius};
}

FH_INLINE bool fh_capsule_is_usable(fh_capsule capsule) {
    return fh_is_finite3(capsule.a) && fh_is_finite3(capsule.b) && capsule.radius >= 0.0f &&
           capsule.radius <= FLT_MAX;
}

/* Not inverted and free of NaN. Its sides may be infinite. */
FH_INLINE bool fh_aabb_is_usable(fh_aabb box) {
    return box.min.x <= box.max.x && box.min.y <= box.max.y && box.min.z <= box.max.z;
}

FH_INLINE fh_bounds fh_capsule_bounds(const fh_dcapsule *capsule) {
    return fh_bounds_around(capsule->a, capsule->b, capsule->radius);
}

/* Along the normal of the winding, and twice the area long. */
FH_INLINE fh_dvec fh_area_normal(const fh_dtriangle *t) {
    return fh_cross(fh_sub(t->b, t->a), fh_sub(t->c, t->a));
}

FH_INLINE bool fh_has_area(const fh_dtriangle *t) {
    return fh_magnitude(fh_area_normal(t)) > 0.0;
}

FH_INLINE bool fh_triangle_is_usable(fh_triangle t) {
    const fh_dtriangle wide = fh_widen_triangle(t);
    return fh_is_finite3(t.a) && fh_is_finite3(t.b) && fh_is_finite3(t.c) && fh_has_area(&wide);
}

/* The bound for the rest of a search once a hit at distance is known. It lets in what rounds to the
 * same float, so that ties are settled by index and not by the order of the search. */
FH_INLINE double fh_tie_limit(double distance) {
    return distance * (1.0 + 2.0 * (double)FLT_EPSILON) + (double)FLT_MIN;
}

/* The largest distance that rounds to at most max_distance, so that asking again with a hit's own
 * distance finds it again. */
FH_INLINE double fh_rounding_limit(float max_distance) {
    if (max_distance >= FLT_MAX) {
        return FLT_MAX;
    }
    float next = fabsf(max_distance);
    uint32_t bits = 0;
    memcpy(&bits, &next, sizeof bits);
    bits = bits == 0 ? 0 : bits + 1;
    memcpy(&next, &bits, sizeof next);
    return (double)max_distance + ((double)next - (double)max_distance) * (0.5 - 0x1p-20);
}

/* A hit on no triangle that did not start inside. Field by field, since GCC clears a whole struct
 * of this size with a slow string instruction. */
FH_INLINE void fh_start_hit(fh_dhit *hit, fh_dvec point, fh_dvec normal, double distance) {
    hit->point = point;
    hit->normal = normal;
    hit->face_normal = normal;
    hit->distance = distance;
    hit->depth = hit->u = hit->v = 0.0;
    hit->triangle = FH_NO_TRIANGLE;
    hit->material = 0;
    hit->started_inside = false;
}

/* Sets face_normal, on the side of normal, and the barycentrics of point. */
void fh_describe_face(const fh_dtriangle *triangle, fh_dhit *hit);

/* Negative if a is the better hit, 0 for a tie: a start inside before any other, the deeper first,
 * then the nearer. Compares what the caller will see, the scaled and rounded values. */
int32_t fh_compare_hits(const fh_dhit *a, const fh_dhit *b, double scale);

/* Rounds into *hit, unless that is NULL. Returns true. */
bool fh_report_hit(const fh_dhit *found, fh_collider collider, fh_hit *hit);

/* The one distance kernel, which serves overlap, push-out and sweep. */

/* How a segment, the axis of a capsule, stands to a convex shape. A capsule of radius r overlaps
 * the shape by r - distance. The shape lies wholly behind the plane that is distance behind the
 * segment along normal. */
typedef struct fh_closest {
    fh_dvec point;   /* on the shape */
    fh_dvec normal;  /* unit, from the shape toward the segment: the shortest way out */
    double distance; /* negative where the segment itself enters the shape */
} fh_closest;

/* A segment nearer than this part of the shapes' size touches a shape: the direction between
 * the closest points would be rounding noise. */
#define FH_TOUCHING 0x1p-40

/* The gap between a shape of some kind and the segment from *a to *b, which may coincide. */
typedef fh_closest fh_distance_function(const void *shape, const fh_dvec *a, const fh_dvec *b);

/* An fh_distance_function whose shape is an fh_dtriangle. */
FH_DECLARE_KERNEL(fh_closest, fh_triangle_distance, const void *shape, const fh_dvec *a,
                  const fh_dvec *b);

/* The gap of a segment that touches or pierces the triangle at point. */
FH_DECLARE_KERNEL(fh_closest, fh_pierced_gap, const fh_dtriangle *triangle, const fh_dvec *a,
                  const fh_dvec *b, fh_dvec point);

/* A capsule touches what is this near. The allowance is for the rounding of doubles alone, so that
 * shapes placed to touch exactly do. */
FH_INLINE double fh_touching_distance(double radius) {
    return radius * (1.0 + 64.0 * DBL_EPSILON);
}

FH_INLINE bool fh_is_touching(const fh_closest *gap, double radius) {
    return gap->distance <= fh_touching_distance(radius);
}

/* The contact of a capsule that touches, with no triangle, material or collider. */
FH_INLINE fh_contact fh_contact_from(const fh_closest *gap, double radius) {
    return (fh_contact){.point = fh_narrow3(gap->point),
                        .normal = fh_narrow_unit(gap->normal),
                        .depth = fh_narrow(fh_clamp(radius - gap->distance, 0.0, FLT_MAX)),
                        .triangle = FH_NO_TRIANGLE};
}

/* Does a capsule of this radius touch? If so, fills *contact, unless that is NULL. */
FH_INLINE bool fh_report_contact(const fh_closest *gap, double radius, fh_contact *contact) {
    const bool touches = fh_is_touching(gap, radius);
    if (touches && contact != NULL) {
        *contact = fh_contact_from(gap, radius);
    }
    return touches;
}

#endif
