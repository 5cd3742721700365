/* Heights: what the searches of a soup, a grid and the tree share. */
#ifndef FH_MESH_MESH_GROUND_H
#define FH_MESH_MESH_GROUND_H

#include "base/simd.h"
#include "mesh/mesh.h"

/* A vertical line through a mesh that is placed upright. A surface at the mesh's own height h is at
 * fh_narrow(offset + scale * h), and counts if that is at most top. */
typedef struct fh_vertical_ray {
    double x, z;          /* in the mesh's frame; x and y with Z up */
    double scale, offset; /* scale is positive */
    float top;
} fh_vertical_ray;

typedef struct fh_ground_hit {
    float normal[4]; /* unit and upward, in the mesh's frame; the fourth float is spare */
    float u, v;
    float height; /* placed and rounded */
    uint32_t triangle;
    uint16_t material;
} fh_ground_hit;

/* The arguments of fh_mesh_heights. */
typedef struct fh_point_batch {
    const void *points;
    size_t count, stride;
    float *heights;
    fh_vec3 *normals;
    uint16_t *materials;
} fh_point_batch;

/* fh_mesh_ground for a mesh that is not NULL, with no call between the caller and the kernel. */
FH_INLINE bool fh_mesh_ground_direct(const fh_mesh *mesh, fh_vec3 point, float max_distance,
                                     fh_hit *hit) {
    return mesh->kernels.ground(mesh, point, max_distance, hit);
}

FH_INLINE bool fh_mesh_cast_down(const fh_mesh *mesh, const fh_vertical_ray *plumb,
                                 fh_ground_hit *floor) {
    return mesh->kernels.cast_down(mesh, plumb, floor);
}

/* Adding -0 and multiplying by 1 change nothing, so the compiler drops them. */
FH_INLINE fh_vertical_ray fh_vertical_ray_at(float x, float z, float top) {
    return (fh_vertical_ray){x, z, 1.0, -0.0, top};
}

FH_INLINE bool fh_vertical_ray_is_in_range(const fh_vertical_ray *plumb) {
    return fabs(plumb->x) <= (double)FH_MAX_COORDINATE &&
           fabs(plumb->z) <= (double)FH_MAX_COORDINATE;
}

FH_INLINE float fh_world_height(const fh_vertical_ray *plumb, float own) {
    return fh_narrow_fraction(plumb->offset + plumb->scale * (double)own);
}

/* The mesh's own height that is placed just above all that rounds to the plumb's top. */
FH_INLINE double fh_local_top(const fh_vertical_ray *plumb) {
    const double top = plumb->top;
    const double rounding = (fabs(top) + fabs(plumb->offset)) * (double)FLT_EPSILON;
    return (top + (rounding + (double)FLT_MIN) - plumb->offset) / plumb->scale;
}

/* Swaps between the mesh's axes and those with y up, either way. */
FH_INLINE fh_dvec fh_swap_up(const fh_mesh *mesh, fh_dvec v) {
    return mesh->up_axis == 1 ? v : (fh_dvec){v.x, v.z, v.y};
}

/* The unit normal on the side that faces up, from the area normal of a triangle that has one. */
FH_INLINE fh_dvec fh_upward_normal(const fh_mesh *mesh, fh_dvec area) {
    return fh_scale(area, copysign(1.0, fh_swap_up(mesh, area).y) / fh_length(area));
}

/* The order of floors: by height, and then the lower triangle. */
FH_INLINE bool fh_is_above(float height, uint32_t triangle, float other_height, uint32_t other) {
    return height > other_height || (height == other_height && triangle < other);
}

/* The watertight test, in doubles: a face's floor on the line, if it counts. */
bool fh_ground_of_face(const fh_mesh *mesh, const fh_vertical_ray *plumb, const fh_face *face,
                       fh_ground_hit *floor);

/* fh_mesh_cast_down through the tree, for a soup that has no plan. */
bool fh_ground_by_bvh(const fh_mesh *mesh, const fh_vertical_ray *plumb, fh_ground_hit *floor);

/* The other queries by way of fh_mesh_cast_down, for when a mesh has no quicker one. */
bool fh_generic_height(const fh_mesh *mesh, float x, float z, float *height);
bool fh_generic_ground(const fh_mesh *mesh, fh_vec3 point, float max_distance, fh_hit *hit);
size_t fh_generic_heights(const fh_mesh *mesh, const fh_point_batch *batch);

/* The same for one point of a batch. Returns whether it hits. */
bool fh_answer_batch_point(const fh_mesh *mesh, fh_vertical_ray plumb, const fh_point_batch *batch,
                           size_t index);

/* Settles the stride. False, with every point written as a miss, if there is nothing to ask. */
bool fh_open_batch(const void *asked, fh_point_batch *batch);

/* Taking a height query's point, and giving its floor in the form that the caller asks for. */

/* The same point. One that is passed by value has x and y in one register, which GCC would part by
 * way of the stack, and so delay all that follows. */
FH_INLINE fh_vec3 fh_point_from_registers(fh_vec3 point) {
    float parts[3];
    memcpy(parts, &point, sizeof parts);
    const fh_f4 both = fh_f4_load_twos(parts, parts);
    return (fh_vec3){fh_f4_first(both), fh_f4_first(fh_f4_swap(both)), point.z};
}

