/* Every walk of a mesh: of a soup's BVH, or of a grid, whose pyramid is read as the same nodes.
 *
 * There are three entries, at the end of the file:
 *
 *   fh_traverse_box      visits everything in a box;
 *   fh_traverse_nearest  visits the nearest things first, under a limit that the visitor lowers;
 *   fh_traverse_oblique  does the same for a shape that lies across the axes.
 *
 * A query gives a node test, which culls children, and a visitor, which is handed the quads of each
 * leaf that passes. A soup is walked top-down from its root. A grid is walked bottom-up from the
 * cell where the query starts: that cell's ancestors are known without a read, so their loads do
 * not depend on one another, and most queries end low in the pyramid.
 *
 * All is inline, and structs are passed by value, so that the choice of test and visitor is a
 * constant and each query compiles to a loop of its own. */
#ifndef FH_MESH_TRAVERSE_H
#define FH_MESH_TRAVERSE_H

#include "mesh/grid/pyramid.h"
#include "mesh/mesh.h"
#include "mesh/quad.h"

/* ---- What a query gives ---- */

typedef enum fh_node_test_kind {
    FH_TEST_BOUNDS,
    FH_TEST_ROUNDED_AABB,
    FH_TEST_SLABS,
    FH_TEST_OBLIQUE_SLABS
} fh_node_test_kind;

/* One of the tests of bvh_node.h or oblique.h, with its argument. The visitor may shrink that at
 * any time. */
typedef struct fh_node_test {
    fh_node_test_kind kind;
    const fh_bounds *bounds;
    const fh_rounded_aabb *rounded_aabb;
    const fh_slabs *slabs;
    const fh_oblique_slabs *oblique_slabs;
} fh_node_test;

FH_INLINE fh_node_test fh_rounded_aabb_test(const fh_rounded_aabb *box) {
    return (fh_node_test){.kind = FH_TEST_ROUNDED_AABB, .rounded_aabb = box};
}

FH_INLINE fh_node_test fh_slab_test(const fh_slabs *slabs) {
    return (fh_node_test){.kind = FH_TEST_SLABS, .slabs = slabs};
}

typedef struct fh_quad_visitor {
    /* Returns false to end the traversal. */
    bool (*visit)(void *context, const fh_quad_packet *packet);
    /* Says where a grid is to decode its next quad, for a visitor that keeps pointers to quads. If
     * this is NULL, a grid's quad lasts only for the visit. */
    fh_quad *(*scratch_quad)(void *context);
    void *context;
} fh_quad_visitor;

/* ---- Reading nodes and leaves ---- */

typedef struct fh_traversal {
    const fh_mesh *mesh;
    fh_mesh_kind kind; /* the mesh's, but as a constant */
    bool nearest_first;
    fh_node_test test;
    fh_quad_visitor visitor;
} fh_traversal;

#define FH_ALL_CHILDREN UINT32_MAX

/* Added to a mask of children that may be empty, so that it has a lowest bit. */
#define FH_LAST_CHILD 0x80u

/* Each level of a walk leaves all but one of a node's children on the stack. */
#define FH_TRAVERSAL_STACK(levels) ((FH_NODE_WIDTH - 1) * (levels) + 1)

/* Returns the mask of the children that pass. A test that has distances stores them. */
FH_INLINE uint32_t fh_run_node_test(fh_node_test test, const fh_bvh_node *node, float *distances) {
    switch (test.kind) {
    case FH_TEST_ROUNDED_AABB:
        return fh_node_in_rounded_aabb(test.rounded_aabb, node, distances);
    case FH_TEST_SLABS:
        return fh_node_in_slabs(test.slabs, node, distances);
    case FH_TEST_OBLIQUE_SLABS:
        return fh_node_in_oblique_slabs(test.oblique_slabs, node, distances);
    case FH_TEST_BOUNDS:
        break;
    }
    return fh_node_in_bounds(test.bounds, node);
}

/* The greatest distance that now passes the test, in the test's own measure. */
FH_INLINE float fh_node_test_limit(fh_node_test test) {
    FH_ASSERT(test.kind != FH_TEST_BOUNDS);
    if (test.kind == FH_TEST_OBLIQUE_SLABS) {
        return fh_oblique_limit(test.oblique_slabs);
    }
    return test.kind == FH_TEST_SLABS ? test.slabs->limit : test.rounded_aabb->squared_radius;
}

