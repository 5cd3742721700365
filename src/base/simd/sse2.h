/* The 128-bit vectors of base/simd.h in SSE2, which every x86-64 processor has. fh_d2 is two
 * doubles, from which split.h makes an fh_d4. The AVX2 kernels take their fh_f4 from here too. */
#ifndef FH_BASE_SIMD_SSE2_H
#define FH_BASE_SIMD_SSE2_H

#include "base/platform.h"

#if defined(FH_COMPILING_AVX2)
#include <immintrin.h>
#else
#include <emmintrin.h>
#endif

#define FH_SIMD_NAME "sse2"

typedef __m128 fh_f4;
typedef __m128d fh_d2;

#define FH_SSE2_FLOATS(op)                         \
    FH_INLINE fh_f4 fh_f4_##op(fh_f4 a, fh_f4 b) { \
        return _mm_##op##_ps(a, b);                \
    }
#define FH_SSE2_DOUBLES(op)                        \
    FH_INLINE fh_d2 fh_d2_##op(fh_d2 a, fh_d2 b) { \
        return _mm_##op##_pd(a, b);                \
    }
// clang-format off
FH_SSE2_FLOATS(add) FH_SSE2_FLOATS(sub) FH_SSE2_FLOATS(mul) FH_SSE2_FLOATS(div)
FH_SSE2_FLOATS(min) FH_SSE2_FLOATS(max)
FH_SSE2_DOUBLES(add) FH_SSE2_DOUBLES(sub) FH_SSE2_DOUBLES(mul) FH_SSE2_DOUBLES(div)
FH_SSE2_DOUBLES(min) FH_SSE2_DOUBLES(max)
#undef FH_SSE2_FLOATS
#undef FH_SSE2_DOUBLES

FH_INLINE fh_f4 fh_f4_splat(float value) {
    return _mm_set1_ps(value);
}

// clang-format on

FH_INLINE __m128i fh_load_words(const uint32_t *from) {
    return _mm_loadu_si128((const __m128i *)from);
}

/* ---- Floats ---- */

FH_INLINE fh_f4 fh_f4_set(float a, float b, float c, float d) {
    return _mm_setr_ps(a, b, c, d);
}

FH_INLINE float fh_f4_first(fh_f4 a) {
    return _mm_cvtss_f32(a);
}

FH_INLINE fh_f4 fh_f4_load(const float *from) {
    return _mm_loadu_ps(from);
}

FH_INLINE fh_f4 fh_f4_load_two(const float *from) {
    return _mm_castsi128_ps(_mm_loadl_epi64((const __m128i *)from));
}

FH_INLINE fh_f4 fh_f4_load_twos(const float *low, const float *high) {
    return _mm_castsi128_ps(_mm_unpacklo_epi64(_mm_loadl_epi64((const __m128i *)low),
                                               _mm_loadl_epi64((const __m128i *)high)));
}

FH_INLINE fh_f4 fh_f4_load_shorts(const uint16_t *from) {
    return _mm_cvtepi32_ps(
        _mm_unpacklo_epi16(_mm_loadl_epi64((const __m128i *)from), _mm_setzero_si128()));
}

FH_INLINE fh_f4 fh_f4_load_short_twos(const uint16_t *low, const uint16_t *high) {
    const __m128i both = _mm_unpacklo_epi32(_mm_loadl_epi64((const __m128i *)low),
                                            _mm_loadl_epi64((const __m128i *)high));
    return _mm_cvtepi32_ps(_mm_unpacklo_epi16(both, _mm_setzero_si128()));
}

FH_INLINE void fh_f4_unzip_shorts(const uint16_t *from, fh_f4 *evens, fh_f4 *odds) {
    const __m128i twos = _mm_loadu_si128((const __m128i *)from);
    *evens = _mm_cvtepi32_ps(_mm_and_si128(twos, _mm_set1_epi32(0xffff)));
    *odds = _mm_cvtepi32_ps(_mm_srli_epi32(twos, 16));
}

FH_INLINE fh_f4 fh_f4_narrow(fh_d2 low, fh_d2 high) {
    return _mm_movelh_ps(_mm_cvtpd_ps(low), _mm_cvtpd_ps(high));
}

