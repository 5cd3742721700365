/* Queries of one collider. A query goes into the shape's own frame and its answer comes back. */
#include "world/collider.h"

static fh_dcapsule capsule_to_local(const fh_frame *frame, const fh_dcapsule *capsule) {
    return (fh_dcapsule){fh_point_to_local(frame, capsule->a), fh_point_to_local(frame, capsule->b),
                         capsule->radius / frame->scale};
}

static void hit_to_world(const fh_placed *placed, fh_dhit *hit) {
    const fh_frame *frame = &placed->frame;
    hit->point = fh_point_to_world(frame, hit->point);
    hit->normal = fh_direction_to_world(frame, hit->normal);
    hit->face_normal = fh_direction_to_world(frame, hit->face_normal);
    hit->distance *= frame->scale;
    hit->depth *= frame->scale;
    hit->material = fh_placed_material(placed, hit->material);
}

static fh_gap gap_to_world(const fh_frame *frame, const fh_gap *gap) {
    return (fh_gap){fh_point_to_world(frame, gap->point), fh_direction_to_world(frame, gap->normal),
                    gap->distance * frame->scale};
}

fh_dcapsule fh_placed_capsule(const fh_placed *placed) {
    const fh_frame *frame = &placed->frame;
    const fh_dcapsule local = fh_widen_capsule(placed->shape.capsule);
    return (fh_dcapsule){fh_point_to_world(frame, local.a), fh_point_to_world(frame, local.b),
                         local.radius * frame->scale};
}

/* A box is scaled, which is exact, in place of the query, which is not. */
FH_INLINE fh_dbox scaled_box(const fh_placed *placed) {
    return (fh_dbox){fh_scale(fh_widen(placed->shape.box.min), placed->frame.scale),
                     fh_scale(fh_widen(placed->shape.box.max), placed->frame.scale)};
}

FH_INLINE fh_dvec to_scaled_box(const fh_frame *frame, fh_dvec point) {
    return fh_direction_to_local(frame, fh_sub(point, frame->position));
}

FH_INLINE fh_dvec from_scaled_box(const fh_frame *frame, fh_dvec point) {
    return fh_add(frame->position, fh_direction_to_world(frame, point));
}

fh_gap fh_placed_gap(const void *shape, const fh_dvec *a, const fh_dvec *b) {
    const fh_placed *placed = shape;
    if (placed->kind == FH_SHAPE_CAPSULE) {
        const fh_dcapsule capsule = fh_placed_capsule(placed);
        return fh_capsule_gap(&capsule, a, b);
    }
    const fh_frame *frame = &placed->frame;
    const fh_dbox box = scaled_box(placed);
    const fh_dvec ends[2] = {to_scaled_box(frame, *a), to_scaled_box(frame, *b)};
    const fh_gap gap = fh_box_gap(&box, &ends[0], &ends[1]);
    return (fh_gap){from_scaled_box(frame, gap.point), fh_direction_to_world(frame, gap.normal),
                    gap.distance};
}

bool fh_placed_span(const fh_placed *placed, fh_dvec origin, fh_dvec direction, fh_span *span) {
    if (placed->kind == FH_SHAPE_CAPSULE) {
        const fh_dcapsule capsule = fh_placed_capsule(placed);
        return fh_capsule_span(&capsule, origin, direction, span);
    }
    const fh_frame *frame = &placed->frame;
    const fh_dbox box = scaled_box(placed);
    if (!fh_box_span(&box, to_scaled_box(frame, origin), fh_direction_to_local(frame, direction),
                     span)) {
        return false;
    }
    span->point = from_scaled_box(frame, span->point);
    span->normal = fh_direction_to_world(frame, span->normal);
    return true;
}

fh_dvec fh_placed_box_face(const fh_placed *placed, fh_dvec direction) {
    const fh_frame *frame = &placed->frame;
    const fh_dvec axis = frame->axes[fh_longest_axis(fh_direction_to_local(frame, direction))];
    return fh_dot(axis, direction) < 0.0 ? fh_negate(axis) : axis;
}

