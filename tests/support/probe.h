/* The arguments of every kind of query at once, and random ones that aim at hard places. */
#ifndef TESTS_SUPPORT_PROBE_H
#define TESTS_SUPPORT_PROBE_H

#include "support/random.h"
#include "support/reference.h"

/* Queries of a point and rays start from capsule.a. */
typedef struct probe {
    fh_capsule capsule;
    fh_vec3 direction;
    float max_distance;
} probe;

/* Near a corner, an edge or a face of one piece, at sizes within a few powers of ten of unit. */
probe random_probe(rng *random, const reference *scene, double unit);

/* Whether no query of it misses by convention. */
bool probe_makes_sense(const probe *query);

/* Puts the probe in the message of any assertion that fails from now on. */
void probe_announce(const probe *query);

static inline fh_sphere probe_sphere(const probe *query) {
    return (fh_sphere){query->capsule.a, query->capsule.radius};
}

static inline fh_two_spheres probe_body(const probe *query) {
    return (fh_two_spheres){query->capsule.a, query->capsule.b, query->capsule.radius, false};
}

/* The bounds of the capsule. */
fh_aabb probe_box(const probe *query);

static inline fh_capsule ball_at(fh_vec3 center, float radius) {
    return (fh_capsule){center, center, radius};
}

fh_capsule capsule_moved(fh_capsule capsule, fh_vec3 direction, double distance);

/* Way number way of spoiling a value made of floats: each float in turn becomes NaN, infinity, and
 * minus infinity. False, with nothing changed, once there are no more ways. */
bool spoil(void *floats, size_t size, size_t way);

#endif
