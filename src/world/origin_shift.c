/* Moving a world's origin. Every position that the world keeps is shifted alike: the poses, the
 * starts of the kept moves, and both ends of the last teleport. No serial is taken, so characters
 * see no motion. A body has its carrier's pose, and so stays on it. */
#include "base/core.h"
#include "world/motion.h"

static uint32_t kept_move_count(const fh_collider_data *collider) {
    return collider->history != NULL ? collider->history->count : 0;
}

static bool shift_is_within_limits(const fh_world *world, const fh_collider_data *collider,
                                   fh_vec3 offset) {
    for (uint32_t i = 0; i < kept_move_count(collider); i++) {
        const fh_vec3 from = fh_shifted_position(collider->history->moves[i].from.position, offset);
        if (fh_magnitude(fh_widen(from)) > (double)FH_MAX_COORDINATE) {
            return false;
        }
    }
    fh_collider_data shifted = *collider;
    shifted.pose.position = fh_shifted_position(collider->pose.position, offset);
    return fh_collider_prepare(&shifted, world->up, NULL);
}

static void shift_collider(fh_world *world, fh_collider_data *collider, fh_vec3 offset) {
    for (uint32_t i = 0; i < kept_move_count(collider); i++) {
        fh_pose *from = &collider->history->moves[i].from;
        from->position = fh_shifted_position(from->position, offset);
    }
    fh_teleport *teleport = &collider->last_teleport;
    teleport->from.position = fh_shifted_position(teleport->from.position, offset);
    teleport->to.position = fh_shifted_position(teleport->to.position, offset);
    const fh_pose pose = {fh_shifted_position(collider->pose.position, offset),
                          collider->pose.rotation};
    fh_collider_set_pose(collider, pose, world->up);
}

bool fh_world_shift(fh_world *world, fh_vec3 offset, fh_error *error) {
    /* 1. Check every collider before any changes. */
    if (world == NULL) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT, "world is NULL");
    }
    if (!fh_is_finite3(offset)) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT, "offset is not finite");
    }
    for (uint32_t slot = 0; slot < world->used_slots; slot++) {
        const fh_collider_data *collider = fh_collider_in_slot(world, slot);
        if (collider->handle != 0 && !shift_is_within_limits(world, collider, offset)) {
            return FH_FAIL(error, FH_ERROR_LIMIT,
                           "offset takes collider %llu (id %llu) past FH_MAX_COORDINATE",
                           (unsigned long long)collider->handle, (unsigned long long)collider->id);
        }
    }

    /* 2. Shift them all before any proxy, since a body's bounds come from its carrier's moves. */
    for (uint32_t slot = 0; slot < world->used_slots; slot++) {
        fh_collider_data *collider = &world->slots[slot].collider;
        if (collider->handle != 0) {
            shift_collider(world, collider, offset);
        }
    }

    /* 3. Insert each proxy anew. To move it would widen it, as if more moves were to come. */
    for (uint32_t slot = 0; slot < world->used_slots; slot++) {
        const fh_collider_data *collider = fh_collider_in_slot(world, slot);
        if (collider->handle != 0 && collider->enabled) {
            fh_broad_phase_remove(&world->broad_phase, slot);
            fh_insert_proxy(world, collider);
        }
    }
    return fh_succeed(error);
}
