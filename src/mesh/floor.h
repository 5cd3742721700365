/* Heights: what the searches of a soup, a grid and the tree share. */
#ifndef FH_MESH_FLOOR_H
#define FH_MESH_FLOOR_H

#include "mesh/mesh.h"

/* A surface on a plumb line. Until it is reported, y is up and z is the mesh's side axis. */
typedef struct fh_surface {
    fh_vec3 normal; /* unit and upward; it may still hold denormals */
    float u, v;
    float height;
    uint32_t triangle;
    uint16_t material;
} fh_surface;

/* The arguments of fh_mesh_heights. */
typedef struct fh_batch {
    const void *points;
    size_t count, stride;
    float *heights;
    fh_vec3 *normals;
    uint16_t *materials;
} fh_batch;

/* Settles the stride. False, with every point written as a miss, if there is nothing to ask. */
bool fh_open_batch(const void *asked, fh_batch *batch);

FH_DECLARE_KERNEL(size_t, fh_soup_heights, const fh_mesh *mesh, const fh_batch *batch);
FH_DECLARE_KERNEL(size_t, fh_grid_heights, const fh_mesh *mesh, const fh_batch *batch);

/* The highest surface that counts, by a search of the tree. Slower than the kernels' own searches,
 * but right in every case that they leave. */
fh_surface fh_surface_in_tree(const fh_mesh *mesh, fh_plumb plumb);

/* The watertight test, in doubles. Makes the face the best surface if it counts and is higher. */
void fh_try_face(const fh_mesh *mesh, const fh_plumb *plumb, const fh_face *face, fh_surface *best);

/* The very height that a soup's plan gives for one triangle, or FH_NO_HEIGHT. */
FH_DECLARE_KERNEL(float, fh_planned_height, const fh_mesh *mesh, const fh_plumb *plumb,
                  uint32_t triangle);

/* The height queries of a soup that has no plan. */
fh_floor_kernels fh_kernels_of_tree(void);
size_t fh_heights_in_tree(const fh_mesh *mesh, const fh_batch *batch);

FH_INLINE fh_surface fh_no_surface(void) {
    return (fh_surface){.height = FH_NO_HEIGHT, .triangle = FH_NO_TRIANGLE};
}

/* Adding -0 and multiplying by 1 change nothing, so the compiler drops them. */
FH_INLINE fh_plumb fh_unplaced_plumb(float x, float z, float top) {
    return (fh_plumb){x, z, 1.0, -0.0, top};
}

FH_INLINE bool fh_plumb_is_in_range(const fh_plumb *plumb) {
    return fabs(plumb->x) <= (double)FH_MAX_COORDINATE &&
           fabs(plumb->z) <= (double)FH_MAX_COORDINATE;
}

/* The mesh's own height that is placed just above (side 1) or below (side -1) all that rounds to
 * the given one. */
FH_INLINE double fh_own_height(const fh_plumb *plumb, float height, double side) {
    const double rounding = (fabs((double)height) + fabs(plumb->offset)) * (double)FLT_EPSILON;
    return ((double)height + side * (rounding + (double)FLT_MIN) - plumb->offset) / plumb->scale;
}

/* Swaps between the mesh's axes and those with y up, either way. */
FH_INLINE fh_dvec fh_upright(const fh_mesh *mesh, fh_dvec v) {
    return mesh->up_axis == 1 ? v : (fh_dvec){v.x, v.z, v.y};
}

/* A triangle's unit normal on the side that faces up. False for an upright one. */
FH_INLINE bool fh_upward_normal(const fh_mesh *mesh, const fh_dtriangle *triangle,
                                fh_vec3 *normal) {
    const fh_dvec area = fh_area_normal(triangle);
    const double upward = fh_upright(mesh, area).y;
    if (upward != 0.0) {
        *normal = fh_narrow_unit(fh_scale(area, copysign(1.0, upward) / fh_length(area)));
    }
    return upward != 0.0;
}

FH_INLINE bool fh_is_above(const fh_surface *a, const fh_surface *b) {
    return a->height > b->height || (a->height == b->height && a->triangle < b->triangle);
}

FH_INLINE float fh_placed_height(const fh_plumb *plumb, float own) {
    return fh_narrow_fraction(plumb->offset + plumb->scale * (double)own);
}

/* Makes it the best surface if it counts and is higher. */
FH_INLINE void fh_try_surface(const fh_plumb *plumb, const fh_surface *surface, fh_surface *best) {
    if (surface->height <= plumb->top && fh_is_above(surface, best)) {
        *best = *surface;
    }
}

#endif
