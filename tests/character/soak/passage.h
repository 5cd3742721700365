/* Could a character have got from where a step began to where it ended?
 *
 * Its path is not known, and may have bent round a corner. So the oracle looks for any path, in
 * space and time, that keeps a thin core of the body clear of every surface, and that strays from
 * the straight one by no more than the step can explain. */
#ifndef TESTS_CHARACTER_SOAK_PASSAGE_H
#define TESTS_CHARACTER_SOAK_PASSAGE_H

#include "travel.h"

typedef struct passage {
    dvec from, to; /* of the feet */
    probe core;
    int carrier;     /* a prop in whose frame the path may be straight as well, or -1 */
    double leeway;   /* how far the path may stray */
    uint32_t solids; /* a bit for each prop to keep clear of */
} passage;

/* A prop that the straight path meets if there is no way, or else -1. */
int passage_blocker(const travel *moves, const passage *way);

#endif
