/* Seeded random numbers, and the few vector operations that scenes and queries are made with. */
#ifndef BENCH_MATHS_H
#define BENCH_MATHS_H

#include <foothold/foothold.h>

#include <math.h>

#define FULL_TURN 6.2831853f

typedef struct Random {
    uint64_t state;
} Random;

/* The finaliser of SplitMix64 (Steele, Lea and Flood, 2014). */
static inline uint64_t scramble(uint64_t bits) {
    bits = (bits ^ (bits >> 30)) * 0xbf58476d1ce4e5b9u;
    bits = (bits ^ (bits >> 27)) * 0x94d049bb133111ebu;
    return bits ^ (bits >> 31);
}

static inline size_t random_below(Random *random, size_t count) {
    random->state += 0x9e3779b97f4a7c15u;
    return (size_t)(scramble(random->state) % count);
}

static inline float random_between(Random *random, float low, float high) {
    return low + (high - low) * 0x1p-24f * (float)random_below(random, 1u << 24);
}

static inline fh_vec3 add_scaled(fh_vec3 base, fh_vec3 step, float times) {
    return (fh_vec3){base.x + step.x * times, base.y + step.y * times, base.z + step.z * times};
}

static inline fh_vec3 subtract(fh_vec3 a, fh_vec3 b) {
    return add_scaled(a, b, -1);
}

static inline float dot(fh_vec3 a, fh_vec3 b) {
    return a.x * b.x + a.y * b.y + a.z * b.z;
}

static inline fh_vec3 on_circle(float angle, float radius, float y) {
    return (fh_vec3){radius * cosf(angle), y, radius * sinf(angle)};
}

static inline fh_vec3 turn_about_y(fh_vec3 point, float angle) {
    const fh_vec3 x = on_circle(angle, 1, 0);
    return (fh_vec3){x.x * point.x - x.z * point.z, point.y, x.z * point.x + x.x * point.z};
}

/* The unit vector along a normal of any length, on the side that faces up. */
static inline fh_vec3 upward(fh_vec3 normal) {
    const float scale = copysignf(1 / sqrtf(dot(normal, normal)), normal.y);
    return (fh_vec3){normal.x * scale, normal.y * scale, normal.z * scale};
}

/* NaN for a triangle with no area. */
static inline fh_vec3 upward_normal(fh_triangle triangle) {
    const fh_vec3 u = subtract(triangle.b, triangle.a), v = subtract(triangle.c, triangle.a);
    return upward((fh_vec3){u.y * v.z - u.z * v.y, u.z * v.x - u.x * v.z, u.x * v.y - u.y * v.x});
}

/* Twice the signed area of a triangle seen from above. */
static inline double area_xz(fh_vec3 a, fh_vec3 b, fh_vec3 c) {
    return ((double)b.x - a.x) * ((double)c.z - a.z) - ((double)b.z - a.z) * ((double)c.x - a.x);
}

#endif
