/* Closest points of a segment and a triangle (Ericson, Real-Time Collision Detection, 5.1.9 and
 * 5.1.10): the steps that work on an edge in each lane, be they of one triangle or of four. */
#ifndef FH_GEOMETRY_GAP_LANES_H
#define FH_GEOMETRY_GAP_LANES_H

#include "base/lanes.h"
#include "geometry/gap.h"

/* A segment nearer than this part of the shapes' size touches the triangle: the direction between
 * the closest points would be rounding noise. */
#define FH_TOUCHING 0x1p-40

/* Each operation on these rounds as that on an fh_dvec does. */
typedef struct fh_vectors {
    fh_d4 x, y, z;
} fh_vectors;

FH_INLINE fh_vectors fh_vectors_splat(fh_dvec v) {
    return (fh_vectors){fh_d4_splat(v.x), fh_d4_splat(v.y), fh_d4_splat(v.z)};
}

/* The last lane repeats the first. */
FH_INLINE fh_vectors fh_vectors_of(fh_dvec a, fh_dvec b, fh_dvec c) {
    return (fh_vectors){fh_d4_set(a.x, b.x, c.x, a.x), fh_d4_set(a.y, b.y, c.y, a.y),
                        fh_d4_set(a.z, b.z, c.z, a.z)};
}

FH_INLINE void fh_vectors_store(double to[3][4], fh_vectors v) {
    fh_d4_store(to[0], v.x);
    fh_d4_store(to[1], v.y);
    fh_d4_store(to[2], v.z);
}

FH_INLINE fh_vectors fh_vectors_add(fh_vectors a, fh_vectors b) {
    return (fh_vectors){fh_d4_add(a.x, b.x), fh_d4_add(a.y, b.y), fh_d4_add(a.z, b.z)};
}

FH_INLINE fh_vectors fh_vectors_sub(fh_vectors a, fh_vectors b) {
    return (fh_vectors){fh_d4_sub(a.x, b.x), fh_d4_sub(a.y, b.y), fh_d4_sub(a.z, b.z)};
}

FH_INLINE fh_vectors fh_vectors_scale(fh_vectors v, fh_d4 factor) {
    return (fh_vectors){fh_d4_mul(v.x, factor), fh_d4_mul(v.y, factor), fh_d4_mul(v.z, factor)};
}

FH_INLINE fh_d4 fh_vectors_dot(fh_vectors a, fh_vectors b) {
    return fh_d4_add(fh_d4_add(fh_d4_mul(a.x, b.x), fh_d4_mul(a.y, b.y)), fh_d4_mul(a.z, b.z));
}

FH_INLINE fh_vectors fh_vectors_cross(fh_vectors a, fh_vectors b) {
    return (fh_vectors){fh_d4_sub(fh_d4_mul(a.y, b.z), fh_d4_mul(a.z, b.y)),
                        fh_d4_sub(fh_d4_mul(a.z, b.x), fh_d4_mul(a.x, b.z)),
                        fh_d4_sub(fh_d4_mul(a.x, b.y), fh_d4_mul(a.y, b.x))};
}

/* part / whole within 0..1, for a whole that may be 0. */
FH_INLINE fh_d4 fh_fraction(fh_d4 part, fh_d4 whole) {
    const fh_d4 within = fh_d4_max(fh_d4_min(part, whole), fh_d4_splat(0.0));
    return fh_d4_div(within, fh_d4_max(whole, fh_d4_splat(DBL_MIN)));
}

/* Edges, measured from the segment's start. */
typedef struct fh_edges {
    fh_vectors start, along;
} fh_edges;

/* Negative where a point is outside the edge, seen along the triangle's area normal. */
FH_INLINE fh_d4 fh_inward_of_edges(const fh_edges *e, fh_vectors area, fh_vectors point) {
    return fh_vectors_dot(fh_vectors_cross(area, e->along), fh_vectors_sub(point, e->start));
}

/* The shortest vector from an edge to the segment. */
typedef struct fh_bridges {
    fh_vectors offset;
    fh_d4 squared; /* its length */
    fh_d4 place;   /* where it ends, as a part of the segment */
} fh_bridges;

/* The products that place the segment against an edge. */
typedef struct fh_products {
    fh_d4 edge_edge, axis_edge, axis_start, edge_start;
} fh_products;

FH_INLINE fh_products fh_products_of(const fh_edges *e, fh_vectors axis) {
    return (fh_products){fh_vectors_dot(e->along, e->along), fh_vectors_dot(axis, e->along),
                         fh_vectors_dot(axis, e->start), fh_vectors_dot(e->along, e->start)};
}

/* Where on the segment it is nearest the edge's whole line. */
FH_INLINE fh_d4 fh_place_by_line(const fh_products *p, fh_d4 axis_axis) {
    return fh_fraction(
        fh_d4_sub(fh_d4_mul(p->axis_start, p->edge_edge), fh_d4_mul(p->axis_edge, p->edge_start)),
        fh_d4_sub(fh_d4_mul(axis_axis, p->edge_edge), fh_d4_mul(p->axis_edge, p->axis_edge)));
}

/* For up to three sets of edges. Each step is taken for all of them before the next, so that the
 * processor has other work while it waits for a division. */
FH_INLINE void fh_bridge_edges(const fh_edges *e, uint32_t count, fh_dvec segment,
                               fh_bridges *bridges) {
    const fh_vectors axis = fh_vectors_splat(segment);
    const fh_d4 axis_axis = fh_d4_splat(fh_dot(segment, segment));
    fh_products p[3];
    fh_d4 on_axis[3];
    fh_d4 on_edge[3];
    for (uint32_t i = 0; i < count; i++) {
        p[i] = fh_products_of(&e[i], axis);
        on_axis[i] = fh_place_by_line(&p[i], axis_axis);
    }
    for (uint32_t i = 0; i < count; i++) {
        on_edge[i] = fh_fraction(fh_d4_sub(fh_d4_mul(p[i].axis_edge, on_axis[i]), p[i].edge_start),
                                 p[i].edge_edge);
    }
    for (uint32_t i = 0; i < count; i++) {
        on_axis[i] = fh_fraction(fh_d4_add(fh_d4_mul(p[i].axis_edge, on_edge[i]), p[i].axis_start),
                                 axis_axis);
    }
    for (uint32_t i = 0; i < count; i++) {
        const fh_vectors offset =
            fh_vectors_sub(fh_vectors_sub(fh_vectors_scale(axis, on_axis[i]), e[i].start),
                           fh_vectors_scale(e[i].along, on_edge[i]));
        bridges[i] = (fh_bridges){offset, fh_vectors_dot(offset, offset), on_axis[i]};
    }
}

/* A bridge whose square is no more than this is rounding noise. */
FH_INLINE fh_d4 fh_noise_of_edges(const fh_edges *e) {
    return fh_d4_mul(fh_vectors_dot(e->start, e->start), fh_d4_splat(FH_TOUCHING * FH_TOUCHING));
}

#endif
