/* One collider: a shape with its place in the world, and the queries of it in world space. */
#ifndef FH_WORLD_COLLIDER_H
#define FH_WORLD_COLLIDER_H

#include "geometry/convex.h"
#include "geometry/hit.h"
#include "geometry/transform.h"
#include "mesh/mesh.h"

#include <foothold/world.h>

typedef enum fh_collider_kind {
    FH_COLLIDER_MESH,
    FH_COLLIDER_BOX,
    FH_COLLIDER_CAPSULE
} fh_collider_kind;

/* As the caller gave it, before scale and pose. */
typedef union fh_collider_shape {
    const fh_mesh *mesh;
    fh_aabb box;
    fh_capsule capsule;
} fh_collider_shape;

/* What queries read comes first. */
typedef struct fh_collider_data {
    fh_collider handle; /* ascends in the order of adding */
    uint32_t layers;
    fh_collider_kind kind;
    uint16_t material;
    bool sensor, one_way, enabled;
    bool is_up_aligned;      /* a mesh whose up is the world's */
    bool is_translated_only; /* a mesh that is neither turned nor scaled */
    bool is_identity; /* one that is not moved either, and takes no material from the collider */
    fh_up mesh_up;
    fh_collider_shape shape;
    fh_transform transform;
    fh_bounds bounds;
    fh_pose pose; /* as given */
    void *user;
} fh_collider_data;

/* Checks the shape, the pose and frame.scale, and works out the rest of the frame, the bounds and
 * the flags that follow from them. On failure those are unspecified. */
bool fh_place(fh_collider_data *placed, fh_up up, fh_error *error);

/* The material of a triangle of a placed mesh. */
FH_INLINE uint16_t fh_collider_material(const fh_collider_data *placed, uint16_t of_triangle) {
    const bool own = placed->material == 0 || fh_mesh_has_materials(placed->shape.mesh);
    return own ? of_triangle : placed->material;
}

/* A box or a capsule: one solid, and not a set of triangles. */
FH_INLINE bool fh_collider_is_convex(const fh_collider_data *collider) {
    return collider->kind != FH_COLLIDER_MESH;
}

/* The shape that a character's body has. */
FH_INLINE bool fh_collider_is_capsule(const fh_collider_data *collider) {
    return collider->kind == FH_COLLIDER_CAPSULE;
}

/* Adds the triangles that may touch bounds, with the collider as their owner. A convex collider
 * goes in whole, as one sentinel triangle: its index is FH_NO_TRIANGLE, and its first corner lies
 * at FLT_MAX, beyond the range of any cull. */
void fh_collider_gather(const fh_collider_data *collider, const fh_bounds *bounds,
                        fh_quad_list *list);

/* A gathered triangle in world space, with its material. The sentinel's corners mean nothing. */
FH_INLINE fh_face fh_collider_face(const fh_collider_data *collider, const fh_quad *quad,
                                   uint32_t triangle) {
    fh_face face = fh_quad_face(quad, triangle);
    if (fh_collider_is_convex(collider)) {
        face.material = collider->material;
    } else if (!collider->is_identity) {
        face.corners.a = fh_point_to_world(&collider->transform, face.corners.a);
        face.corners.b = fh_point_to_world(&collider->transform, face.corners.b);
        face.corners.c = fh_point_to_world(&collider->transform, face.corners.c);
        face.material = fh_collider_material(collider, face.material);
    }
    return face;
}

/* Of the faces of a convex collider that meet at a contact with this normal, the normal of the one
 * that faces most along up. */
fh_dvec fh_collider_top_face(const fh_collider_data *collider, fh_dvec normal, fh_dvec up);

/* Where the point of a collider that was at point, in a former pose, is now. */
fh_dvec fh_collider_carry(const fh_collider_data *collider, fh_pose former, fh_dvec point);

/* A capsule collider, in world space. */
fh_dcapsule fh_collider_capsule(const fh_collider_data *placed);

/* An fh_distance_function whose shape is an fh_collider_data box or capsule. */
fh_closest fh_collider_distance(const void *shape, const fh_dvec *a, const fh_dvec *b);

/* As fh_box_interval, for a box or a capsule. */
bool fh_placed_span(const fh_collider_data *placed, fh_dvec origin, fh_dvec direction,
                    fh_ray_interval *span);

/* Of a box, the outward normal of the face that is turned most toward direction. */
fh_dvec fh_placed_box_face(const fh_collider_data *placed, fh_dvec direction);

/* The rest take a collider of any kind. A miss leaves the hit untouched. */
bool fh_collider_cast_ray(const fh_collider_data *placed, const fh_ray *ray, fh_dhit *hit);
bool fh_collider_cast_capsule(const fh_collider_data *placed, const fh_sweep *sweep, fh_dhit *hit);

/* Does the capsule touch it? Adds every contact to the list, or with none stops at the first. */
bool fh_collider_overlap(const fh_collider_data *placed, const fh_dcapsule *capsule,
                         fh_contact_list *list);

#endif
