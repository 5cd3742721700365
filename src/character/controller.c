/* fh_character_step and fh_character_move, at the end of this file, as lists of phases. Before them
 * stand the phases that touch the fh_character itself or the input: load, integrate and store. */
#include "character/carry.h"

/* The slop and the tolerance are these parts of the radius. The slop, 0.3 micrometres for a person,
 * is far above the rounding of doubles. The tolerance, 1.2 mm, is above the rounding of a level's
 * floats 10 km out, so a step built at exactly step_height is climbed there too. */
#define SLOP_IN_RADII 0x1p-20
#define TOLERANCE_IN_RADII 0x1p-8
/* A position with its remainder is exact to a quarter of this part of its magnitude. */
#define POSITION_ROUNDING 0x1p-46
/* A turn of up that swings the head by this part of the radius can put it deep into a wall. */
#define FAR_SWING 0.6
/* A jump on a slope opens a gap at no less than this part of its speed, however fast the climb. */
#define LEAST_LIFT_OFF 0.5
/* A ramp built at exactly the limit is walkable, though floats tilt it a little. */
#define SLOPE_ALLOWANCE_DEGREES 0.05
/* Walking keeps its horizontal speed, which it could not on a vertical floor. */
#define STEEPEST_FLOOR_DEGREES 89.0
#define RADIANS_PER_DEGREE 0.017453292519943295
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

/* ---- Load ------------------------------------------------------------------------------------ */

/* By Taylor's series, since libm's bits differ between platforms. It is within 1e-8. */
static double slope_cosine_of(const fh_character_def *def) {
    const double degrees = (double)def->max_slope_degrees + SLOPE_ALLOWANCE_DEGREES;
    const double radians = fh_min(degrees, STEEPEST_FLOOR_DEGREES) * RADIANS_PER_DEGREE;
    const double x2 = radians * radians;
    const double x4 = x2 * x2;
    const double high = (1.0 / 40320.0 - x2 * (1.0 / 3628800.0)) + x4 * (1.0 / 479001600.0);
    return (1.0 - x2 * 0.5) + x4 * ((1.0 / 24.0 - x2 * (1.0 / 720.0)) + x4 * high);
}

static void set_crouched(const fh_step_config *config, fh_step_state *state, bool crouched) {
    state->crouched = crouched;
    state->axis = fh_scale(config->up, fh_axis_length(config->def, crouched));
}

/* Fills the config, and starts its cache empty. */
static void load_config(fh_step_config *config, const fh_character *character,
                        const fh_world *world, fh_obstacle_cache *cache, fh_timeline *timeline,
                        const fh_character_input *input, fh_move_report *report) {
    const fh_character_def *def = &character->def;
    const fh_dvec up = fh_up_of(def, character->up);
    const fh_dvec former_up = fh_widen(character->up);
    const fh_dvec centre = fh_advance(fh_exact_position(character), up, def->radius);
    const double radius = (double)def->radius + (double)def->skin;
    config->character = character;
    config->def = def;
    config->world = world;
    config->cache = cache;
    config->timeline = timeline;
    config->contacts = report != NULL ? report->contacts : NULL;
    config->up = up;
    config->floor_hint = character->grounded ? fh_widen(character->internal.support) : up;
    config->slope_cosine = slope_cosine_of(def);
    config->slop = fh_max(SLOP_IN_RADII * radius, POSITION_ROUNDING * fh_magnitude(centre));
    config->tolerance = TOLERANCE_IN_RADII * radius;
    config->up_turned = fh_magnitude(fh_sub(up, former_up)) > (double)FLT_EPSILON;
    config->floating = input->floating;
    config->drops_through = input->drop_through;
    config->sinking = character->internal.sinking;
    config->exempt = NULL;
    config->enclosing = NULL;
    cache->per_radius = (float)(1.0 / radius);
    cache->saw_capsule = cache->first_sweep.unused = false;
    cache->only = NULL;
    cache->neighbours.middle = centre;
    fh_reset_cache(cache, centre);
}

