/* The ground under one point of a world, and under a batch of points.
 *
 * The spatial hash names a point's candidates: the colliders that may stand over it, those with the
 * largest footprint first. Each is asked for its ground hit, and the highest is the best hit. Where
 * the hash cannot name them all, a ray is cast down the R-tree instead.
 *
 * A tile is an up-aligned mesh collider, such as a piece of terrain. An identity tile stands just
 * as its mesh was built, so the mesh's own query gives the very bits that fh_collider_ground would,
 * and sooner. While there is no best hit, such a tile writes the caller's hit itself, and the other
 * candidates have to beat that.
 *
 * A crack between colliders needs two of them at the point, and shows itself by the miss of at
 * least one. Only then is the world searched for it. */
#include "world/world.h"

#include "mesh/mesh_ground.h"
#include "world/world_crack.h"

/* The best hit so far is kept in *hit, which is untouched until there is one. */
typedef struct world_ground_query {
    const fh_world *world;
    const fh_filter *filter;
    fh_vec3 point;
    float max_distance;
    fh_hit *hit;
    bool found;
    uint32_t crack_sides;           /* how many candidates may be beside a crack */
    uint32_t miss_count;            /* how many of those had no hit */
    const fh_collider_data *missed; /* the latest such */
} world_ground_query;

FH_INLINE fh_world_vertical_ray world_ray_down_from(fh_vec3 point, fh_up up) {
    return up == FH_UP_Z ? (fh_world_vertical_ray){point.x, point.y, point.z, up}
                         : (fh_world_vertical_ray){point.x, point.z, point.y, up};
}

/* False for a NaN, and for a ray that is further out than any collider can be. */
FH_INLINE bool world_ray_is_in_range(const fh_world_vertical_ray *ray) {
    return fabsf(ray->x) <= FH_BROAD_PHASE_LIMIT && fabsf(ray->z) <= FH_BROAD_PHASE_LIMIT;
}

FH_INLINE float best_world_height(const world_ground_query *query) {
    const fh_vec3 *point = &query->hit->point;
    return query->found ? (query->world->up == FH_UP_Z ? point->z : point->y) : FH_NO_HEIGHT;
}

/* ---- Tiles ---- */

FH_INLINE bool is_identity_tile(const fh_collider_data *collider) {
    return collider->is_identity && collider->is_up_aligned;
}

/* ---- Cracks ---- */

/* A solid, or a grid that is upright, has only one surface on a vertical line. But a steep one may
 * be the wall of the crack itself. */
FH_INLINE bool may_have_crack_above_hit(const fh_collider_data *collider, float upward_normal) {
    const float steep = 0.5f;
    return fh_collider_is_convex(collider) ? upward_normal < steep
                                           : !(collider->is_grid && collider->is_up_aligned);
}

/* Notes a candidate that gave no hit, or was not asked since its bounds rule one out. */
static FH_NOINLINE void note_missed_candidate(world_ground_query *query,
                                              const fh_collider_data *collider) {
    const fh_world_vertical_ray ray = world_ray_down_from(query->point, query->world->up);
    const fh_bounds bounds = fh_collider_bounds(collider);
    const uint32_t up = fh_up_axis(ray.up);
    const uint32_t side = fh_side_axis(ray.up);
    const float outside = glm_max(glm_max(bounds.min[0] - ray.x, ray.x - bounds.max[0]),
                                  glm_max(bounds.min[side] - ray.z, ray.z - bounds.max[side]));
    if (outside > collider->crack_width || bounds.max[up] < best_world_height(query) ||
        fh_collider_is_capsule(collider)) {
        return;
    }
    /* Beyond the very edge of the bounds, the other side may be too small to be a candidate. */
    query->crack_sides += outside >= -collider->crack_width ? 2 : 1;
    if (bounds.min[up] <= ray.top) {
        query->miss_count++;
        query->missed = collider;
    }
}

static FH_NOINLINE void offer_ground_of_crack(world_ground_query *query) {
    const fh_world_vertical_ray ray = world_ray_down_from(query->point, query->world->up);
    if (!world_ray_is_in_range(&ray) || !(ray.top >= -FLT_MAX) ||
        (query->miss_count == 1 && !fh_collider_has_near_miss(query->missed, &ray))) {
        return;
    }
    const uint32_t up = fh_up_axis(ray.up);
    const fh_ray line =
        fh_line_down_through(fh_widen(query->point), up, ray.top, best_world_height(query));
    fh_crack crack;
    if (!fh_find_crack_in_world(query->world, query->filter, &line, -(double)FLT_MAX, &crack)) {
        return;
    }
    fh_dhit found;
    fh_describe_crack(&line, &crack, &found);
    fh_ground_hit ground;
    fh_set_ground_hit(&ground, fh_normal_lanes(found.normal), fh_narrow_fraction(found.u),
                      fh_narrow_fraction(found.v), fh_narrow(-found.distance), found.triangle,
                      found.material);
    float distance = 0.0f;
    if (ground.height > best_world_height(query) &&
        fh_is_within_distance(ray.top, ground.height, query->max_distance, &distance)) {
        const fh_collider_data *collider = crack.side.owner;
        fh_write_ground_hit(query->point, up, &ground, distance, query->hit);
        query->hit->collider = collider->handle;
        query->found = true;
    }
}

