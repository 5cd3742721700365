/* The stages of building a soup, and what each hands on to the next.
 *
 * Each stage takes earlier results as const and fills its own. soup.c runs them in this order:
 *
 *   1. Check the input        fh_mesh_def -> fh_soup_input          soup.c
 *   2. Pair the triangles     -> fh_quad_pairing                    quad_pairing.c
 *   3. Build the BVH          -> fh_built_bvh                       bvh_build.c, bvh_split_simd.c
 *   4. Store the quads        -> the soup's quads and quad_of       quad_pairing.c
 *   5. Find the ground        -> fh_ground_quads, and the normals   soup.c
 *   6. Build the XZ index     -> fh_xz_index                        xz_index_*.c
 *
 * A stage returns false if memory runs out. Its result must start zeroed, and the caller releases
 * the result's arrays whether the stage succeeds or not. */
#ifndef FH_MESH_SOUP_SOUP_BUILD_H
#define FH_MESH_SOUP_SOUP_BUILD_H

#include "mesh/mesh.h"

/* Stage 1: the caller's arrays, with every count, index and vertex checked. */

typedef struct fh_soup_input {
    const fh_mesh_def *def;
    size_t stride;
    uint32_t triangle_count;
} fh_soup_input;

/* The part of the check that is about the positions. def is not NULL. */
bool fh_check_vertices(const fh_mesh_def *def, fh_error *error);

/* Runs the other stages on a mesh from fh_mesh_begin. Of what that holds already, exempt_bytes do
 * not count against the soup's budget of memory. */
bool fh_build_soup(const fh_soup_input *input, fh_mesh *mesh, size_t exempt_bytes, fh_error *error);

/* The addresses of a triangle's a, b and c. Copies of the points would be slower to read. */
typedef struct fh_input_triangle {
    const char *vertices[3];
} fh_input_triangle;

/* Corner 3 t + i is vertex i of triangle t. This is its index among the positions. */
FH_INLINE size_t fh_input_index(const fh_mesh_def *def, size_t corner) {
    if (def->indices != NULL) {
        return def->indices[corner];
    }
    return def->indices16 != NULL ? def->indices16[corner] : corner;
}

FH_INLINE const char *fh_input_address(const fh_soup_input *input, size_t corner) {
    return (const char *)input->def->positions + fh_input_index(input->def, corner) * input->stride;
}

FH_INLINE fh_input_triangle fh_input_triangle_at(const fh_soup_input *input, size_t triangle) {
    FH_ASSERT(triangle < input->triangle_count);
    return (fh_input_triangle){{fh_input_address(input, 3 * triangle),
                                fh_input_address(input, 3 * triangle + 1),
                                fh_input_address(input, 3 * triangle + 2)}};
}

FH_INLINE fh_vec3 fh_input_vertex(const fh_input_triangle *triangle, uint32_t vertex) {
    FH_ASSERT(vertex < 3);
    return fh_point_at(triangle->vertices[vertex], 0, 0);
}

/* Stage 2: which triangles share a quad. A quad goes by the lower of its two triangles. */

/* These stand instead of a partner. Both are above any triangle's index. */
#define FH_PARTNER_NONE FH_NO_TRIANGLE
#define FH_PARTNER_DEGENERATE (FH_NO_TRIANGLE - 1u)

typedef struct fh_quad_pairing {
    uint32_t *partners;  /* one for each triangle */
    uint32_t quad_count; /* with one for each lone or degenerate triangle */
    uint32_t degenerate_count;
} fh_quad_pairing;

bool fh_pair_triangles(const fh_soup_input *input, fh_heap *heap, fh_quad_pairing *pairing,
                       fh_error *error);

/* Stage 3: the BVH over the quads that are not degenerate. */

/* A quad's bounds, laid out so that one minimum of eight lanes merges two of them. The index rides
 * in a lane whose result is ignored, and is too small to look like a NaN. */
typedef struct fh_bvh_item {
    float min[3];
    uint32_t index; /* the quad's lower triangle */
    float negated_max[3];
    uint32_t unused;
} fh_bvh_item;

