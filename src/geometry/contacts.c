#include "geometry/contacts.h"

#include "base/ranking.h"

static inline bool is_deeper(const void *first, const void *second, const void *context) {
    const fh_contact *a = first;
    const fh_contact *b = second;
    (void)context;
    const uint64_t one = fh_contact_key(
        a->depth, a->collider == b->collider ? a->triangle : a->collider > b->collider);
    const uint64_t other = fh_contact_key(
        b->depth, a->collider == b->collider ? b->triangle : b->collider > a->collider);
    return one > other;
}

static const fh_order deepest_first = {sizeof(fh_contact), is_deeper, NULL};

void fh_contact_list_add(fh_contact_list *list, const fh_contact *contact) {
    fh_contact spare;
    fh_rank(deepest_first, list->contacts, list->capacity, list->count++, contact, &spare);
}

size_t fh_contact_list_finish(fh_contact_list *list) {
    const size_t kept = list->count < list->capacity ? list->count : list->capacity;
    fh_contact spare;
    if (kept > FH_FEW_CONTACTS) {
        fh_sort(deepest_first, list->contacts, kept, &spare);
    } else if (kept > 1) {
        FH_DISPATCH(fh_order_few_contacts)(list->contacts, kept);
        /* Keys leave out the collider, so in a world some ties are still to be settled. */
        if (list->contacts[0].collider != 0) {
            fh_sort_by_insertion(deepest_first, list->contacts, kept, &spare);
        }
    }
    return list->count;
}
