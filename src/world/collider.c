/* The queries of one collider. Each has one switch, which picks the routine for the kind of shape.
 * Queries arrive in world space, and each kind is measured in the space that suits it:
 *
 * - A mesh stays in its local space. The query goes there, and the result comes back. Only a
 *   capsule cannot go into a stretched space, so there the triangles come out (collider_faces.c).
 * - A box is measured in box space, which has the collider's position and rotation but the world's
 *   unit. Scaling the box is exact, whereas dividing the query by the scale is not.
 * - A hull is measured in the like hull space (collider_hull.c).
 * - A capsule is brought into world space, where it is still a capsule. */
#include "world/collider.h"

#include "world/collider_hull.h"

/* ---- Meshes: into local space and back ---- */

/* scale is the world length of a local unit along the query's way. */
static void mesh_hit_to_world(const fh_collider_data *collider, double scale, fh_dhit *hit) {
    const fh_transform *transform = &collider->transform;
    hit->point = fh_point_to_world(transform, hit->point);
    hit->normal = fh_normal_to_world(transform, hit->normal);
    hit->face_normal = fh_normal_to_world(transform, hit->face_normal);
    hit->distance *= scale;
    hit->depth *= scale;
    hit->material = fh_collider_material(collider, hit->material);
}

/* ---- Boxes: into box space and back ---- */

FH_INLINE fh_dbox box_in_box_space(const fh_collider_data *collider) {
    FH_ASSERT(collider->kind == FH_COLLIDER_BOX);
    const fh_transform *transform = &collider->transform;
    const fh_dvec min = fh_stretch(transform, fh_widen(collider->shape.box.min));
    const fh_dvec max = fh_stretch(transform, fh_widen(collider->shape.box.max));
    return (fh_dbox){fh_scale(min, transform->scale), fh_scale(max, transform->scale)};
}

FH_INLINE fh_dvec point_to_box_space(const fh_transform *transform, fh_dvec point) {
    return fh_direction_to_local(transform, fh_sub(point, transform->position));
}

FH_INLINE fh_dvec point_from_box_space(const fh_transform *transform, fh_dvec point) {
    return fh_add(transform->position, fh_direction_to_world(transform, point));
}

FH_INLINE fh_closest box_collider_distance(const fh_collider_data *collider, const fh_dvec *a,
                                           const fh_dvec *b) {
    const fh_transform *transform = &collider->transform;
    const fh_dbox box = box_in_box_space(collider);
    const fh_dvec ends[2] = {point_to_box_space(transform, *a), point_to_box_space(transform, *b)};
    const fh_closest closest = fh_box_distance(&box, &ends[0], &ends[1]);
    return (fh_closest){point_from_box_space(transform, closest.point),
                        fh_direction_to_world(transform, closest.normal), closest.distance};
}

static bool box_collider_interval(const fh_collider_data *collider, fh_dvec origin,
                                  fh_dvec direction, fh_ray_interval *interval) {
    const fh_transform *transform = &collider->transform;
    const fh_dbox box = box_in_box_space(collider);
    if (!fh_box_interval(&box, point_to_box_space(transform, origin),
                         fh_direction_to_local(transform, direction), interval)) {
        return false;
    }
    interval->point = point_from_box_space(transform, interval->point);
    interval->normal = fh_direction_to_world(transform, interval->normal);
    return true;
}

/* ---- Capsules: into world space ---- */

fh_dcapsule fh_collider_capsule(const fh_collider_data *collider) {
    FH_ASSERT(fh_collider_is_capsule(collider));
    const fh_transform *transform = &collider->transform;
    const fh_dcapsule local = fh_widen_capsule(collider->shape.capsule);
    return (fh_dcapsule){fh_point_to_world(transform, local.a),
                         fh_point_to_world(transform, local.b), local.radius * transform->scale};
}

static bool capsule_collider_interval(const fh_collider_data *collider, fh_dvec origin,
                                      fh_dvec direction, fh_ray_interval *interval) {
    const fh_dcapsule capsule = fh_collider_capsule(collider);
    return fh_capsule_interval(&capsule, origin, direction, interval);
}

