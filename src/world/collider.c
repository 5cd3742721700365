/* Queries of one collider. A query goes into the shape's own frame and its answer comes back. */
#include "world/collider.h"

static fh_dcapsule capsule_to_local(const fh_transform *transform, const fh_dcapsule *capsule) {
    return (fh_dcapsule){fh_point_to_local(transform, capsule->a),
                         fh_point_to_local(transform, capsule->b),
                         capsule->radius / transform->scale};
}

static void hit_to_world(const fh_collider_data *placed, fh_dhit *hit) {
    const fh_transform *transform = &placed->transform;
    hit->point = fh_point_to_world(transform, hit->point);
    hit->normal = fh_direction_to_world(transform, hit->normal);
    hit->face_normal = fh_direction_to_world(transform, hit->face_normal);
    hit->distance *= transform->scale;
    hit->depth *= transform->scale;
    hit->material = fh_collider_material(placed, hit->material);
}

static fh_closest gap_to_world(const fh_transform *transform, const fh_closest *gap) {
    return (fh_closest){fh_point_to_world(transform, gap->point),
                        fh_direction_to_world(transform, gap->normal),
                        gap->distance * transform->scale};
}

fh_dcapsule fh_collider_capsule(const fh_collider_data *placed) {
    const fh_transform *transform = &placed->transform;
    const fh_dcapsule local = fh_widen_capsule(placed->shape.capsule);
    return (fh_dcapsule){fh_point_to_world(transform, local.a),
                         fh_point_to_world(transform, local.b), local.radius * transform->scale};
}

/* A box is scaled, which is exact, in place of the query, which is not. */
FH_INLINE fh_dbox scaled_box(const fh_collider_data *placed) {
    return (fh_dbox){fh_scale(fh_widen(placed->shape.box.min), placed->transform.scale),
                     fh_scale(fh_widen(placed->shape.box.max), placed->transform.scale)};
}

FH_INLINE fh_dvec to_scaled_box(const fh_transform *transform, fh_dvec point) {
    return fh_direction_to_local(transform, fh_sub(point, transform->position));
}

FH_INLINE fh_dvec from_scaled_box(const fh_transform *transform, fh_dvec point) {
    return fh_add(transform->position, fh_direction_to_world(transform, point));
}

fh_closest fh_collider_distance(const void *shape, const fh_dvec *a, const fh_dvec *b) {
    const fh_collider_data *placed = shape;
    if (placed->kind == FH_COLLIDER_CAPSULE) {
        const fh_dcapsule capsule = fh_collider_capsule(placed);
        return fh_capsule_distance(&capsule, a, b);
    }
    const fh_transform *transform = &placed->transform;
    const fh_dbox box = scaled_box(placed);
    const fh_dvec ends[2] = {to_scaled_box(transform, *a), to_scaled_box(transform, *b)};
    const fh_closest gap = fh_box_distance(&box, &ends[0], &ends[1]);
    return (fh_closest){from_scaled_box(transform, gap.point),
                        fh_direction_to_world(transform, gap.normal), gap.distance};
}

bool fh_placed_span(const fh_collider_data *placed, fh_dvec origin, fh_dvec direction,
                    fh_ray_interval *span) {
    if (placed->kind == FH_COLLIDER_CAPSULE) {
        const fh_dcapsule capsule = fh_collider_capsule(placed);
        return fh_capsule_interval(&capsule, origin, direction, span);
    }
    const fh_transform *transform = &placed->transform;
    const fh_dbox box = scaled_box(placed);
    if (!fh_box_interval(&box, to_scaled_box(transform, origin),
                         fh_direction_to_local(transform, direction), span)) {
        return false;
    }
    span->point = from_scaled_box(transform, span->point);
    span->normal = fh_direction_to_world(transform, span->normal);
    return true;
}

fh_dvec fh_placed_box_face(const fh_collider_data *placed, fh_dvec direction) {
    const fh_transform *transform = &placed->transform;
    const fh_dvec axis =
        transform->axes[fh_longest_axis(fh_direction_to_local(transform, direction))];
    return fh_dot(axis, direction) < 0.0 ? fh_negate(axis) : axis;
}

static bool cast_ray_at_mesh(const fh_collider_data *placed, const fh_ray *ray, fh_dhit *hit) {
    const fh_transform *transform = &placed->transform;
    fh_ray local = *ray;
    local.origin = fh_point_to_local(transform, ray->origin);
    local.direction = fh_direction_to_local(transform, ray->direction);
    local.min_distance /= transform->scale;
    local.max_distance /= transform->scale;
    local.scale *= transform->scale;
    if (!FH_DISPATCH(fh_mesh_cast_ray)(placed->shape.mesh, &local, hit)) {
        return false;
    }
    hit_to_world(placed, hit);
    return true;
}

