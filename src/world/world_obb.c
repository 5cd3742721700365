/* Sweeps and overlaps of an oriented box in a world.
 *
 * As with a capsule, a sweep that starts on a surface and hits a seam runs a second time, sliding.
 */
#include "world/world.h"

#include "geometry/far_query.h"

/* Writes the box as a shape in the world and returns that, or NULL if the box is stout. */
FH_INLINE const fh_swept_shape *shape_of_slender_obb(const fh_obb_sweep *sweep,
                                                     fh_swept_shape *shape) {
    if (!FH_UNLIKELY(fh_box_is_slender(sweep->half_size))) {
        return NULL;
    }
    const fh_dvec *axes = sweep->frame.axes;
    const fh_dvec half = fh_add(sweep->half_size, (fh_dvec){sweep->slop, sweep->slop, sweep->slop});
    *shape = (fh_swept_shape){
        sweep->frame.position,
        {fh_scale(axes[0], half.x), fh_scale(axes[1], half.y), fh_scale(axes[2], half.z)},
        0.0,
        fh_direction_to_world(&sweep->frame, sweep->direction),
        &sweep->max_distance};
    return shape;
}

/* ---- One pass of a sweep ---- */

typedef struct obb_pass {
    const fh_world *world;
    const fh_filter *filter;
    fh_obb_sweep sweep;
    bool is_probe; /* it asks only whether something is there, so every face stops it */
    fh_obb_hit best;
    const fh_collider_data *collider; /* NULL until there is a hit */
} obb_pass;

static bool cast_obb_at_proxy(void *context, uint32_t proxy);

static bool run_obb_pass(obb_pass *pass, const fh_obb_sweep *sweep) {
    const fh_dvec center = sweep->frame.position;
    const fh_dvec extent = fh_obb_extent(sweep, sweep->slop);
    pass->sweep = *sweep;
    pass->collider = NULL;

    /* A capsule of no radius along the diagonal of the box's bounds has the same bounds. */
    const fh_rtree_sweep bounds = {{fh_sub(center, extent), fh_add(center, extent), 0.0},
                                   fh_direction_to_world(&sweep->frame, sweep->direction),
                                   &pass->sweep.max_distance};
    fh_swept_shape shape;
    fh_world_cast(pass->world, &bounds, shape_of_slender_obb(&pass->sweep, &shape),
                  cast_obb_at_proxy, pass);
    return pass->collider != NULL;
}

/* Does the box start against something in this direction? */
static FH_NOINLINE bool obb_rests_against(const obb_pass *pass, fh_dvec direction) {
    obb_pass probe = {.world = pass->world, .filter = pass->filter, .is_probe = true};
    fh_obb_sweep nudge = pass->sweep;
    nudge.direction = direction;
    nudge.max_distance = 2.0 * nudge.slop;
    nudge.min_depth = 0.0;
    nudge.any = true;
    nudge.sliding = false;
    return run_obb_pass(&probe, &nudge);
}

/* A flat box that runs along the face of a solid is sliding if it rests on that side and is free on
 * the other. Otherwise it is heading into the crack between two solids, which is no way through. */
static bool obb_slides_along(const obb_pass *pass, fh_dvec faces) {
    if (pass->is_probe || fh_magnitude(faces) == 0.0) {
        return false;
    }
    const fh_dvec outward = fh_unit_or(faces, pass->sweep.direction);
    return obb_rests_against(pass, fh_negate(outward)) && !obb_rests_against(pass, outward);
}

static bool cast_obb_at_proxy(void *context, uint32_t proxy) {
    obb_pass *pass = context;
    const fh_collider_data *collider = fh_collider_in_slot(pass->world, proxy);
    fh_obb_hit found;
    if (!fh_filter_sees(pass->filter, collider) ||
        !fh_collider_cast_obb(collider, &pass->sweep, &found) ||
        obb_slides_along(pass, found.along_faces)) {
        return true;
    }
    const int32_t order =
        pass->collider == NULL ? -1 : fh_compare_hits(&found.hit, &pass->best.hit, 1.0);
    if (order < 0 || (order == 0 && fh_collider_precedes(collider, pass->collider))) {
        pass->best = found;
        pass->collider = collider;
        fh_shorten_obb_sweep(&pass->sweep, &found.hit);
    }
    return !pass->sweep.any;
}

/* ---- Sweeps ---- */

