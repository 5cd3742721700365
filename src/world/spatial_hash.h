/* The spatial hash finds the proxies that stand over a point, sooner than the R-tree can. This
 * header gives its layout and its look-up. x and z name the horizontal axes, whichever axis is up.
 *
 * Coordinates are quantised to integers, and the plane is cut into square cells 32 of those wide.
 * That is level 0, and each further level is 8 times as coarse. A proxy belongs to the finest level
 * on which it covers few cells, and has an entry for each of them. The entry holds a quantised
 * rectangle: the part of the cell that the proxy covers.
 *
 * Cells are hashed to buckets of one cache line, so a look-up costs one line for each level in use.
 * An entry that finds its bucket full has overflowed. The bucket then keeps only a rectangle around
 * all such entries, and within it the R-tree answers instead. So nothing is dropped, and nothing is
 * allocated. */
#ifndef FH_WORLD_SPATIAL_HASH_H
#define FH_WORLD_SPATIAL_HASH_H

#include "base/simd.h"
#include "world/rtree.h"

/* ---- Layout ---- */

enum {
    FH_HASH_BUCKET_LANES = 8,
    FH_HASH_OVERFLOW_LANE = 7, /* the lanes before it hold entries */
    FH_HASH_CELL_BITS = 5,     /* a cell is 32 quantised coordinates wide */
    FH_HASH_LEVEL_BITS = 3,    /* a level is 8 times as coarse as the one before */
    FH_HASH_LEVELS = 20
};

/* In the overflow lane, the rectangle covers the overflowed entries and the proxy is their
 * count. */
typedef struct fh_hash_bucket {
    uint32_t rectangles[FH_HASH_BUCKET_LANES];
    uint32_t proxies[FH_HASH_BUCKET_LANES];
} fh_hash_bucket;

_Static_assert(sizeof(fh_hash_bucket) == FH_ALIGNMENT, "a bucket is one cache line");

typedef struct fh_spatial_hash {
    fh_hash_bucket *buckets; /* which belong to the broad phase */
    uint32_t bucket_count;   /* of those in use */
    uint32_t overflow_count; /* of the entries that found their bucket full */
    uint32_t side_axis;      /* the axis of a box that is z here */
    double resolution;       /* quantised coordinates to the world's unit, at level 0 */
    uint32_t level_count;
    uint8_t levels[FH_HASH_LEVELS];        /* those that have proxies, the coarsest first */
    uint32_t proxy_counts[FH_HASH_LEVELS]; /* by level */
} fh_spatial_hash;

/* A point in the quantised coordinates of some level. */
typedef struct fh_hash_point {
    uint64_t x, z;
} fh_hash_point;

/* Gives a point on level 0. It never reverses the order of two coordinates, which is all that the
 * hash needs of it. */
FH_INLINE fh_hash_point fh_hash_quantise(const fh_spatial_hash *hash, float x, float z) {
    FH_ASSERT(fabsf(x) <= FH_BROAD_PHASE_LIMIT && fabsf(z) <= FH_BROAD_PHASE_LIMIT);
    const int64_t origin = INT64_C(1) << 62;
    return (fh_hash_point){(uint64_t)((int64_t)((double)x * hash->resolution) + origin),
                           (uint64_t)((int64_t)((double)z * hash->resolution) + origin)};
}

/* The same point, this many levels further up. */
FH_INLINE fh_hash_point fh_hash_coarsen(fh_hash_point point, uint32_t levels) {
    const uint32_t shift = FH_HASH_LEVEL_BITS * levels;
    return (fh_hash_point){point.x >> shift, point.z >> shift};
}

/* The bucket of the cell that holds a point of the given level. The first two factors are those of
 * the R2 sequence, 2^32 over the plastic number and over its square, which spread any block of
 * cells evenly. */
FH_INLINE fh_hash_bucket *fh_hash_bucket_at(const fh_spatial_hash *hash, fh_hash_point point,
                                            uint32_t level) {
    const uint32_t key = (uint32_t)(point.x >> FH_HASH_CELL_BITS) * 0xc13fa9a9u +
                         (uint32_t)(point.z >> FH_HASH_CELL_BITS) * 0x91e10da5u +
                         level * 0x9e3779b9u;
    return &hash->buckets[(uint64_t)key * hash->bucket_count >> 32];
}

/* Packs a rectangle within one cell into four bytes: the low bytes of its least corner, and the
 * complements of those of its greatest. A rectangle then contains another if none of its bytes
 * exceeds the other's, which fh_bytes_within tests for a whole bucket at once. A byte is wider than
 * a cell, and its three top bits tell apart most cells that share a bucket. */
