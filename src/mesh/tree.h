/* Descending a mesh's tree: a soup's stored nodes, or those made from a grid's pyramid.
 * Inline, so that each query gets a loop of its own, with its tests in it. */
#ifndef FH_MESH_TREE_H
#define FH_MESH_TREE_H

#include "mesh/cull.h"
#include "mesh/grid/nodes.h"
#include "mesh/mesh.h"

/* Each level leaves all but one of its children waiting. */
#define FH_MAX_WAITING ((FH_NODE_WIDTH - 1) * FH_MAX_TREE_DEPTH + 1)

/* Returns the lanes to enter and, for a search by distance, sets how far each is: not negative. */
typedef uint32_t fh_node_test(const void *query, const fh_node *node, float *distances);

/* Returns false to end the search. */
typedef bool fh_couple_visitor(void *query, const fh_couple *couple);

typedef struct fh_descent {
    const fh_mesh *mesh;
    bool is_grid;
    fh_node_test *test;
    fh_couple_visitor *visit;
    void *query;
} fh_descent;

FH_INLINE bool fh_is_leaf(fh_descent d, uint32_t child) {
    return ((child & FH_CHILD_KIND) == 0) == d.is_grid;
}

/* A node's kind is 0, so its child needs no shift. */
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

FH_INLINE bool fh_visit_cell(fh_descent d, uint32_t column, uint32_t row) {
    fh_pair pair;
    const fh_couple couple = {&pair, &pair, FH_BOTH_HALVES};
    return !fh_grid_pair(&d.mesh->as.grid, column, row, &pair) || d.visit(d.query, &couple);
}

FH_INLINE bool fh_visit_leaf(fh_descent d, uint32_t leaf) {
    if (d.is_grid) {
        const fh_grid *grid = &d.mesh->as.grid;
        return fh_visit_cell(d, fh_grid_child_column(grid, leaf), fh_grid_child_row(grid, leaf));
    }
    const fh_pair *pairs = &d.mesh->as.soup.pairs[leaf >> FH_CHILD_SHIFT];
    const uint32_t count = leaf & FH_CHILD_KIND;
    for (uint32_t index = 0; index < count; index += 2) {
        const fh_couple couple = fh_couple_at(pairs, index, count);
        if (!d.visit(d.query, &couple)) {
            return false;
        }
    }
    return true;
}

/* Pushes the lanes' children. How many there are could not be predicted, so it stores three at a
 * time, and moves past only those that exist. */
FH_INLINE uint32_t *fh_push_lanes(fh_descent d, uint32_t parent, uint32_t lanes, uint32_t *top) {
    const uint32_t last_lane = 1u << (FH_NODE_WIDTH - 1);
    do {
        for (uint32_t i = 0; i < 3; i++) {
            *top = fh_child_in(d, parent, fh_lowest_bit(lanes | last_lane));
            top += lanes != 0;
            lanes &= lanes - 1;
        }
    } while (lanes != 0);
    return top;
}

/* Visits each leaf that passes the test, in a fixed order. False if the visitor ended it. */
FH_INLINE bool fh_descend(fh_descent d) {
    uint32_t waiting[FH_MAX_WAITING];
    uint32_t *top = waiting;
    uint32_t child = d.mesh->root;
    for (;;) {
        if (!fh_is_leaf(d, child)) {
            float distances[FH_NODE_WIDTH];
            const uint32_t lanes = fh_test_children(d, child, distances);
            if (lanes != 0) {
                top = fh_push_lanes(d, child, lanes & (lanes - 1), top);
                child = fh_child_in(d, child, fh_lowest_bit(lanes));
                continue;
            }
        } else if (!fh_visit_leaf(d, child)) {
            return false;
        }
        if (top == waiting) {
            return true;
        }
        child = *--top;
    }
}

/* Floats that are not negative compare as their bits do, so an entry sorts as one integer. */
FH_INLINE uint64_t fh_key_of(float distance, uint32_t child) {
    uint32_t bits = 0;
    memcpy(&bits, &distance, sizeof bits);
    return (uint64_t)bits << 32 | child;
}

