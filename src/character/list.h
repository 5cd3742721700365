/* The obstacles near a character: as their meshes keep them, and again in batches for culling. */
#ifndef FH_CHARACTER_LIST_H
#define FH_CHARACTER_LIST_H

#include "mesh/mesh.h"
#include "world/collider.h"

enum {
    FH_MAX_QUADS = 200, /* as many as the stack's budget allows */
    FH_MAX_OBSTACLES = 2 * FH_MAX_QUADS,
    FH_SECOND_HALF = 256, /* an entry is the index of a pair, with this added for its half 1 */
    FH_BATCH = 8
};

_Static_assert(FH_MAX_QUADS <= FH_SECOND_HALF && FH_MAX_OBSTACLES % FH_BATCH == 0, "see fh_list");

/* Within this many radii of the origin, no product of four lengths overflows. */
#define FH_BATCH_RANGE 0x1p15f
/* Covers the rounding of the inputs, of a length and of a dot product, with room to spare. */
#define FH_BATCH_ROUNDING (16.0f * FLT_EPSILON)

/* Rounded copies of triangles, in radii of the character, from an origin near it. */
typedef struct fh_batch {
    float corners[3][3][FH_BATCH]; /* by corner, then by axis */
    float blur[FH_BATCH];          /* a bound on the effect of rounding */
} fh_batch;

/* A box or a capsule is listed as a triangle with a corner out of range, so it is never culled. */
typedef struct fh_list {
    fh_quad quads[FH_MAX_QUADS]; /* in their owners' frames */
    fh_batch batches[FH_MAX_OBSTACLES / FH_BATCH];
    const fh_collider_data *owners[FH_MAX_QUADS];
    uint16_t entries[FH_MAX_OBSTACLES + FH_BATCH]; /* the obstacles, and room to pad a batch */
    uint32_t count, quad_count;
    fh_vec3 origin; /* of the batches */
    float per_radius;
    bool any_moved; /* some mesh is not as it was built */
} fh_list;

/* A triangle of a mesh, or a solid: a whole box or capsule, whose triangle is FH_NO_TRIANGLE. */
typedef struct fh_obstacle {
    const fh_collider_data *owner;
    fh_face face;
} fh_obstacle;

FH_INLINE bool fh_is_solid(const fh_obstacle *obstacle) {
    return obstacle->face.triangle == FH_NO_TRIANGLE;
}

/* Most of the list is only ever culled, so an obstacle is put into doubles when it is needed. */
FH_INLINE fh_obstacle fh_obstacle_of(const fh_list *list, uint32_t entry) {
    const fh_collider_data *owner = list->owners[entry % FH_SECOND_HALF];
    fh_face face = fh_quad_face(&list->quads[entry % FH_SECOND_HALF], entry / FH_SECOND_HALF);
    if (owner->kind != FH_COLLIDER_MESH) {
        face.material = owner->material;
    } else if (!owner->is_identity) {
        face.corners.a = fh_point_to_world(&owner->transform, face.corners.a);
        face.corners.b = fh_point_to_world(&owner->transform, face.corners.b);
        face.corners.c = fh_point_to_world(&owner->transform, face.corners.c);
        face.material = fh_collider_material(owner, face.material);
    }
    return (fh_obstacle){owner, face};
}

/* ---- batches_simd.c -------------------------------------------------------------------------- */

FH_DECLARE_KERNEL(void, fh_fill_batches, fh_list *list);

/* ---- cull_simd.c ----------------------------------------------------------------------------- */

/* An obstacle that a capsule may touch, but not before this part of its move. */
typedef struct fh_suspect {
    float moment;
    uint32_t entry;
} fh_suspect;

/* Lists the suspects of a capsule whose axis runs along up, and returns how many they are. */
FH_DECLARE_KERNEL(uint32_t, fh_find_suspects, const fh_list *list, const fh_dcapsule *capsule,
                  const fh_dvec *move, const fh_dvec *up, fh_suspect *suspects);

#endif
