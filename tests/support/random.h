/* Seeded random numbers. C leaves the order of a call's arguments open, so draw at most one number
 * a statement to get the same sequence from every compiler. */
#ifndef TESTS_SUPPORT_RANDOM_H
#define TESTS_SUPPORT_RANDOM_H

#include "support/vec.h"

/* Seed it by initialising: rng random = {42}. */
typedef struct rng {
    uint64_t state;
} rng;

uint64_t random_bits(rng *random);
/* From 0 to count - 1. */
uint32_t random_below(rng *random, size_t count);
bool random_chance(rng *random, double probability);
double random_between(rng *random, double low, double high);
/* Every order of magnitude between two positive bounds is equally likely. */
double random_magnitude(rng *random, double low, double high);
/* In the cube that reaches this far from the centre along each axis. */
dvec random_near(rng *random, dvec center, double half_width);
/* Each corner is drawn by random_near. */
fh_triangle random_triangle_near(rng *random, dvec center, double half_width);
dvec random_direction(rng *random);
dvec random_on_triangle(rng *random, fh_triangle triangle);
fh_quat random_rotation(rng *random);
/* Sizes from 1 / most to most, each of either sign. If even, all three are of one size. */
fh_vec3 random_axis_scale(rng *random, double most, bool even);

#endif
