/* Where queries start: 1 m above a random point of a triangle that is no wall, every such triangle
 * equally likely. Choosing by area instead would favour huge ground planes, which are cheap. */
#ifndef BENCH_QUERIES_H
#define BENCH_QUERIES_H

#include "scenes/scene.h"

/* The extra millimetre keeps a start off a floor that is exactly 1 m higher. */
#define START_HEIGHT 1.001f

#define PATCH_SIDE 32
#define PATCH_POINTS ((size_t)PATCH_SIDE * PATCH_SIDE)

typedef struct Queries {
    fh_vec3 *origins;
    fh_vec3 *directions; /* unit, uniform over the sphere */
    fh_quat *rotations;  /* of a box: half are upright, and half turned any way */
    size_t count;
    size_t batch; /* the points in one call for heights, which divides count; 0 means all */
    float length; /* of a sweep */
    float radius; /* of a capsule, or half the width of a box */
} Queries;

/* False for a wall, steeper than 84 degrees, and for a triangle with no area. */
bool is_floor(fh_triangle triangle);
/* The same scene always gives the same queries. A scene with no floor gives none. */
Queries queries_create(const Scene *scene, size_t count);
/* Points 0.25 m apart around a centre and at its height, row by row, as for grass or a decal. */
void fill_patch(fh_vec3 points[PATCH_POINTS], fh_vec3 centre);
/* As many whole patches as count holds, each a batch, above the mesh and around a usual start. */
Queries queries_in_patches(const Scene *scene, size_t count, float length);
/* One batch of 512 by 512 points above the whole mesh, whatever the count, as for a baked map. */
Queries queries_in_raster(const Scene *scene, size_t count, float length);
void queries_free(Queries *queries);

#endif
