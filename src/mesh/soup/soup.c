/* A soup's life: checking the caller's input, running the stages of the build that soup_build.h
 * lists, and binding, validating and releasing the result. fh_mesh_create is at the end.
 *
 * This file also shares out the memory. A mesh aims at a number of bytes for each triangle, and the
 * XZ index gets what the other arrays leave of that, or else the least that keeps it quick. */
#include "geometry/crack.h"
#include "mesh/soup/soup_build.h"
#include "mesh/soup/soup_ground.h"

#define SOUP_MAX_VERTICES (3 * (size_t)FH_MAX_TRIANGLES)

#define SOUP_BYTES_PER_TRIANGLE 95.0
#define QUAD_NORMALS_BYTES (2 * sizeof(fh_vec3))

/* What any XZ index spends: the empty list, the padding, and the rounding of its allocations. */
#define XZ_FIXED_BYTES 256.0

/* Triangles that share no edge take a quad each, which leaves the XZ index nothing. It may always
 * spend this much on each quad that is ground. */
#define XZ_MIN_BYTES_PER_QUAD (3.0 * FH_XZ_ENTRY_BYTES)

/* Checking the input. */

static bool soup_def_is_indexed(const fh_mesh_def *def) {
    return def->indices != NULL || def->indices16 != NULL;
}

static bool check_soup_counts(const fh_mesh_def *def, size_t corners, fh_error *error) {
    if (def->indices != NULL && def->indices16 != NULL) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT, "give indices or indices16, not both");
    }
    if (!soup_def_is_indexed(def) && def->index_count > 0) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT,
                       "index_count is %zu, but indices and indices16 are NULL", def->index_count);
    }
    if (corners > SOUP_MAX_VERTICES) {
        return FH_FAIL(error, FH_ERROR_LIMIT, "%zu triangles are past the limit of %u", corners / 3,
                       FH_MAX_TRIANGLES);
    }
    if (corners % 3 != 0) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT, "%s is %zu, which is not a multiple of 3",
                       soup_def_is_indexed(def) ? "index_count" : "with no indices, vertex_count",
                       corners);
    }
    return true;
}

bool fh_check_vertices(const fh_mesh_def *def, fh_error *error) {
    const size_t stride = def->stride == 0 ? sizeof(fh_vec3) : def->stride;
    if (def->positions == NULL && def->vertex_count > 0) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT, "vertex_count is %zu, but positions is NULL",
                       def->vertex_count);
    }
    if (def->vertex_count > SOUP_MAX_VERTICES) {
        return FH_FAIL(error, FH_ERROR_LIMIT, "%zu vertices are past the limit of %zu",
                       def->vertex_count, SOUP_MAX_VERTICES);
    }
    if (stride < sizeof(fh_vec3)) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT,
                       "stride %zu is shorter than the 12 bytes of a position", stride);
    }
    if (def->vertex_count > 1 && stride > SIZE_MAX / 2 / def->vertex_count) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT, "stride %zu puts the vertices past all memory",
                       stride);
    }
    for (size_t index = 0; index < def->vertex_count; index++) {
        const fh_vec3 vertex = fh_point_at(def->positions, stride, index);
        if (!fh_is_finite3(vertex)) {
            return FH_FAIL(error, FH_ERROR_ARGUMENT,
                           "vertex %zu is not finite: a coordinate is NaN or infinite", index);
        }
        const double magnitude = fh_magnitude(fh_widen(vertex));
        if (magnitude > (double)FH_MAX_COORDINATE) {
            return FH_FAIL(error, FH_ERROR_LIMIT,
                           "vertex %zu: a coordinate of size %g is past the limit of %g", index,
                           magnitude, (double)FH_MAX_COORDINATE);
        }
    }
    return true;
}

static bool check_soup_indices(const fh_mesh_def *def, fh_error *error) {
    for (size_t corner = 0; corner < def->index_count; corner++) {
        const size_t index = fh_input_index(def, corner);
        if (index >= def->vertex_count) {
            return FH_FAIL(error, FH_ERROR_ARGUMENT,
                           "triangle %zu: index %zu is past the %zu vertices", corner / 3, index,
                           def->vertex_count);
        }
    }
    return true;
}

