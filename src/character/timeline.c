/* Advancing a character's clock, and reading colliders' histories by it. timeline.h defines the
 * terms, and fh_world_move's comment states the rules that this file keeps. */
#include "character/timeline.h"

/* Steps that are meant to share a move exactly, such as three of 1/180 s in one of 1/60, may fall
 * short of it by rounding. A move is over once no more than this part of it is left. */
#define MOVE_ROUNDING 0x1p-12

/* A progress this near the end of a move is at that end. It covers the rounding of doubles. */
#define PROGRESS_ROUNDING 0x1p-30

/* Rounds a part of a move to a multiple of 2^-40, so that adding it to the move's index is exact.
 * The index depends on how many old moves are kept, which a rollback changes, and no bit may. */
static double part_of_move(double part) {
    return (part + 0x1p12) - 0x1p12;
}

/* ---- The clock ------------------------------------------------------------------------------- */

static bool batch_holds(const fh_move_batch *batch, uint64_t serial) {
    return serial > batch->after && serial <= batch->last;
}

static void use_batch(fh_move_batch *batch, float seconds) {
    /* Meeting every move takes no time, so a step in the same tick still begins within them. */
    if (seconds < FLT_MAX) {
        batch->used = (float)fh_min((double)batch->used + (double)seconds, FLT_MAX);
    }
    batch->longest_step = (float)fh_max(batch->longest_step, seconds);
}

/* How far a clock has got through a history. A batch that the clock no longer keeps is over, and so
 * is each move that was followed by a later batch's. */
static double progress_by(const fh_move_clock *clock, const fh_move_history *history) {
    const fh_move *moves = history->moves;
    uint32_t seen = history->count;
    while (seen > 0 && moves[seen - 1].serial > clock->latest.last) {
        seen--;
    }
    if (seen == 0) {
        return 0.0;
    }
    const fh_move *last = &moves[seen - 1];
    const fh_move_batch *batch =
        batch_holds(&clock->latest, last->serial) ? &clock->latest : &clock->carrier;
    if (!batch_holds(batch, last->serial) ||
        (double)batch->longest_step >= (double)last->duration * (1.0 - MOVE_ROUNDING)) {
        return seen;
    }
    double used = batch->used;
    for (uint32_t i = 0; i < seen; i++) {
        if (moves[i].serial > batch->after) {
            const double duration = moves[i].duration;
            if (used < duration * (1.0 - MOVE_ROUNDING)) {
                return i + part_of_move(used / duration);
            }
            used = fh_max(used - duration, 0.0);
        }
    }
    return seen;
}

/* The batch to keep beside a new one: that of the carrier's last move, if this is not yet over. */
static fh_move_batch batch_to_keep(const fh_move_clock *clock, const fh_collider_data *carrier) {
    if (carrier != NULL && carrier->has_moves) {
        const fh_move_history *history = carrier->history;
        const uint64_t serial = history->moves[history->count - 1].serial;
        if (serial <= clock->latest.last && progress_by(clock, history) < history->count) {
            return batch_holds(&clock->latest, serial) ? clock->latest : clock->carrier;
        }
    }
    return (fh_move_batch){0, 0, 0.0f, 0.0f};
}

/* A long step meets all of its carrier's moves, though they may add up to more than the step. Does
 * a further step still lie within them? */
static bool is_ahead_by(const fh_move_clock *clock, const fh_collider_data *carrier,
                        float seconds) {
    if (carrier == NULL || !carrier->has_moves) {
        return false;
    }
    const fh_move_history *history = carrier->history;
    double ahead = -(double)clock->latest.used;
    for (uint32_t i = 0; i < history->count; i++) {
        const fh_move *move = &history->moves[i];
        ahead += batch_holds(&clock->latest, move->serial) ? (double)move->duration : 0.0;
    }
    return ahead >= (double)seconds * (1.0 - MOVE_ROUNDING) &&
           progress_by(clock, history) == history->count;
}

void fh_start_timeline(fh_timeline *timeline, const fh_world *world, const fh_move_clock *clock,
                       const fh_collider_data *carrier, float seconds) {
    const uint32_t identity = world != NULL ? world->identity : 0;
    const uint64_t serial = world != NULL ? world->motion_serial : 0;
    const uint64_t last_move = world != NULL ? world->last_move_serial : 0;
    timeline->world = world;
    timeline->time = 1.0;
    timeline->former_distance = 0.0;
    timeline->travel_mover = timeline->posed_collider = NULL;
    timeline->is_timeless = seconds == 0.0f || seconds == FLT_MAX;
    timeline->is_ahead = false;
    timeline->is_first = clock->world != identity || clock->latest.last > serial;
    if (timeline->is_first) {
        timeline->before =
            (fh_move_clock){{serial, serial, 0.0f, 0.0f}, {0, 0, 0.0f, 0.0f}, identity};
    } else {
        timeline->before = *clock;
    }
    timeline->has_moves = last_move > fh_met_serial(&timeline->before);

    fh_move_clock *after = &timeline->after;
    *after = timeline->before;
    if (seconds == 0.0f) {
        return;
    }
    if (last_move > after->latest.last) {
        after->carrier = batch_to_keep(after, carrier);
        after->latest = (fh_move_batch){after->latest.last, serial, 0.0f, 0.0f};
    } else if (timeline->has_moves && is_ahead_by(after, carrier, seconds)) {
        timeline->is_timeless = timeline->is_ahead = true;
    }
    after->latest.last = serial; /* a teleport ends no move but its own collider's */
    if (timeline->has_moves) {
        use_batch(&after->latest, seconds);
        use_batch(&after->carrier, seconds);
    }
}

