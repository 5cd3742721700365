/* The ground under a batch of points in a world: the kernel behind fh_world_heights.
 *
 * A batch is answered a chunk at a time, and a chunk a collider at a time. This file finds the
 * points that lie over each collider, and world_run_simd.c answers them. Tiles are asked first,
 * since their hits rule out whatever lies below them.
 *
 * Points that lie close together share one look-up in the spatial hash, for the rectangle around
 * them. Scattered points are looked up one by one, and then sorted by collider.
 *
 * The highest hit does not depend on the order of asking, so it has the bits of fh_world_ground. A
 * point that may be over a crack between colliders, or that the hash cannot serve, is left to that
 * function. */
#include "world/world_batch.h"

#include "world/tile.h"

/* ---- Points that lie close together ---- */

/* The least and the greatest x, and then z, of the points that a collider has a bearing on. */
typedef struct collider_footprint {
    float min_x, max_x, min_z, max_z;
} collider_footprint;

/* No edit of an upright grid changes these. */
FH_INLINE collider_footprint footprint_of(const fh_collider_data *collider, fh_up up) {
    const fh_bounds bounds = FH_UNLIKELY(collider->is_grid && !collider->is_up_aligned)
                                 ? fh_collider_bounds(collider)
                                 : collider->bounds;
    const uint32_t side = fh_side_axis(up);
    const float reach = fh_crack_reach(collider);
    return (collider_footprint){bounds.min[0] - reach, bounds.max[0] + reach,
                                bounds.min[side] - reach, bounds.max[side] + reach};
}

static void answer_points_over(fh_world_chunk *chunk, const fh_collider_data *collider) {
    const collider_footprint footprint = footprint_of(collider, chunk->world->up);
    fh_collider_run run;
    run.collider = collider;
    run.count = 0;
    for (size_t first = 0; first < chunk->batch.count; first += 8) {
        const fh_f8 x = fh_f8_load(chunk->x + first);
        const fh_f8 z = fh_f8_load(chunk->z + first);
        uint32_t mask = fh_f8_less_equal(fh_f8_splat(footprint.min_x), x) &
                        fh_f8_less_equal(x, fh_f8_splat(footprint.max_x)) &
                        fh_f8_less_equal(fh_f8_splat(footprint.min_z), z) &
                        fh_f8_less_equal(z, fh_f8_splat(footprint.max_z));
        if (mask == 0) {
            continue;
        }
        for (; mask != 0; mask &= mask - 1) {
            run.points[run.count++] = (uint16_t)(first + fh_lowest_bit(mask));
        }
        if (run.count + 8 > FH_WORLD_RUN_POINTS) {
            FH_KERNEL(fh_answer_run)(chunk, &run);
        }
    }
    FH_KERNEL(fh_answer_run)(chunk, &run);
}

/* The least and the greatest of some coordinates, leaving out NaNs, within the broad phase's
 * limit. */
static void find_coordinate_range(const float *coordinates, size_t count, float *min, float *max) {
    fh_f8 least = fh_f8_splat(FH_BROAD_PHASE_LIMIT);
    fh_f8 greatest = fh_f8_splat(-FH_BROAD_PHASE_LIMIT);
    for (size_t i = 0; i < count; i += 8) {
        const fh_f8 eight = fh_f8_load(coordinates + i);
        least = fh_f8_if_less(eight, least, eight, least);
        greatest = fh_f8_if_less(greatest, eight, eight, greatest);
    }
    float lanes[2][8];
    fh_f8_store(lanes[0], fh_f8_max(least, fh_f8_splat(-FH_BROAD_PHASE_LIMIT)));
    fh_f8_store(lanes[1], fh_f8_min(greatest, fh_f8_splat(FH_BROAD_PHASE_LIMIT)));
    *min = lanes[0][0];
    *max = lanes[1][0];
    for (size_t lane = 1; lane < 8; lane++) {
        *min = glm_min(*min, lanes[0][lane]);
        *max = glm_max(*max, lanes[1][lane]);
    }
}

