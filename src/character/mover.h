/* A character during one step, in double precision, and the parts of the controller.
 *
 * The capsule, grown by its skin, only ever moves by casts, so it never enters what stands still.
 * On the ground it takes strides: along the ground's plane, up over a step, down to the ground
 * again. In the air it flies. From the top down:
 *
 *   tick.c      the order of a step; momentum and crouching
 *   platform.c  riding the ground's collider
 *   recover.c   getting out of overlaps, by the pushes and searches of room.c
 *   travel.c    dividing a move; flight and landing
 *   stride.c    keeping to the ground
 *   walk.c      level motion along floors and walls
 *   ground.c    what counts as ground
 *   step.c      finding and climbing steps
 *   slide.c     motion along any surfaces, and the report of them
 *   planes.c    the move that several surfaces all allow
 *   mover.c     loading and storing the fh_character
 *
 * They see the world only through surroundings.h. def.c and state.c need none. */
#ifndef FH_CHARACTER_MOVER_H
#define FH_CHARACTER_MOVER_H

#include "character/def.h"
#include "character/planes.h"
#include "character/surroundings.h"

/* How a grounded character stands. */
typedef struct fh_footing {
    fh_dvec face;    /* the normal of the ground's face */
    fh_dvec support; /* the direction in which it is held: steep on the edge of a step */
    bool wedged;
    bool fresh; /* found in this step, and not remembered from the last */
} fh_footing;

/* All that a move changes. A copy takes the move back. */
typedef struct fh_progress {
    fh_dvec centre; /* of the lower sphere */
    fh_dvec momentum;
    fh_footing footing;
    fh_touch ground;
    bool grounded, sliding, hit_wall, hit_ceiling;
    bool climbed; /* in this stride */
    uint32_t contact_count;
    double stepped;
} fh_progress;

/* The first cast of a step is made ahead of time, and kept until it is needed. */
typedef struct fh_foresight {
    bool fresh; /* it found no overlap, and nothing has moved since */
    bool blocked;
    fh_dvec move;
    fh_touch touch;
} fh_foresight;

typedef struct fh_mover {
    fh_character *character;
    fh_move_report *report; /* or NULL */
    fh_dvec up;
    fh_dvec axis;    /* from the lower sphere to the upper */
    double radius;   /* with the skin, or as much of it as there is room for */
    fh_dvec heading; /* the level motion that is wanted */
    bool swung;      /* up has turned far in this step */
    bool may_stride; /* or else it neither steps nor snaps, even after landing */
    bool rising;     /* so it cannot land */
    bool stalled;    /* in a stride: a wall has stopped it dead */
    fh_dvec base;    /* in a stride: the foothold that it began on */
    fh_foresight ahead;
    fh_progress now;
    fh_surroundings around;
} fh_mover;

/* A move in equal parts. */
typedef struct fh_course {
    fh_dvec walk;  /* level: it never lifts the character up steep ground */
    fh_dvec drift; /* by momentum: it slides along whatever it meets */
    fh_dvec level; /* the level part of both */
    uint32_t count;
} fh_course;

/* The radius of the toe of step.c, as a part of the character's. It is also the narrowest tread. */
#define FH_TOE 0.25

FH_INLINE double fh_rise(const fh_mover *m, fh_dvec v) {
    return fh_dot(v, m->up);
}

FH_INLINE fh_dvec fh_level(const fh_mover *m, fh_dvec v) {
    return fh_advance(v, m->up, -fh_rise(m, v));
}

/* Has v more than rounding along a unit direction? */
FH_INLINE bool fh_f8x3_along(const fh_mover *m, fh_dvec v, fh_dvec direction) {
    return fh_dot(v, direction) > FH_FLOAT_NOISE * fh_magnitude(v) + m->around.slop;
}

FH_INLINE bool fh_f8x3_up(const fh_mover *m, fh_dvec v) {
    return fh_f8x3_along(m, v, m->up);
}

/* How far a walkable plane rises over the level part of v. */
FH_INLINE double fh_plane_rise(const fh_mover *m, fh_dvec normal, fh_dvec v) {
    return fh_rise(m, v) - fh_dot(normal, v) / fh_rise(m, normal);
}

/* The normal if it is walkable, or else up. */
FH_INLINE fh_dvec fh_walkable_or_up(const fh_mover *m, fh_dvec normal) {
    return fh_is_walkable(&m->around, normal) ? normal : m->up;
}

/* The normal of the plane that a walk sets out along. */
FH_INLINE fh_dvec fh_floor_of(const fh_mover *m) {
    return m->now.grounded ? fh_walkable_or_up(m, m->now.footing.support) : m->up;
}

FH_INLINE fh_dvec fh_along_floor(const fh_mover *m, fh_dvec floor, fh_dvec level) {
    return fh_advance(level, m->up, fh_plane_rise(m, floor, level));
}

/* The point that holds a grounded character, from which steps and drops are measured. */
FH_INLINE fh_dvec fh_foothold_of(const fh_mover *m, const fh_progress *at) {
    return fh_advance(at->centre, at->footing.support, -m->radius);
}

