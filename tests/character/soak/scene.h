/* A scene is a few seconds of a world that moves, as plain data in metres with Y up: colliders, the
 * routes that they follow, and characters with all their input. */
#ifndef TESTS_CHARACTER_SOAK_SCENE_H
#define TESTS_CHARACTER_SOAK_SCENE_H

#include "arena.h"

/* Time is counted in units that every rate divides. Input changes only on a beat, which is a whole
 * number of ticks at every rate. Before time 0 nothing moves, so that the characters can land. */
enum { SECOND = 720, BEAT = SECOND / 6, HITCH = SECOND / 4, START_TIME = -2 * BEAT };
enum { MAX_BEATS = 18, MAX_PROPS = 24, MAX_ACTORS = 24 };

/* All zero stays at the origin. */
typedef struct route {
    dvec origin, velocity;
    dvec swing;      /* the far end of a trip there and back */
    double period;   /* of that trip and of the sway, in seconds */
    bool is_abrupt;  /* it travels at one speed and waits at each end, or else eases */
    dvec axis;       /* of the turn; zero means Y */
    double angle;    /* at the start */
    double spin;     /* radians a second */
    double sway;     /* the far end of a turn there and back */
    int teleport_at; /* a time, or 0 for never */
    dvec teleport_by;
} route;

typedef enum prop_shape { PROP_BOX, PROP_CAPSULE, PROP_MESH } prop_shape;

/* A collider. The parts of a vehicle have equal routes. */
typedef struct prop {
    const char *name;
    prop_shape shape;
    fh_aabb box; /* the shape, or its bounds */
    fh_capsule capsule;
    const arena *mesh;
    route route;
    dvec offset;  /* of its own origin, in the route's frame */
    bool one_way; /* only a box that stays level */
    fh_vec3 surface_velocity;
    bool is_hidden; /* from the library, to test the oracle */
} prop;

typedef struct role {
    fh_character_def def;
    fh_vec3 start;
    fh_character_input inputs[MAX_BEATS]; /* an impulse or a jump counts on the first tick only */
} role;

typedef struct scene {
    int step_time, move_time; /* how long each lasts */
    int beats;
    uint32_t hitches; /* a bit for each beat that starts with one */
    bool has_bodies;
    /* Neither of these may change a bit of any character. */
    bool has_far_colliders, has_other_handles;
    int prop_count, role_count;
    prop props[MAX_PROPS];
    role roles[MAX_ACTORS];
} scene;

bool route_moves(const route *path);
fh_pose prop_pose(const prop *item, int time, bool after_teleport);
void print_scene(const scene *script);

#endif
