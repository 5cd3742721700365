/* A node of the tree that rays and shapes descend: eight boxes, one in each lane. */
#ifndef FH_GEOMETRY_BVH_NODE_H
#define FH_GEOMETRY_BVH_NODE_H

#include "base/simd.h"
#include "geometry/shapes.h"

#define FH_NODE_WIDTH 8u
#define FH_ALL_LANES UINT32_MAX

/* Added to a set of lanes that may be empty, so that it has a lowest. */
#define FH_LAST_LANE 0x80u

/* No tree is deeper, which bounds the stack of a query. */
#define FH_MAX_TREE_DEPTH 56u

/* A child's low bits say what it is, and the others where. */
#define FH_CHILD_SHIFT 4u
#define FH_CHILD_KIND 15u

typedef struct fh_bvh_node {
    float bounds[2][3][FH_NODE_WIDTH]; /* min and max, by axis; an unused lane is inverted */
    uint32_t children[FH_NODE_WIDTH];
} fh_bvh_node;

/* Covers the rounding of the handful of float operations in any one test, with room to spare. */
#define FH_CULL_ERROR (4.0f * FLT_EPSILON)

/* Covers what vanishes in them, so that a host that flushes denormals culls nothing more. */
#define FH_CULL_TINY 1e-30f

/* Stands in for a divisor of 0, and leaves the quotient finite. */
#define FH_NEARLY_ZERO 0x1p-500

/* A query is set up with an axis in each lane. The last lane is spare. */
FH_INLINE fh_d4 fh_axes_of(fh_dvec v) {
    return fh_d4_set(v.x, fh_read_alone(v.y), v.z, v.z);
}

/* Rounds to floats of at most the given magnitude. */
FH_INLINE void fh_store_within(float *to, fh_d4 values, double largest) {
    fh_d4_store_floats(to,
                       fh_d4_min(fh_d4_max(values, fh_d4_splat(-largest)), fh_d4_splat(largest)));
}

/* No point of the box is further than this from the given one, along any axis. */
FH_INLINE double fh_greatest_extent(const fh_bounds *box, fh_dvec point) {
    const fh_aabb sides = fh_bounds_to_aabb(*box);
    const fh_dvec far =
        fh_max3(fh_sub(fh_widen(sides.max), point), fh_sub(point, fh_widen(sides.min)));
    return fh_max(fh_max(far.x, far.y), fh_max(far.z, 0.0));
}

/* An fh_node_test whose query starts with an fh_bounds, which may be infinite. */
// NOLINTNEXTLINE(readability-non-const-parameter): the type is fh_node_test
static inline uint32_t fh_node_in_bounds(const void *query, const fh_bvh_node *node,
                                         float *distances) {
    const fh_bounds *box = query;
    uint32_t lanes = FH_ALL_LANES;
    (void)distances;
    for (uint32_t axis = 0; axis < 3; axis++) {
        lanes &= fh_f8_less_equal(
            fh_f8_max(fh_f8_splat(box->min[axis]), fh_f8_load(node->bounds[0][axis])),
            fh_f8_min(fh_f8_splat(box->max[axis]), fh_f8_load(node->bounds[1][axis])));
    }
    return lanes;
}

/* All that is within a radius of a box: the bound on a capsule, its move, or a point's
 * neighbourhood. Its round edges leave out much that a plain box would hold. */

/* Past what floats can add up. A zone stops here, so that it never meets an inverted box. */
#define FH_LONGEST_PATH 1e36

/* Its square is a float. Any more radius goes to widen the box. */
#define FH_LARGEST_RADIUS 1e18

typedef struct fh_zone {
    /* First, for fh_search_box. Each node waits for the last, so there a quick test gains more
     * than a tight one. */
    fh_bounds bounds;
    float min[4], max[4]; /* of the box within */
    float squared_radius; /* with room for the rounding of a sum of squared gaps */
} fh_zone;

FH_INLINE void fh_set_corner(float corner[3], fh_d4 axes) {
    float lanes[4];
    fh_store_within(lanes, axes, FH_LONGEST_PATH);
    memcpy(corner, lanes, 3 * sizeof *lanes);
}

/* low and high have an axis in each lane. */
FH_INLINE void fh_set_zone(fh_zone *zone, fh_d4 low, fh_d4 high, double radius) {
    const double rounded = fh_min(radius, FH_LARGEST_RADIUS);
    const fh_d4 size = fh_d4_max(high, fh_d4_sub(fh_d4_splat(0.0), low));
    const double rest = (radius - rounded) * (1.0 + (double)FLT_EPSILON) + 2.0 * (double)FLT_MIN;
    const fh_d4 margin =
        fh_d4_add(fh_d4_mul(size, fh_d4_splat((double)FLT_EPSILON)), fh_d4_splat(rest));
    const double reach = rounded * (1.0 + (double)FH_CULL_ERROR);
    const fh_d4 whole = fh_d4_add(margin, fh_d4_splat(reach));
    fh_set_corner(zone->bounds.min, fh_d4_sub(low, whole));
    fh_set_corner(zone->bounds.max, fh_d4_add(high, whole));
    fh_store_within(zone->min, fh_d4_sub(low, margin), FH_LONGEST_PATH);
    fh_store_within(zone->max, fh_d4_add(high, margin), FH_LONGEST_PATH);
    zone->squared_radius = (float)(reach * reach + (double)FH_CULL_TINY);
}

/* Adds the square of the gap along an axis between the zone's box and some ranges. */
FH_INLINE fh_f8 fh_add_gap(fh_f8 squared, const fh_zone *zone, uint32_t axis, fh_f8 low,
                           fh_f8 high) {
    const fh_f8 before = fh_f8_sub(low, fh_f8_splat(zone->max[axis]));
    const fh_f8 after = fh_f8_sub(fh_f8_splat(zone->min[axis]), high);
    const fh_f8 gap = fh_f8_max(fh_f8_max(before, after), fh_f8_splat(0.0f));
    return fh_f8_mul_add(gap, gap, squared);
}

/* An fh_node_test whose query starts with an fh_zone. Its distances are squared. */
static inline uint32_t fh_lanes_in_zone(const void *query, const fh_bvh_node *node,
                                        float *distances) {
    const fh_zone *zone = query;
    fh_f8 squared = fh_f8_splat(0.0f);
    for (uint32_t axis = 0; axis < 3; axis++) {
        squared = fh_add_gap(squared, zone, axis, fh_f8_load(node->bounds[0][axis]),
                             fh_f8_load(node->bounds[1][axis]));
    }
    fh_f8_store(distances, squared);
    return fh_f8_less_equal(squared, fh_f8_splat(zone->squared_radius));
}

/* A moving box against a node's eight boxes: the slab test, with every rounding erring toward a hit
 * (Ize, Robust BVH Ray Traversal, 2013). A ray is a box of no size. */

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

FH_INLINE fh_f8 fh_distance_to_side(const fh_slabs *slabs, const fh_bvh_node *node,
                                    uint32_t which) {
    const float *side = (const float *)((const char *)node->bounds + slabs->side[which]);
    return fh_f8_mul_sub(fh_f8_load(side), fh_f8_splat(slabs->rate[which]),
                         fh_f8_splat(slabs->offset[which]));
}

/* An fh_node_test whose query starts with an fh_slabs. */
static inline uint32_t fh_node_in_slabs(const void *query, const fh_bvh_node *node,
                                        float *distances) {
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
