/* What a step works on, and the phases that touch the fh_character itself. */
#ifndef FH_CHARACTER_LOAD_STORE_H
#define FH_CHARACTER_LOAD_STORE_H

#include "character/carry.h"

typedef struct fh_step_data {
    fh_step_config config;
    fh_step_state state;
    fh_frame frame;
    const fh_collider_data *anchor; /* or NULL */
    fh_depenetration depenetration;
    fh_timeline timeline;
    fh_obstacle_cache cache;
} fh_step_data;

FH_INLINE void fh_set_crouched(const fh_step_config *config, fh_step_state *state, bool crouched) {
    state->crouched = crouched;
    state->axis = fh_scale(config->up, fh_axis_length(config->def, crouched));
}

/* clock_seconds is how far the character's clock advances, which for a step is dt. */
void fh_load_step(fh_step_data *step, const fh_character *character, const fh_world *world,
                  const fh_character_input *input, double dt, float clock_seconds,
                  fh_move_report *report);

/* The only function of a step that writes the character, which the config points to. */
void fh_store_step(const fh_step_data *step, const fh_vec3 *velocity, fh_character *character,
                   fh_move_report *report);

#endif
