/* Creating, validating and editing a height grid. grid.h defines the terms.
 *
 * A def and an edit are checked before they take effect, and bad input gets an error that names it.
 * An edit changes a rectangle of samples or of materials, at a cost that follows its area. Nothing
 * derived depends on either, so a grid is bound only once. */
#include "mesh/grid/grid.h"

#include "base/core.h"
#include "mesh/grid/pyramid.h"
#include "mesh/mesh.h"

/* The denormal bias is under half an ulp of this, so it changes nothing that is as large. */
#define GRID_LEAST_UNBIASED_SCALE (0x1p26f * FH_FLOAT_DENORMAL_BIAS)

static size_t grid_cell_count(const fh_grid *grid) {
    return (size_t)grid->axes[0].cells * grid->axes[1].cells;
}

static size_t grid_sample_count(const fh_grid *grid) {
    return fh_grid_sample_index(grid, 0, grid->axes[1].cells + 1);
}

static fh_grid_rectangle all_grid_samples(const fh_grid *grid) {
    return (fh_grid_rectangle){{0, 0}, {grid->axes[0].cells + 1, grid->axes[1].cells + 1}};
}

/* Checks that the build, the edits and the validator share. */

bool fh_check_grid_size(uint32_t columns, uint32_t rows, fh_error *error) {
    if (columns < 2 || rows < 2) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT,
                       "%u columns and %u rows make no cell: each must be at least 2", columns,
                       rows);
    }
    if (columns > FH_MAX_GRID_SIDE || rows > FH_MAX_GRID_SIDE) {
        return FH_FAIL(error, FH_ERROR_LIMIT, "%u columns and %u rows: the limit of each is %u",
                       columns, rows, FH_MAX_GRID_SIDE);
    }
    if (2 * (uint64_t)(columns - 1) * (rows - 1) > FH_MAX_TRIANGLES) {
        return FH_FAIL(error, FH_ERROR_LIMIT,
                       "%u columns and %u rows are past the limit of %u triangles", columns, rows,
                       FH_MAX_TRIANGLES);
    }
    return true;
}

/* A sample must be finite, and its height within the limit of a coordinate. */
static bool check_grid_sample(const fh_grid *grid, float sample, uint32_t column, uint32_t row,
                              fh_error *error) {
    if (!fh_is_finite(sample)) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT,
                       "the height at column %u, row %u is not finite: it is NaN or infinite",
                       column, row);
    }
    const float height = fh_grid_scale(&grid->height_scaling, sample);
    return fabsf(height) <= FH_MAX_COORDINATE ||
           FH_FAIL(error, FH_ERROR_LIMIT,
                   "the height at column %u, row %u comes to %g, past the limit of %g", column, row,
                   (double)height, (double)FH_MAX_COORDINATE);
}

static bool check_stored_grid_samples(const fh_grid *grid, fh_grid_rectangle samples,
                                      fh_error *error) {
    for (uint32_t row = samples.first[1]; row < samples.end[1]; row++) {
        for (uint32_t column = samples.first[0]; column < samples.end[0]; column++) {
            if (!check_grid_sample(grid, fh_grid_sample(grid, column, row), column, row, error)) {
                return false;
            }
        }
    }
    return true;
}

/* Validation. */

/* Checks that the counts and flags agree with each other, in constant time. */
static bool grid_layout_is_valid(const fh_mesh *mesh) {
    const fh_grid *grid = &mesh->as.grid;
    const fh_grid_axis *axes = grid->axes;
    return fh_check_grid_size(axes[0].cells + 1, axes[1].cells + 1, NULL) &&
           grid->samples_per_row == axes[0].cells + 1 &&
           mesh->triangle_count == 2 * grid_cell_count(grid) &&
           (mesh->up_axis == 1 || mesh->up_axis == 2) && axes[0].mesh_axis == 0 &&
           axes[1].mesh_axis == 3 - mesh->up_axis && grid->alternates <= 1 && grid->flips <= 1 &&
           axes[0].lines != NULL && axes[1].lines != NULL && grid->samples != NULL &&
           mesh->has_materials == (grid->materials != NULL);
}

