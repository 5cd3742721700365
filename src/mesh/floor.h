/* Heights: what the searches of a soup, a grid and the tree share. */
#ifndef FH_MESH_FLOOR_H
#define FH_MESH_FLOOR_H

#include "base/lanes.h"
#include "geometry/weights.h"
#include "mesh/mesh.h"

/* Below every floor, and above FH_NO_HEIGHT. */
#define FH_LOWEST_FLOOR (0.5f * FH_NO_HEIGHT)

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

/* Soups and grids each have these, with the meanings of fh_mesh_height and so on. */
#define FH_DECLARE_FLOOR_KERNELS(kind)                                                            \
    FH_DECLARE_KERNEL(bool, kind##_height, const fh_mesh *mesh, float x, float z, float *height); \
    FH_DECLARE_KERNEL(bool, kind##_ground, const fh_mesh *mesh, float x, float z, float top,      \
                      float max_distance, fh_hit *hit);                                           \
    FH_DECLARE_KERNEL(bool, kind##_floor, const fh_mesh *mesh, const fh_plumb *plumb,             \
                      fh_floor *floor);                                                           \
    FH_DECLARE_KERNEL(size_t, kind##_heights, const fh_mesh *mesh, const fh_batch *batch)

FH_DECLARE_FLOOR_KERNELS(fh_soup);
FH_DECLARE_FLOOR_KERNELS(fh_grid);

/* The highest surface that counts, by a search of the tree. Slower than the kernels' own searches,
 * but right in every case that they leave. */
fh_surface fh_surface_in_tree(const fh_mesh *mesh, fh_plumb plumb);

/* The watertight test, in doubles. Makes the face the best surface if it counts and is higher. */
void fh_try_face(const fh_mesh *mesh, const fh_plumb *plumb, const fh_face *face, fh_surface *best);

/* The same for some halves of a soup's pair, with the very heights that its plan would give. */
FH_DECLARE_KERNEL(void, fh_try_pair, const fh_mesh *mesh, const fh_plumb *plumb,
                  const fh_pair *pair, uint32_t halves, fh_surface *best);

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

FH_INLINE bool fh_is_above(const fh_surface *a, const fh_surface *b) {
    return a->height > b->height || (a->height == b->height && a->triangle < b->triangle);
}

FH_INLINE fh_f4 fh_f4_absorb(fh_f4 values) {
    return fh_f4_sub(fh_f4_add(values, fh_f4_splat(FH_FLOAT_ABSORBER)),
                     fh_f4_splat(FH_FLOAT_ABSORBER));
}

FH_INLINE fh_f8 fh_f8_absorb(fh_f8 values) {
    return fh_f8_sub(fh_f8_add(values, fh_f8_splat(FH_FLOAT_ABSORBER)),
                     fh_f8_splat(FH_FLOAT_ABSORBER));
}

/* A normal's part along up, from the square of the surface's slope. The root and the division are
 * apart so that they run at the same time. */
FH_INLINE fh_f8 fh_upward_part(fh_f8 squared_slope) {
    const fh_f8 one = fh_f8_splat(1.0f);
    const fh_f8 squared_length = fh_f8_add(squared_slope, one);
    return fh_f8_mul(fh_f8_sqrt(squared_length), fh_f8_div(one, squared_length));
}

/* The normals of surfaces that fall by x and z for each unit along those axes. */
FH_INLINE void fh_normals_of_falls(fh_f8 x, fh_f8 z, fh_f8 normal[3]) {
    normal[1] = fh_upward_part(fh_f8_add(fh_f8_mul(x, x), fh_f8_mul(z, z)));
    normal[0] = fh_f8_mul(x, normal[1]);
    normal[2] = fh_f8_mul(z, normal[1]);
}

/* By the mesh's axes, and free of denormals. */
FH_INLINE fh_f4 fh_surface_normal(const fh_mesh *mesh, const fh_surface *surface) {
    const fh_vec3 n = surface->normal;
    const fh_f4 normal =
        mesh->up_axis == 1 ? fh_f4_set(n.x, n.y, n.z, n.z) : fh_f4_set(n.x, n.z, n.y, n.y);
    return fh_f4_absorb(normal);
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
    const float drop = plumb->top - surface->height;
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
