/* Keeping the R-trees and the spatial hash in step as proxies come, go and move. This file owns the
 * memory of both, chooses each fat AABB, and decides when the hash is to change its cells.
 * broad_phase.h defines the terms. */
#include "world/broad_phase.h"

#include "geometry/transform.h"

/* A moved proxy's fat AABB is wider on every side by this part of its size. It also extends ahead
 * for this many more such moves, though never by more than its size. */
#define FAT_AABB_MARGIN 0.125f
#define FAT_AABB_MOVES_AHEAD 8.0f

/* A fat AABB that is this many times the size of its collider was made for a larger shape. */
#define FAT_AABB_LOOSEST 4.0f

/* The hash changes its cells when the size that would suit it differs by more than this factor. */
#define HASH_STALE_FACTOR 1.3

/* Each change of the broad phase then takes this many proxies over to the new cells. */
#define PROXIES_REHASHED_AT_ONCE 64u

/* With one overflowed entry for this many proxies, under 1% of their area is left to the R-tree. */
#define PROXIES_PER_HASH_OVERFLOW 32u

/* Up to this capacity, assertions validate the broad phase after every change. */
#define ALWAYS_VALIDATED_CAPACITY 64u

FH_INLINE bool proxy_is_inserted(const fh_broad_phase *broad_phase, uint32_t proxy) {
    return proxy < broad_phase->proxies_seen &&
           !fh_fat_aabb_is_empty(&broad_phase->fat_aabbs[proxy]);
}

/* ---- Validation ---- */

bool fh_broad_phase_is_valid(const fh_broad_phase *broad_phase) {
    const uint32_t capacity = broad_phase->capacity;
    const uint32_t count = broad_phase->proxies_seen;
    if (count > capacity || broad_phase->inserts_until_review == 0 ||
        broad_phase->hash.bucket_count > fh_spatial_hash_buckets_for(capacity)) {
        return false;
    }
    const float limit = FH_BROAD_PHASE_LIMIT;
    const fh_bounds range = {{-limit, -limit, -limit}, {limit, limit, limit}};
    uint32_t member_counts[FH_TREE_COUNT] = {0};
    for (uint32_t proxy = 0; proxy < count; proxy++) {
        member_counts[broad_phase->tree_of_proxy[proxy]] += proxy_is_inserted(broad_phase, proxy);
        if (!fh_fat_aabb_contains(&range, &broad_phase->fat_aabbs[proxy])) {
            return false;
        }
    }
    for (uint32_t i = 0; i < FH_TREE_COUNT; i++) {
        const fh_rtree *tree = &broad_phase->trees[i];
        if (tree->node_capacity != fh_rtree_nodes_for(capacity) ||
            !fh_rtree_is_valid(tree, broad_phase->fat_aabbs, count, member_counts[i])) {
            return false;
        }
    }
    return broad_phase->proxies_to_rehash <= count &&
           fh_spatial_hash_is_valid(&broad_phase->hash, broad_phase->fat_aabbs, count,
                                    fh_spatial_hash_buckets_for(capacity));
}

/* Validation costs in proportion to the capacity. In a large world it therefore runs a fixed share
 * of the capacity apart, which makes its cost for each change constant. */
FH_INLINE bool broad_phase_validation_is_due(const fh_broad_phase *broad_phase) {
    return broad_phase->capacity <= ALWAYS_VALIDATED_CAPACITY ||
           broad_phase->change_count % (broad_phase->capacity / 4) == 0;
}

/* ---- Keeping the spatial hash fit ---- */

/* Reviews come a fixed share of the proxies apart, so their cost for each insert is constant. The
 * capacity would not do, since far more may be reserved than is ever used. */
static uint32_t inserts_between_reviews(const fh_broad_phase *broad_phase) {
    return broad_phase->proxies_seen / 2 + 4;
}

/* Chooses the hash's cell size again, and starts a rehash if the present one is stale. */
static void review_hash_cell_size(fh_broad_phase *broad_phase) {
    fh_spatial_hash *hash = &broad_phase->hash;
    const double resolution =
        fh_spatial_hash_choose_resolution(hash, broad_phase->fat_aabbs, broad_phase->proxies_seen);
    if (broad_phase->proxies_to_rehash == 0 &&
        (resolution > HASH_STALE_FACTOR * hash->resolution ||
         HASH_STALE_FACTOR * resolution < hash->resolution)) {
        hash->resolution = resolution;
        broad_phase->proxies_to_rehash = broad_phase->proxies_seen;
    }
    broad_phase->inserts_until_review = inserts_between_reviews(broad_phase);
}

