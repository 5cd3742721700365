/* Searching a mesh outward from a point. A soup is descended from its root. A grid is climbed from
 * the cell under the point, whose ancestors are known without a read: they do not wait for one
 * another, and most searches end low down. */
#ifndef FH_MESH_SEARCH_H
#define FH_MESH_SEARCH_H

#include "mesh/tree.h"

/* Might the search need anything that is not under the node? */
FH_INLINE bool fh_reaches_past(fh_descent d, uint32_t node) {
    if (d.by_distance && !(*d.limit < FLT_MAX)) {
        return true;
    }
    fh_node around;
    float distances[FH_NODE_WIDTH];
    const uint32_t used = fh_grid_surround(&d.mesh->as.grid, &d.mesh->bounds, node, &around);
    return (used & d.test(d.query, &around, distances)) != 0;
}

FH_INLINE bool fh_climb_grid(fh_descent d, fh_dvec from) {
    const fh_grid *grid = &d.mesh->as.grid;
    const uint32_t column = fh_grid_cell_near(&grid->across[0], from.x);
    const uint32_t row =
        fh_grid_cell_near(&grid->across[1], grid->across[1].axis == 2 ? from.z : from.y);
    uint32_t open = FH_ALL_LANES;
    d.is_grid = true;
    for (uint32_t level = 0;; level++) {
        const uint32_t node = fh_grid_node_over(grid, level, column, row);
        if (!fh_descend(d, node, open)) {
            return false;
        }
        if (level == grid->top_level || !fh_reaches_past(d, node)) {
            return true;
        }
        open = ~(1u << fh_grid_lane_over(level + 1, column, row));
    }
}

/* Any point gives the same leaves, but one where the query starts gives them soonest. */
FH_INLINE bool fh_search_from(fh_descent d, fh_dvec from) {
    return d.mesh->is_grid ? fh_climb_grid(d, from) : fh_descend(d, d.mesh->root, FH_ALL_LANES);
}

#endif
