/* SIMD lanes: one set of operations over AVX2, SSE2, NEON and plain C.
 *
 * fh_f8 is eight floats, in two halves of four. Its operations give the same bits everywhere, but
 * for the two that may fuse, and for min and max: the sign of their zero may differ, and so may
 * their answer when the first operand is NaN. A comparison with NaN is false.
 *
 *   splat, load, store, load_halves, store_half   no alignment is needed
 *   load_shorts(low, high)                        four 16-bit integers from each
 *   narrow(low, high)                             two fh_d4, rounded
 *   add, sub, mul, div, sqrt, min, max, abs
 *   mul_add(a, b, c), mul_sub(a, b, c)            a * b + c and a * b - c, fused or not
 *   less, less_equal                              bit i is set where lane i compares true
 *   greatest_odd(a, &lanes)                       the largest odd lane, and those that have it
 *   if_less(a, b, then, otherwise)
 *   next, opposite                                each half's lanes (1, 2, 3, 0) and (2, 3, 0, 1)
 *   swap                                          and (1, 0, 3, 2)
 *   unzip_shorts                                  the evens and the odds of sixteen 16-bit integers
 *   store_indices(to, rows, width, columns)       rows * width + columns, of whole numbers, in 32
 *                                                 bits; a NaN that min or max passed on counts as 0
 *   transpose(rows)                               each half of four vectors, as a 4 x 4 matrix
 *
 * fh_d4 is four doubles. But for mul_add, every operation gives the same bits everywhere.
 *   splat, set, load, store, load_floats, store_floats
 *   widen(floats, half)
 *   add, sub, mul, div, sqrt, mul_add
 *   min, max                                      exactly fh_min and fh_max in each lane
 *   if_less(a, b, then, otherwise)
 *   times_sign(a, b)                              a, negated where b's sign bit is set
 *   less                                          bit i is set where lane i compares true
 *
 * fh_f4 is one half of an fh_f8, with the same operations, and these:
 *   set(a, b, c, d), first
 *   load_two                                      and two zeros
 *   zip(a, b)                                     (a0, b0, a1, b1)
 *   permute(a, order)                             lane i is a's lane order[i]
 *   load_picked(from, picks)                      lane i is from[picks >> 2 i & 3]
 *   load_twos, load_short_twos(low, high)         two values from each; the second may read four
 *
 * fh_bytes_within(words, limit) reads eight words of four bytes, and sets bit i where no byte of
 * word i exceeds the same byte of limit.
 *
 * fh_words_without(words, bits) reads eight words, and sets bit i where word i has none of the
 * bits.
 *
 * fh_pack_words(to, words, lanes) copies those of eight words that lanes names, and returns the end
 * of the copies. It may write to all eight places.
 *
 * fh_cull_quantised(lows, widths, bytes, caps, shorts) reads eight words from each array. It sets
 * bit i where each of the four bytes lies from that byte of lows[i] to that of widths[i] above it,
 * and neither of the two shorts exceeds that of caps[i]. */
#ifndef FH_BASE_SIMD_H
#define FH_BASE_SIMD_H

#include "base/vector.h"

#if defined(FH_COMPILING_AVX2)
#include "base/simd/avx2.h"
#else

#if defined(FH_X86_64) && !defined(FH_SIMD_NONE)
#include "base/simd/sse2.h"
#elif defined(FH_ARM64) && !defined(FH_SIMD_NONE)
#include "base/simd/neon.h"
#else
#include "base/simd/scalar.h"
#endif

#include "base/simd/split.h"

#endif

/* Each operation on these rounds as that on an fh_dvec does. */
typedef struct fh_d4x3 {
    fh_d4 x, y, z;
} fh_d4x3;

FH_INLINE fh_d4x3 fh_d4x3_splat(fh_dvec v) {
    return (fh_d4x3){fh_d4_splat(v.x), fh_d4_splat(v.y), fh_d4_splat(v.z)};
}

FH_INLINE void fh_d4x3_store(double to[3][4], fh_d4x3 v) {
    fh_d4_store(to[0], v.x);
    fh_d4_store(to[1], v.y);
    fh_d4_store(to[2], v.z);
}

FH_INLINE fh_d4x3 fh_d4x3_add(fh_d4x3 a, fh_d4x3 b) {
    return (fh_d4x3){fh_d4_add(a.x, b.x), fh_d4_add(a.y, b.y), fh_d4_add(a.z, b.z)};
}

FH_INLINE fh_d4x3 fh_d4x3_sub(fh_d4x3 a, fh_d4x3 b) {
    return (fh_d4x3){fh_d4_sub(a.x, b.x), fh_d4_sub(a.y, b.y), fh_d4_sub(a.z, b.z)};
}

FH_INLINE fh_d4x3 fh_d4x3_scale(fh_d4x3 v, fh_d4 factor) {
    return (fh_d4x3){fh_d4_mul(v.x, factor), fh_d4_mul(v.y, factor), fh_d4_mul(v.z, factor)};
}

FH_INLINE fh_d4 fh_d4x3_dot(fh_d4x3 a, fh_d4x3 b) {
    return fh_d4_add(fh_d4_add(fh_d4_mul(a.x, b.x), fh_d4_mul(a.y, b.y)), fh_d4_mul(a.z, b.z));
}

FH_INLINE fh_d4x3 fh_d4x3_cross(fh_d4x3 a, fh_d4x3 b) {
    return (fh_d4x3){fh_d4_sub(fh_d4_mul(a.y, b.z), fh_d4_mul(a.z, b.y)),
                     fh_d4_sub(fh_d4_mul(a.z, b.x), fh_d4_mul(a.x, b.z)),
                     fh_d4_sub(fh_d4_mul(a.x, b.y), fh_d4_mul(a.y, b.x))};
}

typedef struct fh_f8x3 {
    fh_f8 x, y, z;
} fh_f8x3;

FH_INLINE fh_f8x3 fh_f8x3_at(const float *axes) {
    return (fh_f8x3){fh_f8_splat(axes[0]), fh_f8_splat(axes[1]), fh_f8_splat(axes[2])};
}

FH_INLINE fh_f8x3 fh_f8x3_sub(fh_f8x3 a, fh_f8x3 b) {
    return (fh_f8x3){fh_f8_sub(a.x, b.x), fh_f8_sub(a.y, b.y), fh_f8_sub(a.z, b.z)};
}

FH_INLINE fh_f8 fh_f8x3_dot(fh_f8x3 a, fh_f8x3 b) {
    return fh_f8_mul_add(a.z, b.z, fh_f8_mul_add(a.y, b.y, fh_f8_mul(a.x, b.x)));
}

FH_INLINE fh_f8x3 fh_f8x3_cross(fh_f8x3 a, fh_f8x3 b) {
    return (fh_f8x3){fh_f8_mul_sub(a.y, b.z, fh_f8_mul(a.z, b.y)),
                     fh_f8_mul_sub(a.z, b.x, fh_f8_mul(a.x, b.z)),
                     fh_f8_mul_sub(a.x, b.y, fh_f8_mul(a.y, b.x))};
}

FH_INLINE fh_f8x3 fh_f8x3_scale(fh_f8x3 v, fh_f8 factor) {
    return (fh_f8x3){fh_f8_mul(v.x, factor), fh_f8_mul(v.y, factor), fh_f8_mul(v.z, factor)};
}

#endif
