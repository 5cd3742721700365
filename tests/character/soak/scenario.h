/* A scenario is one character's def, its start, and all its input as a list of segments. Playing it
 * checks every step against the oracle, and a fault is a rule that a step broke. The soak plays
 * random scenarios, and a test replays one that once went wrong. */
#ifndef TESTS_CHARACTER_SOAK_SCENARIO_H
#define TESTS_CHARACTER_SOAK_SCENARIO_H

#include "arena.h"

typedef enum fault {
    FAULT_NONE,
    FAULT_NOT_FINITE,
    FAULT_PENETRATION, /* by over 2 mm */
    FAULT_PASSED_THROUGH,
    FAULT_TOO_FAR, /* grounded, and over 2 mm further than walk and momentum allow */
    FAULT_TRAPPED, /* it cannot get away from where it is */
    FAULT_SHAKING, /* to and fro on every tick, under steady input */
    FAULT_HANGING, /* at rest without being grounded, so that it cannot jump */
    FAULT_LIFTED,  /* grounded, and far higher than steps and slopes can take it in a tick */
    FAULT_BLOCKED, /* grounded, and getting nowhere although the way ahead is open */
    FAULT_COUNT
} fault;

extern const char *const fault_names[FAULT_COUNT];

/* One input, held for some ticks. Its impulse and jump count on the first tick only. */
typedef struct input_segment {
    int ticks;
    fh_character_input input;
} input_segment;

enum { MAX_SEGMENTS = 24 };

typedef struct scenario {
    float radius, step_height, max_slope_degrees; /* the rest of the def is the default */
    int rate;                                     /* ticks a second */
    fh_vec3 start, momentum;
    input_segment segments[MAX_SEGMENTS]; /* up to the first with no ticks */
} scenario;

typedef struct outcome {
    fault fault;
    int ticks, grounded_ticks;
    fh_character character; /* as it ended */
} outcome;

/* Sees the character after each tick. */
typedef void tick_observer(const fh_character *character, void *context);

fh_character scenario_character(const scenario *script);
/* Ends at the first fault, or when the character has fallen off the level. observe may be NULL. */
outcome scenario_play(const arena *ground, const scenario *script, tick_observer *observe,
                      void *context);
/* Plays it on a soup of the triangles. With FOOTHOLD_TRACE set, it prints every tick. */
fault scenario_replay(const fh_triangle *triangles, size_t count, const scenario *script);

#endif
