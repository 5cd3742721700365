/* A triangle soup: its pairs, and the two indexes that share them. */
#ifndef FH_MESH_SOUP_SOUP_H
#define FH_MESH_SOUP_SOUP_H

#include "geometry/bvh_node.h"
#include "mesh/quad.h"
#include "mesh/soup/xz_index.h"

typedef struct fh_vertical_ray fh_vertical_ray; /* see mesh_ground.h */

/* A child of kind 0 is a node. Any other is a leaf of that many pairs. */
#define FH_LEAF_QUADS 4u

typedef struct fh_soup {
    fh_xz_index xz_index;
    fh_quad *quads; /* in the order of the tree's leaves; then each degenerate triangle, alone; then
                       the plan's stand-in */
    fh_bvh_node *nodes;
    uint32_t *quad_of; /* by the caller's triangle index */
    uint32_t quad_count, node_count;
} fh_soup;

FH_INLINE fh_face fh_soup_face(const fh_soup *soup, uint32_t triangle) {
    const fh_quad *quad = &soup->quads[soup->quad_of[triangle]];
    return fh_quad_face(quad, quad->infos[1].triangle == triangle);
}

/* Sets mesh->kernels, for a soup that is otherwise complete. */
FH_DECLARE_KERNEL(void, fh_soup_choose_kernels, fh_mesh *mesh);

/* The very height that a soup's plan gives for one triangle, or FH_NO_HEIGHT. */
FH_DECLARE_KERNEL(float, fh_indexed_height, const fh_mesh *mesh, const fh_vertical_ray *plumb,
                  uint32_t triangle);

void fh_soup_release(fh_mesh *mesh);

#endif
