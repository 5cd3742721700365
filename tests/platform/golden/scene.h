/* Seeded geometry and questions that are the same bits under any compiler and flags.
 *
 * All arithmetic is on integer ticks. A float is made only at the end, by one conversion and a
 * multiplication by a power of two, which leaves nothing to fuse or reorder. C leaves the order of
 * arguments open, so a statement draws at most one random value. */
#ifndef GOLDEN_SCENE_H
#define GOLDEN_SCENE_H

#include <foothold/foothold.h>

enum { METRE = 1 << 16, CELLS = 24, FIELD = CELLS * METRE }; /* in ticks */

typedef struct scene {
    const char *name;
    float tick;        /* its length: a power of two */
    float ground_tick; /* likewise, for the terrain's heights alone */
    int32_t offset;    /* of the field from the origin, along both level axes */
    fh_up up;
    uint64_t random;
} scene;

/* Within the field, with y up whatever the scene's axis. */
typedef struct tick_vector {
    int32_t x, y, z;
} tick_vector;

/* Both bounds are included. */
int32_t draw_between(scene *setup, int32_t low, int32_t high);
/* Half of these lie on a coarse lattice, where vertices, edges and ties are. */
tick_vector draw_point(scene *setup);
tick_vector draw_near(scene *setup, tick_vector center, int32_t half_width);
float draw_length(scene *setup, int32_t longest);
/* Some are along an axis, and some have a component that all but vanishes. */
fh_vec3 draw_direction(scene *setup);
fh_quat draw_rotation(scene *setup);
fh_triangle draw_triangle(scene *setup, tick_vector center, int32_t half_width);
fh_capsule draw_capsule(scene *setup, tick_vector center);
fh_two_spheres draw_two_spheres(scene *setup, tick_vector center);
fh_aabb draw_box(scene *setup, tick_vector center);

float to_length(const scene *setup, int32_t ticks);
fh_vec3 to_vector(const scene *setup, tick_vector ticks);
fh_vec3 to_point(const scene *setup, tick_vector ticks);
/* The second level coordinate: z, or y with Z up. */
float across(const scene *setup, fh_vec3 point);

/* Rough terrain under a clutter of loose triangles. */
fh_mesh *make_soup(scene *setup);
/* Rough terrain with holes, from float or 16-bit samples. */
fh_mesh *make_grid(scene *setup, fh_diagonal diagonal, bool sixteen_bit);

/* Ends the program with the error's message unless a call succeeded. */
void require(bool succeeded, const fh_error *error);

#endif
