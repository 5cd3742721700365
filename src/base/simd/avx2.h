/* The operations of base/simd.h in AVX2, with FMA. fh_f4 comes from the SSE2 file. */
#ifndef FH_BASE_SIMD_AVX2_H
#define FH_BASE_SIMD_AVX2_H

#include "base/simd/sse2.h"

#include <immintrin.h>

typedef __m256 fh_f8;
typedef __m256d fh_d4;

#define FH_AVX2_FLOATS(op)                         \
    FH_INLINE fh_f8 fh_f8_##op(fh_f8 a, fh_f8 b) { \
        return _mm256_##op##_ps(a, b);             \
    }
#define FH_AVX2_DOUBLES(op)                        \
    FH_INLINE fh_d4 fh_d4_##op(fh_d4 a, fh_d4 b) { \
        return _mm256_##op##_pd(a, b);             \
    }
// clang-format off
FH_AVX2_FLOATS(add) FH_AVX2_FLOATS(sub) FH_AVX2_FLOATS(mul) FH_AVX2_FLOATS(div)
FH_AVX2_FLOATS(min) FH_AVX2_FLOATS(max)
FH_AVX2_DOUBLES(add) FH_AVX2_DOUBLES(sub) FH_AVX2_DOUBLES(mul) FH_AVX2_DOUBLES(div)
FH_AVX2_DOUBLES(min) FH_AVX2_DOUBLES(max)
#undef FH_AVX2_FLOATS
#undef FH_AVX2_DOUBLES

FH_INLINE fh_f8 fh_f8_splat(float value) {
    return _mm256_set1_ps(value);
}

// clang-format on

FH_INLINE __m256i fh_load_eight_words(const uint32_t *from) {
    return _mm256_loadu_si256((const __m256i *)from);
}

/* ---- Floats ---- */

FH_INLINE fh_f8 fh_f8_load_halves(const float *low, const float *high) {
    return _mm256_insertf128_ps(_mm256_castps128_ps256(_mm_loadu_ps(low)), _mm_loadu_ps(high), 1);
}

FH_INLINE fh_f8 fh_f8_load(const float *from) {
    return _mm256_loadu_ps(from);
}

FH_INLINE fh_f8 fh_f8_load_shorts(const uint16_t *low, const uint16_t *high) {
    const __m128i both = _mm_unpacklo_epi64(_mm_loadl_epi64((const __m128i *)low),
                                            _mm_loadl_epi64((const __m128i *)high));
    return _mm256_cvtepi32_ps(_mm256_cvtepu16_epi32(both));
}

FH_INLINE void fh_f8_unzip_shorts(const uint16_t *from, fh_f8 evens_and_odds[2]) {
    const __m256i twos = _mm256_loadu_si256((const __m256i *)from);
    evens_and_odds[0] = _mm256_cvtepi32_ps(_mm256_and_si256(twos, _mm256_set1_epi32(0xffff)));
    evens_and_odds[1] = _mm256_cvtepi32_ps(_mm256_srli_epi32(twos, 16));
}

FH_INLINE fh_f8 fh_f8_narrow(fh_d4 low, fh_d4 high) {
    return _mm256_insertf128_ps(_mm256_castps128_ps256(_mm256_cvtpd_ps(low)), _mm256_cvtpd_ps(high),
                                1);
}

FH_INLINE void fh_f8_store(float *to, fh_f8 a) {
    _mm256_storeu_ps(to, a);
}

FH_INLINE void fh_f8_store_half(float *to, fh_f8 a, uint32_t half) {
    FH_ASSERT(half < 2);
    _mm_storeu_ps(to, half == 0 ? _mm256_castps256_ps128(a) : _mm256_extractf128_ps(a, 1));
}

FH_INLINE void fh_f8_store_indices(uint32_t *to, fh_f8 rows, uint32_t width, fh_f8 columns) {
    const __m256i starts =
        _mm256_mullo_epi32(_mm256_cvttps_epi32(rows), _mm256_set1_epi32((int32_t)width));
    _mm256_storeu_si256((__m256i *)to, _mm256_add_epi32(starts, _mm256_cvttps_epi32(columns)));
}

FH_INLINE fh_f8 fh_f8_abs(fh_f8 a) {
    return _mm256_andnot_ps(_mm256_set1_ps(-0.0f), a);
}

FH_INLINE fh_f8 fh_f8_sqrt(fh_f8 a) {
    return _mm256_sqrt_ps(a);
}

FH_INLINE fh_f8 fh_f8_mul_add(fh_f8 a, fh_f8 b, fh_f8 c) {
    return _mm256_fmadd_ps(a, b, c);
}

