/* The 256-bit vectors of base/simd.h, each made of two halves of 128 bits. sse2.h, neon.h or
 * scalar.h has defined the halves before this file is read. */
#ifndef FH_BASE_SIMD_SPLIT_H
#define FH_BASE_SIMD_SPLIT_H

#include "base/platform.h"

typedef struct fh_f8 {
    fh_f4 low, high;
} fh_f8;

typedef struct fh_d4 {
    fh_d2 low, high;
} fh_d4;

#define FH_SPLIT_FLOATS(op)                                                   \
    FH_INLINE fh_f8 fh_f8_##op(fh_f8 a, fh_f8 b) {                            \
        return (fh_f8){fh_f4_##op(a.low, b.low), fh_f4_##op(a.high, b.high)}; \
    }
#define FH_SPLIT_DOUBLES(op)                                                  \
    FH_INLINE fh_d4 fh_d4_##op(fh_d4 a, fh_d4 b) {                            \
        return (fh_d4){fh_d2_##op(a.low, b.low), fh_d2_##op(a.high, b.high)}; \
    }
// clang-format off
FH_SPLIT_FLOATS(add) FH_SPLIT_FLOATS(sub) FH_SPLIT_FLOATS(mul) FH_SPLIT_FLOATS(div)
FH_SPLIT_FLOATS(min) FH_SPLIT_FLOATS(max)
FH_SPLIT_DOUBLES(add) FH_SPLIT_DOUBLES(sub) FH_SPLIT_DOUBLES(mul) FH_SPLIT_DOUBLES(div)
FH_SPLIT_DOUBLES(min) FH_SPLIT_DOUBLES(max)
#undef FH_SPLIT_FLOATS
#undef FH_SPLIT_DOUBLES

FH_INLINE fh_f8 fh_f8_splat(float value) {
    return (fh_f8){fh_f4_splat(value), fh_f4_splat(value)};
}

// clang-format on

/* ---- Floats ---- */

FH_INLINE fh_f8 fh_f8_load_halves(const float *low, const float *high) {
    return (fh_f8){fh_f4_load(low), fh_f4_load(high)};
}

FH_INLINE fh_f8 fh_f8_load(const float *from) {
    return fh_f8_load_halves(from, from + 4);
}

FH_INLINE fh_f8 fh_f8_load_shorts(const uint16_t *low, const uint16_t *high) {
    return (fh_f8){fh_f4_load_shorts(low), fh_f4_load_shorts(high)};
}

FH_INLINE void fh_f8_unzip_shorts(const uint16_t *from, fh_f8 evens_and_odds[2]) {
    fh_f4_unzip_shorts(from, &evens_and_odds[0].low, &evens_and_odds[1].low);
    fh_f4_unzip_shorts(from + 8, &evens_and_odds[0].high, &evens_and_odds[1].high);
}

FH_INLINE fh_f8 fh_f8_narrow(fh_d4 low, fh_d4 high) {
    return (fh_f8){fh_f4_narrow(low.low, low.high), fh_f4_narrow(high.low, high.high)};
}

FH_INLINE void fh_f8_store(float *to, fh_f8 a) {
    fh_f4_store(to, a.low);
    fh_f4_store(to + 4, a.high);
}

FH_INLINE void fh_f8_store_half(float *to, fh_f8 a, uint32_t half) {
    FH_ASSERT(half < 2);
    fh_f4_store(to, half == 0 ? a.low : a.high);
}

FH_INLINE void fh_f8_store_indices(uint32_t *to, fh_f8 rows, uint32_t width, fh_f8 columns) {
    fh_f4_store_indices(to, rows.low, width, columns.low);
    fh_f4_store_indices(to + 4, rows.high, width, columns.high);
}

FH_INLINE fh_f8 fh_f8_abs(fh_f8 a) {
    return (fh_f8){fh_f4_abs(a.low), fh_f4_abs(a.high)};
}

FH_INLINE fh_f8 fh_f8_sqrt(fh_f8 a) {
    return (fh_f8){fh_f4_sqrt(a.low), fh_f4_sqrt(a.high)};
}

FH_INLINE fh_f8 fh_f8_mul_add(fh_f8 a, fh_f8 b, fh_f8 c) {
    return fh_f8_add(fh_f8_mul(a, b), c);
}

FH_INLINE fh_f8 fh_f8_mul_sub(fh_f8 a, fh_f8 b, fh_f8 c) {
    return fh_f8_sub(fh_f8_mul(a, b), c);
}

FH_INLINE uint32_t fh_f8_less(fh_f8 a, fh_f8 b) {
    return fh_f4_less(a.low, b.low) | fh_f4_less(a.high, b.high) << 4;
}

FH_INLINE uint32_t fh_f8_less_equal(fh_f8 a, fh_f8 b) {
    return fh_f4_less_equal(a.low, b.low) | fh_f4_less_equal(a.high, b.high) << 4;
}

FH_INLINE fh_f8 fh_f8_max_by_bits(fh_f8 a, fh_f8 b) {
    return fh_f8_max(a, b);
}

FH_INLINE fh_f8 fh_f8_min_by_bits(fh_f8 a, fh_f8 b) {
    return fh_f8_min(a, b);
}

FH_INLINE uint32_t fh_f8_less_equal_by_bits(fh_f8 a, fh_f8 b) {
    return fh_f8_less_equal(a, b);
}

FH_INLINE fh_f8 fh_f8_if_less(fh_f8 a, fh_f8 b, fh_f8 then, fh_f8 otherwise) {
    return (fh_f8){fh_f4_if_less(a.low, b.low, then.low, otherwise.low),
                   fh_f4_if_less(a.high, b.high, then.high, otherwise.high)};
}