/* The hash starts in half of its buckets, which is enough for scattered proxies and spares the
 * cache. Proxies that abut soon need the rest. */
static void spread_hash_if_crowded(fh_broad_phase *broad_phase) {
    fh_spatial_hash *hash = &broad_phase->hash;
    if (hash->overflow_count > broad_phase->proxies_seen / PROXIES_PER_HASH_OVERFLOW &&
        hash->bucket_count < fh_spatial_hash_buckets_for(broad_phase->capacity) &&
        broad_phase->proxies_to_rehash == 0) {
        hash->bucket_count = fh_spatial_hash_buckets_for(broad_phase->capacity);
        broad_phase->proxies_to_rehash = broad_phase->proxies_seen;
    }
}

static void rehash_proxy(fh_broad_phase *broad_phase, uint32_t proxy) {
    if (proxy_is_inserted(broad_phase, proxy)) {
        fh_spatial_hash_remove(&broad_phase->hash, proxy, &broad_phase->fat_aabbs[proxy]);
        fh_spatial_hash_insert(&broad_phase->hash, proxy, &broad_phase->fat_aabbs[proxy]);
    }
}

/* A rehash is spread over many changes, so that none stalls. Queries look in the old cells and in
 * the new meanwhile. */
static void finish_broad_phase_change(fh_broad_phase *broad_phase) {
    for (uint32_t i = 0; i < PROXIES_REHASHED_AT_ONCE && broad_phase->proxies_to_rehash > 0; i++) {
        rehash_proxy(broad_phase, --broad_phase->proxies_to_rehash);
    }
    broad_phase->change_count++;
    FH_ASSERT(!broad_phase_validation_is_due(broad_phase) || fh_broad_phase_is_valid(broad_phase));
}

/* Fills new buckets all at once. */
static void rebuild_hash(fh_broad_phase *broad_phase) {
    fh_spatial_hash *hash = &broad_phase->hash;
    const uint32_t bucket_capacity = fh_spatial_hash_buckets_for(broad_phase->capacity);
    fh_spatial_hash_clear(hash, bucket_capacity);
    hash->bucket_count = bucket_capacity / 2;
    hash->resolution =
        fh_spatial_hash_choose_resolution(hash, broad_phase->fat_aabbs, broad_phase->proxies_seen);
    for (uint32_t proxy = 0; proxy < broad_phase->proxies_seen; proxy++) {
        if (proxy_is_inserted(broad_phase, proxy)) {
            fh_spatial_hash_insert(hash, proxy, &broad_phase->fat_aabbs[proxy]);
        }
    }
    broad_phase->proxies_to_rehash = 0;
    broad_phase->inserts_until_review = inserts_between_reviews(broad_phase);
}

/* ---- Memory ---- */

fh_broad_phase fh_broad_phase_empty(fh_up up) {
    fh_broad_phase empty = {.hash = {.side_axis = fh_side_axis(up), .resolution = 1.0}};
    glm_vec3_one(empty.trees[FH_MAIN_TREE].axis_weights);
    glm_vec3_one(empty.trees[FH_GRID_TREE].axis_weights);
    empty.trees[FH_GRID_TREE].axis_weights[fh_up_axis(up)] = 0.0f;
    return empty;
}

void fh_broad_phase_release(const fh_broad_phase *broad_phase, fh_heap *heap) {
    const uint32_t capacity = broad_phase->capacity;
    const uint32_t bucket_capacity = fh_spatial_hash_buckets_for(capacity);
    for (uint32_t i = 0; i < FH_TREE_COUNT; i++) {
        const fh_rtree *tree = &broad_phase->trees[i];
        fh_release(heap, tree->nodes, tree->node_capacity, sizeof(fh_rtree_node));
    }
    fh_release(heap, broad_phase->tree_of_proxy, capacity, sizeof(uint8_t));
    fh_release(heap, broad_phase->trees[0].leaf_of_proxy, capacity, sizeof(uint32_t));
    fh_release(heap, broad_phase->hash.buckets, bucket_capacity, sizeof(fh_hash_bucket));
    fh_release(heap, broad_phase->hash.members, capacity, sizeof(fh_hash_member));
    fh_release(heap, broad_phase->fat_aabbs, capacity, sizeof(fh_bounds));
}

