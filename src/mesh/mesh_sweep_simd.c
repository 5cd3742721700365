/* A capsule swept against a mesh.
 *
 * The swept capsule is all that the capsule passes through. Triangles are culled against it in
 * floats, by separating axes, and those that are left are queued as candidates. The narrow phase
 * measures each candidate's distance at the start, which gives its earliest time of impact: a lower
 * bound on how far the capsule moves before it hits, or minus the depth if it starts inside.
 * Candidates are swept exactly (geometry/sweep.c) in that order, until the rest are too late.
 *
 * A short sweep visits everything in its bounds. A long one visits the nearest things first, and
 * culls along two more axes. So does a sweep of any length whose capsule is oblique.
 *
 * The direction is unit, so a time is a distance along the sweep. A capsule's axis is the segment
 * from its a to its b. geometry/bvh_node.h defines the rounded AABB and the slabs, and
 * geometry/shapes.h the slop. */
#include "geometry/convex.h"
#include "mesh/mesh.h"
#include "mesh/narrow_phase.h"
#include "mesh/traverse.h"

/* A sweep of up to this many radii fills most of its rounded AABB. */
#define SHORT_SWEEP_RADII 2.0

/* The narrow phase runs at this many candidates, well before the queue is full, since a hit narrows
 * the rest of the traversal. */
#define SHORT_SWEEP_CANDIDATES 12u
#define LONG_SWEEP_CANDIDATES 7u

/* ---- Culling against the swept capsule ----
 *
 * Any direction may serve as a separating axis, so one that rounding has turned only culls less. */

typedef struct swept_capsule {
    fh_rounded_aabb box;
    float origin[4], axis[4], move[4]; /* the capsule's a, from there to its b, and its move */
    float padding;                     /* the radius, and a bound on rounding */
} swept_capsule;

/* The corners of the box around a capsule's axis as it moves, with an axis in each lane. */
FH_INLINE fh_d4 swept_axis_min(const fh_dcapsule *capsule, fh_dvec move) {
    return fh_d4_add(fh_d4_min(fh_axes_of(capsule->a), fh_axes_of(capsule->b)),
                     fh_d4_min(fh_axes_of(move), fh_d4_splat(0.0)));
}

FH_INLINE fh_d4 swept_axis_max(const fh_dcapsule *capsule, fh_dvec move) {
    return fh_d4_add(fh_d4_max(fh_axes_of(capsule->a), fh_axes_of(capsule->b)),
                     fh_d4_max(fh_axes_of(move), fh_d4_splat(0.0)));
}

FH_INLINE fh_f8x3 corners_of_packet(const fh_quad_packet *packet) {
    return (fh_f8x3){fh_packet_axis(packet, 0), fh_packet_axis(packet, 1),
                     fh_packet_axis(packet, 2)};
}

/* The mask of the triangles that their own normals separate from the swept capsule. */
FH_INLINE uint32_t separated_along_normals(const fh_quad_packet *packet,
                                           const swept_capsule *swept) {
    const fh_f8 zero = fh_f8_splat(0.0f);
    const fh_f8x3 own = corners_of_packet(packet);
    const fh_f8x3 to_next =
        fh_f8x3_sub((fh_f8x3){fh_f8_next(own.x), fh_f8_next(own.y), fh_f8_next(own.z)}, own);
    const fh_f8x3 to_opposite = fh_f8x3_sub(
        (fh_f8x3){fh_f8_opposite(own.x), fh_f8_opposite(own.y), fh_f8_opposite(own.z)}, own);
    const fh_f8x3 normal = fh_f8x3_cross(to_next, to_opposite);

    /* Along the normal, each shape is a sum of ranges that start at 0. The triangle has a thickness
     * because the normal is rounded. */
    const fh_f8 origin = fh_f8x3_dot(normal, fh_f8x3_sub(fh_f8x3_at(swept->origin), own));
    const fh_f8 axis = fh_f8x3_dot(normal, fh_f8x3_at(swept->axis));
    const fh_f8 move = fh_f8x3_dot(normal, fh_f8x3_at(swept->move));
    const fh_f8 thickness = fh_f8_max(fh_f8_abs(fh_f8x3_dot(normal, to_next)),
                                      fh_f8_abs(fh_f8x3_dot(normal, to_opposite)));
    const fh_f8 low = fh_f8_add(fh_f8_add(origin, fh_f8_min(axis, zero)), fh_f8_min(move, zero));
    const fh_f8 high = fh_f8_add(fh_f8_add(origin, fh_f8_max(axis, zero)), fh_f8_max(move, zero));
    const fh_f8 separation = fh_f8_sub(fh_f8_max(low, fh_f8_sub(zero, high)), thickness);

    /* The normal is not unit, and comparing squares saves a root. The padding's square overflows,
     * which culls nothing, before the separation's can. */
    const fh_f8 tiny = fh_f8_splat(FH_CULL_TINY);
    const fh_f8 squared_length = fh_f8_add(fh_f8x3_dot(normal, normal), tiny);
    const fh_f8 squared_padding = fh_f8_splat(swept->padding * swept->padding);
    return fh_f8_less(fh_f8_mul_add(squared_length, squared_padding, tiny),
                      fh_f8_mul(separation, fh_f8_abs(separation)));
}

