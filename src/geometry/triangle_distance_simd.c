/* The signed distance from a segment to a triangle (Ericson, Real-Time Collision Detection, 5.1.9
 * and 5.1.10), for one triangle or for four.
 *
 * There are three cases. If the segment's point nearest the triangle's plane lies over the face,
 * the face is closest. If it does not, one of the three edges is at least as close. And if the
 * segment touches or penetrates the triangle, the answer is the minimum translation that parts
 * them. For one triangle the lanes hold its edges, and for four they hold the triangles. Both do
 * the same arithmetic, and so give the same bits.
 *
 * Points are measured from the segment's start, so the segment is one vector. A parameter t runs
 * from 0 at its start to 1 at its end. `area` is a triangle's area normal, and a height above the
 * plane is a dot product with it, so heights are scaled by its length. */
#include "base/simd.h"
#include "geometry/triangle.h"

/* Replaces a squared length of 0. A product with its inverse stays finite. */
#define LEAST_SQUARED_LENGTH 0x1p-700

/* A segment and an edge are parallel if the square of their angle's sine is below this. */
#define PARALLEL_SINE_SQUARED 0x1p-80

/* A normal that leans this far toward a corner of its own triangle does not do so by rounding. */
#define POINTS_INWARD_SINE_SQUARED 0x1p-16

FH_INLINE fh_d4x3 dvecs_in_lanes(fh_dvec a, fh_dvec b, fh_dvec c, fh_dvec d) {
    return (fh_d4x3){fh_d4_set(a.x, b.x, c.x, d.x), fh_d4_set(a.y, b.y, c.y, d.y),
                     fh_d4_set(a.z, b.z, c.z, d.z)};
}

FH_INLINE fh_d4x3 dvecs_if_less(fh_d4 a, fh_d4 b, fh_d4x3 then, fh_d4x3 otherwise) {
    return (fh_d4x3){fh_d4_if_less(a, b, then.x, otherwise.x),
                     fh_d4_if_less(a, b, then.y, otherwise.y),
                     fh_d4_if_less(a, b, then.z, otherwise.z)};
}

/* numerator / denominator, clamped to 0..1. The denominator may be 0. */
FH_INLINE fh_d4 clamped_quotient(fh_d4 numerator, fh_d4 denominator) {
    const fh_d4 clamped = fh_d4_max(fh_d4_min(numerator, denominator), fh_d4_splat(0.0));
    return fh_d4_div(clamped, fh_d4_max(denominator, fh_d4_splat(DBL_MIN)));
}

/* The same from the denominator's inverse, which can be computed before the numerator is ready. */
FH_INLINE fh_d4 clamped_product(fh_d4 numerator, fh_d4 inverse) {
    return fh_d4_min(fh_d4_max(fh_d4_mul(numerator, inverse), fh_d4_splat(0.0)), fh_d4_splat(1.0));
}

FH_INLINE fh_d4 inverse_of_squared(fh_d4 squared) {
    return fh_d4_div(fh_d4_splat(1.0), fh_d4_max(squared, fh_d4_splat(LEAST_SQUARED_LENGTH)));
}

/* ---- The segment against an edge in each lane ---- */

typedef struct edge_lanes {
    fh_d4x3 start, along;
} edge_lanes;

/* The same segment in every lane. */
typedef struct segment_lanes {
    fh_d4x3 along;
    fh_d4 squared, per_squared; /* its squared length, and the inverse of that */
} segment_lanes;

/* The vector from an edge's closest point to the segment's. */
typedef struct edge_offsets {
    fh_d4x3 offset;
    fh_d4 squared; /* its squared length */
    fh_d4 t;       /* where on the segment it ends */
} edge_offsets;

FH_INLINE segment_lanes segment_in_lanes(fh_dvec segment) {
    const fh_d4 squared = fh_d4_splat(fh_dot(segment, segment));
    return (segment_lanes){fh_d4x3_splat(segment), squared, inverse_of_squared(squared)};
}

