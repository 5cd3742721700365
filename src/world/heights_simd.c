/* The ground under many points. A chunk of them goes through each stage together, so that their
 * cache misses overlap: the buckets, then the colliders, then the meshes. */
#include "world/ground.h"

#include "base/lanes.h"

#define CHUNK 32u

/* Candidates are tried once there are more than CHUNK, and one bucket adds fewer than its lanes. */
#define MAX_CANDIDATES (CHUNK + FH_BUCKET_LANES)

/* A collider that stands over a point. */
typedef struct candidate {
    fh_ground_search *search;
    const fh_placed *placed;
} candidate;

typedef struct chunk {
    const fh_world *world;
    const fh_filter *filter;
    fh_ground_search searches[CHUNK];
    fh_ground_search *open[CHUNK]; /* the searches that the columns have yet to finish */
    uint32_t open_count;
    candidate candidates[MAX_CANDIDATES];
    uint32_t candidate_count;
} chunk;

/* Tries the candidates that are not upright meshes, and leaves the others with their plumbs. */
FH_INLINE uint32_t sift_candidates(chunk *c, const fh_mesh **meshes, fh_plumb *plumbs) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < c->candidate_count; i++) {
        const candidate next = c->candidates[i];
        if (!next.placed->upright) {
            fh_try_ground(next.search, c->filter, next.placed);
        } else if (fh_may_hold_ground(next.search, c->filter, next.placed)) {
            meshes[count] = next.placed->shape.mesh;
            plumbs[count] = fh_plumb_through(next.placed, &next.search->drop);
            c->candidates[count++] = next;
        }
    }
    return count;
}

static void try_candidates(chunk *c) {
    const fh_mesh *meshes[MAX_CANDIDATES];
    fh_plumb plumbs[MAX_CANDIDATES];
    fh_floor floors[MAX_CANDIDATES];
    const uint32_t count = sift_candidates(c, meshes, plumbs);
    for (uint32_t i = 0; i < count; i++) {
        if (!fh_mesh_floor(meshes[i], &plumbs[i], &floors[i])) {
            floors[i].triangle = FH_NO_TRIANGLE;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        const candidate next = c->candidates[i];
        if (floors[i].triangle != FH_NO_TRIANGLE) {
            fh_placed_floor *found = fh_candidate_floor(next.search);
            found->floor = floors[i];
            found->inside = false;
            fh_floor_to_world(next.placed, &found->floor);
            fh_judge_candidate(next.search, next.placed->handle);
        }
    }
    c->candidate_count = 0;
}

FH_INLINE void add_candidates(chunk *c, fh_ground_search *search, const fh_bucket *bucket,
                              uint32_t lanes) {
    for (; lanes != 0; lanes &= lanes - 1) {
        const fh_placed *placed = fh_placed_in(c->world, bucket->items[fh_lowest_bit(lanes)]);
        fh_prefetch_placed(placed);
        c->candidates[c->candidate_count++] = (candidate){search, placed};
    }
    if (c->candidate_count > CHUNK) {
        try_candidates(c);
    }
}

static void search_level(chunk *c, uint32_t level) {
    const fh_columns *columns = &c->world->index.columns;
    const uint32_t count = c->open_count;
    fh_probe probes[CHUNK];
    for (uint32_t i = 0; i < count; i++) {
        const fh_drop *drop = &c->open[i]->drop;
        probes[i] = fh_probe_at(columns, fh_steps_at(columns, drop->x, drop->z), level);
    }
    c->open_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        fh_ground_search *search = c->open[i];
        const uint32_t lanes = fh_bytes_within(probes[i].bucket->areas, probes[i].area);
        if (fh_is_crowded(lanes)) {
            fh_ground_from_tree(c->world, c->filter, search);
        } else {
            c->open[c->open_count++] = search;
            add_candidates(c, search, probes[i].bucket, lanes);
        }
    }
}

static size_t answer_chunk(chunk *c, const fh_batch *batch, size_t start, size_t count) {
    const fh_columns *columns = &c->world->index.columns;
    c->open_count = 0;
    c->candidate_count = 0;
    for (size_t i = 0; i < count; i++) {
        const fh_vec3 point = fh_point_at(batch->points, batch->stride, start + i);
        c->open[c->open_count] = &c->searches[i];
        c->open_count += fh_begin_ground(&c->searches[i], point, c->world->up);
    }
    for (uint32_t i = 0; i < columns->level_count; i++) {
        search_level(c, columns->levels[i]);
    }
    try_candidates(c);

    size_t hits = 0;
    for (size_t i = 0; i < count; i++) {
        const fh_ground_search *search = &c->searches[i];
        const bool found = search->collider != 0;
        fh_report_height_at(batch, start + i, found ? &search->floors[search->best].floor : NULL);
        hits += found;
    }
    return hits;
}

size_t FH_KERNEL(fh_world_heights)(const fh_world *world, const fh_filter *filter,
                                   const fh_batch *batch) {
    chunk c; /* not zeroed, which would cost a short batch more than its points */
    c.world = world;
    c.filter = filter;
    size_t hits = 0;
    for (size_t start = 0; start < batch->count; start += CHUNK) {
        const size_t left = batch->count - start;
        hits += answer_chunk(&c, batch, start, left < CHUNK ? left : CHUNK);
    }
    return hits;
}