FH_INLINE fh_f8 fh_f8_next(fh_f8 a) {
    return (fh_f8){fh_f4_next(a.low), fh_f4_next(a.high)};
}

FH_INLINE fh_f8 fh_f8_opposite(fh_f8 a) {
    return (fh_f8){fh_f4_opposite(a.low), fh_f4_opposite(a.high)};
}

FH_INLINE fh_f8 fh_f8_swap(fh_f8 a) {
    return (fh_f8){fh_f4_swap(a.low), fh_f4_swap(a.high)};
}

FH_INLINE void fh_f8_transpose(fh_f8 rows[4]) {
    fh_f4 low[4] = {rows[0].low, rows[1].low, rows[2].low, rows[3].low};
    fh_f4 high[4] = {rows[0].high, rows[1].high, rows[2].high, rows[3].high};
    fh_f4_transpose(low);
    fh_f4_transpose(high);
    for (uint32_t i = 0; i < 4; i++) {
        rows[i] = (fh_f8){low[i], high[i]};
    }
}

FH_INLINE float fh_f8_greatest_odd(fh_f8 a, uint32_t *mask) {
    fh_f4 most = fh_f4_max(a.low, a.high);
    most = fh_f4_max(most, fh_f4_opposite(most));
    *mask = fh_f8_less_equal((fh_f8){most, most}, a) & 0xaau;
    return fh_f4_first(fh_f4_swap(most));
}

/* ---- Doubles ---- */

FH_INLINE fh_d4 fh_d4_splat(double value) {
    return (fh_d4){fh_d2_splat(value), fh_d2_splat(value)};
}

FH_INLINE fh_d4 fh_d4_set(double a, double b, double c, double d) {
    return (fh_d4){fh_d2_set(a, b), fh_d2_set(c, d)};
}

FH_INLINE fh_d4 fh_d4_load(const double *from) {
    return (fh_d4){fh_d2_load(from), fh_d2_load(from + 2)};
}

FH_INLINE fh_d4 fh_d4_load_floats(const float *from) {
    return fh_d4_set(from[0], from[1], from[2], from[3]);
}

FH_INLINE fh_d4 fh_d4_widen(fh_f8 a, uint32_t half) {
    FH_ASSERT(half < 2);
    const fh_f4 four = half == 0 ? a.low : a.high;
    return (fh_d4){fh_d2_widen(four, 0), fh_d2_widen(four, 1)};
}

FH_INLINE void fh_d4_store(double *to, fh_d4 a) {
    fh_d2_store(to, a.low);
    fh_d2_store(to + 2, a.high);
}

FH_INLINE void fh_d4_store_floats(float *to, fh_d4 a) {
    fh_f4_store(to, fh_f4_narrow(a.low, a.high));
}

FH_INLINE fh_d4 fh_d4_sqrt(fh_d4 a) {
    return (fh_d4){fh_d2_sqrt(a.low), fh_d2_sqrt(a.high)};
}

FH_INLINE fh_d4 fh_d4_mul_add(fh_d4 a, fh_d4 b, fh_d4 c) {
    return fh_d4_add(fh_d4_mul(a, b), c);
}

FH_INLINE fh_d4 fh_d4_times_sign(fh_d4 a, fh_d4 b) {
    return (fh_d4){fh_d2_times_sign(a.low, b.low), fh_d2_times_sign(a.high, b.high)};
}

FH_INLINE uint32_t fh_d4_less(fh_d4 a, fh_d4 b) {
    return fh_d2_less(a.low, b.low) | fh_d2_less(a.high, b.high) << 2;
}

FH_INLINE fh_d4 fh_d4_if_less(fh_d4 a, fh_d4 b, fh_d4 then, fh_d4 otherwise) {
    return (fh_d4){fh_d2_if_less(a.low, b.low, then.low, otherwise.low),
                   fh_d2_if_less(a.high, b.high, then.high, otherwise.high)};
}

/* ---- Words ---- */

FH_INLINE uint32_t fh_cull_quantised(const uint32_t *lows, const uint32_t *widths, uint32_t bytes,
                                     const uint32_t *caps, uint32_t shorts) {
    return fh_cull_four_quantised(lows, widths, bytes, caps, shorts) |
           fh_cull_four_quantised(lows + 4, widths + 4, bytes, caps + 4, shorts) << 4;
}

FH_INLINE uint32_t fh_cull_ranges(const uint32_t *lows, const uint32_t *widths, uint32_t low,
                                  uint32_t high, const uint32_t *caps, uint32_t shorts) {
    return fh_cull_four_ranges(lows, widths, low, high, caps, shorts) |
           fh_cull_four_ranges(lows + 4, widths + 4, low, high, caps + 4, shorts) << 4;
}

FH_INLINE uint32_t fh_bytes_within(const uint32_t *words, uint32_t limit) {
    return fh_bytes_within_four(words, limit) | fh_bytes_within_four(words + 4, limit) << 4;
}

FH_INLINE uint32_t *fh_pack_words(uint32_t *to, const uint32_t *words, uint32_t mask) {
    for (uint32_t i = 0; i < 8; i++) {
        *to = words[i];
        to += mask >> i & 1u;
    }
    return to;
}

FH_INLINE uint32_t fh_words_without(const uint32_t *words, uint32_t bits) {
    uint32_t mask = 0;
    for (uint32_t i = 0; i < 8; i++) {
        mask |= (uint32_t)((words[i] & bits) == 0) << i;
    }
    return mask;
}

#endif
