/* A batch of heights on a grid, with a point in each lane. A chunk goes through three short loops,
 * so that no lane waits for the cache: they find cells, fetch samples, and blend them. */
#include "mesh/grid/cells.h"
#include "mesh/grid/normals.h"
#include "mesh/grid/samples.h"

/* Adding this rounds a float to a whole number. */
#define TO_WHOLE 0x1.8p23f

/* What is known of a chunk's points. Arrays of two are by side. */
typedef struct cells {
    float numbers[2][FH_CHUNK]; /* the column and the row */
    uint32_t firsts[FH_CHUNK];  /* the index of sample 00 */
    float weights[2][FH_CHUNK]; /* of the first line */
    float slopes[2][FH_CHUNK];  /* 1 / the cell's length, and at last the triangle's fall */
    union {
        uint16_t shorts[2][FH_CHUNK][2]; /* by row, point and column */
        float floats[FH_CHUNK][2][2];    /* by point, row and column */
    } samples;
    float heights[FH_CHUNK];
    uint64_t unclear, buried; /* the points that are not clearly inside, and those under the grid */
} cells;

/* A point off the grid gets the nearest cell, and one within rounding of a line may get the wrong
 * one. Neither is then clearly inside. */
FH_INLINE fh_f8 guess_cells(const fh_grid_axis *across, fh_f8 coordinates) {
    const fh_f8 from_middle =
        fh_f8_sub(coordinates, fh_f8_splat(across->start + 0.5f * across->step));
    const fh_f8 place = fh_f8_min(
        fh_f8_max(fh_f8_mul(from_middle, fh_f8_splat(across->per_step)), fh_f8_splat(0.0f)),
        fh_f8_splat((float)(across->cells - 1)));
    return fh_f8_sub(fh_f8_add(place, fh_f8_splat(TO_WHOLE)), fh_f8_splat(TO_WHOLE));
}

static void find_cells(const fh_grid *restrict grid, const fh_chunk *restrict chunk,
                       cells *restrict c) {
    for (size_t i = 0; i < chunk->count; i += 8) {
        const fh_f8 columns = guess_cells(&grid->axes[0], fh_f8_load(chunk->x + i));
        const fh_f8 rows = guess_cells(&grid->axes[1], fh_f8_load(chunk->z + i));
        fh_f8_store(c->numbers[0] + i, columns);
        fh_f8_store(c->numbers[1] + i, rows);
        fh_f8_store_indices(c->firsts + i, rows, (uint32_t)grid->columns, columns);
    }
}

/* Makes the lines again, which is quicker than reading them. */
FH_INLINE void weigh_side(const fh_grid *grid, uint32_t side, const float *coordinates, size_t i,
                          cells *c) {
    const fh_grid_axis *across = &grid->axes[side];
    const fh_f8 one = fh_f8_splat(1.0f);
    const fh_f8 line = fh_f8_add(fh_f8_load(c->numbers[side] + i), fh_f8_splat(across->first));
    const fh_f8 first = fh_grid_place_wholes(&across->placing, line);
    const fh_f8 last = fh_grid_place_wholes(&across->placing, fh_f8_add(line, one));
    const fh_f8 per_run = fh_f8_div(one, fh_f8_sub(last, first));
    const fh_f8 offset = fh_f8_sub(fh_f8_load(coordinates + i), first);
    fh_f8_store(c->weights[side] + i, fh_f8_sub(one, fh_f8_mul(offset, per_run)));
    fh_f8_store(c->slopes[side] + i, per_run);
}

/* Samples are copied as integers, which leaves the lanes free to find the weights meanwhile. */
FH_INLINE void fetch_and_weigh(const fh_grid *restrict grid, bool is_16_bit,
                               const fh_chunk *restrict chunk, cells *restrict c) {
    const size_t size = is_16_bit ? sizeof(uint16_t) : sizeof(float);
    const char *rows[2] = {grid->samples, (const char *)grid->samples + grid->columns * size};
    for (size_t eight = 0; eight < chunk->count; eight += 8) {
        for (size_t lane = 0; lane < 8; lane++) {
            const size_t i = eight + lane;
            const size_t first = c->firsts[i] * size;
            for (size_t row = 0; row < 2; row++) {
                memcpy(is_16_bit ? (void *)c->samples.shorts[row][i] : c->samples.floats[i][row],
                       rows[row] + first, 2 * size);
            }
        }
        weigh_side(grid, 0, chunk->x, eight, c);
        weigh_side(grid, 1, chunk->z, eight, c);
    }
}

