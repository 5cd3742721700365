/* A small game whose every collider has an id: a train that passes a yard, and people with bodies.
 * Where everything is depends on the tick alone, so it can be set up at any tick. */
#ifndef TESTS_SUPPORT_RAILWAY_H
#define TESTS_SUPPORT_RAILWAY_H

#include "support/vec.h"

#include <foothold/character.h>

#define RAILWAY_DT (1.0f / 64)

/* The ids. The top of the ground is at y = 0, and that of the carriage's floor at y = 1. */
enum {
    RAILWAY_GROUND = 1,
    RAILWAY_FLOOR, /* 20 m by 4 m, about the train's position */
    RAILWAY_FRONT_WALL,
    RAILWAY_REAR_WALL,
    RAILWAY_LADDER,    /* a sensor on the train */
    RAILWAY_TURNTABLE, /* at z = 20 */
    RAILWAY_LEDGE,     /* one-way, above the turntable's edge */
    RAILWAY_BANK,      /* too steep to stand on */
    RAILWAY_FIRST_BODY
};

enum { RAILWAY_PEOPLE = 5, RAILWAY_LAST_MOVE = 440 }; /* after that tick, nothing is moved */

typedef struct railway {
    dvec offset;  /* of the yard's centre from the world's origin */
    double speed; /* of the train, along x. It starts at the yard's centre */
    int tick;
    bool scrambled; /* the colliders are added in reverse, after others have come, moved and gone */
    fh_world *world;
    fh_character people[RAILWAY_PEOPLE]; /* the first three start on the train */
} railway;

/* Takes the fields before world, and makes the rest. */
railway railway_open(railway game);

/* Sends what moves to where it is so many ticks later. */
void railway_move(railway *game, int ticks);

/* One tick, in which the people walk, jump, crouch, climb and drop through the ledge. */
void railway_play(railway *game);

/* Shifts the world and the people. */
void railway_shift(railway *game, fh_vec3 offset);

/* Where a point is, relative to the position of the collider with this id. */
dvec railway_relative(const railway *game, uint64_t id, fh_vec3 point);

#endif
