/* What a world holds. */
#ifndef FH_WORLD_WORLD_H
#define FH_WORLD_WORLD_H

#include "world/index.h"
#include "world/query.h"

/* A collider's slot is also its item in the index. */
typedef union fh_slot {
    fh_placed placed;
    struct {
        fh_collider handle; /* 0 */
        uint32_t next;
    } vacant;
    char padding[4 * FH_ALIGNMENT]; /* to whole cache lines */
} fh_slot;

struct fh_world {
    fh_slot *slots; /* as many as the index's capacity */
    fh_up up;
    fh_index index;
    uint32_t used;   /* slots that ever held a collider */
    uint32_t vacant; /* the first of those that now holds none, or FH_MAX_COLLIDERS */
    uint64_t serial; /* of the last collider added */
    fh_heap heap;
};

/* A handle is serial * FH_MAX_COLLIDERS + slot. Serials count from 1 and are never used again. */
FH_INLINE uint32_t fh_slot_of(fh_collider collider) {
    return (uint32_t)(collider % FH_MAX_COLLIDERS);
}

FH_INLINE const fh_placed *fh_placed_in(const fh_world *world, uint32_t slot) {
    return &world->slots[slot].placed;
}

/* Starts to fetch what queries read of a collider. */
FH_INLINE void fh_prefetch_placed(const fh_placed *placed) {
    for (size_t offset = 0; offset < offsetof(fh_placed, pose); offset += FH_ALIGNMENT) {
        fh_prefetch((const char *)placed + offset);
    }
}

#endif
