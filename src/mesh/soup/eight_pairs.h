/* The probe of soup/probe.h with a pair and a plumb line in each lane. */
#ifndef FH_MESH_SOUP_EIGHT_PAIRS_H
#define FH_MESH_SOUP_EIGHT_PAIRS_H

#include "mesh/soup/probe.h"

/* By x, up and the side axis, with a vector for each corner. */
typedef struct fh_eight_pairs {
    fh_f8 along[3][4];
} fh_eight_pairs;

/* One axis of eight triangles: their tips, and the edges from those to corners 0 and 2. */
typedef struct fh_edges {
    fh_f8 tip, first, second;
} fh_edges;

typedef struct fh_eight_lines {
    fh_f8 x, z, top;
} fh_eight_lines;

FH_INLINE void fh_load_axis(const fh_pair *const *pairs, uint32_t axis, fh_f8 along[4]) {
    for (uint32_t i = 0; i < 4; i++) {
        along[i] = fh_f8_load_halves(pairs[i]->corners[axis], pairs[i + 4]->corners[axis]);
    }
    fh_f8_transpose(along);
}

FH_INLINE void fh_load_pairs(const fh_mesh *mesh, const fh_pair *const *pairs, fh_eight_pairs *p) {
    fh_load_axis(pairs, 0, p->along[0]);
    fh_load_axis(pairs, mesh->up_axis, p->along[1]);
    fh_load_axis(pairs, mesh->side_axis, p->along[2]);
}

FH_INLINE fh_edges fh_edges_from(fh_f8 tip, const fh_f8 along[4]) {
    return (fh_edges){tip, fh_f8_sub(along[0], tip), fh_f8_sub(along[2], tip)};
}

FH_INLINE fh_f8 fh_reach_of(const fh_edges *e) {
    return fh_f8_max(fh_f8_abs(e->first), fh_f8_abs(e->second));
}

/* Twice the signed area in the plane of two axes. */
FH_INLINE fh_f8 fh_area_in(const fh_edges *a, const fh_edges *b) {
    return fh_determinant(a->first, b->first, a->second, b->second);
}

/* The heights that count in one half. Adds to the lanes in doubt. */
FH_INLINE fh_f8 fh_probe_half(const fh_eight_pairs *p, uint32_t half, const fh_eight_lines *lines,
                              uint32_t *doubted) {
    const fh_edges x = fh_edges_from(p->along[0][1 + 2 * half], p->along[0]);
    const fh_edges y = fh_edges_from(p->along[1][1 + 2 * half], p->along[1]);
    const fh_edges z = fh_edges_from(p->along[2][1 + 2 * half], p->along[2]);
    const fh_f8 per_area = fh_per_area(fh_area_in(&x, &z));
    const fh_f8 to_x = fh_f8_sub(lines->x, x.tip);
    const fh_f8 to_z = fh_f8_sub(lines->z, z.tip);
    const fh_f8 u = fh_f8_mul(fh_determinant(to_x, to_z, x.second, z.second), per_area);
    const fh_f8 v = fh_f8_mul(fh_determinant(x.first, z.first, to_x, to_z), per_area);
    const fh_verdict verdict =
        fh_judge_weights(u, v, fh_f8_mul(fh_reach_of(&x), fh_reach_of(&z)), per_area);
    const fh_f8 rise = fh_f8_add(fh_f8_mul(u, y.first), fh_f8_mul(v, y.second));
    *doubted |= fh_lanes_in_doubt(&verdict);
    return fh_heights_that_count(&verdict, fh_f8_absorb(fh_f8_add(y.tip, rise)), lines->top);
}

/* Of half 0 in the lanes where halves is 0, and of half 1 in the others. */
FH_INLINE void fh_normals_of_halves(const fh_eight_pairs *p, fh_f8 halves, fh_f8 normal[3]) {
    fh_edges e[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        const fh_f8 *along = p->along[axis];
        e[axis] =
            fh_edges_from(fh_f8_if_less(fh_f8_splat(0.0f), halves, along[3], along[1]), along);
    }
    const fh_f8 per_area = fh_per_area(fh_area_in(&e[0], &e[2]));
    fh_normals_of_falls(fh_f8_mul(fh_area_in(&e[2], &e[1]), per_area),
                        fh_f8_mul(fh_area_in(&e[1], &e[0]), per_area), normal);
}

#endif
