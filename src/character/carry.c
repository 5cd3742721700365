/* The frame of a step: choosing it, moving with it, and changing to another. carry.h defines the
 * terms. */
#include "character/carry.h"

/* A character in the air counts as over a floor that is within so many of its heights. */
#define OVER_WITHIN_HEIGHTS 8.0
/* A jump from one part of a vehicle to the next is no longer than this. */
#define WIDEST_GAP_IN_HEIGHTS 3

static const fh_dvec no_velocity = {0.0, 0.0, 0.0};

static fh_dvec displacement_between_poses(fh_pose from, fh_pose to, fh_dvec point) {
    fh_rigid_motion motion;
    fh_set_rigid_motion(&motion, from, to);
    return fh_displacement_of(&motion, point);
}

static fh_dvec displacement_in_travel(const fh_travel *travel, double from, double to,
                                      fh_dvec point) {
    if (travel->seconds == 0.0) {
        return no_velocity;
    }
    return displacement_between_poses(fh_travel_pose(travel, from), fh_travel_pose(travel, to),
                                      point);
}

/* Is a displacement over a travel that of a velocity, but for the rounding of the poses? Both the
 * travel and the velocity come from poses, so the error bound counts twice. */
static bool is_displacement_of(const fh_travel *travel, fh_dvec point, fh_dvec displacement) {
    const double error_bound = fh_travel_velocity(travel, 1.0, point).error_bound;
    const fh_dvec own = displacement_in_travel(travel, 0.0, 1.0, point);
    return fh_magnitude(fh_sub(own, displacement)) <= 2.0 * error_bound * travel->seconds;
}

/* The part of a collider's surface velocity that runs along the face that the character is on. */
FH_INLINE fh_dvec conveyor_velocity(const fh_step_config *config, const fh_step_state *state,
                                    const fh_collider_data *ground) {
    if (ground == NULL || fh_is_zero3(ground->surface_velocity)) {
        return no_velocity;
    }
    const fh_dvec velocity = fh_collider_surface_velocity(fh_posed(config->timeline, ground));
    return fh_advance(velocity, state->contact.face, -fh_dot(velocity, state->contact.face));
}

/* The first collider under a position at the start of the step, or NULL. */
static const fh_collider_data *collider_below(const fh_step_config *config,
                                              const fh_step_state *state, fh_dvec centre) {
    const fh_obstacle_query feet = fh_sphere_query(centre, 0.5 * state->radius);
    const double depth = OVER_WITHIN_HEIGHTS * (double)config->def->height;
    fh_obstacle_hit floor;
    fh_see_obstacles_at(config, 0.0, centre);
    return fh_sweep_vertically(config, &feet, -depth, &floor) ? floor.obstacle.collider : NULL;
}

fh_dvec fh_relative_velocity(const fh_step_config *config, const fh_step_state *state,
                             const fh_collider_data *collider, fh_dvec point) {
    fh_timeline *timeline = config->timeline;
    const fh_travel *travel = fh_travel_of(timeline, collider);
    if (travel->seconds == 0.0) {
        /* When no time passes, what may be under way is taken to keep up with the frame. */
        return fh_may_be_under_way(timeline, collider) ? no_velocity
                                                       : fh_negate(state->frame_velocity);
    }
    const fh_surface_velocity own = fh_travel_velocity(travel, timeline->time, point);
    const fh_dvec relative = fh_sub(own.velocity, state->frame_velocity);
    return fh_magnitude(relative) <= 2.0 * own.error_bound ? no_velocity : relative;
}

/* ---- Entering a frame ------------------------------------------------------------------------ */

/* Did the character end its last step fixed to its carrier, and not in flight? */
static bool was_attached(const fh_step_config *config) {
    return config->character->grounded || config->character->internal.anchored;
}

FH_INLINE void take_carrier(const fh_step_config *config, const fh_collider_data *carrier,
                            fh_frame *frame) {
    frame->carrier = carrier;
    static const fh_travel none = {.mover = NULL};
    frame->travel = *(carrier != NULL ? fh_travel_of(config->timeline, carrier) : &none);
}

