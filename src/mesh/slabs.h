/* A moving box against a node's eight boxes: the slab test, with every rounding erring toward a hit
 * (Ize, Robust BVH Ray Traversal, 2013). A ray is a box of no size. */
#ifndef FH_MESH_SLABS_H
#define FH_MESH_SLABS_H

#include "mesh/cull.h"
#include "mesh/node.h"

/* A direction's part is taken as at least this, so that 1 / it times any coordinate is a float. */
#define FH_LEAST_SLOPE 0x1p-80

/* Where the values for the three axes begin. */
enum { FH_ENTRY = 0, FH_EXIT = 4 };

/* The box reaches a side at the distance side * rate - offset. */
typedef struct fh_slabs {
    float rate[8], offset[8];
    size_t side[8]; /* in bytes from the start of a node */
    float limit;    /* no further than this */
} fh_slabs;

FH_INLINE void fh_limit_slabs(fh_slabs *slabs, double limit) {
    slabs->limit = fh_float_above(limit * (1.0 + (double)FH_CULL_ERROR));
}

FH_INLINE fh_f8 fh_entry_and_exit(float entry, float exit) {
    const float lanes[8] = {entry, entry, entry, entry, exit, exit, exit, exit};
    return fh_f8_load(lanes);
}

/* Not waiting for a unit direction saves a ray a division. */
FH_INLINE fh_f8 fh_rates_along(fh_d4 direction, double length) {
    const fh_d4 size =
        fh_d4_max(fh_d4_times_sign(direction, direction), fh_d4_splat(FH_NEARLY_ZERO));
    const fh_d4 pace = fh_d4_mul(fh_d4_div(fh_d4_splat(1.0), size), fh_d4_splat(length));
    const fh_d4 rate =
        fh_d4_times_sign(fh_d4_min(pace, fh_d4_splat(1.0 / FH_LEAST_SLOPE)), direction);
    return fh_f8_narrow(rate, rate);
}

FH_INLINE void fh_choose_sides(fh_slabs *slabs, uint32_t falling) {
    const size_t axis_bytes = FH_NODE_WIDTH * sizeof(float);
    for (uint32_t axis = 0; axis < 3; axis++) {
        const size_t enters_by_max = falling >> axis & 1u;
        slabs->side[FH_ENTRY + axis] = (axis + 3 * enters_by_max) * axis_bytes;
        slabs->side[FH_EXIT + axis] = (axis + 3 - 3 * enters_by_max) * axis_bytes;
    }
}

/* The box has the given centre and reach, and nothing is beyond span.
 * Padding covers the errors that grow with the coordinates, and a later exit those that grow with
 * the distance. An entry that is out of range stays before any such exit. */
FH_INLINE void fh_set_slabs(fh_slabs *slabs, fh_dvec centre, fh_d4 reach, fh_dvec direction,
                            double length, double span) {
    const fh_d4 along = fh_axes_of(direction);
    const fh_d4 middle = fh_axes_of(centre);
    const fh_d4 drift = fh_d4_splat(4.0 * FH_LEAST_SLOPE * span + (double)FH_CULL_TINY);
    const fh_d4 error = fh_d4_mul(fh_d4_add(fh_d4_times_sign(middle, middle), reach),
                                  fh_d4_splat((double)FH_CULL_ERROR));
    const fh_d4 ahead = fh_d4_times_sign(fh_d4_add(fh_d4_add(reach, error), drift), along);
    const fh_f8 ends = fh_f8_narrow(fh_d4_add(middle, ahead), fh_d4_sub(middle, ahead));
    const fh_f8 later = fh_entry_and_exit(1.0f, 1.0f + FH_CULL_ERROR);
    const fh_f8 rate = fh_f8_mul(fh_rates_along(along, length), later);
    const fh_f8 largest = fh_entry_and_exit(0.25f * FLT_MAX, 0.5f * FLT_MAX);
    const fh_f8 offset = fh_f8_min(fh_f8_mul(ends, rate), largest);
    fh_f8_store(slabs->rate, rate);
    fh_f8_store(slabs->offset, fh_f8_max(offset, fh_f8_sub(fh_f8_splat(0.0f), largest)));
    fh_choose_sides(slabs, fh_d4_less(ahead, fh_d4_splat(0.0)));
}

/* The same for the box of a capsule and a unit direction, with its limit. */
FH_INLINE void fh_aim_slabs(fh_slabs *slabs, const fh_dcapsule *capsule, fh_dvec direction,
                            double span, double limit) {
    const fh_dvec half = fh_scale(fh_sub(capsule->b, capsule->a), 0.5);
    const fh_d4 reach = fh_d4_add(fh_axes_of(fh_abs3(half)), fh_d4_splat(capsule->radius));
    fh_set_slabs(slabs, fh_add(capsule->a, half), reach, direction, 1.0, span);
    fh_limit_slabs(slabs, limit);
}

FH_INLINE fh_f8 fh_distance_to_side(const fh_slabs *slabs, const fh_node *node, uint32_t which) {
    const float *side = (const float *)((const char *)node->sides + slabs->side[which]);
    return fh_f8_mul_sub(fh_f8_load(side), fh_f8_splat(slabs->rate[which]),
                         fh_f8_splat(slabs->offset[which]));
}

/* An fh_node_test whose query starts with an fh_slabs. */
static inline uint32_t fh_lanes_on_path(const void *query, const fh_node *node, float *distances) {
    const fh_slabs *slabs = query;
    const fh_f8 entry =
        fh_f8_max(fh_f8_max(fh_distance_to_side(slabs, node, FH_ENTRY + 0),
                            fh_distance_to_side(slabs, node, FH_ENTRY + 1)),
                  fh_f8_max(fh_distance_to_side(slabs, node, FH_ENTRY + 2), fh_f8_splat(FLT_MIN)));
    const fh_f8 exit = fh_f8_min(
        fh_f8_min(fh_distance_to_side(slabs, node, FH_EXIT + 0),
                  fh_distance_to_side(slabs, node, FH_EXIT + 1)),
        fh_f8_min(fh_distance_to_side(slabs, node, FH_EXIT + 2), fh_f8_splat(slabs->limit)));
    fh_f8_store(distances, entry);
    return fh_f8_less_equal(entry, exit);
}

#endif
