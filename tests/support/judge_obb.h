/* Judges of a box's sweeps and overlaps, which check what an answer claims as judge.h's do. */
#ifndef TESTS_SUPPORT_JUDGE_OBB_H
#define TESTS_SUPPORT_JUDGE_OBB_H

#include "support/query_input.h"

typedef struct obb_input {
    fh_obb box;
    fh_vec3 direction;
    float max_distance;
} obb_input;

/* The query's cast with a box of about its capsule's size. Some are flat, segments or points. */
obb_input random_obb_input(rng *random, const query_input *query, double unit);

/* The gap or overlap that counts as touching. */
double obb_contact_tolerance(fh_obb box);

/* Asks the world for the sweep, with and without a hit, and for the overlap, and judges them all.
 * Returns whether the sweep hit. */
bool judge_obb(const reference *scene, const fh_world *world, const fh_filter *filter,
               const obb_input *input, fh_hit *hit);

#endif
