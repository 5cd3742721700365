/* A growing list of triangles: what a test builds a mesh from, and what its oracle loops over. */
#ifndef TESTS_SUPPORT_BUILDER_H
#define TESTS_SUPPORT_BUILDER_H

#include "support/vec.h"

#include <foothold/mesh.h>

/* All zero is an empty list. */
typedef struct builder {
    fh_triangle *triangles;
    size_t count, capacity;
} builder;

void builder_free(builder *list);

void builder_triangle(builder *list, fh_vec3 a, fh_vec3 b, fh_vec3 c);
/* Triangles a b c and a c d. */
void builder_quad(builder *list, fh_vec3 a, fh_vec3 b, fh_vec3 c, fh_vec3 d);
/* A level square centred on the Y axis. */
void builder_floor(builder *list, double y, double half_width);
void builder_box(builder *list, fh_aabb box);
/* Applies scale, then rotation, then position to every triangle so far. */
void builder_transform(builder *list, fh_pose pose, double scale);

/* A def that points into the list. */
fh_mesh_def builder_def(const builder *list);
/* Ends the program if the library refuses the triangles. */
fh_mesh *builder_mesh(const builder *list, fh_up up);

/* The same with materials, which may be NULL. */
fh_mesh *builder_mesh_with(const builder *list, const uint16_t *materials, fh_up up);
/* The same with Y up, and frees the list. */
fh_mesh *builder_finish(builder *list);
/* A mesh of one triangle, with Y up. */
fh_mesh *triangle_mesh(fh_triangle triangle);
/* Ends the program if the library refuses the grid. */
fh_mesh *checked_grid(const fh_grid_def *def);

/* realloc, except that it ends the program when memory runs out. */
void *checked_realloc(void *memory, size_t count, size_t size);

#endif
