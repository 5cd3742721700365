/* A mesh, and all that the layers above may ask of one. Heights are in mesh_ground.h.
 *
 * A mesh is a soup (any triangles) or a grid (a height field), and a hull is a soup that is solid.
 * Only code under mesh/ reads the fields of the struct; the layers above call the functions here.
 * These work in the mesh's own space and in doubles. Unlike the public ones they check nothing: the
 * mesh is not NULL and the input is finite. A miss leaves the result untouched. */
#ifndef FH_MESH_MESH_H
#define FH_MESH_MESH_H

#include "base/core.h"
#include "geometry/convex.h"
#include "geometry/hit.h"
#include "geometry/obb.h"
#include "geometry/oblique.h"
#include "geometry/triangle.h"
#include "mesh/grid/grid.h"
#include "mesh/hull/hull.h"
#include "mesh/quad.h"
#include "mesh/soup/soup.h"

#include <foothold/mesh.h>

/* ---- What a mesh holds ---- */

typedef enum fh_mesh_kind { FH_MESH_SOUP, FH_MESH_GRID } fh_mesh_kind;

/* mesh_ground.h defines these. */
typedef struct fh_vertical_ray fh_vertical_ray;
typedef struct fh_ground_hit fh_ground_hit;
typedef struct fh_point_batch fh_point_batch;

/* The height queries, for one layout of mesh and one instruction set. They are so short that
 * choosing among them at each call would slow them measurably. cast_down is the most general: its
 * ray may have been transformed into a collider's space. */
typedef struct fh_ground_kernels {
    bool (*height)(const fh_mesh *mesh, float x, float z, float *height);
    bool (*ground)(const fh_mesh *mesh, fh_vec3 point, float max_distance, fh_hit *hit);
    bool (*cast_down)(const fh_mesh *mesh, const fh_vertical_ray *ray, fh_ground_hit *hit);
    size_t (*heights)(const fh_mesh *mesh, const fh_point_batch *batch);
} fh_ground_kernels;

/* What a build stores is plain numbers, and counted arrays that refer to each other by index.
 * Whatever holds only in this process, such as the kernels, is derived from that by one last step,
 * called binding. */
struct fh_mesh {
    fh_ground_kernels kernels; /* set by binding */
    fh_mesh_kind kind;
    bool has_materials;
    bool solid;         /* a hull: a soup whose triangles enclose a convex solid */
    uint32_t up_axis;   /* 1 or 2 */
    uint32_t side_axis; /* the other of the two, which is horizontal like x */
    uint32_t root;      /* of the BVH or the pyramid, written as a node's child is */
    uint32_t triangle_count, degenerate_count;
    fh_bounds bounds;
    float crack_width; /* of the widest crack that a soup closes; set by binding. A grid has none */
    union {
        struct {
            fh_soup soup;
            fh_hull hull; /* if the mesh is solid */
        };
        fh_grid grid;
    } as;
    fh_heap heap;
    volatile int32_t reference_count; /* the caller's hold, and one for each collider */
};

/* Starts a build with a zeroed mesh, which fh_mesh_destroy accepts at any stage of its making.
 * Returns NULL, with the error set, if it cannot. */
fh_mesh *fh_mesh_begin(fh_mesh_kind kind, fh_up up, const fh_allocator *allocator, fh_error *error);

/* Ends a build. If the mesh was built, this binds and returns it. Otherwise it destroys the mesh,
 * which may be NULL, and returns NULL. */
fh_mesh *fh_mesh_finish(fh_mesh *mesh, bool built, fh_error *error);

/* ---- What the layers above may call ---- */

FH_INLINE fh_up fh_mesh_up(const fh_mesh *mesh) {
    return mesh->up_axis == 2 ? FH_UP_Z : FH_UP_Y;
}

FH_INLINE bool fh_mesh_has_materials(const fh_mesh *mesh) {
    return mesh->has_materials;
}

/* A collider holds its mesh between these two calls, which any thread may make at any time. The
 * last to let go frees the mesh. */
void fh_mesh_retain(const fh_mesh *mesh);
void fh_mesh_release(const fh_mesh *mesh);

FH_INLINE bool fh_mesh_is_grid(const fh_mesh *mesh) {
    return mesh->kind == FH_MESH_GRID;
}

/* The kernels below see only the surface of a solid mesh, as they would a soup of its triangles.
 * hull/hull_query.h has the queries that see the solid. */
FH_INLINE bool fh_mesh_is_solid(const fh_mesh *mesh) {
    return mesh->solid;
}

FH_INLINE fh_bounds fh_mesh_bounds(const fh_mesh *mesh) {
    return mesh->bounds;
}

typedef struct fh_height_range {
    float low, high;
} fh_height_range;

/* The mesh's bounds along its own up. An edit of a grid changes no other part of them. */
FH_INLINE fh_height_range fh_mesh_height_range(const fh_mesh *mesh) {
    return (fh_height_range){mesh->bounds.min[mesh->up_axis], mesh->bounds.max[mesh->up_axis]};
}

/* A face's corners, counter-clockwise as seen from its front. That is the caller's order, except in
 * a grid, whose front is its top even if its scale mirrors it. */