/* Does the carrier stand, throughout the step, as the character left it? Most ground does. */
FH_INLINE bool is_unmoved(const fh_step_config *config, const fh_frame *frame) {
    const fh_pose *former = &config->character->internal.carrier_pose;
    return frame->travel.mover == NULL &&
           memcmp(former, &frame->carrier->pose, sizeof *former) == 0;
}

static double seconds_of_frame(const fh_step_config *config, const fh_frame *frame, double dt) {
    return frame->travel.seconds > 0.0 || config->timeline->is_timeless ? frame->travel.seconds
                                                                        : dt;
}

void fh_enter_frame(const fh_step_config *config, fh_step_state *state,
                    const fh_collider_data *carrier, double dt, fh_frame *frame) {
    const fh_character *character = config->character;
    const fh_travel *travel = &frame->travel;
    take_carrier(config, carrier, frame);
    frame->seconds = seconds_of_frame(config, frame, dt);
    frame->is_anchored = character->internal.anchored;
    frame->conveyor = no_velocity;
    frame->turned = (fh_quat){0.0f, 0.0f, 0.0f, 1.0f};
    state->frame_velocity = fh_widen(character->internal.frame_velocity);

    /* In the air, a carrier that has kept the velocity which the character left it with is followed
     * exactly, so that the rounding of its poses does not add up to a drift. */
    if (!was_attached(config)) {
        state->momentum = fh_sub(state->momentum, state->frame_velocity);
        frame->follows_carrier =
            travel->seconds > 0.0 &&
            is_displacement_of(travel, state->centre,
                               fh_scale(state->frame_velocity, travel->seconds));
        return;
    }

    /* A rider whose ground has gone keeps the speed that it had. One that had none, as after a load
     * without its carrier, takes on that of the ground that it finds, as a walker does. */
    frame->follows_carrier = true;
    if (carrier == NULL) {
        state->frame_velocity = fh_widen(frame->is_anchored ? character->internal.frame_velocity
                                                            : character->ground_velocity);
        frame->follows_carrier = fh_magnitude(state->frame_velocity) == 0.0;
        return;
    }

    frame->conveyor = conveyor_velocity(config, state, frame->is_anchored ? NULL : carrier);
    if (travel->seconds > 0.0) {
        const fh_dvec end =
            fh_add(state->centre, displacement_in_travel(travel, 0.0, 1.0, state->centre));
        state->frame_velocity = fh_travel_velocity(travel, 1.0, end).velocity;
    } else if (!config->timeline->is_timeless) {
        state->frame_velocity = no_velocity;
    }
    if (config->timeline->is_first || is_unmoved(config, frame)) {
        return;
    }
    const fh_quat former = character->internal.carrier_pose.rotation;
    const fh_quat rotation = fh_pose_at(travel, carrier, 1.0).rotation;
    if (memcmp(&former, &rotation, sizeof former) != 0) {
        frame->turned = fh_rotation_between(former, rotation);
    }
}

/* ---- Teleports ------------------------------------------------------------------------------- */

/* It was if its own teleport is new to this step, and took the character's position about as far.
 * Moves that have become too old to keep are dropped one by one, so the last of them will do. */
bool fh_was_teleported_with(const fh_step_config *config, const fh_step_state *state,
                            const fh_collider_data *carrier, const fh_collider_data *collider) {
    const fh_collider_data *mover = fh_mover_of(config->world, collider);
    if (mover == carrier || mover == NULL) {
        return mover == carrier;
    }
    const fh_teleport *own = &mover->last_teleport;
    const fh_teleport *other = &carrier->last_teleport;
    if (own->serial <= config->timeline->before.latest.last &&
        !(own->was_move && other->was_move)) {
        return false;
    }
    const fh_dvec apart = fh_sub(displacement_between_poses(own->from, own->to, state->centre),
                                 displacement_between_poses(other->from, other->to, state->centre));
    return fh_length(apart) <= 0.5 * state->radius;
}

