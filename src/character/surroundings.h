/* What is near a character, as a list of convex obstacles, and the questions asked of it.
 *
 * The list is only a cache. No answer depends on what else it holds or on its order.
 *
 *   cast.c, overlap.c  the questions, which are searches by search.h
 *   cull_simd.c        ruling out most of the list in floats
 *   gather_simd.c      filling the list of list.h from the world, and batches_simd.c its batches */
#ifndef FH_CHARACTER_SURROUNDINGS_H
#define FH_CHARACTER_SURROUNDINGS_H

#include "character/list.h"
#include "world/world.h"

#include <foothold/character.h>

/* Where a capsule meets an obstacle. */
typedef struct fh_touch {
    fh_obstacle on;
    fh_dvec point, normal;
    double fraction; /* of a cast's move, after which the two just touch */
    double depth;    /* of an overlap */
} fh_touch;

typedef struct fh_region {
    fh_dvec min, max;
} fh_region;

/* Only a whole list holds every obstacle of the region. */
typedef enum fh_list_state { FH_LIST_STALE, FH_LIST_WHOLE, FH_LIST_OVERFLOWED } fh_list_state;

typedef struct fh_surroundings {
    const fh_world *world;
    const fh_character_def *def;
    fh_dvec up;
    fh_dvec floor;   /* the ground's normal, or any unit vector: only a hint */
    double walkable; /* the least part along up of a walkable normal */
    double slop;     /* an overlap this shallow is rounding, or a seam between flush surfaces */
    double slack;    /* the allowance on the def's limits */
    bool passing;    /* the character ended its last step inside something one-way */
    const fh_collider_data *carrier; /* while a platform carries the character */
    double give; /* while it jostles: how much thinner capsules are taken to be */

    fh_region region;
    fh_list_state state;
    bool saw_one_way; /* in any list of this step */
    fh_list list;
} fh_surroundings;

FH_INLINE bool fh_is_walkable(const fh_surroundings *around, fh_dvec normal) {
    return fh_dot(normal, around->up) >= around->walkable;
}

/* All that a capsule covers on a straight move. */
FH_INLINE fh_region fh_region_swept(const fh_dcapsule *capsule, fh_dvec move) {
    const fh_dvec zero = {0.0, 0.0, 0.0};
    const fh_dvec reach = {capsule->radius, capsule->radius, capsule->radius};
    return (fh_region){fh_add(fh_min3(capsule->a, capsule->b), fh_sub(fh_min3(move, zero), reach)),
                       fh_add(fh_max3(capsule->a, capsule->b), fh_add(fh_max3(move, zero), reach))};
}

FH_INLINE bool fh_region_contains(const fh_region *outer, const fh_region *inner) {
    const fh_dvec room = fh_min3(fh_sub(inner->min, outer->min), fh_sub(outer->max, inner->max));
    return fh_min(fh_min(room.x, room.y), room.z) >= 0.0;
}

/* A hint that the coming questions are about a new place, so that the list need not keep the old.
 */
FH_INLINE void fh_start_afresh(fh_surroundings *around, fh_dvec place) {
    around->region = (fh_region){place, place};
    around->state = FH_LIST_STALE;
}

/* A hint that the coming questions keep within a region, so that one gathering serves them all. */
FH_INLINE void fh_expect_region(fh_surroundings *around, const fh_region *region) {
    if (around->state != FH_LIST_WHOLE || !fh_region_contains(&around->region, region)) {
        around->region = *region;
        around->state = FH_LIST_STALE;
    }
}

/* ---- cast.c ---------------------------------------------------------------------------------- */

/* Here and below, a capsule's axis runs along up. */

/* The first obstacle that a moving capsule would enter. One that it already overlaps stops it only
 * from going deeper. */
bool fh_first_touch(fh_surroundings *around, const fh_dcapsule *capsule, const fh_dvec *move,
                    fh_touch *touch);

typedef enum fh_outlook { FH_WAY_FREE, FH_WAY_BLOCKED, FH_WAY_IN_OVERLAP } fh_outlook;

/* The same cast, which also tells whether the capsule starts in any overlap. */
fh_outlook fh_look_ahead(fh_surroundings *around, const fh_dcapsule *capsule, const fh_dvec *move,
                         fh_touch *touch);

/* ---- overlap.c ------------------------------------------------------------------------------- */

/* Of the obstacles that push a capsule, the one that it overlaps most. */
bool fh_deepest_touch(fh_surroundings *around, const fh_dcapsule *capsule, fh_touch *touch);

bool fh_is_inside_one_way(fh_surroundings *around, const fh_dcapsule *capsule);

bool fh_overlaps_obstacle(const fh_surroundings *around, const fh_dcapsule *capsule,
                          const fh_obstacle *obstacle);

/* Does the capsule's lower sphere just touch the obstacle that a hit names? */
bool fh_still_touches(fh_surroundings *around, const fh_dcapsule *capsule, const fh_hit *hit,
                      fh_touch *touch);

#endif
