/* Creating a world, and adding, changing and removing its colliders; motion.c moves them. world.h
 * explains slots and handles. Every change keeps one rule: a collider is in the broad phase, under
 * bounds that hold all its kept moves, exactly while it is enabled. Nothing here allocates but an
 * add or a reserve, and a call that fails changes nothing. */
#include "world/world.h"

#include "base/core.h"
#include "world/motion.h"

#define FIRST_WORLD_CAPACITY 16u
#define LAST_COLLIDER_SERIAL (UINT64_MAX / FH_MAX_COLLIDERS)

/* An address would not do as a world's identity, since a new world may get an old one's. */
static volatile int32_t worlds_created;

/* ---- Lifetime ---- */

static bool grow_world(fh_world *world, uint32_t capacity, fh_error *error) {
    const uint32_t old_capacity = world->broad_phase.capacity;
    FH_ASSERT(old_capacity < capacity && capacity <= FH_MAX_COLLIDERS);
    fh_slot *slots = fh_allocate(&world->heap, capacity, sizeof *slots, error);
    fh_id_entry *id_table =
        slots == NULL ? NULL : fh_allocate(&world->heap, capacity, sizeof *id_table, error);
    if (id_table == NULL ||
        !fh_broad_phase_grow(&world->broad_phase, capacity, &world->heap, error)) {
        fh_release(&world->heap, id_table, capacity, sizeof *id_table);
        fh_release(&world->heap, slots, capacity, sizeof *slots);
        return false;
    }
    if (world->slots != NULL) {
        memcpy(slots, world->slots, world->used_slots * sizeof *slots);
    }
    fh_release(&world->heap, world->slots, old_capacity, sizeof *slots);
    fh_release(&world->heap, world->id_table, old_capacity, sizeof *id_table);
    world->slots = slots;
    world->id_table = id_table;
    fh_id_table_rebuild(world);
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
                        .broad_phase = fh_broad_phase_empty(given.up),
                        .first_vacant = FH_NO_SLOT,
                        .identity = (uint32_t)fh_atomic_add(&worlds_created, 1),
                        .heap = heap};
    if (!grow_world(world, FIRST_WORLD_CAPACITY, error)) {
        fh_world_destroy(world);
        return NULL;
    }
    fh_succeed(error);
    return world;
}

void fh_world_destroy(fh_world *world) {
    if (world != NULL) {
        for (uint32_t slot = 0; slot < world->used_slots; slot++) {
            if (world->slots[slot].collider.handle != 0) {
                fh_release_motion(world, &world->slots[slot].collider);
                fh_collider_release_shape(&world->slots[slot].collider);
            }
        }
        fh_heap heap = world->heap;
        fh_release(&heap, world->slots, world->broad_phase.capacity, sizeof *world->slots);
        fh_release(&heap, world->id_table, world->broad_phase.capacity, sizeof *world->id_table);
        fh_broad_phase_release(&world->broad_phase, &heap);
        fh_release(&heap, world, 1, sizeof *world);
    }
}

bool fh_world_reserve(fh_world *world, size_t count, fh_error *error) {
    if (world == NULL) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT, "world is NULL");
    }
    if (count > FH_MAX_COLLIDERS) {
        return FH_FAIL(error, FH_ERROR_LIMIT, "count is %zu, which is past FH_MAX_COLLIDERS",
                       count);
    }
    return (count <= world->broad_phase.capacity || grow_world(world, (uint32_t)count, error)) &&
           fh_succeed(error);
}

/* ---- Handles and slots ---- */

static fh_collider_data *collider_of_handle(const fh_world *world, fh_collider handle) {
    if (world == NULL || handle == 0 || fh_slot_of_handle(handle) >= world->used_slots) {
        return NULL;
    }
    fh_collider_data *collider = &world->slots[fh_slot_of_handle(handle)].collider;
    return collider->handle == handle ? collider : NULL;
}

const fh_collider_data *fh_lookup_collider(const fh_world *world, fh_collider handle) {
    return collider_of_handle(world, handle);
}

fh_collider_data *fh_collider_to_change(fh_world *world, fh_collider handle) {
    return collider_of_handle(world, handle);
}

/* Makes sure that there is a serial and a slot for one more collider. */
static bool reserve_collider_slot(fh_world *world, fh_error *error) {
    if (world->last_serial == LAST_COLLIDER_SERIAL) {
        return FH_FAIL(error, FH_ERROR_LIMIT, "the world has used up its 2^40 handles");
    }
    if (world->first_vacant != FH_NO_SLOT || world->used_slots < world->broad_phase.capacity) {
        return true;
    }
    if (world->used_slots == FH_MAX_COLLIDERS) {
        return FH_FAIL(error, FH_ERROR_LIMIT, "the world already holds FH_MAX_COLLIDERS colliders");
    }
    const uint32_t doubled = 2 * world->used_slots;
    return grow_world(world, doubled < FH_MAX_COLLIDERS ? doubled : FH_MAX_COLLIDERS, error);
}

static uint32_t take_collider_slot(fh_world *world) {
    const uint32_t slot = world->first_vacant;
    if (slot == FH_NO_SLOT) {
        FH_ASSERT(world->used_slots < world->broad_phase.capacity);
        return world->used_slots++;
    }
    FH_ASSERT(world->slots[slot].vacant.handle == 0);
    world->first_vacant = world->slots[slot].vacant.next;
    return slot;
}

/* ---- Adding and removing ---- */

static bool check_id_is_unused(const fh_world *world, uint64_t id, fh_error *error) {
    return fh_world_find(world, id) == 0 ||
           FH_FAIL(error, FH_ERROR_ARGUMENT, "id is %llu: another collider of the world has it",
                   (unsigned long long)id);
}

