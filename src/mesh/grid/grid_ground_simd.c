/* The float height of a grid under one point: the kernels behind fh_mesh_height, fh_mesh_ground and
 * fh_mesh_cast_down. grid.h gives the floating-point filter, and the rules that keep these answers
 * equal to a batch's.
 *
 * A query has two steps. The cell look-up finds the triangle by arithmetic alone, and a surface
 * sample then gives the height, the weights and the slope there. The look-up refuses a point near
 * an edge. Such a query starts again in a separate function, so that the common case saves no
 * registers for it, and may end at the exact height in grid_ground.c.
 *
 * A query is one long chain of dependent arithmetic, and is fast only as far as the processor can
 * overlap it with the next query. So every instruction counts, nothing branches on which triangle
 * it is, and fh_mesh_ground has a kernel for each type of sample and each up axis. */
#include "mesh/grid/grid.h"
#include "mesh/mesh_ground.h"

/* Across a smaller cell, the square of a slope might not fit a float. */
#define GRID_LEAST_FLOAT_CELL 0x1p-20f

/* A batch counts lines in floats, which hold every integer up to here. */
#define GRID_LAST_FLOAT_LINE 0x1p24

/* No rounding in floats lifts a weight this small to a certain one, so they need not be tried. */
#define GRID_NEVER_CERTAIN_WEIGHT (0.125 * (double)FH_GRID_CERTAIN_WEIGHT)

/* The cell look-up.
 *
 * It reads neither lines nor samples, so a query knows its triangle early, and can start before the
 * previous query's samples have arrived from memory.
 *
 * A point's cell coordinate along an axis is a fixed-point number with 32 bits of fraction. The
 * lines are rounded, so it is off by up to some error, which fit_grid_cell_lookup measures. Column
 * coordinates are shifted by that error, and row coordinates by twice it. A point within the error
 * of a line, or of either diagonal, then comes out less than four errors past it. That is the
 * margin, and one unsigned comparison with it tests both sides of an edge. */

/* Adding this to a smaller number leaves that number in the double's bits, in fixed point. */
#define GRID_TO_FIXED_POINT 0x1p20

/* The upper word of that double when the number is 0. */
#define GRID_FIXED_POINT_ZERO 0x41300000u

/* Sets up the look-up, which serves no cells if the grid does not suit floats or if the margin
 * would fill a cell. */
static void fit_grid_cell_lookup(fh_grid *grid) {
    fh_grid_cell_lookup lookup = {0};

    /* Between two lines the computed cell coordinate and the true one are both linear, so they
     * differ most on a line. */
    double axis_errors[2] = {0.0, 0.0};
    for (uint32_t index = 0; index < 2; index++) {
        const fh_grid_axis *axis = &grid->axes[index];
        const double start = axis->lines[0];
        const double inverse_step = axis->cells / ((double)axis->lines[axis->cells] - start);
        lookup.inverse_step[index] = inverse_step;
        lookup.offset[index] = GRID_TO_FIXED_POINT - start * inverse_step;
        for (uint32_t line = 0; line <= axis->cells; line++) {
            const double computed = ((double)axis->lines[line] - start) * inverse_step;
            axis_errors[index] = fh_max(axis_errors[index], fabs(computed - line));
        }
    }

    /* The error also allows for the least certain weight, and as much again for the rounding of the
     * cell coordinates and of the weights. */
    const double error = axis_errors[0] + axis_errors[1] + 2.0 * (double)FH_GRID_CERTAIN_WEIGHT;
    if (grid->suits_floats && 4.0 * error < 1.0) {
        lookup.margin = (uint32_t)(4.0 * error * 0x1p32);
        for (uint32_t index = 0; index < 2; index++) {
            lookup.offset[index] += (index + 1) * error;
            lookup.cells[index] = (uint32_t)fh_min(grid->axes[index].cells, GRID_TO_FIXED_POINT);
        }
    }
    grid->lookup = lookup;
}

