/* One triangle or solid where it stands, in double precision, and what a judge asks of it. */
#ifndef TESTS_SUPPORT_PIECE_H
#define TESTS_SUPPORT_PIECE_H

#include "support/polyhedron.h"

typedef enum piece_kind { PIECE_TRIANGLE, PIECE_BOX, PIECE_CAPSULE, PIECE_HULL } piece_kind;

typedef struct transformed_box {
    dbox local; /* after any axis_scale */
    fh_pose pose;
    double scale;
} transformed_box;

typedef struct piece {
    piece_kind kind;
    union {
        dtriangle triangle;
        transformed_box box;
        dsegment axis;
        polyhedron hull;
    };
    double radius; /* of a capsule */
    double pivot;  /* how far out its collider's position is, which rounding also follows */
    /* What a result must call it. */
    fh_collider collider;
    uint32_t index;
    uint16_t material;
} piece;

/* Writes the corners of a triangle, a box or a hull's first face, or the ends of a capsule's axis.
 * Returns how many. */
int piece_corners(const piece *shape, dvec corners[8]);
dbox piece_bounds(const piece *shape);
/* The greatest dot(point - from, direction) of any of its points. direction is unit. */
double piece_extent_along(const piece *shape, dvec from, dvec direction);

/* Negative within a capsule, and 0 within a box or a hull. */
double piece_distance(const piece *shape, dsegment segment);
/* The least of that during a straight move that starts outside. */
double piece_swept_distance(const piece *shape, dsegment segment, dvec move);
/* Whether the segment would still meet it if either were off by margin. */
bool piece_certainly_blocks(const piece *shape, dsegment segment, double margin);

/* The length of the shortest move after which the segment at most touches it. The two meet. */
double piece_minimum_translation(const piece *shape, dsegment segment);

#endif
