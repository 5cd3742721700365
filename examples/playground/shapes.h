/* Models, and the solids that the renderer draws with them. */
#ifndef PLAYGROUND_SHAPES_H
#define PLAYGROUND_SHAPES_H

#include "gl.h"
#include "scene.h"

/* A model, scaled by size and then posed. */
typedef struct solid {
    model model;
    fh_vec3 size;
    float stretch; /* of a capsule's axis */
    fh_pose pose;
    colour colour;
    bool is_ball;
    bool on_top; /* drawn over all that came before it */
} solid;

typedef struct shapes {
    model ball;
} shapes;

shapes shapes_create(void);
/* Fills a model for each prop of a scene that has not begun to move. Fails, before it fills any,
 * with the cause in SDL_GetError. */
bool models_fill_from_scene(model *filled, const scene *shown);

solid capsule_solid(const shapes *with, fh_capsule capsule, colour paint);

#endif
