/* What a hull answers as a solid. As in mesh.h, nothing here checks its input, and a miss leaves
 * the result untouched. Heights need nothing here: a hull's ground kernels know that it is solid,
 * and give a point within it a ground hit with no triangle. */
#ifndef FH_MESH_HULL_HULL_QUERY_H
#define FH_MESH_HULL_HULL_QUERY_H

#include "mesh/mesh.h"

/* A hull whose coordinates are multiplied along each axis, which keeps it convex. The functions
 * that take one work in the space of the products, where a stretched collider's capsule is still
 * round. The scale is positive. */
typedef struct fh_scaled_hull {
    const fh_mesh *mesh;
    fh_dvec scale;
} fh_scaled_hull;

FH_INLINE fh_scaled_hull fh_unscaled_hull(const fh_mesh *mesh) {
    return (fh_scaled_hull){mesh, {1.0, 1.0, 1.0}};
}

FH_INLINE fh_dvec fh_times_hull_scale(const fh_scaled_hull *shape, fh_dvec v) {
    return (fh_dvec){v.x * shape->scale.x, v.y * shape->scale.y, v.z * shape->scale.z};
}

FH_INLINE fh_dvec fh_over_hull_scale(const fh_scaled_hull *shape, fh_dvec v) {
    return (fh_dvec){v.x / shape->scale.x, v.y / shape->scale.y, v.z / shape->scale.z};
}

FH_INLINE fh_dvec fh_hull_vertex(const fh_scaled_hull *shape, uint32_t vertex) {
    FH_ASSERT(vertex < shape->mesh->as.hull.vertex_count);
    return fh_times_hull_scale(shape, fh_widen(shape->mesh->as.hull.vertices[vertex]));
}

/* A triangle's unit outward normal. */
FH_INLINE fh_dvec fh_hull_normal(const fh_scaled_hull *shape, uint32_t triangle) {
    FH_ASSERT(triangle < shape->mesh->as.hull.triangle_count);
    const fh_dvec normal = shape->mesh->as.hull.normals[triangle];
    const fh_dvec scale = shape->scale;
    return scale.x == scale.y && scale.x == scale.z
               ? normal
               : fh_unit_or(fh_over_hull_scale(shape, normal), normal);
}

/* The largest magnitude that a coordinate of the hull has. Rounding is in proportion to it. */
FH_INLINE double fh_hull_magnitude(const fh_scaled_hull *shape) {
    const fh_hull *hull = &shape->mesh->as.hull;
    return fh_magnitude(fh_times_hull_scale(shape, fh_add(fh_abs3(hull->center), hull->half_size)));
}

/* ---- hull_distance_simd.c ---- */

/* A vertex that lies furthest in a direction. */
FH_DECLARE_KERNEL(uint32_t, fh_hull_support, const fh_scaled_hull *shape, fh_dvec direction);

/* Finds the closest point to a segment. False if the segment touches or penetrates the hull. */
FH_DECLARE_KERNEL(bool, fh_hull_separation, const fh_scaled_hull *shape, const fh_dvec *a,
                  const fh_dvec *b, fh_closest *closest);

/* One pass of a sweep, as fh_sweep_shape would answer it. A hit that did not start inside names a
 * triangle: of those that meet at its point, the one that it struck most squarely. */
FH_DECLARE_KERNEL(bool, fh_hull_cast_capsule, const fh_scaled_hull *shape, const fh_sweep *sweep,
                  fh_dhit *hit);

/* ---- hull_obb_simd.c ---- */

/* As fh_mesh_cast_obb, with the hit that fh_hull_cast_capsule describes. The hull's scale is the
 * lengths of the map's columns. */
FH_DECLARE_KERNEL(bool, fh_hull_cast_obb, const fh_scaled_hull *shape, const fh_obb_sweep *sweep,
                  const fh_affine_map *map, fh_obb_hit *found);

/* ---- hull_query.c ---- */

/* The fh_distance_function whose shape is an fh_scaled_hull. It is exact at any depth. */
fh_closest fh_hull_distance(const void *shape, const fh_dvec *a, const fh_dvec *b);

/* Of the triangles that touch a point of the surface, the one whose normal is nearest to the given
 * one. */
uint32_t fh_hull_triangle_at(const fh_scaled_hull *shape, fh_dvec point, fh_dvec normal);

/* Gives a hit, whose point is on the triangle, its index, its barycentrics and its face normal. */
void fh_describe_hull_hit(const fh_scaled_hull *shape, uint32_t triangle, fh_dhit *hit);

/* Of the faces that meet at a contact with this normal, the normal of the one that faces most along
 * up. */
fh_dvec fh_hull_top_face(const fh_scaled_hull *shape, fh_dvec normal, fh_dvec up);

/* Does a hull hold a point of its own space, or have it on its surface? */
bool fh_hull_contains(const fh_mesh *mesh, fh_dvec point);

/* As fh_mesh_cast_ray, but a ray that starts within the hull hits it there. hit is not NULL. */
bool fh_hull_cast_ray(const fh_mesh *mesh, const fh_ray *ray, fh_dhit *hit);

#endif
