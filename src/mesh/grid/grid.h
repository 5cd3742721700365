/* A height grid: its samples as given, and a pyramid of their ranges that stands in for a tree. */
#ifndef FH_MESH_GRID_GRID_H
#define FH_MESH_GRID_GRID_H

#include "base/simd.h"
#include "geometry/bvh_node.h"
#include "mesh/quad.h"

/* A node of an even level has 4 x 2 children and one of an odd level 2 x 4. Those of level 0 are
 * cells. A child names its first cell, and its kind is its level + 1, or 0 for a cell. */
#define FH_GRID_LEVELS 15u

/* A node reads whole rows of four samples, which may run this far past the last. */
#define FH_GRID_SPARE_SAMPLES 8u

/* See fh_grid_place. Lift and drop are the origin and 0, or both an absorber of denormals. */
typedef struct fh_grid_placing {
    float scale, lift, drop;
} fh_grid_placing;

/* The columns or the rows. */
typedef struct fh_grid_axis {
    float *lines;                  /* the coordinate of each sample */
    fh_grid_placing placing;       /* that made them */
    float first;                   /* first_column or first_row */
    float start, step, line_error; /* line i is at start + i step, give or take blur */
    float sign, per_step;          /* of step, and 1 / step */
    uint32_t cells;
    uint32_t mesh_axis; /* of the mesh */
} fh_grid_axis;

/* See grid/locator.h. All but the margin are by side. */
typedef struct fh_grid_locator {
    double per_step[2], bias[2];
    uint64_t cells[2]; /* that it serves, which may be none */
    uint32_t margin;
} fh_grid_locator;

typedef struct fh_grid_level {
    size_t first;     /* node in the pyramid */
    uint32_t columns; /* of nodes */
} fh_grid_level;

typedef struct fh_grid {
    fh_grid_locator locator;
    fh_grid_axis axes[2];
    void *samples;  /* uint16_t or float */
    size_t columns; /* of samples */
    uint16_t *materials;
    bool is_16_bit;
    bool suits_floats; /* may the floats of grid/cells.h decide heights? */
    fh_grid_placing heights;
    /* Cell (column, row) has the diagonal 10_01 if ((column + row) & alternates) != flips. */
    uint32_t alternates, flips;
    /* For each node above level 0, its children's 8 lowest samples and then their 8 highest. */
    void *pyramid;
    size_t node_count;
    uint32_t column_bits; /* a child names cell row << column_bits | column */
    uint32_t top_level;
    fh_grid_level levels[FH_GRID_LEVELS];
} fh_grid;

/* A rectangle of cells or of samples, by axis. */
typedef struct fh_grid_rectangle {
    uint32_t first[2], end[2];
} fh_grid_rectangle;

void fh_grid_release(fh_mesh *mesh);

/* Allocates the pyramid and sets the root. */
bool fh_grid_make_pyramid(fh_mesh *mesh, fh_error *error);

/* Brings the pyramid and the bounds up to date with these samples. */
void fh_grid_refresh(fh_mesh *mesh, fh_grid_rectangle samples);

/* Is a sample finite and, once placed, within the limit? */
bool fh_grid_check_height(const fh_grid *grid, float sample, uint32_t column, uint32_t row,
                          fh_error *error);

/* A child of a level's node is 1 << this many cells long. */
FH_INLINE uint32_t fh_grid_child_bits(uint32_t level, uint32_t side) {
    return (3 * level + 1 - side) / 2;
}

/* How many children along a side come before a lane's. Lanes run along a row first. */
FH_INLINE uint32_t fh_grid_lane_place(uint32_t level, uint32_t side, uint32_t lane) {
    const uint32_t bits = 2 - level % 2;
    return side == 0 ? lane & ((1u << bits) - 1) : lane >> bits;
}

/* Where in the pyramid the node over a cell starts. */
FH_INLINE size_t fh_grid_node_at(const fh_grid *grid, uint32_t level, uint32_t column,
                                 uint32_t row) {
    const fh_grid_level *own = &grid->levels[level];
    const size_t node = own->first +
                        (size_t)(row >> fh_grid_child_bits(level + 1, 1)) * own->columns +
                        (column >> fh_grid_child_bits(level + 1, 0));
    return node * 2 * FH_NODE_WIDTH;
}

