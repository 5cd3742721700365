/* Building, updating and validating a grid's min-max pyramid, which pyramid.h describes.
 *
 * A range is the lowest and the highest sample under a node, before scale and offset. Each stored
 * node holds the ranges of its eight children. An update recomputes the nodes over the changed
 * samples, level by level from the bottom, and a build is an update of all the samples. Throughout,
 * a node is named by its level and by the column and row of its first cell. */
#include "mesh/grid/pyramid.h"

#include "mesh/mesh.h"

typedef struct pyramid_range {
    float low, high;
} pyramid_range;

static pyramid_range merge_pyramid_ranges(pyramid_range a, pyramid_range b) {
    return (pyramid_range){b.low < a.low ? b.low : a.low, b.high > a.high ? b.high : a.high};
}

static uint32_t clamp_to_last_grid_line(const fh_grid *grid, uint32_t axis, uint32_t line) {
    return line < grid->axes[axis].cells ? line : grid->axes[axis].cells;
}

static uint32_t pyramid_nodes_along(const fh_grid *grid, uint32_t level, uint32_t axis) {
    return ((grid->axes[axis].cells - 1) >> fh_pyramid_child_bits(level + 1, axis)) + 1;
}

/* Sets the fields that follow from the grid's size. The top level is the first stored one that has
 * a single node. */
static void lay_out_pyramid(fh_grid *grid) {
    grid->node_count = 0;
    grid->top_level = 0;
    size_t level_nodes = 0;
    do {
        const uint32_t level = ++grid->top_level;
        const uint32_t nodes_per_row = pyramid_nodes_along(grid, level, 0);
        FH_ASSERT(level < FH_GRID_LEVELS);
        grid->levels[level] = (fh_pyramid_level){grid->node_count, nodes_per_row};
        level_nodes = (size_t)nodes_per_row * pyramid_nodes_along(grid, level, 1);
        grid->node_count += level_nodes;
    } while (level_nodes > 1);
    grid->column_bits = 0;
    while ((grid->axes[0].cells - 1) >> grid->column_bits != 0) {
        grid->column_bits++;
    }
}

/* Reads one child's range, from the node whose values begin at node_start. */
static pyramid_range stored_pyramid_range(const fh_grid *grid, size_t node_start, uint32_t lane) {
    return (pyramid_range){fh_grid_read(grid, grid->pyramid, node_start + lane),
                           fh_grid_read(grid, grid->pyramid, node_start + FH_NODE_WIDTH + lane)};
}

/* Computes a node's range from its children. At level 0 those are 4 x 2 cells, or as many of them
 * as are on the grid. */
static pyramid_range pyramid_node_range(const fh_grid *grid, uint32_t level, uint32_t column,
                                        uint32_t row) {
    pyramid_range range = {FLT_MAX, -FLT_MAX};
    if (level == 0) {
        const uint32_t last_column = clamp_to_last_grid_line(grid, 0, column + 4);
        const uint32_t last_row = clamp_to_last_grid_line(grid, 1, row + 2);
        for (uint32_t z = row; z <= last_row; z++) {
            for (uint32_t x = column; x <= last_column; x++) {
                const float sample = fh_grid_sample(grid, x, z);
                range = merge_pyramid_ranges(range, (pyramid_range){sample, sample});
            }
        }
        return range;
    }
    const size_t node_start = fh_pyramid_node_start(grid, level, column, row);
    for (uint32_t lane = 0; lane < FH_NODE_WIDTH; lane++) {
        range = merge_pyramid_ranges(range, stored_pyramid_range(grid, node_start, lane));
    }
    return range;
}

/* Computes the range that a node is to store in one lane. A child that is off the grid repeats the
 * first child, which is on it, and so does not widen its parent's range. */
FH_INLINE pyramid_range pyramid_child_range(const fh_grid *grid, uint32_t level, uint32_t column,
                                            uint32_t row, uint32_t lane) {
    const uint32_t child_column = column + fh_pyramid_lane_offset(level, 0, lane);
    const uint32_t child_row = row + fh_pyramid_lane_offset(level, 1, lane);
    return child_column < grid->axes[0].cells && child_row < grid->axes[1].cells
               ? pyramid_node_range(grid, level - 1, child_column, child_row)
               : pyramid_node_range(grid, level - 1, column, row);
}

/* Returns the cells within a margin of some samples. With a margin of 0, those are the cells that
 * have one of the samples as a corner. */
static fh_grid_rectangle cells_around_grid_samples(const fh_grid *grid, fh_grid_rectangle samples,
                                                   uint32_t margin) {
    fh_grid_rectangle cells;
    for (uint32_t axis = 0; axis < 2; axis++) {
        FH_ASSERT(samples.first[axis] < samples.end[axis]);
        FH_ASSERT(samples.end[axis] <= grid->axes[axis].cells + 1);
        cells.first[axis] = samples.first[axis] > margin ? samples.first[axis] - 1 - margin : 0;
        cells.end[axis] = clamp_to_last_grid_line(grid, axis, samples.end[axis] + margin);
    }
    return cells;
}