static bool obb_is_clear_of_collider(void *overlap, const fh_collider_data *collider) {
    fh_obb_hit found;
    return !fh_collider_cast_obb(collider, overlap, &found);
}

static bool obb_starts_touching(const obb_pass *pass, const fh_obb_sweep *sweep) {
    const fh_bounds bounds = fh_obb_bounds(sweep);
    fh_obb_sweep grown = fh_grown_obb_overlap(sweep, sweep->slop);
    fh_swept_shape shape;
    return !fh_world_search_shape(pass->world, &bounds, shape_of_slender_obb(&grown, &shape),
                                  pass->filter, obb_is_clear_of_collider, &grown);
}

/* Gives the hit in world space. */
static bool sweep_obb_over_seams(obb_pass *pass, fh_obb_sweep *sweep, fh_dhit *hit) {
    if (!run_obb_pass(pass, sweep)) {
        return false;
    }
    sweep->sliding = pass->best.on_seam && obb_starts_touching(pass, sweep);
    if (sweep->sliding && !run_obb_pass(pass, sweep)) {
        return false;
    }
    const fh_transform *frame = &sweep->frame;
    *hit = pass->best.hit;
    hit->point = fh_point_to_world(frame, hit->point);
    hit->normal = fh_direction_to_world(frame, hit->normal);
    hit->face_normal = fh_direction_to_world(frame, hit->face_normal);
    return true;
}

typedef struct far_obb_sweep {
    obb_pass *pass;
    const fh_obb_sweep *whole;
} far_obb_sweep;

static bool sweep_leg_of_obb(void *context, fh_dvec start, double max_distance, fh_dhit *hit) {
    const far_obb_sweep *far_sweep = context;
    fh_obb_sweep leg = *far_sweep->whole;
    leg.frame.position = start;
    leg.slop = fh_obb_slop(&leg);
    leg.max_distance = max_distance;
    leg.any = false; /* legs need to know whether a hit started inside */
    return sweep_obb_over_seams(far_sweep->pass, &leg, hit);
}

bool fh_world_sweep_obb(const fh_world *world, fh_obb box, fh_vec3 direction, float max_distance,
                        const fh_filter *filter, fh_hit *hit) {
    fh_obb_sweep sweep;
    if (world == NULL || !fh_make_obb_sweep(box, direction, max_distance, &sweep)) {
        return false;
    }
    sweep.any = hit == NULL;
    obb_pass pass;
    pass.world = world;
    pass.filter = filter;
    pass.is_probe = false;
    fh_dhit best_hit;
    if (FH_UNLIKELY(fh_starts_far(sweep.frame.position, sweep.max_distance))) {
        const fh_far_cast legs = {sweep.frame.position, fh_widen(direction),
                                  sweep.max_distance,   fh_length(sweep.half_size),
                                  sweep_leg_of_obb,     &(far_obb_sweep){&pass, &sweep}};
        fh_last_leg last;
        return fh_cast_in_legs(&legs, &best_hit, &last) &&
               fh_report_hit(&best_hit, pass.collider->handle, hit);
    }
    return sweep_obb_over_seams(&pass, &sweep, &best_hit) &&
           fh_report_hit(&best_hit, pass.collider->handle, hit);
}

/* ---- Overlaps ---- */

typedef struct obb_handle_search {
    fh_obb_sweep overlap;
    fh_handle_list handles;
} obb_handle_search;

static bool collect_handle_touching_obb(void *context, const fh_collider_data *collider) {
    obb_handle_search *search = context;
    if (!obb_is_clear_of_collider(&search->overlap, collider)) {
        fh_handle_list_add(&search->handles, collider->handle);
    }
    return true;
}

size_t fh_world_overlap_obb(const fh_world *world, fh_obb box, const fh_filter *filter,
                            fh_collider *colliders, size_t capacity) {
    obb_handle_search search = {.handles = fh_handle_list_in(world, colliders, capacity)};
    if (!fh_make_obb_overlap(box, &search.overlap)) {
        return 0;
    }
    const fh_bounds bounds = fh_obb_bounds(&search.overlap);
    fh_swept_shape shape;
    fh_world_search_shape(world, &bounds, shape_of_slender_obb(&search.overlap, &shape), filter,
                          collect_handle_touching_obb, &search);
    return fh_handle_list_finish(&search.handles);
}