FH_INLINE bool fh_grid_has_cell(const fh_grid *grid, uint32_t column, uint32_t row) {
    return column < grid->axes[0].cells && row < grid->axes[1].cells;
}

FH_INLINE size_t fh_grid_sample_size(const fh_grid *grid) {
    return grid->is_16_bit ? sizeof(uint16_t) : sizeof(float);
}

FH_INLINE size_t fh_grid_index(const fh_grid *grid, size_t column, size_t row) {
    return row * grid->columns + column;
}

FH_INLINE size_t fh_grid_cell_count(const fh_grid *grid) {
    return (size_t)grid->axes[0].cells * grid->axes[1].cells;
}

/* values is the samples or the pyramid. */
FH_INLINE float fh_grid_read(const fh_grid *grid, const void *values, size_t index) {
    return grid->is_16_bit ? (float)((const uint16_t *)values)[index]
                           : ((const float *)values)[index];
}

/* For a 16-bit grid, value is a whole number in range. */
FH_INLINE void fh_grid_write(const fh_grid *grid, void *values, size_t index, float value) {
    if (grid->is_16_bit) {
        ((uint16_t *)values)[index] = (uint16_t)value;
    } else {
        ((float *)values)[index] = value;
    }
}

/* origin + scale * value in floats, as the caller's renderer would have it. */
FH_INLINE float fh_grid_place(const fh_grid_placing *placing, float value) {
    return (placing->scale * value + placing->lift) - placing->drop;
}

FH_INLINE float fh_grid_placed_sample(const fh_grid *grid, size_t index) {
    return fh_grid_place(&grid->heights, fh_grid_read(grid, grid->samples, index));
}

FH_INLINE uint32_t fh_grid_is_flipped(const fh_grid *grid, uint32_t column, uint32_t row) {
    return ((column + row) & grid->alternates) ^ grid->flips;
}

FH_INLINE uint16_t fh_grid_material(const fh_grid *grid, uint32_t cell) {
    return grid->materials != NULL ? grid->materials[cell] : (uint16_t)0;
}

/* A cell's triangles, with their a at the right angle. For the diagonal 00_11, pair corners 0 to 3
 * are samples 00, 10, 11 and 01; for 10_01 they are 01, 00, 10 and 11. False for a hole. */
FH_INLINE bool fh_grid_quad(const fh_grid *grid, uint32_t column, uint32_t row, fh_quad *quad) {
    const uint32_t cell = row * grid->axes[0].cells + column;
    const uint16_t material = fh_grid_material(grid, cell);
    const uint32_t flipped = fh_grid_is_flipped(grid, column, row);
    const uint32_t side_axis = grid->axes[1].mesh_axis;
    const float *x = &grid->axes[0].lines[column];
    const float *z = &grid->axes[1].lines[row];
    const uint32_t plain = 1 - flipped;
    const fh_f4 samples =
        fh_f4_set(fh_grid_placed_sample(grid, fh_grid_index(grid, column, row + flipped)),
                  fh_grid_placed_sample(grid, fh_grid_index(grid, column + plain, row)),
                  fh_grid_placed_sample(grid, fh_grid_index(grid, column + 1, row + plain)),
                  fh_grid_placed_sample(grid, fh_grid_index(grid, column + flipped, row + 1)));
    fh_f4_store(quad->corners[0], fh_f4_set(x[0], x[plain], x[1], x[flipped]));
    fh_f4_store(quad->corners[side_axis], fh_f4_set(z[flipped], z[0], z[plain], z[1]));
    fh_f4_store(quad->corners[3 - side_axis], samples);
    /* Anticlockwise from above, for a positive scale. */
    const uint32_t first = side_axis == 2 ? FH_CORNER_ORDER(1, 0, 2) : FH_CORNER_ORDER(1, 2, 0);
    const uint32_t second = side_axis == 2 ? FH_CORNER_ORDER(3, 2, 0) : FH_CORNER_ORDER(3, 0, 2);
    quad->infos[0] = (fh_triangle_info){2 * cell, first | material};
    quad->infos[1] = (fh_triangle_info){2 * cell + 1, second | material};
    return material != FH_HOLE;
}

#endif
