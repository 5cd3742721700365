/* Building a soup's eight-wide BVH (stage 3 of the build).
 *
 * Ylitie, Karras and Laine, Efficient Incoherent Ray Traversal on GPUs Through Compressed Wide
 * BVHs, 2017.
 *
 * An item is the bounds of one quad. The items are first split into a binary tree, down to packets
 * of one or two quads; bvh_split_simd.c chooses the splits. An inner node of that tree is a branch.
 * On the way back up, dynamic programming finds the cheapest way for each branch to fill any number
 * of a wide node's lanes. The binary tree is then collapsed into wide nodes by those choices. */
#include "mesh/soup/soup_build.h"

/* Below this depth ranges are split in the middle, which takes the most quads that a mesh can have
 * to packets in 26 more levels. */
#define BVH_MAX_SAH_DEPTH (FH_MAX_TREE_DEPTH - 27u)

/* The time of a visit to a node, to a leaf of one packet and to a leaf of two. The last is the time
 * that saving a node's memory is worth. */
#define BVH_NODE_COST 4u
#define BVH_PACKET_COST 4u
#define BVH_FULL_LEAF_COST 6u
#define BVH_NODE_MEMORY_COST 64u

/* A subtree of the binary tree is an fh_bvh_item whose index is encoded as a node's child is: it
 * names a leaf, or with kind 0 a branch. */
typedef struct bvh_branch {
    fh_bvh_item parts[2];
    uint32_t leaf; /* the leaf that the branch becomes in one lane, or 0 if it becomes a node */
    /* Given so many lanes, how many go to the first part; 0 if the branch is better left whole. */
    uint8_t lanes_for_first[FH_NODE_WIDTH + 1];
} bvh_branch;

/* The least cost of a subtree that may fill up to so many lanes of its parent, from 1 on. */
typedef struct bvh_costs {
    uint64_t in_lanes[FH_NODE_WIDTH];
} bvh_costs;

typedef struct bvh_builder {
    fh_bvh_item *items;
    bvh_branch *branches;
    fh_bvh_node *nodes; /* NULL while the nodes are only being counted */
    uint32_t item_count, branch_count, node_count;
    double quads_per_area;
} bvh_builder;

/* Items. */

FH_INLINE fh_bounds bvh_item_bounds(const fh_bvh_item *item) {
    return (fh_bounds){{item->min[0], item->min[1], item->min[2]},
                       {-item->negated_max[0], -item->negated_max[1], -item->negated_max[2]}};
}

FH_INLINE fh_f4 input_vertex_lanes(const fh_input_triangle *triangle, uint32_t vertex) {
    const fh_vec3 point = fh_input_vertex(triangle, vertex);
    return fh_f4_set(point.x, point.y, point.z, 0.0f);
}

FH_INLINE void set_bvh_item(const fh_soup_input *input, uint32_t first, uint32_t second,
                            fh_bvh_item *item) {
    const fh_input_triangle triangles[2] = {fh_input_triangle_at(input, first),
                                            fh_input_triangle_at(input, second)};
    fh_f4 min = input_vertex_lanes(&triangles[0], 0);
    fh_f4 max = min;
    for (uint32_t i = 1; i < 6; i++) {
        min = fh_f4_min(min, input_vertex_lanes(&triangles[i / 3], i % 3));
        max = fh_f4_max(max, input_vertex_lanes(&triangles[i / 3], i % 3));
    }
    /* Adding to 0 leaves no -0, which instruction sets order differently. */
    const fh_f4 zero = fh_f4_splat(0.0f);
    const fh_f4 lanes[2] = {fh_f4_add(zero, min), fh_f4_sub(zero, max)};
    memcpy(item, lanes, sizeof *item);
    item->index = first;
}

/* Makes an item for each quad that is not degenerate, and returns the bounds of all the quads. */
static fh_bounds make_bvh_items(const fh_soup_input *input, const fh_quad_pairing *pairing,
                                fh_bvh_item *items) {
    fh_bounds bounds = fh_bounds_empty();
    for (uint32_t triangle = 0; triangle < input->triangle_count; triangle++) {
        const uint32_t partner = pairing->partners[triangle];
        if (partner < triangle) {
            continue;
        }
        fh_bvh_item degenerate;
        fh_bvh_item *item = partner == FH_PARTNER_DEGENERATE ? &degenerate : items++;
        set_bvh_item(input, triangle, partner < FH_PARTNER_DEGENERATE ? partner : triangle, item);
        bounds = fh_bounds_merge(bounds, bvh_item_bounds(item));
    }
    return bounds;
}

static fh_bvh_range bvh_range_of(const fh_bvh_item *items, uint32_t first, uint32_t count) {
    fh_bounds all = fh_bounds_empty();
    for (uint32_t i = first; i < first + count; i++) {
        all = fh_bounds_merge(all, bvh_item_bounds(&items[i]));
    }
    const fh_bvh_item bounds = {.min = {all.min[0], all.min[1], all.min[2]},
                                .negated_max = {-all.max[0], -all.max[1], -all.max[2]}};
    return (fh_bvh_range){bounds, first, count};
}