/* Finds the triangle under a point. Returns true only if the point is certainly inside it. */
FH_INLINE bool look_up_grid_triangle(const fh_grid *grid, double x, double z,
                                     fh_grid_triangle *triangle) {
    const fh_grid_cell_lookup *lookup = &grid->lookup;
    const uint64_t fixed_x = fh_double_bits(x * lookup->inverse_step[0] + lookup->offset[0]);
    const uint64_t fixed_z = fh_double_bits(z * lookup->inverse_step[1] + lookup->offset[1]);

    /* The upper word gives the cell, and the lower word is the fraction. For a point before the
     * first cell or past GRID_TO_FIXED_POINT, and for a NaN, the unsigned difference is too large
     * to be any cell that the look-up serves. */
    const uint64_t column = (fixed_x >> 32) - GRID_FIXED_POINT_ZERO;
    const uint64_t row = (fixed_z >> 32) - GRID_FIXED_POINT_ZERO;
    if (FH_UNLIKELY(column >= lookup->cells[0] || row >= lookup->cells[1] ||
                    (uint32_t)fixed_x < lookup->margin || (uint32_t)fixed_z < lookup->margin)) {
        return false;
    }

    /* The diagonal is where z's fraction equals x's, or in a flipped cell 1 minus x's. */
    const uint32_t flipped = fh_grid_is_flipped(grid, (uint32_t)column, (uint32_t)row);
    const uint32_t diagonal = (uint32_t)fixed_x ^ (0u - flipped);
    *triangle = (fh_grid_triangle){(size_t)column, (size_t)row,
                                   2 * flipped + ((uint32_t)fixed_z > diagonal)};
    return (uint32_t)fixed_z - diagonal >= lookup->margin;
}

/* The surface sample. It is interpolated at the query's point, unlike the grid's own samples, which
 * are the stored heights. Its vectors hold the two axes side by side, as x, z, x, z. */

/* All that differs between the four orientations of a triangle. */
typedef struct grid_orientation {
    /* Indices into the samples 00, 10, 01, 11: the right angle twice, then each axis edge's end. */
    uint32_t corners[4];
    float directions[4]; /* 1 if the edge runs from the cell's first line to its last, or else -1 */
    float is_forward[4]; /* 1 and 0 for the same two cases */
    uint32_t u_and_v[4]; /* the edges that end at vertices b and c with Y up, and then with Z up */
} grid_orientation;

static const grid_orientation grid_orientations[4] = {
    {{1, 1, 0, 3}, {-1, 1, -1, 1}, {0, 1, 0, 1}, {0, 1, 1, 0}},
    {{2, 2, 3, 0}, {1, -1, 1, -1}, {1, 0, 1, 0}, {0, 1, 1, 0}},
    {{0, 0, 1, 2}, {1, 1, 1, 1}, {1, 1, 1, 1}, {1, 0, 0, 1}},
    {{3, 3, 2, 1}, {-1, -1, -1, -1}, {0, 0, 0, 0}, {1, 0, 0, 1}}};

/* The surface at a point. Only the first two lanes of the weights and of the height are meaningful,
 * but all four of the gradient. */
typedef struct grid_surface_sample {
    fh_f4 weights;          /* of the far ends of the axis edges */
    fh_f4 negated_gradient; /* how far the surface descends for each unit of x and of z */
    fh_f4 height;
    const grid_orientation *orientation;
    uint32_t cell, triangle;
} grid_surface_sample;

/* Loads the cell's first lines, x and z, and then its last lines. */
FH_INLINE fh_f4 load_grid_cell_lines(const fh_grid *grid, const fh_grid_triangle *triangle) {
    return fh_f4_zip(fh_f4_load_two(grid->axes[0].lines + triangle->column),
                     fh_f4_load_two(grid->axes[1].lines + triangle->row));
}

/* Loads the heights of a cell's samples 00, 10, 01 and 11, with the bits of fh_grid_scale. */
FH_INLINE fh_f4 load_grid_cell_heights(const fh_grid *grid, bool is_16_bit, size_t sample_00) {
    const fh_grid_scaling *scaling = &grid->height_scaling;
    const size_t sample_01 = sample_00 + grid->samples_per_row;
    const uint16_t *shorts = grid->samples;
    const float *floats = grid->samples;
    const fh_f4 samples = is_16_bit ? fh_f4_load_short_twos(shorts + sample_00, shorts + sample_01)
                                    : fh_f4_load_twos(floats + sample_00, floats + sample_01);
    const fh_f4 heights =
        fh_f4_add(fh_f4_mul(fh_f4_splat(scaling->scale), samples), fh_f4_splat(scaling->offset));
    /* On a grid that suits floats, 16-bit samples have no bias. */
    return is_16_bit ? heights : fh_f4_sub(heights, fh_f4_splat(scaling->bias));
}

