/* The binned surface area heuristic (Wald, On fast Construction of SAH-based Bounding Volume
 * Hierarchies, 2007), with an axis in each lane. Nothing is fused, and no length is less than
 * LEAST_LENGTH, so every instruction set builds the same tree, with or without denormals. */
#include "mesh/soup/bvh.h"

#include "base/simd.h"

#define MAX_BINS 16u

/* It absorbs any denormal, and its square is none. */
#define LEAST_LENGTH 0x1p-60f

/* Sorts items by their centres, which are kept doubled. */
typedef struct binning {
    fh_f4 start, per_length; /* per_length is 0 on an axis that cannot be cut */
    uint32_t bins;
} binning;

/* An item's two halves. */
typedef struct sides {
    fh_f4 min, negated_max;
} sides;

/* By axis. */
typedef struct bin {
    sides box[3];
    float count[4];
} bin;

typedef struct cut {
    uint32_t axis, bin; /* bins before this one go to the first part; 0 if there is no cut */
} cut;

FH_INLINE fh_f8 load(const fh_bvh_item *item) {
    fh_f8 lanes;
    memcpy(&lanes, item, sizeof lanes);
    return lanes;
}

FH_INLINE void store(fh_bvh_item *item, fh_f8 lanes) {
    memcpy(item, &lanes, sizeof lanes);
}

/* Its spare lanes are 0, and a merge leaves them so: an index would be slow as a number. */
FH_INLINE sides empty(void) {
    const fh_f4 far = fh_f4_set(FLT_MAX, FLT_MAX, FLT_MAX, 0.0f);
    return (sides){far, far};
}

FH_INLINE sides merge(sides a, sides b) {
    return (sides){fh_f4_min(a.min, b.min), fh_f4_min(a.negated_max, b.negated_max)};
}

FH_INLINE sides sides_of(const fh_bvh_item *item) {
    sides own;
    memcpy(&own.min, item->min, sizeof own.min);
    memcpy(&own.negated_max, item->negated_max, sizeof own.negated_max);
    return (sides){fh_f4_min(own.min, empty().min), own.negated_max};
}

FH_INLINE fh_f4 centre(sides box) {
    return fh_f4_sub(box.min, box.negated_max);
}

FH_INLINE binning binning_for(const fh_bvh_item *items, uint32_t count) {
    fh_f4 low = centre(sides_of(&items[0]));
    fh_f4 high = low;
    for (uint32_t i = 1; i < count; i++) {
        low = fh_f4_min(low, centre(sides_of(&items[i])));
        high = fh_f4_max(high, centre(sides_of(&items[i])));
    }
    const uint32_t bins = count < 4 * MAX_BINS ? 4 + count / 6 : MAX_BINS;
    const fh_f4 least = fh_f4_splat(LEAST_LENGTH);
    const fh_f4 length = fh_f4_max(fh_f4_sub(high, low), least);
    const fh_f4 per_length = fh_f4_div(fh_f4_splat((float)bins - 0.01f), length);
    return (binning){low, fh_f4_if_less(least, length, per_length, fh_f4_splat(0.0f)), bins};
}

/* The whole part is the bin. */
FH_INLINE fh_f4 place_of(const binning *b, sides box) {
    return fh_f4_mul(fh_f4_sub(centre(box), b->start), b->per_length);
}

FH_INLINE void fill_bins(const binning *b, const fh_bvh_item *items, uint32_t count, bin *bins) {
    for (uint32_t i = 0; i < b->bins; i++) {
        bins[i].box[0] = bins[i].box[1] = bins[i].box[2] = empty();
        fh_f4_store(bins[i].count, fh_f4_splat(0.0f));
    }
    for (uint32_t i = 0; i < count; i++) {
        const sides box = sides_of(&items[i]);
        float places[4];
        fh_f4_store(places, place_of(b, box));
        for (uint32_t axis = 0; axis < 3; axis++) {
            bin *own = &bins[(int32_t)places[axis]];
            own->box[axis] = merge(own->box[axis], box);
            own->count[axis] += 1.0f;
        }
    }
}

FH_INLINE void take_in(bin *all, const bin *another) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        all->box[axis] = merge(all->box[axis], another->box[axis]);
    }
    fh_f4_store(all->count, fh_f4_add(fh_f4_load(all->count), fh_f4_load(another->count)));
}

