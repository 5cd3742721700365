/* What a pair needs before it can be probed: each half's normal, and a bound on the error of its
 * weights. */
#include "mesh/soup/soup_ground.h"

/* For a point in the triangle's box, an edge function is off by at most 7 roundings of the box's
 * area, and the third, which follows from the others, by 28. Further out the error grows, but the
 * weights grow faster, on any triangle that is wide enough to have a point clearly inside. Beside
 * the least error, no denormal matters. */
#define EDGE_ERROR (16.0f * FLT_EPSILON)
#define LEAST_EDGE_ERROR 0x1p-48f

/* Floats give a height only where a weight's error is at most this: where the triangle's box is at
 * most 32 times twice its area. */
#define MOST_WEIGHT_ERROR (32.0f * EDGE_ERROR)

/* The least of three weights is at most a third, so nothing is clearly inside by this bound. */
#define NEVER_INSIDE 0.5f

/* From this up, and from 0, a probe's height is made of no denormals. */
#define LEAST_HEIGHT 0x1p-60f

#define FLOAT_EXPONENT 0x7f800000u
#define FLOAT_DOUBLING 0x00800000u
#define QUIET_NAN 0x7fc00000u

static bool has_vanishing_height(const fh_mesh *mesh, const fh_quad *quad) {
    const fh_f4 size = fh_f4_abs(fh_f4_load(quad->corners[mesh->up_axis]));
    return (fh_f4_less(size, fh_f4_splat(LEAST_HEIGHT)) & fh_f4_less(fh_f4_splat(0.0f), size)) != 0;
}

FH_INLINE fh_f8 reach_of(const fh_rims *rims) {
    const fh_f8 lengths = fh_f8_abs(rims->edges);
    return fh_f8_max(lengths, fh_f8_swap(lengths));
}

/* By lane, from the very areas that a probe divides by. */
static void find_errors(const fh_mesh *mesh, const fh_quad *quad, float errors[8]) {
    const fh_rims x = fh_rims_of(quad, quad, 0);
    const fh_rims z = fh_rims_of(quad, quad, mesh->side_axis);
    const fh_f8 boxes = fh_f8_mul(reach_of(&x), reach_of(&z));
    const fh_f8 of_edges =
        fh_f8_add(fh_f8_mul(boxes, fh_f8_splat(EDGE_ERROR)), fh_f8_splat(LEAST_EDGE_ERROR));
    fh_f8_store(errors, fh_f8_div(of_edges, fh_f8_abs(fh_areas_of(&x, &z))));
}

/* The next power of two, which the rest of the traits can only enlarge. A NaN leaves every point in
 * doubt. */
static uint32_t bound_bits(float error) {
    const float bound = error > MOST_WEIGHT_ERROR && error < NEVER_INSIDE ? NEVER_INSIDE : error;
    uint32_t bits = 0;
    memcpy(&bits, &bound, sizeof bits);
    return bound < 0.5f * FLT_MAX ? (bits & FLOAT_EXPONENT) + FLOAT_DOUBLING : QUIET_NAN;
}

void fh_prepare_quad(fh_mesh *mesh, uint32_t slot) {
    fh_quad *quad = &mesh->as.soup.quads[slot];
    fh_vec3 *normals = &mesh->as.soup.xz_index.normals[2 * (size_t)slot];
    const bool vanishes = has_vanishing_height(mesh, quad);
    float errors[8];
    find_errors(mesh, quad, errors);
    for (uint32_t half = 0; half < 2; half++) {
        quad->infos[half].attributes |= vanishes ? QUIET_NAN : bound_bits(errors[2 * half + 1]);
        const fh_face face = fh_quad_face(quad, half);
        const fh_dvec area = fh_area_normal(&face.corners);
        const bool is_floor = face.triangle != FH_NO_TRIANGLE && fh_swap_up(mesh, area).y != 0.0;
        normals[half] =
            is_floor ? fh_narrow_unit(fh_upward_normal(mesh, area)) : (fh_vec3){0.0f, 0.0f, 0.0f};
    }
}

void fh_make_stand_in(fh_mesh *mesh) {
    fh_soup *soup = &mesh->as.soup;
    const float start = 16.0f * FH_MAX_COORDINATE;
    const float end = start + FH_MAX_COORDINATE;
    const fh_triangle_info label = {FH_NO_TRIANGLE, bound_bits(NEVER_INSIDE)};
    memset(&soup->xz_index.normals[2 * (size_t)soup->quad_count], 0, 2 * sizeof(fh_vec3));
    soup->quads[soup->quad_count] =
        (fh_quad){{{start, end, end, start}, {start, start, end, end}, {start, start, end, end}},
                  {label, label}};
}