/* A separating axis at right angles to the move, and the swept capsule's range along it, measured
 * from its origin. */
typedef struct lateral_axis {
    float direction[3];
    float low, high;
} lateral_axis;

FH_INLINE lateral_axis lateral_axis_along(fh_dvec direction, fh_dvec capsule_axis, float padding) {
    const float along = (float)fh_clamp(fh_dot(capsule_axis, direction),
                                        -FH_LARGEST_CULL_COORDINATE, FH_LARGEST_CULL_COORDINATE);
    return (lateral_axis){{(float)direction.x, (float)direction.y, (float)direction.z},
                          (float)fh_min(along, 0.0) - padding,
                          (float)fh_max(along, 0.0) + padding};
}

/* The direction in which a swept capsule is thinnest: at right angles to its unit heading and,
 * unless the two are nearly parallel, to its axis. */
FH_INLINE fh_dvec thinnest_direction(fh_dvec heading, fh_dvec capsule_axis) {
    const fh_dvec across = fh_cross(heading, capsule_axis);
    const double least_squared_sine = 1e-6;
    if (fh_dot(across, across) > least_squared_sine * fh_dot(capsule_axis, capsule_axis)) {
        return fh_unit_or(across, heading);
    }
    return fh_unit_or(fabs(heading.x) > 0.5 ? (fh_dvec){heading.y, -heading.x, 0.0}
                                            : (fh_dvec){0.0, heading.z, -heading.y},
                      heading);
}

/* The mask of the triangles that either lateral axis separates from the swept capsule. */
FH_INLINE uint32_t separated_laterally(const fh_quad_packet *packet, const swept_capsule *swept,
                                       const lateral_axis axes[2]) {
    const fh_f8x3 corners = fh_f8x3_sub(corners_of_packet(packet), fh_f8x3_at(swept->origin));
    uint64_t outside = 0;
    for (uint32_t i = 0; i < 2; i++) {
        const fh_f8 along = fh_f8x3_dot(corners, fh_f8x3_at(axes[i].direction));
        outside |= fh_corners_outside(along, fh_f8_splat(axes[i].low), fh_f8_splat(axes[i].high))
                   << 16 * i;
    }
    return fh_triangles_outside(outside);
}

/* ---- The query ---- */

typedef struct sweep_query {
    swept_capsule swept;
    const fh_sweep *sweep;
    double limit;          /* on the distance; it shrinks as hits are found */
    double longest_useful; /* a capsule that moves further has nothing of the mesh left to hit */
    double latest_impact;  /* no candidate with a later time of impact can give the best hit */
    fh_hit_collector best;
    fh_candidate_queue queue;
} sweep_query;

/* The capsule that a triangle must touch to matter. Once the sweep has started inside something,
 * only what it is as deep in matters, so the radius shrinks. */
