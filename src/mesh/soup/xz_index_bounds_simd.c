/* Making the entries of one list of the XZ index: for each quad, a quantised 8-DOP, top and bottom
 * round the part of its ground that is over the cell. xz_index.h defines those.
 *
 * Liang and Barsky, A New Concept and Method for Line Clipping, 1984.
 *
 * A quad that lies mostly within the cell is bounded whole. Any other is clipped, a triangle at a
 * time. The clipped polygon is never built: its corners are the ends of the triangle's clipped
 * edges and the corners of the cell that the triangle covers, so it is enough to bound those. All x
 * and z here are through the cell's transform, which makes the cell 0..1. */
#include "base/sort.h"
#include "geometry/crack.h"
#include "mesh/soup/soup_build.h"

/* A quad that sticks out of its cell by less than this many cells is not worth clipping to it. */
#define CLIP_MIN_OVERHANG 0.5

/* Keeps a divisor from 0. No difference of cell coordinates is nearly as small. */
#define CLIP_MIN_DIVISOR 0x1p-400

/* The fraction of a quad's range of heights by which clipping may misjudge one. */
#define CLIP_HEIGHT_ERROR 0x1p-10

/* In quantised steps: covers the rounding of a query's height, and of decoding a top in floats. */
#define QUANTISED_HEIGHT_ERROR 0.02

/* x, z, x + z, x - z and the height. */
#define DOP_DIRECTIONS 5u

typedef struct quad_in_cell {
    fh_projected_quad projected;
    const float *heights; /* of the corners */
    double error;         /* the cell transform's */
} quad_in_cell;

/* The range of some points in each direction, kept apart for each of four lanes. */
typedef struct dop_lanes {
    fh_d4 low[DOP_DIRECTIONS], high[DOP_DIRECTIONS];
} dop_lanes;

/* An entry's bounds before they are quantised. */
typedef struct dop_bounds {
    fh_d4 low, high; /* in x, z, x + z and x - z */
    fh_xz_range heights;
} dop_bounds;

/* Bounding points, four at a time. */

FH_INLINE fh_d4x3 corners_in_cell(const quad_in_cell *quad, uint32_t a, uint32_t b, uint32_t c,
                                  uint32_t d) {
    const double *x = quad->projected.x;
    const float *y = quad->heights;
    const double *z = quad->projected.z;
    return (fh_d4x3){fh_d4_set(x[a], x[b], x[c], x[d]), fh_d4_set(y[a], y[b], y[c], y[d]),
                     fh_d4_set(z[a], z[b], z[c], z[d])};
}

FH_INLINE dop_lanes dop_of_points(fh_d4x3 points) {
    const fh_d4 sum = fh_d4_add(points.x, points.z);
    const fh_d4 difference = fh_d4_sub(points.x, points.z);
    return (dop_lanes){{points.x, points.z, sum, difference, points.y},
                       {points.x, points.z, sum, difference, points.y}};
}

FH_INLINE dop_lanes dop_of_nothing(void) {
    const fh_d4 low = fh_d4_splat(FLT_MAX);
    const fh_d4 high = fh_d4_splat(-FLT_MAX);
    return (dop_lanes){{low, low, low, low, low}, {high, high, high, high, high}};
}

/* Adds the points of the lanes where `outside` is not positive. */
FH_INLINE void dop_add_points(dop_lanes *dop, fh_d4x3 points, fh_d4 outside) {
    const fh_d4 zero = fh_d4_splat(0.0);
    const fh_d4 excluded = fh_d4_if_less(zero, outside, fh_d4_splat(0.25 * DBL_MAX), zero);
    const dop_lanes own = dop_of_points(points);
    for (uint32_t i = 0; i < DOP_DIRECTIONS; i++) {
        dop->low[i] = fh_d4_min(dop->low[i], fh_d4_add(own.low[i], excluded));
        dop->high[i] = fh_d4_max(dop->high[i], fh_d4_sub(own.high[i], excluded));
    }
}

