/* The float heights of a grid under a batch of points: the kernel behind fh_mesh_heights. grid.h
 * gives the floating-point filter, and the rules that keep these answers equal to a single point's.
 *
 * The batch is cut into chunks, and each lane takes one point. A chunk goes through three short
 * loops, which find the cells, fetch the samples and interpolate them, so that no lane waits for
 * the cache. Every point is then written as a hit, and the few that are not are corrected. A point
 * is uncertain if the filter cannot decide it, and is then asked again by itself. */
#include "mesh/grid/grid.h"
#include "mesh/mesh_ground.h"

_Static_assert(FH_CHUNK == 64, "a mask of 64 bits has one for each point of a chunk");

/* Adding and subtracting this rounds a float to an integer, and twice this to an even one. */
#define GRID_ROUND_TO_INTEGER 0x1.8p23f

/* What the loops hand on about each point of a chunk. A first index of two is the axis. */
typedef struct grid_chunk {
    const double *unrounded[2];   /* the chunk's part of the batch's, or NULL */
    float cells[2][FH_CHUNK];     /* the column and the row */
    uint32_t sample_00[FH_CHUNK]; /* the index of the cell's first sample */
    float weights[2][FH_CHUNK];   /* of the cell's first line */
    /* Loop 2 stores 1 / the cell's length. If normals are wanted, loop 3 turns that into the
     * triangle's negated gradient. */
    float slopes[2][FH_CHUNK];
    union {
        uint16_t shorts[2][FH_CHUNK][2]; /* by row, point and column */
        float floats[FH_CHUNK][2][2];    /* by point, row and column */
    } samples;
    float heights[FH_CHUNK];
    uint64_t uncertain_mask, below_surface_mask;
} grid_chunk;

/* Loop 1: finding the cells. */

/* A point off the grid gets the nearest cell, and one within rounding of a line may get the wrong
 * cell. Either is then found to be uncertain. */
FH_INLINE fh_f8 guess_grid_cells(const fh_grid_axis *axis, fh_f8 coordinates) {
    const fh_f8 from_first_centre =
        fh_f8_sub(coordinates, fh_f8_splat(axis->start + 0.5f * axis->step));
    const fh_f8 cells = fh_f8_min(
        fh_f8_max(fh_f8_mul(from_first_centre, fh_f8_splat(axis->inverse_step)), fh_f8_splat(0.0f)),
        fh_f8_splat((float)(axis->cells - 1)));
    return fh_f8_sub(fh_f8_add(cells, fh_f8_splat(GRID_ROUND_TO_INTEGER)),
                     fh_f8_splat(GRID_ROUND_TO_INTEGER));
}

static void find_grid_chunk_cells(const fh_grid *restrict grid, const fh_chunk *restrict chunk,
                                  grid_chunk *restrict work) {
    for (size_t i = 0; i < chunk->count; i += 8) {
        const fh_f8 columns = guess_grid_cells(&grid->axes[0], fh_f8_load(chunk->x + i));
        const fh_f8 rows = guess_grid_cells(&grid->axes[1], fh_f8_load(chunk->z + i));
        fh_f8_store(work->cells[0] + i, columns);
        fh_f8_store(work->cells[1] + i, rows);
        fh_f8_store_indices(work->sample_00 + i, rows, (uint32_t)grid->samples_per_row, columns);
    }
}

/* Loop 2: fetching the samples, and finding the weights meanwhile. */

/* Gives the offsets of sample_grid_under_ray. */
FH_INLINE fh_f8 offsets_of_unrounded(const double *coordinates, fh_f8 lines) {
    return fh_f8_narrow(fh_d4_sub(fh_d4_load(coordinates), fh_d4_widen(lines, 0)),
                        fh_d4_sub(fh_d4_load(coordinates + 4), fh_d4_widen(lines, 1)));
}

/* Finds the weights of the eight points from i on, along the columns (index 0) or the rows (index
 * 1). It computes their lines again, which is quicker than gathering the stored ones. */
