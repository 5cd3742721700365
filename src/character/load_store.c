/* The first and the last phase of a step: from the fh_character's floats to the step's doubles, and
 * back. */
#include "character/load_store.h"

/* The slop and the tolerance are these parts of the radius. The slop, 0.3 micrometres for a person,
 * is far above the rounding of doubles. The tolerance, 1.2 mm, is above the rounding of a level's
 * floats 10 km out, so a step built at exactly step_height is climbed there too. */
#define SLOP_IN_RADII 0x1p-20
#define TOLERANCE_IN_RADII 0x1p-8
/* A position with its remainder is exact to a quarter of this part of its magnitude. */
#define POSITION_ROUNDING 0x1p-46
/* A turn of up that swings the head by this part of the radius can put it deep into a wall. */
#define FAR_SWING 0.6
/* A ramp built at exactly the limit is walkable, though floats tilt it a little. */
#define SLOPE_ALLOWANCE_DEGREES 0.05
/* Walking keeps its horizontal speed, which it could not on a vertical floor. */
#define STEEPEST_FLOOR_DEGREES 89.0
#define RADIANS_PER_DEGREE 0.017453292519943295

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

/* The character's carrier, unless that has gone, or has become a body, or is a ground that is now
 * hidden from it. In the air it is only a frame, and may be a sensor that was an anchor. */
static const fh_collider_data *find_carrier(const fh_character *character, const fh_world *world) {
    const fh_collider_data *carrier = fh_lookup_collider(world, character->internal.carrier);
    if (carrier == NULL || carrier->follows_character) {
        return NULL;
    }
    const bool stands_on_it = character->grounded && !character->internal.anchored;
    return !stands_on_it || fh_filter_sees(&character->def.filter, carrier) ? carrier : NULL;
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
    fh_set_crouched(config, state, character->crouched);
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

void fh_load_step(fh_step_data *step, const fh_character *character, const fh_world *world,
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
static fh_dvec final_frame_velocity(const fh_step_data *step) {
    const fh_travel *travel = &step->frame.travel;
    if ((step->state.grounded || step->frame.is_anchored) && travel->seconds > 0.0) {
        return fh_travel_velocity(travel, 1.0, step->state.centre).velocity;
    }
    return step->state.frame_velocity;
}

static void store_carrier_pose(const fh_frame *frame, fh_pose *pose) {
    if (frame->carrier == NULL) {
        *pose = (fh_pose){0};
    } else if (frame->travel.mover == NULL) {
        *pose = frame->carrier->pose;
    } else {
        *pose = fh_travel_pose(&frame->travel, 1.0);
    }
}

void fh_store_step(const fh_step_data *step, const fh_vec3 *velocity, fh_character *character,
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
    if (config->up_turned) {
        character->up = fh_narrow_unit(config->up);
    }

    /* Between steps, momentum in flight is relative to the world. */
    const fh_vec3 frame_velocity = fh_narrow_velocity(final_frame_velocity(step));
    internal->clock = step->timeline.after;
    internal->frame_velocity = frame_velocity;
    internal->carrier = frame->carrier != NULL ? frame->carrier->handle : 0;
    store_carrier_pose(frame, &internal->carrier_pose);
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
    character->velocity = *velocity;
    if (report != NULL) {
        report->contact_count = state->contact_count;
        report->stepped = fh_narrow(state->stepped);
        report->turned = frame->turned;
    }
}
