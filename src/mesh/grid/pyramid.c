/* Keeping the lowest and highest sample of every block of a grid. */
#include "mesh/mesh.h"

typedef struct range {
    float low, high;
} range;

static uint32_t nodes_along(const fh_grid *grid, uint32_t level, uint32_t side) {
    return ((grid->axes[side].cells - 1) >> fh_grid_child_bits(level + 1, side)) + 1;
}

bool fh_grid_make_pyramid(fh_mesh *mesh, fh_error *error) {
    fh_grid *grid = &mesh->as.grid;
    uint32_t level = 0;
    do {
        level++;
        grid->levels[level] = (fh_grid_level){grid->node_count, nodes_along(grid, level, 0)};
        grid->node_count += (size_t)nodes_along(grid, level, 0) * nodes_along(grid, level, 1);
    } while (nodes_along(grid, level, 0) > 1 || nodes_along(grid, level, 1) > 1);
    grid->top_level = level;
    mesh->root = level + 1;
    while ((grid->axes[0].cells - 1) >> grid->column_bits != 0) {
        grid->column_bits++;
    }
    grid->pyramid = fh_allocate(&mesh->heap, grid->node_count,
                                fh_grid_sample_size(grid) * 2 * FH_NODE_WIDTH, error);
    return grid->pyramid != NULL;
}

static range merge(range a, range b) {
    return (range){b.low < a.low ? b.low : a.low, b.high > a.high ? b.high : a.high};
}

static uint32_t at_most(uint32_t value, uint32_t limit) {
    return value < limit ? value : limit;
}

/* Of the 4 x 2 cells of a node of level 0, or those of them that exist. */
static range range_of_samples(const fh_grid *grid, uint32_t column, uint32_t row) {
    range all = {FLT_MAX, -FLT_MAX};
    for (uint32_t z = row; z <= at_most(row + 2, grid->axes[1].cells); z++) {
        for (uint32_t x = column; x <= at_most(column + 4, grid->axes[0].cells); x++) {
            const float sample = fh_grid_read(grid, grid->samples, fh_grid_index(grid, x, z));
            all = merge(all, (range){sample, sample});
        }
    }
    return all;
}

static range range_of_node(const fh_grid *grid, uint32_t level, uint32_t column, uint32_t row) {
    if (level == 0) {
        return range_of_samples(grid, column, row);
    }
    const size_t lows = fh_grid_node_at(grid, level, column, row);
    range all = {FLT_MAX, -FLT_MAX};
    for (size_t low = lows; low < lows + FH_NODE_WIDTH; low++) {
        all = merge(all, (range){fh_grid_read(grid, grid->pyramid, low),
                                 fh_grid_read(grid, grid->pyramid, low + FH_NODE_WIDTH)});
    }
    return all;
}

/* A child off the grid repeats the first, which is on it, and so changes no range. */
static void refresh_node(const fh_grid *grid, uint32_t level, uint32_t column, uint32_t row) {
    const size_t lows = fh_grid_node_at(grid, level, column, row);
    for (uint32_t lane = 0; lane < FH_NODE_WIDTH; lane++) {
        const uint32_t x =
            column + (fh_grid_lane_place(level, 0, lane) << fh_grid_child_bits(level, 0));
        const uint32_t z =
            row + (fh_grid_lane_place(level, 1, lane) << fh_grid_child_bits(level, 1));
        const range child = fh_grid_has_cell(grid, x, z)
                                ? range_of_node(grid, level - 1, x, z)
                                : range_of_node(grid, level - 1, column, row);
        fh_grid_write(grid, grid->pyramid, lows + lane, child.low);
        fh_grid_write(grid, grid->pyramid, lows + FH_NODE_WIDTH + lane, child.high);
    }
}

static void refresh_level(const fh_grid *grid, uint32_t level, const fh_grid_rectangle *cells) {
    const uint32_t width = 1u << fh_grid_child_bits(level + 1, 0);
    const uint32_t depth = 1u << fh_grid_child_bits(level + 1, 1);
    for (uint32_t row = cells->first[1] & ~(depth - 1); row < cells->end[1]; row += depth) {
        for (uint32_t column = cells->first[0] & ~(width - 1); column < cells->end[0];
             column += width) {
            refresh_node(grid, level, column, row);
        }
    }
}

static void set_bounds(fh_mesh *mesh, uint32_t axis, float one_end, float other_end) {
    mesh->bounds.min[axis] = one_end < other_end ? one_end : other_end;
    mesh->bounds.max[axis] = one_end < other_end ? other_end : one_end;
}

void fh_grid_refresh(fh_mesh *mesh, fh_grid_rectangle samples) {
    const fh_grid *grid = &mesh->as.grid;
    fh_grid_rectangle cells;
    for (uint32_t side = 0; side < 2; side++) {
        const fh_grid_axis *across = &grid->axes[side];
        cells.first[side] = samples.first[side] - (samples.first[side] > 0);
        cells.end[side] = at_most(samples.end[side], across->cells);
        set_bounds(mesh, across->mesh_axis, across->lines[0], across->lines[across->cells]);
    }
    for (uint32_t level = 1; level <= grid->top_level; level++) {
        refresh_level(grid, level, &cells);
    }
    const range all = range_of_node(grid, grid->top_level, 0, 0);
    set_bounds(mesh, mesh->up_axis, fh_grid_place(&grid->heights, all.low),
               fh_grid_place(&grid->heights, all.high));
}