FH_INLINE fh_dcapsule sweep_culling_capsule(const sweep_query *query) {
    const fh_dcapsule *capsule = &query->sweep->capsule;
    const double radius = fh_max(capsule->radius + fh_min(query->latest_impact, 0.0), 0.0);
    return (fh_dcapsule){capsule->a, capsule->b, radius + query->sweep->slop};
}

/* Fits the swept capsule to the limit. If it is too long for floats, an infinite padding culls
 * nothing. */
FH_INLINE void fit_swept_capsule(sweep_query *query) {
    const fh_dcapsule capsule = sweep_culling_capsule(query);
    const fh_dvec move =
        fh_scale(query->sweep->direction, fh_min(query->limit, query->longest_useful));
    const fh_d4 a = fh_axes_of(capsule.a);
    const fh_d4 b = fh_axes_of(capsule.b);
    const double magnitude = query->longest_useful + fh_magnitude(capsule.a);
    const double padding =
        capsule.radius + 3.0 * (double)FH_CULL_ERROR * magnitude + (double)FH_CULL_TINY;

    swept_capsule *swept = &query->swept;
    fh_set_rounded_aabb(&swept->box, swept_axis_min(&capsule, move), swept_axis_max(&capsule, move),
                        capsule.radius);
    fh_store_within(swept->origin, a, FH_LARGEST_CULL_COORDINATE);
    fh_store_within(swept->axis, fh_d4_sub(b, a), FH_LARGEST_CULL_COORDINATE);
    fh_store_within(swept->move, fh_axes_of(move), FH_LARGEST_CULL_COORDINATE);
    swept->padding = magnitude < FH_LARGEST_CULL_COORDINATE ? (float)padding : INFINITY;
}

/* ---- The narrow phase ---- */

/* Stores the earliest times of impact of four candidates. For one that the capsule is clear of,
 * that is the first step of Newton's method. Returns the mask of those that are not too late. */
FH_INLINE uint32_t earliest_impacts(const sweep_query *query, const fh_closest4 *closest,
                                    double times[FH_DISTANCE_LANES]) {
    const fh_dvec direction = query->sweep->direction;
    const fh_d4 zero = fh_d4_splat(0.0);
    const fh_d4 clearance =
        fh_d4_sub(fh_d4_load(closest->distance),
                  fh_d4_splat(query->sweep->capsule.radius + query->sweep->slop));
    fh_d4 closing = fh_d4_mul(fh_d4_load(closest->normal[0]), fh_d4_splat(-direction.x));
    closing =
        fh_d4_sub(closing, fh_d4_mul(fh_d4_load(closest->normal[1]), fh_d4_splat(direction.y)));
    closing =
        fh_d4_sub(closing, fh_d4_mul(fh_d4_load(closest->normal[2]), fh_d4_splat(direction.z)));
    const fh_d4 step = fh_d4_div(clearance, fh_d4_max(closing, fh_d4_splat(FH_NEARLY_ZERO)));
    const fh_d4 time = fh_d4_if_less(zero, clearance, step, clearance);
    fh_d4_store(times, time);
    return fh_d4_less(fh_d4_splat(query->latest_impact), time) ^ 15u;
}

/* The candidate in the mask with the least time, found with no branch on a time. */
static uint32_t earliest_candidate(uint32_t mask, const double *times) {
    uint32_t earliest = fh_lowest_bit(mask);
    double least = times[earliest];
    for (mask &= mask - 1; mask != 0; mask &= mask - 1) {
        const uint32_t index = fh_lowest_bit(mask);
        earliest += (index - earliest) * (times[index] < least);
        least = fh_min(least, times[index]);
    }
    return earliest;
}

/* Sweeps against one candidate. A new best hit lowers the limits, but leaves within them whatever
 * may tie with it. */