/* Casts a capsule up by rise, or down if that is negative. */
FH_INLINE bool fh_probe(fh_mover *m, const fh_dcapsule *capsule, double rise, fh_touch *touch) {
    const fh_dvec move = fh_scale(m->up, rise);
    return fh_first_touch(&m->around, capsule, &move, touch);
}

FH_INLINE fh_dcapsule fh_body_at(const fh_mover *m, fh_dvec centre) {
    return (fh_dcapsule){centre, fh_add(centre, m->axis), m->radius};
}

/* ---- mover.c --------------------------------------------------------------------------------- */

/* Also turns the capsule to its def's up. */
void fh_load_mover(fh_mover *m, fh_character *character, const fh_world *world,
                   fh_move_report *report);
void fh_store_mover(fh_mover *m);
void fh_set_crouched(fh_mover *m, bool crouched);

/* ---- slide.c --------------------------------------------------------------------------------- */

/* A move that goes on along whatever it meets. */
typedef struct fh_slide {
    fh_dvec wanted;     /* what is left of it, in its first direction */
    fh_planes touching; /* all that it has met at the place where it is */
    fh_touch touch;     /* the last of them */
    fh_touch firmest;   /* in a fall, the one of them that faces most upward */
    uint32_t passes;
} fh_slide;

FH_INLINE void fh_start_slide(fh_slide *slide, fh_dvec wanted) {
    slide->wanted = wanted;
    slide->touching.count = 0;
    slide->passes = 0;
}

/* Moves straight as far as is free. True if something stopped the character. */
bool fh_move_to_touch(fh_mover *m, fh_dvec move, fh_touch *touch);

/* One pass of a slide, by the given move. True if it met something, which is not yet a plane. */
bool fh_slide_by(fh_mover *m, fh_slide *slide, fh_dvec move);

/* One pass of a slide, as near to its direction as its planes allow. True if it met another. */
bool fh_slide_on(fh_mover *m, fh_slide *slide);

void fh_clip_momentum(fh_mover *m, const fh_planes *planes);
void fh_report_touch(fh_mover *m, const fh_touch *touch);

/* Also sets hit_wall or hit_ceiling, unless the surface is walkable. */
void fh_report_obstacle(fh_mover *m, const fh_touch *touch);

/* ---- step.c ---------------------------------------------------------------------------------- */

/* How much higher than a point the character could step there: negative if it is too high. */
double fh_step_room(const fh_mover *m, fh_dvec point);

/* The walkable top of what a steep touch is on, if that is at most room above the touch. */
bool fh_find_tread(fh_mover *m, const fh_touch *touch, double room, fh_touch *tread);

/* Is there a floor within snap_distance under a steep touch, on the character's side? */
bool fh_has_floor_below(fh_mover *m, const fh_touch *touch);

/* Does the surface drop at once by more than depth, beside a point that is touched along normal? */
bool fh_is_ledge(fh_mover *m, fh_dvec point, fh_dvec normal, double depth);

/* If a walk has met a step, lifts the character to the level of its tread. */
bool fh_climb(fh_mover *m, fh_slide *walk);

/* ---- ground.c -------------------------------------------------------------------------------- */

/* The normal of the touched face. Of faces that share the touched edge, it is the most level. */
fh_dvec fh_touched_face(const fh_touch *touch, fh_dvec up);

/* The one normal by which several planes hold up a weight. False unless it is walkable. */
bool fh_planes_hold(const fh_mover *m, const fh_planes *planes, fh_dvec *normal);

/* If the character still rests on what it began the step on, makes that its footing again. */
bool fh_keep_footing(fh_mover *m);

/* If what a falling slide has just met is ground, makes it the character's footing. */
bool fh_take_footing(fh_mover *m, fh_slide *slide);

/* ---- walk.c, stride.c, travel.c -------------------------------------------------------------- */

/* Moves by a level vector: over floors, along walls and, if it may climb, up steps. */
void fh_walk(fh_mover *m, fh_dvec wanted, bool may_climb);

/* Walks a grounded character, and keeps it on the ground if there is any. */
void fh_stride(fh_mover *m, fh_dvec wanted);

/* Takes a course with its whole walk and drift, and makes them those of one part. */
void fh_divide_course(const fh_mover *m, fh_course *course);

/* Makes the course's first cast. False if it starts in overlap; if not, nothing may move before
 * fh_travel. */
bool fh_look_along(fh_mover *m, const fh_course *course);

void fh_travel(fh_mover *m, const fh_course *course);

/* ---- recover.c, room.c, platform.c ----------------------------------------------------------- */

/* Moves out of overlaps, or else gives up some of the skin. False if that is not enough. */
bool fh_recover(fh_mover *m);

/* Has a search for room stopped short, to go on in the next step? */
bool fh_is_searching(const fh_mover *m);

/* Keeps a grounded character's place on its ground's collider, and sets ground_velocity. */
void fh_ride_platform(fh_mover *m, double dt);

#endif
