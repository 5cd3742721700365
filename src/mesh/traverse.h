/* Reading a mesh's tree: a soup's stored nodes, or those made from a grid's pyramid.
 * Inline, so that each query gets a loop of its own, with its tests in it. */
#ifndef FH_MESH_TRAVERSE_H
#define FH_MESH_TRAVERSE_H

#include "mesh/grid/pyramid.h"
#include "mesh/mesh.h"
#include "mesh/quad.h"

_Static_assert(sizeof(fh_bvh_node) % (1u << FH_CHILD_SHIFT) == 0, "see fh_stored_node");

/* Returns the lanes to enter and, for a search by distance, sets how far each is: not negative. */
typedef uint32_t fh_node_test(const void *query, const fh_bvh_node *node, float *distances);

/* Returns false to end the search. */
typedef bool fh_couple_visitor(void *query, const fh_quad_packet *couple);

/* Where a grid is to make its next pair, for a visitor that keeps pointers to them. */
typedef fh_quad *fh_quad_room(void *query);

/* All but mesh, query and limit are constants where a descent is inlined. */
typedef struct fh_descent {
    const fh_mesh *mesh;
    void *query;
    fh_node_test *test;
    fh_couple_visitor *visit;
    fh_quad_room *room; /* may be NULL */
    bool by_distance;   /* near children are entered first */
    const float *limit; /* and then none further than this, which the visitor may lower */
    bool is_grid;       /* set by fh_climb_grid */
} fh_descent;

FH_INLINE bool fh_is_leaf(fh_descent d, uint32_t child) {
    return ((child & FH_CHILD_KIND) == 0) == d.is_grid;
}

/* A node's kind is 0, so shifting the size in place of the child gives the same offset. */
FH_INLINE const fh_bvh_node *fh_stored_node(fh_descent d, uint32_t child) {
    const size_t offset = child * (sizeof(fh_bvh_node) >> FH_CHILD_SHIFT);
    return (const fh_bvh_node *)((const char *)d.mesh->as.soup.nodes + offset);
}

FH_INLINE uint32_t fh_test_children(fh_descent d, uint32_t parent, float *distances) {
    if (d.is_grid) {
        fh_bvh_node node;
        const uint32_t used = fh_pyramid_node(&d.mesh->as.grid, parent, &node);
        return used & d.test(d.query, &node, distances);
    }
    return d.test(d.query, fh_stored_node(d, parent), distances);
}

FH_INLINE uint32_t fh_child_in(fh_descent d, uint32_t parent, uint32_t lane) {
    return d.is_grid ? fh_pyramid_child(&d.mesh->as.grid, parent, lane)
                     : fh_stored_node(d, parent)->children[lane];
}

/* fh_child_in, which also starts a soup's child on its way from memory. A node is as many lines as
 * a full leaf. Those may run past the array, which an integer may do and a pointer may not. */
FH_INLINE uint32_t fh_fetch_child(fh_descent d, uint32_t parent, uint32_t lane) {
    const uint32_t child = fh_child_in(d, parent, lane);
    if (!d.is_grid) {
        const fh_soup *soup = &d.mesh->as.soup;
        const uintptr_t starts[2] = {(uintptr_t)soup->nodes, (uintptr_t)soup->quads};
        const size_t is_leaf = fh_is_leaf(d, child);
        const size_t size = sizeof(fh_bvh_node) - is_leaf * (sizeof(fh_bvh_node) - sizeof(fh_quad));
        const uintptr_t start = starts[is_leaf] + size * (child >> FH_CHILD_SHIFT);
        for (size_t line = 0; line < FH_LEAF_QUADS; line++) {
            // NOLINTNEXTLINE(performance-no-int-to-ptr): see above
            fh_prefetch((const void *)(start + line * sizeof(fh_quad)));
        }
    }
    return child;
}

FH_INLINE bool fh_visit_cell(fh_descent d, uint32_t column, uint32_t row) {
    fh_quad passing;
    fh_quad *quad = d.room != NULL ? d.room(d.query) : &passing;
    const fh_quad_packet couple = {quad, quad, FH_BOTH_TRIANGLES};
    return !fh_grid_quad(&d.mesh->as.grid, column, row, quad) || d.visit(d.query, &couple);
}