/* ---- One candidate ---- */

/* Whether the bounds touch the part of the ray from its top down to the height bottom. */
FH_INLINE bool world_ray_touches_bounds(const fh_world_vertical_ray *ray, float bottom,
                                        const fh_bounds *bounds) {
    const uint32_t up = fh_up_axis(ray->up);
    const uint32_t side = fh_side_axis(ray->up);
    return bounds->min[0] <= ray->x && ray->x <= bounds->max[0] && bounds->min[side] <= ray->z &&
           ray->z <= bounds->max[side] && bounds->min[up] <= ray->top && bottom <= bounds->max[up];
}

/* Makes a collider's ground hit the best, if it beats the best so far and is within max_distance.
 * This is kept out of line, so that its callers stay short for identity tiles. */
static FH_NOINLINE void offer_collider_ground(world_ground_query *query,
                                              const fh_collider_data *collider) {
    const fh_world_vertical_ray ray = world_ray_down_from(query->point, query->world->up);
    const fh_bounds bounds = fh_collider_bounds(collider);
    fh_collider_ground_hit candidate;
    candidate.has_near_miss = false;
    const bool found = world_ray_touches_bounds(&ray, best_world_height(query), &bounds) &&
                       fh_collider_ground(collider, &ray, &candidate);
    if (FH_UNLIKELY(candidate.has_near_miss)) {
        query->crack_sides += 2;
        query->miss_count += 2;
    }
    if (!found) {
        note_missed_candidate(query, collider);
        return;
    }
    query->crack_sides +=
        may_have_crack_above_hit(collider, candidate.surface.normal[fh_up_axis(ray.up)]);
    const float height = candidate.surface.height;
    const float best_height = best_world_height(query);
    const bool is_better =
        height > best_height ||
        (height == best_height && query->found &&
         fh_handle_precedes(query->world, collider->handle, query->hit->collider));
    float distance = 0.0f;
    if (is_better && fh_is_within_distance(ray.top, height, query->max_distance, &distance)) {
        fh_write_ground_hit(query->point, fh_up_axis(ray.up), &candidate.surface, distance,
                            query->hit);
        query->hit->started_inside = candidate.started_inside;
        query->hit->collider = collider->handle;
        query->found = true;
    }
}

FH_INLINE void try_ground_candidate(world_ground_query *query, uint32_t proxy) {
    const fh_collider_data *collider = fh_collider_in_slot(query->world, proxy);
    if (FH_UNLIKELY(!fh_filter_sees(query->filter, collider))) {
        return;
    }
    if (FH_UNLIKELY(query->found || !is_identity_tile(collider))) {
        offer_collider_ground(query, collider);
        return;
    }
    if (fh_mesh_ground_direct(collider->shape.mesh, query->point, query->max_distance,
                              query->hit)) {
        query->hit->collider = collider->handle;
        query->found = true;
        query->crack_sides += !collider->is_grid;
    } else {
        note_missed_candidate(query, collider);
    }
}

/* ---- Candidates from the R-tree ---- */

typedef struct rtree_ground_cast {
    world_ground_query *query;
    double start_height;
    double max_distance; /* down to the best hit so far */
} rtree_ground_cast;

static bool try_ground_of_rtree_proxy(void *context, uint32_t proxy) {
    rtree_ground_cast *cast = context;
    try_ground_candidate(cast->query, proxy);
    cast->max_distance = fh_max(cast->start_height - (double)best_world_height(cast->query), 0.0);
    return true;
}

/* The cast starts no higher than the top of the tree, since from FLT_MAX all colliders would be
 * equally far. */
static FH_NOINLINE void find_ground_by_rtree(world_ground_query *query, const fh_rtree *tree) {
    const fh_world_vertical_ray ray = world_ray_down_from(query->point, query->world->up);
    const double start_height = fh_min(ray.top, fh_rtree_bounds(tree).max[fh_up_axis(ray.up)]);
    const fh_dvec start = fh_point_at_height(&ray, start_height);
    rtree_ground_cast cast = {query, start_height, FLT_MAX};
    const fh_rtree_sweep line = {
        {start, start, 0.0}, fh_down_direction(ray.up), &cast.max_distance};
    if (!fh_rtree_is_empty(tree) && world_ray_is_in_range(&ray) && ray.top >= -FLT_MAX) {
        FH_DISPATCH(fh_rtree_cast)(tree, &line, try_ground_of_rtree_proxy, &cast);
    }
}