/* A child of kind 0 is an inner node in a soup, but a cell in a grid. */
FH_INLINE bool fh_child_is_leaf(fh_traversal walk, uint32_t child) {
    return ((child & FH_CHILD_KIND) == 0) == (walk.kind == FH_MESH_GRID);
}

/* An inner node's kind is 0, so shifting the size instead of the child gives the same offset. */
FH_INLINE const fh_bvh_node *fh_stored_node(fh_traversal walk, uint32_t child) {
    _Static_assert(sizeof(fh_bvh_node) % (1u << FH_CHILD_SHIFT) == 0, "the shift must be exact");
    FH_ASSERT((child & FH_CHILD_KIND) == 0);
    const size_t offset = child * (sizeof(fh_bvh_node) >> FH_CHILD_SHIFT);
    return (const fh_bvh_node *)((const char *)walk.mesh->as.soup.nodes + offset);
}

FH_INLINE uint32_t fh_test_children(fh_traversal walk, uint32_t parent, float *distances) {
    if (walk.kind == FH_MESH_GRID) {
        fh_bvh_node node;
        const uint32_t in_use = fh_pyramid_node(&walk.mesh->as.grid, parent, &node);
        return in_use & fh_run_node_test(walk.test, &node, distances);
    }
    return fh_run_node_test(walk.test, fh_stored_node(walk, parent), distances);
}

FH_INLINE uint32_t fh_child_in_lane(fh_traversal walk, uint32_t parent, uint32_t lane) {
    return walk.kind == FH_MESH_GRID ? fh_pyramid_child(&walk.mesh->as.grid, parent, lane)
                                     : fh_stored_node(walk, parent)->children[lane];
}

/* Returns a child, and in a soup prefetches it. A node takes as many cache lines as a full leaf.
 * Those lines may run past the array, which an integer may do and a pointer may not. */
FH_INLINE uint32_t fh_fetch_child(fh_traversal walk, uint32_t parent, uint32_t lane) {
    const uint32_t child = fh_child_in_lane(walk, parent, lane);
    if (walk.kind == FH_MESH_SOUP) {
        const fh_soup *soup = &walk.mesh->as.soup;
        const uintptr_t as_node =
            (uintptr_t)soup->nodes + child * (sizeof(fh_bvh_node) >> FH_CHILD_SHIFT);
        const uintptr_t as_leaf =
            (uintptr_t)soup->quads + (child >> FH_CHILD_SHIFT) * sizeof(fh_quad);
        /* A branch here could not be predicted. */
        const uintptr_t if_leaf = 0 - (uintptr_t)fh_child_is_leaf(walk, child);
        const uintptr_t start = as_node ^ ((as_node ^ as_leaf) & if_leaf);
        for (size_t line = 0; line < FH_LEAF_QUADS; line++) {
            // NOLINTNEXTLINE(performance-no-int-to-ptr): see above
            fh_prefetch((const void *)(start + line * sizeof(fh_quad)));
        }
    }
    return child;
}

/* This, and every function below that visits, returns false if the visitor ended the traversal. */
FH_INLINE bool fh_visit_cell(fh_traversal walk, uint32_t column, uint32_t row) {
    const fh_quad_visitor visitor = walk.visitor;
    fh_quad temporary;
    fh_quad *quad =
        visitor.scratch_quad != NULL ? visitor.scratch_quad(visitor.context) : &temporary;
    const fh_quad_packet packet = {quad, quad, FH_BOTH_TRIANGLES};
    const bool is_hole = !fh_grid_quad(&walk.mesh->as.grid, column, row, quad);
    return is_hole || visitor.visit(visitor.context, &packet);
}

FH_INLINE bool fh_visit_leaf(fh_traversal walk, uint32_t leaf) {
    if (walk.kind == FH_MESH_GRID) {
        const fh_grid *grid = &walk.mesh->as.grid;
        return fh_visit_cell(walk, fh_pyramid_child_column(grid, leaf),
                             fh_pyramid_child_row(grid, leaf));
    }
    const fh_quad *quads = &walk.mesh->as.soup.quads[leaf >> FH_CHILD_SHIFT];
    const uint32_t count = leaf & FH_CHILD_KIND;
    for (uint32_t i = 0; i < count; i += 2) {
        const uint32_t has_second = i + 1 < count;
        const fh_quad_packet packet = fh_packet_of(&quads[i], &quads[i + has_second], has_second);
        if (!walk.visitor.visit(walk.visitor.context, &packet)) {
            return false;
        }
    }
    return true;
}

/* ---- Top-down ---- */

