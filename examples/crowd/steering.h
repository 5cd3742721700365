/* Detour's crowd as a source of input: it says how to walk, and foothold does the walking. */
#ifndef FOOTHOLD_CROWD_STEERING_H
#define FOOTHOLD_CROWD_STEERING_H

#include "navmesh.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef struct steering steering;

/* For agents numbered from 0 to count - 1. The mesh must outlive it. NULL if memory runs out. */
steering *steering_create(navmesh *mesh, const fh_character_def *def, float speed, uint32_t count);
void steering_destroy(steering *crowd);

/* Adds an agent, and finds its path. False, with nothing added, if it has none. */
bool steering_add(steering *crowd, uint32_t agent, fh_vec3 position, fh_vec3 goal);
void steering_remove(steering *crowd, uint32_t agent);

/* Tells an agent where its character really is. Call it for each before an update. */
void steering_follow(steering *crowd, uint32_t agent, const fh_character *character);

/* Plans the next dt seconds. */
void steering_update(steering *crowd, float dt);

/* The velocity that the last update chose, for fh_character_input's walk. */
fh_vec3 steering_walk(const steering *crowd, uint32_t agent);

#ifdef __cplusplus
}
#endif
#endif
