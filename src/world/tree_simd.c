/* Searching the tree, a node's eight boxes at a time. */
#include "world/tree.h"

#include "base/lanes.h"

/* Each level on the way down leaves at most all of a node's children but one waiting. */
enum { STACK_SIZE = (FH_TREE_WIDTH - 1) * FH_TREE_MAX_LEVELS + 1 };

/* Covers the roundings in a distance to a plane: a difference, a reciprocal and their product. */
#define DISTANCE_ERROR (4.0 * (double)FLT_EPSILON)

/* A path that is parallel to a slab, or nearly, is given this distance for each unit across it. It
 * is widened by MIN_MARGIN, so a path within the slab still stays there for longer than any world
 * is wide. */
#define MAX_SLOWNESS 1e30
#define MIN_MARGIN 1e-15

FH_INLINE uint32_t lanes_in_use(const fh_tree_node *node) {
    return (1u << node->count) - 1u;
}

FH_INLINE uint32_t overlap_on(const fh_tree_node *node, const fh_box *box, uint32_t axis) {
    return fh_f8_less_equal(fh_f8_load(node->min[axis]), fh_f8_splat(box->max[axis])) &
           fh_f8_less_equal(fh_f8_splat(box->min[axis]), fh_f8_load(node->max[axis]));
}

bool FH_KERNEL(fh_tree_overlap)(const fh_tree *tree, const fh_box *box, fh_item_visitor *visit,
                                void *context) {
    uint32_t stack[STACK_SIZE];
    uint32_t waiting = 0;
    stack[waiting++] = tree->root;
    while (waiting > 0) {
        const fh_tree_node *node = &tree->nodes[stack[--waiting]];
        uint32_t lanes = overlap_on(node, box, 0) & overlap_on(node, box, 1) &
                         overlap_on(node, box, 2) & lanes_in_use(node);
        for (; lanes != 0; lanes &= lanes - 1) {
            const uint32_t child = node->children[fh_lowest_bit(lanes)];
            if (node->level > 0) {
                stack[waiting++] = child;
            } else if (!visit(context, child)) {
                return false;
            }
        }
    }
    return true;
}

/* A path on one axis, rounded so that it enters each slab early and leaves it late. */
typedef struct slab_path {
    float front, back;        /* the moving box's leading and trailing sides */
    float to_enter, to_leave; /* distance for each unit along the axis */
    bool backward;
} slab_path;

FH_INLINE slab_path slab_path_of(float low, float high, double run) {
    const bool backward = run < 0.0;
    const double slowness = (backward ? -1.0 : 1.0) / fh_max(fabs(run), 1.0 / MAX_SLOWNESS);
    return (slab_path){backward ? low : high, backward ? high : low,
                       (float)(slowness * (1.0 - DISTANCE_ERROR)),
                       (float)(slowness * (1.0 + DISTANCE_ERROR)), backward};
}

FH_INLINE fh_f8 distances_to(const float *planes, float start, float slowness) {
    return fh_f8_mul(fh_f8_sub(fh_f8_load(planes), fh_f8_splat(start)), fh_f8_splat(slowness));
}

/* The lanes that the path touches within limit, and the distances at which it first does. */
FH_INLINE uint32_t lanes_on_path(const fh_tree_node *node, const slab_path slabs[3], float limit,
                                 float distances[FH_TREE_WIDTH]) {
    fh_f8 enter = fh_f8_splat(0.0f);
    fh_f8 leave = fh_f8_splat(limit);
    for (uint32_t axis = 0; axis < 3; axis++) {
        const slab_path *slab = &slabs[axis];
        const float *first = slab->backward ? node->max[axis] : node->min[axis];
        const float *last = slab->backward ? node->min[axis] : node->max[axis];
        enter = fh_f8_max(enter, distances_to(first, slab->front, slab->to_enter));
        leave = fh_f8_min(leave, distances_to(last, slab->back, slab->to_leave));
    }
    fh_f8_store(distances, enter);
    return fh_f8_less_equal(enter, leave) & lanes_in_use(node);
}

/* A node or an item that the path touches. */
typedef struct pending {
    float distance;
    uint32_t child; /* with IS_ITEM set for an item */
} pending;

#define IS_ITEM 0x80000000u

/* Pushes a node's touched children with the nearest on top, and returns the new top. */
FH_INLINE pending *push_children(const fh_tree_node *node, const slab_path slabs[3], float limit,
                                 pending *const bottom) {
    float distances[FH_TREE_WIDTH];
    pending *top = bottom;
    uint32_t lanes = lanes_on_path(node, slabs, limit, distances);
    for (; lanes != 0; lanes &= lanes - 1) {
        const uint32_t lane = fh_lowest_bit(lanes);
        pending *place = top++;
        for (; place > bottom && place[-1].distance < distances[lane]; place--) {
            *place = place[-1];
        }
        *place =
            (pending){distances[lane], node->children[lane] | (node->level == 0 ? IS_ITEM : 0)};
    }
    return top;
}

bool FH_KERNEL(fh_tree_cast)(const fh_tree *tree, const fh_tree_path *path, fh_item_visitor *visit,
                             void *context) {
    const fh_box start = fh_box_around(path->a, path->b, path->margin + MIN_MARGIN);
    const slab_path slabs[3] = {slab_path_of(start.min[0], start.max[0], path->direction.x),
                                slab_path_of(start.min[1], start.max[1], path->direction.y),
                                slab_path_of(start.min[2], start.max[2], path->direction.z)};
    float limit = fh_float_above(*path->max_distance);
    pending stack[STACK_SIZE];
    pending *top = stack;
    *top++ = (pending){0.0f, tree->root};
    while (top > stack) {
        const pending next = *--top;
        if (next.distance > limit) {
            continue;
        }
        if ((next.child & IS_ITEM) == 0) {
            top = push_children(&tree->nodes[next.child], slabs, limit, top);
        } else if (visit(context, next.child & ~IS_ITEM)) {
            limit = fh_float_above(*path->max_distance);
        } else {
            return false;
        }
    }
    return true;
}
