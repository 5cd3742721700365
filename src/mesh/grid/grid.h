/* The stored data of a height grid, and what the files that build and query it share.
 *
 * A grid has two axes: axis 0 counts columns and axis 1 counts rows. Each column and each row lies
 * on a line, and a sample gives the height where two lines cross. Samples are kept as the caller
 * gave them, as floats or 16-bit integers, and a scale and offset turn them into heights. A cell is
 * the rectangle between four samples, which are named 00, 10, 01 and 11 by column and then row. Its
 * diagonal cuts it into two right triangles. That runs from 00 to 11, or in a flipped cell from 10
 * to 01. A min-max pyramid (pyramid.h) takes the place of a BVH.
 *
 * The grid's files call the horizontal coordinates x and z, whichever axis of the mesh is up.
 * Fields marked "derived" are set by fh_grid_bind from the others, and hold nothing of their own.
 */
#ifndef FH_MESH_GRID_GRID_H
#define FH_MESH_GRID_GRID_H

#include "base/core.h"
#include "base/simd.h"
#include "mesh/quad.h"

/* No pyramid has more levels than this. */
#define FH_GRID_LEVELS 15u

/* Zeros that follow the last sample. A node loads four samples of a row at once, and so may read
 * past the end of the last row. */
#define FH_GRID_SPARE_SAMPLES 8u

/* Turns a line's number or a sample into a coordinate: (scale * value + offset) - bias. Usually the
 * offset is the caller's origin and the bias is 0. An origin at or near 0 is taken as 0. If the
 * result could then be a denormal, both are FH_FLOAT_DENORMAL_BIAS: adding and subtracting that
 * rounds a denormal to 0. */
typedef struct fh_grid_scaling {
    float scale, offset, bias;
} fh_grid_scaling;

/* The columns or the rows. */
typedef struct fh_grid_axis {
    float *lines;            /* the coordinates of the cells + 1 lines, rounded to floats */
    fh_grid_scaling scaling; /* made them from the lines' numbers */
    float first_line;        /* the number of line 0: the def's first_column or first_row */
    /* Derived: line i is within line_error of start + i * step. */
    float start, step, line_error;
    float sign, inverse_step; /* derived: the sign of step, and 1 / step */
    uint32_t cells;
    uint32_t mesh_axis;   /* the axis of the mesh that this one runs along */
    int32_t first_number; /* first_line before it was rounded, for a save */
} fh_grid_axis;

/* Finds a point's triangle by fixed-point arithmetic, which grid_ground_simd.c explains. The arrays
 * are by axis. */
typedef struct fh_grid_cell_lookup {
    double inverse_step[2], offset[2];
    uint64_t cells[2]; /* how many cells the look-up covers; 0 turns it off */
    uint32_t margin; /* in 2^-32 of a cell: the band along each edge in which it refuses a point */
} fh_grid_cell_lookup;

typedef struct fh_pyramid_level {
    size_t first_node; /* its index among the pyramid's nodes */
    uint32_t nodes_per_row;
} fh_pyramid_level;

typedef struct fh_grid {
    fh_grid_cell_lookup lookup; /* derived */
    fh_grid_axis axes[2];
    void *samples; /* uint16_t or float, row by row */
    size_t samples_per_row;
    uint16_t *materials; /* one for each cell, row by row, or NULL */
    bool is_16_bit;
    bool suits_floats; /* derived: whether floats may decide a height; see fh_grid_bind_ground */
    fh_grid_scaling height_scaling;
    /* Each is 0 or 1. A cell is flipped if ((column + row) & alternates) != flips. */
    uint32_t alternates, flips;
    /* For each node above level 0, its eight children's lowest samples and then their highest.
     * These have the samples' type. */
    void *pyramid;
    size_t node_count;
    uint32_t column_bits; /* a child names a cell as row << column_bits | column */
    uint32_t top_level;
    fh_pyramid_level levels[FH_GRID_LEVELS];
} fh_grid;

/* A rectangle of cells or of samples. The arrays are by axis, and the ends are exclusive. */
typedef struct fh_grid_rectangle {
    uint32_t first[2], end[2];
} fh_grid_rectangle;

/* Checks the counts of samples against the limits. */
bool fh_check_grid_size(uint32_t columns, uint32_t rows, fh_error *error);

/* Sets everything that is derived, and the mesh's kernel table. The stored data must be valid. */
void fh_grid_bind(fh_mesh *mesh);

