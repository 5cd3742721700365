/* A point in a flat triangle: the core of heights and rays.
 *
 * Along an axis, most terms of Moller-Trumbore vanish, and u, v and the determinant are the 2D edge
 * functions. The corners are measured from the point, so two triangles compute their shared edge
 * from the same numbers with exactly opposite signs, and no point falls between them. */
#ifndef FH_GEOMETRY_TRIANGLE_H
#define FH_GEOMETRY_TRIANGLE_H

#include "base/vector.h"
#include "geometry/shapes.h"

typedef struct fh_dvec2 {
    double x, z;
} fh_dvec2;

/* Each corner's weight is twice the signed area between the point and the opposite edge. */
typedef struct fh_edge_functions {
    double a, b, c, total;
} fh_edge_functions;

FH_INLINE fh_edge_functions fh_edge_functions_of(fh_dvec2 a, fh_dvec2 b, fh_dvec2 c) {
    const double of_a = b.x * c.z - b.z * c.x;
    const double of_b = c.x * a.z - c.z * a.x;
    const double of_c = a.x * b.z - a.z * b.x;
    return (fh_edge_functions){of_a, of_b, of_c, of_a + of_b + of_c};
}

/* No two signs differ, and not all weights are 0, as they are in line with an upright triangle. */
FH_INLINE bool fh_is_inside_edges(const fh_edge_functions *w) {
    const double least = fh_min(fh_min(w->a, w->b), w->c);
    const double most = fh_max(fh_max(w->a, w->b), w->c);
    return (least < 0.0) != (most > 0.0);
}

FH_INLINE bool fh_spans_zero(double a, double b, double c) {
    return fh_min(fh_min(a, b), c) <= 0.0 && fh_max(fh_max(a, b), c) >= 0.0;
}

/* For a point that the weights put inside. Rounding never gives a weight the wrong sign, but can
 * make it 0 far from the triangle, so then the triangle's box must hold the point too. */
FH_INLINE bool fh_is_far_off(const fh_edge_functions *w, const fh_dvec2 corners[3]) {
    return fh_min(fh_min(fabs(w->a), fabs(w->b)), fabs(w->c)) == 0.0 &&
           !(fh_spans_zero(corners[0].x, corners[1].x, corners[2].x) &&
             fh_spans_zero(corners[0].z, corners[1].z, corners[2].z));
}

/* The value at barycentrics u and v: exact at a corner, and held within the three values' range
 * against rounding. */
FH_INLINE double fh_interpolate(double a, double b, double c, double u, double v) {
    return fh_clamp((1.0 - u - v) * a + (u * b + v * c), fh_min(fh_min(a, b), c),
                    fh_max(fh_max(a, b), c));
}

/* Where a vertical line meets a triangle. */
typedef struct fh_vertical_hit {
    double height, u, v;
} fh_vertical_hit;

/* The exact height, with Y up, of a triangle on the vertical line through (x, z). Watertight. False
 * if the line passes by or the triangle is upright. */
FH_INLINE bool fh_vertical_line_hits(const fh_dtriangle *triangle, double x, double z,
                                     fh_vertical_hit *hit) {
    const fh_dvec a = triangle->a;
    const fh_dvec b = triangle->b;
    const fh_dvec c = triangle->c;
    const fh_dvec2 flat[3] = {{a.x - x, a.z - z}, {b.x - x, b.z - z}, {c.x - x, c.z - z}};
    const fh_edge_functions edges = fh_edge_functions_of(flat[0], flat[1], flat[2]);
    if (!fh_is_inside_edges(&edges) || fh_is_far_off(&edges, flat) ||
        fh_area_normal(triangle).y == 0.0) {
        return false;
    }
    const double u = edges.b / edges.total;
    const double v = edges.c / edges.total;
    *hit = (fh_vertical_hit){fh_interpolate(a.y, b.y, c.y, u, v), u, v};
    return true;
}

/* A ray against one triangle (Woop, Benthin and Wald, Watertight Ray/Triangle Intersection, 2013).
 * The corners are sheared so that the ray becomes an axis; Moller-Trumbore's u, v and determinant
 * are then the edge functions in the plane across it, which two neighbours compute with exactly
 * opposite signs. */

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
typedef struct fh_triangle_hit {
    double distance, u, v;
} fh_triangle_hit;

/* A ray with its axes turned round, so that it runs most along z. */
typedef struct fh_permuted_ray {
    fh_dvec origin, direction;
    double length;
} fh_permuted_ray;

/* The axes that become x, y and z. A table, since a branch here could not be predicted. */
FH_INLINE const uint8_t *fh_permutation_for(fh_dvec direction) {
    static const uint8_t axes[4][4] = {{2, 0, 1}, {0, 1, 2}, {1, 2, 0}, {1, 2, 0}};
    const fh_dvec size = fh_abs3(direction);
    return axes[(size_t)(size.z > size.y) + 2 * (size_t)(size.x > fh_max(size.y, size.z))];
}

FH_INLINE fh_dvec fh_permute(const double parts[3], const uint8_t *axes) {
    return (fh_dvec){parts[axes[0]], parts[axes[1]], parts[axes[2]]};
}

