/* The unit that every query of a mesh works on: two triangles that share an edge, in one cache
 * line. A soup stores pairs; a grid makes one from a cell when asked. */
#ifndef FH_MESH_QUAD_H
#define FH_MESH_QUAD_H

#include "base/simd.h"
#include "geometry/bvh_node.h"
#include "geometry/shapes.h"

#include <foothold/mesh.h>

/* A triangle of a mesh. It has an area, and its corners are in the caller's order. */
typedef struct fh_face {
    fh_dtriangle corners;
    uint32_t triangle;
    uint16_t material;
} fh_face;

/* What a pair knows of one of its triangles, beside the corners. */
typedef struct fh_triangle_info {
    uint32_t triangle; /* the caller's index; a second half's may be FH_NO_TRIANGLE */
    /* From the low bit: 16 for the material; 2 each for the corners that are the caller's a, b and
     * c; and in a soup, the top of a float that bounds the error of its weights. */
    uint32_t attributes;
} fh_triangle_info;

/* Half 0 has corners 0, 1, 2 and half 1 has 0, 2, 3. A lone triangle repeats corner 2 as 3. */
typedef struct fh_quad {
    float corners[3][4]; /* by axis, so that an axis fills four lanes */
    fh_triangle_info infos[2];
} fh_quad;

/* A set of halves has bit 0 for half 0 and bit 2 for half 1. */
#define FH_BOTH_TRIANGLES 5u

#define FH_ORDER_SHIFT 16u
#define FH_CORNER_ORDER(a, b, c) ((uint32_t)((a) | (b) << 2 | (c) << 4) << FH_ORDER_SHIFT)

/* Those that exist. Only FH_NO_TRIANGLE has the top bit of an index. */
FH_INLINE uint32_t fh_halves_of(const fh_quad *quad) {
    return FH_BOTH_TRIANGLES - 4 * (quad->infos[1].triangle >> 31);
}

FH_INLINE uint16_t fh_material_of(const fh_quad *quad, size_t half) {
    return (uint16_t)quad->infos[half].attributes;
}

FH_INLINE uint32_t fh_corner_of(const fh_quad *quad, size_t half, uint32_t letter) {
    return quad->infos[half].attributes >> (FH_ORDER_SHIFT + 2 * letter) & 3u;
}

FH_INLINE fh_vec3 fh_quad_corner(const fh_quad *quad, uint32_t corner) {
    return (fh_vec3){quad->corners[0][corner], quad->corners[1][corner], quad->corners[2][corner]};
}

FH_INLINE fh_triangle fh_quad_triangle(const fh_quad *quad, uint32_t half) {
    return (fh_triangle){fh_quad_corner(quad, fh_corner_of(quad, half, 0)),
                         fh_quad_corner(quad, fh_corner_of(quad, half, 1)),
                         fh_quad_corner(quad, fh_corner_of(quad, half, 2))};
}

FH_INLINE fh_face fh_quad_face(const fh_quad *quad, uint32_t half) {
    return (fh_face){fh_widen_triangle(fh_quad_triangle(quad, half)), quad->infos[half].triangle,
                     fh_material_of(quad, half)};
}

FH_INLINE fh_bounds fh_quad_bounds(const fh_quad *quad) {
    fh_bounds box = fh_bounds_empty();
    for (uint32_t corner = 0; corner < 4; corner++) {
        const fh_vec3 point = fh_quad_corner(quad, corner);
        box = fh_bounds_merge(box, fh_bounds_from_aabb((fh_aabb){point, point}));
    }
    return box;
}

/* Ruling out triangles in floats, two pairs at a time: a corner in each lane. What is left is a set
 * of halves, with bits 0 and 2 for the first pair and bits 4 and 6 for the second. */

/* Where only one pair is left, second repeats it and halves leaves it out. */
typedef struct fh_quad_packet {
    const fh_quad *first, *second;
    uint32_t halves;
} fh_quad_packet;

/* has_second is 1 or 0. */
FH_INLINE fh_quad_packet fh_couple_of(const fh_quad *first, const fh_quad *second,
                                      uint32_t has_second) {
    return (fh_quad_packet){first, second,
                            fh_halves_of(first) | (fh_halves_of(second) * has_second) << 4};
}

FH_INLINE fh_f8 fh_couple_axis(const fh_quad_packet *couple, uint32_t axis) {
    return fh_f8_load_halves(couple->first->corners[axis], couple->second->corners[axis]);
}

/* The pair and the half of it that a bit of a set of halves stands for. */
FH_INLINE const fh_quad *fh_quad_of_bit(const fh_quad_packet *couple, uint32_t bit) {
    const fh_quad *const quads[2] = {couple->first, couple->second};
    return quads[bit >> 2];
}

FH_INLINE uint32_t fh_half_of_bit(uint32_t bit) {
    return bit >> 1 & 1u;
}

/* Where values are below low, in one byte, and above high, in the next. */
FH_INLINE uint64_t fh_corners_outside(fh_f8 values, fh_f8 low, fh_f8 high) {
    return fh_f8_less(values, low) | fh_f8_less(high, values) << 8;
}

/* Each byte has the corners that are beyond some plane. Returns the halves that have all three of
 * their corners in any one byte. */
FH_INLINE uint32_t fh_halves_outside(uint64_t corners) {
    const uint64_t diagonals = corners & corners >> 2 & 0x1111111111111111u;
    uint64_t halves = diagonals * FH_BOTH_TRIANGLES & corners >> 1;
    halves |= halves >> 32;
    halves |= halves >> 16;
    return (uint32_t)(halves | halves >> 8);
}

FH_INLINE uint32_t fh_packet_in_bounds(const fh_quad_packet *couple, const fh_bounds *box) {
    uint64_t outside = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        outside |= fh_corners_outside(fh_couple_axis(couple, axis), fh_f8_splat(box->min[axis]),
                                      fh_f8_splat(box->max[axis]))
                   << 16 * axis;
    }
    return couple->halves & ~fh_halves_outside(outside);
}

/* The halves whose own boxes meet the zone. A half's corners are its lane, the next and the
 * opposite one. */
FH_INLINE uint32_t fh_halves_in_zone(const fh_quad_packet *couple, const fh_zone *zone) {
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
