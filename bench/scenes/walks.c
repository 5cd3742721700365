#include "scenes/walks.h"

#include "harness/memory.h"
#include "scenes/queries.h"

#define WALK_SPEED 5.0f
#define TICKS_A_HEADING 60
#define TRIES_A_START 50
#define WALKABLE 0.77f  /* the cosine of 40 degrees */
#define CLEARANCE 0.12f /* lifts the capsule off such a slope, whatever the controller's skin */

static bool find_feet(const fh_mesh *mesh, fh_vec3 point, fh_vec3 *feet) {
    fh_hit ground;
    if (!fh_mesh_ground(mesh, point, 2 * START_HEIGHT, &ground) || ground.normal.y < WALKABLE) {
        return false;
    }
    const fh_character_def def = fh_character_default_def();
    const fh_vec3 up = {0, 1, 0};
    *feet = add_scaled(ground.point, up, CLEARANCE);
    const fh_capsule body = {add_scaled(*feet, up, def.radius),
                             add_scaled(*feet, up, def.height - def.radius), def.radius};
    return fh_mesh_overlap_capsule(mesh, body, NULL, 0) == 0;
}

bool find_starts(const Scene *scene, const fh_mesh *mesh, fh_vec3 *starts, size_t count) {
    Queries tries = queries_create(scene, TRIES_A_START * count);
    size_t found = 0;
    for (size_t i = 0; i < tries.count && found < count; i++) {
        found += find_feet(mesh, tries.origins[i], &starts[found]);
    }
    queries_free(&tries);
    return found == count;
}

fh_vec3 *plan_walks(size_t walkers, size_t ticks) {
    fh_vec3 *walks = ALLOCATE(fh_vec3, walkers * ticks);
    Random random = {4};
    for (size_t i = 0; i < walkers * ticks; i++) {
        const bool turns = i < walkers || random_below(&random, TICKS_A_HEADING) == 0;
        walks[i] = turns ? on_circle(random_between(&random, 0, FULL_TURN), WALK_SPEED, 0)
                         : walks[i - walkers];
    }
    return walks;
}