/* Returns false, having done nothing, if the points are too far apart to share their candidates. */
static FH_NOINLINE bool answer_close_points(fh_world_chunk *chunk) {
    const fh_world *world = chunk->world;
    const size_t count = chunk->batch.count;
    fh_hash_area area;
    find_coordinate_range(chunk->x, count, &area.min_x, &area.max_x);
    find_coordinate_range(chunk->z, count, &area.min_z, &area.max_z);
    fh_hash_area_candidates candidates;
    if (!fh_spatial_hash_find_in_area(&world->broad_phase.hash, chunk->filter, &area, count / 4,
                                      &candidates)) {
        return false;
    }
    for (uint32_t pass = 0; pass < 2; pass++) {
        for (uint32_t i = 0; i < candidates.count; i++) {
            const fh_collider_data *collider = fh_collider_in_slot(world, candidates.proxies[i]);
            if (fh_is_tile(collider) == (pass == 0) && fh_filter_sees(chunk->filter, collider)) {
                answer_points_over(chunk, collider);
            }
        }
    }
    return true;
}

/* ---- Scattered points ---- */

#define MOST_WORLD_PAIRS (FH_WORLD_CHUNK_POINTS + 64u * FH_HASH_OVERFLOW_LANE)
#define WORLD_PAIR_LISTS 256u
#define NO_WORLD_PAIR UINT16_MAX

/* Pairs of a point and one of its candidates. */
typedef struct world_pairs {
    size_t count;
    uint32_t proxies[MOST_WORLD_PAIRS];
    uint16_t points[MOST_WORLD_PAIRS];
    uint16_t next[MOST_WORLD_PAIRS]; /* in a list of pairs */
} world_pairs;

/* Adds the pairs of up to 64 points, whose cache misses overlap. Most have two candidates at most,
 * and no branch asks how many: the overflow lane is written but not counted. */
static void add_pairs(fh_world_chunk *chunk, const fh_hash_group *group, size_t first, size_t end,
                      world_pairs *pairs) {
    const uint32_t overflow_bit = 1u << FH_HASH_OVERFLOW_LANE;
    fh_hash_lookup lookups[64];
    for (size_t i = first; i < end; i++) {
        /* A point that is out of range takes the candidates of the origin, and is over none. */
        const fh_world_vertical_ray ray = fh_world_chunk_ray(chunk, i);
        const bool is_in_range = fh_ray_is_in_world(&ray);
        lookups[i - first] =
            fh_hash_lookup_at(&chunk->world->broad_phase.hash, group, is_in_range ? ray.x : 0.0f,
                              is_in_range ? ray.z : 0.0f);
        fh_prefetch(lookups[i - first].bucket);
    }
    size_t count = pairs->count;
    for (size_t i = first; i < end; i++) {
        const fh_hash_bucket *bucket = lookups[i - first].bucket;
        uint32_t mask = fh_bytes_within(bucket->rectangles, lookups[i - first].rectangle);
        if (FH_UNLIKELY(mask >= overflow_bit)) {
            fh_defer_point(chunk, i);
            continue;
        }
        do {
            for (uint32_t twice = 0; twice < 2; twice++) {
                FH_ASSERT(count < MOST_WORLD_PAIRS);
                pairs->proxies[count] = bucket->proxies[fh_lowest_bit(mask | overflow_bit)];
                pairs->points[count] = (uint16_t)i;
                count += mask != 0;
                mask &= mask - 1;
            }
        } while (FH_UNLIKELY(mask != 0));
    }
    pairs->count = count;
}

/* Answers the pairs of a list that have the candidate of its first, and returns the list of the
 * others. */
