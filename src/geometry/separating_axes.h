/* A moving oriented box against a convex polyhedron, by separating axes (Eberly, Dynamic Collision
 * Detection using Oriented Bounding Boxes, 2002). All is in OBB space (obb.h), four axes at a time.
 *
 * The axes are the normals of both shapes' faces and the cross products of their edges. Along each,
 * the two overlap for an interval of the sweep, and they touch during the part that all intervals
 * share. The greatest separation at the start is minus the depth of an overlap. An axis that
 * rounding has turned is still sound, since both shapes are projected on it as it is.
 *
 * A seam is a shape that a box thinner by the slop would pass. As with a capsule, the box is never
 * thinned by more than half, so it cannot slip between two triangles. The thinner box also chooses
 * the normal: one that has sunk into a floor by rounding meets a ramp, and not the ramp's edge. */
#ifndef FH_GEOMETRY_SEPARATING_AXES_H
#define FH_GEOMETRY_SEPARATING_AXES_H

#include "geometry/bvh_node.h"
#include "geometry/obb.h"

/* The box is padded by this part of the coordinates, which covers the rounding of doubles. So
 * shapes that were put exactly in touch do touch, and a point cannot pass through a shared edge. */
#define FH_AXIS_ROUNDING (16.0 * DBL_EPSILON)

/* No padding is less than this, and no axis shorter. Their product is still a normal double. */
#define FH_AXIS_TINY 0x1p-480

/* The greatest value so far in each lane, and the unit axis that gave it. */
typedef struct fh_best_axis {
    fh_d4 value;
    fh_d4x3 normal;
} fh_best_axis;

/* What the axes so far have shown. Normals point from the shape toward the box. */
typedef struct fh_axis_test {
    const fh_obb_sweep *sweep;
    fh_d4x3 half_size; /* with the padding */
    fh_best_axis separation, entry, thin_entry;
    fh_d4 exit, thin_exit;
    bool closes; /* some axis is within the slop of separating the two, and the box moves into it */
    bool leaves; /* some axis separates the thinner box from the shape for good */
    fh_dvec along_faces; /* as an fh_obb_hit's */
} fh_axis_test;

/* Four axes of any length, and the shape's range along each. */
typedef struct fh_axis_group {
    fh_d4x3 axes;
    fh_d4 low, high;
    uint32_t face_mask; /* the axes that are normals of the shape's own faces */
} fh_axis_group;

/* largest holds the greatest magnitude of each coordinate of the shape. */
FH_INLINE void fh_begin_axis_test(fh_axis_test *test, const fh_obb_sweep *sweep,
                                  const fh_affine_map *map, fh_dvec largest) {
    const fh_dvec size = fh_add(fh_add(largest, fh_abs3(map->origin)), sweep->half_size);
    const fh_dvec padded = fh_advance(sweep->half_size, size, FH_AXIS_ROUNDING);
    const fh_best_axis none = {fh_d4_splat(-DBL_MAX), fh_d4x3_splat(fh_negate(sweep->direction))};
    test->sweep = sweep;
    test->half_size =
        fh_d4x3_splat(fh_max3(padded, (fh_dvec){FH_AXIS_TINY, FH_AXIS_TINY, FH_AXIS_TINY}));
    test->separation = test->entry = test->thin_entry = none;
    test->exit = test->thin_exit = fh_d4_splat(DBL_MAX);
    test->closes = test->leaves = false;
    test->along_faces = (fh_dvec){0.0, 0.0, 0.0};
}

FH_INLINE fh_d4 fh_d4_negate(fh_d4 a) {
    return fh_d4_times_sign(a, fh_d4_splat(-1.0));
}

FH_INLINE fh_d4x3 fh_d4x3_times_sign(fh_d4x3 v, fh_d4 sign) {
    return (fh_d4x3){fh_d4_times_sign(v.x, sign), fh_d4_times_sign(v.y, sign),
                     fh_d4_times_sign(v.z, sign)};
}

FH_INLINE fh_d4x3 fh_d4x3_abs(fh_d4x3 v) {
    return (fh_d4x3){fh_d4_times_sign(v.x, v.x), fh_d4_times_sign(v.y, v.y),
                     fh_d4_times_sign(v.z, v.z)};
}

/* The cross products of one of the box's axes with four edges. */
FH_INLINE fh_d4x3 fh_across_box_axis(uint32_t axis, fh_d4x3 edges) {
    const fh_d4 zero = fh_d4_splat(0.0);
    if (axis == 0) {
        return (fh_d4x3){zero, fh_d4_negate(edges.z), edges.y};
    }
    return axis == 1 ? (fh_d4x3){edges.z, zero, fh_d4_negate(edges.x)}
                     : (fh_d4x3){fh_d4_negate(edges.y), edges.x, zero};
}

