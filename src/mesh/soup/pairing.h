/* Finding the triangles of a soup that can share a pair. */
#ifndef FH_MESH_SOUP_PAIRING_H
#define FH_MESH_SOUP_PAIRING_H

#include "base/core.h"
#include "mesh/quad.h"
#include "mesh/soup/source.h"

/* In place of a partner. */
#define FH_ALONE FH_NO_TRIANGLE
#define FH_DEGENERATE (FH_NO_TRIANGLE - 1u)

/* Gives each triangle its partner. Corners are matched by their bits, not their indices, so
 * unwelded meshes pair as well as welded ones. */
bool fh_find_partners(const fh_source *source, uint32_t *partners, fh_heap *heap, fh_error *error);

/* The pair of a triangle and its partner, which may be FH_ALONE or FH_DEGENERATE. */
void fh_make_quad(const fh_source *source, uint32_t triangle, uint32_t partner, fh_quad *quad);

#endif
