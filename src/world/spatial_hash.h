/* Which items stand over a point of the map: a short cut past the tree, for heights.
 *
 * The map is cut into square cells, and again into cells 8, 64, ... times as wide. An item is
 * listed in the cells that it covers at the finest level where those are few. Cells are hashed to
 * buckets of one cache line, so a point costs one line for each level in use. A bucket that cannot
 * list all of its items says where the rest lie, and the tree answers there instead: nothing is
 * dropped, and nothing is allocated. world/pile.h reads them. */
#ifndef FH_WORLD_COLUMNS_H
#define FH_WORLD_COLUMNS_H

#include "world/rtree.h"

enum {
    FH_BUCKET_LANES = 8,
    FH_CROWDED_LANE = 7, /* covers the items that are left out, and counts them */
    FH_CELL_BITS = 5,    /* a cell is 32 steps wide */
    FH_LEVEL_BITS = 3,   /* a level's steps are 8 times those of the one before */
    FH_COLUMN_LEVELS = 20
};

/* An area is the part of one cell that an item covers, in a form for fh_bytes_within. */
typedef struct fh_bucket {
    uint32_t areas[FH_BUCKET_LANES];
    uint32_t items[FH_BUCKET_LANES];
} fh_bucket;

typedef struct fh_spatial_hash {
    fh_bucket *buckets;    /* the owner's */
    uint32_t bucket_count; /* in use */
    uint32_t left_out;     /* listings that found their bucket full */
    uint32_t side_axis;    /* of a box: the map's second axis, after X */
    double steps_per_unit; /* at level 0 */
    uint32_t level_count;
    uint8_t levels[FH_COLUMN_LEVELS]; /* those that have items, the coarsest first */
    uint32_t item_counts[FH_COLUMN_LEVELS];
} fh_spatial_hash;

/* A place on the map, in the steps of some level. */
typedef struct fh_steps {
    uint64_t x, z;
} fh_steps;

/* Never reverses the order of two places, which is all that the index needs of it. x and z are
 * within FH_BROAD_PHASE_LIMIT. */
FH_INLINE fh_steps fh_steps_at(const fh_spatial_hash *columns, float x, float z) {
    const int64_t middle = INT64_C(1) << 62;
    return (fh_steps){(uint64_t)((int64_t)((double)x * columns->steps_per_unit) + middle),
                      (uint64_t)((int64_t)((double)z * columns->steps_per_unit) + middle)};
}

FH_INLINE fh_steps fh_steps_on_level(fh_steps finest, uint32_t level) {
    return (fh_steps){finest.x >> (FH_LEVEL_BITS * level), finest.z >> (FH_LEVEL_BITS * level)};
}

/* The first two factors are those of the R2 sequence, 2^32 over the plastic number and over its
 * square, which spread any block of cells evenly. */
FH_INLINE fh_bucket *fh_bucket_at(const fh_spatial_hash *columns, fh_steps place, uint32_t level) {
    const uint32_t hash = (uint32_t)(place.x >> FH_CELL_BITS) * 0xc13fa9a9u +
                          (uint32_t)(place.z >> FH_CELL_BITS) * 0x91e10da5u + level * 0x9e3779b9u;
    return &columns->buckets[(uint64_t)hash * columns->bucket_count >> 32];
}

FH_INLINE uint32_t fh_low_bytes(fh_steps place) {
    return (uint32_t)(uint8_t)place.x | (uint32_t)(uint8_t)place.z << 8;
}

/* An area holds a place if none of its bytes exceeds that of the place's own area. A byte is wider
 * than a cell, and its three top bits tell apart most cells that share a bucket. */
FH_INLINE uint32_t fh_area_between(fh_steps low, fh_steps high) {
    return fh_low_bytes(low) | ~fh_low_bytes(high) << 16;
}

/* The most buckets for an index of up to this many items. */
uint32_t fh_buckets_for(uint32_t items);

/* The steps_per_unit that suit these boxes, of which the empty ones are left out. */
double fh_spatial_hash_choose_steps(const fh_spatial_hash *columns, const fh_bounds *boxes,
                                    uint32_t count);

/* Lists every box that is not empty, and nothing else. An item is the index of its box. */
void fh_spatial_hash_build(fh_spatial_hash *columns, const fh_bounds *boxes, uint32_t count);

void fh_spatial_hash_insert(fh_spatial_hash *columns, uint32_t item, const fh_bounds *box);

/* box is the one that the item was listed with. */
void fh_spatial_hash_remove(fh_spatial_hash *columns, uint32_t item, const fh_bounds *box);

#endif