FH_INLINE void fh_offer_axes(fh_best_axis *best, fh_d4 value, fh_d4x3 normal) {
    best->normal.x = fh_d4_if_less(best->value, value, normal.x, best->normal.x);
    best->normal.y = fh_d4_if_less(best->value, value, normal.y, best->normal.y);
    best->normal.z = fh_d4_if_less(best->value, value, normal.z, best->normal.z);
    best->value = fh_d4_max(best->value, value);
}

FH_INLINE double fh_greatest_lane(fh_d4 values) {
    double lanes[4];
    fh_d4_store(lanes, values);
    return fh_max(fh_max(lanes[0], lanes[1]), fh_max(lanes[2], lanes[3]));
}

FH_INLINE double fh_least_lane(fh_d4 values) {
    return -fh_greatest_lane(fh_d4_negate(values));
}

FH_INLINE fh_dvec fh_vector_in_lane(fh_d4x3 vectors, uint32_t lane) {
    double lanes[3][4];
    fh_d4x3_store(lanes, vectors);
    return (fh_dvec){lanes[0][lane], lanes[1][lane], lanes[2][lane]};
}

FH_INLINE fh_dvec fh_best_normal(const fh_best_axis *best) {
    const fh_d4 greatest = fh_d4_splat(fh_greatest_lane(best->value));
    return fh_vector_in_lane(best->normal, fh_lowest_bit(~fh_d4_less(best->value, greatest)));
}

/* Four unit axes, each turned to oppose the move. The box is before the shape by one separation,
 * which shrinks at the closing speed, and past it by the other, which grows. */
typedef struct fh_axis_separations {
    fh_d4x3 normal;
    fh_d4 before, past, closing;
    fh_d4 radius;      /* of the box */
    uint32_t reversed; /* the mask of the axes that were turned */
} fh_axis_separations;

/* Along an axis of no length, the two overlap without end. */
FH_INLINE fh_axis_separations fh_measure_axes(const fh_axis_test *test,
                                              const fh_axis_group *group) {
    const fh_d4 zero = fh_d4_splat(0.0);
    const fh_d4 tiny = fh_d4_splat(FH_AXIS_TINY);
    const fh_d4 length = fh_d4_sqrt(fh_d4x3_dot(group->axes, group->axes));
    const fh_d4 to_unit =
        fh_d4_if_less(length, tiny, zero, fh_d4_div(fh_d4_splat(1.0), fh_d4_max(length, tiny)));
    const fh_d4x3 unit = fh_d4x3_scale(group->axes, to_unit);
    const fh_d4 radius = fh_d4_if_less(length, tiny, fh_d4_splat(1.0 / FH_AXIS_TINY),
                                       fh_d4x3_dot(fh_d4x3_abs(unit), test->half_size));
    const fh_d4 above = fh_d4_sub(fh_d4_negate(fh_d4_mul(group->high, to_unit)), radius);
    const fh_d4 below = fh_d4_sub(fh_d4_mul(group->low, to_unit), radius);
    const fh_d4 speed = fh_d4x3_dot(unit, fh_d4x3_splat(test->sweep->direction));
    const fh_d4 sign = fh_d4_sub(zero, fh_d4_add(speed, zero)); /* either zero gives +0 */
    return (fh_axis_separations){fh_d4x3_times_sign(unit, sign),
                                 fh_d4_if_less(zero, speed, below, above),
                                 fh_d4_if_less(zero, speed, above, below),
                                 fh_d4_times_sign(speed, speed),
                                 radius,
                                 fh_d4_less(zero, speed)};
}

/* Notes what the axes say of a box that starts within the slop of the shape along them. A face of
 * the shape allows even a flat box the whole slop, but only on the side that the box is on. Where
 * it is on neither, that is the side to which the axis points. */
FH_INLINE void fh_note_touching_axes(fh_axis_test *test, const fh_axis_separations *along,
                                     fh_d4 thinning, uint32_t face_mask) {
    const fh_d4 slop = fh_d4_splat(test->sweep->slop);
    const uint32_t near_before = fh_d4_less(along->before, fh_d4_negate(slop)) ^ 15u;
    const uint32_t near_past = fh_d4_less(along->past, fh_d4_negate(slop)) ^ 15u;
    const uint32_t closing = fh_d4_less(fh_d4_splat(FH_PARALLEL_SINE), along->closing);
    test->closes |= (near_before & closing) != 0;
    const uint32_t gliding = near_before & ~closing & ~fh_d4_less(slop, along->before);
    if ((gliding | near_past) == 0) {
        return;
    }

    const uint32_t clear_before = ~fh_d4_less(along->before, fh_d4_negate(thinning));
    const uint32_t clear_past = ~fh_d4_less(along->past, fh_d4_negate(thinning));
    const uint32_t is_past = fh_d4_less(along->before, along->past) |
                             (along->reversed & ~fh_d4_less(along->past, along->before));
    const uint32_t faces = face_mask & ((is_past & near_past) | (~is_past & gliding));
    test->leaves |= ((gliding & clear_before) | (near_past & clear_past) | (faces & closing)) != 0;
    for (uint32_t mask = faces & ~closing; mask != 0; mask &= mask - 1) {
        const uint32_t lane = fh_lowest_bit(mask);
        test->along_faces = fh_advance(test->along_faces, fh_vector_in_lane(along->normal, lane),
                                       is_past >> lane & 1u ? -1.0 : 1.0);
    }
}

