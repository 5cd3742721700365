/* Sweeps and overlaps of a capsule against the cached obstacles. Both look for the obstacle of the
 * lowest rank: for a sweep that is its time of impact, and for an overlap its signed distance.
 * Floats cull the cache, and the exact distance in doubles decides among the candidates. */
#include "character/controller.h"

/* Newton's method halves the distance to a graze each time, and needs far fewer for all else. */
#define MAX_NEWTON_STEPS 32
/* Over this part of a capsule's radius, its curve departs from a tangent by much less than slop. */
#define NEARLY_STRAIGHT 0x1p-11
/* A one-way floor that has come up further than this, in radii, has passed the feet. */
#define DEEPEST_ONE_WAY_LIFT 1.5
/* Surfaces that are meant to be flush are no further apart than this, by the rounding of floats. */
#define FLUSH_IN_SLOPS 16.0

typedef struct obstacle_search {
    const fh_obstacle_query *query;
    fh_dvec displacement;
    double length; /* of the displacement */
    double sole;   /* the capsule's lowest extent along the floor hint */
    double rank;   /* of the best so far */
    fh_obstacle_hit *best;
    bool found;
    bool starts_in_overlap; /* set by a sweep */
    bool starts_in_one_way; /* likewise: the feet are under the top of a one-way floor */
    bool skips_one_way_edges;
    fh_overlap_visitor *visit; /* unless NULL, an overlap calls this in place of keeping the best */
    void *context;
} obstacle_search;

/* ---- Keeping the cache up with the questions ------------------------------------------------- */

/* Calls scan until it has seen every obstacle in a box: once, unless they overflow the cache. */
FH_INLINE void scan_obstacles_in(const fh_step_config *config, const fh_dbox *box,
                                 fh_cache_scan *scan, void *question) {
    fh_obstacle_cache *cache = config->cache;
    if (cache->status == FH_CACHE_OVERFLOWED) {
        cache->bounds = *box; /* nothing will be kept, so gather no more than is needed */
    } else if (!fh_cache_covers(cache, box)) {
        /* A question that strays from the bounds is seldom the last, so they grow with a margin. */
        const double spare = 0.5 * (double)config->def->radius;
        const fh_dvec margin = {spare, spare, spare};
        cache->bounds.min = fh_min3(cache->bounds.min, fh_sub(box->min, margin));
        cache->bounds.max = fh_max3(cache->bounds.max, fh_add(box->max, margin));
        cache->status = FH_CACHE_STALE;
    }
    if (cache->status != FH_CACHE_COMPLETE) {
        FH_DISPATCH(fh_fill_cache)(config, scan, question);
    }
    scan(config, question);
}

/* ---- What sweeps and overlaps share ---------------------------------------------------------- */

FH_INLINE void run_obstacle_search(const fh_step_config *config, obstacle_search *search,
                                   fh_cache_scan *scan) {
    const fh_dcapsule *capsule = &search->query->capsule;
    FH_ASSERT(fh_length(fh_horizontal(config, fh_sub(capsule->b, capsule->a))) <=
              config->slop + FH_FLOAT_ROUNDING * fh_magnitude(capsule->b));
    const fh_dvec floor = config->floor_hint;
    const fh_dbox box = fh_swept_box(capsule, search->displacement);
    const double start = fh_min(fh_dot(floor, capsule->a), fh_dot(floor, capsule->b));
    search->sole = start + fh_min(fh_dot(floor, search->displacement), 0.0) - capsule->radius;
    scan_obstacles_in(config, &box, scan, search);
}

/* Floats cannot cull what the capsule rests on or slides along. The plane of the floor can: a
 * triangle that is wholly under the sole is never touched. */
FH_INLINE bool is_under_sole(const fh_step_config *config, const obstacle_search *search,
                             const fh_obstacle *obstacle) {
    if (obstacle->face.triangle == FH_NO_TRIANGLE) {
        return false;
    }
    const fh_dtriangle *corners = &obstacle->face.corners;
    const fh_dvec floor = config->floor_hint;
    const double top = fh_max(fh_max(fh_dot(floor, corners->a), fh_dot(floor, corners->b)),
                              fh_dot(floor, corners->c));
    return top <= search->sole + 0.5 * config->slop;
}

