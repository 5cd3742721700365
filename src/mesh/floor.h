/* Heights: what the searches of a soup, a grid and the tree share. */
#ifndef FH_MESH_FLOOR_H
#define FH_MESH_FLOOR_H

#include "geometry/weights.h"
#include "mesh/mesh.h"

/* A surface on a plumb line. Until it is reported, y is up and z is the mesh's side axis. */
typedef struct fh_surface {
    fh_dvec area; /* the area normal, which may point down */
    double u, v;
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

/* Soups and grids each have these, with the meanings of fh_mesh_height and so on. */
#define FH_DECLARE_FLOOR_KERNELS(kind)                                                             \
    FH_DECLARE_KERNEL(bool, kind##_height, const fh_mesh *mesh, float x, float z, float *height);  \
    FH_DECLARE_KERNEL(bool, kind##_ground, const fh_mesh *mesh, fh_vec3 point, float max_distance, \
                      fh_hit *hit);                                                                \
    FH_DECLARE_KERNEL(bool, kind##_floor, const fh_mesh *mesh, const fh_plumb *plumb,              \
                      fh_floor *floor);                                                            \
    FH_DECLARE_KERNEL(size_t, kind##_heights, const fh_mesh *mesh, const fh_batch *batch)

FH_DECLARE_FLOOR_KERNELS(fh_soup);
FH_DECLARE_FLOOR_KERNELS(fh_grid);

/* The highest surface that counts, by a search of the tree. Slower than the kernels' own searches,
 * but right in every case that they leave. */
fh_surface fh_surface_in_tree(const fh_mesh *mesh, fh_plumb plumb);

FH_INLINE fh_surface fh_no_surface(void) {
    return (fh_surface){.height = FH_NO_HEIGHT, .triangle = FH_NO_TRIANGLE};
}

/* Adding -0 and multiplying by 1 change nothing, so the compiler drops them. */
FH_INLINE fh_plumb fh_unplaced_plumb(float x, float z, float top) {
    return (fh_plumb){x, z, 1.0, -0.0, top};
}

FH_INLINE bool fh_plumb_is_finite(const fh_plumb *plumb) {
    return fabs(plumb->x) <= FLT_MAX && fabs(plumb->z) <= FLT_MAX;
}

FH_INLINE fh_plumb fh_plumb_from(const fh_mesh *mesh, fh_vec3 point) {
    return mesh->up_axis == 1 ? fh_unplaced_plumb(point.x, point.z, point.y)
                              : fh_unplaced_plumb(point.x, point.y, point.z);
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

FH_INLINE fh_weights fh_plumb_weights(const fh_plumb *plumb, const fh_dtriangle *t) {
    return fh_weights_of((fh_flat){t->a.x - plumb->x, t->a.z - plumb->z},
                         (fh_flat){t->b.x - plumb->x, t->b.z - plumb->z},
                         (fh_flat){t->c.x - plumb->x, t->c.z - plumb->z});
}

/* The surface of a face that the weights are inside. */
FH_INLINE fh_surface fh_surface_of(const fh_plumb *plumb, const fh_face *face,
                                   const fh_weights *w) {
    const fh_dtriangle *t = &face->corners;
    const double u = w->b / w->total;
    const double v = w->c / w->total;
    const double height = plumb->offset + plumb->scale * fh_blend(t->a.y, t->b.y, t->c.y, u, v);
    return (fh_surface){fh_area_normal(t), u, v, fh_narrow(height), face->triangle, face->material};
}

FH_INLINE bool fh_is_above(const fh_surface *a, const fh_surface *b) {
    return a->height > b->height || (a->height == b->height && a->triangle < b->triangle);
}

/* Makes a face, which is not upright, the best surface if it is on the line and higher. */
FH_INLINE void fh_try_face(const fh_plumb *plumb, const fh_face *face, fh_surface *best) {
    const fh_weights w = fh_plumb_weights(plumb, &face->corners);
    if (fh_weights_inside(&w)) {
        const fh_surface surface = fh_surface_of(plumb, face, &w);
        if (surface.height <= plumb->top && fh_is_above(&surface, best)) {
            *best = surface;
        }
    }
}

/* The sign comes from a table, since a branch on the winding is hard to predict. */
FH_INLINE fh_dvec fh_surface_normal(const fh_mesh *mesh, const fh_surface *surface) {
    const fh_dvec area = surface->area;
    const double ways[2] = {1.0, -1.0};
    return fh_upright(mesh, fh_scale(area, ways[area.y < 0.0] / fh_length(area)));
}

FH_INLINE bool fh_report_height(const fh_surface *surface, float *height) {
    const bool found = surface->triangle != FH_NO_TRIANGLE;
    if (found && height != NULL) {
        *height = surface->height;
    }
    return found;
}

FH_INLINE bool fh_report_floor(const fh_mesh *mesh, const fh_surface *surface, fh_floor *floor) {
    if (surface->triangle == FH_NO_TRIANGLE) {
        return false;
    }
    *floor = (fh_floor){fh_surface_normal(mesh, surface),
                        surface->u,
                        surface->v,
                        surface->height,
                        surface->triangle,
                        surface->material};
    return true;
}

FH_INLINE bool fh_report_ground(const fh_mesh *mesh, const fh_plumb *plumb,
                                const fh_surface *surface, float max_distance, fh_hit *hit) {
    const float distance = fh_narrow(fh_min((double)plumb->top - (double)surface->height, FLT_MAX));
    if (surface->triangle == FH_NO_TRIANGLE || !(distance <= max_distance)) {
        return false;
    }
    if (hit != NULL) {
        const float x = (float)plumb->x;
        const float z = (float)plumb->z;
        const fh_vec3 normal = fh_narrow_unit(fh_surface_normal(mesh, surface));
        hit->point = mesh->up_axis == 1 ? (fh_vec3){x, surface->height, z}
                                        : (fh_vec3){x, z, surface->height};
        hit->normal = normal;
        hit->face_normal = normal;
        hit->distance = distance;
        hit->u = fh_narrow_fraction(surface->u);
        hit->v = fh_narrow_fraction(surface->v);
        hit->triangle = surface->triangle;
        hit->material = surface->material;
        hit->started_inside = false;
        hit->collider = 0;
    }
    return true;
}

/* Returns whether it is a hit. */
FH_INLINE bool fh_report_in_batch(const fh_mesh *mesh, const fh_surface *surface,
                                  const fh_batch *batch, size_t index) {
    const bool found = surface->triangle != FH_NO_TRIANGLE;
    if (batch->heights != NULL) {
        batch->heights[index] = surface->height;
    }
    if (batch->normals != NULL) {
        batch->normals[index] =
            found ? fh_narrow_unit(fh_surface_normal(mesh, surface)) : (fh_vec3){0.0f, 0.0f, 0.0f};
    }
    if (batch->materials != NULL) {
        batch->materials[index] = surface->material;
    }
    return found;
}

#endif
