/* The simulation: a player and a crowd in a scene, at a fixed tick. It knows nothing of drawing. */
#ifndef PLAYGROUND_GAME_H
#define PLAYGROUND_GAME_H

#include "scene.h"

#define TICK_SECONDS (1.0f / 60)

enum { MAX_CROWD = 16 };

/* What a person, or the autopilot, asks of a character. */
typedef struct command {
    fh_vec3 walk;
    bool jump, crouch;
    float rise; /* the upward speed on a ladder or in water */
} command;

typedef struct actor {
    fh_character character;
    fh_move_report report;
    fh_vec3 home, last_position;
    float yaw;       /* where it looks; a turntable turns it */
    float last_turn; /* how much of that came from the last tick's platform */
    float since_jump_asked, since_grounded;
    float step_microseconds; /* a running mean */
    uint32_t whim;           /* the autopilot's random state */
} actor;

typedef struct game {
    scene scene;
    actor player;
    actor crowd[MAX_CROWD];
    size_t crowd_count;
    unsigned long ticks;
} game;

/* Takes the scene. */
void game_start(game *state, scene taken);
void game_tick(game *state, command player_command);
void actor_go_home(actor *lost);
/* Between the last two ticks, by a share from 0 to 1. */
fh_vec3 actor_position(const actor *shown, float share);

#endif
