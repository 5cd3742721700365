/* A kinematic character: the upright capsule that spans its two spheres.
 *
 * It walks, slides along walls, climbs steps, jumps, crouches and rides platforms in an fh_world.
 * No step allocates, locks or changes the world, so a crowd may step on many threads.
 */
#ifndef FOOTHOLD_CHARACTER_H
#define FOOTHOLD_CHARACTER_H

#include <foothold/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Start from fh_character_default_def or fh_character_scaled_def, then set fields by name. The
 * numbers are the defaults, in metres and seconds. */
typedef struct fh_character_def {
    float radius;            /* 0.3 */
    float height;            /* 1.8, sole to crown; at least 2 * radius */
    float crouch_height;     /* 1.0; 2 * radius leaves the lower sphere alone */
    float step_height;       /* 0.35: of the obstacle itself, whatever the radius */
    float snap_distance;     /* 0.35: the deepest drop that is walked down and not fallen */
    float max_slope_degrees; /* 45; from 0 to 90 */
    float skin;              /* 0.01: the gap kept from surfaces */
    float braking;           /* 8: grounded, momentum is divided by 1 + braking * dt a step */
    fh_vec3 gravity;         /* 0, -9.81, 0 */
    fh_vec3 up;       /* zero: opposite to gravity; unchanged, at first +Y, if that is zero */
    fh_filter filter; /* whatever this names, no sensor stops a character */
    fh_collider body; /* the capsule by which others see this character; always skipped */
} fh_character_def;

/* Moves of colliders that a character first saw in one step, and how much of them it has met. Like
 * fh_character_internal, of which it is a part, it may change in any version. */
typedef struct fh_move_batch {
    uint64_t after, last;     /* their serials lie above the one and up to the other */
    float used, longest_step; /* seconds */
} fh_move_batch;

typedef struct fh_move_clock {
    fh_move_batch latest;
    fh_move_batch carrier; /* an earlier one, kept for the sake of the carrier's move */
    uint32_t world;        /* which the serials belong to; 0 for none */
} fh_move_clock;

/* What a character remembers between steps. Its fields may change in any version. */
typedef struct fh_character_internal {
    fh_move_clock clock;
    fh_collider carrier;     /* the collider that it rides, or has left and not yet landed from */
    fh_pose carrier_pose;    /* where that was at the end of the last step */
    fh_vec3 frame_velocity;  /* of the carrier there; in the air, as it was on leaving */
    fh_vec3 remainder;       /* the exact position, less the rounded one */
    fh_vec3 support;         /* the direction in which the ground holds the character */
    float former_distance;   /* of a moving carrier from the origin, before a shift; or 0 */
    float axis_length;       /* of the capsule in the last step */
    uint8_t failed_searches; /* for a free position */
    uint8_t pressure;        /* how many characters from something that pushes a row of them */
    bool wedged, anchored, sinking, just_spawned;
} fh_character_internal;

/* Plain data with no pointers: keep a copy, and copy it back to roll back. The caller may write
 * def and momentum between steps; the rest is output. A step depends only on this struct, the
 * input, dt, the colliders and their moves: not on the numbers in handles, nor on how many moves
 * the world has seen.
 * When up changes, a grounded character whose ground stays walkable keeps its position on it. Any
 * other turns on its centre. */
typedef struct fh_character {
    fh_character_def def;
    fh_vec3 position; /* the capsule's lowest point: skin above flat ground */
    fh_vec3 velocity; /* as achieved in the world, by the last step */
    fh_vec3 momentum; /* all but the walk: relative to the ground, or in the air to the world */
    fh_vec3 up;       /* unit */
    fh_hit ground;    /* while grounded or sliding */
    fh_vec3 ground_velocity;
    bool grounded; /* held by a walkable surface, or wedged between steep ones */
    bool sliding;  /* on a surface that is too steep */
    bool hit_wall, hit_ceiling;
    bool crouched;
    bool stuck; /* in overlap with no way out, as when crushed */
    fh_character_internal internal;
} fh_character;

/* All zero stands still. */
typedef struct fh_character_input {
    fh_vec3 walk;    /* velocity for this step, on ground or in air; its part along up is ignored */
    fh_vec3 impulse; /* added to momentum; an upward one leaves the ground */
    float jump_speed; /* if positive: the upward speed, relative to the ground, to leave with */
    bool jump_in_air; /* lets jump_speed act when not grounded: coyote time, a double jump */
    bool crouch;      /* false stands up as soon as there is room */
    /* Unless 0, what carries the character in this step, in place of the ground and off it too: a
     * ladder, a rope, a spacecraft. Any collider will do, a sensor as well; one that has been
     * removed counts as 0. Meanwhile momentum is relative to it. Taking hold and letting go both
     * keep the velocity in the world, that of the ground's present move included. */
    fh_collider anchor;
    /* Swimming, flying or climbing: no gravity, ground, steps or snapping. All of walk counts, and
     * slides along every surface alike. braking acts on all of momentum. */
    bool floating;
    /* Ignores one_way colliders. One step of it is enough to fall through the one underfoot, which
     * is not landed on again until the feet have been above it. */
    bool drop_through;
} fh_character_input;

