/* fh_character_step and fh_character_move, at the end of this file, as lists of phases. Before them
 * stand the phases that read the input: integrate and stand up. */
#include "character/load_store.h"

/* A jump on a slope opens a gap at no less than this part of its speed, however fast the climb. */
#define LEAST_LIFT_OFF 0.5
/* Braking ends at this speed, in parts of the tolerance a second. */
#define STANDSTILL 0.25
/* Standing up may graze a surface by this part of the tolerance: no wall is exactly vertical. */
#define STANDING_GRAZE 0.25

static bool can_be_stepped(const fh_character *character) {
    return character != NULL && fh_check_character_def(&character->def, NULL) &&
           fh_is_finite3(character->momentum) && fh_is_finite3(character->position);
}

/* What holds after every phase. */
FH_INLINE bool is_sound(const fh_step_state *state) {
    return fh_length(state->centre) <= DBL_MAX && fh_length(state->momentum) <= DBL_MAX &&
           state->radius > 0.0 && state->contact_count <= FH_MAX_CONTACTS &&
           (!state->contact.is_new || state->ground.obstacle.collider != NULL);
}

/* ---- Integrate ------------------------------------------------------------------------------- */

/* A run up a slope is rising already, and a jump that was no faster would never leave it. */
static double jump_speed_from(const fh_step_config *config, const fh_step_state *state,
                              const fh_character_input *input) {
    const double asked = input->jump_speed;
    const fh_ground_contact *contact = &state->contact;
    if (!state->grounded || config->character->hit_wall || !fh_is_walkable(config, contact->face)) {
        return asked;
    }
    const double climb =
        fh_plane_gain(config, contact->face, fh_add(fh_widen(input->walk), state->momentum));
    return fh_max(asked, climb + LEAST_LIFT_OFF * asked);
}

/* Updates the momentum, and returns the displacement that it makes. In the air that is by its mean
 * over the step, which gives the same arc at any tick rate. */
FH_INLINE fh_dvec integrate(const fh_step_config *config, fh_step_state *state,
                            const fh_character_input *input, double dt) {
    const bool jumps = input->jump_speed > 0.0f && (state->grounded || input->jump_in_air);
    if (jumps) {
        state->momentum = fh_advance(fh_horizontal(config, state->momentum), config->up,
                                     jump_speed_from(config, state, input));
    }
    state->momentum = fh_add(state->momentum, fh_widen(input->impulse));

    /* A jump leaves the ground if it gains height in this step. An impulse must outdo the step's
     * gravity, or a lift that is weaker than that would leave it every other step. */
    const fh_dvec gravity = fh_widen(config->def->gravity);
    const fh_dvec mean = fh_advance(state->momentum, gravity, 0.5 * dt);
    const fh_dvec final = fh_advance(state->momentum, gravity, dt);
    state->grounded = state->grounded && !config->floating &&
                      !fh_points_along(config, jumps ? mean : final, config->up);
    if (!state->grounded && !config->floating) {
        state->momentum = final;
        return fh_limit_to_world(fh_scale(mean, dt));
    }

    const double slowing = (double)config->def->braking * dt;
    const fh_dvec braked =
        config->floating ? state->momentum : fh_horizontal(config, state->momentum);
    const bool stops = slowing > 0.0 && fh_magnitude(braked) < STANDSTILL * config->tolerance;
    state->momentum = stops ? (fh_dvec){0.0, 0.0, 0.0} : fh_scale(braked, 1.0 / (1.0 + slowing));
    return fh_limit_to_world(fh_scale(state->momentum, dt));
}

/* ---- Stand up -------------------------------------------------------------------------------- */

static void try_to_stand(const fh_step_config *config, fh_step_state *state) {
    const fh_obstacle_query head = fh_sphere_query(
        fh_add(state->centre, state->axis), state->radius - STANDING_GRAZE * config->tolerance);
    const double growth = (double)config->def->height - (double)config->def->crouch_height;
    fh_obstacle_hit ceiling;
    if (!fh_sweep_vertically(config, &head, growth, &ceiling)) {
        fh_set_crouched(config, state, false);
    }
}

/* ---- The phases in order --------------------------------------------------------------------- */

