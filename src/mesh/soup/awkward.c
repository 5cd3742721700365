/* Marking the rare pairs whose sizes are too extreme for a probe in floats. */
#include "mesh/soup/probe.h"

/* Within these, no float of a probe overflows and no denormal changes its answer. */
#define STEEPEST_SLOPE 0x1p50
#define LEAST_COORDINATE 0x1p-70f

static bool has_vanishing_coordinate(const fh_pair *pair) {
    uint32_t found = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const fh_f4 size = fh_f4_abs(fh_f4_load(pair->corners[axis]));
        found |=
            fh_f4_less(size, fh_f4_splat(LEAST_COORDINATE)) & fh_f4_less(fh_f4_splat(0.0f), size);
    }
    return found != 0;
}

/* The absorber never reverses an order, so heights between corners that it leaves alone stay there.
 */
static bool has_absorbed_height(const fh_mesh *mesh, const fh_pair *pair) {
    const fh_f4 heights = fh_f4_load(pair->corners[mesh->up_axis]);
    const fh_f4 absorbed = fh_f4_absorb(heights);
    return (fh_f4_less(heights, absorbed) | fh_f4_less(absorbed, heights)) != 0;
}

/* In floats, such an area might cancel FH_LEAST_AREA. */
static bool is_vanishing_area(double area) {
    return area != 0.0 && fabs(area) < 64.0 * (double)FH_LEAST_AREA;
}

static fh_dvec edge_to(const fh_mesh *mesh, const fh_pair *pair, uint32_t tip, uint32_t corner) {
    return fh_upright(
        mesh, fh_sub(fh_widen(fh_pair_corner(pair, corner)), fh_widen(fh_pair_corner(pair, tip))));
}

bool fh_mark_if_awkward(const fh_mesh *mesh, fh_pair *pair) {
    bool is_floor = false;
    bool awkward = has_vanishing_coordinate(pair) || has_absorbed_height(mesh, pair);
    for (uint32_t tip = 1; tip < 4; tip += 2) {
        const fh_dvec first = edge_to(mesh, pair, tip, 0);
        const fh_dvec second = edge_to(mesh, pair, tip, 2);
        const fh_dvec normal = fh_cross(first, second);
        is_floor = is_floor || normal.y != 0.0;
        awkward = awkward || is_vanishing_area(normal.y) ||
                  (fabs(normal.y) > (double)FH_LEAST_EDGE_ERROR &&
                   fh_magnitude(normal) > fabs(normal.y) * STEEPEST_SLOPE);
    }
    pair->labels[0].traits |= awkward ? FH_AWKWARD : 0;
    return is_floor;
}
