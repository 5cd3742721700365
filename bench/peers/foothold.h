/* The parts of foothold's adapter that its own sections use too. */
#ifndef BENCH_FOOTHOLD_H
#define BENCH_FOOTHOLD_H

#include "peers/peer.h"

/* Each of these ends the program if the library refuses. */
fh_world *world_create(void);
fh_collider world_add_mesh(fh_world *world, const fh_mesh *mesh, const fh_collider_def *def);
void character_init(fh_character *character, fh_collider body, fh_vec3 feet);
void character_add_body(fh_character *character, fh_world *world);

#endif
