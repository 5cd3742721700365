/* Rays, sweeps and overlaps in a world. Each query searches the R-tree for proxies, skips the
 * colliders that its filter does not see, and puts its question to the rest through collider.h.
 *
 * A cast, which is a ray or a sweep, tries near colliders first, and each hit shortens the rest of
 * its search. The order of a search follows the R-tree's history, so every tie between colliders
 * goes to fh_collider_precedes and never to the one that was found first. */
#include "world/world.h"

#include "geometry/far_query.h"
#include "geometry/hit_list.h"
#include "world/world_crack.h"

/* The colliders that a query sees. */
typedef struct filtered_world {
    const fh_world *world;
    const fh_filter *filter;
} filtered_world;

/* The collider of a proxy, or NULL if the filter does not see it. */
FH_INLINE const fh_collider_data *visible_collider(const filtered_world *view, uint32_t proxy) {
    const fh_collider_data *collider = fh_collider_in_slot(view->world, proxy);
    return fh_filter_sees(view->filter, collider) ? collider : NULL;
}

FH_INLINE bool search_around_capsule(filtered_world view, const fh_dcapsule *capsule,
                                     fh_collider_visitor *visit, void *context) {
    const fh_bounds bounds = fh_capsule_bounds(capsule);
    if (FH_UNLIKELY(fh_capsule_is_slender(capsule))) {
        const fh_swept_shape shape = fh_resting_capsule(capsule);
        return fh_world_search_shape(view.world, &bounds, &shape, view.filter, visit, context);
    }
    return fh_world_search(view.world, &bounds, view.filter, visit, context);
}

/* ---- A very long capsule ---- */

static bool widen_extent_to_collider(void *context, const fh_collider_data *collider) {
    double *extent = context;
    const fh_bounds bounds = fh_collider_bounds(collider);
    *extent = fh_max(*extent, fh_bounds_magnitude(&bounds));
    return true;
}

/* The largest coordinate of the colliders that a capsule's bounds touch as it moves. */
static FH_NOINLINE double world_extent_near(const filtered_world *view, const fh_dcapsule *capsule,
                                            fh_dvec move) {
    const fh_bounds bounds = fh_bounds_merge(
        fh_capsule_bounds(capsule),
        fh_bounds_around(fh_add(capsule->a, move), fh_add(capsule->b, move), capsule->radius));
    double extent = 0.0;
    fh_world_search(view->world, &bounds, view->filter, widen_extent_to_collider, &extent);
    return extent;
}

/* These return false if nothing is left that could touch a collider. */
FH_INLINE bool trim_capsule_to_world(filtered_world view, fh_dcapsule *capsule) {
    return !FH_UNLIKELY(fh_capsule_is_long(capsule)) ||
           fh_trim_capsule(capsule, world_extent_near(&view, capsule, (fh_dvec){0.0, 0.0, 0.0}));
}

FH_INLINE bool trim_sweep_to_world(filtered_world view, fh_sweep *sweep) {
    /* With no limit, a sweep goes as far as from one end of the floats to the other. */
    return !FH_UNLIKELY(fh_capsule_is_long(&sweep->capsule)) ||
           fh_trim_sweep(sweep,
                         world_extent_near(&view, &sweep->capsule,
                                           fh_scale(sweep->direction, 4.0 * sweep->max_distance)));
}

/* ---- The best hit of a cast ---- */

typedef struct world_best_hit {
    fh_dhit *hit;
    const fh_collider_data *collider; /* NULL until there is a hit */
} world_best_hit;

/* Keeps the candidate if it beats the best hit, and then shortens the cast. The new limit still
 * admits the hits that tie with this one. */
static void offer_world_hit(world_best_hit *best, const fh_dhit *candidate,
                            const fh_collider_data *collider, double *max_distance) {
    const int32_t order = best->collider == NULL ? -1 : fh_compare_hits(candidate, best->hit, 1.0);
    if (order < 0 || (order == 0 && fh_collider_precedes(collider, best->collider))) {
        *best->hit = *candidate;
        best->collider = collider;
        *max_distance = fh_min(*max_distance, fh_tie_limit(candidate->distance));
    }
}

/* ---- Rays ---- */

typedef struct world_ray_cast {
    filtered_world view;
    world_best_hit best;
    fh_ray ray;
} world_ray_cast;

/* From within, a solid shows only its backs. */
FH_INLINE bool ray_accepts_hit(const fh_ray *ray, const fh_dhit *hit) {
    return !(ray->front_only && hit->started_inside);
}

