/* The queries that list what a shape touches. */
#include "geometry/hit.h"
#include "geometry/triangle.h"
#include "mesh/kernels.h"
#include "mesh/mesh.h"

size_t fh_mesh_overlap_capsule(const fh_mesh *mesh, fh_capsule capsule, fh_contact *contacts,
                               size_t capacity) {
    if (mesh == NULL || !fh_capsule_is_usable(capsule)) {
        return 0;
    }
    const fh_dcapsule wide = fh_widen_capsule(capsule);
    fh_contact_list list = fh_contact_list_in(contacts, capacity);
    FH_DISPATCH(fh_mesh_list_contacts)(mesh, &wide, &list);
    return fh_contact_list_finish(&list);
}

size_t fh_mesh_overlap_sphere(const fh_mesh *mesh, fh_sphere sphere, fh_contact *contacts,
                              size_t capacity) {
    return fh_mesh_overlap_capsule(mesh, fh_sphere_as_capsule(sphere), contacts, capacity);
}

typedef struct body_overlap {
    fh_contact_list list;
    fh_dcapsule ends; /* the two spheres */
} body_overlap;

static bool add_deeper_end(void *context, const fh_face *face) {
    body_overlap *o = context;
    const fh_dcapsule *ends = &o->ends;
    const fh_closest lower = FH_DISPATCH(fh_triangle_distance)(&face->corners, &ends->a, &ends->a);
    const fh_closest upper = FH_DISPATCH(fh_triangle_distance)(&face->corners, &ends->b, &ends->b);
    const fh_closest *deeper = upper.distance < lower.distance ? &upper : &lower;
    if (fh_is_touching(deeper, ends->radius)) {
        fh_contact contact = fh_contact_from(deeper, ends->radius);
        contact.triangle = face->triangle;
        contact.material = face->material;
        fh_contact_list_add(&o->list, &contact);
    }
    return true;
}

size_t fh_mesh_overlap_two_spheres(const fh_mesh *mesh, fh_two_spheres body, fh_contact *contacts,
                                   size_t capacity) {
    const fh_capsule ends = fh_capsule_around(body);
    if (mesh == NULL || !fh_capsule_is_usable(ends)) {
        return 0;
    }
    body_overlap o = {fh_contact_list_in(contacts, capacity), fh_widen_capsule(ends)};
    const fh_bounds box = fh_capsule_bounds(&o.ends);
    FH_DISPATCH(fh_mesh_visit_faces)(mesh, &box, add_deeper_end, &o);
    return fh_contact_list_finish(&o.list);
}

typedef struct box_overlap {
    fh_dvec min, max;
    uint32_t *triangles;
    size_t capacity, count;
} box_overlap;

static bool add_if_in_box(void *context, const fh_face *face) {
    box_overlap *o = context;
    if (fh_triangle_touches_box(&face->corners, o->min, o->max)) {
        if (o->count < o->capacity) {
            o->triangles[o->count] = face->triangle;
        }
        o->count++;
    }
    return true;
}

// NOLINTNEXTLINE(readability-non-const-parameter): triangles is written through the box_overlap
size_t fh_mesh_overlap_aabb(const fh_mesh *mesh, fh_aabb box, uint32_t *triangles,
                            size_t capacity) {
    if (mesh == NULL || !fh_aabb_is_usable(box)) {
        return 0;
    }
    /* Cut to the mesh's bounds, the box is finite and touches the same triangles. */
    const fh_bounds whole = fh_bounds_from_aabb(box);
    const fh_aabb part = fh_bounds_to_aabb(fh_bounds_intersect(whole, mesh->bounds));
    box_overlap o = {fh_widen(part.min), fh_widen(part.max), triangles,
                     triangles == NULL ? 0 : capacity, 0};
    FH_DISPATCH(fh_mesh_visit_faces)(mesh, &whole, add_if_in_box, &o);
    return o.count;
}
