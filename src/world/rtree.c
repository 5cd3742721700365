/* Changing the R-tree, whose terms rtree.h defines. The method is that of Guttman, R-Trees: A
 * Dynamic Index Structure for Spatial Searching, 1984.
 *
 * A new entry goes to the node whose path from the root it enlarges least, and a node that
 * overflows splits in two. A node that falls below the least fill is dissolved, and its entries are
 * inserted again. The float arithmetic here only shapes the tree, and decides no answer. */
#include "world/rtree.h"

#define NO_RTREE_NODE UINT32_MAX

/* In choosing a node for a new entry, this share of the node's own cost counts beside the growth.
 * Of the nodes that need not grow, the smallest then takes the entry. */
#define RTREE_SHARE_OF_OWN_COST 0.02f

/* That choice looks at no more nodes than this, however many overlap. */
#define RTREE_SEARCH_BUDGET 48u
_Static_assert(RTREE_SEARCH_BUDGET >= FH_RTREE_MAX_LEVELS, "the search reaches a leaf");

#define RTREE_COST_OF_LENGTH 0x1p-6f

/* A node that splits has this many entries to share out. */
enum { RTREE_OVERFULL = FH_NODE_WIDTH + 1 };

typedef struct rtree_entry {
    fh_bounds box;
    uint32_t child;
} rtree_entry;

/* Half the surface area, which follows the chance that a query touches the box. A little is added
 * for length, which ranks boxes that lie on one line. */
FH_INLINE float rtree_box_cost(const fh_rtree *tree, fh_bounds box) {
    const float x = (box.max[0] - box.min[0]) * tree->axis_weights[0];
    const float y = (box.max[1] - box.min[1]) * tree->axis_weights[1];
    const float z = (box.max[2] - box.min[2]) * tree->axis_weights[2];
    return x * y + y * z + z * x + (x + y + z) * (x + y + z) * RTREE_COST_OF_LENGTH;
}

/* ---- A node's entries ---- */

FH_INLINE fh_bounds rtree_box_at(const fh_rtree_node *node, uint32_t lane) {
    const float(*min)[FH_NODE_WIDTH] = node->entries.bounds[0];
    const float(*max)[FH_NODE_WIDTH] = node->entries.bounds[1];
    return (fh_bounds){{min[0][lane], min[1][lane], min[2][lane]},
                       {max[0][lane], max[1][lane], max[2][lane]}};
}

FH_INLINE void rtree_set_box(fh_rtree_node *node, uint32_t lane, fh_bounds box) {
    FH_ASSERT(lane < FH_NODE_WIDTH);
    for (uint32_t axis = 0; axis < 3; axis++) {
        node->entries.bounds[0][axis][lane] = box.min[axis];
        node->entries.bounds[1][axis][lane] = box.max[axis];
    }
}

static rtree_entry rtree_entry_at(const fh_rtree_node *node, uint32_t lane) {
    FH_ASSERT(lane < node->count);
    return (rtree_entry){rtree_box_at(node, lane), node->entries.children[lane]};
}

/* The unused lanes are empty, so merging them changes nothing. */
static fh_bounds rtree_node_bounds(const fh_rtree_node *node) {
    fh_bounds bounds = rtree_box_at(node, 0);
    for (uint32_t lane = 1; lane < FH_NODE_WIDTH; lane++) {
        bounds = fh_bounds_merge(bounds, rtree_box_at(node, lane));
    }
    return bounds;
}

/* The entry that stands for a node in its parent. */
static rtree_entry rtree_entry_for_node(const fh_rtree *tree, uint32_t index) {
    return (rtree_entry){rtree_node_bounds(&tree->nodes[index]), index};
}

static uint32_t rtree_lane_of_child(const fh_rtree_node *node, uint32_t child) {
    uint32_t lane = 0;
    while (node->entries.children[lane] != child) {
        lane++;
        FH_ASSERT(lane < node->count);
    }
    return lane;
}

static void rtree_clear_entries(fh_rtree_node *node) {
    node->count = 0;
    for (uint32_t lane = 0; lane < FH_NODE_WIDTH; lane++) {
        rtree_set_box(node, lane, fh_bounds_empty());
    }
}

