/* The XZ index finds the few quads of a soup that may lie under a point. This file has its layout
 * and its look-up. Here z is the horizontal axis other than x, which is the mesh's y when Z is up.
 *
 * Seen from above, the soup is covered by a grid of cells, the root. A crowded cell holds a subgrid
 * of smaller cells. Any other holds a list, with an entry for each quad that overlaps the cell,
 * highest first. A list is stored in blocks of up to 32 entries, and a block as four runs of words:
 *
 *      root             subgrid          a block of three entries
 *   +---+---+---+      +--+--+--+
 *   |   |   |   |      |  |  | -------->  lows     | 0 | 1 | 2 |         the 8-DOPs
 *   +---+---+---+      +--+--+--+         widths   | 0 | 1 | 2 |
 *   |   |   | -------> |  |  |  |         heights  | 0 | 1 | 2 | end |   end: the next block, or 0
 *   +---+---+---+      +--+--+--+         slots    | 0 | 1 | 2 | end |   end: the sentinel quad
 *
 * An entry bounds the part of its quad that is over the cell, in two ways:
 *
 *   +-----------+    The 8-DOP is a range in each of x, z, x + z and x - z. It is quantised to 128
 *   |   ____    |    steps across the cell, so that each range is a low byte and a width byte.
 *   |  /    \   |
 *   | | quad |  |    The top and bottom are heights quantised to 16 bits. The top counts up from
 *   |  \____/   |    below the lowest quad. The bottom counts down from the highest, and so does a
 *   +-----------+    query's own height, which makes its test one unsigned comparison.
 *
 * A look-up turns the point into fixed-point cell coordinates, descends to a list, and culls a
 * whole block at once by those bounds. The entries that pass are the candidates, usually one or
 * two. They are taken in order until the top of the rest is below the best hit. A block's end can
 * be read as if it were one more candidate, so taking one needs no branch.
 *
 * xz_index_build.c builds, checks and releases the index. */
#ifndef FH_MESH_SOUP_XZ_INDEX_H
#define FH_MESH_SOUP_XZ_INDEX_H

#include "base/core.h"
#include "base/simd.h"

#include <foothold/mesh.h>

/* A cell coordinate is in fixed point: the column or row, and then this many bits across the cell.
 */
#define FH_XZ_FRACTION_BITS 40u
#define FH_XZ_ONE ((uint64_t)1 << FH_XZ_FRACTION_BITS)

/* The most columns or rows. With the fraction, a coordinate then fits the digits of a double. */
#define FH_XZ_MAX_SIDE 4096.0

/* An 8-DOP's sides lie on this many steps across its cell. */
#define FH_XZ_STEP_BITS 7u
#define FH_XZ_STEPS (1u << FH_XZ_STEP_BITS)

/* The largest quantised top or bottom. */
#define FH_XZ_MAX_HEIGHT 0xffffu

/* Every block of a list but the last has this many entries. */
#define FH_XZ_BLOCK 32u

/* A quad's slot is its index in the soup. An entry holds the slot times this, the scaled slot, so
 * that the processor's addressing can turn it into the quad's address with no separate shift. */
#define FH_XZ_SLOT_SCALE 8u

/* Adding FH_XZ_ROUNDER to a smaller, non-negative double rounds it to an integer. The bits of the
 * sum are then FH_XZ_ROUNDER_BITS plus that integer. */
#define FH_XZ_ROUNDER 0x1p52
#define FH_XZ_ROUNDER_BITS ((uint64_t)0x433 << 52)

/* A cell is a subgrid or, if it has no rows, a list. */
typedef struct fh_xz_cell {
    uint32_t first;   /* a subgrid's first cell, or a list's first word */
    uint16_t columns; /* or the length of a list's first block */
    uint16_t rows;
} fh_xz_cell;

/* The runs of a block. A word of lows or widths has a byte for each direction of the 8-DOP. From
 * the low byte, these are x, z, x + z and x - z + (FH_XZ_STEPS - 1), all in steps. */
enum {
    FH_XZ_LOWS,    /* where each of the four ranges starts */
    FH_XZ_WIDTHS,  /* how far each of those ranges extends */
    FH_XZ_HEIGHTS, /* top << 16 | bottom; at the end, the next block's top << 16 | its length */
    FH_XZ_SLOTS,   /* scaled slots */
    FH_XZ_RUNS
};

/* The lanes of a point that is being looked up. The fourth is spare. */
enum { FH_XZ_LANE_X, FH_XZ_LANE_Z, FH_XZ_LANE_HEIGHT };