static bool check_soup_input(const fh_mesh_def *def, fh_soup_input *input, fh_error *error) {
    if (def == NULL) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT, "def is NULL");
    }
    const size_t corners = soup_def_is_indexed(def) ? def->index_count : def->vertex_count;
    const size_t stride = def->stride == 0 ? sizeof(fh_vec3) : def->stride;
    *input = (fh_soup_input){def, stride, (uint32_t)(corners / 3)};
    return check_soup_counts(def, corners, error) && fh_check_vertices(def, error) &&
           check_soup_indices(def, error);
}

/* Building. */

/* A square so far away that, with an error bound of 1, the float test is certain that it misses
 * every point within FH_MAX_COORDINATE. */
fh_quad fh_sentinel_quad(void) {
    const float start = 16.0f * FH_MAX_COORDINATE;
    const float end = start + FH_MAX_COORDINATE;
    const fh_triangle_info info = {FH_NO_TRIANGLE, fh_float_bits(1.0f)};
    return (fh_quad){{{start, end, end, start}, {start, start, end, end}, {start, start, end, end}},
                     {info, info}};
}

/* Stages 2 to 4. */
static bool build_quads_and_bvh(const fh_soup_input *input, fh_mesh *mesh, fh_error *error) {
    fh_soup *soup = &mesh->as.soup;
    fh_heap *heap = &mesh->heap;
    fh_quad_pairing pairing = {.partners = NULL};
    fh_built_bvh bvh = {.nodes = NULL};
    const bool built = fh_pair_triangles(input, heap, &pairing, error) &&
                       fh_build_bvh(input, &pairing, heap, &bvh, error) &&
                       fh_store_quads(input, &pairing, &bvh, heap, soup, error);
    fh_release(heap, bvh.items, bvh.item_count, sizeof *bvh.items);
    fh_release(heap, pairing.partners, input->triangle_count, sizeof *pairing.partners);

    /* The mesh takes the nodes even after a failure, since destroying it will release them. */
    soup->nodes = bvh.nodes;
    soup->node_count = bvh.node_count;
    mesh->root = bvh.root;
    mesh->bounds = bvh.bounds;
    mesh->degenerate_count = pairing.degenerate_count;
    if (built) {
        FH_DISPATCH(fh_set_error_bounds)(soup->quads, soup->quad_count, mesh->up_axis);
        soup->quads[soup->quad_count] = fh_sentinel_quad();
    }
    return built;
}

/* Stage 5. Fills the normals, the sentinel's too, and lists the quads that are ground in `slots`.
 */
static fh_ground_quads find_ground_quads(const fh_mesh *mesh, fh_vec3 *normals, uint32_t *slots) {
    const fh_soup *soup = &mesh->as.soup;
    fh_ground_quads ground = {.quads = soup->quads,
                              .normals = normals,
                              .slots = slots,
                              .sentinel_slot = soup->quad_count,
                              .up_axis = mesh->up_axis,
                              .side_axis = mesh->side_axis,
                              .bounds = fh_bounds_empty()};
    for (uint32_t slot = 0; slot <= soup->quad_count; slot++) {
        bool has_ground = false;
        for (uint32_t which = 0; which < 2; which++) {
            const fh_face face = fh_quad_face(&soup->quads[slot], which);
            const fh_dvec area = fh_area_normal(&face.corners);
            const bool is_ground =
                face.triangle != FH_NO_TRIANGLE && fh_swap_up(mesh, area).y != 0.0;
            normals[2 * (size_t)slot + which] = is_ground
                                                    ? fh_narrow_unit(fh_upward_normal(mesh, area))
                                                    : (fh_vec3){0.0f, 0.0f, 0.0f};
            has_ground |= is_ground;
        }
        if (has_ground) {
            FH_ASSERT(ground.count < soup->quad_count);
            slots[ground.count++] = slot;
            ground.bounds = fh_bounds_merge(ground.bounds, fh_quad_bounds(&soup->quads[slot]));
        }
    }
    if (ground.count == 0) {
        ground.bounds = (fh_bounds){{0.0f, 0.0f, 0.0f}, {1.0f, 1.0f, 1.0f}}; /* any will do */
    }
    return ground;
}

