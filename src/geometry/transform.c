/* Making a transform from a pose, taking bounds through it, and finding the rotation between two
 * poses. A quaternion with no vector part, all zeros included, is the identity. */
#include "geometry/transform.h"

/* ---- From a pose ---- */

/* Floats cannot state a half turn or most quarter turns: a quaternion made by sinf and cosf, or by
 * a product of two, is off by up to this angle. Taking it for the turn that was meant keeps turned
 * tiles watertight and a turned mesh up-aligned. Every query sees this transform, so all agree. */
#define QUATERNION_ROUNDING (4.0 * (double)FLT_EPSILON)

/* Each term is divided by the quaternion's squared length, which normalises it without a root. */
static void axes_of_quaternion(fh_quat rotation, double axes[3][3]) {
    const double x = rotation.x;
    const double y = rotation.y;
    const double z = rotation.z;
    const double w = x == 0.0 && y == 0.0 && z == 0.0 ? 1.0 : (double)rotation.w;
    const double twice = 2.0 / (x * x + y * y + z * z + w * w);
    const double rotated[3][3] = {
        {1.0 - twice * (y * y + z * z), twice * (x * y + w * z), twice * (x * z - w * y)},
        {twice * (x * y - w * z), 1.0 - twice * (x * x + z * z), twice * (y * z + w * x)},
        {twice * (x * z + w * y), twice * (y * z - w * x), 1.0 - twice * (x * x + y * y)}};
    memcpy(axes, rotated, sizeof rotated);
}

/* Does a unit axis lie along one of the world's, to within the rounding of a quaternion? */
static bool is_nearly_world_axis(const double axis[3], uint32_t along) {
    return fh_max(fabs(axis[(along + 1) % 3]), fabs(axis[(along + 2) % 3])) <= QUATERNION_ROUNDING;
}

/* Puts a local axis on one of the world's. The other two stay unit and at right angles to within
 * the square of the rounding. */
static void snap_to_world_axis(double axes[3][3], uint32_t local, uint32_t along) {
    const double sign = axes[local][along] > 0.0 ? 1.0 : -1.0;
    for (uint32_t i = 0; i < 3; i++) {
        axes[local][i] = 0.0;
        axes[i][along] = 0.0;
    }
    axes[local][along] = sign;
}

fh_transform fh_transform_of(fh_pose pose, double scale) {
    double axes[3][3];
    axes_of_quaternion(pose.rotation, axes);
    for (uint32_t local = 0; local < 3; local++) {
        for (uint32_t along = 0; along < 3; along++) {
            if (is_nearly_world_axis(axes[local], along)) {
                snap_to_world_axis(axes, local, along);
            }
        }
    }
    return (fh_transform){fh_widen(pose.position),
                          scale,
                          {{axes[0][0], axes[0][1], axes[0][2]},
                           {axes[1][0], axes[1][1], axes[1][2]},
                           {axes[2][0], axes[2][1], axes[2][2]}},
                          {1.0f, 1.0f, 1.0f},
                          false,
                          false};
}

void fh_scale_axes(fh_transform *transform, fh_vec3 axis_scale) {
    const bool reversed[3] = {axis_scale.x < 0.0f, axis_scale.y < 0.0f, axis_scale.z < 0.0f};
    for (uint32_t i = 0; i < 3; i++) {
        if (reversed[i]) {
            /* Unlike negation, this makes no negative zero. */
            transform->axes[i] = fh_sub((fh_dvec){0.0, 0.0, 0.0}, transform->axes[i]);
            transform->is_mirrored = !transform->is_mirrored;
        }
    }
    const fh_vec3 sizes = {fabsf(axis_scale.x), fabsf(axis_scale.y), fabsf(axis_scale.z)};
    transform->is_stretched = sizes.x != sizes.y || sizes.y != sizes.z;
    if (transform->is_stretched) {
        transform->stretch = sizes;
    } else {
        transform->scale *= (double)sizes.x;
    }
}

/* ---- Bounds ---- */