/* Negative where the point is outside the edge, as seen along the area normal. */
FH_INLINE fh_d4 inward_of_edges(const edge_lanes *edges, fh_d4x3 area, fh_d4x3 point) {
    return fh_d4x3_dot(fh_d4x3_cross(area, edges->along), fh_d4x3_sub(point, edges->start));
}

/* Goes from the segment's point nearest the edge's whole line, to the edge's point nearest that,
 * and back to the segment. A name such as segment_edge is the dot product of those two vectors. */
FH_INLINE edge_offsets offsets_from_edges(const edge_lanes *edges, const segment_lanes *segment) {
    const fh_d4 edge_edge = fh_d4x3_dot(edges->along, edges->along);
    const fh_d4 segment_edge = fh_d4x3_dot(segment->along, edges->along);
    const fh_d4 segment_start = fh_d4x3_dot(segment->along, edges->start);
    const fh_d4 edge_start = fh_d4x3_dot(edges->along, edges->start);
    const fh_d4 nearest_line = clamped_quotient(
        fh_d4_sub(fh_d4_mul(segment_start, edge_edge), fh_d4_mul(segment_edge, edge_start)),
        fh_d4_sub(fh_d4_mul(segment->squared, edge_edge), fh_d4_mul(segment_edge, segment_edge)));
    const fh_d4 on_edge =
        clamped_product(fh_d4_sub(fh_d4_mul(segment_edge, nearest_line), edge_start),
                        inverse_of_squared(edge_edge));
    const fh_d4 on_segment = clamped_product(
        fh_d4_add(fh_d4_mul(segment_edge, on_edge), segment_start), segment->per_squared);
    const fh_d4x3 offset =
        fh_d4x3_sub(fh_d4x3_scale(segment->along, on_segment),
                    fh_d4x3_add(edges->start, fh_d4x3_scale(edges->along, on_edge)));
    return (edge_offsets){offset, fh_d4x3_dot(offset, offset), on_segment};
}

/* Where a segment crosses an edge that it is nearly parallel to, the place keeps only half its
 * digits. The offset may then be this fraction of the shapes' size, where it should be 0. */
#define SHALLOW_CROSSING_ERROR 0x1p-22

/* An offset whose squared length is no more than this may be all rounding error. */
FH_INLINE fh_d4 edge_offset_error_bound(const edge_lanes *edges) {
    return fh_d4_mul(fh_d4x3_dot(edges->start, edges->start),
                     fh_d4_splat(SHALLOW_CROSSING_ERROR * SHALLOW_CROSSING_ERROR));
}

/* ---- A segment that penetrates the triangle ----
 *
 * The translations that leave the two in contact form a prism, so the shortest that parts them is
 * along the normal of one of its five faces. That makes four axes, each taken both ways: the
 * triangle's normal, and the cross product of the segment with each edge. */

/* The component of the largest magnitude, as fh_longest_axis chooses it. */
FH_INLINE fh_d4 longest_components(fh_d4x3 v) {
    const fh_d4 y_or_z =
        fh_d4_if_less(fh_d4_times_sign(v.y, v.y), fh_d4_times_sign(v.z, v.z), v.z, v.y);
    return fh_d4_if_less(fh_d4_times_sign(y_or_z, y_or_z), fh_d4_times_sign(v.x, v.x), v.x, y_or_z);
}

typedef struct prism_axes {
    fh_d4x3 normals; /* unit, the triangle's own first */
    uint32_t mask;   /* of those that exist: an edge parallel to the segment gives none */
} prism_axes;

/* Each axis points the positive way, whatever the winding. That way is tried first and wins a tie,
 * so that the triangles of a floor agree on pushing up. */
