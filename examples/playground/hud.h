/* The words on the screen: the scene's signs, the keys, and the player's state. */
#ifndef PLAYGROUND_HUD_H
#define PLAYGROUND_HUD_H

#include "render.h"
#include "text.h"

/* notice may be empty. */
void draw_hud(printer *with, const viewport *port, const game *state, const char *notice);
/* "grounded", "sliding" or "in the air". */
const char *ground_state_name(const fh_character *character);

#endif
