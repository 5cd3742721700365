#include "autopilot.h"

static const float home_range = 9;

/* From 0 to 1. */
static float next_whim(actor *wanderer) {
    wanderer->whim = wanderer->whim * 1664525u + 1013904223u;
    return (float)(wanderer->whim >> 8) / (1 << 24);
}

static bool drop_ahead(const actor *walker, const fh_world *world) {
    const fh_vec3 ahead = offset(walker->character.position, facing(walker->yaw), 0.8f);
    const fh_filter scenery = {.skip_layers = BODY_LAYER};
    return !fh_world_ground(world, offset(ahead, UP, 1.5f), 3.5f, &scenery, NULL);
}

/* Walks ahead, and turns left at walls and drops. */
static fh_vec3 explore(actor *walker, const fh_world *world, float speed) {
    const bool drop = walker->character.grounded && drop_ahead(walker, world);
    if (drop || walker->character.hit_wall)
        walker->yaw += 6 * TICK_SECONDS;
    return scaled(facing(walker->yaw), drop ? 0 : speed);
}

command wander(actor *wanderer, const fh_world *world) {
    const fh_vec3 homeward = towards(wanderer->character.position, wanderer->home);
    if (length_of(homeward) > home_range) {
        const float turn = remainderf(atan2f(-homeward.x, -homeward.z) - wanderer->yaw, TURN);
        wanderer->yaw += turn * TICK_SECONDS;
    }
    wanderer->yaw += (next_whim(wanderer) - 0.5f) * 0.2f;
    const bool jump = next_whim(wanderer) < 0.002f;
    return (command){.walk = explore(wanderer, world, 1.8f), .jump = jump};
}

/* Every six seconds, it jumps once and crouches once. */
command scripted_walk(game *state) {
    const unsigned long phase = state->ticks % 360;
    return (command){.walk = explore(&state->player, state->scene.world, 4),
                     .jump = phase == 200,
                     .crouch = phase >= 300};
}