FH_INLINE bool fh_visit_leaf(fh_descent d, uint32_t leaf) {
    if (d.is_grid) {
        const fh_grid *grid = &d.mesh->as.grid;
        return fh_visit_cell(d, fh_pyramid_child_column(grid, leaf),
                             fh_pyramid_child_row(grid, leaf));
    }
    const fh_quad *quads = &d.mesh->as.soup.quads[leaf >> FH_CHILD_SHIFT];
    const uint32_t count = leaf & FH_CHILD_KIND;
    for (uint32_t index = 0; index < count; index += 2) {
        const uint32_t two = index + 1 < count;
        const fh_quad_packet couple = fh_couple_of(&quads[index], &quads[index + two], two);
        if (!d.visit(d.query, &couple)) {
            return false;
        }
    }
    return true;
}

/* Searching a mesh outward from a point. A soup is descended from its root. A grid is climbed from
 * the cell under the point, whose ancestors are known without a read: they do not wait for one
 * another, and most searches end low down. */

/* Each level leaves all but one of its children waiting. */
#define FH_MAX_WAITING(levels) ((FH_NODE_WIDTH - 1) * (levels) + 1)

/* Pushes all the lanes' children but the first, and returns that. How many there are could not be
 * predicted, so it stores three at a time, and moves past only those that exist. */
FH_INLINE uint32_t fh_first_child(fh_descent d, uint32_t parent, uint32_t lanes, uint64_t **top) {
    const uint32_t first = fh_fetch_child(d, parent, fh_lowest_bit(lanes));
    lanes &= lanes - 1;
    do {
        for (uint32_t i = 0; i < 3; i++) {
            **top = fh_child_in(d, parent, fh_lowest_bit(lanes | FH_LAST_LANE));
            *top += lanes != 0;
            lanes &= lanes - 1;
        }
    } while (lanes != 0);
    return first;
}

/* Floats that are not negative compare as their bits do, so the two sort as one integer. */
FH_INLINE uint64_t fh_key_of(float distance, uint32_t child) {
    uint32_t bits = 0;
    memcpy(&bits, &distance, sizeof bits);
    return (uint64_t)bits << 32 | child;
}

/* Pushes all the lanes' children but the nearest, furthest first, and returns the nearest. */
FH_INLINE uint32_t fh_nearest_child(fh_descent d, uint32_t parent, uint32_t lanes,
                                    const float *distances, uint64_t **top) {
    uint32_t lane = fh_lowest_bit(lanes);
    if ((lanes & (lanes - 1)) == 0) {
        return fh_fetch_child(d, parent, lane);
    }
    uint64_t nearest = fh_key_of(distances[lane], fh_fetch_child(d, parent, lane));
    uint64_t *bottom = *top;
    for (lanes &= lanes - 1; lanes != 0; lanes &= lanes - 1) {
        lane = fh_lowest_bit(lanes);
        uint64_t entry = fh_key_of(distances[lane], fh_fetch_child(d, parent, lane));
        const uint64_t further = entry > nearest ? entry : nearest;
        nearest = entry > nearest ? nearest : entry;
        entry = further;
        for (uint64_t *place = *top; place != bottom; place--) {
            const uint64_t below = place[-1];
            *place = below < entry ? below : entry;
            entry = below < entry ? entry : below;
        }
        *bottom = entry;
        ++*top;
    }
    return (uint32_t)nearest;
}

/* Visits each leaf that passes the test under the given lanes of a node. False if the visitor ended
 * the search. */
FH_INLINE bool fh_descend(fh_descent d, uint32_t child, uint32_t open, uint64_t *waiting) {
    uint64_t *top = waiting;
    for (;; open = FH_ALL_LANES) {
        if (!fh_is_leaf(d, child)) {
            float distances[FH_NODE_WIDTH];
            const uint32_t lanes = open & fh_test_children(d, child, distances);
            if (lanes != 0) {
                child = d.by_distance ? fh_nearest_child(d, child, lanes, distances, &top)
                                      : fh_first_child(d, child, lanes, &top);
                continue;
            }
        } else if (!fh_visit_leaf(d, child)) {
            return false;
        }
        do {
            if (top == waiting) {
                return true;
            }
            top--;
        } while (d.by_distance && *top > fh_key_of(*d.limit, UINT32_MAX));
        child = (uint32_t)*top;
    }
}