/* Adds an entry to a node that is not full, and points the entry's child back at the node. */
static void rtree_append_entry(fh_rtree *tree, uint32_t index, const rtree_entry *entry) {
    fh_rtree_node *node = &tree->nodes[index];
    FH_ASSERT(node->count < FH_NODE_WIDTH);
    rtree_set_box(node, node->count, entry->box);
    node->entries.children[node->count++] = entry->child;
    if (node->level == 0) {
        tree->leaf_of_proxy[entry->child] = index;
    } else {
        tree->nodes[entry->child].parent = index;
    }
}

/* Fits a node's box in its parent to the node's entries. Returns whether the box changed. */
static bool rtree_refit(fh_rtree *tree, uint32_t index) {
    FH_ASSERT(index != tree->root);
    fh_rtree_node *parent = &tree->nodes[tree->nodes[index].parent];
    const uint32_t lane = rtree_lane_of_child(parent, index);
    const fh_bounds old_box = rtree_box_at(parent, lane);
    const fh_bounds new_box = rtree_node_bounds(&tree->nodes[index]);
    rtree_set_box(parent, lane, new_box);
    return memcmp(&old_box, &new_box, sizeof new_box) != 0;
}

/* ---- The pool of nodes ---- */

static uint32_t rtree_take_node(fh_rtree *tree, uint32_t level) {
    uint32_t index = tree->first_free;
    if (index == NO_RTREE_NODE) {
        index = tree->used_nodes++;
    } else {
        tree->first_free = tree->nodes[index].parent;
    }
    FH_ASSERT(index < tree->node_capacity && level < FH_RTREE_MAX_LEVELS);
    tree->nodes[index] = (fh_rtree_node){.level = level, .parent = NO_RTREE_NODE};
    rtree_clear_entries(&tree->nodes[index]);
    return index;
}

static void rtree_free_node(fh_rtree *tree, uint32_t index) {
    tree->nodes[index].parent = tree->first_free;
    tree->first_free = index;
}

void fh_rtree_clear(fh_rtree *tree) {
    tree->used_nodes = 0;
    tree->first_free = NO_RTREE_NODE;
    tree->root = rtree_take_node(tree, 0);
}

fh_bounds fh_rtree_bounds(const fh_rtree *tree) {
    return rtree_node_bounds(&tree->nodes[tree->root]);
}

/* ---- Splitting a node ---- */

/* One way to share out the entries: those before kept stay, and the rest go to a new node. */
typedef struct rtree_partition {
    rtree_entry entries[RTREE_OVERFULL];
    uint32_t kept;
    float cost;
} rtree_partition;

/* Finds the cheapest partition along one axis. Each side costs as much as its box, times the number
 * of its entries. */
static void rtree_partition_on_axis(const fh_rtree *tree, const rtree_entry entries[RTREE_OVERFULL],
                                    uint32_t axis, rtree_partition *partition) {
    /* Sort the entries by their centres. Each one's rank is the number that come before it. */
    float keys[RTREE_OVERFULL];
    for (uint32_t i = 0; i < RTREE_OVERFULL; i++) {
        keys[i] = entries[i].box.min[axis] + entries[i].box.max[axis];
    }
    for (uint32_t i = 0; i < RTREE_OVERFULL; i++) {
        uint32_t rank = 0;
        for (uint32_t other = 0; other < RTREE_OVERFULL; other++) {
            rank += other < i ? keys[other] <= keys[i] : keys[other] < keys[i];
        }
        FH_ASSERT(rank < RTREE_OVERFULL);
        partition->entries[rank] = entries[i];
    }

    /* Price every prefix. */
    float prefix_costs[RTREE_OVERFULL];
    fh_bounds prefix = fh_bounds_empty();
    for (uint32_t i = 0; i < RTREE_OVERFULL; i++) {
        prefix = fh_bounds_merge(prefix, partition->entries[i].box);
        prefix_costs[i] = rtree_box_cost(tree, prefix) * (float)(i + 1);
    }

    /* Price every suffix, and keep the cheapest cut that leaves both sides full enough. */
    partition->cost = FLT_MAX;
    fh_bounds suffix = fh_bounds_empty();
    for (uint32_t moved = 1; moved <= RTREE_OVERFULL - FH_RTREE_MIN_FILL; moved++) {
        const uint32_t kept = RTREE_OVERFULL - moved;
        suffix = fh_bounds_merge(suffix, partition->entries[kept].box);
        const float cost = prefix_costs[kept - 1] + rtree_box_cost(tree, suffix) * (float)moved;
        if (moved >= FH_RTREE_MIN_FILL && cost < partition->cost) {
            partition->cost = cost;
            partition->kept = kept;
        }
    }
    FH_ASSERT(partition->cost < FLT_MAX);
}

