/* The plan: a soup's index as seen from above.
 *
 * A cell is either a grid of smaller cells or a list of the pairs that reach into it, highest
 * first. With each pair the list keeps an octagon round it, in bytes across the cell, and its range
 * of heights there. A block of those is sieved at once, which leaves one or two pairs to be read.
 */
#ifndef FH_MESH_SOUP_XZ_INDEX_H
#define FH_MESH_SOUP_XZ_INDEX_H

#include "base/vector.h"

#include <foothold/mesh.h>

/* A place across a cell is a fixed-point fraction with this many bits. */
#define FH_PLAN_BITS 40u
#define FH_PLAN_ONE ((uint64_t)1 << FH_PLAN_BITS)

/* Of a grid. With the fraction, a place across the root then fits the digits of a double. */
#define FH_PLAN_MAX_SIDE 4096.0

/* An octagon's sides lie on this many steps across its cell. */
#define FH_PLAN_STEP_BITS 7u
#define FH_PLAN_STEPS (1u << FH_PLAN_STEP_BITS)

/* Heights are kept in 16 bits: as a depth under the roof, or as a ceiling over the base. */
#define FH_PLAN_LAST_LEVEL 0xffffu

/* A list is kept in blocks of up to this many entries, each sieved at once. */
#define FH_PLAN_BLOCK 32u

/* An entry holds its pair's slot times this, which an address can scale with no shift. */
#define FH_PLAN_SLOT_SCALE 8u

/* Either a grid or, with no rows, a list. */
typedef struct fh_plan_cell {
    uint32_t first;   /* a grid's first cell, or a list's first word */
    uint16_t columns; /* or the length of a list's first block */
    uint16_t rows;
} fh_plan_cell;

/* A block is four runs of words, with one for each entry. The last two runs have another for the
 * block's end, which can be read as if it were a candidate, and so needs no branch. Where no block
 * follows, the end's levels are 0. */
enum {
    FH_PLAN_LOWS,   /* from the low byte, in steps: least x, z, x + z and x - z + the last step */
    FH_PLAN_WIDTHS, /* how far each reaches above that */
    FH_PLAN_LEVELS, /* ceiling << 16 | depth; at the end, the next block's ceiling << 16 | length */
    FH_PLAN_QUADS,  /* at the end, a stand-in that holds no point */
    FH_PLAN_RUNS
};

FH_INLINE size_t fh_plan_run_start(uint32_t run, size_t length) {
    return run * length + (run == FH_PLAN_QUADS);
}

FH_INLINE size_t fh_plan_block_words(size_t length) {
    return FH_PLAN_RUNS * length + 2;
}

/* Adding this leaves the nearest whole number in a double's low bits, under these. */
#define FH_DOUBLE_TO_WHOLE 0x1p52
#define FH_BITS_OF_WHOLE ((uint64_t)0x433 << 52)

/* The lanes of a point on its way into the plan. */
enum { FH_PLAN_ACROSS, FH_PLAN_ALONG, FH_PLAN_DEPTH };

typedef struct fh_xz_index {
    /* By lane, coordinate * scale + offset, up to last, is FH_DOUBLE_TO_WHOLE plus the root's
     * column or row in fixed point, or the depth. */
    double scale[4], offset[4], last[4];
    float base, step;    /* of ceilings; the base is below every floor */
    fh_plan_cell root;   /* always a grid, whose cells come first */
    uint64_t root_bias;  /* what FH_BITS_OF_WHOLE adds to the number of a root's cell */
    fh_plan_cell *cells; /* NULL for a soup with no room for a plan */
    uint32_t *words;     /* starts with the empty list, and ends with a run to spare */
    fh_vec3 *normals;    /* two for each pair: to work one out would take a query too long */
    size_t cell_count, word_count;
    /* With no room for normals, their pointer is the pairs'. A search can then carry addresses into
     * it as ever, with no branch, and its caller works out the winner's normal. */
    bool has_normals;
} fh_xz_index;

/* Leaves cells NULL if the soup has no floor, or no room. */
bool fh_build_plan(fh_mesh *mesh, fh_error *error);

void fh_release_plan(fh_mesh *mesh);

FH_INLINE float fh_plan_ceiling(const fh_xz_index *xz_index, uint32_t level) {
    return xz_index->base + (float)(int32_t)level * xz_index->step;
}

#endif