/* The character's carrier, unless that has gone, or is hidden from it, or has become a body. */
static const fh_collider_data *find_carrier(const fh_character *character, const fh_world *world) {
    const fh_collider_data *carrier = fh_lookup_collider(world, character->internal.carrier);
    if (carrier == NULL || carrier->follows_character) {
        return NULL;
    }
    return character->internal.anchored || fh_filter_sees(&character->def.filter, carrier) ? carrier
                                                                                           : NULL;
}

/* One who holds on to another's body is carried by what carries that. */
static const fh_collider_data *find_anchor(const fh_character *character, const fh_world *world,
                                           fh_collider handle) {
    const fh_collider_data *anchor =
        handle != character->def.body ? fh_lookup_collider(world, handle) : NULL;
    return anchor != NULL ? fh_mover_of(world, anchor) : NULL;
}

static void load_state(const fh_step_config *config, fh_step_state *state) {
    const fh_character *character = config->character;
    const fh_character_def *def = config->def;
    const fh_dvec former_up = config->up_turned ? fh_widen(character->up) : config->up;
    state->centre = fh_advance(fh_exact_position(character), former_up, def->radius);
    state->radius = (double)def->radius + (double)def->skin;
    set_crouched(config, state, character->crouched);
    state->momentum = fh_widen(character->momentum);
    state->contact = (fh_ground_contact){fh_widen(character->ground.face_normal),
                                         fh_widen(character->internal.support),
                                         character->internal.wedged, false};
    state->ground.obstacle.collider = NULL;
    state->grounded = character->grounded;
    state->sliding = state->hit_wall = state->hit_ceiling = false;
    state->contact_count = 0;
    state->stepped = 0.0;
}

/* A character whose ground is walkable under its new up, once the carrier has turned, keeps its
 * lower sphere on it. Any other turns on its centre. Returns whether the head swung far. */
static bool turn_to_new_up(const fh_step_config *config, fh_step_state *state,
                           const fh_frame *frame) {
    const fh_dvec former_up = fh_widen(config->character->up);
    const fh_transform turn = fh_transform_of((fh_pose){.rotation = frame->turned}, 1.0);
    const fh_dvec face = fh_direction_to_world(&turn, state->contact.face);
    const fh_dvec support = fh_direction_to_world(&turn, state->contact.support);
    state->grounded =
        state->grounded && (fh_is_walkable(config, support) || fh_is_walkable(config, face));
    const fh_dvec swing =
        fh_scale(fh_sub(former_up, config->up), fh_axis_length(config->def, state->crouched));
    if (!state->grounded) {
        state->centre = fh_advance(state->centre, swing, 0.5);
        return 0.5 * fh_length(swing) > FAR_SWING * state->radius;
    }
    /* Momentum along the ground stays along it, or a walk round a planet would take off. */
    state->contact.face = face;
    state->contact.support = support;
    state->momentum = fh_advance(fh_horizontal(config, state->momentum), config->up,
                                 fh_dot(state->momentum, former_up));
    return fh_length(swing) > FAR_SWING * state->radius;
}

/* All that a step works on. */
typedef struct step_data {
    fh_step_config config;
    fh_step_state state;
    fh_frame frame;
    const fh_collider_data *anchor; /* or NULL */
    fh_depenetration depenetration;
    fh_timeline timeline;
    fh_obstacle_cache cache;
} step_data;

/* clock_seconds is how far the character's clock advances, which for a step is dt. */
FH_INLINE void load_step(step_data *step, const fh_character *character, const fh_world *world,
                         const fh_character_input *input, double dt, float clock_seconds,
                         fh_move_report *report) {
    const fh_character_internal *internal = &character->internal;
    const fh_collider_data *carrier = find_carrier(character, world);
    step->anchor = find_anchor(character, world, input->anchor);
    fh_start_timeline(&step->timeline, world, &internal->clock,
                      step->anchor != NULL ? step->anchor : carrier, clock_seconds);
    step->timeline.former_distance = internal->former_distance;
    load_config(&step->config, character, world, &step->cache, &step->timeline, input, report);
    load_state(&step->config, &step->state);
    fh_enter_frame(&step->config, &step->state, carrier, dt, &step->frame);
    step->depenetration = (fh_depenetration){
        .stuck = character->stuck,
        .just_spawned = internal->just_spawned,
        .up_turned_far =
            step->config.up_turned && turn_to_new_up(&step->config, &step->state, &step->frame),
        .failed_searches = internal->failed_searches};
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
        set_crouched(config, state, false);
    }
}

