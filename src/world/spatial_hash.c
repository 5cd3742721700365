/* Changing the spatial hash, and choosing the size of its cells. spatial_hash.h defines the terms
 * and holds the look-up. A proxy's footprint is the range of quantised coordinates that its fat
 * AABB covers, in the group that it belongs to. */
#include "world/spatial_hash.h"

/* The rectangle of an unused lane. It contains no point, since no point's own rectangle has all its
 * bytes at 255. */
#define NO_HASH_RECTANGLE UINT32_MAX

#define HASH_CELL_WIDTH (1u << FH_HASH_CELL_BITS)

/* A footprint is at most this wide, and so covers at most 81 cells. Above level 0 it is also at
 * least one cell wide, so that tiles side by side fit a bucket. */
#define MAX_HASH_FOOTPRINT_WIDTH (HASH_CELL_WIDTH << FH_HASH_LEVEL_BITS)

/* This keeps the quantised coordinates within FH_BROAD_PHASE_LIMIT below 2^62, and every level
 * below FH_HASH_LEVELS. */
#define MAX_HASH_RESOLUTION 0x1p18

/* Cells are made as small as this many entries for each proxy allow, which makes them about as wide
 * as a typical proxy. The full set of buckets is then half empty, even under a layer of abutting
 * boxes. A small world has spare entries, for cells that are finer still. */
#define HASH_ENTRIES_PER_PROXY 4u
#define SPARE_HASH_ENTRIES 512u
#define MAX_HASH_ENTRIES_PER_PROXY 16.0

/* The size of a cell is judged on about this many proxies. */
#define HASH_SAMPLE_SIZE 512u

/* A hash of this many buckets stays in the cache, so that a further group costs little even on
 * level 0. Half of a small world's proxies may well be its largest. */
#define FEW_HASH_BUCKETS 512u

/* ---- Choosing sizes ---- */

uint32_t fh_spatial_hash_buckets_for(uint32_t proxy_count) {
    return (HASH_ENTRIES_PER_PROXY * proxy_count + SPARE_HASH_ENTRIES) / 2;
}

/* Estimates from a sample whether the proxies' entries would stay within the budget. */
static bool hash_resolution_is_affordable(const fh_spatial_hash *hash, const fh_bounds *fat_aabbs,
                                          uint32_t proxy_count, double resolution) {
    const double budget_per_proxy =
        fh_min(HASH_ENTRIES_PER_PROXY + SPARE_HASH_ENTRIES / (proxy_count + 1.0),
               MAX_HASH_ENTRIES_PER_PROXY);
    const double cells_per_unit = resolution / HASH_CELL_WIDTH;
    const uint32_t z = hash->side_axis;
    double excess = 0.0;
    for (uint32_t proxy = 0; proxy < proxy_count; proxy += (proxy_count / HASH_SAMPLE_SIZE) | 1u) {
        const fh_bounds *box = &fat_aabbs[proxy];
        if (fh_fat_aabb_is_empty(box)) {
            continue;
        }
        const double cells_x = ((double)box->max[0] - (double)box->min[0]) * cells_per_unit;
        const double cells_z = ((double)box->max[z] - (double)box->min[z]) * cells_per_unit;
        /* A box that is wide enough to go up a level counts as typical of those. */
        const double entries =
            fh_min((1.0 + cells_x) * (1.0 + cells_z), 2.0 * MAX_HASH_ENTRIES_PER_PROXY);
        excess += entries - budget_per_proxy;
    }
    return excess <= 0.0;
}

/* Bisects the exponent, from cells as wide as any world down to the finest, to within a tenth. */
double fh_spatial_hash_choose_resolution(const fh_spatial_hash *hash, const fh_bounds *fat_aabbs,
                                         uint32_t proxy_count) {
    double coarse = 1.0 / (double)FH_MAX_COORDINATE;
    double fine = MAX_HASH_RESOLUTION;
    while (fine > 1.1 * coarse) {
        const double middle = sqrt(coarse * fine);
        if (hash_resolution_is_affordable(hash, fat_aabbs, proxy_count, middle)) {
            coarse = middle;
        } else {
            fine = middle;
        }
    }
    return coarse;
}

/* ---- The entries of a proxy ---- */

typedef struct hash_footprint {
    fh_hash_point min, max;
} hash_footprint;

