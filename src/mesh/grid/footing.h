/* The floats of grid/cells.h for one point. Lanes hold x and z side by side, and a table stands in
 * for every branch on which triangle it is. */
#ifndef FH_MESH_GRID_FOOTING_H
#define FH_MESH_GRID_FOOTING_H

#include "mesh/grid/cells.h"
#include "mesh/grid/locator.h"
#include "mesh/grid/samples.h"

/* A triangle's legs go from its right angle along x and along z. */
typedef struct fh_grid_shape {
    uint32_t corners[4]; /* of 00, 10, 01, 11: the right angle twice, then the end of each leg */
    float ways[4];       /* 1 for a leg from the first line to the last, and otherwise -1 */
    float onward[4];     /* 1 and 0 for the same */
    uint32_t u_and_v[4]; /* the legs to corners b and c with Y up, and with Z up */
} fh_grid_shape;

/* By the shape of an fh_grid_spot. */
static const fh_grid_shape fh_grid_shapes[4] = {
    {{1, 1, 0, 3}, {-1, 1, -1, 1}, {0, 1, 0, 1}, {0, 1, 1, 0}},
    {{2, 2, 3, 0}, {1, -1, 1, -1}, {1, 0, 1, 0}, {0, 1, 1, 0}},
    {{0, 0, 1, 2}, {1, 1, 1, 1}, {1, 1, 1, 1}, {1, 0, 0, 1}},
    {{3, 3, 2, 1}, {-1, -1, -1, -1}, {0, 0, 0, 0}, {1, 0, 0, 1}}};

/* A point in a triangle. The first two lanes of each count, and all four of the falls. */
typedef struct fh_grid_footing {
    fh_f4 weights; /* of the legs' ends */
    fh_f4 falls;   /* for each unit of x and z */
    fh_f4 height;
    const fh_grid_shape *shape;
    uint32_t cell, triangle;
} fh_grid_footing;

/* The first and last lines of a cell: x, z, x, z. */
FH_INLINE fh_f4 fh_grid_lines_around(const fh_grid *grid, const fh_grid_spot *spot) {
    return fh_f4_zip(fh_f4_load_two(grid->axes[0].lines + spot->column),
                     fh_f4_load_two(grid->axes[1].lines + spot->row));
}

/* offsets are from the cell's first lines. The weights are those of grid/cells.h: the product less
 * the way is plus or minus the first line's, and adding onward is exact. */
FH_INLINE fh_grid_footing fh_footing_at(const fh_grid *grid, bool is_16_bit,
                                        const fh_grid_spot *spot, fh_f4 offsets) {
    const fh_grid_shape *own = &fh_grid_shapes[spot->shape];
    const size_t first = fh_grid_index(grid, spot->column, spot->row);
    const uint32_t cell = (uint32_t)(first - spot->row); /* a row has one sample more */
    const fh_f4 heights = fh_f4_permute(fh_grid_cell_heights(grid, is_16_bit, first), own->corners);
    const fh_f4 lines = fh_grid_lines_around(grid, spot);
    const fh_f4 ways = fh_f4_load(own->ways);
    const fh_f4 per_run = fh_f4_div(ways, fh_f4_sub(fh_f4_opposite(lines), lines));
    const fh_f4 weights =
        fh_f4_add(fh_f4_sub(fh_f4_mul(offsets, per_run), ways), fh_f4_load(own->onward));
    const fh_f4 drops = fh_f4_sub(heights, fh_f4_opposite(heights));
    const fh_f4 parts = fh_f4_mul(weights, drops);
    return (fh_grid_footing){weights,
                             fh_f4_mul(drops, per_run),
                             fh_f4_sub(heights, fh_f4_add(parts, fh_f4_swap(parts))),
                             own,
                             cell,
                             2 * cell + (uint32_t)spot->shape % 2};
}

/* From x, up, z. */
FH_INLINE fh_f4 fh_by_mesh_axes(fh_f4 upright, bool y_up) {
    static const uint32_t z_up[4] = {0, 2, 1, 3};
    return y_up ? upright : fh_f4_permute(upright, z_up);
}

/* The root and the division are apart so that they run at the same time. */
FH_INLINE fh_f4 fh_footing_normal(const fh_grid_footing *at, bool y_up) {
    const fh_f4 one = fh_f4_splat(1.0f);
    const fh_f4 absorber = fh_f4_splat(FH_FLOAT_DENORMAL_BIAS);
    const fh_f4 squares = fh_f4_mul(at->falls, at->falls);
    const fh_f4 squared_length = fh_f4_add(fh_f4_add(squares, fh_f4_swap(squares)), one);
    const fh_f4 upward = fh_f4_mul(fh_f4_sqrt(squared_length), fh_f4_div(one, squared_length));
    const fh_f4 normal = fh_f4_mul(fh_f4_zip(at->falls, one), upward);
    return fh_by_mesh_axes(fh_f4_sub(fh_f4_add(normal, absorber), absorber), y_up);
}

FH_INLINE fh_f4 fh_footing_u_and_v(const fh_grid_footing *at, bool y_up) {
    const fh_f4 both = fh_f4_permute(at->weights, at->shape->u_and_v);
    return y_up ? both : fh_f4_opposite(both);
}

FH_INLINE bool fh_is_clearly_inside(const fh_grid_footing *at) {
    const fh_f4 both = fh_f4_add(at->weights, fh_f4_swap(at->weights));
    const fh_f4 least = fh_f4_min(at->weights, fh_f4_sub(fh_f4_splat(1.0f), both));
    return fh_f4_first(least) > FH_CLEARLY_INSIDE &&
           fh_f4_first(fh_f4_swap(least)) > FH_CLEARLY_INSIDE;
}

#endif