/* Samples a triangle at a point, which is given by its offsets from the cell's first lines. */
FH_INLINE grid_surface_sample sample_grid_surface(const fh_grid *grid, bool is_16_bit,
                                                  const fh_grid_triangle *triangle, fh_f4 offsets) {
    FH_ASSERT(grid->suits_floats && is_16_bit == grid->is_16_bit && triangle->orientation < 4);
    FH_ASSERT(triangle->column < grid->axes[0].cells && triangle->row < grid->axes[1].cells);
    const grid_orientation *orientation = &grid_orientations[triangle->orientation];
    const size_t sample_00 = fh_grid_sample_index(grid, triangle->column, triangle->row);
    /* Each row has one sample more than it has cells. */
    const uint32_t cell = (uint32_t)(sample_00 - triangle->row);
    const fh_f4 heights =
        fh_f4_permute(load_grid_cell_heights(grid, is_16_bit, sample_00), orientation->corners);

    /* These are the weights that grid.h prescribes. The product less the direction is plus or minus
     * the weight of the first line, and adding is_forward to that is exact. */
    const fh_f4 lines = load_grid_cell_lines(grid, triangle);
    const fh_f4 directions = fh_f4_load(orientation->directions);
    const fh_f4 inverse_lengths = fh_f4_div(directions, fh_f4_sub(fh_f4_opposite(lines), lines));
    const fh_f4 weights = fh_f4_add(fh_f4_sub(fh_f4_mul(offsets, inverse_lengths), directions),
                                    fh_f4_load(orientation->is_forward));

    /* Start at the right angle, and descend along each axis edge as far as its weight says. */
    const fh_f4 descents = fh_f4_sub(heights, fh_f4_opposite(heights));
    const fh_f4 weighted = fh_f4_mul(weights, descents);
    return (grid_surface_sample){weights,
                                 fh_f4_mul(descents, inverse_lengths),
                                 fh_f4_sub(heights, fh_f4_add(weighted, fh_f4_swap(weighted))),
                                 orientation,
                                 cell,
                                 2 * cell + (uint32_t)triangle->orientation % 2};
}

/* The floating-point filter: all three weights must be certainly positive. */
FH_INLINE bool grid_sample_is_certain(const grid_surface_sample *sample) {
    const fh_f4 sum = fh_f4_add(sample->weights, fh_f4_swap(sample->weights));
    const fh_f4 least = fh_f4_min(sample->weights, fh_f4_sub(fh_f4_splat(1.0f), sum));
    return fh_f4_first(least) > FH_GRID_CERTAIN_WEIGHT &&
           fh_f4_first(fh_f4_swap(least)) > FH_GRID_CERTAIN_WEIGHT;
}

/* Reorders the lanes x, up, z as the mesh's own axes. */
FH_INLINE fh_f4 grid_to_mesh_axes(fh_f4 vector, bool y_up) {
    static const uint32_t z_up_order[4] = {0, 2, 1, 3};
    return y_up ? vector : fh_f4_permute(vector, z_up_order);
}

/* Returns the unit normal, with no denormal part. The inverse length is sqrt(s) * (1 / s), so that
 * the root and the division run at the same time. */
FH_INLINE fh_f4 grid_sample_normal(const grid_surface_sample *sample, bool y_up) {
    const fh_f4 one = fh_f4_splat(1.0f);
    const fh_f4 bias = fh_f4_splat(FH_FLOAT_DENORMAL_BIAS);
    const fh_f4 squares = fh_f4_mul(sample->negated_gradient, sample->negated_gradient);
    const fh_f4 squared_length = fh_f4_add(fh_f4_add(squares, fh_f4_swap(squares)), one);
    const fh_f4 inverse_length =
        fh_f4_mul(fh_f4_sqrt(squared_length), fh_f4_div(one, squared_length));
    const fh_f4 normal = fh_f4_mul(fh_f4_zip(sample->negated_gradient, one), inverse_length);
    return grid_to_mesh_axes(fh_f4_sub(fh_f4_add(normal, bias), bias), y_up);
}

