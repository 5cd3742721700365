/* Reading a mesh's tree: a soup's stored nodes, or those made from a grid's pyramid.
 * Inline, so that each query gets a loop of its own, with its tests in it. */
#ifndef FH_MESH_TREE_H
#define FH_MESH_TREE_H

#include "mesh/cull.h"
#include "mesh/grid/nodes.h"
#include "mesh/mesh.h"

_Static_assert(sizeof(fh_node) % (1u << FH_CHILD_SHIFT) == 0, "see fh_stored_node");

/* Returns the lanes to enter and, for a search by distance, sets how far each is: not negative. */
typedef uint32_t fh_node_test(const void *query, const fh_node *node, float *distances);

/* Returns false to end the search. */
typedef bool fh_couple_visitor(void *query, const fh_couple *couple);

/* Where a grid is to make its next pair, for a visitor that keeps pointers to them. */
typedef fh_pair *fh_pair_room(void *query);

/* All but mesh, query and limit are constants where a descent is inlined. */
typedef struct fh_descent {
    const fh_mesh *mesh;
    void *query;
    fh_node_test *test;
    fh_couple_visitor *visit;
    fh_pair_room *room; /* may be NULL */
    bool by_distance;   /* near children are entered first */
    const float *limit; /* and then none further than this, which the visitor may lower */
    bool is_grid;       /* set by fh_climb_grid */
} fh_descent;

FH_INLINE bool fh_is_leaf(fh_descent d, uint32_t child) {
    return ((child & FH_CHILD_KIND) == 0) == d.is_grid;
}

/* A node's kind is 0, so shifting the size in place of the child gives the same offset. */
FH_INLINE const fh_node *fh_stored_node(fh_descent d, uint32_t child) {
    const size_t offset = child * (sizeof(fh_node) >> FH_CHILD_SHIFT);
    return (const fh_node *)((const char *)d.mesh->as.soup.nodes + offset);
}

FH_INLINE uint32_t fh_test_children(fh_descent d, uint32_t parent, float *distances) {
    if (d.is_grid) {
        fh_node node;
        const uint32_t used = fh_grid_open(&d.mesh->as.grid, parent, &node);
        return used & d.test(d.query, &node, distances);
    }
    return d.test(d.query, fh_stored_node(d, parent), distances);
}

FH_INLINE uint32_t fh_child_in(fh_descent d, uint32_t parent, uint32_t lane) {
    return d.is_grid ? fh_grid_child(&d.mesh->as.grid, parent, lane)
                     : fh_stored_node(d, parent)->children[lane];
}

/* fh_child_in, which also starts a soup's child on its way from memory. A node is as many lines as
 * a full leaf. Those may run past the array, which an integer may do and a pointer may not. */
FH_INLINE uint32_t fh_fetch_child(fh_descent d, uint32_t parent, uint32_t lane) {
    const uint32_t child = fh_child_in(d, parent, lane);
    if (!d.is_grid) {
        const fh_soup *soup = &d.mesh->as.soup;
        const uintptr_t starts[2] = {(uintptr_t)soup->nodes, (uintptr_t)soup->pairs};
        const size_t is_leaf = fh_is_leaf(d, child);
        const size_t size = sizeof(fh_node) - is_leaf * (sizeof(fh_node) - sizeof(fh_pair));
        const uintptr_t start = starts[is_leaf] + size * (child >> FH_CHILD_SHIFT);
        for (size_t line = 0; line < FH_LEAF_PAIRS; line++) {
            // NOLINTNEXTLINE(performance-no-int-to-ptr): see above
            fh_prefetch((const void *)(start + line * sizeof(fh_pair)));
        }
    }
    return child;
}

FH_INLINE bool fh_visit_cell(fh_descent d, uint32_t column, uint32_t row) {
    fh_pair passing;
    fh_pair *pair = d.room != NULL ? d.room(d.query) : &passing;
    const fh_couple couple = {pair, pair, FH_BOTH_HALVES};
    return !fh_grid_pair(&d.mesh->as.grid, column, row, pair) || d.visit(d.query, &couple);
}

FH_INLINE bool fh_visit_leaf(fh_descent d, uint32_t leaf) {
    if (d.is_grid) {
        const fh_grid *grid = &d.mesh->as.grid;
        return fh_visit_cell(d, fh_grid_child_column(grid, leaf), fh_grid_child_row(grid, leaf));
    }
    const fh_pair *pairs = &d.mesh->as.soup.pairs[leaf >> FH_CHILD_SHIFT];
    const uint32_t count = leaf & FH_CHILD_KIND;
    for (uint32_t index = 0; index < count; index += 2) {
        const uint32_t two = index + 1 < count;
        const fh_couple couple = fh_couple_of(&pairs[index], &pairs[index + two], two);
        if (!d.visit(d.query, &couple)) {
            return false;
        }
    }
    return true;
}

#endif
