/* Sweeping a capsule against a convex shape by conservative advancement (van den Bergen, Ray
 * Casting against General Convex Objects, 2004).
 *
 * The clearance is the signed distance from the capsule's surface to the shape, and the closing
 * speed is how fast it shrinks for each unit travelled. The clearance is a convex function of the
 * distance travelled. So Newton's steps approach the time of impact from the safe side, and a
 * clearance that is not closing never will. A seam is an edge that a capsule grazes, by no more
 * than the slop, as it slides along a surface made of several shapes. It does not stop the capsule.
 * The slop is the gap or overlap that still counts as touching: see fh_sweep in shapes.h.
 *
 * The character's sweep has a Newton loop too, and the two cannot be merged, since their answers
 * differ. This one owes the caller the distance at which the capsule touches, so it aims at the
 * surface, converges to far below a float's rounding, and finds seams by a second pass. The
 * character's aims two slops inside the surface, which passes over seams in one pass; it stops once
 * a step is short enough to count as straight, and extrapolates back to the outside. */
#include "geometry/convex.h"

/* Ample: a tangent approach, which is the slowest, still quarters the clearance in each step. */
#define SWEEP_MAX_STEPS 64

/* A sweep in progress against one shape. */
typedef struct advancement {
    const fh_sweep *sweep;
    fh_distance_function *distance_to;
    const void *shape;
    double travelled;
    fh_closest closest; /* with the capsule moved that far */
} advancement;

FH_INLINE double sweep_closing_speed(const advancement *at) {
    return -fh_dot(at->sweep->direction, at->closest.normal);
}

/* Advances until the capsule's axis is `radius` from the shape. Returns false if that does not
 * happen before it has travelled `limit`. */
FH_INLINE bool advance_to_impact(advancement *at, double radius, double limit) {
    for (uint32_t step = 0; step < SWEEP_MAX_STEPS; step++) {
        const double clearance = at->closest.distance - radius;
        const double closing = sweep_closing_speed(at);
        if (clearance <= fh_sweep_tolerance(at->sweep, at->travelled)) {
            break;
        }
        if (!(closing > 0.0) || clearance > closing * (limit - at->travelled)) {
            return false;
        }
        at->travelled += clearance / closing;
        const fh_sweep *sweep = at->sweep;
        const fh_dvec a = fh_advance(sweep->capsule.a, sweep->direction, at->travelled);
        const fh_dvec b = fh_advance(sweep->capsule.b, sweep->direction, at->travelled);
        const fh_closest next = at->distance_to(at->shape, &a, &b);

        /* With no radius the axis itself meets the shape, or passes it by rounding alone. Only the
         * approach then tells from which side it came, so the last normal stays. */
        const bool passed = fh_dot(next.normal, at->closest.normal) < -0.5;
        const bool met = passed || next.distance <= fh_sweep_tolerance(at->sweep, at->travelled);
        at->closest =
            (fh_closest){fh_copy(&next.point), met ? at->closest.normal : fh_copy(&next.normal),
                         met ? 0.0 : next.distance};
    }
    return true;
}

/* How far a seam may stand into the capsule. */
static double max_seam_depth(const fh_sweep *sweep) {
    return fh_min(sweep->slop, 0.5 * sweep->capsule.radius);
}

/* Is a hit with this normal glancing enough to be a seam? An edge that stands d into a sphere of
 * radius r meets it at a sine of about sqrt(2 d / r). */
static bool hit_may_be_seam(const fh_sweep *sweep, fh_dvec normal) {
    const double sine = fh_dot(sweep->direction, normal);
    return sine * sine * sweep->capsule.radius < 4.0 * max_seam_depth(sweep);
}

/* An impact is on a seam if a capsule that is thinner by a seam's depth would pass. */
static FH_NOINLINE bool impact_is_on_seam(advancement at) {
    return hit_may_be_seam(at.sweep, at.closest.normal) &&
           !advance_to_impact(&at, at.sweep->capsule.radius - max_seam_depth(at.sweep), FLT_MAX);
}

/* Does the shape stop a capsule that does not start inside it? If so, *at is left at the impact. */
FH_INLINE bool shape_stops_sweep(advancement *at, double limit) {
    const fh_sweep *sweep = at->sweep;
    const bool touching = at->closest.distance <= sweep->capsule.radius + sweep->slop;
    if (touching && sweep_closing_speed(at) <= FH_PARALLEL_SINE) {
        return false;
    }
    return advance_to_impact(at, sweep->capsule.radius, limit) &&
           !(sweep->sliding && impact_is_on_seam(*at));
}

bool fh_sweep_from_closest(const fh_sweep *sweep, fh_distance_function *distance_to,
                           const void *shape, const fh_closest *start, double limit, fh_dhit *hit) {
    FH_ASSERT(fabs(fh_length(sweep->direction) - 1.0) < 0x1p-10);
    advancement at = {sweep,
                      distance_to,
                      shape,
                      0.0,
                      {fh_copy(&start->point), fh_copy(&start->normal), start->distance}};
    const double depth = sweep->capsule.radius - at.closest.distance;
    const bool inside = depth > sweep->slop;
    if (!inside && !shape_stops_sweep(&at, limit)) {
        return false;
    }
    fh_start_hit(hit, at.closest.point, at.closest.normal, at.travelled);
    hit->depth = inside ? depth : 0.0;
    hit->started_inside = inside;
    return true;
}

bool fh_sweep_shape(const fh_sweep *sweep, fh_distance_function *distance_to, const void *shape,
                    fh_dhit *hit) {
    const fh_closest start = distance_to(shape, &sweep->capsule.a, &sweep->capsule.b);
    return fh_sweep_from_closest(sweep, distance_to, shape, &start, sweep->max_distance, hit);
}

bool fh_sweep_over_seams(const fh_sweep_scene *scene, const fh_sweep *sweep, fh_dhit *hit) {
    if (!scene->cast(scene->shapes, sweep, hit)) {
        return false;
    }

    /* The hit stands unless it is glancing and the capsule started on a surface. */
    const fh_dcapsule grown = {sweep->capsule.a, sweep->capsule.b,
                               sweep->capsule.radius + sweep->slop};
    if (hit->started_inside || !hit_may_be_seam(sweep, hit->normal) ||
        !scene->touches(scene->shapes, &grown)) {
        return true;
    }
    fh_sweep sliding = *sweep;
    sliding.sliding = true;
    return scene->cast(scene->shapes, &sliding, hit);
}
