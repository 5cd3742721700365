/* The laws that hold in a world that moves. Some judge each step by the oracle, and the others
 * compare two playings of a scene. */
#ifndef TESTS_CHARACTER_SOAK_LAWS_H
#define TESTS_CHARACTER_SOAK_LAWS_H

#include "playback.h"

typedef enum breach {
    BREACH_NONE,
    BREACH_NOT_FINITE,
    BREACH_INSIDE,  /* by over 2 mm, and not stuck */
    BREACH_THROUGH, /* and neither stuck nor inside to begin with */
    BREACH_SPEED,   /* more than input, gravity and what is near explain */
    BREACH_REST,    /* idle and left alone, it moved on its ground or lost it */
    BREACH_ROLLBACK,
    BREACH_FAR_COLLIDERS,
    BREACH_HANDLES,
    BREACH_HASH, /* one of the last three changed the hash, though nothing that can be seen */
    BREACH_COUNT
} breach;

extern const char *const breach_names[BREACH_COUNT];

typedef struct verdict {
    breach breach;
    int tick, actor;
    char detail[100];
} verdict;

/* ---- step_laws.c ----------------------------------------------------------------------------- */

/* What the oracle remembers of one character. It starts as zero. */
typedef struct witness {
    fh_collider carrier; /* its last ground */
    double launch_speed; /* the most that this, or what it has touched since, may have given it */
    int resting_ticks;
} witness;

/* Judges one character's step in the tick that was just played. */
verdict judge_step(const playback *play, int index, witness *memory);

/* ---- scene_laws.c ---------------------------------------------------------------------------- */

typedef struct step_counts {
    unsigned long long steps, grounded, moved, stuck; /* moved: it touched a prop that moves */
    double worst_step; /* in processor seconds; measured only among bodies */
} step_counts;

/* Plays a scene up to its first breach, and adds to the counts. */
verdict judge_steps(const scene *script, step_counts *counts);

/* Plays two games side by side to the end, and names the first difference as the breach given. */
verdict judge_same_bits(playback *first, playback *second, breach kind);
/* Plays a scene again with far colliders, with other handles, and after a rollback to a time. */
verdict judge_history(const scene *script, int rollback_time);

#endif
