/* Turns the game, between its last two ticks, into solids, and draws them. */
#ifndef PLAYGROUND_PICTURE_H
#define PLAYGROUND_PICTURE_H

#include "render.h"

/* prop_models holds a model for each of the scene's props. */
void draw_game(const renderer *with, const viewport *port, const game *state,
               const model *prop_models, float share);

#endif
