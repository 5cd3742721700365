/* A world with something of every kind in it, and every call that only reads one. */
#ifndef TESTS_ROBUSTNESS_TOWN_H
#define TESTS_ROBUSTNESS_TOWN_H

#include "support/query_input.h"

#include <foothold/character.h>

enum { TOWN_MESHES = 5, TOWN_PROPS = 120, TOWN_QUERIES = 400 };

typedef struct town {
    fh_mesh *meshes[TOWN_MESHES];
    fh_world *world;
    fh_collider movers[TOWN_MESHES + TOWN_PROPS]; /* the large meshes and the boxes */
    query_input queries[TOWN_QUERIES];
} town;

void town_create(town *site, fh_allocator allocator);
/* Shifts and turns the movers for a tick of 0.1 seconds. */
void town_move(town *site, int tick);
void town_destroy(town *site);

/* Everything that a call may read or write, so that none of it is on the stack. */
typedef struct errand {
    const fh_mesh *mesh;
    const fh_world *world;
    query_input query;
    fh_vec3 points[40];
    fh_character body;
    fh_character_input input;
    /* Results. */
    fh_hit hit, hits[4];
    fh_triangle faces[4];
    fh_contact contacts[4];
    fh_collider colliders[4];
    uint32_t triangles[4];
    float heights[40];
    fh_vec3 normals[40];
    fh_move_report report;
    size_t count;
} errand;

/* Sets up for one of the town's inputs, with a character that starts there. */
void errand_start(errand *job, const town *site, size_t index);
/* Of the results so far. */
uint64_t errand_hash(const errand *job);

typedef struct reading_call {
    const char *name;
    void (*make)(errand *job);
} reading_call;

extern const reading_call reading_calls[];
extern const size_t reading_call_count;

#endif
