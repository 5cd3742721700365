/* What there is to walk on: the built-in course, or a level from a file. */
#ifndef PLAYGROUND_SCENE_H
#define PLAYGROUND_SCENE_H

#include "level.h"
#include "maths.h"

#include <foothold/foothold.h>

typedef struct colour {
    float red, green, blue, opacity;
} colour;

typedef fh_pose motion(double time);

/* A collider, and what is needed to draw it. */
typedef struct prop {
    fh_mesh *mesh; /* or NULL for the box */
    fh_aabb box;
    colour colour;
    motion *motion; /* or NULL for a prop that stays at the origin */
    bool one_way;
    uint32_t sensor_layer; /* or 0 for a prop that is solid */
    fh_collider collider;
} prop;

typedef struct sign {
    const char *text;
    fh_vec3 position;
} sign;

enum { MAX_PROPS = 96 };
enum { LADDER_LAYER = 8, WATER_LAYER = 16 };
/* Props are on the default layer. */
enum { BODY_LAYER = 2 };

typedef struct scene {
    char title[128];
    fh_world *world;
    prop props[MAX_PROPS];
    size_t prop_count;
    const sign *signs;
    size_t sign_count;
    fh_vec3 spawn;
    float spawn_yaw;
    float lowest;     /* a character well below this has fallen off */
    float view_range; /* where the haze is complete */
    size_t crowd;     /* how many wanderers it has room for */
} scene;

/* On failure, error says why and there is nothing to free. */
bool scene_build_course(scene *made, fh_error *error);
bool scene_load(scene *made, const char *path, const level_options *options, fh_error *error);
void scene_free(scene *old);

/* Takes the prop's mesh, also when it fails. */
bool scene_add(scene *growing, prop added, fh_error *error);
fh_pose prop_pose(const prop *placed, double time);
/* Sends each prop to its pose at a time, over the seconds that lead up to it. */
void scene_move_props(scene *moving, double time, float seconds);

#endif
