/* A Recast navigation mesh of where a character can walk in a world. Y is up. */
#ifndef FOOTHOLD_CROWD_NAVMESH_H
#define FOOTHOLD_CROWD_NAVMESH_H

#include <foothold/character.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct navmesh navmesh;

/* Bakes what def->filter sees in a box of finite width and depth, and keeps the largest island, so
 * that every point can be reached from every other. If nothing is walkable, the result has no
 * triangles. On failure, returns NULL, and error's message says why. */
navmesh *navmesh_bake(const fh_world *world, fh_aabb box, const fh_character_def *def,
                      fh_error *error);
void navmesh_destroy(navmesh *mesh);

/* The island's surface, which is near the ground but not on it. */
const fh_triangle *navmesh_triangles(const navmesh *mesh, size_t *count);

/* Of the island, seen from above. */
float navmesh_area(const navmesh *mesh);

/* Turns three numbers from 0 to 1 into a point of the island, evenly over its area. */
fh_vec3 navmesh_point(const navmesh *mesh, float which, float u, float v);

#ifdef __cplusplus
}
#endif
#endif