static void sweep_against_candidate(sweep_query *query, uint32_t index) {
    const fh_candidate_queue *queue = &query->queue;
    const fh_face face = fh_queued_face(queue, index);
    const fh_closest closest = fh_queued_closest(queue, index);
    if (fh_sweep_from_closest(query->sweep, FH_KERNEL(fh_triangle_distance), &face.corners,
                              &closest, query->limit, fh_collector_next_hit(&query->best)) &&
        fh_collector_offer(&query->best, queue->quad[index], queue->which[index],
                           query->sweep->scale)) {
        const fh_dhit *hit = query->best.hit;
        query->limit = fh_min(fh_tie_limit(hit->distance), query->limit);
        const double tie_margin = fh_tie_limit(hit->depth) - hit->depth;
        query->latest_impact = hit->started_inside ? tie_margin - hit->depth : query->limit;
    }
}

FH_INLINE bool sweep_goes_on(const sweep_query *query) {
    return !(query->best.found && query->sweep->any);
}

/* Empties the queue. Returns false if the query has its answer. */
static FH_NOINLINE bool run_sweep_narrow_phase(sweep_query *query) {
    const uint32_t measured = fh_queue_measure(&query->queue, &query->sweep->capsule);
    double times[FH_QUEUE_CAPACITY];
    uint32_t remaining = 0;
    for (uint32_t first = 0; measured >> first != 0; first += FH_DISTANCE_LANES) {
        FH_ASSERT(first + FH_DISTANCE_LANES <= FH_QUEUE_CAPACITY);
        const fh_closest4 *group = &query->queue.closest[first / FH_DISTANCE_LANES];
        remaining |= earliest_impacts(query, group, &times[first]) << first;
    }
    for (remaining &= measured; remaining != 0 && sweep_goes_on(query);) {
        const uint32_t index = earliest_candidate(remaining, times);
        if (times[index] > query->latest_impact) {
            break;
        }
        sweep_against_candidate(query, index);
        remaining ^= 1u << index;
    }
    return sweep_goes_on(query);
}

/* Queues the triangles in the mask whose planes the swept capsule comes near, and runs the narrow
 * phase once there are enough. Returns false if the query has its answer. */
FH_INLINE bool queue_sweep_candidates(sweep_query *query, const fh_quad_packet *packet,
                                      uint32_t mask, uint32_t enough) {
    fh_queue_add(&query->queue, packet, mask & ~separated_along_normals(packet, &query->swept));
    if (query->queue.count < enough) {
        return true;
    }
    const bool goes_on = run_sweep_narrow_phase(query);
    fit_swept_capsule(query);
    return goes_on;
}

/* ---- Short sweeps ---- */

/* Will visiting everything in the sweep's bounds do? It will if the sweep fills most of its rounded
 * AABB or, on a grid, is no longer than a cell. */
static bool sweep_is_short(const fh_mesh *mesh, const fh_sweep *sweep) {
    const fh_grid_axis *axes = mesh->as.grid.axes;
    return sweep->max_distance <= SHORT_SWEEP_RADII * sweep->capsule.radius ||
           (mesh->kind == FH_MESH_GRID &&
            sweep->max_distance <= fh_min(fabsf(axes[0].step), fabsf(axes[1].step)));
}

FH_INLINE bool short_sweep_visit(void *context, const fh_quad_packet *packet) {
    sweep_query *query = context;
    const uint32_t mask = fh_packet_in_rounded_aabb(packet, &query->swept.box);
    return queue_sweep_candidates(query, packet, mask, SHORT_SWEEP_CANDIDATES);
}

FH_INLINE fh_quad *short_sweep_scratch(void *context) {
    sweep_query *query = context;
    return fh_queue_scratch_quad(&query->queue);
}

/* ---- Long sweeps ---- */

typedef struct long_sweep {
    fh_slabs slabs;
    lateral_axis lateral[2];
    sweep_query *query;
} long_sweep;

FH_INLINE void fit_sweep_slabs(long_sweep *state) {
    const sweep_query *query = state->query;
    const fh_dcapsule capsule = sweep_culling_capsule(query);
    fh_aim_slabs(&state->slabs, &capsule, query->sweep->direction, query->longest_useful,
                 query->limit);
}

