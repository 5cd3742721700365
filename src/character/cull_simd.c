/* A capsule cannot touch a triangle before it reaches a plane that has all three corners behind it.
 * That holds for a plane of any direction, so the two directions tried here may be rough: the
 * triangle's normal, and the way from its nearest edge. */
#include "character/cull.h"

#include "base/lanes.h"

/* Covers the rounding of the inputs, of a unit vector and of a dot product, with room to spare. */
#define ROUNDING (16.0f * FLT_EPSILON)
/* A blur that is wider than the range, and so rules nothing out. */
#define BOUNDLESS (8.0f * FH_CULL_RANGE)
/* Keeps a division finite. */
#define TINY 1e-20f

typedef struct vectors {
    fh_f8 x, y, z;
} vectors;

/* Eight triangles, seen from the capsule's lower end. */
typedef struct view {
    vectors a, b, c;
    vectors axis, direction;
    fh_f8 radius; /* with the rounding */
} view;

FH_INLINE vectors splat(const float v[3]) {
    return (vectors){fh_f8_splat(v[0]), fh_f8_splat(v[1]), fh_f8_splat(v[2])};
}

FH_INLINE vectors load(const float v[3][FH_BATCH]) {
    return (vectors){fh_f8_load(v[0]), fh_f8_load(v[1]), fh_f8_load(v[2])};
}

FH_INLINE vectors sub(vectors a, vectors b) {
    return (vectors){fh_f8_sub(a.x, b.x), fh_f8_sub(a.y, b.y), fh_f8_sub(a.z, b.z)};
}

FH_INLINE vectors scale(vectors v, fh_f8 factor) {
    return (vectors){fh_f8_mul(v.x, factor), fh_f8_mul(v.y, factor), fh_f8_mul(v.z, factor)};
}

FH_INLINE fh_f8 dot(vectors a, vectors b) {
    return fh_f8_mul_add(a.x, b.x, fh_f8_mul_add(a.y, b.y, fh_f8_mul(a.z, b.z)));
}

FH_INLINE vectors cross(vectors a, vectors b) {
    return (vectors){fh_f8_mul_sub(a.y, b.z, fh_f8_mul(a.z, b.y)),
                     fh_f8_mul_sub(a.z, b.x, fh_f8_mul(a.x, b.z)),
                     fh_f8_mul_sub(a.x, b.y, fh_f8_mul(a.y, b.x))};
}

FH_INLINE fh_f8 clamp(fh_f8 value, float low, float high) {
    return fh_f8_min(fh_f8_max(value, fh_f8_splat(low)), fh_f8_splat(high));
}

FH_INLINE fh_f8 divide(fh_f8 a, fh_f8 b) {
    return fh_f8_div(a, fh_f8_max(b, fh_f8_splat(TINY)));
}

/* The least that any corner lies along a direction. */
FH_INLINE fh_f8 least_along(const view *v, vectors direction) {
    return fh_f8_min(fh_f8_min(dot(v->a, direction), dot(v->b, direction)), dot(v->c, direction));
}

/* The point of an edge that is nearest the origin. */
FH_INLINE vectors nearest_on_edge(vectors from, vectors to) {
    const vectors back = sub(from, to);
    const fh_f8 place = divide(dot(from, back), dot(back, back));
    return sub(from, scale(back, clamp(place, 0.0f, 1.0f)));
}

FH_INLINE vectors shorter(vectors a, vectors b) {
    const fh_f8 of_a = dot(a, a);
    const fh_f8 of_b = dot(b, b);
    return (vectors){fh_f8_if_less(of_a, of_b, a.x, b.x), fh_f8_if_less(of_a, of_b, a.y, b.y),
                     fh_f8_if_less(of_a, of_b, a.z, b.z)};
}

/* From the point of the axis that is level with the triangle's lowest corner. */
FH_INLINE vectors toward_edges(const view *v, vectors up, float axis_length) {
    const vectors eye = scale(up, clamp(least_along(v, up), 0.0f, axis_length));
    const vectors a = sub(v->a, eye);
    const vectors b = sub(v->b, eye);
    const vectors c = sub(v->c, eye);
    return shorter(shorter(nearest_on_edge(a, b), nearest_on_edge(b, c)), nearest_on_edge(c, a));
}

FH_INLINE vectors toward_face(const view *v) {
    const vectors area = cross(sub(v->b, v->a), sub(v->c, v->a));
    return scale(area, fh_f8_if_less(dot(area, v->a), fh_f8_splat(0.0f), fh_f8_splat(-1.0f),
                                     fh_f8_splat(1.0f)));
}

/* How far the capsule can move before it reaches the triangle's plane across toward. Every length
 * is times that of toward, which cancels in the quotient. */
