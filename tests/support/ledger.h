/* An allocator that checks how it is used, counts, and fails when told to. */
#ifndef TESTS_SUPPORT_LEDGER_H
#define TESTS_SUPPORT_LEDGER_H

#include <foothold/base.h>

/* All zero never fails. */
typedef struct ledger {
    size_t failing_request; /* counted from 1 */
    size_t byte_cap;        /* on what is held at once */
    size_t requests, refusals;
    size_t blocks, bytes, peak_bytes;
} ledger;

fh_allocator ledger_allocator(ledger *account);

#endif
