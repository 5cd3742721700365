/* Heights: what the searches of a soup, a grid and the tree share. */
#ifndef FH_MESH_FLOOR_H
#define FH_MESH_FLOOR_H

#include "mesh/mesh.h"

/* Adding -0 and multiplying by 1 change nothing, so the compiler drops them. */
FH_INLINE fh_plumb fh_unplaced_plumb(float x, float z, float top) {
    return (fh_plumb){x, z, 1.0, -0.0, top};
}

FH_INLINE bool fh_plumb_is_in_range(const fh_plumb *plumb) {
    return fabs(plumb->x) <= (double)FH_MAX_COORDINATE &&
           fabs(plumb->z) <= (double)FH_MAX_COORDINATE;
}

FH_INLINE float fh_placed_height(const fh_plumb *plumb, float own) {
    return fh_narrow_fraction(plumb->offset + plumb->scale * (double)own);
}

/* The mesh's own height that is placed just above all that rounds to the plumb's top. */
FH_INLINE double fh_own_top(const fh_plumb *plumb) {
    const double top = plumb->top;
    const double rounding = (fabs(top) + fabs(plumb->offset)) * (double)FLT_EPSILON;
    return (top + (rounding + (double)FLT_MIN) - plumb->offset) / plumb->scale;
}

/* Swaps between the mesh's axes and those with y up, either way. */
FH_INLINE fh_dvec fh_upright(const fh_mesh *mesh, fh_dvec v) {
    return mesh->up_axis == 1 ? v : (fh_dvec){v.x, v.z, v.y};
}

/* The unit normal on the side that faces up, from the area normal of a triangle that has one. */
FH_INLINE fh_dvec fh_upward_normal(const fh_mesh *mesh, fh_dvec area) {
    return fh_scale(area, copysign(1.0, fh_upright(mesh, area).y) / fh_length(area));
}

/* The order of floors: by height, and then the lower triangle. */
FH_INLINE bool fh_is_above(float height, uint32_t triangle, float other_height, uint32_t other) {
    return height > other_height || (height == other_height && triangle < other);
}

/* The watertight test, in doubles: a face's floor on the line, if it counts. */
bool fh_floor_of_face(const fh_mesh *mesh, const fh_plumb *plumb, const fh_face *face,
                      fh_floor *floor);

/* fh_mesh_floor through the tree, for a soup that has no plan. */
bool fh_floor_in_tree(const fh_mesh *mesh, const fh_plumb *plumb, fh_floor *floor);

/* The other queries by way of fh_mesh_floor, for when a mesh has no quicker one. */
bool fh_height_by_floor(const fh_mesh *mesh, float x, float z, float *height);
bool fh_ground_by_floor(const fh_mesh *mesh, fh_vec3 point, float max_distance, fh_hit *hit);
size_t fh_heights_by_floor(const fh_mesh *mesh, const fh_point_batch *batch);

/* The same for one point of a batch. Returns whether it hits. */
bool fh_answer_by_floor(const fh_mesh *mesh, fh_plumb plumb, const fh_point_batch *batch,
                        size_t index);

/* Settles the stride. False, with every point written as a miss, if there is nothing to ask. */
bool fh_open_batch(const void *asked, fh_point_batch *batch);

#endif
