#include "peers/foothold.h"

#include "harness/memory.h"

#include <stdlib.h>

static void *build(const Scene *scene) {
    const fh_mesh_def soup = {.positions = scene->positions,
                              .vertex_count = scene->vertex_count,
                              .indices = scene->indices,
                              .index_count = scene->hull ? 0 : 3 * scene->triangle_count};
    fh_error error;
    fh_mesh *mesh = scene_is_grid(scene) ? fh_mesh_create_grid(&scene->grid, &error)
                    : scene->hull        ? fh_mesh_create_hull(&soup, &error)
                                         : fh_mesh_create(&soup, &error);
    if (!mesh) {
        fail("building a mesh", error.message);
    }
    return mesh;
}

static void destroy(void *mesh) {
    fh_mesh_destroy(mesh);
}

static size_t bytes(const void *mesh) {
    return fh_mesh_describe(mesh).bytes;
}

static void *save(const void *mesh, size_t *size) {
    *size = fh_mesh_save(mesh, NULL, 0);
    uint8_t *saved = ALLOCATE(uint8_t, *size);
    fh_mesh_save(mesh, saved, *size);
    return saved;
}

static void *load(const Scene *scene, const void *saved, size_t size) {
    (void)scene;
    fh_error error;
    fh_mesh *mesh = fh_mesh_load(saved, size, NULL, &error);
    if (!mesh) {
        fail("loading a mesh", error.message);
    }
    return mesh;
}

static void ground(const void *mesh, const Queries *queries, Answers answers) {
    fh_hit hit = {0};
    for (size_t i = 0; i < queries->count; i++) {
        const bool found = fh_mesh_ground(mesh, queries->origins[i], FLT_MAX, &hit);
        answers.values[i] = found ? hit.point.y : FH_NO_HEIGHT;
        answers.normals[i] = hit.normal;
    }
}

static void heights(const void *mesh, const Queries *queries, Answers answers) {
    const size_t batch = queries->batch ? queries->batch : queries->count;
    for (size_t i = 0; i < queries->count; i += batch) {
        fh_mesh_heights(mesh, queries->origins + i, batch, 0, answers.values + i, NULL, NULL);
    }
}

static void heights_normals(const void *mesh, const Queries *queries, Answers answers) {
    fh_mesh_heights(mesh, queries->origins, queries->count, 0, answers.values, answers.normals,
                    NULL);
}

static void closest_ray(const void *mesh, const Queries *queries, Answers answers) {
    for (size_t i = 0; i < queries->count; i++) {
        fh_hit hit;
        const bool found =
            fh_mesh_raycast(mesh, queries->origins[i], queries->directions[i], FLT_MAX, &hit);
        answers.values[i] = found ? hit.distance : FH_NO_HEIGHT;
    }
}

static void any_ray(const void *mesh, const Queries *queries, Answers answers) {
    for (size_t i = 0; i < queries->count; i++) {
        const bool found =
            fh_mesh_raycast(mesh, queries->origins[i], queries->directions[i], FLT_MAX, NULL);
        answers.values[i] = found ? 0 : FH_NO_HEIGHT;
    }
}

static fh_capsule upright_capsule(fh_vec3 centre, float radius) {
    return (fh_capsule){{centre.x, centre.y - CAPSULE_HALF_AXIS, centre.z},
                        {centre.x, centre.y + CAPSULE_HALF_AXIS, centre.z},
                        radius};
}

static void sweep(const void *mesh, const Queries *queries, Answers answers) {
    for (size_t i = 0; i < queries->count; i++) {
        const fh_capsule capsule = upright_capsule(queries->origins[i], queries->radius);
        fh_hit hit;
        const bool found =
            fh_mesh_sweep(mesh, capsule, queries->directions[i], queries->length, &hit);
        answers.values[i] = found ? hit.distance : queries->length;
    }
}

static void overlap(const void *mesh, const Queries *queries, Answers answers) {
    for (size_t i = 0; i < queries->count; i++) {
        const fh_capsule capsule = upright_capsule(queries->origins[i], queries->radius);
        fh_contact contacts[OVERLAP_CAPACITY];
        const size_t count = fh_mesh_overlap_capsule(mesh, capsule, contacts, OVERLAP_CAPACITY);
        answers.values[i] = count ? contacts[0].depth : 0;
    }
}

fh_world *world_create(void) {
    fh_error error;
    fh_world *world = fh_world_create(NULL, &error);
    if (!world) {
        fail("creating a world", error.message);
    }
    return world;
}

fh_collider world_add_mesh(fh_world *world, const fh_mesh *mesh, const fh_collider_def *def) {
    fh_error error;
    const fh_collider collider = fh_world_add_mesh(world, mesh, def, &error);
    if (!collider) {
        fail("placing a mesh", error.message);
    }
    return collider;
}

/* Only a world sweeps boxes. Making one that holds the mesh is timed too, once for all queries. */
static void box_sweep(const void *mesh, const Queries *queries, Answers answers) {
    const fh_vec3 half_size = {queries->radius, CAPSULE_HALF_AXIS + queries->radius,
                               queries->radius};
    fh_world *world = world_create();
    world_add_mesh(world, mesh, NULL);
    for (size_t i = 0; i < queries->count; i++) {
        const fh_obb box = {queries->origins[i], half_size, queries->rotations[i]};
        fh_hit hit;
        const bool found =
            fh_world_sweep_obb(world, box, queries->directions[i], queries->length, NULL, &hit);
        answers.values[i] = found ? hit.distance : queries->length;
    }
    fh_world_destroy(world);
}

void character_init(fh_character *character, fh_collider body, fh_vec3 feet) {
    fh_character_def def = fh_character_default_def();
    def.body = body;
    fh_error error;
    if (!fh_character_init(character, &def, feet, &error)) {
        fail("starting a character", error.message);
    }
}

void character_add_body(fh_character *character, fh_world *world) {
    fh_error error;
    character->def.body =
        fh_world_add_capsule(world, fh_character_capsule(character), NULL, &error);
    if (!character->def.body) {
        fail("adding a body", error.message);
    }
    fh_character_update_body(character, world);
}

typedef struct Walkers {
    fh_world *world;
    fh_character *characters;
} Walkers;

static void *create_walkers(const void *mesh, size_t count) {
    Walkers *walkers = ALLOCATE(Walkers, 1);
    *walkers = (Walkers){world_create(), ALLOCATE(fh_character, count)};
    world_add_mesh(walkers->world, mesh, NULL);
    return walkers;
}

static void destroy_walkers(void *handle) {
    Walkers *walkers = handle;
    fh_world_destroy(walkers->world);
    free(walkers->characters);
    free(walkers);
}

static void place(void *handle, size_t index, fh_vec3 feet) {
    const Walkers *walkers = handle;
    character_init(&walkers->characters[index], 0, feet);
}

static WalkerState step(void *handle, size_t index, fh_vec3 walk) {
    const Walkers *walkers = handle;
    fh_character *character = &walkers->characters[index];
    fh_character_step(character, walkers->world, &(fh_character_input){.walk = walk}, TICK, NULL);
    return (WalkerState){character->position, character->grounded};
}

static const Controller controller = {create_walkers, destroy_walkers, place, step};

const Peer foothold_peer = {
    .name = "foothold",
    .version = fh_version,
    .build = build,
    .destroy = destroy,
    .bytes = bytes,
    .save = save,
    .load = load,
    .queries = {ground, heights, heights_normals, closest_ray, any_ray, sweep, overlap, box_sweep},
    .controller = &controller,
};