/* Finds the part of a line that lies within a convex collider, as the two functions above do. */
typedef bool collider_interval_function(const fh_collider_data *collider, fh_dvec origin,
                                        fh_dvec direction, fh_ray_interval *interval);

/* ---- Distance ---- */

fh_closest fh_collider_distance(const void *shape, const fh_dvec *a, const fh_dvec *b) {
    const fh_collider_data *collider = shape;
    FH_ASSERT(fh_collider_is_convex(collider));
    switch (collider->kind) {
    case FH_COLLIDER_MESH:
        break;
    case FH_COLLIDER_HULL:
        return fh_hull_collider_distance(collider, a, b);
    case FH_COLLIDER_BOX:
        return box_collider_distance(collider, a, b);
    case FH_COLLIDER_CAPSULE: {
        const fh_dcapsule capsule = fh_collider_capsule(collider);
        return fh_capsule_distance(&capsule, a, b);
    }
    }
    return (fh_closest){.distance = DBL_MAX};
}

/* ---- The face to stand on ---- */

/* A normal that leans less than this toward an axis, 0.004 degrees, does so by rounding. */
#define LEAST_LEAN_TO_BOX_FACE 0x1p-14

/* Two or three faces meet at a contact on a box's edge or corner. A character asks what it could
 * stand on, so it takes the one that points most upward. On the edge of a step that is the tread,
 * even where the normal is nearly horizontal and fh_box_face, which a sweep uses, would give the
 * riser. A face shares the contact if the normal leans its way at all. */
static fh_dvec box_face_most_upward(const fh_collider_data *collider, fh_dvec normal, fh_dvec up) {
    fh_dvec best_face = normal;
    double best_alignment = -DBL_MAX;
    for (uint32_t i = 0; i < 3; i++) {
        const fh_dvec axis = collider->transform.axes[i];
        const double lean = fh_dot(axis, normal);
        const fh_dvec face = lean < 0.0 ? fh_negate(axis) : axis;
        if (lean * lean > LEAST_LEAN_TO_BOX_FACE * LEAST_LEAN_TO_BOX_FACE &&
            fh_dot(face, up) > best_alignment) {
            best_face = face;
            best_alignment = fh_dot(face, up);
        }
    }
    return best_face;
}

fh_dvec fh_collider_top_face(const fh_collider_data *collider, fh_dvec normal, fh_dvec up) {
    switch (collider->kind) {
    case FH_COLLIDER_BOX:
        return box_face_most_upward(collider, normal, up);
    case FH_COLLIDER_HULL:
        return fh_hull_collider_top_face(collider, normal, up);
    case FH_COLLIDER_MESH:
    case FH_COLLIDER_CAPSULE:
        break;
    }
    return normal;
}

/* ---- Ray ---- */

static bool cast_ray_at_mesh_collider(const fh_collider_data *collider, const fh_ray *ray,
                                      fh_dhit *hit) {
    fh_ray local;
    const double scale = fh_ray_to_local(&collider->transform, ray, &local);
    local.crack_width = collider->local_crack_width;
    if (!FH_DISPATCH(fh_mesh_cast_ray)(collider->shape.mesh, &local, hit)) {
        return false;
    }
    mesh_hit_to_world(collider, scale, hit);
    return true;
}

FH_INLINE bool cast_ray_at_convex_collider(const fh_collider_data *collider,
                                           collider_interval_function *find_interval,
                                           const fh_ray *ray, fh_dhit *hit) {
    fh_ray_interval interval;
    if (!find_interval(collider, ray->origin, ray->direction, &interval) ||
        !fh_interval_hit(ray, &interval, hit)) {
        return false;
    }
    hit->material = collider->material;
    return true;
}

/* For a ray that misses a box. The line is seen along each of the box's axes in turn. */
static void note_near_miss_of_box(const fh_collider_data *collider, const fh_ray *ray) {
    const fh_transform *transform = &collider->transform;
    const fh_dbox box = box_in_box_space(collider);
    const fh_dvec along = fh_direction_to_local(transform, ray->direction);
    const fh_dvec center = fh_scale(fh_add(box.min, box.max), 0.5);
    const fh_dvec off =
        fh_abs3(fh_cross(fh_sub(center, point_to_box_space(transform, ray->origin)), along));
    const double width = collider->crack_width;
    const fh_dvec half = fh_add(fh_sub(box.max, center), (fh_dvec){width, width, width});
    const fh_dvec run = fh_abs3(along);
    if (ray->has_near_miss != NULL && off.x <= half.y * run.z + half.z * run.y &&
        off.y <= half.z * run.x + half.x * run.z && off.z <= half.x * run.y + half.y * run.x) {
        *ray->has_near_miss = true;
    }
}

