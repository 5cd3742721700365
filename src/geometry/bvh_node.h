/* The node of a bounding volume hierarchy (BVH), and the three tests that cull its children:
 * against a box, against a rounded AABB, and against a moving box (the slab test).
 *
 * A node holds the bounds of eight children, one in each SIMD lane, and a test returns a mask with
 * a bit for each child that passes. The tests run in floats and are conservative: every rounding
 * errs toward passing, so a child that the exact query would touch is never culled. A soup's BVH, a
 * grid's pyramid and a world's R-tree all use this node. */
#ifndef FH_GEOMETRY_BVH_NODE_H
#define FH_GEOMETRY_BVH_NODE_H

#include "base/simd.h"
#include "geometry/shapes.h"

#define FH_NODE_WIDTH 8u

/* No BVH is deeper than this, which bounds the stack of a traversal. */
#define FH_MAX_TREE_DEPTH 56u

/* A child is one word. Its low bits are its kind, and the others say where it is. */
#define FH_CHILD_SHIFT 4u
#define FH_CHILD_KIND 15u

typedef struct fh_bvh_node {
    float bounds[2][3][FH_NODE_WIDTH]; /* min and max, by axis; an unused lane is inverted */
    uint32_t children[FH_NODE_WIDTH];
} fh_bvh_node;

/* A relative error that more than covers the handful of float operations in any one test. */
#define FH_CULL_ERROR (4.0f * FLT_EPSILON)

/* Covers what underflows in a test, so that a host that flushes denormals culls nothing more. */
#define FH_CULL_TINY 1e-30f

/* Replaces a divisor of 0, and leaves the quotient finite. */
#define FH_NEARLY_ZERO 0x1p-500

/* A test is set up with one axis in each lane. The last lane is spare. */
FH_INLINE fh_d4 fh_axes_of(fh_dvec v) {
    return fh_d4_set(v.x, fh_read_alone(v.y), v.z, v.z);
}

/* Stores four floats, each clamped to the given magnitude. */
FH_INLINE void fh_store_within(float *to, fh_d4 values, double largest) {
    fh_d4_store_floats(to,
                       fh_d4_min(fh_d4_max(values, fh_d4_splat(-largest)), fh_d4_splat(largest)));
}

/* No point of the box is further than this from the given point, along any axis. */
FH_INLINE double fh_greatest_extent(const fh_bounds *box, fh_dvec point) {
    const fh_aabb aabb = fh_bounds_to_aabb(*box);
    const fh_dvec extent =
        fh_max3(fh_sub(fh_widen(aabb.max), point), fh_sub(point, fh_widen(aabb.min)));
    return fh_max(fh_max(extent.x, extent.y), fh_max(extent.z, 0.0));
}

/* ---- A box ---- */

/* Returns the mask of the children that touch the box, which may be infinite. */
static inline uint32_t fh_node_in_bounds(const fh_bounds *box, const fh_bvh_node *node) {
    uint32_t mask = UINT32_MAX;
    for (uint32_t axis = 0; axis < 3; axis++) {
        mask &= fh_f8_less_equal(
            fh_f8_max(fh_f8_splat(box->min[axis]), fh_f8_load(node->bounds[0][axis])),
            fh_f8_min(fh_f8_splat(box->max[axis]), fh_f8_load(node->bounds[1][axis])));
    }
    return mask;
}

/* ---- A rounded AABB ----
 *
 * This is everything within a radius of an inner box. It bounds a capsule, a swept capsule or the
 * neighbourhood of a point, and its round edges leave out much that a plain box would hold. */

/* Larger coordinates could overflow a sum of floats. A rounded AABB is clamped to this, so that it
 * never meets the inverted box of an unused lane. */
#define FH_LARGEST_CULL_COORDINATE 1e36

/* The square of this radius is still a float. Any excess widens the inner box instead. */
#define FH_LARGEST_CULL_RADIUS 1e18

typedef struct fh_rounded_aabb {
    /* The plain box around it all. A box traversal tests nodes against this: each node depends on
     * the one before, so a quick test gains more there than a tight one. */
    fh_bounds bounds;
    float min[4], max[4]; /* the inner box */
    float squared_radius; /* enlarged for the rounding of a sum of squares */
} fh_rounded_aabb;

FH_INLINE void fh_store_bounds_corner(float corner[3], fh_d4 axes) {
    float clamped[4];
    fh_store_within(clamped, axes, FH_LARGEST_CULL_COORDINATE);
    memcpy(corner, clamped, 3 * sizeof *clamped);
}

