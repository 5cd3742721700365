/* The gap between a segment and a solid box. The box is measured from the segment's start, so that
 * rounding follows the segment's length and not its distance from the origin. */
#include "geometry/convex.h"

/* Half the derivative of the squared distance from the box, at a place along the segment. */
static double slope_at(const fh_dbox *box, fh_dvec segment, double place) {
    const fh_dvec point = fh_scale(segment, place);
    return fh_dot(segment, fh_sub(point, fh_clamp_to_box(point, box)));
}

/* The segment's point nearest the box. The slope only rises, and is straight between the places
 * where the segment crosses the plane of a face: find the piece on which it passes 0. */
static fh_dvec nearest_on_segment(const fh_dbox *box, fh_dvec segment) {
    double places[2] = {0.0, 1.0};
    double slopes[2] = {slope_at(box, segment, 0.0), slope_at(box, segment, 1.0)};
    if (slopes[0] >= 0.0 || slopes[1] <= 0.0) {
        return fh_scale(segment, slopes[0] >= 0.0 ? 0.0 : 1.0);
    }
    for (uint32_t face = 0; face < 6; face++) {
        const double run = fh_component(segment, face % 3);
        const double side = fh_component(face < 3 ? box->min : box->max, face % 3);
        const double place = run == 0.0 ? 0.0 : side / run;
        if (place > places[0] && place < places[1]) {
            const double slope = slope_at(box, segment, place);
            places[slope >= 0.0] = place;
            slopes[slope >= 0.0] = slope;
        }
    }
    const double share = slopes[0] / (slopes[0] - slopes[1]);
    return fh_scale(segment, places[0] + (places[1] - places[0]) * share);
}

/* How far the segment lies beyond the box along a unit direction. */
static double separation(const fh_dbox *box, fh_dvec segment, fh_dvec direction) {
    const fh_dvec corner = {direction.x > 0.0 ? box->max.x : box->min.x,
                            direction.y > 0.0 ? box->max.y : box->min.y,
                            direction.z > 0.0 ? box->max.z : box->min.z};
    return fh_min(0.0, fh_dot(segment, direction)) - fh_dot(corner, direction);
}

static void try_both_ways(const fh_dbox *box, fh_dvec segment, fh_dvec way, fh_closest *best) {
    for (uint32_t side = 0; side < 2; side++) {
        const double distance = separation(box, segment, way);
        if (distance > best->distance) {
            best->distance = distance;
            best->normal = way;
        }
        way = fh_negate(way);
    }
}

/* For a segment that enters the box. The moves that leave the two in contact form a polyhedron, so
 * the shortest way out is along the normal of one of its faces: the box's own, or one across the
 * segment and an edge. A tie goes to +Y. */
static fh_closest sunken_gap(const fh_dbox *box, fh_dvec segment) {
    const fh_dvec axes[3] = {{0.0, 1.0, 0.0}, {0.0, 0.0, 1.0}, {1.0, 0.0, 0.0}};
    fh_closest best = {.distance = -DBL_MAX};
    for (uint32_t i = 0; i < 3; i++) {
        try_both_ways(box, segment, axes[i], &best);
    }
    for (uint32_t i = 0; i < 3; i++) {
        try_both_ways(box, segment, fh_unit_or(fh_cross(segment, axes[i]), axes[i]), &best);
    }
    /* The contact is where the segment touches the box once it has moved out. */
    const fh_dvec move = fh_scale(best.normal, -best.distance);
    const fh_dbox from_there = {fh_sub(box->min, move), fh_sub(box->max, move)};
    best.point = fh_add(move, nearest_on_segment(&from_there, segment));
    return best;
}

fh_closest fh_box_distance(const void *shape, const fh_dvec *a, const fh_dvec *b) {
    const fh_dbox *given = shape;
    const fh_dbox box = {fh_sub(given->min, *a), fh_sub(given->max, *a)};
    const fh_dvec segment = fh_sub(*b, *a);
    const fh_dvec nearest = nearest_on_segment(&box, segment);
    const fh_dvec offset = fh_sub(nearest, fh_clamp_to_box(nearest, &box));
    const double distance = fh_length(offset);
    fh_closest gap = distance > FH_TOUCHING * fh_magnitude(segment)
                         ? (fh_closest){nearest, fh_scale(offset, 1.0 / distance), distance}
                         : sunken_gap(&box, segment);
    gap.point = fh_clamp_to_box(fh_add(*a, gap.point), given);
    return gap;
}
