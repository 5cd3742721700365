/* The public height queries, and the search of the tree that stands behind the columns. */
#include "world/ground.h"

/* A cast down the tree, which ends at the best floor so far. */
typedef struct descent {
    const fh_world *world;
    const fh_filter *filter;
    fh_ground_search *search;
    double start, max_distance;
} descent;

static bool try_on_descent(void *context, uint32_t item) {
    descent *down = context;
    fh_try_ground(down->search, down->filter, fh_placed_in(down->world, item));
    down->max_distance = down->start - (double)down->search->height;
    return true;
}

/* Starts no higher than the tree's top, since from FLT_MAX all colliders would be equally far. */
void fh_ground_from_tree(const fh_world *world, const fh_filter *filter, fh_ground_search *search) {
    const fh_tree *tree = &world->index.tree;
    const double start = fh_min(search->drop.top, fh_tree_bounds(tree).max[fh_up_axis(world->up)]);
    const fh_dvec from = fh_drop_at(&search->drop, start);
    descent down = {world, filter, search, start, FLT_MAX};
    const fh_tree_path path = {{from, from, 0.0}, fh_down(world->up), &down.max_distance};
    FH_DISPATCH(fh_tree_cast)(tree, &path, try_on_descent, &down);
}

bool fh_world_ground(const fh_world *world, fh_vec3 point, float max_distance,
                     const fh_filter *filter, fh_hit *hit) {
    return world != NULL && FH_DISPATCH(fh_world_ground)(world, point, max_distance, filter, hit);
}

// NOLINTBEGIN(readability-non-const-parameter): they are written through the batch
size_t fh_world_heights(const fh_world *world, const void *points, size_t count, size_t stride,
                        const fh_filter *filter, float *heights, fh_vec3 *normals,
                        uint16_t *materials) {
    // NOLINTEND(readability-non-const-parameter)
    fh_batch batch = {points, count, stride, heights, normals, materials};
    return fh_open_batch(world, &batch) ? FH_DISPATCH(fh_world_heights)(world, filter, &batch) : 0;
}
