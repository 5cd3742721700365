/* Plays a scene through the library, tick by tick, as a game would. */
#ifndef TESTS_CHARACTER_SOAK_PLAYBACK_H
#define TESTS_CHARACTER_SOAK_PLAYBACK_H

#include "travel.h"

typedef struct actor {
    fh_character before, after; /* the last step */
    fh_character_input input;
    fh_move_report report;
    bool was_refused;
} actor;

/* Plain data but for the world, so a copy is a saved game. */
typedef struct playback {
    const scene *script;
    fh_world *world;
    fh_collider handles[MAX_PROPS], far_handles[2];
    int ticks, time, last_step_time, beat;
    travel moves;               /* of the last tick */
    int shared_time;            /* how far the steps have got through the latest moves */
    bool teleported[MAX_PROPS]; /* so far */
    bool just_teleported[MAX_PROPS];
    actor actors[MAX_ACTORS];
    double *worst_step; /* if set, it is raised to the processor seconds of the slowest step */
    bool is_traced;
} playback;

/* With FOOTHOLD_TRACE set, it prints the scene and then every tick. */
void playback_start(playback *play, const scene *script);
void playback_end(playback *play);
/* Moves the colliders and steps everyone. False when the scene is over. */
bool playback_tick(playback *play);

/* The index of the prop with a handle, or -1. */
int playback_prop(const playback *play, fh_collider handle);

/* Whether the characters have met every move in full. Only such a tick can be rolled back to. */
bool playback_is_caught_up(const playback *play);
/* By the recipe in fh_world_teleport's comment. */
void playback_roll_back(playback *play, const playback *saved);

#endif
