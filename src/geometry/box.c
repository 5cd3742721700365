/* What a solid box answers as a convex shape (see convex.h).
 *
 * For the distance, the box is measured from the segment's start, so that the segment is one vector
 * and rounding follows its length, not its distance from the origin. A point of the segment is
 * named by its parameter t, from 0 at the start to 1 at the end. */
#include "geometry/convex.h"

/* ---- Distance to a segment ---- */

/* Half the derivative, with respect to t, of the squared distance from the box. */
static double box_distance_slope(const fh_dbox *box, fh_dvec segment, double t) {
    const fh_dvec point = fh_scale(segment, t);
    return fh_dot(segment, fh_sub(point, fh_clamp_to_box(point, box)));
}

/* The point of the segment that is nearest to the box. The slope never falls, and is linear between
 * the parameters at which the segment crosses the plane of a face. So this narrows a bracket to the
 * linear piece on which the slope passes 0, and solves there. */
static fh_dvec segment_point_nearest_box(const fh_dbox *box, fh_dvec segment) {
    double bracket[2] = {0.0, 1.0};
    double slopes[2] = {box_distance_slope(box, segment, 0.0),
                        box_distance_slope(box, segment, 1.0)};
    if (slopes[0] >= 0.0 || slopes[1] <= 0.0) {
        return fh_scale(segment, slopes[0] >= 0.0 ? 0.0 : 1.0);
    }
    for (uint32_t face = 0; face < 6; face++) {
        const double run = fh_component(segment, face % 3);
        const double plane = fh_component(face < 3 ? box->min : box->max, face % 3);
        const double t = run == 0.0 ? 0.0 : plane / run;
        if (t > bracket[0] && t < bracket[1]) {
            const double slope = box_distance_slope(box, segment, t);
            bracket[slope >= 0.0] = t;
            slopes[slope >= 0.0] = slope;
        }
    }
    const double fraction = slopes[0] / (slopes[0] - slopes[1]);
    return fh_scale(segment, bracket[0] + (bracket[1] - bracket[0]) * fraction);
}

/* Measures how far the segment lies beyond the box along a unit axis and then against it, and keeps
 * in *best whichever separation is greater than that found so far. */
static void try_box_axis(const fh_dbox *box, fh_dvec segment, fh_dvec axis, fh_closest *best) {
    for (uint32_t side = 0; side < 2; side++) {
        const fh_dvec corner = {axis.x > 0.0 ? box->max.x : box->min.x,
                                axis.y > 0.0 ? box->max.y : box->min.y,
                                axis.z > 0.0 ? box->max.z : box->min.z};
        const double separation = fh_min(0.0, fh_dot(segment, axis)) - fh_dot(corner, axis);
        if (separation > best->distance) {
            best->distance = separation;
            best->normal = axis;
        }
        axis = fh_negate(axis);
    }
}

/* The minimum translation of a segment that penetrates the box. The translations that leave the two
 * in contact form a polyhedron, so the shortest that parts them is along the normal of one of its
 * faces: a normal of the box, or the cross product of the segment and an edge. A tie goes to +Y. */
static fh_closest box_penetration(const fh_dbox *box, fh_dvec segment) {
    const fh_dvec axes[3] = {{0.0, 1.0, 0.0}, {0.0, 0.0, 1.0}, {1.0, 0.0, 0.0}};
    fh_closest best = {.distance = -DBL_MAX};
    for (uint32_t i = 0; i < 3; i++) {
        try_box_axis(box, segment, axes[i], &best);
    }
    for (uint32_t i = 0; i < 3; i++) {
        try_box_axis(box, segment, fh_unit_or(fh_cross(segment, axes[i]), axes[i]), &best);
    }
    /* The contact is where the segment touches the box once it has moved out. */
    const fh_dvec translation = fh_scale(best.normal, -best.distance);
    const fh_dbox from_there = {fh_sub(box->min, translation), fh_sub(box->max, translation)};
    best.point = fh_add(translation, segment_point_nearest_box(&from_there, segment));
    return best;
}

fh_closest fh_box_distance(const void *shape, const fh_dvec *a, const fh_dvec *b) {
    const fh_dbox *given = shape;
    const fh_dbox box = {fh_sub(given->min, *a), fh_sub(given->max, *a)};
    const fh_dvec segment = fh_sub(*b, *a);
    const fh_dvec nearest = segment_point_nearest_box(&box, segment);
    const fh_dvec offset = fh_sub(nearest, fh_clamp_to_box(nearest, &box));
    const double distance = fh_length(offset);
    fh_closest closest = distance > FH_TOUCHING * fh_magnitude(segment)
                             ? (fh_closest){nearest, fh_scale(offset, 1.0 / distance), distance}
                             : box_penetration(&box, segment);
    closest.point = fh_clamp_to_box(fh_add(*a, closest.point), given);
    return closest;
}

/* ---- Interval on a line ---- */

/* Narrows the interval to the slab from low to high along an axis, on which the line's direction
 * has the component `run`. It divides, and does not multiply by an inverse, so that a line through
 * an edge enters one slab exactly as it leaves the other. */
FH_INLINE bool clip_to_box_slab(double low, double high, double run, fh_dvec axis,
                                fh_ray_interval *interval) {
    if (run == 0.0) {
        return low <= 0.0 && high >= 0.0;
    }
    const double enter = fh_min(low / run, high / run);
    if (enter > interval->enter) {
        interval->enter = enter;
        interval->normal = fh_scale(axis, run > 0.0 ? -1.0 : 1.0);
    }
    interval->exit = fh_min(interval->exit, fh_max(low / run, high / run));
    return interval->enter <= interval->exit;
}

/* Keeps one coordinate of a point on the face with this normal, whatever the rounding did. */
FH_INLINE double clamp_to_box_face(double coordinate, double normal, double low, double high) {
    return fh_clamp(coordinate, normal > 0.0 ? high : low, normal < 0.0 ? low : high);
}

bool fh_box_interval(const fh_dbox *box, fh_dvec origin, fh_dvec direction,
                     fh_ray_interval *interval) {
    FH_ASSERT(fh_magnitude(direction) != 0.0);
    const fh_dvec low = fh_sub(box->min, origin);
    const fh_dvec high = fh_sub(box->max, origin);
    *interval = (fh_ray_interval){.enter = -DBL_MAX, .exit = DBL_MAX};
    if (!clip_to_box_slab(low.y, high.y, direction.y, (fh_dvec){0.0, 1.0, 0.0}, interval) ||
        !clip_to_box_slab(low.z, high.z, direction.z, (fh_dvec){0.0, 0.0, 1.0}, interval) ||
        !clip_to_box_slab(low.x, high.x, direction.x, (fh_dvec){1.0, 0.0, 0.0}, interval)) {
        return false;
    }
    const fh_dvec point = fh_advance(origin, direction, interval->enter);
    const fh_dvec *normal = &interval->normal;
    interval->point = (fh_dvec){clamp_to_box_face(point.x, normal->x, box->min.x, box->max.x),
                                clamp_to_box_face(point.y, normal->y, box->min.y, box->max.y),
                                clamp_to_box_face(point.z, normal->z, box->min.z, box->max.z)};
    return true;
}

/* ---- Face at a contact ---- */

fh_dvec fh_box_face(const fh_transform *transform, fh_dvec normal) {
    const fh_dvec axis = transform->axes[fh_longest_axis(fh_direction_to_local(transform, normal))];
    return fh_dot(axis, normal) < 0.0 ? fh_negate(axis) : axis;
}
