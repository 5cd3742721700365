/* Fitting the arithmetic of grid/locator.h to a grid's lines. */
#include "mesh/grid/locator.h"

#include "mesh/grid/cells.h"

/* Across a smaller cell, the square of a slope might not fit a float. */
#define LEAST_CELL_FOR_FLOATS 0x1p-20f

/* A batch counts lines in floats, which are exact up to here. */
#define LAST_LINE_FOR_FLOATS 0x1p24

/* Returns the most by which a place is off, in cells. Between two lines the place and the truth are
 * both linear, so they differ most on one of the lines. */
static double fit_side(fh_grid *grid, uint32_t side) {
    const fh_grid_axis *across = &grid->axes[side];
    const double start = across->lines[0];
    const double per_step = across->cells / ((double)across->lines[across->cells] - start);
    grid->locator.per_step[side] = per_step;
    grid->locator.bias[side] = FH_TO_FIXED - start * per_step;
    double error = 0.0;
    for (uint32_t i = 0; i <= across->cells; i++) {
        error = fh_max(error, fabs(((double)across->lines[i] - start) * per_step - i));
    }
    return error;
}

static bool suits_floats(const fh_grid_axis *across) {
    return fabsf(across->placing.scale) >= LEAST_CELL_FOR_FLOATS &&
           fabs((double)across->first) + across->cells < LAST_LINE_FOR_FLOATS;
}

/* The error allows for what is clearly inside, and as much again for the rounding of the places and
 * of the weights. */
void fh_grid_make_locator(fh_grid *grid) {
    fh_grid_locator *locator = &grid->locator;
    const double error = fit_side(grid, 0) + fit_side(grid, 1) + 2.0 * (double)FH_CLEARLY_INSIDE;
    grid->suits_floats = suits_floats(&grid->axes[0]) && suits_floats(&grid->axes[1]) &&
                         !(grid->is_16_bit && grid->heights.drop != 0.0f);
    if (!grid->suits_floats || 4.0 * error >= 1.0) {
        return;
    }
    locator->margin = (uint32_t)(4.0 * error * 0x1p32);
    for (uint32_t side = 0; side < 2; side++) {
        locator->bias[side] += (side + 1) * error;
        locator->cells[side] = (uint32_t)fh_min(grid->axes[side].cells, FH_TO_FIXED);
    }
}