/* Samples 00, 10, 01 and 11 of eight cells. */
FH_INLINE void load_corners(const cells *c, bool is_16_bit, size_t i, fh_f8 corners[4]) {
    if (is_16_bit) {
        fh_f8_unzip_shorts(c->samples.shorts[0][i], corners);
        fh_f8_unzip_shorts(c->samples.shorts[1][i], corners + 2);
        return;
    }
    for (size_t lane = 0; lane < 4; lane++) {
        corners[lane] =
            fh_f8_load_halves(c->samples.floats[i + lane][0], c->samples.floats[i + lane + 4][0]);
    }
    fh_f8_transpose(corners);
}

/* fh_grid_is_flipped in each lane: the distance of a sum from the nearest even number. */
FH_INLINE fh_f8 flips_of(const fh_grid *grid, const cells *c, size_t i) {
    const fh_f8 flips = fh_f8_splat((float)(int32_t)grid->flips);
    if (grid->alternates == 0) {
        return flips;
    }
    const fh_f8 to_even = fh_f8_splat(2.0f * TO_WHOLE);
    const fh_f8 sum =
        fh_f8_add(fh_f8_sub(fh_f8_load(c->numbers[0] + i), fh_f8_load(c->numbers[1] + i)), flips);
    return fh_f8_abs(fh_f8_sub(sum, fh_f8_sub(fh_f8_add(sum, to_even), to_even)));
}

/* Swaps the rows of the flipped cells, which makes their diagonal 00_11 and rounds nothing. */
FH_INLINE void mirror(fh_f8 flipped, fh_f8 corners[4], fh_f8 *weight, fh_f8 *per_run) {
    const fh_f8 zero = fh_f8_splat(0.0f);
    const fh_f8 given[4] = {corners[0], corners[1], corners[2], corners[3]};
    for (uint32_t i = 0; i < 4; i++) {
        corners[i] = fh_f8_if_less(zero, flipped, given[i ^ 2], given[i]);
    }
    *weight = fh_f8_if_less(zero, flipped, fh_f8_sub(flipped, *weight), *weight);
    *per_run = fh_f8_if_less(zero, flipped, fh_f8_sub(zero, *per_run), *per_run);
}

FH_INLINE fh_f8 place(const fh_grid *grid, bool is_16_bit, fh_f8 samples) {
    return is_16_bit ? fh_grid_place_wholes(&grid->heights, samples)
                     : fh_grid_place_heights(grid, samples);
}

/* The right angle is at 10 or at 01, and the legs end at 00 and 11. Returns the least of the three
 * corners' weights, which a NaN in either coordinate leaves 0 or NaN. */
FH_INLINE fh_f8 blend_eight(const fh_grid *grid, bool is_16_bit, bool with_falls, size_t i,
                            cells *c) {
    const fh_f8 x = fh_f8_load(c->weights[0] + i);
    fh_f8 z = fh_f8_load(c->weights[1] + i);
    fh_f8 per_z = fh_f8_load(c->slopes[1] + i);
    fh_f8 corners[4];
    load_corners(c, is_16_bit, i, corners);
    if ((grid->flips | grid->alternates) != 0) {
        mirror(flips_of(grid, c, i), corners, &z, &per_z);
    }
    const fh_f8 base = place(grid, is_16_bit, fh_f8_if_less(x, z, corners[1], corners[2]));
    const fh_f8 from_00 = fh_f8_sub(place(grid, is_16_bit, corners[0]), base);
    const fh_f8 to_11 = fh_f8_sub(base, place(grid, is_16_bit, corners[3]));
    const fh_f8 of_00 = fh_f8_min(x, z);
    const fh_f8 of_11 = fh_f8_sub(fh_f8_splat(1.0f), fh_f8_max(x, z));
    fh_f8_store(c->heights + i,
                fh_f8_add(base, fh_f8_sub(fh_f8_mul(of_00, from_00), fh_f8_mul(of_11, to_11))));
    if (with_falls) {
        fh_f8_store(c->slopes[0] + i,
                    fh_f8_mul(fh_f8_if_less(x, z, from_00, to_11), fh_f8_load(c->slopes[0] + i)));
        fh_f8_store(c->slopes[1] + i, fh_f8_mul(fh_f8_if_less(x, z, to_11, from_00), per_z));
    }
    return fh_f8_min(fh_f8_min(of_00, of_11), fh_f8_sub(fh_f8_max(x, z), of_00));
}

