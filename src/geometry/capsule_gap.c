/* The gap between a segment and a solid capsule, from the closest points of two segments (Ericson,
 * Real-Time Collision Detection, 5.1.9). */
#include "geometry/convex.h"

/* Segments nearer than this part of their lengths cross, and at a smaller sine they are parallel:
 * a direction found from either would be rounding noise. */
#define NOISE 0x1p-40

/* part / whole within 0..1, for a whole that may be 0. */
static double fraction(double part, double whole) {
    return fh_clamp(part, 0.0, whole) / fh_max(whole, DBL_MIN);
}

/* Where two segments cross, every direction at right angles to both is as short a way out. */
static fh_dvec across_both(fh_dvec first, fh_dvec second) {
    const fh_dvec up = {0.0, 1.0, 0.0};
    const fh_dvec across = fh_cross(first, second);
    if (fh_magnitude(across) > NOISE * fh_magnitude(first) * fh_magnitude(second)) {
        return fh_unit_or(across, up);
    }
    const fh_dvec along = fh_unit_or(first, fh_unit_or(second, (fh_dvec){0.0, 0.0, 0.0}));
    const fh_dvec aside = fabs(along.y) > 0.5 ? (fh_dvec){1.0, 0.0, 0.0} : up;
    return fh_unit_or(fh_advance(aside, along, -fh_dot(aside, along)), up);
}

fh_closest fh_capsule_distance(const void *shape, const fh_dvec *a, const fh_dvec *b) {
    const fh_dcapsule *capsule = shape;
    const fh_dvec segment = fh_sub(*b, *a);
    const fh_dvec axis = fh_sub(capsule->b, capsule->a);
    const fh_dvec start = fh_sub(*a, capsule->a);
    const fh_dvec across = fh_cross(segment, axis);

    const double between_lines =
        fraction(fh_dot(fh_cross(axis, start), across), fh_dot(across, across));
    const double on_axis =
        fraction(fh_dot(fh_advance(start, segment, between_lines), axis), fh_dot(axis, axis));
    const fh_dvec from_axis = fh_advance(start, axis, -on_axis);
    const double on_segment = fraction(-fh_dot(from_axis, segment), fh_dot(segment, segment));
    const fh_dvec offset = fh_advance(from_axis, segment, on_segment);

    const double distance = fh_length(offset);
    const fh_dvec normal = distance > NOISE * (fh_magnitude(segment) + fh_magnitude(axis))
                               ? fh_scale(offset, 1.0 / distance)
                               : across_both(segment, axis);
    const fh_dvec core = fh_advance(capsule->a, axis, on_axis);
    return (fh_closest){fh_advance(core, normal, capsule->radius), normal,
                        distance - capsule->radius};
}
