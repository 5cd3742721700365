/* Splits spans in two down to the leaves, and gathers the parts into wide nodes on the way back up.
 * Gathering from below leaves every node but the root more than half full. */
#include "mesh/soup/bvh.h"

/* Below this depth spans are halved, which takes the most pairs to leaves in 25 more levels. */
#define MAX_HEURISTIC_DEPTH (FH_MAX_TREE_DEPTH - 26u)

typedef struct builder {
    fh_bvh_item *items;
    fh_node *nodes;
    uint32_t node_count;
} builder;

/* Subtrees that have no parent yet. Each box's index is the child that names it. */
typedef struct siblings {
    fh_bvh_item boxes[FH_NODE_WIDTH];
    uint32_t count;
} siblings;

fh_bvh_span fh_bvh_span_of(const fh_bvh_item *items, uint32_t first, uint32_t count) {
    fh_box box = fh_box_empty();
    for (uint32_t i = first; i < first + count; i++) {
        box = fh_box_merge(box, fh_bvh_box_of(&items[i]));
    }
    return (fh_bvh_span){fh_bvh_item_of(box, 0), first, count};
}

void fh_bvh_halve(const fh_bvh_item *items, const fh_bvh_span *span, fh_bvh_span parts[2]) {
    const uint32_t half = span->count / 2;
    parts[0] = fh_bvh_span_of(items, span->first, half);
    parts[1] = fh_bvh_span_of(items, span->first + half, span->count - half);
}

static void become_one(siblings *group, const fh_bvh_span *span, uint32_t child) {
    group->boxes[0] = span->box;
    group->boxes[0].index = child;
    group->count = 1;
}

static void make_node(builder *b, siblings *group, const fh_bvh_span *span) {
    fh_node *node = &b->nodes[b->node_count];
    for (uint32_t lane = 0; lane < FH_NODE_WIDTH; lane++) {
        const bool used = lane < group->count;
        const fh_box box = used ? fh_bvh_box_of(&group->boxes[lane]) : fh_box_empty();
        for (uint32_t axis = 0; axis < 3; axis++) {
            node->sides[0][axis][lane] = box.min[axis];
            node->sides[1][axis][lane] = box.max[axis];
        }
        node->children[lane] = used ? group->boxes[lane].index : 0;
    }
    become_one(group, span, b->node_count++ << FH_CHILD_SHIFT);
}

// NOLINTNEXTLINE(misc-no-recursion): at most FH_MAX_TREE_DEPTH deep
static void build(builder *b, const fh_bvh_span *span, uint32_t depth, siblings *group) {
    if (span->count <= FH_LEAF_PAIRS) {
        become_one(group, span, span->first << FH_CHILD_SHIFT | span->count);
        return;
    }
    fh_bvh_span parts[2];
    if (depth < MAX_HEURISTIC_DEPTH) {
        FH_DISPATCH(fh_bvh_split)(b->items, span, parts);
    } else {
        fh_bvh_halve(b->items, span, parts);
    }
    siblings second;
    build(b, &parts[0], depth + 1, group);
    build(b, &parts[1], depth + 1, &second);
    while (group->count + second.count > FH_NODE_WIDTH) {
        const bool first_is_fuller = group->count >= second.count;
        make_node(b, first_is_fuller ? group : &second, &parts[first_is_fuller ? 0 : 1]);
    }
    memcpy(&group->boxes[group->count], second.boxes, second.count * sizeof *second.boxes);
    group->count += second.count;
}

bool fh_build_bvh(fh_mesh *mesh, fh_bvh_item *items, uint32_t count, fh_error *error) {
    /* Each node but the root takes the place of five subtrees or more. */
    const size_t room = count / 4 + 1;
    builder b = {items, fh_allocate(&mesh->heap, room, sizeof(fh_node), error), 0};
    if (b.nodes == NULL) {
        return false;
    }
    const fh_bvh_span all = fh_bvh_span_of(items, 0, count);
    siblings top = {.count = 0};
    if (count > 0) {
        build(&b, &all, 0, &top);
    }
    make_node(&b, &top, &all);
    fh_soup *soup = &mesh->as.soup;
    soup->nodes = fh_resize(&mesh->heap, b.nodes, room, b.node_count, sizeof(fh_node), error);
    if (soup->nodes == NULL) {
        fh_release(&mesh->heap, b.nodes, room, sizeof(fh_node));
        return false;
    }
    soup->node_count = b.node_count;
    mesh->root = top.boxes[0].index;
    return true;
}