/* ---- One point ---- */

/* Starts to fetch what queries read of the last candidate. It is the smallest collider, and so the
 * least likely to be in the cache. */
FH_INLINE void prefetch_last_candidate(const fh_world *world,
                                       const fh_hash_candidates *candidates) {
    if (fh_hash_has_candidates(candidates)) {
        const uint32_t proxy = candidates->proxies[candidates->count - 1];
        const char *bytes = (const char *)fh_collider_in_slot(world, proxy);
        for (size_t offset = 0; offset < offsetof(fh_collider_data, pose); offset += FH_ALIGNMENT) {
            fh_prefetch(bytes + offset);
        }
    }
}

/* The first candidate is tried before any branch asks whether there are more, so that a
 * misprediction there does not undo its work. */
FH_INLINE void try_ground_candidates(world_ground_query *query,
                                     const fh_hash_candidates *candidates) {
    if (FH_UNLIKELY(!fh_hash_has_candidates(candidates))) {
        if (candidates->count == FH_HASH_OVERFLOWED) {
            find_ground_by_rtree(query, &query->world->broad_phase.trees[FH_GRID_TREE]);
            find_ground_by_rtree(query, &query->world->broad_phase.trees[FH_MAIN_TREE]);
        }
    } else {
        try_ground_candidate(query, candidates->proxies[0]);
        for (uint32_t i = 1; FH_UNLIKELY(i < candidates->count); i++) {
            try_ground_candidate(query, candidates->proxies[i]);
        }
    }
    if (FH_UNLIKELY(query->miss_count > 0 && query->crack_sides > 1)) {
        offer_ground_of_crack(query);
    }
}

bool fh_world_ground(const fh_world *world, fh_vec3 point, float max_distance,
                     const fh_filter *filter, fh_hit *hit) {
    if (world == NULL) {
        return false;
    }
    const fh_world_vertical_ray ray =
        world_ray_down_from(fh_point_from_registers(point), world->up);
    if (FH_UNLIKELY(!world_ray_is_in_range(&ray))) {
        return false;
    }
    fh_hit unwanted_hit;
    world_ground_query query = {
        world, filter, point, max_distance, hit != NULL ? hit : &unwanted_hit, false, 0, 0, NULL};
    fh_hash_candidates candidates;
    fh_spatial_hash_find(&world->broad_phase.hash, filter, ray.x, ray.z, &candidates);
    prefetch_last_candidate(world, &candidates);
    try_ground_candidates(&query, &candidates);
    return query.found;
}

/* ---- A batch of points ----
 *
 * A batch is answered a chunk at a time. The points of a chunk find their candidates together, so
 * that their cache misses overlap. A run is a row of points with the same first candidate. If that
 * is an identity tile, the run goes to its mesh as a batch of its own. */

#define WORLD_CHUNK_POINTS 64u

/* A shorter run costs more as a batch than point by point. */
#define SHORTEST_TILE_RUN 8u

typedef struct world_chunk {
    const fh_world *world;
    const fh_filter *filter;
    fh_point_batch batch; /* this chunk's part of the caller's batch; it always has heights */
    fh_hash_candidates candidates[WORLD_CHUNK_POINTS];
} world_chunk;

/* The part of a batch from the point first to just before the point end. */
FH_INLINE fh_point_batch slice_point_batch(const fh_point_batch *batch, size_t first, size_t end) {
    FH_ASSERT(first <= end && end <= batch->count);
    return (fh_point_batch){(const char *)batch->points + first * batch->stride,
                            end - first,
                            batch->stride,
                            batch->heights != NULL ? batch->heights + first : NULL,
                            batch->normals != NULL ? batch->normals + first : NULL,
                            batch->materials != NULL ? batch->materials + first : NULL};
}