FH_INLINE void weigh_grid_lines(const fh_grid *grid, uint32_t index, const float *coordinates,
                                size_t i, grid_chunk *work) {
    const fh_grid_axis *axis = &grid->axes[index];
    const fh_f8 one = fh_f8_splat(1.0f);
    const fh_f8 line = fh_f8_add(fh_f8_load(work->cells[index] + i), fh_f8_splat(axis->first_line));
    const fh_f8 first = fh_grid_scale_unbiased8(&axis->scaling, line);
    const fh_f8 last = fh_grid_scale_unbiased8(&axis->scaling, fh_f8_add(line, one));
    const fh_f8 inverse_length = fh_f8_div(one, fh_f8_sub(last, first));
    const fh_f8 offset = FH_UNLIKELY(work->unrounded[0] != NULL)
                             ? offsets_of_unrounded(work->unrounded[index] + i, first)
                             : fh_f8_sub(fh_f8_load(coordinates + i), first);
    fh_f8_store(work->weights[index] + i, fh_f8_sub(one, fh_f8_mul(offset, inverse_length)));
    fh_f8_store(work->slopes[index] + i, inverse_length);
}

/* The samples are copied as integers, which leaves the vector units free for the weights. */
FH_INLINE void fetch_grid_chunk_samples(const fh_grid *restrict grid, bool is_16_bit,
                                        const fh_chunk *restrict chunk, grid_chunk *restrict work) {
    const size_t size = is_16_bit ? sizeof(uint16_t) : sizeof(float);
    const char *rows[2] = {grid->samples,
                           (const char *)grid->samples + grid->samples_per_row * size};
    for (size_t first = 0; first < chunk->count; first += 8) {
        for (size_t lane = 0; lane < 8; lane++) {
            const size_t i = first + lane;
            FH_ASSERT(work->sample_00[i] + 1 < fh_grid_sample_index(grid, 0, grid->axes[1].cells));
            const size_t offset = work->sample_00[i] * size;
            for (size_t row = 0; row < 2; row++) {
                memcpy(is_16_bit ? (void *)work->samples.shorts[row][i]
                                 : work->samples.floats[i][row],
                       rows[row] + offset, 2 * size);
            }
        }
        weigh_grid_lines(grid, 0, chunk->x, first, work);
        weigh_grid_lines(grid, 1, chunk->z, first, work);
    }
}

/* Loop 3: interpolating. */

/* Loads the samples 00, 10, 01 and 11 for the eight points from i on. */
FH_INLINE void load_grid_corners(const grid_chunk *work, bool is_16_bit, size_t i,
                                 fh_f8 corners[4]) {
    if (is_16_bit) {
        fh_f8_unzip_shorts(work->samples.shorts[0][i], corners);
        fh_f8_unzip_shorts(work->samples.shorts[1][i], corners + 2);
        return;
    }
    for (size_t lane = 0; lane < 4; lane++) {
        corners[lane] = fh_f8_load_halves(work->samples.floats[i + lane][0],
                                          work->samples.floats[i + lane + 4][0]);
    }
    fh_f8_transpose(corners);
}

/* Gives fh_grid_is_flipped in each lane. The parity of a sum is its distance from the nearest even
 * number. */
FH_INLINE fh_f8 grid_cells_are_flipped(const fh_grid *grid, const grid_chunk *work, size_t i) {
    const fh_f8 flips = fh_f8_splat((float)(int32_t)grid->flips);
    if (grid->alternates == 0) {
        return flips;
    }
    const fh_f8 to_even = fh_f8_splat(2.0f * GRID_ROUND_TO_INTEGER);
    const fh_f8 sum =
        fh_f8_add(fh_f8_sub(fh_f8_load(work->cells[0] + i), fh_f8_load(work->cells[1] + i)), flips);
    return fh_f8_abs(fh_f8_sub(sum, fh_f8_sub(fh_f8_add(sum, to_even), to_even)));
}

