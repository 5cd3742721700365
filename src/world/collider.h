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
typedef union fh_shape {
    const fh_mesh *mesh;
    fh_aabb box;
    fh_capsule capsule;
} fh_shape;

/* What queries read comes first. */
typedef struct fh_collider_data {
    fh_collider handle; /* ascends in the order of adding */
    uint32_t layers;
    fh_collider_kind kind;
    uint16_t material;
    bool sensor, one_way, enabled;
    bool upright;     /* a mesh whose up is the world's */
    bool shifted;     /* a mesh that is neither turned nor scaled */
    bool is_identity; /* one that is not moved either, and takes no material from the collider */
    fh_up mesh_up;
    fh_shape shape;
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
bool fh_placed_cast_ray(const fh_collider_data *placed, const fh_ray *ray, fh_dhit *hit);
bool fh_placed_cast_capsule(const fh_collider_data *placed, const fh_sweep *sweep, fh_dhit *hit);

/* Does the capsule touch it? Adds every contact to the list, or with none stops at the first. */
bool fh_placed_overlap(const fh_collider_data *placed, const fh_dcapsule *capsule,
                       fh_contact_list *list);

#endif
