/* Where characters start, and where they try to go. */
#ifndef BENCH_WALKS_H
#define BENCH_WALKS_H

#include "scenes/maths.h"
#include "scenes/scene.h"

/* Feet just above walkable ground with room to stand, under the usual query points. False if the
 * scene has too few such places. */
bool find_starts(const Scene *scene, const fh_mesh *mesh, fh_vec3 *starts, size_t count);
/* Velocities of 5 m/s, by tick and then by walker, that take a new heading about once a second.
 * The caller frees them. */
fh_vec3 *plan_walks(size_t walkers, size_t ticks);

#endif
