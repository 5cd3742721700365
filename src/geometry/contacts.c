#include "geometry/contacts.h"

#include "base/ranking.h"

static inline bool is_deeper(const void *first, const void *second, const void *context) {
    const fh_contact *a = first;
    const fh_contact *b = second;
    (void)context;
    if (a->depth != b->depth) {
        return a->depth > b->depth;
    }
    return a->collider != b->collider ? a->collider < b->collider : a->triangle < b->triangle;
}

static const fh_order deepest_first = {sizeof(fh_contact), is_deeper, NULL};

void fh_contact_list_add(fh_contact_list *list, const fh_contact *contact) {
    fh_contact spare;
    fh_rank(deepest_first, list->contacts, list->capacity, list->count++, contact, &spare);
}

/* Up to this many contacts are put in order by counting. */
#define FEW_BITS 6u
#define FEW (1u << FEW_BITS)

/* Lower for a deeper contact, then for a lower triangle, and different for each place. */
static uint64_t key_of(const fh_contact *contact, size_t place) {
    uint32_t depth = 0;
    memcpy(&depth, &contact->depth, sizeof depth);
    const uint64_t triangle = contact->triangle % FH_MAX_TRIANGLES;
    return ((uint64_t)(~depth & INT32_MAX) * FH_MAX_TRIANGLES + triangle) << FEW_BITS | place;
}

/* Each goes after as many as have a lower key. Unlike a sort, that has no branch to mispredict. */
static void order_by_keys(fh_contact *contacts, size_t count) {
    fh_contact copies[FEW];
    uint64_t keys[FEW];
    for (size_t i = 0; i < count; i++) {
        copies[i] = contacts[i];
        keys[i] = key_of(&contacts[i], i);
    }
    for (size_t i = 0; i < count; i++) {
        size_t place = 0;
        for (size_t other = 0; other < count; other++) {
            place += keys[other] < keys[i];
        }
        contacts[place] = copies[i];
    }
}

size_t fh_contact_list_finish(fh_contact_list *list) {
    const size_t kept = list->count < list->capacity ? list->count : list->capacity;
    fh_contact spare;
    if (kept > FEW) {
        fh_sort(deepest_first, list->contacts, kept, &spare);
    } else if (kept > 1) {
        order_by_keys(list->contacts, kept);
        /* Keys leave out the collider, so in a world some ties are still to be settled. */
        if (list->contacts[0].collider != 0) {
            fh_sort_by_insertion(deepest_first, list->contacts, kept, &spare);
        }
    }
    return list->count;
}
