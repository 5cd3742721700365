#include "mesh/soup/outline.h"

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

/* Adds the byte for one direction, whose values a query gives from 0 to last. */
FH_INLINE bool add_byte(fh_interval steps, uint32_t last, uint32_t shift, uint32_t *lows,
                        uint32_t *widths) {
    const uint32_t low = fh_step_at(steps.min, last + 1);
    *lows |= low << shift;
    *widths |= (fh_step_at(steps.max, last + 1) - low) << shift;
    return steps.max >= 0.0 && steps.min < last + 1;
}

bool fh_outline_octagon(const fh_outline *outline, double blur, uint32_t *lows, uint32_t *widths) {
    const uint32_t last = FH_PLAN_STEPS - 1;
    double steps[4][4];
    for (uint32_t corner = 0; corner < 4; corner++) {
        steps[0][corner] = outline->x[corner] * FH_PLAN_STEPS;
        steps[1][corner] = outline->z[corner] * FH_PLAN_STEPS;
        /* A query rounds x and z down before it adds them. The halves here and in the blur below
         * widen the sum by a step downward, and the difference by a step upward. */
        steps[2][corner] = steps[0][corner] + steps[1][corner] - 0.5;
        steps[3][corner] = steps[0][corner] - steps[1][corner] + last + 0.5;
    }
    const double straight = blur * FH_PLAN_STEPS;
    const double slanted = 2.0 * straight + 0.5;
    *lows = *widths = 0;
    return add_byte(fh_interval_of(steps[0], straight), last, 0, lows, widths) &&
           add_byte(fh_interval_of(steps[1], straight), last, 8, lows, widths) &&
           add_byte(fh_interval_of(steps[2], slanted), 2 * last, 16, lows, widths) &&
           add_byte(fh_interval_of(steps[3], slanted), 2 * last, 24, lows, widths);
}
