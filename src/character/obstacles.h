/* The controller's view of the world. An obstacle is one convex thing near the character: a
 * triangle of a mesh, or a whole solid. The controller asks two questions of them: what a
 * moving capsule hits first, and what a resting one overlaps most.
 *
 * A step asks many such questions about one small space, so the obstacles there are gathered from
 * the world once, into a cache on the stack. No answer depends on what else the cache holds, or on
 * its order. obstacles.c answers the questions; obstacles_simd.c fills the cache and culls it. */
#ifndef FH_CHARACTER_OBSTACLES_H
#define FH_CHARACTER_OBSTACLES_H

#include "character/timeline.h"

typedef struct fh_step_config fh_step_config;

typedef struct fh_obstacle {
    const fh_collider_data *collider;
    fh_face face; /* in world space; a convex collider's triangle is FH_NO_TRIANGLE */
} fh_obstacle;

/* Where a capsule meets an obstacle. */
typedef struct fh_obstacle_hit {
    fh_obstacle obstacle;
    fh_dvec point, normal; /* on the obstacle, and from it toward the capsule */
    double fraction;       /* of a sweep's displacement, after which the two just touch */
    double depth;          /* of an overlap */
} fh_obstacle_hit;

/* The capsule that a question is about. Its axis runs along up. */
typedef struct fh_obstacle_query {
    fh_dcapsule capsule;
    bool terrain_only;             /* a sweep sees only meshes and the carrier, unless one-way */
    const fh_dcapsule *started_in; /* unless NULL, a sweep passes through what this overlaps */
} fh_obstacle_query;

/* A step looks at no more of the other characters than this, so that its cost has a ceiling. Twice
 * as many as can touch one of their own size. */
enum { FH_MAX_NEIGHBOURS = 12 };

/* Obstacles that a part of the step does not see. Of a listed mesh, that is the steep triangles,
 * and if the character rides on it only those that it is deep in. */
typedef struct fh_exemptions {
    bool bodies;   /* all of them */
    bool capsules; /* all that stand as a character does */
    uint32_t count;
    const fh_collider_data *colliders[FH_MAX_NEIGHBOURS];
} fh_exemptions;

typedef enum fh_sweep_status {
    FH_SWEEP_FREE,
    FH_SWEEP_BLOCKED,
    FH_SWEEP_STARTS_IN_OVERLAP
} fh_sweep_status;

/* ---- The cache ------------------------------------------------------------------------------- */

enum { FH_MAX_OBSTACLES = 2 * FH_LIST_QUADS, FH_PACKET_SIZE = 8 };

_Static_assert(FH_MAX_OBSTACLES % FH_PACKET_SIZE == 0, "the packets hold the whole list");

/* Eight triangles in floats, for culling. Lengths are in radii of the character, from an origin
 * near it, so that the cull is as precise in any unit and anywhere in the world. */
typedef struct fh_obstacle_packet {
    float corners[3][3][FH_PACKET_SIZE]; /* by corner, then by axis */
    float error_bound[FH_PACKET_SIZE];   /* on the effect of rounding */
} fh_obstacle_packet;

typedef enum fh_cache_status {
    FH_CACHE_STALE,
    FH_CACHE_COMPLETE,  /* it holds every obstacle in its bounds */
    FH_CACHE_OVERFLOWED /* they are too many, so each question gathers them again, in pieces */
} fh_cache_status;

typedef struct fh_neighbour {
    const fh_collider_data *collider;
    double squared_distance;
} fh_neighbour;

/* The characters nearest to this one. The others are left out of the cache. */
typedef struct fh_neighbours {
    fh_dvec middle; /* of the character's axis */
    /* While the cache's bounds only grow, those who were in the searched ones have had their turn.
     */
    fh_bounds searched;
    bool are_current;
    uint32_t count;
    fh_neighbour nearest[FH_MAX_NEIGHBOURS]; /* the nearest first */
    /* Of all, kept or not: how many stand just where it does, and were added before its body. */
    uint32_t on_same_spot, earlier_on_same_spot;
} fh_neighbours;

typedef struct fh_obstacle_cache {
    fh_dbox bounds;
    fh_cache_status status;
    const fh_collider_data *only; /* unless NULL, the one collider that it is filled from */
    fh_neighbours neighbours;
    bool saw_capsule;     /* at any time in this step */
    bool any_transformed; /* some mesh in the list is not in world space */
    fh_vec3 origin;       /* of the packets */
    float origin_error; /* what a corner near it loses by being a float, or by being flushed to 0 */
    float per_radius;

    /* The step's first sweep is made before the move that needs it, and waits here. */
    struct {
        bool unused, blocked;
        fh_dcapsule capsule;
        fh_dvec displacement;
        fh_obstacle_hit hit;
    } first_sweep;

    fh_quad_list list;
    fh_obstacle_packet packets[FH_MAX_OBSTACLES / FH_PACKET_SIZE];
} fh_obstacle_cache;

/* Most of the list is only ever culled, so an obstacle is put into doubles when it is needed. entry
 * is one of the list's triangles. */