/* Area times count. Pairs are tested two at a time, so an odd one costs as much as two. */
FH_INLINE fh_f4 costs_of(const bin *part) {
    const fh_f4 rounds_to_even = fh_f4_splat(0x1p24f);
    const fh_f4 count = fh_f4_add(fh_f4_load(part->count), fh_f4_splat(0.5f));
    fh_f4 lengths[4];
    for (uint32_t axis = 0; axis < 3; axis++) {
        const fh_f4 negated = fh_f4_add(part->box[axis].min, part->box[axis].negated_max);
        lengths[axis] = fh_f4_sub(fh_f4_splat(LEAST_LENGTH), negated);
    }
    lengths[3] = fh_f4_splat(INFINITY);
    fh_f4_transpose(lengths);
    const fh_f4 area = fh_f4_add(fh_f4_mul(lengths[0], fh_f4_add(lengths[1], lengths[2])),
                                 fh_f4_mul(lengths[1], lengths[2]));
    return fh_f4_mul(area, fh_f4_sub(fh_f4_add(count, rounds_to_even), rounds_to_even));
}

/* On an axis that can be cut, the first and last bins hold something, so no part is empty. On any
 * other, and in the spare lane, an empty part's cost is NaN, which is never the least. */
FH_INLINE cut find_cut(const bin *bins, uint32_t count) {
    fh_f4 cost_after[MAX_BINS];
    bin part = bins[count - 1];
    for (uint32_t i = count - 1; i > 0; i--) {
        cost_after[i] = costs_of(&part);
        take_in(&part, &bins[i - 1]);
    }
    fh_f4 least = fh_f4_splat(FLT_MAX);
    fh_f4 where = fh_f4_splat(0.0f);
    part = bins[0];
    for (uint32_t i = 1; i < count; i++) {
        const fh_f4 cost = fh_f4_add(costs_of(&part), cost_after[i]);
        where = fh_f4_if_less(cost, least, fh_f4_splat((float)i), where);
        least = fh_f4_if_less(cost, least, cost, least);
        take_in(&part, &bins[i]);
    }
    const fh_f4 near = fh_f4_min(least, fh_f4_next(least));
    const uint32_t axis =
        fh_lowest_bit(fh_f4_less_equal(least, fh_f4_min(near, fh_f4_opposite(near))));
    float places[4];
    fh_f4_store(places, where);
    return (cut){axis, (uint32_t)places[axis]};
}

/* Swaps every item, wherever it belongs, because a branch here could not be predicted. */
FH_INLINE uint32_t partition(const binning *b, cut at, fh_bvh_item *items, uint32_t count) {
    const fh_f4 border = fh_f4_splat((float)at.bin);
    uint32_t before = 0;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t axes = fh_f4_less(place_of(b, sides_of(&items[i])), border);
        const fh_f8 item = load(&items[i]);
        store(&items[i], load(&items[before]));
        store(&items[before], item);
        before += axes >> at.axis & 1u;
    }
    return before;
}

FH_INLINE void merge_bins(const bin *first, const bin *end, uint32_t axis, fh_bvh_item *box) {
    sides all = empty();
    for (; first != end; first++) {
        all = merge(all, first->box[axis]);
    }
    memcpy(box, &all, sizeof *box);
}

void FH_KERNEL(fh_bvh_split)(fh_bvh_item *items, const fh_bvh_span *span, fh_bvh_span parts[2]) {
    fh_bvh_item *own = items + span->first;
    const binning b = binning_for(own, span->count);
    bin bins[MAX_BINS];
    fill_bins(&b, own, span->count, bins);
    const cut best = find_cut(bins, b.bins);
    if (best.bin == 0) {
        fh_bvh_halve(items, span, parts);
        return;
    }
    merge_bins(bins, bins + best.bin, best.axis, &parts[0].box);
    merge_bins(bins + best.bin, bins + b.bins, best.axis, &parts[1].box);
    parts[0].first = span->first;
    parts[0].count = partition(&b, best, own, span->count);
    parts[1].first = span->first + parts[0].count;
    parts[1].count = span->count - parts[0].count;
}

FH_INLINE double cost_of(fh_f8 box) {
    fh_bvh_item item;
    store(&item, box);
    return fh_bvh_area(&item);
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
        cost[way] = cost_of(fh_f8_min(boxes[order[0]], boxes[order[1]])) +
                    cost_of(fh_f8_min(boxes[order[2]], boxes[order[3]]));
    }
    const uint32_t cheapest =
        cost[2] < fh_min(cost[0], cost[1]) ? 2u : (uint32_t)(cost[1] < cost[0]);
    const uint8_t *order = orders[last - 2][cheapest];
    store(&own[last], boxes[order[3]]);
    for (uint32_t i = 0; i < 3; i++) {
        store(&own[i], boxes[order[i]]);
    }
    store(&parts[0].box, fh_f8_min(boxes[order[0]], boxes[order[1]]));
    store(&parts[1].box, fh_f8_min(boxes[order[2]], boxes[order[3]]));
    parts[0].first = span->first;
    parts[0].count = 2;
    parts[1].first = span->first + 2;
    parts[1].count = span->count - 2;
}
