/* A mesh must answer, to the bit, as a loop over its triangles with the tests of geometry.h does.
 * This shows that its indexes lose nothing and settle ties by index. */
#ifndef TESTS_SUPPORT_LOOP_H
#define TESTS_SUPPORT_LOOP_H

#include "support/probe.h"

/* Whether some surface's height at the point is so near zero, or so near halfway between two
 * floats, that the order of the arithmetic in double precision decides how it rounds. */
bool height_is_delicate(const builder *list, fh_up up, fh_vec3 point);

/* The mesh has no materials. */
void assert_matches_loop(const builder *list, const fh_mesh *mesh, fh_up up, const probe *query);

#endif
