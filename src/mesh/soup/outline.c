#include "mesh/soup/outline.h"

#include "base/lanes.h"

/* The rim and the diagonal: a folded pair reaches past its rim. */
#define EDGE_COUNT 5
static const uint8_t edge_ends[EDGE_COUNT][2] = {{0, 1}, {1, 2}, {2, 3}, {3, 0}, {0, 2}};

double fh_outline_area(const fh_outline *outline) {
    const double *x = outline->x;
    const double *z = outline->z;
    const double first = (x[2] - x[0]) * (z[1] - z[0]) - (z[2] - z[0]) * (x[1] - x[0]);
    const double second = (x[2] - x[0]) * (z[3] - z[0]) - (z[2] - z[0]) * (x[3] - x[0]);
    return 0.5 * (fabs(first) + fabs(second));
}

fh_interval fh_outline_slice(const fh_outline *outline, double low, double high) {
    fh_interval reach = {DBL_MAX, -DBL_MAX};
    for (uint32_t edge = 0; edge < EDGE_COUNT; edge++) {
        const uint32_t from = edge_ends[edge][0];
        const uint32_t to = edge_ends[edge][1];
        const double start = outline->z[from];
        const double end = outline->z[to];
        if (fh_max(start, end) < low || fh_min(start, end) > high) {
            continue;
        }
        /* A level edge gives only its start here; its end starts the next edge. */
        const double slope =
            start == end ? 0.0 : (outline->x[to] - outline->x[from]) / (end - start);
        const double first = outline->x[from] + slope * (fh_clamp(start, low, high) - start);
        const double last = outline->x[from] + slope * (fh_clamp(end, low, high) - start);
        reach.min = fh_min(reach.min, fh_min(first, last));
        reach.max = fh_max(reach.max, fh_max(first, last));
    }
    return reach;
}

/* An outline's range, in steps across the cell, in each of the octagon's four directions. */
typedef struct ranges {
    fh_d4 low, high;
} ranges;

/* A query rounds x and z down before it adds them. The halves here and in the blur widen the sum by
 * a step downward, and the difference by a step upward. */
static ranges ranges_of(const fh_outline *outline, double blur) {
    const double steps = FH_PLAN_STEPS;
    const fh_d4 of_x = fh_d4_set(steps, 0.0, steps, steps);
    const fh_d4 of_z = fh_d4_set(0.0, steps, steps, -steps);
    const fh_d4 offset = fh_d4_set(0.0, 0.0, -0.5, steps - 0.5);
    const fh_d4 room = fh_d4_add(fh_d4_splat(2.0 * blur * steps), fh_d4_set(0.0, 0.0, 0.5, 0.5));
    ranges r = {fh_d4_splat(DBL_MAX), fh_d4_splat(-DBL_MAX)};
    for (uint32_t corner = 0; corner < 4; corner++) {
        const fh_d4 at = fh_d4_add(fh_d4_mul(of_x, fh_d4_splat(outline->x[corner])),
                                   fh_d4_mul(of_z, fh_d4_splat(outline->z[corner])));
        r = (ranges){fh_d4_min(r.low, at), fh_d4_max(r.high, at)};
    }
    return (ranges){fh_d4_add(r.low, fh_d4_sub(offset, room)),
                    fh_d4_add(r.high, fh_d4_add(offset, room))};
}

static uint32_t to_bytes(fh_d4 steps, fh_d4 last) {
    double within[4];
    fh_d4_store(within, fh_d4_min(fh_d4_max(steps, fh_d4_splat(0.0)), last));
    return (uint32_t)(int32_t)within[0] | (uint32_t)(int32_t)within[1] << 8 |
           (uint32_t)(int32_t)within[2] << 16 | (uint32_t)(int32_t)within[3] << 24;
}

bool fh_outline_octagon(const fh_outline *outline, double blur, uint32_t *lows, uint32_t *widths) {
    const double side = FH_PLAN_STEPS - 1;
    const fh_d4 last = fh_d4_set(side, side, 2.0 * side, 2.0 * side);
    const ranges r = ranges_of(outline, blur);
    *lows = to_bytes(r.low, last);
    *widths = to_bytes(r.high, last) - *lows;
    return (fh_d4_less(r.high, fh_d4_splat(0.0)) |
            fh_d4_less(fh_d4_add(last, fh_d4_splat(1.0)), r.low)) == 0;
}
