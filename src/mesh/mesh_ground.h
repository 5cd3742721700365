/* What the height queries of soups, grids and worlds share: the vertical ray, its hit, and reading
 * and writing a batch of points.
 *
 * Every height query casts a vertical ray down from a height, the ray's top, and finds the highest
 * surface at or below that: the ground hit.
 *
 * The code is written as if y were up; in a mesh with Z up, its y and z change roles. A local
 * height is in the mesh's own space, and a world height is in the caller's, after the scale and
 * offset of the collider that holds the mesh. */
#ifndef FH_MESH_MESH_GROUND_H
#define FH_MESH_MESH_GROUND_H

#include "base/simd.h"
#include "mesh/mesh.h"

/* ---- The vertical ray ---- */

/* A vertical ray through a mesh whose up is the caller's. A surface at the local height h has the
 * world height offset + scale * h, rounded to a float, and is hit if that is at most top. */
struct fh_vertical_ray {
    double x, z;          /* in the mesh's space; x and y with Z up */
    double scale, offset; /* scale is positive */
    float top;
};

/* A ray whose world heights are the local ones. Adding -0 and multiplying by 1 change nothing, so
 * the compiler drops them. */
FH_INLINE fh_vertical_ray fh_vertical_ray_at(float x, float z, float top) {
    return (fh_vertical_ray){x, z, 1.0, -0.0, top};
}

/* False for a ray that no mesh can be under, and for a NaN. */
FH_INLINE bool fh_vertical_ray_is_in_range(const fh_vertical_ray *ray) {
    return fabs(ray->x) <= (double)FH_MAX_COORDINATE && fabs(ray->z) <= (double)FH_MAX_COORDINATE;
}

FH_INLINE float fh_world_height(const fh_vertical_ray *ray, float local_height) {
    return fh_narrow_fraction(ray->offset + ray->scale * (double)local_height);
}

/* A local height just above every one whose world height rounds to the ray's top. */
FH_INLINE double fh_local_top(const fh_vertical_ray *ray) {
    const double top = ray->top;
    const double rounding = (fabs(top) + fabs(ray->offset)) * (double)FLT_EPSILON;
    return (top + (rounding + (double)FLT_MIN) - ray->offset) / ray->scale;
}

/* Converts between the mesh's axes and those with y up, in either direction. */
FH_INLINE fh_dvec fh_swap_up(const fh_mesh *mesh, fh_dvec v) {
    return mesh->up_axis == 1 ? v : (fh_dvec){v.x, v.z, v.y};
}

/* Returns the same point. One that is passed by value has x and y in one register, which GCC would
 * split by way of the stack, and so delay all that follows. */
FH_INLINE fh_vec3 fh_point_from_registers(fh_vec3 point) {
    float components[3];
    memcpy(components, &point, sizeof components);
    const fh_f4 x_and_y = fh_f4_load_twos(components, components);
    return (fh_vec3){fh_f4_first(x_and_y), fh_f4_first(fh_f4_swap(x_and_y)), point.z};
}

/* ---- The ground hit ---- */

struct fh_ground_hit {
    float normal[4]; /* unit and upward, in the mesh's space; the fourth float is spare */
    float u, v;
    float height; /* the world height */
    uint32_t triangle;
    uint16_t material;
};

/* The order of ground hits: the higher first, and then the lower triangle index. */
FH_INLINE bool fh_is_above(float height, uint32_t triangle, float other_height,
                           uint32_t other_triangle) {
    return height > other_height || (height == other_height && triangle < other_triangle);
}

/* The unit normal on the side that faces up, from the area normal of a triangle with an area. */
FH_INLINE fh_dvec fh_upward_normal(const fh_mesh *mesh, fh_dvec area) {
    return fh_scale(area, copysign(1.0, fh_swap_up(mesh, area).y) / fh_length(area));
}

/* Rounds a unit normal into the four lanes that a ground hit stores. */
FH_INLINE fh_f4 fh_normal_lanes(fh_dvec unit) {
    const fh_vec3 rounded = fh_narrow_unit(unit);
    return fh_f4_set(rounded.x, rounded.y, rounded.z, rounded.z);
}

FH_INLINE void fh_set_ground_hit(fh_ground_hit *hit, fh_f4 normal, float u, float v, float height,
                                 uint32_t triangle, uint16_t material) {
    fh_f4_store(hit->normal, normal);
    hit->u = u;
    hit->v = v;
    hit->height = height;
    hit->triangle = triangle;
    hit->material = material;
}

