/* One triangle against a vertical line, a ray, a box and a segment.
 *
 * Lines and rays both come down to a point in a flat triangle. Along an axis, most terms of the
 * Moller-Trumbore test vanish, and its u, v and determinant become 2D edge functions: for each
 * edge, twice the signed area of the triangle that it makes with the point. The corners are
 * measured from the point, so two triangles compute their shared edge from the same numbers, with
 * exactly opposite signs. The tests are therefore watertight: no point falls between the two.
 *
 * A ray that is not along an axis is sheared until it is (Woop, Benthin and Wald, Watertight
 * Ray/Triangle Intersection, 2013). */
#ifndef FH_GEOMETRY_TRIANGLE_H
#define FH_GEOMETRY_TRIANGLE_H

#include "geometry/hit.h"

/* ---- A point in a flat triangle ---- */

typedef struct fh_dvec2 {
    double x, z;
} fh_dvec2;

/* Each is named for the corner opposite its edge. Divided by the total, it is that corner's
 * barycentric coordinate. */
typedef struct fh_edge_functions {
    double a, b, c, total;
} fh_edge_functions;

/* The corners are measured from the point. */
FH_INLINE fh_edge_functions fh_edge_functions_of(fh_dvec2 a, fh_dvec2 b, fh_dvec2 c) {
    const double of_a = b.x * c.z - b.z * c.x;
    const double of_b = c.x * a.z - c.z * a.x;
    const double of_c = a.x * b.z - a.z * b.x;
    return (fh_edge_functions){of_a, of_b, of_c, of_a + of_b + of_c};
}

/* True if no two signs differ and not all three are 0, as they are for a point in line with a
 * triangle that is seen edge on. */
FH_INLINE bool fh_is_inside_edges(const fh_edge_functions *edges) {
    const double least = fh_min(fh_min(edges->a, edges->b), edges->c);
    const double most = fh_max(fh_max(edges->a, edges->b), edges->c);
    return (least < 0.0) != (most > 0.0);
}

FH_INLINE bool fh_range_holds_zero(double a, double b, double c) {
    return fh_min(fh_min(a, b), c) <= 0.0 && fh_max(fh_max(a, b), c) >= 0.0;
}

/* Is a point that passed fh_is_inside_edges outside after all? Rounding never gives an edge
 * function the wrong sign, but can make it 0 far from the triangle. So if one is 0, the triangle's
 * bounds must hold the point too. */
FH_INLINE bool fh_is_far_off(const fh_edge_functions *edges, const fh_dvec2 corners[3]) {
    return fh_min(fh_min(fabs(edges->a), fabs(edges->b)), fabs(edges->c)) == 0.0 &&
           !(fh_range_holds_zero(corners[0].x, corners[1].x, corners[2].x) &&
             fh_range_holds_zero(corners[0].z, corners[1].z, corners[2].z));
}

/* Interpolates the corners' values at the barycentrics u and v. The result is exact at a corner,
 * and is clamped so that rounding cannot take it out of the three values' range. */
FH_INLINE double fh_interpolate(double a, double b, double c, double u, double v) {
    return fh_clamp((1.0 - u - v) * a + (u * b + v * c), fh_min(fh_min(a, b), c),
                    fh_max(fh_max(a, b), c));
}

/* ---- A vertical line ---- */

typedef struct fh_vertical_hit {
    double height, u, v;
} fh_vertical_hit;

/* Finds the exact height, with Y up, at which the vertical line through (x, z) meets a triangle.
 * Returns false if the line passes by or the triangle is itself vertical. */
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

/* ---- A ray ---- */

typedef struct fh_triangle_hit {
    double distance, u, v;
} fh_triangle_hit;

/* A ray whose axes are permuted so that it runs most nearly along z. */
typedef struct fh_permuted_ray {
    fh_dvec origin, direction;
    double length; /* of direction */
} fh_permuted_ray;

/* The three axes that become x, y and z. They come from a table, since a branch here could not be
 * predicted. */
FH_INLINE const uint8_t *fh_permutation_for(fh_dvec direction) {
    static const uint8_t axes[4][4] = {{2, 0, 1}, {0, 1, 2}, {1, 2, 0}, {1, 2, 0}};
    const fh_dvec size = fh_abs3(direction);
    return axes[(size_t)(size.z > size.y) + 2 * (size_t)(size.x > fh_max(size.y, size.z))];
}

FH_INLINE fh_dvec fh_permute(const double components[3], const uint8_t *axes) {
    return (fh_dvec){components[axes[0]], components[axes[1]], components[axes[2]]};
}

/* Projects a corner along the ray. It cross-multiplies where the paper divides, so that a corner
 * which is exactly on the ray lands exactly on 0. */
FH_INLINE fh_dvec2 fh_sheared(fh_dvec corner, fh_dvec direction) {
    return (fh_dvec2){corner.x * direction.z - corner.z * direction.x,
                      corner.y * direction.z - corner.z * direction.y};
}

/* A ray in the triangle's plane has no area to cross, and hits only if it starts on the triangle.
 * The corners are measured from the ray's origin. */
bool fh_ray_starts_on(fh_dtriangle triangle, fh_triangle_hit *hit);

