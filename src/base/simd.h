/* One set of SIMD operations over AVX2, SSE2, NEON and plain C. This comment is their reference;
 * the files in base/simd/ only implement it.
 *
 * A lane is one element of a vector. A mask is an integer whose bit i stands for lane i. A word has
 * 32 bits and a short has 16. No load or store needs any alignment.
 *
 * fh_f8 is eight floats, in two halves of four. Its operations give the same bits everywhere, but
 * for the two that may fuse, and for min and max: the sign of their zero may differ, and so may
 * their answer when the first operand is NaN. A comparison with NaN is false.
 *
 *   splat, load, store
 *   load_halves(low, high), store_half(to, a, half)
 *   load_shorts(low, high)            four shorts from each
 *   unzip_shorts                      the evens and the odds of sixteen shorts
 *   narrow(low, high)                 two fh_d4, rounded
 *   store_indices(to, rows, width, columns)
 *                                     rows * width + columns, of whole numbers, as words; a NaN
 * that min or max passed on counts as 0 add, sub, mul, div, sqrt, min, max, abs mul_add(a, b, c),
 * mul_sub         a * b + c and a * b - c, fused or not less, less_equal                  the mask
 * of the lanes that compare true if_less(a, b, then, otherwise)    a < b ? then : otherwise, in
 * each lane greatest_odd(a, &mask)            the largest odd lane, and the mask of those that
 * equal it next, opposite, swap              each half's lanes (1, 2, 3, 0), (2, 3, 0, 1) and (1,
 * 0, 3, 2) transpose(rows)                   each half of four vectors, as a 4 x 4 matrix
 *
 * max_by_bits, min_by_bits and less_equal_by_bits may compare the lanes' bits as integers, which
 * many processors do in a quarter of the time. They are for operands of which one is positive. Of
 * two that are not, the first two give either. A NaN may be taken for an infinity.
 *
 * fh_f4 is one half of an fh_f8, with the same operations, and these:
 *
 *   set(a, b, c, d), first
 *   load_two                          two floats, and two zeros
 *   load_twos(low, high)              two floats from each
 *   load_short_twos(low, high)        two shorts from each, though it may read four
 *   load_picked(from, picks)          lane i is from[picks >> 2 i & 3]
 *   permute(a, order)                 lane i is a's lane order[i]
 *   zip(a, b)                         (a0, b0, a1, b1)
 *
 * fh_d4 is four doubles. But for mul_add, every operation gives the same bits everywhere.
 *
 *   splat, set, load, store, load_floats, store_floats
 *   widen(floats, half)               one half of an fh_f8
 *   add, sub, mul, div, sqrt, mul_add
 *   min, max                          exactly fh_min and fh_max in each lane
 *   times_sign(a, b)                  a, negated where b's sign bit is set
 *   less, if_less                     as for fh_f8
 *
 * Five operations read eight words from each array that they are given:
 *
 *   fh_bytes_within(words, limit)     the mask of the words in which no byte exceeds the same byte
 *                                     of limit
 *   fh_words_without(words, bits)     the mask of the words that have none of the bits
 *   fh_pack_words(to, words, mask)    copies the words of the mask, and returns the end of the
 *                                     copies; it may write all eight elements of `to`
 *   fh_cull_quantised(lows, widths, bytes, caps, shorts)
 *                                     a mask with bit i set if each of the four bytes lies from
 * that byte of lows[i] to that of widths[i] above it, and neither of the two shorts exceeds that of
 * caps[i]
 *   fh_cull_ranges(lows, widths, low, high, caps, shorts)
 *                                     the same if any byte from that of low to that of high does */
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

/* Four 3D vectors of doubles, one in each lane. Each operation rounds as it does on an fh_dvec. */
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

/* Eight 3D vectors of floats, one in each lane. Their products may fuse, so they only cull. */
typedef struct fh_f8x3 {
    fh_f8 x, y, z;
} fh_f8x3;

/* The vector of three floats at `axes`, in every lane. */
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
