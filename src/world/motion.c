/* Moving and teleporting colliders, reading their histories, and keeping bodies on their carriers.
 * motion.h defines the terms. */
#include "world/motion.h"

#include "base/core.h"

/* How many roundings of a float may separate two velocities that the caller meant to be equal. Each
 * is the difference of two poses, and the caller's arithmetic rounds each pose more than once. */
#define POSE_ROUNDINGS 8.0

/* ---- Reading a history ---- */

static const fh_pose *pose_after_move(const fh_collider_data *mover, uint32_t move) {
    const fh_move_history *history = mover->history;
    FH_ASSERT(history != NULL && move < history->count);
    return move + 1 < history->count ? &history->moves[move + 1].from : &mover->pose;
}

static fh_dvec shift_of_move(const fh_collider_data *mover, uint32_t move) {
    return fh_sub(fh_widen(pose_after_move(mover, move)->position),
                  fh_widen(mover->history->moves[move].from.position));
}

fh_pose fh_pose_at_progress(const fh_collider_data *mover, double progress) {
    FH_ASSERT(mover->history != NULL && progress >= 0.0 && progress <= mover->history->count);
    const uint32_t index = (uint32_t)progress;
    if (index == mover->history->count) {
        return mover->pose;
    }
    const fh_move *move = &mover->history->moves[index];
    const double fraction = progress - index;
    fh_pose pose = move->from;
    if (fraction > 0.0) {
        pose.position =
            fh_narrow3(fh_advance(fh_widen(pose.position), shift_of_move(mover, index), fraction));
        if (move->angle > 0.0f) {
            pose.rotation =
                fh_turn_rotation(pose.rotation, fh_scale(fh_widen(move->turn), fraction));
        }
    }
    return pose;
}

fh_surface_velocity fh_velocity_in_move(const fh_collider_data *mover, uint32_t move,
                                        double progress, fh_dvec point, double least_distance) {
    const fh_dvec shift = shift_of_move(mover, move);
    const fh_move *own = &mover->history->moves[move];
    const fh_dvec origin = fh_advance(fh_widen(own->from.position), shift, progress - move);
    const fh_dvec arm = fh_sub(point, origin);
    const double per_second = 1.0 / (double)own->duration;
    const double size = fh_max(fh_magnitude(origin), least_distance) + fh_magnitude(shift) +
                        (own->angle > 0.0f ? fh_magnitude(arm) : 0.0);
    return (fh_surface_velocity){
        fh_scale(fh_add(shift, fh_cross(fh_widen(own->turn), arm)), per_second),
        POSE_ROUNDINGS * (double)FLT_EPSILON * size * per_second};
}

/* Going back in time, the origin follows straight lines. A point at some distance from it strays
 * from its present offset by at most that distance times the angle turned since, and never leaves
 * the sphere of that radius. */
fh_bounds fh_bounds_over_moves(const fh_world *world, const fh_collider_data *collider,
                               fh_bounds bounds, uint32_t first_move) {
    if (!collider->has_moves) {
        return bounds;
    }
    const fh_move_history *history = fh_mover_of(world, collider)->history;
    const uint64_t met = collider->follows_character ? collider->links.met_serial : 0;
    const fh_dvec origin = fh_widen(collider->pose.position);
    fh_dbox path = {origin, origin};
    double angle = 0.0;
    for (uint32_t i = history->count; i-- > first_move && history->moves[i].serial > met;) {
        const fh_dvec position = fh_widen(history->moves[i].from.position);
        path = (fh_dbox){fh_min3(path.min, position), fh_max3(path.max, position)};
        angle += (double)history->moves[i].angle;
    }

    const fh_aabb present = fh_bounds_to_aabb(bounds);
    fh_dvec low = fh_sub(fh_widen(present.min), origin);
    fh_dvec high = fh_sub(fh_widen(present.max), origin);
    if (angle > 0.0) {
        const double radius = fh_length(fh_max3(fh_abs3(low), fh_abs3(high)));
        const fh_dvec sphere = {radius, radius, radius};
        low = fh_max3(fh_advance(low, sphere, -angle), fh_negate(sphere));
        high = fh_min3(fh_advance(high, sphere, angle), sphere);
    }
    /* The margin is for the rounding of the poses on the way. */
    const double size = fh_max(fh_magnitude(low), fh_magnitude(high));
    return fh_bounds_around(fh_add(path.min, low), fh_add(path.max, high),
                            POSE_ROUNDINGS * (double)FLT_EPSILON * size);
}

/* ---- Bodies ---- */

/* The bodies on a carrier form a doubly linked list of slots. */
void fh_detach_body(fh_world *world, fh_collider_data *body) {
    fh_body_links *links = &body->links;
    if (links->carrier == FH_NO_SLOT) {
        return;
    }
    if (links->previous == FH_NO_SLOT) {
        world->slots[links->carrier].collider.links.first_body = links->next;
    } else {
        world->slots[links->previous].collider.links.next = links->next;
    }
    if (links->next != FH_NO_SLOT) {
        world->slots[links->next].collider.links.previous = links->previous;
    }
    links->carrier = FH_NO_SLOT;
    body->has_moves = false;
}

