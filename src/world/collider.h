/* A collider is a shape with a transform, which maps the shape's local space to world space. This
 * header declares every question that can be asked of one collider, all in world space.
 *
 * Only the collider*.c files and world_shapes.c tell the kinds of shape apart, with one
 * switch for each operation. The switches have no default, so the compiler lists those that a new
 * kind must join. Other code asks for a property, such as fh_collider_is_convex. Nor does other
 * code read the transform's scale. */
#ifndef FH_WORLD_COLLIDER_H
#define FH_WORLD_COLLIDER_H

#include "geometry/convex.h"
#include "geometry/hit.h"
#include "geometry/transform.h"
#include "mesh/mesh.h"
#include "mesh/mesh_ground.h"

#include <foothold/world.h>

typedef enum fh_collider_kind {
    FH_COLLIDER_MESH, /* a soup or a grid */
    FH_COLLIDER_HULL, /* a solid mesh; fh_collider_prepare tells it from the others */
    FH_COLLIDER_BOX,
    FH_COLLIDER_CAPSULE
} fh_collider_kind;

/* The shape as the caller gave it, in local space. */
typedef union fh_collider_shape {
    const fh_mesh *mesh;
    fh_aabb box;
    fh_capsule capsule;
} fh_collider_shape;

#define FH_NO_SLOT FH_MAX_COLLIDERS

typedef struct fh_move_history fh_move_history; /* see motion.h */

/* A change of pose that characters do not meet on its way. */
typedef struct fh_teleport {
    uint64_t serial;
    fh_pose from, to;
    bool was_move; /* one that has become too old to keep */
} fh_teleport;

/* Slots of the world, or FH_NO_SLOT. They list the bodies that ride on each collider. */
typedef struct fh_body_links {
    uint32_t first_body;
    uint32_t carrier, previous, next; /* of a body */
    uint8_t pressure;                 /* on the body's character, as character/crowd.c counts it */
    uint64_t met_serial;              /* the body shares only its carrier's moves after this */
} fh_body_links;

/* Queries read the fields before pose, and only those are prefetched. */
typedef struct fh_collider_data {
    fh_collider handle;
    uint32_t layers, group;
    fh_collider_kind kind;
    uint16_t material;
    bool sensor, one_way, enabled;

    /* These let a query skip work on a mesh. They are false for any other shape. */
    bool is_up_aligned;      /* the transform takes the mesh's up to the world's */
    bool is_translated_only; /* it does not rotate, scale or mirror */
    bool is_identity;        /* it does not translate either, and the collider has no material */
    bool is_grid;            /* so an edit may change its heights without the world's knowing */
    fh_up mesh_up;

    bool has_moves;         /* in its own history or, for a body, its carrier's */
    bool is_body;           /* of a character, so it gives way */
    bool follows_character; /* a body whose pose the caller has not since taken over */

    fh_collider_shape shape;
    fh_transform transform;
    fh_bounds bounds; /* in world space, when the pose was set; see fh_collider_bounds */
    float crack_width, local_crack_width; /* no wider crack beside it is closed */
    fh_height_range mesh_heights;         /* that those bounds were made from */
    fh_pose pose;                         /* as the caller gave it */
    float scale; /* these two likewise, but with their defaults filled in */
    fh_vec3 axis_scale;
    void *user;
    uint64_t id;
    fh_vec3 surface_velocity;
    fh_move_history *history; /* NULL until its first move */
    fh_teleport last_teleport;
    fh_body_links links;
} fh_collider_data;

/* ---- Setting up (collider_setup.c) ---- */

/* A collider with the def's values and defaults, ready for fh_collider_prepare. def may be NULL. */
fh_collider_data fh_collider_from_def(fh_collider_kind kind, fh_collider_shape shape,
                                      const fh_collider_def *def);
fh_collider_def fh_collider_to_def(const fh_collider_data *collider);

