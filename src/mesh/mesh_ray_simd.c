/* A ray against a mesh.
 *
 * The exact test is the watertight one of geometry/triangle.h (Woop, Benthin and Wald, Watertight
 * Ray/Triangle Intersection, 2013). It shears the corners so that the ray becomes an axis; a
 * corner's depth is its coordinate along the axis that the ray runs most along.
 *
 * That test is slow, so a floating-point filter goes first. It makes the same shear in floats, on
 * four triangles at once, with error bounds. It finds a triangle certainly missed, certainly hit or
 * uncertain, and bounds the distance of the hit. A triangle that is not missed becomes the pending
 * one, and its exact test is put off until another replaces it. By then a nearer triangle,
 * certainly hit, has often made the test needless.
 *
 * A ray that is selective, because it wants every hit or only fronts, has no use for a certain hit.
 * Each triangle that it does not certainly miss gets the exact test. */
#include "geometry/crack.h"
#include "geometry/triangle.h"
#include "mesh/mesh.h"
#include "mesh/traverse.h"

/* The filter counts a crack's width as error, and so leaves every near miss to the exact test. The
 * shear lengthens the width by at most the direction's length over its depth. An edge function is
 * that distance times an edge, which is at most sqrt(8) times the largest sheared coordinate. The
 * filter allows 4 times that coordinate for each unit of error, so this part is enough. */
#define ERROR_OF_CRACK 0.72f

/* A copy of a triangle, since a grid's quads do not last. */
typedef struct ray_candidate {
    float vertices[3][4]; /* by axis: a, b, c and a spare */
    fh_triangle_info info;
} ray_candidate;

typedef struct ray_query {
    fh_slabs slabs; /* its limit shrinks as hits are found */
    const fh_ray *ray;
    const uint8_t *axes; /* the permutation: the last is the axis of depth */
    double origin[4], direction[4];

    /* For the filter. */
    float rounded_origin[4];
    float per_depth[4]; /* the direction's components, then its length, over its depth */
    float min_distance;
    float corner_error; /* bounds the error of a sheared corner */
    bool is_yes_or_no;  /* no hit is to be described, so a certain one ends the query */

    /* For a selective ray. */
    const fh_mesh *mesh;        /* NULL for any other */
    fh_face_hit_visitor *visit; /* NULL if the first hit is wanted */
    void *context;

    bool hit_is_certain; /* the ray hits something, which may not have had the exact test */
    bool has_pending, has_best;
    ray_candidate pending, best;
    float pending_distance; /* the least that it can be */
    double best_distance;   /* as the caller will see it, which decides ties */
    fh_triangle_hit best_hit;
    double past_near_miss; /* a hit further than this may have been reached through a crack */
} ray_query;

/* The error of a sheared corner is that of two axes. Along each it grows with the distance from the
 * origin to the far side of the mesh, and with the rounding of the origin itself. */
FH_INLINE float bound_corner_error(const fh_bounds *bounds, fh_f4 origin) {
    /* Two copies, since loads that overlap in one copy would wait for all earlier work. */
    float first[4];
    float last[4];
    memcpy(first, bounds, sizeof first);
    memcpy(last, (const char *)(bounds + 1) - sizeof last, sizeof last);
    const fh_f4 min = fh_f4_load_picked(first, 0xa4u); /* x, y, z, and z again as in the origin */
    const fh_f4 max = fh_f4_load_picked(last, 0xf9u);
    const fh_f4 extent = fh_f4_max(fh_f4_sub(max, origin), fh_f4_sub(origin, min));
    const float with_rounding = 1.0f + 0x1p-16f;
    fh_f4 error = fh_f4_add(fh_f4_mul(extent, fh_f4_splat(with_rounding * FH_CULL_ERROR)),
                            fh_f4_mul(fh_f4_abs(origin), fh_f4_splat(with_rounding * FLT_EPSILON)));
    error = fh_f4_max(error, fh_f4_splat(FH_CULL_TINY));
    error = fh_f4_max(error, fh_f4_opposite(error));
    return fh_f4_first(fh_f4_max(error, fh_f4_swap(error)));
}

