/* Slow, plain geometry in double precision, to judge the library by. It calls nothing in it. */
#ifndef TESTS_SUPPORT_ORACLE_H
#define TESTS_SUPPORT_ORACLE_H

#include "support/vec.h"

typedef struct dsegment {
    dvec a, b;
} dsegment;

typedef struct dtriangle {
    dvec a, b, c;
} dtriangle;

static inline dtriangle widen_triangle(fh_triangle triangle) {
    return (dtriangle){widen(triangle.a), widen(triangle.b), widen(triangle.c)};
}

static inline dsegment capsule_axis(fh_capsule capsule) {
    return (dsegment){widen(capsule.a), widen(capsule.b)};
}

static inline dsegment segment_moved(dsegment segment, dvec along, double amount) {
    return (dsegment){dmove(segment.a, along, amount), dmove(segment.b, along, amount)};
}

static inline dsegment point_segment(dvec point) {
    return (dsegment){point, point};
}

/* Edge 0 runs from a to b, edge 1 from b to c and edge 2 from c to a. */
static inline dsegment edge_of(dtriangle triangle, int edge) {
    const dvec corners[] = {triangle.a, triangle.b, triangle.c, triangle.a};
    return (dsegment){corners[edge], corners[edge + 1]};
}

/* As long as twice the area. */
dvec oracle_normal(dtriangle triangle);
bool oracle_has_area(dtriangle triangle);

/* Distances. Segments and triangles may have collapsed to lines or points. */
double oracle_point_segment(dvec point, dsegment segment);
double oracle_point_triangle(dvec point, dtriangle triangle);
double oracle_point_box(dvec point, fh_aabb box);
double oracle_segment_segment(dsegment first, dsegment second);
double oracle_segment_triangle(dsegment segment, dtriangle triangle);
double oracle_segment_box(dsegment segment, fh_aabb box);
double oracle_segment_dbox(dsegment segment, dbox box);
/* The least distance at any time of a straight move. */
double oracle_swept_segment_triangle(dsegment segment, dvec move, dtriangle triangle);

/* Whether the segment goes through the triangle, rather than missing it or lying in its plane. */
bool oracle_crosses(dsegment segment, dtriangle triangle);

/* Whether any of the triangle is in the box from low to high. */
bool oracle_triangle_in_box(dtriangle triangle, dvec low, dvec high);

#endif
