/* Setting up a collider: reading its def, checking what the caller gave, and deriving the
 * transform, the bounds and the flags that its queries in collider.c rely on. The same steps run
 * when a collider is added and whenever its pose or shape changes. */
#include "world/collider.h"

#include "base/core.h"
#include "geometry/crack.h"

/* Bounds are rounded outward by a few ulps, which must not refuse a shape that is at the limit. */
#define MAX_COLLIDER_BOUND ((double)FH_MAX_COORDINATE * (1.0 + 4.0 * (double)FLT_EPSILON))

/* A query divided by a scale in this range is still far from the ends of the range of floats. */
#define MIN_COLLIDER_SCALE (1.0f / FH_MAX_COORDINATE)
#define MAX_COLLIDER_SCALE FH_MAX_COORDINATE

/* ---- Defs ---- */

fh_collider_data fh_collider_from_def(fh_collider_kind kind, fh_collider_shape shape,
                                      const fh_collider_def *def) {
    static const fh_collider_def defaults = {.user = NULL};
    const fh_collider_def *given = def != NULL ? def : &defaults;
    const fh_vec3 axes = given->axis_scale;
    const bool has_axis_scale = axes.x != 0.0f || axes.y != 0.0f || axes.z != 0.0f;
    return (fh_collider_data){.layers = fh_layers_or_default(given->layers),
                              .group = given->group,
                              .kind = kind,
                              .material = given->material,
                              .sensor = given->sensor,
                              .one_way = given->one_way,
                              .enabled = true,
                              .shape = shape,
                              .pose = given->pose,
                              .scale = given->scale == 0.0f ? 1.0f : given->scale,
                              .axis_scale = has_axis_scale ? axes : (fh_vec3){1.0f, 1.0f, 1.0f},
                              .user = given->user,
                              .id = given->id,
                              .surface_velocity = given->surface_velocity,
                              .links = {FH_NO_SLOT, FH_NO_SLOT, FH_NO_SLOT, FH_NO_SLOT, 0, 0}};
}

fh_collider_def fh_collider_to_def(const fh_collider_data *collider) {
    return (fh_collider_def){.pose = collider->pose,
                             .scale = collider->scale,
                             .layers = collider->layers,
                             .material = collider->material,
                             .one_way = collider->one_way,
                             .sensor = collider->sensor,
                             .user = collider->user,
                             .axis_scale = collider->axis_scale,
                             .surface_velocity = collider->surface_velocity,
                             .id = collider->id,
                             .group = collider->group};
}

/* ---- Holding a mesh ---- */

void fh_collider_retain_shape(const fh_collider_data *collider) {
    if (fh_collider_has_mesh(collider)) {
        fh_mesh_retain(collider->shape.mesh);
    }
}

void fh_collider_release_shape(const fh_collider_data *collider) {
    if (fh_collider_has_mesh(collider)) {
        fh_mesh_release(collider->shape.mesh);
    }
}

/* ---- Checks ---- */

FH_INLINE bool check_collider_point(fh_vec3 point, const char *name, fh_error *error) {
    if (!fh_is_finite3(point)) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT, "%s is not finite", name);
    }
    return fh_magnitude(fh_widen(point)) <= (double)FH_MAX_COORDINATE ||
           FH_FAIL(error, FH_ERROR_LIMIT, "%s lies past FH_MAX_COORDINATE", name);
}

static bool check_collider_shape(const fh_collider_data *collider, fh_error *error) {
    const fh_collider_shape *shape = &collider->shape;
    switch (collider->kind) {
    case FH_COLLIDER_HULL:
    case FH_COLLIDER_MESH:
        return shape->mesh != NULL || FH_FAIL(error, FH_ERROR_ARGUMENT, "mesh is NULL");
    case FH_COLLIDER_BOX:
        return check_collider_point(shape->box.min, "box: min", error) &&
               check_collider_point(shape->box.max, "box: max", error) &&
               (fh_aabb_is_usable(shape->box) ||
                FH_FAIL(error, FH_ERROR_ARGUMENT, "box is inverted: min exceeds max"));
    case FH_COLLIDER_CAPSULE:
        return check_collider_point(shape->capsule.a, "capsule: a", error) &&
               check_collider_point(shape->capsule.b, "capsule: b", error) &&
               (fh_capsule_is_usable(shape->capsule) ||
                FH_FAIL(error, FH_ERROR_ARGUMENT,
                        "capsule: radius is %g: it must be finite and not negative",
                        (double)shape->capsule.radius));
    }
    return false;
}

