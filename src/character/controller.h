/* One step of a character: its data, in double precision, and its phases. A step is one call of
 * fh_character_step; only in step_height and step_up.c is it a stair.
 *
 * The capsule, grown by its skin, only ever moves by sweeps, so it never enters what stands still.
 * On the ground it moves along the ground's plane, up over any step, and down to the ground again.
 * In the air it collides and slides. From the top down:
 *
 *   controller.c      the phases in order, with integrate
 *   load_store.c      reading the fh_character, and writing it
 *   carry.c           the frame that a step is solved in: riding, leaving and landing
 *   push.c            meeting what moves relative to that frame
 *   depenetrate.c     getting out of overlaps with scenery
 *   crush.c           what a crushed character may leave a mesh by
 *   crowd.c           giving way to other characters
 *   move.c            substeps, on the ground and in the air
 *   slide.c           collide and slide, walking along floors and walls, and the report
 *   step_up.c         telling a step from a wall, and climbing it
 *   ground_contact.c  what counts as ground, and snapping down to it
 *   plane_solver.c    the displacement that several surfaces all allow
 *
 * They see the world through obstacles.h, and its moves through timeline.h. "Vertical" and
 * "horizontal" always refer to the character's up. */
#ifndef FH_CHARACTER_CONTROLLER_H
#define FH_CHARACTER_CONTROLLER_H

#include "character/obstacles.h"

#include <foothold/character.h>

/* A part this small of a length is the rounding of the caller's floats. */
#define FH_FLOAT_ROUNDING 0x1p-18

/* The radius of step_up.c's probe sphere, as a part of the character's. It is also the narrowest
 * tread. */
#define FH_PROBE_RADIUS 0.25

/* A push may be this many times as long as what makes it is deep. Surfaces that close at a finer
 * angle crush the character, and do not shoot it out sideways. */
#define FH_PUSH_LEVERAGE 8.0

/* What stays the same throughout a step. */
struct fh_step_config {
    const fh_character *character; /* as the step found it */
    const fh_character_def *def;
    const fh_world *world;
    fh_obstacle_cache *cache;
    fh_timeline *timeline;
    fh_contact *contacts; /* the report's, or NULL; the state counts them */
    fh_dvec up;
    fh_dvec floor_hint;  /* the last ground's normal, or up; it only speeds up the queries */
    double slope_cosine; /* the least vertical part of a walkable normal */
    double slop;         /* an overlap this shallow is rounding, or a seam between flush surfaces */
    double tolerance;    /* the allowance on the def's limits, and the least move that counts */
    bool up_turned;      /* since the last step */
    bool floating;       /* as in the input */
    bool drops_through;  /* likewise */
    bool sinking; /* through the one-way floors that it touches, since it dropped through them */
    const fh_exemptions *exempt;       /* or NULL */
    const fh_collider_data *enclosing; /* or NULL; see fh_find_enclosing_mesh */
};

/* How a grounded character stands. */
typedef struct fh_ground_contact {
    fh_dvec face;    /* the normal of the ground's face */
    fh_dvec support; /* the direction in which the ground holds it: steep on the edge of a step */
    bool wedged;     /* between steep surfaces */
    bool is_new;     /* found in this step, and not remembered from the last */
} fh_ground_contact;

/* All that moving changes. Copying an earlier state back undoes the move, its report included. */
typedef struct fh_step_state {
    fh_dvec centre;   /* of the lower sphere */
    fh_dvec axis;     /* from there to the upper sphere's */
    double radius;    /* with the skin, or as much of it as fits */
    fh_dvec momentum; /* relative to the frame, which carry.h explains */
    fh_dvec frame_velocity;
    fh_ground_contact contact;
    fh_obstacle_hit ground; /* while grounded or sliding */
    bool crouched, grounded, sliding, hit_wall, hit_ceiling;
    uint32_t contact_count;
    double stepped; /* height gained or lost on stairs, for the report */
} fh_step_state;

