/* A mesh's queries in its own frame and in double precision, for the layers that place meshes.
 * No mesh here is NULL, input is finite, and a miss leaves the result untouched. */
#ifndef FH_MESH_MESH_H
#define FH_MESH_MESH_H

#include "base/core.h"
#include "geometry/convex.h"
#include "geometry/triangle.h"
#include "mesh/grid/grid.h"
#include "mesh/soup/soup.h"

#include <foothold/mesh.h>

fh_up fh_mesh_up(const fh_mesh *mesh);
bool fh_mesh_has_materials(const fh_mesh *mesh);

/* hit may be NULL. */
FH_DECLARE_KERNEL(bool, fh_mesh_cast_ray, const fh_mesh *mesh, const fh_ray *ray, fh_dhit *hit);

/* One pass, for the cast of an fh_sweep_scene. */
FH_DECLARE_KERNEL(bool, fh_mesh_cast_capsule, const fh_mesh *mesh, const fh_sweep *sweep,
                  fh_dhit *hit);

/* A visitor returns false to stop, and then so does the visit. The order is fixed for a mesh. */
typedef bool fh_face_visitor(void *context, const fh_face *face);
typedef bool fh_touch_visitor(void *context, const fh_face *face, const fh_closest *gap);

/* Each triangle whose own bounds touch the box. */
FH_DECLARE_KERNEL(bool, fh_mesh_visit_faces, const fh_mesh *mesh, const fh_bounds *box,
                  fh_face_visitor *visit, void *context);

enum {
    FH_LIST_QUADS = 200,      /* as many as the stack's budget allows */
    FH_SECOND_TRIANGLE = 256, /* added to a quad's index to name its second triangle */
};

/* Copies of quads from any number of meshes, for a caller that asks many questions of the same few
 * triangles. A full list is handed to drain and then emptied, so nothing is ever dropped. */
typedef struct fh_quad_list {
    fh_quad quads[FH_LIST_QUADS]; /* each in its own mesh's space */
    const void *owners[FH_LIST_QUADS];
    uint16_t triangles[2 * FH_LIST_QUADS + 8]; /* those that are wanted, and room to pad to eight */
    uint32_t quad_count, triangle_count;
    void (*drain)(void *context);
    void *context;
} fh_quad_list;

/* Leaves room for two more quads. */
FH_INLINE void fh_quad_list_reserve(fh_quad_list *list) {
    if (FH_UNLIKELY(list->quad_count > FH_LIST_QUADS - 2)) {
        list->drain(list->context);
        list->quad_count = list->triangle_count = 0;
    }
}

/* Writes the quad and both its triangles, and moves past only those in the mask: which they are
 * could not be predicted. */
FH_INLINE void fh_quad_list_add(fh_quad_list *list, const void *owner, const fh_quad *quad,
                                uint32_t mask) {
    const uint32_t index = list->quad_count;
    const uint32_t second = list->triangle_count + (mask & 1u);
    FH_ASSERT(index < FH_LIST_QUADS && second < 2 * FH_LIST_QUADS);
    list->quads[index] = *quad;
    list->owners[index] = owner;
    list->triangles[list->triangle_count] = (uint16_t)index;
    list->triangles[second] = (uint16_t)(index + FH_SECOND_TRIANGLE);
    list->triangle_count = second + (mask >> 2 & 1u);
    list->quad_count = index + ((mask & FH_BOTH_TRIANGLES) != 0);
}

/* Adds each triangle whose own bounds touch the given ones. */
FH_DECLARE_KERNEL(void, fh_mesh_gather, const fh_mesh *mesh, const fh_bounds *bounds,
                  const void *owner, fh_quad_list *list);

/* Each triangle that the capsule touches. */
FH_DECLARE_KERNEL(bool, fh_mesh_visit_touched, const fh_mesh *mesh, const fh_dcapsule *capsule,
                  fh_touch_visitor *visit, void *context);

/* What an fh_mesh holds. */

/* mesh_ground.h defines these. */
typedef struct fh_vertical_ray fh_vertical_ray;
typedef struct fh_ground_hit fh_ground_hit;
typedef struct fh_point_batch fh_point_batch;

/* fh_mesh_height and its kin, for one layout of mesh and one instruction set. They are so short
 * that choosing among them at each call would show. */
typedef struct fh_ground_kernels {
    bool (*height)(const fh_mesh *mesh, float x, float z, float *height);
    bool (*ground)(const fh_mesh *mesh, fh_vec3 point, float max_distance, fh_hit *hit);
    bool (*cast_down)(const fh_mesh *mesh, const fh_vertical_ray *plumb, fh_ground_hit *floor);
    size_t (*heights)(const fh_mesh *mesh, const fh_point_batch *batch);
} fh_ground_kernels;

typedef enum fh_mesh_kind { FH_MESH_SOUP, FH_MESH_GRID } fh_mesh_kind;

struct fh_mesh {
    fh_ground_kernels kernels;
    fh_mesh_kind kind;
    bool has_materials;
    uint32_t up_axis;   /* 1 or 2 */
    uint32_t side_axis; /* the other of the two: with x, it spans the ground */
    uint32_t root;      /* of the tree, as a node's child */
    uint32_t triangle_count, degenerate_count;
    fh_bounds bounds;
    union {
        fh_soup soup;
        fh_grid grid;
    } as;
    fh_heap heap;
};

/* A zeroed mesh, which fh_mesh_destroy accepts at any stage of its making. */
fh_mesh *fh_mesh_begin(fh_mesh_kind kind, fh_up up, const fh_allocator *allocator, fh_error *error);

/* Returns the mesh if it was built, and otherwise destroys it. */
fh_mesh *fh_mesh_finish(fh_mesh *mesh, bool built, fh_error *error);

#endif