static bool check_collider_pose(fh_pose pose, fh_error *error) {
    const fh_quat rotation = pose.rotation;
    const bool rotation_is_finite =
        fh_is_finite3((fh_vec3){rotation.x, rotation.y, rotation.z}) && fh_is_finite(rotation.w);
    return check_collider_point(pose.position, "pose: position", error) &&
           (rotation_is_finite ||
            FH_FAIL(error, FH_ERROR_ARGUMENT, "pose: rotation is not finite"));
}

static bool check_collider_scale(double scale, fh_error *error) {
    if (!(scale > 0.0 && scale <= (double)FLT_MAX)) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT, "scale is %g: it must be finite and positive",
                       scale);
    }
    return (scale >= (double)MIN_COLLIDER_SCALE && scale <= (double)MAX_COLLIDER_SCALE) ||
           FH_FAIL(error, FH_ERROR_LIMIT, "scale is %g: it must lie between %g and %g", scale,
                   (double)MIN_COLLIDER_SCALE, (double)MAX_COLLIDER_SCALE);
}

FH_INLINE bool has_unit_axis_scale(const fh_collider_data *collider) {
    const fh_vec3 axes = collider->axis_scale;
    return axes.x == 1.0f && axes.y == 1.0f && axes.z == 1.0f;
}

static FH_NOINLINE bool check_collider_axis_scale(const fh_collider_data *collider,
                                                  fh_error *error) {
    if (!fh_is_finite3(collider->axis_scale)) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT, "axis_scale is not finite");
    }
    const fh_dvec sizes = fh_abs3(fh_widen(collider->axis_scale));
    const double least = fh_min(fh_min(sizes.x, sizes.y), sizes.z);
    const double most = fh_magnitude(sizes);
    if (least == 0.0) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT,
                       "axis_scale has a part that is 0: all must be, or none");
    }
    if (fh_collider_is_capsule(collider) && least != most) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT,
                       "axis_scale has parts of unequal size: a capsule must stay round");
    }
    /* The products are rounded, as they would be if the caller gave one as the scale. */
    const float low = fh_narrow(fh_min(least * (double)collider->scale, FLT_MAX));
    const float high = fh_narrow(fh_min(most * (double)collider->scale, FLT_MAX));
    return (low >= MIN_COLLIDER_SCALE && high <= MAX_COLLIDER_SCALE) ||
           FH_FAIL(error, FH_ERROR_LIMIT,
                   "axis_scale times scale is %g: it must lie between %g and %g",
                   (low < MIN_COLLIDER_SCALE ? least : most) * (double)collider->scale,
                   (double)MIN_COLLIDER_SCALE, (double)MAX_COLLIDER_SCALE);
}

static bool check_collider_bounds(fh_aabb bounds, fh_error *error) {
    const double largest =
        fh_max(fh_magnitude(fh_widen(bounds.min)), fh_magnitude(fh_widen(bounds.max)));
    return largest <= MAX_COLLIDER_BOUND ||
           FH_FAIL(error, FH_ERROR_LIMIT, "the placed shape reaches past FH_MAX_COORDINATE");
}

/* ---- Derived fields ---- */

static fh_bounds collider_world_bounds(const fh_collider_data *collider) {
    fh_bounds local = {{0}, {0}};
    switch (collider->kind) {
    case FH_COLLIDER_HULL:
    case FH_COLLIDER_MESH: {
        /* An empty mesh has inverted bounds, and stands in the world as a point. */
        const fh_aabb mesh_bounds = fh_mesh_describe(collider->shape.mesh).bounds;
        if (fh_aabb_is_usable(mesh_bounds)) {
            local = fh_bounds_from_aabb(mesh_bounds);
        }
        break;
    }
    case FH_COLLIDER_BOX:
        local = fh_bounds_from_aabb(collider->shape.box);
        break;
    case FH_COLLIDER_CAPSULE: {
        const fh_dcapsule capsule = fh_collider_capsule(collider);
        return fh_capsule_bounds(&capsule);
    }
    }
    return fh_bounds_to_world(&collider->transform, &local);
}

fh_bounds fh_edited_grid_bounds(const fh_collider_data *grid) {
    const fh_bounds local = fh_mesh_bounds(grid->shape.mesh);
    const fh_bounds placed = fh_bounds_to_world(&grid->transform, &local);
    if (!grid->is_up_aligned) {
        return placed;
    }
    const uint32_t world_up = grid->transform.axes[fh_up_axis(grid->mesh_up)].y == 1.0 ? 1 : 2;
    fh_bounds bounds = grid->bounds;
    bounds.min[world_up] = placed.min[world_up];
    bounds.max[world_up] = placed.max[world_up];
    return bounds;
}

