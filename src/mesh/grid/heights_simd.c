/* A batch of heights on a grid: grid/floor_simd.c with a point in each lane. */
#include "mesh/batch.h"
#include "mesh/grid/cells.h"
#include "mesh/grid/samples.h"

/* By side, each point's cell, plus FH_TO_WHOLE, and its place in that. */
typedef struct guesses {
    float cells[2][FH_CHUNK], parts[2][FH_CHUNK];
    uint32_t samples[FH_CHUNK]; /* each cell's first */
} guesses;

/* By side, as a leg of grid/floor_simd.c, and the height of corner a. */
typedef struct legs {
    float weight[2][FH_CHUNK], run[2][FH_CHUNK];
    float base[FH_CHUNK], rise[2][FH_CHUNK];
    float half[FH_CHUNK], right[FH_CHUNK]; /* 0 or 1 */
} legs;

/* A point off the grid gets the first cell, which it is not inside. */
FH_INLINE void guess_cells(const fh_grid_axis *across, const float *coordinates, float *wholes,
                           float *parts) {
    const fh_f8 zero = fh_f8_splat(0.0f);
    const fh_f8 to_whole = fh_f8_splat(FH_TO_WHOLE);
    fh_f8 cells = fh_f8_mul(fh_f8_sub(fh_f8_load(coordinates), fh_f8_splat(across->start)),
                            fh_f8_splat(across->per_step));
    cells = fh_f8_if_less(zero, cells, fh_f8_if_less(cells, fh_f8_splat(across->end), cells, zero),
                          zero);
    const fh_f8 whole = fh_f8_add(fh_f8_sub(cells, fh_f8_splat(0.5f)), to_whole);
    fh_f8_store(wholes, whole);
    fh_f8_store(parts, fh_f8_sub(cells, fh_f8_sub(whole, to_whole)));
}

static void guess_chunk(const fh_grid *grid, const fh_chunk *chunk, guesses *g) {
    const uint32_t padded = (chunk->count + 7) / 8 * 8;
    for (uint32_t i = 0; i < padded; i += 8) {
        guess_cells(&grid->across[0], chunk->x + i, g->cells[0] + i, g->parts[0] + i);
        guess_cells(&grid->across[1], chunk->z + i, g->cells[1] + i, g->parts[1] + i);
    }
    const uint32_t stride = grid->across[0].cells + 1;
    for (uint32_t i = 0; i < padded; i++) {
        g->samples[i] = fh_whole_in(g->cells[1][i]) * stride + fh_whole_in(g->cells[0][i]);
    }
}

/* Each cell's two samples in one row. */
FH_INLINE void load_row(const fh_grid *grid, const uint32_t *samples, size_t offset,
                        fh_f8 heights[4]) {
    for (uint32_t i = 0; i < 4; i++) {
        heights[i] =
            fh_grid_load(grid, grid->samples, samples[i] + offset, samples[i + 4] + offset);
    }
    fh_f8_transpose(heights);
}

/* 1 for the diagonal 10_01, and otherwise 0. */
FH_INLINE fh_f8 flips_of(const fh_grid *grid, fh_f8 column, fh_f8 row) {
    const fh_f8 flips = fh_f8_splat((float)(int32_t)grid->flips);
    if (grid->alternates == 0) {
        return flips;
    }
    const fh_f8 to_even = fh_f8_splat(2.0f * FH_TO_WHOLE);
    const fh_f8 sum = fh_f8_add(fh_f8_sub(column, row), flips);
    return fh_f8_abs(fh_f8_sub(sum, fh_f8_sub(fh_f8_add(sum, to_even), to_even)));
}

/* Makes the lines again, which is quicker than reading them. */
FH_INLINE fh_f8 line_at(const fh_grid_axis *across, fh_f8 index) {
    const fh_f8 number =
        fh_f8_add(fh_f8_splat(across->first[0]), fh_f8_add(fh_f8_splat(across->first[1]), index));
    return fh_grid_place_lanes(&across->placing, number);
}

