/* The ground under a point: what the queries for one point and for a batch share. */
#ifndef FH_WORLD_GROUND_H
#define FH_WORLD_GROUND_H

#include "mesh/mesh_ground.h"
#include "world/floor.h"
#include "world/pile.h"
#include "world/world.h"

/* False for a NaN, and for a point beyond the reach of any collider. */
FH_INLINE bool fh_is_on_map(const fh_world_vertical_ray *drop) {
    return fabsf(drop->x) <= FH_BROAD_PHASE_LIMIT && fabsf(drop->z) <= FH_BROAD_PHASE_LIMIT;
}

/* The highest floor so far is kept in the hit, which is untouched until there is one. */
typedef struct fh_ground_search {
    const fh_world *world;
    const fh_filter *filter;
    fh_vec3 point;
    float max_distance;
    fh_hit *hit;
    bool found;
} fh_ground_search;

/* A mesh that stands upright as it was built. Its own queries give the very bits that the placed
 * one would, and sooner. */
FH_INLINE bool fh_is_plain_tile(const fh_collider_data *placed) {
    return placed->is_identity && placed->is_up_aligned;
}

/* Keeps a collider's floor if that is within reach and the highest. */
void fh_try_floor(fh_ground_search *search, const fh_collider_data *placed);

/* Tries every collider, for a point that the columns cannot answer. */
void fh_try_tree(fh_ground_search *search);

/* For a search that has found nothing yet: the mesh writes the hit itself, in its own frame. */
FH_INLINE bool fh_try_tile(fh_ground_search *search, const fh_collider_data *placed,
                           fh_vec3 local) {
    const fh_mesh *mesh = placed->shape.mesh;
    if (!fh_mesh_ground_direct(mesh, local, search->max_distance, search->hit)) {
        return false;
    }
    search->hit->collider = placed->handle;
    search->found = true;
    return true;
}

FH_INLINE void fh_try_collider(fh_ground_search *search, uint32_t slot) {
    const fh_collider_data *placed = fh_collider_in_slot(search->world, slot);
    if (FH_UNLIKELY(!fh_filter_sees(search->filter, placed))) {
        return;
    }
    if (FH_UNLIKELY(search->found || !fh_is_plain_tile(placed))) {
        fh_try_floor(search, placed);
        return;
    }
    fh_try_tile(search, placed, search->point);
}

/* The last of a pile is its smallest collider, and so the least likely to be in the cache. */
FH_INLINE void fh_prefetch_pile(const fh_world *world, const fh_hash_candidates *pile) {
    if (fh_pile_has_items(pile)) {
        fh_prefetch_placed(fh_collider_in_slot(world, pile->items[pile->count - 1]));
    }
}

/* The first is tried before any branch asks if there are more, so that a wrong guess at that does
 * not undo its work. */
FH_INLINE void fh_try_pile(fh_ground_search *search, const fh_hash_candidates *pile) {
    if (FH_UNLIKELY(!fh_pile_has_items(pile))) {
        if (pile->count == FH_PILE_UNKNOWN) {
            fh_try_tree(search);
        }
        return;
    }
    fh_try_collider(search, pile->items[0]);
    for (uint32_t i = 1; FH_UNLIKELY(i < pile->count); i++) {
        fh_try_collider(search, pile->items[i]);
    }
}

#endif
