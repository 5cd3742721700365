/* Plumb lines against eight triangles, one in each lane: Moller-Trumbore along the vertical, in
 * floats, from each triangle's tip to its pair's corners 0 and 2.
 *
 * Floats settle only what their error cannot change: that a line is clearly inside a triangle or
 * clearly outside it. The rest is left in doubt, for the watertight test in doubles, as is the
 * height of a triangle that soup/trust.h finds awkward. Nothing here is fused, so every instruction
 * set gives the same bits. */
#ifndef FH_MESH_SOUP_PROBE_H
#define FH_MESH_SOUP_PROBE_H

#include "mesh/floor.h"

/* An edge function is off by at most 7 roundings of the area of the triangle's box, and the third,
 * which is found from the others, by 23. */
#define FH_EDGE_ERROR (12.0f * FLT_EPSILON)

/* Beside an area this large, whatever a denormal could add is lost in rounding. */
#define FH_LEAST_AREA 0x1p-60f

/* One axis of the triangles: each tip, and the edges from it. */
typedef struct fh_edges {
    fh_f8 tip, first, second;
} fh_edges;

typedef struct fh_probe {
    fh_f8 margin, error; /* clearly inside if margin > error; clearly outside if margin < -error */
    fh_f8 weights[2];    /* of corners 0 and 2 */
    fh_f8 height;        /* the mesh's own */
} fh_probe;

FH_INLINE fh_edges fh_edges_from(fh_f8 tip, fh_f8 corner_0, fh_f8 corner_2) {
    return (fh_edges){tip, fh_f8_sub(corner_0, tip), fh_f8_sub(corner_2, tip)};
}

/* a d - b c */
FH_INLINE fh_f8 fh_determinant(fh_f8 a, fh_f8 b, fh_f8 c, fh_f8 d) {
    return fh_f8_sub(fh_f8_mul(a, d), fh_f8_mul(b, c));
}

/* Twice the signed area in the plane of two axes. */
FH_INLINE fh_f8 fh_area_in(const fh_edges *a, const fh_edges *b) {
    return fh_determinant(a->first, b->first, a->second, b->second);
}

FH_INLINE fh_f8 fh_reach(const fh_edges *edges) {
    return fh_f8_max(fh_f8_abs(edges->first), fh_f8_abs(edges->second));
}

/* The triangles by x, up and the side axis, and the lines as measured from their tips. Lanes that
 * are not clearly inside may hold any weights and height, even NaN. */
FH_INLINE fh_probe fh_probe_triangles(const fh_edges t[3], fh_f8 to_x, fh_f8 to_z) {
    const fh_f8 area = fh_area_in(&t[0], &t[2]);
    const fh_f8 first = fh_determinant(to_x, to_z, t[0].second, t[2].second);
    const fh_f8 second = fh_determinant(t[0].first, t[2].first, to_x, to_z);
    const fh_f8 third = fh_f8_sub(area, fh_f8_add(first, second));
    const fh_f8 least = fh_f8_min(fh_f8_min(first, second), third);
    const fh_f8 most = fh_f8_max(fh_f8_max(first, second), third);
    const fh_f8 box_area = fh_f8_mul(fh_reach(&t[0]), fh_reach(&t[2]));
    const fh_f8 per_area = fh_f8_div(fh_f8_splat(1.0f), area);
    const fh_f8 u = fh_f8_mul(first, per_area);
    const fh_f8 v = fh_f8_mul(second, per_area);
    const fh_f8 rise = fh_f8_add(fh_f8_mul(u, t[1].first), fh_f8_mul(v, t[1].second));
    return (fh_probe){
        .margin = fh_f8_max(least, fh_f8_sub(fh_f8_splat(0.0f), most)), /* either winding */
        .error =
            fh_f8_max(fh_f8_mul(box_area, fh_f8_splat(FH_EDGE_ERROR)), fh_f8_splat(FH_LEAST_AREA)),
        .weights = {u, v},
        .height = fh_f8_absorb(fh_f8_add(t[1].tip, rise))};
}

FH_INLINE uint32_t fh_lanes_inside(const fh_probe *probe) {
    return fh_f8_less(probe->error, probe->margin);
}

FH_INLINE uint32_t fh_lanes_outside(const fh_probe *probe) {
    return fh_f8_less(fh_f8_add(probe->margin, probe->error), fh_f8_splat(0.0f));
}

/* FH_NO_HEIGHT in the lanes that are not clearly inside, or are above top. */
FH_INLINE fh_f8 fh_heights_that_count(const fh_probe *probe, fh_f8 height, fh_f8 top) {
    const fh_f8 none = fh_f8_splat(FH_NO_HEIGHT);
    return fh_f8_if_less(top, height, none,
                         fh_f8_if_less(probe->error, probe->margin, height, none));
}

FH_INLINE void fh_normals_of_triangles(const fh_edges t[3], fh_f8 normal[3]) {
    const fh_f8 per_area = fh_f8_div(fh_f8_splat(1.0f), fh_area_in(&t[0], &t[2]));
    fh_normals_of_falls(fh_f8_mul(fh_area_in(&t[2], &t[1]), per_area),
                        fh_f8_mul(fh_area_in(&t[1], &t[0]), per_area), normal);
}

#endif
