/* An R-tree over the broad phase's proxies, with up to eight entries in a node (Guttman, R-Trees: A
 * Dynamic Index Structure for Spatial Searching, 1984).
 *
 * An entry is a box and a child. In a leaf, which is a node at level 0, the child is a proxy and
 * the box is its fat AABB. At any higher level the child is a node one level down, and the box is
 * the bounds of that node's entries. Every leaf is at the same depth, whatever the boxes and their
 * order, so a change costs log n and a search needs only a small fixed stack. */
#ifndef FH_WORLD_RTREE_H
#define FH_WORLD_RTREE_H

#include "base/core.h"
#include "geometry/bvh_node.h"
#include "geometry/oblique.h"
#include "geometry/shapes.h"

#include <foothold/world.h>

/* No fat AABB has a larger coordinate, in this index or in the spatial hash. */
#define FH_BROAD_PHASE_LIMIT (4.0f * FH_MAX_COORDINATE)

/* A proxy that is not inserted has the inverted box of fh_bounds_empty. */
FH_INLINE bool fh_fat_aabb_is_empty(const fh_bounds *fat_aabb) {
    return fat_aabb->min[0] > fat_aabb->max[0];
}

FH_INLINE bool fh_fat_aabb_contains(const fh_bounds *outer, const fh_bounds *inner) {
    return outer->min[0] <= inner->min[0] && outer->min[1] <= inner->min[1] &&
           outer->min[2] <= inner->min[2] && outer->max[0] >= inner->max[0] &&
           outer->max[1] >= inner->max[1] && outer->max[2] >= inner->max[2];
}

/* Every node but the root has at least this many entries. */
#define FH_RTREE_MIN_FILL 3u

#define FH_RTREE_MAX_LEVELS 15u
_Static_assert(FH_RTREE_MIN_FILL >= 3 && FH_MAX_COLLIDERS < 2 * 14348907u,
               "one more level would need 2 * 3^15 proxies, and a world holds fewer");

typedef struct fh_rtree_node {
    fh_bvh_node entries; /* one in each lane; those in use come first, and the rest are empty */
    uint32_t count;      /* of the entries in use */
    uint32_t level;
    uint32_t parent; /* in a free node, the next free one */
    uint32_t padding[5];
} fh_rtree_node;

_Static_assert(sizeof(fh_rtree_node) % FH_ALIGNMENT == 0, "a node fills whole cache lines");

/* The arrays belong to the broad phase, which may move them to larger ones. */
typedef struct fh_rtree {
    fh_rtree_node *nodes;
    uint32_t *leaf_of_proxy; /* the node that holds each proxy */
    uint32_t root;
    uint32_t used_nodes; /* how many have ever been in the tree */
    uint32_t first_free; /* of those that are not in it now */
    uint32_t node_capacity;
    float axis_weights[3]; /* 1, or 0 for an axis whose sizes are to have no say in the shape */
} fh_rtree;

/* The leaves are at most a third as many as the proxies, their parents a ninth, and so on up to the
 * root. With this many nodes no change can fail. */
FH_INLINE uint32_t fh_rtree_nodes_for(uint32_t proxy_count) {
    return proxy_count / (FH_RTREE_MIN_FILL - 1) + 1;
}

/* ---- Changing the tree (rtree.c) ---- */

/* Makes the tree empty, once it has its arrays. */
void fh_rtree_clear(fh_rtree *tree);
void fh_rtree_insert(fh_rtree *tree, uint32_t proxy, const fh_bounds *fat_aabb);
void fh_rtree_remove(fh_rtree *tree, uint32_t proxy);

/* The bounds of all the proxies, which are empty if there are none. */
fh_bounds fh_rtree_bounds(const fh_rtree *tree);

FH_INLINE bool fh_rtree_is_empty(const fh_rtree *tree) {
    return tree->nodes[tree->root].count == 0;
}

/* Whether the tree is well formed, and holds member_count proxies under their fat AABBs. */
bool fh_rtree_is_valid(const fh_rtree *tree, const fh_bounds *fat_aabbs, uint32_t proxy_count,
                       uint32_t member_count);

/* ---- Searching the tree (rtree_simd.c) ---- */

/* A visitor returns false to stop the search, which then returns false too. The order of a search
 * follows the tree's history, so no answer may depend on it. */
typedef bool fh_proxy_visitor(void *context, uint32_t proxy);

/* Visits each proxy whose fat AABB touches the bounds. */
FH_DECLARE_KERNEL(bool, fh_rtree_overlap, const fh_rtree *tree, const fh_bounds *bounds,
                  fh_proxy_visitor *visit, void *context);

/* A capsule that moves in a straight line. A ray is a capsule of no size. */
typedef struct fh_rtree_sweep {
    fh_dcapsule capsule;
    fh_dvec direction;          /* unit */
    const double *max_distance; /* which the visitor may shorten */
} fh_rtree_sweep;

/* Visits at least each proxy whose fat AABB the sweep touches, the nearer ones first as a rule. */
FH_DECLARE_KERNEL(bool, fh_rtree_cast, const fh_rtree *tree, const fh_rtree_sweep *sweep,
                  fh_proxy_visitor *visit, void *context);

/* The same for an oblique shape. */
FH_DECLARE_KERNEL(bool, fh_rtree_cast_oblique, const fh_rtree *tree, const fh_oblique_slabs *slabs,
                  fh_proxy_visitor *visit, void *context);

#endif
