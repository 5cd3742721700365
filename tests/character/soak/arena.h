/* A level as the library sees it, and again as plain triangles for the oracle. */
#ifndef TESTS_CHARACTER_SOAK_ARENA_H
#define TESTS_CHARACTER_SOAK_ARENA_H

#include "support/builder.h"
#include "support/oracle.h"

#include <foothold/foothold.h>

typedef struct arena {
    fh_mesh *mesh;
    fh_world *world;
    const fh_triangle *triangles; /* borrowed */
    size_t count;
    /* A balanced tree: node 1 covers all of order, and nodes 2n and 2n + 1 halve node n. */
    struct sort_entry *order;
    fh_aabb *boxes;
} arena;

/* Takes the mesh, which holds the same triangles. If it is NULL, a soup is made of them. */
arena arena_create(const fh_triangle *triangles, size_t count, fh_mesh *mesh);
void arena_destroy(arena *ground);
fh_aabb arena_bounds(const arena *ground);

/* Returns true to end the search. */
typedef bool triangle_visitor(const arena *ground, uint32_t index, void *context);
/* Visits at least the triangles within the radius. True if a visit ended the search. */
bool arena_visit(const arena *ground, dsegment segment, double radius, triangle_visitor *visit,
                 void *context);

/* Whether any triangle is nearer to the segment than the radius. */
bool arena_overlaps(const arena *ground, dsegment segment, double radius);
bool arena_crosses(const arena *ground, dsegment segment);

#endif
