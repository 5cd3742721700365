/* Vectors in double precision, and the conversions between them and the caller's floats.
 *
 * Floats cull, and doubles decide. Input is widened to doubles, and an answer is narrowed, that is
 * rounded to a float, once at the end. Between the two, floats only rule candidates out; the main
 * exception is the float height of a soup or a grid. The difference of two floats is nearly always
 * exact in a double, and products of up to six of them neither overflow nor vanish. So an answer
 * needs no epsilon in the caller's unit, and is the same with any index, instruction set or
 * handling of denormals. */
#ifndef FH_BASE_VECTOR_H
#define FH_BASE_VECTOR_H

#include "base/platform.h"

#include <foothold/base.h>

#include <math.h>
#include <string.h>

typedef struct fh_dvec {
    double x, y, z;
} fh_dvec;

/* ---- Scalars ---- */

FH_INLINE uint32_t fh_float_bits(float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

FH_INLINE float fh_float_from_bits(uint32_t bits) {
    float value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

FH_INLINE uint64_t fh_double_bits(double value) {
    uint64_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

FH_INLINE double fh_double_from_bits(uint64_t bits) {
    double value = 0;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* A NaN becomes low. */
FH_INLINE double fh_clamp(double value, double low, double high) {
    return fh_min(fh_max(value, low), high);
}

/* ---- From the caller's floats, and back ---- */

FH_INLINE bool fh_is_finite(float value) {
    return fabsf(value) <= FLT_MAX;
}

FH_INLINE bool fh_is_finite3(fh_vec3 v) {
    return fh_is_finite(v.x) && fh_is_finite(v.y) && fh_is_finite(v.z);
}

/* Reads one of the caller's points, which may lie at any alignment. */
FH_INLINE fh_vec3 fh_point_at(const void *points, size_t stride, size_t index) {
    const char *bytes = (const char *)points + index * stride;
    float x = 0.0f;
    float y = 0.0f;
    float z = 0.0f;
    memcpy(&x, bytes, sizeof x);
    memcpy(&y, bytes + sizeof x, sizeof y);
    memcpy(&z, bytes + 2 * sizeof x, sizeof z);
    return (fh_vec3){x, y, z};
}

FH_INLINE fh_dvec fh_widen(fh_vec3 v) {
    return (fh_dvec){v.x, v.y, v.z};
}

/* Rounds an answer. What would be a denormal becomes 0, as on a host that flushes them. */
FH_INLINE float fh_narrow(double value) {
    return fabs(value) < (double)FLT_MIN ? 0.0f : (float)value;
}

FH_INLINE fh_vec3 fh_narrow3(fh_dvec v) {
    return (fh_vec3){fh_narrow(v.x), fh_narrow(v.y), fh_narrow(v.z)};
}

/* A sum with this has no digit below FLT_MIN, so taking it off again leaves 0 or a normal float.
 * Only values under 2^-100 lose digits that a float would keep. */
#define FH_DENORMAL_BIAS 0x1p-73

/* Does what fh_narrow does without a branch. It is for values that are often 0, such as
 * barycentrics and the components of unit vectors. */
FH_INLINE float fh_narrow_fraction(double value) {
    return (float)((value + FH_DENORMAL_BIAS) - FH_DENORMAL_BIAS);
}

FH_INLINE fh_vec3 fh_narrow_unit(fh_dvec v) {
    return (fh_vec3){fh_narrow_fraction(v.x), fh_narrow_fraction(v.y), fh_narrow_fraction(v.z)};
}

/* Adding and subtracting this rounds a float to a multiple of 2^-100, so that what is computed from
 * it stays clear of denormals. It leaves any value over 1e-15 as it is. */
#define FH_FLOAT_DENORMAL_BIAS 0x1p-76f

/* ---- Vector arithmetic ---- */

/* Copies one component at a time. A plain copy reads two at once, which stalls if they were just
 * stored one by one. */
FH_INLINE fh_dvec fh_copy(const fh_dvec *v) {
    return (fh_dvec){v->x, v->y, v->z};
}

FH_INLINE fh_dvec fh_add(fh_dvec a, fh_dvec b) {
    return (fh_dvec){a.x + b.x, a.y + b.y, a.z + b.z};
}

FH_INLINE fh_dvec fh_sub(fh_dvec a, fh_dvec b) {
    return (fh_dvec){a.x - b.x, a.y - b.y, a.z - b.z};
}

FH_INLINE fh_dvec fh_scale(fh_dvec v, double factor) {
    return (fh_dvec){v.x * factor, v.y * factor, v.z * factor};
}

FH_INLINE fh_dvec fh_negate(fh_dvec v) {
    return (fh_dvec){-v.x, -v.y, -v.z};
}

/* from + direction * amount */
FH_INLINE fh_dvec fh_advance(fh_dvec from, fh_dvec direction, double amount) {
    return fh_add(from, fh_scale(direction, amount));
}

FH_INLINE double fh_dot(fh_dvec a, fh_dvec b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

FH_INLINE fh_dvec fh_cross(fh_dvec a, fh_dvec b) {
    return (fh_dvec){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

FH_INLINE fh_dvec fh_min3(fh_dvec a, fh_dvec b) {
    return (fh_dvec){fh_min(a.x, b.x), fh_min(a.y, b.y), fh_min(a.z, b.z)};
}

FH_INLINE fh_dvec fh_max3(fh_dvec a, fh_dvec b) {
    return (fh_dvec){fh_max(a.x, b.x), fh_max(a.y, b.y), fh_max(a.z, b.z)};
}

FH_INLINE fh_dvec fh_abs3(fh_dvec v) {
    return (fh_dvec){fabs(v.x), fabs(v.y), fabs(v.z)};
}

FH_INLINE double fh_length(fh_dvec v) {
    return sqrt(fh_dot(v, v));
}

/* The largest magnitude of a coordinate. */
FH_INLINE double fh_magnitude(fh_dvec v) {
    return fh_max(fh_max(fabs(v.x), fabs(v.y)), fabs(v.z));
}

/* Returns v at unit length, or the fallback if v has no length. */
FH_INLINE fh_dvec fh_unit_or(fh_dvec v, fh_dvec fallback) {
    const double squared = fh_dot(v, v);
    return squared >= DBL_MIN ? fh_scale(v, 1.0 / sqrt(squared)) : fallback;
}

FH_INLINE double fh_component(fh_dvec v, uint32_t axis) {
    FH_ASSERT(axis < 3);
    const double components[3] = {v.x, v.y, v.z};
    return components[axis];
}

/* The axis of the largest magnitude; Y wins a tie, then Z. */
FH_INLINE uint32_t fh_longest_axis(fh_dvec v) {
    const fh_dvec size = fh_abs3(v);
    const uint32_t y_or_z = size.z > size.y ? 2u : 1u;
    return size.x > fh_max(size.y, size.z) ? 0u : y_or_z;
}

#endif
