/* Finding a collider by its id, in the table that id_table.h describes. */
#include "world/id_table.h"

#include "world/world.h"

/* Games count their ids, or pack coordinates into them, so every bit is mixed into the high ones,
 * by the rounds of SplitMix64. Those are then scaled to the capacity, which may be any number. */
static fh_id_entry *bucket_of_id(const fh_world *world, uint64_t id) {
    uint64_t hash = (id ^ id >> 30) * UINT64_C(0xbf58476d1ce4e5b9);
    hash = (hash ^ hash >> 27) * UINT64_C(0x94d049bb133111eb);
    return &world->id_table[(hash >> 32) * world->broad_phase.capacity >> 32];
}

/* The link that holds the slot with this id, or else the FH_NO_SLOT that ends its chain. */
static uint32_t *link_to_id(const fh_world *world, uint64_t id) {
    uint32_t *link = &bucket_of_id(world, id)->first_in_bucket;
    while (*link != FH_NO_SLOT && fh_collider_in_slot(world, *link)->id != id) {
        link = &world->id_table[*link].next_after_slot;
    }
    return link;
}

void fh_id_table_insert(fh_world *world, const fh_collider_data *collider) {
    if (collider->id != 0) {
        const uint32_t slot = fh_slot_of_handle(collider->handle);
        uint32_t *link = link_to_id(world, collider->id);
        FH_ASSERT(*link == FH_NO_SLOT);
        *link = slot;
        world->id_table[slot].next_after_slot = FH_NO_SLOT;
    }
}

void fh_id_table_remove(fh_world *world, const fh_collider_data *collider) {
    if (collider->id != 0) {
        uint32_t *link = link_to_id(world, collider->id);
        FH_ASSERT(*link == fh_slot_of_handle(collider->handle));
        *link = world->id_table[*link].next_after_slot;
    }
}

void fh_id_table_rebuild(fh_world *world) {
    for (uint32_t i = 0; i < world->broad_phase.capacity; i++) {
        world->id_table[i] = (fh_id_entry){FH_NO_SLOT, FH_NO_SLOT};
    }
    for (uint32_t slot = 0; slot < world->used_slots; slot++) {
        const fh_collider_data *collider = fh_collider_in_slot(world, slot);
        if (collider->handle != 0) {
            fh_id_table_insert(world, collider);
        }
    }
}

fh_collider fh_world_find(const fh_world *world, uint64_t id) {
    const uint32_t slot = world == NULL || id == 0 ? FH_NO_SLOT : *link_to_id(world, id);
    return slot == FH_NO_SLOT ? 0 : fh_collider_in_slot(world, slot)->handle;
}