/* The lines must be in range, and in strict order in the direction of the scale. A batch computes
 * them again from their numbers, so wherever floats can count those, the two must agree. */
static bool grid_lines_are_valid(const fh_grid_axis *axis) {
    const bool is_countable = fabs((double)axis->first_line) + axis->cells < 0x1p24;
    const float sign = axis->scaling.scale < 0.0f ? -1.0f : 1.0f;
    for (uint32_t i = 0; i <= axis->cells; i++) {
        const float line = axis->lines[i];
        if (!(fabsf(line) <= FH_MAX_COORDINATE) ||
            (i > 0 && sign * line <= sign * axis->lines[i - 1]) ||
            (is_countable && line != fh_grid_scale(&axis->scaling, axis->first_line + (float)i))) {
            return false;
        }
    }
    return true;
}

/* Checks all that an edit of these samples can affect, at a cost that follows their area. */
static bool grid_is_valid_around(const fh_mesh *mesh, fh_grid_rectangle samples) {
    return grid_layout_is_valid(mesh) && check_stored_grid_samples(&mesh->as.grid, samples, NULL) &&
           fh_pyramid_is_valid(mesh, samples);
}

bool fh_grid_is_valid(const fh_mesh *mesh) {
    const fh_grid *grid = &mesh->as.grid;
    return grid_is_valid_around(mesh, all_grid_samples(grid)) &&
           grid_lines_are_valid(&grid->axes[0]) && grid_lines_are_valid(&grid->axes[1]);
}

/* Binding. */

/* Fits an even spacing to the rounded lines, so that a query can compute a line instead of reading
 * it. The pyramid's nodes do that in floats, so the error allows for their rounding too. */
static void fit_grid_axis(fh_grid_axis *axis) {
    const double start = axis->lines[0];
    const double end = axis->lines[axis->cells];
    axis->start = (float)start;
    axis->step = fh_narrow((end - start) / axis->cells);
    axis->sign = axis->scaling.scale < 0.0f ? -1.0f : 1.0f;
    axis->inverse_step = (float)(axis->cells / (end - start));
    double error = 0.0;
    for (uint32_t i = 0; i <= axis->cells; i++) {
        const double fitted = start + i * (double)axis->step;
        error = fh_max(error, fabs(fitted - (double)axis->lines[i]));
    }
    axis->line_error =
        fh_float_above(error + 4.0 * (double)FLT_EPSILON * (fabs(start) + fabs(end)));
}

void fh_grid_bind(fh_mesh *mesh) {
    fit_grid_axis(&mesh->as.grid.axes[0]);
    fit_grid_axis(&mesh->as.grid.axes[1]);
    FH_DISPATCH(fh_grid_bind_ground)(mesh);
}

/* Creation. */

static bool check_grid_def(const fh_grid_def *def, fh_error *error) {
    if (def == NULL) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT, "def is NULL");
    }
    if ((def->heights == NULL) == (def->heights16 == NULL)) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT, "give exactly one of heights and heights16");
    }
    if ((uint32_t)def->diagonal > FH_DIAGONAL_ALTERNATE) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT, "diagonal is %d, which is no fh_diagonal",
                       (int)def->diagonal);
    }
    if (!fh_check_grid_size(def->columns, def->rows, error)) {
        return false;
    }
    if (!fh_is_finite3(def->origin) || !fh_is_finite3(def->scale)) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT, "%s is not finite",
                       fh_is_finite3(def->origin) ? "scale" : "origin");
    }
    const int32_t zeros = (def->scale.x == 0.0f) + (def->scale.y == 0.0f) + (def->scale.z == 0.0f);
    return zeros == 0 || zeros == 3 ||
           FH_FAIL(error, FH_ERROR_ARGUMENT, "scale (%g, %g, %g) is partly zero",
                   (double)def->scale.x, (double)def->scale.y, (double)def->scale.z);
}

