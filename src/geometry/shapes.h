/* The shapes, rays and sweeps of the public headers in double precision, with the checks that turn
 * a caller's input into them. Input is "usable" if a query can answer for it; any other input
 * misses. To "widen" is to convert from floats to doubles, which is exact.
 *
 * Spheres are capsules whose two ends coincide. A capsule's axis is the segment between its ends,
 * and every overlap and sweep starts from the signed distance between that segment and a shape. */
#ifndef FH_GEOMETRY_SHAPES_H
#define FH_GEOMETRY_SHAPES_H

#include "base/bounds.h"
#include "base/core.h"

/* ---- Shapes ---- */

typedef struct fh_dtriangle {
    fh_dvec a, b, c;
} fh_dtriangle;

typedef struct fh_dcapsule {
    fh_dvec a, b;
    double radius;
} fh_dcapsule;

FH_INLINE fh_dtriangle fh_widen_triangle(fh_triangle triangle) {
    return (fh_dtriangle){fh_widen(triangle.a), fh_widen(triangle.b), fh_widen(triangle.c)};
}

FH_INLINE fh_dcapsule fh_widen_capsule(fh_capsule capsule) {
    return (fh_dcapsule){fh_widen(capsule.a), fh_widen(capsule.b), capsule.radius};
}

FH_INLINE fh_capsule fh_sphere_as_capsule(fh_sphere sphere) {
    return (fh_capsule){sphere.center, sphere.center, sphere.radius};
}

/* The capsule around a body's spheres. A crouched body has only the lower one. */
FH_INLINE fh_capsule fh_capsule_around(fh_two_spheres body) {
    return (fh_capsule){body.lower, body.crouched ? body.lower : body.upper, body.radius};
}

FH_INLINE fh_bounds fh_capsule_bounds(const fh_dcapsule *capsule) {
    return fh_bounds_around(capsule->a, capsule->b, capsule->radius);
}

/* The normal that the winding gives, with a length of twice the triangle's area. */
FH_INLINE fh_dvec fh_area_normal(const fh_dtriangle *triangle) {
    return fh_cross(fh_sub(triangle->b, triangle->a), fh_sub(triangle->c, triangle->a));
}

FH_INLINE bool fh_has_area(const fh_dtriangle *triangle) {
    return fh_magnitude(fh_area_normal(triangle)) > 0.0;
}

FH_INLINE bool fh_capsule_is_usable(fh_capsule capsule) {
    return fh_is_finite3(capsule.a) && fh_is_finite3(capsule.b) && capsule.radius >= 0.0f &&
           capsule.radius <= FLT_MAX;
}

/* A usable box is not inverted and has no NaN. Its sides may be infinite. */
FH_INLINE bool fh_aabb_is_usable(fh_aabb box) {
    return box.min.x <= box.max.x && box.min.y <= box.max.y && box.min.z <= box.max.z;
}

/* ---- A segment against a shape ---- */

/* The closest point of a convex shape to a segment. A capsule of radius r around the segment
 * overlaps the shape by r - distance. The normal is also a separating axis: along it, the whole
 * shape lies at least `distance` behind the segment. */
typedef struct fh_closest {
    fh_dvec point;   /* on the shape */
    fh_dvec normal;  /* unit, from the shape toward the segment: the minimum translation's way */
    double distance; /* signed: negative where the segment itself penetrates the shape */
} fh_closest;

/* A segment that is nearer to a shape than this fraction of their size counts as penetrating it,
 * since the direction between the closest points would be mostly rounding error. */
#define FH_TOUCHING 0x1p-40

/* A capsule touches whatever is this near to its axis. The allowance covers only the rounding of
 * doubles, so that shapes which were put exactly in touch do touch. */
FH_INLINE double fh_touching_distance(double radius) {
    return radius * (1.0 + 64.0 * DBL_EPSILON);
}

FH_INLINE bool fh_is_touching(const fh_closest *closest, double radius) {
    return closest->distance <= fh_touching_distance(radius);
}

/* ---- Rays ---- */

/* The largest distance that rounds to at most max_distance. With this as its limit, a query that is
 * asked again with its own hit's distance finds the hit again. It is halfway to the next float if
 * that rounds down to even, and otherwise just short of it. */