FH_INLINE fh_f8 fh_f8_mul_sub(fh_f8 a, fh_f8 b, fh_f8 c) {
    return _mm256_fmsub_ps(a, b, c);
}

FH_INLINE uint32_t fh_f8_less(fh_f8 a, fh_f8 b) {
    return (uint32_t)_mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_LT_OQ));
}

FH_INLINE uint32_t fh_f8_less_equal(fh_f8 a, fh_f8 b) {
    return (uint32_t)_mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_LE_OQ));
}

FH_INLINE fh_f8 fh_f8_max_by_bits(fh_f8 a, fh_f8 b) {
    return _mm256_castsi256_ps(_mm256_max_epi32(_mm256_castps_si256(a), _mm256_castps_si256(b)));
}

FH_INLINE fh_f8 fh_f8_min_by_bits(fh_f8 a, fh_f8 b) {
    return _mm256_castsi256_ps(_mm256_min_epi32(_mm256_castps_si256(a), _mm256_castps_si256(b)));
}

FH_INLINE uint32_t fh_f8_less_equal_by_bits(fh_f8 a, fh_f8 b) {
    const __m256i greater = _mm256_cmpgt_epi32(_mm256_castps_si256(a), _mm256_castps_si256(b));
    return (uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(greater)) ^ 0xffu;
}

FH_INLINE fh_f8 fh_f8_if_less(fh_f8 a, fh_f8 b, fh_f8 then, fh_f8 otherwise) {
    return _mm256_blendv_ps(otherwise, then, _mm256_cmp_ps(a, b, _CMP_LT_OQ));
}

FH_INLINE fh_f8 fh_f8_next(fh_f8 a) {
    return _mm256_shuffle_ps(a, a, _MM_SHUFFLE(0, 3, 2, 1));
}

FH_INLINE fh_f8 fh_f8_opposite(fh_f8 a) {
    return _mm256_shuffle_ps(a, a, _MM_SHUFFLE(1, 0, 3, 2));
}

FH_INLINE fh_f8 fh_f8_swap(fh_f8 a) {
    return _mm256_shuffle_ps(a, a, _MM_SHUFFLE(2, 3, 0, 1));
}

FH_INLINE void fh_f8_transpose(fh_f8 rows[4]) {
    const fh_f8 early[2] = {_mm256_unpacklo_ps(rows[0], rows[1]),
                            _mm256_unpacklo_ps(rows[2], rows[3])};
    const fh_f8 late[2] = {_mm256_unpackhi_ps(rows[0], rows[1]),
                           _mm256_unpackhi_ps(rows[2], rows[3])};
    rows[0] = _mm256_shuffle_ps(early[0], early[1], _MM_SHUFFLE(1, 0, 1, 0));
    rows[1] = _mm256_shuffle_ps(early[0], early[1], _MM_SHUFFLE(3, 2, 3, 2));
    rows[2] = _mm256_shuffle_ps(late[0], late[1], _MM_SHUFFLE(1, 0, 1, 0));
    rows[3] = _mm256_shuffle_ps(late[0], late[1], _MM_SHUFFLE(3, 2, 3, 2));
}

FH_INLINE float fh_f8_greatest_odd(fh_f8 a, uint32_t *mask) {
    fh_f8 most = fh_f8_max(a, _mm256_permute2f128_ps(a, a, 1));
    most = fh_f8_max(most, fh_f8_opposite(most));
    *mask = fh_f8_less_equal(most, a) & 0xaau;
    return _mm_cvtss_f32(_mm_movehdup_ps(_mm256_castps256_ps128(most)));
}

/* ---- Doubles ---- */

FH_INLINE fh_d4 fh_d4_splat(double value) {
    return _mm256_set1_pd(value);
}

FH_INLINE fh_d4 fh_d4_set(double a, double b, double c, double d) {
    return _mm256_setr_pd(a, b, c, d);
}

FH_INLINE fh_d4 fh_d4_load(const double *from) {
    return _mm256_loadu_pd(from);
}

FH_INLINE fh_d4 fh_d4_load_floats(const float *from) {
    return _mm256_cvtps_pd(_mm_loadu_ps(from));
}

FH_INLINE fh_d4 fh_d4_widen(fh_f8 a, uint32_t half) {
    FH_ASSERT(half < 2);
    return _mm256_cvtps_pd(half == 0 ? _mm256_castps256_ps128(a) : _mm256_extractf128_ps(a, 1));
}

FH_INLINE void fh_d4_store(double *to, fh_d4 a) {
    _mm256_storeu_pd(to, a);
}

FH_INLINE void fh_d4_store_floats(float *to, fh_d4 a) {
    _mm_storeu_ps(to, _mm256_cvtpd_ps(a));
}