FH_INLINE dop_bounds dop_merge_lanes(const dop_lanes *dop) {
    fh_xz_range all[DOP_DIRECTIONS];
    for (uint32_t i = 0; i < DOP_DIRECTIONS; i++) {
        double low[4];
        double high[4];
        fh_d4_store(low, dop->low[i]);
        fh_d4_store(high, dop->high[i]);
        all[i] = (fh_xz_range){fh_xz_range_of(low).min, fh_xz_range_of(high).max};
    }
    return (dop_bounds){fh_d4_set(all[0].min, all[1].min, all[2].min, all[3].min),
                        fh_d4_set(all[0].max, all[1].max, all[2].max, all[3].max), all[4]};
}

/* Clipping a triangle to the cell. */

/* The cell, widened by twice the error. What rounding loses of a triangle is within one error of
 * where it is cut, and a query may be one more outside the cell. */
FH_INLINE fh_xz_range clipping_range(const quad_in_cell *quad) {
    return (fh_xz_range){-2.0 * quad->error, 1.0 + 2.0 * quad->error};
}

/* Narrows the parameters of some edges to where one of their coordinates is in the cell. */
FH_INLINE void clip_edges_on_axis(fh_d4 starts, fh_d4 edges, fh_xz_range cell, fh_d4 *enter,
                                  fh_d4 *leave) {
    const fh_d4 inverse =
        fh_d4_div(fh_d4_splat(1.0), fh_d4_add(edges, fh_d4_splat(CLIP_MIN_DIVISOR)));
    const fh_d4 at_min = fh_d4_mul(fh_d4_sub(fh_d4_splat(cell.min), starts), inverse);
    const fh_d4 at_max = fh_d4_mul(fh_d4_sub(fh_d4_splat(cell.max), starts), inverse);
    *enter = fh_d4_max(*enter, fh_d4_min(at_min, at_max));
    *leave = fh_d4_min(*leave, fh_d4_max(at_min, at_max));
}

/* Adds the ends of a triangle's clipped edges. The fourth lane repeats the first. */
FH_INLINE void dop_add_clipped_edges(dop_lanes *dop, const quad_in_cell *quad,
                                     const uint32_t corners[3]) {
    const fh_d4x3 starts = corners_in_cell(quad, corners[0], corners[1], corners[2], corners[0]);
    const fh_d4x3 ends = corners_in_cell(quad, corners[1], corners[2], corners[0], corners[1]);
    const fh_d4x3 edges = fh_d4x3_sub(ends, starts);
    fh_d4 enter = fh_d4_splat(0.0);
    fh_d4 leave = fh_d4_splat(1.0);
    clip_edges_on_axis(starts.x, edges.x, clipping_range(quad), &enter, &leave);
    clip_edges_on_axis(starts.z, edges.z, clipping_range(quad), &enter, &leave);
    const fh_d4 outside = fh_d4_sub(enter, leave);
    dop_add_points(dop, fh_d4x3_add(starts, fh_d4x3_scale(edges, enter)), outside);
    dop_add_points(dop, fh_d4x3_add(starts, fh_d4x3_scale(edges, leave)), outside);
}

/* Adds the corners of the cell that a triangle covers, at the triangle's heights there. One counts
 * if it is outside by less than the error, since rounding may have lost an edge that passes so
 * near.
 */
