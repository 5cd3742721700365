/* A mesh must answer as a loop over its triangles with the tests of geometry.h does: to the bit,
 * but for the rounding of heights on slopes. This shows that its indexes lose nothing and break
 * ties. */
#ifndef TESTS_SUPPORT_LOOP_H
#define TESTS_SUPPORT_LOOP_H

#include "support/query_input.h"

/* The mesh has no materials. */
void assert_matches_loop(const builder *list, const fh_mesh *mesh, fh_up up,
                         const query_input *query);

#endif