FH_INLINE fh_f4 fh_normal_lanes(fh_dvec unit) {
    const fh_vec3 rounded = fh_narrow_unit(unit);
    return fh_f4_set(rounded.x, rounded.y, rounded.z, rounded.z);
}

FH_INLINE void fh_set_ground_hit(fh_ground_hit *floor, fh_f4 normal, float u, float v, float height,
                                 uint32_t triangle, uint16_t material) {
    fh_f4_store(floor->normal, normal);
    floor->u = u;
    floor->v = v;
    floor->height = height;
    floor->triangle = triangle;
    floor->material = material;
}

/* From FLT_MIN to FLT_MAX, in one comparison. */
FH_INLINE bool fh_is_positive_normal(float value) {
    const uint32_t least = 0x00800000u;
    const uint32_t infinity = 0x7f800000u;
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits - least < infinity - least;
}

/* Is a height at or below top, and by no more than max_distance? Never for a NaN. A positive normal
 * distance answers the first by itself. A denormal one becomes 0, as on a host that flushes them,
 * and an infinite one FLT_MAX. */
FH_INLINE bool fh_is_within_distance(float top, float height, float max_distance, float *distance) {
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

/* The floor that was found under a point. */
FH_INLINE void fh_write_ground_hit(fh_vec3 point, uint32_t up_axis, const fh_ground_hit *floor,
                                   float distance, fh_hit *hit) {
    fh_write_ground(up_axis == 1 ? fh_f4_set(point.x, floor->height, point.z, point.z)
                                 : fh_f4_set(point.x, point.y, floor->height, floor->height),
                    fh_f4_load(floor->normal), distance,
                    fh_f4_set(floor->u, floor->v, floor->u, floor->v), floor->triangle,
                    floor->material, hit);
}

FH_INLINE void fh_write_in_batch(const fh_point_batch *batch, size_t index, float height,
                                 fh_vec3 normal, uint16_t material) {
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

FH_INLINE void fh_write_miss(const fh_point_batch *batch, size_t index) {
    fh_write_in_batch(batch, index, FH_NO_HEIGHT, (fh_vec3){0.0f, 0.0f, 0.0f}, 0);
}

/* A batch of heights, a chunk at a time: the caller's points, with each axis in lanes. */

/* A batch works on this many points at once, so that their cache misses overlap. */
#define FH_CHUNK 64u

/* Points are fetched this far ahead, since they are read in bursts that no processor foresees. */
#define FH_POINTS_AHEAD 128u

/* Points of a batch, with y up, padded to whole eights with copies of the last. */
typedef struct fh_chunk {
    float x[FH_CHUNK], top[FH_CHUNK], z[FH_CHUNK];
    size_t start;
    uint32_t count;
} fh_chunk;

/* Reads four bytes past each point, so another must follow the eight. */
FH_INLINE void fh_read_eight(const char *point, size_t stride, float *x, float *y, float *z) {
    fh_f8 axes[4];
    for (size_t i = 0; i < 4; i++) {
        float points[2][4];
        memcpy(points[0], point + i * stride, sizeof points[0]);
        memcpy(points[1], point + (i + 4) * stride, sizeof points[1]);
        axes[i] = fh_f8_load_halves(points[0], points[1]);
    }
    fh_f8_transpose(axes);
    fh_f8_store(x, axes[0]);
    fh_f8_store(y, axes[1]);
    fh_f8_store(z, axes[2]);
}

FH_INLINE void fh_read_chunk(const fh_mesh *mesh, const fh_point_batch *batch, size_t start,
                             fh_chunk *chunk) {
    const size_t left = batch->count - start;
    const size_t count = left < FH_CHUNK ? left : FH_CHUNK;
    const size_t followed = left > FH_CHUNK ? FH_CHUNK : (left - 1) / 8 * 8;
    const size_t ahead = left >= FH_CHUNK + FH_POINTS_AHEAD ? FH_POINTS_AHEAD : 0;
    const size_t stride = batch->stride;
    const char *points = (const char *)batch->points + start * stride;
    float *y = mesh->up_axis == 1 ? chunk->top : chunk->z;
    float *z = mesh->up_axis == 1 ? chunk->z : chunk->top;
    chunk->start = start;
    chunk->count = (uint32_t)count;
    for (size_t i = 0; i < followed; i += 8) {
        fh_prefetch(points + (ahead + i) * stride);
        fh_prefetch(points + (ahead + i + 4) * stride);
        fh_read_eight(points + i * stride, stride, chunk->x + i, y + i, z + i);
    }
    for (size_t i = followed; i < count || i % 8 != 0; i++) {
        const fh_vec3 point = fh_point_at(points, stride, i < count ? i : count - 1);
        chunk->x[i] = point.x;
        y[i] = point.y;
        z[i] = point.z;
    }
}

FH_INLINE void fh_write_heights(const fh_point_batch *batch, const fh_chunk *chunk,
                                const float heights[FH_CHUNK]) {
    if (batch->heights != NULL) {
        memcpy(batch->heights + chunk->start, heights, chunk->count * sizeof *heights);
    }
}

FH_INLINE fh_vertical_ray fh_chunk_ray(const fh_chunk *chunk, uint32_t i) {
    return fh_vertical_ray_at(chunk->x[i], chunk->z[i], chunk->top[i]);
}

#endif
