/* Comparing answers. A time counts only if the answers behind it agree. */
#ifndef BENCH_ANSWERS_H
#define BENCH_ANSWERS_H

#include "peers/peer.h"

Answers answers_allocate(size_t count);
void answers_free(Answers answers);

/* How far a peer's surface may lie from foothold's: the peer's storage error, and rounding. */
float answer_tolerance(const Scene *scene, const Peer *peer, const void *mesh);
/* The share of the queries that have the same answer, from 0 to 1. */
double answers_agreement(Work work, Answers ours, Answers theirs, size_t count, float tolerance);
/* A sweep that grazes may stop far sooner or later for the least change of the surface. Two agree
 * if both lie between foothold's answers for a capsule fatter and thinner by the tolerance. */
double sweeps_agreement(Work work, const fh_mesh *mesh, Queries queries, Answers ours,
                        Answers theirs, float tolerance);

/* Says what was wrong with foothold's answers, and makes the program end with a failure. */
void report_wrong(const char *work, const char *mesh, const char *fault);
bool any_wrong(void);

#endif