FH_INLINE void blend(const fh_grid *restrict grid, bool is_16_bit, bool with_falls,
                     const fh_chunk *restrict chunk, cells *restrict c) {
    c->unclear = 0;
    c->buried = 0;
    for (size_t i = 0; i < chunk->count; i += 8) {
        const fh_f8 least = blend_eight(grid, is_16_bit, with_falls, i, c);
        const uint32_t inside = fh_f8_less(fh_f8_splat(FH_CLEARLY_INSIDE), least);
        const uint32_t above =
            fh_f8_less_equal(fh_f8_load(c->heights + i), fh_f8_load(chunk->top + i));
        if (FH_UNLIKELY((inside & above) != 0xffu)) {
            c->unclear |= (uint64_t)(inside ^ 0xffu) << i;
            c->buried |= (uint64_t)(above ^ 0xffu) << i;
        }
    }
}

/* Fills in all of the cells. Its loops are made once for each kind of sample. */
static FH_NOINLINE void find_heights(const fh_grid *restrict grid, bool with_falls,
                                     const fh_chunk *restrict chunk, cells *restrict c) {
    find_cells(grid, chunk, c);
    if (grid->is_16_bit) {
        fetch_and_weigh(grid, true, chunk, c);
        blend(grid, true, with_falls, chunk, c);
    } else {
        fetch_and_weigh(grid, false, chunk, c);
        blend(grid, false, with_falls, chunk, c);
    }
}

/* Writes the materials, and returns the points that are in holes. */
static uint64_t read_materials(const fh_grid *grid, const fh_point_batch *batch,
                               const fh_chunk *chunk, const cells *c) {
    uint32_t indices[FH_CHUNK];
    for (size_t i = 0; i < chunk->count; i += 8) {
        fh_f8_store_indices(indices + i, fh_f8_load(c->numbers[1] + i), grid->axes[0].cells,
                            fh_f8_load(c->numbers[0] + i));
    }
    uint64_t holes = 0;
    for (size_t i = 0; i < chunk->count; i++) {
        const uint16_t material = fh_grid_material(grid, indices[i]);
        holes |= (uint64_t)(material == FH_HOLE) << i;
        if (batch->materials != NULL) {
            batch->materials[chunk->start + i] = material;
        }
    }
    return holes;
}

/* Writes over the answers of some points: those that are unclear are asked again, and the rest
 * miss. Returns how many miss in all. */
static size_t amend(const fh_mesh *mesh, const fh_point_batch *batch, const fh_chunk *chunk,
                    uint64_t points, uint64_t unclear) {
    size_t misses = 0;
    for (points &= UINT64_MAX >> (FH_CHUNK - chunk->count); points != 0; points &= points - 1) {
        const uint32_t i = fh_lowest_bit64(points);
        if ((unclear >> i & 1u) != 0) {
            misses += !fh_answer_batch_point(mesh, fh_chunk_ray(chunk, i), batch, chunk->start + i);
        } else {
            fh_write_miss(batch, chunk->start + i);
            misses++;
        }
    }
    return misses;
}

/* Writes every answer as if it were a hit, and then amends. Returns how many miss. */
static size_t answer_chunk(const fh_mesh *mesh, const fh_point_batch *batch,
                           const fh_chunk *chunk) {
    const fh_grid *grid = &mesh->as.grid;
    cells c;
    find_heights(grid, batch->normals != NULL, chunk, &c);
    fh_write_heights(batch, chunk, c.heights);
    for (uint32_t i = 0; i < chunk->count && batch->normals != NULL; i += 8) {
        fh_f8 axes[4];
        fh_normals_of_falls(fh_f8_load(c.slopes[0] + i), fh_f8_load(c.slopes[1] + i),
                            mesh->up_axis == 1, axes);
        fh_write_normals(batch, chunk, i, axes);
    }
    const bool has_materials = grid->materials != NULL || batch->materials != NULL;
    const uint64_t holes = has_materials ? read_materials(grid, batch, chunk, &c) : 0;
    const uint64_t others = c.unclear | c.buried | holes;
    return others != 0 ? amend(mesh, batch, chunk, others, c.unclear) : 0;
}

size_t FH_KERNEL(fh_grid_heights)(const fh_mesh *mesh, const fh_point_batch *batch) {
    size_t misses = 0;
    for (size_t start = 0; start < batch->count; start += FH_CHUNK) {
        fh_chunk chunk;
        fh_read_chunk(mesh, batch, start, &chunk);
        misses += answer_chunk(mesh, batch, &chunk);
    }
    return batch->count - misses;
}