static uint16_t answer_first_candidate(fh_world_chunk *chunk, world_pairs *pairs, uint16_t list) {
    const uint32_t proxy = pairs->proxies[list];
    fh_collider_run run;
    run.collider = fh_collider_in_slot(chunk->world, proxy);
    run.count = 0;
    const bool is_seen = fh_filter_sees(chunk->filter, run.collider);
    const collider_footprint footprint = footprint_of(run.collider, chunk->world->up);
    uint16_t others = NO_WORLD_PAIR;
    while (list != NO_WORLD_PAIR) {
        const uint16_t pair = list;
        list = pairs->next[pair];
        if (pairs->proxies[pair] != proxy) {
            pairs->next[pair] = others;
            others = pair;
            continue;
        }
        const uint16_t point = run.points[run.count] = pairs->points[pair];
        const float x = chunk->x[point];
        const float z = chunk->z[point];
        run.count += (size_t)(is_seen & (footprint.min_x <= x) & (x <= footprint.max_x) &
                              (footprint.min_z <= z) & (z <= footprint.max_z));
        if (run.count == FH_WORLD_RUN_POINTS) {
            FH_KERNEL(fh_answer_run)(chunk, &run);
        }
    }
    FH_KERNEL(fh_answer_run)(chunk, &run);
    return others;
}

/* Sorts the pairs into lists by their proxies' low bits, answers them all, and empties them. */
static void answer_pairs(fh_world_chunk *chunk, world_pairs *pairs) {
    uint16_t lists[WORLD_PAIR_LISTS];
    uint8_t lists_in_use[WORLD_PAIR_LISTS + 1] = {0};
    size_t list_count = 0;
    memset(lists, 0xff, sizeof lists);
    for (size_t pair = pairs->count; pair-- > 0;) {
        const uint32_t list = pairs->proxies[pair] % WORLD_PAIR_LISTS;
        lists_in_use[list_count] = (uint8_t)list;
        list_count += lists[list] == NO_WORLD_PAIR;
        pairs->next[pair] = lists[list];
        lists[list] = (uint16_t)pair;
    }
    for (size_t i = 0; i < list_count; i++) {
        if (i + 2 < list_count) {
            fh_prefetch_collider(chunk->world, pairs->proxies[lists[lists_in_use[i + 2]]]);
        }
        for (uint16_t list = lists[lists_in_use[i]]; list != NO_WORLD_PAIR;) {
            list = answer_first_candidate(chunk, pairs, list);
        }
    }
    pairs->count = 0;
}

/* The coarsest group comes first, and has the tiles as a rule. */
static FH_NOINLINE void answer_scattered_points(fh_world_chunk *chunk) {
    const fh_spatial_hash *hash = &chunk->world->broad_phase.hash;
    const size_t count = chunk->batch.count;
    world_pairs pairs;
    pairs.count = 0;
    for (uint32_t place = 0; place < hash->group_count; place++) {
        const fh_hash_group *group = &hash->groups[hash->groups_in_use[place]];
        if (!fh_filter_sees_hash_group(chunk->filter, group)) {
            continue;
        }
        for (size_t first = 0; first < count; first += 64) {
            add_pairs(chunk, group, first, count - first < 64 ? count : first + 64, &pairs);
            if (pairs.count >= FH_WORLD_CHUNK_POINTS || first + 64 >= count) {
                answer_pairs(chunk, &pairs);
            }
        }
    }
}

/* ---- A chunk ---- */

/* Fewer points than this seldom share a collider, so they are all deferred. */
#define FEWEST_SORTED_POINTS 8u

