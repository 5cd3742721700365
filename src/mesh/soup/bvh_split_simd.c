/* The binned surface area heuristic (Wald, On fast Construction of SAH-based Bounding Volume
 * Hierarchies, 2007). Lanes only take minima, so every instruction set builds the same tree. */
#include "mesh/soup/bvh.h"

#include "base/lanes.h"

#define MAX_BINS 16u

/* Sorts items by their centres, which are kept doubled and in double precision. */
typedef struct binning {
    double start[3], per_length[3];
    uint32_t bins;
} binning;

typedef struct bins {
    fh_f8 box[MAX_BINS];
    uint32_t count[MAX_BINS];
} bins;

typedef struct cut {
    double cost;
    uint32_t axis, bin; /* bins before this one go to the first part */
} cut;

FH_INLINE fh_f8 load(const fh_bvh_item *item) {
    fh_f8 lanes;
    memcpy(&lanes, item, sizeof lanes);
    return lanes;
}

FH_INLINE fh_bvh_item unload(fh_f8 lanes) {
    fh_bvh_item item;
    memcpy(&item, &lanes, sizeof item);
    return item;
}

FH_INLINE double centre(const fh_bvh_item *item, uint32_t axis) {
    return (double)item->min[axis] - (double)item->negated_max[axis];
}

static binning binning_for(const fh_bvh_item *items, uint32_t count) {
    fh_dvec low = {DBL_MAX, DBL_MAX, DBL_MAX};
    fh_dvec high = fh_negate(low);
    for (uint32_t i = 0; i < count; i++) {
        const fh_dvec at = {centre(&items[i], 0), centre(&items[i], 1), centre(&items[i], 2)};
        low = fh_min3(low, at);
        high = fh_max3(high, at);
    }
    binning b = {{low.x, low.y, low.z}, {0.0}, count < 4 * MAX_BINS ? 4 + count / 6 : MAX_BINS};
    for (uint32_t axis = 0; axis < 3; axis++) {
        const double length = fh_component(high, axis) - b.start[axis];
        b.per_length[axis] = length > 0.0 ? ((double)b.bins - 0.01) / length : 0.0;
    }
    return b;
}

FH_INLINE uint32_t bin_of(const binning *b, const fh_bvh_item *item, uint32_t axis) {
    return (uint32_t)(int32_t)((centre(item, axis) - b->start[axis]) * b->per_length[axis]);
}

static void fill_bins(const binning *b, const fh_bvh_item *items, uint32_t count, bins by_axis[3]) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        for (uint32_t bin = 0; bin < b->bins; bin++) {
            by_axis[axis].box[bin] = fh_f8_splat(FLT_MAX);
            by_axis[axis].count[bin] = 0;
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        for (uint32_t axis = 0; axis < 3; axis++) {
            const uint32_t bin = bin_of(b, &items[i], axis);
            by_axis[axis].box[bin] = fh_f8_min(by_axis[axis].box[bin], load(&items[i]));
            by_axis[axis].count[bin]++;
        }
    }
}

/* Pairs are tested two at a time, so an odd one costs as much as two. */
FH_INLINE double cost_of(fh_f8 box, uint32_t count) {
    const fh_bvh_item sides = unload(box);
    const uint32_t couples = (count + 1) / 2;
    return fh_bvh_area(&sides) * (double)couples;
}

/* On an axis with any length the first and last bins hold something, so no part is empty. */
static void find_cut(const bins *along, uint32_t bin_count, uint32_t axis, cut *best) {
    double cost_after[MAX_BINS];
    fh_f8 box = fh_f8_splat(FLT_MAX);
    uint32_t count = 0;
    for (uint32_t bin = bin_count - 1; bin > 0; bin--) {
        box = fh_f8_min(box, along->box[bin]);
        count += along->count[bin];
        cost_after[bin] = cost_of(box, count);
    }
    box = fh_f8_splat(FLT_MAX);
    count = 0;
    for (uint32_t bin = 1; bin < bin_count; bin++) {
        box = fh_f8_min(box, along->box[bin - 1]);
        count += along->count[bin - 1];
        const double cost = cost_of(box, count) + cost_after[bin];
        if (cost < best->cost) {
            *best = (cut){cost, axis, bin};
        }
    }
}

