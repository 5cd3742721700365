/* Moller-Trumbore along the vertical, in floats, for two pairs at once.
 *
 * Floats settle only what their error cannot change: that the line is clearly inside a triangle, or
 * clearly outside. Each half carries a bound on that error, from soup/prepare.c. The rest is left
 * in doubt, for the watertight test in doubles. Nothing that rounds is fused, so the bits are the
 * same everywhere.
 *
 * Every operation here counts. A processor starts on the next query only if those that wait for the
 * pairs to arrive fit its scheduler, which may hold no more than 60. */
#ifndef FH_MESH_SOUP_PROBE_H
#define FH_MESH_SOUP_PROBE_H

#include "base/simd.h"
#include "mesh/mesh_ground.h"

/* Keeps an upright half from dividing by 0. It is lost in any area that gives a height. */
#define FH_LEAST_AREA 0x1p-62f

/* Lane i of a pair works on its edge from corner i to the next. So each half has two lanes, and its
 * results are in the second, where the edge starts at its tip. A set of halves has those bits. */
#define FH_HALVES_OF_COUPLE 0xaau

typedef struct fh_probed {
    fh_f8 heights;  /* of the halves that count; the others' are at most FH_NO_HEIGHT */
    fh_f8 opposite; /* the weight of the corner that is opposite the lane's edge */
    fh_f8 of_tips;
    uint32_t doubted;
} fh_probed;

/* One axis of two pairs. */
typedef struct fh_rims {
    fh_f8 starts, edges;
} fh_rims;

FH_INLINE fh_rims fh_rims_of(const fh_quad *first, const fh_quad *second, uint32_t axis) {
    const fh_f8 corners = fh_f8_load_halves(first->corners[axis], second->corners[axis]);
    return (fh_rims){corners, fh_f8_sub(fh_f8_next(corners), corners)};
}

/* Twice each half's signed area from above, in both of its lanes. */
FH_INLINE fh_f8 fh_areas_of(const fh_rims *x, const fh_rims *z) {
    static const float signs[8] = {1.0f, -1.0f, 1.0f, -1.0f, 1.0f, -1.0f, 1.0f, -1.0f};
    const fh_f8 products = fh_f8_mul(x->edges, fh_f8_swap(z->edges));
    return fh_f8_mul_add(fh_f8_sub(products, fh_f8_swap(products)), fh_f8_load(signs),
                         fh_f8_splat(FH_LEAST_AREA));
}

/* a d - b c */
FH_INLINE fh_f8 fh_determinant(fh_f8 a, fh_f8 b, fh_f8 c, fh_f8 d) {
    return fh_f8_sub(fh_f8_mul(a, d), fh_f8_mul(b, c));
}

FH_INLINE fh_f8 fh_third_weight(fh_f8 u, fh_f8 v) {
    return fh_f8_sub(fh_f8_splat(1.0f), fh_f8_add(u, v));
}

/* If any of the three is NaN, so is this on every instruction set, and the half is in doubt. */
FH_INLINE fh_f8 fh_least_weight(fh_f8 u, fh_f8 v) {
    return fh_f8_min(fh_f8_min(u, v), fh_third_weight(u, v));
}

/* Keeps those that are clearly inside, and not above top. */
FH_INLINE fh_f8 fh_heights_that_count(fh_f8 heights, fh_f8 top, fh_f8 least, fh_f8 bounds,
                                      fh_f8 none) {
    return fh_f8_if_less(bounds, fh_f8_if_less(top, heights, bounds, least), heights, none);
}

/* A placed line lies between floats, so it is added in two parts to keep the error small. */
FH_INLINE fh_f8 fh_from_starts(const fh_rims *rims, double line, bool placed) {
    const float most = (float)line;
    const fh_f8 rough = fh_f8_sub(fh_f8_splat(most), rims->starts);
    return placed ? fh_f8_add(rough, fh_f8_splat(fh_narrow(line - (double)most))) : rough;
}