/* Is a height at or below top, and by no more than max_distance? Never for a NaN.
 *
 * The usual distance is from FLT_MIN to FLT_MAX, which one comparison of its bits finds, and which
 * says by itself that the height is below. Otherwise a denormal distance becomes 0, as on a host
 * that flushes them, and an infinite one becomes FLT_MAX. */
FH_INLINE bool fh_is_within_distance(float top, float height, float max_distance, float *distance) {
    const uint32_t least_normal_bits = 0x00800000u;
    const uint32_t infinity_bits = 0x7f800000u;
    *distance = top - height;
    if (FH_UNLIKELY(fh_float_bits(*distance) - least_normal_bits >=
                    infinity_bits - least_normal_bits)) {
        *distance = *distance > FLT_MAX ? FLT_MAX : 0.0f;
        return height <= top && *distance <= max_distance;
    }
    return *distance <= max_distance;
}

_Static_assert(offsetof(fh_hit, point) == 0 && offsetof(fh_hit, normal) == 3 * sizeof(float) &&
                   offsetof(fh_hit, face_normal) == 6 * sizeof(float) &&
                   offsetof(fh_hit, distance) == 9 * sizeof(float) &&
                   offsetof(fh_hit, v) == offsetof(fh_hit, u) + sizeof(float),
               "fh_write_ground stores across the fields of an fh_hit");

/* Fills the caller's hit. Each vector goes out in one store of four floats, from which the caller's
 * next load can take any part at once. The next field then overwrites the fourth float. */
FH_INLINE void fh_write_ground(fh_f4 point, fh_f4 normal, float distance, fh_f4 u_and_v,
                               uint32_t triangle, uint16_t material, fh_hit *hit) {
    float *floats = (float *)hit;
    fh_f4_store(floats, point);
    fh_f4_store(floats + offsetof(fh_hit, normal) / sizeof(float), normal);
    fh_f4_store(floats + offsetof(fh_hit, face_normal) / sizeof(float), normal);
    hit->distance = distance;
    float barycentrics[4];
    fh_f4_store(barycentrics, u_and_v);
    memcpy(floats + offsetof(fh_hit, u) / sizeof(float), barycentrics, 2 * sizeof *barycentrics);
    hit->triangle = triangle;
    hit->material = material;
    hit->started_inside = false;
    hit->collider = 0;
}

/* Fills the caller's hit from the ground hit that was found under a point. */
FH_INLINE void fh_write_ground_hit(fh_vec3 point, uint32_t up_axis, const fh_ground_hit *ground,
                                   float distance, fh_hit *hit) {
    fh_write_ground(up_axis == 1 ? fh_f4_set(point.x, ground->height, point.z, point.z)
                                 : fh_f4_set(point.x, point.y, ground->height, ground->height),
                    fh_f4_load(ground->normal), distance,
                    fh_f4_set(ground->u, ground->v, ground->u, ground->v), ground->triangle,
                    ground->material, hit);
}

/* ---- Batches ---- */

/* The arguments of fh_mesh_heights. Any of the three outputs may be NULL. */
struct fh_point_batch {
    const void *points;
    size_t count, stride;
    float *heights;
    fh_vec3 *normals;
    uint16_t *materials;
    /* NULL, or for a grid the x and the z of each point before they were rounded to floats. A
     * collider's points lie between floats once they are in its mesh's space. Copies of the last
     * pad them to a multiple of eight. */
    const double *unrounded[2];
};

/* Checks a batch and resolves a stride of 0. `asked` is the mesh or the world. If it is NULL, or
 * the points cannot be read, this writes a miss for every point and returns false. */
bool fh_open_batch(const void *asked, fh_point_batch *batch);

