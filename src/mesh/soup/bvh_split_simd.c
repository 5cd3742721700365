/* Choosing where to split a range of a BVH's items, by the binned surface area heuristic (SAH).
 *
 * Wald, On fast Construction of SAH-based Bounding Volume Hierarchies, 2007.
 *
 * Items are sorted into bins by their centres, and a cut is tried between each two bins. It costs
 * the area of each part times its count. All three axes are tried at once, one in each lane; the
 * fourth lane is spare. Nothing is fused, and no length is less than SAH_MIN_LENGTH, so every
 * instruction set builds the same tree, with or without denormals. */
#include "mesh/soup/soup_build.h"

#define SAH_MAX_BINS 16u

/* Adding this absorbs any denormal, and its square is not one. */
#define SAH_MIN_LENGTH 0x1p-60f

/* An fh_bvh_item's bounds in lanes. */
typedef struct sah_bounds {
    fh_f4 min, negated_max;
} sah_bounds;

/* Maps doubled centres to bins. */
typedef struct sah_binning {
    fh_f4 start, scale; /* the scale is 0 on an axis that cannot be cut */
    uint32_t bin_count;
} sah_binning;

/* The bins of one number on all three axes. */
typedef struct sah_bin {
    sah_bounds bounds[3];
    float count[4];
} sah_bin;

typedef struct sah_cut {
    uint32_t axis;
    uint32_t bin; /* those before this one go to the first part; 0 if there is no cut */
} sah_cut;

FH_INLINE fh_f8 load_bvh_item(const fh_bvh_item *item) {
    fh_f8 lanes;
    memcpy(&lanes, item, sizeof lanes);
    return lanes;
}

FH_INLINE void store_bvh_item(fh_bvh_item *item, fh_f8 lanes) {
    memcpy(item, &lanes, sizeof lanes);
}

/* The spare lanes are 0, and a merge leaves them so. An index read as a float would be a denormal,
 * which is slow. */
FH_INLINE sah_bounds sah_empty(void) {
    const fh_f4 inverted = fh_f4_set(FLT_MAX, FLT_MAX, FLT_MAX, 0.0f);
    return (sah_bounds){inverted, inverted};
}

FH_INLINE sah_bounds sah_merge(sah_bounds a, sah_bounds b) {
    return (sah_bounds){fh_f4_min(a.min, b.min), fh_f4_min(a.negated_max, b.negated_max)};
}

/* The minimum clears the item's index from the spare lane. */
FH_INLINE sah_bounds sah_bounds_of(const fh_bvh_item *item) {
    sah_bounds own;
    memcpy(&own.min, item->min, sizeof own.min);
    memcpy(&own.negated_max, item->negated_max, sizeof own.negated_max);
    return (sah_bounds){fh_f4_min(own.min, sah_empty().min), own.negated_max};
}

FH_INLINE fh_f4 sah_doubled_centre(sah_bounds bounds) {
    return fh_f4_sub(bounds.min, bounds.negated_max);
}

FH_INLINE sah_binning sah_choose_binning(const fh_bvh_item *items, uint32_t count) {
    fh_f4 low = sah_doubled_centre(sah_bounds_of(&items[0]));
    fh_f4 high = low;
    for (uint32_t i = 1; i < count; i++) {
        low = fh_f4_min(low, sah_doubled_centre(sah_bounds_of(&items[i])));
        high = fh_f4_max(high, sah_doubled_centre(sah_bounds_of(&items[i])));
    }
    const uint32_t bin_count = count < 4 * SAH_MAX_BINS ? 4 + count / 6 : SAH_MAX_BINS;
    const fh_f4 least = fh_f4_splat(SAH_MIN_LENGTH);
    const fh_f4 length = fh_f4_max(fh_f4_sub(high, low), least);
    const fh_f4 scale = fh_f4_div(fh_f4_splat((float)bin_count - 0.01f), length);
    return (sah_binning){low, fh_f4_if_less(least, length, scale, fh_f4_splat(0.0f)), bin_count};
}

/* On each axis, the integer part is the bin. */
FH_INLINE fh_f4 sah_bin_coordinates(const sah_binning *binning, sah_bounds bounds) {
    return fh_f4_mul(fh_f4_sub(sah_doubled_centre(bounds), binning->start), binning->scale);
}