FH_INLINE void start_ray_query(ray_query *query, const fh_mesh *mesh, const fh_ray *ray) {
    const double crack_width = fh_max(ray->crack_width, mesh->crack_width);
    fh_set_slabs(&query->slabs, ray->origin, fh_d4_splat(crack_width), ray->direction, ray->length,
                 fh_magnitude(ray->origin) + (double)FH_MAX_COORDINATE);
    fh_limit_slabs(&query->slabs, ray->max_distance);

    const fh_d4 origin = fh_axes_of(ray->origin);
    const fh_d4 direction = fh_d4_set(ray->direction.x, fh_read_alone(ray->direction.y),
                                      ray->direction.z, fh_read_alone(ray->length));
    query->ray = ray;
    query->mesh = NULL;
    query->axes = fh_permutation_for(ray->direction);
    fh_d4_store(query->origin, origin);
    fh_d4_store(query->direction, direction);

    fh_store_within(query->rounded_origin, origin, FLT_MAX);
    const fh_d4 depth = fh_d4_splat(query->direction[query->axes[2]]);
    fh_d4_store_floats(query->per_depth, fh_d4_div(direction, depth));
    query->min_distance = (float)fh_min(ray->min_distance, FLT_MAX);
    const float sheared_width =
        (float)fh_min(crack_width, 0.5 * (double)FLT_MAX) * fabsf(query->per_depth[3]);
    query->corner_error = bound_corner_error(&mesh->bounds, fh_f4_load(query->rounded_origin)) +
                          ERROR_OF_CRACK * sheared_width;
    query->past_near_miss = DBL_MAX;
    query->hit_is_certain = query->has_pending = query->has_best = false;
}

/* ---- The exact test ---- */

FH_INLINE void set_ray_candidate(ray_candidate *candidate, const fh_quad *quad, uint32_t which) {
    const fh_triangle_info info = quad->infos[which];
    for (uint32_t axis = 0; axis < 3; axis++) {
        fh_f4_store(candidate->vertices[axis],
                    fh_f4_load_picked(quad->corners[axis], info.attributes >> FH_ORDER_SHIFT));
    }
    candidate->info = info;
}

FH_INLINE fh_dtriangle permuted_ray_candidate(const ray_candidate *candidate, const uint8_t *axes) {
    const float *x = candidate->vertices[axes[0]];
    const float *y = candidate->vertices[axes[1]];
    const float *z = candidate->vertices[axes[2]];
    return (fh_dtriangle){{x[0], y[0], z[0]}, {x[1], y[1], z[1]}, {x[2], y[2], z[2]}};
}

FH_INLINE fh_face ray_candidate_face(const ray_candidate *candidate) {
    static const uint8_t axes[3] = {0, 1, 2};
    return (fh_face){permuted_ray_candidate(candidate, axes), candidate->info.triangle,
                     (uint16_t)candidate->info.attributes};
}

/* Whether a selective ray goes on past its hit on the pending triangle: because that is on its
 * back, or has been handed to the visitor. */
static FH_NOINLINE bool ray_passes_pending(const ray_query *query, fh_triangle_hit found) {
    const fh_face face = ray_candidate_face(&query->pending);
    const fh_dtriangle front = fh_front_of_face(query->mesh, &face);
    if (query->ray->front_only && !(fh_dot(fh_area_normal(&front), query->ray->direction) < 0.0)) {
        return true;
    }
    if (query->visit != NULL) {
        fh_dhit hit;
        fh_describe_ray_hit(query->ray, &face.corners, found, &hit);
        hit.triangle = face.triangle;
        hit.material = face.material;
        query->visit(query->context, &face, &hit);
    }
    return query->visit != NULL;
}