/* The triangle's axes are permuted as the ray's are. */
FH_INLINE bool fh_permuted_ray_hits(const fh_permuted_ray *ray, fh_dtriangle triangle,
                                    fh_triangle_hit *hit) {
    const fh_dvec a = fh_sub(triangle.a, ray->origin);
    const fh_dvec b = fh_sub(triangle.b, ray->origin);
    const fh_dvec c = fh_sub(triangle.c, ray->origin);
    const fh_dvec2 flat[3] = {fh_sheared(a, ray->direction), fh_sheared(b, ray->direction),
                              fh_sheared(c, ray->direction)};
    const fh_edge_functions edges = fh_edge_functions_of(flat[0], flat[1], flat[2]);
    if (!fh_is_inside_edges(&edges)) {
        return edges.a == 0.0 && edges.b == 0.0 && edges.c == 0.0 &&
               fh_ray_starts_on((fh_dtriangle){a, b, c}, hit);
    }
    if (fh_is_far_off(&edges, flat)) {
        return false;
    }
    const double per_total = 1.0 / edges.total;
    const double u = edges.b * per_total;
    const double v = edges.c * per_total;
    const double hit_z = fh_interpolate(a.z, b.z, c.z, u, v);
    const double error_bound = FH_ON_SURFACE * (fabs(a.z) + fabs(b.z) + fabs(c.z));
    const double distance =
        fabs(hit_z) <= error_bound ? 0.0 : hit_z * (ray->length / ray->direction.z);
    *hit = (fh_triangle_hit){distance, u, v};
    return distance >= 0.0;
}

/* Permutes the ray and the triangle, and then tests them. It ignores the ray's max_distance. */
bool fh_ray_hits_triangle(const fh_ray *ray, const fh_dtriangle *triangle, fh_triangle_hit *hit);

/* Expands a ray's hit on a triangle into a whole hit, but for the triangle's index and material. */
FH_INLINE void fh_describe_ray_hit(const fh_ray *ray, const fh_dtriangle *triangle,
                                   fh_triangle_hit found, fh_dhit *hit) {
    FH_ASSERT(fh_has_area(triangle));
    const fh_dvec area = fh_area_normal(triangle);
    const double facing = 1 - 2 * (fh_dot(area, ray->direction) > 0.0);
    const fh_dvec normal = fh_scale(area, facing / fh_length(area));
    const fh_dvec point = {
        fh_interpolate(triangle->a.x, triangle->b.x, triangle->c.x, found.u, found.v),
        fh_interpolate(triangle->a.y, triangle->b.y, triangle->c.y, found.u, found.v),
        fh_interpolate(triangle->a.z, triangle->b.z, triangle->c.z, found.u, found.v)};
    fh_start_hit(hit, point, normal, found.distance);
    hit->u = found.u;
    hit->v = found.v;
}

/* ---- A solid box ---- */

/* The caller has already found that the triangle's bounds touch the box. */
bool fh_triangle_touches_box(const fh_dtriangle *triangle, fh_dvec min, fh_dvec max);

/* ---- A segment ---- */

/* The fh_distance_function (geometry/convex.h) whose shape is an fh_dtriangle. */
FH_DECLARE_KERNEL(fh_closest, fh_triangle_distance, const void *shape, const fh_dvec *a,
                  const fh_dvec *b);

#define FH_DISTANCE_LANES 4u

/* Four triangles, indexed by corner, axis and lane. Every lane holds a triangle, in use or not. */
typedef struct fh_triangle4 {
    float corners[3][3][FH_DISTANCE_LANES];
} fh_triangle4;

/* An fh_closest for each of four triangles, indexed by axis and lane. */
typedef struct fh_closest4 {
    double point[3][FH_DISTANCE_LANES], normal[3][FH_DISTANCE_LANES], distance[FH_DISTANCE_LANES];
} fh_closest4;

/* Measures a capsule's axis against four triangles, with the same bits as fh_triangle_distance.
 * mask has a bit for each lane that is in use, and those triangles all have an area. */
FH_DECLARE_KERNEL(void, fh_triangle_distance4, const fh_triangle4 *triangles, uint32_t mask,
                  const fh_dcapsule *capsule, fh_closest4 *closest);

FH_INLINE fh_dvec fh_corner_in_lane(const fh_triangle4 *triangles, uint32_t corner, uint32_t lane) {
    FH_ASSERT(corner < 3 && lane < FH_DISTANCE_LANES);
    const float(*axes)[FH_DISTANCE_LANES] = triangles->corners[corner];
    return (fh_dvec){axes[0][lane], axes[1][lane], axes[2][lane]};
}

FH_INLINE fh_dtriangle fh_triangle_in_lane(const fh_triangle4 *triangles, uint32_t lane) {
    return (fh_dtriangle){fh_corner_in_lane(triangles, 0, lane),
                          fh_corner_in_lane(triangles, 1, lane),
                          fh_corner_in_lane(triangles, 2, lane)};
}

FH_INLINE fh_closest fh_closest_in_lane(const fh_closest4 *four, uint32_t lane) {
    FH_ASSERT(lane < FH_DISTANCE_LANES);
    return (fh_closest){{four->point[0][lane], four->point[1][lane], four->point[2][lane]},
                        {four->normal[0][lane], four->normal[1][lane], four->normal[2][lane]},
                        four->distance[lane]};
}

#endif