FH_INLINE hash_footprint hash_footprint_of(const fh_spatial_hash *hash, double resolution,
                                           const fh_bounds *fat_aabb) {
    FH_ASSERT(!fh_fat_aabb_is_empty(fat_aabb));
    const uint32_t z = hash->side_axis;
    return (hash_footprint){fh_hash_quantise(resolution, fat_aabb->min[0], fat_aabb->min[z]),
                            fh_hash_quantise(resolution, fat_aabb->max[0], fat_aabb->max[z])};
}

/* The last coordinate of the cell that holds first, or limit if that comes sooner. */
static uint64_t last_in_hash_cell(uint64_t first, uint64_t limit) {
    const uint64_t last = first | (HASH_CELL_WIDTH - 1);
    return last < limit ? last : limit;
}

typedef void hash_entry_visitor(void *context, fh_hash_bucket *bucket, uint32_t proxy,
                                uint32_t rectangle);

/* Visits the bucket and the rectangle of each cell that a proxy's footprint covers. */
FH_INLINE void visit_hash_entries(const fh_spatial_hash *hash, uint32_t proxy,
                                  const fh_bounds *fat_aabb, hash_entry_visitor *visit,
                                  void *context) {
    const fh_hash_group *group = &hash->groups[hash->members[proxy].group];
    const hash_footprint footprint = hash_footprint_of(hash, group->resolution, fat_aabb);
    fh_hash_point last = footprint.min;
    for (uint64_t z = footprint.min.z; z <= footprint.max.z; z = last.z + 1) {
        for (uint64_t x = footprint.min.x; x <= footprint.max.x; x = last.x + 1) {
            const fh_hash_point first = {x, z};
            last = (fh_hash_point){last_in_hash_cell(x, footprint.max.x),
                                   last_in_hash_cell(z, footprint.max.z)};
            visit(context, fh_hash_bucket_at(hash, group, first), proxy,
                  fh_hash_rectangle(first, last));
        }
    }
}

/* ---- The entries of a bucket ---- */

/* A rectangle that contains both, which has the lesser of each byte. NO_HASH_RECTANGLE adds
 * nothing. */
static uint32_t merge_hash_rectangles(uint32_t a, uint32_t b) {
    uint32_t merged = 0;
    for (uint32_t byte = 0xffu; byte != 0; byte <<= 8) {
        merged |= (a & byte) < (b & byte) ? a & byte : b & byte;
    }
    return merged;
}

/* The lane that holds an entry, or the overflow lane if none does. */
static uint32_t lane_of_hash_entry(const fh_hash_bucket *bucket, uint32_t proxy,
                                   uint32_t rectangle) {
    uint32_t lane = 0;
    while (lane < FH_HASH_OVERFLOW_LANE &&
           (bucket->proxies[lane] != proxy || bucket->rectangles[lane] != rectangle)) {
        lane++;
    }
    return lane;
}

static void add_hash_entry(void *context, fh_hash_bucket *bucket, uint32_t proxy,
                           uint32_t rectangle) {
    fh_spatial_hash *hash = context;
    uint32_t lane = 0;
    while (lane < FH_HASH_OVERFLOW_LANE && bucket->rectangles[lane] != NO_HASH_RECTANGLE) {
        lane++;
    }
    if (lane < FH_HASH_OVERFLOW_LANE) {
        bucket->rectangles[lane] = rectangle;
        bucket->proxies[lane] = proxy;
    } else {
        bucket->rectangles[lane] = merge_hash_rectangles(bucket->rectangles[lane], rectangle);
        bucket->proxies[lane]++;
        hash->overflow_count++;
    }
}

/* The overflow rectangle cannot shrink, so it stays until the last overflowed entry goes. */
static void remove_hash_entry(void *context, fh_hash_bucket *bucket, uint32_t proxy,
                              uint32_t rectangle) {
    fh_spatial_hash *hash = context;
    const uint32_t lane = lane_of_hash_entry(bucket, proxy, rectangle);
    FH_ASSERT(lane < FH_HASH_OVERFLOW_LANE || bucket->proxies[lane] > 0);
    hash->overflow_count -= lane == FH_HASH_OVERFLOW_LANE;
    if (lane < FH_HASH_OVERFLOW_LANE || --bucket->proxies[lane] == 0) {
        bucket->rectangles[lane] = NO_HASH_RECTANGLE;
    }
}

