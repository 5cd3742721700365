/* Descending a mesh's tree: a soup's stored nodes, or those made from a grid's pyramid.
 * Inline, so that each query gets a loop of its own, with its tests in it. */
#ifndef FH_MESH_TREE_H
#define FH_MESH_TREE_H

#include "mesh/cull.h"
#include "mesh/grid/nodes.h"
#include "mesh/mesh.h"

/* Each level leaves all but one of its children waiting. */
#define FH_MAX_WAITING ((FH_NODE_WIDTH - 1) * FH_MAX_TREE_DEPTH + 1)

_Static_assert(sizeof(fh_node) % (1u << FH_CHILD_SHIFT) == 0, "see fh_stored_node");

/* Returns the lanes to enter and, for a search by distance, sets how far each is: not negative. */
typedef uint32_t fh_node_test(const void *query, const fh_node *node, float *distances);

/* Returns false to end the search. */
typedef bool fh_couple_visitor(void *query, const fh_couple *couple);

/* Where a grid is to make its next pair, for a visitor that keeps pointers to them. */
typedef fh_pair *fh_pair_room(void *query);

/* All but mesh, query and limit are constants where a descent is inlined. */
typedef struct fh_descent {
    const fh_mesh *mesh;
    void *query;
    fh_node_test *test;
    fh_couple_visitor *visit;
    fh_pair_room *room; /* may be NULL */
    /* Near children are entered first, and none further than this, which the visitor may lower. */
    bool by_distance;
    const float *limit;
    bool is_grid; /* set by mesh/search.h */
} fh_descent;

FH_INLINE bool fh_is_leaf(fh_descent d, uint32_t child) {
    return ((child & FH_CHILD_KIND) == 0) == d.is_grid;
}

/* A node's kind is 0, so shifting the size in place of the child gives the same offset. */
FH_INLINE const fh_node *fh_stored_node(fh_descent d, uint32_t child) {
    const size_t offset = child * (sizeof(fh_node) >> FH_CHILD_SHIFT);
    return (const fh_node *)((const char *)d.mesh->as.soup.nodes + offset);
}

FH_INLINE uint32_t fh_test_children(fh_descent d, uint32_t parent, float *distances) {
    if (d.is_grid) {
        fh_node node;
        const uint32_t used = fh_grid_open(&d.mesh->as.grid, parent, &node);
        return used & d.test(d.query, &node, distances);
    }
    return d.test(d.query, fh_stored_node(d, parent), distances);
}

FH_INLINE uint32_t fh_child_in(fh_descent d, uint32_t parent, uint32_t lane) {
    return d.is_grid ? fh_grid_child(&d.mesh->as.grid, parent, lane)
                     : fh_stored_node(d, parent)->children[lane];
}

/* fh_child_in, which also asks for a soup's child from memory: a node or a full leaf is four lines.
 */
FH_INLINE uint32_t fh_fetch_child(fh_descent d, uint32_t parent, uint32_t lane) {
    const uint32_t child = fh_child_in(d, parent, lane);
    if (!d.is_grid) {
        const uintptr_t starts[2] = {(uintptr_t)d.mesh->as.soup.nodes,
                                     (uintptr_t)d.mesh->as.soup.pairs};
        const size_t is_leaf = fh_is_leaf(d, child);
        const size_t size = sizeof(fh_node) - is_leaf * (sizeof(fh_node) - sizeof(fh_pair));
        const uintptr_t start = starts[is_leaf] + size * (child >> FH_CHILD_SHIFT);
        for (size_t line = 0; line < FH_LEAF_PAIRS; line++) {
            // NOLINTNEXTLINE(performance-no-int-to-ptr): it may be past the array, as no pointer
            // may
            fh_prefetch((const void *)(start + line * sizeof(fh_pair)));
        }
    }
    return child;
}

FH_INLINE bool fh_visit_cell(fh_descent d, uint32_t column, uint32_t row) {
    fh_pair passing;
    fh_pair *pair = d.room != NULL ? d.room(d.query) : &passing;
    const fh_couple couple = {pair, pair, FH_BOTH_HALVES};
    return !fh_grid_pair(&d.mesh->as.grid, column, row, pair) || d.visit(d.query, &couple);
}

