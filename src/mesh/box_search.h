/* Finding all the pairs that may touch a box, in a soup or a grid. */
#ifndef FH_MESH_BOX_SEARCH_H
#define FH_MESH_BOX_SEARCH_H

#include "mesh/search.h"

/* Leaves are gathered until there are this many. */
#define FH_LEAF_BATCH 24u

/* An fh_node_test whose query starts with an fh_box, which may be infinite. */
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

/* Lists the leaves' pairs, so that they are fetched from memory together and no loop depends on the
 * size of a leaf. */
FH_INLINE bool fh_visit_leaves(fh_descent d, const uint32_t *leaves, const uint32_t *end) {
    const fh_pair *pairs = d.mesh->as.soup.pairs;
    uint32_t listed[(FH_LEAF_BATCH + FH_NODE_WIDTH) * FH_LEAF_PAIRS];
    uint32_t count = 0;
    for (const uint32_t *leaf = leaves; leaf != end; leaf++) {
        const uint32_t first = *leaf >> FH_CHILD_SHIFT;
        const uint32_t last = (*leaf & FH_CHILD_KIND) - 1;
        for (uint32_t i = 0; i < FH_LEAF_PAIRS; i++) {
            listed[count + i] = first + i;
            fh_prefetch(&pairs[first + (i < last ? i : last)]);
        }
        count += last + 1;
    }
    for (uint32_t i = 0; i < count; i += 2) {
        const uint32_t two = i + 1 < count;
        const fh_couple couple = fh_couple_of(&pairs[listed[i]], &pairs[listed[i + two]], two);
        if (!d.visit(d.query, &couple)) {
            return false;
        }
    }
    return true;
}

/* Adds a node's leaves and inner children to their lists, and returns the next node: the first of
 * those children, or else one that was waiting. No branch depends on what the test found. */
FH_INLINE uint32_t fh_sort_out(fh_descent d, uint32_t parent, uint32_t **nodes, uint32_t **leaves) {
    const fh_node *node = fh_stored_node(d, parent);
    float distances[FH_NODE_WIDTH];
    const uint32_t lanes = d.test(d.query, node, distances);
    const uint32_t inner = lanes & fh_words_without(node->children, FH_CHILD_KIND);
    const uint32_t first = node->children[fh_lowest_bit(inner | FH_LAST_LANE)];
    const uint32_t waiting = (*nodes)[-1];
    fh_fetch_child(d, parent, fh_lowest_bit((lanes ^ inner) | FH_LAST_LANE));
    *nodes = fh_pack_words(*nodes, node->children, inner & (inner - 1)) - (inner == 0);
    *leaves = fh_pack_words(*leaves, node->children, lanes ^ inner);
    return inner != 0 ? first : waiting;
}

/* fh_descend for a search of a soup that seldom ends early. It ends on taking the bottom node of
 * the stack, which is only a mark. */
FH_INLINE bool fh_descend_in_batches(fh_descent d) {
    uint32_t nodes[FH_MAX_WAITING(FH_MAX_TREE_DEPTH) + FH_NODE_WIDTH];
    uint32_t *top = nodes;
    uint32_t next = d.mesh->root; /* never a leaf */
    *top++ = next;
    while (top != nodes) {
        uint32_t leaves[FH_LEAF_BATCH + FH_NODE_WIDTH];
        uint32_t *end = leaves;
        do {
            next = fh_sort_out(d, next, &top, &end);
        } while (top != nodes && end < leaves + FH_LEAF_BATCH);
        if (!fh_visit_leaves(d, leaves, end)) {
            return false;
        }
    }
    return true;
}

/* Up to this many cells are visited faster one by one than through the pyramid. */
#define FH_FEW_CELLS 24u

/* Widened by the blur, so that arithmetic will do in place of a look at the lines. */
FH_INLINE fh_grid_area fh_cells_in_box(const fh_grid *grid, const fh_box *box) {
    fh_grid_area cells;
    for (uint32_t side = 0; side < 2; side++) {
        const fh_grid_axis *across = &grid->across[side];
        const double blur = across->blur;
        const uint32_t one = fh_grid_cell_near(across, (double)box->min[across->axis] - blur);
        const uint32_t other = fh_grid_cell_near(across, (double)box->max[across->axis] + blur);
        cells.first[side] = one < other ? one : other;
        cells.end[side] = (one < other ? other : one) + 1;
    }
    return cells;
}

/* Rare, and so not inlined. */
static FH_NOINLINE bool fh_climb_from_corner(const fh_descent *given, const float *corner) {
    fh_descent d = *given;
    d.by_distance = false;
    return fh_climb_grid(d, (fh_dvec){corner[0], corner[1], corner[2]});
}

/* query starts with an fh_box. False if the visitor ended the search. */
FH_INLINE bool fh_search_box_into(const fh_mesh *mesh, fh_couple_visitor *visit, fh_pair_room *room,
                                  void *query) {
    const fh_box *box = query;
    const fh_descent d = {
        .mesh = mesh, .query = query, .test = fh_lanes_in_box, .visit = visit, .room = room};
    if (!mesh->is_grid) {
        return fh_descend_in_batches(d);
    }
    const fh_grid_area cells = fh_cells_in_box(&mesh->as.grid, box);
    if ((cells.end[0] - cells.first[0]) * (cells.end[1] - cells.first[1]) > FH_FEW_CELLS) {
        const fh_descent copy = d; /* lets d itself stay a constant */
        return fh_climb_from_corner(&copy, box->min);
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

/* The same for a visitor that keeps no pointer to a pair. */
FH_INLINE bool fh_search_box(const fh_mesh *mesh, fh_couple_visitor *visit, void *query) {
    return fh_search_box_into(mesh, visit, NULL, query);
}

#endif
