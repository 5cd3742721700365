/* The services that every layer uses: reporting errors, allocating through the caller's allocator,
 * and choosing an instruction set at run time. */
#ifndef FH_BASE_CORE_H
#define FH_BASE_CORE_H

#include "base/platform.h"

#include <foothold/base.h>

/* ---- Errors. The caller's fh_error may always be NULL. ---- */

void fh_set_error(fh_error *error, fh_status status, const char *format, ...) FH_PRINTF(3, 4);

/* Sets the error and is false, as in `return FH_FAIL(error, status, format, ...)`. It is a macro so
 * that static analysers can see the false. */
#define FH_FAIL(...) (fh_set_error(__VA_ARGS__), false)

/* Clears the error and returns true. */
bool fh_succeed(fh_error *error);

/* Like every fh_check function, this returns true, or sets the error and returns false. */
bool fh_check_up(fh_up up, fh_error *error);

/* ---- Allocation ---- */

/* An allocator, and a count of the bytes now held from it. */
typedef struct fh_heap {
    fh_allocator allocator;
    size_t bytes;
} fh_heap;

bool fh_check_allocator(const fh_allocator *allocator, fh_error *error);

/* Returns uninitialised memory for count elements of the given size, aligned to FH_ALIGNMENT. On
 * failure it returns NULL and sets FH_ERROR_MEMORY. The count may be 0. */
void *fh_allocate(fh_heap *heap, size_t count, size_t size, fh_error *error);

/* count and size are those that the memory was allocated with. It may be NULL, and it may hold the
 * heap itself. */
void fh_release(fh_heap *heap, void *memory, size_t count, size_t size);

/* Moves an array to a new block, keeping the elements that fit. On failure it returns NULL, and the
 * old block stays as it was. */
void *fh_resize(fh_heap *heap, void *memory, size_t old_count, size_t count, size_t size,
                fh_error *error);

/* ---- Choosing an instruction set ----
 *
 * A file named *_simd.c is written over base/simd.h and compiled twice on x86-64: once for the
 * baseline and once, with FH_COMPILING_AVX2, for AVX2. A kernel is a function of such a file that
 * other files call. It is declared by FH_DECLARE_KERNEL, defined as FH_KERNEL(name), and called as
 * FH_DISPATCH(name)(arguments). One kernel calls another as FH_KERNEL(name)(arguments). */

#if defined(FH_COMPILING_AVX2)
#define FH_KERNEL(name) name##_avx2
#else
#define FH_KERNEL(name) name##_baseline
#endif

#if defined(FH_WITH_AVX2)

enum { FH_CPU_UNKNOWN, FH_CPU_BASELINE, FH_CPU_AVX2 };

/* The library's only other global counts its worlds. Threads that race to set it all write the same
 * value. */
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