/* Chooses a scale and offset that give no denormals. Adding an origin at least as large as the
 * denormal bias rounds them away by itself. A smaller origin counts as 0, and the bias is added and
 * subtracted instead, unless the values are integers on too coarse a scale for it to change them.
 */
static fh_grid_scaling choose_grid_scaling(const fh_grid_def *def, uint32_t mesh_axis,
                                           bool values_are_integers) {
    const float origin = (float)fh_component(fh_widen(def->origin), mesh_axis);
    const float scale =
        def->scale.x == 0.0f ? 1.0f : (float)fh_component(fh_widen(def->scale), mesh_axis);
    if (fabsf(origin) >= FH_FLOAT_DENORMAL_BIAS) {
        return (fh_grid_scaling){scale, origin, 0.0f};
    }
    const bool is_coarse = values_are_integers && fabsf(scale) >= GRID_LEAST_UNBIASED_SCALE;
    const float bias = is_coarse ? 0.0f : FH_FLOAT_DENORMAL_BIAS;
    return (fh_grid_scaling){scale, bias, bias};
}

/* Computes the lines of the columns (index 0) or the rows (index 1). It fails if one is out of
 * range, or if two round to the same float. */
static bool build_grid_axis(fh_mesh *mesh, const fh_grid_def *def, uint32_t index,
                            fh_error *error) {
    fh_grid_axis *axis = &mesh->as.grid.axes[index];
    const char *name = index == 0 ? "column" : "row";
    const int64_t first_line = index == 0 ? def->first_column : def->first_row;
    axis->cells = (index == 0 ? def->columns : def->rows) - 1;
    axis->mesh_axis = index == 0 ? 0 : 3 - mesh->up_axis;
    axis->scaling = choose_grid_scaling(def, axis->mesh_axis, true);
    axis->first_number = (int32_t)first_line;
    axis->first_line = (float)first_line;
    axis->lines = fh_allocate(&mesh->heap, axis->cells + 1, sizeof *axis->lines, error);
    if (axis->lines == NULL) {
        return false;
    }
    for (uint32_t i = 0; i <= axis->cells; i++) {
        const float line = fh_grid_scale(&axis->scaling, (float)(first_line + i));
        if (!(fabsf(line) <= FH_MAX_COORDINATE)) {
            return FH_FAIL(error, FH_ERROR_LIMIT, "%s %u lies at %g, past the limit of %g", name, i,
                           (double)line, (double)FH_MAX_COORDINATE);
        }
        if (i > 0 && line == axis->lines[i - 1]) {
            return FH_FAIL(error, FH_ERROR_LIMIT,
                           "%ss %u and %u both lie at %g: scale is too small for floats there",
                           name, i - 1, i, (double)line);
        }
        axis->lines[i] = line;
    }
    return true;
}

