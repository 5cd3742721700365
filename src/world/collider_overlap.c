/* The overlap of a capsule with one collider. collider.c says in which space each kind is measured.
 */
#include "world/collider.h"

typedef struct collider_overlap {
    const fh_collider_data *collider;
    double radius;             /* of the query's capsule */
    fh_contact_list *contacts; /* NULL if the first contact ends the query */
    bool touched;
} collider_overlap;

static void add_collider_contact(collider_overlap *overlap, const fh_closest *closest,
                                 uint32_t triangle, uint16_t material) {
    overlap->touched = true;
    if (overlap->contacts != NULL) {
        fh_contact contact = fh_contact_from(closest, overlap->radius);
        contact.triangle = triangle;
        contact.material = material;
        contact.collider = overlap->collider->handle;
        fh_contact_list_add(overlap->contacts, &contact);
    }
}

static bool add_mesh_collider_contact(void *context, const fh_face *face, const fh_closest *local) {
    collider_overlap *overlap = context;
    const fh_transform *transform = &overlap->collider->transform;
    const fh_closest closest = {fh_point_to_world(transform, local->point),
                                fh_direction_to_world(transform, local->normal),
                                local->distance * transform->scale};
    add_collider_contact(overlap, &closest, face->triangle,
                         fh_collider_material(overlap->collider, face->material));
    return overlap->contacts != NULL;
}

static bool add_stretched_mesh_contact(void *context, const fh_face *face,
                                       const fh_closest *closest) {
    collider_overlap *overlap = context;
    add_collider_contact(overlap, closest, face->triangle, face->material);
    return overlap->contacts != NULL;
}

bool fh_collider_overlap(const fh_collider_data *collider, const fh_dcapsule *capsule,
                         fh_contact_list *contacts) {
    collider_overlap overlap = {collider, capsule->radius, contacts, false};
    switch (collider->kind) {
    case FH_COLLIDER_MESH: {
        if (FH_UNLIKELY(collider->transform.is_stretched)) {
            fh_visit_touched_of_stretched_mesh(collider, capsule, add_stretched_mesh_contact,
                                               &overlap);
            break;
        }
        const fh_dcapsule local = fh_capsule_to_local(&collider->transform, capsule);
        FH_DISPATCH(fh_mesh_visit_touched)
        (collider->shape.mesh, &local, add_mesh_collider_contact, &overlap);
        break;
    }
    case FH_COLLIDER_HULL:
    case FH_COLLIDER_BOX:
    case FH_COLLIDER_CAPSULE: {
        const fh_closest closest = fh_collider_distance(collider, &capsule->a, &capsule->b);
        if (fh_is_touching(&closest, capsule->radius)) {
            add_collider_contact(&overlap, &closest, FH_NO_TRIANGLE, collider->material);
        }
        break;
    }
    }
    return overlap.touched;
}
