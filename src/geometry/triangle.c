/* The public tests against one triangle. */
#include "geometry/triangle.h"
#include "geometry/shapes.h"

#include <foothold/geometry.h>

bool fh_triangle_height(fh_triangle triangle, float x, float z, float *height) {
    const fh_dtriangle wide = fh_widen_triangle(triangle);
    fh_vertical_hit hit;
    if (!fh_triangle_is_usable(triangle) || !fh_is_finite(x) || !fh_is_finite(z) ||
        !fh_vertical_line_hits(&wide, x, z, &hit)) {
        return false;
    }
    if (height != NULL) {
        *height = fh_narrow(hit.height);
    }
    return true;
}

bool fh_point_in_triangle_xz(float x, float z, fh_triangle triangle) {
    return fh_triangle_height(triangle, x, z, NULL);
}

bool fh_ray_triangle(fh_vec3 origin, fh_vec3 direction, float max_distance, fh_triangle triangle,
                     fh_hit *hit) {
    const fh_dtriangle wide = fh_widen_triangle(triangle);
    fh_ray ray;
    fh_triangle_hit crossing;
    if (!fh_make_ray(origin, direction, max_distance, &ray) || !fh_triangle_is_usable(triangle) ||
        !fh_ray_hits_triangle(&ray, &wide, &crossing) || crossing.distance > ray.max_distance) {
        return false;
    }
    fh_dhit found;
    fh_describe_ray_hit(&ray, &wide, crossing, &found);
    return fh_report_hit(&found, 0, hit);
}

bool fh_capsule_triangle(fh_capsule capsule, fh_triangle triangle, fh_contact *contact) {
    if (!fh_capsule_is_usable(capsule) || !fh_triangle_is_usable(triangle)) {
        return false;
    }
    const fh_dcapsule body = fh_widen_capsule(capsule);
    const fh_dtriangle wide = fh_widen_triangle(triangle);
    const fh_closest gap = FH_DISPATCH(fh_triangle_distance)(&wide, &body.a, &body.b);
    return fh_report_contact(&gap, body.radius, contact);
}

bool fh_sphere_triangle(fh_sphere sphere, fh_triangle triangle, fh_contact *contact) {
    return fh_capsule_triangle(fh_sphere_as_capsule(sphere), triangle, contact);
}
