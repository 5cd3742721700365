/* Sorting a few contacts by rank. A contact's rank is the number of contacts with a higher key, and
 * is its index in the sorted array. Unlike a comparison sort, counting has no branch to mispredict.
 */
#include "base/simd.h"
#include "geometry/hit.h"

#include <string.h>

/* A key that is higher for a deeper contact, and differs for each: a mesh's contacts tie by
 * triangle, and a world's by their present index. The lanes compare doubles, which are in the order
 * of their bits, and the leading 1 keeps those clear of denormals. */
FH_INLINE double contact_rank_key(const fh_contact *contact, size_t index) {
    const uint64_t tie_breaker = contact->collider == 0 ? contact->triangle : index;
    return fh_double_from_bits((uint64_t)1 << 61 | fh_contact_key(contact->depth, tie_breaker));
}

/* For each of eight keys, counts how many of all the keys are higher. */
FH_INLINE void rank_eight_contacts(const double *keys, size_t count, const double *eight,
                                   double *ranks) {
    const fh_d4 zero = fh_d4_splat(0.0);
    const fh_d4 own[2] = {fh_d4_load(eight), fh_d4_load(eight + 4)};
    fh_d4 sums[2] = {zero, zero};
    for (size_t other = 0; other < count; other++) {
        for (size_t i = 0; i < 2; i++) {
            sums[i] = fh_d4_add(
                sums[i], fh_d4_if_less(own[i], fh_d4_splat(keys[other]), fh_d4_splat(1.0), zero));
        }
    }
    fh_d4_store(ranks, sums[0]);
    fh_d4_store(ranks + 4, sums[1]);
}

void FH_KERNEL(fh_order_few_contacts)(fh_contact *contacts, size_t count) {
    _Static_assert(FH_FEW_CONTACTS % 8 == 0, "ranks are stored eight at a time");
    FH_ASSERT(count <= FH_FEW_CONTACTS);
    fh_contact copies[FH_FEW_CONTACTS];
    double keys[FH_FEW_CONTACTS + 8];
    double ranks[FH_FEW_CONTACTS];
    memset(keys + count, 0, 8 * sizeof *keys);
    for (size_t i = 0; i < count; i++) {
        keys[i] = contact_rank_key(&contacts[i], i);
        copies[i] = contacts[i];
    }
    for (size_t first = 0; first < count; first += 8) {
        rank_eight_contacts(keys, count, keys + first, ranks + first);
    }
    for (size_t i = 0; i < count; i++) {
        FH_ASSERT(ranks[i] < (double)count);
        contacts[(int32_t)ranks[i]] = copies[i];
    }
}
