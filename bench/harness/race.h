/* Timing. Runners take turns, so that a change in the machine's speed touches them all alike. */
#ifndef BENCH_RACE_H
#define BENCH_RACE_H

#include <stddef.h>

#define NANO 1e9
#define MICRO 1e6
#define MILLI 1e3

typedef struct Runner {
    void (*prepare)(void *context); /* before each run and not timed; may be NULL */
    void (*run)(void *context);
    void *context;
    double seconds; /* the thread's CPU time in the best round */
} Runner;

void race(Runner *runners, size_t count, int rounds);
double wall_seconds(void);
double thread_seconds(void);
/* Shortest first. */
void sort_seconds(double *seconds, size_t count);

#endif