bool fh_collider_cast_ray(const fh_collider_data *collider, const fh_ray *ray, fh_dhit *hit) {
    switch (collider->kind) {
    case FH_COLLIDER_MESH:
        return cast_ray_at_mesh_collider(collider, ray, hit);
    case FH_COLLIDER_HULL:
        return fh_cast_ray_at_hull_collider(collider, ray, hit);
    case FH_COLLIDER_BOX:
        if (cast_ray_at_convex_collider(collider, box_collider_interval, ray, hit)) {
            return true;
        }
        note_near_miss_of_box(collider, ray);
        return false;
    case FH_COLLIDER_CAPSULE:
        return cast_ray_at_convex_collider(collider, capsule_collider_interval, ray, hit);
    }
    return false;
}

typedef struct collider_surfaces {
    const fh_collider_data *collider;
    double scale; /* as mesh_hit_to_world takes it */
    fh_hit_visitor *visit;
    void *context;
} collider_surfaces;

static void visit_surface_in_world(void *context, const fh_dhit *local) {
    const collider_surfaces *surfaces = context;
    fh_dhit hit = *local;
    mesh_hit_to_world(surfaces->collider, surfaces->scale, &hit);
    surfaces->visit(surfaces->context, &hit);
}

void fh_collider_visit_surfaces(const fh_collider_data *collider, const fh_ray *ray,
                                fh_hit_visitor *visit, void *context) {
    fh_dhit hit;
    if (!fh_collider_is_convex(collider)) {
        fh_ray local;
        const double scale = fh_ray_to_local(&collider->transform, ray, &local);
        local.crack_width = collider->local_crack_width;
        collider_surfaces surfaces = {collider, scale, visit, context};
        fh_mesh_visit_surfaces(collider->shape.mesh, &local, visit_surface_in_world, &surfaces);
    } else if (fh_collider_cast_ray(collider, ray, &hit)) {
        visit(context, &hit);
    }
}

/* ---- Ground ---- */

FH_INLINE double world_height_of(fh_dvec point, fh_up up) {
    return up == FH_UP_Z ? point.z : point.y;
}

/* The ray is vertical in the mesh's local space too, so the mesh's own height query answers. */
FH_INLINE bool ground_of_up_aligned_mesh(const fh_collider_data *collider,
                                         const fh_world_vertical_ray *ray, fh_ground_hit *hit) {
    const fh_transform *transform = &collider->transform;
    const double height_offset = world_height_of(transform->position, ray->up);
    const fh_dvec point = fh_point_at_height(ray, height_offset);
    const fh_dvec local = collider->is_translated_only ? fh_sub(point, transform->position)
                                                       : fh_point_to_local(transform, point);
    const double up_scale =
        FH_UNLIKELY(transform->is_stretched)
            ? transform->scale * world_height_of(fh_widen(transform->stretch), collider->mesh_up)
            : transform->scale;
    const fh_vertical_ray local_ray = {local.x, collider->mesh_up == FH_UP_Z ? local.y : local.z,
                                       up_scale, height_offset, ray->top};
    if (!fh_mesh_cast_down(collider->shape.mesh, &local_ray, hit)) {
        return false;
    }
    if (!collider->is_translated_only) {
        const fh_vec3 normal = fh_ground_normal_to_world(
            collider, (fh_vec3){hit->normal[0], hit->normal[1], hit->normal[2]});
        fh_f4_store(hit->normal, fh_f4_set(normal.x, normal.y, normal.z, normal.z));
    }
    hit->material = fh_collider_material(collider, hit->material);
    return true;
}

/* Far more than the error of a distance along a ray, as a part of the heights that it covers. */
#define TILTED_MESH_RAY_ERROR 0x1p-36