_Static_assert(sizeof(fh_bvh_item) == sizeof(fh_f8), "an item is loaded as eight lanes");

/* The root's only child when there are no items. No query enters it: its bounds are inverted. */
#define FH_EMPTY_LEAF 1u

typedef struct fh_built_bvh {
    fh_bvh_node *nodes;
    fh_bvh_item *items; /* in the order of the leaves, so that an item's index here is its slot */
    uint32_t node_count, item_count;
    uint32_t root;
    fh_bounds bounds; /* of all the triangles, degenerate ones too */
} fh_built_bvh;

bool fh_build_bvh(const fh_soup_input *input, const fh_quad_pairing *pairing, fh_heap *heap,
                  fh_built_bvh *bvh, fh_error *error);

/* Stage 4: sets the soup's quads, quad_count and quad_of. The sentinel's slot is left unwritten. */
bool fh_store_quads(const fh_soup_input *input, const fh_quad_pairing *pairing,
                    const fh_built_bvh *bvh, fh_heap *heap, fh_soup *soup, fh_error *error);

fh_quad fh_sentinel_quad(void);

/* Stage 5: the ground, which is the quads that have an area as seen from above. */

typedef struct fh_ground_quads {
    const fh_quad *quads;   /* all the soup's */
    const fh_vec3 *normals; /* two for each quad: zeros for a triangle that is not ground */
    uint32_t *slots;        /* of the quads that are ground */
    uint32_t count;
    uint32_t sentinel_slot;
    uint32_t up_axis, side_axis;
    fh_bounds bounds;
} fh_ground_quads;

/* Stage 6: the XZ index over the ground, which may be empty, in about `budget` bytes. */

/* What the index spends on each entry of a list, and on each cell with its list's end. */
#define FH_XZ_ENTRY_BYTES 16.0
#define FH_XZ_CELL_BYTES 16.0

bool fh_build_xz_index(const fh_ground_quads *ground, double budget, fh_heap *heap,
                       fh_xz_index *index, fh_error *error);

void fh_release_xz_index(fh_heap *heap, fh_xz_index *index);

/* The parts of fh_check_soup. Each relies on those before it. */

FH_DECLARE_KERNEL(bool, fh_soup_quads_are_valid, const fh_mesh *mesh);
FH_DECLARE_KERNEL(bool, fh_soup_normals_are_valid, const fh_soup *soup);
FH_DECLARE_KERNEL(bool, fh_bvh_is_valid, const fh_mesh *mesh);
bool fh_xz_index_is_valid(const fh_mesh *mesh);

/* Whether each triangle of a valid soup has an area, but for those that are set aside. */
FH_DECLARE_KERNEL(bool, fh_soup_faces_have_area, const fh_mesh *mesh);

/* Whether the entries of a valid index are in order and bound their quads. Only a build asserts
 * this: it is too slow for a load, and wrong entries can only give a wrong height or a miss. */
bool fh_xz_index_bounds_its_quads(const fh_mesh *mesh);

/* Within stage 3: what bvh_build.c and bvh_split_simd.c share. */

/* Some consecutive items, and the bounds of them all. */
typedef struct fh_bvh_range {
    fh_bvh_item bounds;
    uint32_t first, count;
} fh_bvh_range;

/* Half the surface area, to which the chance that a ray meets the bounds is proportional. */
FH_INLINE double fh_bvh_area(const fh_bvh_item *bounds) {
    const double x = (double)bounds->min[0] + (double)bounds->negated_max[0];
    const double y = (double)bounds->min[1] + (double)bounds->negated_max[1];
    const double z = (double)bounds->min[2] + (double)bounds->negated_max[2];
    return x * (y + z) + y * z;
}

/* Reorders a range of two items or more into two parts, neither of them empty. */
FH_DECLARE_KERNEL(void, fh_bvh_split, fh_bvh_item *items, const fh_bvh_range *range,
                  fh_bvh_range parts[2]);

/* The same for three or four items, into two items and the rest. */
FH_DECLARE_KERNEL(void, fh_bvh_split_few, fh_bvh_item *items, const fh_bvh_range *range,
                  fh_bvh_range parts[2]);

