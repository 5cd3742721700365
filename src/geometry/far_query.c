/* Cutting a cast into legs, and trimming a long capsule. far_query.h says why. */
#include "geometry/far_query.h"

/* Where a line crosses the plane on which the coordinate `axis` is 0. The line goes through point,
 * and `second` is either its direction or another of its points; run is its change along the axis.
 * The products of floats are exact, so the result is precise however far away the point is. */
static fh_dvec crossing_of_line(fh_dvec point, fh_dvec second, uint32_t axis, double run) {
    const fh_dvec scaled = fh_sub(fh_scale(point, fh_component(second, axis)),
                                  fh_scale(second, fh_component(point, axis)));
    return (fh_dvec){scaled.x / run, scaled.y / run, scaled.z / run};
}

/* ---- A cast from far away ---- */

/* Each leg starts this many times nearer to the crossing than the last, or up to twice that. */
#define LEG_RATIO 16.0

/* A leg runs on past the next one's start by this part of what is left, so that the next starts in
 * the clear. */
#define LEG_OVERLAP 0.25

/* A line through the very origin would have no last leg, so none starts nearer than this. */
#define SHORTEST_LEG 0x1p-10

/* A multiple of the direction by a power of two is exact, which keeps a ray on what it is aimed at.
 */
static double power_of_two_below(double value) {
    return fh_double_from_bits(fh_double_bits(value) & (uint64_t)0x7ff << 52);
}

typedef struct cast_leg {
    fh_dvec start;
    double ahead;   /* how many times the direction takes it to the crossing */
    double skipped; /* the distance from the cast's start */
} cast_leg;

/* What is left of the cast's limit. FLT_MAX is no limit at all, even from that far away. */
static double distance_left_for_leg(const fh_far_cast *cast, const cast_leg *leg) {
    return cast->max_distance >= (double)FLT_MAX ? (double)FLT_MAX
                                                 : cast->max_distance - leg->skipped;
}

bool fh_cast_in_legs(const fh_far_cast *cast, fh_dhit *hit, fh_last_leg *last) {
    const uint32_t axis = fh_longest_axis(cast->direction);
    const double run = fh_component(cast->direction, axis);
    const double length = fh_length(cast->direction);
    const fh_dvec crossing = crossing_of_line(cast->start, cast->direction, axis, run);
    const double nearest = fh_max(fh_magnitude(crossing) + 4.0 * cast->size, SHORTEST_LEG);
    const cast_leg first = {cast->start, -fh_component(cast->start, axis) / run, 0.0};

    for (cast_leg leg = first, previous = first;;) {
        const double ahead = power_of_two_below(fh_max(leg.ahead, 0.0) / LEG_RATIO);
        const double left = distance_left_for_leg(cast, &leg);
        const double to_end = (leg.ahead - (1.0 - LEG_OVERLAP) * ahead) * length;
        const bool is_last =
            ahead * fabs(run) < nearest || (left <= to_end && cast->max_distance < (double)FLT_MAX);
        fh_dhit found;
        bool hits = cast->cast_leg(cast->context, leg.start,
                                   is_last ? left : fh_min(to_end, FLT_MAX), &found);

        /* A shape that slid along a surface may be deeper in it than a nearer start's rounding
         * allows. The leg before then goes the whole way. */
        const bool is_sliding = hits && found.started_inside && leg.skipped > 0.0;
        if (is_sliding) {
            leg = previous;
            hits =
                cast->cast_leg(cast->context, leg.start, distance_left_for_leg(cast, &leg), &found);
        }
        if (hits) {
            *hit = found;
            hit->distance = fh_min(leg.skipped + found.distance, cast->max_distance);
        }
        if (hits || is_last || is_sliding) {
            *last = (fh_last_leg){leg.start, leg.skipped, distance_left_for_leg(cast, &leg)};
            return hits;
        }
        previous = leg;
        leg = (cast_leg){fh_advance(crossing, cast->direction, -ahead), ahead,
                         (first.ahead - ahead) * length};
    }
}