FH_INLINE void dop_add_covered_corners(dop_lanes *dop, const quad_in_cell *quad,
                                       const uint32_t corners[3]) {
    const fh_xz_range cell = clipping_range(quad);
    const fh_d4 cell_x = fh_d4_set(cell.min, cell.max, cell.min, cell.max);
    const fh_d4 cell_z = fh_d4_set(cell.min, cell.min, cell.max, cell.max);
    const double area = fh_projected_area(&quad->projected, corners[1], corners[2]);
    const double base = quad->heights[corners[0]];
    fh_d4 outside = fh_d4_splat(-1.0);
    fh_d4 weighted_heights = fh_d4_splat(0.0);
    for (uint32_t i = 0; i < 3; i++) {
        /* The edge that is opposite corner i. */
        const double x = quad->projected.x[corners[(i + 1) % 3]];
        const double z = quad->projected.z[corners[(i + 1) % 3]];
        const double dx = quad->projected.x[corners[(i + 2) % 3]] - x;
        const double dz = quad->projected.z[corners[(i + 2) % 3]] - z;
        const fh_d4 edge_function =
            fh_d4_sub(fh_d4_mul(fh_d4_splat(dx), fh_d4_sub(cell_z, fh_d4_splat(z))),
                      fh_d4_mul(fh_d4_splat(dz), fh_d4_sub(cell_x, fh_d4_splat(x))));
        const fh_d4 inward = fh_d4_times_sign(edge_function, fh_d4_splat(area));
        const fh_d4 least_inward = fh_d4_splat(-quad->error * (fabs(dx) + fabs(dz)));
        const fh_d4 over_base = fh_d4_splat((double)quad->heights[corners[i]] - base);
        outside = fh_d4_max(outside, fh_d4_sub(least_inward, inward));
        weighted_heights = fh_d4_add(weighted_heights, fh_d4_mul(inward, over_base));
    }
    const fh_d4 inverse_area = fh_d4_splat(1.0 / (fabs(area) + CLIP_MIN_DIVISOR));
    const fh_d4 heights = fh_d4_add(fh_d4_splat(base), fh_d4_mul(weighted_heights, inverse_area));
    dop_add_points(dop, (fh_d4x3){cell_x, heights, cell_z}, outside);
}

/* Making an entry. */

FH_INLINE bool triangle_is_ground(const fh_ground_quads *ground, uint32_t slot, uint32_t which) {
    const fh_vec3 normal = ground->normals[2 * (size_t)slot + which];
    return (normal.x != 0.0f) | (normal.y != 0.0f) | (normal.z != 0.0f);
}

FH_INLINE dop_bounds bound_quad_in_cell(const fh_ground_quads *ground,
                                        const fh_cell_transform *transform, uint32_t slot) {
    const fh_quad *stored = &ground->quads[slot];
    const quad_in_cell quad = {fh_project_quad(ground, transform, slot),
                               stored->corners[ground->up_axis], transform->error};
    const bool is_ground[2] = {triangle_is_ground(ground, slot, 0),
                               triangle_is_ground(ground, slot, 1)};

    /* Bound it whole. Corner 0 replaces the opposite vertex of a triangle that is not ground. */
    dop_lanes dop = dop_of_points(corners_in_cell(&quad, 0, is_ground[0], 2, 3u * is_ground[1]));
    const dop_bounds whole = dop_merge_lanes(&dop);
    const uint32_t overhangs = fh_d4_less(whole.low, fh_d4_splat(-CLIP_MIN_OVERHANG)) |
                               fh_d4_less(fh_d4_splat(1.0 + CLIP_MIN_OVERHANG), whole.high);
    const uint32_t x_and_z = 3;
    if ((overhangs & x_and_z) == 0) {
        return whole;
    }

    /* Clip each triangle. */
    double barycentric_error = 0.0;
    dop = dop_of_nothing();
    for (uint32_t which = 0; which < 2; which++) {
        if (is_ground[which]) {
            const uint32_t corners[3] = {0, 1 + which, 2 + which};
            dop_add_clipped_edges(&dop, &quad, corners);
            dop_add_covered_corners(&dop, &quad, corners);
            const float error_bound = fh_float_from_bits(stored->infos[which].attributes);
            barycentric_error = fh_max(barycentric_error, fh_min(error_bound, 1.0));
        }
    }
    dop_bounds part = dop_merge_lanes(&dop);

    /* A query's height is off by the error of its barycentrics, and is rounded, but it stays within
     * the heights of the whole quad. */
    const fh_xz_range limits = whole.heights;
    const double error = (limits.max - limits.min) * (CLIP_HEIGHT_ERROR + 4.0 * barycentric_error) +
                         fh_max(-limits.min, limits.max) * (double)FLT_EPSILON;
    part.heights = (fh_xz_range){fh_max(part.heights.min - error, limits.min),
                                 fh_min(part.heights.max + error, limits.max)};
    return part;
}