static bool build_grid(fh_mesh *mesh, const fh_grid_def *def, fh_error *error) {
    fh_grid *grid = &mesh->as.grid;

    /* 1. Record the layout. Alternating diagonals count from the first column and row, so that the
     * pattern continues from one tile to the next. */
    grid->samples_per_row = def->columns;
    grid->is_16_bit = def->heights16 != NULL;
    grid->height_scaling = choose_grid_scaling(def, mesh->up_axis, grid->is_16_bit);
    grid->alternates = def->diagonal == FH_DIAGONAL_ALTERNATE;
    grid->flips = grid->alternates != 0
                      ? ((uint32_t)def->first_column + (uint32_t)def->first_row) & 1u
                      : def->diagonal == FH_DIAGONAL_10_01;
    mesh->triangle_count = 2 * (def->columns - 1) * (def->rows - 1);

    /* 2. Compute the lines. */
    if (!build_grid_axis(mesh, def, 0, error) || !build_grid_axis(mesh, def, 1, error)) {
        return false;
    }

    /* 3. Copy the samples, and check them. */
    const size_t count = grid_sample_count(grid);
    const size_t size = fh_grid_sample_size(grid);
    const void *samples = def->heights16 != NULL ? (const void *)def->heights16 : def->heights;
    grid->samples = fh_allocate(&mesh->heap, count + FH_GRID_SPARE_SAMPLES, size, error);
    if (grid->samples == NULL) {
        return false;
    }
    memcpy(grid->samples, samples, count * size);
    memset((char *)grid->samples + count * size, 0, FH_GRID_SPARE_SAMPLES * size);
    if (!check_stored_grid_samples(grid, all_grid_samples(grid), error)) {
        return false;
    }

    /* 4. Build the pyramid, which also gives the mesh its bounds. */
    if (!fh_pyramid_allocate(mesh, error)) {
        return false;
    }
    fh_pyramid_update(mesh, all_grid_samples(grid));

    /* 5. Copy the materials. */
    return def->materials == NULL || fh_mesh_set_materials(mesh, 0, 0, def->columns - 1,
                                                           def->rows - 1, def->materials, error);
}

fh_mesh *fh_mesh_create_grid(const fh_grid_def *def, fh_error *error) {
    if (!check_grid_def(def, error)) {
        return NULL;
    }
    fh_mesh *mesh = fh_mesh_begin(FH_MESH_GRID, def->up, &def->allocator, error);
    return fh_mesh_finish(mesh, mesh != NULL && build_grid(mesh, def, error), error);
}

void fh_grid_release(fh_mesh *mesh) {
    fh_grid *grid = &mesh->as.grid;
    fh_heap *heap = &mesh->heap;
    const size_t size = fh_grid_sample_size(grid);
    fh_release(heap, grid->axes[0].lines, grid->axes[0].cells + 1, sizeof(float));
    fh_release(heap, grid->axes[1].lines, grid->axes[1].cells + 1, sizeof(float));
    fh_release(heap, grid->samples, grid_sample_count(grid) + FH_GRID_SPARE_SAMPLES, size);
    fh_release(heap, grid->pyramid, grid->node_count, size * FH_PYRAMID_NODE_VALUES);
    fh_release(heap, grid->materials, grid_cell_count(grid), sizeof *grid->materials);
}

/* Reading and editing rectangles. */

/* A rectangle as the caller gave it, which may be empty or leave the grid. */
typedef struct grid_request {
    uint32_t column, row, columns, rows;
    bool of_samples; /* otherwise it counts cells */
} grid_request;

static bool check_grid_request(const fh_mesh *mesh, grid_request request, const void *values,
                               fh_error *error) {
    if (mesh == NULL || mesh->kind != FH_MESH_GRID) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT, "the mesh is %s, not a grid",
                       mesh == NULL ? "NULL" : "a soup");
    }
    const uint32_t columns = mesh->as.grid.axes[0].cells + request.of_samples;
    const uint32_t rows = mesh->as.grid.axes[1].cells + request.of_samples;
    if ((uint64_t)request.column + request.columns > columns ||
        (uint64_t)request.row + request.rows > rows) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT,
                       "a rectangle of %u x %u at column %u, row %u leaves the %u x %u %s",
                       request.columns, request.rows, request.column, request.row, columns, rows,
                       request.of_samples ? "samples" : "cells");
    }
    return values != NULL || request.columns == 0 || request.rows == 0 ||
           FH_FAIL(error, FH_ERROR_ARGUMENT, "%s is NULL",
                   request.of_samples ? "heights" : "materials");
}