static bool cast_ray_at_proxy(void *context, uint32_t proxy) {
    world_ray_cast *cast = context;
    const fh_collider_data *collider = visible_collider(&cast->view, proxy);
    fh_dhit candidate;
    if (collider == NULL || !fh_collider_cast_ray(collider, &cast->ray, &candidate) ||
        !ray_accepts_hit(&cast->ray, &candidate)) {
        return true;
    }
    offer_world_hit(&cast->best, &candidate, collider, &cast->ray.max_distance);
    return !cast->ray.any;
}

/* The visitor may shorten the ray. */
FH_INLINE void cast_ray_through_world(const filtered_world *view, fh_ray *ray,
                                      fh_proxy_visitor *visit, void *context) {
    ray->front_only = view->filter != NULL && view->filter->front_faces_only;
    const fh_rtree_sweep line = {{ray->origin, ray->origin, 0.0},
                                 fh_scale(ray->direction, 1.0 / ray->length),
                                 &ray->max_distance};
    fh_world_cast(view->world, &line, NULL, visit, context);
}

static FH_NOINLINE void cast_ray_at_world_cracks(world_ray_cast *cast) {
    fh_crack crack;
    if (fh_find_crack_in_world(cast->view.world, cast->view.filter, &cast->ray, 0.0, &crack)) {
        fh_dhit candidate;
        fh_describe_crack(&cast->ray, &crack, &candidate);
        offer_world_hit(&cast->best, &candidate, crack.side.owner, &cast->ray.max_distance);
    }
}

/* The cast has its view and its ray set. */
FH_INLINE bool find_first_world_hit(world_ray_cast *cast, fh_dhit *hit) {
    bool has_near_miss = false;
    cast->best = (world_best_hit){hit, NULL};
    cast->ray.has_near_miss = &has_near_miss;
    cast_ray_through_world(&cast->view, &cast->ray, cast_ray_at_proxy, cast);
    cast->ray.has_near_miss = NULL;
    if (FH_UNLIKELY(has_near_miss)) {
        cast_ray_at_world_cracks(cast);
    }
    return cast->best.collider != NULL;
}

/* An fh_ray_function whose context is a world_ray_cast with its view set. */
static bool cast_leg_of_world_ray(void *context, const fh_ray *ray, fh_dhit *hit) {
    world_ray_cast *cast = context;
    cast->ray = *ray;
    return find_first_world_hit(cast, hit);
}

static FH_NOINLINE bool find_first_world_hit_from_afar(world_ray_cast *cast, fh_dhit *hit) {
    fh_ray whole = cast->ray;
    double skipped = 0.0;
    return fh_cast_far_ray(&whole, cast_leg_of_world_ray, cast, hit, &skipped);
}

bool fh_world_raycast(const fh_world *world, fh_vec3 origin, fh_vec3 direction, float max_distance,
                      const fh_filter *filter, fh_hit *hit) {
    /* The ray is made in place, since a copy of it would wait for all earlier work. */
    world_ray_cast cast;
    if (world == NULL || !fh_make_ray(origin, direction, max_distance, &cast.ray)) {
        return false;
    }
    cast.ray.any = hit == NULL;
    cast.view = (filtered_world){world, filter};
    fh_dhit found;
    const bool hits = FH_UNLIKELY(fh_ray_needs_legs(&cast.ray))
                          ? find_first_world_hit_from_afar(&cast, &found)
                          : find_first_world_hit(&cast, &found);
    return hits && fh_report_hit(&found, cast.best.collider->handle, hit);
}

typedef struct world_surface_search {
    filtered_world view;
    fh_ray ray;
    fh_hit_list hits;
    fh_collider collider; /* the one that is being asked */
} world_surface_search;

static void list_world_surface(void *context, const fh_dhit *hit) {
    world_surface_search *search = context;
    if (ray_accepts_hit(&search->ray, hit)) {
        fh_hit_list_add(&search->hits, hit, search->collider);
    }
}

static bool list_surfaces_of_proxy(void *context, uint32_t proxy) {
    world_surface_search *search = context;
    const fh_collider_data *collider = visible_collider(&search->view, proxy);
    if (collider != NULL) {
        search->collider = collider->handle;
        fh_collider_visit_surfaces(collider, &search->ray, list_world_surface, search);
    }
    return true;
}

