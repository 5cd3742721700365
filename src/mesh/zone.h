/* All that is within a radius of a box: the bound on a capsule, its move, or a point's
 * neighbourhood. Its round edges leave out much that a plain box would hold. */
#ifndef FH_MESH_ZONE_H
#define FH_MESH_ZONE_H

#include "mesh/cull.h"
#include "mesh/node.h"

/* Past what floats can add up. A zone stops here, so that it never meets an inverted box. */
#define FH_LONGEST_PATH 1e36

/* Its square is a float. Any more radius goes to widen the box. */
#define FH_LARGEST_RADIUS 1e18

typedef struct fh_zone {
    /* First, for fh_search_box. Each node waits for the last, so there a quick test gains more
     * than a tight one. */
    fh_box bounds;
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
static inline uint32_t fh_lanes_in_zone(const void *query, const fh_node *node, float *distances) {
    const fh_zone *zone = query;
    fh_f8 squared = fh_f8_splat(0.0f);
    for (uint32_t axis = 0; axis < 3; axis++) {
        squared = fh_add_gap(squared, zone, axis, fh_f8_load(node->sides[0][axis]),
                             fh_f8_load(node->sides[1][axis]));
    }
    fh_f8_store(distances, squared);
    return fh_f8_less_equal(squared, fh_f8_splat(zone->squared_radius));
}

/* The halves whose own boxes meet the zone. A half's corners are its lane, the next and the
 * opposite one. */
FH_INLINE uint32_t fh_halves_in_zone(const fh_couple *couple, const fh_zone *zone) {
    fh_f8 squared = fh_f8_splat(0.0f);
    for (uint32_t axis = 0; axis < 3; axis++) {
        const fh_f8 own = fh_couple_axis(couple, axis);
        const fh_f8 next = fh_f8_next(own);
        const fh_f8 opposite = fh_f8_opposite(own);
        squared = fh_add_gap(squared, zone, axis, fh_f8_min(fh_f8_min(own, next), opposite),
                             fh_f8_max(fh_f8_max(own, next), opposite));
    }
    return couple->halves & fh_f8_less_equal(squared, fh_f8_splat(zone->squared_radius));
}

#endif