/* An ordinary ray for a vertical one. It starts above the whole collider, so that the heights that
 * it finds do not depend on top, and passes over the surfaces that are too high. Its scale is 0, so
 * a mesh compares exact distances and the highest surface wins. */
static fh_ray ray_from_above_collider(const fh_collider_data *collider,
                                      const fh_world_vertical_ray *ray) {
    const uint32_t up_axis = fh_up_axis(ray->up);
    const fh_bounds bounds = fh_collider_bounds(collider);
    const double start = bounds.max[up_axis];
    const double error = TILTED_MESH_RAY_ERROR * (start - (double)bounds.min[up_axis] +
                                                  fh_magnitude(collider->transform.position));
    const double distance_to_top = start - (double)fh_float_above(ray->top);
    return (fh_ray){.origin = fh_point_at_height(ray, start),
                    .direction = fh_down_direction(ray->up),
                    .length = 1.0,
                    .min_distance = fh_max(distance_to_top - error, 0.0),
                    .max_distance = FLT_MAX};
}

bool fh_collider_has_near_miss(const fh_collider_data *collider, const fh_world_vertical_ray *ray) {
    bool has_near_miss = false;
    fh_ray downward = ray_from_above_collider(collider, ray);
    downward.has_near_miss = &has_near_miss;
    fh_dhit found;
    fh_collider_cast_ray(collider, &downward, &found);
    return has_near_miss;
}

static FH_NOINLINE bool ground_of_tilted_mesh(const fh_collider_data *collider,
                                              const fh_world_vertical_ray *ray,
                                              fh_collider_ground_hit *hit) {
    fh_ray downward = ray_from_above_collider(collider, ray);
    downward.has_near_miss = &hit->has_near_miss;
    fh_dhit found;
    while (cast_ray_at_mesh_collider(collider, &downward, &found)) {
        const float height = fh_narrow(world_height_of(found.point, ray->up));
        if (height <= ray->top) {
            fh_set_ground_hit(&hit->surface, fh_normal_lanes(found.normal),
                              fh_narrow_fraction(found.u), fh_narrow_fraction(found.v), height,
                              found.triangle, found.material);
            return true;
        }
        downward.min_distance = found.distance * (1.0 + 4.0 * DBL_EPSILON) + (double)FLT_MIN;
    }
    return false;
}

/* A hull's own height query knows that it is solid. Under a tilted one's top, a point is within it
 * if the bottom is under the point. */
static FH_NOINLINE bool ground_of_hull_collider(const fh_collider_data *collider,
                                                const fh_world_vertical_ray *ray,
                                                fh_collider_ground_hit *hit) {
    const fh_world_vertical_ray from_above = {ray->x, ray->z, FLT_MAX, ray->up};
    fh_ground_hit *surface = &hit->surface;
    if (!(collider->is_up_aligned ? ground_of_up_aligned_mesh(collider, ray, surface)
                                  : ground_of_tilted_mesh(collider, &from_above, hit))) {
        return false;
    }
    if (surface->height > ray->top) {
        if (!ground_of_tilted_mesh(collider, ray, hit)) {
            return false;
        }
        fh_set_ground_hit(surface, fh_normal_lanes(fh_negate(fh_down_direction(ray->up))), 0.0f,
                          0.0f, ray->top, FH_NO_TRIANGLE, collider->material);
    }
    hit->started_inside = surface->triangle == FH_NO_TRIANGLE;
    return true;
}

/* The line is measured from the collider's own height, so that its interval does not depend on
 * top. */
static FH_NOINLINE bool ground_of_convex_collider(const fh_collider_data *collider,
                                                  collider_interval_function *find_interval,
                                                  const fh_world_vertical_ray *ray,
                                                  fh_collider_ground_hit *hit) {
    const double start = world_height_of(collider->transform.position, ray->up);
    const fh_dvec down = fh_down_direction(ray->up);
    fh_ray_interval interval;
    if (!find_interval(collider, fh_point_at_height(ray, start), down, &interval) ||
        fh_narrow(start - interval.exit) > ray->top) {
        return false;
    }
    const float height = fh_narrow(start - interval.enter);
    const bool inside = height > ray->top;
    hit->started_inside = inside;
    fh_set_ground_hit(&hit->surface, fh_normal_lanes(inside ? fh_negate(down) : interval.normal),
                      0.0f, 0.0f, inside ? ray->top : height, FH_NO_TRIANGLE, collider->material);
    return true;
}

