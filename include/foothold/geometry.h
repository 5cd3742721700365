/* Tests of one shape against another, which need no set-up.
 * The conventions are in <foothold/foothold.h>. */
#ifndef FOOTHOLD_GEOMETRY_H
#define FOOTHOLD_GEOMETRY_H

#include <foothold/base.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Is (x, z) in the triangle as seen from above? False for a triangle with no area seen so. */
FH_API bool fh_point_in_triangle_xz(float x, float z, fh_triangle triangle);

/* The triangle's y at (x, z), by Moller-Trumbore along the vertical. True exactly where
 * fh_point_in_triangle_xz is. The height lies within the triangle's own range. */
FH_API bool fh_triangle_height(fh_triangle triangle, float x, float z, float *height);

/* Moller-Trumbore distance and barycentrics, behind edge tests that neighbours agree on. A ray
 * that starts on the surface hits it at 0; any other ray in the triangle's plane misses. */
FH_API bool fh_ray_triangle(fh_vec3 origin, fh_vec3 direction, float max_distance,
                            fh_triangle triangle, fh_hit *hit);

/* Where a ray enters a box. One that starts inside hits at 0, with started_inside. */
FH_API bool fh_ray_aabb(fh_vec3 origin, fh_vec3 direction, float max_distance, fh_aabb box,
                        fh_hit *hit);

/* The bounds of count points of three floats. stride is in bytes; 0 means packed. No points give
 * an inverted box, which overlaps nothing. */
FH_API fh_aabb fh_aabb_of_points(const void *positions, size_t count, size_t stride);

/* Is the point in the box or on it? */
FH_API bool fh_point_in_aabb(fh_vec3 point, fh_aabb box);

/* Each overlap test below gives the shortest move that frees the first shape from the second. */

/* A sphere against a box, however deep inside it is. */
FH_API bool fh_sphere_aabb(fh_sphere sphere, fh_aabb box, fh_contact *contact);

/* Of the two spheres, the deeper contact is reported. A crouched body has only the lower one. */
FH_API bool fh_two_spheres_aabb(fh_two_spheres body, fh_aabb box, fh_contact *contact);

/* A capsule at any angle against a box. */
FH_API bool fh_capsule_aabb(fh_capsule capsule, fh_aabb box, fh_contact *contact);

/* An upright cylinder against a box. */
FH_API bool fh_cylinder_aabb(fh_cylinder cylinder, fh_aabb box, fh_contact *contact);

/* Two spheres. The normal is unit even where their centres coincide. */
FH_API bool fh_sphere_sphere(fh_sphere a, fh_sphere b, fh_contact *contact);

/* A sphere against an upright cylinder. */
FH_API bool fh_sphere_cylinder(fh_sphere sphere, fh_cylinder cylinder, fh_contact *contact);

/* A sphere against either side of a triangle. One whose centre is on the triangle is moved toward
 * the positive side of the axis that the triangle faces most: up, for a floor. */
FH_API bool fh_sphere_triangle(fh_sphere sphere, fh_triangle triangle, fh_contact *contact);

/* A capsule against a triangle, which its axis may pierce. */
FH_API bool fh_capsule_triangle(fh_capsule capsule, fh_triangle triangle, fh_contact *contact);

/* Which of an array of boxes does the body touch? Ascending indices. */
FH_API size_t fh_two_spheres_aabbs(fh_two_spheres body, const fh_aabb *boxes, size_t count,
                                   uint32_t *touched, size_t capacity);

#ifdef __cplusplus
}
#endif
#endif
