/* The bounds under which a collider stands in the broad phase. They hold it all through its kept
 * moves. A grid may be edited without the world's knowing, so its bounds also hold whatever an edit
 * may make of it. */
#include "world/motion.h"
#include "world/world.h"

/* ---- Grids ---- */

/* A turn from one upright pose to another is about the up axis. */
static bool grid_stays_upright(const fh_world *world, const fh_collider_data *grid,
                               uint32_t first_move) {
    bool upright = grid->is_up_aligned;
    for (uint32_t i = first_move; upright && grid->has_moves && i < grid->history->count; i++) {
        const fh_move *move = &grid->history->moves[i];
        if (move->angle > 0.0f) {
            const fh_transform from = fh_collider_transform_at(grid, move->from);
            const fh_dvec own_up = from.axes[fh_up_axis(grid->mesh_up)];
            upright = fh_component(own_up, fh_up_axis(world->up)) == 1.0;
        }
    }
    return upright;
}

/* Bounds over the moves from the given one on, which no edit changes. Those of a tilted grid of
 * floats are about as wide as they are tall, so nearly every search tests its present bounds. */
static fh_bounds editable_bounds_over_moves(const fh_world *world, const fh_collider_data *grid,
                                            uint32_t first_move) {
    if (!grid_stays_upright(world, grid, first_move)) {
        const fh_bounds local = fh_mesh_editable_bounds(grid->shape.mesh);
        const fh_bounds placed = fh_bounds_to_world(&grid->transform, &local);
        return fh_bounds_over_moves(world, grid, placed, first_move);
    }

    /* Only the footprint is swept, or the great height would count towards the width. */
    const uint32_t up = fh_up_axis(world->up);
    fh_bounds bounds = grid->bounds;
    bounds.min[up] = bounds.max[up] = (float)fh_component(grid->transform.position, up);
    bounds = fh_bounds_over_moves(world, grid, bounds, first_move);
    bounds.min[up] = -FLT_MAX;
    bounds.max[up] = FLT_MAX;
    return bounds;
}

/* What is cut off a grid's bounds here is only slack. It lies outside the proxy, where the past of
 * the broad phase would decide whether a search finds the grid. */
fh_bounds fh_travel_bounds(const fh_world *world, const fh_collider_data *collider,
                           uint32_t first_move) {
    const fh_bounds bounds =
        fh_bounds_over_moves(world, collider, fh_collider_bounds(collider), first_move);
    return collider->is_grid ? fh_bounds_intersect(
                                   bounds, editable_bounds_over_moves(world, collider, first_move))
                             : bounds;
}

/* ---- Any collider ---- */

/* A turn, a body's ride or an edit can take a shape past the limit of coordinates. No query goes
 * there. The bounds also hold the near misses that close a crack. */
static fh_bounds proxy_bounds(const fh_world *world, const fh_collider_data *collider) {
    const float limit = FH_MAX_COORDINATE * (1.0f + 8.0f * FLT_EPSILON);
    fh_bounds bounds = collider->is_grid
                           ? editable_bounds_over_moves(world, collider, 0)
                           : fh_bounds_over_moves(world, collider, collider->bounds, 0);
    glm_vec3_subs(bounds.min, collider->crack_width, bounds.min);
    glm_vec3_adds(bounds.max, collider->crack_width, bounds.max);
    glm_vec3_clamp(bounds.min, -limit, limit);
    glm_vec3_clamp(bounds.max, -limit, limit);
    return bounds;
}

static fh_tree_index tree_of_collider(const fh_collider_data *collider) {
    return collider->is_grid ? FH_GRID_TREE : FH_MAIN_TREE;
}

void fh_insert_proxy(fh_world *world, const fh_collider_data *collider) {
    const fh_bounds bounds = proxy_bounds(world, collider);
    fh_broad_phase_insert(&world->broad_phase, fh_slot_of_handle(collider->handle),
                          tree_of_collider(collider), &bounds, collider->layers, collider->sensor);
}

void fh_update_proxy(fh_world *world, const fh_collider_data *collider, const fh_bounds *former) {
    if (collider->enabled) {
        const fh_bounds bounds = proxy_bounds(world, collider);
        const float *now = collider->bounds.min;
        const float displacement[3] = {now[0] - former->min[0], now[1] - former->min[1],
                                       now[2] - former->min[2]};
        fh_broad_phase_move(&world->broad_phase, fh_slot_of_handle(collider->handle),
                            tree_of_collider(collider), &bounds, displacement);
    }
}