/* Multiplies across in place of dividing, so a corner that is exactly on the ray lands on 0. */
FH_INLINE fh_dvec2 fh_sheared(fh_dvec corner, fh_dvec direction) {
    return (fh_dvec2){corner.x * direction.z - corner.z * direction.x,
                      corner.y * direction.z - corner.z * direction.y};
}

/* For a ray in the triangle's plane, which has no area to cross. The corners are measured from
 * its origin. */
bool fh_ray_starts_on(fh_dtriangle triangle, fh_triangle_hit *crossing);

/* The triangle is turned as the ray is. Watertight. */
FH_INLINE bool fh_permuted_ray_hits(const fh_permuted_ray *ray, fh_dtriangle triangle,
                                    fh_triangle_hit *crossing) {
    const fh_dvec a = fh_sub(triangle.a, ray->origin);
    const fh_dvec b = fh_sub(triangle.b, ray->origin);
    const fh_dvec c = fh_sub(triangle.c, ray->origin);
    const fh_dvec2 flat[3] = {fh_sheared(a, ray->direction), fh_sheared(b, ray->direction),
                              fh_sheared(c, ray->direction)};
    const fh_edge_functions w = fh_edge_functions_of(flat[0], flat[1], flat[2]);
    if (!fh_is_inside_edges(&w)) {
        return w.a == 0.0 && w.b == 0.0 && w.c == 0.0 &&
               fh_ray_starts_on((fh_dtriangle){a, b, c}, crossing);
    }
    if (fh_is_far_off(&w, flat)) {
        return false;
    }
    const double per_total = 1.0 / w.total;
    const double u = w.b * per_total;
    const double v = w.c * per_total;
    const double reach = fh_interpolate(a.z, b.z, c.z, u, v);
    const double noise = FH_ON_SURFACE * (fabs(a.z) + fabs(b.z) + fabs(c.z));
    const double distance = fabs(reach) <= noise ? 0.0 : reach * (ray->length / ray->direction.z);
    *crossing = (fh_triangle_hit){distance, u, v};
    return distance >= 0.0;
}

/* The same, with nothing turned. Ignores max_distance. */
bool fh_ray_hits_triangle(const fh_ray *ray, const fh_dtriangle *triangle,
                          fh_triangle_hit *crossing);

/* The whole hit, with no triangle index or material. The triangle has an area. */
FH_INLINE void fh_describe_ray_hit(const fh_ray *ray, const fh_dtriangle *triangle,
                                   fh_triangle_hit crossing, fh_dhit *hit) {
    const fh_dtriangle *t = triangle;
    const fh_dvec area = fh_area_normal(t);
    const double facing = 1 - 2 * (fh_dot(area, ray->direction) > 0.0);
    const fh_dvec normal = fh_scale(area, facing / fh_length(area));
    const fh_dvec point = {fh_interpolate(t->a.x, t->b.x, t->c.x, crossing.u, crossing.v),
                           fh_interpolate(t->a.y, t->b.y, t->c.y, crossing.u, crossing.v),
                           fh_interpolate(t->a.z, t->b.z, t->c.z, crossing.u, crossing.v)};
    fh_start_hit(hit, point, normal, crossing.distance);
    hit->u = crossing.u;
    hit->v = crossing.v;
}

/* A triangle against a solid box. */

/* For a triangle whose own bounds are known to touch the box. */
bool fh_triangle_touches_box(const fh_dtriangle *triangle, fh_dvec min, fh_dvec max);

/* The gaps to four triangles at once. They have the bits of fh_triangle_distance. */

#define FH_DISTANCE_LANES 4u

/* By corner, axis and lane. Every lane holds a triangle, in use or not. */
typedef struct fh_triangle4 {
    float corners[3][3][FH_DISTANCE_LANES];
} fh_triangle4;

/* By axis and lane. */
typedef struct fh_closest4 {
    double point[3][FH_DISTANCE_LANES], normal[3][FH_DISTANCE_LANES], distance[FH_DISTANCE_LANES];
} fh_closest4;

/* lanes has a bit for each triangle that is in use, all of which have an area. */
FH_DECLARE_KERNEL(void, fh_triangle_distance4, const fh_triangle4 *triangles, uint32_t lanes,
                  const fh_dcapsule *capsule, fh_closest4 *gaps);

FH_INLINE fh_dvec fh_corner_in_lane(const fh_triangle4 *triangles, uint32_t corner, uint32_t lane) {
    const float(*axes)[FH_DISTANCE_LANES] = triangles->corners[corner];
    return (fh_dvec){axes[0][lane], axes[1][lane], axes[2][lane]};
}

FH_INLINE fh_dtriangle fh_triangle_in_lane(const fh_triangle4 *triangles, uint32_t lane) {
    return (fh_dtriangle){fh_corner_in_lane(triangles, 0, lane),
                          fh_corner_in_lane(triangles, 1, lane),
                          fh_corner_in_lane(triangles, 2, lane)};
}

FH_INLINE fh_closest fh_closest_in_lane(const fh_closest4 *gaps, uint32_t lane) {
    return (fh_closest){{gaps->point[0][lane], gaps->point[1][lane], gaps->point[2][lane]},
                        {gaps->normal[0][lane], gaps->normal[1][lane], gaps->normal[2][lane]},
                        gaps->distance[lane]};
}

#endif
