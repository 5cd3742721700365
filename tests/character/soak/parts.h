/* The parts of the soak. Each plays every level, and prints a table with a row for each. */
#ifndef TESTS_CHARACTER_SOAK_PARTS_H
#define TESTS_CHARACTER_SOAK_PARTS_H

#include "arena.h"

/* One part's work on one level. */
typedef struct assignment {
    const char *part, *level_name;
    const arena *level;
    unsigned long long steps, seed;
    unsigned long long run;   /* play only this one; they are numbered from 1, and 0 means all */
    unsigned long long shown; /* how many faults of each kind to print */
} assignment;

enum { MAX_COLUMNS = 10 };

/* A row of a table. What the columns count is up to the part. */
typedef struct tally {
    unsigned long long steps, grounded, moved, stuck;
    unsigned long long failed[MAX_COLUMNS], tried[MAX_COLUMNS];
    double worst_step;
} tally;

typedef struct soak_part {
    const char *name;
    void (*print_heading)(void);
    tally (*play)(const assignment *work);
    void (*print_row)(const tally *row);
    bool (*passes)(const tally *total);
} soak_part;

extern const soak_part still_part, movers_part, rates_part, twins_part, crowds_part;

/* For a part that allows no fault. Column 0 counts the runs that had none. */
bool has_no_fault(const tally *total);

#endif
