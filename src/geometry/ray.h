/* A ray against one triangle. */
#ifndef FH_GEOMETRY_RAY_H
#define FH_GEOMETRY_RAY_H

#include "geometry/shapes.h"

typedef struct fh_ray {
    fh_dvec origin;
    fh_dvec direction; /* not made unit, which would turn it off a vertex that it is aimed at */
    double length;     /* of direction */
    double max_distance;
    bool any;            /* any hit will do, not only the first */
    double min_distance; /* a mesh's nearer surfaces are passed over */
} fh_ray;

/* False for input that misses by convention. */
FH_INLINE bool fh_make_ray(fh_vec3 origin, fh_vec3 direction, float max_distance, fh_ray *ray) {
    const double length = fh_length(fh_widen(direction));
    if (!fh_is_finite3(origin) || !(length > 0.0 && length <= DBL_MAX) || !(max_distance >= 0.0f)) {
        return false;
    }
    *ray = (fh_ray){.origin = fh_widen(origin),
                    .direction = fh_widen(direction),
                    .length = length,
                    .max_distance = fh_rounding_limit(max_distance)};
    return true;
}

/* Where a ray meets a triangle. */
typedef struct fh_crossing {
    double distance, u, v;
} fh_crossing;

/* Watertight. Ignores max_distance. */
bool fh_ray_crosses(const fh_ray *ray, const fh_dtriangle *triangle, fh_crossing *crossing);

/* The whole hit, with no triangle index or material. */
fh_dhit fh_crossing_hit(const fh_ray *ray, const fh_dtriangle *triangle, fh_crossing crossing);

#endif
