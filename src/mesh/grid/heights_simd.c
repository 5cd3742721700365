/* A batch of heights on a grid: grid/floor_simd.c with a point in each lane. */
#include "mesh/batch.h"
#include "mesh/grid/cells.h"
#include "mesh/grid/samples.h"

/* A chunk's cells and triangles. A triangle has a leg along each side, as in grid/floor_simd.c. */
typedef struct legs {
    float cells[2][FH_CHUNK];   /* plus FH_TO_WHOLE */
    uint32_t samples[FH_CHUNK]; /* each cell's first */
    float from_first[2][FH_CHUNK],
        from_last[2][FH_CHUNK]; /* the weight, from each of the cell's lines */
    float per_run[2][FH_CHUNK]; /* from its first line */
    float corners[4][FH_CHUNK]; /* placed heights: 00, 10, 01, 11 */
    float fall[2][FH_CHUNK];
} legs;

/* Makes the line again, which is quicker than reading it. */
FH_INLINE fh_f8 line_at(const fh_grid_axis *across, fh_f8 cell, float further) {
    return fh_grid_place_lanes(&across->placing,
                               fh_f8_add(cell, fh_f8_splat(across->first + further)));
}

/* A point off the grid gets the first cell, which it is not inside. */
static void guess_cells(const fh_grid_axis *across, const float *coordinates, uint32_t count,
                        float *cells) {
    const fh_f8 middle = fh_f8_splat(across->middle);
    const fh_f8 per_step = fh_f8_splat(across->per_step);
    const fh_f8 first = fh_f8_splat(FH_TO_WHOLE);
    const fh_f8 end = fh_f8_splat(FH_TO_WHOLE + (float)across->quick_cells);
    for (uint32_t i = 0; i < count; i += 8) {
        const fh_f8 cell =
            fh_f8_add(fh_f8_mul(fh_f8_sub(fh_f8_load(coordinates + i), middle), per_step), first);
        fh_f8_store(cells + i, fh_f8_max(fh_f8_if_less(cell, end, cell, first), first));
    }
}

static void measure_side(const fh_grid_axis across, const float *coordinates, uint32_t count,
                         uint32_t side, legs *l) {
    for (uint32_t i = 0; i < count; i += 8) {
        const fh_f8 cell = fh_f8_sub(fh_f8_load(l->cells[side] + i), fh_f8_splat(FH_TO_WHOLE));
        const fh_f8 first = line_at(&across, cell, 0.0f);
        const fh_f8 last = line_at(&across, cell, 1.0f);
        const fh_f8 per_run = fh_f8_div(fh_f8_splat(1.0f), fh_f8_sub(first, last));
        const fh_f8 point = fh_f8_load(coordinates + i);
        fh_f8_store(l->per_run[side] + i, per_run);
        fh_f8_store(l->from_first[side] + i, fh_f8_mul(fh_f8_sub(first, point), per_run));
        fh_f8_store(l->from_last[side] + i, fh_f8_mul(fh_f8_sub(point, last), per_run));
    }
}

/* Copies each cell's four samples together, as integers, which leaves the lanes little to do. */
FH_INLINE void gather_samples(const fh_grid *grid, size_t size, uint32_t count, legs *l,
                              void *gathered) {
    const uint32_t stride = grid->across[0].cells + 1;
    const char *first_row = grid->samples;
    const char *second_row = first_row + stride * size;
    const uint32_t padded = (count + 7) / 8 * 8;
    for (uint32_t i = 0; i < padded; i++) {
        l->samples[i] = fh_whole_in(l->cells[1][i]) * stride + fh_whole_in(l->cells[0][i]);
    }
    for (size_t i = 0; i < padded; i++) {
        memcpy((char *)gathered + 4 * i * size, first_row + l->samples[i] * size, 2 * size);
        memcpy((char *)gathered + (4 * i + 2) * size, second_row + l->samples[i] * size, 2 * size);
    }
}

