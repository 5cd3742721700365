/* What the two parts of a world's batch share: world_batch_simd.c finds the points that lie over
 * each collider, and world_run_simd.c answers them. */
#ifndef FH_WORLD_WORLD_BATCH_H
#define FH_WORLD_WORLD_BATCH_H

#include "world/world.h"

/* The more points a chunk has, the more of them share a tile. The stack sets the limit. */
#define FH_WORLD_CHUNK_POINTS 512u
#define FH_WORLD_RUN_POINTS 128u

/* A chunk's points, by axis and with y up, and what is known of them so far. */
typedef struct fh_world_chunk {
    const fh_world *world;
    const fh_filter *filter;
    fh_point_batch batch; /* this chunk's part of the caller's batch */
    bool is_scattered;
    /* NaNs, which lie over nothing, pad these three to a multiple of eight. */
    float x[FH_WORLD_CHUNK_POINTS], z[FH_WORLD_CHUNK_POINTS], top[FH_WORLD_CHUNK_POINTS];
    float heights[FH_WORLD_CHUNK_POINTS];   /* of the best hits */
    uint32_t owners[FH_WORLD_CHUNK_POINTS]; /* the slots of their colliders */
    /* Masks of the points that missed a collider, and of those that are left to fh_world_ground. */
    uint64_t missed[FH_WORLD_CHUNK_POINTS / 64], deferred[FH_WORLD_CHUNK_POINTS / 64];
} fh_world_chunk;

/* Some of the points that lie over one collider. */
typedef struct fh_collider_run {
    const fh_collider_data *collider;
    size_t count;
    uint16_t points[FH_WORLD_RUN_POINTS]; /* their indices in the chunk */
} fh_collider_run;

/* A collider has no bearing on a point that is further than this from its bounds. */
FH_INLINE float fh_crack_reach(const fh_collider_data *collider) {
    return 2.0f * collider->crack_width;
}

FH_INLINE fh_world_vertical_ray fh_world_chunk_ray(const fh_world_chunk *chunk, size_t point) {
    return (fh_world_vertical_ray){chunk->x[point], chunk->z[point], chunk->top[point],
                                   chunk->world->up};
}

FH_INLINE void fh_defer_point(fh_world_chunk *chunk, size_t point) {
    chunk->deferred[point / 64] |= (uint64_t)1 << point % 64;
}

FH_INLINE void fh_write_surface(const fh_world_chunk *chunk, size_t point, fh_vec3 normal,
                                uint16_t material) {
    if (chunk->batch.normals != NULL) {
        chunk->batch.normals[point] = normal;
    }
    if (chunk->batch.materials != NULL) {
        chunk->batch.materials[point] = material;
    }
}

/* Asks a run's collider about its points, and empties the run. */
FH_DECLARE_KERNEL(void, fh_answer_run, fh_world_chunk *chunk, fh_collider_run *run);

#endif