size_t fh_world_raycast_all(const fh_world *world, fh_vec3 origin, fh_vec3 direction,
                            float max_distance, const fh_filter *filter, fh_hit *hits,
                            size_t capacity) {
    world_surface_search search = {.view = {world, filter},
                                   .hits = fh_hit_list_in(hits, capacity, fh_world_order(world))};
    if (world == NULL || !fh_make_ray(origin, direction, max_distance, &search.ray)) {
        return 0;
    }
    fh_ray *ray = &search.ray;
    fh_dhit hit;
    if (fh_ray_needs_legs(ray) &&
        !fh_cast_far_ray(ray, cast_leg_of_world_ray, &(world_ray_cast){.view = search.view}, &hit,
                         &search.hits.skipped)) {
        return 0;
    }
    bool has_near_miss = false;
    ray->has_near_miss = &has_near_miss;
    cast_ray_through_world(&search.view, ray, list_surfaces_of_proxy, &search);
    for (fh_crack crack;
         has_near_miss && fh_find_crack_in_world(world, filter, ray, 0.0, &crack);) {
        const fh_collider_data *collider = crack.side.owner;
        fh_describe_crack(ray, &crack, &hit);
        fh_hit_list_add(&search.hits, &hit, collider->handle);
        ray->min_distance = fh_distance_past_crack(&crack);
    }
    return fh_hit_list_finish(&search.hits);
}

/* ---- Sweeps ----
 *
 * fh_sweep_over_seams drives a sweep, in one pass or two. It sees the world as an fh_sweep_scene,
 * whose two callbacks are cast_capsule_through_world and capsule_touches_world. */

typedef struct world_sweep_scene {
    filtered_world view;
    fh_collider *hit_collider; /* gets the collider that the latest pass hit, or 0 */
} world_sweep_scene;

typedef struct world_sweep_pass {
    const filtered_world *view;
    world_best_hit best;
    fh_sweep sweep;
} world_sweep_pass;

static bool cast_capsule_at_proxy(void *context, uint32_t proxy) {
    world_sweep_pass *pass = context;
    const fh_collider_data *collider = visible_collider(pass->view, proxy);
    fh_dhit candidate;
    if (collider == NULL || !fh_collider_cast_capsule(collider, &pass->sweep, &candidate)) {
        return true;
    }
    offer_world_hit(&pass->best, &candidate, collider, &pass->sweep.max_distance);
    return !pass->sweep.any;
}

/* The search follows the sweep's max_distance as that shrinks. */
FH_INLINE void cast_sweep_through_world(const fh_world *world, const fh_sweep *sweep,
                                        fh_proxy_visitor *visit, void *context) {
    const fh_dcapsule *capsule = &sweep->capsule;
    const fh_rtree_sweep with_slop = {{capsule->a, capsule->b, capsule->radius + sweep->slop},
                                      sweep->direction,
                                      &sweep->max_distance};
    if (FH_UNLIKELY(fh_capsule_is_slender(capsule))) {
        const fh_swept_shape shape =
            fh_swept_capsule(&with_slop.capsule, sweep->direction, &sweep->max_distance);
        fh_world_cast(world, &with_slop, &shape, visit, context);
    } else {
        fh_world_cast(world, &with_slop, NULL, visit, context);
    }
}

static bool cast_capsule_through_world(const void *shapes, const fh_sweep *sweep, fh_dhit *hit) {
    const world_sweep_scene *scene = shapes;
    world_sweep_pass pass = {&scene->view, {hit, NULL}, *sweep};
    cast_sweep_through_world(scene->view.world, &pass.sweep, cast_capsule_at_proxy, &pass);
    *scene->hit_collider = pass.best.collider != NULL ? pass.best.collider->handle : 0;
    return pass.best.collider != NULL;
}

static bool capsule_is_clear_of_collider(void *capsule, const fh_collider_data *collider) {
    return !fh_collider_overlap(collider, capsule, NULL);
}

static bool capsule_touches_world(const void *shapes, const fh_dcapsule *capsule) {
    const world_sweep_scene *scene = shapes;
    fh_dcapsule context = *capsule;
    return !search_around_capsule(scene->view, capsule, capsule_is_clear_of_collider, &context);
}

bool fh_world_sweep(const fh_world *world, fh_capsule capsule, fh_vec3 direction,
                    float max_distance, const fh_filter *filter, fh_hit *hit) {
    fh_sweep sweep;
    if (world == NULL || !fh_make_sweep(capsule, direction, max_distance, &sweep)) {
        return false;
    }
    sweep.any = hit == NULL;
    fh_collider collider = 0;
    const world_sweep_scene shapes = {{world, filter}, &collider};
    fh_sweep_scene scene = {&shapes, cast_capsule_through_world, capsule_touches_world};
    fh_dhit best_hit;
    return trim_sweep_to_world(shapes.view, &sweep) &&
           fh_cast_any_sweep(&sweep, direction, fh_sweep_through_scene, &scene, &best_hit) &&
           fh_report_hit(&best_hit, collider, hit);
}

/* ---- Sweeps against each collider, as a scene of its own ---- */