FH_INLINE void fh_write_in_batch(const fh_point_batch *batch, size_t index, float height,
                                 fh_vec3 normal, uint16_t material) {
    FH_ASSERT(index < batch->count);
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

/* A batch is worked through in chunks of this many points, so that their cache misses overlap. */
#define FH_CHUNK 64u

/* Points are prefetched this far ahead, as hardware prefetching misses such bursts of reads. */
#define FH_POINTS_AHEAD 128u

/* A chunk's points, by axis and with y up. Copies of the last pad them to a multiple of eight. */
typedef struct fh_chunk {
    float x[FH_CHUNK], top[FH_CHUNK], z[FH_CHUNK];
    size_t start; /* the index in the batch of its first point */
    uint32_t count;
} fh_chunk;

/* Transposes eight points. It reads four bytes past each, so another point must follow them. */
FH_INLINE void fh_read_eight_points(const char *first, size_t stride, float *x, float *y,
                                    float *z) {
    fh_f8 axes[4];
    for (size_t i = 0; i < 4; i++) {
        float points[2][4];
        memcpy(points[0], first + i * stride, sizeof points[0]);
        memcpy(points[1], first + (i + 4) * stride, sizeof points[1]);
        axes[i] = fh_f8_load_halves(points[0], points[1]);
    }
    fh_f8_transpose(axes);
    fh_f8_store(x, axes[0]);
    fh_f8_store(y, axes[1]);
    fh_f8_store(z, axes[2]);
}

FH_INLINE void fh_read_chunk(const fh_mesh *mesh, const fh_point_batch *batch, size_t start,
                             fh_chunk *chunk) {
    FH_ASSERT(start < batch->count && batch->stride >= sizeof(fh_vec3));
    const size_t remaining = batch->count - start;
    const size_t count = remaining < FH_CHUNK ? remaining : FH_CHUNK;
    const size_t in_eights = remaining > FH_CHUNK ? FH_CHUNK : (remaining - 1) / 8 * 8;
    const size_t ahead = remaining >= FH_CHUNK + FH_POINTS_AHEAD ? FH_POINTS_AHEAD : 0;
    const size_t stride = batch->stride;
    const char *points = (const char *)batch->points + start * stride;
    float *y = mesh->up_axis == 1 ? chunk->top : chunk->z;
    float *z = mesh->up_axis == 1 ? chunk->z : chunk->top;
    chunk->start = start;
    chunk->count = (uint32_t)count;

    /* Read eight at a time while another point follows, and then the last ones singly. */
    for (size_t i = 0; i < in_eights; i += 8) {
        FH_ASSERT(i + 8 <= FH_CHUNK);
        fh_prefetch(points + (ahead + i) * stride);
        fh_prefetch(points + (ahead + i + 4) * stride);
        fh_read_eight_points(points + i * stride, stride, chunk->x + i, y + i, z + i);
    }
    for (size_t i = in_eights; i < count || i % 8 != 0; i++) {
        FH_ASSERT(i < FH_CHUNK);
        const fh_vec3 point = fh_point_at(points, stride, i < count ? i : count - 1);
        chunk->x[i] = point.x;
        y[i] = point.y;
        z[i] = point.z;
    }
}

FH_INLINE fh_vertical_ray fh_chunk_ray(const fh_chunk *chunk, uint32_t index) {
    return fh_vertical_ray_at(chunk->x[index], chunk->z[index], chunk->top[index]);
}

FH_INLINE void fh_write_heights(const fh_point_batch *batch, const fh_chunk *chunk,
                                const float heights[FH_CHUNK]) {
    FH_ASSERT(chunk->start + chunk->count <= batch->count);
    if (batch->heights != NULL) {
        memcpy(batch->heights + chunk->start, heights, chunk->count * sizeof *heights);
    }
}

/* ---- For the layers above ----
 *
 * These go straight to the kernels that binding chose. The mesh is not NULL. */

/* Finds the ray's ground hit. A miss leaves hit untouched. */
FH_INLINE bool fh_mesh_cast_down(const fh_mesh *mesh, const fh_vertical_ray *ray,
                                 fh_ground_hit *hit) {
    FH_ASSERT(ray->scale > 0.0);
    return mesh->kernels.cast_down(mesh, ray, hit);
}

/* The same as fh_mesh_ground, with no call between the caller and the kernel. */
FH_INLINE bool fh_mesh_ground_direct(const fh_mesh *mesh, fh_vec3 point, float max_distance,
                                     fh_hit *hit) {
    return mesh->kernels.ground(mesh, point, max_distance, hit);
}

/* The same as fh_mesh_heights, for a batch that needs no opening. */
FH_INLINE size_t fh_mesh_heights_direct(const fh_mesh *mesh, const fh_point_batch *batch) {
    FH_ASSERT(batch->unrounded[0] == NULL || fh_mesh_is_grid(mesh));
    return mesh->kernels.heights(mesh, batch);
}

/* ---- For the kernels of soups and grids to fall back on ---- */

/* The exact test of one triangle. False if the ray misses it, or hits it above the top. */
bool fh_ground_of_face(const fh_mesh *mesh, const fh_vertical_ray *ray, const fh_face *face,
                       fh_ground_hit *hit);

/* Three of the kernels, each by way of the mesh's cast_down. */
bool fh_generic_height(const fh_mesh *mesh, float x, float z, float *height);
bool fh_generic_ground(const fh_mesh *mesh, fh_vec3 point, float max_distance, fh_hit *hit);
size_t fh_generic_heights(const fh_mesh *mesh, const fh_point_batch *batch);

/* Answers one point of a batch by way of cast_down, and returns whether it hits. */
bool fh_answer_batch_point(const fh_mesh *mesh, fh_vertical_ray ray, const fh_point_batch *batch,
                           size_t index);

#endif