FH_INLINE prism_axes prism_axes_of(const fh_dtriangle *triangle, fh_dvec segment) {
    const fh_dvec ab = fh_sub(triangle->b, triangle->a);
    const fh_dvec ca = fh_sub(triangle->a, triangle->c);
    const fh_d4x3 firsts = dvecs_in_lanes(ca, segment, segment, segment);
    const fh_d4x3 seconds = dvecs_in_lanes(ab, ab, fh_sub(triangle->c, triangle->b), ca);
    const fh_d4x3 across = fh_d4x3_cross(firsts, seconds);
    const fh_d4 squared = fh_d4x3_dot(across, across);
    const fh_d4 least_squared =
        fh_d4_mul(fh_d4_mul(fh_d4x3_dot(firsts, firsts),
                            fh_d4_set(0.0, PARALLEL_SINE_SQUARED, PARALLEL_SINE_SQUARED,
                                      PARALLEL_SINE_SQUARED)),
                  fh_d4x3_dot(seconds, seconds));
    const fh_d4 per_length =
        fh_d4_div(fh_d4_splat(1.0), fh_d4_sqrt(fh_d4_max(squared, fh_d4_splat(DBL_MIN))));
    return (prism_axes){
        fh_d4x3_scale(across, fh_d4_times_sign(per_length, longest_components(across))),
        fh_d4_less(least_squared, squared)};
}

FH_INLINE fh_d4 project_on_prism_axes(const prism_axes *axes, fh_dvec v) {
    return fh_d4x3_dot(fh_d4x3_splat(v), axes->normals);
}

/* The minimum translation of the segment from *a to *b, which meets the triangle at `point`. This
 * case is rare, so it stays out of line. */
static FH_NOINLINE fh_closest triangle_penetration(const fh_dtriangle *triangle, const fh_dvec *a,
                                                   const fh_dvec *b, fh_dvec point) {
    const fh_dvec segment = fh_sub(*b, *a);
    const prism_axes axes = prism_axes_of(triangle, segment);
    if (axes.mask == 0) {
        return (fh_closest){point, {0.0, 1.0, 0.0}, 0.0};
    }
    double normals[3][4];
    fh_d4x3_store(normals, axes.normals);

    /* Measure how far the segment lies beyond the triangle along each axis, and against each. */
    const fh_d4 zero = fh_d4_splat(0.0);
    const fh_d4 end = project_on_prism_axes(&axes, segment);
    const fh_d4 corners[3] = {project_on_prism_axes(&axes, fh_sub(triangle->a, *a)),
                              project_on_prism_axes(&axes, fh_sub(triangle->b, *a)),
                              project_on_prism_axes(&axes, fh_sub(triangle->c, *a))};
    const fh_d4 lowest = fh_d4_min(fh_d4_min(corners[0], corners[1]), corners[2]);
    const fh_d4 highest = fh_d4_max(fh_d4_max(corners[0], corners[1]), corners[2]);
    double separations[2][4];
    fh_d4_store(separations[0], fh_d4_sub(fh_d4_min(zero, end), highest));
    fh_d4_store(separations[1], fh_d4_sub(lowest, fh_d4_max(zero, end)));

    /* Take the greatest separation. A choice is twice the lane, plus 1 if it is against the axis,
     * and a later one must win by more than the rounding. */
    const double error_bound = 64.0 * DBL_EPSILON * fh_magnitude(fh_sub(triangle->a, *a));
    uint32_t best = 0;
    double greatest = -DBL_MAX;
    for (uint32_t choice = 0; choice < 8; choice++) {
        const double separation = separations[choice % 2][choice / 2];
        if ((axes.mask >> choice / 2 & 1u) != 0 && separation > greatest + error_bound) {
            greatest = separation;
            best = choice;
        }
    }
    const uint32_t lane = best / 2;
    const fh_dvec normal = {normals[0][lane], normals[1][lane], normals[2][lane]};
    return (fh_closest){point, fh_scale(normal, 1 - 2 * (int32_t)(best % 2)),
                        fh_min(separations[best % 2][lane], 0.0)};
}

/* ---- One triangle, with an edge in each lane ---- */

/* 1 / sqrt(squared), written so that the root and the division need not wait for each other. */
FH_INLINE double inverse_length_from(double squared) {
    return sqrt(squared) * (1.0 / fh_max(squared, LEAST_SQUARED_LENGTH));
}

FH_INLINE bool lies_over_face(const edge_lanes *edges, fh_dvec area, fh_dvec point) {
    const fh_d4 inward = inward_of_edges(edges, fh_d4x3_splat(area), fh_d4x3_splat(point));
    return fh_d4_less(inward, fh_d4_splat(0.0)) == 0;
}

