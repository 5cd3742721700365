/* Where the oracle takes each collider to be in the course of a step. It follows the comment on
 * fh_world_move, from the poses that the library was given. */
#ifndef TESTS_CHARACTER_SOAK_TRAVEL_H
#define TESTS_CHARACTER_SOAK_TRAVEL_H

#include "scene.h"

enum { MAX_KEYS = 12 };

/* The moves that one step meets. Each key is the end of a move, and the start of the next. */
typedef struct travel {
    const scene *script;
    int from, to; /* the times of the moves that the step meets, which may lag behind its own */
    int key_count;
    int times[MAX_KEYS];
    fh_pose poses[MAX_KEYS][MAX_PROPS];
} travel;

/* A rigid placement: the images of the origin and of the three axes. */
typedef struct frame {
    dvec origin, axes[3];
} frame;

/* A place and a time. Here and below, time runs from 0 to 1 over the step. */
typedef struct waypoint {
    dvec feet;
    double time;
} waypoint;

/* An upright capsule whose axis runs between two heights above its feet. */
typedef struct probe {
    double low, high, radius;
} probe;

frame prop_frame(const travel *moves, int index, double time);
dvec to_local(const frame *place, dvec point);
dvec to_world(const frame *place, dvec local);

/* The greatest speed, in metres a second, that a prop has relative to a velocity, within a distance
 * of a point, in any of the moves. It leaves out the surface_velocity. */
double prop_speed(const travel *moves, int index, dvec velocity, dvec point, double distance);

bool probe_overlaps(const travel *moves, int index, probe body, waypoint at);
/* Whether a probe that goes steadily from one waypoint to a later one meets a prop. It may miss one
 * that it enters by less than half its radius. */
bool probe_meets(const travel *moves, int index, probe body, waypoint from, waypoint to);

#endif