/* Reads the points from first on, and gives each a miss. */
static void open_world_chunk(fh_world_chunk *chunk, const fh_point_batch *batch, size_t first) {
    const size_t left = batch->count - first;
    const size_t count = left < FH_WORLD_CHUNK_POINTS ? left : FH_WORLD_CHUNK_POINTS;
    const char *points = (const char *)batch->points + first * batch->stride;
    chunk->batch =
        (fh_point_batch){.count = count,
                         .heights = batch->heights != NULL ? batch->heights + first : NULL,
                         .normals = batch->normals != NULL ? batch->normals + first : NULL,
                         .materials = batch->materials != NULL ? batch->materials + first : NULL};
    float *y = chunk->world->up == FH_UP_Y ? chunk->top : chunk->z;
    float *z = chunk->world->up == FH_UP_Y ? chunk->z : chunk->top;
    for (size_t i = 0; i < count; i += 8) {
        fh_f8_store(chunk->heights + i, fh_f8_splat(FH_NO_HEIGHT));
        if (i + 8 < left) {
            fh_read_eight_points(points + i * batch->stride, batch->stride, chunk->x + i, y + i,
                                 z + i);
            continue;
        }
        for (size_t last = i; last < i + 8; last++) {
            const fh_vec3 point =
                last < count ? fh_point_at(points, batch->stride, last) : (fh_vec3){NAN, NAN, NAN};
            chunk->x[last] = point.x;
            y[last] = point.y;
            z[last] = point.z;
        }
    }
    memset(chunk->missed, 0, sizeof chunk->missed);
    memset(chunk->deferred, 0, sizeof chunk->deferred);
    if (batch->normals != NULL) {
        memset(chunk->batch.normals, 0, count * sizeof *batch->normals);
    }
    if (batch->materials != NULL) {
        memset(chunk->batch.materials, 0, count * sizeof *batch->materials);
    }
}

static FH_NOINLINE void answer_deferred_point(fh_world_chunk *chunk, size_t point) {
    const fh_world_vertical_ray ray = fh_world_chunk_ray(chunk, point);
    const bool y_up = ray.up == FH_UP_Y;
    const fh_vec3 start = {ray.x, y_up ? ray.top : ray.z, y_up ? ray.z : ray.top};
    fh_hit hit;
    if (fh_world_ground(chunk->world, start, INFINITY, chunk->filter, &hit)) {
        chunk->heights[point] = y_up ? hit.point.y : hit.point.z;
        fh_write_surface(chunk, point, hit.normal, hit.material);
    }
}

/* Answers the deferred points, writes the heights, and returns how many points hit. */
static size_t close_world_chunk(fh_world_chunk *chunk) {
    const size_t count = chunk->batch.count;
    for (size_t word = 0; word * 64 < count; word++) {
        for (uint64_t mask = chunk->missed[word] | chunk->deferred[word]; mask != 0;
             mask &= mask - 1) {
            const size_t point = word * 64 + fh_lowest_bit64(mask);
            if ((chunk->deferred[word] >> point % 64 & 1u) != 0 ||
                chunk->heights[point] > FH_NO_HEIGHT) {
                answer_deferred_point(chunk, point);
            }
        }
    }
    if (chunk->batch.heights != NULL) {
        memcpy(chunk->batch.heights, chunk->heights, count * sizeof *chunk->heights);
    }
    uint32_t hit_count = 0;
    for (size_t i = 0; i < count; i += 8) {
        for (size_t lane = 0; lane < 8; lane++) {
            hit_count += chunk->heights[i + lane] > FH_NO_HEIGHT;
        }
    }
    return hit_count;
}

size_t FH_KERNEL(fh_world_batch_heights)(const fh_world *world, const fh_filter *filter,
                                         const fh_point_batch *batch) {
    fh_world_chunk chunk; /* not zeroed, which would cost a short batch more than its points */
    chunk.world = world;
    chunk.filter = filter;
    size_t hit_count = 0;
    for (size_t first = 0; first < batch->count; first += FH_WORLD_CHUNK_POINTS) {
        open_world_chunk(&chunk, batch, first);
        chunk.is_scattered = false;
        if (chunk.batch.count < FEWEST_SORTED_POINTS) {
            chunk.deferred[0] = ((uint64_t)1 << chunk.batch.count) - 1;
        } else if (!answer_close_points(&chunk)) {
            chunk.is_scattered = true;
            answer_scattered_points(&chunk);
        }
        hit_count += close_world_chunk(&chunk);
    }
    return hit_count;
}
