/* The normals of eight points of a batch on a grid. */
#ifndef FH_MESH_GRID_NORMALS_H
#define FH_MESH_GRID_NORMALS_H

#include "mesh/mesh_ground.h"

FH_INLINE fh_f8 fh_f8_absorb(fh_f8 values) {
    return fh_f8_sub(fh_f8_add(values, fh_f8_splat(FH_FLOAT_DENORMAL_BIAS)),
                     fh_f8_splat(FH_FLOAT_DENORMAL_BIAS));
}

/* fh_footing_normal in each lane, for surfaces that fall by x and z for each unit along those axes.
 * The fourth vector is spare. */
FH_INLINE void fh_normals_of_falls(fh_f8 x, fh_f8 z, bool y_up, fh_f8 axes[4]) {
    const fh_f8 one = fh_f8_splat(1.0f);
    const fh_f8 squared_length = fh_f8_add(fh_f8_add(fh_f8_mul(x, x), fh_f8_mul(z, z)), one);
    const fh_f8 upward = fh_f8_mul(fh_f8_sqrt(squared_length), fh_f8_div(one, squared_length));
    const fh_f8 up = fh_f8_absorb(upward);
    const fh_f8 side = fh_f8_absorb(fh_f8_mul(z, upward));
    axes[0] = axes[3] = fh_f8_absorb(fh_f8_mul(x, upward));
    axes[1] = y_up ? up : side;
    axes[2] = y_up ? side : up;
}

/* Each normal is written with a fourth float, which the next one covers. */
FH_INLINE void fh_store_normals(fh_f8 axes[4], fh_vec3 normals[8]) {
    fh_f8_transpose(axes);
    for (uint32_t i = 0; i < 8; i++) {
        float normal[4];
        fh_f8_store_half(normal, axes[i % 4], i / 4);
        memcpy(&normals[i], normal, i < 7 ? sizeof normal : sizeof *normals);
    }
}

/* Eight of them from the chunk's point `first` on, or as many as it has. */
FH_INLINE void fh_write_normals(const fh_point_batch *batch, const fh_chunk *chunk, uint32_t first,
                                fh_f8 axes[4]) {
    fh_vec3 *normals = batch->normals + chunk->start + first;
    const uint32_t left = chunk->count - first;
    fh_vec3 eight[8];
    fh_store_normals(axes, left >= 8 ? normals : eight);
    if (left < 8) {
        memcpy(normals, eight, left * sizeof *eight);
    }
}

#endif
