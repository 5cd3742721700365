#include "support/oracle.h"

static double clamp(double value, double low, double high) {
    return value < low ? low : value > high ? high : value;
}

dvec oracle_normal(dtriangle triangle) {
    return dcross(dsub(triangle.b, triangle.a), dsub(triangle.c, triangle.a));
}

bool oracle_has_area(dtriangle triangle) {
    return dlargest(oracle_normal(triangle)) > 0;
}

/* Whether the point is in the prism that stands on the triangle. */
static bool is_over(dvec point, dtriangle triangle, dvec normal) {
    for (int i = 0; i < 3; i++) {
        const dsegment edge = edge_of(triangle, i);
        if (ddot(dcross(dsub(edge.b, edge.a), dsub(point, edge.a)), normal) < 0) {
            return false;
        }
    }
    return dlargest(normal) > 0;
}

double oracle_point_segment(dvec point, dsegment segment) {
    const dvec along = dsub(segment.b, segment.a);
    const dvec offset = dsub(point, segment.a);
    const double squared = ddot(along, along);
    const double share = squared > 0 ? clamp(ddot(offset, along) / squared, 0, 1) : 0;
    return dlength(dmove(offset, along, -share));
}

double oracle_point_triangle(dvec point, dtriangle triangle) {
    double least = INFINITY;
    for (int i = 0; i < 3; i++) {
        least = fmin(least, oracle_point_segment(point, edge_of(triangle, i)));
    }
    const dvec normal = oracle_normal(triangle);
    if (is_over(point, triangle, normal)) {
        least = fmin(least, fabs(ddot(dsub(point, triangle.a), dunit(normal))));
    }
    return least;
}

static double point_dbox(dvec point, dbox box) {
    return ddistance(point, dlower(dupper(point, box.low), box.high));
}

double oracle_point_box(dvec point, fh_aabb box) {
    return point_dbox(point, (dbox){widen(box.min), widen(box.max)});
}

double oracle_segment_segment(dsegment first, dsegment second) {
    double least =
        fmin(oracle_point_segment(first.a, second), oracle_point_segment(first.b, second));
    least = fmin(least, oracle_point_segment(second.a, first));
    least = fmin(least, oracle_point_segment(second.b, first));

    /* Otherwise the nearest points are where the common perpendicular meets both. */
    const dvec along = dsub(first.b, first.a);
    const dvec other = dsub(second.b, second.a);
    const dvec across = dcross(along, other);
    const double squared = ddot(across, across);
    if (squared > 0) {
        const double share = ddot(dcross(dsub(second.a, first.a), other), across) / squared;
        least =
            fmin(least, oracle_point_segment(dmove(first.a, along, clamp(share, 0, 1)), second));
    }
    return least;
}

/* Where the segment goes from one side of the triangle's plane to the other. */
static bool meets_plane(dsegment segment, dtriangle triangle, dvec *point) {
    const dvec normal = oracle_normal(triangle);
    const double start = ddot(dsub(segment.a, triangle.a), normal);
    const double end = ddot(dsub(segment.b, triangle.a), normal);
    if (start == end || (start > 0 && end > 0) || (start < 0 && end < 0)) {
        return false;
    }
    *point = dmove(segment.a, dsub(segment.b, segment.a), start / (start - end));
    return true;
}

bool oracle_crosses(dsegment segment, dtriangle triangle) {
    dvec point;
    return meets_plane(segment, triangle, &point) &&
           is_over(point, triangle, oracle_normal(triangle));
}

double oracle_segment_triangle(dsegment segment, dtriangle triangle) {
    if (oracle_crosses(segment, triangle)) {
        return 0;
    }
    double least = fmin(oracle_point_triangle(segment.a, triangle),
                        oracle_point_triangle(segment.b, triangle));
    for (int i = 0; i < 3; i++) {
        least = fmin(least, oracle_segment_segment(segment, edge_of(triangle, i)));
    }
    return least;
}

/* The distance to a convex solid is convex along a line, so a ternary search finds its least. */
double oracle_segment_dbox(dsegment segment, dbox box) {
    enum { STEPS_TO_FULL_PRECISION = 90 };
    const dvec along = dsub(segment.b, segment.a);
    double low = 0;
    double high = 1;
    for (int i = 0; i < STEPS_TO_FULL_PRECISION; i++) {
        const double third = (high - low) / 3;
        if (point_dbox(dmove(segment.a, along, low + third), box) <
            point_dbox(dmove(segment.a, along, high - third), box)) {
            high -= third;
        } else {
            low += third;
        }
    }
    return point_dbox(dmove(segment.a, along, low), box);
}

double oracle_segment_box(dsegment segment, fh_aabb box) {
    return oracle_segment_dbox(segment, (dbox){widen(box.min), widen(box.max)});
}

static double triangle_triangle(dtriangle first, dtriangle second) {
    double least = INFINITY;
    for (int i = 0; i < 3; i++) {
        least = fmin(least, oracle_segment_triangle(edge_of(first, i), second));
        least = fmin(least, oracle_segment_triangle(edge_of(second, i), first));
    }
    return least;
}

/* A moving segment covers a parallelogram. */
double oracle_swept_segment_triangle(dsegment segment, dvec move, dtriangle triangle) {
    const dsegment end = segment_moved(segment, move, 1);
    return fmin(triangle_triangle((dtriangle){segment.a, segment.b, end.b}, triangle),
                triangle_triangle((dtriangle){segment.a, end.b, end.a}, triangle));
}

/* Each of six cuts adds one corner to a convex polygon; the rest is room for rounding. */
typedef struct polygon {
    dvec corners[24];
    int count;
} polygon;

/* Keeps the part where dot(point, outward) <= limit. */
static polygon cut(const polygon *whole, dvec outward, double limit) {
    polygon kept = {.count = 0};
    for (int i = 0; i < whole->count; i++) {
        const dvec from = whole->corners[i];
        const dvec to = whole->corners[(i + 1) % whole->count];
        const double from_over = ddot(from, outward) - limit;
        const double to_over = ddot(to, outward) - limit;
        if (from_over <= 0) {
            kept.corners[kept.count++] = from;
        }
        if ((from_over < 0 && to_over > 0) || (from_over > 0 && to_over < 0)) {
            kept.corners[kept.count++] =
                dmove(from, dsub(to, from), from_over / (from_over - to_over));
        }
    }
    return kept;
}

bool oracle_triangle_in_box(dtriangle triangle, dvec low, dvec high) {
    polygon left = {{triangle.a, triangle.b, triangle.c}, 3};
    for (int i = 0; i < 3; i++) {
        left = cut(&left, daxis(i), ddot(high, daxis(i)));
        left = cut(&left, dscale(daxis(i), -1), -ddot(low, daxis(i)));
    }
    return left.count > 0;
}
