/* A batch of heights, a chunk at a time: the caller's points, with each axis in lanes. */
#ifndef FH_MESH_BATCH_H
#define FH_MESH_BATCH_H

#include "mesh/floor_report.h"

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

FH_INLINE fh_plumb fh_chunk_plumb(const fh_chunk *chunk, uint32_t i) {
    return fh_unplaced_plumb(chunk->x[i], chunk->z[i], chunk->top[i]);
}

#endif
