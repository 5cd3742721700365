/* Which triangles are awkward: those whose heights soup/probe.h cannot find well in floats. */
#ifndef FH_MESH_SOUP_TRUST_H
#define FH_MESH_SOUP_TRUST_H

#include "base/lanes.h"
#include "mesh/pair.h"

/* The weights lose as many digits as the triangle, seen from above, is smaller than its box. A
 * level triangle's height is exact whatever they are, so it may be thinner. */
#define FH_MOST_CANCELLING 16.0
#define FH_MOST_CANCELLING_IF_LEVEL 256.0

/* Within these, no float overflows and no denormal changes an answer. */
#define FH_STEEPEST_SLOPE 0x1p20
#define FH_LEAST_COORDINATE 0x1p-70f
#define FH_LEAST_TRUSTED_AREA 0x1p-36

FH_INLINE bool fh_has_vanishing_coordinate(const fh_pair *pair) {
    uint32_t found = 0;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const fh_f4 size = fh_f4_abs(fh_f4_load(pair->corners[axis]));
        found |= fh_f4_less(size, fh_f4_splat(FH_LEAST_COORDINATE)) &
                 fh_f4_less(fh_f4_splat(0.0f), size);
    }
    return found != 0;
}

typedef struct fh_floor_traits {
    bool is_floor; /* it has an area seen from above */
    bool is_awkward;
} fh_floor_traits;

FH_INLINE fh_floor_traits fh_floor_traits_of(const fh_pair *pair, uint32_t half, fh_up up) {
    const fh_dvec tip = fh_widen(fh_pair_corner(pair, 1 + 2 * half));
    const fh_dvec first = fh_sub(fh_widen(fh_pair_corner(pair, 0)), tip);
    const fh_dvec second = fh_sub(fh_widen(fh_pair_corner(pair, 2)), tip);
    const fh_dvec normal = fh_cross(first, second);
    const fh_dvec size = fh_max3(fh_abs3(first), fh_abs3(second));
    const double area = fabs(up == FH_UP_Z ? normal.z : normal.y);
    const double box = size.x * (up == FH_UP_Z ? size.y : size.z);
    const bool level = (up == FH_UP_Z ? size.z : size.y) == 0.0;
    const bool trusted = box <= area * (level ? FH_MOST_CANCELLING_IF_LEVEL : FH_MOST_CANCELLING) &&
                         area >= FH_LEAST_TRUSTED_AREA &&
                         fh_magnitude(normal) <= area * FH_STEEPEST_SLOPE &&
                         !fh_has_vanishing_coordinate(pair);
    return (fh_floor_traits){area > 0.0, area > 0.0 && !trusted};
}

#endif
