/* The kernel behind fh_mesh_heights on a soup. It gives each chunk to the search that suits it
 * (soup_batch.h). Both give the same bits, so the choice affects only the speed. */
#include "mesh/soup/soup_batch.h"

/* Fewer points than this do not repay the setting up of a coherent search. */
#define MIN_COHERENT_POINTS 24u

/* After a chunk that did not pay, the next ones are not tried. Their number stops growing here. */
#define MAX_UNTRIED_CHUNKS 32u

/* Points that a coherent search left undecided. They wait until they fill a chunk of their own. */
typedef struct deferred_points {
    fh_vec3 points[FH_CHUNK];
    size_t indices[FH_CHUNK];
    size_t count;
} deferred_points;

static size_t answer_deferred_points(const fh_mesh *mesh, const fh_point_batch *batch,
                                     deferred_points *deferred) {
    float heights[FH_CHUNK];
    fh_vec3 normals[FH_CHUNK];
    uint16_t materials[FH_CHUNK];
    const fh_point_batch own = {deferred->points,
                                deferred->count,
                                sizeof(fh_vec3),
                                heights,
                                batch->normals != NULL ? normals : NULL,
                                batch->materials != NULL ? materials : NULL,
                                {NULL, NULL}};
    const size_t hits = FH_KERNEL(fh_soup_scattered_heights)(mesh, &own);
    for (size_t i = 0; i < own.count; i++) {
        fh_write_in_batch(batch, deferred->indices[i], heights[i],
                          own.normals != NULL ? normals[i] : (fh_vec3){0.0f, 0.0f, 0.0f},
                          own.materials != NULL ? materials[i] : (uint16_t)0);
    }
    deferred->count = 0;
    return hits;
}

/* Defers a mask of the points from `start` on. Returns the hits of any that it had to answer. */
static size_t defer_points(const fh_mesh *mesh, const fh_point_batch *batch, size_t start,
                           uint64_t points, deferred_points *deferred) {
    size_t hits = 0;
    for (; points != 0; points &= points - 1) {
        const size_t index = start + fh_lowest_bit64(points);
        FH_ASSERT(deferred->count < FH_CHUNK && index < batch->count);
        deferred->points[deferred->count] = fh_point_at(batch->points, batch->stride, index);
        deferred->indices[deferred->count++] = index;
        if (deferred->count == FH_CHUNK) {
            hits += answer_deferred_points(mesh, batch, deferred);
        }
    }
    return hits;
}

/* A glance at the first few points, which is all that scattered ones should pay for. Most of their
 * steps must be under half a cell of the root, and under an eighth of the whole. */
static bool chunk_looks_coherent(const fh_mesh *mesh, const fh_point_batch *batch, size_t start) {
    if (batch->count - start < MIN_COHERENT_POINTS) {
        return false;
    }
    const fh_xz_index *index = &mesh->as.soup.xz_index;
    const double reach_x = fh_min(0.5, 0.125 * index->root.columns) * (double)FH_XZ_ONE;
    const double reach_z = fh_min(0.5, 0.125 * index->root.rows) * (double)FH_XZ_ONE;
    uint32_t near = 0;
    for (size_t i = start; i < start + 3; i++) {
        const fh_dvec step =
            fh_swap_up(mesh, fh_sub(fh_widen(fh_point_at(batch->points, batch->stride, i + 1)),
                                    fh_widen(fh_point_at(batch->points, batch->stride, i))));
        near += (uint32_t)(fabs(step.x) * index->scale[FH_XZ_LANE_X] < reach_x) &
                (uint32_t)(fabs(step.z) * index->scale[FH_XZ_LANE_Z] < reach_z);
    }
    return near >= 2;
}

static fh_point_batch part_of_batch(const fh_point_batch *batch, size_t start, size_t count) {
    return (fh_point_batch){(const char *)batch->points + start * batch->stride,
                            count < batch->count - start ? count : batch->count - start,
                            batch->stride,
                            batch->heights != NULL ? batch->heights + start : NULL,
                            batch->normals != NULL ? batch->normals + start : NULL,
                            batch->materials != NULL ? batch->materials + start : NULL,
                            {NULL, NULL}};
}

size_t FH_KERNEL(fh_soup_heights)(const fh_mesh *mesh, const fh_point_batch *batch) {
    deferred_points deferred;
    deferred.count = 0;
    size_t hits = 0;
    size_t untried = 0; /* chunks; it doubles with each failure in a row */
    for (size_t start = 0; start < batch->count;) {
        if (chunk_looks_coherent(mesh, batch, start)) {
            const fh_coherent_answers answers =
                FH_KERNEL(fh_soup_coherent_heights)(mesh, batch, start);
            hits +=
                answers.hit_count + defer_points(mesh, batch, start, answers.undecided, &deferred);
            start += FH_CHUNK;
            if (answers.has_paid || start >= batch->count) {
                untried = 0;
                continue;
            }
        }
        const fh_point_batch part = part_of_batch(batch, start, untried * FH_CHUNK);
        hits += FH_KERNEL(fh_soup_scattered_heights)(mesh, &part);
        start += part.count;
        untried = untried < MAX_UNTRIED_CHUNKS ? 2 * untried + 1 : untried;
    }
    return hits + (deferred.count != 0 ? answer_deferred_points(mesh, batch, &deferred) : 0);
}
