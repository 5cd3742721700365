/* The steps of building a plan. */
#ifndef FH_MESH_SOUP_PLAN_BUILD_H
#define FH_MESH_SOUP_PLAN_BUILD_H

#include "mesh/soup/outline.h"

/* What a plan spends on each entry of a list, and on each cell with its list's end. */
#define FH_PLAN_ENTRY_BYTES 16.0
#define FH_PLAN_CELL_BYTES 16.0

/* A cell yet to be made, and the pairs that may reach into it. */
typedef struct fh_patch {
    fh_window window;
    uint32_t *quads;
    uint32_t count;
} fh_patch;

/* A patch cut into a grid. Cell i has pairs[starts[i]] up to pairs[starts[i + 1]]. */
typedef struct fh_division {
    fh_window window; /* to columns and rows */
    uint32_t columns, rows;
    uint32_t *starts, *quads;
    uint32_t entries;
} fh_division;

/* Sets the plan's root, cells and words, in about budget bytes. Its levels must be set. */
bool fh_make_plan_cells(fh_mesh *mesh, const fh_patch *root, double budget, fh_error *error);

/* Cuts a patch as finely as pays, into lists and cells that together take at most budget bytes;
 * or, where nothing pays, into one cell. False if memory ran out. */
bool fh_divide_patch(fh_mesh *mesh, const fh_patch *patch, double budget, fh_division *division,
                     fh_error *error);

fh_patch fh_division_patch(const fh_division *division, uint32_t column, uint32_t row);

double fh_division_bytes(const fh_division *division);

void fh_release_division(fh_mesh *mesh, fh_division *division);

/* An entry of a list, before its words are dealt into runs. */
typedef struct fh_entry {
    uint32_t lows, widths, levels, quad;
} fh_entry;

/* Makes an entry for each pair that does reach into the patch, highest first. Returns how many. */
FH_DECLARE_KERNEL(uint32_t, fh_make_entries, const fh_mesh *mesh, const fh_patch *patch,
                  fh_entry *entries);

#endif