/* Returns the barycentrics u and v in the first two lanes. */
FH_INLINE fh_f4 grid_sample_barycentrics(const grid_surface_sample *sample, bool y_up) {
    const fh_f4 for_each_up = fh_f4_permute(sample->weights, sample->orientation->u_and_v);
    return y_up ? for_each_up : fh_f4_opposite(for_each_up);
}

/* fh_mesh_cast_down, whose ray is in doubles. */

/* A ray that was transformed into the mesh's space may lie between two floats. So its offsets are
 * taken in doubles, and rounded once they are small. A ray at floats gets what floats would give.
 */
FH_INLINE grid_surface_sample sample_grid_under_ray(const fh_grid *grid, const fh_vertical_ray *ray,
                                                    const fh_grid_triangle *triangle) {
    const float x = (float)(ray->x - (double)grid->axes[0].lines[triangle->column]);
    const float z = (float)(ray->z - (double)grid->axes[1].lines[triangle->row]);
    return sample_grid_surface(grid, grid->is_16_bit, triangle, fh_f4_set(x, z, x, z));
}

/* Makes a ground hit of a sample, or returns false if it is in a hole or above the ray's top. */
FH_INLINE bool grid_sample_to_hit(const fh_mesh *mesh, const fh_vertical_ray *ray,
                                  const grid_surface_sample *sample, fh_ground_hit *hit) {
    const bool y_up = mesh->up_axis == 1;
    const float height = fh_world_height(ray, fh_f4_first(sample->height));
    const uint16_t material = fh_grid_material(&mesh->as.grid, sample->cell);
    if (material == FH_HOLE || !(height <= ray->top)) {
        return false;
    }
    const fh_f4 barycentrics = grid_sample_barycentrics(sample, y_up);
    fh_set_ground_hit(hit, grid_sample_normal(sample, y_up), fh_f4_first(barycentrics),
                      fh_f4_first(fh_f4_swap(barycentrics)), height, sample->triangle, material);
    return true;
}

/* Answers a ray that the look-up refused. The look-up is stricter than the filter, so floats are
 * still tried: they must decide wherever they would in a batch, for both to give the same bits. */
static FH_NOINLINE bool grid_cast_down_near_edge(const fh_mesh *mesh, const fh_vertical_ray *ray,
                                                 fh_ground_hit *hit) {
    const fh_grid *grid = &mesh->as.grid;
    fh_grid_exact_point point;
    if (!fh_grid_find_exact_point(grid, ray, &point)) {
        return false;
    }
    const fh_grid_axis_edge *edges = point.edges;
    const double least_weight =
        fh_min(fh_min(edges[0].weight, edges[1].weight), edges[0].remainder - edges[1].weight);
    if (grid->suits_floats && least_weight > GRID_NEVER_CERTAIN_WEIGHT) {
        const grid_surface_sample sample = sample_grid_under_ray(grid, ray, &point.triangle);
        if (grid_sample_is_certain(&sample)) {
            return grid_sample_to_hit(mesh, ray, &sample, hit);
        }
    }
    return fh_grid_exact_ground(mesh, ray, &point, hit);
}

static bool grid_cast_down(const fh_mesh *mesh, const fh_vertical_ray *ray, fh_ground_hit *hit) {
    fh_grid_triangle triangle;
    if (FH_UNLIKELY(!look_up_grid_triangle(&mesh->as.grid, ray->x, ray->z, &triangle))) {
        return grid_cast_down_near_edge(mesh, ray, hit);
    }
    const grid_surface_sample sample = sample_grid_under_ray(&mesh->as.grid, ray, &triangle);
    return grid_sample_to_hit(mesh, ray, &sample, hit);
}

/* fh_mesh_height and fh_mesh_ground, whose points are floats. If the look-up refuses one, they fall
 * back on the generic query, which calls grid_cast_down. */

FH_INLINE bool sample_grid_under_point(const fh_grid *grid, bool is_16_bit, float x, float z,
                                       grid_surface_sample *sample) {
    fh_grid_triangle triangle;
    if (FH_UNLIKELY(!look_up_grid_triangle(grid, x, z, &triangle))) {
        return false;
    }
    const fh_f4 offsets = fh_f4_sub(fh_f4_set(x, z, x, z), load_grid_cell_lines(grid, &triangle));
    *sample = sample_grid_surface(grid, is_16_bit, &triangle, offsets);
    return true;
}