/* Swaps every item, wherever it belongs, because a branch here could not be predicted. */
static uint32_t partition(const binning *b, cut at, fh_bvh_item *items, uint32_t count) {
    uint32_t before = 0;
    for (uint32_t i = 0; i < count; i++) {
        const fh_bvh_item item = items[i];
        const uint32_t goes_before = bin_of(b, &items[i], at.axis) < at.bin;
        items[i] = items[before];
        items[before] = item;
        before += goes_before;
    }
    return before;
}

static fh_bvh_item merge_bins(const bins *along, uint32_t first, uint32_t end) {
    fh_f8 box = fh_f8_splat(FLT_MAX);
    for (uint32_t bin = first; bin < end; bin++) {
        box = fh_f8_min(box, along->box[bin]);
    }
    return unload(box);
}

void FH_KERNEL(fh_bvh_split)(fh_bvh_item *items, const fh_bvh_span *span, fh_bvh_span parts[2]) {
    fh_bvh_item *own = items + span->first;
    const binning b = binning_for(own, span->count);
    bins by_axis[3];
    fill_bins(&b, own, span->count, by_axis);
    cut best = {DBL_MAX, 0, 0};
    for (uint32_t axis = 0; axis < 3; axis++) {
        if (b.per_length[axis] > 0.0) {
            find_cut(&by_axis[axis], b.bins, axis, &best);
        }
    }
    if (best.bin == 0) {
        fh_bvh_halve(items, span, parts);
        return;
    }
    const uint32_t before = partition(&b, best, own, span->count);
    parts[0] = (fh_bvh_span){merge_bins(&by_axis[best.axis], 0, best.bin), span->first, before};
    parts[1] = (fh_bvh_span){merge_bins(&by_axis[best.axis], best.bin, b.bins),
                             span->first + before, span->count - before};
}

/* Of three items, the last stands in for a fourth. */
void FH_KERNEL(fh_bvh_split_few)(fh_bvh_item *items, const fh_bvh_span *span,
                                 fh_bvh_span parts[2]) {
    static const uint8_t orders[2][3][4] = {{{0, 1, 2, 2}, {0, 2, 1, 1}, {1, 2, 0, 0}},
                                            {{0, 1, 2, 3}, {0, 2, 1, 3}, {1, 2, 0, 3}}};
    fh_bvh_item *own = items + span->first;
    const uint32_t last = span->count - 1;
    const fh_f8 boxes[4] = {load(&own[0]), load(&own[1]), load(&own[2]), load(&own[last])};
    double cost[3];
    for (uint32_t way = 0; way < 3; way++) {
        const uint8_t *order = orders[last - 2][way];
        cost[way] = cost_of(fh_f8_min(boxes[order[0]], boxes[order[1]]), 2) +
                    cost_of(fh_f8_min(boxes[order[2]], boxes[order[3]]), 2);
    }
    const uint32_t cheapest =
        cost[2] < fh_min(cost[0], cost[1]) ? 2u : (uint32_t)(cost[1] < cost[0]);
    const uint8_t *order = orders[last - 2][cheapest];
    own[last] = unload(boxes[order[3]]);
    for (uint32_t i = 0; i < 3; i++) {
        own[i] = unload(boxes[order[i]]);
    }
    parts[0] = (fh_bvh_span){unload(fh_f8_min(boxes[order[0]], boxes[order[1]])), span->first, 2};
    parts[1] = (fh_bvh_span){unload(fh_f8_min(boxes[order[2]], boxes[order[3]])), span->first + 2,
                             span->count - 2};
}
