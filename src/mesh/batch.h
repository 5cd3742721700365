/* A batch of heights, eight points at a time: reading the caller's points, writing the answers. */
#ifndef FH_MESH_BATCH_H
#define FH_MESH_BATCH_H

#include "mesh/floor_report.h"

/* A batch works on this many points at once, so that their cache misses overlap. */
#define FH_CHUNK 64u

/* Points of a batch, with y up, padded to whole eights with copies of the last. */
typedef struct fh_chunk {
    float x[FH_CHUNK], top[FH_CHUNK], z[FH_CHUNK];
    size_t start;
    uint32_t count;
} fh_chunk;

FH_INLINE void fh_read_point(const fh_mesh *mesh, const fh_batch *batch, uint32_t from,
                             fh_chunk *chunk, uint32_t to) {
    const fh_vec3 point = fh_point_at(batch->points, batch->stride, chunk->start + from);
    chunk->x[to] = point.x;
    chunk->top[to] = mesh->up_axis == 1 ? point.y : point.z;
    chunk->z[to] = mesh->up_axis == 1 ? point.z : point.y;
}

/* Reads four bytes past each point, so another must follow the eight. */
FH_INLINE void fh_read_eight(const fh_mesh *mesh, const fh_batch *batch, fh_chunk *chunk,
                             uint32_t first) {
    const char *point = (const char *)batch->points + (chunk->start + first) * batch->stride;
    fh_f8 axes[4];
    for (size_t i = 0; i < 4; i++) {
        float points[2][4];
        memcpy(points[0], point + i * batch->stride, sizeof points[0]);
        memcpy(points[1], point + (i + 4) * batch->stride, sizeof points[1]);
        axes[i] = fh_f8_load_halves(points[0], points[1]);
    }
    fh_f8_transpose(axes);
    fh_f8_store(chunk->x + first, axes[0]);
    fh_f8_store((mesh->up_axis == 1 ? chunk->top : chunk->z) + first, axes[1]);
    fh_f8_store((mesh->up_axis == 1 ? chunk->z : chunk->top) + first, axes[2]);
}

FH_INLINE void fh_read_chunk(const fh_mesh *mesh, const fh_batch *batch, size_t start,
                             fh_chunk *chunk) {
    const size_t left = batch->count - start;
    chunk->start = start;
    chunk->count = left < FH_CHUNK ? (uint32_t)left : FH_CHUNK;
    uint32_t i = 0;
    for (; i < chunk->count && i + 8 < left; i += 8) {
        fh_read_eight(mesh, batch, chunk, i);
    }
    for (; i < chunk->count || i % 8 != 0; i++) {
        fh_read_point(mesh, batch, i < chunk->count ? i : chunk->count - 1, chunk, i);
    }
}

/* The two writers below start at the chunk's point `first`, and stop where the chunk does. */

FH_INLINE void fh_write_heights(const fh_batch *batch, const fh_chunk *chunk, uint32_t first,
                                fh_f8 heights) {
    const uint32_t left = chunk->count - first;
    if (batch->heights != NULL && left >= 8) {
        fh_f8_store(batch->heights + chunk->start + first, heights);
    } else if (batch->heights != NULL) {
        float eight[8];
        fh_f8_store(eight, heights);
        memcpy(batch->heights + chunk->start + first, eight, left * sizeof *eight);
    }
}

/* Each normal is written with a fourth float, which the next one covers. */
FH_INLINE void fh_store_normals(fh_f8 axes[4], fh_vec3 normals[8]) {
    fh_f8_transpose(axes);
    for (uint32_t i = 0; i < 8; i++) {
        float normal[4];
        fh_f8_store_half(normal, axes[i % 4], i / 4);
        memcpy(&normals[i], normal, i < 7 ? sizeof normal : sizeof *normals);
    }
}

FH_INLINE void fh_write_normals(const fh_mesh *mesh, const fh_batch *batch, const fh_chunk *chunk,
                                uint32_t first, fh_f8 normal[3]) {
    const bool y_up = mesh->up_axis == 1;
    const fh_f8 x = fh_f8_absorb(normal[0]);
    const fh_f8 up = fh_f8_absorb(normal[1]);
    const fh_f8 side = fh_f8_absorb(normal[2]);
    fh_f8 axes[4] = {x, y_up ? up : side, y_up ? side : up, x};
    fh_vec3 *normals = batch->normals + chunk->start + first;
    const uint32_t left = chunk->count - first;
    fh_vec3 eight[8];
    fh_store_normals(axes, left >= 8 ? normals : eight);
    if (left < 8) {
        memcpy(normals, eight, left * sizeof *eight);
    }
}

/* The lanes of the eight from `first` on that hold the caller's points. */
FH_INLINE uint32_t fh_lanes_in_use(const fh_chunk *chunk, uint32_t first) {
    return chunk->count - first >= 8 ? 0xffu : (1u << (chunk->count - first)) - 1;
}

FH_INLINE fh_plumb fh_chunk_plumb(const fh_chunk *chunk, uint32_t i) {
    return fh_unplaced_plumb(chunk->x[i], chunk->z[i], chunk->top[i]);
}

#endif
