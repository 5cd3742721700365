/* Woop, Benthin and Wald, Watertight Ray/Triangle Intersection, 2013. The corners are sheared so
 * that the ray becomes an axis; Moller-Trumbore's u, v and determinant are then the edge functions
 * in the plane across it, which two neighbours compute with exactly opposite signs. */
#include "geometry/ray.h"

#include "geometry/gap.h"
#include "geometry/weights.h"

/* A start this near the surface, as a part of the corners' distances, is on it: double rounding. */
#define ON_SURFACE (64.0 * DBL_EPSILON)

/* Turns the axes round so that z is the given one. */
FH_INLINE fh_dvec with_z(fh_dvec v, uint32_t axis) {
    const double parts[5] = {v.x, v.y, v.z, v.x, v.y};
    return (fh_dvec){parts[axis + 1], parts[axis + 2], parts[axis]};
}

/* Multiplies across in place of dividing, so a corner that is exactly on the ray lands on 0. */
FH_INLINE fh_flat sheared(fh_dvec corner, fh_dvec direction) {
    return (fh_flat){corner.x * direction.z - corner.z * direction.x,
                     corner.y * direction.z - corner.z * direction.y};
}

/* For a ray in the triangle's plane, which has no area to cross. */
static bool starts_on(const fh_ray *ray, const fh_dtriangle *triangle, fh_crossing *crossing) {
    const fh_gap gap = FH_DISPATCH(fh_triangle_gap)(triangle, &ray->origin, &ray->origin);
    if (gap.distance > ON_SURFACE * fh_magnitude(fh_sub(triangle->a, ray->origin))) {
        return false;
    }
    fh_dhit hit = {.point = ray->origin, .normal = gap.normal};
    fh_describe_face(triangle, &hit);
    *crossing = (fh_crossing){0.0, hit.u, hit.v};
    return true;
}

bool fh_ray_crosses(const fh_ray *ray, const fh_dtriangle *triangle, fh_crossing *crossing) {
    const uint32_t axis = fh_longest_axis(ray->direction);
    const fh_dvec direction = with_z(ray->direction, axis);
    const fh_dvec a = with_z(fh_sub(triangle->a, ray->origin), axis);
    const fh_dvec b = with_z(fh_sub(triangle->b, ray->origin), axis);
    const fh_dvec c = with_z(fh_sub(triangle->c, ray->origin), axis);
    const fh_weights w =
        fh_weights_of(sheared(a, direction), sheared(b, direction), sheared(c, direction));
    if (!fh_weights_inside(&w)) {
        return w.a == 0.0 && w.b == 0.0 && w.c == 0.0 && starts_on(ray, triangle, crossing);
    }
    const double per_total = 1.0 / w.total;
    const double u = w.b * per_total;
    const double v = w.c * per_total;
    const double reach = fh_blend(a.z, b.z, c.z, u, v);
    const double noise = ON_SURFACE * (fabs(a.z) + fabs(b.z) + fabs(c.z));
    const double distance = fabs(reach) <= noise ? 0.0 : reach * (ray->length / direction.z);
    *crossing = (fh_crossing){distance, u, v};
    return distance >= 0.0;
}

fh_dhit fh_crossing_hit(const fh_ray *ray, const fh_dtriangle *triangle, fh_crossing crossing) {
    const fh_dtriangle *t = triangle;
    const double u = crossing.u;
    const double v = crossing.v;
    const fh_dvec face = fh_unit_or(fh_area_normal(t), (fh_dvec){0.0, 1.0, 0.0});
    const fh_dvec normal = fh_scale(face, fh_dot(face, ray->direction) > 0.0 ? -1.0 : 1.0);
    const fh_dvec point = {fh_blend(t->a.x, t->b.x, t->c.x, u, v),
                           fh_blend(t->a.y, t->b.y, t->c.y, u, v),
                           fh_blend(t->a.z, t->b.z, t->c.z, u, v)};
    return (fh_dhit){.point = point,
                     .normal = normal,
                     .face_normal = normal,
                     .distance = crossing.distance,
                     .u = u,
                     .v = v,
                     .triangle = FH_NO_TRIANGLE};
}
