#include "geometry/triangle.h"

#include "geometry/shapes.h"

bool fh_ray_starts_on(fh_dtriangle triangle, fh_triangle_hit *crossing) {
    const fh_dvec origin = {0.0, 0.0, 0.0};
    const fh_closest gap = FH_DISPATCH(fh_triangle_distance)(&triangle, &origin, &origin);
    if (gap.distance > FH_ON_SURFACE * fh_magnitude(triangle.a)) {
        return false;
    }
    fh_dhit hit = {.point = origin, .normal = gap.normal};
    fh_describe_face(&triangle, &hit);
    *crossing = (fh_triangle_hit){0.0, hit.u, hit.v};
    return true;
}

static fh_dvec turn(fh_dvec v, const uint8_t *axes) {
    const double parts[3] = {v.x, v.y, v.z};
    return fh_permute(parts, axes);
}

bool fh_ray_hits_triangle(const fh_ray *ray, const fh_dtriangle *triangle,
                          fh_triangle_hit *crossing) {
    const uint8_t *axes = fh_permutation_for(ray->direction);
    const fh_permuted_ray turned = {turn(ray->origin, axes), turn(ray->direction, axes),
                                    ray->length};
    const fh_dtriangle corners = {turn(triangle->a, axes), turn(triangle->b, axes),
                                  turn(triangle->c, axes)};
    return fh_permuted_ray_hits(&turned, corners, crossing);
}