/* low and high are the corners of the inner box, with an axis in each lane. */
FH_INLINE void fh_set_rounded_aabb(fh_rounded_aabb *box, fh_d4 low, fh_d4 high, double radius) {
    const double kept_radius = fh_min(radius, FH_LARGEST_CULL_RADIUS);
    const fh_d4 magnitude = fh_d4_max(high, fh_d4_sub(fh_d4_splat(0.0), low));
    const double excess =
        (radius - kept_radius) * (1.0 + (double)FLT_EPSILON) + 2.0 * (double)FLT_MIN;
    const fh_d4 inner_margin =
        fh_d4_add(fh_d4_mul(magnitude, fh_d4_splat((double)FLT_EPSILON)), fh_d4_splat(excess));
    const double padded_radius = kept_radius * (1.0 + (double)FH_CULL_ERROR);
    const fh_d4 outer_margin = fh_d4_add(inner_margin, fh_d4_splat(padded_radius));
    fh_store_bounds_corner(box->bounds.min, fh_d4_sub(low, outer_margin));
    fh_store_bounds_corner(box->bounds.max, fh_d4_add(high, outer_margin));
    fh_store_within(box->min, fh_d4_sub(low, inner_margin), FH_LARGEST_CULL_COORDINATE);
    fh_store_within(box->max, fh_d4_add(high, inner_margin), FH_LARGEST_CULL_COORDINATE);
    box->squared_radius = (float)(padded_radius * padded_radius + (double)FH_CULL_TINY);
}

/* Adds to a sum the squared distance, along one axis, from the inner box to eight ranges. */
FH_INLINE fh_f8 fh_add_squared_distance(fh_f8 sum, const fh_rounded_aabb *box, uint32_t axis,
                                        fh_f8 low, fh_f8 high) {
    const fh_f8 above = fh_f8_sub(low, fh_f8_splat(box->max[axis]));
    const fh_f8 below = fh_f8_sub(fh_f8_splat(box->min[axis]), high);
    const fh_f8 distance = fh_f8_max(fh_f8_max(above, below), fh_f8_splat(0.0f));
    return fh_f8_mul_add(distance, distance, sum);
}

/* Returns the mask of the children that touch the rounded AABB, and stores the squared distance of
 * each from the inner box. */
static inline uint32_t fh_node_in_rounded_aabb(const fh_rounded_aabb *box, const fh_bvh_node *node,
                                               float squared_distances[FH_NODE_WIDTH]) {
    fh_f8 squared = fh_f8_splat(0.0f);
    for (uint32_t axis = 0; axis < 3; axis++) {
        squared = fh_add_squared_distance(squared, box, axis, fh_f8_load(node->bounds[0][axis]),
                                          fh_f8_load(node->bounds[1][axis]));
    }
    fh_f8_store(squared_distances, squared);
    return fh_f8_less_equal(squared, fh_f8_splat(box->squared_radius));
}

/* ---- A moving box ----
 *
 * The slab test, with every rounding erring toward a hit (Ize, Robust BVH Ray Traversal, 2013). A
 * ray is a box of no size. Along each axis the moving box enters a child's slab at one plane and
 * exits at the other, and it hits the child if the last entry comes before the first exit. */

/* A component of the direction is taken to be at least this, so that its inverse times any
 * coordinate is still a float. */
#define FH_LEAST_SLOPE 0x1p-80

/* Where the values for the three entry planes and the three exit planes begin in an fh_slabs. */
enum { FH_SLAB_ENTRY = 0, FH_SLAB_EXIT = 4 };

/* The box meets the plane at a coordinate after the distance coordinate * rate - offset. */
typedef struct fh_slabs {
    float rate[8], offset[8];
    uint32_t plane[8]; /* where the children's coordinates are, in bytes from the start of a node */
    float limit;       /* the box moves no further than this */
} fh_slabs;

/* One more epsilon covers the rounding to a float. */
FH_INLINE void fh_limit_slabs(fh_slabs *slabs, double limit) {
    const double raised = limit * (1.0 + (double)(FH_CULL_ERROR + FLT_EPSILON));
    slabs->limit = (float)fh_min(raised + 2.0 * (double)FLT_MIN, FLT_MAX);
}

FH_INLINE fh_f8 fh_entry_and_exit(float entry, float exit) {
    const float values[8] = {entry, entry, entry, entry, exit, exit, exit, exit};
    return fh_f8_load(values);
}

/* Sets all but the limit. The direction has the given length: a ray saves a division by not making
 * it unit first. Nothing that will be tested is further from the centre than greatest_extent. */