static bool cast_ray_at_mesh(const fh_placed *placed, const fh_ray *ray, fh_dhit *hit) {
    const fh_frame *frame = &placed->frame;
    fh_ray local = *ray;
    local.origin = fh_point_to_local(frame, ray->origin);
    local.direction = fh_direction_to_local(frame, ray->direction);
    local.min_distance /= frame->scale;
    local.max_distance /= frame->scale;
    local.scale *= frame->scale;
    if (!fh_mesh_cast_ray(placed->shape.mesh, &local, hit)) {
        return false;
    }
    hit_to_world(placed, hit);
    return true;
}

bool fh_placed_cast_ray(const fh_placed *placed, const fh_ray *ray, fh_dhit *hit) {
    if (placed->kind == FH_SHAPE_MESH) {
        return cast_ray_at_mesh(placed, ray, hit);
    }
    fh_span span;
    if (!fh_placed_span(placed, ray->origin, ray->direction, &span) ||
        !fh_span_hit(ray, &span, hit)) {
        return false;
    }
    hit->material = placed->material;
    return true;
}

static bool cast_capsule_at_mesh(const fh_placed *placed, const fh_sweep *sweep, fh_dhit *hit) {
    const fh_frame *frame = &placed->frame;
    fh_sweep local = *sweep;
    local.capsule = capsule_to_local(frame, &sweep->capsule);
    local.direction = fh_direction_to_local(frame, sweep->direction);
    local.max_distance /= frame->scale;
    local.scale *= frame->scale;
    local.slop /= frame->scale;
    if (!fh_mesh_cast_capsule(placed->shape.mesh, &local, hit)) {
        return false;
    }
    hit_to_world(placed, hit);
    return true;
}

bool fh_placed_cast_capsule(const fh_placed *placed, const fh_sweep *sweep, fh_dhit *hit) {
    if (placed->kind == FH_SHAPE_MESH) {
        return cast_capsule_at_mesh(placed, sweep, hit);
    }
    if (!fh_sweep_shape(sweep, fh_placed_gap, placed, hit)) {
        return false;
    }
    if (placed->kind == FH_SHAPE_BOX) {
        hit->face_normal = fh_placed_box_face(placed, hit->normal);
    }
    hit->material = placed->material;
    return true;
}

typedef struct overlap {
    const fh_placed *placed;
    double radius;
    fh_contact_list *list;
    bool touched;
} overlap;

static void add_contact(overlap *found, const fh_gap *gap, uint32_t triangle, uint16_t material) {
    found->touched = true;
    if (found->list != NULL) {
        fh_contact contact = fh_gap_contact(gap, found->radius);
        contact.triangle = triangle;
        contact.material = material;
        contact.collider = found->placed->handle;
        fh_contact_list_add(found->list, &contact);
    }
}

static bool add_face(void *context, const fh_face *face, const fh_gap *local) {
    overlap *found = context;
    const fh_gap gap = gap_to_world(&found->placed->frame, local);
    add_contact(found, &gap, face->triangle, fh_placed_material(found->placed, face->material));
    return found->list != NULL;
}

bool fh_placed_overlap(const fh_placed *placed, const fh_dcapsule *capsule, fh_contact_list *list) {
    overlap found = {placed, capsule->radius, list, false};
    if (placed->kind == FH_SHAPE_MESH) {
        const fh_dcapsule local = capsule_to_local(&placed->frame, capsule);
        fh_mesh_visit_touched(placed->shape.mesh, &local, add_face, &found);
        return found.touched;
    }
    const fh_gap gap = fh_placed_gap(placed, &capsule->a, &capsule->b);
    if (fh_gap_touches(&gap, capsule->radius)) {
        add_contact(&found, &gap, FH_NO_TRIANGLE, placed->material);
    }
    return found.touched;
}