/* fh_world_height in each lane. */
FH_INLINE fh_f8 fh_placed_heights(const fh_vertical_ray *plumb, fh_f8 own) {
    fh_d4 halves[2];
    for (uint32_t half = 0; half < 2; half++) {
        const fh_d4 scaled = fh_d4_mul(fh_d4_splat(plumb->scale), fh_d4_widen(own, half));
        const fh_d4 sum =
            fh_d4_add(fh_d4_add(fh_d4_splat(plumb->offset), scaled), fh_d4_splat(FH_DENORMAL_BIAS));
        halves[half] = fh_d4_sub(sum, fh_d4_splat(FH_DENORMAL_BIAS));
    }
    return fh_f8_narrow(halves[0], halves[1]);
}

/* The halves' traits, read as floats. */
FH_INLINE fh_f8 fh_error_bounds(const fh_quad *first, const fh_quad *second) {
    float words[2][4];
    memcpy(words[0], first->infos, sizeof words[0]);
    memcpy(words[1], second->infos, sizeof words[1]);
    return fh_f8_load_halves(words[0], words[1]);
}

/* Every height counts under a top that is NaN, so the caller must refuse that. */
FH_INLINE fh_probed fh_probe_quads(const fh_quad *first, const fh_quad *second, uint32_t up_axis,
                                   const fh_vertical_ray *plumb, bool placed) {
    /* Where no half counts, the first is then alone the highest, which spares a branch. */
    static const float none[8] = {0.0f, FH_NO_HEIGHT, 0.0f, -INFINITY,
                                  0.0f, -INFINITY,    0.0f, -INFINITY};
    const fh_rims x = fh_rims_of(first, second, 0);
    const fh_rims z = fh_rims_of(first, second, 3 - up_axis);
    const fh_f8 edge_functions =
        fh_determinant(x.edges, z.edges, fh_from_starts(&x, plumb->x, placed),
                       fh_from_starts(&z, plumb->z, placed));
    const fh_f8 opposite = fh_f8_div(edge_functions, fh_areas_of(&x, &z));
    const fh_f8 other = fh_f8_swap(opposite);
    const fh_f8 least = fh_least_weight(opposite, other);

    const fh_rims y = fh_rims_of(first, second, up_axis);
    const fh_f8 rises = fh_f8_mul(other, y.edges);
    const fh_f8 own = fh_f8_add(y.starts, fh_f8_sub(rises, fh_f8_swap(rises)));
    const fh_f8 heights = placed ? fh_placed_heights(plumb, own) : own;
    const fh_f8 bounds = fh_error_bounds(first, second);
    return (fh_probed){
        fh_heights_that_count(heights, fh_f8_splat(plumb->top), least, bounds, fh_f8_load(none)),
        opposite, fh_third_weight(opposite, other),
        ~fh_f8_less(bounds, fh_f8_abs(least)) & FH_HALVES_OF_COUPLE};
}

/* Sets the bounds and the normals of a soup's pair. */
void fh_prepare_quad(fh_mesh *mesh, uint32_t slot);

/* Sets the pair after a soup's last to one that holds no point, and leaves none in doubt that is
 * within FH_MAX_COORDINATE. */
void fh_make_stand_in(fh_mesh *mesh);

/* Has the half an area as seen from above? Any other has a normal of zeros, which a plan keeps at
 * least until it is built. */
FH_INLINE bool fh_is_floor(const fh_mesh *mesh, uint32_t slot, uint32_t half) {
    const fh_vec3 normal = mesh->as.soup.xz_index.normals[2 * (size_t)slot + half];
    return (normal.x != 0.0f) | (normal.y != 0.0f) | (normal.z != 0.0f);
}

FH_INLINE float fh_error_bound(const fh_quad *quad, uint32_t half) {
    float bound = 0.0f;
    memcpy(&bound, &quad->infos[half].attributes, sizeof bound);
    return bound;
}

#endif