/* An entry of the stack. Floats that are not negative compare as their bits do, so entries sort by
 * distance as integers. */
FH_INLINE uint64_t fh_stack_entry(float distance, uint32_t child) {
    return (uint64_t)fh_float_bits(distance) << 32 | child;
}

/* Pushes all the children in the mask but the first, and returns that one. Their number could not
 * be predicted, so this stores three at a time and advances only past those that exist. */
FH_INLINE uint32_t fh_push_unordered(fh_traversal walk, uint32_t parent, uint32_t mask,
                                     uint64_t **top) {
    const uint32_t first = fh_fetch_child(walk, parent, fh_lowest_bit(mask));
    mask &= mask - 1;
    do {
        for (uint32_t i = 0; i < 3; i++) {
            **top = fh_child_in_lane(walk, parent, fh_lowest_bit(mask | FH_LAST_CHILD));
            *top += mask != 0;
            mask &= mask - 1;
        }
    } while (mask != 0);
    return first;
}

/* Pushes all the children in the mask but the nearest, furthest first, and returns the nearest.
 * It is an insertion sort with no branch on a distance. */
FH_INLINE uint32_t fh_push_by_distance(fh_traversal walk, uint32_t parent, uint32_t mask,
                                       const float *distances, uint64_t **top) {
    uint32_t lane = fh_lowest_bit(mask);
    if ((mask & (mask - 1)) == 0) {
        return fh_fetch_child(walk, parent, lane);
    }
    uint64_t nearest = fh_stack_entry(distances[lane], fh_fetch_child(walk, parent, lane));
    uint64_t *bottom = *top;
    for (mask &= mask - 1; mask != 0; mask &= mask - 1) {
        lane = fh_lowest_bit(mask);
        uint64_t entry = fh_stack_entry(distances[lane], fh_fetch_child(walk, parent, lane));
        const uint64_t further = entry > nearest ? entry : nearest;
        nearest = entry > nearest ? nearest : entry;
        entry = further;
        for (uint64_t *slot = *top; slot != bottom; slot--) {
            const uint64_t below = slot[-1];
            *slot = below < entry ? below : entry;
            entry = below < entry ? entry : below;
        }
        *bottom = entry;
        ++*top;
    }
    return (uint32_t)nearest;
}

/* Visits each leaf that passes the test, under those children of a node that are allowed. */
FH_INLINE bool fh_walk_top_down(fh_traversal walk, uint32_t node, uint32_t allowed, uint64_t *stack,
                                size_t capacity) {
    uint64_t *top = stack;
    for (;; allowed = FH_ALL_CHILDREN) {
        if (!fh_child_is_leaf(walk, node)) {
            float distances[FH_NODE_WIDTH];
            const uint32_t mask = allowed & fh_test_children(walk, node, distances);
            if (mask != 0) {
                FH_ASSERT((size_t)(top - stack) + FH_NODE_WIDTH <= capacity);
                node = walk.nearest_first ? fh_push_by_distance(walk, node, mask, distances, &top)
                                          : fh_push_unordered(walk, node, mask, &top);
                continue;
            }
        } else if (!fh_visit_leaf(walk, node)) {
            return false;
        }

        /* Pop the next node, skipping those that the limit has passed since they were pushed. */
        do {
            if (top == stack) {
                return true;
            }
            top--;
        } while (walk.nearest_first &&
                 *top > fh_stack_entry(fh_node_test_limit(walk.test), UINT32_MAX));
        node = (uint32_t)*top;
    }
}

FH_INLINE bool fh_walk_soup(fh_traversal walk) {
    uint64_t stack[FH_TRAVERSAL_STACK(FH_MAX_TREE_DEPTH)];
    return fh_walk_top_down(walk, walk.mesh->root, FH_ALL_CHILDREN, stack,
                            sizeof stack / sizeof *stack);
}

/* ---- Top-down in leaf batches ----
 *
 * A shortcut for a walk of a soup that seldom ends early. It visits the same quads as fh_walk_soup,
 * but collects many leaves first, so that their cache misses overlap and no branch depends on what
 * a node test found or on the size of a leaf. */

/* Leaves are collected until there are this many. */
#define FH_LEAF_BATCH 24u