FH_INLINE fh_obstacle fh_cached_obstacle(const fh_obstacle_cache *cache, fh_timeline *timeline,
                                         uint32_t entry) {
    const uint32_t quad = entry % FH_SECOND_TRIANGLE;
    const fh_collider_data *collider = cache->list.owners[quad];
    return (fh_obstacle){collider,
                         fh_collider_face(fh_posed(timeline, collider), &cache->list.quads[quad],
                                          entry / FH_SECOND_TRIANGLE)};
}

/* The box around a capsule on a straight move. */
FH_INLINE fh_dbox fh_swept_box(const fh_dcapsule *capsule, fh_dvec displacement) {
    const fh_dvec zero = {0.0, 0.0, 0.0};
    const fh_dvec radius = {capsule->radius, capsule->radius, capsule->radius};
    return (fh_dbox){
        fh_add(fh_min3(capsule->a, capsule->b), fh_sub(fh_min3(displacement, zero), radius)),
        fh_add(fh_max3(capsule->a, capsule->b), fh_add(fh_max3(displacement, zero), radius))};
}

/* A hint that the coming questions are about somewhere new, so that the old need not be kept. */
FH_INLINE void fh_reset_cache(fh_obstacle_cache *cache, fh_dvec position) {
    cache->bounds = (fh_dbox){position, position};
    cache->neighbours.are_current = false;
    cache->status = FH_CACHE_STALE;
}

FH_INLINE bool fh_cache_covers(const fh_obstacle_cache *cache, const fh_dbox *box) {
    const fh_dvec margin =
        fh_min3(fh_sub(box->min, cache->bounds.min), fh_sub(cache->bounds.max, box->max));
    return fh_min(fh_min(margin.x, margin.y), margin.z) >= 0.0;
}

/* A hint that the coming questions keep within a box, so that one gathering serves them all. From
 * now on, neighbours are measured from the given middle. */
FH_INLINE void fh_expect_queries_in(fh_obstacle_cache *cache, const fh_dbox *box, fh_dvec middle) {
    cache->neighbours.middle = middle;
    cache->neighbours.are_current = false;
    if (cache->status != FH_CACHE_COMPLETE || !fh_cache_covers(cache, box)) {
        cache->bounds = *box;
        cache->status = FH_CACHE_STALE;
    }
}

/* ---- obstacles_simd.c ------------------------------------------------------------------------ */

/* Goes through the obstacles that are in the cache now. */
typedef void fh_cache_scan(const fh_step_config *config, void *question);

/* Gathers the obstacles in the cache's bounds. Each time that it is full, calls scan and empties
 * it. */
FH_DECLARE_KERNEL(void, fh_fill_cache, const fh_step_config *config, fh_cache_scan *scan,
                  void *question);

/* An obstacle that a capsule may touch, but not before this fraction of its displacement. */
typedef struct fh_obstacle_candidate {
    float earliest;
    uint32_t entry;
} fh_obstacle_candidate;

/* Lists the candidates for a sweep, and returns how many they are. */
FH_DECLARE_KERNEL(uint32_t, fh_cull_cache, const fh_obstacle_cache *cache,
                  const fh_dcapsule *capsule, const fh_dvec *displacement, const fh_dvec *up,
                  fh_obstacle_candidate candidates[FH_MAX_OBSTACLES]);

/* ---- obstacles.c ----------------------------------------------------------------------------- */

/* The first obstacle that a moving capsule would enter. One that it already overlaps stops it only
 * from going deeper. */
bool fh_sweep_obstacles(const fh_step_config *config, const fh_obstacle_query *query,
                        fh_dvec displacement, fh_obstacle_hit *hit);

/* The same against one collider alone. It empties the cache. */
bool fh_sweep_collider(const fh_step_config *config, const fh_collider_data *collider,
                       const fh_obstacle_query *query, fh_dvec displacement, fh_obstacle_hit *hit);

/* The same sweep of the character's own capsule, which also tells whether it starts in overlap. If
 * it does not, and the next sweep is this one again, that costs nothing. */
fh_sweep_status fh_make_first_sweep(const fh_step_config *config, const fh_dcapsule *capsule,
                                    const fh_dvec *displacement);

/* Of the obstacles that push a capsule, the one that it overlaps most. */
bool fh_deepest_overlap(const fh_step_config *config, const fh_obstacle_query *query,
                        fh_obstacle_hit *hit);

/* Does one collider push a capsule? It empties the cache. */
bool fh_overlaps_collider(const fh_step_config *config, const fh_collider_data *collider,
                          const fh_dcapsule *capsule);

/* Visits every obstacle that a capsule overlaps, one-way ones too, in no fixed order. */
typedef void fh_overlap_visitor(const fh_step_config *config, void *context,
                                const fh_obstacle_hit *hit);
void fh_visit_overlaps(const fh_step_config *config, const fh_obstacle_query *query,
                       fh_overlap_visitor *visit, void *context);

/* Is an obstacle of a mesh too steep to be a floor, from either side? */
bool fh_is_steep_triangle(const fh_step_config *config, const fh_obstacle *obstacle);

bool fh_overlaps_obstacle(const fh_step_config *config, const fh_dcapsule *capsule,
                          const fh_obstacle *obstacle);

/* Does the capsule's lower sphere just touch the obstacle that the character began the step on? */
bool fh_touches_former_ground(const fh_step_config *config, const fh_dcapsule *capsule,
                              fh_obstacle_hit *hit);

#endif
