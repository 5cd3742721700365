/* Telling which pairs floats cannot be trusted with. */
#include "mesh/soup/probe.h"

/* Within these, no float of a probe overflows and no denormal changes its answer. */
#define STEEPEST_SLOPE 0x1p20
#define LEAST_COORDINATE 0x1p-70f
#define LEAST_AREA 0x1p-36

static bool has_vanishing_coordinate(const fh_pair *pair) {
    uint32_t found = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const fh_f4 size = fh_f4_abs(fh_f4_load(pair->corners[axis]));
        found |=
            fh_f4_less(size, fh_f4_splat(LEAST_COORDINATE)) & fh_f4_less(fh_f4_splat(0.0f), size);
    }
    return found != 0;
}

static fh_dvec edge_to(const fh_mesh *mesh, const fh_pair *pair, uint32_t tip, uint32_t corner) {
    return fh_upright(
        mesh, fh_sub(fh_widen(fh_pair_corner(pair, corner)), fh_widen(fh_pair_corner(pair, tip))));
}

/* An upright half is harmless as long as floats also find that it has no area. */
static bool is_awkward(fh_dvec first, fh_dvec second, fh_dvec normal) {
    const double area = fabs(normal.y);
    if (area == 0.0) {
        return (double)fh_narrow(first.x) * (double)fh_narrow(second.z) !=
               (double)fh_narrow(first.z) * (double)fh_narrow(second.x);
    }
    const fh_dvec size = fh_max3(fh_abs3(first), fh_abs3(second));
    const double most = size.y == 0.0 ? FH_MOST_CANCELLING_IF_LEVEL : FH_MOST_CANCELLING;
    return size.x * size.z > area * most || area < LEAST_AREA ||
           fh_magnitude(normal) > area * STEEPEST_SLOPE;
}

bool fh_mark_if_awkward(const fh_mesh *mesh, fh_pair *pair) {
    bool is_floor = false;
    pair->awkward = has_vanishing_coordinate(pair);
    for (uint32_t tip = 1; tip < 4; tip += 2) {
        const fh_dvec first = edge_to(mesh, pair, tip, 0);
        const fh_dvec second = edge_to(mesh, pair, tip, 2);
        const fh_dvec normal = fh_cross(first, second);
        is_floor = is_floor || normal.y != 0.0;
        pair->awkward = pair->awkward || is_awkward(first, second, normal);
    }
    return is_floor;
}
