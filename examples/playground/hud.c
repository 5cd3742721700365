#include "hud.h"

#include "controls.h"

#include <stdio.h>

static const colour white = {1, 1, 1, 1}, amber = {1, 0.85f, 0.45f, 1};
static const float margin = 10, nearest_sign = 7, furthest_sign = 40;

const char *ground_state_name(const fh_character *character) {
    return character->grounded ? "grounded" : character->sliding ? "sliding" : "in the air";
}

/* A ray with no hit to fill is a test of the line of sight. */
static void draw_sign(printer *with, const viewport *port, const fh_world *world, sign shown) {
    const fh_vec3 sight = towards(port->camera->eye, shown.position);
    const fh_filter solid_only = {.skip_layers = BODY_LAYER, .skip_one_way = true};
    anchor at = {.across = 0.5f, .down = 1};
    const bool in_range = length_of(sight) > nearest_sign && length_of(sight) < furthest_sign;
    if (in_range && project(port, shown.position, &at.x, &at.y) &&
        !fh_world_raycast(world, port->camera->eye, sight, length_of(sight), &solid_only, NULL))
        print(with, at, amber, "%s", shown.text);
}

static void draw_state(printer *with, const actor *player) {
    const fh_character *c = &player->character;
    char slope[16] = "-";
    if (c->grounded || c->sliding)
        snprintf(slope, sizeof slope, "%.0f deg",
                 acosf(fminf(c->ground.face_normal.y, 1)) * 360 / TURN);
    print(with, (anchor){margin, margin, 0, 0}, white,
          "%s%s%s%s%s\nat %.2f  %.2f  %.2f\nspeed %.1f m/s, rising %.1f\nslope %s, contacts %u",
          ground_state_name(c), c->crouched ? ", crouched" : "", c->hit_wall ? ", wall" : "",
          c->hit_ceiling ? ", ceiling" : "", c->stuck ? ", STUCK" : "", c->position.x,
          c->position.y, c->position.z, hypotf(c->velocity.x, c->velocity.z), c->velocity.y, slope,
          (unsigned)player->report.contact_count);
}

static void draw_cost(printer *with, const viewport *port, const game *state) {
    float sum = state->player.step_microseconds;
    for (size_t i = 0; i < state->crowd_count; i++)
        sum += state->crowd[i].step_microseconds;
    const unsigned count = (unsigned)state->crowd_count + 1;
    print(with, (anchor){(float)port->width - margin, margin, 1, 0}, white,
          "%.1f microseconds a step\n%u character%s at %.0f Hz", sum / (float)count, count,
          count > 1 ? "s" : "", 1 / TICK_SECONDS);
}

void draw_hud(printer *with, const viewport *port, const game *state, const char *notice) {
    const float centre = (float)port->width / 2, height = (float)port->height;
    printer_begin(with, port->width, port->height);
    for (size_t i = 0; i < state->scene.sign_count; i++)
        draw_sign(with, port, state->scene.world, state->scene.signs[i]);
    draw_state(with, &state->player);
    draw_cost(with, port, state);
    print(with, (anchor){margin, height - margin, 0, 1}, white, "%s\n%s", state->scene.title,
          controls_help);
    if (notice[0])
        print(with, (anchor){centre, height / 3, 0.5f, 0.5f}, amber, "%s", notice);
}
