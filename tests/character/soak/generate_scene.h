/* Seeded scenes on a level, which is always their first prop. */
#ifndef TESTS_CHARACTER_SOAK_GENERATE_SCENE_H
#define TESTS_CHARACTER_SOAK_GENERATE_SCENE_H

#include "scene.h"
#include "support/random.h"

/* A scene, and the meshes that its props point to. */
typedef struct generated_scene {
    scene script;
    int mesh_count;
    builder lists[MAX_PROPS];
    arena meshes[MAX_PROPS];
} generated_scene;

/* One character on the level alone, with moves and steps at one rate. */
void generate_still_scene(generated_scene *made, const arena *level, rng *random);
/* Adds movers that are aimed at the character, or puts it in a vehicle, or both. */
void add_machines(generated_scene *made, rng *random);
/* May give moves a rate of their own, and add hitches and teleports. */
void add_rough_timing(scene *script, rng *random);
/* Adds characters near the first, and gives them all bodies. */
void add_crowd(scene *script, rng *random);
void generated_scene_free(generated_scene *made);

#endif
