/* A grid's min-max pyramid, read as the nodes of a BVH so that one traversal serves both kinds of
 * mesh. pyramid.c builds it and keeps it up to date.
 *
 * A node covers a block of cells and has eight children, one in each lane, counted along a row
 * first. They lie 4 x 2 at an even level and 2 x 4 at an odd one, so blocks stay nearly square. The
 * children of level 0 are cells. Only the children's lowest and highest samples are stored, and
 * only above level 0, where a node reads the samples themselves. Horizontal bounds are computed
 * from the spacing of the lines.
 *
 * As in a BVH, a node or a cell is referred to by one word, called a child. Its kind, in the low
 * bits, is 0 for a cell and the level + 1 for a node. The other bits name its first cell. */
#ifndef FH_MESH_GRID_PYRAMID_H
#define FH_MESH_GRID_PYRAMID_H

#include "geometry/bvh_node.h"
#include "mesh/grid/grid.h"

_Static_assert(FH_NODE_WIDTH == 8, "a node's children lie 4 x 2 or 2 x 4");
_Static_assert(FH_GRID_LEVELS <= FH_CHILD_KIND, "a child's kind holds its level + 1");

/* A stored node has a lowest and a highest sample for each child. */
#define FH_PYRAMID_NODE_VALUES (2 * FH_NODE_WIDTH)

/* Further than any grid extends, in units of a node's length. */
#define FH_PYRAMID_FAR 1e9f

/* Lays out the levels for the grid's size, allocates the nodes and sets the mesh's root. */
bool fh_pyramid_allocate(fh_mesh *mesh, fh_error *error);

/* Recomputes the nodes that depend on a rectangle of samples, and the mesh's bounds. */
void fh_pyramid_update(fh_mesh *mesh, fh_grid_rectangle samples);

/* Checks the layout, the mesh's bounds, and the nodes over and beside a rectangle of samples. The
 * grid's own counts must be valid. */
bool fh_pyramid_is_valid(const fh_mesh *mesh, fh_grid_rectangle samples);

/* The layout. */

/* Along an axis, each child of a node of this level is 1 << result cells long. The node itself is
 * as long as a child of the next level. */
FH_INLINE uint32_t fh_pyramid_child_bits(uint32_t level, uint32_t axis) {
    return (3 * level + 1 - axis) / 2;
}

/* Returns how many cells along an axis lie between the start of a node and a lane's child. */
FH_INLINE uint32_t fh_pyramid_lane_offset(uint32_t level, uint32_t axis, uint32_t lane) {
    const uint32_t row_bits = 2 - level % 2;
    const uint32_t children_before = axis == 0 ? lane & ((1u << row_bits) - 1) : lane >> row_bits;
    return children_before << fh_pyramid_child_bits(level, axis);
}

/* Returns the index in grid->pyramid of the first value of the node over a cell. */
FH_INLINE size_t fh_pyramid_node_start(const fh_grid *grid, uint32_t level, uint32_t column,
                                       uint32_t row) {
    FH_ASSERT(level >= 1 && level <= grid->top_level);
    const fh_pyramid_level *layout = &grid->levels[level];
    const size_t node =
        layout->first_node +
        (size_t)(row >> fh_pyramid_child_bits(level + 1, 1)) * layout->nodes_per_row +
        (column >> fh_pyramid_child_bits(level + 1, 0));
    FH_ASSERT(node < grid->node_count);
    return node * FH_PYRAMID_NODE_VALUES;
}

/* Moving between cells, nodes and children. */

FH_INLINE uint32_t fh_pyramid_child_column(const fh_grid *grid, uint32_t child) {
    return child >> FH_CHILD_SHIFT & ((1u << grid->column_bits) - 1);
}

FH_INLINE uint32_t fh_pyramid_child_row(const fh_grid *grid, uint32_t child) {
    return child >> FH_CHILD_SHIFT >> grid->column_bits;
}

/* Returns the child in one lane of a node. Its kind is one less than its parent's. */
FH_INLINE uint32_t fh_pyramid_child(const fh_grid *grid, uint32_t parent, uint32_t lane) {
    FH_ASSERT((parent & FH_CHILD_KIND) != 0 && lane < FH_NODE_WIDTH);
    const uint32_t level = (parent & FH_CHILD_KIND) - 1;
    const uint32_t columns = fh_pyramid_lane_offset(level, 0, lane);
    const uint32_t rows = fh_pyramid_lane_offset(level, 1, lane);
    return parent - 1 + ((rows << grid->column_bits | columns) << FH_CHILD_SHIFT);
}

