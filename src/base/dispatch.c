#define FH_PLATFORM_CPUID
#include "base/core.h"

#include "base/simd.h"

#include <foothold/base.h>

#if defined(FH_WITH_AVX2)

volatile int32_t fh_cpu = FH_CPU_UNKNOWN;

static bool has_all(uint32_t bits, uint32_t wanted) {
    return (bits & wanted) == wanted;
}

/* The AVX2 kernels also use FMA, BMI1 and BMI2, and the system must save the wide registers. */
static bool runs_avx2_kernels(void) {
    enum { EAX, EBX, ECX };
    const uint32_t fma_xgetbv_avx = 1u << 12 | 1u << 27 | 1u << 28;
    const uint32_t bmi1_avx2_bmi2 = 1u << 3 | 1u << 5 | 1u << 8;
    const uint32_t xmm_ymm = 1u << 1 | 1u << 2;
    uint32_t leaves[4];
    uint32_t basic[4];
    uint32_t extended[4];
    fh_cpuid(0, leaves);
    if (leaves[EAX] < 7) {
        return false;
    }
    fh_cpuid(1, basic);
    fh_cpuid(7, extended);
    return has_all(basic[ECX], fma_xgetbv_avx) && has_all(extended[EBX], bmi1_avx2_bmi2) &&
           has_all(fh_registers_saved_by_system(), xmm_ymm);
}

int32_t fh_detect_cpu(void) {
    const int32_t cpu = runs_avx2_kernels() ? FH_CPU_AVX2 : FH_CPU_BASELINE;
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
    return FH_LANES_NAME;
}