FH_INLINE fh_dtriangle fh_front_of_face(const fh_mesh *mesh, const fh_face *face) {
    const fh_dtriangle *given = &face->corners;
    const bool is_reversed =
        fh_mesh_is_grid(mesh) && fh_component(fh_area_normal(given), mesh->up_axis) < 0.0;
    return is_reversed ? (fh_dtriangle){given->a, given->c, given->b} : *given;
}

/* Bounds that hold a grid after any edit, and that no edit changes. */
fh_bounds fh_mesh_editable_bounds(const fh_mesh *grid);

/* Finds the first hit of a ray. hit may be NULL. */
FH_DECLARE_KERNEL(bool, fh_mesh_cast_ray, const fh_mesh *mesh, const fh_ray *ray, fh_dhit *hit);

typedef void fh_hit_visitor(void *context, const fh_dhit *hit);
typedef void fh_face_hit_visitor(void *context, const fh_face *face, const fh_dhit *hit);

/* Visits each triangle that a ray hits, in no promised order. If box is not NULL, those that do not
 * touch it may be left out. */
FH_DECLARE_KERNEL(void, fh_mesh_visit_ray_hits, const fh_mesh *mesh, const fh_ray *ray,
                  const fh_bounds *box, fh_face_hit_visitor *visit, void *context);

/* The same, but of the triangles that are hit at one edge or vertex, only the lowest. */
void fh_mesh_visit_surfaces(const fh_mesh *mesh, const fh_ray *ray, fh_hit_visitor *visit,
                            void *context);

/* fh_cast_far_ray, for a mesh and its cracks. */
bool fh_mesh_cast_far_ray(const fh_mesh *mesh, fh_ray *ray, fh_dhit *hit, double *skipped);

/* Finds the first hit of a sweep. This is one pass: fh_sweep_over_seams may make two. */
FH_DECLARE_KERNEL(bool, fh_mesh_cast_capsule, const fh_mesh *mesh, const fh_sweep *sweep,
                  fh_dhit *hit);

/* The same for an oriented box. map takes the mesh into OBB space, where the hit is. */
FH_DECLARE_KERNEL(bool, fh_mesh_cast_obb, const fh_mesh *mesh, const fh_obb_sweep *sweep,
                  const fh_affine_map *map, fh_obb_hit *found);

/* Finds the point of the mesh that is nearest to the given one. */
FH_DECLARE_KERNEL(bool, fh_mesh_find_closest, const fh_mesh *mesh, fh_dvec point,
                  double max_distance, fh_dhit *hit);

/* Adds a contact for each triangle that the capsule touches. */
FH_DECLARE_KERNEL(void, fh_mesh_list_contacts, const fh_mesh *mesh, const fh_dcapsule *capsule,
                  fh_contact_list *contacts);

/* A visitor returns false to stop, and then the query returns false too. The order of the visits is
 * fixed for a mesh. */
typedef bool fh_face_visitor(void *context, const fh_face *face);
typedef bool fh_touch_visitor(void *context, const fh_face *face, const fh_closest *closest);

/* Visits each triangle whose own bounds touch the box, which may be infinite. */
FH_DECLARE_KERNEL(bool, fh_mesh_visit_faces, const fh_mesh *mesh, const fh_bounds *box,
                  fh_face_visitor *visit, void *context);

/* Sets the slabs of a shape in the mesh's space, and returns true, if it is oblique there. */
FH_INLINE bool fh_is_oblique_in_mesh(const fh_mesh *mesh, const fh_swept_shape *shape, double scale,
                                     fh_oblique_slabs *slabs) {
    return fh_set_oblique_slabs(slabs, shape, scale, &mesh->bounds, mesh->triangle_count);
}

/* A box that moves in a unit direction, no further than *max_distance / scale. */
typedef struct fh_moving_box {
    fh_dvec center, half_size, direction;
    const double *max_distance; /* in the caller's unit; a visitor may lower it */
    double scale;               /* converts a distance along the direction to that unit */
    const fh_oblique_slabs *oblique_slabs; /* of the shape in the box, or NULL */
} fh_moving_box;

/* Visits each triangle whose own bounds the moving box may touch, the nearer leaves first. */
FH_DECLARE_KERNEL(bool, fh_mesh_visit_faces_along, const fh_mesh *mesh, const fh_moving_box *box,
                  fh_face_visitor *visit, void *context);

/* Visits each triangle that the capsule touches. */
FH_DECLARE_KERNEL(bool, fh_mesh_visit_touched, const fh_mesh *mesh, const fh_dcapsule *capsule,
                  fh_touch_visitor *visit, void *context);

enum {
    FH_LIST_QUADS = 200,      /* as many as the stack's budget allows */
    FH_SECOND_TRIANGLE = 256, /* added to a quad's index to name its second triangle */
};

/* Copies of quads from any number of meshes, for a caller that asks many questions of the same few
 * triangles. A full list is handed to drain and then emptied, so nothing is ever dropped. */
typedef struct fh_quad_list {
    fh_quad quads[FH_LIST_QUADS]; /* each in its own mesh's space */
    const void *owners[FH_LIST_QUADS];
    uint16_t triangles[2 * FH_LIST_QUADS + 8]; /* those that are wanted, and padding to eight */
    uint32_t quad_count, triangle_count;
    void (*drain)(void *context);
    void *context;
} fh_quad_list;

/* Drains the list unless two more quads fit. */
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

#endif