/* Checks the shape, the pose and the scale, and derives the transform, the bounds and the mesh's
 * flags from them. After a failure the derived fields are unspecified. */
bool fh_collider_prepare(fh_collider_data *collider, fh_up world_up, fh_error *error);

/* The transform that a collider would have at a pose. */
fh_transform fh_collider_transform_at(const fh_collider_data *collider, fh_pose pose);

/* Gives a prepared collider another pose, which is finite, without checks. */
void fh_collider_set_pose(fh_collider_data *collider, fh_pose pose, fh_up world_up);

/* Gives a capsule collider the scale 1, and the shape that the given pose would put at capsule. */
void fh_collider_fit_capsule(fh_collider_data *collider, const fh_dcapsule *capsule, fh_pose pose);

/* Take and give up a collider's hold on its shape, which matters only for a mesh. */
void fh_collider_retain_shape(const fh_collider_data *collider);
void fh_collider_release_shape(const fh_collider_data *collider);

/* The slow path of fh_collider_bounds. */
fh_bounds fh_edited_grid_bounds(const fh_collider_data *grid);

/* A collider that is given no layers is in the first. */
FH_INLINE uint32_t fh_layers_or_default(uint32_t layers) {
    return layers == 0 ? 1 : layers;
}

/* ---- Properties ---- */

/* The order of adding, which breaks every tie between two colliders: by id, and then those that
 * have none by handle. Subtracting 1 wraps an id of 0 round to the last place. */
FH_INLINE bool fh_collider_precedes(const fh_collider_data *a, const fh_collider_data *b) {
    return a->id != b->id ? a->id - 1 < b->id - 1 : a->handle < b->handle;
}

/* Whether the shape is one convex solid, and not a set of triangles. */
FH_INLINE bool fh_collider_is_convex(const fh_collider_data *collider) {
    return collider->kind != FH_COLLIDER_MESH;
}

/* Whether the shape is shape.mesh: a soup, a grid or a hull. */
FH_INLINE bool fh_collider_has_mesh(const fh_collider_data *collider) {
    return collider->kind == FH_COLLIDER_MESH || collider->kind == FH_COLLIDER_HULL;
}

/* Whether the shape is a capsule, as a character's body is. */
FH_INLINE bool fh_collider_is_capsule(const fh_collider_data *collider) {
    return collider->kind == FH_COLLIDER_CAPSULE;
}

/* Whether the transform reverses windings. A triangle's front is then the side from which its
 * corners, in world space and in the caller's order, run clockwise. */
FH_INLINE bool fh_collider_is_mirrored(const fh_collider_data *collider) {
    return collider->transform.is_mirrored;
}

/* The velocity of a conveyor's surface in the world. It is turned, but not mirrored as the
 * transform's axes are. */
FH_INLINE fh_dvec fh_collider_surface_velocity(const fh_collider_data *collider) {
    const fh_dvec own = fh_widen(collider->surface_velocity);
    const fh_vec3 signs = collider->axis_scale;
    return fh_direction_to_world(&collider->transform, (fh_dvec){signs.x < 0.0f ? -own.x : own.x,
                                                                 signs.y < 0.0f ? -own.y : own.y,
                                                                 signs.z < 0.0f ? -own.z : own.z});
}

/* The present bounds in world space. Those of a grid that an edit has made higher or lower are
 * worked out again, to the bits that adding it after the edit would have given. */
FH_INLINE fh_bounds fh_collider_bounds(const fh_collider_data *collider) {
    if (collider->is_grid) {
        const fh_height_range heights = fh_mesh_height_range(collider->shape.mesh);
        if (heights.low != collider->mesh_heights.low ||
            heights.high != collider->mesh_heights.high) {
            return fh_edited_grid_bounds(collider);
        }
    }
    return collider->bounds;
}

FH_INLINE bool fh_collider_touches_bounds(const fh_collider_data *collider,
                                          const fh_bounds *bounds) {
    const fh_bounds own = fh_collider_bounds(collider);
    return fh_bounds_overlap(&own, bounds);
}