/* The closest points of an obstacle and the segment from a to b. */
FH_INLINE fh_closest obstacle_distance(const fh_step_config *config, const fh_obstacle *obstacle,
                                       const fh_dvec *a, const fh_dvec *b) {
    if (obstacle->face.triangle != FH_NO_TRIANGLE) {
        return FH_DISPATCH(fh_triangle_distance)(&obstacle->face.corners, a, b);
    }
    return fh_collider_distance(fh_posed(config->timeline, obstacle->collider), a, b);
}

bool fh_is_steep_triangle(const fh_step_config *config, const fh_obstacle *obstacle) {
    const fh_dvec area = fh_area_normal(&obstacle->face.corners);
    return fabs(fh_vertical(config, area)) < config->slope_cosine * fh_length(area);
}

static bool is_exempt(const fh_step_config *config, const fh_obstacle *obstacle, double depth) {
    const fh_exemptions *exempt = config->exempt;
    const fh_collider_data *collider = obstacle->collider;
    for (uint32_t i = 0; i < exempt->count; i++) {
        if (exempt->colliders[i] == collider) {
            return fh_collider_is_convex(collider) ||
                   (fh_is_steep_triangle(config, obstacle) &&
                    (collider->handle != config->character->internal.carrier ||
                     depth > (double)config->def->skin + config->tolerance));
        }
    }
    return collider->is_body ? exempt->bodies
                             : exempt->capsules && fh_stands_like_character(config, collider);
}

/* Is a one-way obstacle, which a capsule is depth inside, still under its feet? */
static bool is_one_way_underfoot(const fh_step_config *config, double depth) {
    const double skin = (double)config->def->skin + config->tolerance;
    return depth <= (config->sinking ? -config->tolerance : skin);
}

FH_INLINE void set_obstacle_hit(fh_obstacle_hit *hit, const fh_obstacle *obstacle,
                                const fh_closest *closest) {
    hit->obstacle = *obstacle;
    hit->point = closest->point;
    hit->normal = closest->normal;
    hit->fraction = hit->depth = 0.0;
}

/* Keeps an obstacle if it is the best so far. Ties go to the collider that precedes, then to the
 * lower triangle. */
FH_INLINE bool offer_obstacle(obstacle_search *search, const fh_obstacle *obstacle,
                              const fh_closest *closest, double rank) {
    bool better = !search->found || rank < search->rank;
    if (search->found && rank == search->rank) {
        const fh_obstacle *best = &search->best->obstacle;
        better = obstacle->collider == best->collider
                     ? obstacle->face.triangle < best->face.triangle
                     : fh_collider_precedes(obstacle->collider, best->collider);
    }
    if (better) {
        set_obstacle_hit(search->best, obstacle, closest);
        search->rank = rank;
        search->found = true;
    }
    return better;
}

/* ---- Sweeps ---------------------------------------------------------------------------------- */

/* May the sweep pass through an obstacle that it starts depth inside? */
static bool lets_sweep_through(const fh_step_config *config, const fh_obstacle_query *query,
                               const fh_obstacle *obstacle, double depth) {
    const fh_collider_data *collider = obstacle->collider;
    if (query->terrain_only) {
        return collider->one_way || (fh_collider_is_convex(collider) &&
                                     collider->handle != config->character->internal.carrier);
    }
    return (collider->one_way && !is_one_way_underfoot(config, depth)) ||
           (config->exempt != NULL && is_exempt(config, obstacle, depth)) ||
           (query->started_in != NULL && fh_overlaps_obstacle(config, query->started_in, obstacle));
}

static bool one_way_stops(const fh_step_config *config, const obstacle_search *search,
                          const fh_obstacle *obstacle, const fh_closest *closest) {
    fh_obstacle_hit hit;
    set_obstacle_hit(&hit, obstacle, closest);
    return fh_is_walkable(config, closest->normal) &&
           !(search->skips_one_way_edges && fh_hit_is_edge(config, &hit));
}

