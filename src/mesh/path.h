/* Ruling out triangles that a capsule's straight path cannot touch, by separating axes in floats.
 * Any direction may serve as an axis, so one that rounding has turned only culls less. */
#ifndef FH_MESH_PATH_H
#define FH_MESH_PATH_H

#include "geometry/bvh_node.h"

typedef struct fh_path {
    fh_zone zone;
    float origin[4], axis[4], move[4]; /* the capsule's a, from there to its b, and the move */
    float padding;                     /* the radius, and room for rounding */
} fh_path;

/* A capsule that moves further than this has nothing in the bounds left to hit. */
FH_INLINE double fh_horizon_of(const fh_bounds *bounds, const fh_dcapsule *capsule) {
    return 2.0 * (fh_greatest_extent(bounds, capsule->a) +
                  fh_magnitude(fh_sub(capsule->b, capsule->a))) +
           capsule->radius;
}

/* The corners of the box around a capsule's axis as it moves, with an axis in each lane. */
FH_INLINE fh_d4 fh_lowest_on_path(const fh_dcapsule *capsule, fh_dvec move) {
    return fh_d4_add(fh_d4_min(fh_axes_of(capsule->a), fh_axes_of(capsule->b)),
                     fh_d4_min(fh_axes_of(move), fh_d4_splat(0.0)));
}

FH_INLINE fh_d4 fh_highest_on_path(const fh_dcapsule *capsule, fh_dvec move) {
    return fh_d4_add(fh_d4_max(fh_axes_of(capsule->a), fh_axes_of(capsule->b)),
                     fh_d4_max(fh_axes_of(move), fh_d4_splat(0.0)));
}

/* The move is no longer than the horizon. If that is too long for floats, an infinite padding culls
 * nothing. */
FH_INLINE void fh_set_path(fh_path *path, const fh_dcapsule *capsule, fh_dvec move,
                           double horizon) {
    const fh_d4 a = fh_axes_of(capsule->a);
    const fh_d4 b = fh_axes_of(capsule->b);
    const double size = horizon + fh_magnitude(capsule->a);
    const double padding =
        capsule->radius + 3.0 * (double)FH_CULL_ERROR * size + (double)FH_CULL_TINY;
    fh_set_zone(&path->zone, fh_lowest_on_path(capsule, move), fh_highest_on_path(capsule, move),
                capsule->radius);
    fh_store_within(path->origin, a, FH_LONGEST_PATH);
    fh_store_within(path->axis, fh_d4_sub(b, a), FH_LONGEST_PATH);
    fh_store_within(path->move, fh_axes_of(move), FH_LONGEST_PATH);
    path->padding = size < FH_LONGEST_PATH ? (float)padding : INFINITY;
}

FH_INLINE fh_f8x3 fh_corners_of(const fh_quad_packet *couple) {
    return (fh_f8x3){fh_couple_axis(couple, 0), fh_couple_axis(couple, 1),
                     fh_couple_axis(couple, 2)};
}

/* The lanes where a gap, measured along a normal of any length, is more than the padding. Comparing
 * squares saves a root, and the padding's square overflows, which culls nothing, before a gap can.
 */
FH_INLINE uint32_t fh_beyond_padding(fh_f8 gap, fh_f8x3 normal, float padding) {
    const fh_f8 tiny = fh_f8_splat(FH_CULL_TINY);
    const fh_f8 squared = fh_f8_add(fh_f8x3_dot(normal, normal), tiny);
    return fh_f8_less(fh_f8_mul_add(squared, fh_f8_splat(padding * padding), tiny),
                      fh_f8_mul(gap, fh_f8_abs(gap)));
}

/* The halves that lie apart from the path along their own normals. Along an axis, the path and a
 * triangle are each a sum of ranges that start at 0. */
