/* Where the enabled colliders are: a tree and columns over the same boxes. An item's box, its
 * reach, holds its bounds. Once it has moved, its reach is wider, so that most moves change nothing
 * here. The index only rules colliders out: no answer depends on its shape. */
#ifndef FH_WORLD_INDEX_H
#define FH_WORLD_INDEX_H

#include "base/core.h"
#include "world/rtree.h"
#include "world/spatial_hash.h"

typedef struct fh_broad_phase {
    fh_rtree tree;
    fh_spatial_hash columns;
    fh_bounds *reaches; /* empty for an item that is not in the index */
    uint32_t capacity;
    uint32_t items_seen;        /* no item is as high as this */
    uint32_t inserts_to_review; /* until the size of the columns' cells is judged again */
} fh_broad_phase;

/* An index with no room yet. */
fh_broad_phase fh_broad_phase_start(fh_up up);

/* Makes room for the items below capacity. Nothing else allocates. A failure changes nothing. */
bool fh_broad_phase_grow(fh_broad_phase *index, uint32_t capacity, fh_heap *heap, fh_error *error);
void fh_broad_phase_release(const fh_broad_phase *index, fh_heap *heap);

/* A new item is the lowest that the index has not seen. */
void fh_broad_phase_insert(fh_broad_phase *index, uint32_t item, const fh_bounds *bounds);
void fh_broad_phase_remove(fh_broad_phase *index, uint32_t item);
void fh_broad_phase_move(fh_broad_phase *index, uint32_t item, const fh_bounds *from,
                         const fh_bounds *to);

#endif
