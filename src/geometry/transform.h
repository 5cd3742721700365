/* A transform is a pose and a scale in double precision. It maps a collider's local space to world
 * space: scale first, then rotation, then position.
 *
 * A mirror only reverses axes. They stay unit and at right angles, so lengths and angles are kept,
 * and only what depends on a winding or a cross product need know of it. A stretch is a scale whose
 * size differs between the axes. It keeps neither lengths nor angles, so a capsule cannot be taken
 * into the local space of a stretched transform. */
#ifndef FH_GEOMETRY_TRANSFORM_H
#define FH_GEOMETRY_TRANSFORM_H

#include "geometry/shapes.h"

typedef struct fh_transform {
    fh_dvec position;
    double scale;
    fh_dvec axes[3]; /* unit: where the local X, Y and Z point in the world */
    fh_vec3 stretch; /* positive; multiplies scale along each axis. All 1 unless is_stretched */
    bool is_stretched;
    bool is_mirrored; /* the axes are left-handed, so windings are reversed */
} fh_transform;

/* The pose is finite, and its quaternion may have any length. An axis that the rotation leaves
 * within float rounding of one of the world's is put exactly on it. */
fh_transform fh_transform_of(fh_pose pose, double scale);

/* Multiplies the scale of a transform from fh_transform_of along each local axis. No part is 0.
 * Parts of one size go into the uniform scale, and so make no stretch. */
void fh_scale_axes(fh_transform *transform, fh_vec3 axis_scale);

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

/* These two turn and mirror a direction, and do not scale or stretch it. */
FH_INLINE fh_dvec fh_direction_to_world(const fh_transform *transform, fh_dvec local) {
    const fh_dvec *axes = transform->axes;
    return fh_advance(fh_advance(fh_scale(axes[0], local.x), axes[1], local.y), axes[2], local.z);
}

FH_INLINE fh_dvec fh_direction_to_local(const fh_transform *transform, fh_dvec direction) {
    const fh_dvec *axes = transform->axes;
    return (fh_dvec){fh_dot(axes[0], direction), fh_dot(axes[1], direction),
                     fh_dot(axes[2], direction)};
}

/* The stretch alone, and its inverse. */
FH_INLINE fh_dvec fh_stretch(const fh_transform *transform, fh_dvec v) {
    if (FH_UNLIKELY(transform->is_stretched)) {
        const fh_dvec by = fh_widen(transform->stretch);
        return (fh_dvec){v.x * by.x, v.y * by.y, v.z * by.z};
    }
    return v;
}

FH_INLINE fh_dvec fh_unstretch(const fh_transform *transform, fh_dvec v) {
    if (FH_UNLIKELY(transform->is_stretched)) {
        const fh_dvec by = fh_widen(transform->stretch);
        return (fh_dvec){v.x / by.x, v.y / by.y, v.z / by.z};
    }
    return v;
}

/* The unit normal of a surface, on the same side of it. A stretch turns a normal away from the axes
 * that it lengthens. */
FH_INLINE fh_dvec fh_normal_to_world(const fh_transform *transform, fh_dvec local) {
    return fh_direction_to_world(transform, FH_UNLIKELY(transform->is_stretched)
                                                ? fh_unit_or(fh_unstretch(transform, local), local)
                                                : local);
}

FH_INLINE fh_dvec fh_point_to_world(const fh_transform *transform, fh_dvec local) {
    return fh_advance(transform->position,
                      fh_direction_to_world(transform, fh_stretch(transform, local)),
                      transform->scale);
}

/* This divides by the scale, and does not multiply by its inverse, so that a point which is exactly
 * on the border of a scaled tile stays on it. */
FH_INLINE fh_dvec fh_point_to_local(const fh_transform *transform, fh_dvec point) {
    const fh_dvec rotated = fh_direction_to_local(transform, fh_sub(point, transform->position));
    return fh_unstretch(transform,
                        (fh_dvec){rotated.x / transform->scale, rotated.y / transform->scale,
                                  rotated.z / transform->scale});
}

/* The transform is not stretched. */
FH_INLINE fh_dcapsule fh_capsule_to_local(const fh_transform *transform,
                                          const fh_dcapsule *capsule) {
    return (fh_dcapsule){fh_point_to_local(transform, capsule->a),
                         fh_point_to_local(transform, capsule->b),
                         capsule->radius / transform->scale};
}

/* The shortest world length of a local unit. */
FH_INLINE double fh_least_scale(const fh_transform *transform) {
    const fh_dvec stretch = fh_stretch(transform, (fh_dvec){1.0, 1.0, 1.0});
    return transform->scale * fh_min(fh_min(stretch.x, stretch.y), stretch.z);
}

/* Takes a ray into local space, and returns the world length of a local unit along it. */
FH_INLINE double fh_ray_to_local(const fh_transform *transform, const fh_ray *ray, fh_ray *local) {
    double scale = transform->scale;
    *local = *ray;
    local->origin = fh_point_to_local(transform, ray->origin);
    local->direction = fh_direction_to_local(transform, ray->direction);
    if (FH_UNLIKELY(transform->is_stretched)) {
        local->direction = fh_unstretch(transform, local->direction);
        local->length = fh_length(local->direction);
        scale *= ray->length / local->length;
    }
    local->min_distance /= scale;
    local->max_distance /= scale;
    local->scale *= scale;
    return scale;
}

#endif
