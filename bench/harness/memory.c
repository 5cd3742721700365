#include "harness/memory.h"

#include <stdio.h>
#include <stdlib.h>

void fail(const char *what, const char *why) {
    fprintf(stderr, "foothold_bench: %s: %s\n", what, why);
    exit(EXIT_FAILURE);
}

void *allocate_zeroed(size_t count, size_t size) {
    void *memory = calloc(count ? count : 1, size);
    if (!memory) {
        fail("allocating", "out of memory");
    }
    return memory;
}
