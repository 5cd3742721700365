/* The broad phase knows roughly where the enabled colliders are. It only rules colliders out, so no
 * answer depends on its shape or its history.
 *
 * It stands for each collider by a proxy: a small number with a fat AABB, which holds the
 * collider's bounds. Once a collider has moved, its fat AABB is wider than its bounds, so that most
 * further moves change nothing here. The same fat AABBs are kept in two indexes. The R-tree serves
 * rays, sweeps and overlaps, and the spatial hash serves ground queries.
 *
 * A grid's fat AABB holds whatever an edit may make of it, so it is as tall as the world. Such
 * boxes would spoil the tree for all the others, and so grids have an R-tree of their own, which is
 * shaped by widths alone. */
#ifndef FH_WORLD_BROAD_PHASE_H
#define FH_WORLD_BROAD_PHASE_H

#include "base/core.h"
#include "world/rtree.h"
#include "world/spatial_hash.h"

/* In the order of a search. Terrain comes first, since a hit on it shortens most casts. */
typedef enum fh_tree_index { FH_GRID_TREE, FH_MAIN_TREE, FH_TREE_COUNT } fh_tree_index;

typedef struct fh_broad_phase {
    fh_rtree trees[FH_TREE_COUNT]; /* which share one leaf_of_proxy */
    uint8_t *tree_of_proxy;
    fh_spatial_hash hash;
    fh_bounds *fat_aabbs;          /* by proxy; empty for one that is not inserted now */
    uint32_t capacity;             /* every proxy is below this */
    uint32_t proxies_seen;         /* one more than the highest that was ever inserted */
    uint32_t inserts_until_review; /* of the hash's cell size */
    uint32_t proxies_to_rehash;    /* those below this may still be in the hash's former cells */
    uint32_t change_count;         /* paces the validator; it may wrap */
} fh_broad_phase;

/* A broad phase with a capacity of 0, which must grow before any other use but release. */
fh_broad_phase fh_broad_phase_empty(fh_up up);

/* Raises the capacity. Nothing else here allocates, and a failure changes nothing. */
bool fh_broad_phase_grow(fh_broad_phase *broad_phase, uint32_t capacity, fh_heap *heap,
                         fh_error *error);
void fh_broad_phase_release(const fh_broad_phase *broad_phase, fh_heap *heap);

/* The proxy is either one that was removed, or the lowest that was never inserted. */
void fh_broad_phase_insert(fh_broad_phase *broad_phase, uint32_t proxy, fh_tree_index tree,
                           const fh_bounds *bounds, uint32_t layers, bool sensor);
void fh_broad_phase_remove(fh_broad_phase *broad_phase, uint32_t proxy);
void fh_broad_phase_set_layers(fh_broad_phase *broad_phase, uint32_t proxy, uint32_t layers);

/* displacement is how far the collider has just gone, which predicts where it goes next. The
 * proxy may change trees. */
void fh_broad_phase_move(fh_broad_phase *broad_phase, uint32_t proxy, fh_tree_index tree,
                         const fh_bounds *new_bounds, const float displacement[3]);

/* Whether both indexes are well formed and hold just the fat AABBs. It is meant for assertions, and
 * takes time in proportion to the capacity. */
bool fh_broad_phase_is_valid(const fh_broad_phase *broad_phase);

#endif
