/* The playground: walk a character through a level. game.c is where foothold is stepped. */
#include "autopilot.h"
#include "controls.h"
#include "hud.h"
#include "options.h"
#include "picture.h"

#include <SDL.h>

#include <stdio.h>
#include <stdlib.h>

/* After a stall, the game slows down instead of running many ticks to catch up. */
static const float longest_frame = 0.25f;
static const float notice_seconds = 8;

typedef struct app {
    options options;
    SDL_Window *window;
    renderer renderer;
    printer printer;
    model prop_models[MAX_PROPS];
    game game;
    camera camera;
    controls controls;
    char notice[400];
    float notice_age;
} app;

/* NULL opens the course. On failure, SDL_GetError has the cause. */
static bool make_scene(const app *a, const char *path, scene *made) {
    fh_error error;
    if (path ? scene_load(made, path, &a->options.level, &error) : scene_build_course(made, &error))
        return true;
    SDL_SetError("%s: %s", path ? path : "the course", error.message);
    return false;
}

/* Takes the scene. If it cannot be drawn, the old one stays. */
static bool enter_scene(app *a, scene next) {
    model models[MAX_PROPS] = {0};
    const bool drawable = models_fill_from_scene(models, &next);
    for (size_t i = 0; i < MAX_PROPS; i++)
        model_free(drawable ? &a->prop_models[i] : &models[i]);
    scene_free(drawable ? &a->game.scene : &next);
    if (!drawable)
        return false;
    SDL_memcpy(a->prop_models, models, sizeof models);
    game_start(&a->game, next);
    a->camera = camera_create();
    return true;
}

static void open_dropped_file(app *a, char *path) {
    scene next;
    const bool opened = make_scene(a, path, &next) && enter_scene(a, next);
    snprintf(a->notice, sizeof a->notice, "%s", opened ? "" : SDL_GetError());
    a->notice_age = 0;
    SDL_free(path);
}

static void handle_events(app *a) {
    for (SDL_Event event; SDL_PollEvent(&event);) {
        if (event.type == SDL_DROPFILE)
            open_dropped_file(a, event.drop.file);
        else
            controls_handle(&a->controls, &event, &a->game.player, &a->camera);
    }
}

static void tick(app *a, command wish) {
    game_tick(&a->game, wish);
    camera_follow(&a->camera, &a->game.player);
}

static viewport draw(app *a, float share) {
    viewport port = {.camera = &a->camera,
                     .range = a->game.scene.view_range,
                     .focus = actor_position(&a->game.player, share)};
    SDL_GL_GetDrawableSize(a->window, &port.width, &port.height);
    draw_game(&a->renderer, &port, &a->game, a->prop_models, share);
    if (!a->controls.hide_text)
        draw_hud(&a->printer, &port, &a->game, a->notice_age < notice_seconds ? a->notice : "");
    return port;
}

static float seconds_since(Uint64 *mark) {
    const Uint64 then = *mark;
    *mark = SDL_GetPerformanceCounter();
    return (float)(*mark - then) / (float)SDL_GetPerformanceFrequency();
}

/* Ticks are fixed, and each frame is drawn between the last two. */
static void play(app *a) {
    Uint64 mark = SDL_GetPerformanceCounter();
    float unspent = 0;
    while (!a->controls.quit) {
        const float seconds = fminf(seconds_since(&mark), longest_frame);
        handle_events(a);
        controls_look(&a->controls, &a->game.player, &a->camera, seconds);
        unspent += seconds;
        while (unspent >= TICK_SECONDS) {
            tick(a, controls_command(&a->controls, &a->game.player));
            unspent -= TICK_SECONDS;
        }
        a->notice_age += seconds;
        camera_place(&a->camera, &a->game, unspent / TICK_SECONDS, seconds);
        draw(a, unspent / TICK_SECONDS);
        SDL_GL_SwapWindow(a->window);
    }
}

/* One tick a frame. For a screenshot only the last is drawn, which spares a software renderer. */
static bool play_script(app *a) {
    for (uint32_t frame = 0; frame < a->options.frames && !a->controls.quit; frame++) {
        tick(a, scripted_walk(&a->game));
        camera_place(&a->camera, &a->game, 1, TICK_SECONDS);
        if (!a->options.screenshot) {
            handle_events(a);
            draw(a, 1);
            SDL_GL_SwapWindow(a->window);
        }
    }
    const fh_character *player = &a->game.player.character;
    printf("%s\nfeet at %.2f %.2f %.2f, %s\n", a->game.scene.title, player->position.x,
           player->position.y, player->position.z, ground_state_name(player));
    if (!a->options.screenshot)
        return true;
    const viewport port = draw(a, 1);
    return gl_save_picture(a->options.screenshot, port.width, port.height);
}

/* With no display SDL may draw off screen, which suits a script but would leave a person waiting.
 */
static bool start_video(const app *a) {
    SDL_SetMainReady();
    if (SDL_Init(SDL_INIT_VIDEO) != 0)
        return false;
    if (a->options.frames > 0 || SDL_strcmp(SDL_GetCurrentVideoDriver(), "offscreen") != 0)
        return true;
    SDL_SetError("there is no display");
    return false;
}

static bool open_window(app *a) {
    if (start_video(a))
        a->window = gl_open_window("foothold playground", a->options.screenshot != NULL);
    if (a->window)
        return renderer_create(&a->renderer) && printer_create(&a->printer);
    snprintf(a->notice, sizeof a->notice, "%s", SDL_GetError());
    SDL_SetError("cannot open a window with OpenGL 3.3: %s", a->notice);
    return false;
}

/* The level is read first, so that a bad file is reported without a window. */
static bool run(app *a) {
    scene first;
    if (!make_scene(a, a->options.file, &first))
        return false;
    if (!open_window(a)) {
        scene_free(&first);
        return false;
    }
    if (!enter_scene(a, first))
        return false;
    if (a->options.frames > 0)
        return play_script(a);
    play(a);
    return true;
}

int main(int argc, char **argv) {
    static app a;
    const command_result parsed = options_parse(&a.options, argc, argv);
    if (parsed != COMMAND_RUN)
        return parsed == COMMAND_HELPED ? EXIT_SUCCESS : EXIT_FAILURE;
    const bool succeeded = run(&a);
    if (!succeeded)
        fprintf(stderr, "foothold_play: %s\n", SDL_GetError());
    scene_free(&a.game.scene);
    SDL_Quit();
    return succeeded ? EXIT_SUCCESS : EXIT_FAILURE;
}