static FH_NOINLINE void note_pending_near_miss(ray_query *query) {
    const fh_face face = ray_candidate_face(&query->pending);
    fh_near_miss miss;
    if (fh_is_near_miss(query->ray, &face.corners, &miss)) {
        query->past_near_miss = fh_min(query->past_near_miss, miss.nearest.distance + miss.slack);
    }
}

FH_INLINE void report_near_miss(const ray_query *query) {
    if (FH_UNLIKELY(query->past_near_miss < DBL_MAX) && query->ray->has_near_miss != NULL &&
        (!query->has_best || query->past_near_miss < query->best_hit.distance)) {
        *query->ray->has_near_miss = true;
    }
}

/* Makes the pending triangle the best if the ray hits it first. The lower index breaks a tie. */
static FH_NOINLINE void test_pending_exactly(ray_query *query) {
    const fh_ray *ray = query->ray;
    const fh_permuted_ray permuted = {fh_permute(query->origin, query->axes),
                                      fh_permute(query->direction, query->axes), ray->length};
    const fh_dtriangle triangle = permuted_ray_candidate(&query->pending, query->axes);
    fh_triangle_hit hit;
    if (!fh_permuted_ray_hits(&permuted, triangle, &hit)) {
        note_pending_near_miss(query);
        return;
    }
    if (hit.distance < ray->min_distance || hit.distance > ray->max_distance) {
        return;
    }
    if (FH_UNLIKELY(query->mesh != NULL) && ray_passes_pending(query, hit)) {
        return;
    }
    const double distance =
        ray->scale > 0.0 ? (double)fh_narrow(ray->scale * hit.distance) : hit.distance;
    if (!query->has_best || distance < query->best_distance ||
        (distance == query->best_distance &&
         query->pending.info.triangle < query->best.info.triangle)) {
        query->best_distance = distance;
        query->best_hit = hit;
        query->best = query->pending;
        query->hit_is_certain = query->has_best = true;
        fh_limit_slabs(&query->slabs, fh_tie_limit(hit.distance));
    }
}

/* Tests the pending triangle unless the limit has passed it. A NaN distance is tested. */
FH_INLINE void resolve_pending_triangle(ray_query *query) {
    if (query->has_pending && !(query->pending_distance > query->slabs.limit)) {
        test_pending_exactly(query);
    }
}

/* ---- The filter ---- */

/* The edge functions of the ray in each triangle of a packet. A triangle's first lane has those of
 * its own corner, the next corner and the opposite one (see quad.h). */
typedef struct ray_edge_functions {
    fh_f8 own, next, opposite;
    fh_f8 error; /* bounds the error of each */
} ray_edge_functions;

/* x and z are the sheared corners, which may be off by corner_error and by one more rounding. */
FH_INLINE ray_edge_functions ray_edge_functions_of(fh_f8 x, fh_f8 z, float corner_error) {
    const fh_f8 own = fh_f8_max_by_bits(fh_f8_abs(x), fh_f8_abs(z));
    const fh_f8 magnitude =
        fh_f8_max_by_bits(fh_f8_max_by_bits(own, fh_f8_next(own)), fh_f8_opposite(own));
    const fh_f8 growth =
        fh_f8_mul_add(magnitude, fh_f8_splat(FH_CULL_ERROR), fh_f8_splat(4.0f * corner_error));
    const fh_f8 error = fh_f8_mul_add(
        magnitude, growth, fh_f8_splat(2.0f * corner_error * corner_error + FH_CULL_TINY));
    const fh_f8 outer_edge = fh_f8_mul_sub(x, fh_f8_next(z), fh_f8_mul(z, fh_f8_next(x)));
    const fh_f8 shared_edge = fh_f8_mul_sub(z, fh_f8_opposite(x), fh_f8_mul(x, fh_f8_opposite(z)));
    return (ray_edge_functions){fh_f8_next(outer_edge), shared_edge, outer_edge, error};
}

/* Bounds on the distance at which the ray hits each triangle, if it does. From an origin so far
 * away that floats overflow they are NaN, which is neither culled nor certain. */
typedef struct ray_distance_bounds {
    fh_f8 low, high;
} ray_distance_bounds;