FH_INLINE void sah_fill_bins(const sah_binning *binning, const fh_bvh_item *items, uint32_t count,
                             sah_bin bins[SAH_MAX_BINS]) {
    FH_ASSERT(binning->bin_count <= SAH_MAX_BINS);
    for (uint32_t i = 0; i < binning->bin_count; i++) {
        bins[i].bounds[0] = bins[i].bounds[1] = bins[i].bounds[2] = sah_empty();
        fh_f4_store(bins[i].count, fh_f4_splat(0.0f));
    }
    for (uint32_t i = 0; i < count; i++) {
        const sah_bounds bounds = sah_bounds_of(&items[i]);
        float coordinates[4];
        fh_f4_store(coordinates, sah_bin_coordinates(binning, bounds));
        for (uint32_t axis = 0; axis < 3; axis++) {
            FH_ASSERT(coordinates[axis] >= 0.0f && coordinates[axis] < (float)binning->bin_count);
            sah_bin *bin = &bins[(int32_t)coordinates[axis]];
            bin->bounds[axis] = sah_merge(bin->bounds[axis], bounds);
            bin->count[axis] += 1.0f;
        }
    }
}

FH_INLINE void sah_add_bin(sah_bin *part, const sah_bin *bin) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        part->bounds[axis] = sah_merge(part->bounds[axis], bin->bounds[axis]);
    }
    fh_f4_store(part->count, fh_f4_add(fh_f4_load(part->count), fh_f4_load(bin->count)));
}

/* Area times count, by axis. Queries test quads two at a time, so the count is rounded up to even.
 */
FH_INLINE fh_f4 sah_costs(const sah_bin *part) {
    const fh_f4 rounds_to_even = fh_f4_splat(0x1p24f);
    const fh_f4 count = fh_f4_add(fh_f4_load(part->count), fh_f4_splat(0.5f));
    fh_f4 lengths[4];
    for (uint32_t axis = 0; axis < 3; axis++) {
        const fh_f4 negated = fh_f4_add(part->bounds[axis].min, part->bounds[axis].negated_max);
        lengths[axis] = fh_f4_sub(fh_f4_splat(SAH_MIN_LENGTH), negated);
    }
    lengths[3] = fh_f4_splat(INFINITY);
    fh_f4_transpose(lengths);
    const fh_f4 area = fh_f4_add(fh_f4_mul(lengths[0], fh_f4_add(lengths[1], lengths[2])),
                                 fh_f4_mul(lengths[1], lengths[2]));
    return fh_f4_mul(area, fh_f4_sub(fh_f4_add(count, rounds_to_even), rounds_to_even));
}

/* On an axis that can be cut, the first and last bins hold something, so no part is empty. On any
 * other, and in the spare lane, an empty part's cost is NaN, which is never the least. */
FH_INLINE sah_cut sah_cheapest_cut(const sah_bin *bins, uint32_t bin_count) {
    /* Sweep down for the cost of each second part. */
    fh_f4 cost_from[SAH_MAX_BINS];
    sah_bin part = bins[bin_count - 1];
    for (uint32_t i = bin_count - 1; i > 0; i--) {
        cost_from[i] = sah_costs(&part);
        sah_add_bin(&part, &bins[i - 1]);
    }

    /* Sweep up for each axis's cheapest cut. */
    fh_f4 least = fh_f4_splat(FLT_MAX);
    fh_f4 best_bins = fh_f4_splat(0.0f);
    part = bins[0];
    for (uint32_t i = 1; i < bin_count; i++) {
        const fh_f4 cost = fh_f4_add(sah_costs(&part), cost_from[i]);
        best_bins = fh_f4_if_less(cost, least, fh_f4_splat((float)i), best_bins);
        least = fh_f4_if_less(cost, least, cost, least);
        sah_add_bin(&part, &bins[i]);
    }

    /* Take the cheapest axis. */
    const fh_f4 of_two = fh_f4_min(least, fh_f4_next(least));
    const uint32_t axis =
        fh_lowest_bit(fh_f4_less_equal(least, fh_f4_min(of_two, fh_f4_opposite(of_two))));
    float by_axis[4];
    fh_f4_store(by_axis, best_bins);
    return (sah_cut){axis, (uint32_t)by_axis[axis]};
}

/* Returns the size of the first part. It swaps every item, wherever that belongs, because a branch
 * here could not be predicted. */