typedef struct fh_xz_index {
    /* By lane, coordinate * scale + offset, up to last, is FH_XZ_ROUNDER plus the root's cell
     * coordinate, or plus the height quantised as a bottom is. */
    double scale[4], offset[4], last[4];
    float top_base, top_step; /* these decode a top; the base is below every quad */
    fh_xz_cell root;          /* always a grid, whose cells come first */
    uint64_t root_bias;       /* what FH_XZ_ROUNDER_BITS adds to the number of a root's cell */
    fh_xz_cell *cells;        /* depth first */
    uint32_t *words;          /* the empty list, the other lists, and FH_XZ_BLOCK of padding */
    size_t cell_count, word_count;
} fh_xz_index;

FH_INLINE size_t fh_xz_run_start(uint32_t run, size_t length) {
    return run * length + (run == FH_XZ_SLOTS);
}

FH_INLINE size_t fh_xz_block_words(size_t length) {
    return FH_XZ_RUNS * length + 2;
}

FH_INLINE float fh_xz_decode_top(const fh_xz_index *index, uint32_t top) {
    return index->top_base + (float)(int32_t)top * index->top_step;
}

/* Finding the list under a point. A batch takes many points through each of these steps in turn. */

/* A point on its way down: its cell, and in the fractions' bits its coordinates within that. */
typedef struct fh_xz_cursor {
    const fh_xz_cell *cell;
    uint64_t x, z;
} fh_xz_cursor;

/* Converts four coordinates to fixed point, with FH_XZ_ROUNDER_BITS left on. A point outside the
 * index, or a NaN, is clamped to its border, where no triangle will be found to contain it. */
FH_INLINE void fh_xz_quantise(fh_d4 coordinates, fh_d4 scale, fh_d4 offset, fh_d4 last,
                              uint64_t quantised[4]) {
    const fh_d4 unclamped = fh_d4_mul_add(coordinates, scale, offset);
    double sums[4];
    fh_d4_store(sums, fh_d4_min(fh_d4_max(unclamped, fh_d4_splat(FH_XZ_ROUNDER)), last));
    memcpy(quantised, sums, sizeof sums);
}

FH_INLINE fh_xz_cursor fh_xz_enter_root(const fh_xz_index *index, uint64_t x, uint64_t z) {
    const uint64_t cell = (z >> FH_XZ_FRACTION_BITS) * index->root.columns +
                          (x >> FH_XZ_FRACTION_BITS) - index->root_bias;
    FH_ASSERT(cell < index->cell_count);
    return (fh_xz_cursor){&index->cells[cell], x, z};
}

FH_INLINE void fh_xz_enter_subgrid(const fh_xz_index *index, fh_xz_cursor *cursor) {
    const fh_xz_cell *subgrid = cursor->cell;
    FH_ASSERT(subgrid->rows != 0);
    cursor->x = (cursor->x & (FH_XZ_ONE - 1)) * subgrid->columns;
    cursor->z = (cursor->z & (FH_XZ_ONE - 1)) * subgrid->rows;
    cursor->cell =
        &index->cells[subgrid->first + (cursor->z >> FH_XZ_FRACTION_BITS) * subgrid->columns +
                      (cursor->x >> FH_XZ_FRACTION_BITS)];
}

/* What is left of a list for one point. */
typedef struct fh_xz_candidates {
    const uint32_t *block;
    size_t length;    /* of the block */
    uint32_t steps;   /* the point in the four directions of an 8-DOP, a byte for each */
    uint32_t height;  /* the point's, quantised: an entry's bottom must be no higher */
    uint64_t pending; /* a mask of the block's candidates that have not been taken */
} fh_xz_candidates;

/* Opens the list that a cursor has come to. Its first block is not yet culled. */
FH_INLINE fh_xz_candidates fh_xz_open_list(const fh_xz_index *index, const fh_xz_cursor *cursor,
                                           uint64_t height) {
    FH_ASSERT(cursor->cell->rows == 0);
    const uint32_t last_step = FH_XZ_STEPS - 1;
    const uint32_t x = (uint32_t)(cursor->x >> (FH_XZ_FRACTION_BITS - FH_XZ_STEP_BITS)) & last_step;
    const uint32_t z = (uint32_t)(cursor->z >> (FH_XZ_FRACTION_BITS - FH_XZ_STEP_BITS)) & last_step;
    const uint32_t x_in_bytes = 0x01010001u;
    const uint32_t z_in_bytes = 0x00010100u - 0x01000000u;
    return (fh_xz_candidates){index->words + cursor->cell->first, cursor->cell->columns,
                              x * x_in_bytes + z * z_in_bytes + (last_step << 24), (uint32_t)height,
                              0};
}

FH_INLINE const uint32_t *fh_xz_run(const fh_xz_candidates *list, uint32_t run) {
    return list->block + fh_xz_run_start(run, list->length);
}