/* The routines that cast a ray are kept out of line, so that the common case, an up-aligned mesh,
 * does not pay for their stack and registers. */
bool fh_collider_ground(const fh_collider_data *collider, const fh_world_vertical_ray *ray,
                        fh_collider_ground_hit *hit) {
    switch (collider->kind) {
    case FH_COLLIDER_HULL:
        return ground_of_hull_collider(collider, ray, hit);
    case FH_COLLIDER_MESH:
        hit->started_inside = false;
        return collider->is_up_aligned ? ground_of_up_aligned_mesh(collider, ray, &hit->surface)
                                       : ground_of_tilted_mesh(collider, ray, hit);
    case FH_COLLIDER_BOX:
        return ground_of_convex_collider(collider, box_collider_interval, ray, hit);
    case FH_COLLIDER_CAPSULE:
        return ground_of_convex_collider(collider, capsule_collider_interval, ray, hit);
    }
    return false;
}

/* ---- Sweep ---- */

static bool sweep_at_mesh_collider(const fh_collider_data *collider, const fh_sweep *sweep,
                                   fh_dhit *hit) {
    const fh_transform *transform = &collider->transform;
    if (FH_UNLIKELY(transform->is_stretched)) {
        return fh_sweep_at_stretched_mesh(collider, sweep, hit);
    }
    fh_sweep local = *sweep;
    local.capsule = fh_capsule_to_local(transform, &sweep->capsule);
    local.direction = fh_direction_to_local(transform, sweep->direction);
    local.max_distance /= transform->scale;
    local.scale *= transform->scale;
    local.slop /= transform->scale;
    if (!FH_DISPATCH(fh_mesh_cast_capsule)(collider->shape.mesh, &local, hit)) {
        return false;
    }
    mesh_hit_to_world(collider, transform->scale, hit);
    return true;
}

static bool sweep_at_convex_collider(const fh_collider_data *collider, const fh_sweep *sweep,
                                     fh_dhit *hit) {
    if (!fh_sweep_shape(sweep, fh_collider_distance, collider, hit)) {
        return false;
    }
    hit->material = collider->material;
    return true;
}

bool fh_collider_cast_capsule(const fh_collider_data *collider, const fh_sweep *sweep,
                              fh_dhit *hit) {
    switch (collider->kind) {
    case FH_COLLIDER_MESH:
        return sweep_at_mesh_collider(collider, sweep, hit);
    case FH_COLLIDER_HULL:
        return fh_sweep_at_hull_collider(collider, sweep, hit);
    case FH_COLLIDER_BOX:
        if (!sweep_at_convex_collider(collider, sweep, hit)) {
            return false;
        }
        /* A sweep reports the face that it struck most squarely. Unlike box_face_most_upward, it
         * favours no direction, so the two can differ at an edge. */
        hit->face_normal = fh_box_face(&collider->transform, hit->normal);
        return true;
    case FH_COLLIDER_CAPSULE:
        return sweep_at_convex_collider(collider, sweep, hit);
    }
    return false;
}

/* ---- Gather ---- */

void fh_collider_gather(const fh_collider_data *collider, const fh_bounds *bounds,
                        const void *owner, fh_quad_list *list) {
    static const fh_quad sentinel = {{{FLT_MAX}}, {{FH_NO_TRIANGLE, 0}}};
    switch (collider->kind) {
    case FH_COLLIDER_MESH: {
        const fh_bounds local =
            collider->is_identity ? *bounds : fh_bounds_to_local(&collider->transform, bounds);
        FH_DISPATCH(fh_mesh_gather)(collider->shape.mesh, &local, owner, list);
        break;
    }
    case FH_COLLIDER_HULL:
    case FH_COLLIDER_BOX:
    case FH_COLLIDER_CAPSULE:
        fh_quad_list_reserve(list);
        fh_quad_list_add(list, owner, &sentinel, 1);
        break;
    }
}

/* ---- Motion ---- */