/* ---- Groups ---- */

/* The resolution of the finest level on which a proxy covers few cells. */
static double resolution_of_hash_level(const fh_spatial_hash *hash, const fh_bounds *fat_aabb) {
    double resolution = hash->resolution;
    for (;;) {
        const hash_footprint footprint = hash_footprint_of(hash, resolution, fat_aabb);
        if (footprint.max.x - footprint.min.x <= MAX_HASH_FOOTPRINT_WIDTH &&
            footprint.max.z - footprint.min.z <= MAX_HASH_FOOTPRINT_WIDTH) {
            return resolution;
        }
        resolution /= 1u << FH_HASH_LEVEL_BITS;
    }
}

/* The group in use that is like the wanted one, or FH_HASH_GROUPS. */
static uint8_t find_hash_group(const fh_spatial_hash *hash, const fh_hash_group *wanted) {
    for (uint32_t i = hash->group_count; i-- > 0;) {
        const fh_hash_group *group = &hash->groups[hash->groups_in_use[i]];
        if (group->resolution == wanted->resolution &&
            group->bucket_count == wanted->bucket_count && group->layers == wanted->layers &&
            group->sensor == wanted->sensor) {
            return hash->groups_in_use[i];
        }
    }
    return FH_HASH_GROUPS;
}

static uint8_t start_hash_group(fh_spatial_hash *hash, const fh_hash_group *wanted) {
    FH_ASSERT(hash->group_count < FH_HASH_GROUPS);
    uint8_t index = 0;
    while (hash->groups[index].proxy_count > 0) {
        index++;
    }
    hash->groups[index] = *wanted;
    hash->groups[index].salt = index * 0x9e3779b9u;
    uint8_t *hole = &hash->groups_in_use[hash->group_count++];
    for (; hole > hash->groups_in_use && hash->groups[hole[-1]].resolution > wanted->resolution;
         hole--) {
        *hole = hole[-1];
    }
    *hole = index;
    return index;
}

static void end_hash_group(fh_spatial_hash *hash, uint8_t index) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < hash->group_count; i++) {
        hash->groups_in_use[kept] = hash->groups_in_use[i];
        kept += hash->groups_in_use[i] != index;
    }
    hash->group_count = kept;
}

/* Most proxies are on level 0, where each group would cost a query one more cache miss. So their
 * layers are mixed. */
static uint8_t choose_hash_group(fh_spatial_hash *hash, const fh_hash_member *member,
                                 const fh_bounds *fat_aabb) {
    fh_hash_group wanted = {.resolution = resolution_of_hash_level(hash, fat_aabb),
                            .bucket_count = hash->bucket_count,
                            .sensor = member->sensor};
    if (wanted.resolution < hash->resolution || hash->bucket_count <= FEW_HASH_BUCKETS) {
        wanted.layers = member->layers;
    }
    uint8_t index = find_hash_group(hash, &wanted);
    if (index == FH_HASH_GROUPS && hash->group_count >= FH_HASH_LAYER_GROUPS) {
        wanted.layers = 0;
        index = find_hash_group(hash, &wanted);
    }
    return index != FH_HASH_GROUPS ? index : start_hash_group(hash, &wanted);
}

/* ---- Inserting, removing and clearing ---- */

void fh_spatial_hash_insert(fh_spatial_hash *hash, uint32_t proxy, const fh_bounds *fat_aabb) {
    fh_hash_member *member = &hash->members[proxy];
    member->group = choose_hash_group(hash, member, fat_aabb);
    hash->groups[member->group].proxy_count++;
    visit_hash_entries(hash, proxy, fat_aabb, add_hash_entry, hash);
}

void fh_spatial_hash_remove(fh_spatial_hash *hash, uint32_t proxy, const fh_bounds *fat_aabb) {
    const uint8_t group = hash->members[proxy].group;
    FH_ASSERT(hash->groups[group].proxy_count > 0);
    visit_hash_entries(hash, proxy, fat_aabb, remove_hash_entry, hash);
    if (--hash->groups[group].proxy_count == 0) {
        end_hash_group(hash, group);
    }
}