FH_INLINE uint32_t fh_xz_cull_eight(const fh_xz_candidates *list, size_t first) {
    return fh_cull_quantised(fh_xz_run(list, FH_XZ_LOWS) + first,
                             fh_xz_run(list, FH_XZ_WIDTHS) + first, list->steps,
                             fh_xz_run(list, FH_XZ_HEIGHTS) + first, list->height)
           << first;
}

/* Finds the block's candidates. It reads on past the block's end, where there are always words. */
FH_INLINE void fh_xz_cull_block(fh_xz_candidates *list) {
    FH_ASSERT(list->length <= FH_XZ_BLOCK);
    uint32_t passed = fh_xz_cull_eight(list, 0) | fh_xz_cull_eight(list, 8);
    if (list->length > FH_XZ_BLOCK / 2) {
        passed |= fh_xz_cull_eight(list, 16) | fh_xz_cull_eight(list, 24);
    }
    list->pending = passed & (((uint64_t)1 << list->length) - 1);
}

FH_INLINE uint32_t fh_xz_eight_in_range(const fh_xz_candidates *list, size_t first, uint32_t low,
                                        uint32_t high) {
    return fh_cull_ranges(fh_xz_run(list, FH_XZ_LOWS) + first,
                          fh_xz_run(list, FH_XZ_WIDTHS) + first, low, high,
                          fh_xz_run(list, FH_XZ_HEIGHTS) + first, list->height)
           << first;
}

/* Finds the block's candidates for any point in a rectangle of steps, its ends included. */
FH_INLINE void fh_xz_cull_block_by_rectangle(fh_xz_candidates *list, uint32_t low_x, uint32_t low_z,
                                             uint32_t high_x, uint32_t high_z) {
    FH_ASSERT(list->length <= FH_XZ_BLOCK);
    const uint32_t low =
        low_x * 0x01010001u + low_z * 0x00010100u + ((FH_XZ_STEPS - 1 - high_z) << 24);
    const uint32_t high =
        high_x * 0x01010001u + high_z * 0x00010100u + ((FH_XZ_STEPS - 1 - low_z) << 24);
    uint32_t passed =
        fh_xz_eight_in_range(list, 0, low, high) | fh_xz_eight_in_range(list, 8, low, high);
    if (list->length > FH_XZ_BLOCK / 2) {
        passed |=
            fh_xz_eight_in_range(list, 16, low, high) | fh_xz_eight_in_range(list, 24, low, high);
    }
    list->pending = passed & (((uint64_t)1 << list->length) - 1);
}

/* The whole look-up for one point, whose lanes are x, z and its height. */
FH_INLINE fh_xz_candidates fh_xz_candidates_under(const fh_xz_index *index, fh_d4 point) {
    uint64_t quantised[4];
    fh_xz_quantise(point, fh_d4_load(index->scale), fh_d4_load(index->offset),
                   fh_d4_load(index->last), quantised);
    fh_xz_cursor cursor = fh_xz_enter_root(index, quantised[FH_XZ_LANE_X], quantised[FH_XZ_LANE_Z]);
    while (cursor.cell->rows != 0) {
        fh_xz_enter_subgrid(index, &cursor);
    }
    fh_xz_candidates list = fh_xz_open_list(index, &cursor, quantised[FH_XZ_LANE_HEIGHT]);
    fh_prefetch(list.block + FH_XZ_RUNS * list.length);
    fh_xz_cull_block(&list);
    return list;
}

/* Working through the candidates. */

/* The index in the block of the next candidate or, with none pending, of the block's end. */
FH_INLINE size_t fh_xz_next_entry(const fh_xz_candidates *list) {
    return fh_lowest_bit64(list->pending | (uint64_t)1 << list->length);
}

/* Takes the next candidate's scaled slot or, with none pending, the sentinel's. */
FH_INLINE size_t fh_xz_take_candidate(fh_xz_candidates *list) {
    const size_t entry = fh_xz_next_entry(list);
    list->pending &= list->pending - 1;
    return fh_xz_run(list, FH_XZ_SLOTS)[entry];
}

/* A quantised top over all that has not been taken, later blocks too. It is 0 if nothing is left.
 */
FH_INLINE uint32_t fh_xz_top_of_rest(const fh_xz_candidates *list) {
    return fh_xz_run(list, FH_XZ_HEIGHTS)[fh_xz_next_entry(list)] >> 16;
}

/* Moves on from a used-up block to the one that follows it. */
FH_INLINE void fh_xz_enter_next_block(fh_xz_candidates *list) {
    FH_ASSERT(list->pending == 0 && list->length == FH_XZ_BLOCK);
    const size_t next_length = fh_xz_run(list, FH_XZ_HEIGHTS)[list->length] & FH_XZ_MAX_HEIGHT;
    list->block += fh_xz_block_words(FH_XZ_BLOCK);
    list->length = next_length;
}

#endif
