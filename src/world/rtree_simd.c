/* Searching the R-tree, whose terms rtree.h defines. The searches go depth first with a stack, and
 * test a node's eight boxes at once with the node tests that a mesh's BVH uses. A test gives a mask
 * with one bit for each entry that passes. */
#include "world/rtree.h"

#include "geometry/bvh_node.h"

/* Each level on the way down leaves at most all but one of a node's children on the stack. */
#define RTREE_STACK_SIZE ((FH_NODE_WIDTH - 1) * FH_RTREE_MAX_LEVELS + 1)

FH_INLINE uint32_t rtree_entry_mask(const fh_rtree_node *node) {
    return (1u << node->count) - 1u;
}

/* ---- Everything in a box ---- */

bool FH_KERNEL(fh_rtree_overlap)(const fh_rtree *tree, const fh_bounds *bounds,
                                 fh_proxy_visitor *visit, void *context) {
    uint32_t stack[RTREE_STACK_SIZE];
    uint32_t stack_count = 0;
    stack[stack_count++] = tree->root;
    while (stack_count > 0) {
        const fh_rtree_node *node = &tree->nodes[stack[--stack_count]];
        uint32_t mask = fh_node_in_bounds(bounds, &node->entries) & rtree_entry_mask(node);
        for (; mask != 0; mask &= mask - 1) {
            const uint32_t child = node->entries.children[fh_lowest_bit(mask)];
            if (node->level > 0) {
                FH_ASSERT(stack_count < RTREE_STACK_SIZE);
                stack[stack_count++] = child;
            } else if (!visit(context, child)) {
                return false;
            }
        }
    }
    return true;
}

/* ---- Nearest first, under a shrinking limit ---- */

/* A node or a proxy that the sweep touches, and the distance at which it enters that one's box. */
typedef struct rtree_pending {
    float distance;
    uint32_t child; /* with RTREE_PROXY_FLAG set for a proxy */
} rtree_pending;

#define RTREE_PROXY_FLAG 0x80000000u
_Static_assert(FH_MAX_COLLIDERS <= RTREE_PROXY_FLAG, "no proxy or node has the flag's bit");

/* Pushes the children in the mask, sorted so that the nearest is on top. Returns the new
 * top of the stack. */
FH_INLINE rtree_pending *rtree_push_children(const fh_rtree_node *node, uint32_t mask,
                                             const float *distances, rtree_pending *const old_top,
                                             const rtree_pending *stack_end) {
    const uint32_t flag = node->level == 0 ? RTREE_PROXY_FLAG : 0;
    rtree_pending *top = old_top;
    for (mask &= rtree_entry_mask(node); mask != 0; mask &= mask - 1) {
        const uint32_t lane = fh_lowest_bit(mask);
        FH_ASSERT(top < stack_end);
        rtree_pending *hole = top++;
        for (; hole > old_top && hole[-1].distance < distances[lane]; hole--) {
            *hole = hole[-1];
        }
        *hole = (rtree_pending){distances[lane], node->entries.children[lane] | flag};
    }
    return top;
}

bool FH_KERNEL(fh_rtree_cast)(const fh_rtree *tree, const fh_rtree_sweep *sweep,
                              fh_proxy_visitor *visit, void *context) {
    const fh_dcapsule *capsule = &sweep->capsule;
    const double greatest_extent =
        fh_max(fh_magnitude(capsule->a), fh_magnitude(capsule->b)) + (double)FH_BROAD_PHASE_LIMIT;
    fh_slabs slabs;
    fh_aim_slabs(&slabs, capsule, sweep->direction, greatest_extent, *sweep->max_distance);

    rtree_pending stack[RTREE_STACK_SIZE];
    rtree_pending *top = stack;
    *top++ = (rtree_pending){0.0f, tree->root};
    while (top > stack) {
        const rtree_pending next = *--top;
        if (next.distance > slabs.limit) {
            continue; /* A hit has shortened the sweep since this was pushed. */
        }
        if ((next.child & RTREE_PROXY_FLAG) == 0) {
            const fh_rtree_node *node = &tree->nodes[next.child];
            float distances[FH_NODE_WIDTH];
            const uint32_t mask = fh_node_in_slabs(&slabs, &node->entries, distances);
            top = rtree_push_children(node, mask, distances, top, stack + RTREE_STACK_SIZE);
        } else if (visit(context, next.child & ~RTREE_PROXY_FLAG)) {
            fh_limit_slabs(&slabs, *sweep->max_distance);
        } else {
            return false;
        }
    }
    return true;
}

bool FH_KERNEL(fh_rtree_cast_oblique)(const fh_rtree *tree, const fh_oblique_slabs *slabs,
                                      fh_proxy_visitor *visit, void *context) {
    rtree_pending stack[RTREE_STACK_SIZE];
    rtree_pending *top = stack;
    *top++ = (rtree_pending){0.0f, tree->root};
    while (top > stack) {
        const rtree_pending next = *--top;
        if (next.distance > fh_oblique_limit(slabs)) {
            continue;
        }
        if ((next.child & RTREE_PROXY_FLAG) == 0) {
            const fh_rtree_node *node = &tree->nodes[next.child];
            float distances[FH_NODE_WIDTH];
            const uint32_t mask = fh_node_in_oblique_slabs(slabs, &node->entries, distances);
            top = rtree_push_children(node, mask, distances, top, stack + RTREE_STACK_SIZE);
        } else if (!visit(context, next.child & ~RTREE_PROXY_FLAG)) {
            return false;
        }
    }
    return true;
}
