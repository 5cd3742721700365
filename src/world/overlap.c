/* The colliders in a box, and those that a capsule touches. */
#include "world/world.h"

#include "base/sort.h"

typedef struct search {
    const fh_world *world;
    const fh_bounds *box;
    const fh_filter *filter;
    fh_collider_visitor *visit;
    void *context;
} search;

static bool visit_if_seen(void *context, uint32_t item) {
    const search *s = context;
    const fh_collider_data *placed = fh_collider_in_slot(s->world, item);
    return !fh_filter_sees(s->filter, placed) || !fh_bounds_overlap(&placed->bounds, s->box) ||
           s->visit(s->context, placed);
}

bool fh_world_search(const fh_world *world, const fh_bounds *box, const fh_filter *filter,
                     fh_collider_visitor *visit, void *context) {
    search s = {world, box, filter, visit, context};
    return world == NULL ||
           FH_DISPATCH(fh_rtree_overlap)(&world->index.tree, box, visit_if_seen, &s);
}

/* The lowest of any number of handles. */
typedef struct earliest {
    fh_collider *handles;
    size_t capacity;
    size_t count; /* of all that were offered, kept or not */
} earliest;

static bool was_added_before(const void *a, const void *b, const void *context) {
    (void)context;
    return *(const fh_collider *)a < *(const fh_collider *)b;
}

static const fh_order order_of_adding = {sizeof(fh_collider), was_added_before, NULL};

static void offer(earliest *kept, fh_collider handle) {
    fh_collider spare = 0;
    fh_top_k_offer(order_of_adding, kept->handles, kept->capacity, kept->count++, &handle, &spare);
}

/* Returns how many were kept. */
static size_t put_in_order(const earliest *kept) {
    const size_t count = kept->count < kept->capacity ? kept->count : kept->capacity;
    fh_collider spare = 0;
    fh_sort(order_of_adding, kept->handles, count, &spare);
    return count;
}

typedef struct touched {
    fh_dcapsule capsule;
    fh_contact_list contacts;
    earliest colliders;
} touched;

static bool add_contacts(void *context, const fh_collider_data *placed) {
    touched *found = context;
    fh_collider_overlap(placed, &found->capsule, &found->contacts);
    return true;
}

static bool add_collider(void *context, const fh_collider_data *placed) {
    touched *found = context;
    if (fh_collider_overlap(placed, &found->capsule, NULL)) {
        offer(&found->colliders, placed->handle);
    }
    return true;
}

static void search_capsule(const fh_world *world, fh_capsule capsule, const fh_filter *filter,
                           fh_collider_visitor *visit, touched *found) {
    if (fh_capsule_is_usable(capsule)) {
        found->capsule = fh_widen_capsule(capsule);
        const fh_bounds box = fh_capsule_bounds(&found->capsule);
        fh_world_search(world, &box, filter, visit, found);
    }
}

size_t fh_world_overlap_capsule(const fh_world *world, fh_capsule capsule, const fh_filter *filter,
                                fh_contact *contacts, size_t capacity) {
    touched found = {.contacts = fh_contact_list_in(contacts, capacity)};
    search_capsule(world, capsule, filter, add_contacts, &found);
    return fh_contact_list_finish(&found.contacts);
}

size_t fh_world_overlap_colliders(const fh_world *world, fh_capsule capsule,
                                  const fh_filter *filter, fh_collider *colliders,
                                  size_t capacity) {
    touched found = {.colliders = {.capacity = colliders == NULL ? 0 : capacity}};
    found.colliders.handles = colliders;
    search_capsule(world, capsule, filter, add_collider, &found);
    put_in_order(&found.colliders);
    return found.colliders.count;
}
