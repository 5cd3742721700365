/* The steps of gap_simd.c with a triangle in each lane. Both of its cases, the face and the edges,
 * are worked out for all, and the rare pierced triangle is done again alone. */
#include "geometry/triangle.h"

#include "geometry/gap_lanes.h"

/* How the point of the segment that is nearest the plane stands to the face. */
typedef struct face {
    fh_d4x3 area;
    fh_d4 place, height;
    fh_d4 inward;       /* negative if the point is not over the face */
    uint32_t off_plane; /* the lanes whose segments do not reach the plane */
} face;

FH_INLINE fh_d4x3 load_corner(const fh_triangle4 *triangles, uint32_t corner) {
    const float(*axes)[FH_DISTANCE_LANES] = triangles->corners[corner];
    return (fh_d4x3){fh_d4_load_floats(axes[0]), fh_d4_load_floats(axes[1]),
                     fh_d4_load_floats(axes[2])};
}

FH_INLINE fh_d4x3 if_less(fh_d4 a, fh_d4 b, fh_d4x3 then, fh_d4x3 otherwise) {
    return (fh_d4x3){fh_d4_if_less(a, b, then.x, otherwise.x),
                     fh_d4_if_less(a, b, then.y, otherwise.y),
                     fh_d4_if_less(a, b, then.z, otherwise.z)};
}

FH_INLINE fh_bridges shorter(fh_bridges a, fh_bridges b) {
    return (fh_bridges){if_less(b.squared, a.squared, b.offset, a.offset),
                        fh_d4_min(b.squared, a.squared),
                        fh_d4_if_less(b.squared, a.squared, b.place, a.place)};
}

FH_INLINE face face_of(const fh_d4x3 corners[3], const fh_edges e[3], fh_d4x3 from,
                       fh_d4x3 segment) {
    const fh_d4 zero = fh_d4_splat(0.0);
    const fh_d4x3 area = fh_d4x3_cross(e[0].along, fh_d4x3_sub(corners[2], corners[0]));
    const fh_d4 start = fh_d4x3_dot(area, fh_d4x3_sub(from, corners[0]));
    const fh_d4 rise = fh_d4x3_dot(area, segment);
    const fh_d4 place =
        fh_fraction(fh_d4_times_sign(fh_d4_sub(zero, start), rise), fh_d4_times_sign(rise, rise));
    const fh_d4x3 lowest = fh_d4x3_scale(segment, place);
    const fh_d4 inward = fh_d4_min(
        fh_d4_min(fh_inward_of_edges(&e[0], area, lowest), fh_inward_of_edges(&e[1], area, lowest)),
        fh_inward_of_edges(&e[2], area, lowest));
    return (face){area, place, fh_d4_add(start, fh_d4_mul(rise, place)), inward,
                  fh_d4_less(zero, fh_d4_mul(start, fh_d4_add(start, rise)))};
}

/* One root and one division serve the face's normal or the edge's, whichever a lane needs. Neither
 * waits for the other. */
FH_INLINE void store_nearer(const face *f, const fh_bridges *edge, fh_d4x3 from, fh_d4x3 segment,
                            fh_closest4 *gaps) {
    const fh_d4 zero = fh_d4_splat(0.0);
    const fh_d4 squared =
        fh_d4_if_less(f->inward, zero, edge->squared, fh_d4x3_dot(f->area, f->area));
    const fh_d4 length = fh_d4_sqrt(squared);
    const fh_d4 per_length = fh_d4_mul(length, fh_inverse(squared));
    const fh_d4 per_area = fh_d4_times_sign(per_length, f->height);
    const fh_d4x3 normal = fh_d4x3_scale(if_less(f->inward, zero, edge->offset, f->area),
                                         fh_d4_if_less(f->inward, zero, per_length, per_area));
    const fh_d4 distance = fh_d4_if_less(f->inward, zero, length, fh_d4_mul(f->height, per_area));
    const fh_d4 place = fh_d4_if_less(f->inward, zero, edge->place, f->place);
    const fh_d4x3 end = fh_d4x3_add(from, fh_d4x3_scale(segment, place));
    const fh_d4x3 offset = if_less(f->inward, zero, edge->offset, fh_d4x3_scale(normal, distance));
    fh_d4x3_store(gaps->point, fh_d4x3_sub(end, offset));
    fh_d4x3_store(gaps->normal, normal);
    fh_d4_store(gaps->distance, distance);
}

FH_INLINE uint32_t pierced_lanes(const face *f, const fh_edges e[3], fh_d4 squared) {
    const fh_d4 noise = fh_d4_max(fh_d4_max(fh_noise_of_edges(&e[0]), fh_noise_of_edges(&e[1])),
                                  fh_noise_of_edges(&e[2]));
    const uint32_t off_edges = fh_d4_less(noise, squared);
    const uint32_t beside = fh_d4_less(f->inward, fh_d4_splat(0.0));
    return ~((beside & off_edges) | (~beside & f->off_plane));
}

FH_INLINE void set_lane(fh_closest4 *gaps, uint32_t lane, fh_closest gap) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        gaps->point[axis][lane] = fh_component(gap.point, axis);
        gaps->normal[axis][lane] = fh_component(gap.normal, axis);
    }
    gaps->distance[lane] = gap.distance;
}

/* Returns the lanes that are pierced, whose gaps it leaves wrong. */
FH_INLINE uint32_t measure_together(const fh_triangle4 *triangles, const fh_dcapsule *capsule,
                                    fh_closest4 *gaps) {
    const fh_dvec segment = fh_sub(capsule->b, capsule->a);
    const fh_d4x3 from = fh_d4x3_splat(capsule->a);
    const fh_d4x3 corners[3] = {load_corner(triangles, 0), load_corner(triangles, 1),
                                load_corner(triangles, 2)};
    const fh_edges e[3] = {{fh_d4x3_sub(corners[0], from), fh_d4x3_sub(corners[1], corners[0])},
                           {fh_d4x3_sub(corners[1], from), fh_d4x3_sub(corners[2], corners[1])},
                           {fh_d4x3_sub(corners[2], from), fh_d4x3_sub(corners[0], corners[2])}};
    const fh_axis axis = fh_axis_of(segment);
    const face f = face_of(corners, e, from, axis.along);
    const fh_bridges edge =
        shorter(shorter(fh_bridge_edges(&e[0], &axis), fh_bridge_edges(&e[1], &axis)),
                fh_bridge_edges(&e[2], &axis));
    store_nearer(&f, &edge, from, fh_d4x3_splat(segment), gaps);
    return pierced_lanes(&f, e, edge.squared);
}

void FH_KERNEL(fh_triangle_distance4)(const fh_triangle4 *triangles, uint32_t lanes,
                                      const fh_dcapsule *capsule, fh_closest4 *gaps) {
    for (lanes &= measure_together(triangles, capsule, gaps); lanes != 0; lanes &= lanes - 1) {
        const uint32_t lane = fh_lowest_bit(lanes);
        const fh_dtriangle triangle = fh_triangle_in_lane(triangles, lane);
        set_lane(gaps, lane, FH_KERNEL(fh_triangle_distance)(&triangle, &capsule->a, &capsule->b));
    }
}