/* The material to report for a triangle of a mesh. The collider's stands in if the mesh has no
 * materials of its own. */
FH_INLINE uint16_t fh_collider_material(const fh_collider_data *collider,
                                        uint16_t triangle_material) {
    FH_ASSERT(fh_collider_has_mesh(collider));
    const bool keeps_own = collider->material == 0 || fh_mesh_has_materials(collider->shape.mesh);
    return keeps_own ? triangle_material : collider->material;
}

/* ---- The ray of a ground query ---- */

/* A ray straight down in world space. It starts at the height top, over the point (x, z) of the
 * horizontal plane. Where Z is up, the field z holds the world's y. */
typedef struct fh_world_vertical_ray {
    float x, z;
    float top;
    fh_up up;
} fh_world_vertical_ray;

/* The point of the ray's line that has the given height. */
FH_INLINE fh_dvec fh_point_at_height(const fh_world_vertical_ray *ray, double height) {
    return ray->up == FH_UP_Z ? (fh_dvec){ray->x, ray->z, height}
                              : (fh_dvec){ray->x, height, ray->z};
}

FH_INLINE fh_dvec fh_down_direction(fh_up up) {
    return up == FH_UP_Z ? (fh_dvec){0.0, 0.0, -1.0} : (fh_dvec){0.0, -1.0, 0.0};
}

/* Whether the bounds touch the part of the ray from its top down to the height bottom. */
FH_INLINE bool fh_ray_touches_bounds(const fh_world_vertical_ray *ray, float bottom,
                                     const fh_bounds *bounds) {
    const uint32_t up = fh_up_axis(ray->up);
    const uint32_t side = fh_side_axis(ray->up);
    return bounds->min[0] <= ray->x && ray->x <= bounds->max[0] && bounds->min[side] <= ray->z &&
           ray->z <= bounds->max[side] && bounds->min[up] <= ray->top && bottom <= bounds->max[up];
}

/* How far the ray passes outside a collider's present bounds, or less than 0 within them. A turned
 * tile fills its own bounds far better than those in the world, so both count. */
FH_INLINE float fh_distance_outside(const fh_collider_data *collider,
                                    const fh_world_vertical_ray *ray, const fh_bounds *bounds) {
    const uint32_t side = fh_side_axis(ray->up);
    const float outside = glm_max(glm_max(bounds->min[0] - ray->x, ray->x - bounds->max[0]),
                                  glm_max(bounds->min[side] - ray->z, ray->z - bounds->max[side]));
    if (!collider->is_up_aligned || collider->is_translated_only || !(outside < 0.0f)) {
        return outside;
    }
    const fh_bounds own = fh_mesh_bounds(collider->shape.mesh);
    const uint32_t own_side = fh_side_axis(collider->mesh_up);
    const fh_dvec local = fh_point_to_local(&collider->transform, fh_point_at_height(ray, 0.0));
    const double z = fh_component(local, own_side);
    const double outside_own =
        fh_max(fh_max((double)own.min[0] - local.x, local.x - (double)own.max[0]),
               fh_max((double)own.min[own_side] - z, z - (double)own.max[own_side]));
    return (float)fh_clamp(outside_own * fh_least_scale(&collider->transform), outside, FLT_MAX);
}

/* The normal of a ground hit on an up-aligned mesh, in world space. */
FH_INLINE fh_vec3 fh_ground_normal_to_world(const fh_collider_data *collider, fh_vec3 local) {
    return collider->is_translated_only
               ? local
               : fh_narrow_unit(fh_normal_to_world(&collider->transform, fh_widen(local)));
}

typedef struct fh_collider_ground_hit {
    fh_ground_hit surface; /* in world space, with the material to report */
    bool has_near_miss;    /* set, even by a miss, if a tilted mesh has one; never cleared */
    bool started_inside;   /* the ray starts within a solid, and that point is its own ground */
} fh_collider_ground_hit;