/* The shortest vector from any of the three edges to the segment. *t is where on the segment it
 * ends. The edge is chosen without a branch. */
FH_INLINE fh_dvec offset_from_nearest_edge(const edge_lanes *edges, fh_dvec segment, double *t) {
    const segment_lanes repeated = segment_in_lanes(segment);
    const edge_offsets each = offsets_from_edges(edges, &repeated);
    double squared[4];
    double parameters[4];
    double offsets[3][4];
    fh_d4_store(squared, each.squared);
    fh_d4_store(parameters, each.t);
    fh_d4x3_store(offsets, each.offset);
    const uint32_t second = squared[1] < squared[0];
    const uint32_t third = squared[2] < fh_min(squared[0], squared[1]);
    const uint32_t nearest = (second & ~third) | third << 1;
    *t = parameters[nearest];
    return (fh_dvec){offsets[0][nearest], offsets[1][nearest], offsets[2][nearest]};
}

/* The answer for an offset from an edge that may be all rounding error. The segment penetrates if
 * the offset is next to nothing. One that points into the triangle, as no true one can, gives way
 * to the direction of the minimum translation. */
static FH_NOINLINE fh_closest closest_by_doubtful_offset(const fh_dtriangle *triangle,
                                                         const fh_dvec *a, const fh_dvec *b,
                                                         fh_dvec point, fh_dvec offset) {
    const fh_dvec corners[3] = {triangle->a, triangle->b, triangle->c};
    const double squared = fh_dot(offset, offset);
    const fh_dvec normal = fh_scale(offset, inverse_length_from(squared));
    double size_squared = 0.0;
    double ahead = 0.0;
    for (uint32_t i = 0; i < 3; i++) {
        const fh_dvec start = fh_sub(corners[i], *a);
        size_squared = fh_max(size_squared, fh_dot(start, start));
        ahead = fh_max(ahead, fh_dot(fh_sub(corners[i], point), normal));
    }
    if (squared <= size_squared * (FH_TOUCHING * FH_TOUCHING)) {
        return triangle_penetration(triangle, a, b, point);
    }
    const bool points_inward = ahead * ahead > size_squared * POINTS_INWARD_SINE_SQUARED;
    return (fh_closest){point,
                        points_inward ? triangle_penetration(triangle, a, b, point).normal : normal,
                        sqrt(squared)};
}

fh_closest FH_KERNEL(fh_triangle_distance)(const void *shape, const fh_dvec *a, const fh_dvec *b) {
    /* Put the edges in lanes. The fourth lane repeats the first. */
    const fh_dtriangle *triangle = shape;
    const fh_d4x3 corners = dvecs_in_lanes(triangle->a, triangle->b, triangle->c, triangle->a);
    const edge_lanes edges = {
        fh_d4x3_sub(corners, fh_d4x3_splat(*a)),
        fh_d4x3_sub(dvecs_in_lanes(triangle->b, triangle->c, triangle->a, triangle->b), corners)};

    /* Find the segment's point that is nearest the plane. */
    const fh_dvec segment = fh_sub(*b, *a);
    const fh_dvec area = fh_area_normal(triangle);
    const double area_squared = fh_dot(area, area);
    const double start_height = fh_dot(area, fh_sub(*a, triangle->a));
    const double height_change = fh_dot(area, segment);
    const double plane_t =
        height_change == 0.0 ? 0.0 : fh_clamp(-start_height / height_change, 0.0, 1.0);
    const fh_dvec nearest_plane = fh_scale(segment, plane_t);

    /* If that point is over the face, the face is closest. */
    if (area_squared > 0.0 && lies_over_face(&edges, area, nearest_plane)) {
        const double height = start_height + height_change * plane_t;
        if (start_height * (start_height + height_change) <= 0.0) {
            return triangle_penetration(triangle, a, b, fh_add(*a, nearest_plane));
        }
        const double per_area = copysign(inverse_length_from(area_squared), height);
        const fh_dvec normal = fh_scale(area, per_area);
        const double distance = height * per_area;
        return (fh_closest){fh_advance(fh_add(*a, nearest_plane), normal, -distance), normal,
                            distance};
    }

    /* Otherwise an edge is. */
    double edge_t = 0.0;
    const fh_dvec offset = offset_from_nearest_edge(&edges, segment, &edge_t);
    const fh_dvec point = fh_sub(fh_advance(*a, segment, edge_t), offset);
    const double squared = fh_dot(offset, offset);
    if (fh_d4_less(edge_offset_error_bound(&edges), fh_d4_splat(squared)) != 15u) {
        return closest_by_doubtful_offset(triangle, a, b, point, offset);
    }
    return (fh_closest){point, fh_scale(offset, inverse_length_from(squared)), sqrt(squared)};
}

