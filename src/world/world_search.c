/* Finding the colliders in a box or along a cast, in both of the broad phase's R-trees. */
#include "world/world.h"

/* Sets the slabs of a shape, which may be NULL, and returns true if it is oblique among the
 * colliders of the main tree. Grids are few and wide, so the shape's bounds do for theirs. */
FH_INLINE bool is_oblique_in_world(const fh_world *world, const fh_swept_shape *shape,
                                   fh_oblique_slabs *slabs) {
    if (shape == NULL) {
        return false;
    }
    const fh_bounds bounds = fh_rtree_bounds(&world->broad_phase.trees[FH_MAIN_TREE]);
    return fh_set_oblique_slabs(slabs, shape, 1.0, &bounds, world->used_slots);
}

/* ---- The colliders in a box ---- */

typedef struct world_box_search {
    const fh_world *world;
    const fh_filter *filter;
    const fh_bounds *bounds;
    fh_collider_visitor *visit;
    void *context;
} world_box_search;

static bool visit_proxy(void *context, uint32_t proxy) {
    const world_box_search *search = context;
    const fh_collider_data *collider = fh_collider_in_slot(search->world, proxy);
    return !fh_filter_sees(search->filter, collider) || search->visit(search->context, collider);
}

/* A fat AABB depends on how its collider has moved, so the collider's own bounds decide. */
static bool visit_collider_in_box(void *context, uint32_t proxy) {
    const world_box_search *search = context;
    const fh_collider_data *collider = fh_collider_in_slot(search->world, proxy);
    return !fh_collider_touches_bounds(collider, search->bounds) || visit_proxy(context, proxy);
}

FH_INLINE bool search_world_box(world_box_search search, const fh_swept_shape *shape,
                                bool (*visit)(void *, uint32_t)) {
    const fh_world *world = search.world;
    for (uint32_t i = 0; world != NULL && i < FH_TREE_COUNT; i++) {
        const fh_rtree *tree = &world->broad_phase.trees[i];
        if (fh_rtree_is_empty(tree)) {
            continue;
        }
        fh_oblique_slabs slabs;
        const bool goes_on =
            i == FH_MAIN_TREE && is_oblique_in_world(world, shape, &slabs)
                ? FH_DISPATCH(fh_rtree_cast_oblique)(tree, &slabs, visit, &search)
                : FH_DISPATCH(fh_rtree_overlap)(tree, search.bounds, visit, &search);
        if (!goes_on) {
            return false;
        }
    }
    return true;
}

bool fh_world_search(const fh_world *world, const fh_bounds *bounds, const fh_filter *filter,
                     fh_collider_visitor *visit, void *context) {
    return search_world_box((world_box_search){world, filter, bounds, visit, context}, NULL,
                            visit_collider_in_box);
}

bool fh_world_search_shape(const fh_world *world, const fh_bounds *bounds,
                           const fh_swept_shape *shape, const fh_filter *filter,
                           fh_collider_visitor *visit, void *context) {
    return search_world_box((world_box_search){world, filter, bounds, visit, context}, shape,
                            visit_collider_in_box);
}

bool fh_world_search_proxies(const fh_world *world, const fh_bounds *bounds,
                             const fh_filter *filter, fh_collider_visitor *visit, void *context) {
    return search_world_box((world_box_search){world, filter, bounds, visit, context}, NULL,
                            visit_proxy);
}

/* ---- The colliders along a cast ---- */

/* Far more than the rounding of a slab test, as a part of the distances that it spans. */
#define SLAB_TEST_ERROR 0x1p-20

/* Stands in for a component of 0. Over any distance that is a float it adds less than FLT_MIN. */
#define LEAST_SLAB_SLOPE 0x1p-300

typedef struct world_grid_cast {
    const fh_world *world;
    const fh_rtree_sweep *sweep;
    fh_proxy_visitor *visit;
    void *context;
} world_grid_cast;

/* The slab test, which may let a near miss pass but never rules out a hit. */
static bool sweep_may_touch_bounds(const fh_rtree_sweep *sweep, const fh_bounds *bounds,
                                   double margin) {
    const fh_dcapsule *capsule = &sweep->capsule;
    const fh_aabb box = fh_bounds_to_aabb(*bounds);
    const fh_dvec low = fh_sub(fh_widen(box.min), fh_max3(capsule->a, capsule->b));
    const fh_dvec high = fh_sub(fh_widen(box.max), fh_min3(capsule->a, capsule->b));
    const double size = fh_magnitude(low) + fh_magnitude(high) + capsule->radius;
    const double reach = capsule->radius + margin + SLAB_TEST_ERROR * size + (double)FLT_MIN;
    double enter = 0.0;
    double leave = *sweep->max_distance;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const double along = fh_component(sweep->direction, axis);
        const double inverse = 1.0 / (fabs(along) < LEAST_SLAB_SLOPE ? LEAST_SLAB_SLOPE : along);
        const double to_low = (fh_component(low, axis) - reach) * inverse;
        const double to_high = (fh_component(high, axis) + reach) * inverse;
        enter = fh_max(enter, fh_min(to_low, to_high));
        leave = fh_min(leave, fh_max(to_low, to_high));
    }
    return enter <= leave;
}

/* A grid's proxy says nothing of its heights, so its present bounds are tested here. */
static bool visit_grid_in_reach(void *context, uint32_t proxy) {
    const world_grid_cast *cast = context;
    const fh_collider_data *grid = fh_collider_in_slot(cast->world, proxy);
    const fh_bounds bounds = fh_collider_bounds(grid);
    return !sweep_may_touch_bounds(cast->sweep, &bounds, grid->crack_width) ||
           cast->visit(cast->context, proxy);
}

void fh_world_cast(const fh_world *world, const fh_rtree_sweep *sweep, const fh_swept_shape *shape,
                   fh_proxy_visitor *visit, void *context) {
    const fh_rtree *grids = &world->broad_phase.trees[FH_GRID_TREE];
    const fh_rtree *others = &world->broad_phase.trees[FH_MAIN_TREE];
    world_grid_cast cast = {world, sweep, visit, context};
    const bool goes_on = fh_rtree_is_empty(grids) ||
                         FH_DISPATCH(fh_rtree_cast)(grids, sweep, visit_grid_in_reach, &cast);
    if (!goes_on || fh_rtree_is_empty(others)) {
        return;
    }
    fh_oblique_slabs slabs;
    if (is_oblique_in_world(world, shape, &slabs)) {
        FH_DISPATCH(fh_rtree_cast_oblique)(others, &slabs, visit, context);
    } else {
        FH_DISPATCH(fh_rtree_cast)(others, sweep, visit, context);
    }
}
