/* Which triangle of a grid is under a point, by arithmetic alone, for all but the points near an
 * edge. Knowing this early lets one query start before the last one's samples have arrived.
 *
 * A point's place along a side is a fixed-point number of cells, with 32 bits of fraction. The
 * lines are rounded, so it is off by up to some error, which is measured when the grid is made.
 * Places are biased by that error along the columns and by twice it along the rows. So a point
 * within the error of a line, or of either diagonal, comes out less than four errors past it: the
 * margin. */
#ifndef FH_MESH_GRID_LOCATOR_H
#define FH_MESH_GRID_LOCATOR_H

#include "mesh/grid/grid.h"

/* Added to a number of cells below itself, it leaves the fixed-point number in a double's bits. */
#define FH_TO_FIXED 0x1p20
#define FH_FIXED_ZERO 0x41300000u /* its upper word */

/* A triangle's shape is 0 or 1, as its index is even or odd, plus 2 for the diagonal 10_01. */
typedef struct fh_grid_spot {
    size_t column, row, shape;
} fh_grid_spot;

/* Sets suits_floats too. For a grid whose lines and placing of heights are set. */
void fh_grid_make_locator(fh_grid *grid);

/* The upper word is FH_FIXED_ZERO plus the cell. For a place before the first cell or past
 * FH_TO_FIXED, or a NaN, the unsigned difference is too large to be any cell that the locator
 * serves. */
FH_INLINE uint64_t fh_grid_place_of(const fh_grid_locator *locator, uint32_t side,
                                    double coordinate) {
    const double sum = coordinate * locator->per_step[side] + locator->bias[side];
    uint64_t bits = 0;
    memcpy(&bits, &sum, sizeof bits);
    return bits;
}

/* True only for a point that is clearly inside a triangle, as grid/cells.h means it. */
FH_INLINE bool fh_grid_locate(const fh_grid *grid, double x, double z, fh_grid_spot *spot) {
    const fh_grid_locator *locator = &grid->locator;
    const uint64_t across = fh_grid_place_of(locator, 0, x);
    const uint64_t along = fh_grid_place_of(locator, 1, z);
    const uint64_t column = (across >> 32) - FH_FIXED_ZERO;
    const uint64_t row = (along >> 32) - FH_FIXED_ZERO;
    if (FH_UNLIKELY(column >= locator->cells[0] || row >= locator->cells[1] ||
                    (uint32_t)across < locator->margin || (uint32_t)along < locator->margin)) {
        return false;
    }
    const uint32_t flipped = fh_grid_is_flipped(grid, (uint32_t)column, (uint32_t)row);
    const uint32_t diagonal = (uint32_t)across ^ (0u - flipped); /* or 1 minus it */
    *spot = (fh_grid_spot){(size_t)column, (size_t)row, 2 * flipped + ((uint32_t)along > diagonal)};
    return (uint32_t)along - diagonal >= locator->margin;
}

#endif
