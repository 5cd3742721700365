/* The keyboard and the mouse. */
#ifndef PLAYGROUND_CONTROLS_H
#define PLAYGROUND_CONTROLS_H

#include "camera.h"

#include <SDL_events.h>

typedef struct controls {
    /* Keys that went down since the last tick. A tap may be shorter than a frame, and a frame may
     * have no tick. */
    bool pressed[SDL_NUM_SCANCODES];
    bool hide_text, quit;
} controls;

extern const char controls_help[];

void controls_handle(controls *input, const SDL_Event *event, actor *player, camera *view);
/* Once a frame: the arrow keys look around. */
void controls_look(const controls *input, actor *player, camera *view, float seconds);
/* Once a tick. */
command controls_command(controls *input, const actor *player);

#endif
