/* The small things that stand about in a world. */
#ifndef BENCH_PROPS_H
#define BENCH_PROPS_H

#include <foothold/foothold.h>

fh_pose upright_pose(fh_vec3 position, float heading);
/* A mound of 128 triangles. The caller destroys it. */
fh_mesh *rock_create(void);
/* Adds a crate, a post or the rock, in turn as the index grows. Each is 1 m across before scaling.
 */
fh_collider prop_add(fh_world *world, size_t index, const fh_mesh *rock,
                     const fh_collider_def *def);

#endif