FH_INLINE uint32_t fh_hash_rectangle(fh_hash_point min, fh_hash_point max) {
    const uint32_t min_bytes = (uint32_t)(uint8_t)min.x | (uint32_t)(uint8_t)min.z << 8;
    const uint32_t max_bytes = (uint32_t)(uint8_t)max.x | (uint32_t)(uint8_t)max.z << 8;
    return min_bytes | ~max_bytes << 16;
}

/* ---- Look-up ---- */

#define FH_HASH_MAX_CANDIDATES 15u /* with their count, one cache line */

/* Stands in for the count of candidates where only the R-tree knows them all. */
#define FH_HASH_OVERFLOWED UINT32_MAX

/* The proxies that may stand over a point, those of the coarsest level first. */
typedef struct fh_hash_candidates {
    uint32_t count; /* or FH_HASH_OVERFLOWED */
    uint32_t proxies[FH_HASH_MAX_CANDIDATES];
} fh_hash_candidates;

FH_INLINE bool fh_hash_has_candidates(const fh_hash_candidates *candidates) {
    return candidates->count != 0 && candidates->count != FH_HASH_OVERFLOWED;
}

/* Where to look for a point on one level. Making it reads no bucket, so a batch can prefetch the
 * bucket before it reads it. */
typedef struct fh_hash_lookup {
    const fh_hash_bucket *bucket;
    uint32_t rectangle; /* of the point alone */
} fh_hash_lookup;

FH_INLINE fh_hash_lookup fh_hash_lookup_at(const fh_spatial_hash *hash, fh_hash_point on_level_0,
                                           uint32_t level) {
    const fh_hash_point point = fh_hash_coarsen(on_level_0, level);
    return (fh_hash_lookup){fh_hash_bucket_at(hash, point, level), fh_hash_rectangle(point, point)};
}

/* Appends one level's proxies to the count candidates so far, and returns the new count. Once that
 * is FH_HASH_OVERFLOWED it stays so. Most levels have one proxy over a point or none, and no branch
 * asks which: with none, the overflow lane is written but not counted. */
FH_INLINE uint32_t fh_hash_add_candidates(fh_hash_lookup lookup, fh_hash_candidates *candidates,
                                          uint32_t count) {
    const uint32_t overflow_bit = 1u << FH_HASH_OVERFLOW_LANE;
    uint32_t mask = fh_bytes_within(lookup.bucket->rectangles, lookup.rectangle);
    if (FH_UNLIKELY(mask >= overflow_bit ||
                    count > FH_HASH_MAX_CANDIDATES - FH_HASH_OVERFLOW_LANE)) {
        return FH_HASH_OVERFLOWED;
    }
    do {
        FH_ASSERT(count < FH_HASH_MAX_CANDIDATES);
        candidates->proxies[count] = lookup.bucket->proxies[fh_lowest_bit(mask | overflow_bit)];
        count += mask != 0;
        mask &= mask - 1;
    } while (FH_UNLIKELY(mask != 0));
    return count;
}

/* Finds the candidates of a point within FH_BROAD_PHASE_LIMIT. */
FH_INLINE void fh_spatial_hash_find(const fh_spatial_hash *hash, float x, float z,
                                    fh_hash_candidates *candidates) {
    const fh_hash_point point = fh_hash_quantise(hash, x, z);
    uint32_t count = 0;
    for (uint32_t i = 0; i < hash->level_count; i++) {
        const fh_hash_lookup lookup = fh_hash_lookup_at(hash, point, hash->levels[i]);
        count = fh_hash_add_candidates(lookup, candidates, count);
    }
    candidates->count = count;
}

/* ---- Changing the hash (spatial_hash.c) ----
 *
 * An array of fat AABBs is indexed by proxy, and its empty ones are passed over. */

/* The most buckets that a hash of up to this many proxies uses. */
uint32_t fh_spatial_hash_buckets_for(uint32_t proxy_count);

/* The resolution that suits these fat AABBs. */
double fh_spatial_hash_choose_resolution(const fh_spatial_hash *hash, const fh_bounds *fat_aabbs,
                                         uint32_t proxy_count);

/* Empties the hash and inserts them all. This must follow any change of resolution or
 * bucket_count. */
void fh_spatial_hash_rebuild(fh_spatial_hash *hash, const fh_bounds *fat_aabbs,
                             uint32_t proxy_count);

void fh_spatial_hash_insert(fh_spatial_hash *hash, uint32_t proxy, const fh_bounds *fat_aabb);

/* The fat AABB is the one that the proxy was inserted with. */
void fh_spatial_hash_remove(fh_spatial_hash *hash, uint32_t proxy, const fh_bounds *fat_aabb);

/* Whether the hash has the entries of these fat AABBs and no others, and its counts are right. */
bool fh_spatial_hash_is_valid(const fh_spatial_hash *hash, const fh_bounds *fat_aabbs,
                              uint32_t proxy_count);

#endif
