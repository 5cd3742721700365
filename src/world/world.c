/* Creating a world, and adding, changing and removing its colliders. */
#include "world/world.h"

#include "base/core.h"

#define FIRST_CAPACITY 16u
#define LAST_SERIAL (UINT64_MAX / FH_MAX_COLLIDERS)

static bool grow(fh_world *world, uint32_t capacity, fh_error *error) {
    const uint32_t old_capacity = world->index.capacity;
    fh_slot *slots = fh_allocate(&world->heap, capacity, sizeof *slots, error);
    if (slots == NULL || !fh_broad_phase_grow(&world->index, capacity, &world->heap, error)) {
        fh_release(&world->heap, slots, capacity, sizeof *slots);
        return false;
    }
    if (world->slots != NULL) {
        memcpy(slots, world->slots, world->used * sizeof *slots);
    }
    fh_release(&world->heap, world->slots, old_capacity, sizeof *slots);
    world->slots = slots;
    return true;
}

fh_world *fh_world_create(const fh_world_def *def, fh_error *error) {
    const fh_world_def given = def != NULL ? *def : (fh_world_def){.up = FH_UP_Y};
    if (!fh_check_up(given.up, error) || !fh_check_allocator(&given.allocator, error)) {
        return NULL;
    }
    fh_heap heap = {given.allocator, 0};
    fh_world *world = fh_allocate(&heap, 1, sizeof *world, error);
    if (world == NULL) {
        return NULL;
    }
    *world = (fh_world){.up = given.up,
                        .index = fh_broad_phase_start(given.up),
                        .vacant = FH_MAX_COLLIDERS,
                        .heap = heap};
    if (!grow(world, FIRST_CAPACITY, error)) {
        fh_world_destroy(world);
        return NULL;
    }
    fh_succeed(error);
    return world;
}

void fh_world_destroy(fh_world *world) {
    if (world != NULL) {
        fh_heap heap = world->heap;
        fh_release(&heap, world->slots, world->index.capacity, sizeof *world->slots);
        fh_broad_phase_release(&world->index, &heap);
        fh_release(&heap, world, 1, sizeof *world);
    }
}

static bool make_room(fh_world *world, fh_error *error) {
    if (world->serial == LAST_SERIAL) {
        return FH_FAIL(error, FH_ERROR_LIMIT, "the world has used up its 2^40 handles");
    }
    if (world->vacant != FH_MAX_COLLIDERS || world->used < world->index.capacity) {
        return true;
    }
    if (world->used == FH_MAX_COLLIDERS) {
        return FH_FAIL(error, FH_ERROR_LIMIT, "the world already holds FH_MAX_COLLIDERS colliders");
    }
    return grow(world, 2 * world->used, error);
}

static uint32_t take_slot(fh_world *world) {
    const uint32_t slot = world->vacant;
    if (slot == FH_MAX_COLLIDERS) {
        return world->used++;
    }
    world->vacant = world->slots[slot].vacant.next;
    return slot;
}

static uint32_t layers_or_default(uint32_t layers) {
    return layers == 0 ? 1 : layers;
}

static fh_collider_data collider_from(fh_collider_kind kind, fh_collider_shape shape,
                                      const fh_collider_def *def) {
    return (fh_collider_data){.layers = layers_or_default(def->layers),
                              .kind = kind,
                              .material = def->material,
                              .sensor = def->sensor,
                              .one_way = def->one_way,
                              .enabled = true,
                              .shape = shape,
                              .transform = {.scale = def->scale == 0.0f ? 1.0 : (double)def->scale},
                              .pose = def->pose,
                              .user = def->user};
}

static fh_collider add(fh_world *world, fh_collider_kind kind, fh_collider_shape shape,
                       const fh_collider_def *def, fh_error *error) {
    if (world == NULL) {
        fh_set_error(error, FH_ERROR_ARGUMENT, "world is NULL");
        return 0;
    }
    const fh_collider_def defaults = {.user = NULL};
    fh_collider_data placed = collider_from(kind, shape, def != NULL ? def : &defaults);
    if (!fh_place(&placed, world->up, error) || !make_room(world, error)) {
        return 0;
    }
    const uint32_t slot = take_slot(world);
    placed.handle = ++world->serial * FH_MAX_COLLIDERS + slot;
    world->slots[slot].placed = placed;
    fh_broad_phase_insert(&world->index, slot, &placed.bounds);
    fh_succeed(error);
    return placed.handle;
}