FH_INLINE fh_f8 scale_grid_samples(const fh_grid *grid, bool is_16_bit, fh_f8 samples) {
    return is_16_bit ? fh_grid_scale_unbiased8(&grid->height_scaling, samples)
                     : fh_grid_scale8(&grid->height_scaling, samples);
}

/* Interpolates the eight points from i on. Returns the least of each point's three barycentric
 * weights, which is 0 or NaN if either of its coordinates is NaN. */
FH_INLINE fh_f8 interpolate_grid_points(const fh_grid *grid, bool is_16_bit, bool with_gradients,
                                        size_t i, grid_chunk *work) {
    const fh_f8 weight_x = fh_f8_load(work->weights[0] + i);
    fh_f8 weight_z = fh_f8_load(work->weights[1] + i);
    fh_f8 inverse_length_z = fh_f8_load(work->slopes[1] + i);
    fh_f8 corners[4];
    load_grid_corners(work, is_16_bit, i, corners);

    /* Swap the two rows of each flipped cell, so that every diagonal runs from 00 to 11. This
     * rounds nothing. */
    if ((grid->flips | grid->alternates) != 0) {
        const fh_f8 flipped = grid_cells_are_flipped(grid, work, i);
        const fh_f8 zero = fh_f8_splat(0.0f);
        const fh_f8 loaded[4] = {corners[0], corners[1], corners[2], corners[3]};
        for (uint32_t corner = 0; corner < 4; corner++) {
            corners[corner] = fh_f8_if_less(zero, flipped, loaded[corner ^ 2], loaded[corner]);
        }
        weight_z = fh_f8_if_less(zero, flipped, fh_f8_sub(flipped, weight_z), weight_z);
        inverse_length_z =
            fh_f8_if_less(zero, flipped, fh_f8_sub(zero, inverse_length_z), inverse_length_z);
    }

    /* The right angle is now at 10 or at 01, and the axis edges end at 00 and 11. */
    const fh_f8 right_angle = scale_grid_samples(
        grid, is_16_bit, fh_f8_if_less(weight_x, weight_z, corners[1], corners[2]));
    const fh_f8 descent_from_00 =
        fh_f8_sub(scale_grid_samples(grid, is_16_bit, corners[0]), right_angle);
    const fh_f8 descent_to_11 =
        fh_f8_sub(right_angle, scale_grid_samples(grid, is_16_bit, corners[3]));
    const fh_f8 weight_00 = fh_f8_min(weight_x, weight_z);
    const fh_f8 weight_11 = fh_f8_sub(fh_f8_splat(1.0f), fh_f8_max(weight_x, weight_z));
    fh_f8_store(work->heights + i,
                fh_f8_add(right_angle, fh_f8_sub(fh_f8_mul(weight_00, descent_from_00),
                                                 fh_f8_mul(weight_11, descent_to_11))));
    if (with_gradients) {
        const fh_f8 descent_x = fh_f8_if_less(weight_x, weight_z, descent_from_00, descent_to_11);
        fh_f8_store(work->slopes[0] + i, fh_f8_mul(descent_x, fh_f8_load(work->slopes[0] + i)));
        const fh_f8 descent_z = fh_f8_if_less(weight_x, weight_z, descent_to_11, descent_from_00);
        fh_f8_store(work->slopes[1] + i, fh_f8_mul(descent_z, inverse_length_z));
    }
    return fh_f8_min(fh_f8_min(weight_00, weight_11),
                     fh_f8_sub(fh_f8_max(weight_x, weight_z), weight_00));
}