/* Returns the sample that the grid would store for a value. */
static float round_to_grid_sample(const fh_grid *grid, float value) {
    FH_ASSERT(!grid->is_16_bit || (value >= 0.0f && value <= (float)UINT16_MAX));
    return grid->is_16_bit ? (float)(uint16_t)((double)value + 0.5) : value;
}

static bool check_new_grid_samples(const fh_grid *grid, fh_grid_rectangle samples,
                                   const float *values, fh_error *error) {
    for (uint32_t row = samples.first[1]; row < samples.end[1]; row++) {
        for (uint32_t column = samples.first[0]; column < samples.end[0]; column++) {
            const float value = *values++;
            if (grid->is_16_bit && !(value >= 0.0f && value <= (float)UINT16_MAX)) {
                return FH_FAIL(
                    error, FH_ERROR_ARGUMENT,
                    "the height at column %u, row %u is %g: a 16-bit grid holds 0 to 65535", column,
                    row, (double)value);
            }
            if (!check_grid_sample(grid, round_to_grid_sample(grid, value), column, row, error)) {
                return false;
            }
        }
    }
    return true;
}

bool fh_mesh_get_heights(const fh_mesh *grid, uint32_t column, uint32_t row, uint32_t columns,
                         uint32_t rows, float *heights, fh_error *error) {
    const grid_request request = {column, row, columns, rows, true};
    if (!check_grid_request(grid, request, heights, error)) {
        return false;
    }
    for (uint32_t z = row; z < row + rows; z++) {
        for (uint32_t x = column; x < column + columns; x++) {
            *heights++ = fh_grid_sample(&grid->as.grid, x, z);
        }
    }
    return fh_succeed(error);
}

bool fh_mesh_set_heights(fh_mesh *grid, uint32_t column, uint32_t row, uint32_t columns,
                         uint32_t rows, const float *heights, fh_error *error) {
    const grid_request request = {column, row, columns, rows, true};
    if (!check_grid_request(grid, request, heights, error)) {
        return false;
    }
    if (columns == 0 || rows == 0) {
        return fh_succeed(error);
    }

    /* Every value is checked before any is written, so that a refused edit changes nothing. */
    const fh_grid *stored = &grid->as.grid;
    const fh_grid_rectangle samples = {{column, row}, {column + columns, row + rows}};
    if (!check_new_grid_samples(stored, samples, heights, error)) {
        return false;
    }
    for (uint32_t z = row; z < row + rows; z++) {
        for (uint32_t x = column; x < column + columns; x++) {
            fh_grid_write(stored, stored->samples, fh_grid_sample_index(stored, x, z),
                          round_to_grid_sample(stored, *heights++));
        }
    }
    fh_pyramid_update(grid, samples);
    FH_ASSERT(grid_is_valid_around(grid, samples));
    return fh_succeed(error);
}

bool fh_mesh_set_materials(fh_mesh *grid, uint32_t column, uint32_t row, uint32_t columns,
                           uint32_t rows, const uint16_t *materials, fh_error *error) {
    const grid_request request = {column, row, columns, rows, false};
    if (!check_grid_request(grid, request, materials, error)) {
        return false;
    }
    if (columns == 0 || rows == 0) {
        return fh_succeed(error);
    }

    /* A grid that was made without materials gets them at its first edit, all 0. */
    fh_grid *stored = &grid->as.grid;
    if (!grid->has_materials) {
        const size_t count = grid_cell_count(stored);
        stored->materials = fh_allocate(&grid->heap, count, sizeof *materials, error);
        if (stored->materials == NULL) {
            return false;
        }
        memset(stored->materials, 0, count * sizeof *materials);
        grid->has_materials = true;
    }

    /* The pyramid takes no account of holes, so it stays as it is. */
    for (size_t z = 0; z < rows; z++) {
        memcpy(stored->materials + (row + z) * stored->axes[0].cells + column,
               materials + z * columns, columns * sizeof *materials);
    }
    FH_ASSERT(grid_layout_is_valid(grid));
    return fh_succeed(error);
}
