/* Keeping the deepest of any number of contacts in the caller's array, without allocating. */
#ifndef FH_GEOMETRY_HIT_H
#define FH_GEOMETRY_HIT_H

#include "base/core.h"

#include <foothold/base.h>

#include <string.h>

/* The order of adding, which breaks every tie between two colliders. */
FH_INLINE bool fh_collider_precedes(fh_collider a, fh_collider b) {
    return a < b;
}

/* Start with count 0. The order is: deeper, then lower collider handle, then lower triangle. */
typedef struct fh_contact_list {
    fh_contact *contacts;
    size_t capacity;
    size_t count; /* of all that were added, kept or not */
} fh_contact_list;

static inline fh_contact_list fh_contact_list_in(fh_contact *contacts, size_t capacity) {
    return (fh_contact_list){contacts, contacts == NULL ? 0 : capacity, 0};
}

/* Higher for a greater depth, and then for a lower tie, which counts modulo FH_MAX_TRIANGLES. */
FH_INLINE uint64_t fh_contact_key(float depth, uint64_t tie) {
    uint32_t bits = 0;
    memcpy(&bits, &depth, sizeof bits);
    return (uint64_t)(bits & INT32_MAX) * FH_MAX_TRIANGLES | ~tie % FH_MAX_TRIANGLES;
}

void fh_contact_list_add(fh_contact_list *list, const fh_contact *contact);

/* Puts the kept contacts in order and returns count. */
size_t fh_contact_list_finish(fh_contact_list *list);

#define FH_FEW_CONTACTS 64u

/* Orders up to that many: a mesh's contacts wholly, and a world's by depth alone. */
FH_DECLARE_KERNEL(void, fh_order_few_contacts, fh_contact *contacts, size_t count);

#endif
