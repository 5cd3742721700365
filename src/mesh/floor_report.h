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
    fh_f4_store(floor->normal, fh_surface_normal(mesh, surface));
    floor->u = surface->u;
    floor->v = surface->v;
    floor->height = surface->height;
    floor->triangle = surface->triangle;
    floor->material = surface->material;
    return true;
}

/* From FLT_MIN to FLT_MAX, in one comparison. */
FH_INLINE bool fh_is_positive_normal(float value) {
    const uint32_t least = 0x00800000u;
    const uint32_t infinity = 0x7f800000u;
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits - least < infinity - least;
}

/* Is a height at or below top, and by no more than max_distance? */
FH_INLINE bool fh_is_within_reach(float top, float height, float max_distance, float *distance) {
    *distance = top - height;
    if (FH_UNLIKELY(!fh_is_positive_normal(*distance))) {
        *distance = *distance > FLT_MAX ? FLT_MAX : 0.0f;
        return height <= top && *distance <= max_distance;
    }
    return *distance <= max_distance;
}

/* Each vector goes out in one store, from which the caller's next load can take any part at once.
 * The next field then covers its fourth float. */
FH_INLINE void fh_write_ground(fh_f4 point, fh_f4 normal, float distance, fh_f4 u_and_v,
                               uint32_t triangle, uint16_t material, fh_hit *hit) {
    float *floats = (float *)hit;
    fh_f4_store(floats, point);
    fh_f4_store(floats + offsetof(fh_hit, normal) / sizeof(float), normal);
    fh_f4_store(floats + offsetof(fh_hit, face_normal) / sizeof(float), normal);
    hit->distance = distance;
    float weights[4];
    fh_f4_store(weights, u_and_v);
    memcpy(floats + offsetof(fh_hit, u) / sizeof(float), weights, 2 * sizeof *weights);
    hit->triangle = triangle;
    hit->material = material;
    hit->started_inside = false;
    hit->collider = 0;
}

FH_INLINE bool fh_report_ground(const fh_mesh *mesh, const fh_plumb *plumb,
                                const fh_surface *surface, float max_distance, fh_hit *hit) {
    float distance = 0.0f;
    if (surface->triangle == FH_NO_TRIANGLE ||
        !fh_is_within_reach(plumb->top, surface->height, max_distance, &distance)) {
        return false;
    }
    if (hit != NULL) {
        const float x = (float)plumb->x;
        const float z = (float)plumb->z;
        fh_write_ground(mesh->up_axis == 1 ? fh_f4_set(x, surface->height, z, z)
                                           : fh_f4_set(x, z, surface->height, z),
                        fh_surface_normal(mesh, surface), distance,
                        fh_f4_set(surface->u, surface->v, surface->u, surface->v),
                        surface->triangle, surface->material, hit);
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
