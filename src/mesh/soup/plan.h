/* The plan: a soup's index as seen from above.
 *
 * A cell is either a grid of smaller cells or a list of the pairs that reach into it, highest
 * first. With each pair the list keeps an octagon round it, in bytes across the cell, and its range
 * of heights. A group of those is sieved at once, which leaves one or two pairs to be read. */
#ifndef FH_MESH_SOUP_PLAN_H
#define FH_MESH_SOUP_PLAN_H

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

/* Heights are kept as levels from 0 to this. */
#define FH_PLAN_TOP_LEVEL 0xfffeu

/* How many entries of a list are tested at once. The words end with as many to spare. */
#define FH_PLAN_GROUP 32u

#define FH_PLAN_IS_GRID 0x80000000u

typedef struct fh_plan_cell {
    uint32_t first; /* of a grid, its first cell; of a list, the entries before it */
    uint32_t size;  /* FH_PLAN_IS_GRID | rows << 16 | columns, or the list's length */
} fh_plan_cell;

/* A list of n entries is four runs of n words, in this order. */
enum {
    FH_PLAN_LOWS,   /* from the low byte, in steps: least x, z, x + z and x - z + the last step */
    FH_PLAN_WIDTHS, /* how far each reaches above that */
    FH_PLAN_LEVELS, /* ~lowest << 16 | (highest + 1) */
    FH_PLAN_PAIRS,
    FH_PLAN_RUNS
};

typedef struct fh_plan {
    double min[2]; /* of all that has an area seen from above */
    double per_length[2],
        last[2]; /* to the root's columns and rows in fixed point, and their end */
    double lowest, levels_per_height;
    fh_plan_cell root;         /* always a grid, and the first in cells */
    fh_plan_cell *cells;       /* NULL for a soup with no room for a plan */
    uint32_t *words;           /* starts with an entry of zeros, where every empty list is */
    uint32_t whole_group_from; /* a shorter list is sieved by half a group */
    bool has_awkward_pairs;
    size_t cell_count, word_count;
} fh_plan;

/* A point on its way down: its cell, and in the low bits its place across that. */
typedef struct fh_plan_spot {
    uint64_t across, along;
    fh_plan_cell cell;
} fh_plan_spot;

bool fh_build_plan(fh_mesh *mesh, fh_error *error);

/* Never falls as height rises, which is all that comparing levels needs. */
FH_INLINE uint32_t fh_plan_level(const fh_plan *plan, double height) {
    const double level = (height - plan->lowest) * plan->levels_per_height;
    return (uint32_t)(int32_t)fh_clamp(level, 0.0, FH_PLAN_TOP_LEVEL);
}

/* A point off the plan gets the nearest list, none of whose triangles holds it. */
FH_INLINE uint64_t fh_plan_place(const fh_plan *plan, uint32_t side, double coordinate) {
    const double place = (coordinate - plan->min[side]) * plan->per_length[side];
    return (uint64_t)(int64_t)fh_clamp(place, 0.0, plan->last[side]);
}

FH_INLINE fh_plan_spot fh_plan_spot_in(const fh_plan *plan, fh_plan_cell grid, uint64_t across,
                                       uint64_t along) {
    const uint64_t cell =
        (along >> FH_PLAN_BITS) * (grid.size & 0xffffu) + (across >> FH_PLAN_BITS);
    return (fh_plan_spot){across, along, plan->cells[grid.first + cell]};
}

FH_INLINE fh_plan_spot fh_plan_enter(const fh_plan *plan, uint64_t across, uint64_t along) {
    return fh_plan_spot_in(plan, (fh_plan_cell){0, plan->root.size}, across, along);
}

FH_INLINE bool fh_plan_is_grid(fh_plan_cell cell) {
    return cell.size >= FH_PLAN_IS_GRID;
}

FH_INLINE fh_plan_spot fh_plan_descend(const fh_plan *plan, const fh_plan_spot *spot) {
    const fh_plan_cell grid = spot->cell;
    return fh_plan_spot_in(plan, grid, (spot->across & (FH_PLAN_ONE - 1)) * (grid.size & 0xffffu),
                           (spot->along & (FH_PLAN_ONE - 1)) * (grid.size >> 16 & 0x7fffu));
}

/* The point as the four bytes of an octagon. */
FH_INLINE uint32_t fh_plan_bytes(const fh_plan_spot *spot) {
    const uint32_t last_step = FH_PLAN_STEPS - 1;
    const uint32_t x = (uint32_t)(spot->across >> (FH_PLAN_BITS - FH_PLAN_STEP_BITS)) & last_step;
    const uint32_t z = (uint32_t)(spot->along >> (FH_PLAN_BITS - FH_PLAN_STEP_BITS)) & last_step;
    const uint32_t x_in_bytes = 0x01010001u;
    const uint32_t z_in_bytes = 0x00010100u - 0x01000000u;
    return x * x_in_bytes + z * z_in_bytes + (last_step << 24);
}

#endif
