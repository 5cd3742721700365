/* Choosing an instruction set at run time.
 *
 * A file named *_simd.c is written over base/lanes.h and compiled twice on x86-64: once for the
 * baseline and once, with FH_COMPILING_AVX2, for AVX2. Its functions with linkage are declared by
 * FH_DECLARE_KERNEL, defined as FH_KERNEL(name), and called as FH_DISPATCH(name)(arguments). A
 * kernel calls another as FH_KERNEL(name)(arguments). */
#ifndef FH_BASE_DISPATCH_H
#define FH_BASE_DISPATCH_H

#include "base/platform.h"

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
