/* Finding a world's colliders, for the layers above it. The world may be NULL. */
#ifndef FH_WORLD_WORLD_H
#define FH_WORLD_WORLD_H

#include "world/broad_phase.h"
#include "world/collider.h"

/* The collider that a handle names, enabled or not, or NULL. Valid until the world changes. */
const fh_collider_data *fh_lookup_collider(const fh_world *world, fh_collider collider);

/* filter may be NULL. */
FH_INLINE bool fh_filter_sees(const fh_filter *filter, const fh_collider_data *placed) {
    if (filter == NULL) {
        return placed->enabled && !placed->sensor;
    }
    const bool wanted =
        filter->only_layers == 0 ? !placed->sensor : (placed->layers & filter->only_layers) != 0;
    return wanted && placed->enabled && (placed->layers & filter->skip_layers) == 0 &&
           placed->handle != filter->skip;
}

/* A visitor returns false to stop, and then so does the visit. */
typedef bool fh_collider_visitor(void *context, const fh_collider_data *placed);

/* Each collider that the filter sees and whose bounds touch the box, in no fixed order. Which
 * they are depends only on the colliders as they are now. */
bool fh_world_search(const fh_world *world, const fh_bounds *box, const fh_filter *filter,
                     fh_collider_visitor *visit, void *context);

/* What a world holds. */

/* A collider's slot is also its item in the index. */
typedef union fh_slot {
    fh_collider_data placed;
    struct {
        fh_collider handle; /* 0 */
        uint32_t next;
    } vacant;
    char padding[4 * FH_ALIGNMENT]; /* to whole cache lines */
} fh_slot;

struct fh_world {
    fh_slot *slots; /* as many as the index's capacity */
    fh_up up;
    fh_broad_phase index;
    uint32_t used;   /* slots that ever held a collider */
    uint32_t vacant; /* the first of those that now holds none, or FH_MAX_COLLIDERS */
    uint64_t serial; /* of the last collider added */
    fh_heap heap;
};

/* A handle is serial * FH_MAX_COLLIDERS + slot. Serials count from 1 and are never used again. */
FH_INLINE uint32_t fh_slot_of(fh_collider collider) {
    return (uint32_t)(collider % FH_MAX_COLLIDERS);
}

FH_INLINE const fh_collider_data *fh_collider_in_slot(const fh_world *world, uint32_t slot) {
    return &world->slots[slot].placed;
}

/* Starts to fetch what queries read of a collider. */
FH_INLINE void fh_prefetch_placed(const fh_collider_data *placed) {
    for (size_t offset = 0; offset < offsetof(fh_collider_data, pose); offset += FH_ALIGNMENT) {
        fh_prefetch((const char *)placed + offset);
    }
}

#endif