/* ---- Four triangles, one in each lane ----
 *
 * The face and the edges are both measured for all four, and each lane takes the one that applies.
 * The rare triangle that is penetrated is measured again alone. */

/* The segment's point that is nearest each triangle's plane. */
typedef struct plane_approach {
    fh_d4x3 area;
    fh_d4 t, height;
    fh_d4 inward;       /* negative if the point is not over the face */
    uint32_t off_plane; /* a mask of the planes that the segment does not touch */
} plane_approach;

FH_INLINE fh_d4x3 load_triangle4_corner(const fh_triangle4 *triangles, uint32_t corner) {
    const float(*axes)[FH_DISTANCE_LANES] = triangles->corners[corner];
    return (fh_d4x3){fh_d4_load_floats(axes[0]), fh_d4_load_floats(axes[1]),
                     fh_d4_load_floats(axes[2])};
}

FH_INLINE plane_approach approach_planes(const fh_d4x3 corners[3], const edge_lanes edges[3],
                                         fh_d4x3 start, fh_d4x3 segment) {
    const fh_d4 zero = fh_d4_splat(0.0);
    const fh_d4x3 area = fh_d4x3_cross(edges[0].along, fh_d4x3_sub(corners[2], corners[0]));
    const fh_d4 start_height = fh_d4x3_dot(area, fh_d4x3_sub(start, corners[0]));
    const fh_d4 height_change = fh_d4x3_dot(area, segment);
    const fh_d4 t = clamped_quotient(fh_d4_times_sign(fh_d4_sub(zero, start_height), height_change),
                                     fh_d4_times_sign(height_change, height_change));
    const fh_d4x3 point = fh_d4x3_scale(segment, t);
    const fh_d4 inward = fh_d4_min(
        fh_d4_min(inward_of_edges(&edges[0], area, point), inward_of_edges(&edges[1], area, point)),
        inward_of_edges(&edges[2], area, point));
    return (plane_approach){
        area, t, fh_d4_add(start_height, fh_d4_mul(height_change, t)), inward,
        fh_d4_less(zero, fh_d4_mul(start_height, fh_d4_add(start_height, height_change)))};
}

FH_INLINE edge_offsets shorter_edge_offsets(edge_offsets a, edge_offsets b) {
    return (edge_offsets){dvecs_if_less(b.squared, a.squared, b.offset, a.offset),
                          fh_d4_min(b.squared, a.squared),
                          fh_d4_if_less(b.squared, a.squared, b.t, a.t)};
}

/* Stores the edge's answer where the point nearest the plane is beside the face, and the face's
 * elsewhere. One root and one division serve whichever normal a lane needs, and neither waits for
 * the other. */