/* A barycentric is off by at most 4 errors of an edge function over the total of the three, and by
 * 6 if that total is itself lost in the error. The term in corner_error covers every rounding of a
 * depth or a limit. */
FH_INLINE ray_distance_bounds bound_ray_distances(const ray_query *query,
                                                  const ray_edge_functions *edges, fh_f8 depth) {
    const fh_f8 total = fh_f8_add(fh_f8_add(edges->opposite, edges->next), edges->own);
    const fh_f8 per_total =
        fh_f8_div(fh_f8_splat(query->per_depth[3]),
                  fh_f8_if_less(fh_f8_abs(total), edges->error, edges->error, total));
    const fh_f8 to_next = fh_f8_sub(fh_f8_next(depth), depth);
    const fh_f8 to_opposite = fh_f8_sub(fh_f8_opposite(depth), depth);

    const fh_f8 depth_range = fh_f8_add(fh_f8_abs(to_next), fh_f8_abs(to_opposite));
    const fh_f8 barycentric_error =
        fh_f8_abs(fh_f8_mul(fh_f8_mul(edges->error, fh_f8_splat(7.0f)), per_total));
    const fh_f8 error =
        fh_f8_mul_add(barycentric_error, depth_range, fh_f8_splat(16.0f * query->corner_error));

    fh_f8 distance = fh_f8_mul(depth, fh_f8_splat(query->per_depth[3]));
    distance = fh_f8_mul_add(fh_f8_mul(edges->next, per_total), to_next, distance);
    distance = fh_f8_mul_add(fh_f8_mul(edges->opposite, per_total), to_opposite, distance);
    return (ray_distance_bounds){fh_f8_sub(distance, error), fh_f8_add(distance, error)};
}

FH_INLINE fh_f8 corners_from_ray_origin(const ray_query *query, const fh_quad_packet *packet,
                                        uint32_t axis) {
    return fh_f8_sub(fh_packet_axis(packet, axis), fh_f8_splat(query->rounded_origin[axis]));
}

FH_INLINE fh_f8 corners_sheared_to_ray(const ray_query *query, const fh_quad_packet *packet,
                                       uint32_t axis, fh_f8 depth) {
    return fh_f8_mul_sub(depth, fh_f8_splat(query->per_depth[axis]),
                         corners_from_ray_origin(query, packet, axis));
}

FH_INLINE bool filter_ray_packet(ray_query *query, const fh_quad_packet *packet,
                                 bool is_selective) {
    /* Cull the triangles that the ray certainly passes by, as their edge functions differ in sign.
     * This seldom leaves one that does not exist, so the packet's mask can wait. */
    const fh_f8 depth = corners_from_ray_origin(query, packet, query->axes[2]);
    const ray_edge_functions edges = ray_edge_functions_of(
        corners_sheared_to_ray(query, packet, query->axes[0], depth),
        corners_sheared_to_ray(query, packet, query->axes[1], depth), query->corner_error);
    const fh_f8 lowest = fh_f8_min(fh_f8_min(edges.opposite, edges.next), edges.own);
    const fh_f8 highest = fh_f8_max(fh_f8_max(edges.opposite, edges.next), edges.own);
    const fh_f8 below_zero = fh_f8_sub(fh_f8_splat(0.0f), edges.error);
    const uint32_t passed_by = fh_f8_less(lowest, below_zero) & fh_f8_less(edges.error, highest);
    if ((~passed_by & (FH_BOTH_TRIANGLES | FH_BOTH_TRIANGLES << 4)) == 0) {
        return true;
    }

    /* Cull those that are out of range. One that is hit well inside its edges and well within range
     * would pass the exact test, so it is certain. */
    const ray_distance_bounds bounds = bound_ray_distances(query, &edges, depth);
    const fh_f8 least = fh_f8_splat(query->min_distance);
    const fh_f8 limit = fh_f8_splat(query->slabs.limit);
    const uint32_t inside = fh_f8_less(edges.error, lowest) | fh_f8_less(highest, below_zero);
    const uint32_t certain =
        packet->mask & inside & fh_f8_less(least, bounds.low) & fh_f8_less(bounds.high, limit);
    if (!is_selective && query->is_yes_or_no && certain != 0) {
        query->hit_is_certain = true;
        return false;
    }
    float low[8];
    float high[8];
    fh_f8_store(low, bounds.low);
    fh_f8_store(high, bounds.high);
    uint32_t mask = packet->mask &
                    ~(passed_by | fh_f8_less(bounds.high, least) | fh_f8_less(limit, bounds.low));

    /* Each of the rest becomes the pending triangle in turn. A certain hit lowers the limit first,
     * which may spare the one before it its exact test. */
    for (; mask != 0; mask &= mask - 1) {
        const uint32_t bit = fh_lowest_bit(mask);
        if (!is_selective && (certain >> bit & 1u) != 0 && high[bit] < query->slabs.limit) {
            query->slabs.limit = high[bit];
            query->hit_is_certain = true;
        }
        resolve_pending_triangle(query);
        set_ray_candidate(&query->pending, fh_quad_of_bit(packet, bit), fh_triangle_of_bit(bit));
        query->pending_distance = low[bit];
        query->has_pending = true;
    }
    return !(query->ray->any && query->hit_is_certain);
}