/* Does what fh_spatial_hash_find does, but takes all the points through one group at a time. */
static void find_chunk_candidates(world_chunk *chunk) {
    const fh_spatial_hash *hash = &chunk->world->broad_phase.hash;
    const size_t count = chunk->batch.count;
    FH_ASSERT(count <= WORLD_CHUNK_POINTS);

    /* A point that is out of range takes the candidates of the origin, and misses them all. */
    float xs[WORLD_CHUNK_POINTS];
    float zs[WORLD_CHUNK_POINTS];
    for (size_t i = 0; i < count; i++) {
        const fh_vec3 point = fh_point_at(chunk->batch.points, chunk->batch.stride, i);
        const fh_world_vertical_ray ray = world_ray_down_from(point, chunk->world->up);
        const bool is_in_range = world_ray_is_in_range(&ray);
        xs[i] = is_in_range ? ray.x : 0.0f;
        zs[i] = is_in_range ? ray.z : 0.0f;
        chunk->candidates[i].count = 0;
    }

    for (uint32_t place = 0; place < hash->group_count; place++) {
        const fh_hash_group *group = &hash->groups[hash->groups_in_use[place]];
        if (!fh_filter_sees_hash_group(chunk->filter, group)) {
            continue;
        }
        fh_hash_lookup lookups[WORLD_CHUNK_POINTS];
        for (size_t i = 0; i < count; i++) {
            lookups[i] = fh_hash_lookup_at(hash, group, xs[i], zs[i]);
            fh_prefetch(lookups[i].bucket);
        }
        for (size_t i = 0; i < count; i++) {
            fh_hash_candidates *candidates = &chunk->candidates[i];
            candidates->count = fh_hash_add_candidates(lookups[i], candidates, candidates->count);
        }
    }

    for (size_t i = 0; i < count; i++) {
        prefetch_last_candidate(chunk->world, &chunk->candidates[i]);
    }
}

FH_INLINE void answer_world_chunk_point(const world_chunk *chunk, size_t index) {
    const fh_point_batch *batch = &chunk->batch;
    fh_hit hit;
    world_ground_query query = {
        chunk->world, chunk->filter, {0.0f, 0.0f, 0.0f}, INFINITY, &hit, false, 0, 0, NULL};
    memcpy(&query.point, (const char *)batch->points + index * batch->stride, sizeof query.point);
    try_ground_candidates(&query, &chunk->candidates[index]);
    if (query.found) {
        const float height = chunk->world->up == FH_UP_Z ? hit.point.z : hit.point.y;
        fh_write_in_batch(batch, index, height, hit.normal, hit.material);
    } else {
        fh_write_miss(batch, index);
    }
}

/* The point after the run that starts at first. The run is empty if first has no candidates. */
FH_INLINE size_t end_of_tile_run(const world_chunk *chunk, size_t first) {
    const fh_hash_candidates *candidates = chunk->candidates;
    size_t end = first;
    while (end < chunk->batch.count && fh_hash_has_candidates(&candidates[end]) &&
           candidates[end].proxies[0] == candidates[first].proxies[0]) {
        end++;
    }
    return end;
}

/* Answers a run and returns true, if its shared candidate is an identity tile that the filter sees.
 * The points that have further candidates, or may be in a crack, are then answered again. */
static bool answer_tile_run(const world_chunk *chunk, size_t first, size_t end) {
    const fh_collider_data *tile =
        fh_collider_in_slot(chunk->world, chunk->candidates[first].proxies[0]);
    if (!is_identity_tile(tile) || !fh_filter_sees(chunk->filter, tile)) {
        return false;
    }
    const fh_point_batch run = slice_point_batch(&chunk->batch, first, end);
    fh_mesh_heights(tile->shape.mesh, run.points, run.count, run.stride, run.heights, run.normals,
                    run.materials);
    for (size_t i = first; i < end; i++) {
        if (chunk->candidates[i].count > 1 || chunk->batch.heights[i] == FH_NO_HEIGHT) {
            answer_world_chunk_point(chunk, i);
        }
    }
    return true;
}

/* Returns how many of the chunk's points hit. */
static size_t answer_world_chunk(world_chunk *chunk) {
    const size_t count = chunk->batch.count;
    find_chunk_candidates(chunk);
    for (size_t i = 0; i < count;) {
        const size_t run_end = end_of_tile_run(chunk, i);
        if (run_end - i >= SHORTEST_TILE_RUN && answer_tile_run(chunk, i, run_end)) {
            i = run_end;
            continue;
        }
        /* Take several points singly before looking for a run again. */
        for (const size_t end = i + SHORTEST_TILE_RUN; i < end && i < count; i++) {
            answer_world_chunk_point(chunk, i);
        }
    }
    size_t hit_count = 0;
    for (size_t i = 0; i < count; i++) {
        hit_count += chunk->batch.heights[i] > FH_NO_HEIGHT;
    }
    return hit_count;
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
    float unwanted_heights[WORLD_CHUNK_POINTS];
    world_chunk chunk; /* not zeroed, which would cost a short batch more than its points */
    chunk.world = world;
    chunk.filter = filter;
    size_t hit_count = 0;
    for (size_t first = 0; first < count; first += WORLD_CHUNK_POINTS) {
        const size_t end = count - first < WORLD_CHUNK_POINTS ? count : first + WORLD_CHUNK_POINTS;
        chunk.batch = slice_point_batch(&batch, first, end);
        chunk.batch.heights = heights != NULL ? chunk.batch.heights : unwanted_heights;
        hit_count += answer_world_chunk(&chunk);
    }
    return hit_count;
}
