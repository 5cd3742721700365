/* The nearest point: branch and bound on the squared distance to each box. */
#include "mesh/kernels.h"
#include "mesh/search.h"

/* A gap along an axis counts as at most this, so that the sum of three squares is a float. */
#define LONGEST_GAP 1e18f

typedef struct closest_search {
    fh_box around; /* the point */
    fh_box box;    /* all that is within limit of it */
    fh_dvec point;
    double limit;
    float squared_limit;
    fh_best best;
} closest_search;

static void set_limit(closest_search *s, double limit) {
    s->limit = limit;
    s->box = fh_box_around(s->point, s->point, limit * (1.0 + (double)FH_CULL_ERROR));
    s->squared_limit =
        fh_float_above(limit * limit * (1.0 + (double)FH_CULL_ERROR) + (double)FH_CULL_TINY);
}

static inline uint32_t lanes_in_reach(const void *query, const fh_node *node, float *distances) {
    const closest_search *s = query;
    fh_f8 squared = fh_f8_splat(0.0f);
    for (uint32_t axis = 0; axis < 3; axis++) {
        const fh_f8 before =
            fh_f8_sub(fh_f8_load(node->sides[0][axis]), fh_f8_splat(s->around.max[axis]));
        const fh_f8 after =
            fh_f8_sub(fh_f8_splat(s->around.min[axis]), fh_f8_load(node->sides[1][axis]));
        const fh_f8 outside = fh_f8_max(fh_f8_max(before, after), fh_f8_splat(0.0f));
        const fh_f8 gap = fh_f8_min(outside, fh_f8_splat(LONGEST_GAP));
        squared = fh_f8_mul_add(gap, gap, squared);
    }
    fh_f8_store(distances, squared);
    const uint32_t used =
        fh_f8_less_equal(fh_f8_load(node->sides[0][0]), fh_f8_load(node->sides[1][0]));
    return used & fh_f8_less_equal(squared, fh_f8_splat(s->squared_limit));
}

static inline bool visit(void *query, const fh_couple *couple) {
    closest_search *s = query;
    for (uint32_t halves = fh_halves_near_box(couple, &s->box); halves != 0; halves &= halves - 1) {
        const fh_pair *pair = fh_pair_of_bit(couple, fh_lowest_bit(halves));
        const uint32_t half = fh_half_of_bit(fh_lowest_bit(halves));
        const fh_face face = fh_pair_face(pair, half);
        const fh_gap gap = FH_KERNEL(fh_triangle_gap)(&face.corners, &s->point, &s->point);
        const double distance = fh_max(gap.distance, 0.0);
        if (distance <= s->limit) {
            fh_start_hit(fh_next_hit(&s->best), gap.point, gap.normal, distance);
            if (fh_offer_hit(&s->best, pair, half, 1.0)) {
                set_limit(s, fh_min(fh_tie_limit(distance), s->limit));
            }
        }
    }
    return true;
}

bool FH_KERNEL(fh_mesh_find_closest)(const fh_mesh *mesh, fh_dvec point, double max_distance,
                                     fh_dhit *hit) {
    closest_search s = {
        .around = fh_box_around(point, point, 0.0), .point = point, .best = {.hit = hit}};
    set_limit(&s, max_distance);
    fh_search_from((fh_descent){.mesh = mesh,
                                .query = &s,
                                .test = lanes_in_reach,
                                .visit = visit,
                                .by_distance = true,
                                .limit = &s.squared_limit},
                   point);
    return fh_finish_best(&s.best);
}