FH_INLINE void fh_f4_store(float *to, fh_f4 a) {
    _mm_storeu_ps(to, a);
}

/* SSE2 multiplies only the even lanes. */
FH_INLINE void fh_f4_store_indices(uint32_t *to, fh_f4 rows, uint32_t width, fh_f4 columns) {
    const __m128i wholes = _mm_cvttps_epi32(rows);
    const __m128i widths = _mm_set1_epi32((int32_t)width);
    const __m128i odds = _mm_mul_epu32(_mm_srli_epi64(wholes, 32), widths);
    const __m128i starts = _mm_or_si128(_mm_mul_epu32(wholes, widths), _mm_slli_epi64(odds, 32));
    _mm_storeu_si128((__m128i *)to, _mm_add_epi32(starts, _mm_cvttps_epi32(columns)));
}

FH_INLINE fh_f4 fh_f4_abs(fh_f4 a) {
    return _mm_andnot_ps(_mm_set1_ps(-0.0f), a);
}

FH_INLINE fh_f4 fh_f4_sqrt(fh_f4 a) {
    return _mm_sqrt_ps(a);
}

FH_INLINE uint32_t fh_f4_less(fh_f4 a, fh_f4 b) {
    return (uint32_t)_mm_movemask_ps(_mm_cmplt_ps(a, b));
}

FH_INLINE uint32_t fh_f4_less_equal(fh_f4 a, fh_f4 b) {
    return (uint32_t)_mm_movemask_ps(_mm_cmple_ps(a, b));
}

FH_INLINE fh_f4 fh_f4_if_less(fh_f4 a, fh_f4 b, fh_f4 then, fh_f4 otherwise) {
    const __m128 less = _mm_cmplt_ps(a, b);
    return _mm_or_ps(_mm_and_ps(less, then), _mm_andnot_ps(less, otherwise));
}

FH_INLINE fh_f4 fh_f4_next(fh_f4 a) {
    return _mm_shuffle_ps(a, a, _MM_SHUFFLE(0, 3, 2, 1));
}

FH_INLINE fh_f4 fh_f4_opposite(fh_f4 a) {
    return _mm_shuffle_ps(a, a, _MM_SHUFFLE(1, 0, 3, 2));
}

FH_INLINE fh_f4 fh_f4_swap(fh_f4 a) {
    return _mm_shuffle_ps(a, a, _MM_SHUFFLE(2, 3, 0, 1));
}

FH_INLINE fh_f4 fh_f4_zip(fh_f4 a, fh_f4 b) {
    return _mm_unpacklo_ps(a, b);
}

FH_INLINE fh_f4 fh_f4_permute(fh_f4 a, const uint32_t order[4]) {
#if defined(FH_COMPILING_AVX2)
    return _mm_permutevar_ps(a, fh_load_words(order));
#else
    float lanes[4];
    fh_f4_store(lanes, a);
    return fh_f4_set(lanes[order[0]], lanes[order[1]], lanes[order[2]], lanes[order[3]]);
#endif
}

FH_INLINE fh_f4 fh_f4_load_picked(const float *from, uint32_t picks) {
#if defined(FH_COMPILING_AVX2)
    const __m128i order =
        _mm_srlv_epi32(_mm_set1_epi32((int32_t)picks), _mm_setr_epi32(0, 2, 4, 6));
    return _mm_permutevar_ps(fh_f4_load(from), order);
#else
    return fh_f4_set(from[picks & 3u], from[picks >> 2 & 3u], from[picks >> 4 & 3u],
                     from[picks >> 6 & 3u]);
#endif
}

FH_INLINE void fh_f4_transpose(fh_f4 rows[4]) {
    const fh_f4 early[2] = {_mm_unpacklo_ps(rows[0], rows[1]), _mm_unpacklo_ps(rows[2], rows[3])};
    const fh_f4 late[2] = {_mm_unpackhi_ps(rows[0], rows[1]), _mm_unpackhi_ps(rows[2], rows[3])};
    rows[0] = _mm_shuffle_ps(early[0], early[1], _MM_SHUFFLE(1, 0, 1, 0));
    rows[1] = _mm_shuffle_ps(early[0], early[1], _MM_SHUFFLE(3, 2, 3, 2));
    rows[2] = _mm_shuffle_ps(late[0], late[1], _MM_SHUFFLE(1, 0, 1, 0));
    rows[3] = _mm_shuffle_ps(late[0], late[1], _MM_SHUFFLE(3, 2, 3, 2));
}

