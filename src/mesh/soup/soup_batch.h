/* What a soup's two ways of answering a batch share: soup_coherent_simd.c takes the points that lie
 * close together, and soup_batch_simd.c the others. */
#ifndef FH_MESH_SOUP_SOUP_BATCH_H
#define FH_MESH_SOUP_SOUP_BATCH_H

#include "mesh/soup/soup_ground.h"

/* fh_soup_heights, with a look-up for each point. */
FH_DECLARE_KERNEL(size_t, fh_soup_scattered_heights, const fh_mesh *mesh,
                  const fh_point_batch *batch);

typedef struct fh_coherent_answers {
    uint64_t undecided; /* a mask of the chunk's points, whose answers must be written again */
    uint32_t hit_count; /* of the others */
    bool has_paid;      /* whether a look-up for each point would have cost more */
} fh_coherent_answers;

/* Writes the answers of the chunk from `start` on, with a look-up for each cell. */
FH_DECLARE_KERNEL(fh_coherent_answers, fh_soup_coherent_heights, const fh_mesh *mesh,
                  const fh_point_batch *batch, size_t start);

/* The float test, with a ray and a triangle in each lane. It must round exactly as
 * fh_test_slot_packet does, which has a corner in each lane. */

typedef struct fh_eight_vertical_rays {
    fh_f8 x, z, top;
} fh_eight_vertical_rays;

typedef struct fh_eight_edges {
    fh_f8 start_x, start_z, x, y, z;
} fh_eight_edges;

/* The outer edges are those to and from the opposite vertex. */
typedef struct fh_eight_triangles {
    fh_eight_edges edges[2];
    fh_f8 opposite_y, areas, error_bounds;
} fh_eight_triangles;

FH_INLINE fh_f8 fh_eight_edge_functions(const fh_eight_edges *edges,
                                        const fh_eight_vertical_rays *rays) {
    return fh_unfused_determinant(edges->x, edges->z, fh_f8_sub(rays->x, edges->start_x),
                                  fh_f8_sub(rays->z, edges->start_z));
}

/* Returns the heights of the certain hits, and FH_NO_HEIGHT elsewhere. It clears the uncertain
 * lanes from the mask. */
FH_INLINE fh_f8 fh_test_eight_triangles(fh_eight_triangles triangles,
                                        const fh_eight_vertical_rays *rays, uint32_t *certain) {
    const fh_eight_edges *edges = triangles.edges;
    const fh_f8 of_end = fh_f8_div(fh_eight_edge_functions(&edges[0], rays), triangles.areas);
    const fh_f8 of_start = fh_f8_div(fh_eight_edge_functions(&edges[1], rays), triangles.areas);
    const fh_f8 least = fh_least_barycentric(of_end, of_start);
    const fh_f8 heights = fh_f8_add(
        triangles.opposite_y, fh_unfused_determinant(of_end, of_start, edges[0].y, edges[1].y));
    *certain &= fh_f8_less(triangles.error_bounds, fh_f8_abs(least));
    return fh_keep_certain_heights(heights, rays->top, least, triangles.error_bounds,
                                   fh_f8_splat(FH_NO_HEIGHT));
}

#endif