FH_INLINE uint32_t fh_halves_off_plane(const fh_quad_packet *couple, const fh_path *path) {
    const fh_f8 zero = fh_f8_splat(0.0f);
    const fh_f8x3 own = fh_corners_of(couple);
    const fh_f8x3 to_next =
        fh_f8x3_sub((fh_f8x3){fh_f8_next(own.x), fh_f8_next(own.y), fh_f8_next(own.z)}, own);
    const fh_f8x3 to_opposite = fh_f8x3_sub(
        (fh_f8x3){fh_f8_opposite(own.x), fh_f8_opposite(own.y), fh_f8_opposite(own.z)}, own);
    const fh_f8x3 normal = fh_f8x3_cross(to_next, to_opposite);
    const fh_f8 height = fh_f8x3_dot(normal, fh_f8x3_sub(fh_f8x3_at(path->origin), own));
    const fh_f8 axis = fh_f8x3_dot(normal, fh_f8x3_at(path->axis));
    const fh_f8 move = fh_f8x3_dot(normal, fh_f8x3_at(path->move));
    const fh_f8 tilt = fh_f8_max(fh_f8_abs(fh_f8x3_dot(normal, to_next)),
                                 fh_f8_abs(fh_f8x3_dot(normal, to_opposite)));
    const fh_f8 low = fh_f8_add(fh_f8_add(height, fh_f8_min(axis, zero)), fh_f8_min(move, zero));
    const fh_f8 high = fh_f8_add(fh_f8_add(height, fh_f8_max(axis, zero)), fh_f8_max(move, zero));
    return fh_beyond_padding(fh_f8_sub(fh_f8_max(low, fh_f8_sub(zero, high)), tilt), normal,
                             path->padding);
}

/* A path as it lies along a direction across its move, measured from its origin. */
typedef struct fh_fence {
    float direction[3];
    float low, high;
} fh_fence;

#define FH_FENCES 2u

FH_INLINE fh_fence fh_fence_along(fh_dvec direction, fh_dvec axis, float padding) {
    const float along = (float)fh_clamp(fh_dot(axis, direction), -FH_LONGEST_PATH, FH_LONGEST_PATH);
    return (fh_fence){{(float)direction.x, (float)direction.y, (float)direction.z},
                      (float)fh_min(along, 0.0) - padding,
                      (float)fh_max(along, 0.0) + padding};
}

/* Square to a unit heading and, where they differ, to the axis: a path is thinnest there. */
FH_INLINE fh_dvec fh_beside(fh_dvec heading, fh_dvec axis) {
    const fh_dvec h = heading;
    const fh_dvec across = fh_cross(h, axis);
    const double parallel = 1e-6;
    if (fh_dot(across, across) > parallel * fh_dot(axis, axis)) {
        return fh_unit_or(across, h);
    }
    return fh_unit_or(fabs(h.x) > 0.5 ? (fh_dvec){h.y, -h.x, 0.0} : (fh_dvec){0.0, h.z, -h.y}, h);
}

FH_INLINE void fh_set_fences(fh_fence fences[FH_FENCES], const fh_path *path,
                             const fh_dcapsule *capsule, fh_dvec heading) {
    const fh_dvec axis = fh_sub(capsule->b, capsule->a);
    const fh_dvec side = fh_beside(heading, axis);
    fences[0] = fh_fence_along(side, axis, path->padding);
    fences[1] = fh_fence_along(fh_cross(heading, side), axis, path->padding);
}

FH_INLINE uint32_t fh_halves_off_fences(const fh_quad_packet *couple, const fh_path *path,
                                        const fh_fence fences[FH_FENCES]) {
    const fh_f8x3 corners = fh_f8x3_sub(fh_corners_of(couple), fh_f8x3_at(path->origin));
    uint64_t outside = 0;
    for (uint32_t i = 0; i < FH_FENCES; i++) {
        const fh_f8 along = fh_f8x3_dot(corners, fh_f8x3_at(fences[i].direction));
        outside |=
            fh_corners_outside(along, fh_f8_splat(fences[i].low), fh_f8_splat(fences[i].high))
            << 16 * i;
    }
    return fh_halves_outside(outside);
}

#endif
