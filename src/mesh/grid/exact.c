/* The height of a point that is on or near an edge of a grid, in double precision. */
#include "mesh/grid/cells.h"

/* All the triangles that hold the point meet there, and a tie goes to the lowest, which is in the
 * first cell. Only if that is a hole do the others have a say. */
fh_surface fh_grid_exact_surface(const fh_mesh *mesh, const fh_plumb *plumb, uint32_t column,
                                 uint32_t row) {
    fh_pair pair;
    if (!fh_grid_pair(&mesh->as.grid, column, row, &pair)) {
        return fh_surface_in_tree(mesh, *plumb);
    }
    fh_surface surface = fh_no_surface();
    for (uint32_t half = 0; half < 2 && surface.triangle == FH_NO_TRIANGLE; half++) {
        const fh_face face = fh_pair_face(&pair, half);
        fh_try_face(mesh, plumb, &face, &surface);
    }
    return surface;
}
