/* A ray against one triangle (Woop, Benthin and Wald, Watertight Ray/Triangle Intersection, 2013).
 * The corners are sheared so that the ray becomes an axis; Moller-Trumbore's u, v and determinant
 * are then the edge functions in the plane across it, which two neighbours compute with exactly
 * opposite signs. */
#ifndef FH_GEOMETRY_RAY_H
#define FH_GEOMETRY_RAY_H

#include "geometry/shapes.h"
#include "geometry/weights.h"

/* A start this near the surface, as a part of the shapes' size, is on it: double rounding. */
#define FH_ON_SURFACE (64.0 * DBL_EPSILON)

typedef struct fh_ray {
    fh_dvec origin;
    fh_dvec direction; /* not made unit, which would turn it off a vertex that it is aimed at */
    double length;     /* of direction */
    double max_distance;
    bool any;            /* any hit will do, not only the first */
    double min_distance; /* a mesh's nearer surfaces are passed over */
    /* To the caller's unit, in which hits tie if they round alike. With 0, only equal ones tie. */
    double scale;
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
                    .max_distance = fh_rounding_limit(max_distance),
                    .scale = 1.0};
    return true;
}

/* Where a ray meets a triangle. */
typedef struct fh_crossing {
    double distance, u, v;
} fh_crossing;

/* A ray with its axes turned round, so that it runs most along z. */
typedef struct fh_turned_ray {
    fh_dvec origin, direction;
    double length;
} fh_turned_ray;

/* The axes that become x, y and z. A table, since a branch here could not be predicted. */
FH_INLINE const uint8_t *fh_turning_for(fh_dvec direction) {
    static const uint8_t axes[4][4] = {{2, 0, 1}, {0, 1, 2}, {1, 2, 0}, {1, 2, 0}};
    const fh_dvec size = fh_abs3(direction);
    return axes[(size_t)(size.z > size.y) + 2 * (size_t)(size.x > fh_max(size.y, size.z))];
}

FH_INLINE fh_dvec fh_turn(const double parts[3], const uint8_t *axes) {
    return (fh_dvec){parts[axes[0]], parts[axes[1]], parts[axes[2]]};
}

/* Multiplies across in place of dividing, so a corner that is exactly on the ray lands on 0. */
FH_INLINE fh_flat fh_sheared(fh_dvec corner, fh_dvec direction) {
    return (fh_flat){corner.x * direction.z - corner.z * direction.x,
                     corner.y * direction.z - corner.z * direction.y};
}

/* For a ray in the triangle's plane, which has no area to cross. The corners are measured from
 * its origin. */
bool fh_ray_starts_on(fh_dtriangle triangle, fh_crossing *crossing);

/* The triangle is turned as the ray is. Watertight. */
FH_INLINE bool fh_turned_ray_crosses(const fh_turned_ray *ray, fh_dtriangle triangle,
                                     fh_crossing *crossing) {
    const fh_dvec a = fh_sub(triangle.a, ray->origin);
    const fh_dvec b = fh_sub(triangle.b, ray->origin);
    const fh_dvec c = fh_sub(triangle.c, ray->origin);
    const fh_flat flat[3] = {fh_sheared(a, ray->direction), fh_sheared(b, ray->direction),
                             fh_sheared(c, ray->direction)};
    const fh_weights w = fh_weights_of(flat[0], flat[1], flat[2]);
    if (!fh_weights_inside(&w)) {
        return w.a == 0.0 && w.b == 0.0 && w.c == 0.0 &&
               fh_ray_starts_on((fh_dtriangle){a, b, c}, crossing);
    }
    if (fh_is_far_off(&w, flat)) {
        return false;
    }
    const double per_total = 1.0 / w.total;
    const double u = w.b * per_total;
    const double v = w.c * per_total;
    const double reach = fh_blend(a.z, b.z, c.z, u, v);
    const double noise = FH_ON_SURFACE * (fabs(a.z) + fabs(b.z) + fabs(c.z));
    const double distance = fabs(reach) <= noise ? 0.0 : reach * (ray->length / ray->direction.z);
    *crossing = (fh_crossing){distance, u, v};
    return distance >= 0.0;
}

/* The same, with nothing turned. Ignores max_distance. */
bool fh_ray_crosses(const fh_ray *ray, const fh_dtriangle *triangle, fh_crossing *crossing);

/* The whole hit, with no triangle index or material. The triangle has an area. */
FH_INLINE void fh_describe_crossing(const fh_ray *ray, const fh_dtriangle *triangle,
                                    fh_crossing crossing, fh_dhit *hit) {
    const fh_dtriangle *t = triangle;
    const fh_dvec area = fh_area_normal(t);
    const double facing = 1 - 2 * (fh_dot(area, ray->direction) > 0.0);
    const fh_dvec normal = fh_scale(area, facing / fh_length(area));
    const fh_dvec point = {fh_blend(t->a.x, t->b.x, t->c.x, crossing.u, crossing.v),
                           fh_blend(t->a.y, t->b.y, t->c.y, crossing.u, crossing.v),
                           fh_blend(t->a.z, t->b.z, t->c.z, crossing.u, crossing.v)};
    fh_start_hit(hit, point, normal, crossing.distance);
    hit->u = crossing.u;
    hit->v = crossing.v;
}

#endif