/* Returns the cell at a coordinate, or the nearest cell if that is off the grid. It reads no lines,
 * so within line_error of one it may give the cell on the other side. */
FH_INLINE uint32_t fh_grid_cell_near(const fh_grid_axis *axis, double coordinate) {
    const double steps = (coordinate - (double)axis->start) * (1.0 / (double)axis->step);
    return (uint32_t)(int32_t)fh_clamp(steps, 0.0, (int32_t)axis->cells - 1);
}

/* Returns the node of a level that covers a cell. */
FH_INLINE uint32_t fh_pyramid_node_over(const fh_grid *grid, uint32_t level, uint32_t column,
                                        uint32_t row) {
    FH_ASSERT(level <= grid->top_level);
    const uint32_t first_column = column & UINT32_MAX << fh_pyramid_child_bits(level + 1, 0);
    const uint32_t first_row = row & UINT32_MAX << fh_pyramid_child_bits(level + 1, 1);
    return (first_row << grid->column_bits | first_column) << FH_CHILD_SHIFT | (level + 1);
}

/* Returns the lane of that node which covers the cell. */
FH_INLINE uint32_t fh_pyramid_lane_over(uint32_t level, uint32_t column, uint32_t row) {
    const uint32_t row_bits = 2 - level % 2;
    const uint32_t in_row = column >> fh_pyramid_child_bits(level, 0) & ((1u << row_bits) - 1);
    return (row >> fh_pyramid_child_bits(level, 1) << row_bits | in_row) % FH_NODE_WIDTH;
}

/* Decoding a node. */

/* Loads four values from each of two indices of the samples or of the pyramid. */
FH_INLINE fh_f8 fh_pyramid_load(const fh_grid *grid, const void *values, size_t first,
                                size_t second) {
    const uint16_t *shorts = values;
    const float *floats = values;
    return grid->is_16_bit ? fh_f8_load_shorts(shorts + first, shorts + second)
                           : fh_f8_load_halves(floats + first, floats + second);
}

/* Sets the bounds along one axis of the mesh, widened by an error bound. A scale may be negative,
 * so the ends come in either order. */
FH_INLINE void fh_pyramid_set_bounds(fh_bvh_node *node, uint32_t mesh_axis, fh_f8 one_end,
                                     fh_f8 other_end, float error) {
    fh_f8_store(node->bounds[0][mesh_axis],
                fh_f8_sub(fh_f8_min(one_end, other_end), fh_f8_splat(error)));
    fh_f8_store(node->bounds[1][mesh_axis],
                fh_f8_add(fh_f8_max(one_end, other_end), fh_f8_splat(error)));
}

FH_INLINE void fh_pyramid_set_vertical_bounds(const fh_grid *grid, uint32_t level, uint32_t column,
                                              uint32_t row, fh_bvh_node *node) {
    fh_f8 low;
    fh_f8 high;
    if (level > 0) {
        const size_t lows = fh_pyramid_node_start(grid, level, column, row);
        low = fh_pyramid_load(grid, grid->pyramid, lows, lows + 4);
        high = fh_pyramid_load(grid, grid->pyramid, lows + FH_NODE_WIDTH, lows + FH_NODE_WIDTH + 4);
    } else {
        /* Two rows of cells have three rows of samples. Past the grid, the last row repeats. */
        const size_t first = fh_grid_sample_index(grid, column, row);
        const size_t second = fh_grid_sample_index(grid, column, row + 1);
        const size_t third =
            fh_grid_sample_index(grid, column, row + 1 + (row + 1 < grid->axes[1].cells));
        const fh_f8 at_00 = fh_pyramid_load(grid, grid->samples, first, second);
        const fh_f8 at_10 = fh_pyramid_load(grid, grid->samples, first + 1, second + 1);
        const fh_f8 at_01 = fh_pyramid_load(grid, grid->samples, second, third);
        const fh_f8 at_11 = fh_pyramid_load(grid, grid->samples, second + 1, third + 1);
        low = fh_f8_min(fh_f8_min(at_00, at_10), fh_f8_min(at_01, at_11));
        high = fh_f8_max(fh_f8_max(at_00, at_10), fh_f8_max(at_01, at_11));
    }
    fh_pyramid_set_bounds(node, 3 - grid->axes[1].mesh_axis,
                          fh_grid_scale8(&grid->height_scaling, low),
                          fh_grid_scale8(&grid->height_scaling, high), 0.0f);
}

/* Sets the bounds along the columns (index 0) or the rows (index 1). Returns the mask of the
 * children that start on the grid. */
