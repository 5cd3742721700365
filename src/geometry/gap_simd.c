/* The gap to one triangle, with its three edges in three lanes. */
#include "geometry/gap_lanes.h"

FH_INLINE bool lies_over_face(const fh_edges *e, fh_dvec area, fh_dvec point) {
    const fh_d4 inward = fh_inward_of_edges(e, fh_d4x3_splat(area), fh_d4x3_splat(point));
    return fh_d4_less(inward, fh_d4_splat(0.0)) == 0;
}

/* The shortest vector from any edge to the segment, and in *place where along it that ends. */
FH_INLINE fh_dvec offset_from_edges(const fh_edges *e, fh_dvec segment, double *place) {
    const fh_axis axis = fh_axis_of(segment);
    const fh_bridges bridges = fh_bridge_edges(e, &axis);
    double squared[4];
    double places[4];
    double offsets[3][4];
    fh_d4_store(squared, bridges.squared);
    fh_d4_store(places, bridges.place);
    fh_d4x3_store(offsets, bridges.offset);
    const uint32_t second = squared[1] < squared[0];
    const uint32_t third = squared[2] < fh_min(squared[0], squared[1]);
    const uint32_t nearest = (second & ~third) | third << 1;
    *place = places[nearest];
    return (fh_dvec){offsets[0][nearest], offsets[1][nearest], offsets[2][nearest]};
}

/* The point of the segment that is nearest the plane, from its heights above it. */
FH_INLINE double place_nearest_plane(double start, double rise) {
    return rise == 0.0 ? 0.0 : fh_clamp(-start / rise, 0.0, 1.0);
}

/* 1 / sqrt, with the root and the division side by side. */
FH_INLINE double per_length(double squared) {
    return sqrt(squared) * (1.0 / fh_max(squared, FH_LEAST_SQUARE));
}

fh_closest FH_KERNEL(fh_triangle_distance)(const void *shape, const fh_dvec *a, const fh_dvec *b) {
    const fh_dtriangle *t = shape;
    const fh_d4x3 corners = fh_d4x3_of(t->a, t->b, t->c);
    const fh_edges e = {fh_d4x3_sub(corners, fh_d4x3_splat(*a)),
                        fh_d4x3_sub(fh_d4x3_of(t->b, t->c, t->a), corners)};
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
            return FH_KERNEL(fh_pierced_gap)(t, a, b, fh_add(*a, lowest));
        }
        const double per_area = copysign(per_length(area_squared), height);
        const fh_dvec normal = fh_scale(area, per_area);
        const double distance = height * per_area;
        return (fh_closest){fh_advance(fh_add(*a, lowest), normal, -distance), normal, distance};
    }
    double on_axis = 0.0;
    const fh_dvec offset = offset_from_edges(&e, segment, &on_axis);
    const fh_dvec point = fh_sub(fh_advance(*a, segment, on_axis), offset);
    const double squared = fh_dot(offset, offset);
    if (fh_d4_less(fh_noise_of_edges(&e), fh_d4_splat(squared)) != 15u) {
        return FH_KERNEL(fh_pierced_gap)(t, a, b, point);
    }
    return (fh_closest){point, fh_scale(offset, per_length(squared)), sqrt(squared)};
}
