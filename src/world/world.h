/* A world is an array of colliders and a broad phase over those that are enabled. This header gives
 * its layout, and the ways to find a collider: by its handle, or by its bounds and a filter.
 *
 * Each collider lives in a slot of the array, and the slot's index is also its proxy in the broad
 * phase. A handle is serial * FH_MAX_COLLIDERS + slot. Serials count from 1 and are never used
 * again, so a stale handle names nothing, and a later collider has a higher handle. */
#ifndef FH_WORLD_WORLD_H
#define FH_WORLD_WORLD_H

#include "world/broad_phase.h"
#include "world/collider.h"
#include "world/id_table.h"

/* ---- Layout ---- */

#define FH_SLOT_BYTES (7 * FH_ALIGNMENT)

typedef union fh_slot {
    fh_collider_data collider;
    struct {
        fh_collider handle; /* always 0, which no collider has */
        uint32_t next;      /* the next vacant slot, or FH_NO_SLOT */
    } vacant;
    char padding[FH_SLOT_BYTES];
} fh_slot;

_Static_assert(sizeof(fh_slot) == FH_SLOT_BYTES, "a collider fits its slot of whole cache lines");
_Static_assert(offsetof(fh_collider_data, handle) == 0, "a vacant slot's 0 reads as its handle");

struct fh_world {
    fh_slot *slots; /* as many as the broad phase's capacity */
    fh_up up;
    fh_broad_phase broad_phase;
    uint32_t used_slots;   /* how many have ever held a collider */
    uint32_t first_vacant; /* of those that hold none now, or FH_NO_SLOT */
    uint64_t last_serial;
    uint64_t motion_serial;    /* counts moves and teleports */
    uint64_t last_move_serial; /* the latest of those that was a move */
    uint32_t identity;         /* by which a character tells this world from another */
    fh_id_entry *id_table;     /* as many entries as slots */
    fh_heap heap;
};

FH_INLINE uint32_t fh_slot_of_handle(fh_collider handle) {
    return (uint32_t)(handle % FH_MAX_COLLIDERS);
}

FH_INLINE const fh_collider_data *fh_collider_in_slot(const fh_world *world, uint32_t slot) {
    FH_ASSERT(slot < world->used_slots);
    return &world->slots[slot].collider;
}

/* Starts to fetch what queries read of a collider. */
FH_INLINE void fh_prefetch_collider(const fh_world *world, uint32_t slot) {
    const char *bytes = (const char *)fh_collider_in_slot(world, slot);
    for (size_t offset = 0; offset < offsetof(fh_collider_data, pose); offset += FH_ALIGNMENT) {
        fh_prefetch(bytes + offset);
    }
}

/* ---- Finding colliders. The world and the filter may be NULL. ---- */

/* The collider that a handle names, enabled or not, or NULL. It is valid until the world
 * changes. */
const fh_collider_data *fh_lookup_collider(const fh_world *world, fh_collider handle);

/* A sensor is seen only by a filter that asks for one of its layers. */
FH_INLINE bool fh_filter_sees(const fh_filter *filter, const fh_collider_data *collider) {
    if (filter == NULL) {
        return collider->enabled && !collider->sensor;
    }
    const bool wanted = filter->only_layers == 0 ? !collider->sensor
                                                 : (collider->layers & filter->only_layers) != 0;
    return wanted && collider->enabled && (collider->layers & filter->skip_layers) == 0 &&
           collider->handle != filter->skip &&
           (filter->skip_group == 0 || collider->group != filter->skip_group) &&
           !(filter->skip_one_way && collider->one_way);
}

/* fh_collider_precedes, for two handles that name colliders of the world. */
FH_INLINE bool fh_handle_precedes(const fh_world *world, fh_collider a, fh_collider b) {
    return fh_collider_precedes(fh_collider_in_slot(world, fh_slot_of_handle(a)),
                                fh_collider_in_slot(world, fh_slot_of_handle(b)));
}

/* The same, for the lists of geometry/hit.h. */
fh_collider_order fh_world_order(const fh_world *world);

/* Keeps the first of any number of colliders, in the order of adding, in the caller's array. */
typedef struct fh_handle_list {
    const fh_world *world;
    fh_collider *handles;
    size_t capacity;
    size_t count; /* of all that were added, kept or not */
} fh_handle_list;

/* An empty list in the caller's array, which may be NULL. */
FH_INLINE fh_handle_list fh_handle_list_in(const fh_world *world, fh_collider *handles,
                                           size_t capacity) {
    return (fh_handle_list){world, handles, handles == NULL ? 0 : capacity, 0};
}

void fh_handle_list_add(fh_handle_list *list, fh_collider handle);

/* Sorts the handles that were kept, and returns how many were added. */
size_t fh_handle_list_finish(fh_handle_list *list);

/* A visitor returns false to stop the search, which then returns false too. */
typedef bool fh_collider_visitor(void *context, const fh_collider_data *collider);

/* Visits each collider that the filter sees and whose bounds touch the given ones, in no fixed
 * order. Which they are depends only on the colliders as they are now, and not on their past. */
bool fh_world_search(const fh_world *world, const fh_bounds *bounds, const fh_filter *filter,
                     fh_collider_visitor *visit, void *context);

/* The same for the bounds of a resting shape. If that is not NULL and is oblique, colliders
 * that it does not come near may be left out. */
bool fh_world_search_shape(const fh_world *world, const fh_bounds *bounds,
                           const fh_swept_shape *shape, const fh_filter *filter,
                           fh_collider_visitor *visit, void *context);

/* The same for each collider that may have touched the bounds at any time in its kept moves. This
 * also visits others, and which those are does depend on the past, so the visitor must test each.
 */
bool fh_world_search_proxies(const fh_world *world, const fh_bounds *bounds,
                             const fh_filter *filter, fh_collider_visitor *visit, void *context);

/* Visits at least the proxy of each collider that the sweep touches, the nearer ones first as a
 * rule. The world is not NULL. Unless shape is, it says more closely what moves. */
void fh_world_cast(const fh_world *world, const fh_rtree_sweep *sweep, const fh_swept_shape *shape,
                   fh_proxy_visitor *visit, void *context);

/* ---- Ground ---- */

/* False for a NaN, and for a ray that is further out than any collider can be. */
FH_INLINE bool fh_ray_is_in_world(const fh_world_vertical_ray *ray) {
    return fabsf(ray->x) <= FH_BROAD_PHASE_LIMIT && fabsf(ray->z) <= FH_BROAD_PHASE_LIMIT;
}

/* fh_world_heights, for a batch that has been opened. */
FH_DECLARE_KERNEL(size_t, fh_world_batch_heights, const fh_world *world, const fh_filter *filter,
                  const fh_point_batch *batch);

/* ---- Changing colliders ---- */

/* As fh_lookup_collider. */
fh_collider_data *fh_collider_to_change(fh_world *world, fh_collider handle);

/* ---- Proxies (proxy.c) ---- */

/* Bounds that hold a collider, as it is now, all through its moves from the given one on. */
fh_bounds fh_travel_bounds(const fh_world *world, const fh_collider_data *collider,
                           uint32_t first_move);

void fh_insert_proxy(fh_world *world, const fh_collider_data *collider);

/* Tells the broad phase that a collider's bounds, which were former, or its moves have changed. */
void fh_update_proxy(fh_world *world, const fh_collider_data *collider, const fh_bounds *former);

#endif