/* How a step is to move, as equal substeps. The vectors are those of one substep. */
typedef struct fh_motion {
    fh_dvec walk;        /* horizontal: it never lifts the character up steep ground */
    fh_dvec by_momentum; /* slides along whatever it meets */
    fh_dvec heading;     /* the horizontal part of both together */
    uint32_t substeps;
    bool rising;    /* so the character cannot land */
    bool may_snap;  /* if not, it neither climbs nor snaps down, even after landing */
    double seconds; /* or 0 where no time passes */
} fh_motion;

/* What is known of the character's overlaps, and of how it came to be in them. */
typedef struct fh_depenetration {
    bool stuck;              /* in scenery */
    bool squeezed;           /* by other characters, with no room to give way */
    bool crushed;            /* in this step, something that moves has had no room to push it */
    bool just_spawned;       /* put here and not pushed, so it may leave through what it is in */
    bool up_turned_far;      /* by enough to swing the capsule deep into a wall beside it */
    uint8_t failed_searches; /* for a free position; it wraps round to 1 */
    uint8_t pressure;        /* see crowd.c */
} fh_depenetration;

/* The other characters that this one overlaps. */
typedef struct fh_crowd {
    uint32_t count;
    fh_obstacle_hit overlaps[FH_MAX_NEIGHBOURS]; /* the deepest first */
    uint32_t on_same_spot, earlier_on_same_spot; /* as in fh_neighbours */
    fh_exemptions exempt;                        /* leaves only scenery */
} fh_crowd;

/* Can a collider that the character's filter sees stop it in this step? */
FH_INLINE bool fh_is_obstacle(const fh_step_config *config, const fh_collider_data *collider) {
    return collider->handle != config->def->body && !collider->sensor &&
           collider != config->enclosing && !(collider->one_way && config->drops_through);
}

/* From now on the colliders are seen as they are at a time in the step. The position is a hint. */
FH_INLINE void fh_see_obstacles_at(const fh_step_config *config, double time, fh_dvec position) {
    config->timeline->time = time;
    config->cache->first_sweep.unused = false;
    fh_reset_cache(config->cache, position);
}

/* ---- Directions and shapes ------------------------------------------------------------------- */

FH_INLINE double fh_vertical(const fh_step_config *config, fh_dvec v) {
    return fh_dot(v, config->up);
}

FH_INLINE fh_dvec fh_horizontal(const fh_step_config *config, fh_dvec v) {
    return fh_advance(v, config->up, -fh_vertical(config, v));
}

FH_INLINE bool fh_is_zero3(fh_vec3 v) {
    return v.x == 0.0f && v.y == 0.0f && v.z == 0.0f;
}

/* A unit vector that depends on nothing but up. */
FH_INLINE fh_dvec fh_any_horizontal(const fh_step_config *config) {
    const fh_dvec aside =
        fh_longest_axis(config->up) == 0 ? (fh_dvec){0.0, 1.0, 0.0} : (fh_dvec){1.0, 0.0, 0.0};
    return fh_unit_or(fh_horizontal(config, aside), aside);
}

/* Has v more than rounding along a unit direction? */
FH_INLINE bool fh_points_along(const fh_step_config *config, fh_dvec v, fh_dvec direction) {
    return fh_dot(v, direction) > FH_FLOAT_ROUNDING * fh_magnitude(v) + config->slop;
}

FH_INLINE bool fh_is_walkable(const fh_step_config *config, fh_dvec normal) {
    return fh_vertical(config, normal) >= config->slope_cosine;
}

FH_INLINE fh_dvec fh_walkable_or_up(const fh_step_config *config, fh_dvec normal) {
    return fh_is_walkable(config, normal) ? normal : config->up;
}

/* How much height a walkable plane gains over the horizontal part of v. */
FH_INLINE double fh_plane_gain(const fh_step_config *config, fh_dvec normal, fh_dvec v) {
    return fh_vertical(config, v) - fh_dot(normal, v) / fh_vertical(config, normal);
}