bool fh_collider_cast_ray(const fh_collider_data *placed, const fh_ray *ray, fh_dhit *hit) {
    if (placed->kind == FH_COLLIDER_MESH) {
        return cast_ray_at_mesh(placed, ray, hit);
    }
    fh_ray_interval span;
    if (!fh_placed_span(placed, ray->origin, ray->direction, &span) ||
        !fh_interval_hit(ray, &span, hit)) {
        return false;
    }
    hit->material = placed->material;
    return true;
}

static bool cast_capsule_at_mesh(const fh_collider_data *placed, const fh_sweep *sweep,
                                 fh_dhit *hit) {
    const fh_transform *transform = &placed->transform;
    fh_sweep local = *sweep;
    local.capsule = capsule_to_local(transform, &sweep->capsule);
    local.direction = fh_direction_to_local(transform, sweep->direction);
    local.max_distance /= transform->scale;
    local.scale *= transform->scale;
    local.slop /= transform->scale;
    if (!FH_DISPATCH(fh_mesh_cast_capsule)(placed->shape.mesh, &local, hit)) {
        return false;
    }
    hit_to_world(placed, hit);
    return true;
}

bool fh_collider_cast_capsule(const fh_collider_data *placed, const fh_sweep *sweep, fh_dhit *hit) {
    if (placed->kind == FH_COLLIDER_MESH) {
        return cast_capsule_at_mesh(placed, sweep, hit);
    }
    if (!fh_sweep_shape(sweep, fh_collider_distance, placed, hit)) {
        return false;
    }
    if (placed->kind == FH_COLLIDER_BOX) {
        hit->face_normal = fh_placed_box_face(placed, hit->normal);
    }
    hit->material = placed->material;
    return true;
}

typedef struct overlap {
    const fh_collider_data *placed;
    double radius;
    fh_contact_list *list;
    bool touched;
} overlap;

static void add_contact(overlap *found, const fh_closest *gap, uint32_t triangle,
                        uint16_t material) {
    found->touched = true;
    if (found->list != NULL) {
        fh_contact contact = fh_contact_from(gap, found->radius);
        contact.triangle = triangle;
        contact.material = material;
        contact.collider = found->placed->handle;
        fh_contact_list_add(found->list, &contact);
    }
}

static bool add_face(void *context, const fh_face *face, const fh_closest *local) {
    overlap *found = context;
    const fh_closest gap = gap_to_world(&found->placed->transform, local);
    add_contact(found, &gap, face->triangle, fh_collider_material(found->placed, face->material));
    return found->list != NULL;
}

bool fh_collider_overlap(const fh_collider_data *placed, const fh_dcapsule *capsule,
                         fh_contact_list *list) {
    overlap found = {placed, capsule->radius, list, false};
    if (placed->kind == FH_COLLIDER_MESH) {
        const fh_dcapsule local = capsule_to_local(&placed->transform, capsule);
        FH_DISPATCH(fh_mesh_visit_touched)(placed->shape.mesh, &local, add_face, &found);
        return found.touched;
    }
    const fh_closest gap = fh_collider_distance(placed, &capsule->a, &capsule->b);
    if (fh_is_touching(&gap, capsule->radius)) {
        add_contact(&found, &gap, FH_NO_TRIANGLE, placed->material);
    }
    return found.touched;
}

void fh_collider_gather(const fh_collider_data *collider, const fh_bounds *bounds,
                        fh_quad_list *list) {
    static const fh_quad sentinel = {{{FLT_MAX}}, {{FH_NO_TRIANGLE, 0}}};
    if (fh_collider_is_convex(collider)) {
        fh_quad_list_reserve(list);
        fh_quad_list_add(list, collider, &sentinel, 1);
        return;
    }
    const fh_bounds local =
        collider->is_identity ? *bounds : fh_bounds_to_local(&collider->transform, bounds);
    FH_DISPATCH(fh_mesh_gather)(collider->shape.mesh, &local, collider, list);
}

/* A normal that leans less toward an axis, 0.004 degrees, does so by rounding. */
#define LEAST_LEAN 0x1p-14

/* A face of a box owns the touched point if the normal leans its way. */
fh_dvec fh_collider_top_face(const fh_collider_data *collider, fh_dvec normal, fh_dvec up) {
    fh_dvec best = normal;
    double best_rise = -DBL_MAX;
    for (uint32_t i = 0; i < 3 && collider->kind == FH_COLLIDER_BOX; i++) {
        const fh_dvec axis = collider->transform.axes[i];
        const double lean = fh_dot(axis, normal);
        const fh_dvec face = lean < 0.0 ? fh_negate(axis) : axis;
        if (lean * lean > LEAST_LEAN * LEAST_LEAN && fh_dot(face, up) > best_rise) {
            best = face;
            best_rise = fh_dot(face, up);
        }
    }
    return best;
}

fh_dvec fh_collider_carry(const fh_collider_data *collider, fh_pose former, fh_dvec point) {
    const fh_transform before = fh_transform_of(former, collider->transform.scale);
    return fh_point_to_world(&collider->transform, fh_point_to_local(&before, point));
}
