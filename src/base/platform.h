/* Everything that depends on the compiler, the processor or the operating system: exact arithmetic,
 * assertions, attributes, bit scans, atomics, and a few ways to steer the compiler's code. No other
 * file uses a compiler's extensions, but for the intrinsics in base/simd/.
 *
 * Every file reaches this one before any system header, so that the pragmas below also govern the
 * intrinsics and cglm. */
#ifndef FH_BASE_PLATFORM_H
#define FH_BASE_PLATFORM_H

#if defined(__linux__) && !defined(_DEFAULT_SOURCE)
// NOLINTNEXTLINE(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): declares madvise
#define _DEFAULT_SOURCE 1
#endif

#if (defined(__x86_64__) || defined(_M_X64)) && !defined(_M_ARM64EC)
#define FH_X86_64
#elif defined(__aarch64__) || defined(_M_ARM64)
#define FH_ARM64
#endif

/* ---- Exact arithmetic ----
 *
 * The same bits everywhere need each operation rounded as it is written, whatever flags the host
 * compiles with. A build that passes the flags in docs/embedding.md, as CMake's does, says so by
 * FH_EXACT_FLAGS. That spares it the pragmas that can cost speed. */

#if defined(__clang__)

#if defined(__FAST_MATH__) || __FINITE_MATH_ONLY__ || defined(_M_FP_FAST)
#error "foothold needs exact arithmetic: add -fno-fast-math -ffp-contract=off after the other flags"
#endif
/* Older versions know these pragmas only for some processors. */
#if defined(FH_X86_64) || (defined(FH_ARM64) && __clang_major__ >= 16)
#if !defined(FH_EXACT_FLAGS)
#pragma float_control(precise, on)
/* -ffp-contract=fast sets no macro and ignores FP_CONTRACT, but fuses nothing that may trap. */
#pragma clang fp exceptions(maytrap)
#endif
#endif
#pragma STDC FP_CONTRACT OFF

#elif defined(__GNUC__)

/* GCC 12's SLP vectoriser drops the rounding from a double made a float and widened again. */
#if !defined(FH_EXACT_FLAGS) || __GCC_IEC_559 == 0
#pragma GCC optimize("no-fast-math", "fp-contract=off", "no-tree-slp-vectorize")
#endif

#elif defined(_MSC_VER)

/* Before Visual Studio 2022, /fp:precise alone still fuses. */
#pragma float_control(precise, on)
#pragma fp_contract(off)

#else
#pragma STDC FP_CONTRACT OFF
#endif

#if defined(_M_IX86_FP) && _M_IX86_FP < 2
#error "foothold cannot use x87 arithmetic, which rounds differently: pass /arch:SSE2"
#elif (defined(__i386__) || defined(__x86_64__)) && !defined(__SSE2_MATH__)
#error "foothold cannot use x87 arithmetic, which rounds differently: pass -msse2 -mfpmath=sse"
#endif

_Static_assert(sizeof(0.1) == sizeof(double), "foothold needs -fno-single-precision-constant");

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(_MSC_VER)
#include <intrin.h>
#endif
#if defined(__linux__)
#include <sys/mman.h>
#endif

/* ---- Assertions ---- */

/* States what the library promises itself; a caller's bad input gets an error or a miss instead.
 * Only foothold's own test builds define FH_ASSERTIONS, so no host's build can abort. Without it
 * the condition is still compiled, but never evaluated. */