bool fh_broad_phase_grow(fh_broad_phase *broad_phase, uint32_t capacity, fh_heap *heap,
                         fh_error *error) {
    FH_ASSERT(capacity > broad_phase->capacity && capacity >= 4);

    /* Allocate all the arrays, or none. */
    const uint32_t bucket_capacity = fh_spatial_hash_buckets_for(capacity);
    fh_broad_phase grown = *broad_phase;
    grown.capacity = capacity;
    uint32_t *leaf_of_proxy = fh_allocate(heap, capacity, sizeof(uint32_t), error);
    bool has_nodes = true;
    for (uint32_t i = 0; i < FH_TREE_COUNT; i++) {
        fh_rtree *tree = &grown.trees[i];
        tree->node_capacity = fh_rtree_nodes_for(capacity);
        tree->nodes = fh_allocate(heap, tree->node_capacity, sizeof(fh_rtree_node), error);
        tree->leaf_of_proxy = leaf_of_proxy;
        has_nodes = has_nodes && tree->nodes != NULL;
    }
    grown.tree_of_proxy = fh_allocate(heap, capacity, sizeof(uint8_t), error);
    grown.hash.buckets = fh_allocate(heap, bucket_capacity, sizeof(fh_hash_bucket), error);
    grown.hash.members = fh_allocate(heap, capacity, sizeof(fh_hash_member), error);
    grown.fat_aabbs = fh_allocate(heap, capacity, sizeof(fh_bounds), error);
    if (!has_nodes || leaf_of_proxy == NULL || grown.tree_of_proxy == NULL ||
        grown.hash.buckets == NULL || grown.hash.members == NULL || grown.fat_aabbs == NULL) {
        fh_broad_phase_release(&grown, heap);
        return false;
    }

    /* The R-trees and the fat AABBs refer to each other by index, so they are simply copied. */
    if (broad_phase->capacity == 0) {
        for (uint32_t i = 0; i < FH_TREE_COUNT; i++) {
            fh_rtree_clear(&grown.trees[i]);
        }
    } else {
        const uint32_t count = broad_phase->proxies_seen;
        for (uint32_t i = 0; i < FH_TREE_COUNT; i++) {
            const fh_rtree *tree = &broad_phase->trees[i];
            memcpy(grown.trees[i].nodes, tree->nodes, tree->used_nodes * sizeof(fh_rtree_node));
        }
        memcpy(leaf_of_proxy, broad_phase->trees[0].leaf_of_proxy, count * sizeof(uint32_t));
        memcpy(grown.tree_of_proxy, broad_phase->tree_of_proxy, count * sizeof(uint8_t));
        memcpy(grown.hash.members, broad_phase->hash.members, count * sizeof(fh_hash_member));
        memcpy(grown.fat_aabbs, broad_phase->fat_aabbs, count * sizeof(fh_bounds));
    }
    fh_broad_phase_release(broad_phase, heap);
    *broad_phase = grown;
    rebuild_hash(broad_phase);
    FH_ASSERT(fh_broad_phase_is_valid(broad_phase));
    return true;
}

/* ---- Inserting, removing and moving ---- */

static void add_proxy_to_indexes(fh_broad_phase *broad_phase, uint32_t proxy, fh_tree_index tree,
                                 const fh_bounds *fat_aabb) {
    FH_ASSERT(proxy < broad_phase->capacity && !fh_fat_aabb_is_empty(fat_aabb));
    broad_phase->fat_aabbs[proxy] = *fat_aabb;
    broad_phase->tree_of_proxy[proxy] = (uint8_t)tree;
    fh_rtree_insert(&broad_phase->trees[tree], proxy, fat_aabb);
    fh_spatial_hash_insert(&broad_phase->hash, proxy, fat_aabb);
}