/* ---- Queries of any collider (collider.c) ---- */

/* Finds the highest surface whose rounded height is at most the ray's top. Which surfaces lie on
 * the ray's line, and at what heights, never depends on top, so asking again from a hit finds the
 * same hit. */
bool fh_collider_ground(const fh_collider_data *collider, const fh_world_vertical_ray *ray,
                        fh_collider_ground_hit *hit);

/* Whether the ray may have gone through a crack beside the collider. */
bool fh_collider_has_near_miss(const fh_collider_data *collider, const fh_world_vertical_ray *ray);

/* A miss leaves the hit untouched. */
bool fh_collider_cast_ray(const fh_collider_data *collider, const fh_ray *ray, fh_dhit *hit);
bool fh_collider_cast_capsule(const fh_collider_data *collider, const fh_sweep *sweep,
                              fh_dhit *hit);

/* Visits every surface along a ray: a solid's one hit, or those of fh_mesh_visit_surfaces. */
void fh_collider_visit_surfaces(const fh_collider_data *collider, const fh_ray *ray,
                                fh_hit_visitor *visit, void *context);

/* Whether the capsule touches the collider. Adds every contact to contacts, or stops at the first
 * if that is NULL. */
bool fh_collider_overlap(const fh_collider_data *collider, const fh_dcapsule *capsule,
                         fh_contact_list *contacts);

/* Adds the triangles that may touch bounds, under the given owner. A convex collider
 * goes in whole, as one sentinel triangle: its index is FH_NO_TRIANGLE, and its first corner lies
 * at FLT_MAX, beyond the range of any cull. */
void fh_collider_gather(const fh_collider_data *collider, const fh_bounds *bounds,
                        const void *owner, fh_quad_list *list);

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

/* ---- The triangles of a mesh collider, in world space (collider_faces.c) ----
 *
 * Each face has the material to report, and its corners in the caller's order, also in a mirrored
 * collider. Some that do not touch the shape are visited too. These return false if the visitor
 * ended the search. */

/* Visits the triangles that may touch a box, which may be infinite. */
bool fh_collider_visit_faces(const fh_collider_data *collider, const fh_bounds *box,
                             fh_face_visitor *visit, void *context);

/* Visits the triangles that a moving shape may touch, roughly the nearest first. */
bool fh_collider_visit_faces_along(const fh_collider_data *collider, const fh_swept_shape *shape,
                                   fh_face_visitor *visit, void *context);

/* What fh_mesh_cast_capsule and fh_mesh_visit_touched do, but in world space. */
bool fh_sweep_at_stretched_mesh(const fh_collider_data *collider, const fh_sweep *sweep,
                                fh_dhit *hit);
bool fh_visit_touched_of_stretched_mesh(const fh_collider_data *collider,
                                        const fh_dcapsule *capsule, fh_touch_visitor *visit,
                                        void *context);

/* ---- An oriented box (collider_obb.c) ---- */

/* The hit is in OBB space. A miss leaves it unspecified. */
bool fh_collider_cast_obb(const fh_collider_data *collider, const fh_obb_sweep *sweep,
                          fh_obb_hit *found);

/* ---- Queries of a convex collider (collider.c) ---- */

/* An fh_distance_function whose shape is the fh_collider_data of a convex collider. */
fh_closest fh_collider_distance(const void *shape, const fh_dvec *a, const fh_dvec *b);

/* Of the faces that meet at a contact with this normal, gives the normal of the one that faces
 * most along up. A shape with no edges gives the contact's normal back. */
fh_dvec fh_collider_top_face(const fh_collider_data *collider, fh_dvec normal, fh_dvec up);

/* The shape of a capsule collider, in world space. */
fh_dcapsule fh_collider_capsule(const fh_collider_data *collider);

#endif
