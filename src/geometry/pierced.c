/* The shortest way out for a segment that pierces a triangle. The moves that leave the two in
 * contact form a prism, so the way out is along the normal of one of its five faces: the
 * triangle's own, or one across the segment and an edge. */
#include "geometry/gap.h"

/* A segment and an edge are parallel when the square of their angle's sine is below this. */
#define PARALLEL 0x1p-80

typedef struct piercing {
    const fh_dtriangle *triangle;
    fh_dvec a, b;
} piercing;

/* How far the segment lies beyond the triangle along a unit direction. */
static double separation(const piercing *p, fh_dvec direction) {
    const fh_dtriangle *t = p->triangle;
    const double segment = fh_min(0.0, fh_dot(fh_sub(p->b, p->a), direction));
    const double corners =
        fh_max(fh_dot(fh_sub(t->a, p->a), direction), fh_dot(fh_sub(t->b, p->a), direction));
    return segment - fh_max(corners, fh_dot(fh_sub(t->c, p->a), direction));
}

/* Tries both ways along an axis. A tie goes to the positive way, whatever the winding, so that the
 * triangles of a floor agree on pushing up. */
static void try_axis(const piercing *p, fh_dvec axis, fh_gap *best) {
    const fh_dvec unit = fh_unit_or(axis, (fh_dvec){0.0, 1.0, 0.0});
    fh_dvec way = fh_component(unit, fh_longest_axis(unit)) < 0.0 ? fh_negate(unit) : unit;
    const double noise = 64.0 * DBL_EPSILON * fh_magnitude(fh_sub(p->triangle->a, p->a));
    for (uint32_t side = 0; side < 2; side++) {
        const double distance = separation(p, way);
        if (distance > best->distance + noise) {
            best->distance = distance;
            best->normal = way;
        }
        way = fh_negate(way);
    }
}

fh_gap fh_pierced_gap(const fh_dtriangle *triangle, fh_dvec a, fh_dvec b, fh_dvec point) {
    const piercing p = {triangle, a, b};
    const fh_dvec segment = fh_sub(b, a);
    const fh_dvec edges[3] = {fh_sub(triangle->b, triangle->a), fh_sub(triangle->c, triangle->b),
                              fh_sub(triangle->a, triangle->c)};
    fh_gap best = {point, {0.0, 1.0, 0.0}, -DBL_MAX};
    try_axis(&p, fh_area_normal(triangle), &best);
    for (uint32_t i = 0; i < 3; i++) {
        const fh_dvec across = fh_cross(segment, edges[i]);
        if (fh_dot(across, across) >
            PARALLEL * fh_dot(segment, segment) * fh_dot(edges[i], edges[i])) {
            try_axis(&p, across, &best);
        }
    }
    best.distance = fh_min(best.distance, 0.0);
    return best;
}