/* Far more than the error of transforming a point, as a fraction of the largest number involved. */
#define TRANSFORM_ERROR 0x1p-36

typedef struct centred_box {
    fh_dvec center, half_size;
} centred_box;

FH_INLINE centred_box centred_box_of(const fh_bounds *box) {
    const fh_aabb corners = fh_bounds_to_aabb(*box);
    const fh_dvec low = fh_widen(corners.min);
    const fh_dvec high = fh_widen(corners.max);
    return (centred_box){fh_scale(fh_add(low, high), 0.5), fh_scale(fh_sub(high, low), 0.5)};
}

/* Adds a margin for the rounding of a transform whose translation has the magnitude `offset`. */
FH_INLINE fh_bounds bounds_of_transformed_box(centred_box box, double offset) {
    const double largest = fh_magnitude(box.center) + fh_magnitude(box.half_size) + offset;
    return fh_bounds_around(fh_sub(box.center, box.half_size), fh_add(box.center, box.half_size),
                            TRANSFORM_ERROR * largest);
}

/* With the signs taken off its axes, a transform maps a box's half size as it would a direction. */
FH_INLINE fh_transform transform_without_signs(const fh_transform *transform) {
    return (fh_transform){.axes = {fh_abs3(transform->axes[0]), fh_abs3(transform->axes[1]),
                                   fh_abs3(transform->axes[2])}};
}

fh_bounds fh_bounds_to_world(const fh_transform *transform, const fh_bounds *local) {
    const centred_box given = centred_box_of(local);
    const fh_transform sizes = transform_without_signs(transform);
    const centred_box mapped = {
        fh_point_to_world(transform, given.center),
        fh_scale(fh_direction_to_world(&sizes, fh_stretch(transform, given.half_size)),
                 transform->scale)};
    return bounds_of_transformed_box(mapped, fh_magnitude(transform->position));
}

/* The margin is added in the world, since a stretch magnifies the rounding of each axis unequally.
 */
static FH_NOINLINE fh_bounds bounds_to_stretched_space(const fh_transform *transform,
                                                       const fh_bounds *box) {
    const centred_box given = centred_box_of(box);
    const fh_transform sizes = transform_without_signs(transform);
    const double margin =
        TRANSFORM_ERROR * (fh_magnitude(given.center) + fh_magnitude(given.half_size) +
                           fh_magnitude(transform->position));
    const fh_dvec turned =
        fh_add(fh_direction_to_local(&sizes, given.half_size), (fh_dvec){margin, margin, margin});
    const fh_dvec half_size = fh_unstretch(transform, fh_scale(turned, 1.0 / transform->scale));
    const fh_dvec center = fh_point_to_local(transform, given.center);
    return fh_bounds_around(fh_sub(center, half_size), fh_add(center, half_size), 0.0);
}

fh_bounds fh_bounds_to_local(const fh_transform *transform, const fh_bounds *box) {
    if (FH_UNLIKELY(transform->is_stretched)) {
        return bounds_to_stretched_space(transform, box);
    }
    const centred_box given = centred_box_of(box);
    const fh_transform sizes = transform_without_signs(transform);
    const double shrink = 1.0 / transform->scale;
    const centred_box mapped = {fh_point_to_local(transform, given.center),
                                fh_scale(fh_direction_to_local(&sizes, given.half_size), shrink)};
    return bounds_of_transformed_box(mapped, fh_magnitude(transform->position) * shrink);
}

/* ---- Between two poses ---- */

void fh_set_rigid_motion(fh_rigid_motion *motion, fh_pose from, fh_pose to) {
    motion->shift = fh_sub(fh_widen(to.position), fh_widen(from.position));
    motion->turns = memcmp(&from.rotation, &to.rotation, sizeof to.rotation) != 0;
    if (motion->turns) {
        motion->from = fh_transform_of(from, 1.0);
        motion->to = fh_transform_of(to, 1.0);
    }
}

fh_dvec fh_direction_after(const fh_rigid_motion *motion, fh_dvec direction) {
    return motion->turns
               ? fh_direction_to_world(&motion->to, fh_direction_to_local(&motion->from, direction))
               : direction;
}

