/* Point clouds to make hulls of, and a convex solid measured by brute force over its triangles. */
#ifndef TESTS_SUPPORT_POLYHEDRON_H
#define TESTS_SUPPORT_POLYHEDRON_H

#include "support/oracle.h"
#include "support/random.h"

#include <foothold/foothold.h>

typedef enum cloud_kind {
    CLOUD_CUBE,     /* anywhere in one */
    CLOUD_SPHERE,   /* every point is a corner */
    CLOUD_LATTICE,  /* repeated, collinear and coplanar */
    CLOUD_TURNED,   /* a lattice that rounding has left nearly so */
    CLOUD_CYLINDER, /* two flat caps of many corners */
    CLOUD_CONES,    /* two corners of many edges */
    CLOUD_GLOBE,    /* in rings, whose poles are clusters 1e-16 wide */
    CLOUD_PLATE,    /* a thousandth as thick as it is wide */
    CLOUD_KINDS
} cloud_kind;

/* At least 8 points, within 2 of the origin, that enclose a volume. The caller frees them. */
fh_vec3 *cloud_create(rng *random, cloud_kind kind, size_t count);

typedef struct polyhedron {
    dtriangle *faces;
    dvec *normals; /* unit and outward */
    size_t count;
} polyhedron;

/* The triangles of a hull, where a collider of this def would put them. */
polyhedron polyhedron_of(const fh_mesh *hull, const fh_collider_def *def);
void polyhedron_free(polyhedron *solid);

/* The greatest dot(point, direction) of any of its points. */
double polyhedron_extent(const polyhedron *solid, dvec direction);

/* The part of the line origin + t * direction that is within it once each face has moved out by
 * margin. False if there is none. */
bool polyhedron_clip(const polyhedron *solid, dvec origin, dvec direction, double margin,
                     double *enter, double *leave);

/* Negative, by the length of the shortest way out, if the segment penetrates it. */
double polyhedron_distance(const polyhedron *solid, dsegment segment);

/* The least distance during a straight move that starts outside. */
double polyhedron_swept_distance(const polyhedron *solid, dsegment segment, dvec move);

#endif
