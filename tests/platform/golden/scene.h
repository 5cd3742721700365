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
typedef struct spot {
    int32_t x, y, z;
} spot;

/* Both bounds are included. */
int32_t draw_between(scene *place, int32_t low, int32_t high);
/* Half of these lie on a coarse lattice, where vertices, edges and ties are. */
spot draw_spot(scene *place);
spot draw_near(scene *place, spot center, int32_t reach);
float draw_length(scene *place, int32_t longest);
/* Some are along an axis, and some have a component that all but vanishes. */
fh_vec3 draw_direction(scene *place);
fh_quat draw_rotation(scene *place);
fh_triangle draw_triangle(scene *place, spot center, int32_t reach);
fh_capsule draw_capsule(scene *place, spot center);
fh_two_spheres draw_two_spheres(scene *place, spot center);
fh_aabb draw_box(scene *place, spot center);

float to_length(const scene *place, int32_t ticks);
fh_vec3 to_vector(const scene *place, spot ticks);
fh_vec3 to_point(const scene *place, spot ticks);
/* The second level coordinate: z, or y with Z up. */
float across(const scene *place, fh_vec3 point);

/* Rough terrain under a clutter of loose triangles. */
fh_mesh *make_soup(scene *place);
/* Rough terrain with holes, from float or 16-bit samples. */
fh_mesh *make_grid(scene *place, fh_diagonal diagonal, bool sixteen_bit);

/* Ends the program with the error's message unless a call succeeded. */
void require(bool succeeded, const fh_error *error);

#endif
