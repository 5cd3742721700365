/* Making a grid. */
#include "mesh/mesh.h"

#include "base/core.h"
#include "mesh/grid/cells.h"
#include "mesh/grid/locator.h"

/* The absorber is under half an ulp of this. */
#define LEAST_UNABSORBED (0x1p26f * FH_FLOAT_DENORMAL_BIAS)

static bool check_size(const fh_grid_def *def, fh_error *error) {
    if (def->columns < 2 || def->rows < 2) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT,
                       "%u columns and %u rows make no cell: each must be at least 2", def->columns,
                       def->rows);
    }
    if (def->columns > FH_MAX_GRID_SIDE || def->rows > FH_MAX_GRID_SIDE) {
        return FH_FAIL(error, FH_ERROR_LIMIT, "%u columns and %u rows: the limit of each is %u",
                       def->columns, def->rows, FH_MAX_GRID_SIDE);
    }
    if (2 * (uint64_t)(def->columns - 1) * (def->rows - 1) > FH_MAX_TRIANGLES) {
        return FH_FAIL(error, FH_ERROR_LIMIT,
                       "%u columns and %u rows are past the limit of %u triangles", def->columns,
                       def->rows, FH_MAX_TRIANGLES);
    }
    return true;
}

static bool check_placement(const fh_grid_def *def, fh_error *error) {
    if (!fh_is_finite3(def->origin) || !fh_is_finite3(def->scale)) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT, "%s is not finite",
                       fh_is_finite3(def->origin) ? "scale" : "origin");
    }
    const int32_t zeros = (def->scale.x == 0.0f) + (def->scale.y == 0.0f) + (def->scale.z == 0.0f);
    return zeros == 0 || zeros == 3 ||
           FH_FAIL(error, FH_ERROR_ARGUMENT, "scale (%g, %g, %g) is partly zero",
                   (double)def->scale.x, (double)def->scale.y, (double)def->scale.z);
}

static bool check_def(const fh_grid_def *def, fh_error *error) {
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
    return check_size(def, error) && check_placement(def, error);
}

/* An origin of any size absorbs denormals itself. One of 0 is replaced by the absorber, unless the
 * values are whole numbers and their scale too coarse for it to change them. */
static fh_grid_placing placing_along(const fh_grid_def *def, uint32_t axis, bool whole_values) {
    const float origin = (float)fh_component(fh_widen(def->origin), axis);
    const float scale =
        def->scale.x == 0.0f ? 1.0f : (float)fh_component(fh_widen(def->scale), axis);
    if (fabsf(origin) >= FH_FLOAT_DENORMAL_BIAS) {
        return (fh_grid_placing){scale, origin, 0.0f};
    }
    const float absorber =
        whole_values && fabsf(scale) >= LEAST_UNABSORBED ? 0.0f : FH_FLOAT_DENORMAL_BIAS;
    return (fh_grid_placing){scale, absorber, absorber};
}

static bool check_lines(const fh_grid_axis *across, const char *name, fh_error *error) {
    for (uint32_t i = 0; i <= across->cells; i++) {
        const double at = across->lines[i];
        if (!(fabs(at) <= (double)FH_MAX_COORDINATE)) {
            return FH_FAIL(error, FH_ERROR_LIMIT, "%s %u lies at %g, past the limit of %g", name, i,
                           at, (double)FH_MAX_COORDINATE);
        }
        if (i > 0 && across->lines[i] == across->lines[i - 1]) {
            return FH_FAIL(error, FH_ERROR_LIMIT,
                           "%ss %u and %u both lie at %g: scale is too small for floats there",
                           name, i - 1, i, at);
        }
    }
    return true;
}

/* The pyramid's nodes find their sides by arithmetic, in floats. */
static void fit_lines(fh_grid_axis *across) {
    const double start = across->lines[0];
    const double end = across->lines[across->cells];
    across->per_step = (float)(across->cells / (end - start));
    across->start = (float)start;
    across->step = fh_narrow((end - start) / across->cells);
    double error = 0.0;
    for (uint32_t i = 0; i <= across->cells; i++) {
        const double fitted = start + i * (double)across->step;
        error = fh_max(error, fabs(fitted - (double)across->lines[i]));
    }
    across->line_error =
        fh_float_above(error + 4.0 * (double)FLT_EPSILON * (fabs(start) + fabs(end)));
}

