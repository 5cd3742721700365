/* Cracks within one mesh (see geometry/crack.h), and the triangles of a mesh that lie beside a
 * line, which a world needs too. */
#ifndef FH_MESH_MESH_CRACK_H
#define FH_MESH_MESH_CRACK_H

#include "geometry/crack.h"
#include "mesh/mesh_ground.h"

/* Visits each triangle that may be within width of the line, from start to its max_distance. */
void fh_mesh_visit_faces_by_line(const fh_mesh *mesh, const fh_ray *line, double start,
                                 double width, fh_face_visitor *visit, void *context);

/* Finds the first crack in the line's range. No near miss before start counts. */
bool fh_find_crack_in_mesh(const fh_mesh *mesh, const fh_ray *line, double start, fh_crack *crack);

/* Replaces the hit that a ray has, if it has one, with that on a crack before it. */
bool fh_mesh_cast_ray_at_cracks(const fh_mesh *mesh, const fh_ray *ray, bool has_hit, fh_dhit *hit);

/* Finds the first hit of a ray, on a triangle or a crack. hit may be NULL. */
FH_INLINE bool fh_mesh_cast_ray_over_cracks(const fh_mesh *mesh, fh_ray *ray, fh_dhit *hit) {
    bool has_near_miss = false;
    ray->has_near_miss = &has_near_miss;
    const bool found = FH_DISPATCH(fh_mesh_cast_ray)(mesh, ray, hit);
    ray->has_near_miss = NULL;
    return (FH_UNLIKELY(has_near_miss) && fh_mesh_cast_ray_at_cracks(mesh, ray, found, hit)) ||
           found;
}

/* For a triangle that the vertical ray does not hit: is it a near miss? */
bool fh_is_near_miss_of_ground(const fh_mesh *mesh, const fh_vertical_ray *ray, const fh_face *face,
                               fh_near_miss *miss);

/* The world height of a near miss, and a world height below which its own surface is not. */
FH_INLINE float fh_near_miss_height(const fh_vertical_ray *ray, const fh_near_miss *miss) {
    return fh_world_height(ray, fh_narrow(-miss->nearest.distance));
}

FH_INLINE float fh_height_under_near_miss(const fh_vertical_ray *ray, const fh_near_miss *miss) {
    return fh_world_height(ray, fh_narrow(-miss->nearest.distance - miss->slack));
}

/* Finds the highest crack on a vertical ray, below the local height *below, which it lowers past
 * that crack. Start with FLT_MAX. */
bool fh_ground_of_crack(const fh_mesh *mesh, const fh_vertical_ray *ray, double *below,
                        fh_ground_hit *hit);

#endif
