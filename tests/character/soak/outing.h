/* An outing is one character's start and all its input. Playing it checks every step against the
 * oracle. The soak plays random outings, and a test replays one that once went wrong. */
#ifndef TESTS_CHARACTER_SOAK_OUTING_H
#define TESTS_CHARACTER_SOAK_OUTING_H

#include "arena.h"

typedef enum fault {
    FAULT_NONE,
    FAULT_NOT_FINITE,
    FAULT_PENETRATION, /* by over 2 mm */
    FAULT_PASSED_THROUGH,
    FAULT_LONG_STRIDE, /* grounded, and over 2 mm further than walk and momentum allow */
    FAULT_TRAPPED,     /* it cannot leave its spot */
    FAULT_SHAKING,     /* to and fro on every tick, under steady input */
    FAULT_HANGING,     /* at rest without being grounded, so that it cannot jump */
    FAULT_LIFTED,      /* grounded, and far higher than steps and slopes can take it in a tick */
    FAULT_BLOCKED,     /* grounded, and getting nowhere although the way ahead is open */
    FAULT_COUNT
} fault;

extern const char *const fault_names[FAULT_COUNT];

/* The input's impulse and jump count on the first tick only. */
typedef struct leg {
    int ticks;
    fh_character_input input;
} leg;

enum { MAX_LEGS = 24 };

typedef struct outing {
    float radius, step_height, max_slope_degrees; /* the rest of the def is the default */
    int rate;                                     /* ticks a second */
    fh_vec3 start, momentum;
    leg legs[MAX_LEGS]; /* up to the first with no ticks */
} outing;

typedef struct outcome {
    fault fault;
    int ticks, grounded_ticks;
    fh_character character; /* as it ended */
} outcome;

/* Sees the character after each tick. */
typedef void tick_observer(const fh_character *character, void *context);

fh_character outing_character(const outing *plan);
/* Ends at the first fault, or when the character has fallen off the level. observe may be NULL. */
outcome outing_play(const arena *ground, const outing *plan, tick_observer *observe, void *context);
/* Plays it on a soup of the triangles. With FOOTHOLD_TRACE set, it prints every tick. */
fault outing_replay(const fh_triangle *triangles, size_t count, const outing *plan);

#endif