FH_INLINE fh_f8 free_distance(const view *v, vectors toward) {
    const fh_f8 zero = fh_f8_splat(0.0f);
    const fh_f8 length = fh_f8_sqrt(fh_f8_add(dot(toward, toward), fh_f8_splat(TINY)));
    const fh_f8 front = fh_f8_mul_add(v->radius, length, fh_f8_max(dot(v->axis, toward), zero));
    const fh_f8 gap = fh_f8_max(fh_f8_sub(least_along(v, toward), front), zero);
    return divide(gap, fh_f8_mul_add(length, fh_f8_splat(ROUNDING), dot(v->direction, toward)));
}

/* Neighbours in the list are neighbours in space, so a small capsule misses most batches whole. */
FH_INLINE uint32_t lanes_near(const fh_batch *batch, const fh_cull *cull) {
    const fh_f8 reach =
        fh_f8_add(fh_f8_load(batch->blur), fh_f8_splat(cull->radius + ROUNDING * cull->size));
    fh_f8 beyond = fh_f8_splat(0.0f);
    for (uint32_t axis = 0; axis < 3; axis++) {
        const fh_f8 a = fh_f8_load(batch->corners[0][axis]);
        const fh_f8 b = fh_f8_load(batch->corners[1][axis]);
        const fh_f8 c = fh_f8_load(batch->corners[2][axis]);
        const fh_f8 above = fh_f8_sub(fh_f8_min(fh_f8_min(a, b), c), fh_f8_splat(cull->max[axis]));
        const fh_f8 below = fh_f8_sub(fh_f8_splat(cull->min[axis]), fh_f8_max(fh_f8_max(a, b), c));
        const fh_f8 apart = fh_f8_max(fh_f8_max(above, below), fh_f8_splat(0.0f));
        beyond = fh_f8_mul_add(apart, apart, beyond);
    }
    return fh_f8_less_equal(beyond, fh_f8_mul(reach, reach));
}

FH_INLINE fh_f8 cull_batch(const fh_batch *batch, const fh_cull *cull) {
    const vectors start = splat(cull->start);
    const vectors up = splat(cull->up);
    const view v = {
        sub(load(batch->corners[0]), start),
        sub(load(batch->corners[1]), start),
        sub(load(batch->corners[2]), start),
        scale(up, fh_f8_splat(cull->axis_length)),
        splat(cull->direction),
        fh_f8_add(fh_f8_load(batch->blur), fh_f8_splat(cull->radius + ROUNDING * cull->size))};
    return fh_f8_max(free_distance(&v, toward_face(&v)),
                     free_distance(&v, toward_edges(&v, up, cull->axis_length)));
}

FH_INLINE void localise(fh_batch *batch, const float origin[3], float per_radius, float blur) {
    fh_f8 size = fh_f8_splat(0.0f);
    for (uint32_t axis = 0; axis < 3; axis++) {
        for (uint32_t corner = 0; corner < 3; corner++) {
            float *place = batch->corners[corner][axis];
            const fh_f8 offset = fh_f8_sub(fh_f8_load(place), fh_f8_splat(origin[axis]));
            const fh_f8 local =
                clamp(fh_f8_mul(offset, fh_f8_splat(per_radius)), -FH_CULL_RANGE, FH_CULL_RANGE);
            fh_f8_store(place, local);
            size = fh_f8_max(size, fh_f8_abs(local));
        }
    }
    const fh_f8 rounding = fh_f8_mul_add(size, fh_f8_splat(ROUNDING), fh_f8_splat(blur));
    fh_f8_store(batch->blur,
                fh_f8_if_less(size, fh_f8_splat(FH_CULL_RANGE), rounding, fh_f8_splat(BOUNDLESS)));
}

void FH_KERNEL(fh_localise_batches)(fh_batch *batches, uint32_t count, const float origin[3],
                                    float per_radius) {
    const float remoteness = fabsf(origin[0]) + fabsf(origin[1]) + fabsf(origin[2]);
    const float blur =
        (float)fh_min(((double)remoteness * FLT_EPSILON + 8.0 * FLT_MIN) * per_radius, BOUNDLESS);
    for (uint32_t first = 0; first < count; first += FH_BATCH) {
        localise(&batches[first / FH_BATCH], origin, per_radius, blur);
    }
}

uint32_t FH_KERNEL(fh_find_suspects)(const fh_batch *batches, uint32_t count, const fh_cull *cull,
                                     fh_suspect *suspects) {
    uint32_t found = 0;
    for (uint32_t first = 0; first < count; first += FH_BATCH) {
        const fh_batch *batch = &batches[first / FH_BATCH];
        uint32_t used = count - first < FH_BATCH ? (1u << (count - first)) - 1 : 0xffu;
        used &= count > FH_BATCH ? lanes_near(batch, cull) : 0xffu;
        if (used == 0) {
            continue;
        }
        const fh_f8 free = cull_batch(batch, cull);
        float distances[FH_BATCH];
        fh_f8_store(distances, free);
        for (uint32_t lanes = used & fh_f8_less_equal(free, fh_f8_splat(cull->distance));
             lanes != 0; lanes &= lanes - 1) {
            const uint32_t lane = fh_lowest_bit(lanes);
            suspects[found++] = (fh_suspect){distances[lane], first + lane};
        }
    }
    return found;
}
