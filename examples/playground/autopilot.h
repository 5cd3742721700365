/* Commands for characters that no person steers. Each may also turn its actor. */
#ifndef PLAYGROUND_AUTOPILOT_H
#define PLAYGROUND_AUTOPILOT_H

#include "game.h"

/* Strolls at random, near home. */
command wander(actor *wanderer, const fh_world *world);
/* The player's walk under --frames: the same on every run, and fit for any level. */
command scripted_walk(game *state);

#endif
