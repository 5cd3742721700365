/* Finding all the pairs that may touch a box, in a soup or a grid. */
#ifndef FH_MESH_BOX_SEARCH_H
#define FH_MESH_BOX_SEARCH_H

#include "mesh/tree.h"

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

FH_INLINE bool fh_visit_leaves(fh_descent d, const uint32_t *first, const uint32_t *end) {
    for (const uint32_t *leaf = first; leaf != end; leaf++) {
        const fh_pair *pairs = &d.mesh->as.soup.pairs[*leaf >> FH_CHILD_SHIFT];
        const uint32_t last = (*leaf & FH_CHILD_KIND) - 1;
        fh_prefetch(pairs);
        fh_prefetch(pairs + last / 2);
        fh_prefetch(pairs + last);
    }
    for (const uint32_t *leaf = first; leaf != end; leaf++) {
        if (!fh_visit_leaf(d, *leaf)) {
            return false;
        }
    }
    return true;
}

/* fh_descend for a search of a soup that seldom ends early. Leaves wait, so that their pairs are
 * fetched from memory together. */
FH_INLINE bool fh_descend_in_batches(fh_descent d) {
    uint32_t nodes[FH_MAX_WAITING + 1];
    uint32_t *top = nodes;
    *top++ = d.mesh->root; /* never a leaf */
    while (top != nodes) {
        uint32_t leaves[FH_LEAF_BATCH + FH_NODE_WIDTH];
        uint32_t *end = leaves;
        do {
            const fh_node *node = fh_stored_node(d, *--top);
            fh_sort_out(node, d.test(d.query, node, NULL), &top, &end);
        } while (top != nodes && end < leaves + FH_LEAF_BATCH);
        if (!fh_visit_leaves(d, leaves, end)) {
            return false;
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
