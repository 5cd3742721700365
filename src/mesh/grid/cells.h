/* What the single and the batched heights of a grid must do alike, to give the same bits.
 *
 * Arithmetic guesses the cell. The triangle's corner a is at its right angle, so the
 * weights of the other two are plain fractions of the cell. If they put the point clearly inside,
 * it is in no other triangle. Any other point goes to fh_grid_surface.
 *
 * Nothing cancels in those fractions, so here floats decide, to within an ulp or two of the
 * corners' heights. They are never fused, and absorbers keep denormals out. */
#ifndef FH_MESH_GRID_CELLS_H
#define FH_MESH_GRID_CELLS_H

#include "mesh/floor.h"

/* A weight this far from 0 has its sign for certain. */
#define FH_CLEARLY_INSIDE 0x1p-20f

/* Adding this rounds a float to a whole number. */
#define FH_TO_WHOLE 0x1.8p23f

/* That number, if it is from 0 to 2^22. Any other float gives more than that. */
FH_INLINE uint32_t fh_whole_in(float sum) {
    const uint32_t bits_of_zero = 0x4b400000u;
    uint32_t bits = 0;
    memcpy(&bits, &sum, sizeof bits);
    return bits - bits_of_zero;
}

fh_surface fh_grid_surface(const fh_mesh *mesh, fh_plumb plumb);

#endif
