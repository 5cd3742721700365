/* Building a soup's tree. */
#ifndef FH_MESH_SOUP_BVH_H
#define FH_MESH_SOUP_BVH_H

#include "mesh/mesh.h"

/* A pair's box, laid out so that one minimum of eight lanes merges two of them. The index rides in
 * a lane whose result is ignored; it is too small to look like a NaN. */
typedef struct fh_bvh_item {
    float min[3];
    uint32_t index;
    float negated_max[3];
    uint32_t unused;
} fh_bvh_item;

/* Some items in a row, and the box round them. */
typedef struct fh_bvh_span {
    fh_bvh_item box;
    uint32_t first, count;
} fh_bvh_span;

FH_INLINE fh_bvh_item fh_bvh_item_of(fh_bounds box, uint32_t index) {
    return (fh_bvh_item){
        {box.min[0], box.min[1], box.min[2]}, index, {-box.max[0], -box.max[1], -box.max[2]}, 0};
}

FH_INLINE fh_bounds fh_bvh_box_of(const fh_bvh_item *item) {
    return (fh_bounds){{item->min[0], item->min[1], item->min[2]},
                       {-item->negated_max[0], -item->negated_max[1], -item->negated_max[2]}};
}

/* Half the surface of a box, to which the chance that a ray meets it is proportional. */
FH_INLINE double fh_bvh_area(const fh_bvh_item *box) {
    const double x = (double)box->min[0] + (double)box->negated_max[0];
    const double y = (double)box->min[1] + (double)box->negated_max[1];
    const double z = (double)box->min[2] + (double)box->negated_max[2];
    return x * (y + z) + y * z;
}

fh_bvh_span fh_bvh_span_of(const fh_bvh_item *items, uint32_t first, uint32_t count);

/* Reorders a span of two items or more into two parts, neither empty. */
FH_DECLARE_KERNEL(void, fh_bvh_split, fh_bvh_item *items, const fh_bvh_span *span,
                  fh_bvh_span parts[2]);

/* The same for three or four items, into a couple and the rest. */
FH_DECLARE_KERNEL(void, fh_bvh_split_few, fh_bvh_item *items, const fh_bvh_span *span,
                  fh_bvh_span parts[2]);

/* The same, into two halves as they lie. */
void fh_bvh_halve(const fh_bvh_item *items, const fh_bvh_span *span, fh_bvh_span parts[2]);

/* Sets the mesh's nodes and root, and leaves the items in the order of the leaves. */
bool fh_build_bvh(fh_mesh *mesh, fh_bvh_item *items, uint32_t count, fh_error *error);

#endif
