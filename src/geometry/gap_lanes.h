/* Closest points of a segment and a triangle (Ericson, Real-Time Collision Detection, 5.1.9 and
 * 5.1.10): the steps that work on an edge in each lane, be they of one triangle or of four. */
#ifndef FH_GEOMETRY_GAP_LANES_H
#define FH_GEOMETRY_GAP_LANES_H

#include "base/simd.h"
#include "geometry/shapes.h"

/* Stands in for a squared length of 0, and leaves a product with its inverse finite. */
#define FH_LEAST_SQUARE 0x1p-700

/* The last lane repeats the first. */
FH_INLINE fh_d4x3 fh_d4x3_of(fh_dvec a, fh_dvec b, fh_dvec c) {
    return (fh_d4x3){fh_d4_set(a.x, b.x, c.x, a.x), fh_d4_set(a.y, b.y, c.y, a.y),
                     fh_d4_set(a.z, b.z, c.z, a.z)};
}

/* part / whole within 0..1, for a whole that may be 0. */
FH_INLINE fh_d4 fh_fraction(fh_d4 part, fh_d4 whole) {
    const fh_d4 within = fh_d4_max(fh_d4_min(part, whole), fh_d4_splat(0.0));
    return fh_d4_div(within, fh_d4_max(whole, fh_d4_splat(DBL_MIN)));
}

/* The same from 1 / whole, which can be found while part is still awaited. */
FH_INLINE fh_d4 fh_fraction_by(fh_d4 part, fh_d4 per_whole) {
    return fh_d4_min(fh_d4_max(fh_d4_mul(part, per_whole), fh_d4_splat(0.0)), fh_d4_splat(1.0));
}

FH_INLINE fh_d4 fh_inverse(fh_d4 whole) {
    return fh_d4_div(fh_d4_splat(1.0), fh_d4_max(whole, fh_d4_splat(FH_LEAST_SQUARE)));
}

/* Edges, measured from the segment's start. */
typedef struct fh_edges {
    fh_d4x3 start, along;
} fh_edges;

/* Negative where a point is outside the edge, seen along the triangle's area normal. */
FH_INLINE fh_d4 fh_inward_of_edges(const fh_edges *e, fh_d4x3 area, fh_d4x3 point) {
    return fh_d4x3_dot(fh_d4x3_cross(area, e->along), fh_d4x3_sub(point, e->start));
}

/* The shortest vector from an edge to the segment. */
typedef struct fh_bridges {
    fh_d4x3 offset;
    fh_d4 squared; /* its length */
    fh_d4 place;   /* where it ends, as a part of the segment */
} fh_bridges;

/* The segment, which starts at 0. */
typedef struct fh_axis {
    fh_d4x3 along;
    fh_d4 squared, per_squared;
} fh_axis;

FH_INLINE fh_axis fh_axis_of(fh_dvec segment) {
    const fh_d4 squared = fh_d4_splat(fh_dot(segment, segment));
    return (fh_axis){fh_d4x3_splat(segment), squared, fh_inverse(squared)};
}

/* From the segment's point nearest the edge's whole line, to the edge's point nearest that, and
 * back to the segment. */
FH_INLINE fh_bridges fh_bridge_edges(const fh_edges *e, const fh_axis *axis) {
    const fh_d4 edge_edge = fh_d4x3_dot(e->along, e->along);
    const fh_d4 axis_edge = fh_d4x3_dot(axis->along, e->along);
    const fh_d4 axis_start = fh_d4x3_dot(axis->along, e->start);
    const fh_d4 edge_start = fh_d4x3_dot(e->along, e->start);
    const fh_d4 by_line = fh_fraction(
        fh_d4_sub(fh_d4_mul(axis_start, edge_edge), fh_d4_mul(axis_edge, edge_start)),
        fh_d4_sub(fh_d4_mul(axis->squared, edge_edge), fh_d4_mul(axis_edge, axis_edge)));
    const fh_d4 on_edge =
        fh_fraction_by(fh_d4_sub(fh_d4_mul(axis_edge, by_line), edge_start), fh_inverse(edge_edge));
    const fh_d4 on_axis =
        fh_fraction_by(fh_d4_add(fh_d4_mul(axis_edge, on_edge), axis_start), axis->per_squared);
    const fh_d4x3 offset = fh_d4x3_sub(fh_d4x3_scale(axis->along, on_axis),
                                       fh_d4x3_add(e->start, fh_d4x3_scale(e->along, on_edge)));
    return (fh_bridges){offset, fh_d4x3_dot(offset, offset), on_axis};
}

/* A bridge whose square is no more than this is rounding noise. */
FH_INLINE fh_d4 fh_noise_of_edges(const fh_edges *e) {
    return fh_d4_mul(fh_d4x3_dot(e->start, e->start), fh_d4_splat(FH_TOUCHING * FH_TOUCHING));
}

#endif
