#include "camera.h"

/* It holds the near plane, and is slimmer than the player, so that its sweep starts in free room.
 */
static const float lens_radius = 0.2f;
static const float most_pitch = 1.45f;
static const float most_step_lag = 0.6f;

camera camera_create(void) {
    return (camera){.pitch = -0.3f, .wanted_boom = 5.5f, .boom = 5.5f, .pivot_height = 1.5f};
}

void camera_tilt(camera *view, float radians) {
    view->pitch = fminf(fmaxf(view->pitch + radians, -most_pitch), most_pitch);
}

void camera_zoom(camera *view, float notches) {
    view->wanted_boom = fminf(fmaxf(view->wanted_boom * powf(0.85f, notches), 0.3f), 60);
}

void camera_follow(camera *view, const actor *player) {
    view->last_step_lag = view->step_lag;
    const float lag = ease(view->step_lag + player->report.stepped, 0, 10, TICK_SECONDS);
    view->step_lag = fminf(fmaxf(lag, -most_step_lag), most_step_lag);
}

/* How far the lens can go from a point. */
static float free_run(const game *state, fh_vec3 from, fh_vec3 direction, float most) {
    const fh_filter scenery = {.skip_layers = BODY_LAYER, .skip_one_way = true};
    fh_hit hit = {.distance = most};
    fh_world_sweep(state->scene.world, (fh_capsule){from, from, lens_radius}, direction, most,
                   &scenery, &hit);
    return hit.distance;
}

/* The pivot rises from the lower sphere, so that a low ceiling holds it down. */
static fh_vec3 place_pivot(camera *view, const game *state, float share, float seconds) {
    const fh_character *body = &state->player.character;
    const float height = body->crouched ? body->def.crouch_height : body->def.height;
    view->pivot_height = ease(view->pivot_height, height - body->def.radius, 14, seconds);
    const float lag = view->last_step_lag + (view->step_lag - view->last_step_lag) * share;
    const fh_vec3 start = offset(actor_position(&state->player, share), UP, body->def.radius);
    const float rise = fmaxf(view->pivot_height - lag - body->def.radius, 0);
    return offset(start, UP, free_run(state, start, UP, rise));
}

/* The boom shortens at once, and grows back gently. */
void camera_place(camera *view, const game *state, float share, float seconds) {
    const actor *player = &state->player;
    const float yaw = player->yaw - (1 - share) * player->last_turn;
    const fh_vec3 pivot = place_pivot(view, state, share, seconds);
    view->forward = offset(scaled(facing(yaw), cosf(view->pitch)), UP, sinf(view->pitch));
    const float wanted = ease(view->boom, view->wanted_boom, 5, seconds);
    view->boom = free_run(state, pivot, scaled(view->forward, -1), wanted);
    view->eye = offset(pivot, view->forward, -view->boom);
}