#if defined(FH_ASSERTIONS)
_Noreturn void fh_assertion_failed(const char *condition, const char *file, int32_t line);
#define FH_ASSERT(condition) \
    ((condition) ? (void)0 : fh_assertion_failed(#condition, __FILE__, __LINE__))
#else
#define FH_ASSERT(condition) ((void)(false && (condition)))
#endif

/* ---- Attributes and intrinsics, first for GCC and clang and then for MSVC ---- */

#if defined(__GNUC__) || defined(__clang__)

/* Under clang's sanitizers, forced inlining makes a kernel take many times as long to compile. */
#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define FH_INLINE static inline
#endif
#endif
#if !defined(FH_INLINE)
#define FH_INLINE static inline __attribute__((always_inline))
#endif
#define FH_NOINLINE __attribute__((noinline))
#define FH_UNLIKELY(condition) __builtin_expect((condition), 0)
#if defined(__MINGW32__) && !defined(__clang__)
#define FH_PRINTF(text, first) __attribute__((format(gnu_printf, text, first)))
#else
#define FH_PRINTF(text, first) __attribute__((format(printf, text, first)))
#endif

FH_INLINE void fh_prefetch(const void *address) {
    __builtin_prefetch(address);
}

/* The index of the lowest bit that is set. */
FH_INLINE uint32_t fh_lowest_bit(uint32_t bits) {
    FH_ASSERT(bits != 0);
    return (uint32_t)__builtin_ctz(bits);
}

FH_INLINE uint32_t fh_lowest_bit64(uint64_t bits) {
    FH_ASSERT(bits != 0);
    return (uint32_t)__builtin_ctzll(bits);
}

FH_INLINE int32_t fh_load_relaxed(const volatile int32_t *shared) {
    return __atomic_load_n(shared, __ATOMIC_RELAXED);
}

// NOLINTNEXTLINE(readability-non-const-parameter): the builtin writes through it
FH_INLINE void fh_store_relaxed(volatile int32_t *shared, int32_t value) {
    __atomic_store_n(shared, value, __ATOMIC_RELAXED);
}

/* Returns the sum. What a thread did before its add is seen by one that adds after it. */
// NOLINTNEXTLINE(readability-non-const-parameter): the builtin writes through it
FH_INLINE int32_t fh_atomic_add(volatile int32_t *shared, int32_t amount) {
    return __atomic_add_fetch(shared, amount, __ATOMIC_ACQ_REL);
}

#else /* MSVC */

#define FH_INLINE static __forceinline
#define FH_NOINLINE __declspec(noinline)
#define FH_UNLIKELY(condition) (condition)
#define FH_PRINTF(text, first)

FH_INLINE void fh_prefetch(const void *address) {
#if defined(FH_X86_64)
    _mm_prefetch((const char *)address, _MM_HINT_T0);
#else
    (void)address;
#endif
}

FH_INLINE uint32_t fh_lowest_bit(uint32_t bits) {
    FH_ASSERT(bits != 0);
    unsigned long index;
    _BitScanForward(&index, bits);
    return (uint32_t)index;
}

FH_INLINE uint32_t fh_lowest_bit64(uint64_t bits) {
    return (uint32_t)bits != 0 ? fh_lowest_bit((uint32_t)bits)
                               : 32 + fh_lowest_bit((uint32_t)(bits >> 32));
}

/* MSVC makes aligned volatile accesses of 32 bits atomic. */
FH_INLINE int32_t fh_load_relaxed(const volatile int32_t *shared) {
    return *shared;
}

FH_INLINE void fh_store_relaxed(volatile int32_t *shared, int32_t value) {
    *shared = value;
}

FH_INLINE int32_t fh_atomic_add(volatile int32_t *shared, int32_t amount) {
    return (int32_t)((uint32_t)_InterlockedExchangeAdd((volatile long *)shared, amount) +
                     (uint32_t)amount);
}

#endif

/* ---- Steering the compiler ---- */

/* fh_min is a < b ? a : b, and fh_max is a > b ? a : b, so both give b if either is NaN. x86 has
 * these very instructions, but GCC often turns the C into branches, which geometry makes
 * unpredictable. */
#if defined(FH_X86_64) && defined(__GNUC__) && !defined(__clang__)
#if defined(__AVX__)
#define FH_PICK(name, test, a, b) \
    __asm__("v" name " {%2, %1, %0|%0, %1, %2}" : "=x"(a) : "x"(a), "xm"(b))
#else
/* %v and %d give the AVX form where this is inlined into an AVX2 kernel of the amalgamation. */
#define FH_PICK(name, test, a, b) __asm__("%v" name " {%1, %d0|%d0, %1}" : "+x"(a) : "xm"(b))
#endif
#else
#define FH_PICK(name, test, a, b) (a) = (test) ? (a) : (b)
#endif

FH_INLINE double fh_min(double a, double b) {
    FH_PICK("minsd", a < b, a, b);
    return a;
}

FH_INLINE double fh_max(double a, double b) {
    FH_PICK("maxsd", a > b, a, b);
    return a;
}

/* Keeps a value from being read in one load with its neighbour. If the two were stored one by one
 * just before, such a load waits until all earlier work is done. */
FH_INLINE double fh_read_alone(double value) {
#if defined(FH_X86_64) && (defined(__GNUC__) || defined(__clang__))
    __asm__("" : "+x"(value));
#endif
    return value;
}

/* Returns the same address, but the compiler no longer knows what it points into, and so makes no
 * aligned vector move through it.
 *
 * This avoids a fault of GCC 12 on x86-64. It gives a local struct or array of 16 bytes or more an
 * alignment of 16, and copies it with aligned moves. But where it copies 32 bytes at a time, as for
 * AVX-512, a function that calls nothing and uses the local only through a pointer may lay it out
 * at an odd multiple of 8. The first aligned move then crashes. */
FH_INLINE void *fh_forget_alignment(void *address) {
#if defined(FH_X86_64) && defined(__GNUC__) && !defined(__clang__)
    __asm__("" : "+r"(address));
#endif
    return address;
}

/* ---- The processor and the system. Only base/core.c asks for these. ---- */

#if defined(FH_X86_64)
#if defined(_MSC_VER) && !defined(__clang__)

static inline void fh_cpuid(uint32_t leaf, uint32_t registers[4]) {
    __cpuidex((int *)registers, (int)leaf, 0);
}

static inline uint32_t fh_registers_saved_by_system(void) {
    return (uint32_t)_xgetbv(0);
}

#else

// NOLINTNEXTLINE(readability-non-const-parameter): the assembly writes through it
static inline void fh_cpuid(uint32_t leaf, uint32_t registers[4]) {
    __asm__ volatile("cpuid"
                     : "=a"(registers[0]), "=b"(registers[1]), "=c"(registers[2]),
                       "=d"(registers[3])
                     : "a"(leaf), "c"(0));
}

static inline uint32_t fh_registers_saved_by_system(void) {
    uint32_t low = 0;
    uint32_t high = 0;
    __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
    return low;
}

#endif
#endif

/* Asks for huge pages inside a large block, since random queries on a large mesh otherwise spend
 * much of their time on page-table walks. It is only a hint, and a refusal changes nothing. */
static inline void fh_advise_huge_pages(void *memory, size_t size) {
#if defined(MADV_HUGEPAGE)
    const size_t page = (size_t)2 << 20;
    const size_t skipped = (page - (uintptr_t)memory % page) % page;
    if (size >= skipped + page) {
        (void)madvise((char *)memory + skipped, (size - skipped) / page * page, MADV_HUGEPAGE);
    }
#else
    (void)memory;
    (void)size;
#endif
}

#endif
