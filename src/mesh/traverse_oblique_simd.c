/* The one walk of a mesh that is not inlined into its queries: that of an oblique shape. */
#include "mesh/traverse.h"

bool FH_KERNEL(fh_traverse_oblique)(const fh_mesh *mesh, const fh_oblique_slabs *slabs,
                                    const fh_dvec *start, const fh_quad_visitor *visitor) {
    const fh_node_test test = {.kind = FH_TEST_OBLIQUE_SLABS, .oblique_slabs = slabs};
    return fh_traverse_nearest(mesh, test, *start, false, *visitor);
}
