/* Splits spans in two down to couples of pairs, and then gathers that binary tree into wide nodes
 * at the least cost, by dynamic programming (Ylitie, Karras and Laine, Efficient Incoherent Ray
 * Traversal on GPUs Through Compressed Wide BVHs, 2017). */
#include "mesh/soup/bvh.h"

/* Below this depth spans are halved, which takes the most pairs to couples in 26 more levels. */
#define MAX_HEURISTIC_DEPTH (FH_MAX_TREE_DEPTH - 27u)

/* The time of a visit to each, and the time that saving a node's memory is worth. */
#define NODE_COST 4u
#define COUPLE_COST 4u
#define FULL_LEAF_COST 6u
#define NODE_MEMORY_COST 64u

/* A span that was split. */
typedef struct branch {
    fh_bvh_item parts[2];
    uint32_t leaf; /* the leaf that it is in one lane, or 0 if it is a node there */
    /* Of so many lanes, how many go to the first part; 0 if the branch is better left whole. */
    uint8_t for_first[FH_NODE_WIDTH + 1];
} branch;

/* The least cost of a span that may fill up to so many lanes of its parent, from 1 on. */
typedef struct costs {
    uint64_t in_lanes[FH_NODE_WIDTH];
} costs;

typedef struct builder {
    fh_bvh_item *items;
    branch *branches;
    fh_bvh_node *nodes;
    uint32_t branch_count, node_count;
    double quads_per_area;
} builder;

fh_bvh_span fh_bvh_span_of(const fh_bvh_item *items, uint32_t first, uint32_t count) {
    fh_bounds box = fh_bounds_empty();
    for (uint32_t i = first; i < first + count; i++) {
        box = fh_bounds_merge(box, fh_bvh_box_of(&items[i]));
    }
    return (fh_bvh_span){fh_bvh_item_of(box, 0), first, count};
}

void fh_bvh_halve(const fh_bvh_item *items, const fh_bvh_span *span, fh_bvh_span parts[2]) {
    const uint32_t half = span->count / 2;
    parts[0] = fh_bvh_span_of(items, span->first, half);
    parts[1] = fh_bvh_span_of(items, span->first + half, span->count - half);
}

static void split(const builder *b, const fh_bvh_span *span, uint32_t depth, fh_bvh_span parts[2]) {
    if (span->count <= FH_LEAF_QUADS) {
        FH_DISPATCH(fh_bvh_split_few)(b->items, span, parts);
    } else if (depth < MAX_HEURISTIC_DEPTH) {
        FH_DISPATCH(fh_bvh_split)(b->items, span, parts);
    } else {
        fh_bvh_halve(b->items, span, parts);
    }
}

/* How often a box is entered: by long rays as its area says, and by queries that start near a
 * triangle as its count does. */
static uint64_t visits(const builder *b, const fh_bvh_span *span) {
    return (uint64_t)(int64_t)(fh_bvh_area(&span->box) * b->quads_per_area) + span->count;
}

/* The cheapest way to share some lanes between two parts. It is noted in the cost's low bits, so
 * that a minimum keeps it. */
FH_INLINE uint64_t share_lanes(const costs parts[2], uint32_t lanes, uint8_t *for_first) {
    uint64_t least = UINT64_MAX;
    for (uint32_t first = 1; first < lanes; first++) {
        const uint64_t cost =
            (parts[0].in_lanes[first] + parts[1].in_lanes[lanes - first]) * FH_NODE_WIDTH + first;
        least = cost < least ? cost : least;
    }
    *for_first = (uint8_t)(least % FH_NODE_WIDTH);
    return least / FH_NODE_WIDTH;
}

static void weigh_branch(const builder *b, const fh_bvh_span *span, const costs parts[2],
                         branch *forked, costs *own) {
    const uint64_t as_node = NODE_COST * visits(b, span) + NODE_MEMORY_COST +
                             share_lanes(parts, FH_NODE_WIDTH, &forked->for_first[FH_NODE_WIDTH]);
    const uint64_t whole = forked->leaf != 0 ? FULL_LEAF_COST * visits(b, span) : as_node;
    own->in_lanes[1] = whole;
    forked->for_first[1] = 0;
    for (uint32_t lanes = 2; lanes < FH_NODE_WIDTH; lanes++) {
        const uint64_t shared = share_lanes(parts, lanes, &forked->for_first[lanes]);
        own->in_lanes[lanes] = shared < whole ? shared : whole;
        forked->for_first[lanes] = (uint8_t)(forked->for_first[lanes] * (shared < whole));
    }
}

/* Splits a span down to couples. Returns its box, whose index names a leaf or a branch. */
// NOLINTNEXTLINE(misc-no-recursion): at most FH_MAX_TREE_DEPTH deep
static fh_bvh_item xz_index(builder *b, const fh_bvh_span *span, uint32_t depth, costs *own) {
    fh_bvh_item box = span->box;
    const uint32_t leaf = span->first << FH_CHILD_SHIFT | span->count;
    if (span->count <= 2) {
        for (uint32_t lanes = 1; lanes < FH_NODE_WIDTH; lanes++) {
            own->in_lanes[lanes] = COUPLE_COST * visits(b, span);
        }
        box.index = leaf;
        return box;
    }
    box.index = b->branch_count << FH_CHILD_SHIFT;
    branch *forked = &b->branches[b->branch_count++];
    fh_bvh_span parts[2];
    costs of_parts[2];
    split(b, span, depth, parts);
    forked->parts[0] = xz_index(b, &parts[0], depth + 1, &of_parts[0]);
    forked->parts[1] = xz_index(b, &parts[1], depth + 1, &of_parts[1]);
    forked->leaf = span->count <= FH_LEAF_QUADS ? leaf : 0;
    weigh_branch(b, span, of_parts, forked, own);
    return box;
}

