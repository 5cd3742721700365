/* Where a height query could leak between triangles. */
#ifndef BENCH_SEAMS_H
#define BENCH_SEAMS_H

#include "scenes/queries.h"

/* One query over each vertex that floors surround, and one over the middle of each edge that has a
 * floor on both sides. Borders are left out: a peer that refuses one has not leaked. */
Queries queries_over_seams(const Scene *scene);

#endif
