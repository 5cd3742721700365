/* Checking a collider's shape and pose, and working out what follows from them. */
#include "base/core.h"
#include "world/collider.h"

/* Bounds are rounded outward by a few ulps, which must not refuse a shape that is at the limit. */
#define MAX_BOUND ((double)FH_MAX_COORDINATE * (1.0 + 4.0 * (double)FLT_EPSILON))

/* A query divided by a scale in this range is still far from the ends of the range of floats. */
#define MIN_SCALE (1.0f / FH_MAX_COORDINATE)
#define MAX_SCALE FH_MAX_COORDINATE

FH_INLINE bool check_point(fh_vec3 point, const char *name, fh_error *error) {
    if (!fh_is_finite3(point)) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT, "%s is not finite", name);
    }
    return fh_magnitude(fh_widen(point)) <= (double)FH_MAX_COORDINATE ||
           FH_FAIL(error, FH_ERROR_LIMIT, "%s lies past FH_MAX_COORDINATE", name);
}

static bool check_box(fh_aabb box, fh_error *error) {
    return check_point(box.min, "box: min", error) && check_point(box.max, "box: max", error) &&
           (fh_aabb_is_usable(box) ||
            FH_FAIL(error, FH_ERROR_ARGUMENT, "box is inverted: min exceeds max"));
}

static bool check_capsule(fh_capsule capsule, fh_error *error) {
    return check_point(capsule.a, "capsule: a", error) &&
           check_point(capsule.b, "capsule: b", error) &&
           (fh_capsule_is_usable(capsule) ||
            FH_FAIL(error, FH_ERROR_ARGUMENT,
                    "capsule: radius is %g: it must be finite and not negative",
                    (double)capsule.radius));
}

static bool check_shape(const fh_collider_data *placed, fh_error *error) {
    if (placed->kind == FH_COLLIDER_MESH) {
        return placed->shape.mesh != NULL || FH_FAIL(error, FH_ERROR_ARGUMENT, "mesh is NULL");
    }
    return placed->kind == FH_COLLIDER_BOX ? check_box(placed->shape.box, error)
                                           : check_capsule(placed->shape.capsule, error);
}

static bool check_pose(fh_pose pose, fh_error *error) {
    const fh_quat q = pose.rotation;
    return check_point(pose.position, "pose: position", error) &&
           ((fh_is_finite3((fh_vec3){q.x, q.y, q.z}) && fh_is_finite(q.w)) ||
            FH_FAIL(error, FH_ERROR_ARGUMENT, "pose: rotation is not finite"));
}

static bool check_scale(double scale, fh_error *error) {
    if (!(scale > 0.0 && scale <= (double)FLT_MAX)) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT, "scale is %g: it must be finite and positive",
                       scale);
    }
    return (scale >= (double)MIN_SCALE && scale <= (double)MAX_SCALE) ||
           FH_FAIL(error, FH_ERROR_LIMIT, "scale is %g: it must lie between %g and %g", scale,
                   (double)MIN_SCALE, (double)MAX_SCALE);
}

static bool check_bounds(fh_aabb bounds, fh_error *error) {
    return fh_max(fh_magnitude(fh_widen(bounds.min)), fh_magnitude(fh_widen(bounds.max))) <=
               MAX_BOUND ||
           FH_FAIL(error, FH_ERROR_LIMIT, "the placed shape reaches past FH_MAX_COORDINATE");
}

static fh_bounds bounds_of(const fh_collider_data *placed) {
    if (placed->kind == FH_COLLIDER_CAPSULE) {
        const fh_dcapsule capsule = fh_collider_capsule(placed);
        return fh_capsule_bounds(&capsule);
    }
    const fh_aabb given = placed->kind == FH_COLLIDER_BOX
                              ? placed->shape.box
                              : fh_mesh_describe(placed->shape.mesh).bounds;
    /* An empty mesh stands in the world as a point. */
    const fh_bounds local =
        fh_aabb_is_usable(given) ? fh_bounds_from_aabb(given) : (fh_bounds){{0}, {0}};
    return fh_bounds_to_world(&placed->transform, &local);
}

static void choose_mesh_paths(fh_collider_data *placed, fh_up up) {
    const fh_transform *transform = &placed->transform;
    placed->mesh_up = fh_mesh_up(placed->shape.mesh);
    placed->is_up_aligned =
        fh_component(transform->axes[fh_up_axis(placed->mesh_up)], fh_up_axis(up)) == 1.0;
    placed->is_translated_only =
        transform->axes[0].x == 1.0 && transform->axes[1].y == 1.0 && transform->scale == 1.0;
    placed->is_identity = placed->is_translated_only && fh_magnitude(transform->position) == 0.0 &&
                          placed->material == 0;
}

bool fh_place(fh_collider_data *placed, fh_up up, fh_error *error) {
    if (!check_shape(placed, error) || !check_pose(placed->pose, error) ||
        !check_scale(placed->transform.scale, error)) {
        return false;
    }
    placed->transform = fh_transform_of(placed->pose, placed->transform.scale);
    placed->bounds = bounds_of(placed);
    if (placed->kind == FH_COLLIDER_MESH) {
        choose_mesh_paths(placed, up);
    }
    return check_bounds(fh_bounds_to_aabb(placed->bounds), error);
}
