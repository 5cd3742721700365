#ifndef TESTS_CHARACTER_SOAK_SHRINK_H
#define TESTS_CHARACTER_SOAK_SHRINK_H

#include "scenario.h"

/* Cuts a scenario that ends in a fault down to few ticks and triangles that still give that fault,
 * and prints them as a test, to be filed by its subject. */
void print_shrunk(const arena *ground, scenario script, const char *test_name);

#endif
