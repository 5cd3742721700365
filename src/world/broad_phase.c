/* Keeping the tree and the columns in step as colliders come, go and move. */
#include "world/broad_phase.h"

#include "geometry/transform.h"

/* A moved item's reach is wider on every side by this part of its size, and reaches ahead for this
 * many more such moves, though never by more than its size. */
#define SLACK 0.125f
#define MOVES_AHEAD 8.0f

/* A reach that is this many times its item's size was made for a larger shape. */
#define LOOSEST 4.0f

/* The columns are built again when the cells that would suit differ by more than this factor. */
#define STALE_CELLS 1.3

/* With one listing left out for this many items, under 1% of their area is left to the tree. */
#define ITEMS_PER_LEFT_OUT 32u

fh_broad_phase fh_broad_phase_start(fh_up up) {
    return (fh_broad_phase){.columns = {.side_axis = fh_side_axis(up), .steps_per_unit = 1.0}};
}

/* Reviews come a fixed share of the capacity apart, so their cost an insert is constant. */
static void review_columns(fh_broad_phase *index, bool must_build) {
    fh_spatial_hash *columns = &index->columns;
    const double steps = fh_spatial_hash_choose_steps(columns, index->reaches, index->items_seen);
    if (must_build || steps > STALE_CELLS * columns->steps_per_unit ||
        STALE_CELLS * steps < columns->steps_per_unit) {
        columns->steps_per_unit = steps;
        fh_spatial_hash_build(columns, index->reaches, index->items_seen);
    }
    index->inserts_to_review = index->capacity / 4;
}

/* The columns start in half of their buckets, which is enough for scattered items and spares the
 * cache. Items that abut soon need the rest. */
static void spread_if_cramped(fh_broad_phase *index) {
    fh_spatial_hash *columns = &index->columns;
    if (columns->left_out > index->items_seen / ITEMS_PER_LEFT_OUT &&
        columns->bucket_count < fh_buckets_for(index->capacity)) {
        columns->bucket_count = fh_buckets_for(index->capacity);
        fh_spatial_hash_build(columns, index->reaches, index->items_seen);
    }
}

void fh_broad_phase_release(const fh_broad_phase *index, fh_heap *heap) {
    fh_release(heap, index->tree.nodes, fh_rtree_nodes_for(index->capacity), sizeof(fh_rtree_node));
    fh_release(heap, index->tree.leaves, index->capacity, sizeof(uint32_t));
    fh_release(heap, index->columns.buckets, fh_buckets_for(index->capacity), sizeof(fh_bucket));
    fh_release(heap, index->reaches, index->capacity, sizeof(fh_bounds));
}

static bool allocate_arrays(fh_broad_phase *index, fh_heap *heap, fh_error *error) {
    const uint32_t capacity = index->capacity;
    index->tree.nodes =
        fh_allocate(heap, fh_rtree_nodes_for(capacity), sizeof(fh_rtree_node), error);
    index->tree.leaves = fh_allocate(heap, capacity, sizeof(uint32_t), error);
    index->columns.buckets = fh_allocate(heap, fh_buckets_for(capacity), sizeof(fh_bucket), error);
    index->reaches = fh_allocate(heap, capacity, sizeof(fh_bounds), error);
    return index->tree.nodes != NULL && index->tree.leaves != NULL &&
           index->columns.buckets != NULL && index->reaches != NULL;
}

bool fh_broad_phase_grow(fh_broad_phase *index, uint32_t capacity, fh_heap *heap, fh_error *error) {
    fh_broad_phase grown = *index;
    grown.capacity = capacity;
    if (!allocate_arrays(&grown, heap, error)) {
        fh_broad_phase_release(&grown, heap);
        return false;
    }
    if (index->capacity == 0) {
        fh_rtree_clear(&grown.tree);
    } else {
        memcpy(grown.tree.nodes, index->tree.nodes, index->tree.used * sizeof(fh_rtree_node));
        memcpy(grown.tree.leaves, index->tree.leaves, index->items_seen * sizeof(uint32_t));
        memcpy(grown.reaches, index->reaches, index->items_seen * sizeof(fh_bounds));
    }
    fh_broad_phase_release(index, heap);
    *index = grown;
    index->columns.bucket_count = fh_buckets_for(capacity) / 2;
    review_columns(index, true);
    return true;
}

static void list(fh_broad_phase *index, uint32_t item, const fh_bounds *reach) {
    index->reaches[item] = *reach;
    fh_rtree_insert(&index->tree, item, reach);
    fh_spatial_hash_insert(&index->columns, item, reach);
}

void fh_broad_phase_insert(fh_broad_phase *index, uint32_t item, const fh_bounds *bounds) {
    index->items_seen += item == index->items_seen;
    list(index, item, bounds);
    if (--index->inserts_to_review == 0) {
        review_columns(index, false);
    }
    spread_if_cramped(index);
}

void fh_broad_phase_remove(fh_broad_phase *index, uint32_t item) {
    fh_rtree_remove(&index->tree, item);
    fh_spatial_hash_remove(&index->columns, item, &index->reaches[item]);
    index->reaches[item] = fh_bounds_empty();
}

static float longest_side(const fh_bounds *box) {
    return glm_max(glm_max(box->max[0] - box->min[0], box->max[1] - box->min[1]),
                   box->max[2] - box->min[2]);
}

/* A jump of more than the item's size is a teleport, which says nothing of any move to come. */
static fh_bounds reach_after(const fh_bounds *from, const fh_bounds *to) {
    const float size = longest_side(to);
    fh_bounds reach;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const float moved = to->min[axis] - from->min[axis];
        if (fabsf(moved) > size) {
            return *to;
        }
        const float ahead = glm_clamp(MOVES_AHEAD * moved, -size, size);
        reach.min[axis] = to->min[axis] - SLACK * size + glm_min(ahead, 0.0f);
        reach.max[axis] = to->max[axis] + SLACK * size + glm_max(ahead, 0.0f);
    }
    return reach;
}

static bool holds(const fh_bounds *outer, const fh_bounds *inner) {
    return outer->min[0] <= inner->min[0] && outer->min[1] <= inner->min[1] &&
           outer->min[2] <= inner->min[2] && outer->max[0] >= inner->max[0] &&
           outer->max[1] >= inner->max[1] && outer->max[2] >= inner->max[2];
}

void fh_broad_phase_move(fh_broad_phase *index, uint32_t item, const fh_bounds *from,
                         const fh_bounds *to) {
    const fh_bounds *reach = &index->reaches[item];
    const bool has_shrunk = longest_side(reach) > LOOSEST * longest_side(to);
    if (!holds(reach, to) || has_shrunk) {
        const fh_bounds wider = reach_after(from, to);
        fh_broad_phase_remove(index, item);
        list(index, item, &wider);
    }
}