FH_INLINE bool fh_visit_leaf_batch(fh_traversal walk, const uint32_t *leaves, const uint32_t *end) {
    const fh_quad *quads = walk.mesh->as.soup.quads;
    uint32_t indices[(FH_LEAF_BATCH + FH_NODE_WIDTH) * FH_LEAF_QUADS];
    uint32_t count = 0;
    for (const uint32_t *leaf = leaves; leaf != end; leaf++) {
        const uint32_t first = *leaf >> FH_CHILD_SHIFT;
        const uint32_t last = (*leaf & FH_CHILD_KIND) - 1;
        FH_ASSERT(last < FH_LEAF_QUADS &&
                  count + FH_LEAF_QUADS <= sizeof indices / sizeof *indices);
        for (uint32_t i = 0; i < FH_LEAF_QUADS; i++) {
            indices[count + i] = first + i;
            fh_prefetch(&quads[first + (i < last ? i : last)]);
        }
        count += last + 1;
    }
    for (uint32_t i = 0; i < count; i += 2) {
        const uint32_t has_second = i + 1 < count;
        const fh_quad_packet packet =
            fh_packet_of(&quads[indices[i]], &quads[indices[i + has_second]], has_second);
        if (!walk.visitor.visit(walk.visitor.context, &packet)) {
            return false;
        }
    }
    return true;
}

FH_INLINE bool fh_walk_soup_in_batches(fh_traversal walk) {
    uint32_t stack[FH_TRAVERSAL_STACK(FH_MAX_TREE_DEPTH) + FH_NODE_WIDTH];
    uint32_t *top = stack;
    uint32_t parent = walk.mesh->root; /* never a leaf */
    *top++ = parent;                   /* a sentinel: popping it ends the walk */
    while (top != stack) {
        uint32_t leaves[FH_LEAF_BATCH + FH_NODE_WIDTH];
        uint32_t *end = leaves;
        do {
            const fh_bvh_node *node = fh_stored_node(walk, parent);
            float distances[FH_NODE_WIDTH];
            const uint32_t mask = fh_run_node_test(walk.test, node, distances);
            const uint32_t inner = mask & fh_words_without(node->children, FH_CHILD_KIND);
            const uint32_t first_inner = node->children[fh_lowest_bit(inner | FH_LAST_CHILD)];
            const uint32_t popped = top[-1];
            fh_fetch_child(walk, parent, fh_lowest_bit((mask ^ inner) | FH_LAST_CHILD));

            /* Go on to the first inner child and push the others, or pop if there is none. */
            FH_ASSERT((size_t)(top - stack) + FH_NODE_WIDTH <= sizeof stack / sizeof *stack);
            FH_ASSERT((size_t)(end - leaves) + FH_NODE_WIDTH <= sizeof leaves / sizeof *leaves);
            top = fh_pack_words(top, node->children, inner & (inner - 1)) - (inner == 0);
            end = fh_pack_words(end, node->children, mask ^ inner);
            parent = inner != 0 ? first_inner : popped;
        } while (top != stack && end < leaves + FH_LEAF_BATCH);
        if (!fh_visit_leaf_batch(walk, leaves, end)) {
            return false;
        }
    }
    return true;
}

/* ---- Grids ---- */

/* Cells along one axis of a grid. The last is included. */
typedef struct fh_cell_range {
    uint32_t first, last;
} fh_cell_range;

/* The cells that a range of coordinates may touch, clamped to the grid. The range is widened by the
 * error of the grid's lines, so that arithmetic will do instead of reading them. */
FH_INLINE fh_cell_range fh_cells_between(const fh_grid_axis *axis, double low, double high) {
    const double error = axis->line_error;
    const uint32_t at_low = fh_grid_cell_near(axis, low - error);
    const uint32_t at_high = fh_grid_cell_near(axis, high + error);
    return (fh_cell_range){at_low < at_high ? at_low : at_high, /* a step may be negative */
                           at_low < at_high ? at_high : at_low};
}

/* Might anything outside a node of the pyramid pass the test? A query with no limit seldom ends
 * before the top, so it is not asked. */
FH_INLINE bool fh_passes_outside_node(fh_traversal walk, uint32_t node) {
    if (walk.nearest_first && !(fh_node_test_limit(walk.test) < FLT_MAX)) {
        return true;
    }
    fh_bvh_node outside;
    float distances[FH_NODE_WIDTH];
    const uint32_t in_use =
        fh_pyramid_surround(&walk.mesh->as.grid, &walk.mesh->bounds, node, &outside);
    return (in_use & fh_run_node_test(walk.test, &outside, distances)) != 0;
}

/* Walks down from each ancestor of the cell at start in turn. It skips the child that it has just
 * come up from, so no cell is visited twice. */