FH_INLINE bool long_sweep_visit(void *context, const fh_quad_packet *packet) {
    long_sweep *state = context;
    sweep_query *query = state->query;
    const double latest_before = query->latest_impact;
    const uint32_t mask = fh_packet_in_rounded_aabb(packet, &query->swept.box) &
                          ~separated_laterally(packet, &query->swept, state->lateral);
    const bool goes_on = queue_sweep_candidates(query, packet, mask, LONG_SWEEP_CANDIDATES);
    if (query->latest_impact < latest_before) {
        fit_sweep_slabs(state);
    }
    return goes_on;
}

FH_INLINE fh_quad *long_sweep_scratch(void *context) {
    const long_sweep *state = context;
    return fh_queue_scratch_quad(&state->query->queue);
}

static FH_NOINLINE bool sweep_is_oblique(const fh_mesh *mesh, const sweep_query *query,
                                         fh_oblique_slabs *slabs) {
    const fh_dcapsule capsule = sweep_culling_capsule(query);
    const fh_swept_shape shape = fh_swept_capsule(&capsule, query->sweep->direction, &query->limit);
    return fh_is_oblique_in_mesh(mesh, &shape, 1.0, slabs);
}

/* oblique_slabs may be NULL. */
static FH_NOINLINE void traverse_long_sweep(const fh_mesh *mesh, sweep_query *query,
                                            const fh_oblique_slabs *oblique_slabs) {
    long_sweep state;
    state.query = query;
    fit_sweep_slabs(&state);

    const fh_dvec heading = query->sweep->direction;
    const fh_dvec capsule_axis = fh_sub(query->sweep->capsule.b, query->sweep->capsule.a);
    const fh_dvec thinnest = thinnest_direction(heading, capsule_axis);
    state.lateral[0] = lateral_axis_along(thinnest, capsule_axis, query->swept.padding);
    state.lateral[1] =
        lateral_axis_along(fh_cross(heading, thinnest), capsule_axis, query->swept.padding);

    if (oblique_slabs != NULL) {
        FH_KERNEL(fh_traverse_oblique)
        (mesh, oblique_slabs, &query->sweep->capsule.a,
         &(fh_quad_visitor){long_sweep_visit, long_sweep_scratch, &state});
        return;
    }
    fh_traverse_nearest(mesh, fh_slab_test(&state.slabs), query->sweep->capsule.a, false,
                        (fh_quad_visitor){long_sweep_visit, long_sweep_scratch, &state});
}

bool FH_KERNEL(fh_mesh_cast_capsule)(const fh_mesh *mesh, const fh_sweep *sweep, fh_dhit *hit) {
    FH_ASSERT(mesh != NULL && hit != NULL && sweep->capsule.radius >= 0.0);
    const fh_dcapsule *capsule = &sweep->capsule;
    sweep_query query;
    query.sweep = sweep;
    query.limit = sweep->max_distance;
    query.latest_impact = sweep->max_distance;
    query.best.hit = hit;
    query.best.found = false;
    query.queue.count = 0;

    /* Find the candidates. A traversal runs the narrow phase as it goes. */
    const fh_dvec move = fh_scale(sweep->direction, sweep->max_distance);
    if (!fh_queue_single_cell(&query.queue, mesh, swept_axis_min(capsule, move),
                              swept_axis_max(capsule, move), capsule->radius + sweep->slop)) {
        const double extent = fh_greatest_extent(&mesh->bounds, capsule->a) +
                              fh_magnitude(fh_sub(capsule->b, capsule->a));
        query.longest_useful = 2.0 * extent + capsule->radius + sweep->slop;
        fit_swept_capsule(&query);
        fh_oblique_slabs slabs;
        if (FH_UNLIKELY(fh_capsule_is_slender(capsule)) && sweep_is_oblique(mesh, &query, &slabs)) {
            traverse_long_sweep(mesh, &query, &slabs);
        } else if (sweep_is_short(mesh, sweep)) {
            fh_traverse_box(mesh, &query.swept.box.bounds,
                            (fh_quad_visitor){short_sweep_visit, short_sweep_scratch, &query});
        } else {
            traverse_long_sweep(mesh, &query, NULL);
        }
    }

    /* Sweep against those that are still queued. */
    if (query.queue.count > 0) {
        run_sweep_narrow_phase(&query);
    }
    return fh_collector_finish(&query.best);
}