void fh_bvh_split_middle(const fh_bvh_item *items, const fh_bvh_range *range,
                         fh_bvh_range parts[2]) {
    const uint32_t middle = range->count / 2;
    parts[0] = bvh_range_of(items, range->first, middle);
    parts[1] = bvh_range_of(items, range->first + middle, range->count - middle);
}

/* The binary tree, and its costs. */

/* How often a range's bounds are entered: by long rays as their area says, and by queries that
 * start near a triangle as the count does. */
static uint64_t expected_bvh_visits(const bvh_builder *builder, const fh_bvh_range *range) {
    return (uint64_t)(int64_t)(fh_bvh_area(&range->bounds) * builder->quads_per_area) +
           range->count;
}

/* Returns the cost of the cheapest way to share some lanes between two parts. Each way is noted in
 * its cost's low bits, so that a minimum keeps it. */
FH_INLINE uint64_t share_node_lanes(const bvh_costs parts[2], uint32_t lanes, uint8_t *for_first) {
    uint64_t least = UINT64_MAX;
    for (uint32_t first = 1; first < lanes; first++) {
        const uint64_t cost =
            (parts[0].in_lanes[first] + parts[1].in_lanes[lanes - first]) * FH_NODE_WIDTH + first;
        least = cost < least ? cost : least;
    }
    *for_first = (uint8_t)(least % FH_NODE_WIDTH);
    return least / FH_NODE_WIDTH;
}

/* For each number of lanes, chooses between keeping the branch whole and opening it. */
static void choose_branch_lanes(uint64_t visits, const bvh_costs parts[2], bvh_branch *branch,
                                bvh_costs *costs) {
    uint8_t *for_first = branch->lanes_for_first;
    const uint64_t as_node = BVH_NODE_COST * visits + BVH_NODE_MEMORY_COST +
                             share_node_lanes(parts, FH_NODE_WIDTH, &for_first[FH_NODE_WIDTH]);
    const uint64_t whole = branch->leaf != 0 ? BVH_FULL_LEAF_COST * visits : as_node;
    costs->in_lanes[1] = whole;
    for_first[1] = 0;
    for (uint32_t lanes = 2; lanes < FH_NODE_WIDTH; lanes++) {
        const uint64_t opened = share_node_lanes(parts, lanes, &for_first[lanes]);
        costs->in_lanes[lanes] = opened < whole ? opened : whole;
        for_first[lanes] = (uint8_t)(for_first[lanes] * (opened < whole));
    }
}

/* Splits a range down to packets. Returns its subtree, and fills in that subtree's costs. */
// NOLINTNEXTLINE(misc-no-recursion): at most FH_MAX_TREE_DEPTH deep
static fh_bvh_item build_binary_tree(bvh_builder *builder, const fh_bvh_range *range,
                                     uint32_t depth, bvh_costs *costs) {
    FH_ASSERT(range->count > 0 && depth <= FH_MAX_TREE_DEPTH);
    fh_bvh_item subtree = range->bounds;
    const uint32_t leaf = range->first << FH_CHILD_SHIFT | range->count;
    if (range->count <= 2) {
        for (uint32_t lanes = 1; lanes < FH_NODE_WIDTH; lanes++) {
            costs->in_lanes[lanes] = BVH_PACKET_COST * expected_bvh_visits(builder, range);
        }
        subtree.index = leaf;
        return subtree;
    }

    fh_bvh_range parts[2];
    if (range->count <= FH_LEAF_QUADS) {
        FH_DISPATCH(fh_bvh_split_few)(builder->items, range, parts);
    } else if (depth < BVH_MAX_SAH_DEPTH) {
        FH_DISPATCH(fh_bvh_split)(builder->items, range, parts);
    } else {
        fh_bvh_split_middle(builder->items, range, parts);
    }

    FH_ASSERT(builder->branch_count < builder->item_count);
    subtree.index = builder->branch_count << FH_CHILD_SHIFT;
    bvh_branch *branch = &builder->branches[builder->branch_count++];
    bvh_costs part_costs[2];
    branch->parts[0] = build_binary_tree(builder, &parts[0], depth + 1, &part_costs[0]);
    branch->parts[1] = build_binary_tree(builder, &parts[1], depth + 1, &part_costs[1]);
    branch->leaf = range->count <= FH_LEAF_QUADS ? leaf : 0;
    choose_branch_lanes(expected_bvh_visits(builder, range), part_costs, branch, costs);
    return subtree;
}

/* Collapsing it into wide nodes. */

/* Returns NULL for a leaf. */
static const bvh_branch *branch_of_subtree(const bvh_builder *builder, const fh_bvh_item *subtree) {
    return (subtree->index & FH_CHILD_KIND) == 0
               ? &builder->branches[subtree->index >> FH_CHILD_SHIFT]
               : NULL;
}

