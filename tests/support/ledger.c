#include "support/ledger.h"

#include "support/builder.h"
#include "support/check.h"

#include <stdlib.h>
#include <string.h>

/* Kept just before each block. */
typedef struct receipt {
    void *start;
    size_t size;
} receipt;

static void *allocate(size_t size, size_t alignment, void *user) {
    ledger *account = user;
    assert_that(alignment == FH_ALIGNMENT && size > 0 && size % FH_ALIGNMENT == 0);
    account->requests++;
    if (account->requests == account->failing_request ||
        (account->byte_cap > 0 && size > account->byte_cap - account->bytes)) {
        account->refusals++;
        return NULL;
    }
    account->blocks++;
    account->bytes += size;
    account->peak_bytes =
        account->bytes > account->peak_bytes ? account->bytes : account->peak_bytes;

    char *start = checked_realloc(NULL, sizeof(receipt) + alignment + size, 1);
    char *block = start + sizeof(receipt);
    block += alignment - (uintptr_t)block % alignment;
    memcpy(block - sizeof(receipt), &(receipt){start, size}, sizeof(receipt));
    /* All ones is a NaN and a wild index, to show up a read of what was never written. */
    return memset(block, 0xff, size);
}

static void release(void *memory, size_t size, void *user) {
    ledger *account = user;
    receipt record;
    memcpy(&record, (char *)memory - sizeof record, sizeof record);
    assert_that(size == record.size && account->blocks > 0);
    account->blocks--;
    account->bytes -= size;
    free(record.start);
}

fh_allocator ledger_allocator(ledger *account) {
    return (fh_allocator){allocate, release, account};
}