FH_INLINE bool fh_walk_grid_bottom_up(fh_traversal walk, fh_dvec start) {
    const fh_grid *grid = &walk.mesh->as.grid;
    const uint32_t column = fh_grid_cell_near(&grid->axes[0], start.x);
    const uint32_t row =
        fh_grid_cell_near(&grid->axes[1], grid->axes[1].mesh_axis == 2 ? start.z : start.y);
    uint64_t stack[FH_TRAVERSAL_STACK(FH_GRID_LEVELS)];
    uint32_t allowed = FH_ALL_CHILDREN;
    for (uint32_t level = 0;; level++) {
        const uint32_t node = fh_pyramid_node_over(grid, level, column, row);
        if (!fh_walk_top_down(walk, node, allowed, stack, sizeof stack / sizeof *stack)) {
            return false;
        }
        if (level == grid->top_level || !fh_passes_outside_node(walk, node)) {
            return true;
        }
        allowed = ~(1u << fh_pyramid_lane_over(level + 1, column, row));
    }
}

/* Up to this many cells are visited faster one by one than through the pyramid. */
#define FH_FEW_CELLS 24u

/* A box over more cells than that is rare, so its walk is not inlined. */
static FH_NOINLINE bool fh_walk_grid_in_large_box(const fh_mesh *mesh, const fh_bounds *box,
                                                  const fh_quad_visitor *visitor) {
    const fh_traversal walk = {
        mesh, FH_MESH_GRID, false, {.kind = FH_TEST_BOUNDS, .bounds = box}, *visitor};
    return fh_walk_grid_bottom_up(walk, (fh_dvec){box->min[0], box->min[1], box->min[2]});
}

/* ---- The entries ---- */

/* Visits every quad that may touch the box, and some that do not, in an order that is fixed for a
 * mesh. The box may be infinite. Returns false if the visitor ended the traversal. */
FH_INLINE bool fh_traverse_box(const fh_mesh *mesh, const fh_bounds *box, fh_quad_visitor visitor) {
    fh_traversal walk = {
        mesh, FH_MESH_SOUP, false, {.kind = FH_TEST_BOUNDS, .bounds = box}, visitor};
    if (mesh->kind == FH_MESH_SOUP) {
        return fh_walk_soup_in_batches(walk);
    }

    walk.kind = FH_MESH_GRID;
    const fh_grid_axis *axes = mesh->as.grid.axes;
    const uint32_t row_axis = axes[1].mesh_axis;
    const fh_cell_range columns = fh_cells_between(&axes[0], box->min[0], box->max[0]);
    const fh_cell_range rows = fh_cells_between(&axes[1], box->min[row_axis], box->max[row_axis]);
    if ((columns.last + 1 - columns.first) * (rows.last + 1 - rows.first) > FH_FEW_CELLS) {
        const fh_quad_visitor copy = visitor; /* so that visitor itself stays a constant */
        return fh_walk_grid_in_large_box(mesh, box, &copy);
    }
    for (uint32_t row = rows.first; row < rows.last + 1; row++) {
        for (uint32_t column = columns.first; column < columns.last + 1; column++) {
            if (!fh_visit_cell(walk, column, row)) {
                return false;
            }
        }
    }
    return true;
}

/* Visits the quads of every leaf that passes the test, nearer leaves first, and none that is beyond
 * the test's limit by the time its turn comes. Any start gives the same leaves, but the query's own
 * gives them soonest. Returns false if the visitor ended the traversal.
 *
 * any_hit says that the visitor will end it at its first hit. Ordering a soup's children then costs
 * more than it saves. */
FH_INLINE bool fh_traverse_nearest(const fh_mesh *mesh, fh_node_test test, fh_dvec start,
                                   bool any_hit, fh_quad_visitor visitor) {
    if (any_hit && mesh->kind == FH_MESH_SOUP) {
        return fh_walk_soup((fh_traversal){mesh, FH_MESH_SOUP, false, test, visitor});
    }
    if (mesh->kind == FH_MESH_GRID) {
        return fh_walk_grid_bottom_up((fh_traversal){mesh, FH_MESH_GRID, true, test, visitor},
                                      start);
    }
    return fh_walk_soup((fh_traversal){mesh, FH_MESH_SOUP, true, test, visitor});
}

/* fh_traverse_nearest with oblique slabs. Such shapes are rare, so all queries share one copy. */
FH_DECLARE_KERNEL(bool, fh_traverse_oblique, const fh_mesh *mesh, const fh_oblique_slabs *slabs,
                  const fh_dvec *start, const fh_quad_visitor *visitor);

#endif