static void find_corners(const fh_grid *grid, uint32_t count, legs *l) {
    union {
        uint16_t shorts[4 * FH_CHUNK];
        float floats[4 * FH_CHUNK];
    } gathered;
    if (grid->is_16_bit) {
        gather_samples(grid, sizeof(uint16_t), count, l, &gathered);
    } else {
        gather_samples(grid, sizeof(float), count, l, &gathered);
    }
    const fh_grid_placing placing = grid->heights;
    for (size_t i = 0; i < count; i += 8) {
        fh_f8 corners[4];
        for (size_t lane = 0; lane < 4; lane++) {
            corners[lane] = fh_grid_load(grid, &gathered, 4 * (i + lane), 4 * (i + lane + 4));
        }
        fh_f8_transpose(corners);
        for (uint32_t corner = 0; corner < 4; corner++) {
            fh_f8_store(l->corners[corner] + i, fh_grid_place_lanes(&placing, corners[corner]));
        }
    }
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

FH_INLINE fh_f8 pick(fh_f8 which, fh_f8 first, fh_f8 second) {
    return fh_f8_if_less(fh_f8_splat(0.0f), which, second, first);
}

/* Writes eight heights as if all were hits. Returns the lanes that are clearly inside, and in the
 * next eight bits those that are not above their point. */
FH_INLINE uint32_t answer_eight(const fh_grid *grid, const fh_batch *batch, const fh_chunk *chunk,
                                legs *l, uint32_t i) {
    const fh_f8 flipped = flips_of(grid, fh_f8_load(l->cells[0] + i), fh_f8_load(l->cells[1] + i));
    const fh_f8 across[2] = {fh_f8_load(l->from_first[0] + i), fh_f8_load(l->from_last[0] + i)};
    const fh_f8 along[2] = {fh_f8_load(l->from_first[1] + i), fh_f8_load(l->from_last[1] + i)};
    /* Positive where the right angle is on the cell's last row, and on its last column. */
    const fh_f8 upper = fh_f8_sub(along[0], pick(flipped, across[0], across[1]));
    const fh_f8 right = pick(upper, fh_f8_sub(fh_f8_splat(1.0f), flipped), flipped);
    const fh_f8 h[4] = {fh_f8_load(l->corners[0] + i), fh_f8_load(l->corners[1] + i),
                        fh_f8_load(l->corners[2] + i), fh_f8_load(l->corners[3] + i)};
    const fh_f8 row[2] = {pick(upper, h[0], h[2]), pick(upper, h[1], h[3])};
    const fh_f8 column[2] = {pick(right, h[0], h[1]), pick(right, h[2], h[3])};
    const fh_f8 base = pick(right, row[0], row[1]);
    const fh_f8 u = pick(right, across[0], across[1]);
    const fh_f8 v = pick(upper, along[0], along[1]);
    const fh_f8 rise = fh_f8_add(fh_f8_mul(u, fh_f8_sub(pick(right, row[1], row[0]), base)),
                                 fh_f8_mul(v, fh_f8_sub(pick(upper, column[1], column[0]), base)));
    const fh_f8 height = fh_f8_absorb(fh_f8_add(base, rise));
    const fh_f8 least = fh_f8_min(fh_f8_min(u, v), fh_f8_sub(fh_f8_splat(1.0f), fh_f8_add(u, v)));
    fh_f8_store(l->fall[0] + i,
                fh_f8_mul(fh_f8_sub(row[1], row[0]), fh_f8_load(l->per_run[0] + i)));
    fh_f8_store(l->fall[1] + i,
                fh_f8_mul(fh_f8_sub(column[1], column[0]), fh_f8_load(l->per_run[1] + i)));
    fh_write_heights(batch, chunk, i, height);
    return fh_f8_less(fh_f8_splat(FH_CLEARLY_INSIDE), least) |
           fh_f8_less_equal(height, fh_f8_load(chunk->top + i)) << 8;
}

/* Writes the eight materials, and returns the lanes that are in holes. */
FH_INLINE uint32_t read_materials(const fh_grid *grid, const fh_batch *batch, const fh_chunk *chunk,
                                  const legs *l, uint32_t first) {
    uint32_t holes = 0;
    for (uint32_t i = first; i < first + 8 && i < chunk->count; i++) {
        const uint16_t material =
            fh_grid_material(grid, l->samples[i] - fh_whole_in(l->cells[1][i]));
        holes |= (uint32_t)(material == FH_HOLE) << (i - first);
        if (batch->materials != NULL) {
            batch->materials[chunk->start + i] = material;
        }
    }
    return holes;
}

/* Writes over the answers of the lanes that were no plain hit. Returns how many of them miss. */
static size_t amend(const fh_mesh *mesh, const fh_batch *batch, const fh_chunk *chunk,
                    uint32_t first, uint32_t lanes, uint32_t inside) {
    size_t misses = 0;
    for (; lanes != 0; lanes &= lanes - 1) {
        const uint32_t lane = fh_lowest_bit(lanes);
        const fh_surface surface = (inside >> lane & 1u) != 0
                                       ? fh_no_surface()
                                       : fh_grid_surface(mesh, fh_chunk_plumb(chunk, first + lane));
        misses += !fh_report_in_batch(mesh, &surface, batch, chunk->start + first + lane);
    }
    return misses;
}

static size_t answer_chunk(const fh_mesh *mesh, const fh_batch *batch, const fh_chunk *chunk) {
    const fh_grid *grid = &mesh->as.grid;
    const uint32_t count = chunk->count;
    const bool is_quick = grid->across[0].quick_cells != 0 && grid->across[1].quick_cells != 0;
    legs l;
    uint32_t found[FH_CHUNK / 8];
    guess_cells(&grid->across[0], chunk->x, count, l.cells[0]);
    guess_cells(&grid->across[1], chunk->z, count, l.cells[1]);
    find_corners(grid, count, &l);
    measure_side(grid->across[0], chunk->x, count, 0, &l);
    measure_side(grid->across[1], chunk->z, count, 1, &l);
    for (uint32_t i = 0; i < count; i += 8) {
        found[i / 8] = is_quick ? answer_eight(grid, batch, chunk, &l, i) : 0;
    }
    for (uint32_t i = 0; i < count && is_quick && batch->normals != NULL; i += 8) {
        fh_f8 normal[3];
        fh_normals_of_falls(fh_f8_load(l.fall[0] + i), fh_f8_load(l.fall[1] + i), normal);
        fh_write_normals(mesh, batch, chunk, i, normal);
    }
    size_t hits = count;
    for (uint32_t i = 0; i < count; i += 8) {
        const bool has_materials = grid->materials != NULL || batch->materials != NULL;
        const uint32_t holes = has_materials ? read_materials(grid, batch, chunk, &l, i) : 0;
        const uint32_t others =
            fh_lanes_in_use(chunk, i) & ~(found[i / 8] & found[i / 8] >> 8 & ~holes);
        hits -= others != 0 ? amend(mesh, batch, chunk, i, others, found[i / 8]) : 0;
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