static bool grid_height(const fh_mesh *mesh, float x, float z, float *height) {
    const fh_grid *grid = &mesh->as.grid;
    grid_surface_sample sample;
    if (!sample_grid_under_point(grid, grid->is_16_bit, x, z, &sample)) {
        return fh_generic_height(mesh, x, z, height);
    }
    const bool found = fh_grid_material(grid, sample.cell) != FH_HOLE;
    if (found && height != NULL) {
        *height = fh_f4_first(sample.height);
    }
    return found;
}

FH_INLINE bool grid_ground(const fh_mesh *mesh, bool is_16_bit, bool y_up, fh_vec3 point,
                           float max_distance, fh_hit *hit) {
    /* 1. Sample the surface under the point. */
    const fh_grid *grid = &mesh->as.grid;
    const fh_vec3 unpacked = fh_point_from_registers(point);
    const float x = unpacked.x;
    const float z = y_up ? unpacked.z : unpacked.y;
    const float top = y_up ? unpacked.y : unpacked.z;
    grid_surface_sample sample;
    if (!sample_grid_under_point(grid, is_16_bit, x, z, &sample)) {
        return fh_generic_ground(mesh, point, max_distance, hit);
    }

    /* 2. Miss in a hole, or if the surface is above the point or too far below it. */
    const uint16_t material = fh_grid_material(grid, sample.cell);
    float distance = 0.0f;
    if (FH_UNLIKELY(material == FH_HOLE || !fh_is_within_distance(top, fh_f4_first(sample.height),
                                                                  max_distance, &distance))) {
        return false;
    }

    /* 3. Write the hit, if the caller wants it. */
    if (FH_UNLIKELY(hit == NULL)) {
        return true;
    }
    fh_write_ground(grid_to_mesh_axes(fh_f4_zip(fh_f4_set(x, z, x, z), sample.height), y_up),
                    grid_sample_normal(&sample, y_up), distance,
                    grid_sample_barycentrics(&sample, y_up), sample.triangle, material, hit);
    return true;
}

#define DEFINE_GRID_GROUND(name, is_16_bit, y_up)                                           \
    static bool name(const fh_mesh *mesh, fh_vec3 point, float max_distance, fh_hit *hit) { \
        return grid_ground(mesh, is_16_bit, y_up, point, max_distance, hit);                \
    }
DEFINE_GRID_GROUND(grid_ground_16_bit_y_up, true, true)
DEFINE_GRID_GROUND(grid_ground_16_bit_z_up, true, false)
DEFINE_GRID_GROUND(grid_ground_float_y_up, false, true)
DEFINE_GRID_GROUND(grid_ground_float_z_up, false, false)

void FH_KERNEL(fh_grid_bind_ground)(fh_mesh *mesh) {
    fh_grid *grid = &mesh->as.grid;

    /* 1. Decide whether floats may give heights. Their kernels leave out the bias of 16-bit samples
     * and of lines. The lines of a cell that is large enough never have one. */
    grid->suits_floats = !(grid->is_16_bit && grid->height_scaling.bias != 0.0f);
    for (uint32_t index = 0; index < 2; index++) {
        const fh_grid_axis *axis = &grid->axes[index];
        grid->suits_floats = grid->suits_floats &&
                             fabsf(axis->scaling.scale) >= GRID_LEAST_FLOAT_CELL &&
                             fabs((double)axis->first_line) + axis->cells < GRID_LAST_FLOAT_LINE;
    }

    /* 2. Fit the cell look-up to the lines. */
    fit_grid_cell_lookup(grid);

    /* 3. Choose the kernels. */
    const bool y_up = mesh->up_axis == 1;
    mesh->kernels.height = grid_height;
    mesh->kernels.cast_down = grid_cast_down;
    mesh->kernels.heights = grid->suits_floats ? FH_KERNEL(fh_grid_heights) : fh_generic_heights;
    if (grid->is_16_bit) {
        mesh->kernels.ground = y_up ? grid_ground_16_bit_y_up : grid_ground_16_bit_z_up;
    } else {
        mesh->kernels.ground = y_up ? grid_ground_float_y_up : grid_ground_float_z_up;
    }
}
