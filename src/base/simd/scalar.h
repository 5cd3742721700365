/* The 128-bit vectors of base/simd.h in plain C, for any processor. fh_d2 is two doubles, from
 * which split.h makes an fh_d4. */
#ifndef FH_BASE_SIMD_SCALAR_H
#define FH_BASE_SIMD_SCALAR_H

#include "base/platform.h"

#include <math.h>

#define FH_SIMD_NAME "c"

typedef struct fh_f4 {
    float x, y, z, w;
} fh_f4;

typedef struct fh_d2 {
    double x, y;
} fh_d2;

#define FH_ONE_add(a, b) ((a) + (b))
#define FH_ONE_sub(a, b) ((a) - (b))
#define FH_ONE_mul(a, b) ((a) * (b))
#define FH_ONE_div(a, b) ((a) / (b))
#define FH_ONE_min(a, b) ((a) < (b) ? (a) : (b))
#define FH_ONE_max(a, b) ((a) > (b) ? (a) : (b))
#define FH_SCALAR_FLOATS(op)                                                                \
    FH_INLINE fh_f4 fh_f4_##op(fh_f4 a, fh_f4 b) {                                          \
        return (fh_f4){FH_ONE_##op(a.x, b.x), FH_ONE_##op(a.y, b.y), FH_ONE_##op(a.z, b.z), \
                       FH_ONE_##op(a.w, b.w)};                                              \
    }
#define FH_SCALAR_DOUBLES(op)                                         \
    FH_INLINE fh_d2 fh_d2_##op(fh_d2 a, fh_d2 b) {                    \
        return (fh_d2){FH_ONE_##op(a.x, b.x), FH_ONE_##op(a.y, b.y)}; \
    }
// clang-format off
FH_SCALAR_FLOATS(add) FH_SCALAR_FLOATS(sub) FH_SCALAR_FLOATS(mul) FH_SCALAR_FLOATS(div)
FH_SCALAR_FLOATS(min) FH_SCALAR_FLOATS(max)
FH_SCALAR_DOUBLES(add) FH_SCALAR_DOUBLES(sub) FH_SCALAR_DOUBLES(mul) FH_SCALAR_DOUBLES(div)
FH_SCALAR_DOUBLES(min) FH_SCALAR_DOUBLES(max)
#undef FH_SCALAR_FLOATS
#undef FH_SCALAR_DOUBLES

FH_INLINE fh_f4 fh_f4_splat(float value) {
    return (fh_f4){value, value, value, value};
}

// clang-format on

/* ---- Floats ---- */

FH_INLINE fh_f4 fh_f4_set(float a, float b, float c, float d) {
    return (fh_f4){a, b, c, d};
}

FH_INLINE float fh_f4_first(fh_f4 a) {
    return a.x;
}

FH_INLINE fh_f4 fh_f4_load(const float *from) {
    return (fh_f4){from[0], from[1], from[2], from[3]};
}

FH_INLINE fh_f4 fh_f4_load_two(const float *from) {
    return (fh_f4){from[0], from[1], 0.0f, 0.0f};
}

FH_INLINE fh_f4 fh_f4_load_twos(const float *low, const float *high) {
    return (fh_f4){low[0], low[1], high[0], high[1]};
}

FH_INLINE fh_f4 fh_f4_load_shorts(const uint16_t *from) {
    return (fh_f4){from[0], from[1], from[2], from[3]};
}

FH_INLINE fh_f4 fh_f4_load_short_twos(const uint16_t *low, const uint16_t *high) {
    return (fh_f4){low[0], low[1], high[0], high[1]};
}

FH_INLINE void fh_f4_unzip_shorts(const uint16_t *from, fh_f4 *evens, fh_f4 *odds) {
    *evens = (fh_f4){from[0], from[2], from[4], from[6]};
    *odds = (fh_f4){from[1], from[3], from[5], from[7]};
}