/* Shares a full node's entries, and one more, with a new sibling. Returns the sibling, which has no
 * parent yet. */
static uint32_t rtree_split_node(fh_rtree *tree, uint32_t index, const rtree_entry *added) {
    fh_rtree_node *node = &tree->nodes[index];
    rtree_entry entries[RTREE_OVERFULL];
    for (uint32_t lane = 0; lane < FH_NODE_WIDTH; lane++) {
        entries[lane] = rtree_entry_at(node, lane);
    }
    entries[FH_NODE_WIDTH] = *added;

    rtree_partition partitions[3];
    const rtree_partition *best = &partitions[0];
    for (uint32_t axis = 0; axis < 3; axis++) {
        rtree_partition_on_axis(tree, entries, axis, &partitions[axis]);
        best = partitions[axis].cost < best->cost ? &partitions[axis] : best;
    }

    const uint32_t sibling = rtree_take_node(tree, node->level);
    rtree_clear_entries(node);
    for (uint32_t i = 0; i < RTREE_OVERFULL; i++) {
        rtree_append_entry(tree, i < best->kept ? index : sibling, &best->entries[i]);
    }
    return sibling;
}

/* ---- Inserting ---- */

/* The search for the node that takes a new entry, by branch and bound (Bittner, Hapala and Havran,
 * Fast Insertion-Based Optimization of Bounding Volume Hierarchies, 2013). To follow only the best
 * child at each level would often miss the leaf that lies right there, and stretch another. Such
 * overlaps breed more, and so the tree's speed would depend on the order of adding. */
typedef struct rtree_search {
    const fh_rtree *tree;
    fh_bounds added;
    uint32_t level;
    float least_own_cost; /* the share that counts for a node no larger than the entry */
    uint32_t budget;
    uint32_t best;
    float best_cost;
} rtree_search;

/* rtree_box_cost, for eight boxes of the given sizes. */
FH_INLINE fh_f8 rtree_costs_of_sizes(const fh_f8 size[3]) {
    const fh_f8 x_and_y = fh_f8_add(size[0], size[1]);
    const fh_f8 length = fh_f8_add(x_and_y, size[2]);
    const fh_f8 area = fh_f8_add(fh_f8_mul(size[0], size[1]), fh_f8_mul(x_and_y, size[2]));
    return fh_f8_add(area, fh_f8_mul(fh_f8_mul(length, length), fh_f8_splat(RTREE_COST_OF_LENGTH)));
}

/* Stores the growth of the path to each child, and the same with the child's own share. */
FH_INLINE void rtree_price_children(const rtree_search *search, const fh_rtree_node *node,
                                    float growth_above, float *growths, float *costs) {
    fh_f8 sizes[3];
    fh_f8 grown_sizes[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        const fh_f8 weight = fh_f8_splat(search->tree->axis_weights[axis]);
        const fh_f8 min = fh_f8_load(node->entries.bounds[0][axis]);
        const fh_f8 max = fh_f8_load(node->entries.bounds[1][axis]);
        const fh_f8 grown = fh_f8_sub(fh_f8_max(max, fh_f8_splat(search->added.max[axis])),
                                      fh_f8_min(min, fh_f8_splat(search->added.min[axis])));
        sizes[axis] = fh_f8_mul(fh_f8_sub(fh_f8_max(min, max), min), weight);
        grown_sizes[axis] = fh_f8_mul(grown, weight);
    }
    const fh_f8 own = rtree_costs_of_sizes(grown_sizes);
    const fh_f8 growth =
        fh_f8_add(fh_f8_sub(own, rtree_costs_of_sizes(sizes)), fh_f8_splat(growth_above));
    fh_f8_store(growths, growth);
    fh_f8_store(costs, fh_f8_add(growth, fh_f8_mul(own, fh_f8_splat(RTREE_SHARE_OF_OWN_COST))));
}

static uint32_t rtree_cheapest_lane(uint32_t mask, const float *costs) {
    uint32_t cheapest = fh_lowest_bit(mask);
    float least = costs[cheapest];
    for (mask &= mask - 1; mask != 0; mask &= mask - 1) {
        const uint32_t lane = fh_lowest_bit(mask);
        cheapest += (lane - cheapest) * (costs[lane] < least);
        least = glm_min(least, costs[lane]);
    }
    return cheapest;
}

