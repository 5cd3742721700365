/* Searching the tree, with the node tests that a mesh's tree uses. */
#include "world/rtree.h"

#include "geometry/bvh_node.h"

/* Each level on the way down leaves at most all of a node's children but one waiting. */
#define MAX_WAITING ((FH_NODE_WIDTH - 1) * FH_RTREE_MAX_LEVELS + 1)

FH_INLINE uint32_t lanes_in_use(const fh_rtree_node *node) {
    return (1u << node->count) - 1u;
}

bool FH_KERNEL(fh_rtree_overlap)(const fh_rtree *tree, const fh_bounds *box, fh_item_visitor *visit,
                                 void *context) {
    uint32_t waiting[MAX_WAITING];
    uint32_t count = 0;
    waiting[count++] = tree->root;
    while (count > 0) {
        const fh_rtree_node *node = &tree->nodes[waiting[--count]];
        uint32_t lanes = fh_node_in_bounds(box, &node->lanes, NULL) & lanes_in_use(node);
        for (; lanes != 0; lanes &= lanes - 1) {
            const uint32_t child = node->lanes.children[fh_lowest_bit(lanes)];
            if (node->level > 0) {
                waiting[count++] = child;
            } else if (!visit(context, child)) {
                return false;
            }
        }
    }
    return true;
}

/* A node or an item that the path touches. */
typedef struct pending {
    float distance;
    uint32_t child; /* with IS_ITEM set for an item */
} pending;

#define IS_ITEM 0x80000000u

/* Pushes a node's touched children with the nearest on top, and returns the new top. */
FH_INLINE pending *push_children(const fh_rtree_node *node, const fh_slabs *slabs,
                                 pending *const bottom) {
    const uint32_t kind = node->level == 0 ? IS_ITEM : 0;
    float distances[FH_NODE_WIDTH];
    pending *top = bottom;
    uint32_t lanes = fh_node_in_slabs(slabs, &node->lanes, distances) & lanes_in_use(node);
    for (; lanes != 0; lanes &= lanes - 1) {
        const uint32_t lane = fh_lowest_bit(lanes);
        pending *place = top++;
        for (; place > bottom && place[-1].distance < distances[lane]; place--) {
            *place = place[-1];
        }
        *place = (pending){distances[lane], node->lanes.children[lane] | kind};
    }
    return top;
}

bool FH_KERNEL(fh_rtree_cast)(const fh_rtree *tree, const fh_rtree_path *path,
                              fh_item_visitor *visit, void *context) {
    fh_slabs slabs;
    const double span = fh_max(fh_magnitude(path->capsule.a), fh_magnitude(path->capsule.b)) +
                        (double)FH_BROAD_PHASE_LIMIT;
    fh_aim_slabs(&slabs, &path->capsule, path->direction, span, *path->max_distance);
    pending waiting[MAX_WAITING];
    pending *top = waiting;
    *top++ = (pending){0.0f, tree->root};
    while (top > waiting) {
        const pending next = *--top;
        if (next.distance > slabs.limit) {
            continue;
        }
        if ((next.child & IS_ITEM) == 0) {
            top = push_children(&tree->nodes[next.child], &slabs, top);
        } else if (visit(context, next.child & ~IS_ITEM)) {
            fh_limit_slabs(&slabs, *path->max_distance);
        } else {
            return false;
        }
    }
    return true;
}
