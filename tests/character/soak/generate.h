/* Seeded levels and scenarios, in metres with Y up. */
#ifndef TESTS_CHARACTER_SOAK_GENERATE_H
#define TESTS_CHARACTER_SOAK_GENERATE_H

#include "scenario.h"
#include "support/random.h"

typedef struct generated_level {
    const char *name;
    void (*build)(builder *list, rng *random);
} generated_level;

enum { GENERATED_LEVEL_COUNT = 4 };
extern const generated_level generated_levels[GENERATED_LEVEL_COUNT];

/* It starts in a free position, just over a triangle. */
scenario generate_scenario(const arena *ground, rng *random);

#endif
