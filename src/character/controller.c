/* fh_character_step and fh_character_move, at the end of this file, as lists of phases. Before them
 * stand the phases that touch the fh_character itself or the input: load, integrate and store. */
#include "character/controller.h"

/* The slop and the tolerance are these parts of the radius. The slop, 0.3 micrometres for a person,
 * is far above the rounding of doubles. The tolerance, 1.2 mm, is above the rounding of a level's
 * floats 10 km out, so a step built at exactly step_height is climbed there too. */
#define SLOP_IN_RADII 0x1p-20
#define TOLERANCE_IN_RADII 0x1p-8
/* A position with its remainder is exact to a quarter of this part of its magnitude. */
#define POSITION_ROUNDING 0x1p-46
/* The cosine of a turn of up, 18 degrees, that can swing the capsule deep into a wall beside it. */
#define FAR_TURN 0.95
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

/* No displacement needs to be longer than the world is wide. */
FH_INLINE fh_dvec limit_to_world(fh_dvec displacement) {
    const double width = 2.0 * (double)FH_MAX_COORDINATE;
    const double size = fh_magnitude(displacement);
    return size > width ? fh_scale(displacement, width / size) : displacement;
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
                        const fh_world *world, fh_obstacle_cache *cache, fh_move_report *report) {
    const fh_character_def *def = &character->def;
    const fh_dvec up = fh_up_of(def, character->up);
    const fh_dvec former_up = fh_widen(character->up);
    const fh_dvec centre = fh_advance(fh_exact_position(character), up, def->radius);
    const double radius = (double)def->radius + (double)def->skin;
    config->character = character;
    config->def = def;
    config->world = world;
    config->cache = cache;
    config->contacts = report != NULL ? report->contacts : NULL;
    config->up = up;
    config->floor_hint = character->grounded ? fh_widen(character->internal.support) : up;
    config->slope_cosine = slope_cosine_of(def);
    config->slop = fh_max(SLOP_IN_RADII * radius, POSITION_ROUNDING * fh_magnitude(centre));
    config->tolerance = TOLERANCE_IN_RADII * radius;
    config->up_turned = fh_magnitude(fh_sub(up, former_up)) > (double)FLT_EPSILON;
    config->up_turned_far = config->up_turned && fh_dot(former_up, up) < FAR_TURN;
    cache->per_radius = (float)(1.0 / radius);
    cache->saw_one_way = cache->first_sweep.unused = false;
    fh_reset_cache(cache, centre);
}

static void load_state(const fh_step_config *config, fh_step_state *state) {
    const fh_character *character = config->character;
    const fh_character_def *def = config->def;
    state->centre = fh_advance(fh_exact_position(character), config->up, def->radius);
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
    if (!config->up_turned) {
        return;
    }

    /* The capsule turns on its centre. Momentum along the ground stays along it, or a walk round a
     * planet would take off. */
    const fh_dvec former_up = fh_widen(character->up);
    const double to_centre = (double)def->radius + 0.5 * fh_axis_length(def, state->crouched);
    state->centre = fh_advance(state->centre, fh_sub(former_up, config->up), to_centre);
    state->grounded = state->grounded && fh_is_walkable(config, former_up);
    if (state->grounded) {
        state->momentum = fh_advance(fh_horizontal(config, state->momentum), config->up,
                                     fh_dot(state->momentum, former_up));
    }
}

/* ---- Integrate ------------------------------------------------------------------------------- */

/* Updates the momentum, and returns the displacement that it makes. In the air that is by its mean
 * over the step, which gives the same arc at any tick rate. */
