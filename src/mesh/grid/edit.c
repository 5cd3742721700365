/* Reading and changing rectangles of a grid. */
#include "mesh/mesh.h"

#include "base/core.h"

bool fh_grid_check_height(const fh_grid *grid, float sample, uint32_t column, uint32_t row,
                          fh_error *error) {
    const float height = fh_grid_place(&grid->heights, sample);
    if (!fh_is_finite(sample)) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT,
                       "the height at column %u, row %u is not finite: it is NaN or infinite",
                       column, row);
    }
    return fabsf(height) <= FH_MAX_COORDINATE ||
           FH_FAIL(error, FH_ERROR_LIMIT,
                   "the height at column %u, row %u comes to %g, past the limit of %g", column, row,
                   (double)height, (double)FH_MAX_COORDINATE);
}

typedef struct rectangle {
    uint32_t column, row, columns, rows;
    bool of_samples; /* or of cells */
} rectangle;

static bool is_empty(rectangle r) {
    return r.columns == 0 || r.rows == 0;
}

static bool check_rectangle(const fh_mesh *mesh, rectangle r, const void *values, fh_error *error) {
    if (mesh == NULL || mesh->kind != FH_MESH_GRID) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT, "the mesh is %s, not a grid",
                       mesh == NULL ? "NULL" : "a soup");
    }
    const uint32_t columns = mesh->as.grid.axes[0].cells + r.of_samples;
    const uint32_t rows = mesh->as.grid.axes[1].cells + r.of_samples;
    if ((uint64_t)r.column + r.columns > columns || (uint64_t)r.row + r.rows > rows) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT,
                       "a rectangle of %u x %u at column %u, row %u leaves the %u x %u %s",
                       r.columns, r.rows, r.column, r.row, columns, rows,
                       r.of_samples ? "samples" : "cells");
    }
    return values != NULL || is_empty(r) ||
           FH_FAIL(error, FH_ERROR_ARGUMENT, "%s is NULL", r.of_samples ? "heights" : "materials");
}

bool fh_mesh_get_heights(const fh_mesh *grid, uint32_t column, uint32_t row, uint32_t columns,
                         uint32_t rows, float *heights, fh_error *error) {
    if (!check_rectangle(grid, (rectangle){column, row, columns, rows, true}, heights, error)) {
        return false;
    }
    const fh_grid *own = &grid->as.grid;
    for (uint32_t z = row; z < row + rows; z++) {
        for (uint32_t x = column; x < column + columns; x++) {
            *heights++ = fh_grid_read(own, own->samples, fh_grid_index(own, x, z));
        }
    }
    return fh_succeed(error);
}

/* For a 16-bit grid, height is in range. */
static float as_sample(const fh_grid *grid, float height) {
    return grid->is_16_bit ? (float)(uint16_t)((double)height + 0.5) : height;
}

static bool check_sample(const fh_grid *grid, float height, uint32_t column, uint32_t row,
                         fh_error *error) {
    if (grid->is_16_bit && !(height >= 0.0f && height <= (float)UINT16_MAX)) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT,
                       "the height at column %u, row %u is %g: a 16-bit grid holds 0 to 65535",
                       column, row, (double)height);
    }
    return fh_grid_check_height(grid, as_sample(grid, height), column, row, error);
}

static bool check_samples(const fh_grid *grid, rectangle r, const float *heights, fh_error *error) {
    for (uint32_t z = r.row; z < r.row + r.rows; z++) {
        for (uint32_t x = r.column; x < r.column + r.columns; x++) {
            if (!check_sample(grid, *heights++, x, z, error)) {
                return false;
            }
        }
    }
    return true;
}

bool fh_mesh_set_heights(fh_mesh *grid, uint32_t column, uint32_t row, uint32_t columns,
                         uint32_t rows, const float *heights, fh_error *error) {
    const rectangle r = {column, row, columns, rows, true};
    if (!check_rectangle(grid, r, heights, error) ||
        !check_samples(&grid->as.grid, r, heights, error)) {
        return false;
    }
    const fh_grid *own = &grid->as.grid;
    for (uint32_t z = row; z < row + rows; z++) {
        for (uint32_t x = column; x < column + columns; x++) {
            fh_grid_write(own, own->samples, fh_grid_index(own, x, z), as_sample(own, *heights++));
        }
    }
    if (!is_empty(r)) {
        fh_grid_refresh(grid, (fh_grid_rectangle){{column, row}, {column + columns, row + rows}});
    }
    return fh_succeed(error);
}

static bool make_materials(fh_mesh *mesh, fh_error *error) {
    fh_grid *grid = &mesh->as.grid;
    const size_t count = fh_grid_cell_count(grid);
    grid->materials = fh_allocate(&mesh->heap, count, sizeof *grid->materials, error);
    if (grid->materials == NULL) {
        return false;
    }
    memset(grid->materials, 0, count * sizeof *grid->materials);
    mesh->has_materials = true;
    return true;
}

bool fh_mesh_set_materials(fh_mesh *grid, uint32_t column, uint32_t row, uint32_t columns,
                           uint32_t rows, const uint16_t *materials, fh_error *error) {
    const rectangle r = {column, row, columns, rows, false};
    if (!check_rectangle(grid, r, materials, error)) {
        return false;
    }
    if (is_empty(r)) {
        return fh_succeed(error);
    }
    if (!grid->has_materials && !make_materials(grid, error)) {
        return false;
    }
    const fh_grid *own = &grid->as.grid;
    for (size_t z = 0; z < rows; z++) {
        memcpy(own->materials + (row + z) * own->axes[0].cells + column, materials + z * columns,
               columns * sizeof *materials);
    }
    return fh_succeed(error);
}