void fh_spatial_hash_clear(fh_spatial_hash *hash, uint32_t bucket_capacity) {
    fh_hash_bucket empty_bucket = {{0}, {0}};
    for (uint32_t lane = 0; lane < FH_HASH_BUCKET_LANES; lane++) {
        empty_bucket.rectangles[lane] = NO_HASH_RECTANGLE;
    }
    for (uint32_t i = 0; i < bucket_capacity; i++) {
        hash->buckets[i] = empty_bucket;
    }
    hash->group_count = 0;
    hash->overflow_count = 0;
    memset(hash->groups, 0, sizeof hash->groups);
}

/* ---- Validation ---- */

/* Counts the entries that the proxies should have, by where each one is. */
typedef struct hash_audit {
    uint64_t in_lanes, overflowed, missing;
} hash_audit;

static void audit_hash_entry(void *context, fh_hash_bucket *bucket, uint32_t proxy,
                             uint32_t rectangle) {
    hash_audit *audit = context;
    const uint32_t overflow = bucket->rectangles[FH_HASH_OVERFLOW_LANE];
    if (lane_of_hash_entry(bucket, proxy, rectangle) < FH_HASH_OVERFLOW_LANE) {
        audit->in_lanes++;
    } else if (merge_hash_rectangles(overflow, rectangle) == overflow) {
        audit->overflowed++;
    } else {
        audit->missing++;
    }
}

/* Whether the groups in use are just those that have proxies, in order and rightly counted. */
static bool hash_groups_are_valid(const fh_spatial_hash *hash, const fh_bounds *fat_aabbs,
                                  uint32_t proxy_count) {
    uint32_t counts[FH_HASH_GROUPS] = {0};
    uint32_t group_count = 0;
    bool valid = true;
    for (uint32_t proxy = 0; proxy < proxy_count; proxy++) {
        if (!fh_fat_aabb_is_empty(&fat_aabbs[proxy])) {
            const fh_hash_member *member = &hash->members[proxy];
            const fh_hash_group *group = &hash->groups[member->group];
            group_count += counts[member->group]++ == 0;
            valid = valid && group->sensor == member->sensor &&
                    (group->layers == 0 || group->layers == member->layers);
        }
    }
    double resolution = 0.0;
    for (uint32_t i = 0; i < hash->group_count; i++) {
        const uint8_t index = hash->groups_in_use[i];
        const fh_hash_group *group = &hash->groups[index];
        valid = valid && counts[index] > 0 && counts[index] == group->proxy_count &&
                group->resolution >= resolution;
        counts[index] = 0;
        resolution = group->resolution;
    }
    return valid && group_count == hash->group_count;
}

bool fh_spatial_hash_is_valid(const fh_spatial_hash *hash, const fh_bounds *fat_aabbs,
                              uint32_t proxy_count, uint32_t bucket_capacity) {
    /* Look for each entry of each proxy. */
    hash_audit audit = {0, 0, 0};
    for (uint32_t proxy = 0; proxy < proxy_count; proxy++) {
        if (!fh_fat_aabb_is_empty(&fat_aabbs[proxy])) {
            visit_hash_entries(hash, proxy, &fat_aabbs[proxy], audit_hash_entry, &audit);
        }
    }
    if (audit.missing != 0 || !hash_groups_are_valid(hash, fat_aabbs, proxy_count)) {
        return false;
    }

    /* Count what the buckets hold. */
    uint64_t in_lanes = 0;
    uint64_t overflowed = 0;
    for (uint32_t i = 0; i < bucket_capacity; i++) {
        const fh_hash_bucket *bucket = &hash->buckets[i];
        for (uint32_t lane = 0; lane < FH_HASH_OVERFLOW_LANE; lane++) {
            in_lanes += bucket->rectangles[lane] != NO_HASH_RECTANGLE;
        }
        const uint32_t count = bucket->proxies[FH_HASH_OVERFLOW_LANE];
        if ((count == 0) != (bucket->rectangles[FH_HASH_OVERFLOW_LANE] == NO_HASH_RECTANGLE)) {
            return false;
        }
        overflowed += count;
    }

    /* They hold nothing else. Two cells of one proxy can share a bucket and a rectangle, and the
     * audit then finds both in a lane even if one has overflowed. */
    return overflowed == hash->overflow_count && in_lanes <= audit.in_lanes &&
           in_lanes + overflowed == audit.in_lanes + audit.overflowed;
}