static const branch *branch_of(const builder *b, const fh_bvh_item *box) {
    return (box->index & FH_CHILD_KIND) == 0 ? &b->branches[box->index >> FH_CHILD_SHIFT] : NULL;
}

/* Lists the parts of a box that are to fill some lanes, and returns the list's new end. */
// NOLINTNEXTLINE(misc-no-recursion): at most FH_NODE_WIDTH deep
static const fh_bvh_item **spread(const builder *b, const fh_bvh_item *box, uint32_t lanes,
                                  const fh_bvh_item **end) {
    const branch *forked = branch_of(b, box);
    if (forked == NULL || forked->for_first[lanes] == 0) {
        *end = box;
        return end + 1;
    }
    end = spread(b, &forked->parts[0], forked->for_first[lanes], end);
    return spread(b, &forked->parts[1], lanes - forked->for_first[lanes], end);
}

/* A search for any hit enters the first lane first, and the largest box is likeliest to hold one.
 */
static void put_largest_first(const fh_bvh_item **parts, uint32_t count) {
    for (uint32_t lane = 1; lane < count; lane++) {
        const fh_bvh_item *part = parts[lane];
        if (fh_bvh_area(part) > fh_bvh_area(parts[0])) {
            parts[lane] = parts[0];
            parts[0] = part;
        }
    }
}

static void set_lane(fh_bvh_node *node, uint32_t lane, fh_bounds box, uint32_t child) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        node->bounds[0][axis][lane] = box.min[axis];
        node->bounds[1][axis][lane] = box.max[axis];
    }
    node->children[lane] = child;
}

/* Makes a box's node and those below it, and returns the child that names it. Until there is room
 * for the nodes, it only counts them. */
// NOLINTNEXTLINE(misc-no-recursion): at most FH_MAX_TREE_DEPTH deep
static uint32_t make_node(builder *b, const fh_bvh_item *box) {
    const fh_bvh_item *parts[FH_NODE_WIDTH];
    const uint32_t used = (uint32_t)(spread(b, box, FH_NODE_WIDTH, parts) - parts);
    const uint32_t index = b->node_count++;
    put_largest_first(parts, used);
    for (uint32_t lane = 0; lane < used; lane++) {
        const branch *forked = branch_of(b, parts[lane]);
        uint32_t child = forked == NULL ? parts[lane]->index : forked->leaf;
        child = child != 0 ? child : make_node(b, parts[lane]);
        if (b->nodes != NULL) {
            set_lane(&b->nodes[index], lane, fh_bvh_box_of(parts[lane]), child);
        }
    }
    for (uint32_t lane = used; lane < FH_NODE_WIDTH && b->nodes != NULL; lane++) {
        set_lane(&b->nodes[index], lane, fh_bounds_empty(), 0);
    }
    return index << FH_CHILD_SHIFT;
}

/* Measured against the pairs' own boxes where those overlap, so that the costs of visits add up to
 * a few for each pair in any mesh, and the cost of memory always counts. */
static double quads_per_area(const fh_bvh_item *items, const fh_bvh_span *all) {
    double sum = 0.0;
    for (uint32_t i = 0; i < all->count; i++) {
        sum += fh_bvh_area(&items[i]);
    }
    return all->count / fh_max(sum, fh_bvh_area(&all->box));
}

static bool make_nodes(builder *b, fh_mesh *mesh, const fh_bvh_item *top, fh_error *error) {
    fh_soup *soup = &mesh->as.soup;
    make_node(b, top);
    soup->node_count = b->node_count;
    soup->nodes = fh_allocate(&mesh->heap, soup->node_count, sizeof(fh_bvh_node), error);
    if (soup->nodes == NULL) {
        return false;
    }
    b->nodes = soup->nodes;
    b->node_count = 0;
    mesh->root = make_node(b, top);
    return true;
}

bool fh_build_bvh(fh_mesh *mesh, fh_bvh_item *items, uint32_t count, fh_error *error) {
    builder b = {.items = items,
                 .branches = fh_allocate(&mesh->heap, count, sizeof(branch), error)};
    if (b.branches == NULL) {
        return false;
    }
    const fh_bvh_span all = fh_bvh_span_of(items, 0, count);
    fh_bvh_item top = all.box;
    if (count > 0) {
        costs of_all;
        b.quads_per_area = quads_per_area(items, &all);
        top = xz_index(&b, &all, 0, &of_all);
    } else {
        top.index = 1; /* a leaf that nothing reaches, since its box is inverted */
    }
    const bool made = make_nodes(&b, mesh, &top, error);
    fh_release(&mesh->heap, b.branches, count, sizeof(branch));
    return made;
}
