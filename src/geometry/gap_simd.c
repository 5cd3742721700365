/* Closest points of a segment and a triangle (Ericson, Real-Time Collision Detection, 5.1.9 and
 * 5.1.10), with the triangle's three edges in three lanes. */
#include "geometry/gap.h"

#include "base/lanes.h"

/* A segment nearer than this part of the shapes' size touches the triangle: the direction between
 * the closest points would be rounding noise. */
#define TOUCHING 0x1p-40

typedef struct vectors {
    fh_d4 x, y, z;
} vectors;

/* Edge i runs from start[i] by along[i], measured from the segment's start. Lane 3 repeats 0. */
typedef struct edges {
    vectors start, along;
} edges;

FH_INLINE vectors in_lanes(fh_dvec a, fh_dvec b, fh_dvec c) {
    return (vectors){fh_d4_set(a.x, b.x, c.x, a.x), fh_d4_set(a.y, b.y, c.y, a.y),
                     fh_d4_set(a.z, b.z, c.z, a.z)};
}

FH_INLINE vectors splat(fh_dvec v) {
    return (vectors){fh_d4_splat(v.x), fh_d4_splat(v.y), fh_d4_splat(v.z)};
}

FH_INLINE vectors sub(vectors a, vectors b) {
    return (vectors){fh_d4_sub(a.x, b.x), fh_d4_sub(a.y, b.y), fh_d4_sub(a.z, b.z)};
}

FH_INLINE vectors scale(vectors v, fh_d4 factor) {
    return (vectors){fh_d4_mul(v.x, factor), fh_d4_mul(v.y, factor), fh_d4_mul(v.z, factor)};
}

FH_INLINE fh_d4 dot(vectors a, vectors b) {
    return fh_d4_add(fh_d4_add(fh_d4_mul(a.x, b.x), fh_d4_mul(a.y, b.y)), fh_d4_mul(a.z, b.z));
}

FH_INLINE vectors cross(vectors a, vectors b) {
    return (vectors){fh_d4_sub(fh_d4_mul(a.y, b.z), fh_d4_mul(a.z, b.y)),
                     fh_d4_sub(fh_d4_mul(a.z, b.x), fh_d4_mul(a.x, b.z)),
                     fh_d4_sub(fh_d4_mul(a.x, b.y), fh_d4_mul(a.y, b.x))};
}

/* part / whole within 0..1, for a whole that may be 0. */
FH_INLINE fh_d4 fraction(fh_d4 part, fh_d4 whole) {
    const fh_d4 within = fh_d4_max(fh_d4_min(part, whole), fh_d4_splat(0.0));
    return fh_d4_div(within, fh_d4_max(whole, fh_d4_splat(DBL_MIN)));
}

FH_INLINE bool lies_over_face(const edges *e, fh_dvec area, fh_dvec point) {
    const fh_d4 inward = dot(cross(splat(area), e->along), sub(splat(point), e->start));
    return fh_d4_less(inward, fh_d4_splat(0.0)) == 0;
}

/* The shortest vector from any edge to the segment, and in *place where along it that ends. */
FH_INLINE fh_dvec offset_from_edges(const edges *e, fh_dvec segment, double *place) {
    const vectors axis = splat(segment);
    const fh_d4 axis_axis = fh_d4_splat(fh_dot(segment, segment));
    const fh_d4 edge_edge = dot(e->along, e->along);
    const fh_d4 axis_edge = dot(axis, e->along);
    const fh_d4 axis_start = dot(axis, e->start);
    const fh_d4 edge_start = dot(e->along, e->start);
    const fh_d4 between_lines =
        fraction(fh_d4_sub(fh_d4_mul(axis_start, edge_edge), fh_d4_mul(axis_edge, edge_start)),
                 fh_d4_sub(fh_d4_mul(axis_axis, edge_edge), fh_d4_mul(axis_edge, axis_edge)));
    const fh_d4 on_edge =
        fraction(fh_d4_sub(fh_d4_mul(axis_edge, between_lines), edge_start), edge_edge);
    const fh_d4 on_axis = fraction(fh_d4_add(fh_d4_mul(axis_edge, on_edge), axis_start), axis_axis);
    const vectors offset = sub(sub(scale(axis, on_axis), e->start), scale(e->along, on_edge));

    double squared[4];
    double parts[4][4];
    fh_d4_store(squared, dot(offset, offset));
    fh_d4_store(parts[0], offset.x);
    fh_d4_store(parts[1], offset.y);
    fh_d4_store(parts[2], offset.z);
    fh_d4_store(parts[3], on_axis);
    const uint32_t second = squared[1] < squared[0];
    const uint32_t third = squared[2] < fh_min(squared[0], squared[1]);
    const uint32_t nearest = (second & ~third) | third << 1;
    *place = parts[3][nearest];
    return (fh_dvec){parts[0][nearest], parts[1][nearest], parts[2][nearest]};
}

/* The point of the segment that is nearest the plane, from its heights above it. */
FH_INLINE double place_nearest_plane(double start, double rise) {
    return rise == 0.0 ? 0.0 : fh_clamp(-start / rise, 0.0, 1.0);
}

fh_gap FH_KERNEL(fh_triangle_gap)(const void *shape, const fh_dvec *a, const fh_dvec *b) {
    const fh_dtriangle *t = shape;
    const vectors corners = in_lanes(t->a, t->b, t->c);
    const edges e = {sub(corners, splat(*a)), sub(in_lanes(t->b, t->c, t->a), corners)};
    const fh_dvec segment = fh_sub(*b, *a);
    const fh_dvec area = fh_area_normal(t);
    const double area_squared = fh_dot(area, area);
    const double start = fh_dot(area, fh_sub(*a, t->a));
    const double rise = fh_dot(area, segment);
    const double place = place_nearest_plane(start, rise);
    const fh_dvec lowest = fh_scale(segment, place);

    /* If the point nearest the plane is not over the face, some edge is at least as near. */
    if (area_squared > 0.0 && lies_over_face(&e, area, lowest)) {
        const double height = start + rise * place;
        if (start * (start + rise) <= 0.0) {
            return fh_pierced_gap(t, *a, *b, fh_add(*a, lowest));
        }
        const double per_area = (height < 0.0 ? -1.0 : 1.0) / sqrt(area_squared);
        const fh_dvec normal = fh_scale(area, per_area);
        const double distance = height * per_area;
        return (fh_gap){fh_advance(fh_add(*a, lowest), normal, -distance), normal, distance};
    }
    double on_axis = 0.0;
    const fh_dvec offset = offset_from_edges(&e, segment, &on_axis);
    const fh_dvec point = fh_sub(fh_advance(*a, segment, on_axis), offset);
    const double distance = fh_length(offset);
    const fh_d4 noise = fh_d4_mul(dot(e.start, e.start), fh_d4_splat(TOUCHING * TOUCHING));
    if (fh_d4_less(noise, fh_d4_splat(distance * distance)) != 15u) {
        return fh_pierced_gap(t, *a, *b, point);
    }
    return (fh_gap){point, fh_scale(offset, 1.0 / distance), distance};
}
