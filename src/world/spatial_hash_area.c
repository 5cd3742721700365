/* Looking up a whole rectangle in the spatial hash, for points that lie close together. */
#include "world/spatial_hash.h"

/* Adds the proxies over a rectangle that lies within one cell. */
static bool add_candidates_of_cell(const fh_spatial_hash *hash, const fh_hash_group *group,
                                   fh_hash_point min, fh_hash_point max,
                                   fh_hash_area_candidates *candidates) {
    /* An entry touches a rectangle if it contains that rectangle turned inside out. */
    const fh_hash_bucket *bucket = fh_hash_bucket_at(hash, group, min);
    // NOLINTNEXTLINE(readability-suspicious-call-argument)
    uint32_t mask = fh_bytes_within(bucket->rectangles, fh_hash_rectangle(max, min));
    if (mask >= 1u << FH_HASH_OVERFLOW_LANE) {
        return false;
    }
    for (; mask != 0; mask &= mask - 1) {
        const uint32_t proxy = bucket->proxies[fh_lowest_bit(mask)];
        bool is_known = false;
        for (uint32_t i = 0; i < candidates->count; i++) {
            is_known |= candidates->proxies[i] == proxy;
        }
        if (!is_known) {
            if (candidates->count == FH_HASH_MAX_AREA_CANDIDATES) {
                return false;
            }
            candidates->proxies[candidates->count++] = proxy;
        }
    }
    return true;
}

static bool add_candidates_of_group(const fh_spatial_hash *hash, const fh_hash_group *group,
                                    const fh_hash_area *area, size_t most_cells,
                                    fh_hash_area_candidates *candidates) {
    const uint64_t in_cell = (1u << FH_HASH_CELL_BITS) - 1;
    const fh_hash_point min = fh_hash_quantise(group->resolution, area->min_x, area->min_z);
    const fh_hash_point max = fh_hash_quantise(group->resolution, area->max_x, area->max_z);
    const uint64_t columns = (max.x >> FH_HASH_CELL_BITS) - (min.x >> FH_HASH_CELL_BITS) + 1;
    const uint64_t rows = (max.z >> FH_HASH_CELL_BITS) - (min.z >> FH_HASH_CELL_BITS) + 1;
    if (columns > most_cells || rows > most_cells || columns * rows > most_cells) {
        return false;
    }
    for (uint64_t z = min.z; z <= max.z; z = (z | in_cell) + 1) {
        for (uint64_t x = min.x; x <= max.x; x = (x | in_cell) + 1) {
            const fh_hash_point last = {(x | in_cell) < max.x ? x | in_cell : max.x,
                                        (z | in_cell) < max.z ? z | in_cell : max.z};
            if (!add_candidates_of_cell(hash, group, (fh_hash_point){x, z}, last, candidates)) {
                return false;
            }
        }
    }
    return true;
}

bool fh_spatial_hash_find_in_area(const fh_spatial_hash *hash, const fh_filter *filter,
                                  const fh_hash_area *area, size_t most_cells,
                                  fh_hash_area_candidates *candidates) {
    candidates->count = 0;
    for (uint32_t i = 0; i < hash->group_count; i++) {
        const fh_hash_group *group = &hash->groups[hash->groups_in_use[i]];
        if (fh_filter_sees_hash_group(filter, group) &&
            !add_candidates_of_group(hash, group, area, most_cells, candidates)) {
            return false;
        }
    }
    return true;
}