typedef struct world_sweep_search {
    filtered_world view;
    fh_sweep sweep;
    fh_vec3 direction; /* as the caller gave it */
    fh_hit_list hits;
} world_sweep_search;

static bool lone_collider_cast(const void *collider, const fh_sweep *sweep, fh_dhit *hit) {
    return fh_collider_cast_capsule(collider, sweep, hit);
}

static bool lone_collider_touches(const void *collider, const fh_dcapsule *capsule) {
    return fh_collider_overlap(collider, capsule, NULL);
}

/* The first hit may be far from this collider, so the sweep may need more legs. */
static bool list_sweep_hit_of_proxy(void *context, uint32_t proxy) {
    world_sweep_search *search = context;
    const fh_collider_data *collider = visible_collider(&search->view, proxy);
    fh_sweep_scene scene = {collider, lone_collider_cast, lone_collider_touches};
    fh_sweep sweep = search->sweep;
    fh_dhit hit;
    if (collider != NULL &&
        fh_cast_any_sweep(&sweep, search->direction, fh_sweep_through_scene, &scene, &hit)) {
        fh_hit_list_add(&search->hits, &hit, collider->handle);
    }
    return true;
}

size_t fh_world_sweep_all(const fh_world *world, fh_capsule capsule, fh_vec3 direction,
                          float max_distance, const fh_filter *filter, fh_hit *hits,
                          size_t capacity) {
    world_sweep_search search = {.view = {world, filter},
                                 .direction = direction,
                                 .hits = fh_hit_list_in(hits, capacity, fh_world_order(world))};
    if (world == NULL || !fh_make_sweep(capsule, direction, max_distance, &search.sweep) ||
        !trim_sweep_to_world(search.view, &search.sweep)) {
        return 0;
    }
    if (fh_starts_far(search.sweep.capsule.a, search.sweep.max_distance)) {
        fh_collider collider = 0;
        const world_sweep_scene shapes = {search.view, &collider};
        fh_sweep_scene scene = {&shapes, cast_capsule_through_world, capsule_touches_world};
        fh_dhit first;
        if (!fh_cast_far_sweep(&search.sweep, direction, fh_sweep_through_scene, &scene, &first,
                               &search.hits.skipped)) {
            return 0;
        }
    }
    cast_sweep_through_world(world, &search.sweep, list_sweep_hit_of_proxy, &search);
    return fh_hit_list_finish(&search.hits);
}

/* ---- Overlaps: the contacts of a capsule ---- */

typedef struct world_contact_search {
    fh_dcapsule capsule;
    fh_contact_list contacts;
} world_contact_search;

static bool collect_world_contacts(void *context, const fh_collider_data *collider) {
    world_contact_search *search = context;
    fh_collider_overlap(collider, &search->capsule, &search->contacts);
    return true;
}

size_t fh_world_overlap_capsule(const fh_world *world, fh_capsule capsule, const fh_filter *filter,
                                fh_contact *contacts, size_t capacity) {
    if (!fh_capsule_is_usable(capsule)) {
        return 0;
    }
    world_contact_search search = {fh_widen_capsule(capsule),
                                   fh_contact_list_in(contacts, capacity)};
    search.contacts.order = fh_world_order(world);
    if (!trim_capsule_to_world((filtered_world){world, filter}, &search.capsule)) {
        return 0;
    }
    search_around_capsule((filtered_world){world, filter}, &search.capsule, collect_world_contacts,
                          &search);
    return fh_contact_list_finish(&search.contacts);
}

/* ---- Overlaps: the colliders that a capsule touches ---- */

typedef struct world_handle_search {
    fh_dcapsule capsule;
    fh_handle_list handles;
} world_handle_search;

static bool collect_touched_handle(void *context, const fh_collider_data *collider) {
    world_handle_search *search = context;
    if (fh_collider_overlap(collider, &search->capsule, NULL)) {
        fh_handle_list_add(&search->handles, collider->handle);
    }
    return true;
}

size_t fh_world_overlap_colliders(const fh_world *world, fh_capsule capsule,
                                  const fh_filter *filter, fh_collider *colliders,
                                  size_t capacity) {
    if (!fh_capsule_is_usable(capsule)) {
        return 0;
    }
    world_handle_search search = {fh_widen_capsule(capsule),
                                  fh_handle_list_in(world, colliders, capacity)};
    if (!trim_capsule_to_world((filtered_world){world, filter}, &search.capsule)) {
        return 0;
    }
    search_around_capsule((filtered_world){world, filter}, &search.capsule, collect_touched_handle,
                          &search);
    return fh_handle_list_finish(&search.handles);
}