/* Is a position over what was teleported with the carrier, or over a gap between two such things?
 */
static bool is_over_vehicle(const fh_step_config *config, const fh_step_state *state,
                            const fh_collider_data *carrier, fh_dvec position) {
    const fh_aabb box = fh_bounds_to_aabb(fh_collider_bounds(carrier));
    const fh_dvec nearest = fh_min3(fh_max3(position, fh_widen(box.min)), fh_widen(box.max));
    const fh_dvec middle = fh_scale(fh_add(fh_widen(box.min), fh_widen(box.max)), 0.5);
    const fh_dvec away =
        fh_unit_or(fh_horizontal(config, fh_sub(position, nearest)),
                   fh_unit_or(fh_horizontal(config, fh_sub(position, middle)), no_velocity));
    for (uint32_t i = 0; i <= WIDEST_GAP_IN_HEIGHTS; i++) {
        const fh_collider_data *floor = collider_below(
            config, state, fh_advance(position, away, i * (double)config->def->height));
        if (floor != NULL && fh_was_teleported_with(config, state, carrier, floor)) {
            return true;
        }
    }
    return false;
}

static void let_go_of_carrier(const fh_step_config *config, double dt, fh_frame *frame) {
    take_carrier(config, NULL, frame);
    frame->follows_carrier = false;
    frame->seconds = dt;
}

void fh_follow_teleport(const fh_step_config *config, fh_step_state *state, double dt,
                        fh_frame *frame) {
    const fh_collider_data *carrier = frame->carrier;
    if (carrier == NULL || config->timeline->is_first || is_unmoved(config, frame)) {
        return;
    }
    const fh_pose former = config->character->internal.carrier_pose;
    const fh_pose start = fh_pose_at(&frame->travel, carrier, 0.0);
    if (memcmp(&former, &start, sizeof start) == 0) {
        return;
    }

    /* One that has jumped is still a rider, but not one that has fallen off. Moves that were too
     * old to keep take along whoever flies at their velocity. No teleport has ended a move
     * that is under way, so there the poses differ only by the rounding of a shift. */
    const fh_dvec displacement = displacement_between_poses(former, start, state->centre);
    const bool is_under_way = frame->travel.from > (uint32_t)frame->travel.from;
    if (!was_attached(config) && !is_under_way &&
        !(carrier->last_teleport.was_move && frame->follows_carrier) &&
        !is_over_vehicle(config, state, carrier, fh_add(state->centre, displacement))) {
        let_go_of_carrier(config, dt, frame);
        return;
    }
    fh_carry_through_teleport(config, state, carrier, displacement);
    if (was_attached(config) && frame->travel.turns) {
        const fh_dvec end = fh_add(state->centre, fh_frame_displacement(state, frame, 0.0, 1.0));
        state->frame_velocity = fh_travel_velocity(&frame->travel, 1.0, end).velocity;
    }
}

/* ---- Anchors, and moving without inertia ----------------------------------------------------- */