/* Checks the stored data: the counts, the lines, the samples, the pyramid and the mesh's bounds. It
 * reads nothing derived, so it may run before fh_grid_bind. It trusts that each array is as long as
 * its count says. */
bool fh_grid_is_valid(const fh_mesh *mesh);

/* Frees the grid's arrays, at any stage of its build. */
void fh_grid_release(fh_mesh *mesh);

/* Reading the stored data. */

FH_INLINE size_t fh_grid_sample_size(const fh_grid *grid) {
    return grid->is_16_bit ? sizeof(uint16_t) : sizeof(float);
}

FH_INLINE size_t fh_grid_sample_index(const fh_grid *grid, size_t column, size_t row) {
    return row * grid->samples_per_row + column;
}

/* Reads one value from the samples or from the pyramid. */
FH_INLINE float fh_grid_read(const fh_grid *grid, const void *values, size_t index) {
    return grid->is_16_bit ? (float)((const uint16_t *)values)[index]
                           : ((const float *)values)[index];
}

/* Writes one value to the samples or to the pyramid. */
FH_INLINE void fh_grid_write(const fh_grid *grid, void *values, size_t index, float value) {
    if (grid->is_16_bit) {
        FH_ASSERT(value >= 0.0f && value <= (float)UINT16_MAX && value == (float)(uint16_t)value);
        ((uint16_t *)values)[index] = (uint16_t)value;
    } else {
        ((float *)values)[index] = value;
    }
}

FH_INLINE float fh_grid_sample(const fh_grid *grid, uint32_t column, uint32_t row) {
    FH_ASSERT(column <= grid->axes[0].cells && row <= grid->axes[1].cells);
    return fh_grid_read(grid, grid->samples, fh_grid_sample_index(grid, column, row));
}

/* Computes origin + scale * value in floats, so that it rounds as the caller's renderer does. */
FH_INLINE float fh_grid_scale(const fh_grid_scaling *scaling, float value) {
    return (scaling->scale * value + scaling->offset) - scaling->bias;
}

/* Gives the bits of fh_grid_scale in each lane, if the bias is 0. On a grid that suits floats it is
 * 0 for the lines and for 16-bit samples. */
FH_INLINE fh_f8 fh_grid_scale_unbiased8(const fh_grid_scaling *scaling, fh_f8 values) {
    return fh_f8_add(fh_f8_mul(fh_f8_splat(scaling->scale), values), fh_f8_splat(scaling->offset));
}

/* Gives the bits of fh_grid_scale in each lane, whatever the bias. */
FH_INLINE fh_f8 fh_grid_scale8(const fh_grid_scaling *scaling, fh_f8 values) {
    return fh_f8_sub(fh_grid_scale_unbiased8(scaling, values), fh_f8_splat(scaling->bias));
}

FH_INLINE float fh_grid_sample_height(const fh_grid *grid, uint32_t column, uint32_t row) {
    return fh_grid_scale(&grid->height_scaling, fh_grid_sample(grid, column, row));
}

/* Returns 1 if the cell's diagonal runs from 10 to 01, and otherwise 0. */
FH_INLINE uint32_t fh_grid_is_flipped(const fh_grid *grid, uint32_t column, uint32_t row) {
    return ((column + row) & grid->alternates) ^ grid->flips;
}

FH_INLINE uint16_t fh_grid_material(const fh_grid *grid, uint32_t cell) {
    FH_ASSERT(cell < (size_t)grid->axes[0].cells * grid->axes[1].cells);
    return grid->materials != NULL ? grid->materials[cell] : (uint16_t)0;
}

/* Decodes a cell to a quad, and returns false if it is a hole. The quad's corners 0 to 3 are the
 * samples 00, 10, 11 and 01, or in a flipped cell 01, 00, 10 and 11. Each triangle has its vertex a
 * at its right angle. */
