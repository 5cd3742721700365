/* Allocation through the caller's fh_allocator. */
#ifndef FH_BASE_MEMORY_H
#define FH_BASE_MEMORY_H

#include <foothold/base.h>

/* An allocator, and a count of the bytes now held from it. */
typedef struct fh_heap {
    fh_allocator allocator;
    size_t bytes;
} fh_heap;

bool fh_check_allocator(const fh_allocator *allocator, fh_error *error);

/* Uninitialised room for count elements, aligned to FH_ALIGNMENT, or NULL and FH_ERROR_MEMORY.
 * A count of 0 is fine. */
void *fh_allocate(fh_heap *heap, size_t count, size_t size, fh_error *error);

/* count and size are those that it was allocated with. memory may be NULL, or hold heap itself. */
void fh_release(fh_heap *heap, void *memory, size_t count, size_t size);

/* Moves an array to a new block, keeping what fits. On failure: NULL, and the old block stays. */
void *fh_resize(fh_heap *heap, void *memory, size_t old_count, size_t count, size_t size,
                fh_error *error);

#endif