FH_INLINE uint32_t pack_dop_steps(fh_d4 steps, fh_d4 last) {
    double clamped[4];
    fh_d4_store(clamped, fh_d4_min(fh_d4_max(steps, fh_d4_splat(0.0)), last));
    return (uint32_t)(int32_t)clamped[0] | (uint32_t)(int32_t)clamped[1] << 8 |
           (uint32_t)(int32_t)clamped[2] << 16 | (uint32_t)(int32_t)clamped[3] << 24;
}

/* Sets the entry's 8-DOP, and returns false if that misses the cell. A query rounds x and z down to
 * steps before it adds them, so the terms of 0.5 here widen the sum by a step downward, and the
 * difference by a step upward. */
FH_INLINE bool quantise_dop(const dop_bounds *bounds, double error, fh_xz_entry *entry) {
    const double steps = FH_XZ_STEPS;
    const fh_d4 last = fh_d4_set(steps - 1.0, steps - 1.0, 2.0 * steps - 2.0, 2.0 * steps - 2.0);
    const fh_d4 offset = fh_d4_set(0.0, 0.0, -0.5, steps - 0.5);
    const fh_d4 margin = fh_d4_add(fh_d4_splat(3.0 * error * steps), fh_d4_set(0.0, 0.0, 0.5, 0.5));
    const fh_d4 low =
        fh_d4_add(fh_d4_mul(bounds->low, fh_d4_splat(steps)), fh_d4_sub(offset, margin));
    const fh_d4 high =
        fh_d4_add(fh_d4_mul(bounds->high, fh_d4_splat(steps)), fh_d4_add(offset, margin));
    entry->lows = pack_dop_steps(low, last);
    entry->widths = pack_dop_steps(high, last) - entry->lows;
    return (fh_d4_less(high, fh_d4_splat(0.0)) |
            fh_d4_less(fh_d4_add(last, fh_d4_splat(1.0)), low)) == 0;
}

/* The top is rounded up. The bottom is rounded to the nearest, as a query's height is. */
FH_INLINE uint32_t quantise_top_and_bottom(const fh_xz_index *index, fh_xz_range heights) {
    const double bottom = heights.min * index->scale[FH_XZ_LANE_HEIGHT] +
                          (index->offset[FH_XZ_LANE_HEIGHT] - FH_XZ_ROUNDER);
    const double top = (heights.max - (double)index->top_base) / (double)index->top_step;
    return fh_xz_round_down(top + (1.0 + QUANTISED_HEIGHT_ERROR), FH_XZ_MAX_HEIGHT + 1) << 16 |
           fh_xz_round_down(bottom + (0.5 + QUANTISED_HEIGHT_ERROR), FH_XZ_MAX_HEIGHT + 1);
}

static inline bool xz_entry_is_higher(const void *a, const void *b, const void *context) {
    (void)context;
    return ((const fh_xz_entry *)a)->heights >> 16 > ((const fh_xz_entry *)b)->heights >> 16;
}

uint32_t FH_KERNEL(fh_make_xz_entries)(const fh_ground_quads *ground, const fh_xz_index *index,
                                       const fh_build_cell *cell, fh_xz_entry *entries) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < cell->count; i++) {
        const dop_bounds bounds = bound_quad_in_cell(ground, &cell->transform, cell->slots[i]);
        entries[count].heights = quantise_top_and_bottom(index, bounds.heights);
        entries[count].scaled_slot = cell->slots[i] * FH_XZ_SLOT_SCALE;

        /* The 8-DOP also holds the points that have the quad as a near miss. */
        const fh_cell_transform *transform = &cell->transform;
        const fh_bounds whole = fh_quad_bounds(&ground->quads[cell->slots[i]]);
        const double crack =
            fh_crack_width_in(&whole) * fh_max(transform->scale[0], transform->scale[1]);
        count += quantise_dop(&bounds, transform->error + crack, &entries[count]);
    }
    fh_xz_entry spare;
    fh_sort((fh_order){sizeof spare, xz_entry_is_higher, NULL}, entries, count, &spare);
    return count;
}
