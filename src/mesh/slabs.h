/* A moving box against a node's eight boxes: the slab test, with every rounding erring toward a hit
 * (Ize, Robust BVH Ray Traversal, 2013). A ray is a box of no size. */
#ifndef FH_MESH_SLABS_H
#define FH_MESH_SLABS_H

#include "mesh/cull.h"
#include "mesh/node.h"

/* A direction's part is taken as at least this, so that 1 / it times any coordinate is a float. */
#define FH_LEAST_SLOPE 0x1p-80

typedef struct fh_slabs {
    fh_f8 per_length[3], entry[3], exit[3]; /* distance = side * per_length - entry or exit */
    uint32_t entry_side[3];
    float limit; /* no further than this */
} fh_slabs;

FH_INLINE fh_f8 fh_splat_in_range(double value) {
    return fh_f8_splat((float)fh_clamp(value, -0.5 * (double)FLT_MAX, 0.5 * (double)FLT_MAX));
}

FH_INLINE void fh_set_slab(fh_slabs *slabs, uint32_t axis, double centre, double reach,
                           double slope) {
    const bool falls = slope < 0.0;
    const double way = falls ? -1.0 : 1.0;
    const double per_length = (float)(1.0 / fh_max(fabs(slope), FH_LEAST_SLOPE));
    const double padded = reach + (double)FH_CULL_ERROR * (fabs(centre) + reach);
    slabs->per_length[axis] = fh_f8_splat((float)(way * per_length));
    slabs->entry[axis] = fh_splat_in_range((way * centre + padded) * per_length);
    slabs->exit[axis] = fh_splat_in_range((way * centre - padded) * per_length);
    slabs->entry_side[axis] = falls;
}

FH_INLINE void fh_limit_slabs(fh_slabs *slabs, double limit) {
    slabs->limit = fh_float_above(limit * (1.0 + (double)FH_CULL_ERROR));
}

/* No point of the box is further than this from the given one, along any axis. */
FH_INLINE double fh_span_from(const fh_box *box, fh_dvec point) {
    const fh_aabb sides = fh_box_to_aabb(*box);
    return fh_magnitude(
        fh_max3(fh_sub(fh_widen(sides.max), point), fh_sub(point, fh_widen(sides.min))));
}

/* The box has the given centre and reach, and direction is unit. Nothing is beyond span. */
FH_INLINE void fh_aim_slabs(fh_slabs *slabs, fh_dvec centre, fh_dvec reach, fh_dvec direction,
                            double span) {
    const double drift = 4.0 * FH_LEAST_SLOPE * span + (double)FH_CULL_TINY;
    fh_set_slab(slabs, 0, centre.x, reach.x + drift, direction.x);
    fh_set_slab(slabs, 1, centre.y, reach.y + drift, direction.y);
    fh_set_slab(slabs, 2, centre.z, reach.z + drift, direction.z);
}

FH_INLINE fh_f8 fh_slab_entry(const fh_slabs *slabs, const fh_node *node, uint32_t axis) {
    return fh_f8_mul_sub(fh_f8_load(node->sides[slabs->entry_side[axis]][axis]),
                         slabs->per_length[axis], slabs->entry[axis]);
}

FH_INLINE fh_f8 fh_slab_exit(const fh_slabs *slabs, const fh_node *node, uint32_t axis) {
    return fh_f8_mul_sub(fh_f8_load(node->sides[1 - slabs->entry_side[axis]][axis]),
                         slabs->per_length[axis], slabs->exit[axis]);
}

/* An fh_node_test whose query starts with an fh_slabs. */
static inline uint32_t fh_lanes_on_path(const void *query, const fh_node *node, float *distances) {
    const fh_slabs *slabs = query;
    const fh_f8 entry =
        fh_f8_max(fh_f8_max(fh_slab_entry(slabs, node, 0), fh_slab_entry(slabs, node, 1)),
                  fh_f8_max(fh_slab_entry(slabs, node, 2), fh_f8_splat(FLT_MIN)));
    const fh_f8 exit =
        fh_f8_min(fh_f8_min(fh_slab_exit(slabs, node, 0), fh_slab_exit(slabs, node, 1)),
                  fh_f8_min(fh_slab_exit(slabs, node, 2), fh_f8_splat(slabs->limit)));
    fh_f8_store(distances, entry);
    return fh_f8_less_equal(entry, fh_f8_mul(exit, fh_f8_splat(1.0f + FH_CULL_ERROR)));
}

#endif
