/* Putting handles in the order of adding, which fh_collider_precedes defines. */
#include "world/world.h"

#include "base/sort.h"

static bool handle_precedes_in_world(const void *world, fh_collider a, fh_collider b) {
    return fh_handle_precedes(world, a, b);
}

fh_collider_order fh_world_order(const fh_world *world) {
    return (fh_collider_order){handle_precedes_in_world, world};
}

static bool listed_handle_comes_before(const void *a, const void *b, const void *world) {
    return fh_handle_precedes(world, *(const fh_collider *)a, *(const fh_collider *)b);
}

FH_INLINE fh_order order_of_handle_list(const fh_handle_list *list) {
    return (fh_order){sizeof(fh_collider), listed_handle_comes_before, list->world};
}

void fh_handle_list_add(fh_handle_list *list, fh_collider handle) {
    fh_collider spare = 0;
    fh_top_k_offer(order_of_handle_list(list), list->handles, list->capacity, list->count++,
                   &handle, &spare);
}

size_t fh_handle_list_finish(fh_handle_list *list) {
    const size_t kept = list->count < list->capacity ? list->count : list->capacity;
    fh_collider spare = 0;
    fh_sort(order_of_handle_list(list), list->handles, kept, &spare);
    return list->count;
}

size_t fh_world_colliders(const fh_world *world, fh_collider *colliders, size_t capacity) {
    fh_handle_list list = fh_handle_list_in(world, colliders, capacity);
    for (uint32_t slot = 0; world != NULL && slot < world->used_slots; slot++) {
        const fh_collider handle = fh_collider_in_slot(world, slot)->handle;
        if (handle != 0) {
            fh_handle_list_add(&list, handle);
        }
    }
    return fh_handle_list_finish(&list);
}
