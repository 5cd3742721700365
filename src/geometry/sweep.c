/* Conservative advancement (van den Bergen, Ray Casting against General Convex Objects, 2004).
 * The gap to a convex shape is convex along a straight move, so Newton's steps reach the time of
 * impact from the safe side, and a gap that is not closing never will. */
#include "geometry/convex.h"

/* A direction made parallel to a surface in floats still points into it by up to this sine. */
#define PARALLEL (8.0 * (double)FLT_EPSILON)

/* Newton stops at this part of the slop. */
#define CONVERGED 0x1p-16

/* A tangent approach, the slowest, quarters the gap in each step. */
#define MAX_STEPS 64

typedef struct approach {
    const fh_sweep *sweep;
    fh_distance_function *distance_to;
    const void *shape;
    double distance; /* travelled so far */
    fh_closest gap;  /* there */
} approach;

FH_INLINE double closing_speed(const approach *at) {
    return -fh_dot(at->sweep->direction, at->gap.normal);
}

FH_INLINE fh_closest gap_after(const approach *at, double distance) {
    const fh_sweep *sweep = at->sweep;
    const fh_dvec a = fh_advance(sweep->capsule.a, sweep->direction, distance);
    const fh_dvec b = fh_advance(sweep->capsule.b, sweep->direction, distance);
    return at->distance_to(at->shape, &a, &b);
}

FH_INLINE double converged(const approach *at) {
    return CONVERGED * (at->sweep->slop + FH_SLOP_OF_COORDINATE * at->distance);
}

/* Moves on until the axis is radius from the shape. False if it never is within limit. */
FH_INLINE bool advance(approach *at, double radius, double limit) {
    for (uint32_t step = 0; step < MAX_STEPS; step++) {
        const double clearance = at->gap.distance - radius;
        const double closing = closing_speed(at);
        if (clearance <= converged(at)) {
            break;
        }
        if (!(closing > 0.0) || clearance > closing * (limit - at->distance)) {
            return false;
        }
        at->distance += clearance / closing;
        const fh_closest next = gap_after(at, at->distance);
        /* With no radius the shapes meet, and only the approach tells from which side. */
        const bool passed = fh_dot(next.normal, at->gap.normal) < -0.5; /* by rounding alone */
        const bool met = passed || next.distance <= converged(at);
        at->gap = (fh_closest){fh_copy(&next.point), met ? at->gap.normal : fh_copy(&next.normal),
                               met ? 0.0 : next.distance};
    }
    return true;
}

static double seam_depth(const fh_sweep *sweep) {
    return fh_min(sweep->slop, 0.5 * sweep->capsule.radius);
}

/* An edge that rises d into a sphere of radius r meets it at a sine of about sqrt(2 d / r). */
static bool may_be_seam(const fh_sweep *sweep, fh_dvec normal) {
    const double closing = fh_dot(sweep->direction, normal);
    return closing * closing * sweep->capsule.radius < 4.0 * seam_depth(sweep);
}

static FH_NOINLINE bool is_seam(approach at) {
    return may_be_seam(at.sweep, at.gap.normal) &&
           !advance(&at, at.sweep->capsule.radius - seam_depth(at.sweep), FLT_MAX);
}

/* Is a capsule that does not start inside the shape stopped by it? */
FH_INLINE bool is_stopped(approach *at, double limit) {
    const fh_sweep *sweep = at->sweep;
    const bool touching = at->gap.distance <= sweep->capsule.radius + sweep->slop;
    if (touching && closing_speed(at) <= PARALLEL) {
        return false;
    }
    return advance(at, sweep->capsule.radius, limit) && !(sweep->sliding && is_seam(*at));
}

bool fh_sweep_from_closest(const fh_sweep *sweep, fh_distance_function *distance_to,
                           const void *shape, const fh_closest *gap, double limit, fh_dhit *hit) {
    approach at = {sweep,
                   distance_to,
                   shape,
                   0.0,
                   {fh_copy(&gap->point), fh_copy(&gap->normal), gap->distance}};
    const double depth = sweep->capsule.radius - at.gap.distance;
    const bool inside = depth > sweep->slop;
    if (!inside && !is_stopped(&at, limit)) {
        return false;
    }
    fh_start_hit(hit, at.gap.point, at.gap.normal, at.distance);
    hit->depth = inside ? depth : 0.0;
    hit->started_inside = inside;
    return true;
}

bool fh_sweep_shape(const fh_sweep *sweep, fh_distance_function *distance_to, const void *shape,
                    fh_dhit *hit) {
    const fh_closest gap = distance_to(shape, &sweep->capsule.a, &sweep->capsule.b);
    return fh_sweep_from_closest(sweep, distance_to, shape, &gap, sweep->max_distance, hit);
}

bool fh_sweep_over_seams(const fh_sweep_scene *scene, const fh_sweep *sweep, fh_dhit *hit) {
    if (!scene->cast(scene->shapes, sweep, hit)) {
        return false;
    }
    const fh_dcapsule grown = {sweep->capsule.a, sweep->capsule.b,
                               sweep->capsule.radius + sweep->slop};
    if (hit->started_inside || !may_be_seam(sweep, hit->normal) ||
        !scene->touches(scene->shapes, &grown)) {
        return true;
    }
    fh_sweep sliding = *sweep;
    sliding.sliding = true;
    return scene->cast(scene->shapes, &sliding, hit);
}
