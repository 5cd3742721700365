/* How colliders have moved, for the characters that have yet to meet those moves.
 *
 * A move takes a collider from one pose to the next in a given time, at a steady linear and angular
 * velocity. Queries see only the last pose, but a mover keeps its latest moves in a history. Each
 * move and each teleport takes a serial from the world's count, by which a character tells what is
 * new to it. A point in a history is a progress: a move's index plus the fraction of it that is
 * done, so that the count of moves stands for the present.
 *
 * A body is the capsule of a character. It has no history of its own, but takes the pose, and so
 * shares the history, of its carrier: the collider that the character rides. */
#ifndef FH_WORLD_MOTION_H
#define FH_WORLD_MOTION_H

#include "world/world.h"

enum { FH_KEPT_MOVES = 8 };

/* It ends where the next one starts, or at the collider's pose. */
typedef struct fh_move {
    uint64_t serial;
    fh_pose from;
    float duration; /* positive */
    fh_vec3 turn;   /* along the axis, as long as the angle in radians */
    float angle;
} fh_move;

struct fh_move_history {
    uint32_t count;
    fh_move moves[FH_KEPT_MOVES]; /* the oldest first */
};

/* A body's carrier, which may be NULL, or else the collider itself. */
FH_INLINE const fh_collider_data *fh_mover_of(const fh_world *world,
                                              const fh_collider_data *collider) {
    if (!collider->follows_character) {
        return collider;
    }
    const uint32_t slot = collider->links.carrier;
    return slot == FH_NO_SLOT ? NULL : fh_collider_in_slot(world, slot);
}

/* The pose at a progress, rounded as the caller's own poses are. */
fh_pose fh_pose_at_progress(const fh_collider_data *mover, double progress);

/* A velocity, and how far off it may be because the poses that gave it were floats. */
typedef struct fh_surface_velocity {
    fh_dvec velocity;
    double error_bound;
} fh_surface_velocity;

/* How fast a point that is fixed to a mover goes at a progress, which is within the given move. The
 * error bound is at least that of poses which lie least_distance from the origin. */
fh_surface_velocity fh_velocity_in_move(const fh_collider_data *mover, uint32_t move,
                                        double progress, fh_dvec point, double least_distance);

/* A position after a shift of the origin. Worlds and characters both use this, so positions that
 * had the same bits still do. A sum of floats is the same whether or not it is made in doubles. */
FH_INLINE fh_vec3 fh_shifted_position(fh_vec3 position, fh_vec3 offset) {
    return fh_narrow3(fh_add(fh_widen(position), fh_widen(offset)));
}

/* Widens a collider's present bounds to hold it all through its moves, from the given one on. */
fh_bounds fh_bounds_over_moves(const fh_world *world, const fh_collider_data *collider,
                               fh_bounds bounds, uint32_t first_move);

/* What a body takes from its character. */
typedef struct fh_body_state {
    fh_dcapsule capsule;
    fh_collider carrier;  /* or 0 */
    fh_pose carrier_pose; /* when the capsule was where it is given */
    uint64_t met_serial;  /* as in fh_body_links */
    uint8_t pressure;     /* likewise */
} fh_body_state;

/* Makes a capsule collider a body in the given state. False if a value is refused. */
bool fh_place_body(fh_world *world, fh_collider body, const fh_body_state *state);

/* Takes a collider off its carrier, if it is a body. It stays where it is. */
void fh_detach_body(fh_world *world, fh_collider_data *body);

/* For a collider that is about to go: detaches it and its bodies, and frees its history. */
void fh_release_motion(fh_world *world, fh_collider_data *collider);

#endif