bool fh_may_be_under_way(const fh_timeline *timeline, const fh_collider_data *collider) {
    if (!timeline->is_ahead) {
        return timeline->is_timeless;
    }
    const fh_collider_data *mover = fh_mover_of(timeline->world, collider);
    return mover != NULL && mover->has_moves &&
           batch_holds(&timeline->after.latest,
                       mover->history->moves[mover->history->count - 1].serial);
}

/* ---- Travels --------------------------------------------------------------------------------- */

void fh_find_travel(fh_timeline *timeline, const fh_collider_data *collider) {
    const fh_collider_data *mover = fh_mover_of(timeline->world, collider);
    FH_ASSERT(mover != NULL && mover->history != NULL && mover->history->count > 0);
    if (mover == timeline->travel_mover) {
        return;
    }
    const fh_move_history *history = mover->history;
    fh_travel *travel = &timeline->travel;
    timeline->travel_mover = mover;
    travel->from = progress_by(&timeline->before, history);
    travel->to = fh_max(progress_by(&timeline->after, history), travel->from);
    travel->mover = travel->from < history->count ? mover : NULL;
    travel->seconds = 0.0;
    travel->former_distance = timeline->former_distance;
    travel->turns = false;
    for (uint32_t i = (uint32_t)travel->from; i < travel->to; i++) {
        const double part = fh_min(i + 1.0, travel->to) - fh_max(i, travel->from);
        travel->seconds += part * (double)history->moves[i].duration;
        travel->turns |= history->moves[i].angle > 0.0f;
    }
}

static double progress_at(const fh_travel *travel, double time) {
    FH_ASSERT(travel->mover != NULL && time >= 0.0);
    if (time >= 1.0) {
        return travel->to;
    }
    double progress = travel->from;
    double seconds = time * travel->seconds;
    while (progress < travel->to && seconds > 0.0) {
        const uint32_t move = (uint32_t)progress;
        const double duration = travel->mover->history->moves[move].duration;
        const double end = fh_min(move + 1.0, travel->to);
        const double reached = progress + part_of_move(seconds / duration);
        if (reached < end - PROGRESS_ROUNDING) {
            return reached;
        }
        seconds -= (end - progress) * duration;
        progress = end;
    }
    return progress;
}

fh_pose fh_travel_pose(const fh_travel *travel, double time) {
    return fh_pose_at_progress(travel->mover, progress_at(travel, time));
}

fh_surface_velocity fh_travel_velocity(const fh_travel *travel, double time, fh_dvec point) {
    FH_ASSERT(travel->seconds > 0.0);
    const double progress = progress_at(travel, time);
    const uint32_t move = (uint32_t)fh_max(progress - PROGRESS_ROUNDING, travel->from);
    return fh_velocity_in_move(travel->mover, move, progress, point, travel->former_distance);
}

double fh_travel_steady_until(const fh_travel *travel, double time, double angle) {
    const double progress = progress_at(travel, time);
    if (progress >= travel->to) {
        return 1.0;
    }
    const uint32_t index = (uint32_t)progress;
    const fh_move *move = &travel->mover->history->moves[index];
    double end = fh_min(index + 1.0, travel->to);
    if ((end - progress) * (double)move->angle > angle) {
        end = progress + part_of_move(angle / (double)move->angle);
    }
    const double until = time + (end - progress) * (double)move->duration / travel->seconds;
    /* A move may be too brief to tell its end from its start. */
    return end == travel->to ? 1.0 : fh_clamp(until, time + PROGRESS_ROUNDING, 1.0);
}

/* ---- Colliders on their way ------------------------------------------------------------------ */

const fh_collider_data *fh_pose_collider(fh_timeline *timeline, const fh_collider_data *collider) {
    if (collider == timeline->posed_collider && timeline->time == timeline->posed_time) {
        return &timeline->posed;
    }
    const fh_travel *travel = fh_travel_of(timeline, collider);
    if (travel->mover == NULL) {
        return collider;
    }
    const double progress = progress_at(travel, timeline->time);
    if (progress == travel->mover->history->count) {
        return collider;
    }
    timeline->posed_collider = collider;
    timeline->posed_time = timeline->time;
    timeline->posed = *collider;
    fh_collider_set_pose(&timeline->posed, fh_pose_at_progress(travel->mover, progress),
                         timeline->world->up);
    return &timeline->posed;
}

bool fh_travel_touches(fh_timeline *timeline, const fh_collider_data *collider,
                       const fh_bounds *bounds) {
    const fh_travel *travel = fh_travel_of(timeline, collider);
    const fh_bounds own = travel->mover != NULL
                              ? fh_travel_bounds(timeline->world, collider, (uint32_t)travel->from)
                              : fh_collider_bounds(collider);
    return fh_bounds_overlap(&own, bounds);
}