/* Pushes all the lanes' children but the nearest, furthest first, and returns the nearest. */
FH_INLINE uint32_t fh_nearest_child(fh_descent d, uint32_t parent, uint32_t lanes,
                                    const float *distances, uint64_t **top) {
    uint32_t lane = fh_lowest_bit(lanes);
    uint64_t nearest = fh_key_of(distances[lane], fh_child_in(d, parent, lane));
    uint64_t *bottom = *top;
    for (lanes &= lanes - 1; lanes != 0; lanes &= lanes - 1) {
        lane = fh_lowest_bit(lanes);
        uint64_t entry = fh_key_of(distances[lane], fh_child_in(d, parent, lane));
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

/* Visits near leaves first, and none further than *limit, which the visitor may lower. */
FH_INLINE void fh_descend_nearest_first(fh_descent d, const float *limit) {
    uint64_t waiting[FH_MAX_WAITING];
    uint64_t *top = waiting;
    uint32_t child = d.mesh->root;
    for (;;) {
        if (!fh_is_leaf(d, child)) {
            float distances[FH_NODE_WIDTH];
            const uint32_t lanes = fh_test_children(d, child, distances);
            if (lanes != 0) {
                child = fh_nearest_child(d, child, lanes, distances, &top);
                continue;
            }
        } else if (!fh_visit_leaf(d, child)) {
            return;
        }
        do {
            if (top == waiting) {
                return;
            }
        } while (*--top > fh_key_of(*limit, UINT32_MAX));
        child = (uint32_t)*top;
    }
}

/* The two loops above for either kind of mesh, which each compiles as a constant. */

FH_INLINE bool fh_search(const fh_mesh *mesh, fh_node_test *test, fh_couple_visitor *visit,
                         void *query) {
    return mesh->is_grid ? fh_descend((fh_descent){mesh, true, test, visit, query})
                         : fh_descend((fh_descent){mesh, false, test, visit, query});
}

FH_INLINE void fh_search_nearest_first(const fh_mesh *mesh, fh_node_test *test,
                                       fh_couple_visitor *visit, void *query, const float *limit) {
    if (mesh->is_grid) {
        fh_descend_nearest_first((fh_descent){mesh, true, test, visit, query}, limit);
    } else {
        fh_descend_nearest_first((fh_descent){mesh, false, test, visit, query}, limit);
    }
}

/* query starts with an fh_box. */
// NOLINTNEXTLINE(readability-non-const-parameter): the type is fh_node_test
static inline uint32_t fh_lanes_in_box(const void *query, const fh_node *node, float *distances) {
    const fh_box *box = query;
    uint32_t lanes = 0xffu;
    (void)distances;
    for (uint32_t axis = 0; axis < 3; axis++) {
        lanes &= fh_f8_less_equal(fh_f8_load(node->sides[0][axis]), fh_f8_splat(box->max[axis])) &
                 fh_f8_less_equal(fh_f8_splat(box->min[axis]), fh_f8_load(node->sides[1][axis]));
    }
    return lanes;
}

/* Leaves are gathered until there are this many. */
#define FH_LEAF_BATCH 24u

/* Sorts the lanes' children into nodes and leaves, with no branch on which each is. */
FH_INLINE void fh_sort_out(const fh_node *node, uint32_t lanes, uint32_t **nodes,
                           uint32_t **leaves) {
    for (; lanes != 0; lanes &= lanes - 1) {
        const uint32_t child = node->children[fh_lowest_bit(lanes)];
        const size_t is_leaf = (child & FH_CHILD_KIND) != 0;
        **nodes = **leaves = child;
        *nodes += 1 - is_leaf;
        *leaves += is_leaf;
    }
}

/* fh_descend for a search of a soup that seldom ends early. Leaves wait, so that their pairs are
 * fetched from memory together. */
FH_INLINE bool fh_descend_in_batches(fh_descent d) {
    uint32_t nodes[FH_MAX_WAITING + 1];
    uint32_t *top = nodes;
    *top++ = d.mesh->root;
    while (top != nodes) {
        uint32_t leaves[FH_LEAF_BATCH + FH_NODE_WIDTH];
        uint32_t *end = leaves;
        do {
            const fh_node *node = fh_stored_node(d, *--top);
            fh_sort_out(node, d.test(d.query, node, NULL), &top, &end);
        } while (top != nodes && end < leaves + FH_LEAF_BATCH);
        for (const uint32_t *leaf = leaves; leaf != end; leaf++) {
            const fh_pair *pairs = &d.mesh->as.soup.pairs[*leaf >> FH_CHILD_SHIFT];
            const uint32_t last = (*leaf & FH_CHILD_KIND) - 1;
            fh_prefetch(pairs);
            fh_prefetch(pairs + last / 2);
            fh_prefetch(pairs + last);
        }
        for (const uint32_t *leaf = leaves; leaf != end; leaf++) {
            if (!fh_visit_leaf(d, *leaf)) {
                return false;
            }
        }
    }
    return true;
}

/* Up to this many cells are visited faster one by one than through the pyramid. */
#define FH_FEW_CELLS 24u

FH_INLINE fh_grid_area fh_cells_in_box(const fh_grid *grid, const fh_box *box) {
    fh_grid_area cells;
    for (uint32_t side = 0; side < 2; side++) {
        const fh_grid_axis *across = &grid->across[side];
        const double one = across->sign * box->min[across->axis];
        const double other = across->sign * box->max[across->axis];
        const uint32_t first = fh_grid_cell_at(across, fh_min(one, other));
        cells.first[side] = first - (first > 0 && fh_grid_key(across, first) == fh_min(one, other));
        cells.end[side] = fh_grid_cell_at(across, fh_max(one, other)) + 1;
    }
    return cells;
}

FH_INLINE bool fh_descend_grid_in_box(fh_descent d) {
    const fh_grid_area cells = fh_cells_in_box(&d.mesh->as.grid, d.query);
    if ((cells.end[0] - cells.first[0]) * (cells.end[1] - cells.first[1]) > FH_FEW_CELLS) {
        return fh_descend(d);
    }
    for (uint32_t row = cells.first[1]; row < cells.end[1]; row++) {
        for (uint32_t column = cells.first[0]; column < cells.end[0]; column++) {
            if (!fh_visit_cell(d, column, row)) {
                return false;
            }
        }
    }
    return true;
}

/* query starts with an fh_box, which this cuts down to the mesh's bounds. */
FH_INLINE bool fh_search_box(const fh_mesh *mesh, fh_couple_visitor *visit, void *query) {
    fh_box *box = query;
    if (!fh_box_overlaps(box, &mesh->bounds) || mesh->triangle_count == 0) {
        return true;
    }
    *box = fh_box_intersect(*box, mesh->bounds);
    return mesh->is_grid
               ? fh_descend_grid_in_box((fh_descent){mesh, true, fh_lanes_in_box, visit, query})
               : fh_descend_in_batches((fh_descent){mesh, false, fh_lanes_in_box, visit, query});
}

#endif
