/* Models, and the solids that the renderer draws with them. */
#ifndef PLAYGROUND_SHAPES_H
#define PLAYGROUND_SHAPES_H

#include "gl.h"
#include "scene.h"

/* A model, scaled by size, moved to corner, and then posed. */
typedef struct solid {
    model model;
    fh_vec3 size, corner;
    float stretch; /* of a capsule's axis */
    fh_pose pose;
    colour colour;
    bool is_ball;
    bool on_top; /* drawn over all that came before it */
} solid;

typedef struct shapes {
    model cube, ball;
} shapes;

shapes shapes_create(void);
/* Fails with the cause in SDL_GetError. */
bool model_fill_from_mesh(model *filled, const fh_mesh *mesh);

solid box_solid(const shapes *with, fh_aabb box, fh_pose pose, colour paint);
solid capsule_solid(const shapes *with, fh_capsule capsule, colour paint);

#endif