FH_INLINE uint32_t sah_partition(const sah_binning *binning, sah_cut cut, fh_bvh_item *items,
                                 uint32_t count) {
    const fh_f4 border = fh_f4_splat((float)cut.bin);
    uint32_t before = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t axes_before =
            fh_f4_less(sah_bin_coordinates(binning, sah_bounds_of(&items[i])), border);
        const fh_f8 item = load_bvh_item(&items[i]);
        store_bvh_item(&items[i], load_bvh_item(&items[before]));
        store_bvh_item(&items[before], item);
        before += axes_before >> cut.axis & 1u;
    }
    return before;
}

FH_INLINE void sah_merge_bins(const sah_bin *first, const sah_bin *end, uint32_t axis,
                              fh_bvh_item *bounds) {
    sah_bounds all = sah_empty();
    for (; first != end; first++) {
        all = sah_merge(all, first->bounds[axis]);
    }
    memcpy(bounds, &all, sizeof *bounds);
}

void FH_KERNEL(fh_bvh_split)(fh_bvh_item *items, const fh_bvh_range *range, fh_bvh_range parts[2]) {
    FH_ASSERT(range->count >= 2);
    fh_bvh_item *own = items + range->first;
    const sah_binning binning = sah_choose_binning(own, range->count);
    sah_bin bins[SAH_MAX_BINS];
    sah_fill_bins(&binning, own, range->count, bins);
    const sah_cut cut = sah_cheapest_cut(bins, binning.bin_count);
    if (cut.bin == 0) {
        fh_bvh_split_middle(items, range, parts);
        return;
    }
    sah_merge_bins(bins, bins + cut.bin, cut.axis, &parts[0].bounds);
    sah_merge_bins(bins + cut.bin, bins + binning.bin_count, cut.axis, &parts[1].bounds);
    parts[0].first = range->first;
    parts[0].count = sah_partition(&binning, cut, own, range->count);
    parts[1].first = range->first + parts[0].count;
    parts[1].count = range->count - parts[0].count;
    FH_ASSERT(parts[0].count > 0 && parts[1].count > 0);
}

FH_INLINE double sah_merged_area(fh_f8 a, fh_f8 b) {
    fh_bvh_item merged;
    store_bvh_item(&merged, fh_f8_min(a, b));
    return fh_bvh_area(&merged);
}

/* There are only three ways to do this, so each is tried. Of three items, the one that is left
 * alone is named twice. */
void FH_KERNEL(fh_bvh_split_few)(fh_bvh_item *items, const fh_bvh_range *range,
                                 fh_bvh_range parts[2]) {
    static const uint8_t orders[2][3][4] = {{{0, 1, 2, 2}, {0, 2, 1, 1}, {1, 2, 0, 0}},
                                            {{0, 1, 2, 3}, {0, 2, 1, 3}, {1, 2, 0, 3}}};
    FH_ASSERT(range->count == 3 || range->count == 4);
    fh_bvh_item *own = items + range->first;
    const uint32_t last = range->count - 1;
    const fh_f8 loaded[4] = {load_bvh_item(&own[0]), load_bvh_item(&own[1]), load_bvh_item(&own[2]),
                             load_bvh_item(&own[last])};
    double cost[3];
    for (uint32_t way = 0; way < 3; way++) {
        const uint8_t *order = orders[last - 2][way];
        cost[way] = sah_merged_area(loaded[order[0]], loaded[order[1]]) +
                    sah_merged_area(loaded[order[2]], loaded[order[3]]);
    }
    const uint32_t cheapest =
        cost[2] < fh_min(cost[0], cost[1]) ? 2u : (uint32_t)(cost[1] < cost[0]);

    const uint8_t *order = orders[last - 2][cheapest];
    store_bvh_item(&own[last], loaded[order[3]]);
    for (uint32_t i = 0; i < 3; i++) {
        store_bvh_item(&own[i], loaded[order[i]]);
    }
    store_bvh_item(&parts[0].bounds, fh_f8_min(loaded[order[0]], loaded[order[1]]));
    store_bvh_item(&parts[1].bounds, fh_f8_min(loaded[order[2]], loaded[order[3]]));
    parts[0].first = range->first;
    parts[0].count = 2;
    parts[1].first = range->first + 2;
    parts[1].count = range->count - 2;
}
