/* Making a tree's node from a grid's pyramid, so that one traversal serves both kinds of mesh. */
#ifndef FH_MESH_GRID_NODES_H
#define FH_MESH_GRID_NODES_H

#include "mesh/grid/samples.h"

FH_INLINE uint32_t fh_grid_child_column(const fh_grid *grid, uint32_t child) {
    return child >> FH_CHILD_SHIFT & ((1u << grid->column_bits) - 1);
}

FH_INLINE uint32_t fh_grid_child_row(const fh_grid *grid, uint32_t child) {
    return child >> FH_CHILD_SHIFT >> grid->column_bits;
}

FH_INLINE void fh_set_sides(fh_node *node, uint32_t axis, fh_f8 one, fh_f8 other, float blur) {
    fh_f8_store(node->sides[0][axis], fh_f8_sub(fh_f8_min(one, other), fh_f8_splat(blur)));
    fh_f8_store(node->sides[1][axis], fh_f8_add(fh_f8_max(one, other), fh_f8_splat(blur)));
}

FH_INLINE void fh_grid_set_heights(const fh_grid *grid, uint32_t level, uint32_t column,
                                   uint32_t row, fh_node *node) {
    fh_f8 low;
    fh_f8 high;
    if (level > 0) {
        const size_t at = fh_grid_node_at(grid, level, column, row);
        low = fh_grid_load(grid, grid->pyramid, at, at + 4);
        high = fh_grid_load(grid, grid->pyramid, at + FH_NODE_WIDTH, at + FH_NODE_WIDTH + 4);
    } else {
        const size_t first = fh_grid_index(grid, column, row);
        const size_t second = fh_grid_index(grid, column, row + 1);
        const size_t third =
            fh_grid_index(grid, column, row + 1 + (row + 1 < grid->across[1].cells));
        const fh_f8 a = fh_grid_load(grid, grid->samples, first, second);
        const fh_f8 b = fh_grid_load(grid, grid->samples, first + 1, second + 1);
        const fh_f8 c = fh_grid_load(grid, grid->samples, second, third);
        const fh_f8 d = fh_grid_load(grid, grid->samples, second + 1, third + 1);
        low = fh_f8_min(fh_f8_min(a, b), fh_f8_min(c, d));
        high = fh_f8_max(fh_f8_max(a, b), fh_f8_max(c, d));
    }
    fh_set_sides(node, 3 - grid->across[1].axis, fh_grid_place_heights(grid, low),
                 fh_grid_place_heights(grid, high), 0.0f);
}

/* Returns the lanes whose children start on the grid. */
FH_INLINE uint32_t fh_grid_set_extents(const fh_grid *grid, uint32_t level, uint32_t side,
                                       uint32_t first, fh_node *node) {
    static const float lane_places[2][2][FH_NODE_WIDTH] = {
        {{0, 1, 2, 3, 0, 1, 2, 3}, {0, 0, 0, 0, 1, 1, 1, 1}},
        {{0, 1, 0, 1, 0, 1, 0, 1}, {0, 0, 1, 1, 2, 2, 3, 3}}};
    const fh_grid_axis *across = &grid->across[side];
    const fh_f8 length = fh_f8_splat((float)(1 << fh_grid_child_bits(level, side)));
    const fh_f8 cells = fh_f8_splat((float)(int32_t)across->cells);
    const fh_f8 from = fh_f8_mul_add(fh_f8_load(lane_places[level % 2][side]), length,
                                     fh_f8_splat((float)(int32_t)first));
    const fh_f8 to = fh_f8_min(fh_f8_add(from, length), cells);
    const fh_f8 start = fh_f8_splat(across->start);
    const fh_f8 step = fh_f8_splat(across->step);
    fh_set_sides(node, across->axis, fh_f8_mul_add(fh_f8_min(from, to), step, start),
                 fh_f8_mul_add(to, step, start), across->blur);
    return fh_f8_less(from, cells);
}

/* Sets the node's sides, but not its children. Returns the lanes that are in use. */
FH_INLINE uint32_t fh_grid_open(const fh_grid *grid, uint32_t child, fh_node *node) {
    const uint32_t level = (child & FH_CHILD_KIND) - 1;
    const uint32_t column = fh_grid_child_column(grid, child);
    const uint32_t row = fh_grid_child_row(grid, child);
    fh_grid_set_heights(grid, level, column, row, node);
    return fh_grid_set_extents(grid, level, 0, column, node) &
           fh_grid_set_extents(grid, level, 1, row, node);
}

FH_INLINE uint32_t fh_grid_child(const fh_grid *grid, uint32_t parent, uint32_t lane) {
    const uint32_t level = (parent & FH_CHILD_KIND) - 1;
    const uint32_t columns = fh_grid_lane_place(level, 0, lane) << fh_grid_child_bits(level, 0);
    const uint32_t rows = fh_grid_lane_place(level, 1, lane) << fh_grid_child_bits(level, 1);
    return parent - 1 + ((rows << grid->column_bits | columns) << FH_CHILD_SHIFT);
}

#endif
