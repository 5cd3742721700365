/* The services that every layer uses: errors, failed assertions, allocation, the choice of an
 * instruction set, and the version. core.h describes them. */

#include "base/core.h"

#include "base/simd.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* ---- Errors ---- */

#if defined(FH_ASSERTIONS)
_Noreturn void fh_assertion_failed(const char *condition, const char *file, int32_t line) {
    (void)fprintf(stderr, "%s:%d: assertion failed: %s\n", file, (int)line, condition);
    abort();
}
#endif

void fh_set_error(fh_error *error, fh_status status, const char *format, ...) {
    if (error == NULL) {
        return;
    }
    va_list arguments;
    va_start(arguments, format);
    error->status = status;
    (void)vsnprintf(error->message, sizeof error->message, format, arguments);
    va_end(arguments);
}

bool fh_succeed(fh_error *error) {
    if (error != NULL) {
        error->status = FH_OK;
        error->message[0] = '\0';
    }
    return true;
}

bool fh_check_up(fh_up up, fh_error *error) {
    return up == FH_UP_Y || up == FH_UP_Z ||
           FH_FAIL(error, FH_ERROR_ARGUMENT, "up is %d: use FH_UP_Y or FH_UP_Z", (int)up);
}

/* ---- Allocation ---- */

/* The default allocator. Windows has no aligned_alloc, so this aligns a block from malloc by hand,
 * and keeps the shift in the byte before the block. */
static void *allocate_aligned(size_t bytes) {
    _Static_assert(FH_ALIGNMENT <= UINT8_MAX, "the shift must fit in a byte");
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

/* The size that an allocator is asked for: a multiple of the alignment, and never 0. */
static size_t aligned_block_size(size_t count, size_t size) {
    const size_t bytes = count == 0 ? 1 : count * size;
    return (bytes + FH_ALIGNMENT - 1) / FH_ALIGNMENT * FH_ALIGNMENT;
}

bool fh_check_allocator(const fh_allocator *allocator, fh_error *error) {
    return (allocator->allocate == NULL) == (allocator->release == NULL) ||
           FH_FAIL(error, FH_ERROR_ARGUMENT, "allocator: give both allocate and release, or none");
}

void *fh_allocate(fh_heap *heap, size_t count, size_t size, fh_error *error) {
    FH_ASSERT(size > 0);
    const fh_allocator *allocator = &heap->allocator;
    const size_t bytes = aligned_block_size(count, size);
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
    const size_t bytes = aligned_block_size(count, size);
    FH_ASSERT(bytes <= heap->bytes);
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

/* ---- Choosing an instruction set ---- */

#if defined(FH_WITH_AVX2)

volatile int32_t fh_cpu = FH_CPU_UNKNOWN;

static bool has_all_cpu_bits(uint32_t bits, uint32_t wanted) {
    return (bits & wanted) == wanted;
}

/* The AVX2 kernels also use FMA, POPCNT, BMI1 and BMI2. The system must save wide registers. */
static bool cpu_runs_avx2_kernels(void) {
    enum { EAX, EBX, ECX };
    const uint32_t fma_popcnt_xgetbv_avx = 1u << 12 | 1u << 23 | 1u << 27 | 1u << 28;
    const uint32_t bmi1_avx2_bmi2 = 1u << 3 | 1u << 5 | 1u << 8;
    const uint32_t xmm_ymm = 1u << 1 | 1u << 2;
    uint32_t highest_leaf[4];
    uint32_t basic[4];
    uint32_t extended[4];
    fh_cpuid(0, highest_leaf);
    if (highest_leaf[EAX] < 7) {
        return false;
    }
    fh_cpuid(1, basic);
    fh_cpuid(7, extended);
    return has_all_cpu_bits(basic[ECX], fma_popcnt_xgetbv_avx) &&
           has_all_cpu_bits(extended[EBX], bmi1_avx2_bmi2) &&
           has_all_cpu_bits(fh_registers_saved_by_system(), xmm_ymm);
}

int32_t fh_detect_cpu(void) {
    const int32_t cpu = cpu_runs_avx2_kernels() ? FH_CPU_AVX2 : FH_CPU_BASELINE;
    fh_store_relaxed(&fh_cpu, cpu);
    return cpu;
}

#endif

const char *fh_instruction_set(void) {
#if defined(FH_WITH_AVX2)
    if (fh_use_avx2()) {
        return "avx2";
    }
#endif
    return FH_SIMD_NAME;
}

/* ---- The version ---- */

#define VERSION_QUOTED(text) #text
#define VERSION_DOTTED(major, minor, patch) \
    VERSION_QUOTED(major) "." VERSION_QUOTED(minor) "." VERSION_QUOTED(patch)

const char *fh_version(void) {
    return VERSION_DOTTED(FH_VERSION_MAJOR, FH_VERSION_MINOR, FH_VERSION_PATCH);
}