/* Once a mesh is found around a crushed character, the rest of the step does not see it. */
static void look_for_enclosing_mesh(fh_step_data *step, double time) {
    const fh_depenetration *depenetration = &step->depenetration;
    if ((depenetration->stuck || depenetration->crushed) && !depenetration->just_spawned &&
        step->config.enclosing == NULL) {
        fh_see_obstacles_at(&step->config, time, step->state.centre);
        step->config.enclosing = fh_find_enclosing_mesh(&step->config, &step->state);
    }
}

/* Phases 5 to 7: the character's own move, among colliders that hold still meanwhile. */
FH_INLINE void move_in_slice(fh_step_data *step, fh_motion *motion) {
    const fh_step_config *config = &step->config;
    fh_step_state *state = &step->state;
    fh_depenetration *depenetration = &step->depenetration;

    /* 5. Divide into substeps, and sweep along the first. */
    fh_divide_motion(config, state, motion);
    const fh_sweep_status first_sweep = fh_sweep_ahead(config, state, motion);

    /* 6. Depenetrate, if that sweep starts in overlap. */
    if (first_sweep == FH_SWEEP_STARTS_IN_OVERLAP) {
        fh_depenetrate(config, state, motion->heading, depenetration);
        FH_ASSERT(is_sound(state));
    } else {
        depenetration->stuck = depenetration->squeezed = depenetration->just_spawned = false;
    }

    /* 7. Move. */
    state->contact.is_new = false;
    if (depenetration->stuck) {
        fh_exemptions meshes;
        fh_find_catching_meshes(config, state, &meshes);
        fh_step_config caught = *config;
        caught.exempt = &meshes;
        fh_move_substeps(&caught, state, motion, first_sweep);
    } else {
        fh_move_substeps(config, state, motion, first_sweep);
    }
    FH_ASSERT(is_sound(state) && (!state->grounded || state->contact.is_new));
}

/* Phases 4 to 8, for each slice of time. Where nothing moves nearby, the step is one slice. The
 * displacements are those of the whole step. */
FH_INLINE void move_through_slices(fh_step_data *step, fh_dvec walk, fh_dvec by_momentum,
                                   bool may_snap, double dt) {
    const fh_step_config *config = &step->config;
    fh_step_state *state = &step->state;
    const bool anything_moves =
        step->timeline.has_moves || fh_magnitude(state->frame_velocity) > 0.0;
    bool was_run_over = false;
    double crushed = 0.0;
    double time = 0.0;
    for (uint32_t slices_left = FH_MAX_SLICES; time < 1.0; slices_left--) {
        const bool was_grounded = state->grounded;
        const fh_dvec drift = fh_limit_to_world(fh_advance(by_momentum, step->frame.conveyor, dt));
        fh_motion motion;
        motion.walk = walk;
        motion.by_momentum = drift;
        motion.may_snap = may_snap;

        /* 4. Be carried by the frame, and pushed by what moves in it. */
        fh_slice slice = {.from = time, .to = 1.0};
        if (anything_moves) {
            look_for_enclosing_mesh(step, time);
            fh_carry_through_slice(config, state, &step->frame, fh_add(walk, drift), slices_left,
                                   &slice);
            motion.walk = fh_scale(walk, slice.to - time);
            motion.by_momentum = fh_scale(drift, slice.to - time);
            step->depenetration.crushed |= slice.crushed > 0.0;
            if (fh_magnitude(slice.pushed) > 0.0) {
                fh_discount_push(config, state, slice.pushed, &motion);
                if (fh_length(fh_horizontal(config, slice.pushed)) > config->slop) {
                    step->depenetration.pressure = 1;
                }
            }
            state->sliding = false;
            FH_ASSERT(is_sound(state));
        }
        motion.seconds = dt * (slice.to - time);
        time = slice.to;

        look_for_enclosing_mesh(step, time);
        move_in_slice(step, &motion);
        crushed += slice.crushed;
        was_run_over |=
            crushed > state->radius || (slice.crushed > 0.0 && step->depenetration.stuck);

        /* 8. Change to the frame of a new ground, or leave the old one. One who is stuck keeps its
         * carrier, or it would ride off on the inside of what has crushed it. */
        if (!step->depenetration.stuck || !was_grounded || !state->grounded) {
            const fh_dvec gained = fh_change_frame(config, state, was_grounded, &step->frame);
            if (time < 1.0) {
                by_momentum = fh_limit_to_world(fh_advance(by_momentum, gained, dt));
            }
        }
    }
    /* What is thin and fast may have gone right through, and what is hollow right over, and left no
     * overlap to show for it. */
    step->depenetration.stuck |= was_run_over || config->enclosing != NULL;
}