static fh_collider add_collider_to_world(fh_world *world, fh_collider_kind kind,
                                         fh_collider_shape shape, const fh_collider_def *def,
                                         fh_error *error) {
    if (world == NULL) {
        fh_set_error(error, FH_ERROR_ARGUMENT, "world is NULL");
        return 0;
    }
    fh_collider_data collider = fh_collider_from_def(kind, shape, def);
    if (!fh_collider_prepare(&collider, world->up, error) ||
        !check_id_is_unused(world, collider.id, error) || !reserve_collider_slot(world, error)) {
        return 0;
    }
    const uint32_t slot = take_collider_slot(world);
    collider.handle = ++world->last_serial * FH_MAX_COLLIDERS + slot;
    world->slots[slot].collider = collider;
    fh_collider_retain_shape(&collider);
    fh_id_table_insert(world, &collider);
    fh_insert_proxy(world, &collider);
    fh_succeed(error);
    return collider.handle;
}

fh_collider fh_world_add_mesh(fh_world *world, const fh_mesh *mesh, const fh_collider_def *def,
                              fh_error *error) {
    const fh_collider_shape shape = {.mesh = mesh};
    return add_collider_to_world(world, FH_COLLIDER_MESH, shape, def, error);
}

fh_collider fh_world_add_box(fh_world *world, fh_aabb box, const fh_collider_def *def,
                             fh_error *error) {
    const fh_collider_shape shape = {.box = box};
    return add_collider_to_world(world, FH_COLLIDER_BOX, shape, def, error);
}

fh_collider fh_world_add_capsule(fh_world *world, fh_capsule capsule, const fh_collider_def *def,
                                 fh_error *error) {
    const fh_collider_shape shape = {.capsule = capsule};
    return add_collider_to_world(world, FH_COLLIDER_CAPSULE, shape, def, error);
}

bool fh_world_remove(fh_world *world, fh_collider collider) {
    if (!fh_world_set_enabled(world, collider, false)) {
        return false;
    }
    const uint32_t slot = fh_slot_of_handle(collider);
    fh_id_table_remove(world, &world->slots[slot].collider);
    fh_release_motion(world, &world->slots[slot].collider);
    fh_collider_release_shape(&world->slots[slot].collider);
    world->slots[slot] = (fh_slot){.vacant = {0, world->first_vacant}};
    world->first_vacant = slot;
    return true;
}

/* ---- Changing and describing ---- */

bool fh_world_set_enabled(fh_world *world, fh_collider collider, bool enabled) {
    fh_collider_data *data = collider_of_handle(world, collider);
    if (data == NULL) {
        return false;
    }
    if (enabled && !data->enabled) {
        fh_insert_proxy(world, data);
    } else if (!enabled && data->enabled) {
        fh_broad_phase_remove(&world->broad_phase, fh_slot_of_handle(collider));
    }
    data->enabled = enabled;
    return true;
}

/* Gives a collider another shape of its own kind. That is tried on a copy, since it may be refused.
 * A body has borrowed its carrier's pose, which the caller does not know, so it gives that up. */
static bool change_collider_shape(fh_world *world, fh_collider handle, fh_collider_kind kind,
                                  fh_collider_shape shape) {
    fh_collider_data *collider = collider_of_handle(world, handle);
    if (collider == NULL ||
        (fh_collider_has_mesh(collider) ? FH_COLLIDER_MESH : collider->kind) != kind) {
        return false;
    }
    fh_collider_data changed = *collider;
    changed.shape = shape;
    if (changed.follows_character) {
        changed.pose = (fh_pose){{0.0f, 0.0f, 0.0f}, {0.0f, 0.0f, 0.0f, 0.0f}};
    }
    if (!fh_collider_prepare(&changed, world->up, NULL)) {
        return false;
    }
    const fh_bounds former = collider->bounds;
    fh_collider_retain_shape(&changed); /* first, since the two may be one mesh */
    fh_collider_release_shape(collider);
    *collider = changed;
    fh_detach_body(world, collider);
    fh_update_proxy(world, collider, &former);
    return true;
}

bool fh_world_set_mesh(fh_world *world, fh_collider collider, const fh_mesh *mesh) {
    return change_collider_shape(world, collider, FH_COLLIDER_MESH,
                                 (fh_collider_shape){.mesh = mesh});
}

bool fh_world_set_box(fh_world *world, fh_collider collider, fh_aabb box) {
    return change_collider_shape(world, collider, FH_COLLIDER_BOX, (fh_collider_shape){.box = box});
}

bool fh_world_set_capsule(fh_world *world, fh_collider collider, fh_capsule capsule) {
    return change_collider_shape(world, collider, FH_COLLIDER_CAPSULE,
                                 (fh_collider_shape){.capsule = capsule});
}

bool fh_world_set_surface_velocity(fh_world *world, fh_collider collider, fh_vec3 velocity) {
    fh_collider_data *data = collider_of_handle(world, collider);
    if (data == NULL || !fh_is_finite3(velocity)) {
        return false;
    }
    data->surface_velocity = velocity;
    return true;
}

bool fh_world_set_layers(fh_world *world, fh_collider collider, uint32_t layers) {
    fh_collider_data *data = collider_of_handle(world, collider);
    if (data != NULL) {
        data->layers = fh_layers_or_default(layers);
        fh_broad_phase_set_layers(&world->broad_phase, fh_slot_of_handle(collider), data->layers);
    }
    return data != NULL;
}

bool fh_world_describe(const fh_world *world, fh_collider collider, fh_collider_def *def) {
    const fh_collider_data *data = collider_of_handle(world, collider);
    if (data != NULL && def != NULL) {
        *def = fh_collider_to_def(data);
    }
    return data != NULL;
}
