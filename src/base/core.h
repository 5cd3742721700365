/* Filling the caller's fh_error, which may be NULL. */
#ifndef FH_BASE_CORE_H
#define FH_BASE_CORE_H

#include "base/platform.h"

#include <foothold/base.h>

void fh_set_error(fh_error *error, fh_status status, const char *format, ...) FH_PRINTF(3, 4);

/* For `return FH_FAIL(error, status, format, ...)`. A macro, so that analysers see the false. */
#define FH_FAIL(...) (fh_set_error(__VA_ARGS__), false)

/* Clears the error and returns true. */
bool fh_succeed(fh_error *error);

bool fh_check_up(fh_up up, fh_error *error);

/* Allocation through the caller's fh_allocator. */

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

/* Choosing an instruction set at run time.
 *
 * A file named *_simd.c is written over base/lanes.h and compiled twice on x86-64: once for the
 * baseline and once, with FH_COMPILING_AVX2, for AVX2. Its functions with linkage are declared by
 * FH_DECLARE_KERNEL, defined as FH_KERNEL(name), and called as FH_DISPATCH(name)(arguments). A
 * kernel calls another as FH_KERNEL(name)(arguments). */

#if defined(FH_COMPILING_AVX2)
#define FH_KERNEL(name) name##_avx2
#else
#define FH_KERNEL(name) name##_baseline
#endif

#if defined(FH_WITH_AVX2)

enum { FH_CPU_UNKNOWN, FH_CPU_BASELINE, FH_CPU_AVX2 };

/* The library's one global. Threads that race to set it all write the same value. */
extern volatile int32_t fh_cpu;
int32_t fh_detect_cpu(void);

FH_INLINE bool fh_use_avx2(void) {
    const int32_t cpu = fh_load_relaxed(&fh_cpu);
    return cpu == FH_CPU_AVX2 || (cpu == FH_CPU_UNKNOWN && fh_detect_cpu() == FH_CPU_AVX2);
}

#define FH_DISPATCH(name) (fh_use_avx2() ? name##_avx2 : name##_baseline)
#define FH_DECLARE_KERNEL(result, name, ...) \
    result name##_avx2(__VA_ARGS__);         \
    result name##_baseline(__VA_ARGS__)

#else

#define FH_DISPATCH(name) name##_baseline
#define FH_DECLARE_KERNEL(result, name, ...) result name##_baseline(__VA_ARGS__)

#endif

#endif
