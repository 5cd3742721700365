/* The arguments of every kind of query at once, and random ones that aim at hard places. */
#ifndef TESTS_SUPPORT_QUERY_INPUT_H
#define TESTS_SUPPORT_QUERY_INPUT_H

#include "support/random.h"
#include "support/reference.h"

/* Queries of a point and rays start from capsule.a. */
typedef struct query_input {
    fh_capsule capsule;
    fh_vec3 direction;
    float max_distance;
} query_input;

/* Near a corner, an edge or a face of one piece, at sizes within a few powers of ten of unit. */
query_input random_query(rng *random, const reference *scene, double unit);

/* Whether no query of it misses by convention. */
bool query_makes_sense(const query_input *query);

/* Puts the input in the message of any assertion that fails from now on. */
void query_announce(const query_input *query);

static inline fh_sphere query_sphere(const query_input *query) {
    return (fh_sphere){query->capsule.a, query->capsule.radius};
}

static inline fh_two_spheres query_body(const query_input *query) {
    return (fh_two_spheres){query->capsule.a, query->capsule.b, query->capsule.radius, false};
}

/* The bounds of the capsule. */
fh_aabb query_box(const query_input *query);

static inline fh_capsule ball_at(fh_vec3 center, float radius) {
    return (fh_capsule){center, center, radius};
}

fh_capsule capsule_moved(fh_capsule capsule, fh_vec3 direction, double distance);

/* Way number way of spoiling a value made of floats: each float in turn becomes NaN, infinity, and
 * minus infinity. False, with nothing changed, once there are no more ways. */
bool spoil(void *floats, size_t size, size_t way);

#endif