FH_INLINE bool fh_grid_quad(const fh_grid *grid, uint32_t column, uint32_t row, fh_quad *quad) {
    FH_ASSERT(column < grid->axes[0].cells && row < grid->axes[1].cells);
    const uint32_t cell = row * grid->axes[0].cells + column;
    const uint16_t material = fh_grid_material(grid, cell);
    const uint32_t flipped = fh_grid_is_flipped(grid, column, row);
    const uint32_t row_axis = grid->axes[1].mesh_axis;
    FH_ASSERT(row_axis == 1 || row_axis == 2);
    const float *x = &grid->axes[0].lines[column];
    const float *z = &grid->axes[1].lines[row];
    const uint32_t unflipped = 1 - flipped;
    const fh_f4 heights = fh_f4_set(fh_grid_sample_height(grid, column, row + flipped),
                                    fh_grid_sample_height(grid, column + unflipped, row),
                                    fh_grid_sample_height(grid, column + 1, row + unflipped),
                                    fh_grid_sample_height(grid, column + flipped, row + 1));
    fh_f4_store(quad->corners[0], fh_f4_set(x[0], x[unflipped], x[1], x[flipped]));
    fh_f4_store(quad->corners[row_axis], fh_f4_set(z[flipped], z[0], z[unflipped], z[1]));
    fh_f4_store(quad->corners[3 - row_axis], heights);
    /* With a positive scale, both triangles wind anticlockwise as seen from above. */
    const uint32_t first = row_axis == 2 ? FH_CORNER_ORDER(1, 0, 2) : FH_CORNER_ORDER(1, 2, 0);
    const uint32_t second = row_axis == 2 ? FH_CORNER_ORDER(3, 2, 0) : FH_CORNER_ORDER(3, 0, 2);
    quad->infos[0] = (fh_triangle_info){2 * cell, first | material};
    quad->infos[1] = (fh_triangle_info){2 * cell + 1, second | material};
    return material != FH_HOLE;
}

/* Ground queries.
 *
 * The two edges that meet at a triangle's right angle are its axis edges. The barycentric weights
 * of their far ends are plain fractions of the cell, in which nothing cancels. That gives a
 * floating-point filter. If all three weights, computed in floats, exceed FH_GRID_CERTAIN_WEIGHT,
 * the point is certainly inside this triangle and in no other. Floats then decide its height, to
 * within an ulp or two of the corners' heights. Any other point gets the exact height, in doubles.
 *
 * One point (grid_ground_simd.c) and a batch (grid_batch_simd.c) must give the same bits. They may
 * find the cell in any way, but both keep these rules:
 * - Along each axis, the weight of the cell's first line is
 *   1 - (point - first) * (1 / (last - first)), and that of its last line is 1 minus that. So both
 *   are multiples of 2^-24.
 * - Scaled heights are multiples of 2^-100, so no interpolation meets a denormal.
 * - No multiplication is fused with an addition. */

/* A weight this far from 0 has a certain sign. */
#define FH_GRID_CERTAIN_WEIGHT 0x1p-20f

/* The cell coordinates of a triangle. Its orientation tells the four possible triangles apart: it
 * is 0 or 1 as the triangle's index is even or odd, plus 2 in a flipped cell. */
typedef struct fh_grid_triangle {
    size_t column, row, orientation;
} fh_grid_triangle;

/* An axis edge of a triangle, and how far along it a point lies. */
typedef struct fh_grid_axis_edge {
    uint32_t corner_line, end_line; /* the lines of the right angle and of the far end */
    double length;                  /* signed, from the right angle to the far end */
    /* The fractions of that length before and after the point. They are exact on a line. */
    double weight, remainder;
} fh_grid_axis_edge;

/* A point in a triangle, in double precision. */
typedef struct fh_grid_exact_point {
    fh_grid_triangle triangle;
    fh_grid_axis_edge edges[2];
} fh_grid_exact_point;

/* The mesh's headers define these, and include this one. */
struct fh_ground_hit;
struct fh_point_batch;
struct fh_vertical_ray;

/* Finds the triangle that a vertical ray crosses, or returns false if there is none. On an edge
 * there are several, which all have the same height there, and this takes the lowest index. */
bool fh_grid_find_exact_point(const fh_grid *grid, const struct fh_vertical_ray *ray,
                              fh_grid_exact_point *point);

/* Gives the ground hit at that point, or returns false if it is above the ray's top. */
bool fh_grid_exact_ground(const fh_mesh *mesh, const struct fh_vertical_ray *ray,
                          const fh_grid_exact_point *point, struct fh_ground_hit *hit);

/* The part of fh_grid_bind that sets suits_floats, the cell look-up and the kernel table. */
FH_DECLARE_KERNEL(void, fh_grid_bind_ground, fh_mesh *mesh);

/* Answers fh_mesh_heights on a grid that suits floats. */
FH_DECLARE_KERNEL(size_t, fh_grid_heights, const fh_mesh *mesh, const struct fh_point_batch *batch);

#endif
