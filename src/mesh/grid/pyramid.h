/* Making a tree's node from a grid's pyramid, so that one traversal serves both kinds of mesh. */
#ifndef FH_MESH_GRID_PYRAMID_H
#define FH_MESH_GRID_PYRAMID_H

#include "mesh/grid/samples.h"

FH_INLINE uint32_t fh_pyramid_child_column(const fh_grid *grid, uint32_t child) {
    return child >> FH_CHILD_SHIFT & ((1u << grid->column_bits) - 1);
}

FH_INLINE uint32_t fh_pyramid_child_row(const fh_grid *grid, uint32_t child) {
    return child >> FH_CHILD_SHIFT >> grid->column_bits;
}

FH_INLINE void fh_set_sides(fh_bvh_node *node, uint32_t axis, fh_f8 one, fh_f8 other, float blur) {
    fh_f8_store(node->bounds[0][axis], fh_f8_sub(fh_f8_min(one, other), fh_f8_splat(blur)));
    fh_f8_store(node->bounds[1][axis], fh_f8_add(fh_f8_max(one, other), fh_f8_splat(blur)));
}

FH_INLINE void fh_grid_set_heights(const fh_grid *grid, uint32_t level, uint32_t column,
                                   uint32_t row, fh_bvh_node *node) {
    fh_f8 low;
    fh_f8 high;
    if (level > 0) {
        const size_t at = fh_grid_node_at(grid, level, column, row);
        low = fh_grid_load(grid, grid->pyramid, at, at + 4);
        high = fh_grid_load(grid, grid->pyramid, at + FH_NODE_WIDTH, at + FH_NODE_WIDTH + 4);
    } else {
        const size_t first = fh_grid_index(grid, column, row);
        const size_t second = fh_grid_index(grid, column, row + 1);
        const size_t third = fh_grid_index(grid, column, row + 1 + (row + 1 < grid->axes[1].cells));
        const fh_f8 a = fh_grid_load(grid, grid->samples, first, second);
        const fh_f8 b = fh_grid_load(grid, grid->samples, first + 1, second + 1);
        const fh_f8 c = fh_grid_load(grid, grid->samples, second, third);
        const fh_f8 d = fh_grid_load(grid, grid->samples, second + 1, third + 1);
        low = fh_f8_min(fh_f8_min(a, b), fh_f8_min(c, d));
        high = fh_f8_max(fh_f8_max(a, b), fh_f8_max(c, d));
    }
    fh_set_sides(node, 3 - grid->axes[1].mesh_axis, fh_grid_place_heights(grid, low),
                 fh_grid_place_heights(grid, high), 0.0f);
}

/* Returns the lanes whose children start on the grid. */
FH_INLINE uint32_t fh_grid_set_extents(const fh_grid *grid, uint32_t level, uint32_t side,
                                       uint32_t first, fh_bvh_node *node) {
    static const float lane_places[2][2][FH_NODE_WIDTH] = {
        {{0, 1, 2, 3, 0, 1, 2, 3}, {0, 0, 0, 0, 1, 1, 1, 1}},
        {{0, 1, 0, 1, 0, 1, 0, 1}, {0, 0, 1, 1, 2, 2, 3, 3}}};
    const fh_grid_axis *across = &grid->axes[side];
    const fh_f8 length = fh_f8_splat((float)(1 << fh_grid_child_bits(level, side)));
    const fh_f8 cells = fh_f8_splat((float)(int32_t)across->cells);
    const fh_f8 from = fh_f8_mul_add(fh_f8_load(lane_places[level % 2][side]), length,
                                     fh_f8_splat((float)(int32_t)first));
    const fh_f8 to = fh_f8_min(fh_f8_add(from, length), cells);
    const fh_f8 start = fh_f8_splat(across->start);
    const fh_f8 step = fh_f8_splat(across->step);
    fh_set_sides(node, across->mesh_axis, fh_f8_mul_add(fh_f8_min(from, to), step, start),
                 fh_f8_mul_add(to, step, start), across->line_error);
    return fh_f8_less(from, cells);
}

