/* Where queries start: 1 m above a random point of a triangle that is no wall, every such triangle
 * equally likely. Choosing by area instead would favour huge ground planes, which are cheap. */
#ifndef BENCH_QUERIES_H
#define BENCH_QUERIES_H

#include "scenes/scene.h"

/* The extra millimetre keeps a start off a floor that is exactly 1 m higher. */
#define START_HEIGHT 1.001f

typedef struct Queries {
    fh_vec3 *origins;
    fh_vec3 *directions; /* unit, uniform over the sphere */
    fh_quat *rotations;  /* of a box: half are upright, and half turned any way */
    size_t count;
    float length; /* of a sweep */
    float radius; /* of a capsule, or half the width of a box */
} Queries;

/* False for a wall, steeper than 84 degrees, and for a triangle with no area. */
bool is_floor(fh_triangle triangle);
/* The same scene always gives the same queries. A scene with no floor gives none. */
Queries queries_create(const Scene *scene, size_t count);
void queries_free(Queries *queries);

#endif
