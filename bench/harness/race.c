#include "harness/race.h"

#include <time.h>

static double seconds_on(clockid_t clock) {
    struct timespec time;
    clock_gettime(clock, &time);
    return (double)time.tv_sec + (double)time.tv_nsec / NANO;
}

double wall_seconds(void) {
    return seconds_on(CLOCK_MONOTONIC);
}

static double time_once(const Runner *runner) {
    if (runner->prepare) {
        runner->prepare(runner->context);
    }
    const double start = seconds_on(CLOCK_THREAD_CPUTIME_ID);
    runner->run(runner->context);
    return seconds_on(CLOCK_THREAD_CPUTIME_ID) - start;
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