fh_dvec fh_direction_before(const fh_rigid_motion *motion, fh_dvec direction) {
    return motion->turns
               ? fh_direction_to_world(&motion->from, fh_direction_to_local(&motion->to, direction))
               : direction;
}

fh_dvec fh_displacement_of(const fh_rigid_motion *motion, fh_dvec point) {
    if (!motion->turns) {
        return motion->shift;
    }
    const fh_dvec arm = fh_sub(point, motion->from.position);
    return fh_add(motion->shift, fh_sub(fh_direction_after(motion, arm), arm));
}

/* ---- Between two rotations ---- */

/* A quaternion in doubles: its vector part and its scalar part. */
typedef struct wide_quaternion {
    fh_dvec v;
    double w;
} wide_quaternion;

static wide_quaternion widen_quaternion(fh_quat rotation) {
    const fh_dvec v = {rotation.x, rotation.y, rotation.z};
    return (wide_quaternion){v, fh_magnitude(v) == 0.0 ? 1.0 : (double)rotation.w};
}

static wide_quaternion quaternion_product(wide_quaternion a, wide_quaternion b) {
    return (wide_quaternion){fh_add(fh_advance(fh_scale(a.v, b.w), b.v, a.w), fh_cross(a.v, b.v)),
                             a.w * b.w - fh_dot(a.v, b.v)};
}

/* At unit length, and with the sign that goes the shorter way round. */
static wide_quaternion unit_quaternion(wide_quaternion q) {
    const double to_unit = (q.w < 0.0 ? -1.0 : 1.0) / sqrt(fh_dot(q.v, q.v) + q.w * q.w);
    return (wide_quaternion){fh_scale(q.v, to_unit), q.w * to_unit};
}

static fh_quat narrow_quaternion(wide_quaternion unit) {
    const fh_vec3 v = fh_narrow_unit(unit.v);
    return (fh_quat){v.x, v.y, v.z, fh_narrow_fraction(unit.w)};
}

static wide_quaternion quaternion_between(fh_quat from, fh_quat to) {
    const wide_quaternion start = widen_quaternion(from);
    const wide_quaternion undone = {fh_negate(start.v), start.w};
    return unit_quaternion(quaternion_product(widen_quaternion(to), undone));
}

fh_quat fh_rotation_between(fh_quat from, fh_quat to) {
    return narrow_quaternion(quaternion_between(from, to));
}

/* The trigonometry below is by Taylor's series, since libm's bits differ between platforms. Each
 * series is good to 1e-10. */

fh_dvec fh_turn_between(fh_quat from, fh_quat to) {
    const wide_quaternion q = quaternion_between(from, to);
    const double sine = fh_length(q.v);
    if (sine == 0.0) {
        return (fh_dvec){0.0, 0.0, 0.0};
    }
    /* Halve the angle until its tangent, of a sixteenth of the turn, is under 0.2. */
    double tangent = sine / (1.0 + q.w);
    tangent /= 1.0 + sqrt(1.0 + tangent * tangent);
    tangent /= 1.0 + sqrt(1.0 + tangent * tangent);
    double series = 0.0;
    for (int32_t power = 13; power > 0; power -= 2) {
        series = 1.0 / power - tangent * tangent * series;
    }
    return fh_scale(q.v, 16.0 * tangent * series / sine);
}

fh_quat fh_turn_rotation(fh_quat rotation, fh_dvec turn) {
    const double squared = 0.25 * fh_dot(turn, turn); /* of half the angle */
    double cosine = 1.0;
    double sine_over_angle = 1.0;
    for (int32_t power = 14; power > 0; power -= 2) {
        cosine = 1.0 - cosine * squared / (power * (power - 1));
        sine_over_angle = 1.0 - sine_over_angle * squared / (power * (power + 1));
    }
    const wide_quaternion by = {fh_scale(turn, 0.5 * sine_over_angle), cosine};
    return narrow_quaternion(unit_quaternion(quaternion_product(by, widen_quaternion(rotation))));
}
