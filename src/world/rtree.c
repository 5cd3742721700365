/* Changing the tree. A node that overflows splits in two, and one that falls below its least fill
 * is dissolved and its entries inserted again. The floats here only shape the tree. */
#include "world/rtree.h"

#define NO_NODE UINT32_MAX

/* A new entry goes to the child that grows least. This share of a child's size counts too, so that
 * of those that need not grow the smallest takes it. */
#define SHARE_OF_SIZE 0.02f

/* One lane of a node. */
typedef struct entry {
    fh_bounds box;
    uint32_t child;
} entry;

enum { OVERFULL = FH_NODE_WIDTH + 1 };

/* Half the area, which follows the chance that a query touches the box, and a little for length,
 * which ranks boxes that lie on one line. */
FH_INLINE float size_of(fh_bounds box) {
    const float x = box.max[0] - box.min[0];
    const float y = box.max[1] - box.min[1];
    const float z = box.max[2] - box.min[2];
    return x * y + y * z + z * x + (x + y + z) * (x + y + z) * 0x1p-6f;
}

FH_INLINE fh_bounds box_at(const fh_rtree_node *node, uint32_t lane) {
    const float(*min)[FH_NODE_WIDTH] = node->lanes.bounds[0];
    const float(*max)[FH_NODE_WIDTH] = node->lanes.bounds[1];
    return (fh_bounds){{min[0][lane], min[1][lane], min[2][lane]},
                       {max[0][lane], max[1][lane], max[2][lane]}};
}

FH_INLINE void set_box(fh_rtree_node *node, uint32_t lane, fh_bounds box) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        node->lanes.bounds[0][axis][lane] = box.min[axis];
        node->lanes.bounds[1][axis][lane] = box.max[axis];
    }
}

static entry entry_at(const fh_rtree_node *node, uint32_t lane) {
    return (entry){box_at(node, lane), node->lanes.children[lane]};
}

static fh_bounds bounds_of(const fh_rtree_node *node) {
    fh_bounds bounds = box_at(node, 0);
    for (uint32_t lane = 1; lane < FH_NODE_WIDTH; lane++) {
        bounds = fh_bounds_merge(bounds, box_at(node, lane));
    }
    return bounds;
}

fh_bounds fh_rtree_bounds(const fh_rtree *tree) {
    return bounds_of(&tree->nodes[tree->root]);
}

static uint32_t lane_of(const fh_rtree_node *node, uint32_t child) {
    uint32_t lane = 0;
    while (node->lanes.children[lane] != child) {
        lane++;
    }
    return lane;
}

static void empty_node(fh_rtree_node *node) {
    node->count = 0;
    for (uint32_t lane = 0; lane < FH_NODE_WIDTH; lane++) {
        set_box(node, lane, fh_bounds_empty());
    }
}

static uint32_t take_node(fh_rtree *tree, uint32_t level) {
    uint32_t index = tree->free;
    if (index == NO_NODE) {
        index = tree->used++;
    } else {
        tree->free = tree->nodes[index].parent;
    }
    tree->nodes[index] = (fh_rtree_node){.level = level, .parent = NO_NODE};
    empty_node(&tree->nodes[index]);
    return index;
}

static void free_node(fh_rtree *tree, uint32_t index) {
    tree->nodes[index].parent = tree->free;
    tree->free = index;
}

void fh_rtree_clear(fh_rtree *tree) {
    tree->used = 0;
    tree->free = NO_NODE;
    tree->root = take_node(tree, 0);
}

/* The node has room. */
static void append(fh_rtree *tree, uint32_t index, const entry *added) {
    fh_rtree_node *node = &tree->nodes[index];
    set_box(node, node->count, added->box);
    node->lanes.children[node->count++] = added->child;
    if (node->level == 0) {
        tree->leaves[added->child] = index;
    } else {
        tree->nodes[added->child].parent = index;
    }
}

/* By their centres on an axis. */
static void sort_entries(const entry from[OVERFULL], uint32_t axis, entry sorted[OVERFULL]) {
    float keys[OVERFULL];
    for (uint32_t i = 0; i < OVERFULL; i++) {
        keys[i] = from[i].box.min[axis] + from[i].box.max[axis];
    }
    for (uint32_t i = 0; i < OVERFULL; i++) {
        uint32_t rank = 0;
        for (uint32_t other = 0; other < OVERFULL; other++) {
            rank += other < i ? keys[other] <= keys[i] : keys[other] < keys[i];
        }
        sorted[rank] = from[i];
    }
}

typedef struct partition {
    entry entries[OVERFULL];
    uint32_t kept; /* this many stay, and the rest go to the new node */
    float cost;
} partition;

/* Finds the cheapest place to cut entries that are in order. */
static void choose_cut(partition *cut) {
    float before[OVERFULL];
    fh_bounds bounds = fh_bounds_empty();
    for (uint32_t i = 0; i < OVERFULL; i++) {
        bounds = fh_bounds_merge(bounds, cut->entries[i].box);
        before[i] = size_of(bounds) * (float)(i + 1);
    }
    cut->cost = FLT_MAX;
    bounds = fh_bounds_empty();
    for (uint32_t moved = 1; moved <= OVERFULL - FH_RTREE_MIN_FILL; moved++) {
        const uint32_t kept = OVERFULL - moved;
        bounds = fh_bounds_merge(bounds, cut->entries[kept].box);
        const float cost = before[kept - 1] + size_of(bounds) * (float)moved;
        if (moved >= FH_RTREE_MIN_FILL && cost < cut->cost) {
            cut->cost = cost;
            cut->kept = kept;
        }
    }
}