FH_INLINE void interpolate_grid_chunk(const fh_grid *restrict grid, bool is_16_bit,
                                      bool with_gradients, const fh_chunk *restrict chunk,
                                      grid_chunk *restrict work) {
    work->uncertain_mask = 0;
    work->below_surface_mask = 0;
    for (size_t i = 0; i < chunk->count; i += 8) {
        const fh_f8 least_weight =
            interpolate_grid_points(grid, is_16_bit, with_gradients, i, work);
        const uint32_t certain = fh_f8_less(fh_f8_splat(FH_GRID_CERTAIN_WEIGHT), least_weight);
        const uint32_t above =
            fh_f8_less_equal(fh_f8_load(work->heights + i), fh_f8_load(chunk->top + i));
        if (FH_UNLIKELY((certain & above) != 0xffu)) {
            work->uncertain_mask |= (uint64_t)(certain ^ 0xffu) << i;
            work->below_surface_mask |= (uint64_t)(above ^ 0xffu) << i;
        }
    }
}

/* Runs the three loops. The last two are compiled once for each type of sample. */
static FH_NOINLINE void find_grid_chunk_heights(const fh_grid *restrict grid, bool with_gradients,
                                                const fh_chunk *restrict chunk,
                                                grid_chunk *restrict work) {
    FH_ASSERT(chunk->count >= 1 && chunk->count <= FH_CHUNK);
    find_grid_chunk_cells(grid, chunk, work);
    if (grid->is_16_bit) {
        fetch_grid_chunk_samples(grid, true, chunk, work);
        interpolate_grid_chunk(grid, true, with_gradients, chunk, work);
    } else {
        fetch_grid_chunk_samples(grid, false, chunk, work);
        interpolate_grid_chunk(grid, false, with_gradients, chunk, work);
    }
}

/* Writing the answers. */

FH_INLINE fh_f8 flush_grid_denormals(fh_f8 values) {
    return fh_f8_sub(fh_f8_add(values, fh_f8_splat(FH_FLOAT_DENORMAL_BIAS)),
                     fh_f8_splat(FH_FLOAT_DENORMAL_BIAS));
}

/* Finds eight unit normals from their negated gradients, by the arithmetic of grid_sample_normal.
 * Each vector of the result is one axis of the mesh, and the fourth is spare. */
FH_INLINE void find_grid_normals(fh_f8 x, fh_f8 z, bool y_up, fh_f8 axes[4]) {
    const fh_f8 one = fh_f8_splat(1.0f);
    const fh_f8 squared_length = fh_f8_add(fh_f8_add(fh_f8_mul(x, x), fh_f8_mul(z, z)), one);
    const fh_f8 inverse_length =
        fh_f8_mul(fh_f8_sqrt(squared_length), fh_f8_div(one, squared_length));
    const fh_f8 normal_up = flush_grid_denormals(inverse_length);
    const fh_f8 normal_z = flush_grid_denormals(fh_f8_mul(z, inverse_length));
    axes[0] = axes[3] = flush_grid_denormals(fh_f8_mul(x, inverse_length));
    axes[1] = y_up ? normal_up : normal_z;
    axes[2] = y_up ? normal_z : normal_up;
}

/* Writes the normals of the eight points from `first` on. If the chunk has fewer left, they go by
 * way of a buffer. */
FH_INLINE void write_grid_normals(const fh_point_batch *batch, const fh_chunk *chunk,
                                  uint32_t first, fh_f8 axes[4]) {
    FH_ASSERT(first < chunk->count);
    fh_vec3 *normals = batch->normals + chunk->start + first;
    const uint32_t left = chunk->count - first;
    fh_vec3 buffer[8];
    fh_vec3 *destination = left >= 8 ? normals : buffer;
    fh_f8_transpose(axes);
    /* Each normal but the last is stored with a fourth float, which the next one overwrites. */
    for (uint32_t i = 0; i < 8; i++) {
        float normal[4];
        fh_f8_store_half(normal, axes[i % 4], i / 4);
        memcpy(&destination[i], normal, i < 7 ? sizeof normal : sizeof *destination);
    }
    if (left < 8) {
        memcpy(normals, buffer, left * sizeof *buffer);
    }
}

