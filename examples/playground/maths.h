/* The few vector operations that the game needs. The playground is in metres, with Y up. */
#ifndef PLAYGROUND_MATHS_H
#define PLAYGROUND_MATHS_H

#include <foothold/base.h>

#include <math.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))
#define TURN 6.2831853f
#define UP ((fh_vec3){0, 1, 0})

static inline fh_vec3 offset(fh_vec3 from, fh_vec3 along, float amount) {
    return (fh_vec3){from.x + along.x * amount, from.y + along.y * amount,
                     from.z + along.z * amount};
}

static inline fh_vec3 scaled(fh_vec3 v, float factor) {
    return offset((fh_vec3){0}, v, factor);
}

static inline fh_vec3 towards(fh_vec3 from, fh_vec3 to) {
    return offset(to, from, -1);
}

static inline fh_vec3 blend(fh_vec3 from, fh_vec3 to, float share) {
    return offset(from, towards(from, to), share);
}

static inline float length_of(fh_vec3 v) {
    return sqrtf(v.x * v.x + v.y * v.y + v.z * v.z);
}

/* Level. Yaw 0 faces -Z, and grows to the left. */
static inline fh_vec3 facing(float yaw) {
    return (fh_vec3){-sinf(yaw), 0, -cosf(yaw)};
}

/* Moves a value toward its goal, covering the same share of the gap in equal times. */
static inline float ease(float value, float goal, float rate, float seconds) {
    return goal + (value - goal) * expf(-rate * seconds);
}

#endif