/* Splits a range in the middle, leaving the items as they lie. */
void fh_bvh_split_middle(const fh_bvh_item *items, const fh_bvh_range *range,
                         fh_bvh_range parts[2]);

/* Within stage 6: what the three xz_index_*.c files share. */

/* Maps a cell's x and z to 0..1 or, for a subgrid, to 0..columns and 0..rows. */
typedef struct fh_cell_transform {
    double origin[2], scale[2], offset[2]; /* (coordinate - origin) * scale - offset */
    double error; /* how far a query's fixed-point coordinate may be from the true one */
} fh_cell_transform;

/* A cell that is yet to be stored, and the quads that may overlap it. */
typedef struct fh_build_cell {
    fh_cell_transform transform;
    const uint32_t *slots;
    uint32_t count;
} fh_build_cell;

/* A build cell cut into smaller ones. Cell i has slots[starts[i]] up to slots[starts[i + 1]]. */
typedef struct fh_subgrid {
    fh_cell_transform transform;
    uint32_t columns, rows;
    uint32_t *starts, *slots;
    uint32_t entry_count;
} fh_subgrid;

/* An entry of a list, before its words are stored in their runs. */
typedef struct fh_xz_entry {
    uint32_t lows, widths, heights, scaled_slot;
} fh_xz_entry;

/* Cuts a cell as finely as pays, into cells and lists that together take at most `budget` bytes.
 * Where nothing pays, the subgrid has one cell. On failure there is nothing to release. */
bool fh_make_subgrid(const fh_ground_quads *ground, const fh_build_cell *cell, double budget,
                     fh_heap *heap, fh_subgrid *subgrid, fh_error *error);

/* What the subgrid would take in the index, with a list in each cell. */
double fh_subgrid_bytes(const fh_subgrid *subgrid);

void fh_release_subgrid(fh_heap *heap, fh_subgrid *subgrid);

/* Makes an entry for each of the cell's quads that does overlap it, highest first, and returns how
 * many those are. Of the index, only the quantisation of heights is read. */
FH_DECLARE_KERNEL(uint32_t, fh_make_xz_entries, const fh_ground_quads *ground,
                  const fh_xz_index *index, const fh_build_cell *cell, fh_xz_entry *entries);

/* A quad's corners as seen from above, through a cell transform. */
typedef struct fh_projected_quad {
    double x[4], z[4];
} fh_projected_quad;

typedef struct fh_xz_range {
    double min, max;
} fh_xz_range;

FH_INLINE fh_projected_quad fh_project_quad(const fh_ground_quads *ground,
                                            const fh_cell_transform *transform, uint32_t slot) {
    const fh_quad *quad = &ground->quads[slot];
    fh_projected_quad projected;
    for (uint32_t corner = 0; corner < 4; corner++) {
        const double x = (double)quad->corners[0][corner] - transform->origin[0];
        const double z = (double)quad->corners[ground->side_axis][corner] - transform->origin[1];
        projected.x[corner] = x * transform->scale[0] - transform->offset[0];
        projected.z[corner] = z * transform->scale[1] - transform->offset[1];
    }
    return projected;
}

/* Twice the signed area of the triangle from corner 0 to corners b and c. */
FH_INLINE double fh_projected_area(const fh_projected_quad *quad, uint32_t b, uint32_t c) {
    return (quad->x[b] - quad->x[0]) * (quad->z[c] - quad->z[0]) -
           (quad->z[b] - quad->z[0]) * (quad->x[c] - quad->x[0]);
}

FH_INLINE fh_xz_range fh_xz_range_of(const double values[4]) {
    return (fh_xz_range){fh_min(fh_min(values[0], values[1]), fh_min(values[2], values[3])),
                         fh_max(fh_max(values[0], values[1]), fh_max(values[2], values[3]))};
}

/* Rounds down to an integer from 0 to count - 1. */
FH_INLINE uint32_t fh_xz_round_down(double value, uint32_t count) {
    return (uint32_t)(int32_t)fh_clamp(value, 0.0, (double)(int32_t)(count - 1));
}

#endif
