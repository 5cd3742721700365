/* What a solid capsule answers as a convex shape (see convex.h).
 *
 * Its distance to a segment comes from the closest points of that segment and its axis (Ericson,
 * Real-Time Collision Detection, 5.1.9). For a line, it is the union of a sphere at each end and
 * the tube between them. A parameter runs from 0 at a segment's start to 1 at its end. */
#include "geometry/convex.h"

/* ---- Distance to a segment ---- */

/* Two segments intersect if they are nearer than this fraction of their lengths, and are parallel
 * if the sine of their angle is smaller. A direction found in either case would be mostly rounding
 * error. */
#define SEGMENT_TOLERANCE 0x1p-40

/* numerator / denominator, clamped to 0..1. The denominator may be 0. */
static double segment_parameter(double numerator, double denominator) {
    return fh_clamp(numerator, 0.0, denominator) / fh_max(denominator, DBL_MIN);
}

/* A unit vector at right angles to two segments that intersect. Every such direction parts their
 * capsules equally soon. */
static fh_dvec normal_to_both_segments(fh_dvec first, fh_dvec second) {
    const fh_dvec up = {0.0, 1.0, 0.0};
    const fh_dvec across = fh_cross(first, second);
    if (fh_magnitude(across) > SEGMENT_TOLERANCE * fh_magnitude(first) * fh_magnitude(second)) {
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

    /* Go from the segment's point nearest the axis's whole line, to the axis's point nearest that,
     * and back to the segment. */
    const double nearest_line =
        segment_parameter(fh_dot(fh_cross(axis, start), across), fh_dot(across, across));
    const double on_axis = segment_parameter(fh_dot(fh_advance(start, segment, nearest_line), axis),
                                             fh_dot(axis, axis));
    const fh_dvec from_axis = fh_advance(start, axis, -on_axis);
    const double on_segment =
        segment_parameter(-fh_dot(from_axis, segment), fh_dot(segment, segment));
    const fh_dvec offset = fh_advance(from_axis, segment, on_segment);

    /* Step out from the axis to the surface. */
    const double distance = fh_length(offset);
    const fh_dvec normal =
        distance > SEGMENT_TOLERANCE * (fh_magnitude(segment) + fh_magnitude(axis))
            ? fh_scale(offset, 1.0 / distance)
            : normal_to_both_segments(segment, axis);
    const fh_dvec axis_point = fh_advance(capsule->a, axis, on_axis);
    return (fh_closest){fh_advance(axis_point, normal, capsule->radius), normal,
                        distance - capsule->radius};
}

/* ---- Interval on a line ---- */

/* Finds the two values of t at which start + t * direction is radius long. It works from the
 * closest approach, which keeps its digits for a far start where the quadratic formula does not. */
static bool line_meets_sphere(fh_dvec start, fh_dvec direction, double radius, double roots[2]) {
    const double length_squared = fh_dot(direction, direction);
    if (length_squared < DBL_MIN) {
        return false;
    }
    const double middle = -fh_dot(start, direction) / length_squared;
    const fh_dvec nearest = fh_advance(start, direction, middle);
    const double half_chord_squared = radius * radius - fh_dot(nearest, nearest);
    if (half_chord_squared < 0.0) {
        return false;
    }
    const double half_width = sqrt(half_chord_squared / length_squared);
    roots[0] = middle - half_width;
    roots[1] = middle + half_width;
    return true;
}

static void extend_interval(fh_ray_interval *interval, double t) {
    interval->enter = fh_min(interval->enter, t);
    interval->exit = fh_max(interval->exit, t);
}

/* The parameter of a point's projection on the axis. The point is measured from the axis's start.
 */
static double capsule_axis_parameter(fh_dvec axis, fh_dvec point) {
    return fh_dot(point, axis) / fh_max(fh_dot(axis, axis), DBL_MIN);
}

static void extend_by_end_sphere(fh_dvec start, fh_dvec direction, double radius,
                                 fh_ray_interval *interval) {
    double roots[2];
    if (line_meets_sphere(start, direction, radius, roots)) {
        extend_interval(interval, roots[0]);
        extend_interval(interval, roots[1]);
    }
}

/* With everything projected along the axis, the tube is one more sphere. A root counts only if it
 * lies between the two ends. */
static void extend_by_tube(fh_dvec start, fh_dvec direction, fh_dvec axis, double radius,
                           fh_ray_interval *interval) {
    const double at_start = capsule_axis_parameter(axis, start);
    const double rate = capsule_axis_parameter(axis, direction);
    double roots[2];
    if (!line_meets_sphere(fh_advance(start, axis, -at_start), fh_advance(direction, axis, -rate),
                           radius, roots)) {
        return;
    }
    for (uint32_t i = 0; i < 2; i++) {
        const double at_root = at_start + rate * roots[i];
        if (at_root >= 0.0 && at_root <= 1.0) {
            extend_interval(interval, roots[i]);
        }
    }
}

bool fh_capsule_interval(const fh_dcapsule *capsule, fh_dvec origin, fh_dvec direction,
                         fh_ray_interval *interval) {
    FH_ASSERT(fh_magnitude(direction) != 0.0);
    const fh_dvec axis = fh_sub(capsule->b, capsule->a);
    const fh_dvec start = fh_sub(origin, capsule->a);

    /* Unite the intervals of the three parts. */
    *interval = (fh_ray_interval){.enter = DBL_MAX, .exit = -DBL_MAX};
    extend_by_end_sphere(start, direction, capsule->radius, interval);
    extend_by_end_sphere(fh_sub(origin, capsule->b), direction, capsule->radius, interval);
    extend_by_tube(start, direction, axis, capsule->radius, interval);
    if (interval->enter > interval->exit) {
        return false;
    }

    /* An origin that is within rounding of the surface is on it. */
    const double length = fh_length(direction);
    const double error_bound = FH_ON_SURFACE * (fh_magnitude(axis) + capsule->radius) / length;
    interval->enter = fabs(interval->enter) <= error_bound ? 0.0 : interval->enter;
    interval->exit = fabs(interval->exit) <= error_bound ? 0.0 : interval->exit;

    /* Describe the entry. A capsule thinner than the rounding has no side, and faces the line. */
    const fh_dvec entry = fh_advance(start, direction, interval->enter);
    const fh_dvec on_axis = fh_scale(axis, fh_clamp(capsule_axis_parameter(axis, entry), 0.0, 1.0));
    const bool thin = capsule->radius <= FH_ON_SURFACE * (fh_magnitude(start) + fh_magnitude(axis));
    const fh_dvec against = fh_scale(direction, -1.0 / length);
    interval->normal = thin ? against : fh_unit_or(fh_sub(entry, on_axis), against);
    interval->point = fh_advance(fh_add(capsule->a, on_axis), interval->normal, capsule->radius);
    return true;
}
