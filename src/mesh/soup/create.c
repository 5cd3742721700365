/* Making a soup: pair the triangles, build the tree, store the pairs in its order, and index them
 * from above. */
#include "mesh/soup/bvh.h"
#include "mesh/soup/pairing.h"

/* A pair is counted and listed under its lower triangle. */
static void count_pairs(fh_mesh *mesh, const uint32_t *partners) {
    for (uint32_t triangle = 0; triangle < mesh->triangle_count; triangle++) {
        mesh->as.soup.pair_count += partners[triangle] > triangle;
        mesh->degenerate_count += partners[triangle] == FH_DEGENERATE;
    }
}

FH_INLINE fh_box box_of(const fh_source *source, uint32_t triangle) {
    const fh_corners corners = fh_source_corners(source, triangle);
    const fh_dvec a = fh_widen(fh_corner_point(&corners, 0));
    const fh_dvec b = fh_widen(fh_corner_point(&corners, 1));
    const fh_dvec c = fh_widen(fh_corner_point(&corners, 2));
    const fh_dvec min = fh_min3(fh_min3(a, b), c);
    const fh_dvec max = fh_max3(fh_max3(a, b), c);
    return (fh_box){{(float)min.x, (float)min.y, (float)min.z},
                    {(float)max.x, (float)max.y, (float)max.z}};
}

/* Also finds the bounds, which take in degenerate triangles too. */
static fh_box list_items(const fh_source *source, const uint32_t *partners, fh_bvh_item *items) {
    fh_box bounds = fh_box_empty();
    for (uint32_t triangle = 0; triangle < source->triangle_count; triangle++) {
        const uint32_t partner = partners[triangle];
        if (partner < triangle) {
            continue;
        }
        const fh_box box = fh_box_merge(
            box_of(source, triangle), box_of(source, partner < FH_DEGENERATE ? partner : triangle));
        bounds = fh_box_merge(bounds, box);
        if (partner != FH_DEGENERATE) {
            *items++ = fh_bvh_item_of(box, triangle);
        }
    }
    return bounds;
}

/* Until now pair_of has held the triangle's partner. */
static void store_pair(fh_mesh *mesh, const fh_source *source, uint32_t triangle, uint32_t slot) {
    fh_soup *soup = &mesh->as.soup;
    const uint32_t partner = soup->pair_of[triangle];
    fh_make_pair(source, triangle, partner, &soup->pairs[slot]);
    soup->pair_of[triangle] = slot;
    if (partner < FH_DEGENERATE) {
        soup->pair_of[partner] = slot;
    }
}

static bool store_pairs(fh_mesh *mesh, const fh_source *source, const fh_bvh_item *items,
                        uint32_t count, fh_error *error) {
    fh_soup *soup = &mesh->as.soup;
    soup->pairs = fh_allocate(&mesh->heap, soup->pair_count + 1, sizeof *soup->pairs, error);
    if (soup->pairs == NULL) {
        return false;
    }
    for (uint32_t slot = 0; slot < count; slot++) {
        store_pair(mesh, source, items[slot].index, slot);
    }
    for (uint32_t triangle = 0, slot = count; slot < soup->pair_count; triangle++) {
        if (soup->pair_of[triangle] == FH_DEGENERATE) {
            store_pair(mesh, source, triangle, slot++);
        }
    }
    return true;
}

static bool build_tree_and_pairs(fh_mesh *mesh, const fh_source *source, fh_error *error) {
    const uint32_t *partners = mesh->as.soup.pair_of;
    count_pairs(mesh, partners);
    const uint32_t count = mesh->as.soup.pair_count - mesh->degenerate_count;
    fh_bvh_item *items = fh_allocate(&mesh->heap, count, sizeof *items, error);
    if (items == NULL) {
        return false;
    }
    mesh->bounds = list_items(source, partners, items);
    const bool built =
        fh_build_bvh(mesh, items, count, error) && store_pairs(mesh, source, items, count, error);
    fh_release(&mesh->heap, items, count, sizeof *items);
    return built;
}

static bool build(fh_mesh *mesh, const fh_source *source, fh_error *error) {
    fh_soup *soup = &mesh->as.soup;
    mesh->triangle_count = source->triangle_count;
    mesh->has_materials = source->def->materials != NULL;
    soup->pair_of = fh_allocate(&mesh->heap, mesh->triangle_count, sizeof *soup->pair_of, error);
    if (soup->pair_of == NULL || !fh_find_partners(source, soup->pair_of, &mesh->heap, error) ||
        !build_tree_and_pairs(mesh, source, error) || !fh_build_plan(mesh, error)) {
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
    fh_mesh *mesh = fh_mesh_begin(false, def->up, &def->allocator, error);
    return fh_mesh_finish(mesh, mesh != NULL && build(mesh, &source, error), error);
}

void fh_soup_release(fh_mesh *mesh) {
    fh_soup *soup = &mesh->as.soup;
    fh_heap *heap = &mesh->heap;
    fh_release(heap, soup->pairs, soup->pair_count + 1, sizeof *soup->pairs);
    fh_release(heap, soup->nodes, soup->node_count, sizeof *soup->nodes);
    fh_release(heap, soup->pair_of, mesh->triangle_count, sizeof *soup->pair_of);
    fh_release_plan(mesh);
}
