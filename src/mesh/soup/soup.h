/* What a triangle soup stores.
 *
 * The triangles are kept as quads (mesh/quad.h), and a quad's slot is its index in their array. Two
 * indexes share them: a BVH for rays and shapes, and the XZ index (xz_index.h) for heights.
 *
 * A soup is a few counted arrays that refer to each other by index, never by address, so they can
 * be copied as bytes. The kernel table cannot be, and is set by fh_soup_bind. soup_build.h
 * describes how the arrays are made. */
#ifndef FH_MESH_SOUP_SOUP_H
#define FH_MESH_SOUP_SOUP_H

#include "geometry/bvh_node.h"
#include "mesh/quad.h"
#include "mesh/soup/xz_index.h"

typedef struct fh_vertical_ray fh_vertical_ray; /* see mesh_ground.h */

/* In a soup's BVH, a child of kind 0 is a node. Any other kind is a leaf of that many quads, in
 * consecutive slots, and no leaf has more than this. */
#define FH_LEAF_QUADS 4u

typedef struct fh_soup {
    fh_xz_index xz_index;
    /* quad_count + 1 quads. Those of the BVH's leaves come first, in the leaves' order. Each
     * degenerate triangle follows in a quad of its own. The last is the sentinel, which no point is
     * over, and which a ground query tests when it has too few candidates. */
    fh_quad *quads;
    /* Two upward unit normals for each of those quads, since computing one would take a ground
     * query too long. A vertical or missing triangle has zeros. */
    fh_vec3 *normals;
    fh_bvh_node *nodes; /* node_count, in depth-first order */
    uint32_t *quad_of;  /* the slot of each of the caller's triangles */
    uint32_t quad_count, node_count;
} fh_soup;

FH_INLINE fh_face fh_soup_face(const fh_soup *soup, uint32_t triangle) {
    const fh_quad *quad = &soup->quads[soup->quad_of[triangle]];
    return fh_quad_face(quad, quad->infos[1].triangle == triangle);
}

/* Sets the kernel table and the width of a crack. */
void fh_soup_bind(fh_mesh *mesh);

/* Checks all that keeps a query from crashing or hanging: that every index is in range, that both
 * indexes are trees of bounded depth, and that the BVH's bounds contain their contents. It trusts
 * only that each array is as long as its count says, and it does not need the mesh to be bound. */
bool fh_check_soup(const fh_mesh *mesh, fh_error *error);

/* Releases the arrays, at any stage of a build. */
void fh_soup_release(fh_mesh *mesh);

/* The height of one triangle on a ray, or FH_NO_HEIGHT. It has the very bits that a ground query
 * through the XZ index gives, so that fh_mesh_locate can order triangles as those queries do. */
FH_DECLARE_KERNEL(float, fh_indexed_height, const fh_mesh *mesh, const fh_vertical_ray *ray,
                  uint32_t triangle);

#endif
