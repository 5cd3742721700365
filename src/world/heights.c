/* The ground under many points. A chunk of them finds its piles together, so that their cache
 * misses overlap, and a run of points over one tile goes to that mesh as a batch of its own. */
#include "world/ground.h"

#define CHUNK 64u

/* A shorter run costs more as a batch than point by point. */
#define LEAST_RUN 8u

typedef struct chunk {
    const fh_world *world;
    const fh_filter *filter;
    fh_point_batch batch; /* the part of the caller's that this is; it always has heights */
    fh_hash_candidates piles[CHUNK];
} chunk;

FH_INLINE fh_vec3 point_of(const chunk *c, size_t i) {
    return fh_point_at(c->batch.points, c->batch.stride, i);
}

/* The part of a batch from one point to before another. */
FH_INLINE fh_point_batch part_of(const fh_point_batch *batch, size_t first, size_t end) {
    return (fh_point_batch){(const char *)batch->points + first * batch->stride,
                            end - first,
                            batch->stride,
                            batch->heights != NULL ? batch->heights + first : NULL,
                            batch->normals != NULL ? batch->normals + first : NULL,
                            batch->materials != NULL ? batch->materials + first : NULL};
}

/* fh_find_pile for each point. One that is off the map takes the pile over the map's origin, and
 * misses all of it. */
static void find_piles(chunk *c) {
    const fh_spatial_hash *columns = &c->world->index.columns;
    const size_t count = c->batch.count;
    fh_steps places[CHUNK];
    for (size_t i = 0; i < count; i++) {
        const fh_world_vertical_ray drop = fh_drop_from(point_of(c, i), c->world->up);
        places[i] = fh_is_on_map(&drop) ? fh_steps_at(columns, drop.x, drop.z)
                                        : fh_steps_at(columns, 0.0f, 0.0f);
        c->piles[i].count = 0;
    }
    for (uint32_t level = 0; level < columns->level_count; level++) {
        fh_probe probes[CHUNK];
        for (size_t i = 0; i < count; i++) {
            probes[i] = fh_probe_at(columns, places[i], columns->levels[level]);
            fh_prefetch(probes[i].bucket);
        }
        for (size_t i = 0; i < count; i++) {
            c->piles[i].count = fh_add_to_pile(probes[i], &c->piles[i], c->piles[i].count);
        }
    }
    for (size_t i = 0; i < count; i++) {
        fh_prefetch_pile(c->world, &c->piles[i]);
    }
}

FH_INLINE void answer_point(const chunk *c, size_t i) {
    fh_hit hit;
    fh_ground_search search = {c->world, c->filter, {0.0f, 0.0f, 0.0f}, INFINITY, &hit, false};
    memcpy(&search.point, (const char *)c->batch.points + i * c->batch.stride, sizeof search.point);
    fh_try_pile(&search, &c->piles[i]);
    if (search.found) {
        fh_write_in_batch(&c->batch, i, c->world->up == FH_UP_Z ? hit.point.z : hit.point.y,
                          hit.normal, hit.material);
    } else {
        fh_write_miss(&c->batch, i);
    }
}

/* Where the piles that start as the given one does end. */
FH_INLINE size_t end_of_run(const chunk *c, size_t first) {
    size_t end = first;
    while (end < c->batch.count && fh_pile_has_items(&c->piles[end]) &&
           c->piles[end].items[0] == c->piles[first].items[0]) {
        end++;
    }
    return end;
}

/* Answers the points from first to before end, if the collider that they share is a plain tile.
 * Those with more in their piles are then answered again, one by one. */
static bool answer_run(const chunk *c, size_t first, size_t end) {
    const fh_collider_data *tile = fh_collider_in_slot(c->world, c->piles[first].items[0]);
    if (!fh_is_plain_tile(tile) || !fh_filter_sees(c->filter, tile)) {
        return false;
    }
    const fh_point_batch run = part_of(&c->batch, first, end);
    fh_mesh_heights(tile->shape.mesh, run.points, run.count, run.stride, run.heights, run.normals,
                    run.materials);
    for (size_t i = first; i < end; i++) {
        if (c->piles[i].count > 1) {
            answer_point(c, i);
        }
    }
    return true;
}

/* Returns how many hit. */
static size_t answer_chunk(chunk *c) {
    const size_t count = c->batch.count;
    find_piles(c);
    for (size_t i = 0; i < count;) {
        const size_t end = end_of_run(c, i);
        if (end - i >= LEAST_RUN && answer_run(c, i, end)) {
            i = end;
            continue;
        }
        for (const size_t last = i + LEAST_RUN; i < last && i < count; i++) {
            answer_point(c, i);
        }
    }
    size_t hits = 0;
    for (size_t i = 0; i < count; i++) {
        hits += c->batch.heights[i] > FH_NO_HEIGHT;
    }
    return hits;
}

// NOLINTBEGIN(readability-non-const-parameter): they are written through the batch
size_t fh_world_heights(const fh_world *world, const void *points, size_t count, size_t stride,
                        const fh_filter *filter, float *heights, fh_vec3 *normals,
                        uint16_t *materials) {
    // NOLINTEND(readability-non-const-parameter)
    fh_point_batch batch = {points, count, stride, heights, normals, materials};
    if (!fh_open_batch(world, &batch)) {
        return 0;
    }
    float unwanted[CHUNK];
    chunk c; /* not zeroed, which would cost a short batch more than its points */
    c.world = world;
    c.filter = filter;
    size_t hits = 0;
    for (size_t start = 0; start < count; start += CHUNK) {
        c.batch = part_of(&batch, start, count - start < CHUNK ? count : start + CHUNK);
        c.batch.heights = heights != NULL ? c.batch.heights : unwanted;
        hits += answer_chunk(&c);
    }
    return hits;
}