static void remove_proxy_from_indexes(fh_broad_phase *broad_phase, uint32_t proxy) {
    FH_ASSERT(proxy_is_inserted(broad_phase, proxy));
    fh_rtree_remove(&broad_phase->trees[broad_phase->tree_of_proxy[proxy]], proxy);
    fh_spatial_hash_remove(&broad_phase->hash, proxy, &broad_phase->fat_aabbs[proxy]);
    broad_phase->fat_aabbs[proxy] = fh_bounds_empty();
}

/* Most colliders never move, so a new proxy's fat AABB is just its bounds. */
void fh_broad_phase_insert(fh_broad_phase *broad_phase, uint32_t proxy, fh_tree_index tree,
                           const fh_bounds *bounds, uint32_t layers, bool sensor) {
    FH_ASSERT(proxy <= broad_phase->proxies_seen && !proxy_is_inserted(broad_phase, proxy));
    broad_phase->proxies_seen += proxy == broad_phase->proxies_seen;
    broad_phase->hash.members[proxy] = (fh_hash_member){.layers = layers, .sensor = sensor};
    add_proxy_to_indexes(broad_phase, proxy, tree, bounds);
    if (--broad_phase->inserts_until_review == 0) {
        review_hash_cell_size(broad_phase);
    }
    spread_hash_if_crowded(broad_phase);
    finish_broad_phase_change(broad_phase);
}

void fh_broad_phase_remove(fh_broad_phase *broad_phase, uint32_t proxy) {
    remove_proxy_from_indexes(broad_phase, proxy);
    finish_broad_phase_change(broad_phase);
}

void fh_broad_phase_set_layers(fh_broad_phase *broad_phase, uint32_t proxy, uint32_t layers) {
    broad_phase->hash.members[proxy].layers = layers;
    rehash_proxy(broad_phase, proxy);
    finish_broad_phase_change(broad_phase);
}

/* The size of a proxy or a collider, wherever this file speaks of one. A grid's height is no part
 * of it. */
static float longest_aabb_side(const fh_rtree *tree, const fh_bounds *box) {
    float longest = 0.0f;
    for (uint32_t axis = 0; axis < 3; axis++) {
        longest = glm_max(longest, (box->max[axis] - box->min[axis]) * tree->axis_weights[axis]);
    }
    return longest;
}

static fh_bounds fat_aabb_after_move(const fh_bounds *new_bounds, float size,
                                     const float displacement[3]) {
    const float margin = FAT_AABB_MARGIN * size;
    fh_bounds fat_aabb;
    for (uint32_t axis = 0; axis < 3; axis++) {
        if (fabsf(displacement[axis]) > size) {
            /* So long a jump is a teleport, which says nothing of any move to come. */
            return *new_bounds;
        }
        const float ahead = glm_clamp(FAT_AABB_MOVES_AHEAD * displacement[axis], -size, size);
        fat_aabb.min[axis] = new_bounds->min[axis] - margin + glm_min(ahead, 0.0f);
        fat_aabb.max[axis] = new_bounds->max[axis] + margin + glm_max(ahead, 0.0f);
    }
    return fat_aabb;
}

void fh_broad_phase_move(fh_broad_phase *broad_phase, uint32_t proxy, fh_tree_index tree,
                         const fh_bounds *new_bounds, const float displacement[3]) {
    const fh_bounds *fat_aabb = &broad_phase->fat_aabbs[proxy];
    FH_ASSERT(proxy_is_inserted(broad_phase, proxy));
    const float size = longest_aabb_side(&broad_phase->trees[tree], new_bounds);
    const bool has_shrunk =
        longest_aabb_side(&broad_phase->trees[tree], fat_aabb) > FAT_AABB_LOOSEST * size;
    if (!fh_fat_aabb_contains(fat_aabb, new_bounds) || has_shrunk ||
        broad_phase->tree_of_proxy[proxy] != tree) {
        const fh_bounds new_fat_aabb = fat_aabb_after_move(new_bounds, size, displacement);
        FH_ASSERT(fh_fat_aabb_contains(&new_fat_aabb, new_bounds));
        remove_proxy_from_indexes(broad_phase, proxy);
        add_proxy_to_indexes(broad_phase, proxy, tree, &new_fat_aabb);
        finish_broad_phase_change(broad_phase);
    }
}
