/* The tests of triangle.h that need not be inline: a single ray, and a box.
 *
 * The box test looks for a separating axis (Akenine-Moller, Fast 3D Triangle-Box Overlap Testing,
 * 2001). It measures from a corner of the triangle, and not from the box's centre as the paper
 * does, so that exact touches are found. */
#include "geometry/triangle.h"

/* ---- A ray ---- */

/* Few rays come here, so it stays out of line. */
FH_NOINLINE bool fh_ray_starts_on(fh_dtriangle triangle, fh_triangle_hit *hit) {
    const fh_dvec origin = {0.0, 0.0, 0.0};
    const fh_closest closest = FH_DISPATCH(fh_triangle_distance)(&triangle, &origin, &origin);
    if (closest.distance > FH_ON_SURFACE * fh_magnitude(triangle.a)) {
        return false;
    }
    fh_dhit at_origin = {.point = origin, .normal = closest.normal};
    fh_describe_face(&triangle, &at_origin);
    *hit = (fh_triangle_hit){0.0, at_origin.u, at_origin.v};
    return true;
}

static fh_dvec permute_dvec(fh_dvec v, const uint8_t *axes) {
    const double components[3] = {v.x, v.y, v.z};
    return fh_permute(components, axes);
}

bool fh_ray_hits_triangle(const fh_ray *ray, const fh_dtriangle *triangle, fh_triangle_hit *hit) {
    const uint8_t *axes = fh_permutation_for(ray->direction);
    const fh_permuted_ray permuted = {permute_dvec(ray->origin, axes),
                                      permute_dvec(ray->direction, axes), ray->length};
    const fh_dtriangle corners = {permute_dvec(triangle->a, axes), permute_dvec(triangle->b, axes),
                                  permute_dvec(triangle->c, axes)};
    return fh_permuted_ray_hits(&permuted, corners, hit);
}

/* ---- A solid box ---- */

/* The box is measured from a corner of the triangle, which projects on the axis to the range from 0
 * to extent. Does the box's projection miss that range? */
static bool axis_separates_box(fh_dvec axis, double extent, fh_dvec min, fh_dvec max) {
    const fh_dvec at_min = {axis.x * min.x, axis.y * min.y, axis.z * min.z};
    const fh_dvec at_max = {axis.x * max.x, axis.y * max.y, axis.z * max.z};
    const fh_dvec low = fh_min3(at_min, at_max);
    const fh_dvec high = fh_max3(at_min, at_max);
    return low.x + low.y + low.z > fh_max(extent, 0.0) ||
           high.x + high.y + high.z < fh_min(extent, 0.0);
}

/* Tries the cross products of one edge of the triangle with the box's three axes. */
static bool edge_separates_box(fh_dvec from, fh_dvec to, fh_dvec opposite, fh_dvec min,
                               fh_dvec max) {
    const fh_dvec edge = fh_sub(to, from);
    const fh_dvec axes[3] = {
        {0.0, -edge.z, edge.y}, {edge.z, 0.0, -edge.x}, {-edge.y, edge.x, 0.0}};
    for (uint32_t i = 0; i < 3; i++) {
        if (axis_separates_box(axes[i], fh_dot(axes[i], fh_sub(opposite, from)), fh_sub(min, from),
                               fh_sub(max, from))) {
            return true;
        }
    }
    return false;
}

static bool corner_is_in_box(fh_dvec corner, fh_dvec min, fh_dvec max) {
    return fh_magnitude(fh_sub(fh_max3(fh_min3(corner, max), min), corner)) == 0.0;
}

/* The box's own three axes need no test, since the triangle's bounds touch the box. */
bool fh_triangle_touches_box(const fh_dtriangle *triangle, fh_dvec min, fh_dvec max) {
    if (corner_is_in_box(triangle->a, min, max) || corner_is_in_box(triangle->b, min, max) ||
        corner_is_in_box(triangle->c, min, max)) {
        return true;
    }
    return !axis_separates_box(fh_area_normal(triangle), 0.0, fh_sub(min, triangle->a),
                               fh_sub(max, triangle->a)) &&
           !edge_separates_box(triangle->a, triangle->b, triangle->c, min, max) &&
           !edge_separates_box(triangle->b, triangle->c, triangle->a, min, max) &&
           !edge_separates_box(triangle->c, triangle->a, triangle->b, min, max);
}
