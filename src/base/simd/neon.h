/* The 128-bit vectors of base/simd.h in NEON, which every AArch64 processor has. fh_d2 is two
 * doubles, from which split.h makes an fh_d4. */
#ifndef FH_BASE_SIMD_NEON_H
#define FH_BASE_SIMD_NEON_H

#include "base/platform.h"

#include <arm_neon.h>

#define FH_SIMD_NAME "neon"

typedef float32x4_t fh_f4;
typedef float64x2_t fh_d2;

#define FH_NEON_FLOATS(op)                         \
    FH_INLINE fh_f4 fh_f4_##op(fh_f4 a, fh_f4 b) { \
        return v##op##q_f32(a, b);                 \
    }
#define FH_NEON_DOUBLES(op)                        \
    FH_INLINE fh_d2 fh_d2_##op(fh_d2 a, fh_d2 b) { \
        return v##op##q_f64(a, b);                 \
    }
// clang-format off
FH_NEON_FLOATS(add) FH_NEON_FLOATS(sub) FH_NEON_FLOATS(mul) FH_NEON_FLOATS(div)
FH_NEON_FLOATS(min) FH_NEON_FLOATS(max)
FH_NEON_DOUBLES(add) FH_NEON_DOUBLES(sub) FH_NEON_DOUBLES(mul) FH_NEON_DOUBLES(div)
#undef FH_NEON_FLOATS
#undef FH_NEON_DOUBLES

FH_INLINE fh_f4 fh_f4_splat(float value) {
    return vdupq_n_f32(value);
}

// clang-format on

FH_INLINE uint32_t fh_lane_bits(uint32x4_t mask) {
    const uint32_t bits[4] = {1, 2, 4, 8};
    return vaddvq_u32(vandq_u32(mask, vld1q_u32(bits)));
}

/* ---- Floats ---- */

FH_INLINE fh_f4 fh_f4_set(float a, float b, float c, float d) {
    return vsetq_lane_f32(d, vsetq_lane_f32(c, vsetq_lane_f32(b, vdupq_n_f32(a), 1), 2), 3);
}

FH_INLINE float fh_f4_first(fh_f4 a) {
    return vgetq_lane_f32(a, 0);
}

FH_INLINE fh_f4 fh_f4_load(const float *from) {
    return vld1q_f32(from);
}

FH_INLINE fh_f4 fh_f4_load_two(const float *from) {
    return vcombine_f32(vld1_f32(from), vdup_n_f32(0.0f));
}

FH_INLINE fh_f4 fh_f4_load_twos(const float *low, const float *high) {
    return vcombine_f32(vld1_f32(low), vld1_f32(high));
}

FH_INLINE fh_f4 fh_f4_load_shorts(const uint16_t *from) {
    return vcvtq_f32_u32(vmovl_u16(vld1_u16(from)));
}

FH_INLINE fh_f4 fh_f4_load_short_twos(const uint16_t *low, const uint16_t *high) {
    const uint32x2_t both =
        vzip1_u32(vreinterpret_u32_u16(vld1_u16(low)), vreinterpret_u32_u16(vld1_u16(high)));
    return vcvtq_f32_u32(vmovl_u16(vreinterpret_u16_u32(both)));
}

FH_INLINE void fh_f4_unzip_shorts(const uint16_t *from, fh_f4 *evens, fh_f4 *odds) {
    const uint16x4x2_t twos = vld2_u16(from);
    *evens = vcvtq_f32_u32(vmovl_u16(twos.val[0]));
    *odds = vcvtq_f32_u32(vmovl_u16(twos.val[1]));
}

FH_INLINE fh_f4 fh_f4_narrow(fh_d2 low, fh_d2 high) {
    return vcombine_f32(vcvt_f32_f64(low), vcvt_f32_f64(high));
}

FH_INLINE void fh_f4_store(float *to, fh_f4 a) {
    vst1q_f32(to, a);
}

FH_INLINE void fh_f4_store_indices(uint32_t *to, fh_f4 rows, uint32_t width, fh_f4 columns) {
    vst1q_u32(to, vmlaq_n_u32(vcvtq_u32_f32(columns), vcvtq_u32_f32(rows), width));
}

FH_INLINE fh_f4 fh_f4_abs(fh_f4 a) {
    return vabsq_f32(a);
}

FH_INLINE fh_f4 fh_f4_sqrt(fh_f4 a) {
    return vsqrtq_f32(a);
}

FH_INLINE uint32_t fh_f4_less(fh_f4 a, fh_f4 b) {
    return fh_lane_bits(vcltq_f32(a, b));
}

FH_INLINE uint32_t fh_f4_less_equal(fh_f4 a, fh_f4 b) {
    return fh_lane_bits(vcleq_f32(a, b));
}

FH_INLINE fh_f4 fh_f4_if_less(fh_f4 a, fh_f4 b, fh_f4 then, fh_f4 otherwise) {
    return vbslq_f32(vcltq_f32(a, b), then, otherwise);
}

FH_INLINE fh_f4 fh_f4_next(fh_f4 a) {
    return vextq_f32(a, a, 1);
}

FH_INLINE fh_f4 fh_f4_opposite(fh_f4 a) {
    return vextq_f32(a, a, 2);
}

FH_INLINE fh_f4 fh_f4_swap(fh_f4 a) {
    return vrev64q_f32(a);
}

FH_INLINE fh_f4 fh_f4_zip(fh_f4 a, fh_f4 b) {
    return vzip1q_f32(a, b);
}

FH_INLINE fh_f4 fh_f4_permute(fh_f4 a, const uint32_t order[4]) {
    const uint32x4_t bytes = vmlaq_n_u32(vdupq_n_u32(0x03020100u), vld1q_u32(order), 0x04040404u);
    return vreinterpretq_f32_u8(vqtbl1q_u8(vreinterpretq_u8_f32(a), vreinterpretq_u8_u32(bytes)));
}

