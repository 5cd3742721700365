/* Closing the cracks that rounding leaves between triangles that were meant to meet.
 *
 * A near miss is a triangle that a line passes by, within the rounding of the triangle's
 * coordinates. A line is in a crack if it has near misses on opposite sides that were meant to
 * meet, and stops at the later of the two. At a border all near misses are on one side, so the
 * border stays where it is.
 *
 * Ordinary queries only notice a near miss, in their exact tests. One that lies before their own
 * answer is rare, and then they ask fh_find_crack, which looks along the line again. */
#ifndef FH_GEOMETRY_CRACK_H
#define FH_GEOMETRY_CRACK_H

#include "geometry/triangle.h"

/* The widest crack that is closed all across, as a part of the largest coordinate beside it. */
#define FH_CRACK_OF_COORDINATE (4.0 * (double)FLT_EPSILON)

FH_INLINE double fh_crack_width_in(const fh_bounds *bounds) {
    return FH_CRACK_OF_COORDINATE * fh_bounds_magnitude(bounds);
}

typedef struct fh_near_miss {
    fh_triangle_hit nearest; /* the triangle's point that is nearest to the line */
    double slack;            /* a hit no further than this from there is on the same surface */
    double width;            /* of the cracks that are closed beside the triangle */
    uint32_t edges;          /* a mask of those that are near, each by the corner that starts it */
    uint32_t side;           /* of the line, as an eighth of the circle round it */
} fh_near_miss;

/* Is a triangle that the ray's line does not cross a near miss, at any distance? The width is the
 * greater of the triangle's own and the ray's crack_width. A triangle seen edge on never is. */
bool fh_is_near_miss(const fh_ray *line, const fh_dtriangle *triangle, fh_near_miss *miss);

/* The test of fh_ray_hits_triangle, for the ray's whole line. */
bool fh_line_crosses_triangle(const fh_ray *line, const fh_dtriangle *triangle);

/* A triangle beside a crack. */
typedef struct fh_crack_side {
    fh_dtriangle corners;
    const void *owner; /* in a world, its collider */
    uint32_t triangle;
    uint16_t material;
    uint16_t part; /* tells apart the triangles of a box, which have no index */
} fh_crack_side;

typedef struct fh_crack_search fh_crack_search;

/* Offers the search each triangle within `width` of the line, or within its own width. */
typedef void fh_crack_scene_function(const void *scene, fh_crack_search *search, double width);

typedef struct fh_crack_query {
    fh_ray line;  /* the crack is from min_distance to max_distance, which may be negative */
    double start; /* no near miss before this distance counts */
    fh_crack_scene_function *offer_triangles;
    const void *scene;
    bool (*owner_precedes)(const void *a, const void *b); /* needed if owners differ */
} fh_crack_query;

/* is_crossed comes from the test that the ordinary query made, in the space where it made it. */
void fh_offer_crack_side(fh_crack_search *search, const fh_crack_side *side, bool is_crossed,
                         double least_width);

typedef struct fh_crack {
    fh_crack_side side;
    fh_near_miss miss;
} fh_crack;

/* The distance from which to look for the next crack. It is greater, however small the slack. */
FH_INLINE double fh_distance_past_crack(const fh_crack *crack) {
    const double distance = crack->miss.nearest.distance;
    return distance + fh_max(crack->miss.slack, 4.0 * DBL_EPSILON * fabs(distance));
}

/* Finds the first crack that is not covered by a triangle that the line does cross. */
bool fh_find_crack(const fh_crack_query *query, fh_crack *crack);

/* The hit that a ray has on a crack. */
void fh_describe_crack(const fh_ray *ray, const fh_crack *crack, fh_dhit *hit);

/* A line straight down through a point, on which a distance is minus a height. Its range is the
 * heights that round to at most top, down to bottom. */
fh_ray fh_line_down_through(fh_dvec point, uint32_t up_axis, float top, float bottom);

#endif
