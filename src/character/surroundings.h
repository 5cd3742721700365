/* What is near a character, as a list of convex obstacles, and the two questions asked of it.
 *
 * The list is only a cache. No answer depends on what else it holds or on its order. */
#ifndef FH_CHARACTER_SURROUNDINGS_H
#define FH_CHARACTER_SURROUNDINGS_H

#include "character/cull.h"
#include "world/query.h"

#include <foothold/character.h>

/* More than this many are dealt with in pieces. */
enum { FH_MAX_OBSTACLES = 256 };

/* A triangle of a mesh, or a whole box or capsule. */
typedef struct fh_obstacle {
    const fh_placed *owner;
    fh_face face; /* a solid has no corners, and FH_NO_TRIANGLE */
} fh_obstacle;

typedef struct fh_region {
    fh_dvec min, max;
} fh_region;

/* Only a whole list holds every obstacle of the region. */
typedef enum fh_list_state { FH_LIST_STALE, FH_LIST_WHOLE, FH_LIST_OVERFLOWED } fh_list_state;

typedef struct fh_surroundings {
    const fh_world *world;
    const fh_character_def *def;
    fh_dvec up;
    double walkable; /* the least part along up of a walkable normal */
    double slop;     /* an overlap this shallow is rounding, or a seam between flush surfaces */
    double slack;    /* the allowance on limits: see mover.c */
    fh_dvec floor;   /* the normal of the ground, or any unit vector: only a hint */
    bool passing;    /* the character began the step inside something one-way */
    const fh_placed *carrier; /* while a platform carries the character: see platform.c */

    fh_region region;
    fh_list_state list;
    bool saw_one_way;
    uint32_t count;
    float origin[3], per_radius; /* of the batches */
    fh_obstacle obstacles[FH_MAX_OBSTACLES];
    fh_batch batches[FH_MAX_OBSTACLES / FH_BATCH];
} fh_surroundings;

/* Where a capsule meets an obstacle. */
typedef struct fh_touch {
    const fh_placed *owner;
    fh_face face;
    fh_dvec point, normal;
    double fraction; /* of a cast's move, after which the two just touch */
    double depth;    /* of an overlap */
} fh_touch;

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

/* ---- gather.c -------------------------------------------------------------------------------- */

/* A hint that the coming questions keep within a region, so that one gathering serves them all. */
void fh_expect_region(fh_surroundings *around, const fh_region *region);

/* Goes through the obstacles that are in the list now. */
typedef void fh_obstacle_scan(fh_surroundings *around, void *question);

/* Calls scan until it has seen every obstacle in a region: once, unless they overflow the list. */
void fh_scan_region(fh_surroundings *around, const fh_region *region, fh_obstacle_scan *scan,
                    void *question);

/* ---- touch.c --------------------------------------------------------------------------------- */

/* The first obstacle that a moving capsule would enter. One that it already overlaps stops it only
 * from going deeper. */
bool fh_first_touch(fh_surroundings *around, const fh_dcapsule *capsule, fh_dvec move,
                    fh_touch *touch);

typedef enum fh_outlook { FH_WAY_FREE, FH_WAY_BLOCKED, FH_WAY_IN_OVERLAP } fh_outlook;

/* fh_first_touch, which also tells whether the capsule starts in any overlap. */
fh_outlook fh_look_ahead(fh_surroundings *around, const fh_dcapsule *capsule, fh_dvec move, fh_touch *touch);

/* Does a capsule overlap the one obstacle that was touched? */
bool fh_overlaps_touched(const fh_surroundings *around, const fh_dcapsule *capsule, const fh_touch *touch);

/* Does the capsule just touch the obstacle that a hit names? */
bool fh_still_touches(fh_surroundings *around, const fh_dcapsule *capsule, const fh_hit *hit,
                      fh_touch *touch);

/* The obstacle that a capsule overlaps most. */
bool fh_deepest_touch(fh_surroundings *around, const fh_dcapsule *capsule, fh_touch *touch);

bool fh_is_inside_one_way(fh_surroundings *around, const fh_dcapsule *capsule);

/* The normal of the touched face. Of faces that share the touched edge, it is the most level. */
fh_dvec fh_touched_face(const fh_touch *touch, fh_dvec up);

#endif