/* 0 for a horizontal triangle or a convex collider, and 1 for a vertical triangle. */
static double obstacle_tilt(const fh_step_config *config, const fh_obstacle *obstacle) {
    const fh_dvec area = fh_area_normal(&obstacle->face.corners);
    const double squared = fh_dot(area, area);
    const double vertical = fh_vertical(config, area);
    return squared >= DBL_MIN ? 1.0 - vertical * vertical / squared : 0.0;
}

/* Conservative advancement: the distance is convex along a straight move, so each of Newton's steps
 * ends short of the obstacle. The steps aim two slops inside it, so that a capsule that slides
 * along a surface misses the edges of its neighbours; the capsule itself stops on the outside.
 * geometry/sweep.c has a like loop with other answers: it reports a start in overlap as a hit,
 * where a character must still be able to move along or out of it. */
static void sweep_one_obstacle(const fh_step_config *config, obstacle_search *search,
                               const fh_obstacle *obstacle) {
    const fh_dcapsule *capsule = &search->query->capsule;
    const double radius = capsule->radius;
    fh_closest closest = obstacle_distance(config, obstacle, &capsule->a, &capsule->b);
    search->starts_in_overlap |= radius - closest.distance > config->slop;
    if (lets_sweep_through(config, search->query, obstacle, radius - closest.distance)) {
        search->starts_in_one_way |= obstacle->collider->one_way && closest.distance < radius &&
                                     closest.distance > 0.0 &&
                                     fh_is_walkable(config, closest.normal);
        return;
    }
    const double target = fh_min(closest.distance, radius) - 2.0 * config->slop;
    double time = 0.0; /* as a fraction of the displacement */
    for (uint32_t i = 0; (time - search->rank) * search->length <= NEARLY_STRAIGHT * radius; i++) {
        if (i > 0) {
            const fh_dvec a = fh_advance(capsule->a, search->displacement, time);
            const fh_dvec b = fh_advance(capsule->b, search->displacement, time);
            closest = obstacle_distance(config, obstacle, &a, &b);
        }
        const double closing = -fh_dot(closest.normal, search->displacement);
        if (closing <= 0.0 || closest.distance - closing * (1.0 - time) >= target) {
            return;
        }
        const double step = (closest.distance - target) / closing;
        if (step * search->length <= NEARLY_STRAIGHT * radius || i == MAX_NEWTON_STEPS) {
            /* Of the faces that share an edge, a tread is to win over its riser. And a solid floor
             * is to win over a one-way floor that it is passing. */
            const double slops = 0.25 * obstacle_tilt(config, obstacle) +
                                 (obstacle->collider->one_way ? FLUSH_IN_SLOPS : 0.0);
            const double handicap = slops * config->slop / search->length;
            const bool stops =
                !obstacle->collider->one_way || one_way_stops(config, search, obstacle, &closest);
            if (stops && offer_obstacle(search, obstacle, &closest, time + step + handicap)) {
                const double outside = time + (closest.distance - radius) / closing;
                search->best->fraction = fh_clamp(outside, 0.0, 1.0);
            }
            return;
        }
        time += step;
    }
}

static void scan_for_first_hit(const fh_step_config *config, void *question) {
    obstacle_search *search = question;
    fh_obstacle_candidate candidates[FH_MAX_OBSTACLES];
    const uint32_t count = FH_DISPATCH(fh_cull_cache)(
        config->cache, &search->query->capsule, &search->displacement, &config->up, candidates);

    /* The earliest candidate is the likeliest hit, and a hit rules out most of the others. */
    uint32_t first = 0;
    for (uint32_t i = 1; i < count; i++) {
        first = candidates[i].earliest < candidates[first].earliest ? i : first;
    }
    if (first != 0) {
        const fh_obstacle_candidate displaced = candidates[0];
        candidates[0] = candidates[first];
        candidates[first] = displaced;
    }
    for (uint32_t i = 0; i < count; i++) {
        if ((double)candidates[i].earliest <= fh_max(search->rank, 0.0)) {
            const fh_obstacle obstacle =
                fh_cached_obstacle(config->cache, config->timeline, candidates[i].entry);
            if (!is_under_sole(config, search, &obstacle)) {
                sweep_one_obstacle(config, search, &obstacle);
            }
        }
    }
}

