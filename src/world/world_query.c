/* Rays and sweeps through a world. Near colliders are tried first, and each hit shortens the rest
 * of the search. */
#include "world/world.h"

/* The colliders that a query sees, and the one that it has hit. */
typedef struct scene {
    const fh_world *world;
    const fh_filter *filter;
    fh_collider *collider;
} scene;

typedef struct cast {
    const scene *in;
    fh_dhit *best;
    fh_collider collider; /* of the best hit, or 0 */
    fh_ray ray;           /* one of these two is in use */
    fh_sweep sweep;
} cast;

static const fh_collider_data *seen(const scene *in, uint32_t item) {
    const fh_collider_data *placed = fh_collider_in_slot(in->world, item);
    return fh_filter_sees(in->filter, placed) ? placed : NULL;
}

/* Keeps the better of a hit and the best so far. Hits that tie with it stay within reach. */
static void keep_better(cast *c, const fh_dhit *hit, fh_collider collider, double *max_distance) {
    const int32_t order = c->collider == 0 ? -1 : fh_compare_hits(hit, c->best, 1.0);
    if (order < 0 || (order == 0 && collider < c->collider)) {
        *c->best = *hit;
        c->collider = collider;
        *max_distance = fh_min(*max_distance, fh_tie_limit(hit->distance));
    }
}

static bool try_ray(void *context, uint32_t item) {
    cast *c = context;
    const fh_collider_data *placed = seen(c->in, item);
    fh_dhit hit;
    if (placed == NULL || !fh_collider_cast_ray(placed, &c->ray, &hit)) {
        return true;
    }
    keep_better(c, &hit, placed->handle, &c->ray.max_distance);
    return !c->ray.any;
}

static bool try_capsule(void *context, uint32_t item) {
    cast *c = context;
    const fh_collider_data *placed = seen(c->in, item);
    fh_dhit hit;
    if (placed == NULL || !fh_collider_cast_capsule(placed, &c->sweep, &hit)) {
        return true;
    }
    keep_better(c, &hit, placed->handle, &c->sweep.max_distance);
    return !c->sweep.any;
}

bool fh_world_raycast(const fh_world *world, fh_vec3 origin, fh_vec3 direction, float max_distance,
                      const fh_filter *filter, fh_hit *hit) {
    const scene in = {world, filter, NULL};
    fh_dhit best;
    cast c = {.in = &in, .best = &best};
    if (world == NULL || !fh_make_ray(origin, direction, max_distance, &c.ray)) {
        return false;
    }
    c.ray.any = hit == NULL;
    const fh_rtree_path path = {{c.ray.origin, c.ray.origin, 0.0},
                                fh_scale(c.ray.direction, 1.0 / c.ray.length),
                                &c.ray.max_distance};
    FH_DISPATCH(fh_rtree_cast)(&world->index.tree, &path, try_ray, &c);
    return c.collider != 0 && fh_report_hit(&best, c.collider, hit);
}

static bool cast_capsule(const void *shapes, const fh_sweep *sweep, fh_dhit *hit) {
    const scene *in = shapes;
    cast c = {.in = in, .best = hit, .sweep = *sweep};
    const fh_dcapsule *capsule = &sweep->capsule;
    const fh_rtree_path path = {{capsule->a, capsule->b, capsule->radius + sweep->slop},
                                sweep->direction,
                                &c.sweep.max_distance};
    FH_DISPATCH(fh_rtree_cast)(&in->world->index.tree, &path, try_capsule, &c);
    *in->collider = c.collider;
    return c.collider != 0;
}

static bool is_clear_of(void *capsule, const fh_collider_data *placed) {
    return !fh_collider_overlap(placed, capsule, NULL);
}

static bool touches(const void *shapes, const fh_dcapsule *capsule) {
    const scene *in = shapes;
    const fh_bounds box = fh_capsule_bounds(capsule);
    fh_dcapsule context = *capsule;
    return !fh_world_search(in->world, &box, in->filter, is_clear_of, &context);
}

bool fh_world_sweep(const fh_world *world, fh_capsule capsule, fh_vec3 direction,
                    float max_distance, const fh_filter *filter, fh_hit *hit) {
    fh_sweep sweep;
    if (world == NULL || !fh_make_sweep(capsule, direction, max_distance, &sweep)) {
        return false;
    }
    sweep.any = hit == NULL;
    fh_collider collider = 0;
    const scene in = {world, filter, &collider};
    const fh_sweep_scene shapes = {&in, cast_capsule, touches};
    fh_dhit best;
    return fh_sweep_over_seams(&shapes, &sweep, &best) && fh_report_hit(&best, collider, hit);
}