static void attach_body(fh_world *world, fh_collider_data *body, fh_collider_data *carrier) {
    FH_ASSERT(body->links.carrier == FH_NO_SLOT && !carrier->follows_character);
    const uint32_t slot = fh_slot_of_handle(body->handle);
    body->links.carrier = fh_slot_of_handle(carrier->handle);
    body->links.previous = FH_NO_SLOT;
    body->links.next = carrier->links.first_body;
    if (body->links.next != FH_NO_SLOT) {
        world->slots[body->links.next].collider.links.previous = slot;
    }
    carrier->links.first_body = slot;
}

static void detach_bodies_from(fh_world *world, const fh_collider_data *carrier) {
    while (carrier->links.first_body != FH_NO_SLOT) {
        fh_detach_body(world, &world->slots[carrier->links.first_body].collider);
    }
}

static void bring_bodies_along(fh_world *world, const fh_collider_data *carrier) {
    for (uint32_t slot = carrier->links.first_body; slot != FH_NO_SLOT;) {
        fh_collider_data *body = &world->slots[slot].collider;
        const fh_bounds former = body->bounds;
        fh_collider_set_pose(body, carrier->pose, world->up);
        body->has_moves = carrier->has_moves;
        fh_update_proxy(world, body, &former);
        slot = body->links.next;
    }
}

bool fh_place_body(fh_world *world, fh_collider body, const fh_body_state *state) {
    fh_collider_data *data = fh_collider_to_change(world, body);
    if (data == NULL || !fh_collider_is_capsule(data)) {
        return false;
    }
    fh_collider_data *mover = fh_collider_to_change(world, state->carrier);
    if (mover != NULL && (mover == data || mover->follows_character)) {
        mover = NULL;
    }

    /* The shape goes into the carrier's frame, and the body takes the carrier's present pose. */
    const fh_pose unmoved = {{0.0f, 0.0f, 0.0f}, {0.0f, 0.0f, 0.0f, 0.0f}};
    fh_collider_data changed = *data;
    changed.pose = mover != NULL ? mover->pose : unmoved;
    fh_collider_fit_capsule(&changed, &state->capsule,
                            mover != NULL ? state->carrier_pose : unmoved);
    if (!fh_collider_prepare(&changed, world->up, NULL)) {
        return false;
    }
    const fh_bounds former = data->bounds;
    *data = changed;

    detach_bodies_from(world, data);
    if (mover == NULL || data->links.carrier != fh_slot_of_handle(mover->handle)) {
        fh_detach_body(world, data);
        if (mover != NULL) {
            attach_body(world, data, mover);
        }
    }
    if (data->history != NULL) {
        data->history->count = 0;
    }
    data->is_body = data->follows_character = true;
    data->has_moves = mover != NULL && mover->has_moves;
    data->links.met_serial = state->met_serial;
    data->links.pressure = state->pressure;
    fh_update_proxy(world, data, &former);
    return true;
}

void fh_release_motion(fh_world *world, fh_collider_data *collider) {
    detach_bodies_from(world, collider);
    fh_detach_body(world, collider);
    fh_release(&world->heap, collider->history, 1, sizeof *collider->history);
    collider->history = NULL;
}

/* ---- Moving and teleporting ---- */

static void record_move(fh_world *world, fh_collider_data *mover, fh_pose from, float duration) {
    fh_move_history *history = mover->history;
    if (history->count == FH_KEPT_MOVES) {
        const fh_move *oldest = history->moves;
        mover->last_teleport = (fh_teleport){oldest->serial, oldest->from, oldest[1].from, true};
        memmove(history->moves, oldest + 1, --history->count * sizeof *oldest);
    }
    const fh_dvec turn = fh_turn_between(from.rotation, mover->pose.rotation);
    world->last_move_serial = ++world->motion_serial;
    FH_ASSERT(history->count < FH_KEPT_MOVES);
    history->moves[history->count++] = (fh_move){world->motion_serial, from, duration,
                                                 fh_narrow3(turn), fh_narrow(fh_length(turn))};
}

bool fh_world_move(fh_world *world, fh_collider collider, fh_pose pose, float dt) {
    /* 1. Check everything, and allocate, before anything changes. A denormal time counts as 0, as
     * it would on a host that flushes denormals. */
    fh_collider_data *data = fh_collider_to_change(world, collider);
    if (data == NULL || !(dt >= 0.0f && dt <= FLT_MAX)) {
        return false;
    }
    const bool travels = dt >= FLT_MIN;
    fh_collider_data changed = *data;
    changed.pose = pose;
    if (!fh_collider_prepare(&changed, world->up, NULL)) {
        return false;
    }
    if (travels && changed.history == NULL) {
        changed.history = fh_allocate(&world->heap, 1, sizeof *changed.history, NULL);
        if (changed.history == NULL) {
            return false;
        }
        changed.history->count = 0;
    }

    /* 2. Take the pose. A body that the caller moves no longer follows its character. */
    const fh_pose from = data->pose;
    const fh_bounds former = data->bounds;
    *data = changed;
    fh_detach_body(world, data);
    data->follows_character = false;

    /* 3. Note how it got there. */
    if (travels) {
        record_move(world, data, from, dt);
    } else {
        data->last_teleport = (fh_teleport){++world->motion_serial, from, pose, false};
        if (data->history != NULL) {
            data->history->count = 0;
        }
    }
    data->has_moves = travels;
    fh_update_proxy(world, data, &former);
    bring_bodies_along(world, data);
    return true;
}

bool fh_world_teleport(fh_world *world, fh_collider collider, fh_pose pose) {
    return fh_world_move(world, collider, pose, 0.0f);
}