static void rtree_search_below(rtree_search *search, const fh_rtree_node *node,
                               float growth_above) {
    float growths[FH_NODE_WIDTH];
    float costs[FH_NODE_WIDTH];
    rtree_price_children(search, node, growth_above, growths, costs);
    search->budget--;
    uint32_t mask = (1u << node->count) - 1u;
    if (node->level == search->level + 1) {
        const uint32_t lane = rtree_cheapest_lane(mask, costs);
        if (costs[lane] < search->best_cost) {
            search->best = node->entries.children[lane];
            search->best_cost = costs[lane];
        }
        return;
    }
    while (mask != 0 && search->budget > 0) {
        const uint32_t lane = rtree_cheapest_lane(mask, costs);
        rtree_search_below(search, &search->tree->nodes[node->entries.children[lane]],
                           growths[lane]);
        const fh_f8 most_growth = fh_f8_splat(search->best_cost - search->least_own_cost);
        mask &= ~(1u << lane) & fh_f8_less(fh_f8_load(growths), most_growth);
    }
}

static uint32_t rtree_cheapest_node(const fh_rtree *tree, fh_bounds added, uint32_t level) {
    const fh_rtree_node *root = &tree->nodes[tree->root];
    FH_ASSERT(root->level >= level);
    rtree_search search = {.tree = tree,
                           .added = added,
                           .level = level,
                           .least_own_cost = RTREE_SHARE_OF_OWN_COST * rtree_box_cost(tree, added),
                           .budget = RTREE_SEARCH_BUDGET,
                           .best = tree->root,
                           .best_cost = FLT_MAX};
    if (root->level > level) {
        rtree_search_below(&search, root, 0.0f);
    }
    FH_ASSERT(tree->nodes[search.best].level == level);
    return search.best;
}

/* Grows the boxes of a node and its ancestors to hold a box, until one holds it already. */
static void rtree_grow_path(fh_rtree *tree, uint32_t index, fh_bounds added) {
    for (; index != tree->root; index = tree->nodes[index].parent) {
        fh_rtree_node *parent = &tree->nodes[tree->nodes[index].parent];
        const uint32_t lane = rtree_lane_of_child(parent, index);
        const fh_bounds box = rtree_box_at(parent, lane);
        if (fh_fat_aabb_contains(&box, &added)) {
            return;
        }
        rtree_set_box(parent, lane, fh_bounds_merge(box, added));
    }
}

/* Puts an entry in some node of the given level. */
static void rtree_insert_entry(fh_rtree *tree, rtree_entry entry, uint32_t level) {
    uint32_t index = rtree_cheapest_node(tree, entry.box, level);
    rtree_grow_path(tree, index, entry.box);

    /* A full node splits, and its new sibling is then the entry to add one level up. If the root
     * splits, the tree first gains a level. */
    while (tree->nodes[index].count == FH_NODE_WIDTH) {
        entry = rtree_entry_for_node(tree, rtree_split_node(tree, index, &entry));
        if (index == tree->root) {
            const rtree_entry old_root = rtree_entry_for_node(tree, index);
            tree->root = rtree_take_node(tree, tree->nodes[index].level + 1);
            rtree_append_entry(tree, tree->root, &old_root);
        } else {
            rtree_refit(tree, index);
        }
        index = tree->nodes[index].parent;
    }
    rtree_append_entry(tree, index, &entry);
}

void fh_rtree_insert(fh_rtree *tree, uint32_t proxy, const fh_bounds *fat_aabb) {
    rtree_insert_entry(tree, (rtree_entry){*fat_aabb, proxy}, 0);
}

/* ---- Removing ---- */

