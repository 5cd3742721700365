/* The ground under one point of a world. A batch of points goes on to world_batch_simd.c.
 *
 * The spatial hash names a point's candidates: the colliders that may stand over it, those with the
 * largest footprint first. Each is asked for its ground hit, and the highest is the best hit. Where
 * the hash cannot name them all, a ray is cast down the R-tree instead.
 *
 * While there is no best hit, a tile writes the caller's hit itself, and the other candidates have
 * to beat that. It gives the very bits that fh_collider_ground would, and sooner.
 *
 * A crack between colliders needs two of them at the point, and shows itself by the miss of at
 * least one. Only then is the world searched for it. */
#include "world/world.h"

#include "mesh/mesh_ground.h"
#include "world/tile.h"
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

FH_INLINE float best_world_height(const world_ground_query *query) {
    const fh_vec3 *point = &query->hit->point;
    return query->found ? (query->world->up == FH_UP_Z ? point->z : point->y) : FH_NO_HEIGHT;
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
    if (bounds.max[up] < best_world_height(query) || fh_collider_is_capsule(collider)) {
        return;
    }
    const float outside = fh_distance_outside(collider, &ray, &bounds);
    if (outside > collider->crack_width) {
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
    if (!fh_ray_is_in_world(&ray) || !(ray.top >= -FLT_MAX) ||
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

/* Makes a collider's ground hit the best, if it beats the best so far and is within max_distance.
 * This is kept out of line, so that its callers stay short for tiles. */
static FH_NOINLINE void offer_collider_ground(world_ground_query *query,
                                              const fh_collider_data *collider) {
    const fh_world_vertical_ray ray = world_ray_down_from(query->point, query->world->up);
    const fh_bounds bounds = fh_collider_bounds(collider);
    fh_collider_ground_hit candidate;
    candidate.has_near_miss = false;
    const bool found = fh_ray_touches_bounds(&ray, best_world_height(query), &bounds) &&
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

/* No edit of a tile's grid changes the answer. */
FH_INLINE bool is_over_footprint(const fh_world_vertical_ray *ray, const fh_bounds *bounds) {
    const uint32_t side = fh_side_axis(ray->up);
    return bounds->min[0] <= ray->x && ray->x <= bounds->max[0] && bounds->min[side] <= ray->z &&
           ray->z <= bounds->max[side];
}

/* Does for a tile in any place what fh_mesh_ground does for a mesh. */
FH_INLINE bool ground_of_placed_tile(const world_ground_query *query,
                                     const fh_world_vertical_ray *ray,
                                     const fh_collider_data *tile) {
    const fh_tile_frame frame = fh_frame_of_tile(tile, ray->up);
    const fh_vertical_ray local = fh_ray_in_tile(&frame, ray);
    fh_ground_hit ground;
    float distance = 0.0f;
    if (FH_UNLIKELY(
            !(ray->top >= -FLT_MAX) || !fh_mesh_cast_down(tile->shape.mesh, &local, &ground) ||
            !fh_is_within_distance(ray->top, ground.height, query->max_distance, &distance))) {
        return false;
    }
    if (!tile->is_translated_only) {
        const fh_vec3 normal = fh_ground_normal_to_world(
            tile, (fh_vec3){ground.normal[0], ground.normal[1], ground.normal[2]});
        fh_f4_store(ground.normal, fh_f4_set(normal.x, normal.y, normal.z, normal.z));
    }
    ground.material = fh_collider_material(tile, ground.material);
    fh_write_ground_hit(query->point, fh_up_axis(ray->up), &ground, distance, query->hit);
    return true;
}

FH_INLINE void try_ground_candidate(world_ground_query *query, uint32_t proxy) {
    const fh_collider_data *collider = fh_collider_in_slot(query->world, proxy);
    if (FH_UNLIKELY(!fh_filter_sees(query->filter, collider))) {
        return;
    }
    const bool is_identity_tile = collider->is_identity && collider->is_up_aligned;
    if (FH_UNLIKELY(query->found || !(is_identity_tile || fh_is_tile(collider)))) {
        offer_collider_ground(query, collider);
        return;
    }
    const fh_world_vertical_ray ray = world_ray_down_from(query->point, query->world->up);
    if (is_identity_tile ? fh_mesh_ground_direct(collider->shape.mesh, query->point,
                                                 query->max_distance, query->hit)
                         : is_over_footprint(&ray, &collider->bounds) &&
                               ground_of_placed_tile(query, &ray, collider)) {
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
    if (!fh_rtree_is_empty(tree) && fh_ray_is_in_world(&ray) && ray.top >= -FLT_MAX) {
        FH_DISPATCH(fh_rtree_cast)(tree, &line, try_ground_of_rtree_proxy, &cast);
    }
}

/* ---- One point ---- */

/* The last candidate is the smallest collider, and so the least likely to be in the cache. */
FH_INLINE void prefetch_last_candidate(const fh_world *world,
                                       const fh_hash_candidates *candidates) {
    if (fh_hash_has_candidates(candidates)) {
        fh_prefetch_collider(world, candidates->proxies[candidates->count - 1]);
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
    if (FH_UNLIKELY(!fh_ray_is_in_world(&ray))) {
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

/* ---- A batch of points ---- */

// NOLINTBEGIN(readability-non-const-parameter): they are written through the batch
size_t fh_world_heights(const fh_world *world, const void *points, size_t count, size_t stride,
                        const fh_filter *filter, float *heights, fh_vec3 *normals,
                        uint16_t *materials) {
    // NOLINTEND(readability-non-const-parameter)
    fh_point_batch batch = {points, count, stride, heights, normals, materials, {NULL, NULL}};
    return fh_open_batch(world, &batch) ? FH_DISPATCH(fh_world_batch_heights)(world, filter, &batch)
                                        : 0;
}