FH_INLINE void measure(const fh_grid_axis *across, fh_f8 cell, fh_f8 from_end,
                       const float *coordinates, float *weight, float *run) {
    const fh_f8 start = line_at(across, fh_f8_add(cell, from_end));
    const fh_f8 end = line_at(across, fh_f8_add(cell, fh_f8_sub(fh_f8_splat(1.0f), from_end)));
    fh_f8_store(weight,
                fh_f8_div(fh_f8_sub(fh_f8_load(coordinates), start), fh_f8_sub(end, start)));
    fh_f8_store(run, fh_f8_sub(start, end));
}

FH_INLINE void find_legs(const fh_grid *grid, const fh_chunk *chunk, const guesses *g, uint32_t i,
                         legs *l) {
    const fh_f8 column = fh_f8_sub(fh_f8_load(g->cells[0] + i), fh_f8_splat(FH_TO_WHOLE));
    const fh_f8 row = fh_f8_sub(fh_f8_load(g->cells[1] + i), fh_f8_splat(FH_TO_WHOLE));
    const fh_f8 one = fh_f8_splat(1.0f);
    const fh_f8 flipped = flips_of(grid, column, row);
    const fh_f8 diagonal = fh_f8_abs(fh_f8_sub(flipped, fh_f8_load(g->parts[0] + i)));
    const fh_f8 half = fh_f8_if_less(diagonal, fh_f8_load(g->parts[1] + i), one, fh_f8_splat(0.0f));
    const fh_f8 right = fh_f8_sub(one, fh_f8_abs(fh_f8_sub(half, flipped)));
    fh_f8_store(l->half + i, half);
    fh_f8_store(l->right + i, right);
    measure(&grid->across[0], column, right, chunk->x + i, l->weight[0] + i, l->run[0] + i);
    measure(&grid->across[1], row, half, chunk->z + i, l->weight[1] + i, l->run[1] + i);
}

FH_INLINE fh_f8 pick(fh_f8 which, fh_f8 first, fh_f8 second) {
    return fh_f8_if_less(fh_f8_splat(0.0f), which, second, first);
}

FH_INLINE void find_rises(const fh_grid *grid, const guesses *g, uint32_t i, legs *l) {
    fh_f8 lower[4];
    fh_f8 upper[4];
    load_row(grid, g->samples + i, 0, lower);
    load_row(grid, g->samples + i, fh_grid_index(grid, 0, 1), upper);
    const fh_f8 half = fh_f8_load(l->half + i);
    const fh_f8 right = fh_f8_load(l->right + i);
    const fh_f8 in_column[2] = {pick(right, lower[0], lower[1]), pick(right, upper[0], upper[1])};
    const fh_f8 in_row =
        pick(half, pick(right, lower[1], lower[0]), pick(right, upper[1], upper[0]));
    const fh_f8 base = fh_grid_place_heights(grid, pick(half, in_column[0], in_column[1]));
    fh_f8_store(l->base + i, base);
    fh_f8_store(l->rise[0] + i, fh_f8_sub(fh_grid_place_heights(grid, in_row), base));
    fh_f8_store(
        l->rise[1] + i,
        fh_f8_sub(fh_grid_place_heights(grid, pick(half, in_column[1], in_column[0])), base));
}

FH_INLINE void write_normals(const fh_mesh *mesh, const fh_batch *batch, const fh_chunk *chunk,
                             const legs *l, uint32_t i) {
    fh_f8 normal[3];
    fh_normals_of_falls(fh_f8_div(fh_f8_load(l->rise[0] + i), fh_f8_load(l->run[0] + i)),
                        fh_f8_div(fh_f8_load(l->rise[1] + i), fh_f8_load(l->run[1] + i)), normal);
    fh_write_normals(mesh, batch, chunk, i, normal);
}

