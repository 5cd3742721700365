/* Text on dark panels, over the picture. */
#ifndef PLAYGROUND_TEXT_H
#define PLAYGROUND_TEXT_H

#include "gl.h"
#include "scene.h"

typedef struct printer {
    GLuint program;
    model glyphs;
    float pixels_a_dot;
} printer;

/* The point of the panel that lies at (x, y) is given by shares of its width and height: 0, 0 is
 * its top left corner. */
typedef struct anchor {
    float x, y, across, down;
} anchor;

/* Fails with the cause in SDL_GetError. */
bool printer_create(printer *made);
/* Once a frame, before any print. */
void printer_begin(printer *with, int width, int height);
/* The text may have several lines. */
void print(printer *with, anchor at, colour ink, const char *format, ...);

#endif