/* ---- Doubles ---- */

FH_INLINE fh_d2 fh_d2_splat(double value) {
    return _mm_set1_pd(value);
}

FH_INLINE fh_d2 fh_d2_set(double a, double b) {
    return _mm_setr_pd(a, b);
}

FH_INLINE fh_d2 fh_d2_load(const double *from) {
    return _mm_loadu_pd(from);
}

FH_INLINE fh_d2 fh_d2_widen(fh_f4 a, uint32_t half) {
    return _mm_cvtps_pd(half == 0 ? a : _mm_movehl_ps(a, a));
}

FH_INLINE void fh_d2_store(double *to, fh_d2 a) {
    _mm_storeu_pd(to, a);
}

FH_INLINE fh_d2 fh_d2_sqrt(fh_d2 a) {
    return _mm_sqrt_pd(a);
}

FH_INLINE fh_d2 fh_d2_times_sign(fh_d2 a, fh_d2 b) {
    return _mm_xor_pd(a, _mm_and_pd(b, _mm_set1_pd(-0.0)));
}

FH_INLINE uint32_t fh_d2_less(fh_d2 a, fh_d2 b) {
    return (uint32_t)_mm_movemask_pd(_mm_cmplt_pd(a, b));
}

FH_INLINE fh_d2 fh_d2_if_less(fh_d2 a, fh_d2 b, fh_d2 then, fh_d2 otherwise) {
    const __m128d less = _mm_cmplt_pd(a, b);
    return _mm_or_pd(_mm_and_pd(less, then), _mm_andnot_pd(less, otherwise));
}

/* ---- Words ---- */

FH_INLINE uint32_t fh_cull_four_quantised(const uint32_t *lows, const uint32_t *widths,
                                          uint32_t bytes, const uint32_t *caps, uint32_t shorts) {
    const __m128i past_low = _mm_sub_epi8(_mm_set1_epi32((int32_t)bytes), fh_load_words(lows));
    const __m128i excess =
        _mm_or_si128(_mm_subs_epu8(past_low, fh_load_words(widths)),
                     _mm_subs_epu16(_mm_set1_epi32((int32_t)shorts), fh_load_words(caps)));
    return (uint32_t)_mm_movemask_ps(
        _mm_castsi128_ps(_mm_cmpeq_epi32(excess, _mm_setzero_si128())));
}

FH_INLINE uint32_t fh_cull_four_ranges(const uint32_t *lows, const uint32_t *widths, uint32_t low,
                                       uint32_t high, const uint32_t *caps, uint32_t shorts) {
    const __m128i own_lows = fh_load_words(lows);
    const __m128i own_highs = _mm_add_epi8(own_lows, fh_load_words(widths));
    const __m128i gaps = _mm_or_si128(_mm_subs_epu8(own_lows, _mm_set1_epi32((int32_t)high)),
                                      _mm_subs_epu8(_mm_set1_epi32((int32_t)low), own_highs));
    const __m128i excess =
        _mm_or_si128(gaps, _mm_subs_epu16(_mm_set1_epi32((int32_t)shorts), fh_load_words(caps)));
    return (uint32_t)_mm_movemask_ps(
        _mm_castsi128_ps(_mm_cmpeq_epi32(excess, _mm_setzero_si128())));
}

FH_INLINE uint32_t fh_bytes_within_four(const uint32_t *words, uint32_t limit) {
    const __m128i excess =
        _mm_subs_epu8(_mm_loadu_si128((const __m128i *)words), _mm_set1_epi32((int32_t)limit));
    const __m128i none = _mm_cmpeq_epi32(excess, _mm_setzero_si128());
    return (uint32_t)_mm_movemask_ps(_mm_castsi128_ps(none));
}

#endif
