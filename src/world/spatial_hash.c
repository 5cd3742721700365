/* Listing items in the columns, and choosing the size of a cell. */
#include "world/spatial_hash.h"

#define NO_AREA UINT32_MAX /* no place's own area has all its bytes at 255 */

#define CELL_STEPS (1u << FH_CELL_BITS)

/* An item is at most this wide on its level, and so covers at most 81 cells. Above level 0 it is
 * also at least one cell wide, so that tiles side by side fit a bucket. */
#define MAX_ITEM_STEPS (CELL_STEPS << FH_LEVEL_BITS)

/* Keeps the steps within FH_BROAD_PHASE_LIMIT below 2^62, and their level below FH_COLUMN_LEVELS.
 */
#define MAX_STEPS_PER_UNIT 0x1p18

/* Cells are made as small as this many listings an item allow, which makes them about as wide as a
 * typical item. All the buckets are then half empty even under a floor of abutting boxes. A small
 * world has spare listings, for cells that are finer still. */
#define LISTINGS_PER_ITEM 4u
#define SPARE_LISTINGS 512u
#define MAX_LISTINGS_PER_ITEM 16.0

/* The size of a cell is judged on about this many items. */
#define SAMPLES 128u

uint32_t fh_buckets_for(uint32_t items) {
    return (LISTINGS_PER_ITEM * items + SPARE_LISTINGS) / 2;
}

static bool is_empty(const fh_bounds *box) {
    return box->min[0] > box->max[0];
}

/* About how many cells a box covers. One that is wide enough to go up a level counts as typical
 * of those. */
static double listings_of(const fh_spatial_hash *columns, const fh_bounds *box,
                          double cells_per_unit) {
    const uint32_t z = columns->side_axis;
    const double along_x = ((double)box->max[0] - (double)box->min[0]) * cells_per_unit;
    const double along_z = ((double)box->max[z] - (double)box->min[z]) * cells_per_unit;
    return fh_min((1.0 + along_x) * (1.0 + along_z), 2.0 * MAX_LISTINGS_PER_ITEM);
}

static bool is_affordable(const fh_spatial_hash *columns, const fh_bounds *boxes, uint32_t count,
                          double steps_per_unit) {
    const double allowed =
        fh_min(LISTINGS_PER_ITEM + SPARE_LISTINGS / (count + 1.0), MAX_LISTINGS_PER_ITEM);
    double excess = 0.0;
    for (uint32_t item = 0; item < count; item += (count / SAMPLES) | 1u) {
        if (!is_empty(&boxes[item])) {
            excess += listings_of(columns, &boxes[item], steps_per_unit / CELL_STEPS) - allowed;
        }
    }
    return excess <= 0.0;
}

/* Bisects the exponent, from cells as wide as any world down to the finest, to within a tenth. */
double fh_spatial_hash_choose_steps(const fh_spatial_hash *columns, const fh_bounds *boxes,
                                    uint32_t count) {
    double coarse = 1.0 / (double)FH_MAX_COORDINATE;
    double fine = MAX_STEPS_PER_UNIT;
    while (fine > 1.1 * coarse) {
        const double middle = sqrt(coarse * fine);
        *(is_affordable(columns, boxes, count, middle) ? &coarse : &fine) = middle;
    }
    return coarse;
}

/* An area that holds both. NO_AREA adds nothing. */
static uint32_t area_around(uint32_t one, uint32_t other) {
    uint32_t both = 0;
    for (uint32_t byte = 0xffu; byte != 0; byte <<= 8) {
        both |= (one & byte) < (other & byte) ? one & byte : other & byte;
    }
    return both;
}

static void list(fh_spatial_hash *columns, fh_bucket *bucket, uint32_t item, uint32_t area) {
    uint32_t lane = 0;
    while (lane < FH_CROWDED_LANE && bucket->areas[lane] != NO_AREA) {
        lane++;
    }
    if (lane < FH_CROWDED_LANE) {
        bucket->areas[lane] = area;
        bucket->items[lane] = item;
    } else {
        bucket->areas[lane] = area_around(bucket->areas[lane], area);
        bucket->items[lane]++;
        columns->left_out++;
    }
}

