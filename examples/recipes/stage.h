/* The scenery that several recipes are checked on. */
#ifndef RECIPES_STAGE_H
#define RECIPES_STAGE_H

#include "support/check.h"

#include <foothold/foothold.h>

#define DT (1.0f / 60)

static inline fh_collider add_box(fh_world *world, fh_aabb box, fh_collider_def def) {
    const fh_collider collider = fh_world_add_box(world, box, &def, NULL);
    assert_true(collider);
    return collider;
}

/* A world with a floor whose top is at y = 0. */
static inline fh_world *world_with_floor(uint16_t material) {
    fh_world *world = fh_world_create(NULL, NULL);
    add_box(world, (fh_aabb){{-50, -1, -50}, {50, 0, 50}}, (fh_collider_def){.material = material});
    return world;
}

/* A default character that has had a second to come to rest from there. */
static inline fh_character settled_character(const fh_world *world, fh_vec3 position) {
    fh_character character;
    assert_true(fh_character_init(&character, NULL, position, NULL));
    for (int tick = 0; tick < 60; tick++)
        assert_true(fh_character_step(&character, world, NULL, DT, NULL));
    return character;
}

#endif
