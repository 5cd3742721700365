/* A transform is a pose and a uniform scale in double precision. It maps a collider's local space
 * to world space: scale first, then rotation, then position. A direction is only rotated, and so
 * keeps its length. */
#ifndef FH_GEOMETRY_TRANSFORM_H
#define FH_GEOMETRY_TRANSFORM_H

#include "base/bounds.h"

typedef struct fh_transform {
    fh_dvec position;
    double scale;
    fh_dvec axes[3]; /* unit: where the local X, Y and Z point in the world */
} fh_transform;

/* The pose is finite, and its quaternion may have any length. An axis that the rotation leaves
 * within float rounding of one of the world's is put exactly on it. */
fh_transform fh_transform_of(fh_pose pose, double scale);

/* The unit rotation that takes one orientation to another, the shorter way round. */
fh_quat fh_rotation_between(fh_quat from, fh_quat to);

/* The same as a turn: a vector along the axis, as long as the angle in radians. */
fh_dvec fh_turn_between(fh_quat from, fh_quat to);

/* An orientation after a turn of at most half a circle. */
fh_quat fh_turn_rotation(fh_quat rotation, fh_dvec turn);

/* Each returns bounds in the other space that hold all of the given ones. */
fh_bounds fh_bounds_to_world(const fh_transform *transform, const fh_bounds *local);
fh_bounds fh_bounds_to_local(const fh_transform *transform, const fh_bounds *box);

/* What takes a rigid body from one pose to another. */
typedef struct fh_rigid_motion {
    fh_dvec shift; /* of the body's origin */
    bool turns;
    fh_transform from, to; /* set only if it turns */
} fh_rigid_motion;

void fh_set_rigid_motion(fh_rigid_motion *motion, fh_pose from, fh_pose to);

/* How far the motion takes a point of the body. */
fh_dvec fh_displacement_of(const fh_rigid_motion *motion, fh_dvec point);

/* What the motion makes of a direction, and what it made one from. */
fh_dvec fh_direction_after(const fh_rigid_motion *motion, fh_dvec direction);
fh_dvec fh_direction_before(const fh_rigid_motion *motion, fh_dvec direction);

/* The index of the axis that is up. */
FH_INLINE uint32_t fh_up_axis(fh_up up) {
    return 1u + (uint32_t)up;
}

/* The index of the horizontal axis that is not X. */
FH_INLINE uint32_t fh_side_axis(fh_up up) {
    return 2u - (uint32_t)up;
}

FH_INLINE fh_dvec fh_direction_to_world(const fh_transform *transform, fh_dvec local) {
    const fh_dvec *axes = transform->axes;
    return fh_advance(fh_advance(fh_scale(axes[0], local.x), axes[1], local.y), axes[2], local.z);
}

FH_INLINE fh_dvec fh_direction_to_local(const fh_transform *transform, fh_dvec direction) {
    const fh_dvec *axes = transform->axes;
    return (fh_dvec){fh_dot(axes[0], direction), fh_dot(axes[1], direction),
                     fh_dot(axes[2], direction)};
}

FH_INLINE fh_dvec fh_point_to_world(const fh_transform *transform, fh_dvec local) {
    return fh_advance(transform->position, fh_direction_to_world(transform, local),
                      transform->scale);
}

/* This divides by the scale, and does not multiply by its inverse, so that a point which is exactly
 * on the border of a scaled tile stays on it. */
FH_INLINE fh_dvec fh_point_to_local(const fh_transform *transform, fh_dvec point) {
    const fh_dvec rotated = fh_direction_to_local(transform, fh_sub(point, transform->position));
    return (fh_dvec){rotated.x / transform->scale, rotated.y / transform->scale,
                     rotated.z / transform->scale};
}

#endif
