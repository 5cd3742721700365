/* Where to start in a level that says nothing about it. */
#ifndef PLAYGROUND_SPAWN_H
#define PLAYGROUND_SPAWN_H

#include <foothold/mesh.h>

/* Walkable ground with room to stand and to walk, near the middle of the level's detail. A level
 * with no such place gives a point above it. */
fh_vec3 find_spawn(const fh_mesh *mesh);
/* The yaw in which one can walk and see furthest. */
float longest_view(const fh_mesh *mesh, fh_vec3 feet);

#endif
