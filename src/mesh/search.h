/* Searching a mesh outward from a point. A soup is descended from its root. A grid is climbed from
 * the cell under the point, whose ancestors are known without a read: they do not wait for one
 * another, and most searches end low down. */
#ifndef FH_MESH_SEARCH_H
#define FH_MESH_SEARCH_H

#include "mesh/tree.h"

/* Each level leaves all but one of its children waiting. */
#define FH_MAX_WAITING(levels) ((FH_NODE_WIDTH - 1) * (levels) + 1)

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

/* Floats that are not negative compare as their bits do, so the two sort as one integer. */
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
FH_INLINE bool fh_descend(fh_descent d, uint32_t child, uint32_t open, uint64_t *waiting) {
    uint64_t *top = waiting;
    for (;; open = FH_ALL_LANES) {
        if (!fh_is_leaf(d, child)) {
            float distances[FH_NODE_WIDTH];
            const uint32_t lanes = open & fh_test_children(d, child, distances);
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

FH_INLINE bool fh_descend_soup(fh_descent d) {
    uint64_t waiting[FH_MAX_WAITING(FH_MAX_TREE_DEPTH)];
    return fh_descend(d, d.mesh->root, FH_ALL_LANES, waiting);
}

/* Might the search need anything that is not under the node? With no limit, it seldom ends
 * before the top, and is not asked. */
FH_INLINE bool fh_reaches_past(fh_descent d, uint32_t node) {
    if (d.by_distance && !(*d.limit < FLT_MAX)) {
        return true;
    }
    fh_node around;
    float distances[FH_NODE_WIDTH];
    const uint32_t used = fh_grid_surround(&d.mesh->as.grid, &d.mesh->bounds, node, &around);
    return (used & d.test(d.query, &around, distances)) != 0;
}

/* Each ancestor is searched but for the lane that was climbed out of, so no cell is seen twice. */
FH_INLINE bool fh_climb_grid(fh_descent d, fh_dvec from) {
    const fh_grid *grid = &d.mesh->as.grid;
    const uint32_t column = fh_grid_cell_near(&grid->across[0], from.x);
    const uint32_t row =
        fh_grid_cell_near(&grid->across[1], grid->across[1].axis == 2 ? from.z : from.y);
    uint64_t waiting[FH_MAX_WAITING(FH_GRID_LEVELS)];
    uint32_t open = FH_ALL_LANES;
    d.is_grid = true;
    for (uint32_t level = 0;; level++) {
        const uint32_t node = fh_grid_node_over(grid, level, column, row);
        if (!fh_descend(d, node, open, waiting)) {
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
    return d.mesh->is_grid ? fh_climb_grid(d, from) : fh_descend_soup(d);
}

#endif