FH_INLINE void fh_set_slabs(fh_slabs *slabs, fh_dvec centre, fh_d4 half_size, fh_dvec direction,
                            double length, double greatest_extent) {
    const fh_d4 along = fh_axes_of(direction);
    const fh_d4 middle = fh_axes_of(centre);

    /* Pad the box for the errors that grow with the coordinates, and for the least slope. Its
     * leading corner then enters each slab, and its trailing corner exits. */
    const fh_d4 slope_error =
        fh_d4_splat(4.0 * FH_LEAST_SLOPE * greatest_extent + (double)FH_CULL_TINY);
    const fh_d4 rounding = fh_d4_mul(fh_d4_add(fh_d4_times_sign(middle, middle), half_size),
                                     fh_d4_splat((double)FH_CULL_ERROR));
    const fh_d4 to_leading =
        fh_d4_times_sign(fh_d4_add(fh_d4_add(half_size, rounding), slope_error), along);
    const fh_f8 corners =
        fh_f8_narrow(fh_d4_add(middle, to_leading), fh_d4_sub(middle, to_leading));

    /* Invert the direction. A later exit covers the errors that grow with the distance. */
    const fh_f8 later_exit = fh_entry_and_exit(1.0f, 1.0f + FH_CULL_ERROR);
    const fh_d4 slope = fh_d4_max(fh_d4_times_sign(along, along), fh_d4_splat(FH_NEARLY_ZERO));
    const fh_d4 inverse = fh_d4_mul(fh_d4_div(fh_d4_splat(1.0), slope), fh_d4_splat(length));
    const fh_d4 signed_inverse =
        fh_d4_times_sign(fh_d4_min(inverse, fh_d4_splat(1.0 / FH_LEAST_SLOPE)), along);
    const fh_f8 rate = fh_f8_mul(fh_f8_narrow(signed_inverse, signed_inverse), later_exit);

    /* Clamp the offsets so that an entry that is out of range stays before any such exit. */
    const fh_f8 largest = fh_entry_and_exit(0.25f * FLT_MAX, 0.5f * FLT_MAX);
    const fh_f8 offset = fh_f8_min_by_bits(fh_f8_mul(corners, rate), largest);
    fh_f8_store(slabs->rate, rate);
    fh_f8_store(slabs->offset, fh_f8_max(offset, fh_f8_sub(fh_f8_splat(0.0f), largest)));

    /* Along an axis where the direction is negative, the box enters by a child's maximum. The
     * table has a row for each mask of such axes. */
    _Static_assert(sizeof(float[FH_NODE_WIDTH]) == 32, "the table has the planes so far apart");
    static const uint32_t planes[8][8] = {
        {0, 32, 64, 0, 96, 128, 160}, {96, 32, 64, 0, 0, 128, 160}, {0, 128, 64, 0, 96, 32, 160},
        {96, 128, 64, 0, 0, 32, 160}, {0, 32, 160, 0, 96, 128, 64}, {96, 32, 160, 0, 0, 128, 64},
        {0, 128, 160, 0, 96, 32, 64}, {96, 128, 160, 0, 0, 32, 64}};
    const uint32_t negative =
        fh_d4_less(fh_d4_times_sign(fh_d4_splat(1.0), along), fh_d4_splat(0.0));
    memcpy(slabs->plane, planes[negative & 7u], sizeof slabs->plane);
}

/* Sets the slabs and their limit for the box of a capsule that moves in a unit direction. */
FH_INLINE void fh_aim_slabs(fh_slabs *slabs, const fh_dcapsule *capsule, fh_dvec direction,
                            double greatest_extent, double limit) {
    const fh_dvec half_axis = fh_scale(fh_sub(capsule->b, capsule->a), 0.5);
    const fh_d4 half_size = fh_d4_add(fh_axes_of(fh_abs3(half_axis)), fh_d4_splat(capsule->radius));
    fh_set_slabs(slabs, fh_add(capsule->a, half_axis), half_size, direction, 1.0, greatest_extent);
    fh_limit_slabs(slabs, limit);
}

FH_INLINE fh_f8 fh_slab_distance(const fh_slabs *slabs, const fh_bvh_node *node, uint32_t plane) {
    const float *coordinates = (const float *)((const char *)node->bounds + slabs->plane[plane]);
    return fh_f8_mul_sub(fh_f8_load(coordinates), fh_f8_splat(slabs->rate[plane]),
                         fh_f8_splat(slabs->offset[plane]));
}

/* Returns the mask of the children that the moving box hits within its limit, and stores the
 * distance at which it enters each, which is positive. */
static inline uint32_t fh_node_in_slabs(const fh_slabs *slabs, const fh_bvh_node *node,
                                        float distances[FH_NODE_WIDTH]) {
    const fh_f8 entry = fh_f8_max_by_bits(
        fh_f8_max_by_bits(fh_slab_distance(slabs, node, FH_SLAB_ENTRY + 0),
                          fh_slab_distance(slabs, node, FH_SLAB_ENTRY + 1)),
        fh_f8_max_by_bits(fh_slab_distance(slabs, node, FH_SLAB_ENTRY + 2), fh_f8_splat(FLT_MIN)));
    const fh_f8 exit =
        fh_f8_min_by_bits(fh_f8_min_by_bits(fh_slab_distance(slabs, node, FH_SLAB_EXIT + 0),
                                            fh_slab_distance(slabs, node, FH_SLAB_EXIT + 1)),
                          fh_f8_min_by_bits(fh_slab_distance(slabs, node, FH_SLAB_EXIT + 2),
                                            fh_f8_splat(slabs->limit)));
    fh_f8_store(distances, entry);
    return fh_f8_less_equal_by_bits(entry, exit);
}

#endif
