/* Giving a surface to the caller, in the form that each height query asks for. */
#ifndef FH_MESH_FLOOR_REPORT_H
#define FH_MESH_FLOOR_REPORT_H

#include "mesh/floor.h"
#include "mesh/floor_lanes.h"

/* By the mesh's axes, and free of denormals. */
FH_INLINE fh_f4 fh_surface_normal(const fh_mesh *mesh, const fh_surface *surface) {
    const fh_vec3 n = surface->normal;
    const fh_f4 normal =
        mesh->up_axis == 1 ? fh_f4_set(n.x, n.y, n.z, n.z) : fh_f4_set(n.x, n.z, n.y, n.y);
    return fh_f4_absorb(normal);
}

FH_INLINE fh_vec3 fh_first_three(fh_f4 lanes) {
    float parts[4];
    fh_f4_store(parts, lanes);
    return (fh_vec3){parts[0], parts[1], parts[2]};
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
    *floor = (fh_floor){fh_widen(fh_first_three(fh_surface_normal(mesh, surface))),
                        surface->u,
                        surface->v,
                        surface->height,
                        surface->triangle,
                        surface->material};
    return true;
}

FH_INLINE bool fh_report_ground(const fh_mesh *mesh, const fh_plumb *plumb,
                                const fh_surface *surface, float max_distance, fh_hit *hit) {
    const float drop = (plumb->top > FLT_MAX ? FLT_MAX : plumb->top) - surface->height;
    const float distance = drop < FLT_MIN ? 0.0f : drop;
    if (surface->triangle == FH_NO_TRIANGLE || !(distance <= max_distance)) {
        return false;
    }
    if (hit != NULL) {
        /* Each vector goes out in one store, from which the caller's next load can take any part
         * at once. The next field then covers its fourth float. */
        const float x = (float)plumb->x;
        const float z = (float)plumb->z;
        const fh_f4 normal = fh_surface_normal(mesh, surface);
        float *floats = (float *)hit;
        fh_f4_store(floats, mesh->up_axis == 1 ? fh_f4_set(x, surface->height, z, z)
                                               : fh_f4_set(x, z, surface->height, z));
        fh_f4_store(floats + offsetof(fh_hit, normal) / sizeof(float), normal);
        fh_f4_store(floats + offsetof(fh_hit, face_normal) / sizeof(float), normal);
        hit->distance = distance;
        hit->u = surface->u;
        hit->v = surface->v;
        hit->triangle = surface->triangle;
        hit->material = surface->material;
        hit->started_inside = false;
        hit->collider = 0;
    }
    return true;
}

FH_INLINE void fh_write_in_batch(const fh_batch *batch, size_t index, float height, fh_vec3 normal,
                                 uint16_t material) {
    if (batch->heights != NULL) {
        batch->heights[index] = height;
    }
    if (batch->normals != NULL) {
        batch->normals[index] = normal;
    }
    if (batch->materials != NULL) {
        batch->materials[index] = material;
    }
}

/* Returns whether it is a hit. */
FH_INLINE bool fh_report_in_batch(const fh_mesh *mesh, const fh_surface *surface,
                                  const fh_batch *batch, size_t index) {
    fh_write_in_batch(batch, index, surface->height,
                      fh_first_three(fh_surface_normal(mesh, surface)), surface->material);
    return surface->triangle != FH_NO_TRIANGLE;
}

#endif
