/* The shortest way out for a segment that pierces a triangle. The moves that leave the two in
 * contact form a prism, so the way out is along the normal of one of its five faces: the
 * triangle's own, or one across the segment and an edge. */
#include "geometry/gap_lanes.h"

/* A segment and an edge are parallel when the square of their angle's sine is below this. */
#define PARALLEL 0x1p-80

/* The four unit normals, the triangle's own first. */
typedef struct ways {
    fh_d4x3 normals;
    uint32_t exist; /* a bit for each lane */
} ways;

FH_INLINE fh_d4x3 in_lanes(fh_dvec a, fh_dvec b, fh_dvec c, fh_dvec d) {
    return (fh_d4x3){fh_d4_set(a.x, b.x, c.x, d.x), fh_d4_set(a.y, b.y, c.y, d.y),
                     fh_d4_set(a.z, b.z, c.z, d.z)};
}

/* The part of the largest magnitude, as fh_longest_axis chooses it. */
FH_INLINE fh_d4 longest_part(fh_d4x3 v) {
    const fh_d4 y_or_z =
        fh_d4_if_less(fh_d4_times_sign(v.y, v.y), fh_d4_times_sign(v.z, v.z), v.z, v.y);
    return fh_d4_if_less(fh_d4_times_sign(y_or_z, y_or_z), fh_d4_times_sign(v.x, v.x), v.x, y_or_z);
}

/* Each points the positive way, whatever the winding. That way is tried first and wins a tie, so
 * that the triangles of a floor agree on pushing up. */
FH_INLINE ways ways_out(const fh_dtriangle *t, fh_dvec segment) {
    const fh_dvec ab = fh_sub(t->b, t->a);
    const fh_dvec ca = fh_sub(t->a, t->c);
    const fh_d4x3 firsts = in_lanes(ca, segment, segment, segment);
    const fh_d4x3 seconds = in_lanes(ab, ab, fh_sub(t->c, t->b), ca);
    const fh_d4x3 across = fh_d4x3_cross(firsts, seconds);
    const fh_d4 squared = fh_d4x3_dot(across, across);
    const fh_d4 least = fh_d4_mul(
        fh_d4_mul(fh_d4x3_dot(firsts, firsts), fh_d4_set(0.0, PARALLEL, PARALLEL, PARALLEL)),
        fh_d4x3_dot(seconds, seconds));
    const fh_d4 per_length =
        fh_d4_div(fh_d4_splat(1.0), fh_d4_sqrt(fh_d4_max(squared, fh_d4_splat(DBL_MIN))));
    return (ways){fh_d4x3_scale(across, fh_d4_times_sign(per_length, longest_part(across))),
                  fh_d4_less(least, squared)};
}

FH_INLINE fh_d4 along(fh_d4x3 normals, fh_dvec v) {
    return fh_d4x3_dot(fh_d4x3_splat(v), normals);
}

/* How far the segment lies beyond the triangle along each normal, and then against each. */
FH_INLINE void find_separations(const fh_dtriangle *t, fh_dvec a, fh_dvec segment, fh_d4x3 normals,
                                double separations[2][4]) {
    const fh_d4 zero = fh_d4_splat(0.0);
    const fh_d4 end = along(normals, segment);
    const fh_d4 corners[3] = {along(normals, fh_sub(t->a, a)), along(normals, fh_sub(t->b, a)),
                              along(normals, fh_sub(t->c, a))};
    const fh_d4 lowest = fh_d4_min(fh_d4_min(corners[0], corners[1]), corners[2]);
    const fh_d4 highest = fh_d4_max(fh_d4_max(corners[0], corners[1]), corners[2]);
    fh_d4_store(separations[0], fh_d4_sub(fh_d4_min(zero, end), highest));
    fh_d4_store(separations[1], fh_d4_sub(lowest, fh_d4_max(zero, end)));
}

/* Twice the lane of the shortest way out, plus 1 if that is against its normal. */
FH_INLINE uint32_t shortest_way(double separations[2][4], uint32_t exist, double noise) {
    uint32_t shortest = 0;
    double best = -DBL_MAX;
    for (uint32_t way = 0; way < 8; way++) {
        const double separation = separations[way % 2][way / 2];
        if ((exist >> way / 2 & 1u) != 0 && separation > best + noise) {
            best = separation;
            shortest = way;
        }
    }
    return shortest;
}

fh_closest FH_KERNEL(fh_pierced_gap)(const fh_dtriangle *triangle, const fh_dvec *a,
                                     const fh_dvec *b, fh_dvec point) {
    const fh_dvec segment = fh_sub(*b, *a);
    const ways out = ways_out(triangle, segment);
    if (out.exist == 0) {
        return (fh_closest){point, {0.0, 1.0, 0.0}, 0.0};
    }
    double normals[3][4];
    double separations[2][4];
    fh_d4x3_store(normals, out.normals);
    find_separations(triangle, *a, segment, out.normals, separations);
    const double noise = 64.0 * DBL_EPSILON * fh_magnitude(fh_sub(triangle->a, *a));
    const uint32_t way = shortest_way(separations, out.exist, noise);
    const uint32_t lane = way / 2;
    const fh_dvec normal = {normals[0][lane], normals[1][lane], normals[2][lane]};
    return (fh_closest){point, fh_scale(normal, 1 - 2 * (int32_t)(way % 2)),
                        fh_min(separations[way % 2][lane], 0.0)};
}