static bool make_axis(fh_mesh *mesh, const fh_grid_def *def, uint32_t side, fh_error *error) {
    fh_grid_axis *across = &mesh->as.grid.axes[side];
    across->cells = (side == 0 ? def->columns : def->rows) - 1;
    across->mesh_axis = side * mesh->side_axis;
    across->lines = fh_allocate(&mesh->heap, across->cells + 1, sizeof *across->lines, error);
    if (across->lines == NULL) {
        return false;
    }
    const int64_t first = side == 0 ? def->first_column : def->first_row;
    across->placing = placing_along(def, across->mesh_axis, true);
    across->sign = across->placing.scale < 0.0f ? -1.0f : 1.0f;
    across->first = (float)first;
    for (uint32_t i = 0; i <= across->cells; i++) {
        across->lines[i] = fh_grid_place(&across->placing, (float)(first + i));
    }
    if (!check_lines(across, side == 0 ? "column" : "row", error)) {
        return false;
    }
    fit_lines(across);
    return true;
}

static size_t sample_count(const fh_grid *grid) {
    return fh_grid_index(grid, 0, grid->axes[1].cells + 1);
}

static bool copy_samples(fh_mesh *mesh, const fh_grid_def *def, const void *samples,
                         fh_error *error) {
    fh_grid *grid = &mesh->as.grid;
    const size_t count = sample_count(grid);
    const size_t size = fh_grid_sample_size(grid);
    grid->samples = fh_allocate(&mesh->heap, count + FH_GRID_SPARE_SAMPLES, size, error);
    if (grid->samples == NULL) {
        return false;
    }
    memcpy(grid->samples, samples, count * size);
    memset((char *)grid->samples + count * size, 0, FH_GRID_SPARE_SAMPLES * size);
    for (uint32_t row = 0; row < def->rows; row++) {
        for (uint32_t column = 0; column < def->columns; column++) {
            const float sample =
                fh_grid_read(grid, grid->samples, fh_grid_index(grid, column, row));
            if (!fh_grid_check_height(grid, sample, column, row, error)) {
                return false;
            }
        }
    }
    return true;
}

static bool build(fh_mesh *mesh, const fh_grid_def *def, fh_error *error) {
    fh_grid *grid = &mesh->as.grid;
    grid->columns = def->columns;
    grid->is_16_bit = def->heights16 != NULL;
    const void *samples = grid->is_16_bit ? (const void *)def->heights16 : def->heights;
    grid->heights = placing_along(def, mesh->up_axis, grid->is_16_bit);
    grid->alternates = def->diagonal == FH_DIAGONAL_ALTERNATE;
    grid->flips = grid->alternates != 0
                      ? ((uint32_t)def->first_column + (uint32_t)def->first_row) & 1u
                      : def->diagonal == FH_DIAGONAL_10_01;
    mesh->triangle_count = 2 * (def->columns - 1) * (def->rows - 1);
    if (!make_axis(mesh, def, 0, error) || !make_axis(mesh, def, 1, error) ||
        !copy_samples(mesh, def, samples, error) || !fh_grid_make_pyramid(mesh, error)) {
        return false;
    }
    fh_grid_make_locator(grid);
    FH_DISPATCH(fh_grid_choose_kernels)(mesh);
    fh_grid_refresh(mesh, (fh_grid_rectangle){{0, 0}, {def->columns, def->rows}});
    return def->materials == NULL || fh_mesh_set_materials(mesh, 0, 0, def->columns - 1,
                                                           def->rows - 1, def->materials, error);
}

fh_mesh *fh_mesh_create_grid(const fh_grid_def *def, fh_error *error) {
    if (!check_def(def, error)) {
        return NULL;
    }
    fh_mesh *mesh = fh_mesh_begin(FH_MESH_GRID, def->up, &def->allocator, error);
    return fh_mesh_finish(mesh, mesh != NULL && build(mesh, def, error), error);
}

void fh_grid_release(fh_mesh *mesh) {
    fh_grid *grid = &mesh->as.grid;
    fh_heap *heap = &mesh->heap;
    const size_t size = fh_grid_sample_size(grid);
    fh_release(heap, grid->axes[0].lines, grid->axes[0].cells + 1, sizeof(float));
    fh_release(heap, grid->axes[1].lines, grid->axes[1].cells + 1, sizeof(float));
    fh_release(heap, grid->samples, sample_count(grid) + FH_GRID_SPARE_SAMPLES, size);
    fh_release(heap, grid->pyramid, grid->node_count, size * 2 * FH_NODE_WIDTH);
    fh_release(heap, grid->materials, fh_grid_cell_count(grid), sizeof *grid->materials);
}