/* Sets the node's sides, but not its children. Returns the lanes that are in use. */
FH_INLINE uint32_t fh_pyramid_node(const fh_grid *grid, uint32_t child, fh_bvh_node *node) {
    const uint32_t level = (child & FH_CHILD_KIND) - 1;
    const uint32_t column = fh_pyramid_child_column(grid, child);
    const uint32_t row = fh_pyramid_child_row(grid, child);
    fh_grid_set_heights(grid, level, column, row, node);
    return fh_grid_set_extents(grid, level, 0, column, node) &
           fh_grid_set_extents(grid, level, 1, row, node);
}

FH_INLINE uint32_t fh_pyramid_child(const fh_grid *grid, uint32_t parent, uint32_t lane) {
    const uint32_t level = (parent & FH_CHILD_KIND) - 1;
    const uint32_t columns = fh_grid_lane_place(level, 0, lane) << fh_grid_child_bits(level, 0);
    const uint32_t rows = fh_grid_lane_place(level, 1, lane) << fh_grid_child_bits(level, 1);
    return parent - 1 + ((rows << grid->column_bits | columns) << FH_CHILD_SHIFT);
}

/* The cell at a coordinate by arithmetic, or the nearest cell. */
FH_INLINE uint32_t fh_grid_cell_near(const fh_grid_axis *across, double coordinate) {
    const double steps = (coordinate - (double)across->start) * (1.0 / (double)across->step);
    return (uint32_t)(int32_t)fh_clamp(steps, 0.0, (int32_t)across->cells - 1);
}

/* The node of a level that holds a cell. */
FH_INLINE uint32_t fh_pyramid_node_over(const fh_grid *grid, uint32_t level, uint32_t column,
                                        uint32_t row) {
    const uint32_t first_column = column & UINT32_MAX << fh_grid_child_bits(level + 1, 0);
    const uint32_t first_row = row & UINT32_MAX << fh_grid_child_bits(level + 1, 1);
    return (first_row << grid->column_bits | first_column) << FH_CHILD_SHIFT | (level + 1);
}

/* And the lane of it that does. */
FH_INLINE uint32_t fh_pyramid_lane_over(uint32_t level, uint32_t column, uint32_t row) {
    const uint32_t bits = 2 - level % 2;
    const uint32_t along_row = column >> fh_grid_child_bits(level, 0) & ((1u << bits) - 1);
    return (row >> fh_grid_child_bits(level, 1) << bits | along_row) % FH_NODE_WIDTH;
}

/* In units of a node's length, further than any grid goes. */
#define FH_GRID_FAR 1e9f

/* Sets four boxes, one beyond each side of a child's node, that hold all the other cells. Returns
 * their lanes. */
FH_INLINE uint32_t fh_pyramid_surround(const fh_grid *grid, const fh_bounds *bounds, uint32_t child,
                                       fh_bvh_node *node) {
    static const float ends[2][2][FH_NODE_WIDTH] = {
        {{-FH_GRID_FAR, 1, -FH_GRID_FAR, -FH_GRID_FAR}, {0, FH_GRID_FAR, FH_GRID_FAR, FH_GRID_FAR}},
        {{-FH_GRID_FAR, -FH_GRID_FAR, -FH_GRID_FAR, 1},
         {FH_GRID_FAR, FH_GRID_FAR, 0, FH_GRID_FAR}}};
    const uint32_t first[2] = {fh_pyramid_child_column(grid, child),
                               fh_pyramid_child_row(grid, child)};
    for (uint32_t side = 0; side < 2; side++) {
        const fh_grid_axis *across = &grid->axes[side];
        const uint32_t bits = fh_grid_child_bits(child & FH_CHILD_KIND, side);
        const fh_f8 length = fh_f8_splat((float)(1 << bits) * across->step);
        const fh_f8 start = fh_f8_splat((float)(int32_t)first[side] * across->step + across->start);
        fh_set_sides(node, across->mesh_axis,
                     fh_f8_mul_add(fh_f8_load(ends[side][0]), length, start),
                     fh_f8_mul_add(fh_f8_load(ends[side][1]), length, start), across->line_error);
    }
    const uint32_t up = 3 - grid->axes[1].mesh_axis;
    fh_f8_store(node->bounds[0][up], fh_f8_splat(bounds->min[up]));
    fh_f8_store(node->bounds[1][up], fh_f8_splat(bounds->max[up]));
    return 15u;
}

#endif