FH_INLINE bool fh_descend_soup(fh_descent d) {
    uint64_t waiting[FH_MAX_WAITING(FH_MAX_TREE_DEPTH)];
    return fh_descend(d, d.mesh->root, FH_ALL_LANES, waiting);
}

/* Might the search need anything that is not under the node? With no limit, it seldom ends
 * before the top, and is not asked. */
FH_INLINE bool fh_reaches_past(fh_descent d, uint32_t node) {
    if (d.by_distance && !(*d.limit < FLT_MAX)) {
        return true;
    }
    fh_bvh_node around;
    float distances[FH_NODE_WIDTH];
    const uint32_t used = fh_pyramid_surround(&d.mesh->as.grid, &d.mesh->bounds, node, &around);
    return (used & d.test(d.query, &around, distances)) != 0;
}

/* Each ancestor is searched but for the lane that was climbed out of, so no cell is seen twice. */
FH_INLINE bool fh_climb_grid(fh_descent d, fh_dvec from) {
    const fh_grid *grid = &d.mesh->as.grid;
    const uint32_t column = fh_grid_cell_near(&grid->axes[0], from.x);
    const uint32_t row =
        fh_grid_cell_near(&grid->axes[1], grid->axes[1].mesh_axis == 2 ? from.z : from.y);
    uint64_t waiting[FH_MAX_WAITING(FH_GRID_LEVELS)];
    uint32_t open = FH_ALL_LANES;
    d.is_grid = true;
    for (uint32_t level = 0;; level++) {
        const uint32_t node = fh_pyramid_node_over(grid, level, column, row);
        if (!fh_descend(d, node, open, waiting)) {
            return false;
        }
        if (level == grid->top_level || !fh_reaches_past(d, node)) {
            return true;
        }
        open = ~(1u << fh_pyramid_lane_over(level + 1, column, row));
    }
}

/* Any point gives the same leaves, but one where the query starts gives them soonest. */
FH_INLINE bool fh_search_from(fh_descent d, fh_dvec from) {
    return d.mesh->kind == FH_MESH_GRID ? fh_climb_grid(d, from) : fh_descend_soup(d);
}

/* Finding all the pairs that may touch a box, in a soup or a grid. */

/* Leaves are gathered until there are this many. */
#define FH_LEAF_BATCH 24u

/* Lists the leaves' pairs, so that they are fetched from memory together and no loop depends on the
 * size of a leaf. */
FH_INLINE bool fh_visit_leaves(fh_descent d, const uint32_t *leaves, const uint32_t *end) {
    const fh_quad *quads = d.mesh->as.soup.quads;
    uint32_t listed[(FH_LEAF_BATCH + FH_NODE_WIDTH) * FH_LEAF_QUADS];
    uint32_t count = 0;
    for (const uint32_t *leaf = leaves; leaf != end; leaf++) {
        const uint32_t first = *leaf >> FH_CHILD_SHIFT;
        const uint32_t last = (*leaf & FH_CHILD_KIND) - 1;
        for (uint32_t i = 0; i < FH_LEAF_QUADS; i++) {
            listed[count + i] = first + i;
            fh_prefetch(&quads[first + (i < last ? i : last)]);
        }
        count += last + 1;
    }
    for (uint32_t i = 0; i < count; i += 2) {
        const uint32_t two = i + 1 < count;
        const fh_quad_packet couple = fh_couple_of(&quads[listed[i]], &quads[listed[i + two]], two);
        if (!d.visit(d.query, &couple)) {
            return false;
        }
    }
    return true;
}

/* Adds a node's leaves and inner children to their lists, and returns the next node: the first of
 * those children, or else one that was waiting. No branch depends on what the test found. */
