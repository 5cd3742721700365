/* The plan: a soup's index as seen from above.
 *
 * A cell is either a grid of smaller cells or a list of the pairs that reach into it, highest
 * first. With each pair the list keeps an octagon round it, in bytes across the cell, and its range
 * of heights. Sixteen of those are tested at once, which leaves one or two pairs to be read. */
#ifndef FH_MESH_SOUP_PLAN_H
#define FH_MESH_SOUP_PLAN_H

#include "base/vector.h"

#include <foothold/mesh.h>

/* A place across a cell is a fixed-point fraction with this many bits. */
#define FH_PLAN_BITS 48u
#define FH_PLAN_ONE ((uint64_t)1 << FH_PLAN_BITS)

/* Heights are kept as levels from 0 to this. */
#define FH_PLAN_TOP_LEVEL 0x7ffeu

/* How many entries of a list are tested at once. The words end with as many to spare. */
#define FH_PLAN_GROUP 16u

#define FH_PLAN_IS_GRID 0x80000000u

typedef struct fh_plan_cell {
    uint32_t first; /* of a grid, its first cell; of a list, the entries before it */
    uint32_t size;  /* FH_PLAN_IS_GRID | rows << 16 | columns, or the list's length */
} fh_plan_cell;

/* A list of n entries is four runs of n words, in this order. */
enum {
    FH_PLAN_SQUARES,  /* from the low byte: least x, least z, 255 - most x, 255 - most z */
    FH_PLAN_DIAMONDS, /* the same for (x + z) / 2 and (x + 1 - z) / 2 */
    FH_PLAN_LEVELS,   /* lowest << 16 | highest */
    FH_PLAN_PAIRS,
    FH_PLAN_RUNS
};

typedef struct fh_plan {
    double min[2], max[2]; /* of all that has an area seen from above; inverted if nothing has */
    double per_length[2];  /* to a fraction of the root */
    double lowest, levels_per_height;
    fh_plan_cell root;   /* always a grid */
    fh_plan_cell *cells; /* NULL for a soup with no room for a plan, which then covers nothing */
    uint32_t *words;
    size_t cell_count, word_count;
} fh_plan;

/* The list at a point, and the point as that list's squares and diamonds would hold it. */
typedef struct fh_plan_spot {
    const uint32_t *words;
    uint32_t length;
    uint32_t square, diamond;
} fh_plan_spot;

bool fh_build_plan(fh_mesh *mesh, fh_error *error);

/* Never falls as height rises, which is all that comparing levels needs. */
FH_INLINE uint32_t fh_plan_level(const fh_plan *plan, double height) {
    const double level = (height - plan->lowest) * plan->levels_per_height;
    return (uint32_t)(int32_t)fh_clamp(level, 0.0, FH_PLAN_TOP_LEVEL);
}

FH_INLINE uint32_t fh_plan_bytes(uint64_t least_x, uint64_t least_z, uint64_t most_x,
                                 uint64_t most_z) {
    return (uint32_t)(least_x | least_z << 8 | (most_x | most_z << 8) << 16) ^ 0xffff0000u;
}

FH_INLINE bool fh_plan_covers(const fh_plan *plan, double x, double z) {
    return x >= plan->min[0] && x <= plan->max[0] && z >= plan->min[1] && z <= plan->max[1];
}

/* The plan must cover the point. */
FH_INLINE fh_plan_spot fh_plan_find(const fh_plan *plan, double x, double z) {
    uint64_t across = (uint64_t)(int64_t)((x - plan->min[0]) * plan->per_length[0]);
    uint64_t along = (uint64_t)(int64_t)((z - plan->min[1]) * plan->per_length[1]);
    fh_plan_cell cell = plan->root;
    do {
        const uint64_t columns = cell.size & 0xffffu;
        across *= columns;
        along *= cell.size >> 16 & 0x7fffu;
        cell =
            plan->cells[cell.first + (along >> FH_PLAN_BITS) * columns + (across >> FH_PLAN_BITS)];
        across &= FH_PLAN_ONE - 1;
        along &= FH_PLAN_ONE - 1;
    } while (cell.size >= FH_PLAN_IS_GRID);
    const uint32_t to_byte = FH_PLAN_BITS - 8;
    const uint64_t rising = (across + along) >> (to_byte + 1);
    const uint64_t falling = (across + FH_PLAN_ONE - along) >> (to_byte + 1);
    across >>= to_byte;
    along >>= to_byte;
    return (fh_plan_spot){plan->words + (size_t)cell.first * FH_PLAN_RUNS, cell.size,
                          fh_plan_bytes(across, along, across, along),
                          fh_plan_bytes(rising, falling, rising, falling)};
}

FH_INLINE const uint32_t *fh_plan_run(const fh_plan_spot *spot, uint32_t run) {
    return spot->words + (size_t)run * spot->length;
}

#endif
