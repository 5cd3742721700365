/* Making a soup: pair the triangles, build the tree, store the pairs in its order, and index them
 * from above. */
#include "base/simd.h"
#include "mesh/soup/bvh.h"
#include "mesh/soup/pairing.h"

/* A pair is counted and listed under its lower triangle. */
static void count_quads(fh_mesh *mesh, const uint32_t *partners) {
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        mesh->as.soup.quad_count += partners[triangle] > triangle;
        mesh->degenerate_count += partners[triangle] == FH_DEGENERATE;
    }
}

FH_INLINE fh_f4 corner_in_lanes(const fh_corners *corners, uint32_t letter) {
    const fh_vec3 point = fh_corner_point(corners, letter);
    return fh_f4_set(point.x, point.y, point.z, 0.0f);
}

/* Adding to 0 leaves no -0, in whose order instruction sets differ. */
FH_INLINE void set_item(fh_bvh_item *item, const fh_source *source, uint32_t first,
                        uint32_t second) {
    const fh_corners halves[2] = {fh_source_corners(source, first),
                                  fh_source_corners(source, second)};
    const fh_f4 zero = fh_f4_splat(0.0f);
    fh_f4 min = corner_in_lanes(&halves[0], 0);
    fh_f4 max = min;
    for (uint32_t i = 1; i < 6; i++) {
        min = fh_f4_min(min, corner_in_lanes(&halves[i / 3], i % 3));
        max = fh_f4_max(max, corner_in_lanes(&halves[i / 3], i % 3));
    }
    const fh_f4 sides[2] = {fh_f4_add(zero, min), fh_f4_sub(zero, max)};
    memcpy(item, sides, sizeof *item);
    item->index = first;
}

/* Also finds the bounds, which take in degenerate triangles too. */
static fh_bounds list_items(const fh_source *source, const uint32_t *partners, fh_bvh_item *items) {
    fh_bounds bounds = fh_bounds_empty();
    for (uint32_t triangle = 0; triangle < source->triangle_count; triangle++) {
        const uint32_t partner = partners[triangle];
        if (partner < triangle) {
            continue;
        }
        fh_bvh_item unlisted;
        fh_bvh_item *item = partner == FH_DEGENERATE ? &unlisted : items++;
        set_item(item, source, triangle, partner < FH_DEGENERATE ? partner : triangle);
        bounds = fh_bounds_merge(bounds, fh_bvh_box_of(item));
    }
    return bounds;
}

/* Until now pair_of has held the triangle's partner. */
static void store_quad(fh_mesh *mesh, const fh_source *source, uint32_t triangle, uint32_t slot) {
    fh_soup *soup = &mesh->as.soup;
    const uint32_t partner = soup->quad_of[triangle];
    fh_make_quad(source, triangle, partner, &soup->quads[slot]);
    soup->quad_of[triangle] = slot;
    if (partner < FH_DEGENERATE) {
        soup->quad_of[partner] = slot;
    }
}

static bool store_quads(fh_mesh *mesh, const fh_source *source, const fh_bvh_item *items,
                        uint32_t count, fh_error *error) {
    fh_soup *soup = &mesh->as.soup;
    soup->quads = fh_allocate(&mesh->heap, soup->quad_count + 1, sizeof *soup->quads, error);
    if (soup->quads == NULL) {
        return false;
    }
    for (uint32_t slot = 0; slot < count; slot++) {
        store_quad(mesh, source, items[slot].index, slot);
    }
    for (uint32_t triangle = 0, slot = count; slot < soup->quad_count; triangle++) {
        if (soup->quad_of[triangle] == FH_DEGENERATE) {
            store_quad(mesh, source, triangle, slot++);
        }
    }
    return true;
}

static bool build_tree_and_quads(fh_mesh *mesh, const fh_source *source, fh_error *error) {
    const uint32_t *partners = mesh->as.soup.quad_of;
    count_quads(mesh, partners);
    const uint32_t count = mesh->as.soup.quad_count - mesh->degenerate_count;
    fh_bvh_item *items = fh_allocate(&mesh->heap, count, sizeof *items, error);
    if (items == NULL) {
        return false;
    }
    mesh->bounds = list_items(source, partners, items);
    const bool built =
        fh_build_bvh(mesh, items, count, error) && store_quads(mesh, source, items, count, error);
    fh_release(&mesh->heap, items, count, sizeof *items);
    return built;
}

static bool build(fh_mesh *mesh, const fh_source *source, fh_error *error) {
    fh_soup *soup = &mesh->as.soup;
    mesh->triangle_count = source->triangle_count;
    mesh->has_materials = source->def->materials != NULL;
    soup->quad_of = fh_allocate(&mesh->heap, mesh->triangle_count, sizeof *soup->quad_of, error);
    if (soup->quad_of == NULL || !fh_find_partners(source, soup->quad_of, &mesh->heap, error) ||
        !build_tree_and_quads(mesh, source, error) || !fh_build_plan(mesh, error)) {
        return false;
    }
    FH_DISPATCH(fh_soup_choose_kernels)(mesh);
    return true;
}

fh_mesh *fh_mesh_create(const fh_mesh_def *def, fh_error *error) {
    fh_source source;
    if (!fh_open_source(def, &source, error)) {
        return NULL;
    }
    fh_mesh *mesh = fh_mesh_begin(FH_MESH_SOUP, def->up, &def->allocator, error);
    return fh_mesh_finish(mesh, mesh != NULL && build(mesh, &source, error), error);
}

void fh_soup_release(fh_mesh *mesh) {
    fh_soup *soup = &mesh->as.soup;
    fh_heap *heap = &mesh->heap;
    fh_release(heap, soup->quads, soup->quad_count + 1, sizeof *soup->quads);
    fh_release(heap, soup->nodes, soup->node_count, sizeof *soup->nodes);
    fh_release(heap, soup->quad_of, mesh->triangle_count, sizeof *soup->quad_of);
    fh_release_plan(mesh);
}