/* The displacement in a walkable plane that has the given horizontal part. */
FH_INLINE fh_dvec fh_along_plane(const fh_step_config *config, fh_dvec normal, fh_dvec horizontal) {
    return fh_advance(horizontal, config->up, fh_plane_gain(config, normal, horizontal));
}

/* The normal of the plane that a walk sets out along. */
FH_INLINE fh_dvec fh_walking_plane(const fh_step_config *config, const fh_step_state *state) {
    return state->grounded ? fh_walkable_or_up(config, state->contact.support) : config->up;
}

/* The point that holds a grounded character, from which steps and drops are measured. */
FH_INLINE fh_dvec fh_support_point(const fh_step_state *state) {
    return fh_advance(state->centre, state->contact.support, -state->radius);
}

FH_INLINE fh_obstacle_query fh_capsule_query(const fh_step_state *state, fh_dvec centre) {
    return (fh_obstacle_query){.capsule = {centre, fh_add(centre, state->axis), state->radius}};
}

/* The character is deep in whatever this capsule overlaps. */
FH_INLINE fh_dcapsule fh_capsule_without_skin(const fh_step_config *config,
                                              const fh_step_state *state) {
    return (fh_dcapsule){state->centre, fh_add(state->centre, state->axis),
                         fh_max((double)config->def->radius - config->tolerance, 0.0)};
}

FH_INLINE fh_obstacle_query fh_sphere_query(fh_dvec centre, double radius) {
    return (fh_obstacle_query){.capsule = {centre, centre, radius}};
}

/* Sweeps up by a height, or down if that is negative. */
FH_INLINE bool fh_sweep_vertically(const fh_step_config *config, const fh_obstacle_query *query,
                                   double height, fh_obstacle_hit *hit) {
    return fh_sweep_obstacles(config, query, fh_scale(config->up, height), hit);
}

/* ---- The phases after carry.h's ---------------------------------------------------------------
 */

/* Takes a motion with its whole displacements and may_snap, and divides it into substeps. */
void fh_divide_motion(const fh_step_config *config, const fh_step_state *state, fh_motion *motion);

/* Sweeps along the line that the first substep sets out on. */
fh_sweep_status fh_sweep_ahead(const fh_step_config *config, const fh_step_state *state,
                               const fh_motion *motion);

/* Moves out of overlaps, or else gives up some of the skin. */
void fh_depenetrate(const fh_step_config *config, fh_step_state *state, fh_dvec heading,
                    fh_depenetration *depenetration);

void fh_move_substeps(const fh_step_config *config, fh_step_state *state, const fh_motion *motion,
                      fh_sweep_status first_sweep);

/* ---- crush.c --------------------------------------------------------------------------------- */

/* The meshes that have closed on a stuck character, which it may walk out through. */
void fh_find_catching_meshes(const fh_step_config *config, const fh_step_state *state,
                             fh_exemptions *meshes);

/* The mesh that has closed right over a crushed character, or NULL. */
const fh_collider_data *fh_find_enclosing_mesh(const fh_step_config *config,
                                               const fh_step_state *state);

/* ---- crowd.c --------------------------------------------------------------------------------- */

bool fh_stands_like_character(const fh_step_config *config, const fh_collider_data *collider);

void fh_find_crowd(const fh_step_config *config, const fh_step_state *state, fh_crowd *crowd);

/* Undoes the character's share of the overlaps. scenery exempts the crowd. *pressure is 1 if
 * scenery has pushed the character, and otherwise is set here. False if it had no room. */
bool fh_give_way_to_crowd(const fh_step_config *scenery, fh_step_state *state,
                          const fh_crowd *crowd, fh_dvec heading, uint8_t *pressure);

/* ---- carry.c --------------------------------------------------------------------------------- */

/* The velocity of a point of a collider, relative to the frame. */
fh_dvec fh_relative_velocity(const fh_step_config *config, const fh_step_state *state,
                             const fh_collider_data *collider, fh_dvec point);

/* ---- character.c ----------------------------------------------------------------------------- */

bool fh_check_character_def(const fh_character_def *def, fh_error *error);