static void rtree_remove_child(fh_rtree *tree, uint32_t index, uint32_t child) {
    /* The node's last entry fills the hole. */
    fh_rtree_node *node = &tree->nodes[index];
    const uint32_t lane = rtree_lane_of_child(node, child);
    FH_ASSERT(lane < node->count);
    const uint32_t last = --node->count;
    rtree_set_box(node, lane, rtree_box_at(node, last));
    rtree_set_box(node, last, fh_bounds_empty());
    node->entries.children[lane] = node->entries.children[last];

    if (index == tree->root && node->level > 0 && node->count == 1) {
        /* The root's only child takes over, and the tree loses a level. */
        tree->root = node->entries.children[0];
        rtree_free_node(tree, index);
    } else if (index != tree->root && node->count < FH_RTREE_MIN_FILL) {
        /* Dissolve the node, and insert its entries again at their own level. */
        const uint32_t level = node->level;
        const uint32_t parent = node->parent;
        rtree_entry orphans[FH_RTREE_MIN_FILL - 1];
        FH_ASSERT(node->count == FH_RTREE_MIN_FILL - 1);
        for (uint32_t i = 0; i < FH_RTREE_MIN_FILL - 1; i++) {
            orphans[i] = rtree_entry_at(node, i);
        }
        rtree_free_node(tree, index);
        rtree_remove_child(tree, parent, index);
        for (uint32_t i = 0; i < FH_RTREE_MIN_FILL - 1; i++) {
            rtree_insert_entry(tree, orphans[i], level);
        }
    } else {
        /* Shrink the boxes above the node, until one stays as it was. */
        while (index != tree->root && rtree_refit(tree, index)) {
            index = tree->nodes[index].parent;
        }
    }
}

void fh_rtree_remove(fh_rtree *tree, uint32_t proxy) {
    rtree_remove_child(tree, tree->leaf_of_proxy[proxy], proxy);
}

/* ---- Validation ---- */

typedef struct rtree_audit {
    const fh_rtree *tree;
    const fh_bounds *fat_aabbs;
    uint32_t proxy_count;
    uint32_t nodes_found, proxies_found;
} rtree_audit;

/* Compares values and not bits, since the order of merging decides the sign of a zero. */
static bool rtree_boxes_are_equal(fh_bounds a, fh_bounds b) {
    return a.min[0] == b.min[0] && a.min[1] == b.min[1] && a.min[2] == b.min[2] &&
           a.max[0] == b.max[0] && a.max[1] == b.max[1] && a.max[2] == b.max[2];
}

/* Checks a node and everything below it, and counts the nodes and proxies that it finds. */
static bool rtree_subtree_is_valid(rtree_audit *audit, uint32_t index, uint32_t least_fill) {
    const fh_rtree *tree = audit->tree;
    const fh_rtree_node *node = &tree->nodes[index];
    audit->nodes_found++;
    bool valid = node->count >= least_fill && node->count <= FH_NODE_WIDTH;
    for (uint32_t lane = 0; valid && lane < FH_NODE_WIDTH; lane++) {
        const fh_bounds box = rtree_box_at(node, lane);
        const uint32_t child = node->entries.children[lane];
        if (lane >= node->count) {
            valid = rtree_boxes_are_equal(box, fh_bounds_empty());
        } else if (node->level == 0) {
            audit->proxies_found++;
            valid = child < audit->proxy_count && !fh_fat_aabb_is_empty(&box) &&
                    rtree_boxes_are_equal(box, audit->fat_aabbs[child]) &&
                    tree->leaf_of_proxy[child] == index && rtree_lane_of_child(node, child) == lane;
        } else {
            valid = child < tree->used_nodes && tree->nodes[child].parent == index &&
                    tree->nodes[child].level == node->level - 1 &&
                    rtree_boxes_are_equal(box, rtree_node_bounds(&tree->nodes[child])) &&
                    rtree_subtree_is_valid(audit, child, FH_RTREE_MIN_FILL);
        }
    }
    return valid;
}

bool fh_rtree_is_valid(const fh_rtree *tree, const fh_bounds *fat_aabbs, uint32_t proxy_count,
                       uint32_t member_count) {
    if (tree->used_nodes > tree->node_capacity || tree->root >= tree->used_nodes) {
        return false;
    }

    /* Walk the tree. A root that is not a leaf has at least two children. */
    const uint32_t root_level = tree->nodes[tree->root].level;
    rtree_audit audit = {tree, fat_aabbs, proxy_count, 0, 0};
    if (root_level >= FH_RTREE_MAX_LEVELS ||
        !rtree_subtree_is_valid(&audit, tree->root, root_level == 0 ? 0 : 2)) {
        return false;
    }

    /* Every other node is on the free list. */
    for (uint32_t index = tree->first_free; index != NO_RTREE_NODE;
         index = tree->nodes[index].parent) {
        audit.nodes_found++;
        if (index >= tree->used_nodes || audit.nodes_found > tree->used_nodes) {
            return false;
        }
    }

    return audit.nodes_found == tree->used_nodes && audit.proxies_found == member_count;
}
