/* The spatial hash finds the proxies that stand over a point, sooner than the R-tree can. This
 * header gives its layout and its look-up. x and z name the horizontal axes, whichever axis is up.
 *
 * Coordinates are quantised to integers, and the plane is cut into square cells 32 of those wide.
 * That is level 0, and each further level is 8 times as coarse. A proxy belongs to the finest level
 * on which it covers few cells, and has an entry for each of them. The entry holds a quantised
 * rectangle: the part of the cell that the proxy covers.
 *
 * A group is a set of proxies on one level, with cells of its own. Sensors are in groups apart, and
 * so are the large proxies of each set of layers, so that a query passes over them all at once.
 * When the cells change size, the proxies go over to new groups a few at a time.
 *
 * Cells are hashed to buckets of one cache line, so a look-up costs one line for each group seen.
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
    FH_HASH_LEVELS = 20,
    /* While fewer groups than this are in use, a set of layers may start one. */
    FH_HASH_LAYER_GROUPS = 16,
    /* Each level has groups of mixed layers: for solids and sensors, in old cells and in new. */
    FH_HASH_GROUPS = FH_HASH_LAYER_GROUPS + 4 * FH_HASH_LEVELS
};

/* In the overflow lane, the rectangle covers the overflowed entries and the proxy is their
 * count. */
typedef struct fh_hash_bucket {
    uint32_t rectangles[FH_HASH_BUCKET_LANES];
    uint32_t proxies[FH_HASH_BUCKET_LANES];
} fh_hash_bucket;

_Static_assert(sizeof(fh_hash_bucket) == FH_ALIGNMENT, "a bucket is one cache line");

typedef struct fh_hash_group {
    double resolution;     /* quantised coordinates to the world's unit */
    uint32_t bucket_count; /* its cells are hashed to this many of the first buckets */
    uint32_t salt;         /* which keeps its cells from following another group's */
    uint32_t layers;       /* of each of its proxies, or 0 if they are mixed */
    bool sensor;           /* likewise, but never mixed */
    uint32_t proxy_count;  /* 0 if it is not in use */
} fh_hash_group;

/* What the hash keeps of a proxy. The broad phase sets all but the group. */
typedef struct fh_hash_member {
    uint32_t layers;
    bool sensor;
    uint8_t group;
} fh_hash_member;

/* The arrays belong to the broad phase. */
typedef struct fh_spatial_hash {
    fh_hash_bucket *buckets;
    fh_hash_member *members; /* by proxy */
    uint32_t overflow_count; /* of the entries that found their bucket full */
    uint32_t side_axis;      /* the axis of a box that is z here */
    /* For the proxies that are inserted from now on. The resolution is that of level 0. */
    double resolution;
    uint32_t bucket_count;
    uint32_t group_count;
    uint8_t groups_in_use[FH_HASH_GROUPS]; /* the coarsest first */
    fh_hash_group groups[FH_HASH_GROUPS];
} fh_spatial_hash;

/* A point in the quantised coordinates of some group. */
typedef struct fh_hash_point {
    uint64_t x, z;
} fh_hash_point;

/* This never reverses the order of two coordinates, which is all that the hash needs of it. */
FH_INLINE fh_hash_point fh_hash_quantise(double resolution, float x, float z) {
    FH_ASSERT(fabsf(x) <= FH_BROAD_PHASE_LIMIT && fabsf(z) <= FH_BROAD_PHASE_LIMIT);
    const int64_t origin = INT64_C(1) << 62;
    return (fh_hash_point){(uint64_t)((int64_t)((double)x * resolution) + origin),
                           (uint64_t)((int64_t)((double)z * resolution) + origin)};
}

/* The bucket of the cell that holds a point of a group. The factors are those of the R2 sequence,
 * 2^32 over the plastic number and over its square, which spread any block of cells evenly. */