/* The comparisons can be exact, since fh_transform_of puts an axis that is within rounding of one
 * of the world's exactly on it. */
static void classify_mesh_transform(fh_collider_data *collider, fh_up world_up) {
    const fh_transform *transform = &collider->transform;
    collider->is_grid = fh_mesh_is_grid(collider->shape.mesh);
    collider->mesh_up = fh_mesh_up(collider->shape.mesh);
    const fh_dvec mesh_up_in_world = transform->axes[fh_up_axis(collider->mesh_up)];
    collider->is_up_aligned = fh_component(mesh_up_in_world, fh_up_axis(world_up)) == 1.0;
    collider->is_translated_only = transform->axes[0].x == 1.0 && transform->axes[1].y == 1.0 &&
                                   transform->scale == 1.0 && !transform->is_stretched &&
                                   !transform->is_mirrored;
    collider->is_identity = collider->is_translated_only &&
                            fh_magnitude(transform->position) == 0.0 && collider->material == 0;
}

fh_transform fh_collider_transform_at(const fh_collider_data *collider, fh_pose pose) {
    fh_transform transform = fh_transform_of(pose, collider->scale);
    fh_scale_axes(&transform, collider->axis_scale);
    return transform;
}

void fh_collider_set_pose(fh_collider_data *collider, fh_pose pose, fh_up world_up) {
    collider->pose = pose;
    collider->transform = fh_transform_of(pose, collider->scale);
    if (!has_unit_axis_scale(collider)) {
        fh_scale_axes(&collider->transform, collider->axis_scale);
    }
    if (fh_collider_has_mesh(collider)) {
        collider->mesh_heights = fh_mesh_height_range(collider->shape.mesh);
        classify_mesh_transform(collider, world_up);
    }
    if (collider->is_grid && collider->is_up_aligned) {
        /* The margin for rounding grows with a box, so the width comes from the footprint alone. No
         * edit then changes it. */
        fh_bounds footprint = fh_mesh_bounds(collider->shape.mesh);
        const uint32_t up = fh_up_axis(collider->mesh_up);
        footprint.min[up] = footprint.max[up] = 0.0f;
        collider->bounds = fh_bounds_to_world(&collider->transform, &footprint);
        collider->bounds = fh_edited_grid_bounds(collider);
    } else {
        collider->bounds = collider_world_bounds(collider);
    }
    const double coordinate =
        fh_max(fh_bounds_magnitude(&collider->bounds), fh_magnitude(collider->transform.position));
    collider->crack_width = fh_float_above(FH_CRACK_OF_COORDINATE * coordinate);
    collider->local_crack_width =
        fh_float_above((double)collider->crack_width / fh_least_scale(&collider->transform));
}

void fh_collider_fit_capsule(fh_collider_data *collider, const fh_dcapsule *capsule, fh_pose pose) {
    FH_ASSERT(fh_collider_is_capsule(collider));
    const fh_transform transform = fh_transform_of(pose, 1.0);
    collider->scale = 1.0f;
    collider->axis_scale = (fh_vec3){1.0f, 1.0f, 1.0f};
    collider->shape.capsule =
        (fh_capsule){fh_narrow3(fh_point_to_local(&transform, capsule->a)),
                     fh_narrow3(fh_point_to_local(&transform, capsule->b)), (float)capsule->radius};
}

bool fh_collider_prepare(fh_collider_data *collider, fh_up world_up, fh_error *error) {
    if (!check_collider_shape(collider, error) || !check_collider_pose(collider->pose, error) ||
        !check_collider_scale(collider->scale, error) ||
        !(has_unit_axis_scale(collider) || check_collider_axis_scale(collider, error))) {
        return false;
    }
    if (!fh_is_finite3(collider->surface_velocity)) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT, "surface_velocity is not finite");
    }
    if (fh_collider_has_mesh(collider)) {
        collider->kind =
            fh_mesh_is_solid(collider->shape.mesh) ? FH_COLLIDER_HULL : FH_COLLIDER_MESH;
    }
    fh_collider_set_pose(collider, collider->pose, world_up);
    return check_collider_bounds(fh_bounds_to_aabb(collider->bounds), error);
}
