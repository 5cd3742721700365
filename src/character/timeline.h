/* The moves that one step meets, and where each collider is in the course of that step.
 *
 * The world stays constant while characters step, so each character keeps its own clock: which
 * moves it has seen, and how much of the latest it has used. The moves that are new to a step form
 * a batch, in which each collider's lie end to end. A step advances the clock, and what lies
 * between a collider's progress before and after is its travel. Time within a step runs from 0 to
 * 1, and every travel is spread over all of it. world/motion.h defines moves and progress. */
#ifndef FH_CHARACTER_TIMELINE_H
#define FH_CHARACTER_TIMELINE_H

#include "world/motion.h"

#include <foothold/character.h>

typedef struct fh_travel {
    const fh_collider_data *mover; /* NULL if the collider is at its present pose throughout */
    double from, to;               /* progress */
    double seconds;                /* by the moves' own durations */
    double former_distance;        /* the timeline's */
    bool turns;
} fh_travel;

typedef struct fh_timeline {
    const fh_world *world;
    fh_move_clock before, after;
    bool is_first;    /* the character is new to this world, and meets none of its moves */
    bool has_moves;   /* some move may be met, or left for a later step */
    bool is_timeless; /* no time passes for the colliders */
    bool is_ahead;    /* since the character has already met its carrier's moves for this step */
    double time;      /* at which the obstacles are seen */
    double former_distance; /* the character's; fh_character_shift gives the reason */

    /* The last answers, since questions about one collider come in runs. */
    const fh_collider_data *travel_mover, *posed_collider;
    fh_travel travel;
    double posed_time;
    fh_collider_data posed;
} fh_timeline;

/* Advances a clock by some seconds, or with FLT_MAX past every move. carrier may be NULL. */
void fh_start_timeline(fh_timeline *timeline, const fh_world *world, const fh_move_clock *clock,
                       const fh_collider_data *carrier, float seconds);

/* Every move up to this serial had been met before the clock's last step. */
FH_INLINE uint64_t fh_met_serial(const fh_move_clock *clock) {
    return clock->carrier.last != 0 ? clock->carrier.after : clock->latest.after;
}

/* Might a collider that has no travel in this step have a velocity all the same? */
bool fh_may_be_under_way(const fh_timeline *timeline, const fh_collider_data *collider);

void fh_find_travel(fh_timeline *timeline, const fh_collider_data *collider);

/* The result lasts until the next call. */
FH_INLINE const fh_travel *fh_travel_of(fh_timeline *timeline, const fh_collider_data *collider) {
    static const fh_travel at_rest = {.mover = NULL};
    if (!timeline->has_moves || !collider->has_moves) {
        return &at_rest;
    }
    fh_find_travel(timeline, collider);
    return &timeline->travel;
}

const fh_collider_data *fh_pose_collider(fh_timeline *timeline, const fh_collider_data *collider);

/* A collider as it is at the timeline's time: itself, or a copy that lasts until the next call. */
FH_INLINE const fh_collider_data *fh_posed(fh_timeline *timeline,
                                           const fh_collider_data *collider) {
    return timeline->has_moves && collider->has_moves ? fh_pose_collider(timeline, collider)
                                                      : collider;
}

/* May a collider touch the bounds at any time in this step? */
bool fh_travel_touches(fh_timeline *timeline, const fh_collider_data *collider,
                       const fh_bounds *bounds);

/* The rest take a travel that has a mover, but for fh_pose_at. */

fh_pose fh_travel_pose(const fh_travel *travel, double time);

/* The pose of the collider whose travel it is. */
FH_INLINE fh_pose fh_pose_at(const fh_travel *travel, const fh_collider_data *collider,
                             double time) {
    return travel->mover != NULL ? fh_travel_pose(travel, time) : collider->pose;
}

/* Of a point that is fixed to the mover, in the move that is under way just before the time. The
 * travel takes some seconds. */
fh_surface_velocity fh_travel_velocity(const fh_travel *travel, double time, fh_dvec point);

/* The time until which the travel keeps its velocity, and turns by no more than an angle. */
double fh_travel_steady_until(const fh_travel *travel, double time, double angle);

#endif
