/* Queries that reach far beyond the shapes that they meet: a cast from far away, and a very long
 * capsule. Every query measures from its own start, and so is only as precise as that start's
 * coordinates. These bring it near first.
 *
 * A cast, which is a ray or a sweep, that closes in on the origin of coordinates is cut into legs.
 * Each leg starts afresh, with coordinates that are a small multiple of those of any hit on it. */
#ifndef FH_GEOMETRY_FAR_QUERY_H
#define FH_GEOMETRY_FAR_QUERY_H

#include "geometry/hit.h"

/* ---- A cast from far away ---- */

/* A start with no greater coordinate is near. This spares ordinary casts all further work. */
#define FH_FAR_START 4096.0

FH_INLINE bool fh_starts_far(fh_dvec start, double max_distance) {
    const double coordinate = fh_magnitude(start);
    return coordinate > FH_FAR_START && max_distance > 0.5 * coordinate;
}

/* Only a ray that is aimed within about 5 degrees of the origin of coordinates has a second leg. */
FH_INLINE bool fh_ray_needs_legs(const fh_ray *ray) {
    if (!fh_starts_far(ray->origin, ray->max_distance)) {
        return false;
    }
    const double approach = -fh_dot(ray->origin, ray->direction);
    return approach * fabs(approach) >
           0.99 * fh_dot(ray->origin, ray->origin) * ray->length * ray->length;
}

/* Casts one leg, from start and in the whole cast's direction. A miss leaves *hit untouched. */
typedef bool fh_leg_function(void *context, fh_dvec start, double max_distance, fh_dhit *hit);

typedef struct fh_far_cast {
    fh_dvec start, direction; /* the caller's own floats, whose products are exact */
    double max_distance;
    double size; /* no part of the shape that is cast is further from the start */
    fh_leg_function *cast_leg;
    void *context;
} fh_far_cast;

/* The rest of a cast, from the start of one of its legs. */
typedef struct fh_last_leg {
    fh_dvec start;
    double skipped, max_distance; /* the distances before and after that start */
} fh_last_leg;

/* Finds the first hit. Its distance is from the cast's start, and at most FLT_MAX. The last leg is
 * the one that it is on, or else the one that ends the cast. */
bool fh_cast_in_legs(const fh_far_cast *cast, fh_dhit *hit, fh_last_leg *last);

/* The same for a ray, and for a capsule with the direction that the caller gave. These move the
 * ray or the sweep on to its last leg, where a query for all hits can take it up. */
typedef bool fh_ray_function(void *context, const fh_ray *ray, fh_dhit *hit);
typedef bool fh_sweep_function(void *context, const fh_sweep *sweep, fh_dhit *hit);

bool fh_cast_far_ray(fh_ray *ray, fh_ray_function *cast, void *context, fh_dhit *hit,
                     double *skipped);
bool fh_cast_far_sweep(fh_sweep *sweep, fh_vec3 direction, fh_sweep_function *cast, void *context,
                       fh_dhit *hit, double *skipped);

/* The first hit of a ray or a sweep from any distance. */
FH_INLINE bool fh_cast_any_ray(fh_ray *ray, fh_ray_function *cast, void *context, fh_dhit *hit) {
    double skipped = 0.0;
    return FH_UNLIKELY(fh_ray_needs_legs(ray)) ? fh_cast_far_ray(ray, cast, context, hit, &skipped)
                                               : cast(context, ray, hit);
}

FH_INLINE bool fh_cast_any_sweep(fh_sweep *sweep, fh_vec3 direction, fh_sweep_function *cast,
                                 void *context, fh_dhit *hit) {
    double skipped = 0.0;
    return FH_UNLIKELY(fh_starts_far(sweep->capsule.a, sweep->max_distance))
               ? fh_cast_far_sweep(sweep, direction, cast, context, hit, &skipped)
               : cast(context, sweep, hit);
}

/* ---- A very long capsule ---- */

/* The arithmetic of a shorter one loses nothing that a float would keep. */
#define FH_LONG_CAPSULE 65536.0

FH_INLINE bool fh_capsule_is_long(const fh_dcapsule *capsule) {
    return fh_magnitude(fh_sub(capsule->b, capsule->a)) > FH_LONG_CAPSULE;
}

/* These cut off the parts of a long capsule that make no difference to shapes whose coordinates are
 * all within extent. They return false if nothing is left. */
bool fh_trim_capsule(fh_dcapsule *capsule, double extent);
bool fh_trim_sweep(fh_sweep *sweep, double extent);

#endif
