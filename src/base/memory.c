// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): declares madvise
#define _DEFAULT_SOURCE 1
#define FH_PLATFORM_PAGES
#include "base/core.h"

#include <stdlib.h>
#include <string.h>

/* aligned_alloc is missing from Windows, so this aligns by hand and notes the shift in the byte
 * before the block. */
static void *allocate_aligned(size_t bytes) {
    uint8_t *raw = malloc(bytes + FH_ALIGNMENT);
    if (raw == NULL) {
        return NULL;
    }
    const size_t shift = FH_ALIGNMENT - (uintptr_t)raw % FH_ALIGNMENT;
    fh_advise_huge_pages(raw, bytes);
    raw[shift - 1] = (uint8_t)shift;
    return raw + shift;
}

static void release_aligned(uint8_t *memory) {
    free(memory - memory[-1]);
}

static size_t block_size(size_t count, size_t size) {
    const size_t bytes = count == 0 ? 1 : count * size;
    return (bytes + FH_ALIGNMENT - 1) / FH_ALIGNMENT * FH_ALIGNMENT;
}

bool fh_check_allocator(const fh_allocator *allocator, fh_error *error) {
    return (allocator->allocate == NULL) == (allocator->release == NULL) ||
           FH_FAIL(error, FH_ERROR_ARGUMENT, "allocator: give both allocate and release, or none");
}

void *fh_allocate(fh_heap *heap, size_t count, size_t size, fh_error *error) {
    const fh_allocator *allocator = &heap->allocator;
    const size_t bytes = block_size(count, size);
    void *memory = NULL;
    if (count <= SIZE_MAX / 2 / size) {
        memory = allocator->allocate != NULL
                     ? allocator->allocate(bytes, FH_ALIGNMENT, allocator->user)
                     : allocate_aligned(bytes);
    }
    if (memory == NULL) {
        fh_set_error(error, FH_ERROR_MEMORY, "out of memory: could not allocate %.0f bytes",
                     (double)count * (double)size);
        return NULL;
    }
    heap->bytes += bytes;
    return memory;
}

void fh_release(fh_heap *heap, void *memory, size_t count, size_t size) {
    if (memory == NULL) {
        return;
    }
    const size_t bytes = block_size(count, size);
    heap->bytes -= bytes;
    if (heap->allocator.release != NULL) {
        heap->allocator.release(memory, bytes, heap->allocator.user);
    } else {
        release_aligned(memory);
    }
}

void *fh_resize(fh_heap *heap, void *memory, size_t old_count, size_t count, size_t size,
                fh_error *error) {
    void *moved = fh_allocate(heap, count, size, error);
    if (moved != NULL && memory != NULL) {
        memcpy(moved, memory, (count < old_count ? count : old_count) * size);
        fh_release(heap, memory, old_count, size);
    }
    return moved;
}
