/* What an fh_mesh holds. */
#ifndef FH_MESH_MESH_H
#define FH_MESH_MESH_H

#include "base/memory.h"
#include "mesh/grid/grid.h"
#include "mesh/query.h"
#include "mesh/soup/soup.h"

/* The arguments of fh_mesh_heights. */
typedef struct fh_point_batch {
    const void *points;
    size_t count, stride;
    float *heights;
    fh_vec3 *normals;
    uint16_t *materials;
} fh_point_batch;

/* fh_mesh_height and its kin, for one layout of mesh and one instruction set. They are so short
 * that choosing among them at each call would show. */
typedef struct fh_floor_kernels {
    bool (*height)(const fh_mesh *mesh, float x, float z, float *height);
    bool (*ground)(const fh_mesh *mesh, fh_vec3 point, float max_distance, fh_hit *hit);
    bool (*floor)(const fh_mesh *mesh, const fh_plumb *plumb, fh_floor *floor);
    size_t (*heights)(const fh_mesh *mesh, const fh_point_batch *batch);
} fh_floor_kernels;

struct fh_mesh {
    fh_floor_kernels kernels;
    bool is_grid;
    bool has_materials;
    uint32_t up_axis;   /* 1 or 2 */
    uint32_t side_axis; /* the other of the two: with x, it spans the ground */
    uint32_t root;      /* of the tree, as a node's child */
    uint32_t triangle_count, degenerate_count;
    fh_box bounds;
    union {
        fh_soup soup;
        fh_grid grid;
    } as;
    fh_heap heap;
};

/* A zeroed mesh, which fh_mesh_destroy accepts at any stage of its making. */
fh_mesh *fh_mesh_begin(bool is_grid, fh_up up, const fh_allocator *allocator, fh_error *error);

/* Returns the mesh if it was built, and otherwise destroys it. */
fh_mesh *fh_mesh_finish(fh_mesh *mesh, bool built, fh_error *error);

#endif
