/* The range of the part of a triangle that is over one cell of the plan. That part's corners are
 * the ends of its edges, clipped to the cell, and the corners of the cell that it covers. */
#ifndef FH_MESH_SOUP_CLIP_H
#define FH_MESH_SOUP_CLIP_H

#include "base/simd.h"
#include "mesh/soup/outline.h"

/* Keeps a divisor from 0. No difference of places in a window is nearly as small. */
#define FH_LEAST_DIVISOR 0x1p-400

/* x, z, x + z, x - z and the height. */
#define FH_DIRECTIONS 5u

typedef struct fh_four_points {
    fh_d4 x, z, y;
} fh_four_points;

/* The range of some points in each direction, lane by lane. */
typedef struct fh_ranges {
    fh_d4 low[FH_DIRECTIONS], high[FH_DIRECTIONS];
} fh_ranges;

/* A pair in a window whose 0..1 is the cell. */
typedef struct fh_clipped {
    fh_outline outline;
    const float *heights;
    double blur;
} fh_clipped;

FH_INLINE fh_four_points fh_clipped_corners(const fh_clipped *quad, uint32_t a, uint32_t b,
                                            uint32_t c, uint32_t d) {
    const double *x = quad->outline.x;
    const double *z = quad->outline.z;
    const float *y = quad->heights;
    return (fh_four_points){fh_d4_set(x[a], x[b], x[c], x[d]), fh_d4_set(z[a], z[b], z[c], z[d]),
                            fh_d4_set(y[a], y[b], y[c], y[d])};
}

FH_INLINE fh_ranges fh_ranges_of(fh_four_points p) {
    const fh_d4 sum = fh_d4_add(p.x, p.z);
    const fh_d4 difference = fh_d4_sub(p.x, p.z);
    return (fh_ranges){{p.x, p.z, sum, difference, p.y}, {p.x, p.z, sum, difference, p.y}};
}

FH_INLINE fh_ranges fh_no_ranges(void) {
    const fh_d4 low = fh_d4_splat(FLT_MAX);
    const fh_d4 high = fh_d4_splat(-FLT_MAX);
    return (fh_ranges){{low, low, low, low, low}, {high, high, high, high, high}};
}

/* Takes in the points of the lanes where `out` is not positive. */
FH_INLINE void fh_take_in(fh_ranges *all, fh_four_points p, fh_d4 out) {
    const fh_d4 zero = fh_d4_splat(0.0);
    const fh_d4 away = fh_d4_if_less(zero, out, fh_d4_splat(0.25 * DBL_MAX), zero);
    const fh_ranges own = fh_ranges_of(p);
    for (uint32_t i = 0; i < FH_DIRECTIONS; i++) {
        all->low[i] = fh_d4_min(all->low[i], fh_d4_add(own.low[i], away));
        all->high[i] = fh_d4_max(all->high[i], fh_d4_sub(own.high[i], away));
    }
}

/* What rounding loses of a triangle is within a blur of where it is cut, and a query may be another
 * blur outside of the cell. */
FH_INLINE fh_interval fh_cell_sides(const fh_clipped *quad) {
    return (fh_interval){-2.0 * quad->blur, 1.0 + 2.0 * quad->blur};
}

/* Narrows the parts of some edges to where one coordinate is in the cell. */
FH_INLINE void fh_clip_edges(fh_d4 start, fh_d4 run, fh_interval cell, fh_d4 *enter, fh_d4 *leave) {
    const fh_d4 per_run =
        fh_d4_div(fh_d4_splat(1.0), fh_d4_add(run, fh_d4_splat(FH_LEAST_DIVISOR)));
    const fh_d4 low = fh_d4_mul(fh_d4_sub(fh_d4_splat(cell.min), start), per_run);
    const fh_d4 high = fh_d4_mul(fh_d4_sub(fh_d4_splat(cell.max), start), per_run);
    *enter = fh_d4_max(*enter, fh_d4_min(low, high));
    *leave = fh_d4_min(*leave, fh_d4_max(low, high));
}

