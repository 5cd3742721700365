#include "geometry/contacts.h"

#include "base/ranking.h"

/* Keys settle it with no branch, which the many ties at shared edges would make unpredictable. */
FH_INLINE uint64_t key_against(const fh_contact *own, const fh_contact *other) {
    return fh_contact_key(own->depth, own->collider == other->collider
                                          ? own->triangle
                                          : own->collider > other->collider);
}

static inline bool is_deeper(const void *a, const void *b, const void *context) {
    (void)context;
    return key_against(a, b) > key_against(b, a);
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
        /* A world's ties are still to be settled. */
        if (list->contacts[0].collider != 0) {
            fh_sort_by_insertion(deepest_first, list->contacts, kept, &spare);
        }
    }
    return list->count;
}
