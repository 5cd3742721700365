/* The ground under one point: the highest of the floors that the colliders over it offer. */
#include "world/ground.h"

FH_INLINE float best_height(const fh_ground_search *search) {
    const fh_vec3 *point = &search->hit->point;
    return search->found ? (search->world->up == FH_UP_Z ? point->z : point->y) : FH_NO_HEIGHT;
}

/* Does a box touch the drop's line, between its top and a height? */
FH_INLINE bool touches_drop(const fh_bounds *box, const fh_world_vertical_ray *drop, float height) {
    const uint32_t up = fh_up_axis(drop->up);
    const uint32_t side = fh_side_axis(drop->up);
    return box->min[0] <= drop->x && drop->x <= box->max[0] && box->min[side] <= drop->z &&
           drop->z <= box->max[side] && box->min[up] <= drop->top && height <= box->max[up];
}

FH_INLINE bool are_equal(fh_f4 a, fh_f4 b) {
    return (fh_f4_less_equal(a, b) & fh_f4_less_equal(b, a)) == 0xfu;
}

/* Is the collider a tile that is only moved sideways, to where the point is still a float? Then it
 * is as good as a plain one. A difference is exact if it gives back both of its terms. */
FH_INLINE bool move_into_tile(const fh_collider_data *placed, fh_up up, fh_vec3 point,
                              fh_vec3 *local) {
    const fh_vec3 by = placed->pose.position;
    if (!placed->is_translated_only || !placed->is_up_aligned || placed->material != 0 ||
        (up == FH_UP_Z ? by.z : by.y) != 0.0f) {
        return false;
    }
    const fh_f4 given = fh_f4_set(point.x, point.y, point.z, 0.0f);
    const fh_f4 shift = fh_f4_set(by.x, by.y, by.z, 0.0f);
    const fh_f4 moved = fh_f4_sub(given, shift);
    float parts[4];
    fh_f4_store(parts, moved);
    memcpy(local, parts, sizeof *local);
    return are_equal(fh_f4_add(moved, shift), given) && are_equal(fh_f4_sub(given, moved), shift);
}

FH_INLINE void try_placed(fh_ground_search *search, const fh_collider_data *placed,
                          const fh_world_vertical_ray *drop) {
    fh_placed_floor found;
    if (!touches_drop(&placed->bounds, drop, best_height(search)) ||
        !fh_placed_floor_under(placed, drop, &found)) {
        return;
    }
    const float height = found.floor.height;
    const float best = best_height(search);
    float distance = 0.0f;
    if ((height > best || (height == best && placed->handle < search->hit->collider)) &&
        fh_is_within_distance(drop->top, height, search->max_distance, &distance)) {
        fh_write_ground_hit(search->point, fh_up_axis(drop->up), &found.floor, distance,
                            search->hit);
        search->hit->started_inside = found.inside;
        search->hit->collider = placed->handle;
        search->found = true;
    }
}

void fh_try_floor(fh_ground_search *search, const fh_collider_data *placed) {
    const fh_world_vertical_ray drop = fh_drop_from(search->point, search->world->up);
    fh_vec3 local;
    if (search->found || !move_into_tile(placed, drop.up, search->point, &local)) {
        try_placed(search, placed, &drop);
    } else if (fh_try_tile(search, placed, local)) {
        search->hit->point.x = drop.x;
        *(drop.up == FH_UP_Z ? &search->hit->point.y : &search->hit->point.z) = drop.z;
    }
}

/* A cast down the tree, which ends at the best floor so far. */
typedef struct descent {
    fh_ground_search *search;
    double start, max_distance;
} descent;

static bool try_on_descent(void *context, uint32_t item) {
    descent *down = context;
    fh_try_collider(down->search, item);
    down->max_distance = down->start - (double)best_height(down->search);
    return true;
}

/* Starts no higher than the tree's top, since from FLT_MAX all colliders would be equally far. */
void fh_try_tree(fh_ground_search *search) {
    const fh_rtree *tree = &search->world->index.tree;
    const fh_world_vertical_ray drop = fh_drop_from(search->point, search->world->up);
    const double start = fh_min(drop.top, fh_rtree_bounds(tree).max[fh_up_axis(drop.up)]);
    const fh_dvec from = fh_drop_at(&drop, start);
    descent down = {search, start, FLT_MAX};
    const fh_rtree_path path = {{from, from, 0.0}, fh_down(drop.up), &down.max_distance};
    if (fh_is_on_map(&drop) && drop.top >= -FLT_MAX) {
        FH_DISPATCH(fh_rtree_cast)(tree, &path, try_on_descent, &down);
    }
}

bool fh_world_ground(const fh_world *world, fh_vec3 point, float max_distance,
                     const fh_filter *filter, fh_hit *hit) {
    if (world == NULL) {
        return false;
    }
    const fh_world_vertical_ray drop = fh_drop_from(fh_point_from_registers(point), world->up);
    if (FH_UNLIKELY(!fh_is_on_map(&drop))) {
        return false;
    }
    fh_hit unwanted;
    fh_ground_search search = {world, filter, point, max_distance, hit != NULL ? hit : &unwanted,
                               false};
    fh_hash_candidates pile;
    fh_find_pile(&world->index.columns, drop.x, drop.z, &pile);
    fh_prefetch_pile(world, &pile);
    fh_try_pile(&search, &pile);
    return search.found;
}