FH_INLINE fh_four_points fh_along_edges(fh_four_points starts, fh_four_points runs, fh_d4 part) {
    return (fh_four_points){fh_d4_add(starts.x, fh_d4_mul(runs.x, part)),
                            fh_d4_add(starts.z, fh_d4_mul(runs.z, part)),
                            fh_d4_add(starts.y, fh_d4_mul(runs.y, part))};
}

/* Liang and Barsky, "A New Concept and Method for Line Clipping" (1984). */
FH_INLINE void fh_take_in_edges(fh_ranges *all, const fh_clipped *quad, const uint32_t c[3]) {
    const fh_four_points starts = fh_clipped_corners(quad, c[0], c[1], c[2], c[0]);
    const fh_four_points ends = fh_clipped_corners(quad, c[1], c[2], c[0], c[1]);
    const fh_four_points runs = {fh_d4_sub(ends.x, starts.x), fh_d4_sub(ends.z, starts.z),
                                 fh_d4_sub(ends.y, starts.y)};
    fh_d4 enter = fh_d4_splat(0.0);
    fh_d4 leave = fh_d4_splat(1.0);
    fh_clip_edges(starts.x, runs.x, fh_cell_sides(quad), &enter, &leave);
    fh_clip_edges(starts.z, runs.z, fh_cell_sides(quad), &enter, &leave);
    fh_take_in(all, fh_along_edges(starts, runs, enter), fh_d4_sub(enter, leave));
    fh_take_in(all, fh_along_edges(starts, runs, leave), fh_d4_sub(enter, leave));
}

/* A corner counts if it is outside by less than the blur, since rounding may have lost an edge that
 * passes so near. */
FH_INLINE void fh_take_in_covered(fh_ranges *all, const fh_clipped *quad, const uint32_t c[3]) {
    const fh_interval cell = fh_cell_sides(quad);
    const fh_d4 cell_x = fh_d4_set(cell.min, cell.max, cell.min, cell.max);
    const fh_d4 cell_z = fh_d4_set(cell.min, cell.min, cell.max, cell.max);
    const double area = fh_outline_area(&quad->outline, c[1], c[2]);
    const double base = quad->heights[c[0]];
    fh_d4 out = fh_d4_splat(-1.0);
    fh_d4 rise = fh_d4_splat(0.0);
    for (uint32_t i = 0; i < 3; i++) {
        const double x = quad->outline.x[c[(i + 1) % 3]];
        const double z = quad->outline.z[c[(i + 1) % 3]];
        const double dx = quad->outline.x[c[(i + 2) % 3]] - x;
        const double dz = quad->outline.z[c[(i + 2) % 3]] - z;
        const fh_d4 side = fh_d4_sub(fh_d4_mul(fh_d4_splat(dx), fh_d4_sub(cell_z, fh_d4_splat(z))),
                                     fh_d4_mul(fh_d4_splat(dz), fh_d4_sub(cell_x, fh_d4_splat(x))));
        const fh_d4 weight = fh_d4_times_sign(side, fh_d4_splat(area));
        out = fh_d4_max(out, fh_d4_sub(fh_d4_splat(-quad->blur * (fabs(dx) + fabs(dz))), weight));
        rise = fh_d4_add(rise, fh_d4_mul(weight, fh_d4_splat((double)quad->heights[c[i]] - base)));
    }
    const fh_d4 per_area = fh_d4_splat(1.0 / (fabs(area) + FH_LEAST_DIVISOR));
    const fh_d4 heights = fh_d4_add(fh_d4_splat(base), fh_d4_mul(rise, per_area));
    fh_take_in(all, (fh_four_points){cell_x, cell_z, heights}, out);
}

FH_INLINE void fh_take_in_half(fh_ranges *all, const fh_clipped *quad, uint32_t half) {
    const uint32_t corners[3] = {0, 1 + half, 2 + half};
    fh_take_in_edges(all, quad, corners);
    fh_take_in_covered(all, quad, corners);
}

#endif