FH_INLINE fh_d4 fh_d4_sqrt(fh_d4 a) {
    return _mm256_sqrt_pd(a);
}

FH_INLINE fh_d4 fh_d4_mul_add(fh_d4 a, fh_d4 b, fh_d4 c) {
    return _mm256_fmadd_pd(a, b, c);
}

FH_INLINE fh_d4 fh_d4_times_sign(fh_d4 a, fh_d4 b) {
    return _mm256_xor_pd(a, _mm256_and_pd(b, _mm256_set1_pd(-0.0)));
}

FH_INLINE uint32_t fh_d4_less(fh_d4 a, fh_d4 b) {
    return (uint32_t)_mm256_movemask_pd(_mm256_cmp_pd(a, b, _CMP_LT_OQ));
}

FH_INLINE fh_d4 fh_d4_if_less(fh_d4 a, fh_d4 b, fh_d4 then, fh_d4 otherwise) {
    return _mm256_blendv_pd(otherwise, then, _mm256_cmp_pd(a, b, _CMP_LT_OQ));
}

/* ---- Words ---- */

FH_INLINE uint32_t fh_cull_quantised(const uint32_t *lows, const uint32_t *widths, uint32_t bytes,
                                     const uint32_t *caps, uint32_t shorts) {
    const __m256i past_low =
        _mm256_sub_epi8(_mm256_set1_epi32((int32_t)bytes), fh_load_eight_words(lows));
    const __m256i excess = _mm256_or_si256(
        _mm256_subs_epu8(past_low, fh_load_eight_words(widths)),
        _mm256_subs_epu16(_mm256_set1_epi32((int32_t)shorts), fh_load_eight_words(caps)));
    return (uint32_t)_mm256_movemask_ps(
        _mm256_castsi256_ps(_mm256_cmpeq_epi32(excess, _mm256_setzero_si256())));
}

FH_INLINE uint32_t fh_cull_ranges(const uint32_t *lows, const uint32_t *widths, uint32_t low,
                                  uint32_t high, const uint32_t *caps, uint32_t shorts) {
    const __m256i own_lows = fh_load_eight_words(lows);
    const __m256i own_highs = _mm256_add_epi8(own_lows, fh_load_eight_words(widths));
    const __m256i gaps =
        _mm256_or_si256(_mm256_subs_epu8(own_lows, _mm256_set1_epi32((int32_t)high)),
                        _mm256_subs_epu8(_mm256_set1_epi32((int32_t)low), own_highs));
    const __m256i excess = _mm256_or_si256(
        gaps, _mm256_subs_epu16(_mm256_set1_epi32((int32_t)shorts), fh_load_eight_words(caps)));
    return (uint32_t)_mm256_movemask_ps(
        _mm256_castsi256_ps(_mm256_cmpeq_epi32(excess, _mm256_setzero_si256())));
}

FH_INLINE uint32_t fh_bytes_within(const uint32_t *words, uint32_t limit) {
    const __m256i excess = _mm256_subs_epu8(_mm256_loadu_si256((const __m256i *)words),
                                            _mm256_set1_epi32((int32_t)limit));
    const __m256i none = _mm256_cmpeq_epi32(excess, _mm256_setzero_si256());
    return (uint32_t)_mm256_movemask_ps(_mm256_castsi256_ps(none));
}

FH_INLINE uint32_t *fh_pack_four(uint32_t *to, const uint32_t *words, uint32_t mask) {
    static const uint32_t picks[16][4] = {
        {0}, {0},    {1},    {0, 1},    {2},    {0, 2},    {1, 2},    {0, 1, 2},
        {3}, {0, 3}, {1, 3}, {0, 1, 3}, {2, 3}, {0, 2, 3}, {1, 2, 3}, {0, 1, 2, 3}};
    FH_ASSERT(mask < 16);
    const __m128 packed =
        _mm_permutevar_ps(_mm_castsi128_ps(fh_load_words(words)), fh_load_words(picks[mask]));
    _mm_storeu_si128((__m128i *)to, _mm_castps_si128(packed));
    return to + _mm_popcnt_u32(mask);
}

FH_INLINE uint32_t *fh_pack_words(uint32_t *to, const uint32_t *words, uint32_t mask) {
    return fh_pack_four(fh_pack_four(to, words, mask & 15u), words + 4, mask >> 4);
}

FH_INLINE uint32_t fh_words_without(const uint32_t *words, uint32_t bits) {
    const __m256i own =
        _mm256_and_si256(fh_load_eight_words(words), _mm256_set1_epi32((int32_t)bits));
    return (uint32_t)_mm256_movemask_ps(
        _mm256_castsi256_ps(_mm256_cmpeq_epi32(own, _mm256_setzero_si256())));
}

#endif
