/* A world: meshes, solid boxes and solid capsules that come, go and move.
 *
 * Queries never allocate or lock, and may run on any number of threads. Changing a world, or a mesh
 * that it holds, needs exclusive access. Adding, moving and removing a collider each cost about
 * log n. An answer depends only on the colliders as they are now and on the order of adding: ties
 * go to the collider that comes first in it, then to the lower triangle.
 *
 * The order of adding is: the colliders that have an id, by ascending id, and then the others as
 * they were added. So if all have ids, only their handles depend on which was streamed in first.
 *
 * Every function accepts a NULL world, and a handle that is 0 or stale: a change is then refused,
 * and a query misses.
 */
#ifndef FOOTHOLD_WORLD_H
#define FOOTHOLD_WORLD_H

#include <foothold/mesh.h>

#ifdef __cplusplus
extern "C" {
#endif

/* The most colliders that one world holds at a time. Over its life it hands out 2^40 handles. */
#define FH_MAX_COLLIDERS (1u << 24)

typedef struct fh_world fh_world;

/* Zero is the default of every field. */
typedef struct fh_world_def {
    fh_up up; /* the axis along which heights are measured */
    fh_allocator allocator;
} fh_world_def;

/* Zero is the default of every field. Shapes are local: scale, then rotation, then position. A
 * world never turns a mesh to its up: give a Z-up mesh in a Y-up world a quarter turn about X.
 * A rotation that leaves an axis within float rounding of one of the world's puts it exactly there,
 * so tiles turned by right angles still meet. */
typedef struct fh_collider_def {
    fh_pose pose;
    float scale;       /* uniform, from 1e-12 to 1e12; 0 means 1 */
    uint32_t layers;   /* bits; 0 means 1 */
    uint16_t material; /* of a box, a capsule, or a mesh that has none */
    bool one_way;      /* stops a character only as it lands from above, and crushes none against a
                          ceiling; queries see it as usual */
    bool sensor;       /* water, a trigger: seen only by a filter whose only_layers names it */
    void *user;        /* the caller's own; fh_world_describe returns it */
    /* Multiplies scale along each of the shape's own axes, and mirrors where it is negative. All
     * zero means 1, 1, 1; otherwise no part may be 0. Each product must lie within scale's limits,
     * and a capsule's three must be of one size. The mesh is not copied. */
    fh_vec3 axis_scale;
    /* A conveyor, in the collider's frame: turned, but not scaled or mirrored. It carries a
     * character that is grounded on it along the surface, and counts in its ground_velocity and so
     * in its jumps. */
    fh_vec3 surface_velocity;
    uint64_t id;    /* the caller's lasting name for it, or 0; no two in a world may share one */
    uint32_t group; /* its owner, such as a vehicle of many parts, or 0 */
} fh_collider_def;

/* Which colliders a query sees. NULL or all zero sees every enabled collider that is no sensor. */
typedef struct fh_filter {
    uint32_t only_layers; /* a collider must be on one of these; 0 means any */
    uint32_t skip_layers; /* and on none of these */
    fh_collider skip;     /* and not this one */
    uint32_t skip_group;  /* nor in this group, unless it is 0 */
    bool skip_one_way;    /* nor one_way, if this is set */
    /* For rays alone. A triangle is hit only from its front, where its corners run
     * counter-clockwise before any mirroring. A grid's front is its top. A solid that holds the
     * origin is missed. */
    bool front_faces_only;
} fh_filter;

typedef enum fh_shape_kind {
    FH_SHAPE_MESH,
    FH_SHAPE_BOX,
    FH_SHAPE_CAPSULE,
    FH_SHAPE_FORCE_32 = 0x7fffffff
} fh_shape_kind;

/* A collider's local shape as given, in the member that kind names. The other two are zero. */
typedef struct fh_shape_info {
    fh_shape_kind kind;
    const fh_mesh *mesh;
    fh_aabb box;
    fh_capsule capsule;
    fh_aabb bounds; /* in world space; they hold the shape, and may be loose */
    bool enabled;
} fh_shape_info;

/* An empty world, or NULL with the cause in error. A NULL def means the defaults. */
FH_API fh_world *fh_world_create(const fh_world_def *def, fh_error *error);

/* Frees the world and its colliders, and gives up their holds on meshes. */
FH_API void fh_world_destroy(fh_world *world);

/* Makes room, so that no add allocates while the world holds at most count colliders. A world never
 * gives room back. False, with nothing changed, for a count past FH_MAX_COLLIDERS or if memory runs
 * out. */
FH_API bool fh_world_reserve(fh_world *world, size_t count, fh_error *error);

/* Moves the origin: adds offset, in floats, to the position of every pose, disabled colliders' too.
 * It is no motion: no velocity changes, and moves that are under way go on. Follow it with
 * fh_character_shift for each character. It costs about as much as adding every collider again, and
 * never allocates. Shapes stay in their colliders' frames, so give fh_world_set_capsule no world
 * coordinates after it; fh_character_update_body allows for the shift. False, with nothing changed,
 * if offset is not finite or would take a collider past FH_MAX_COORDINATE. */
FH_API bool fh_world_shift(fh_world *world, fh_vec3 offset, fh_error *error);

/* The three functions that add a collider return its handle, or 0 with the cause in error and the
 * world as it was. A NULL def means the defaults. The pose, the scale and the shape must be finite,
 * and the shape must lie within FH_MAX_COORDINATE, both as given and in world space. */

/* Places a mesh without copying it. A mesh may be placed many times, in many worlds, and each
 * collider keeps it alive. Heights are fastest where the pose keeps the mesh's up along the
 * world's. */
FH_API fh_collider fh_world_add_mesh(fh_world *world, const fh_mesh *mesh,
                                     const fh_collider_def *def, fh_error *error);

/* Adds a solid box, which turns with its pose. It may be flat, but not inverted. */
FH_API fh_collider fh_world_add_box(fh_world *world, fh_aabb box, const fh_collider_def *def,
                                    fh_error *error);

/* Adds a solid capsule or sphere. Its radius may be 0, but not negative. */
FH_API fh_collider fh_world_add_capsule(fh_world *world, fh_capsule capsule,
                                        const fh_collider_def *def, fh_error *error);

/* The functions that change a collider return false, and change nothing, for a handle that names no
 * collider or for a value that adding would refuse. Only a collider's first move allocates, and it
 * is refused if that fails. */

/* Removes a collider. Its handle never names another in this world. */
FH_API bool fh_world_remove(fh_world *world, fh_collider collider);

/* Sends a collider from where it is to a pose, over the game's tick of dt seconds: at a steady
 * linear and angular velocity, and the shorter way round. Queries see it there at once. Characters
 * meet it on its way and at its velocity, however thin or fast it is. A dt of 0 is a teleport, and
 * one that is negative or not finite is refused.
 *
 * Each character meets a move once, and the collider is then at rest for it, so one that has
 * stopped needs no call. Moves and steps may come at different rates:
 * - Shorter steps share a move, for as long as they begin within its dt. A later move of any
 *   collider ends it early, and the next step meets the rest; but what carries a character keeps
 *   its velocity for its whole dt.
 * - A longer step meets all of a collider's moves since the last step, up to the latest 8 and never
 *   back past a teleport. Older ones count as teleports.
 * - A step with a dt of 0 meets none. Nor does a character's first step after a start or a
 *   teleport, or in another world. */
FH_API bool fh_world_move(fh_world *world, fh_collider collider, fh_pose pose, float dt);

/* Puts a collider at a pose with no travel, and ends its moves: for a platform that loops, a prop
 * from a pool or a correction from the network. It sweeps nothing. Its riders gain no speed, and
 * come along as far as the walls that were not teleported with it let them. A move that follows
 * starts from this pose.
 *
 * To roll back to the end of a tick at which every move had been met in full, teleport what has
 * moved since, copy the characters back and update their bodies. The replay gives the same bits.
 * If colliders were removed since, add them again and restore by fh_character_load. */
FH_API bool fh_world_teleport(fh_world *world, fh_collider collider, fh_pose pose);

/* Replaces a collider's surface_velocity. */
FH_API bool fh_world_set_surface_velocity(fh_world *world, fh_collider collider, fh_vec3 velocity);

/* Each replaces a collider's local shape under the same handle, so its riders stay. False for a
 * collider of another kind. A capsule that fh_character_update_body has placed goes back to a zero
 * pose. */
FH_API bool fh_world_set_mesh(fh_world *world, fh_collider collider, const fh_mesh *mesh);
FH_API bool fh_world_set_box(fh_world *world, fh_collider collider, fh_aabb box);
FH_API bool fh_world_set_capsule(fh_world *world, fh_collider collider, fh_capsule capsule);

/* Replaces a collider's layers; 0 means 1. */
FH_API bool fh_world_set_layers(fh_world *world, fh_collider collider, uint32_t layers);

/* No query sees a disabled collider. It can still be changed, and keeps its place in the order of
 * adding. A collider starts enabled. */
FH_API bool fh_world_set_enabled(fh_world *world, fh_collider collider, bool enabled);

/* Whether the handle names a collider. If so def, unless NULL, gets its def as it is now: the pose
 * as it was last given, and 1 for a scale, an axis_scale or layers given as 0. */
FH_API bool fh_world_describe(const fh_world *world, fh_collider collider, fh_collider_def *def);

/* Whether the handle names a collider. If so info, unless NULL, gets its shape as it is now. */
FH_API bool fh_world_shape(const fh_world *world, fh_collider collider, fh_shape_info *info);

/* The collider that has this id, enabled or not, or 0. It takes about constant time. */
FH_API fh_collider fh_world_find(const fh_world *world, uint64_t id);

/* Every collider, disabled ones and sensors too, in the order of adding. Returns how many exist; if
 * they exceed capacity, the earliest are kept. */
FH_API size_t fh_world_colliders(const fh_world *world, fh_collider *colliders, size_t capacity);

/* The highest surface at or below a point, along the world's up, as fh_mesh_ground: asking again
 * from a hit finds the same floor, and the point's height may be FLT_MAX. A point below the top of
 * a solid and within it is its own ground: the hit is at distance 0, with started_inside and a
 * normal that points up. */
FH_API bool fh_world_ground(const fh_world *world, fh_vec3 point, float max_distance,
                            const fh_filter *filter, fh_hit *hit);

/* fh_world_ground, at any distance, for many points of three floats. stride is in bytes; 0 means
 * packed. A miss gives FH_NO_HEIGHT, a zero normal and material 0. heights, normals and materials
 * may each be NULL. Returns how many hit. */
FH_API size_t fh_world_heights(const fh_world *world, const void *points, size_t count,
                               size_t stride, const fh_filter *filter, float *heights,
                               fh_vec3 *normals, uint16_t *materials);

/* The first surface along a ray. A ray that starts within a solid hits it at 0, with started_inside
 * and a normal against the ray. With hit NULL, it stops at the first surface it finds: a
 * line-of-sight test. */
FH_API bool fh_world_raycast(const fh_world *world, fh_vec3 origin, fh_vec3 direction,
                             float max_distance, const fh_filter *filter, fh_hit *hit);

/* Every surface along a ray: of each collider, those that fh_mesh_raycast_all lists for a mesh.
 * They come nearest first, and at one distance in the order of adding. Returns how many exist; if
 * they exceed capacity, the nearest are kept. */
FH_API size_t fh_world_raycast_all(const fh_world *world, fh_vec3 origin, fh_vec3 direction,
                                   float max_distance, const fh_filter *filter, fh_hit *hits,
                                   size_t capacity);

/* The first surface that a moving capsule or sphere touches. One that starts touching a surface,
 * within rounding, is stopped by it only when moving into it, so a sweep can go on from where the
 * last one ended. A deeper start hits at 0, with started_inside and the deepest contact's normal.
 * With hit NULL, it stops at the first surface it finds. */
FH_API bool fh_world_sweep(const fh_world *world, fh_capsule capsule, fh_vec3 direction,
                           float max_distance, const fh_filter *filter, fh_hit *hit);

/* For each collider, the hit that fh_world_sweep would give if it were the only one. They come
 * nearest first, and at one distance in the order of adding. Returns how many exist; if they exceed
 * capacity, the nearest are kept. */
FH_API size_t fh_world_sweep_all(const fh_world *world, fh_capsule capsule, fh_vec3 direction,
                                 float max_distance, const fh_filter *filter, fh_hit *hits,
                                 size_t capacity);

/* fh_world_sweep for a box, which does not turn as it moves. Where it meets a face or an edge flat,
 * the hit's point is one of those that the two share. */
FH_API bool fh_world_sweep_obb(const fh_world *world, fh_obb box, fh_vec3 direction,
                               float max_distance, const fh_filter *filter, fh_hit *hit);

/* One contact for each triangle and each solid that a capsule touches, deepest first. Returns how
 * many exist; if they exceed capacity, the deepest are kept. */
FH_API size_t fh_world_overlap_capsule(const fh_world *world, fh_capsule capsule,
                                       const fh_filter *filter, fh_contact *contacts,
                                       size_t capacity);

/* Each collider that a capsule touches, once, in the order of adding. Returns how many exist; if
 * they exceed capacity, the earliest are kept. */
FH_API size_t fh_world_overlap_colliders(const fh_world *world, fh_capsule capsule,
                                         const fh_filter *filter, fh_collider *colliders,
                                         size_t capacity);

/* The same for a box. */
FH_API size_t fh_world_overlap_obb(const fh_world *world, fh_obb box, const fh_filter *filter,
                                   fh_collider *colliders, size_t capacity);

/* The surfaces that touch a box, which may be infinite, as whole triangles in world space and in no
 * promised order: for debug drawing, decals or baking a navigation mesh. A box collider is two
 * triangles a face, and a capsule a coarse skin whose corners lie on it. Each triangle winds
 * counter-clockwise from its front, mirrored or not; a grid's front is its top, and a solid's its
 * outside. colliders gets each one's owner. Either array may be NULL. Returns how many exist. */
FH_API size_t fh_world_triangles(const fh_world *world, fh_aabb box, const fh_filter *filter,
                                 fh_triangle *triangles, fh_collider *colliders, size_t capacity);

#ifdef __cplusplus
}
#endif
#endif
