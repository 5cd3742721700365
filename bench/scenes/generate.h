/* Meshes made from a fixed seed, which need no data folder. */
#ifndef BENCH_GENERATE_H
#define BENCH_GENERATE_H

#include "scenes/scene.h"

/* Hills as 16-bit samples 1 m apart, cells by cells, starting at the given sample of an endless
 * landscape. */
Scene generate_tile(uint32_t cells, int32_t first_column, int32_t first_row);
Scene generate_grid(uint32_t cells);
/* The same hills as a soup, jittered and turned so that no edge follows an axis. */
Scene generate_terrain(uint32_t cells);
/* Dunes as float samples 0.5 m apart. */
Scene generate_dunes(uint32_t cells);
/* Unwelded blocks from pebbles to halls, heaped toward the middle of one huge ground quad. */
Scene generate_rubble(uint32_t blocks);
/* The same triangles, each shrunk a little toward its middle, so that no two share a corner. */
Scene generate_lone_triangles(const Scene *source);
/* A disc cut into slivers that all reach its centre. */
Scene generate_fan(uint32_t slivers);
/* Storeys 3 m apart over the same ground, of 200 triangles each. */
Scene generate_floors(uint32_t floors);

#endif