FH_INLINE obstacle_search search_along(const fh_step_config *config, const fh_obstacle_query *query,
                                       fh_dvec displacement, fh_obstacle_hit *hit) {
    obstacle_search search = {.query = query,
                              .displacement = displacement,
                              .length = fh_max(fh_length(displacement), config->slop),
                              .rank = 1.0,
                              .best = hit};
    run_obstacle_search(config, &search, scan_for_first_hit);

    /* Feet that are under a one-way floor would be caught by the edge of its next triangle. */
    if (search.found && search.starts_in_one_way && hit->obstacle.collider->one_way &&
        !config->character->grounded) {
        search.found = false;
        search.rank = 1.0;
        search.skips_one_way_edges = true;
        run_obstacle_search(config, &search, scan_for_first_hit);
    }
    return search;
}

fh_sweep_status fh_make_first_sweep(const fh_step_config *config, const fh_dcapsule *capsule,
                                    const fh_dvec *displacement) {
    fh_obstacle_cache *cache = config->cache;
    const fh_obstacle_query query = {
        .capsule = {fh_copy(&capsule->a), fh_copy(&capsule->b), capsule->radius}};
    const obstacle_search search =
        search_along(config, &query, fh_copy(displacement), &cache->first_sweep.hit);
    cache->first_sweep.unused = !search.starts_in_overlap;
    cache->first_sweep.capsule = *capsule;
    cache->first_sweep.displacement = *displacement;
    cache->first_sweep.blocked = search.found;
    if (search.starts_in_overlap) {
        return FH_SWEEP_STARTS_IN_OVERLAP;
    }
    return search.found ? FH_SWEEP_BLOCKED : FH_SWEEP_FREE;
}

bool fh_sweep_obstacles(const fh_step_config *config, const fh_obstacle_query *query,
                        fh_dvec displacement, fh_obstacle_hit *hit) {
    fh_obstacle_cache *cache = config->cache;
    const bool repeats_first =
        cache->first_sweep.unused &&
        fh_magnitude(fh_sub(displacement, cache->first_sweep.displacement)) == 0.0 &&
        memcmp(&query->capsule, &cache->first_sweep.capsule, sizeof query->capsule) == 0;
    cache->first_sweep.unused = false;
    if (repeats_first) {
        if (cache->first_sweep.blocked) {
            *hit = cache->first_sweep.hit;
        }
        return cache->first_sweep.blocked;
    }
    return fh_magnitude(displacement) > config->slop &&
           search_along(config, query, displacement, hit).found;
}

bool fh_sweep_collider(const fh_step_config *config, const fh_collider_data *collider,
                       const fh_obstacle_query *query, fh_dvec displacement, fh_obstacle_hit *hit) {
    fh_obstacle_cache *cache = config->cache;
    cache->only = collider;
    fh_reset_cache(cache, query->capsule.a);
    const bool found = fh_magnitude(displacement) > config->slop &&
                       search_along(config, query, displacement, hit).found;
    cache->only = NULL;
    fh_reset_cache(cache, query->capsule.a);
    return found;
}

/* ---- Overlaps -------------------------------------------------------------------------------- */

/* A one-way floor pushes only from under the feet, unless the character stood on it and it has come
 * up, by an edit or a turn. */
static bool pushes_capsule(const fh_step_config *config, const fh_obstacle_hit *overlap,
                           double radius) {
    const fh_collider_data *collider = overlap->obstacle.collider;
    if (config->exempt != NULL && is_exempt(config, &overlap->obstacle, overlap->depth)) {
        return false;
    }
    if (!collider->one_way) {
        return true;
    }
    const fh_character *character = config->character;
    const bool stood_on = character->grounded && character->ground.collider == collider->handle;
    return fh_is_walkable(config, overlap->normal) &&
           (is_one_way_underfoot(config, overlap->depth) ||
            (stood_on && overlap->depth <= DEEPEST_ONE_WAY_LIFT * radius));
}