/* Writes the eight materials, and returns the lanes that are in holes. */
FH_INLINE uint32_t read_materials(const fh_grid *grid, const fh_batch *batch, const fh_chunk *chunk,
                                  const guesses *g, uint32_t first) {
    uint32_t holes = 0;
    for (uint32_t i = first; i < first + 8 && i < chunk->count; i++) {
        const uint16_t material =
            fh_grid_material(grid, g->samples[i] - fh_whole_in(g->cells[1][i]));
        holes |= (uint32_t)(material == FH_HOLE) << (i - first);
        if (batch->materials != NULL) {
            batch->materials[chunk->start + i] = material;
        }
    }
    return holes;
}

/* Writes eight answers as if all were hits. Returns the lanes that are clearly inside, and in the
 * next eight bits those that are not above their point. */
FH_INLINE uint32_t answer_eight(const fh_batch *batch, const fh_chunk *chunk, const legs *l,
                                uint32_t i) {
    const fh_f8 u = fh_f8_load(l->weight[0] + i);
    const fh_f8 v = fh_f8_load(l->weight[1] + i);
    const fh_f8 rise = fh_f8_add(fh_f8_mul(u, fh_f8_load(l->rise[0] + i)),
                                 fh_f8_mul(v, fh_f8_load(l->rise[1] + i)));
    const fh_f8 height = fh_f8_absorb(fh_f8_add(fh_f8_load(l->base + i), rise));
    const fh_f8 margin = fh_f8_splat(FH_CLEARLY_INSIDE);
    const uint32_t inside = fh_f8_less(margin, u) & fh_f8_less(margin, v) &
                            fh_f8_less(fh_f8_add(u, v), fh_f8_splat(1.0f - FH_CLEARLY_INSIDE));
    fh_write_heights(batch, chunk, i, height);
    return inside | fh_f8_less_equal(height, fh_f8_load(chunk->top + i)) << 8;
}

/* Writes over the answers of the lanes that were no plain hit. Returns how many of them miss. */
static size_t amend(const fh_mesh *mesh, const fh_batch *batch, const fh_chunk *chunk,
                    uint32_t first, uint32_t lanes, uint32_t inside) {
    size_t misses = 0;
    for (; lanes != 0; lanes &= lanes - 1) {
        const uint32_t lane = fh_lowest_bit(lanes);
        const fh_surface surface =
            (inside >> lane & 1u) != 0
                ? fh_no_surface()
                : fh_surface_in_tree(mesh, fh_chunk_plumb(chunk, first + lane));
        misses += !fh_report_in_batch(mesh, &surface, batch, chunk->start + first + lane);
    }
    return misses;
}

static size_t answer_chunk(const fh_mesh *mesh, const fh_batch *batch, const fh_chunk *chunk) {
    const fh_grid *grid = &mesh->as.grid;
    guesses g;
    legs l;
    size_t hits = chunk->count;
    guess_chunk(grid, chunk, &g);
    for (uint32_t i = 0; i < chunk->count; i += 8) {
        find_legs(grid, chunk, &g, i, &l);
    }
    for (uint32_t i = 0; i < chunk->count; i += 8) {
        find_rises(grid, &g, i, &l);
    }
    for (uint32_t i = 0; i < chunk->count && batch->normals != NULL; i += 8) {
        write_normals(mesh, batch, chunk, &l, i);
    }
    for (uint32_t i = 0; i < chunk->count; i += 8) {
        const uint32_t found = answer_eight(batch, chunk, &l, i);
        const bool has_materials = grid->materials != NULL || batch->materials != NULL;
        const uint32_t holes = has_materials ? read_materials(grid, batch, chunk, &g, i) : 0;
        const uint32_t others = fh_lanes_in_use(chunk, i) & ~(found & found >> 8 & ~holes);
        if (others != 0) {
            hits -= amend(mesh, batch, chunk, i, others, found);
        }
    }
    return hits;
}

size_t FH_KERNEL(fh_grid_heights)(const fh_mesh *mesh, const fh_batch *batch) {
    size_t hits = 0;
    for (size_t start = 0; start < batch->count; start += FH_CHUNK) {
        fh_chunk chunk;
        fh_read_chunk(mesh, batch, start, &chunk);
        hits += answer_chunk(mesh, batch, &chunk);
    }
    return hits;
}