/* The unit up that a def asks for, or the former one if it asks for none. */
FH_INLINE fh_dvec fh_up_of(const fh_character_def *def, fh_vec3 former) {
    fh_dvec up = fh_widen(def->up);
    if (fh_is_zero3(def->up)) {
        up = fh_is_zero3(def->gravity) ? fh_widen(former) : fh_sub(up, fh_widen(def->gravity));
    }
    return fh_unit_or(up, (fh_dvec){0.0, 1.0, 0.0});
}

FH_INLINE fh_dvec fh_exact_position(const fh_character *character) {
    return fh_add(fh_widen(character->position), fh_widen(character->internal.remainder));
}

/* The distance between the two spheres' centres. */
FH_INLINE double fh_axis_length(const fh_character_def *def, bool crouched) {
    const double height = crouched ? def->crouch_height : def->height;
    const double length = height - 2.0 * (double)def->radius;
    return length > FH_FLOAT_ROUNDING * height ? length : 0.0;
}

FH_INLINE fh_dvec fh_clamp_parts(fh_dvec v, double limit) {
    return fh_min3(fh_max3(v, (fh_dvec){-limit, -limit, -limit}), (fh_dvec){limit, limit, limit});
}

/* No displacement needs to be longer than the world is wide. */
FH_INLINE fh_dvec fh_limit_to_world(fh_dvec displacement) {
    const double width = 2.0 * (double)FH_MAX_COORDINATE;
    const double size = fh_magnitude(displacement);
    return size > width ? fh_scale(displacement, width / size) : displacement;
}

/* As fh_narrow, but within the range of a float. */
FH_INLINE float fh_narrow_speed(double speed) {
    return fabs(speed) < (double)FLT_MIN ? 0.0f : (float)fh_clamp(speed, -FLT_MAX, FLT_MAX);
}

FH_INLINE fh_vec3 fh_narrow_velocity(fh_dvec v) {
    return (fh_vec3){fh_narrow_speed(v.x), fh_narrow_speed(v.y), fh_narrow_speed(v.z)};
}

/* ---- plane_solver.c -------------------------------------------------------------------------- */

/* Every loop that meets obstacles gives up after this many passes, and each adds at most one plane.
 */
enum { FH_MAX_PASSES = 12 };

/* Allows the vectors v with dot(normal, v) >= least. The normal need not be unit. */
typedef struct fh_plane {
    fh_dvec normal;
    double least;
} fh_plane;

typedef struct fh_planes {
    uint32_t count;
    fh_plane planes[FH_MAX_PASSES];
} fh_planes;

FH_INLINE void fh_add_plane(fh_planes *set, fh_dvec normal, double least) {
    FH_ASSERT(set->count < FH_MAX_PASSES);
    set->planes[set->count++] = (fh_plane){normal, least};
}

/* The allowed vector that is nearest the wanted one. False if there is none. Each plane may be
 * missed by tolerance. */
bool fh_solve_planes(const fh_planes *set, fh_dvec wanted, double tolerance, fh_dvec *nearest);

/* The same for planes that allow standing still. The result is never longer than wanted. */
fh_dvec fh_clip_to_planes(const fh_planes *set, fh_dvec wanted, double tolerance);

/* ---- slide.c --------------------------------------------------------------------------------- */

/* A move that goes on along whatever it meets, one sweep to a pass. */
typedef struct fh_slide {
    fh_dvec remaining;              /* what is left of it, in its first direction */
    fh_planes planes;               /* all that it has met at its present position */
    fh_obstacle_hit hit;            /* the last of those */
    fh_obstacle_hit flattest;       /* in a fall, the one of those that faces most upward */
    fh_plane limits[FH_MAX_PASSES]; /* that each of the planes sets on the momentum */
    uint32_t passes;
} fh_slide;

FH_INLINE void fh_start_slide(fh_slide *slide, fh_dvec displacement) {
    slide->remaining = displacement;
    slide->planes.count = 0;
    slide->passes = 0;
}