FH_INLINE bool cast_ray_at_packet(void *query, const fh_quad_packet *packet) {
    return filter_ray_packet(query, packet, false);
}

static bool cast_selective_ray_at_packet(void *query, const fh_quad_packet *packet) {
    return filter_ray_packet(query, packet, true);
}

/* It leaves a triangle pending, as the traversal of any other ray does. */
static FH_NOINLINE void traverse_selectively(ray_query *query, const fh_mesh *mesh,
                                             const fh_bounds *box, fh_face_hit_visitor *visit,
                                             void *context) {
    const fh_quad_visitor visitor = {cast_selective_ray_at_packet, NULL, query};
    query->mesh = mesh;
    query->visit = visit;
    query->context = context;
    if (box != NULL) {
        fh_traverse_box(mesh, box, visitor);
    } else {
        fh_traverse_nearest(mesh, fh_slab_test(&query->slabs), query->ray->origin, false, visitor);
    }
}

void FH_KERNEL(fh_mesh_visit_ray_hits)(const fh_mesh *mesh, const fh_ray *ray, const fh_bounds *box,
                                       fh_face_hit_visitor *visit, void *context) {
    FH_ASSERT(mesh != NULL && ray->length > 0.0 && visit != NULL);
    ray_query query;
    start_ray_query(&query, mesh, ray);
    traverse_selectively(&query, mesh, box, visit, context);
    resolve_pending_triangle(&query);
    report_near_miss(&query);
}

bool FH_KERNEL(fh_mesh_cast_ray)(const fh_mesh *mesh, const fh_ray *ray, fh_dhit *hit) {
    FH_ASSERT(mesh != NULL && ray->length > 0.0);
    ray_query query;
    start_ray_query(&query, mesh, ray);
    query.is_yes_or_no = hit == NULL;
    if (FH_UNLIKELY(ray->front_only)) {
        traverse_selectively(&query, mesh, NULL, NULL, NULL);
    } else {
        fh_traverse_nearest(mesh, fh_slab_test(&query.slabs), ray->origin, ray->any,
                            (fh_quad_visitor){cast_ray_at_packet, NULL, &query});
    }

    /* The last pending triangle still needs its test, unless a yes is all that was asked for. */
    if (hit == NULL && query.hit_is_certain) {
        return true;
    }
    resolve_pending_triangle(&query);
    report_near_miss(&query);

    if (query.has_best && hit != NULL) {
        const fh_face face = ray_candidate_face(&query.best);
        fh_describe_ray_hit(query.ray, &face.corners, query.best_hit, hit);
        hit->triangle = face.triangle;
        hit->material = face.material;
    }
    return query.has_best;
}
