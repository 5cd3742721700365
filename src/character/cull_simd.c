/* A capsule cannot touch a triangle before it reaches a plane that has all three corners behind it.
 * That holds for a plane of any direction, so the two directions tried here may be rough: the
 * triangle's normal, and the way from its nearest edge. */
#include "character/list.h"

#include "base/simd.h"

/* Keeps a division finite. */
#define TINY 1e-20f

typedef struct vectors {
    fh_f8 x, y, z;
} vectors;

/* A capsule and its move, in the frame of the batches and in every lane. */
typedef struct path {
    vectors start, up, move;
    fh_f8 axis_length;
    fh_f8 radius; /* with room for the rounding of all these */
} path;

/* Eight triangles, seen from the capsule's lower end. */
typedef struct view {
    vectors a, b, c;
    vectors axis, move;
    fh_f8 radius; /* with the rounding */
} view;

/* A plane with a triangle behind it. */
typedef struct barrier {
    fh_f8 gap;     /* from the capsule */
    fh_f8 closing; /* how much of that the move takes */
} barrier;

FH_INLINE vectors splat(fh_dvec v) {
    return (vectors){fh_f8_splat((float)v.x), fh_f8_splat((float)v.y), fh_f8_splat((float)v.z)};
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

FH_INLINE fh_f8 clamp(fh_f8 value, fh_f8 most) {
    return fh_f8_min(fh_f8_max(value, fh_f8_splat(0.0f)), most);
}

FH_INLINE fh_f8 divide(fh_f8 a, fh_f8 b) {
    return fh_f8_div(a, fh_f8_max(b, fh_f8_splat(TINY)));
}

/* The least that any corner lies along a direction. */
FH_INLINE fh_f8 least_along(const view *v, vectors direction) {
    return fh_f8_min(fh_f8_min(dot(v->a, direction), dot(v->b, direction)), dot(v->c, direction));
}

/* The point of an edge that is nearest the eye, from the eye. The division does not wait for it. */
FH_INLINE vectors nearest_on_edge(vectors from, vectors to, vectors eye) {
    const vectors back = sub(from, to);
    const vectors start = sub(from, eye);
    const fh_f8 place = fh_f8_mul(dot(start, back), divide(fh_f8_splat(1.0f), dot(back, back)));
    return sub(start, scale(back, clamp(place, fh_f8_splat(1.0f))));
}

FH_INLINE vectors shorter(vectors a, vectors b) {
    const fh_f8 of_a = dot(a, a);
    const fh_f8 of_b = dot(b, b);
    return (vectors){fh_f8_if_less(of_a, of_b, a.x, b.x), fh_f8_if_less(of_a, of_b, a.y, b.y),
                     fh_f8_if_less(of_a, of_b, a.z, b.z)};
}

/* From the point of the axis that is level with the triangle's lowest corner. */
FH_INLINE vectors toward_edges(const view *v, vectors up, fh_f8 axis_length) {
    const vectors eye = scale(up, clamp(least_along(v, up), axis_length));
    return shorter(shorter(nearest_on_edge(v->a, v->b, eye), nearest_on_edge(v->b, v->c, eye)),
                   nearest_on_edge(v->c, v->a, eye));
}

FH_INLINE vectors toward_face(const view *v) {
    const vectors area = cross(sub(v->b, v->a), sub(v->c, v->a));
    return scale(area, fh_f8_if_less(dot(area, v->a), fh_f8_splat(0.0f), fh_f8_splat(-1.0f),
                                     fh_f8_splat(1.0f)));
}

/* The triangle's plane across toward. Every length is times that of toward. */
FH_INLINE barrier barrier_across(const view *v, vectors toward) {
    const fh_f8 zero = fh_f8_splat(0.0f);
    const fh_f8 length = fh_f8_sqrt(fh_f8_add(dot(toward, toward), fh_f8_splat(TINY)));
    const fh_f8 front = fh_f8_mul_add(v->radius, length, fh_f8_max(dot(v->axis, toward), zero));
    return (barrier){fh_f8_max(fh_f8_sub(least_along(v, toward), front), zero),
                     fh_f8_max(dot(v->move, toward), zero)};
}

/* Returns the lanes whose barriers are both reached, and sets the moments when they are. */
FH_INLINE uint32_t cull_batch(const fh_batch *batch, const path *p, float *moments) {
    const view v = {sub(load(batch->corners[0]), p->start),
                    sub(load(batch->corners[1]), p->start),
                    sub(load(batch->corners[2]), p->start),
                    scale(p->up, p->axis_length),
                    p->move,
                    fh_f8_add(fh_f8_load(batch->blur), p->radius)};
    const barrier edges = barrier_across(&v, toward_edges(&v, p->up, p->axis_length));
    const barrier face = barrier_across(&v, toward_face(&v));
    fh_f8_store(moments,
                fh_f8_max(divide(edges.gap, edges.closing), divide(face.gap, face.closing)));
    return fh_f8_less_equal(edges.gap, edges.closing) & fh_f8_less_equal(face.gap, face.closing);
}

/* How far the triangles' bounds are from those of the capsule's axis over its move, along an axis
 * of the world. */
FH_INLINE fh_f8 apart_along(const fh_batch *batch, uint32_t axis, fh_f8 start, fh_f8 along,
                            fh_f8 move) {
    const fh_f8 zero = fh_f8_splat(0.0f);
    const fh_f8 low = fh_f8_add(start, fh_f8_add(fh_f8_min(along, zero), fh_f8_min(move, zero)));
    const fh_f8 high = fh_f8_add(start, fh_f8_add(fh_f8_max(along, zero), fh_f8_max(move, zero)));
    const fh_f8 a = fh_f8_load(batch->corners[0][axis]);
    const fh_f8 b = fh_f8_load(batch->corners[1][axis]);
    const fh_f8 c = fh_f8_load(batch->corners[2][axis]);
    const fh_f8 above = fh_f8_sub(fh_f8_min(fh_f8_min(a, b), c), high);
    const fh_f8 below = fh_f8_sub(low, fh_f8_max(fh_f8_max(a, b), c));
    return fh_f8_max(fh_f8_max(above, below), zero);
}

/* Neighbours in the list are neighbours in space, so a small capsule misses most batches whole. */
FH_INLINE uint32_t lanes_near(const fh_batch *batch, const path *p) {
    const vectors along = scale(p->up, p->axis_length);
    const vectors apart = {apart_along(batch, 0, p->start.x, along.x, p->move.x),
                           apart_along(batch, 1, p->start.y, along.y, p->move.y),
                           apart_along(batch, 2, p->start.z, along.z, p->move.z)};
    const fh_f8 reach = fh_f8_add(fh_f8_load(batch->blur), p->radius);
    return fh_f8_less_equal(dot(apart, apart), fh_f8_mul(reach, reach));
}

/* False if it leaves the range of the batches, where nothing can be ruled out. */
FH_INLINE bool set_path(path *p, const fh_list *list, const fh_dcapsule *capsule, fh_dvec move,
                        fh_dvec up) {
    const double per_radius = list->per_radius;
    const fh_dvec start = fh_scale(fh_sub(capsule->a, fh_widen(list->origin)), per_radius);
    const fh_dvec way = fh_scale(move, per_radius);
    const double axis_length = fh_dot(fh_sub(capsule->b, capsule->a), up) * per_radius;
    const double size = fh_magnitude(start) + fh_magnitude(way) + axis_length + 1.0;
    if (size > (double)FH_BATCH_RANGE) {
        return false;
    }
    const double radius = capsule->radius * per_radius + (double)FH_BATCH_ROUNDING * size;
    *p = (path){splat(start), splat(up), splat(way), fh_f8_splat((float)axis_length),
                fh_f8_splat((float)radius)};
    return true;
}

uint32_t FH_KERNEL(fh_find_suspects)(const fh_list *list, const fh_dcapsule *capsule,
                                     const fh_dvec *move, const fh_dvec *up, fh_suspect *suspects) {
    const uint32_t count = list->count;
    path p;
    if (!set_path(&p, list, capsule, *move, *up)) {
        for (uint32_t i = 0; i < count; i++) {
            suspects[i] = (fh_suspect){0.0f, list->entries[i]};
        }
        return count;
    }
    uint32_t found = 0;
    for (uint32_t first = 0; first < count; first += FH_BATCH) {
        const fh_batch *batch = &list->batches[first / FH_BATCH];
        const uint32_t used = count - first < FH_BATCH ? (1u << (count - first)) - 1 : 0xffu;
        uint32_t lanes = used & lanes_near(batch, &p);
        if (lanes == 0) {
            continue;
        }
        float moments[FH_BATCH];
        for (lanes &= cull_batch(batch, &p, moments); lanes != 0; lanes &= lanes - 1) {
            const uint32_t lane = fh_lowest_bit(lanes);
            suspects[found++] = (fh_suspect){moments[lane], list->entries[first + lane]};
        }
    }
    return found;
}