/* Moves straight as far as is free. True if something stopped the character. */
bool fh_move_until_hit(const fh_step_config *config, fh_step_state *state, fh_dvec displacement,
                       fh_obstacle_hit *hit);

/* One pass, as near to the slide's direction as its planes allow. True if it met another. */
bool fh_slide_once(const fh_step_config *config, fh_step_state *state, fh_slide *slide);

/* Moves by a horizontal displacement: over floors, along walls and, if it may climb, up steps.
 * Returns whether it climbed one. */
bool fh_walk(const fh_step_config *config, fh_step_state *state, fh_dvec displacement,
             bool may_climb);

/* Adds the slide's last hit to its planes. */
void fh_add_slide_plane(const fh_step_config *config, const fh_step_state *state, fh_slide *slide);

/* Takes out of the momentum what breaks the limits. */
void fh_clip_momentum(fh_step_state *state, const fh_plane *limits, uint32_t count);

/* Adds a hit to the report's contacts. */
void fh_record_contact(const fh_step_config *config, fh_step_state *state,
                       const fh_obstacle_hit *hit);

/* The same, and sets hit_wall or hit_ceiling unless the surface is walkable. */
void fh_record_obstacle(const fh_step_config *config, fh_step_state *state,
                        const fh_obstacle_hit *hit);

/* ---- step_up.c ------------------------------------------------------------------------------- */

/* How much higher than a point the character could step there: negative if it is too high. base is
 * the support point that the substep began on. */
double fh_step_height_left(const fh_step_config *config, const fh_step_state *state, fh_dvec base,
                           fh_dvec point);

/* The walkable top of what a steep hit is on, if that is at most height above the hit. */
bool fh_find_tread(const fh_step_config *config, const fh_step_state *state,
                   const fh_obstacle_hit *hit, double height, fh_obstacle_hit *tread);

/* Is there a floor within snap_distance under a steep hit, on the character's side? */
bool fh_has_floor_below(const fh_step_config *config, const fh_step_state *state,
                        const fh_obstacle_hit *hit);

/* Does the surface drop at once by more than depth, beside a point that is touched along normal? */
bool fh_is_ledge(const fh_step_config *config, fh_dvec point, fh_dvec normal, double depth);

/* If a walk has just met a step, lifts the character to the height of its tread. */
bool fh_step_up(const fh_step_config *config, fh_step_state *state, fh_dvec base, fh_slide *walk);

/* ---- ground_contact.c ------------------------------------------------------------------------ */

/* The normal of the face that was hit. Of faces that share the edge that was hit, it is the one
 * nearest up: a sweep prefers that triangle of a mesh, and this chooses that face of a box. */
fh_dvec fh_hit_face(const fh_step_config *config, const fh_obstacle_hit *hit);

/* Is a hit on an edge or a corner, and not within its face? */
bool fh_hit_is_edge(const fh_step_config *config, const fh_obstacle_hit *hit);

/* The one normal by which several planes hold up a weight. False unless it is walkable. */
bool fh_planes_hold(const fh_step_config *config, const fh_planes *planes, fh_dvec *normal);

/* If the character still rests on what it began the step on, makes that its ground again. */
bool fh_keep_ground(const fh_step_config *config, fh_step_state *state);

/* Ends the fall of a character whose ground and ground contact are set. */
void fh_become_grounded(const fh_step_config *config, fh_step_state *state);

/* Stands a character that is in the air on a walkable hit. */
void fh_land_on(const fh_step_config *config, fh_step_state *state, const fh_obstacle_hit *hit);

/* If what a falling character's slide has just met is ground, stands the character on it. */
bool fh_land(const fh_step_config *config, fh_step_state *state, fh_dvec heading, fh_slide *fall);

/* After a walk from start, slides down to the ground. False if there is none within
 * snap_distance, and the state is then to be rolled back. */
bool fh_snap_down(const fh_step_config *config, fh_step_state *state, const fh_step_state *start,
                  fh_dvec heading, bool climbed);

#endif
