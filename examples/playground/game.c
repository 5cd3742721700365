#include "game.h"

#include "autopilot.h"

#include <SDL_timer.h>

static const float jump_speed = 5;
/* A jump asked for this long before landing, or after leaving a ledge, still counts. */
static const float jump_grace = 0.1f;
static const float long_ago = 1000;
static const float fall_before_return = 30;

static void place_actor(actor *placed, fh_world *world, fh_vec3 home, float yaw, uint32_t seed) {
    *placed = (actor){.home = home, .last_position = home, .yaw = yaw, .whim = seed};
    placed->since_jump_asked = placed->since_grounded = long_ago;
    fh_character_init(&placed->character, NULL, home, NULL);
    placed->character.def.body =
        fh_world_add_capsule(world, fh_character_capsule(&placed->character),
                             &(fh_collider_def){.layers = BODY_LAYER}, NULL);
    fh_character_update_body(&placed->character, world);
}

void game_start(game *state, scene taken) {
    *state =
        (game){.scene = taken, .crowd_count = taken.crowd < MAX_CROWD ? taken.crowd : MAX_CROWD};
    place_actor(&state->player, taken.world, taken.spawn, taken.spawn_yaw, 0);
    for (size_t i = 0; i < state->crowd_count; i++) {
        const float bearing = TURN * (float)i / (float)state->crowd_count;
        fh_hit ground = {.point = offset(scaled(UP, 50), facing(bearing), 12)};
        fh_world_ground(taken.world, ground.point, FLT_MAX, NULL, &ground);
        place_actor(&state->crowd[i], taken.world, offset(ground.point, UP, 0.3f), bearing + 2.5f,
                    (uint32_t)i + 1);
    }
}

void actor_go_home(actor *lost) {
    fh_character_teleport(&lost->character, lost->home);
    lost->last_position = lost->home;
}

fh_vec3 actor_position(const actor *shown, float share) {
    return blend(shown->last_position, shown->character.position, share);
}

static bool takes_jump(actor *jumper, bool asked) {
    jumper->since_jump_asked = asked ? 0 : jumper->since_jump_asked + TICK_SECONDS;
    jumper->since_grounded = jumper->character.grounded ? 0 : jumper->since_grounded + TICK_SECONDS;
    if (jumper->since_jump_asked > jump_grace || jumper->since_grounded > jump_grace)
        return false;
    jumper->since_jump_asked = jumper->since_grounded = long_ago;
    return true;
}

static void timed_step(actor *stepped, const fh_world *world, const fh_character_input *input) {
    const Uint64 start = SDL_GetPerformanceCounter();
    fh_character_step(&stepped->character, world, input, TICK_SECONDS, &stepped->report);
    const Uint64 counts = SDL_GetPerformanceCounter() - start;
    const float microseconds = 1e6f * (float)counts / (float)SDL_GetPerformanceFrequency();
    stepped->step_microseconds = ease(stepped->step_microseconds, microseconds, 3, TICK_SECONDS);
}

static fh_collider sensor_at(const fh_world *world, fh_capsule where, uint32_t layer) {
    fh_collider found = 0;
    fh_world_overlap_colliders(world, where, &(fh_filter){.only_layers = layer}, &found, 1);
    return found;
}

static bool is_under_water(const fh_world *world, const fh_character *swimmer, float height) {
    const fh_vec3 point = offset(swimmer->position, UP, height);
    return sensor_at(world, (fh_capsule){point, point, 0.01f}, WATER_LAYER) != 0;
}

/* Changes the input of one who is on a ladder, or in water up to the chest. */
static void climb_or_swim(const fh_world *world, const fh_character *character, command wish,
                          fh_character_input *input) {
    const bool reaches = wish.rise > 0 || !character->grounded;
    const fh_collider ladder =
        reaches ? sensor_at(world, fh_character_capsule(character), LADDER_LAYER) : 0;
    if (!ladder && !is_under_water(world, character, 1.2f))
        return;
    *input =
        (fh_character_input){.walk = scaled(wish.walk, 0.5f), .anchor = ladder, .floating = true};
    if (ladder || wish.rise < 0 || is_under_water(world, character, 1.4f))
        input->walk.y = wish.rise;
}

static void step_actor(actor *moved, const scene *around, command wish) {
    fh_character_input input = {.walk = wish.walk,
                                .jump_speed = takes_jump(moved, wish.jump) ? jump_speed : 0,
                                .jump_in_air = true,
                                .crouch = wish.crouch};
    climb_or_swim(around->world, &moved->character, wish, &input);
    moved->last_position = moved->character.position;
    timed_step(moved, around->world, &input);
    moved->last_turn = 2 * atan2f(moved->report.turned.y, moved->report.turned.w);
    moved->yaw += moved->last_turn;
    if (moved->character.position.y < around->lowest - fall_before_return)
        actor_go_home(moved);
    fh_character_update_body(&moved->character, around->world);
}

/* Platforms move first, so that their riders keep up with them in the same tick. */
void game_tick(game *state, command player_command) {
    state->ticks++;
    scene_move_props(&state->scene, (double)state->ticks * TICK_SECONDS, TICK_SECONDS);
    step_actor(&state->player, &state->scene, player_command);
    for (size_t i = 0; i < state->crowd_count; i++) {
        actor *wanderer = &state->crowd[i];
        step_actor(wanderer, &state->scene, wander(wanderer, state->scene.world));
    }
}
