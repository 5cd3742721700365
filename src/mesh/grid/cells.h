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
#include "mesh/floor_lanes.h"

/* A weight this far from 0 has its sign for certain. */
#define FH_CLEARLY_INSIDE 0x1p-20f

fh_surface fh_grid_surface(const fh_mesh *mesh, fh_plumb plumb);

#endif