/* Shares a full node's entries and one more with a new node, and returns that. */
static uint32_t split(fh_rtree *tree, uint32_t index, const entry *added) {
    fh_rtree_node *node = &tree->nodes[index];
    entry entries[OVERFULL];
    for (uint32_t lane = 0; lane < FH_NODE_WIDTH; lane++) {
        entries[lane] = entry_at(node, lane);
    }
    entries[FH_NODE_WIDTH] = *added;

    partition cuts[3];
    const partition *best = &cuts[0];
    for (uint32_t axis = 0; axis < 3; axis++) {
        sort_entries(entries, axis, cuts[axis].entries);
        choose_cut(&cuts[axis]);
        best = cuts[axis].cost < best->cost ? &cuts[axis] : best;
    }
    const uint32_t sibling = take_node(tree, node->level);
    empty_node(node);
    for (uint32_t i = 0; i < OVERFULL; i++) {
        append(tree, i < best->kept ? index : sibling, &best->entries[i]);
    }
    return sibling;
}

static entry entry_for(const fh_rtree *tree, uint32_t index) {
    return (entry){bounds_of(&tree->nodes[index]), index};
}

/* Fits the node's box in its parent to its entries. False if that changes nothing. */
static bool refit(fh_rtree *tree, uint32_t index) {
    fh_rtree_node *parent = &tree->nodes[tree->nodes[index].parent];
    const uint32_t lane = lane_of(parent, index);
    const fh_bounds old = box_at(parent, lane);
    const fh_bounds bounds = bounds_of(&tree->nodes[index]);
    set_box(parent, lane, bounds);
    return memcmp(&old, &bounds, sizeof bounds) != 0;
}

static void add_root(fh_rtree *tree) {
    const entry old = entry_for(tree, tree->root);
    tree->root = take_node(tree, tree->nodes[old.child].level + 1);
    append(tree, tree->root, &old);
}

static uint32_t cheapest_lane(const fh_rtree_node *node, fh_bounds box) {
    uint32_t best = 0;
    float least = FLT_MAX;
    for (uint32_t lane = 0; lane < node->count; lane++) {
        const fh_bounds child = box_at(node, lane);
        const float cost =
            size_of(fh_bounds_merge(child, box)) - (1.0f - SHARE_OF_SIZE) * size_of(child);
        best = cost < least ? lane : best;
        least = cost < least ? cost : least;
    }
    return best;
}

/* Puts an entry in a node of the given level, growing the boxes on the way down. */
static void insert(fh_rtree *tree, entry added, uint32_t level) {
    uint32_t index = tree->root;
    while (tree->nodes[index].level > level) {
        fh_rtree_node *node = &tree->nodes[index];
        const uint32_t lane = cheapest_lane(node, added.box);
        set_box(node, lane, fh_bounds_merge(box_at(node, lane), added.box));
        index = node->lanes.children[lane];
    }
    while (tree->nodes[index].count == FH_NODE_WIDTH) {
        added = entry_for(tree, split(tree, index, &added));
        if (index == tree->root) {
            add_root(tree);
        } else {
            refit(tree, index);
        }
        index = tree->nodes[index].parent;
    }
    append(tree, index, &added);
}

void fh_rtree_insert(fh_rtree *tree, uint32_t item, const fh_bounds *box) {
    insert(tree, (entry){*box, item}, 0);
}

static void remove_child(fh_rtree *tree, uint32_t index, uint32_t child);

static void dissolve(fh_rtree *tree, uint32_t index) {
    const fh_rtree_node *node = &tree->nodes[index];
    const uint32_t level = node->level;
    const uint32_t parent = node->parent;
    entry orphans[FH_RTREE_MIN_FILL - 1];
    for (uint32_t lane = 0; lane < FH_RTREE_MIN_FILL - 1; lane++) {
        orphans[lane] = entry_at(node, lane);
    }
    free_node(tree, index);
    remove_child(tree, parent, index);
    for (uint32_t lane = 0; lane < FH_RTREE_MIN_FILL - 1; lane++) {
        insert(tree, orphans[lane], level);
    }
}

static void remove_child(fh_rtree *tree, uint32_t index, uint32_t child) {
    fh_rtree_node *node = &tree->nodes[index];
    const uint32_t lane = lane_of(node, child);
    const uint32_t last = --node->count;
    set_box(node, lane, box_at(node, last));
    set_box(node, last, fh_bounds_empty());
    node->lanes.children[lane] = node->lanes.children[last];

    if (index == tree->root && node->level > 0 && node->count == 1) {
        tree->root = node->lanes.children[0];
        free_node(tree, index);
    } else if (index != tree->root && node->count < FH_RTREE_MIN_FILL) {
        dissolve(tree, index);
    } else {
        while (index != tree->root && refit(tree, index)) {
            index = tree->nodes[index].parent;
        }
    }
}

void fh_rtree_remove(fh_rtree *tree, uint32_t item) {
    remove_child(tree, tree->leaves[item], item);
}
