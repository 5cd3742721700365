/* The ground under one point. */
#include "world/ground.h"

#include "base/lanes.h"

#define NO_SLOT FH_MAX_COLLIDERS

/* The slot of the one collider that stands over a point, or NO_SLOT if there are more or none. */
FH_INLINE uint32_t only_slot_over(const fh_columns *columns, const fh_drop *drop) {
    const fh_steps place = fh_steps_at(columns, drop->x, drop->z);
    uint32_t slot = NO_SLOT;
    for (uint32_t i = 0; i < columns->level_count; i++) {
        const fh_probe probe = fh_probe_at(columns, place, columns->levels[i]);
        const uint32_t lanes = fh_bytes_within(probe.bucket->areas, probe.area);
        if (lanes != 0) {
            if (slot != NO_SLOT || (lanes & (lanes - 1)) != 0 || fh_is_crowded(lanes)) {
                return NO_SLOT;
            }
            slot = probe.bucket->items[fh_lowest_bit(lanes)];
        }
    }
    return slot;
}

/* Is the collider a tile that is only moved sideways, to where the point is still a float? Its
 * mesh's own ground query then gives the very bits that the placed one would, and sooner. */
FH_INLINE bool is_plain_tile(const fh_placed *placed, const fh_drop *drop, fh_drop *local) {
    const fh_dvec position = placed->frame.position;
    const double x = (double)drop->x - position.x;
    const double z = (double)drop->z - (drop->up == FH_UP_Z ? position.y : position.z);
    *local = (fh_drop){fh_narrow(x), fh_narrow(z), drop->top, drop->up};
    return placed->shifted && placed->upright && drop->top <= FLT_MAX && placed->material == 0 &&
           fh_height_of(position, drop->up) == 0.0 && (double)local->x == x &&
           (double)local->z == z;
}

FH_INLINE bool ground_of_tile(const fh_placed *placed, const fh_drop *drop, const fh_drop *local,
                              float max_distance, fh_hit *hit) {
    const fh_mesh *mesh = placed->shape.mesh;
    const fh_vec3 point = drop->up == FH_UP_Z ? (fh_vec3){local->x, local->z, local->top}
                                              : (fh_vec3){local->x, local->top, local->z};
    if (!mesh->kernels.ground(mesh, point, max_distance, hit)) {
        return false;
    }
    if (hit != NULL) {
        hit->point.x = drop->x;
        *(drop->up == FH_UP_Z ? &hit->point.y : &hit->point.z) = drop->z;
        hit->collider = placed->handle;
    }
    return true;
}

FH_INLINE void search_columns(const fh_world *world, const fh_filter *filter,
                              fh_ground_search *search) {
    const fh_columns *columns = &world->index.columns;
    const fh_steps place = fh_steps_at(columns, search->drop.x, search->drop.z);
    for (uint32_t i = 0; i < columns->level_count; i++) {
        const fh_probe probe = fh_probe_at(columns, place, columns->levels[i]);
        uint32_t lanes = fh_bytes_within(probe.bucket->areas, probe.area);
        if (fh_is_crowded(lanes)) {
            fh_ground_from_tree(world, filter, search);
            return;
        }
        for (; lanes != 0; lanes &= lanes - 1) {
            const uint32_t slot = probe.bucket->items[fh_lowest_bit(lanes)];
            fh_try_ground(search, filter, fh_placed_in(world, slot));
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

static FH_NOINLINE bool ground_of_all(const fh_world *world, fh_vec3 point, float max_distance,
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

/* Most points of a level stand over one tile and nothing else. */
bool FH_KERNEL(fh_world_ground)(const fh_world *world, fh_vec3 point, float max_distance,
                                const fh_filter *filter, fh_hit *hit) {
    const fh_drop drop = fh_drop_from(point, world->up);
    if (!fh_may_have_ground(&drop)) {
        return false;
    }
    const uint32_t slot = only_slot_over(&world->index.columns, &drop);
    fh_drop local;
    if (slot == NO_SLOT || !is_plain_tile(fh_placed_in(world, slot), &drop, &local)) {
        return ground_of_all(world, point, max_distance, filter, hit);
    }
    const fh_placed *tile = fh_placed_in(world, slot);
    return fh_filter_sees(filter, tile) && ground_of_tile(tile, &drop, &local, max_distance, hit);
}
