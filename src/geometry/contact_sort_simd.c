/* Ordering a few contacts by counting: each goes after as many as have a higher key. Unlike a sort,
 * that has no branch to mispredict. */
#include "base/simd.h"
#include "geometry/hit.h"

#include <string.h>

/* Higher for a deeper contact, and different for each. Lanes compare doubles, which are in the
 * order of their bits; the leading 1 keeps those clear of denormals. */
FH_INLINE double key_of(const fh_contact *contact, size_t place) {
    const uint64_t tie = contact->collider == 0 ? contact->triangle : place;
    const uint64_t bits = (uint64_t)1 << 61 | fh_contact_key(contact->depth, tie);
    double key = 0.0;
    memcpy(&key, &bits, sizeof key);
    return key;
}

/* Counts the keys that are higher than each of eight. */
FH_INLINE void count_higher(const double *keys, size_t count, const double *eight, double *higher) {
    const fh_d4 zero = fh_d4_splat(0.0);
    const fh_d4 own[2] = {fh_d4_load(eight), fh_d4_load(eight + 4)};
    fh_d4 sums[2] = {zero, zero};
    for (size_t other = 0; other < count; other++) {
        for (size_t i = 0; i < 2; i++) {
            sums[i] = fh_d4_add(
                sums[i], fh_d4_if_less(own[i], fh_d4_splat(keys[other]), fh_d4_splat(1.0), zero));
        }
    }
    fh_d4_store(higher, sums[0]);
    fh_d4_store(higher + 4, sums[1]);
}

void FH_KERNEL(fh_order_few_contacts)(fh_contact *contacts, size_t count) {
    fh_contact copies[FH_FEW_CONTACTS];
    double keys[FH_FEW_CONTACTS + 8];
    double places[FH_FEW_CONTACTS];
    memset(keys + count, 0, 8 * sizeof *keys);
    for (size_t i = 0; i < count; i++) {
        keys[i] = key_of(&contacts[i], i);
        copies[i] = contacts[i];
    }
    for (size_t first = 0; first < count; first += 8) {
        count_higher(keys, count, keys + first, places + first);
    }
    for (size_t i = 0; i < count; i++) {
        contacts[(int32_t)places[i]] = copies[i];
    }
}
