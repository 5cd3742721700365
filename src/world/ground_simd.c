/* The ground under one point. */
#include "world/ground.h"

#include "base/lanes.h"

/* All levels are probed first, so that the props' bucket arrives while a tile is searched. */
FH_INLINE void search_columns(const fh_world *world, const fh_filter *filter,
                              fh_ground_search *search) {
    const fh_columns *columns = &world->index.columns;
    const uint32_t count = columns->level_count;
    const fh_steps place = fh_steps_at(columns, search->drop.x, search->drop.z);
    fh_probe probes[FH_COLUMN_LEVELS];
    for (uint32_t i = 0; i < count; i++) {
        probes[i] = fh_probe_at(columns, place, columns->levels[i]);
    }
    for (uint32_t i = 0; i < count; i++) {
        const fh_bucket *bucket = probes[i].bucket;
        uint32_t lanes = fh_bytes_within(bucket->areas, probes[i].area);
        if (fh_is_crowded(lanes)) {
            fh_ground_from_tree(world, filter, search);
            return;
        }
        for (; lanes != 0; lanes &= lanes - 1) {
            fh_try_ground(search, filter, fh_placed_in(world, bucket->items[fh_lowest_bit(lanes)]));
        }
    }
}

FH_INLINE void report(const fh_ground_search *search, float distance, fh_hit *hit) {
    const fh_placed_floor *found = &search->floors[search->best];
    const fh_drop *drop = &search->drop;
    const fh_vec3 normal = fh_narrow_unit(found->floor.normal);
    hit->point = drop->up == FH_UP_Z ? (fh_vec3){drop->x, drop->z, search->height}
                                     : (fh_vec3){drop->x, search->height, drop->z};
    hit->normal = normal;
    hit->face_normal = normal;
    hit->distance = distance;
    hit->u = fh_narrow_fraction(found->floor.u);
    hit->v = fh_narrow_fraction(found->floor.v);
    hit->triangle = found->floor.triangle;
    hit->material = found->floor.material;
    hit->started_inside = found->inside;
    hit->collider = search->collider;
}

bool FH_KERNEL(fh_world_ground)(const fh_world *world, fh_vec3 point, float max_distance,
                                const fh_filter *filter, fh_hit *hit) {
    fh_ground_search search;
    if (!fh_begin_ground(&search, point, world->up)) {
        return false;
    }
    search_columns(world, filter, &search);
    const double drop = (double)search.drop.top - (double)search.height;
    const float distance = fh_narrow(fh_min(drop, FLT_MAX));
    if (search.collider == 0 || !(distance <= max_distance)) {
        return false;
    }
    if (hit != NULL) {
        report(&search, distance, hit);
    }
    return true;
}
