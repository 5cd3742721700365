/* A grid's samples in lanes. */
#ifndef FH_MESH_GRID_SAMPLES_H
#define FH_MESH_GRID_SAMPLES_H

#include "base/lanes.h"
#include "mesh/grid/grid.h"

/* Four values from each of two places in the samples or the pyramid. */
FH_INLINE fh_f8 fh_grid_load(const fh_grid *grid, const void *values, size_t low, size_t high) {
    const uint16_t *shorts = values;
    const float *floats = values;
    return grid->is_16_bit ? fh_f8_load_shorts(shorts + low, shorts + high)
                           : fh_f8_load_halves(floats + low, floats + high);
}

/* fh_grid_place in each lane, to the bit. */
FH_INLINE fh_f8 fh_grid_place_lanes(const fh_grid_placing *placing, fh_f8 values) {
    const fh_f8 scaled = fh_f8_mul(fh_f8_splat(placing->scale), values);
    return fh_f8_sub(fh_f8_add(scaled, fh_f8_splat(placing->lift)), fh_f8_splat(placing->drop));
}

FH_INLINE fh_f8 fh_grid_place_heights(const fh_grid *grid, fh_f8 samples) {
    return fh_grid_place_lanes(&grid->heights, samples);
}

#endif
