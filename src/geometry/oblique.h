/* Culling for a slender shape that lies across the axes, such as a diagonal beam or a tilted plate.
 * Its AABB is then mostly empty, and holds far more than the shape touches.
 *
 * The slab test of bvh_node.h is made along four more directions: at right angles to the shape's
 * longest edge and to each axis, and to its two longest edges. For a capsule's axis those are all
 * the separating axes that it has with a box. The test is conservative in the same way. */
#ifndef FH_GEOMETRY_OBLIQUE_H
#define FH_GEOMETRY_OBLIQUE_H

#include "geometry/bvh_node.h"

/* The points within radius of center + a * half_edges[0] + b * half_edges[1] + c * half_edges[2],
 * for a, b and c from -1 to 1. So it may be a turned box or a capsule. */
typedef struct fh_swept_shape {
    fh_dvec center, half_edges[3];
    double radius;
    fh_dvec direction;          /* unit */
    const double *max_distance; /* the visitor may lower it */
} fh_swept_shape;

FH_INLINE fh_swept_shape fh_swept_capsule(const fh_dcapsule *capsule, fh_dvec direction,
                                          const double *max_distance) {
    const fh_dvec half_axis = fh_scale(fh_sub(capsule->b, capsule->a), 0.5);
    return (fh_swept_shape){.center = fh_add(capsule->a, half_axis),
                            .half_edges = {half_axis},
                            .radius = capsule->radius,
                            .direction = direction,
                            .max_distance = max_distance};
}

/* An overlap is a sweep of no length. */
fh_swept_shape fh_resting_capsule(const fh_dcapsule *capsule);

/* A shape is oblique if its AABB is more than this many times as thick as it is. */
#define FH_OBLIQUE_RATIO 5.0

/* These quick tests spare a stout capsule or box any further thought. */
FH_INLINE bool fh_capsule_is_slender(const fh_dcapsule *capsule) {
    return fh_magnitude(fh_sub(capsule->b, capsule->a)) >
           2.0 * (FH_OBLIQUE_RATIO - 1.0) * capsule->radius;
}

FH_INLINE bool fh_box_is_slender(fh_dvec half_size) {
    return fh_magnitude(half_size) >
           FH_OBLIQUE_RATIO * fh_min(fh_min(half_size.x, half_size.y), half_size.z);
}

enum { FH_OBLIQUE_SLABS = 7 };

/* Along each normal the shape starts between back and front, and moves forward by 1 / rate. */
typedef struct fh_oblique_slabs {
    float normals[FH_OBLIQUE_SLABS][3];
    float back[FH_OBLIQUE_SLABS], front[FH_OBLIQUE_SLABS], rate[FH_OBLIQUE_SLABS];
    const double *max_distance;
    double per_distance; /* converts that to the shape's own unit */
} fh_oblique_slabs;

/* Sets the slabs for a search of about count things within the bounds. The shape moves no further
 * than *max_distance / scale. Returns false if its AABB would serve as well. */
bool fh_set_oblique_slabs(fh_oblique_slabs *slabs, const fh_swept_shape *shape, double scale,
                          const fh_bounds *bounds, size_t count);

FH_INLINE float fh_oblique_limit(const fh_oblique_slabs *slabs) {
    return fh_float_above(*slabs->max_distance * slabs->per_distance);
}

/* As fh_node_in_slabs. */
static inline uint32_t fh_node_in_oblique_slabs(const fh_oblique_slabs *slabs,
                                                const fh_bvh_node *node,
                                                float distances[FH_NODE_WIDTH]) {
    fh_f8 entry = fh_f8_splat(FLT_MIN);
    fh_f8 exit = fh_f8_splat(fh_oblique_limit(slabs));
    for (uint32_t i = 0; i < FH_OBLIQUE_SLABS; i++) {
        fh_f8 low = fh_f8_splat(-slabs->front[i]);
        fh_f8 high = fh_f8_splat(-slabs->back[i]);
        for (uint32_t axis = 0; axis < 3; axis++) {
            const fh_f8 part = fh_f8_splat(slabs->normals[i][axis]);
            const size_t negative = slabs->normals[i][axis] < 0.0f;
            low = fh_f8_mul_add(fh_f8_load(node->bounds[negative][axis]), part, low);
            high = fh_f8_mul_add(fh_f8_load(node->bounds[1 - negative][axis]), part, high);
        }
        entry = fh_f8_max(entry, fh_f8_mul(low, fh_f8_splat(slabs->rate[i])));
        exit = fh_f8_min(exit, fh_f8_mul(high, fh_f8_splat(slabs->rate[i])));
    }
    fh_f8_store(distances, entry);
    return fh_f8_less_equal(entry, exit);
}

#endif
