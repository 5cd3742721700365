/* Rays. Floats shear the corners as geometry/ray.h does, and bound the distance to each triangle
 * that the ray may cross. The exact test is put off for as long as it can be: it is slow, and a
 * nearer triangle often makes it needless. */
#include "geometry/bvh_node.h"
#include "mesh/kernels.h"
#include "mesh/rough_weights.h"
#include "mesh/traverse.h"

/* The pair is a copy, since a grid's do not last. */
typedef struct candidate {
    fh_quad quad;
    uint32_t half;
} candidate;

typedef struct ray_search {
    fh_slabs slabs;
    const fh_ray *ray;
    const uint8_t *axes; /* the last is the one that the ray runs most along: its depth */
    double origin[4], direction[4];
    float rounded_origin[4];
    float per_depth[4]; /* the direction's parts, and then its length */
    float min_distance;
    float blur;       /* of a sheared corner */
    bool surely_hits; /* something, though it may be untested */
    bool has_untested, has_best;
    candidate untested, best;
    float untested_from; /* the least that its distance can be */
    double rank;         /* the distance by which the best is compared */
    fh_triangle_hit crossing;
} ray_search;

FH_INLINE void aim(ray_search *s, const fh_mesh *mesh, const fh_ray *ray) {
    const double span = fh_greatest_extent(&mesh->bounds, ray->origin);
    fh_set_slabs(&s->slabs, ray->origin, fh_d4_splat(0.0), ray->direction, ray->length, span);
    fh_limit_slabs(&s->slabs, ray->max_distance);
    const fh_d4 origin = fh_axes_of(ray->origin);
    const fh_d4 direction = fh_d4_set(ray->direction.x, fh_read_alone(ray->direction.y),
                                      ray->direction.z, fh_read_alone(ray->length));
    s->ray = ray;
    s->axes = fh_permutation_for(ray->direction);
    fh_d4_store(s->origin, origin);
    fh_d4_store(s->direction, direction);
    fh_store_within(s->rounded_origin, origin, FLT_MAX);
    const fh_d4 depth = fh_d4_splat(fh_component(ray->direction, s->axes[2]));
    fh_d4_store_floats(s->per_depth, fh_d4_div(direction, depth));
    s->min_distance = (float)fh_min(ray->min_distance, FLT_MAX);
    s->blur = fh_float_above((double)FH_CULL_ERROR * (span + 0.25 * fh_magnitude(ray->origin)));
    s->surely_hits = s->has_untested = s->has_best = false;
}

FH_INLINE fh_dvec turned_corner(const ray_search *s, uint32_t letter) {
    const fh_quad *quad = &s->untested.quad;
    const uint32_t corner = fh_corner_of(quad, s->untested.half, letter);
    return (fh_dvec){quad->corners[s->axes[0]][corner], quad->corners[s->axes[1]][corner],
                     quad->corners[s->axes[2]][corner]};
}

FH_INLINE uint32_t index_of(const candidate *c) {
    return c->quad.infos[c->half].triangle;
}

FH_INLINE double rank_of(const fh_ray *ray, double distance) {
    return ray->scale > 0.0 ? (double)fh_narrow(ray->scale * distance) : distance;
}

static FH_NOINLINE void test_exactly(ray_search *s) {
    const fh_ray *ray = s->ray;
    const fh_permuted_ray turned = {fh_permute(s->origin, s->axes),
                                    fh_permute(s->direction, s->axes), ray->length};
    const fh_dtriangle corners = {turned_corner(s, 0), turned_corner(s, 1), turned_corner(s, 2)};
    fh_triangle_hit crossing;
    if (!fh_permuted_ray_hits(&turned, corners, &crossing) ||
        crossing.distance < ray->min_distance || crossing.distance > ray->max_distance) {
        return;
    }
    const double rank = rank_of(ray, crossing.distance);
    if (!s->has_best || rank < s->rank ||
        (rank == s->rank && index_of(&s->untested) < index_of(&s->best))) {
        s->rank = rank;
        s->crossing = crossing;
        s->best = s->untested;
        s->surely_hits = s->has_best = true;
        fh_limit_slabs(&s->slabs, fh_tie_limit(crossing.distance));
    }
}

/* A NaN is in reach. */
FH_INLINE void test_if_in_reach(ray_search *s) {
    if (s->has_untested && !(s->untested_from > s->slabs.limit)) {
        test_exactly(s);
    }
}

/* Where the ray crosses each half, if it does. From an origin so far away that floats overflow, the
 * bounds are NaN, which is neither culled nor sure. */
typedef struct bounds {
    fh_f8 from, to;
} bounds;

/* A barycentric is off by at most 4 errors of a weight over the weights' total, and by 6 if that
 * total is itself lost in the error. The blur covers every rounding of a depth or a limit. */
