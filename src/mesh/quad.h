/* Triangles as a mesh's queries see them.
 *
 * A quad is two triangles that share an edge, in one cache line. It need not be flat. A soup stores
 * quads, and a grid decodes a cell into one when asked, so no query knows which it has. Triangle 0
 * has the quad's corners 0, 1, 2 and triangle 1 has 0, 2, 3. The vertices of a triangle are the
 * same points in the caller's order: a, b and c.
 *
 * A packet is two quads, which fill eight SIMD lanes with a corner in each. Culling a packet gives
 * a triangle mask, in which a triangle has the bit of its first lane: bits 0 and 2 for the first
 * quad, and bits 4 and 6 for the second. Seen from that lane, the triangle's other corners are in
 * the next lane and the opposite one (fh_f8_next and fh_f8_opposite). */
#ifndef FH_MESH_QUAD_H
#define FH_MESH_QUAD_H

#include "base/simd.h"
#include "geometry/bvh_node.h"
#include "geometry/shapes.h"

#include <foothold/mesh.h>

/* One triangle in doubles. It has an area, and its corners are in the caller's order. */
typedef struct fh_face {
    fh_dtriangle corners;
    uint32_t triangle;
    uint16_t material;
} fh_face;

typedef struct fh_triangle_info {
    uint32_t triangle; /* the caller's index; FH_NO_TRIANGLE if a quad has no second triangle */
    /* From the low bit: 16 bits of material; 2 bits for each of the vertices a, b and c, saying
     * which corner it is; and in a soup, the top of a float that bounds the error of the triangle's
     * barycentrics (soup/soup_ground.h). */
    uint32_t attributes;
} fh_triangle_info;

#define FH_ORDER_SHIFT 16u
#define FH_CORNER_ORDER(a, b, c) ((uint32_t)((a) | (b) << 2 | (c) << 4) << FH_ORDER_SHIFT)

/* A quad with only one triangle repeats corner 2 as corner 3. */
typedef struct fh_quad {
    float corners[3][4]; /* by axis, so that an axis fills four lanes */
    fh_triangle_info infos[2];
} fh_quad;

_Static_assert(sizeof(fh_quad) == 64, "a quad is one cache line");

/* In these functions, which is 0 or 1, for the quad's first or second triangle. */

FH_INLINE uint16_t fh_material_of(const fh_quad *quad, size_t which) {
    return (uint16_t)quad->infos[which].attributes;
}

/* The corner that is a triangle's vertex a (0), b (1) or c (2). */
FH_INLINE uint32_t fh_corner_of(const fh_quad *quad, size_t which, uint32_t vertex) {
    FH_ASSERT(which < 2 && vertex < 3);
    return quad->infos[which].attributes >> (FH_ORDER_SHIFT + 2 * vertex) & 3u;
}

FH_INLINE fh_vec3 fh_quad_corner(const fh_quad *quad, uint32_t corner) {
    return (fh_vec3){quad->corners[0][corner], quad->corners[1][corner], quad->corners[2][corner]};
}

FH_INLINE fh_triangle fh_quad_triangle(const fh_quad *quad, uint32_t which) {
    return (fh_triangle){fh_quad_corner(quad, fh_corner_of(quad, which, 0)),
                         fh_quad_corner(quad, fh_corner_of(quad, which, 1)),
                         fh_quad_corner(quad, fh_corner_of(quad, which, 2))};
}

FH_INLINE fh_face fh_quad_face(const fh_quad *quad, uint32_t which) {
    return (fh_face){fh_widen_triangle(fh_quad_triangle(quad, which)), quad->infos[which].triangle,
                     fh_material_of(quad, which)};
}

FH_INLINE fh_bounds fh_quad_bounds(const fh_quad *quad) {
    fh_bounds bounds = fh_bounds_empty();
    for (uint32_t corner = 0; corner < 4; corner++) {
        const fh_vec3 point = fh_quad_corner(quad, corner);
        bounds = fh_bounds_merge(bounds, fh_bounds_from_aabb((fh_aabb){point, point}));
    }
    return bounds;
}