bool fh_character_step(fh_character *character, const fh_world *world,
                       const fh_character_input *input, float dt, fh_move_report *report) {
    static const fh_character_input no_input = {.crouch = false};
    input = input != NULL ? input : &no_input;
    if (!can_be_stepped(character) || !fh_is_finite3(input->walk) ||
        !fh_is_finite3(input->impulse) || !fh_is_finite(input->jump_speed) || !fh_is_finite(dt) ||
        dt < 0.0f) {
        return false;
    }

    /* 1. Load, in the frame of what carries the character. */
    fh_step_data step;
    const fh_step_config *config = &step.config;
    fh_step_state *state = &step.state;
    fh_load_step(&step, character, world, input, dt, dt, report);

    /* 2. Crouch, follow a teleport of the carrier, and take hold or let go. */
    if (input->crouch) {
        fh_set_crouched(config, state, true);
    }
    fh_follow_teleport(config, state, dt, &step.frame);
    fh_change_anchor(config, state, step.anchor, dt, &step.frame);
    FH_ASSERT(is_sound(state));

    /* The frame moves for as long as its carrier's moves say, which is not quite dt where the two
     * rates differ. The character's velocity is to show nothing of that. */
    const fh_dvec start =
        fh_advance(state->centre, state->frame_velocity, step.frame.seconds - (double)dt);

    /* 3. Integrate. A jump takes a conveyor's speed along. */
    const fh_dvec asked = fh_widen(input->walk);
    const fh_dvec walk =
        fh_limit_to_world(fh_scale(input->floating ? asked : fh_horizontal(config, asked), dt));
    fh_dvec by_momentum = integrate(config, state, input, dt);
    if (!state->grounded) {
        by_momentum =
            fh_advance(by_momentum, fh_change_frame(config, state, true, &step.frame), dt);
    }
    FH_ASSERT(is_sound(state));

    /* 4 to 8. Be carried and pushed, depenetrate, and move. */
    move_through_slices(&step, walk, by_momentum, true, dt);

    /* 9. Stand up. */
    if (state->crouched && !input->crouch) {
        try_to_stand(config, state);
    }

    /* 10. Store. */
    const fh_vec3 velocity =
        dt > 0.0f ? fh_narrow_velocity(fh_scale(fh_sub(state->centre, start), 1.0 / (double)dt))
                  : character->velocity;
    fh_store_step(&step, &velocity, character, report);
    return true;
}

bool fh_character_move(fh_character *character, const fh_world *world, fh_vec3 displacement,
                       fh_move_report *report) {
    if (!can_be_stepped(character) || !fh_is_finite3(displacement)) {
        return false;
    }
    fh_step_data step;
    const fh_step_config *config = &step.config;
    fh_step_state *state = &step.state;
    const fh_character_input holding_on = {
        .anchor = character->internal.anchored ? character->internal.carrier : 0};
    fh_load_step(&step, character, world, &holding_on, 0.0, FLT_MAX, report);
    fh_follow_teleport(config, state, 0.0, &step.frame);
    fh_change_anchor(config, state, step.anchor, 0.0, &step.frame);
    if (!character->grounded && step.anchor == NULL) {
        fh_hover_with_carrier(config, state, &step.frame);
    }

    /* The horizontal part acts as a walk, and the vertical part as a jump or a fall. */
    const fh_dvec whole = fh_limit_to_world(fh_widen(displacement));
    const bool goes_up = fh_points_along(config, whole, config->up);
    const bool goes_down = fh_points_along(config, fh_negate(whole), config->up);
    const double vertical = goes_up || goes_down ? fh_vertical(config, whole) : 0.0;
    state->grounded = state->grounded && !goes_up;
    move_through_slices(&step, fh_horizontal(config, whole), fh_scale(config->up, vertical),
                        state->grounded, 0.0);

    /* Ground with no move left to meet is at rest, unless a step in this tick has met it. */
    const bool follows_step = step.timeline.before.latest.longest_step < FLT_MAX &&
                              step.frame.carrier != NULL &&
                              step.frame.carrier->handle == character->internal.carrier;
    if (state->grounded && step.frame.travel.seconds == 0.0 && !follows_step) {
        state->frame_velocity = (fh_dvec){0.0, 0.0, 0.0};
    }
    fh_store_step(&step, &character->velocity, character, report);
    return true;
}