FH_INLINE fh_dvec integrate(const fh_step_config *config, fh_step_state *state,
                            const fh_character_input *input, double dt) {
    const fh_dvec gravity = fh_widen(config->def->gravity);
    if (input->jump_speed > 0.0f && (state->grounded || input->jump_in_air)) {
        state->momentum =
            fh_advance(fh_horizontal(config, state->momentum), config->up, input->jump_speed);
    }
    state->momentum = fh_add(state->momentum, fh_widen(input->impulse));
    const fh_dvec mean = fh_advance(state->momentum, gravity, 0.5 * dt);
    if (!state->grounded || fh_points_along(config, mean, config->up)) {
        state->grounded = false;
        state->momentum = fh_advance(state->momentum, gravity, dt);
        return limit_to_world(fh_scale(mean, dt));
    }
    const double slowing = (double)config->def->braking * dt;
    const fh_dvec horizontal = fh_horizontal(config, state->momentum);
    const bool stops = slowing > 0.0 && fh_magnitude(horizontal) < STANDSTILL * config->tolerance;
    state->momentum =
        stops ? (fh_dvec){0.0, 0.0, 0.0} : fh_scale(horizontal, 1.0 / (1.0 + slowing));
    return limit_to_world(fh_scale(state->momentum, dt));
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

/* The only function of a step that writes the character, which config->character points to. */
static void store_step(const fh_step_config *config, const fh_step_state *state,
                       const fh_carry *carry, const fh_depenetration *depenetration,
                       fh_vec3 velocity, fh_character *character, fh_move_report *report) {
    fh_character_internal *internal = &character->internal;
    const fh_obstacle_query body = fh_capsule_query(state, state->centre);
    internal->passing = config->cache->saw_one_way && fh_is_inside_one_way(config, &body.capsule);

    const fh_dvec lowest = fh_advance(state->centre, config->up, -(double)config->def->radius);
    const fh_dvec exact = fh_clamp_parts(lowest, FH_MAX_COORDINATE);
    character->position = fh_narrow3(exact);
    internal->remainder = fh_narrow3(fh_sub(exact, fh_widen(character->position)));
    character->velocity = velocity;
    character->momentum = fh_narrow_velocity(state->momentum);
    if (config->up_turned) {
        character->up = fh_narrow_unit(config->up);
    }

    /* The speed of a new ground is not known until the next step. */
    const fh_collider_data *ground = state->grounded ? state->ground.obstacle.collider : NULL;
    if (ground != NULL && character->grounded && ground->handle == character->ground.collider) {
        internal->ground_pose = carry->ground_pose;
        character->ground_velocity = carry->ground_velocity;
    } else {
        internal->ground_pose = ground != NULL ? ground->pose : (fh_pose){0};
        character->ground_velocity = (fh_vec3){0.0f, 0.0f, 0.0f};
    }
    internal->support = fh_narrow_unit(state->grounded ? state->contact.support : config->up);
    internal->wedged = state->grounded && state->contact.wedged;
    internal->just_landed = state->grounded && (carry->just_landed || !character->grounded);
    store_ground(config, state, &character->ground);

    character->grounded = state->grounded;
    character->sliding = state->sliding && !state->grounded;
    character->hit_wall = state->hit_wall;
    character->hit_ceiling = state->hit_ceiling;
    character->crouched = state->crouched;
    character->stuck = depenetration->stuck;
    internal->just_placed = depenetration->just_spawned;
    internal->searched_shells = depenetration->searched_shells;
    internal->glanced_direction = depenetration->retry_direction;
    if (report != NULL) {
        report->contact_count = state->contact_count;
        report->stepped = fh_narrow(state->stepped);
        report->turned = carry->turned;
    }
}

/* ---- The phases in order --------------------------------------------------------------------- */

/* Phases 4 to 6, which both entry points share. */
static fh_depenetration move_by(const fh_step_config *config, fh_step_state *state,
                                const fh_carry *carry, fh_motion *motion) {
    /* 4. Divide into substeps, and sweep along the first. */
    fh_divide_motion(config, state, motion);
    const fh_sweep_status first_sweep = fh_sweep_ahead(config, state, motion);

    /* 5. Depenetrate, if that sweep starts in overlap. */
    fh_depenetration depenetration = {.retry_direction =
                                          config->character->internal.glanced_direction};
    if (first_sweep == FH_SWEEP_STARTS_IN_OVERLAP) {
        depenetration = fh_depenetrate(config, state, carry, motion);
        FH_ASSERT(is_sound(state));
    }

    /* 6. Move. */
    fh_move_substeps(config, state, motion, first_sweep);
    FH_ASSERT(is_sound(state) && (!state->grounded || state->contact.is_new));
    return depenetration;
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

    /* 1. Load. */
    fh_obstacle_cache cache;
    fh_step_config config;
    fh_step_state state;
    load_config(&config, character, world, &cache, report);
    load_state(&config, &state);
    const fh_dvec start = state.centre;

    /* 2. Crouch, and be carried by the ground. */
    if (input->crouch) {
        set_crouched(&config, &state, true);
    }
    fh_carry carry;
    fh_carry_character(&config, &state, dt, &carry);
    FH_ASSERT(is_sound(&state));

    /* 3. Integrate. */
    fh_motion motion;
    motion.may_snap = true;
    motion.walk = limit_to_world(fh_scale(fh_horizontal(&config, fh_widen(input->walk)), dt));
    motion.by_momentum = integrate(&config, &state, input, dt);
    FH_ASSERT(is_sound(&state));

    /* 4 to 6. Divide into substeps, depenetrate and move. */
    const fh_depenetration depenetration = move_by(&config, &state, &carry, &motion);

    /* 7. Stand up, and take along the speed of a platform that was left. */
    if (state.crouched && !input->crouch) {
        try_to_stand(&config, &state);
    }
    if (!state.grounded) {
        state.momentum = fh_add(state.momentum, fh_widen(carry.ground_velocity));
    }
    const fh_vec3 velocity =
        dt > 0.0f ? fh_narrow_velocity(fh_scale(fh_sub(state.centre, start), 1.0 / (double)dt))
                  : character->velocity;

    /* 8. Store. */
    store_step(&config, &state, &carry, &depenetration, velocity, character, report);
    return true;
}

bool fh_character_move(fh_character *character, const fh_world *world, fh_vec3 displacement,
                       fh_move_report *report) {
    if (!can_be_stepped(character) || !fh_is_finite3(displacement)) {
        return false;
    }
    fh_obstacle_cache cache;
    fh_step_config config;
    fh_step_state state;
    load_config(&config, character, world, &cache, report);
    load_state(&config, &state);
    const fh_carry not_carried = {character->ground_velocity,
                                  character->internal.ground_pose,
                                  {0.0f, 0.0f, 0.0f, 1.0f},
                                  character->internal.just_landed};

    /* The horizontal part acts as a walk, and the vertical part as a jump or a fall. */
    const fh_dvec whole = limit_to_world(fh_widen(displacement));
    const bool goes_up = fh_points_along(&config, whole, config.up);
    const bool goes_down = fh_points_along(&config, fh_negate(whole), config.up);
    const double vertical = goes_up || goes_down ? fh_vertical(&config, whole) : 0.0;
    state.grounded = state.grounded && !goes_up;
    fh_motion motion = {.walk = fh_horizontal(&config, whole),
                        .by_momentum = fh_scale(config.up, vertical),
                        .may_snap = state.grounded};
    const fh_depenetration depenetration = move_by(&config, &state, &not_carried, &motion);
    store_step(&config, &state, &not_carried, &depenetration, character->velocity, character,
               report);
    return true;
}
