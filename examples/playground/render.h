/* Draws a list of solids under a sun, with shadows, sky and haze. */
#ifndef PLAYGROUND_RENDER_H
#define PLAYGROUND_RENDER_H

#include "camera.h"
#include "shapes.h"

typedef struct renderer {
    GLuint lit_program, shadow_program, shadow_buffer;
    shapes shapes;
} renderer;

typedef struct viewport {
    const camera *camera;
    int width, height;
    float range;
    fh_vec3 focus; /* shadows are drawn around it */
} viewport;

/* Fails with the cause in SDL_GetError. */
bool renderer_create(renderer *made);

void render(const renderer *with, const viewport *port, const solid *solids, size_t count);
/* Where a point appears, in pixels from the top left. False if it is behind the eye. */
bool project(const viewport *port, fh_vec3 point, float *x, float *y);

#endif
