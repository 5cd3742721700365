/* The phases of a step that deal with what moves.
 *
 * Their law is that steady motion cannot be felt from inside. A step is therefore solved in a frame
 * of reference: on the ground that of the carrier, the collider underfoot, and in the air that of
 * the velocity which the character left with. During a step, momentum is relative to that frame.
 * Whatever shares the frame's motion is at rest in it, and needs no more than still scenery does.
 *
 * If anything nearby moves relative to the frame, the step is cut into slices of time. In each, the
 * frame first carries the character while the colliders travel, and those that meet it push it.
 * Then the colliders hold still, and the character makes its own move among them. Both parts are
 * swept, so nothing passes through, and slices are short enough for their order not to show. */
#ifndef FH_CHARACTER_CARRY_H
#define FH_CHARACTER_CARRY_H

#include "character/controller.h"

/* A step has no more slices than this. Past it they grow longer, and are swept all the same. */
enum { FH_MAX_SLICES = 128 };

/* The frame of a step. Its velocity is in the state, since surfaces clip momentum by it. */
typedef struct fh_frame {
    const fh_collider_data *carrier; /* or NULL */
    fh_travel travel;                /* the carrier's */
    bool is_anchored;                /* the carrier is the input's anchor, whatever is underfoot */
    bool follows_carrier;            /* or else it moves straight, at its velocity */
    double seconds;                  /* for which it then does */
    fh_dvec conveyor;                /* the ground's surface velocity, in the world */
    fh_quat turned;                  /* the first carrier's turn, for the report */
} fh_frame;

/* A slice of time, as far as it is known before the character's own move. */
typedef struct fh_slice {
    double from, to;
    fh_dvec carried; /* the frame's displacement */
    fh_dvec pushed;  /* what the colliders added to that */
    /* How far the character was left in the way of something that had no room to push it. */
    double crushed;
} fh_slice;

/* ---- carry.c --------------------------------------------------------------------------------- */

/* Chooses the frame of a step, and makes the momentum relative to it. */
void fh_enter_frame(const fh_step_config *config, fh_step_state *state,
                    const fh_collider_data *carrier, double dt, fh_frame *frame);

/* Brings the character along if its carrier has been teleported since the last step. */
void fh_follow_teleport(const fh_step_config *config, fh_step_state *state, double dt,
                        fh_frame *frame);

/* Takes hold of an anchor, or with NULL lets go of one, and keeps the velocity in the world. */
void fh_change_anchor(const fh_step_config *config, fh_step_state *state,
                      const fh_collider_data *anchor, double dt, fh_frame *frame);

/* For a character in the air that moves by displacements of the caller's, and so has no inertia: it
 * goes with its carrier while it is over it, and after that with nothing. */
void fh_hover_with_carrier(const fh_step_config *config, fh_step_state *state, fh_frame *frame);

/* How far the frame takes the character between two times. */
fh_dvec fh_frame_displacement(const fh_step_state *state, const fh_frame *frame, double from,
                              double to);

/* After a landing, a take-off or a walk onto another collider, changes to the frame that now holds.
 * Returns the velocity that this added to the momentum. */
fh_dvec fh_change_frame(const fh_step_config *config, fh_step_state *state, bool was_grounded,
                        fh_frame *frame);

/* Was a collider teleported together with the carrier? */
bool fh_was_teleported_with(const fh_step_config *config, const fh_step_state *state,
                            const fh_collider_data *carrier, const fh_collider_data *collider);

/* ---- push.c ---------------------------------------------------------------------------------- */

/* Chooses the slice that starts at a time, and carries and pushes the character through it. own is
 * the character's own displacement in the whole step. */
void fh_carry_through_slice(const fh_step_config *config, fh_step_state *state,
                            const fh_frame *frame, fh_dvec own, uint32_t slices_left,
                            fh_slice *slice);

/* Moves by a teleport of the carrier, as far as what was not teleported with it allows. */
void fh_carry_through_teleport(const fh_step_config *config, fh_step_state *state,
                               const fh_collider_data *carrier, fh_dvec displacement);

/* A push has made some of the move that the character was about to make in its direction. */
void fh_discount_push(const fh_step_config *config, const fh_step_state *state, fh_dvec pushed,
                      fh_motion *motion);

#endif