static void update_pyramid_level(const fh_grid *grid, uint32_t level, fh_grid_rectangle cells) {
    const uint32_t width = 1u << fh_pyramid_child_bits(level + 1, 0);
    const uint32_t depth = 1u << fh_pyramid_child_bits(level + 1, 1);
    const uint32_t first_column = cells.first[0] & ~(width - 1);
    for (uint32_t row = cells.first[1] & ~(depth - 1); row < cells.end[1]; row += depth) {
        for (uint32_t column = first_column; column < cells.end[0]; column += width) {
            const size_t node_start = fh_pyramid_node_start(grid, level, column, row);
            for (uint32_t lane = 0; lane < FH_NODE_WIDTH; lane++) {
                const pyramid_range child = pyramid_child_range(grid, level, column, row, lane);
                fh_grid_write(grid, grid->pyramid, node_start + lane, child.low);
                fh_grid_write(grid, grid->pyramid, node_start + FH_NODE_WIDTH + lane, child.high);
            }
        }
    }
}

/* Denormals count as 0, because the thread that stored a value may have flushed them. */
static bool pyramid_values_match(float a, float b) {
    return fh_narrow(a) == fh_narrow(b);
}

static bool pyramid_level_is_valid(const fh_grid *grid, uint32_t level, fh_grid_rectangle cells) {
    const uint32_t width = 1u << fh_pyramid_child_bits(level + 1, 0);
    const uint32_t depth = 1u << fh_pyramid_child_bits(level + 1, 1);
    const uint32_t first_column = cells.first[0] & ~(width - 1);
    for (uint32_t row = cells.first[1] & ~(depth - 1); row < cells.end[1]; row += depth) {
        for (uint32_t column = first_column; column < cells.end[0]; column += width) {
            const size_t node_start = fh_pyramid_node_start(grid, level, column, row);
            for (uint32_t lane = 0; lane < FH_NODE_WIDTH; lane++) {
                const pyramid_range stored = stored_pyramid_range(grid, node_start, lane);
                const pyramid_range child = pyramid_child_range(grid, level, column, row, lane);
                if (!pyramid_values_match(stored.low, child.low) ||
                    !pyramid_values_match(stored.high, child.high)) {
                    return false;
                }
            }
        }
    }
    return true;
}

/* Computes the mesh's bounds from the outermost lines and the root's range. A scale may be
 * negative, so either end may be the lesser. */
static fh_bounds pyramid_root_bounds(const fh_mesh *mesh) {
    const fh_grid *grid = &mesh->as.grid;
    const pyramid_range range = pyramid_node_range(grid, grid->top_level, 0, 0);
    const uint32_t mesh_axes[3] = {grid->axes[0].mesh_axis, grid->axes[1].mesh_axis, mesh->up_axis};
    const float ends[3][2] = {{grid->axes[0].lines[0], grid->axes[0].lines[grid->axes[0].cells]},
                              {grid->axes[1].lines[0], grid->axes[1].lines[grid->axes[1].cells]},
                              {fh_grid_scale(&grid->height_scaling, range.low),
                               fh_grid_scale(&grid->height_scaling, range.high)}};
    fh_bounds bounds = fh_bounds_empty();
    for (uint32_t i = 0; i < 3; i++) {
        const bool is_ascending = ends[i][0] < ends[i][1];
        bounds.min[mesh_axes[i]] = is_ascending ? ends[i][0] : ends[i][1];
        bounds.max[mesh_axes[i]] = is_ascending ? ends[i][1] : ends[i][0];
    }
    return bounds;
}

bool fh_pyramid_allocate(fh_mesh *mesh, fh_error *error) {
    fh_grid *grid = &mesh->as.grid;
    lay_out_pyramid(grid);
    mesh->root = fh_pyramid_node_over(grid, grid->top_level, 0, 0);
    grid->pyramid = fh_allocate(&mesh->heap, grid->node_count,
                                fh_grid_sample_size(grid) * FH_PYRAMID_NODE_VALUES, error);
    return grid->pyramid != NULL;
}

void fh_pyramid_update(fh_mesh *mesh, fh_grid_rectangle samples) {
    const fh_grid *grid = &mesh->as.grid;
    const fh_grid_rectangle cells = cells_around_grid_samples(grid, samples, 0);
    for (uint32_t level = 1; level <= grid->top_level; level++) {
        update_pyramid_level(grid, level, cells);
    }
    mesh->bounds = pyramid_root_bounds(mesh);
}

bool fh_pyramid_is_valid(const fh_mesh *mesh, fh_grid_rectangle samples) {
    const fh_grid *grid = &mesh->as.grid;

    /* 1. The layout must be the one that the grid's size gives. */
    fh_grid expected = {.axes = {grid->axes[0], grid->axes[1]}};
    lay_out_pyramid(&expected);
    if (grid->pyramid == NULL || grid->node_count != expected.node_count ||
        grid->top_level != expected.top_level || grid->column_bits != expected.column_bits ||
        mesh->root != fh_pyramid_node_over(grid, grid->top_level, 0, 0)) {
        return false;
    }

    /* 2. Each node must hold its children's ranges. The margin of a cell takes in any neighbour
     * that an update should have recomputed but did not. */
    const fh_grid_rectangle cells = cells_around_grid_samples(grid, samples, 1);
    for (uint32_t level = 1; level <= grid->top_level; level++) {
        if (grid->levels[level].first_node != expected.levels[level].first_node ||
            grid->levels[level].nodes_per_row != expected.levels[level].nodes_per_row ||
            !pyramid_level_is_valid(grid, level, cells)) {
            return false;
        }
    }

    /* 3. The mesh's bounds must be the root's. */
    const fh_bounds bounds = pyramid_root_bounds(mesh);
    for (uint32_t axis = 0; axis < 3; axis++) {
        if (mesh->bounds.min[axis] != bounds.min[axis] ||
            mesh->bounds.max[axis] != bounds.max[axis]) {
            return false;
        }
    }
    return true;
}