FH_INLINE fh_f4 fh_f4_narrow(fh_d2 low, fh_d2 high) {
    return (fh_f4){(float)low.x, (float)low.y, (float)high.x, (float)high.y};
}

FH_INLINE void fh_f4_store(float *to, fh_f4 a) {
    to[0] = a.x;
    to[1] = a.y;
    to[2] = a.z;
    to[3] = a.w;
}

FH_INLINE void fh_f4_store_indices(uint32_t *to, fh_f4 rows, uint32_t width, fh_f4 columns) {
    to[0] = (uint32_t)rows.x * width + (uint32_t)columns.x;
    to[1] = (uint32_t)rows.y * width + (uint32_t)columns.y;
    to[2] = (uint32_t)rows.z * width + (uint32_t)columns.z;
    to[3] = (uint32_t)rows.w * width + (uint32_t)columns.w;
}

FH_INLINE fh_f4 fh_f4_abs(fh_f4 a) {
    return (fh_f4){fabsf(a.x), fabsf(a.y), fabsf(a.z), fabsf(a.w)};
}

FH_INLINE fh_f4 fh_f4_sqrt(fh_f4 a) {
    return (fh_f4){sqrtf(a.x), sqrtf(a.y), sqrtf(a.z), sqrtf(a.w)};
}

FH_INLINE uint32_t fh_f4_less(fh_f4 a, fh_f4 b) {
    return (uint32_t)(a.x < b.x) | (uint32_t)(a.y < b.y) << 1 | (uint32_t)(a.z < b.z) << 2 |
           (uint32_t)(a.w < b.w) << 3;
}

FH_INLINE uint32_t fh_f4_less_equal(fh_f4 a, fh_f4 b) {
    return (uint32_t)(a.x <= b.x) | (uint32_t)(a.y <= b.y) << 1 | (uint32_t)(a.z <= b.z) << 2 |
           (uint32_t)(a.w <= b.w) << 3;
}

FH_INLINE fh_f4 fh_f4_if_less(fh_f4 a, fh_f4 b, fh_f4 then, fh_f4 otherwise) {
    return (fh_f4){a.x < b.x ? then.x : otherwise.x, a.y < b.y ? then.y : otherwise.y,
                   a.z < b.z ? then.z : otherwise.z, a.w < b.w ? then.w : otherwise.w};
}

FH_INLINE fh_f4 fh_f4_next(fh_f4 a) {
    return (fh_f4){a.y, a.z, a.w, a.x};
}

FH_INLINE fh_f4 fh_f4_opposite(fh_f4 a) {
    return (fh_f4){a.z, a.w, a.x, a.y};
}

FH_INLINE fh_f4 fh_f4_swap(fh_f4 a) {
    return (fh_f4){a.y, a.x, a.w, a.z};
}

FH_INLINE fh_f4 fh_f4_zip(fh_f4 a, fh_f4 b) {
    return (fh_f4){a.x, b.x, a.y, b.y};
}

FH_INLINE fh_f4 fh_f4_permute(fh_f4 a, const uint32_t order[4]) {
    FH_ASSERT((order[0] | order[1] | order[2] | order[3]) < 4);
    const float lanes[4] = {a.x, a.y, a.z, a.w};
    return (fh_f4){lanes[order[0]], lanes[order[1]], lanes[order[2]], lanes[order[3]]};
}

FH_INLINE fh_f4 fh_f4_load_picked(const float *from, uint32_t picks) {
    return fh_f4_set(from[picks & 3u], from[picks >> 2 & 3u], from[picks >> 4 & 3u],
                     from[picks >> 6 & 3u]);
}

FH_INLINE void fh_f4_transpose(fh_f4 rows[4]) {
    const fh_f4 r[4] = {rows[0], rows[1], rows[2], rows[3]};
    rows[0] = (fh_f4){r[0].x, r[1].x, r[2].x, r[3].x};
    rows[1] = (fh_f4){r[0].y, r[1].y, r[2].y, r[3].y};
    rows[2] = (fh_f4){r[0].z, r[1].z, r[2].z, r[3].z};
    rows[3] = (fh_f4){r[0].w, r[1].w, r[2].w, r[3].w};
}

