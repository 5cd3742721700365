/* Lines through solid boxes and capsules, which serve rays and heights alike. */
#include "geometry/convex.h"

/* Narrows the span to the slab between two faces. Divides, so that a line through an edge enters
 * one slab exactly as it leaves the other. */
FH_INLINE bool clip_to_slab(double low, double high, double run, fh_dvec axis,
                            fh_ray_interval *span) {
    if (run == 0.0) {
        return low <= 0.0 && high >= 0.0;
    }
    const double enter = fh_min(low / run, high / run);
    if (enter > span->enter) {
        span->enter = enter;
        span->normal = fh_scale(axis, run > 0.0 ? -1.0 : 1.0);
    }
    span->exit = fh_min(span->exit, fh_max(low / run, high / run));
    return span->enter <= span->exit;
}

/* One coordinate of a point on a face, kept on the box against rounding. */
FH_INLINE double on_face(double value, double normal, double low, double high) {
    return fh_clamp(value, normal > 0.0 ? high : low, normal < 0.0 ? low : high);
}

bool fh_box_interval(const fh_dbox *box, fh_dvec origin, fh_dvec direction, fh_ray_interval *span) {
    const fh_dvec low = fh_sub(box->min, origin);
    const fh_dvec high = fh_sub(box->max, origin);
    *span = (fh_ray_interval){.enter = -DBL_MAX, .exit = DBL_MAX};
    if (!clip_to_slab(low.y, high.y, direction.y, (fh_dvec){0.0, 1.0, 0.0}, span) ||
        !clip_to_slab(low.z, high.z, direction.z, (fh_dvec){0.0, 0.0, 1.0}, span) ||
        !clip_to_slab(low.x, high.x, direction.x, (fh_dvec){1.0, 0.0, 0.0}, span)) {
        return false;
    }
    const fh_dvec point = fh_advance(origin, direction, span->enter);
    span->point = (fh_dvec){on_face(point.x, span->normal.x, box->min.x, box->max.x),
                            on_face(point.y, span->normal.y, box->min.y, box->max.y),
                            on_face(point.z, span->normal.z, box->min.z, box->max.z)};
    return true;
}

/* The two values of t at which start + t * direction is radius long. Works from the nearest
 * approach, which keeps its digits for a far start where the quadratic formula does not. */
static bool cross_ball(fh_dvec start, fh_dvec direction, double radius, double crossings[2]) {
    const double squared = fh_dot(direction, direction);
    if (squared < DBL_MIN) {
        return false;
    }
    const double middle = -fh_dot(start, direction) / squared;
    const fh_dvec nearest = fh_advance(start, direction, middle);
    const double room = radius * radius - fh_dot(nearest, nearest);
    if (room < 0.0) {
        return false;
    }
    const double half = sqrt(room / squared);
    crossings[0] = middle - half;
    crossings[1] = middle + half;
    return true;
}

static void widen_span(fh_ray_interval *span, double crossing) {
    span->enter = fh_min(span->enter, crossing);
    span->exit = fh_max(span->exit, crossing);
}

/* Where along the axis a point stands, 0 at its start and 1 at its end. */
static double place_along(fh_dvec axis, fh_dvec point) {
    return fh_dot(point, axis) / fh_max(fh_dot(axis, axis), DBL_MIN);
}

static void widen_by_ball(fh_dvec start, fh_dvec direction, double radius, fh_ray_interval *span) {
    double crossings[2];
    if (cross_ball(start, direction, radius, crossings)) {
        widen_span(span, crossings[0]);
        widen_span(span, crossings[1]);
    }
}

/* Seen along its axis, the tube between the two balls is one more. */
static void widen_by_tube(fh_dvec start, fh_dvec direction, fh_dvec axis, double radius,
                          fh_ray_interval *span) {
    const double place = place_along(axis, start);
    const double rate = place_along(axis, direction);
    double crossings[2];
    if (!cross_ball(fh_advance(start, axis, -place), fh_advance(direction, axis, -rate), radius,
                    crossings)) {
        return;
    }
    for (uint32_t i = 0; i < 2; i++) {
        const double there = place + rate * crossings[i];
        if (there >= 0.0 && there <= 1.0) {
            widen_span(span, crossings[i]);
        }
    }
}

bool fh_capsule_interval(const fh_dcapsule *capsule, fh_dvec origin, fh_dvec direction,
                         fh_ray_interval *span) {
    const fh_dvec axis = fh_sub(capsule->b, capsule->a);
    const fh_dvec start = fh_sub(origin, capsule->a);
    *span = (fh_ray_interval){.enter = DBL_MAX, .exit = -DBL_MAX};
    widen_by_ball(start, direction, capsule->radius, span);
    widen_by_ball(fh_sub(origin, capsule->b), direction, capsule->radius, span);
    widen_by_tube(start, direction, axis, capsule->radius, span);
    if (span->enter > span->exit) {
        return false;
    }
    const double length = fh_length(direction);
    const double noise = FH_ON_SURFACE * (fh_magnitude(axis) + capsule->radius) / length;
    span->enter = fabs(span->enter) <= noise ? 0.0 : span->enter;
    span->exit = fabs(span->exit) <= noise ? 0.0 : span->exit;

    const fh_dvec entry = fh_advance(start, direction, span->enter);
    const fh_dvec core = fh_scale(axis, fh_clamp(place_along(axis, entry), 0.0, 1.0));
    /* A capsule that is thinner than the rounding has no side, and faces the line. */
    const bool thin = capsule->radius <= FH_ON_SURFACE * (fh_magnitude(start) + fh_magnitude(axis));
    const fh_dvec against = fh_scale(direction, -1.0 / length);
    span->normal = thin ? against : fh_unit_or(fh_sub(entry, core), against);
    span->point = fh_advance(fh_add(capsule->a, core), span->normal, capsule->radius);
    return true;
}

bool fh_interval_hit(const fh_ray *ray, const fh_ray_interval *span, fh_dhit *hit) {
    const double distance = fh_max(span->enter, 0.0) * ray->length;
    if (span->exit < 0.0 || distance > ray->max_distance) {
        return false;
    }
    const bool inside = span->enter < 0.0;
    const fh_dvec normal = inside ? fh_scale(ray->direction, -1.0 / ray->length) : span->normal;
    fh_start_hit(hit, inside ? ray->origin : span->point, normal, distance);
    hit->started_inside = inside;
    return true;
}
