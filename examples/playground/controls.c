#include "controls.h"

static const float walk_speed = 4.5f, run_speed = 9, crouch_speed = 2;
static const float radians_a_pixel = 0.003f, radians_a_second = 2.2f;

const char controls_help[] =
    "WASD walk   Shift run   Space jump   C crouch   R restart   H hide text\n"
    "Click, then mouse, or arrows: look   Wheel zoom   Esc release, quit";

static void press(controls *input, SDL_Scancode key, actor *player) {
    if (key == SDL_SCANCODE_SPACE)
        input->jump_pressed = true;
    else if (key == SDL_SCANCODE_R)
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

static bool held(SDL_Scancode key) {
    return SDL_GetKeyboardState(NULL)[key];
}

static float axis(SDL_Scancode more, SDL_Scancode less) {
    return (float)held(more) - (float)held(less);
}

void controls_look(actor *player, camera *view, float seconds) {
    player->yaw += axis(SDL_SCANCODE_LEFT, SDL_SCANCODE_RIGHT) * radians_a_second * seconds;
    camera_tilt(view, axis(SDL_SCANCODE_UP, SDL_SCANCODE_DOWN) * radians_a_second * seconds / 2);
}

command controls_command(controls *input, const actor *player) {
    const fh_vec3 ahead = scaled(facing(player->yaw), axis(SDL_SCANCODE_W, SDL_SCANCODE_S));
    const fh_vec3 way =
        offset(ahead, facing(player->yaw + TURN / 4), axis(SDL_SCANCODE_A, SDL_SCANCODE_D));
    const float upright_speed = held(SDL_SCANCODE_LSHIFT) ? run_speed : walk_speed;
    const float speed = player->character.crouched ? crouch_speed : upright_speed;
    const command wish = {.walk = scaled(way, speed / fmaxf(length_of(way), 1)),
                          .jump = input->jump_pressed,
                          .crouch = held(SDL_SCANCODE_C) || held(SDL_SCANCODE_LCTRL)};
    input->jump_pressed = false;
    return wish;
}
