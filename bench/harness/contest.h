/* One kind of query, raced among peers. */
#ifndef BENCH_CONTEST_H
#define BENCH_CONTEST_H

#include "harness/catalog.h"
#include "harness/goals.h"

#define MAX_RIVALS 4

typedef struct Rival {
    PeerId peer; /* FOOTHOLD ends a list */
    Goal goal;   /* with no name, the peer is only for context; a quick run builds none such */
    PeerId alternative; /* another way to use that peer, or FOOTHOLD; the faster way counts */
} Rival;

typedef struct Contest {
    const char *id, *title;
    Work work;
    Use use;
    size_t query_count; /* a quarter of it in a quick run and on a held-out mesh */
    float length, radius;
    bool cache_line; /* adds the time that merely reading memory takes */
    Rival rivals[MAX_RIVALS];
    /* NULL for those of queries_create. */
    Queries (*make_queries)(const Scene *scene, size_t count, float length);
} Contest;

/* Adds one mesh's cells to the open row of the open table, and returns foothold's seconds a query.
 */
double contest_run_on(const Contest *contest, Subject *subject);
/* A table with a row for each mesh of the contest's use. */
void contest_run(const Contest *contest);

#endif
