#include "walkers.h"

#include <math.h>
#include <stdlib.h>

enum { TRIES_A_WALKER = 100 };

static const float speed = 3.5f;

/* From 0 to 1, by Knuth's linear congruential generator. */
static float random_fraction(uint64_t *state) {
    *state = *state * 6364136223846793005u + 1442695040888963407u;
    return (float)(*state >> 40) / (float)(1 << 24);
}

static fh_vec3 random_point(const navmesh *mesh, uint64_t *state) {
    const float which = random_fraction(state), u = random_fraction(state);
    return navmesh_point(mesh, which, u, random_fraction(state));
}

/* A navigation mesh only approximates the ground. */
static bool put_on_ground(const fh_world *world, const fh_character_def *def, fh_vec3 *point) {
    const fh_vec3 above = {point->x, point->y + def->radius, point->z};
    fh_hit ground;
    if (!fh_world_ground(world, above, 2 * def->radius, &def->filter, &ground))
        return false;
    *point = ground.point;
    return true;
}

/* The capsule starts a step up, to clear a slope or a stair. */
static bool find_start(const walkers *crowd, const fh_character_def *def, fh_vec3 point,
                       fh_character *character) {
    if (!put_on_ground(crowd->world, def, &point))
        return false;
    point.y += def->step_height;
    return fh_character_init(character, def, point, NULL) &&
           !fh_world_overlap_colliders(crowd->world, fh_character_capsule(character), &def->filter,
                                       NULL, 0);
}

bool walkers_start(walkers *crowd, fh_world *world, navmesh *mesh, const fh_character_def *def,
                   uint32_t count, uint64_t seed) {
    *crowd = (walkers){.world = world,
                       .steering = steering_create(mesh, def, speed, count),
                       .all = calloc(count, sizeof *crowd->all)};
    if (!crowd->steering || !crowd->all)
        return false;
    for (int tries = 0; crowd->count < count && tries < TRIES_A_WALKER; tries++) {
        walker *next = &crowd->all[crowd->count];
        fh_character *character = &next->character;
        next->goal = random_point(mesh, &seed);
        if (!put_on_ground(world, def, &next->goal) ||
            !find_start(crowd, def, random_point(mesh, &seed), character) ||
            !steering_add(crowd->steering, crowd->count, character->position, next->goal))
            continue;
        character->def.body =
            fh_world_add_capsule(world, fh_character_capsule(character), NULL, NULL);
        if (!fh_character_update_body(character, world))
            return false;
        crowd->count++;
        tries = 0;
    }
    return true;
}

void walkers_free(walkers *crowd) {
    steering_destroy(crowd->steering);
    free(crowd->all);
}

static bool is_at_goal(const walker *one) {
    const fh_character *character = &one->character;
    const fh_vec3 at = character->position;
    return hypotf(at.x - one->goal.x, at.z - one->goal.z) < character->def.radius &&
           fabsf(at.y - one->goal.y) < character->def.height / 2;
}

static void step(walkers *crowd, uint32_t index) {
    walker *one = &crowd->all[index];
    const fh_character_input input = {.walk = steering_walk(crowd->steering, index)};
    fh_character_step(&one->character, crowd->world, &input,
                      1.0f / (STEERINGS_A_SECOND * STEPS_A_STEERING), NULL);
    fh_character_update_body(&one->character, crowd->world);
    if (is_at_goal(one)) {
        fh_world_remove(crowd->world, one->character.def.body);
        steering_remove(crowd->steering, index);
        one->arrived = true;
        crowd->arrived++;
    }
}

void walkers_advance(walkers *crowd) {
    for (uint32_t i = 0; i < crowd->count; i++) {
        walker *one = &crowd->all[i];
        one->previous = one->character.position;
        if (!one->arrived)
            steering_follow(crowd->steering, i, &one->character);
    }
    steering_update(crowd->steering, 1.0f / STEERINGS_A_SECOND);
    for (int tick = 0; tick < STEPS_A_STEERING; tick++)
        for (uint32_t i = 0; i < crowd->count; i++)
            if (!crowd->all[i].arrived)
                step(crowd, i);
}