/* ---- Packets ---- */

/* The triangle mask of one whole quad. */
#define FH_BOTH_TRIANGLES 5u

/* In a packet of only one quad, second repeats first and the mask leaves it out. */
typedef struct fh_quad_packet {
    const fh_quad *first, *second;
    uint32_t mask; /* the triangles that exist */
} fh_quad_packet;

/* The mask of the triangles that a quad has. Only FH_NO_TRIANGLE has the top bit of an index. */
FH_INLINE uint32_t fh_quad_mask(const fh_quad *quad) {
    return FH_BOTH_TRIANGLES - 4 * (quad->infos[1].triangle >> 31);
}

FH_INLINE fh_quad_packet fh_packet_of(const fh_quad *first, const fh_quad *second,
                                      uint32_t has_second) {
    FH_ASSERT(has_second <= 1);
    return (fh_quad_packet){first, second,
                            fh_quad_mask(first) | (fh_quad_mask(second) * has_second) << 4};
}

/* One coordinate of all eight corners. */
FH_INLINE fh_f8 fh_packet_axis(const fh_quad_packet *packet, uint32_t axis) {
    return fh_f8_load_halves(packet->first->corners[axis], packet->second->corners[axis]);
}

/* The quad that a bit of a triangle mask stands for, and which of its triangles. */
FH_INLINE const fh_quad *fh_quad_of_bit(const fh_quad_packet *packet, uint32_t bit) {
    FH_ASSERT(bit < 8);
    const fh_quad *const quads[2] = {packet->first, packet->second};
    return quads[bit >> 2];
}

FH_INLINE uint32_t fh_triangle_of_bit(uint32_t bit) {
    return bit >> 1 & 1u;
}

/* Returns two bytes: the mask of the corners that are below low, then of those above high. */
FH_INLINE uint64_t fh_corners_outside(fh_f8 values, fh_f8 low, fh_f8 high) {
    return fh_f8_less(values, low) | fh_f8_less(high, values) << 8;
}

/* Each byte of the argument is the mask of the corners that are beyond some plane. Returns the mask
 * of the triangles that have all three corners beyond any one plane. Other bits mean nothing. */
FH_INLINE uint32_t fh_triangles_outside(uint64_t corners) {
    const uint64_t shared_edges = corners & corners >> 2 & 0x1111111111111111u;
    uint64_t triangles = shared_edges * FH_BOTH_TRIANGLES & corners >> 1;
    triangles |= triangles >> 32;
    triangles |= triangles >> 16;
    return (uint32_t)(triangles | triangles >> 8);
}

/* The mask of the triangles whose own bounds touch the box. */
FH_INLINE uint32_t fh_packet_in_bounds(const fh_quad_packet *packet, const fh_bounds *box) {
    uint64_t outside = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        outside |= fh_corners_outside(fh_packet_axis(packet, axis), fh_f8_splat(box->min[axis]),
                                      fh_f8_splat(box->max[axis]))
                   << 16 * axis;
    }
    return packet->mask & ~fh_triangles_outside(outside);
}

/* The mask of the triangles whose own bounds touch the rounded AABB. */
FH_INLINE uint32_t fh_packet_in_rounded_aabb(const fh_quad_packet *packet,
                                             const fh_rounded_aabb *box) {
    fh_f8 squared = fh_f8_splat(0.0f);
    for (uint32_t axis = 0; axis < 3; axis++) {
        const fh_f8 own = fh_packet_axis(packet, axis);
        const fh_f8 next = fh_f8_next(own);
        const fh_f8 opposite = fh_f8_opposite(own);
        squared =
            fh_add_squared_distance(squared, box, axis, fh_f8_min(fh_f8_min(own, next), opposite),
                                    fh_f8_max(fh_f8_max(own, next), opposite));
    }
    return packet->mask & fh_f8_less_equal(squared, fh_f8_splat(box->squared_radius));
}

#endif
