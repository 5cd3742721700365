/* Scenes that should end in about the same place, though not with the same bits. */
#ifndef TESTS_CHARACTER_SOAK_TWINS_H
#define TESTS_CHARACTER_SOAK_TWINS_H

#include "scene.h"

typedef enum likeness { ENDS_ALIKE, ENDS_APART, NOT_COMPARABLE } likeness;

typedef struct comparison {
    likeness likeness;
    int tick;        /* of the second scene, at which they first parted */
    double distance; /* between the ends */
    unsigned long long steps;
} comparison;

/* The same scene, in steady motion from time 0. */
scene moving_twin(const scene *script, dvec velocity);
/* Whether the first characters end within 5 cm, each seen from its scene's first prop. One that is
 * not on the ground at time 0 would be left behind, so it is not comparable. */
comparison compare_twins(const scene *still, const scene *moving);

/* Whether a scene is not chaotic: it ends in about the same place from starts that are a little
 * apart and with jumps that are a little off, and nobody is crushed. Adds to the steps. */
bool is_calm(const scene *script, unsigned long long *steps);
/* Whether two calm scenes, the same but for their rates, end in about the same place. */
comparison compare_rates(const scene *fine, const scene *coarse);

#endif
