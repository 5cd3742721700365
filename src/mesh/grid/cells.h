/* What the single and the batched heights of a grid must do alike, to give the same bits.
 *
 * A triangle's corner a is at its right angle, so the weights of the other two are plain fractions
 * of the cell. Nothing cancels in them. If they put a point clearly inside, it is in no other
 * triangle, and floats decide its height, to within an ulp or two of the corners'. Any other point
 * is left to grid/exact.h. How the cell was found makes no difference.
 *
 * Along each side the first line's weight is 1 - (point - first) * (1 / (last - first)), and the
 * last's is 1 minus that, so both are multiples of 2^-24. Placed heights are multiples of 2^-100,
 * so no height meets a denormal. Nothing is fused. */
#ifndef FH_MESH_GRID_CELLS_H
#define FH_MESH_GRID_CELLS_H

#include "mesh/mesh_ground.h"

/* A weight this far from 0 has its sign for certain. */
#define FH_CLEARLY_INSIDE 0x1p-20f

/* Sets mesh->kernels, for a grid that is otherwise complete. */
FH_DECLARE_KERNEL(void, fh_grid_choose_kernels, fh_mesh *mesh);

/* For a grid that suits floats. */
FH_DECLARE_KERNEL(size_t, fh_grid_heights, const fh_mesh *mesh, const fh_point_batch *batch);

#endif
