#include "harness/race.h"

#include <stdlib.h>
#include <time.h>

static double seconds_on(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / NANO;
}

double wall_seconds(void) {
    return seconds_on(CLOCK_MONOTONIC);
}

double thread_seconds(void) {
    return seconds_on(CLOCK_THREAD_CPUTIME_ID);
}

static int ascending(const void *a, const void *b) {
    const double left = *(const double *)a, right = *(const double *)b;
    return (left > right) - (left < right);
}

void sort_seconds(double *seconds, size_t count) {
    qsort(seconds, count, sizeof *seconds, ascending);
}

static double time_once(const Runner *runner) {
    if (runner->prepare) {
        runner->prepare(runner->context);
    }
    const double start = thread_seconds();
    runner->run(runner->context);
    return thread_seconds() - start;
}

void race(Runner *runners, size_t count, int rounds) {
    for (int round = 0; round < rounds; round++) {
        for (Runner *runner = runners; runner < runners + count; runner++) {
            const double seconds = time_once(runner);
            if (round == 0 || seconds < runner->seconds) {
                runner->seconds = seconds;
            }
        }
    }
}