/* A flat box cannot be thinned out of an overlap that is within the slop. Along an axis that it
 * closes on, that still counts as an entry at 0, and so comes after those that it is deep in. */
FH_INLINE fh_d4 fh_earliest_thin_entry(const fh_obb_sweep *sweep,
                                       const fh_axis_separations *along) {
    const fh_d4 never = fh_d4_splat(-DBL_MAX);
    const fh_d4 if_closing =
        fh_d4_if_less(fh_d4_splat(FH_PARALLEL_SINE), along->closing, fh_d4_splat(0.0), never);
    return fh_d4_if_less(along->before, fh_d4_splat(-sweep->slop), never, if_closing);
}

/* Returns false if the shape can no longer give a hit. */
FH_INLINE bool fh_test_axes(fh_axis_test *test, const fh_axis_group *group) {
    const fh_obb_sweep *sweep = test->sweep;
    const fh_axis_separations along = fh_measure_axes(test, group);
    const fh_d4 separation = fh_d4_max(along.before, along.past);
    const fh_d4 pace =
        fh_d4_div(fh_d4_splat(1.0), fh_d4_max(along.closing, fh_d4_splat(FH_NEARLY_ZERO)));
    const fh_d4 entry = fh_d4_mul(along.before, pace);
    const fh_d4 exit = fh_d4_negate(fh_d4_mul(along.past, pace));
    const double max_separation = sweep->min_depth > 0.0 ? -sweep->min_depth : DBL_MAX;
    if ((fh_d4_less(fh_d4_splat(sweep->max_distance), entry) | fh_d4_less(exit, fh_d4_splat(0.0)) |
         fh_d4_less(fh_d4_splat(max_separation), separation)) != 0) {
        return false;
    }
    fh_offer_axes(&test->entry, entry, along.normal);
    test->exit = fh_d4_min(test->exit, exit);
    fh_offer_axes(&test->separation, separation,
                  fh_d4x3_times_sign(along.normal, fh_d4_sub(along.before, along.past)));

    const fh_d4 thinning =
        fh_d4_min(fh_d4_splat(sweep->slop), fh_d4_mul(along.radius, fh_d4_splat(0.5)));
    const fh_d4 delay = fh_d4_mul(thinning, pace);
    fh_offer_axes(&test->thin_entry,
                  fh_d4_max(fh_d4_add(entry, delay), fh_earliest_thin_entry(sweep, &along)),
                  along.normal);
    test->thin_exit = fh_d4_min(test->thin_exit, fh_d4_sub(exit, delay));
    fh_note_touching_axes(test, &along, thinning, group->face_mask);
    return true;
}

/* Gives the verdict, once every axis has been tested. The hit has no point yet. */
FH_INLINE bool fh_finish_axis_test(const fh_axis_test *test, bool is_solid, fh_obb_hit *found) {
    const fh_obb_sweep *sweep = test->sweep;
    const fh_dvec zero = {0.0, 0.0, 0.0};
    const double entry = fh_greatest_lane(test->entry.value);
    if (entry > fh_least_lane(test->exit)) {
        return false;
    }
    const double separation = fh_greatest_lane(test->separation.value);
    if (separation < -sweep->slop || sweep->is_overlap) {
        found->exact_normal = fh_best_normal(&test->separation);
        fh_start_hit(&found->hit, zero, found->exact_normal, 0.0);
        found->hit.depth = -separation;
        found->hit.started_inside = true;
        found->on_seam = false;
        found->along_faces = zero;
        return true;
    }

    /* A triangle has no crack beside it to run into, so running along it is always a seam. */
    const bool touching = separation <= sweep->slop;
    const bool is_grazed =
        test->leaves || fh_greatest_lane(test->thin_entry.value) > fh_least_lane(test->thin_exit);
    found->on_seam = is_grazed || (!is_solid && fh_magnitude(test->along_faces) > 0.0);
    if ((touching && !test->closes) || (found->on_seam && (touching || sweep->sliding))) {
        return false;
    }
    found->along_faces = found->on_seam ? zero : test->along_faces;
    found->exact_normal = fh_best_normal(entry > 0.0 ? &test->entry : &test->separation);
    fh_start_hit(&found->hit, zero, fh_best_normal(is_grazed ? &test->entry : &test->thin_entry),
                 fh_max(entry, 0.0));
    return true;
}

#endif