FH_INLINE bool fh_visit_leaf(fh_descent d, uint32_t leaf) {
    if (d.is_grid) {
        const fh_grid *grid = &d.mesh->as.grid;
        return fh_visit_cell(d, fh_grid_child_column(grid, leaf), fh_grid_child_row(grid, leaf));
    }
    const fh_pair *pairs = &d.mesh->as.soup.pairs[leaf >> FH_CHILD_SHIFT];
    const uint32_t count = leaf & FH_CHILD_KIND;
    for (uint32_t index = 0; index < count; index += 2) {
        const uint32_t two = index + 1 < count;
        const fh_couple couple = fh_couple_of(&pairs[index], &pairs[index + two], two);
        if (!d.visit(d.query, &couple)) {
            return false;
        }
    }
    return true;
}

/* Pushes all the lanes' children but the first, and returns that. How many there are could not be
 * predicted, so it stores three at a time, and moves past only those that exist. */
FH_INLINE uint32_t fh_first_child(fh_descent d, uint32_t parent, uint32_t lanes, uint64_t **top) {
    const uint32_t first = fh_fetch_child(d, parent, fh_lowest_bit(lanes));
    lanes &= lanes - 1;
    do {
        for (uint32_t i = 0; i < 3; i++) {
            **top = fh_child_in(d, parent, fh_lowest_bit(lanes | FH_LAST_LANE));
            *top += lanes != 0;
            lanes &= lanes - 1;
        }
    } while (lanes != 0);
    return first;
}

/* Floats that are not negative compare as their bits do, so a waiting child sorts as one integer.
 */
FH_INLINE uint64_t fh_key_of(float distance, uint32_t child) {
    uint32_t bits = 0;
    memcpy(&bits, &distance, sizeof bits);
    return (uint64_t)bits << 32 | child;
}

/* Pushes all the lanes' children but the nearest, furthest first, and returns the nearest. */
FH_INLINE uint32_t fh_nearest_child(fh_descent d, uint32_t parent, uint32_t lanes,
                                    const float *distances, uint64_t **top) {
    uint32_t lane = fh_lowest_bit(lanes);
    if ((lanes & (lanes - 1)) == 0) {
        return fh_fetch_child(d, parent, lane);
    }
    uint64_t nearest = fh_key_of(distances[lane], fh_fetch_child(d, parent, lane));
    uint64_t *bottom = *top;
    for (lanes &= lanes - 1; lanes != 0; lanes &= lanes - 1) {
        lane = fh_lowest_bit(lanes);
        uint64_t entry = fh_key_of(distances[lane], fh_fetch_child(d, parent, lane));
        const uint64_t further = entry > nearest ? entry : nearest;
        nearest = entry > nearest ? nearest : entry;
        entry = further;
        for (uint64_t *place = *top; place != bottom; place--) {
            const uint64_t below = place[-1];
            *place = below < entry ? below : entry;
            entry = below < entry ? entry : below;
        }
        *bottom = entry;
        ++*top;
    }
    return (uint32_t)nearest;
}

/* Visits each leaf that passes the test under the given lanes of a node. False if the visitor ended
 * the search. */
FH_INLINE bool fh_descend(fh_descent d, uint32_t child, uint32_t open) {
    uint64_t waiting[FH_MAX_WAITING];
    uint64_t *top = waiting;
    for (;; open = FH_ALL_LANES) {
        if (!fh_is_leaf(d, child)) {
            float distances[FH_NODE_WIDTH];
            const uint32_t lanes =
                (d.is_grid ? open : UINT32_MAX) & fh_test_children(d, child, distances);
            if (lanes != 0) {
                child = d.by_distance ? fh_nearest_child(d, child, lanes, distances, &top)
                                      : fh_first_child(d, child, lanes, &top);
                continue;
            }
        } else if (!fh_visit_leaf(d, child)) {
            return false;
        }
        do {
            if (top == waiting) {
                return true;
            }
            top--;
        } while (d.by_distance && *top > fh_key_of(*d.limit, UINT32_MAX));
        child = (uint32_t)*top;
    }
}

/* query starts with an fh_box. */
// NOLINTNEXTLINE(readability-non-const-parameter): the type is fh_node_test
static inline uint32_t fh_lanes_in_box(const void *query, const fh_node *node, float *distances) {
    const fh_box *box = query;
    uint32_t lanes = FH_ALL_LANES;
    (void)distances;
    for (uint32_t axis = 0; axis < 3; axis++) {
        lanes &= fh_f8_less_equal(
            fh_f8_max(fh_f8_splat(box->min[axis]), fh_f8_load(node->sides[0][axis])),
            fh_f8_min(fh_f8_splat(box->max[axis]), fh_f8_load(node->sides[1][axis])));
    }
    return lanes;
}

#endif