typedef struct far_ray {
    fh_ray leg;
    fh_ray_function *cast;
    void *context;
} far_ray;

static bool cast_leg_of_ray(void *context, fh_dvec start, double max_distance, fh_dhit *hit) {
    far_ray *whole = context;
    whole->leg.origin = start;
    whole->leg.max_distance = max_distance;
    return whole->cast(whole->context, &whole->leg, hit);
}

bool fh_cast_far_ray(fh_ray *ray, fh_ray_function *cast, void *context, fh_dhit *hit,
                     double *skipped) {
    far_ray whole = {*ray, cast, context};
    const fh_far_cast legs = {ray->origin, ray->direction,  ray->max_distance,
                              0.0,         cast_leg_of_ray, &whole};
    fh_last_leg last;
    const bool found = fh_cast_in_legs(&legs, hit, &last);
    ray->origin = last.start;
    ray->max_distance = last.max_distance;
    *skipped = last.skipped;
    return found;
}

typedef struct far_sweep {
    const fh_sweep *sweep;
    fh_sweep_function *cast;
    void *context;
} far_sweep;

static fh_sweep sweep_from(const fh_sweep *whole, fh_dvec start, double max_distance) {
    fh_sweep leg = *whole;
    if (fh_magnitude(fh_sub(start, whole->capsule.a)) > 0.0) {
        leg.capsule.a = start;
        leg.capsule.b = fh_add(start, fh_sub(whole->capsule.b, whole->capsule.a));
        leg.slop = fh_slop_of(&leg.capsule);
    }
    leg.max_distance = max_distance;
    return leg;
}

static bool cast_leg_of_sweep(void *context, fh_dvec start, double max_distance, fh_dhit *hit) {
    const far_sweep *whole = context;
    const fh_sweep leg = sweep_from(whole->sweep, start, max_distance);
    return whole->cast(whole->context, &leg, hit);
}

bool fh_cast_far_sweep(fh_sweep *sweep, fh_vec3 direction, fh_sweep_function *cast, void *context,
                       fh_dhit *hit, double *skipped) {
    const fh_dcapsule *capsule = &sweep->capsule;
    const double size = fh_length(fh_sub(capsule->b, capsule->a)) + capsule->radius;
    far_sweep whole = {sweep, cast, context};
    const fh_far_cast legs = {capsule->a, fh_widen(direction), sweep->max_distance,
                              size,       cast_leg_of_sweep,   &whole};
    fh_last_leg last;
    const bool found = fh_cast_in_legs(&legs, hit, &last);
    *sweep = sweep_from(sweep, last.start, last.max_distance);
    *skipped = last.skipped;
    return found;
}

/* ---- A very long capsule ---- */

/* What is kept reaches this many times as far as the shapes. The shortest way out of an overlap is
 * then never past an end that was cut. */
#define TRIM_MARGIN 8.0

/* The points base + t * along, for t from low to high. The base is the axis's point that is about
 * nearest to the origin, so that points near the shapes are precise. */
typedef struct trimmed_axis {
    fh_dvec base, along;
    double low, high;
    double at_a, at_b; /* t at the capsule's ends */
} trimmed_axis;

static trimmed_axis whole_axis_of(const fh_dcapsule *capsule) {
    const fh_dvec segment = fh_sub(capsule->b, capsule->a);
    const uint32_t axis = fh_longest_axis(segment);
    const double a = fh_component(capsule->a, axis);
    const double b = fh_component(capsule->b, axis);
    const fh_dvec nearer_end = fabs(a) < fabs(b) ? capsule->a : capsule->b;
    const fh_dvec base =
        a * b < 0.0 ? crossing_of_line(capsule->a, capsule->b, axis, b - a) : nearer_end;
    const fh_dvec along = {segment.x / (b - a), segment.y / (b - a), segment.z / (b - a)};
    const double at_a = a - fh_component(base, axis);
    const double at_b = b - fh_component(base, axis);
    return (trimmed_axis){base, along, fh_min(at_a, at_b), fh_max(at_a, at_b), at_a, at_b};
}

