/* A character that is crushed by a mesh. A box is solid, so one who is in it is stuck until it
 * draws back, and can walk out. A mesh is hollow, and its triangles stop a capsule from both sides,
 * so it would shut the character in. This file makes it behave as the box does. */
#include "character/controller.h"

/* A steep triangle within this part of the radius of the axis belongs to a mesh that has closed on
 * the character. */
#define CAUGHT_WITHIN 0.5
/* A mesh is looked for so many of the character's heights to each side. */
#define ENCLOSED_WITHIN_HEIGHTS 8.0

/* ---- Meshes that have closed on the character ------------------------------------------------ */

/* A box that has closed on the character has one nearest face, to walk out by. A mesh has faces on
 * all sides of the axis, and each would bar the way. So the walk is let through them. */
static void note_catching_mesh(const fh_step_config *config, void *context,
                               const fh_obstacle_hit *hit) {
    fh_exemptions *meshes = context;
    const fh_collider_data *collider = hit->obstacle.collider;
    if (fh_collider_is_convex(collider) || !fh_is_steep_triangle(config, &hit->obstacle)) {
        return;
    }
    /* They are kept in the order of adding, so that which ones fit does not depend on the cache. */
    for (uint32_t i = 0; i < meshes->count; i++) {
        const fh_collider_data *kept = meshes->colliders[i];
        if (kept == collider) {
            return;
        }
        if (fh_collider_precedes(collider, kept)) {
            meshes->colliders[i] = collider;
            collider = kept;
        }
    }
    if (meshes->count < FH_MAX_NEIGHBOURS) {
        meshes->colliders[meshes->count++] = collider;
    }
}

void fh_find_catching_meshes(const fh_step_config *config, const fh_step_state *state,
                             fh_exemptions *meshes) {
    fh_obstacle_query core = fh_capsule_query(state, state->centre);
    core.capsule.radius *= CAUGHT_WITHIN;
    meshes->bodies = meshes->capsules = false;
    meshes->count = 0;
    fh_visit_overlaps(config, &core, note_catching_mesh, meshes);
}

/* ---- A mesh that has closed over the character ----------------------------------------------- */

typedef struct enclosure_search {
    const fh_step_config *config;
    fh_obstacle_query probe;
    const fh_collider_data *found;
} enclosure_search;

static bool sees_back_face(const enclosure_search *search, const fh_collider_data *mesh,
                           fh_dvec displacement) {
    fh_obstacle_hit hit;
    return fh_sweep_collider(search->config, mesh, &search->probe, displacement, &hit) &&
           (fh_dot(fh_area_normal(&hit.obstacle.face.corners), hit.normal) < 0.0) !=
               fh_collider_is_mirrored(mesh);
}

/* Only a solid shows the backs of its faces on all six sides. What carries the character is left
 * out: that may be a room drawn from the outside alone. */
static bool note_enclosing_mesh(void *context, const fh_collider_data *collider) {
    enclosure_search *search = context;
    const fh_step_config *config = search->config;
    const fh_character *character = config->character;
    if (fh_collider_is_convex(collider) || !fh_is_obstacle(config, collider) ||
        collider->handle == character->internal.carrier ||
        (search->found != NULL && fh_collider_precedes(search->found, collider))) {
        return true;
    }
    const double range = ENCLOSED_WITHIN_HEIGHTS * (double)config->def->height;
    const fh_dvec right = fh_any_horizontal(config);
    const fh_dvec axes[3] = {config->up, right, fh_cross(right, config->up)};
    for (uint32_t side = 0; side < 6; side++) {
        if (!sees_back_face(search, collider,
                            fh_scale(axes[side / 2], side % 2 ? range : -range))) {
            return true;
        }
    }
    search->found = collider;
    return true;
}

const fh_collider_data *fh_find_enclosing_mesh(const fh_step_config *config,
                                               const fh_step_state *state) {
    const fh_dvec middle = fh_advance(state->centre, state->axis, 0.5);
    const fh_bounds bounds = fh_bounds_around(middle, middle, config->tolerance);
    enclosure_search search = {config, fh_sphere_query(middle, 0.25 * config->tolerance), NULL};
    fh_world_search_proxies(config->world, &bounds, &config->def->filter, note_enclosing_mesh,
                            &search);
    return search.found;
}