/* Writes the materials if the caller wants them, and returns the mask of the points in holes. */
static uint64_t write_grid_materials(const fh_grid *grid, const fh_point_batch *batch,
                                     const fh_chunk *chunk, const grid_chunk *work) {
    uint32_t cells[FH_CHUNK];
    for (size_t i = 0; i < chunk->count; i += 8) {
        fh_f8_store_indices(cells + i, fh_f8_load(work->cells[1] + i), grid->axes[0].cells,
                            fh_f8_load(work->cells[0] + i));
    }
    uint64_t hole_mask = 0;
    for (size_t i = 0; i < chunk->count; i++) {
        const uint16_t material = fh_grid_material(grid, cells[i]);
        hole_mask |= (uint64_t)(material == FH_HOLE) << i;
        if (batch->materials != NULL) {
            batch->materials[chunk->start + i] = material;
        }
    }
    return hole_mask;
}

/* Overwrites the answers of the points in a mask, leaving out the chunk's padding. The uncertain
 * ones are asked again, and the others miss. Returns how many miss in all. */
static size_t correct_grid_answers(const fh_mesh *mesh, const fh_point_batch *batch,
                                   const fh_chunk *chunk, uint64_t mask, uint64_t uncertain_mask) {
    size_t misses = 0;
    // NOLINTNEXTLINE(clang-analyzer-core.UndefinedBinaryOperatorResult): no chunk is empty
    for (mask &= UINT64_MAX >> (FH_CHUNK - chunk->count); mask != 0; mask &= mask - 1) {
        const uint32_t i = fh_lowest_bit64(mask);
        if ((uncertain_mask >> i & 1u) != 0) {
            misses += !fh_answer_batch_point(mesh, fh_chunk_ray(chunk, i), batch, chunk->start + i);
        } else {
            fh_write_miss(batch, chunk->start + i);
            misses++;
        }
    }
    return misses;
}

/* Answers the points of one chunk, and returns how many miss. */
static size_t answer_grid_chunk(const fh_mesh *mesh, const fh_point_batch *batch,
                                const fh_chunk *chunk) {
    /* 1. Find the heights. */
    const fh_grid *grid = &mesh->as.grid;
    grid_chunk work;
    for (uint32_t axis = 0; axis < 2; axis++) {
        work.unrounded[axis] =
            batch->unrounded[0] != NULL ? batch->unrounded[axis] + chunk->start : NULL;
    }
    find_grid_chunk_heights(grid, batch->normals != NULL, chunk, &work);

    /* 2. Write every answer as if it were a hit. */
    fh_write_heights(batch, chunk, work.heights);
    for (uint32_t i = 0; i < chunk->count && batch->normals != NULL; i += 8) {
        fh_f8 axes[4];
        find_grid_normals(fh_f8_load(work.slopes[0] + i), fh_f8_load(work.slopes[1] + i),
                          mesh->up_axis == 1, axes);
        write_grid_normals(batch, chunk, i, axes);
    }
    const bool uses_materials = grid->materials != NULL || batch->materials != NULL;
    const uint64_t hole_mask = uses_materials ? write_grid_materials(grid, batch, chunk, &work) : 0;

    /* 3. Correct those that are not hits, or may not be. */
    const uint64_t mask = work.uncertain_mask | work.below_surface_mask | hole_mask;
    return mask != 0 ? correct_grid_answers(mesh, batch, chunk, mask, work.uncertain_mask) : 0;
}

size_t FH_KERNEL(fh_grid_heights)(const fh_mesh *mesh, const fh_point_batch *batch) {
    FH_ASSERT(mesh->as.grid.suits_floats);
    size_t misses = 0;
    for (size_t start = 0; start < batch->count; start += FH_CHUNK) {
        fh_chunk chunk;
        fh_read_chunk(mesh, batch, start, &chunk);
        misses += answer_grid_chunk(mesh, batch, &chunk);
    }
    return batch->count - misses;
}