/* ---- Doubles ---- */

FH_INLINE fh_d2 fh_d2_splat(double value) {
    return (fh_d2){value, value};
}

FH_INLINE fh_d2 fh_d2_set(double a, double b) {
    return (fh_d2){a, b};
}

FH_INLINE fh_d2 fh_d2_load(const double *from) {
    return (fh_d2){from[0], from[1]};
}

FH_INLINE fh_d2 fh_d2_widen(fh_f4 a, uint32_t half) {
    return half == 0 ? (fh_d2){a.x, a.y} : (fh_d2){a.z, a.w};
}

FH_INLINE void fh_d2_store(double *to, fh_d2 a) {
    to[0] = a.x;
    to[1] = a.y;
}

FH_INLINE fh_d2 fh_d2_sqrt(fh_d2 a) {
    return (fh_d2){sqrt(a.x), sqrt(a.y)};
}

FH_INLINE fh_d2 fh_d2_times_sign(fh_d2 a, fh_d2 b) {
    return (fh_d2){signbit(b.x) ? -a.x : a.x, signbit(b.y) ? -a.y : a.y};
}

FH_INLINE uint32_t fh_d2_less(fh_d2 a, fh_d2 b) {
    return (uint32_t)(a.x < b.x) | (uint32_t)(a.y < b.y) << 1;
}

FH_INLINE fh_d2 fh_d2_if_less(fh_d2 a, fh_d2 b, fh_d2 then, fh_d2 otherwise) {
    return (fh_d2){a.x < b.x ? then.x : otherwise.x, a.y < b.y ? then.y : otherwise.y};
}

/* ---- Words ---- */

FH_INLINE uint32_t fh_cull_four_quantised(const uint32_t *lows, const uint32_t *widths,
                                          uint32_t bytes, const uint32_t *caps, uint32_t shorts) {
    uint32_t bits = 0;
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t passes = (uint32_t)((uint16_t)shorts <= (uint16_t)caps[i]) &
                          (uint32_t)(shorts >> 16 <= caps[i] >> 16);
        for (uint32_t shift = 0; shift < 32; shift += 8) {
            passes &= (uint32_t)((uint8_t)((bytes >> shift) - (lows[i] >> shift)) <=
                                 (uint8_t)(widths[i] >> shift));
        }
        bits |= passes << i;
    }
    return bits;
}

FH_INLINE uint32_t fh_cull_four_ranges(const uint32_t *lows, const uint32_t *widths, uint32_t low,
                                       uint32_t high, const uint32_t *caps, uint32_t shorts) {
    uint32_t bits = 0;
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t passes = (uint32_t)((uint16_t)shorts <= (uint16_t)caps[i]) &
                          (uint32_t)(shorts >> 16 <= caps[i] >> 16);
        for (uint32_t shift = 0; shift < 32; shift += 8) {
            passes &= (uint32_t)((uint8_t)(lows[i] >> shift) <= (uint8_t)(high >> shift)) &
                      (uint32_t)((uint8_t)(low >> shift) <=
                                 (uint8_t)((lows[i] >> shift) + (widths[i] >> shift)));
        }
        bits |= passes << i;
    }
    return bits;
}

FH_INLINE uint32_t fh_bytes_within_four(const uint32_t *words, uint32_t limit) {
    uint32_t bits = 0;
    for (uint32_t i = 0; i < 4; i++) {
        uint32_t within = 1;
        for (uint32_t byte = 0xffu; byte != 0; byte <<= 8) {
            within &= (uint32_t)((words[i] & byte) <= (limit & byte));
        }
        bits |= within << i;
    }
    return bits;
}

#endif
