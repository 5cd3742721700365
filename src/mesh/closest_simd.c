/* The nearest point: branch and bound on the squared distance to each box. */
#include "geometry/bvh_node.h"
#include "mesh/kernels.h"
#include "mesh/traverse.h"

typedef struct closest_search {
    fh_zone zone; /* first, for fh_lanes_in_zone */
    fh_dvec point;
    double limit;
    fh_best best;
} closest_search;

static void set_limit(closest_search *s, double limit) {
    s->limit = limit;
    fh_set_zone(&s->zone, fh_axes_of(s->point), fh_axes_of(s->point), limit);
}

static inline bool visit(void *query, const fh_quad_packet *couple) {
    closest_search *s = query;
    for (uint32_t halves = fh_halves_in_zone(couple, &s->zone); halves != 0; halves &= halves - 1) {
        const fh_quad *quad = fh_quad_of_bit(couple, fh_lowest_bit(halves));
        const uint32_t half = fh_half_of_bit(fh_lowest_bit(halves));
        const fh_face face = fh_quad_face(quad, half);
        const fh_closest gap = FH_KERNEL(fh_triangle_distance)(&face.corners, &s->point, &s->point);
        const double distance = fh_max(gap.distance, 0.0);
        if (distance <= s->limit) {
            fh_start_hit(fh_next_hit(&s->best), gap.point, gap.normal, distance);
            if (fh_offer_hit(&s->best, quad, half, 1.0)) {
                set_limit(s, fh_min(fh_tie_limit(distance), s->limit));
            }
        }
    }
    return true;
}

bool FH_KERNEL(fh_mesh_find_closest)(const fh_mesh *mesh, fh_dvec point, double max_distance,
                                     fh_dhit *hit) {
    closest_search s;
    s.point = point;
    s.best.hit = hit;
    s.best.found = false;
    /* Any triangle is this near, and a larger limit would blur which boxes are nearest. */
    set_limit(&s, fh_min(max_distance, 2.0 * fh_greatest_extent(&mesh->bounds, point)));
    fh_search_from((fh_descent){.mesh = mesh,
                                .query = &s,
                                .test = fh_lanes_in_zone,
                                .visit = visit,
                                .by_distance = true,
                                .limit = &s.zone.squared_radius},
                   point);
    return fh_finish_best(&s.best);
}