static void scan_for_overlaps(const fh_step_config *config, void *question) {
    obstacle_search *search = question;
    const fh_dcapsule *capsule = &search->query->capsule;
    fh_obstacle_candidate candidates[FH_MAX_OBSTACLES];
    const uint32_t count = FH_DISPATCH(fh_cull_cache)(config->cache, capsule, &search->displacement,
                                                      &config->up, candidates);
    for (uint32_t i = 0; i < count; i++) {
        const fh_obstacle obstacle =
            fh_cached_obstacle(config->cache, config->timeline, candidates[i].entry);
        if (is_under_sole(config, search, &obstacle)) {
            continue;
        }
        const fh_closest closest = obstacle_distance(config, &obstacle, &capsule->a, &capsule->b);
        const fh_obstacle_hit hit = {obstacle, closest.point, closest.normal,
                                     .depth = capsule->radius - closest.distance};
        if (hit.depth <= config->slop) {
            continue;
        }
        if (search->visit != NULL) {
            search->visit(config, search->context, &hit);
        } else if (pushes_capsule(config, &hit, capsule->radius) &&
                   offer_obstacle(search, &obstacle, &closest, closest.distance)) {
            search->best->depth = hit.depth;
        }
    }
}

bool fh_deepest_overlap(const fh_step_config *config, const fh_obstacle_query *query,
                        fh_obstacle_hit *hit) {
    obstacle_search search = {.query = query, .best = hit};
    run_obstacle_search(config, &search, scan_for_overlaps);
    return search.found;
}

bool fh_overlaps_collider(const fh_step_config *config, const fh_collider_data *collider,
                          const fh_dcapsule *capsule) {
    const fh_obstacle_query query = {.capsule = *capsule};
    fh_obstacle_hit hit;
    config->cache->only = collider;
    fh_reset_cache(config->cache, capsule->a);
    const bool found = fh_deepest_overlap(config, &query, &hit);
    config->cache->only = NULL;
    fh_reset_cache(config->cache, capsule->a);
    return found;
}

void fh_visit_overlaps(const fh_step_config *config, const fh_obstacle_query *query,
                       fh_overlap_visitor *visit, void *context) {
    FH_ASSERT(visit != NULL);
    obstacle_search search = {.query = query, .visit = visit, .context = context};
    run_obstacle_search(config, &search, scan_for_overlaps);
}

bool fh_overlaps_obstacle(const fh_step_config *config, const fh_dcapsule *capsule,
                          const fh_obstacle *obstacle) {
    const fh_closest closest = obstacle_distance(config, obstacle, &capsule->a, &capsule->b);
    return capsule->radius - closest.distance > config->slop;
}

typedef struct former_ground_search {
    const fh_dcapsule *capsule;
    fh_obstacle_hit *hit;
    bool touches;
} former_ground_search;

static void scan_for_former_ground(const fh_step_config *config, void *question) {
    former_ground_search *search = question;
    const fh_hit *former = &config->character->ground;
    const fh_quad_list *list = &config->cache->list;
    for (uint32_t i = 0; i < list->triangle_count; i++) {
        const uint32_t entry = list->triangles[i];
        const uint32_t quad = entry % FH_SECOND_TRIANGLE;
        const fh_collider_data *collider = list->owners[quad];
        if (list->quads[quad].infos[entry / FH_SECOND_TRIANGLE].triangle == former->triangle &&
            collider->handle == former->collider) {
            const fh_obstacle obstacle = fh_cached_obstacle(config->cache, config->timeline, entry);
            const fh_dvec *centre = &search->capsule->a;
            const fh_closest closest = obstacle_distance(config, &obstacle, centre, centre);
            search->touches = fabs(closest.distance - search->capsule->radius) <= config->slop;
            set_obstacle_hit(search->hit, &obstacle, &closest);
            return;
        }
    }
}

bool fh_touches_former_ground(const fh_step_config *config, const fh_dcapsule *capsule,
                              fh_obstacle_hit *hit) {
    const fh_dcapsule lower_sphere = {capsule->a, capsule->a, capsule->radius + config->slop};
    const fh_dbox box = fh_swept_box(&lower_sphere, (fh_dvec){0.0, 0.0, 0.0});
    former_ground_search search = {capsule, hit, false};
    scan_obstacles_in(config, &box, scan_for_former_ground, &search);
    return search.touches;
}