FH_INLINE double fh_rounding_limit(float max_distance) {
    if (max_distance == 0.0f || max_distance >= FLT_MAX) {
        return max_distance == 0.0f ? 0.0 : (double)FLT_MAX;
    }
    const uint32_t bits = fh_float_bits(max_distance);
    const double halfway = 0.5 * ((double)max_distance + (double)fh_float_from_bits(bits + 1));
    return fh_double_from_bits(fh_double_bits(halfway) - (bits & 1u));
}

/* A ray that starts this near to a surface, as a fraction of the shapes' size, starts on it. The
 * allowance covers the rounding of doubles. */
#define FH_ON_SURFACE (64.0 * DBL_EPSILON)

typedef struct fh_ray {
    fh_dvec origin;
    fh_dvec direction; /* not made unit, which would turn it off a vertex that it is aimed at */
    double length;     /* of direction */
    double max_distance;
    bool any;            /* any hit will do, not only the first */
    bool front_only;     /* it passes through the backs of a soup's or a grid's triangles */
    double min_distance; /* a mesh ignores its surfaces that are nearer than this */
    /* Converts a distance to the caller's unit, in which two hits tie if they round to the same
     * float. With 0, only equal distances tie. */
    double scale;
    double crack_width;  /* cracks this wide are closed, however small their coordinates */
    bool *has_near_miss; /* unless NULL, is set if the ray may have gone through one (crack.h) */
} fh_ray;

/* Returns false if the input is not usable. */
FH_INLINE bool fh_make_ray(fh_vec3 origin, fh_vec3 direction, float max_distance, fh_ray *ray) {
    const double length = fh_length(fh_widen(direction));
    if (!fh_is_finite3(origin) || !(length > 0.0 && length <= DBL_MAX) || !(max_distance >= 0.0f)) {
        return false;
    }
    *ray = (fh_ray){.origin = fh_widen(origin),
                    .direction = fh_widen(direction),
                    .length = length,
                    .max_distance = fh_rounding_limit(max_distance),
                    .scale = 1.0};
    return true;
}

/* ---- Sweeps ---- */

/* A capsule that moves in a straight line until it touches something. To sweep in a collider's
 * local space, transform every length here, the slop included. */
typedef struct fh_sweep {
    fh_dcapsule capsule;
    fh_dvec direction; /* unit */
    double max_distance;
    double slop;  /* a clearance or an overlap this small is the rounding of the caller's floats */
    double scale; /* converts to the caller's unit, in which hits tie if they round alike */
    bool sliding; /* it starts touching something, so a graze no deeper than slop is a seam */
    bool any;     /* any hit will do, not only the first */
} fh_sweep;

/* The slop has two terms. A few ulps of the coordinates cover the rounding of a position, and a
 * fraction of the radius covers the rounding of a long sweep that may have ended there. */
#define FH_SLOP_OF_COORDINATE (4.0 * (double)FLT_EPSILON)
#define FH_SLOP_OF_RADIUS 0x1p-13

/* A direction that was made parallel to a surface in floats may still point into it by this sine.
 */
#define FH_PARALLEL_SINE (8.0 * (double)FLT_EPSILON)

FH_INLINE double fh_slop_of(const fh_dcapsule *capsule) {
    const double coordinate = fh_max(fh_magnitude(capsule->a), fh_magnitude(capsule->b));
    return FH_SLOP_OF_COORDINATE * coordinate + FH_SLOP_OF_RADIUS * capsule->radius;
}

/* Returns false if the input is not usable. */
FH_INLINE bool fh_make_sweep(fh_capsule capsule, fh_vec3 direction, float max_distance,
                             fh_sweep *sweep) {
    const double length = fh_length(fh_widen(direction));
    if (!fh_capsule_is_usable(capsule) || !(length > 0.0 && length <= DBL_MAX) ||
        !(max_distance >= 0.0f)) {
        return false;
    }
    const fh_dcapsule wide = fh_widen_capsule(capsule);
    sweep->capsule = wide;
    sweep->direction = fh_scale(fh_widen(direction), 1.0 / length);
    sweep->max_distance = fh_rounding_limit(max_distance);
    sweep->slop = fh_slop_of(&wide);
    sweep->scale = 1.0;
    sweep->sliding = sweep->any = false;
    return true;
}

#endif