FH_INLINE fh_f4 fh_f4_load_picked(const float *from, uint32_t picks) {
    const uint32_t order[4] = {picks & 3u, picks >> 2 & 3u, picks >> 4 & 3u, picks >> 6 & 3u};
    return fh_f4_permute(fh_f4_load(from), order);
}

FH_INLINE void fh_f4_transpose(fh_f4 rows[4]) {
    const fh_f4 early[2] = {vzip1q_f32(rows[0], rows[2]), vzip1q_f32(rows[1], rows[3])};
    const fh_f4 late[2] = {vzip2q_f32(rows[0], rows[2]), vzip2q_f32(rows[1], rows[3])};
    rows[0] = vzip1q_f32(early[0], early[1]);
    rows[1] = vzip2q_f32(early[0], early[1]);
    rows[2] = vzip1q_f32(late[0], late[1]);
    rows[3] = vzip2q_f32(late[0], late[1]);
}

/* ---- Doubles ---- */

FH_INLINE fh_d2 fh_d2_splat(double value) {
    return vdupq_n_f64(value);
}

FH_INLINE fh_d2 fh_d2_set(double a, double b) {
    return vsetq_lane_f64(b, vdupq_n_f64(a), 1);
}

FH_INLINE fh_d2 fh_d2_load(const double *from) {
    return vld1q_f64(from);
}

FH_INLINE fh_d2 fh_d2_widen(fh_f4 a, uint32_t half) {
    return vcvt_f64_f32(half == 0 ? vget_low_f32(a) : vget_high_f32(a));
}

FH_INLINE void fh_d2_store(double *to, fh_d2 a) {
    vst1q_f64(to, a);
}

FH_INLINE fh_d2 fh_d2_sqrt(fh_d2 a) {
    return vsqrtq_f64(a);
}

/* NEON's own minimum and maximum treat signed zeros differently from fh_min and fh_max. */
FH_INLINE fh_d2 fh_d2_min(fh_d2 a, fh_d2 b) {
    return vbslq_f64(vcltq_f64(a, b), a, b);
}

FH_INLINE fh_d2 fh_d2_max(fh_d2 a, fh_d2 b) {
    return vbslq_f64(vcgtq_f64(a, b), a, b);
}

FH_INLINE fh_d2 fh_d2_times_sign(fh_d2 a, fh_d2 b) {
    const uint64x2_t sign = vandq_u64(vreinterpretq_u64_f64(b), vdupq_n_u64((uint64_t)1 << 63));
    return vreinterpretq_f64_u64(veorq_u64(vreinterpretq_u64_f64(a), sign));
}

FH_INLINE uint32_t fh_d2_less(fh_d2 a, fh_d2 b) {
    const uint64x2_t mask = vcltq_f64(a, b);
    return (uint32_t)((vgetq_lane_u64(mask, 0) & 1u) | (vgetq_lane_u64(mask, 1) & 2u));
}

FH_INLINE fh_d2 fh_d2_if_less(fh_d2 a, fh_d2 b, fh_d2 then, fh_d2 otherwise) {
    return vbslq_f64(vcltq_f64(a, b), then, otherwise);
}

/* ---- Words ---- */

FH_INLINE uint32_t fh_cull_four_quantised(const uint32_t *lows, const uint32_t *widths,
                                          uint32_t bytes, const uint32_t *caps, uint32_t shorts) {
    const uint8x16_t past_low =
        vsubq_u8(vreinterpretq_u8_u32(vdupq_n_u32(bytes)), vreinterpretq_u8_u32(vld1q_u32(lows)));
    const uint8x16_t past_width = vqsubq_u8(past_low, vreinterpretq_u8_u32(vld1q_u32(widths)));
    const uint16x8_t past_cap = vqsubq_u16(vreinterpretq_u16_u32(vdupq_n_u32(shorts)),
                                           vreinterpretq_u16_u32(vld1q_u32(caps)));
    return fh_lane_bits(
        vceqzq_u32(vorrq_u32(vreinterpretq_u32_u8(past_width), vreinterpretq_u32_u16(past_cap))));
}

FH_INLINE uint32_t fh_cull_four_ranges(const uint32_t *lows, const uint32_t *widths, uint32_t low,
                                       uint32_t high, const uint32_t *caps, uint32_t shorts) {
    const uint8x16_t own_lows = vreinterpretq_u8_u32(vld1q_u32(lows));
    const uint8x16_t own_highs = vaddq_u8(own_lows, vreinterpretq_u8_u32(vld1q_u32(widths)));
    const uint8x16_t gaps = vorrq_u8(vqsubq_u8(own_lows, vreinterpretq_u8_u32(vdupq_n_u32(high))),
                                     vqsubq_u8(vreinterpretq_u8_u32(vdupq_n_u32(low)), own_highs));
    const uint16x8_t past_cap = vqsubq_u16(vreinterpretq_u16_u32(vdupq_n_u32(shorts)),
                                           vreinterpretq_u16_u32(vld1q_u32(caps)));
    return fh_lane_bits(
        vceqzq_u32(vorrq_u32(vreinterpretq_u32_u8(gaps), vreinterpretq_u32_u16(past_cap))));
}

FH_INLINE uint32_t fh_bytes_within_four(const uint32_t *words, uint32_t limit) {
    const uint8x16_t excess =
        vqsubq_u8(vreinterpretq_u8_u32(vld1q_u32(words)), vreinterpretq_u8_u32(vdupq_n_u32(limit)));
    return fh_lane_bits(vceqzq_u32(vreinterpretq_u32_u8(excess)));
}

#endif
