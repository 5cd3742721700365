/* Riding a platform: the collider that a character stands on. The world keeps no velocities, so the
 * character remembers the pose that it last stood on, and compares. */
#include "character/controller.h"

/* A character that a hollow mesh has run over stands on its bottom, but is no passenger. */
static bool is_crushed_by(const fh_step_config *config, const fh_step_state *state,
                          const fh_collider_data *platform) {
    const fh_obstacle_query body = fh_capsule_query(state, state->centre);
    fh_obstacle_hit overlap;
    return config->character->stuck && fh_deepest_overlap(config, &body, &overlap) &&
           overlap.obstacle.collider == platform;
}

/* A character that jumps on a train has the train's speed as momentum, and hands it back on
 * landing. That speed is first known a step later. */
static void hand_back_speed(const fh_step_config *config, fh_step_state *state, fh_dvec velocity) {
    const fh_dvec horizontal = fh_horizontal(config, velocity);
    const double squared = fh_dot(horizontal, horizontal);
    if (squared >= DBL_MIN) {
        const double shared = fh_clamp(fh_dot(state->momentum, horizontal) / squared, 0.0, 1.0);
        state->momentum = fh_advance(state->momentum, horizontal, -shared);
    }
}

void fh_carry_character(const fh_step_config *config, fh_step_state *state, double dt,
                        fh_carry *carry) {
    /* A step of no time tells nothing about speed, and leaves it as it was. */
    const fh_character *character = config->character;
    const fh_pose former = character->internal.ground_pose;
    carry->ground_velocity = dt > 0.0 ? (fh_vec3){0.0f, 0.0f, 0.0f} : character->ground_velocity;
    carry->ground_pose = former;
    carry->turned = (fh_quat){0.0f, 0.0f, 0.0f, 1.0f};
    carry->just_landed = character->internal.just_landed && dt == 0.0;
    const fh_collider_data *platform =
        character->grounded ? fh_lookup_collider(config->world, character->ground.collider) : NULL;
    if (platform == NULL || memcmp(&former, &platform->pose, sizeof former) == 0) {
        return;
    }

    /* The ride is swept, so a wall scrapes the rider off. */
    if (fh_filter_sees(&config->def->filter, platform) && !is_crushed_by(config, state, platform)) {
        const fh_dvec shift =
            fh_sub(fh_collider_carry(platform, former, state->centre), state->centre);
        fh_slide slide;
        fh_start_slide(&slide, shift);
        slide.platform = platform;
        while (fh_slide_once(config, state, &slide)) {
            fh_record_obstacle(config, state, &slide.hit);
        }
        carry->turned = fh_rotation_between(former.rotation, platform->pose.rotation);
        if (dt > 0.0) {
            carry->ground_velocity = fh_narrow_velocity(fh_scale(shift, 1.0 / dt));
        }
    }
    if (character->internal.just_landed) {
        hand_back_speed(config, state, fh_widen(carry->ground_velocity));
    }
    carry->ground_pose = platform->pose;
}