FH_INLINE uint32_t fh_pyramid_set_horizontal_bounds(const fh_grid *grid, uint32_t level,
                                                    uint32_t index, uint32_t first_cell,
                                                    fh_bvh_node *node) {
    /* By the level's parity, the axis and the lane. */
    static const float children_before[2][2][FH_NODE_WIDTH] = {
        {{0, 1, 2, 3, 0, 1, 2, 3}, {0, 0, 0, 0, 1, 1, 1, 1}},
        {{0, 1, 0, 1, 0, 1, 0, 1}, {0, 0, 1, 1, 2, 2, 3, 3}}};
    const fh_grid_axis *axis = &grid->axes[index];
    const fh_f8 length = fh_f8_splat((float)(1 << fh_pyramid_child_bits(level, index)));
    const fh_f8 cells = fh_f8_splat((float)(int32_t)axis->cells);
    const fh_f8 from = fh_f8_mul_add(fh_f8_load(children_before[level % 2][index]), length,
                                     fh_f8_splat((float)(int32_t)first_cell));
    const fh_f8 to = fh_f8_min(fh_f8_add(from, length), cells);
    const fh_f8 start = fh_f8_splat(axis->start);
    const fh_f8 step = fh_f8_splat(axis->step);
    fh_pyramid_set_bounds(node, axis->mesh_axis, fh_f8_mul_add(fh_f8_min(from, to), step, start),
                          fh_f8_mul_add(to, step, start), axis->line_error);
    return fh_f8_less(from, cells);
}

/* Decodes the bounds of a node's children, and returns the mask of those that exist. It leaves
 * node->children unset, since fh_pyramid_child computes the few that a traversal enters. */
FH_INLINE uint32_t fh_pyramid_node(const fh_grid *grid, uint32_t child, fh_bvh_node *node) {
    const uint32_t level = (child & FH_CHILD_KIND) - 1;
    const uint32_t column = fh_pyramid_child_column(grid, child);
    const uint32_t row = fh_pyramid_child_row(grid, child);
    FH_ASSERT(level <= grid->top_level);
    FH_ASSERT(column < grid->axes[0].cells && row < grid->axes[1].cells);
    fh_pyramid_set_vertical_bounds(grid, level, column, row, node);
    return fh_pyramid_set_horizontal_bounds(grid, level, 0, column, node) &
           fh_pyramid_set_horizontal_bounds(grid, level, 1, row, node);
}

/* Makes four boxes, one beyond each side of a child, that together hold all the other cells, and
 * returns their mask. A bottom-up traversal can stop once its query misses them all. */
FH_INLINE uint32_t fh_pyramid_surround(const fh_grid *grid, const fh_bounds *mesh_bounds,
                                       uint32_t child, fh_bvh_node *node) {
    /* By the axis, the end and the lane. The child itself runs from 0 to 1. */
    static const float ends[2][2][FH_NODE_WIDTH] = {
        {{-FH_PYRAMID_FAR, 1, -FH_PYRAMID_FAR, -FH_PYRAMID_FAR},
         {0, FH_PYRAMID_FAR, FH_PYRAMID_FAR, FH_PYRAMID_FAR}},
        {{-FH_PYRAMID_FAR, -FH_PYRAMID_FAR, -FH_PYRAMID_FAR, 1},
         {FH_PYRAMID_FAR, FH_PYRAMID_FAR, 0, FH_PYRAMID_FAR}}};
    const uint32_t first_cell[2] = {fh_pyramid_child_column(grid, child),
                                    fh_pyramid_child_row(grid, child)};
    for (uint32_t index = 0; index < 2; index++) {
        const fh_grid_axis *axis = &grid->axes[index];
        const uint32_t bits = fh_pyramid_child_bits(child & FH_CHILD_KIND, index);
        const fh_f8 length = fh_f8_splat((float)(1 << bits) * axis->step);
        const fh_f8 start =
            fh_f8_splat((float)(int32_t)first_cell[index] * axis->step + axis->start);
        fh_pyramid_set_bounds(
            node, axis->mesh_axis, fh_f8_mul_add(fh_f8_load(ends[index][0]), length, start),
            fh_f8_mul_add(fh_f8_load(ends[index][1]), length, start), axis->line_error);
    }
    const uint32_t up_axis = 3 - grid->axes[1].mesh_axis;
    fh_f8_store(node->bounds[0][up_axis], fh_f8_splat(mesh_bounds->min[up_axis]));
    fh_f8_store(node->bounds[1][up_axis], fh_f8_splat(mesh_bounds->max[up_axis]));
    return 15u;
}

#endif