#define FH_MAX_CONTACTS 16

typedef struct fh_move_report {
    /* What stopped, turned, pushed or held the character, walls and ceilings included. Normals
     * point toward it; depth is 0 unless they overlapped. The earliest are kept. */
    fh_contact contacts[FH_MAX_CONTACTS];
    uint32_t contact_count;
    float stepped;  /* height gained or lost on steps, for smoothing a camera */
    fh_quat turned; /* how the platform underfoot turned */
} fh_move_report;

/* A person 1.8 m tall, in metres with Y up. */
FH_API fh_character_def fh_character_default_def(void);

/* The same person in another unit and convention: 100 and FH_UP_Z for centimetres with Z up. */
FH_API fh_character_def fh_character_scaled_def(float units_per_metre, fh_up up);

/* Starts a character at rest, with its lowest point at position. A start or teleport in overlap is
 * fine: where free space is within about its height, the character reaches it in a few steps.
 * A NULL def means the defaults. False, with the field at fault named in error, for an unusable
 * def or a position that is not finite or lies past FH_MAX_COORDINATE. */
FH_API bool fh_character_init(fh_character *character, const fh_character_def *def,
                              fh_vec3 position, fh_error *error);

/* One tick. The character rides its ground, is pushed by what fh_world_move has sent its way, and
 * moves by (walk + momentum) * dt. A surface clips momentum relative to its own velocity. The
 * ground's velocity joins the momentum on leaving, and is taken out of it on landing.
 * A NULL input stands still, and report may be NULL.
 * False, with nothing changed, for input that is not finite, a negative dt or an unusable def. */
FH_API bool fh_character_step(fh_character *character, const fh_world *world,
                              const fh_character_input *input, float dt, fh_move_report *report);

/* The same collision response for a displacement of the caller's own: root motion, a ladder,
 * flight. It meets all that is left of every move, and rides what it stands on or has left and is
 * still over. No time passes, so there is no gravity, conveyor or crouch. It updates the flags and
 * clips momentum, and steps and snaps only if it starts grounded and does not go up.
 * False, with nothing changed, for a displacement that is not finite or an unusable def. */
FH_API bool fh_character_move(fh_character *character, const fh_world *world, fh_vec3 displacement,
                              fh_move_report *report);

/* Puts the lowest point at position, and forgets the ground and the momentum. False, with nothing
 * changed, for a position that is not finite or lies past FH_MAX_COORDINATE. */
FH_API bool fh_character_teleport(fh_character *character, fh_vec3 position);

/* Puts def.body, a capsule collider, where the character is and on what carries it. The capsule
 * then shares that collider's pose and moves, for queries too, so the riders of one vehicle do not
 * scrape each other. In the air it stays on the collider that was left. From now on it is a body,
 * which gives way; any other capsule is an obstacle. Call this after all have stepped, or after
 * each. False if def.body names no capsule. It never allocates, but does change the world. */
FH_API bool fh_character_update_body(const fh_character *character, fh_world *world);

/* Follows fh_world_shift by the same offset, and keeps the ground, the momentum and all else.
 * False, with nothing changed, if offset is not finite or leads past FH_MAX_COORDINATE. */
FH_API bool fh_character_shift(fh_character *character, fh_vec3 offset);

/* No save of this format version is longer. */
#define FH_CHARACTER_SAVE_SIZE 256

/* Writes the character's state at a tick's end, without its def, for a saved game or a network
 * snapshot. Colliders are named by id, so the bytes are the same on every machine whose colliders
 * have the same ids and poses, whatever their handles. Returns how many it needs, and writes
 * nothing if they exceed capacity. A NULL character gives 0. */
FH_API size_t fh_character_save(const fh_character *character, const fh_world *world, void *bytes,
                                size_t capacity);

/* Restores a save into a started character, which keeps its def. Put the colliders in place first,
 * and update the character's body afterwards. It meets the moves that are made from now on, and
 * goes on, bit for bit, as the saved one would. If what carried it had no id or is not in this
 * world, it stays where it was saved, and finds its ground in the next step.
 * size is the one that saving returned, and the bytes may lie at any alignment. Any that fail a
 * check give FH_ERROR_FORMAT, and change nothing. */
FH_API bool fh_character_load(fh_character *character, const fh_world *world, const void *bytes,
                              size_t size, fh_error *error);

/* The capsule in the world, as it is now, without the skin. a is the lower end. */
FH_API fh_capsule fh_character_capsule(const fh_character *character);

/* The capsule's two end spheres as it is now; crouched only where they coincide. */
FH_API fh_two_spheres fh_character_two_spheres(const fh_character *character);

/* Of the whole state, for spotting a desync. It is the same on every platform, and depends neither
 * on the numbers in handles nor on how many moves the world has seen. */
FH_API uint64_t fh_character_hash(const fh_character *character);

/* sizeof(fh_character), for bindings. */
FH_API size_t fh_character_size(void);

#ifdef __cplusplus
}
#endif
#endif