/* ---- Store ----------------------------------------------------------------------------------- */

static void store_ground(const fh_step_config *config, const fh_step_state *state, fh_hit *ground) {
    if (!state->grounded && !state->sliding) {
        *ground = (fh_hit){.triangle = FH_NO_TRIANGLE};
        return;
    }
    const fh_obstacle *obstacle = &state->ground.obstacle;
    FH_ASSERT(obstacle->collider != NULL);
    fh_dhit hit = {.point = state->ground.point,
                   .normal = state->ground.normal,
                   .triangle = obstacle->face.triangle,
                   .material = obstacle->face.material};
    if (fh_collider_is_convex(obstacle->collider)) {
        hit.face_normal = fh_hit_face(config, &state->ground);
    } else {
        fh_describe_face(&obstacle->face.corners, &hit);
    }
    fh_report_hit(&hit, obstacle->collider->handle, ground);
}

static void note_one_way_underfoot(const fh_step_config *config, void *found,
                                   const fh_obstacle_hit *hit) {
    *(bool *)found |= hit->obstacle.collider->one_way && fh_is_walkable(config, hit->normal) &&
                      hit->depth <= (double)config->def->skin + 2.0 * config->tolerance;
}

/* A character that has dropped through a one-way floor is sinking until that has passed its skin.
 */
static bool is_still_sinking(const fh_step_config *config, const fh_step_state *state) {
    bool found = false;
    if ((config->drops_through || config->sinking) && !state->grounded) {
        fh_step_config seeing_all = *config;
        seeing_all.drops_through = false;
        const fh_obstacle_query feet =
            fh_sphere_query(state->centre, state->radius + config->tolerance);
        fh_reset_cache(config->cache, state->centre);
        fh_visit_overlaps(&seeing_all, &feet, note_one_way_underfoot, &found);
    }
    return found;
}

/* The velocity of the carrier where the character is, or in flight that of its frame. */
static fh_dvec final_frame_velocity(const step_data *step) {
    const fh_travel *travel = &step->frame.travel;
    if ((step->state.grounded || step->frame.is_anchored) && travel->seconds > 0.0) {
        return fh_travel_velocity(travel, 1.0, step->state.centre).velocity;
    }
    return step->state.frame_velocity;
}

/* The only function of a step that writes the character, which the config points to. */
static void store_step(const step_data *step, fh_vec3 velocity, fh_character *character,
                       fh_move_report *report) {
    const fh_step_config *config = &step->config;
    const fh_step_state *state = &step->state;
    const fh_frame *frame = &step->frame;
    fh_character_internal *internal = &character->internal;
    internal->sinking = is_still_sinking(config, state);

    const fh_dvec lowest = fh_advance(state->centre, config->up, -(double)config->def->radius);
    const fh_dvec exact = fh_clamp_parts(lowest, FH_MAX_COORDINATE);
    character->position = fh_narrow3(exact);
    internal->remainder = fh_narrow3(fh_sub(exact, fh_widen(character->position)));
    internal->axis_length = fh_narrow(fh_vertical(config, state->axis));
    character->velocity = velocity;
    if (config->up_turned) {
        character->up = fh_narrow_unit(config->up);
    }

    /* Between steps, momentum in flight is relative to the world. */
    const fh_vec3 frame_velocity = fh_narrow_velocity(final_frame_velocity(step));
    internal->clock = step->timeline.after;
    internal->frame_velocity = frame_velocity;
    internal->carrier = frame->carrier != NULL ? frame->carrier->handle : 0;
    internal->carrier_pose =
        frame->carrier != NULL ? fh_pose_at(&frame->travel, frame->carrier, 1.0) : (fh_pose){0};
    internal->anchored = frame->is_anchored;
    const fh_dvec none = {0.0, 0.0, 0.0};
    const bool is_attached = state->grounded || frame->is_anchored;
    if (is_attached || frame->carrier == NULL) {
        internal->former_distance = 0.0f;
    }
    character->momentum =
        fh_narrow_velocity(fh_add(state->momentum, is_attached ? none : fh_widen(frame_velocity)));
    character->ground_velocity =
        fh_narrow_velocity(is_attached ? fh_add(fh_widen(frame_velocity), frame->conveyor) : none);

    internal->support = fh_narrow_unit(state->grounded ? state->contact.support : config->up);
    internal->wedged = state->grounded && state->contact.wedged;
    store_ground(config, state, &character->ground);
    character->grounded = state->grounded;
    character->sliding = state->sliding && !state->grounded;
    character->hit_wall = state->hit_wall;
    character->hit_ceiling = state->hit_ceiling;
    character->crouched = state->crouched;
    character->stuck = step->depenetration.stuck || step->depenetration.squeezed;
    internal->just_spawned = step->depenetration.just_spawned;
    internal->failed_searches = internal->just_spawned ? step->depenetration.failed_searches : 0;
    internal->pressure = step->depenetration.pressure;
    if (report != NULL) {
        report->contact_count = state->contact_count;
        report->stepped = fh_narrow(state->stepped);
        report->turned = frame->turned;
    }
}