FH_INLINE fh_hash_bucket *fh_hash_bucket_at(const fh_spatial_hash *hash, const fh_hash_group *group,
                                            fh_hash_point point) {
    const uint32_t key = (uint32_t)(point.x >> FH_HASH_CELL_BITS) * 0xc13fa9a9u +
                         (uint32_t)(point.z >> FH_HASH_CELL_BITS) * 0x91e10da5u + group->salt;
    return &hash->buckets[(uint64_t)key * group->bucket_count >> 32];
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

/* The proxies that may stand over a point, those of the coarsest group first. */
typedef struct fh_hash_candidates {
    uint32_t count; /* or FH_HASH_OVERFLOWED */
    uint32_t proxies[FH_HASH_MAX_CANDIDATES];
} fh_hash_candidates;

FH_INLINE bool fh_hash_has_candidates(const fh_hash_candidates *candidates) {
    return candidates->count != 0 && candidates->count != FH_HASH_OVERFLOWED;
}

/* May a filter, which may be NULL, see any proxy of a group? This follows fh_filter_sees. */
FH_INLINE bool fh_filter_sees_hash_group(const fh_filter *filter, const fh_hash_group *group) {
    if (filter == NULL) {
        return !group->sensor;
    }
    const bool wanted = filter->only_layers == 0
                            ? !group->sensor
                            : group->layers == 0 || (group->layers & filter->only_layers) != 0;
    return wanted && (group->layers & filter->skip_layers) == 0;
}

/* Where to look for a point in one group. Making it reads no bucket, so a batch can prefetch the
 * bucket before it reads it. */
typedef struct fh_hash_lookup {
    const fh_hash_bucket *bucket;
    uint32_t rectangle; /* of the point alone */
} fh_hash_lookup;

FH_INLINE fh_hash_lookup fh_hash_lookup_at(const fh_spatial_hash *hash, const fh_hash_group *group,
                                           float x, float z) {
    const fh_hash_point point = fh_hash_quantise(group->resolution, x, z);
    return (fh_hash_lookup){fh_hash_bucket_at(hash, group, point), fh_hash_rectangle(point, point)};
}

/* Appends one group's proxies to the count candidates so far, and returns the new count. Once that
 * is FH_HASH_OVERFLOWED it stays so. Most groups have one proxy over a point or none, and no branch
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
FH_INLINE void fh_spatial_hash_find(const fh_spatial_hash *hash, const fh_filter *filter, float x,
                                    float z, fh_hash_candidates *candidates) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < hash->group_count; i++) {
        const fh_hash_group *group = &hash->groups[hash->groups_in_use[i]];
        if (fh_filter_sees_hash_group(filter, group)) {
            count = fh_hash_add_candidates(fh_hash_lookup_at(hash, group, x, z), candidates, count);
        }
    }
    candidates->count = count;
}

/* A rectangle within FH_BROAD_PHASE_LIMIT. */
typedef struct fh_hash_area {
    float min_x, max_x, min_z, max_z;
} fh_hash_area;

#define FH_HASH_MAX_AREA_CANDIDATES 48u

/* The proxies that may stand over any point of an area, each once. */
typedef struct fh_hash_area_candidates {
    uint32_t count;
    uint32_t proxies[FH_HASH_MAX_AREA_CANDIDATES];
} fh_hash_area_candidates;

/* Returns false if the area has more than most_cells cells in some group, or too many candidates,
 * or some that only the R-tree knows. */
bool fh_spatial_hash_find_in_area(const fh_spatial_hash *hash, const fh_filter *filter,
                                  const fh_hash_area *area, size_t most_cells,
                                  fh_hash_area_candidates *candidates);

/* ---- Changing the hash (spatial_hash.c) ----
 *
 * An array of fat AABBs is indexed by proxy, and its empty ones are passed over. */

/* The most buckets that a hash of up to this many proxies uses. */
uint32_t fh_spatial_hash_buckets_for(uint32_t proxy_count);

/* The resolution that suits these fat AABBs. */
double fh_spatial_hash_choose_resolution(const fh_spatial_hash *hash, const fh_bounds *fat_aabbs,
                                         uint32_t proxy_count);

/* Makes the hash empty, once it has its arrays. */
void fh_spatial_hash_clear(fh_spatial_hash *hash, uint32_t bucket_capacity);

/* After a change of resolution or bucket_count, every proxy must be inserted again before the
 * next. */
void fh_spatial_hash_insert(fh_spatial_hash *hash, uint32_t proxy, const fh_bounds *fat_aabb);

/* The fat AABB is the one that the proxy was inserted with. */
void fh_spatial_hash_remove(fh_spatial_hash *hash, uint32_t proxy, const fh_bounds *fat_aabb);

/* Whether the hash has the entries of these fat AABBs and no others, and its counts are right. */
bool fh_spatial_hash_is_valid(const fh_spatial_hash *hash, const fh_bounds *fat_aabbs,
                              uint32_t proxy_count, uint32_t bucket_capacity);

#endif
