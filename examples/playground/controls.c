#include "controls.h"

static const float walk_speed = 4.5f, run_speed = 9, crouch_speed = 2, rise_speed = 2.5f;
static const float radians_a_pixel = 0.003f, radians_a_second = 2.2f;

const char controls_help[] =
    "WASD walk   Shift run   Space jump, up   C crouch, down   R restart   H hide text\n"
    "Click, then mouse, or arrows: look   Wheel zoom   Esc release, quit";

static void press(controls *input, SDL_Scancode key, actor *player) {
    input->pressed[key] = true;
    if (key == SDL_SCANCODE_R)
        actor_go_home(player);
    else if (key == SDL_SCANCODE_H)
        input->hide_text = !input->hide_text;
    else if (key == SDL_SCANCODE_ESCAPE && SDL_GetRelativeMouseMode())
        SDL_SetRelativeMouseMode(SDL_FALSE);
    else if (key == SDL_SCANCODE_ESCAPE)
        input->quit = true;
}

void controls_handle(controls *input, const SDL_Event *event, actor *player, camera *view) {
    if (event->type == SDL_QUIT) {
        input->quit = true;
    } else if (event->type == SDL_KEYDOWN && !event->key.repeat) {
        press(input, event->key.keysym.scancode, player);
    } else if (event->type == SDL_MOUSEBUTTONDOWN) {
        SDL_SetRelativeMouseMode(SDL_TRUE);
    } else if (event->type == SDL_MOUSEWHEEL) {
        camera_zoom(view, (float)event->wheel.y);
    } else if (event->type == SDL_MOUSEMOTION && SDL_GetRelativeMouseMode()) {
        player->yaw -= radians_a_pixel * (float)event->motion.xrel;
        camera_tilt(view, -radians_a_pixel * (float)event->motion.yrel);
    }
}

static bool held(const controls *input, SDL_Scancode key) {
    return input->pressed[key] || SDL_GetKeyboardState(NULL)[key];
}

static float axis(const controls *input, SDL_Scancode more, SDL_Scancode less) {
    return (float)held(input, more) - (float)held(input, less);
}

void controls_look(const controls *input, actor *player, camera *view, float seconds) {
    player->yaw += axis(input, SDL_SCANCODE_LEFT, SDL_SCANCODE_RIGHT) * radians_a_second * seconds;
    camera_tilt(view,
                axis(input, SDL_SCANCODE_UP, SDL_SCANCODE_DOWN) * radians_a_second * seconds / 2);
}

command controls_command(controls *input, const actor *player) {
    const fh_vec3 ahead = scaled(facing(player->yaw), axis(input, SDL_SCANCODE_W, SDL_SCANCODE_S));
    const fh_vec3 way =
        offset(ahead, facing(player->yaw + TURN / 4), axis(input, SDL_SCANCODE_A, SDL_SCANCODE_D));
    const float upright_speed = held(input, SDL_SCANCODE_LSHIFT) ? run_speed : walk_speed;
    const float speed = player->character.crouched ? crouch_speed : upright_speed;
    const bool down = held(input, SDL_SCANCODE_C) || held(input, SDL_SCANCODE_LCTRL);
    const bool up = held(input, SDL_SCANCODE_SPACE);
    const command wish = {.walk = scaled(way, speed / fmaxf(length_of(way), 1)),
                          .jump = input->pressed[SDL_SCANCODE_SPACE],
                          .crouch = down,
                          .rise = rise_speed * ((float)up - (float)down)};
    SDL_zero(input->pressed);
    return wish;
}