/* Appends the parts of a subtree that are to fill some lanes, and returns the list's new end. */
// NOLINTNEXTLINE(misc-no-recursion): at most FH_NODE_WIDTH deep
static const fh_bvh_item **list_node_children(const bvh_builder *builder,
                                              const fh_bvh_item *subtree, uint32_t lanes,
                                              const fh_bvh_item **end) {
    FH_ASSERT(lanes >= 1 && lanes <= FH_NODE_WIDTH); /* each child uses up at least one */
    const bvh_branch *branch = branch_of_subtree(builder, subtree);
    if (branch == NULL || branch->lanes_for_first[lanes] == 0) {
        *end = subtree;
        return end + 1;
    }
    const uint32_t for_first = branch->lanes_for_first[lanes];
    end = list_node_children(builder, &branch->parts[0], for_first, end);
    return list_node_children(builder, &branch->parts[1], lanes - for_first, end);
}

static void set_bvh_lane(fh_bvh_node *node, uint32_t lane, fh_bounds bounds, uint32_t child) {
    FH_ASSERT(lane < FH_NODE_WIDTH);
    for (uint32_t axis = 0; axis < 3; axis++) {
        node->bounds[0][axis][lane] = bounds.min[axis];
        node->bounds[1][axis][lane] = bounds.max[axis];
    }
    node->children[lane] = child;
}

/* Makes a subtree's node and those below it, and returns the child that names it. Until the nodes
 * are allocated, it only counts them. */
// NOLINTNEXTLINE(misc-no-recursion): at most FH_MAX_TREE_DEPTH deep
static uint32_t collapse_to_node(bvh_builder *builder, const fh_bvh_item *subtree) {
    const fh_bvh_item *children[FH_NODE_WIDTH];
    const uint32_t used =
        (uint32_t)(list_node_children(builder, subtree, FH_NODE_WIDTH, children) - children);
    const uint32_t index = builder->node_count++;

    /* A search for any hit enters lane 0 first, and the largest child is likeliest to have one. */
    for (uint32_t lane = 1; lane < used; lane++) {
        const fh_bvh_item *child = children[lane];
        if (fh_bvh_area(child) > fh_bvh_area(children[0])) {
            children[lane] = children[0];
            children[0] = child;
        }
    }

    for (uint32_t lane = 0; lane < used; lane++) {
        const bvh_branch *branch = branch_of_subtree(builder, children[lane]);
        const uint32_t leaf = branch == NULL ? children[lane]->index : branch->leaf;
        const uint32_t child = leaf != 0 ? leaf : collapse_to_node(builder, children[lane]);
        if (builder->nodes != NULL) {
            set_bvh_lane(&builder->nodes[index], lane, bvh_item_bounds(children[lane]), child);
        }
    }
    for (uint32_t lane = used; lane < FH_NODE_WIDTH && builder->nodes != NULL; lane++) {
        set_bvh_lane(&builder->nodes[index], lane, fh_bounds_empty(), 0);
    }
    return index << FH_CHILD_SHIFT;
}

bool fh_build_bvh(const fh_soup_input *input, const fh_quad_pairing *pairing, fh_heap *heap,
                  fh_built_bvh *bvh, fh_error *error) {
    /* Make the items. */
    const uint32_t count = pairing->quad_count - pairing->degenerate_count;
    bvh->item_count = count;
    bvh->items = fh_allocate(heap, count, sizeof *bvh->items, error);
    if (bvh->items == NULL) {
        return false;
    }
    bvh->bounds = make_bvh_items(input, pairing, bvh->items);

    /* Split them into a binary tree. */
    bvh_builder builder = {.items = bvh->items, .item_count = count};
    builder.branches = fh_allocate(heap, count, sizeof *builder.branches, error);
    if (builder.branches == NULL) {
        return false;
    }
    const fh_bvh_range all = bvh_range_of(bvh->items, 0, count);
    fh_bvh_item tree = all.bounds;
    tree.index = FH_EMPTY_LEAF;
    if (count > 0) {
        /* Where the items overlap, areas are measured against the items' own. The costs of visits
         * then add up to a few for each quad in any mesh, and the cost of memory always counts. */
        double items_area = 0.0;
        for (uint32_t i = 0; i < count; i++) {
            items_area += fh_bvh_area(&bvh->items[i]);
        }
        builder.quads_per_area = count / fh_max(items_area, fh_bvh_area(&all.bounds));
        bvh_costs costs;
        tree = build_binary_tree(&builder, &all, 0, &costs);
    }

    /* Collapse it twice: to count the nodes, and to write them. */
    collapse_to_node(&builder, &tree);
    bvh->node_count = builder.node_count;
    bvh->nodes = fh_allocate(heap, bvh->node_count, sizeof *bvh->nodes, error);
    if (bvh->nodes != NULL) {
        builder.nodes = bvh->nodes;
        builder.node_count = 0;
        bvh->root = collapse_to_node(&builder, &tree);
        FH_ASSERT(builder.node_count == bvh->node_count);
    }
    fh_release(heap, builder.branches, count, sizeof *builder.branches);
    return bvh->nodes != NULL;
}