/* Stages 5 and 6. */
static bool build_normals_and_xz_index(fh_mesh *mesh, size_t exempt_bytes, fh_error *error) {
    fh_soup *soup = &mesh->as.soup;
    fh_heap *heap = &mesh->heap;
    soup->normals = fh_allocate(heap, soup->quad_count + 1, QUAD_NORMALS_BYTES, error);
    if (soup->normals == NULL) {
        return false;
    }
    const double bytes_left = SOUP_BYTES_PER_TRIANGLE * mesh->triangle_count -
                              (double)(heap->bytes - exempt_bytes) - XZ_FIXED_BYTES;
    uint32_t *slots = fh_allocate(heap, soup->quad_count, sizeof *slots, error);
    if (slots == NULL) {
        return false;
    }
    const fh_ground_quads ground = find_ground_quads(mesh, soup->normals, slots);
    const double budget = fh_max(bytes_left, XZ_MIN_BYTES_PER_QUAD * ground.count);
    const bool built = fh_build_xz_index(&ground, budget, heap, &soup->xz_index, error);
    fh_release(heap, slots, soup->quad_count, sizeof *slots);
    return built;
}

bool fh_build_soup(const fh_soup_input *input, fh_mesh *mesh, size_t exempt_bytes,
                   fh_error *error) {
    mesh->triangle_count = input->triangle_count;
    const bool built = build_quads_and_bvh(input, mesh, error) &&
                       build_normals_and_xz_index(mesh, exempt_bytes, error);
    FH_ASSERT(!built || (fh_check_soup(mesh, NULL) && FH_DISPATCH(fh_soup_faces_have_area)(mesh) &&
                         fh_xz_index_bounds_its_quads(mesh)));
    return built;
}

/* Checking, binding and releasing a finished soup. */

bool fh_check_soup(const fh_mesh *mesh, fh_error *error) {
    const fh_soup *soup = &mesh->as.soup;
    FH_ASSERT(mesh->triangle_count <= FH_MAX_TRIANGLES && soup->quad_count <= mesh->triangle_count);
    if (mesh->degenerate_count > soup->quad_count || !FH_DISPATCH(fh_soup_quads_are_valid)(mesh)) {
        return FH_FAIL(error, FH_ERROR_FORMAT, "the quads do not hold each triangle once");
    }
    if (!FH_DISPATCH(fh_soup_normals_are_valid)(soup)) {
        return FH_FAIL(error, FH_ERROR_FORMAT, "a normal is too long or not finite");
    }
    if (!FH_DISPATCH(fh_bvh_is_valid)(mesh)) {
        return FH_FAIL(error, FH_ERROR_FORMAT,
                       "the BVH is no tree, or does not bound the triangles");
    }
    return fh_xz_index_is_valid(mesh) ||
           FH_FAIL(error, FH_ERROR_FORMAT, "the XZ index leads outside its cells or its lists");
}

void fh_soup_bind(fh_mesh *mesh) {
    mesh->crack_width = fh_float_above(fh_crack_width_in(&mesh->bounds));
    FH_DISPATCH(fh_soup_choose_kernels)(mesh);
}

void fh_soup_release(fh_mesh *mesh) {
    fh_soup *soup = &mesh->as.soup;
    fh_heap *heap = &mesh->heap;
    fh_release(heap, soup->quads, soup->quad_count + 1, sizeof *soup->quads);
    fh_release(heap, soup->nodes, soup->node_count, sizeof *soup->nodes);
    fh_release(heap, soup->quad_of, mesh->triangle_count, sizeof *soup->quad_of);
    fh_release(heap, soup->normals, soup->quad_count + 1, QUAD_NORMALS_BYTES);
    fh_release_xz_index(heap, &soup->xz_index);
}

fh_mesh *fh_mesh_create(const fh_mesh_def *def, fh_error *error) {
    fh_soup_input input;
    if (!check_soup_input(def, &input, error)) {
        return NULL;
    }
    fh_mesh *mesh = fh_mesh_begin(FH_MESH_SOUP, def->up, &def->allocator, error);
    if (mesh == NULL) {
        return NULL;
    }
    mesh->has_materials = def->materials != NULL;
    return fh_mesh_finish(mesh, fh_build_soup(&input, mesh, 0, error), error);
}
