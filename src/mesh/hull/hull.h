/* What a convex hull stores beside the soup of its triangles.
 *
 * A hull is a soup whose mesh is marked solid. The soup finds where a ray meets the surface, and
 * which triangles are near a place. The arrays here serve what a solid adds (hull_query.h).
 *
 * Half-edge 3 t + i runs from corner i of triangle t to its next corner. A vertex's spokes are the
 * half-edges that leave it. Its support in a direction is a vertex that lies furthest that way.
 *
 * All is counted arrays that refer to each other by index. The geometry is the first three, and
 * fh_hull_build_indexes makes the others from it. */
#ifndef FH_MESH_HULL_HULL_H
#define FH_MESH_HULL_HULL_H

#include "base/core.h"
#include "base/vector.h"

#include <foothold/mesh.h>

/* Up to this many vertices, a support is found sooner by trying all than by climbing to it. */
#define FH_FEW_HULL_VERTICES 256u

/* The hull of this many has FH_MAX_TRIANGLES. */
#define FH_MAX_HULL_VERTICES (FH_MAX_TRIANGLES / 2 + 2)

/* The cells along each side of the cube of directions that `seeds` is indexed by. */
#define FH_SEED_SIDE 8u

typedef struct fh_spoke {
    uint32_t vertex, triangle; /* that it leads to, and that it is an edge of */
} fh_spoke;

/* Eight vertices, by axis, moved and scaled alike to lie from -1 to 1. They only cull. The hull's
 * first vertex fills the last group. */
typedef struct fh_vertex_group {
    float axes[3][8];
} fh_vertex_group;

typedef struct fh_vertical_ray fh_vertical_ray; /* see mesh_ground.h */
typedef struct fh_ground_hit fh_ground_hit;

typedef struct fh_hull {
    uint32_t vertex_count, triangle_count;
    fh_vec3 *vertices;
    uint32_t *corners;    /* the vertex at the start of each half-edge */
    uint32_t *neighbours; /* the triangle on the other side of each half-edge */

    fh_dvec *normals;        /* of each triangle: unit and outward, even for a sliver */
    uint32_t *first_spokes;  /* of each vertex, and the end of the last one's */
    fh_spoke *spokes;        /* one for each half-edge */
    fh_vertex_group *groups; /* with few vertices; otherwise NULL */
    uint32_t *seeds;         /* with many: the support in each cell of the cube of directions */

    /* Set by binding. */
    fh_dvec center, half_size; /* of the bounds */
    bool (*cast_down_at_surface)(const fh_mesh *mesh, const fh_vertical_ray *ray,
                                 fh_ground_hit *hit);
} fh_hull;

/* Fills the geometry of a zeroed hull from points that have been checked. The caller releases the
 * hull whether this succeeds or not. */
bool fh_hull_build_geometry(const fh_mesh_def *def, fh_heap *heap, fh_hull *hull, fh_error *error);

/* Checks the geometry: that its indices are in range, and that its triangles close up and are
 * convex at every edge. It trusts only that each array is as long as its count says. No query of a
 * hull that passes can crash or hang, even if it winds round itself. */
bool fh_hull_is_valid(const fh_hull *hull);

/* Makes the soup and the other indexes of valid geometry, which takes geometry_bytes of the mesh's
 * heap. False if memory runs out. */
bool fh_hull_build_indexes(fh_mesh *mesh, size_t geometry_bytes, fh_error *error);

/* Sets what holds only in this process. It follows the soup's binding, whose kernels it wraps. */
void fh_hull_bind(fh_mesh *mesh);

/* Releases the arrays, at any stage of a build. */
void fh_hull_release(fh_hull *hull, fh_heap *heap);

FH_INLINE uint32_t fh_next_half_edge(uint32_t half_edge) {
    return half_edge % 3 == 2 ? half_edge - 2 : half_edge + 1;
}

/* Climbs from a vertex to the support in a direction. The hull is exactly convex and the comparison
 * is exact, so the climb neither stops short nor goes in circles. */
uint32_t fh_hull_climb(const fh_hull *hull, uint32_t vertex, fh_dvec direction);

/* The support in a direction, for a hull that has seeds. */
uint32_t fh_hull_climb_from_seed(const fh_hull *hull, fh_dvec direction);

#endif
