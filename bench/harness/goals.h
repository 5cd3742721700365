/* The targets, and the geometric means that are held against them. */
#ifndef BENCH_GOALS_H
#define BENCH_GOALS_H

#include "scenes/scene.h"

/* A figure that should be high, such as a speed over a peer's, unless it is a cost. A target of
 * zero is no target. */
typedef struct Goal {
    const char *name;
    double floor, goal; /* of the mean */
    double each;        /* a floor that every mesh of the main set must reach */
    bool cost;
} Goal;

/* Soups, grids and hulls each have a mean of their own, so that a gain on one hides no loss on
 * another. The goal, and the scene's name, must last until the report. */
void goal_record(const Goal *goal, const Scene *scene, double value);
void goals_report(void);

#endif
