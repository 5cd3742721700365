/* Height grids: random ones, and their triangles as the contract defines them. */
#ifndef TESTS_SUPPORT_FIELD_H
#define TESTS_SUPPORT_FIELD_H

#include "support/scenery.h"

/* A grid def that owns the arrays it points to. */
typedef struct field {
    fh_grid_def def;
    float *heights;
    uint16_t *heights16, *materials;
} field;

/* Rough ground of up to longest samples a side, with every option of a def drawn at random. */
field make_field(rng *random, setting where, uint32_t longest);
void field_free(field *ground);

/* Writes a random rectangle of heights or materials to both the field and its grid. */
void edit_at_random(rng *random, field *ground, fh_mesh *grid);

/* A hole's triangles have no area. The order of the corners is not part of the contract. */
builder triangles_of_grid(const fh_grid_def *def);
/* One for each triangle, or NULL. Free it. */
uint16_t *materials_of_grid(const fh_grid_def *def);

/* As fh_mesh_triangle gives them, unchecked. A hole's have no area. */
builder triangles_of_mesh(const fh_mesh *mesh);
/* Asserts that the grid has the def's triangles, and returns them with its order of corners. */
builder read_back_grid(const fh_grid_def *def, const fh_mesh *grid);
/* Puts random inputs to the grid and to a soup of the def's triangles, as twins. */
void assert_grid_matches_soup(rng *random, const fh_grid_def *def, const fh_mesh *grid,
                              int query_count);

#endif
