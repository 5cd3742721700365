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

static uint32_t byte_at(double fraction) {
    return fh_step_at(fraction * 256.0, 256);
}

static bool to_bytes(const double first[4], const double second[4], double blur, uint32_t *bytes) {
    const fh_interval a = fh_interval_of(first, blur);
    const fh_interval b = fh_interval_of(second, blur);
    *bytes = fh_plan_bytes(byte_at(a.min), byte_at(b.min), byte_at(a.max), byte_at(b.max));
    return fh_min(a.max, b.max) >= 0.0 && fh_max(a.min, b.min) <= 1.0;
}

bool fh_outline_octagon(const fh_outline *outline, double blur, uint32_t *square,
                        uint32_t *diamond) {
    double rising[4];
    double falling[4];
    for (uint32_t corner = 0; corner < 4; corner++) {
        rising[corner] = 0.5 * (outline->x[corner] + outline->z[corner]);
        falling[corner] = 0.5 * (outline->x[corner] + 1.0 - outline->z[corner]);
    }
    return to_bytes(outline->x, outline->z, blur, square) &&
           to_bytes(rising, falling, blur, diamond);
}