/* ---- The phases in order --------------------------------------------------------------------- */

/* Once a mesh is found around a crushed character, the rest of the step does not see it. */
static void look_for_enclosing_mesh(step_data *step, double time) {
    const fh_depenetration *depenetration = &step->depenetration;
    if ((depenetration->stuck || depenetration->crushed) && !depenetration->just_spawned &&
        step->config.enclosing == NULL) {
        fh_see_obstacles_at(&step->config, time, step->state.centre);
        step->config.enclosing = fh_find_enclosing_mesh(&step->config, &step->state);
    }
}

/* Phases 5 to 7: the character's own move, among colliders that hold still meanwhile. */
FH_INLINE void move_in_slice(step_data *step, fh_motion *motion) {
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
static void move_through_slices(step_data *step, fh_dvec walk, fh_dvec by_momentum, bool may_snap,
                                double dt) {
    const fh_step_config *config = &step->config;
    fh_step_state *state = &step->state;
    const bool anything_moves =
        step->timeline.has_moves || fh_magnitude(state->frame_velocity) > 0.0;
    bool was_run_over = false;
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
            fh_discount_push(config, state, slice.pushed, &motion);
            step->depenetration.crushed |= slice.crushed > 0.0;
            if (fh_length(fh_horizontal(config, slice.pushed)) > config->slop) {
                step->depenetration.pressure = 1;
            }
            state->sliding = false;
            FH_ASSERT(is_sound(state));
        }
        motion.seconds = dt * (slice.to - time);
        time = slice.to;

        look_for_enclosing_mesh(step, time);
        move_in_slice(step, &motion);
        was_run_over |= slice.crushed > (step->depenetration.stuck ? 0.0 : state->radius);

        /* 8. Change to the frame of a new ground, or leave the old one. One who is stuck keeps its
         * carrier, or it would ride off on the inside of what has crushed it. */
        if (!step->depenetration.stuck || !was_grounded || !state->grounded) {
            const fh_dvec gained = fh_change_frame(config, state, was_grounded, &step->frame);
            by_momentum = fh_limit_to_world(fh_advance(by_momentum, gained, dt));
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
    step_data step;
    const fh_step_config *config = &step.config;
    fh_step_state *state = &step.state;
    load_step(&step, character, world, input, dt, dt, report);

    /* 2. Crouch, follow a teleport of the carrier, and take hold or let go. */
    if (input->crouch) {
        set_crouched(config, state, true);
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
    store_step(&step, velocity, character, report);
    return true;
}

bool fh_character_move(fh_character *character, const fh_world *world, fh_vec3 displacement,
                       fh_move_report *report) {
    if (!can_be_stepped(character) || !fh_is_finite3(displacement)) {
        return false;
    }
    step_data step;
    const fh_step_config *config = &step.config;
    fh_step_state *state = &step.state;
    const fh_character_input holding_on = {
        .anchor = character->internal.anchored ? character->internal.carrier : 0};
    load_step(&step, character, world, &holding_on, 0.0, FLT_MAX, report);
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

    /* Ground with no move left to meet is at rest. */
    if (state->grounded && step.frame.travel.seconds == 0.0) {
        state->frame_velocity = (fh_dvec){0.0, 0.0, 0.0};
    }
    store_step(&step, character->velocity, character, report);
    return true;
}