FH_INLINE uint32_t fh_sort_out(fh_descent d, uint32_t parent, uint32_t **nodes, uint32_t **leaves) {
    const fh_bvh_node *node = fh_stored_node(d, parent);
    float distances[FH_NODE_WIDTH];
    const uint32_t lanes = d.test(d.query, node, distances);
    const uint32_t inner = lanes & fh_words_without(node->children, FH_CHILD_KIND);
    const uint32_t first = node->children[fh_lowest_bit(inner | FH_LAST_LANE)];
    const uint32_t waiting = (*nodes)[-1];
    fh_fetch_child(d, parent, fh_lowest_bit((lanes ^ inner) | FH_LAST_LANE));
    *nodes = fh_pack_words(*nodes, node->children, inner & (inner - 1)) - (inner == 0);
    *leaves = fh_pack_words(*leaves, node->children, lanes ^ inner);
    return inner != 0 ? first : waiting;
}

/* fh_descend for a search of a soup that seldom ends early. It ends on taking the bottom node of
 * the stack, which is only a mark. */
FH_INLINE bool fh_descend_in_batches(fh_descent d) {
    uint32_t nodes[FH_MAX_WAITING(FH_MAX_TREE_DEPTH) + FH_NODE_WIDTH];
    uint32_t *top = nodes;
    uint32_t next = d.mesh->root; /* never a leaf */
    *top++ = next;
    while (top != nodes) {
        uint32_t leaves[FH_LEAF_BATCH + FH_NODE_WIDTH];
        uint32_t *end = leaves;
        do {
            next = fh_sort_out(d, next, &top, &end);
        } while (top != nodes && end < leaves + FH_LEAF_BATCH);
        if (!fh_visit_leaves(d, leaves, end)) {
            return false;
        }
    }
    return true;
}

/* Up to this many cells are visited faster one by one than through the pyramid. */
#define FH_FEW_CELLS 24u

/* Widened by the blur, so that arithmetic will do in place of a look at the lines. */
FH_INLINE fh_grid_rectangle fh_cells_in_box(const fh_grid *grid, const fh_bounds *box) {
    fh_grid_rectangle cells;
    for (uint32_t side = 0; side < 2; side++) {
        const fh_grid_axis *across = &grid->axes[side];
        const double blur = across->line_error;
        const uint32_t one = fh_grid_cell_near(across, (double)box->min[across->mesh_axis] - blur);
        const uint32_t other =
            fh_grid_cell_near(across, (double)box->max[across->mesh_axis] + blur);
        cells.first[side] = one < other ? one : other;
        cells.end[side] = (one < other ? other : one) + 1;
    }
    return cells;
}

/* Rare, and so not inlined. */
static FH_NOINLINE bool fh_climb_from_corner(const fh_descent *given, const float *corner) {
    fh_descent d = *given;
    d.by_distance = false;
    return fh_climb_grid(d, (fh_dvec){corner[0], corner[1], corner[2]});
}

/* query starts with an fh_bounds. False if the visitor ended the search. */
FH_INLINE bool fh_search_box_into(const fh_mesh *mesh, fh_couple_visitor *visit, fh_quad_room *room,
                                  void *query) {
    const fh_bounds *box = query;
    const fh_descent d = {
        .mesh = mesh, .query = query, .test = fh_node_in_bounds, .visit = visit, .room = room};
    if (mesh->kind == FH_MESH_SOUP) {
        return fh_descend_in_batches(d);
    }
    const fh_grid_rectangle cells = fh_cells_in_box(&mesh->as.grid, box);
    if ((cells.end[0] - cells.first[0]) * (cells.end[1] - cells.first[1]) > FH_FEW_CELLS) {
        const fh_descent copy = d; /* lets d itself stay a constant */
        return fh_climb_from_corner(&copy, box->min);
    }
    for (uint32_t row = cells.first[1]; row < cells.end[1]; row++) {
        for (uint32_t column = cells.first[0]; column < cells.end[0]; column++) {
            if (!fh_visit_cell(d, column, row)) {
                return false;
            }
        }
    }
    return true;
}

/* The same for a visitor that keeps no pointer to a pair. */
FH_INLINE bool fh_search_box(const fh_mesh *mesh, fh_couple_visitor *visit, void *query) {
    return fh_search_box_into(mesh, visit, NULL, query);
}

#endif
