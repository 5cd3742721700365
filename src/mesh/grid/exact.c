/* The height of a point that is on or near an edge of a grid, in double precision. */
#include "mesh/grid/cells.h"

/* Of the cells that hold the coordinate, the first. False off the grid. */
static bool find_cell(const fh_grid_axis *across, double coordinate, uint32_t *cell) {
    const double key = (double)across->sign * coordinate;
    if (!(key >= fh_grid_key(across, 0) && key <= fh_grid_key(across, across->cells))) {
        return false;
    }
    *cell = fh_grid_first_cell_at(across, key);
    return true;
}

/* All the triangles that hold the point meet there, and a tie goes to the lowest, which is in the
 * first cell. Only if that is a hole do the others have a say. */
fh_surface fh_grid_surface(const fh_mesh *mesh, fh_plumb plumb) {
    const fh_grid *grid = &mesh->as.grid;
    fh_surface surface = fh_no_surface();
    uint32_t column = 0;
    uint32_t row = 0;
    fh_pair pair;
    if (!find_cell(&grid->across[0], plumb.x, &column) ||
        !find_cell(&grid->across[1], plumb.z, &row)) {
        return surface;
    }
    if (!fh_grid_pair(grid, column, row, &pair)) {
        return fh_surface_in_tree(mesh, plumb);
    }
    for (uint32_t half = 0; half < 2 && surface.triangle == FH_NO_TRIANGLE; half++) {
        const fh_face face = fh_pair_face(&pair, half);
        fh_try_face(mesh, &plumb, &face, &surface);
    }
    return surface;
}
