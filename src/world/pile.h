/* Reading the columns: the pile of items over a point. */
#ifndef FH_WORLD_PILE_H
#define FH_WORLD_PILE_H

#include "base/simd.h"
#include "world/spatial_hash.h"

#define FH_PILE_ITEMS 15u /* with their count, a cache line */
#define FH_PILE_UNKNOWN UINT32_MAX

/* The items over a place on one level are those in the lanes of the bucket that hold the area. */
typedef struct fh_probe {
    const fh_bucket *bucket;
    uint32_t area;
} fh_probe;

FH_INLINE fh_probe fh_probe_at(const fh_spatial_hash *columns, fh_steps finest, uint32_t level) {
    const fh_steps place = fh_steps_on_level(finest, level);
    return (fh_probe){fh_bucket_at(columns, place, level), fh_area_between(place, place)};
}

/* The items that may stand over a point, the widest first. */
typedef struct fh_hash_candidates {
    uint32_t count; /* or FH_PILE_UNKNOWN, where only the tree knows them all */
    uint32_t items[FH_PILE_ITEMS];
} fh_hash_candidates;

/* Adds one level's items to the count in a pile so far, and returns the new count. Most levels have
 * one item over a point or none, and no branch asks which. */
FH_INLINE uint32_t fh_add_to_pile(fh_probe probe, fh_hash_candidates *pile, uint32_t count) {
    const uint32_t crowded = 1u << FH_CROWDED_LANE;
    uint32_t lanes = fh_bytes_within(probe.bucket->areas, probe.area);
    if (FH_UNLIKELY(lanes >= crowded || count > FH_PILE_ITEMS - FH_CROWDED_LANE)) {
        return FH_PILE_UNKNOWN;
    }
    do {
        pile->items[count] = probe.bucket->items[fh_lowest_bit(lanes | crowded)];
        count += lanes != 0;
        lanes &= lanes - 1;
    } while (FH_UNLIKELY(lanes != 0));
    return count;
}

FH_INLINE bool fh_pile_has_items(const fh_hash_candidates *pile) {
    return pile->count != 0 && pile->count != FH_PILE_UNKNOWN;
}

/* x and z are within FH_BROAD_PHASE_LIMIT. */
FH_INLINE void fh_find_pile(const fh_spatial_hash *columns, float x, float z,
                            fh_hash_candidates *pile) {
    const fh_steps place = fh_steps_at(columns, x, z);
    uint32_t count = 0;
    for (uint32_t i = 0; i < columns->level_count; i++) {
        count = fh_add_to_pile(fh_probe_at(columns, place, columns->levels[i]), pile, count);
    }
    pile->count = count;
}

#endif
