/* The unit that every query of a mesh works on: two triangles that share an edge, in one cache
 * line. A soup stores pairs; a grid makes one from a cell when asked. */
#ifndef FH_MESH_PAIR_H
#define FH_MESH_PAIR_H

#include "mesh/query.h"

/* What a pair knows of one of its triangles, beside the corners. */
typedef struct fh_label {
    uint32_t triangle; /* the caller's index; a second half's may be FH_NO_TRIANGLE */
    /* From the low bit: 16 for the material; 2 each for the corners that are the caller's a, b and
     * c; and in a soup, the top of a float that bounds the error of its weights. */
    uint32_t traits;
} fh_label;

/* Half 0 has corners 0, 1, 2 and half 1 has 0, 2, 3. A lone triangle repeats corner 2 as 3. */
typedef struct fh_pair {
    float corners[3][4]; /* by axis, so that an axis fills four lanes */
    fh_label labels[2];
} fh_pair;

/* A set of halves has bit 0 for half 0 and bit 2 for half 1. */
#define FH_BOTH_HALVES 5u

#define FH_ORDER_SHIFT 16u
#define FH_CORNER_ORDER(a, b, c) ((uint32_t)((a) | (b) << 2 | (c) << 4) << FH_ORDER_SHIFT)

/* Those that exist. Only FH_NO_TRIANGLE has the top bit of an index. */
FH_INLINE uint32_t fh_halves_of(const fh_pair *pair) {
    return FH_BOTH_HALVES - 4 * (pair->labels[1].triangle >> 31);
}

FH_INLINE uint16_t fh_material_of(const fh_pair *pair, size_t half) {
    return (uint16_t)pair->labels[half].traits;
}

FH_INLINE uint32_t fh_corner_of(const fh_pair *pair, size_t half, uint32_t letter) {
    return pair->labels[half].traits >> (FH_ORDER_SHIFT + 2 * letter) & 3u;
}

FH_INLINE fh_vec3 fh_pair_corner(const fh_pair *pair, uint32_t corner) {
    return (fh_vec3){pair->corners[0][corner], pair->corners[1][corner], pair->corners[2][corner]};
}

FH_INLINE fh_triangle fh_pair_triangle(const fh_pair *pair, uint32_t half) {
    return (fh_triangle){fh_pair_corner(pair, fh_corner_of(pair, half, 0)),
                         fh_pair_corner(pair, fh_corner_of(pair, half, 1)),
                         fh_pair_corner(pair, fh_corner_of(pair, half, 2))};
}

FH_INLINE fh_face fh_pair_face(const fh_pair *pair, uint32_t half) {
    return (fh_face){fh_widen_triangle(fh_pair_triangle(pair, half)), pair->labels[half].triangle,
                     fh_material_of(pair, half)};
}

FH_INLINE fh_box fh_pair_box(const fh_pair *pair) {
    fh_box box = fh_box_empty();
    for (uint32_t corner = 0; corner < 4; corner++) {
        const fh_vec3 point = fh_pair_corner(pair, corner);
        box = fh_box_merge(box, fh_box_from_aabb((fh_aabb){point, point}));
    }
    return box;
}

#endif
