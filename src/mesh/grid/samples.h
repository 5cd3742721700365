/* A grid's samples in lanes. */
#ifndef FH_MESH_GRID_SAMPLES_H
#define FH_MESH_GRID_SAMPLES_H

#include "base/simd.h"
#include "mesh/grid/grid.h"

/* Four values from each of two places in the samples or the pyramid. */
FH_INLINE fh_f8 fh_grid_load(const fh_grid *grid, const void *values, size_t low, size_t high) {
    const uint16_t *shorts = values;
    const float *floats = values;
    return grid->is_16_bit ? fh_f8_load_shorts(shorts + low, shorts + high)
                           : fh_f8_load_halves(floats + low, floats + high);
}

/* fh_grid_place in each lane, to the bit, for a placing with no drop. On a grid that suits floats,
 * those of the lines and of 16-bit samples have none. */
FH_INLINE fh_f8 fh_grid_place_wholes(const fh_grid_placing *placing, fh_f8 values) {
    return fh_f8_add(fh_f8_mul(fh_f8_splat(placing->scale), values), fh_f8_splat(placing->lift));
}

/* The same for the samples of any grid. */
FH_INLINE fh_f8 fh_grid_place_heights(const fh_grid *grid, fh_f8 samples) {
    return fh_f8_sub(fh_grid_place_wholes(&grid->heights, samples),
                     fh_f8_splat(grid->heights.drop));
}

/* The placed heights of samples 00, 10, 01 and 11 of a cell, on a grid that suits floats. */
FH_INLINE fh_f4 fh_grid_cell_heights(const fh_grid *grid, bool is_16_bit, size_t first) {
    const size_t second = first + grid->columns;
    const uint16_t *shorts = grid->samples;
    const float *floats = grid->samples;
    const fh_f4 samples = is_16_bit ? fh_f4_load_short_twos(shorts + first, shorts + second)
                                    : fh_f4_load_twos(floats + first, floats + second);
    const fh_f4 lifted = fh_f4_add(fh_f4_mul(fh_f4_splat(grid->heights.scale), samples),
                                   fh_f4_splat(grid->heights.lift));
    return is_16_bit ? lifted : fh_f4_sub(lifted, fh_f4_splat(grid->heights.drop));
}

#endif
