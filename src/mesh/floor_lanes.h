/* Arithmetic that the heights of soups and grids share, in floats. */
#ifndef FH_MESH_FLOOR_LANES_H
#define FH_MESH_FLOOR_LANES_H

#include "base/lanes.h"
#include "base/vector.h"

/* Adding this rounds a float to a whole number. */
#define FH_TO_WHOLE 0x1.8p23f

/* The same point. One that is passed by value has x and y in one register, which GCC would part by
 * way of the stack, and so delay all that follows. */
FH_INLINE fh_vec3 fh_point_from_registers(fh_vec3 point) {
    float parts[3];
    memcpy(parts, &point, sizeof parts);
    const fh_f4 both = fh_f4_load_twos(parts, parts);
    return (fh_vec3){fh_f4_first(both), fh_f4_first(fh_f4_swap(both)), point.z};
}

FH_INLINE fh_f4 fh_f4_absorb(fh_f4 values) {
    return fh_f4_sub(fh_f4_add(values, fh_f4_splat(FH_FLOAT_ABSORBER)),
                     fh_f4_splat(FH_FLOAT_ABSORBER));
}

FH_INLINE fh_f8 fh_f8_absorb(fh_f8 values) {
    return fh_f8_sub(fh_f8_add(values, fh_f8_splat(FH_FLOAT_ABSORBER)),
                     fh_f8_splat(FH_FLOAT_ABSORBER));
}

/* A normal's part along up, from the square of the surface's slope. The root and the division are
 * apart so that they run at the same time. */
FH_INLINE fh_f8 fh_upward_part(fh_f8 squared_slope) {
    const fh_f8 one = fh_f8_splat(1.0f);
    const fh_f8 squared_length = fh_f8_add(squared_slope, one);
    return fh_f8_mul(fh_f8_sqrt(squared_length), fh_f8_div(one, squared_length));
}

/* The normals of surfaces that fall by x and z for each unit along those axes. */
FH_INLINE void fh_normals_of_falls(fh_f8 x, fh_f8 z, fh_f8 normal[3]) {
    normal[1] = fh_upward_part(fh_f8_add(fh_f8_mul(x, x), fh_f8_mul(z, z)));
    normal[0] = fh_f8_mul(x, normal[1]);
    normal[2] = fh_f8_mul(z, normal[1]);
}

#endif