static void unlist(fh_spatial_hash *columns, fh_bucket *bucket, uint32_t item, uint32_t area) {
    uint32_t lane = 0;
    while (lane < FH_CROWDED_LANE && (bucket->items[lane] != item || bucket->areas[lane] != area)) {
        lane++;
    }
    columns->left_out -= lane == FH_CROWDED_LANE;
    if (lane < FH_CROWDED_LANE || --bucket->items[lane] == 0) {
        bucket->areas[lane] = NO_AREA;
    }
}

/* The steps that a box covers, on the level where it is listed. */
typedef struct footprint {
    fh_steps low, high;
    uint32_t level;
} footprint;

static footprint footprint_of(const fh_spatial_hash *columns, const fh_bounds *box) {
    const uint32_t z = columns->side_axis;
    footprint on = {fh_steps_at(columns, box->min[0], box->min[z]),
                    fh_steps_at(columns, box->max[0], box->max[z]), 0};
    while (on.high.x - on.low.x > MAX_ITEM_STEPS || on.high.z - on.low.z > MAX_ITEM_STEPS) {
        on = (footprint){fh_steps_on_level(on.low, 1), fh_steps_on_level(on.high, 1), on.level + 1};
    }
    return on;
}

/* The last step of the cell that holds step, or last if that comes first. */
static uint64_t end_in_cell(uint64_t step, uint64_t last) {
    const uint64_t end = step | (CELL_STEPS - 1);
    return end < last ? end : last;
}

typedef void bucket_change(fh_spatial_hash *columns, fh_bucket *bucket, uint32_t item,
                           uint32_t area);

FH_INLINE void change_cells(fh_spatial_hash *columns, const footprint *on, uint32_t item,
                            bucket_change *change) {
    fh_steps end = on->low;
    for (uint64_t z = on->low.z; z <= on->high.z; z = end.z + 1) {
        for (uint64_t x = on->low.x; x <= on->high.x; x = end.x + 1) {
            const fh_steps start = {x, z};
            end = (fh_steps){end_in_cell(x, on->high.x), end_in_cell(z, on->high.z)};
            change(columns, fh_bucket_at(columns, start, on->level), item,
                   fh_area_between(start, end));
        }
    }
}

static void find_levels(fh_spatial_hash *columns) {
    columns->level_count = 0;
    for (uint8_t level = FH_COLUMN_LEVELS; level-- > 0;) {
        if (columns->item_counts[level] > 0) {
            columns->levels[columns->level_count++] = level;
        }
    }
}

void fh_spatial_hash_insert(fh_spatial_hash *columns, uint32_t item, const fh_bounds *box) {
    const footprint on = footprint_of(columns, box);
    change_cells(columns, &on, item, list);
    if (columns->item_counts[on.level]++ == 0) {
        find_levels(columns);
    }
}

void fh_spatial_hash_remove(fh_spatial_hash *columns, uint32_t item, const fh_bounds *box) {
    const footprint on = footprint_of(columns, box);
    change_cells(columns, &on, item, unlist);
    if (--columns->item_counts[on.level] == 0) {
        find_levels(columns);
    }
}

void fh_spatial_hash_build(fh_spatial_hash *columns, const fh_bounds *boxes, uint32_t count) {
    fh_bucket vacant = {{0}, {0}};
    for (uint32_t lane = 0; lane < FH_BUCKET_LANES; lane++) {
        vacant.areas[lane] = NO_AREA;
    }
    for (uint32_t i = 0; i < columns->bucket_count; i++) {
        columns->buckets[i] = vacant;
    }
    columns->level_count = 0;
    columns->left_out = 0;
    memset(columns->item_counts, 0, sizeof columns->item_counts);
    for (uint32_t item = 0; item < count; item++) {
        if (!is_empty(&boxes[item])) {
            fh_spatial_hash_insert(columns, item, &boxes[item]);
        }
    }
}