/* Keeps the part whose dot product with the normal is at most the limit. */
static void trim_axis_to_plane(trimmed_axis *axis, fh_dvec normal, double limit) {
    const double room = limit - fh_dot(axis->base, normal);
    const double rate = fh_dot(axis->along, normal);
    if (rate > 0.0) {
        axis->high = fh_min(axis->high, room / rate);
    } else if (rate < 0.0) {
        axis->low = fh_max(axis->low, room / rate);
    } else if (room < 0.0) {
        axis->high = -DBL_MAX;
    }
}

static void trim_axis_to_slab(trimmed_axis *axis, fh_dvec normal, double limit) {
    trim_axis_to_plane(axis, normal, limit);
    trim_axis_to_plane(axis, fh_negate(normal), limit);
}

static fh_dvec trimmed_end(const trimmed_axis *axis, fh_dvec end, double t) {
    const double kept = fh_clamp(t, axis->low, axis->high);
    return kept == t ? end : fh_advance(axis->base, axis->along, kept);
}

static bool cut_capsule_to_axis(fh_dcapsule *capsule, const trimmed_axis *axis) {
    if (axis->low > axis->high) {
        return false;
    }
    capsule->a = trimmed_end(axis, capsule->a, axis->at_a);
    capsule->b = trimmed_end(axis, capsule->b, axis->at_b);
    return true;
}

bool fh_trim_capsule(fh_dcapsule *capsule, double extent) {
    const double limit = TRIM_MARGIN * (extent + capsule->radius);
    trimmed_axis axis = whole_axis_of(capsule);
    trim_axis_to_slab(&axis, (fh_dvec){1.0, 0.0, 0.0}, limit);
    trim_axis_to_slab(&axis, (fh_dvec){0.0, 1.0, 0.0}, limit);
    trim_axis_to_slab(&axis, (fh_dvec){0.0, 0.0, 1.0}, limit);
    return cut_capsule_to_axis(capsule, &axis);
}

bool fh_trim_sweep(fh_sweep *sweep, double extent) {
    const double limit = TRIM_MARGIN * (extent + sweep->capsule.radius);
    const fh_dvec ahead = sweep->direction;
    const fh_dvec aside = fh_unit_or(fabs(ahead.x) > 0.5 ? (fh_dvec){ahead.y, -ahead.x, 0.0}
                                                         : (fh_dvec){0.0, ahead.z, -ahead.y},
                                     ahead);

    /* Cut off what passes by the shapes, what is past them already, and what does not get there. */
    trimmed_axis axis = whole_axis_of(&sweep->capsule);
    trim_axis_to_slab(&axis, aside, limit);
    trim_axis_to_slab(&axis, fh_cross(ahead, aside), limit);
    trim_axis_to_plane(&axis, ahead, limit);
    if (sweep->max_distance < (double)FLT_MAX) {
        trim_axis_to_plane(&axis, fh_negate(ahead), limit + sweep->max_distance);
    }

    /* A capsule that moves along its own axis meets nothing that its leading part does not. */
    if (fh_magnitude(fh_cross(axis.along, ahead)) <= 4.0 * DBL_EPSILON) {
        if (fh_dot(axis.along, ahead) > 0.0) {
            axis.low = fh_max(axis.low, axis.high - 4.0 * limit);
        } else {
            axis.high = fh_min(axis.high, axis.low + 4.0 * limit);
        }
    }
    const bool remains = cut_capsule_to_axis(&sweep->capsule, &axis);
    sweep->slop = fh_slop_of(&sweep->capsule);
    return remains;
}