FH_INLINE void store_face_or_edge(const plane_approach *face, const edge_offsets *edge,
                                  fh_d4x3 start, fh_d4x3 segment, fh_closest4 *closest) {
    const fh_d4 zero = fh_d4_splat(0.0);
    const fh_d4 inward = face->inward;
    const fh_d4 squared =
        fh_d4_if_less(inward, zero, edge->squared, fh_d4x3_dot(face->area, face->area));
    const fh_d4 length = fh_d4_sqrt(squared);
    const fh_d4 per_length = fh_d4_mul(length, inverse_of_squared(squared));
    const fh_d4 per_area = fh_d4_times_sign(per_length, face->height);
    const fh_d4x3 normal = fh_d4x3_scale(dvecs_if_less(inward, zero, edge->offset, face->area),
                                         fh_d4_if_less(inward, zero, per_length, per_area));
    const fh_d4 distance = fh_d4_if_less(inward, zero, length, fh_d4_mul(face->height, per_area));
    const fh_d4 t = fh_d4_if_less(inward, zero, edge->t, face->t);
    const fh_d4x3 on_segment = fh_d4x3_add(start, fh_d4x3_scale(segment, t));
    const fh_d4x3 offset =
        dvecs_if_less(inward, zero, edge->offset, fh_d4x3_scale(normal, distance));
    fh_d4x3_store(closest->point, fh_d4x3_sub(on_segment, offset));
    fh_d4x3_store(closest->normal, normal);
    fh_d4_store(closest->distance, distance);
}

/* The mask of the triangles that the segment may penetrate. Its bits above the fourth are all set.
 */
FH_INLINE uint32_t penetrated_triangles(const plane_approach *face, const edge_lanes edges[3],
                                        fh_d4 squared_to_edge) {
    const fh_d4 error_bound =
        fh_d4_max(fh_d4_max(edge_offset_error_bound(&edges[0]), edge_offset_error_bound(&edges[1])),
                  edge_offset_error_bound(&edges[2]));
    const uint32_t off_edges = fh_d4_less(error_bound, squared_to_edge);
    const uint32_t beside_face = fh_d4_less(face->inward, fh_d4_splat(0.0));
    return ~((beside_face & off_edges) | (~beside_face & face->off_plane));
}

FH_INLINE void set_closest_in_lane(fh_closest4 *four, uint32_t lane, fh_closest one) {
    FH_ASSERT(lane < FH_DISTANCE_LANES);
    for (uint32_t axis = 0; axis < 3; axis++) {
        four->point[axis][lane] = fh_component(one.point, axis);
        four->normal[axis][lane] = fh_component(one.normal, axis);
    }
    four->distance[lane] = one.distance;
}

void FH_KERNEL(fh_triangle_distance4)(const fh_triangle4 *triangles, uint32_t mask,
                                      const fh_dcapsule *capsule, fh_closest4 *closest) {
    FH_ASSERT(mask >> FH_DISTANCE_LANES == 0);

    /* Load the segment and the edges. */
    const fh_dvec segment = fh_sub(capsule->b, capsule->a);
    const fh_d4x3 start = fh_d4x3_splat(capsule->a);
    const fh_d4x3 corners[3] = {load_triangle4_corner(triangles, 0),
                                load_triangle4_corner(triangles, 1),
                                load_triangle4_corner(triangles, 2)};
    const edge_lanes edges[3] = {
        {fh_d4x3_sub(corners[0], start), fh_d4x3_sub(corners[1], corners[0])},
        {fh_d4x3_sub(corners[1], start), fh_d4x3_sub(corners[2], corners[1])},
        {fh_d4x3_sub(corners[2], start), fh_d4x3_sub(corners[0], corners[2])}};
    const segment_lanes repeated = segment_in_lanes(segment);

    /* Measure the faces and the edges, and store whichever applies. */
    const plane_approach face = approach_planes(corners, edges, start, repeated.along);
    const edge_offsets edge =
        shorter_edge_offsets(shorter_edge_offsets(offsets_from_edges(&edges[0], &repeated),
                                                  offsets_from_edges(&edges[1], &repeated)),
                             offsets_from_edges(&edges[2], &repeated));
    store_face_or_edge(&face, &edge, start, fh_d4x3_splat(segment), closest);

    /* Correct the triangles that the segment penetrates. */
    for (mask &= penetrated_triangles(&face, edges, edge.squared); mask != 0; mask &= mask - 1) {
        const uint32_t lane = fh_lowest_bit(mask);
        const fh_dtriangle triangle = fh_triangle_in_lane(triangles, lane);
        set_closest_in_lane(closest, lane,
                            FH_KERNEL(fh_triangle_distance)(&triangle, &capsule->a, &capsule->b));
    }
}
