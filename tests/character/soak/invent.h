/* Seeded levels and outings, in metres with Y up. */
#ifndef TESTS_CHARACTER_SOAK_INVENT_H
#define TESTS_CHARACTER_SOAK_INVENT_H

#include "outing.h"
#include "support/random.h"

typedef struct invented_level {
    const char *name;
    void (*build)(builder *list, rng *random);
} invented_level;

enum { INVENTED_LEVEL_COUNT = 4 };
extern const invented_level invented_levels[INVENTED_LEVEL_COUNT];

/* It starts in free room, just over a triangle. */
outing invent_outing(const arena *ground, rng *random);

#endif
