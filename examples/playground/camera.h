/* A third-person camera on a boom, which a sphere sweep keeps out of walls. */
#ifndef PLAYGROUND_CAMERA_H
#define PLAYGROUND_CAMERA_H

#include "game.h"

typedef struct camera {
    float pitch;       /* radians above the horizon; the yaw is the player's */
    float wanted_boom; /* in metres */

    float boom;
    float pivot_height;            /* over the feet; it follows a crouch */
    float step_lag, last_step_lag; /* how far the pivot trails the player's steps */

    fh_vec3 eye, forward; /* as last placed */
} camera;

camera camera_create(void);
void camera_tilt(camera *view, float radians);
void camera_zoom(camera *view, float notches);
/* After each tick. */
void camera_follow(camera *view, const actor *player);
/* Before each frame: share is as for actor_position, and seconds is since the last frame. */
void camera_place(camera *view, const game *state, float share, float seconds);

#endif
