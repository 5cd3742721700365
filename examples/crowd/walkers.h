/* Characters with bodies, each of which walks to a goal of its own and leaves. */
#ifndef FOOTHOLD_CROWD_WALKERS_H
#define FOOTHOLD_CROWD_WALKERS_H

#include "steering.h"

/* Each call of walkers_advance steers once, and takes several steps. */
enum { STEERINGS_A_SECOND = 15, STEPS_A_STEERING = 4 };

typedef struct walker {
    fh_character character;
    fh_vec3 goal;
    fh_vec3 previous; /* its position before the last advance */
    bool arrived;
} walker;

typedef struct walkers {
    fh_world *world;
    steering *steering;
    walker *all;
    uint32_t count, arrived;
} walkers;

/* Scatters starts and goals over the island. Places fewer than count if no more find room.
 * False if memory runs out. Call walkers_free either way. */
bool walkers_start(walkers *crowd, fh_world *world, navmesh *mesh, const fh_character_def *def,
                   uint32_t count, uint64_t seed);
void walkers_free(walkers *crowd);

void walkers_advance(walkers *crowd);

#endif