fh_collider fh_world_add_mesh(fh_world *world, const fh_mesh *mesh, const fh_collider_def *def,
                              fh_error *error) {
    return add(world, FH_COLLIDER_MESH, (fh_collider_shape){.mesh = mesh}, def, error);
}

fh_collider fh_world_add_box(fh_world *world, fh_aabb box, const fh_collider_def *def,
                             fh_error *error) {
    return add(world, FH_COLLIDER_BOX, (fh_collider_shape){.box = box}, def, error);
}

fh_collider fh_world_add_capsule(fh_world *world, fh_capsule capsule, const fh_collider_def *def,
                                 fh_error *error) {
    return add(world, FH_COLLIDER_CAPSULE, (fh_collider_shape){.capsule = capsule}, def, error);
}

static fh_collider_data *find(const fh_world *world, fh_collider collider) {
    if (world == NULL || collider == 0 || fh_slot_of(collider) >= world->used) {
        return NULL;
    }
    fh_collider_data *placed = &world->slots[fh_slot_of(collider)].placed;
    return placed->handle == collider ? placed : NULL;
}

const fh_collider_data *fh_lookup_collider(const fh_world *world, fh_collider collider) {
    return find(world, collider);
}

bool fh_world_set_enabled(fh_world *world, fh_collider collider, bool enabled) {
    fh_collider_data *placed = find(world, collider);
    if (placed == NULL) {
        return false;
    }
    if (enabled && !placed->enabled) {
        fh_broad_phase_insert(&world->index, fh_slot_of(collider), &placed->bounds);
    } else if (!enabled && placed->enabled) {
        fh_broad_phase_remove(&world->index, fh_slot_of(collider));
    }
    placed->enabled = enabled;
    return true;
}

bool fh_world_remove(fh_world *world, fh_collider collider) {
    if (!fh_world_set_enabled(world, collider, false)) {
        return false;
    }
    world->slots[fh_slot_of(collider)] = (fh_slot){.vacant = {0, world->vacant}};
    world->vacant = fh_slot_of(collider);
    return true;
}

/* Gives a collider a shape and a pose, unless they are refused. */
static bool replace(fh_world *world, fh_collider_data *placed, fh_collider_shape shape,
                    fh_pose pose) {
    fh_collider_data changed = *placed;
    changed.shape = shape;
    changed.pose = pose;
    if (!fh_place(&changed, world->up, NULL)) {
        return false;
    }
    if (placed->enabled) {
        fh_broad_phase_move(&world->index, fh_slot_of(placed->handle), &placed->bounds,
                            &changed.bounds);
    }
    *placed = changed;
    return true;
}

bool fh_world_set_pose(fh_world *world, fh_collider collider, fh_pose pose) {
    fh_collider_data *placed = find(world, collider);
    return placed != NULL && replace(world, placed, placed->shape, pose);
}

bool fh_world_set_capsule(fh_world *world, fh_collider collider, fh_capsule capsule) {
    fh_collider_data *placed = find(world, collider);
    return placed != NULL && placed->kind == FH_COLLIDER_CAPSULE &&
           replace(world, placed, (fh_collider_shape){.capsule = capsule}, placed->pose);
}

bool fh_world_refresh(fh_world *world, fh_collider collider) {
    fh_collider_data *placed = find(world, collider);
    return placed != NULL && replace(world, placed, placed->shape, placed->pose);
}

bool fh_world_set_layers(fh_world *world, fh_collider collider, uint32_t layers) {
    fh_collider_data *placed = find(world, collider);
    if (placed != NULL) {
        placed->layers = layers_or_default(layers);
    }
    return placed != NULL;
}

bool fh_world_describe(const fh_world *world, fh_collider collider, fh_collider_def *def) {
    const fh_collider_data *placed = find(world, collider);
    if (placed != NULL && def != NULL) {
        *def = (fh_collider_def){.pose = placed->pose,
                                 .scale = (float)placed->transform.scale,
                                 .layers = placed->layers,
                                 .material = placed->material,
                                 .one_way = placed->one_way,
                                 .sensor = placed->sensor,
                                 .user = placed->user};
    }
    return placed != NULL;
}
