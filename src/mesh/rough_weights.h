/* Whether a ray passes through a couple's halves, as far as floats can tell. */
#ifndef FH_MESH_ROUGH_WEIGHTS_H
#define FH_MESH_ROUGH_WEIGHTS_H

#include "mesh/quad.h"

/* The edge functions of (0, 0) in each half, as in geometry/weights.h. Lanes 0 and 2 of a pair have
 * the weights of their own corner, the next and the opposite one. */
typedef struct fh_rough_weights {
    fh_f8 own, next, opposite;
    fh_f8 error; /* of each */
} fh_rough_weights;

/* x and z may be off by a rounding of their own, and by blur. */
FH_INLINE fh_rough_weights fh_weigh_halves(fh_f8 x, fh_f8 z, float blur) {
    fh_f8 size = fh_f8_max(fh_f8_abs(x), fh_f8_abs(z));
    size = fh_f8_max(size, fh_f8_next(size));
    size = fh_f8_max(size, fh_f8_opposite(size));
    const fh_f8 slope = fh_f8_mul_add(size, fh_f8_splat(FH_CULL_ERROR), fh_f8_splat(4.0f * blur));
    const fh_f8 error = fh_f8_mul_add(size, slope, fh_f8_splat(2.0f * blur * blur + FH_CULL_TINY));
    const fh_f8 rim = fh_f8_mul_sub(x, fh_f8_next(z), fh_f8_mul(z, fh_f8_next(x)));
    const fh_f8 diagonal = fh_f8_mul_sub(z, fh_f8_opposite(x), fh_f8_mul(x, fh_f8_opposite(z)));
    return (fh_rough_weights){fh_f8_next(rim), diagonal, rim, error};
}

/* How far all three weights are on one side of 0: negative where their signs differ. */
FH_INLINE fh_f8 fh_margin_inside(const fh_rough_weights *w) {
    const fh_f8 least = fh_f8_min(fh_f8_min(w->opposite, w->next), w->own);
    const fh_f8 most = fh_f8_max(fh_f8_max(w->opposite, w->next), w->own);
    return fh_f8_max(least, fh_f8_sub(fh_f8_splat(0.0f), most));
}

FH_INLINE uint32_t fh_surely_outside(const fh_rough_weights *w) {
    return fh_f8_less(fh_margin_inside(w), fh_f8_sub(fh_f8_splat(0.0f), w->error));
}

FH_INLINE uint32_t fh_surely_inside(const fh_rough_weights *w) {
    return fh_f8_less(w->error, fh_margin_inside(w));
}

#endif