void fh_change_anchor(const fh_step_config *config, fh_step_state *state,
                      const fh_collider_data *anchor, double dt, fh_frame *frame) {
    const bool lets_go = frame->is_anchored && anchor == NULL;
    frame->is_anchored = anchor != NULL;

    /* A swimmer's braking brings it to rest in the world, so that is its frame. */
    if (anchor == NULL && config->floating) {
        state->momentum = fh_add(state->momentum, fh_add(state->frame_velocity, frame->conveyor));
        state->frame_velocity = frame->conveyor = no_velocity;
        let_go_of_carrier(config, dt, frame);
        return;
    }

    /* Letting go in the air is a take-off, which keeps the frame. On the ground, that takes over.
     */
    const fh_collider_data *carrier = anchor;
    if (lets_go && state->grounded) {
        const fh_collider_data *ground =
            fh_lookup_collider(config->world, config->character->ground.collider);
        carrier = ground != NULL ? fh_mover_of(config->world, ground) : NULL;
    }
    if (carrier == NULL) {
        return;
    }
    config->timeline->time = 1.0;
    const bool is_same = carrier == frame->carrier && frame->follows_carrier;
    const fh_dvec end = fh_add(state->centre, fh_frame_displacement(state, frame, 0.0, 1.0));
    const fh_dvec relative =
        is_same ? no_velocity : fh_relative_velocity(config, state, carrier, end);
    const fh_dvec conveyor = conveyor_velocity(config, state, lets_go ? carrier : NULL);
    state->momentum = fh_add(state->momentum, fh_sub(frame->conveyor, fh_add(relative, conveyor)));
    state->frame_velocity = fh_add(state->frame_velocity, relative);
    frame->conveyor = conveyor;
    if (!is_same) {
        take_carrier(config, carrier, frame);
        frame->follows_carrier = true;
        frame->seconds = seconds_of_frame(config, frame, dt);
        frame->turned = fh_rotation_between(fh_pose_at(&frame->travel, carrier, 0.0).rotation,
                                            fh_pose_at(&frame->travel, carrier, 1.0).rotation);
    }
}

void fh_hover_with_carrier(const fh_step_config *config, fh_step_state *state, fh_frame *frame) {
    const fh_travel *travel = &frame->travel;
    if (travel->seconds == 0.0) {
        return;
    }
    const fh_collider_data *floor = collider_below(config, state, state->centre);
    if (floor != NULL &&
        is_displacement_of(travel, state->centre,
                           displacement_in_travel(fh_travel_of(config->timeline, floor), 0.0, 1.0,
                                                  state->centre))) {
        frame->follows_carrier = true;
        state->frame_velocity = fh_travel_velocity(travel, 1.0, state->centre).velocity;
        return;
    }
    let_go_of_carrier(config, 0.0, frame);
    state->momentum = fh_add(state->momentum, state->frame_velocity);
    state->frame_velocity = no_velocity;
}

/* ---- Moving with a frame, and changing it ---------------------------------------------------- */

fh_dvec fh_frame_displacement(const fh_step_state *state, const fh_frame *frame, double from,
                              double to) {
    return frame->follows_carrier
               ? displacement_in_travel(&frame->travel, from, to, state->centre)
               : fh_limit_to_world(fh_scale(state->frame_velocity, (to - from) * frame->seconds));
}

fh_dvec fh_change_frame(const fh_step_config *config, fh_step_state *state, bool was_grounded,
                        fh_frame *frame) {
    if (frame->is_anchored) {
        return no_velocity;
    }

    /* A take-off keeps the frame. Only a conveyor's speed is no part of that. */
    if (!state->grounded) {
        const fh_dvec gained = frame->conveyor;
        state->momentum = fh_add(state->momentum, gained);
        frame->conveyor = no_velocity;
        return gained;
    }

    /* A character that stands on another's body rides what that one does. */
    const fh_collider_data *ground = state->ground.obstacle.collider;
    const fh_collider_data *carrier = fh_mover_of(config->world, ground);
    frame->conveyor = conveyor_velocity(config, state, carrier);
    if (was_grounded && frame->follows_carrier && carrier == frame->carrier) {
        return no_velocity;
    }

    /* A walker takes on its new ground's speed at once, as it does that of its own walk. Any other
     * keeps its velocity in the world, and braking then brings it to rest on that ground. */
    const bool walked_on = was_grounded && frame->follows_carrier;
    const fh_dvec relative = fh_relative_velocity(config, state, ground, state->centre);
    state->frame_velocity = fh_add(state->frame_velocity, relative);
    take_carrier(config, carrier, frame);
    frame->follows_carrier = true;
    if (walked_on) {
        return no_velocity;
    }
    const fh_dvec gained = fh_negate(fh_add(relative, frame->conveyor));
    state->momentum = fh_horizontal(config, fh_add(state->momentum, gained));
    return gained;
}
