/* A balanced tree of boxes, eight to a node: an R-tree (Guttman, R-Trees: A Dynamic Index Structure
 * for Spatial Searching, 1984). Every item is at the same depth, whatever the boxes and their
 * order, so a change costs log n and a search needs a small fixed stack. */
#ifndef FH_WORLD_TREE_H
#define FH_WORLD_TREE_H

#include "base/core.h"
#include "geometry/bvh_node.h"
#include "geometry/shapes.h"

/* No box in the tree or in the columns has a larger coordinate. */
#define FH_BROAD_PHASE_LIMIT (4.0f * FH_MAX_COORDINATE)

/* Of every node but the root. */
#define FH_RTREE_MIN_FILL 3u

/* One more level would need 2 * 3^15 items, and a world holds fewer. */
#define FH_RTREE_MAX_LEVELS 15u

typedef struct fh_rtree_node {
    fh_bvh_node lanes; /* the children are items at level 0, and otherwise nodes */
    uint32_t count;    /* of the lanes in use, which come first */
    uint32_t level;
    uint32_t parent;     /* of a free node, the next free one */
    uint32_t padding[5]; /* to whole cache lines */
} fh_rtree_node;

/* Items are small numbers. The arrays are the owner's, who may move them to larger ones. */
typedef struct fh_rtree {
    fh_rtree_node *nodes; /* room for fh_rtree_nodes_for(items) */
    uint32_t *leaves;     /* the node that holds each item */
    uint32_t root;
    uint32_t used; /* nodes that were ever in use */
    uint32_t free;
} fh_rtree;

/* A third of the items, a ninth, and so on, and the root. With these no change can fail. */
FH_INLINE size_t fh_rtree_nodes_for(size_t items) {
    return items / (FH_RTREE_MIN_FILL - 1) + 1;
}

/* Makes the tree empty, once it has its arrays. */
void fh_rtree_clear(fh_rtree *tree);
void fh_rtree_insert(fh_rtree *tree, uint32_t item, const fh_bounds *box);
void fh_rtree_remove(fh_rtree *tree, uint32_t item);

/* Of all items; empty if there are none. */
fh_bounds fh_rtree_bounds(const fh_rtree *tree);

/* A visitor returns false to stop, and then so does the search. The order of a search follows the
 * tree's history, so no answer may depend on it. */
typedef bool fh_item_visitor(void *context, uint32_t item);

/* Each item whose box touches the given one. */
FH_DECLARE_KERNEL(bool, fh_rtree_overlap, const fh_rtree *tree, const fh_bounds *box,
                  fh_item_visitor *visit, void *context);

/* A capsule on a straight move. A ray is one of no size. */
typedef struct fh_rtree_path {
    fh_dcapsule capsule;
    fh_dvec direction;          /* unit */
    const double *max_distance; /* which the visitor may shorten */
} fh_rtree_path;

/* At least each item whose box the capsule touches, the nearer ones first as a rule. */
FH_DECLARE_KERNEL(bool, fh_rtree_cast, const fh_rtree *tree, const fh_rtree_path *path,
                  fh_item_visitor *visit, void *context);

#endif
