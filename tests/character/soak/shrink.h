#ifndef TESTS_CHARACTER_SOAK_SHRINK_H
#define TESTS_CHARACTER_SOAK_SHRINK_H

#include "outing.h"

/* Cuts an outing that ends in a fault down to few ticks and triangles that still give that fault,
 * and prints them as a test, to be filed by its subject. */
void print_shrunk(const arena *ground, outing plan, const char *test_name);

#endif