FH_INLINE bounds bound_distances(const ray_search *s, const fh_rough_weights *w, fh_f8 depth) {
    const fh_f8 total = fh_f8_add(fh_f8_add(w->opposite, w->next), w->own);
    const fh_f8 per_total = fh_f8_div(fh_f8_splat(s->per_depth[3]),
                                      fh_f8_if_less(fh_f8_abs(total), w->error, w->error, total));
    const fh_f8 to_next = fh_f8_sub(fh_f8_next(depth), depth);
    const fh_f8 to_opposite = fh_f8_sub(fh_f8_opposite(depth), depth);
    const fh_f8 range = fh_f8_add(fh_f8_abs(to_next), fh_f8_abs(to_opposite));
    const fh_f8 doubt = fh_f8_abs(fh_f8_mul(fh_f8_mul(w->error, fh_f8_splat(7.0f)), per_total));
    const fh_f8 spread = fh_f8_mul_add(doubt, range, fh_f8_splat(16.0f * s->blur));
    fh_f8 middle = fh_f8_mul(depth, fh_f8_splat(s->per_depth[3]));
    middle = fh_f8_mul_add(fh_f8_mul(w->next, per_total), to_next, middle);
    middle = fh_f8_mul_add(fh_f8_mul(w->opposite, per_total), to_opposite, middle);
    return (bounds){fh_f8_sub(middle, spread), fh_f8_add(middle, spread)};
}

/* Each half within reach becomes the untested one in turn. One that the ray crosses well inside its
 * edges and its range would pass the exact test, and so limits the search without it. */
FH_INLINE bool take_halves(ray_search *s, const fh_quad_packet *couple, uint32_t halves,
                           uint32_t inside, bounds distances) {
    const fh_f8 least = fh_f8_splat(s->min_distance);
    const fh_f8 limit = fh_f8_splat(s->slabs.limit);
    const uint32_t sure =
        inside & fh_f8_less(least, distances.from) & fh_f8_less(distances.to, limit);
    float from[8];
    float to[8];
    fh_f8_store(from, distances.from);
    fh_f8_store(to, distances.to);
    halves &= ~(fh_f8_less(distances.to, least) | fh_f8_less(limit, distances.from));
    for (; halves != 0; halves &= halves - 1) {
        const uint32_t bit = fh_lowest_bit(halves);
        if ((sure >> bit & 1u) != 0 && to[bit] < s->slabs.limit) {
            s->slabs.limit = to[bit];
            s->surely_hits = true;
        }
        test_if_in_reach(s);
        s->untested.quad = *fh_quad_of_bit(couple, bit);
        s->untested.half = fh_half_of_bit(bit);
        s->untested_from = from[bit];
        s->has_untested = true;
    }
    return !(s->ray->any && s->surely_hits);
}

FH_INLINE fh_f8 from_origin(const ray_search *s, const fh_quad_packet *couple, uint32_t axis) {
    return fh_f8_sub(fh_couple_axis(couple, axis), fh_f8_splat(s->rounded_origin[axis]));
}

FH_INLINE fh_f8 sheared(const ray_search *s, const fh_quad_packet *couple, uint32_t axis,
                        fh_f8 depth) {
    return fh_f8_mul_sub(depth, fh_f8_splat(s->per_depth[axis]), from_origin(s, couple, axis));
}

FH_INLINE bool visit(void *query, const fh_quad_packet *couple) {
    ray_search *s = query;
    const fh_f8 depth = from_origin(s, couple, s->axes[2]);
    const fh_rough_weights w = fh_weigh_halves(sheared(s, couple, s->axes[0], depth),
                                               sheared(s, couple, s->axes[1], depth), s->blur);
    const uint32_t halves = couple->halves & ~fh_surely_outside(&w);
    return halves == 0 ||
           take_halves(s, couple, halves, fh_surely_inside(&w), bound_distances(s, &w, depth));
}

FH_INLINE bool describe_best(const ray_search *s, fh_dhit *hit) {
    if (s->has_best && hit != NULL) {
        const fh_face face = fh_quad_face(&s->best.quad, s->best.half);
        fh_describe_ray_hit(s->ray, &face.corners, s->crossing, hit);
        hit->triangle = face.triangle;
        hit->material = face.material;
    }
    return s->has_best;
}

bool FH_KERNEL(fh_mesh_cast_ray)(const fh_mesh *mesh, const fh_ray *ray, fh_dhit *hit) {
    ray_search s;
    aim(&s, mesh, ray);
    fh_descent d = {.mesh = mesh,
                    .query = &s,
                    .test = fh_node_in_slabs,
                    .visit = visit,
                    .limit = &s.slabs.limit};
    if (ray->any && mesh->kind == FH_MESH_SOUP) { /* the order costs a soup more than it saves */
        fh_descend_soup(d);
    } else {
        d.by_distance = true;
        fh_search_from(d, ray->origin);
    }
    if (hit == NULL && s.surely_hits) {
        return true;
    }
    test_if_in_reach(&s);
    return describe_best(&s, hit);
}
