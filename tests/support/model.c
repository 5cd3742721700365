#include "support/model.h"

#include "support/answers.h"
#include "support/check.h"

#include <stdlib.h>
#include <string.h>

static asset soup_asset(builder list, bool with_materials, setting where) {
    builder_adopt(&list, where);
    uint16_t *materials = with_materials ? make_materials(list.count) : NULL;
    return (asset){list, materials, builder_mesh_with(&list, materials, where.up)};
}

static asset grid_asset(rng *random, setting where) {
    field ground = make_field(random, where, 7);
    ground.def.first_column = ground.def.first_row = -3;
    fh_mesh *grid = checked_grid(&ground.def);
    const asset made = {read_back_grid(&ground.def, grid), materials_of_grid(&ground.def), grid};
    field_free(&ground);
    return made;
}

void make_assets(rng *random, double unit, asset assets[ASSET_COUNT]) {
    for (int i = 0; i < ASSET_COUNT; i += 3) {
        const setting where = {.unit = unit, .up = i == 0 ? FH_UP_Y : FH_UP_Z};
        builder crate = {0};
        builder_box(&crate, (fh_aabb){{-1, 0, -2}, {1, 1, 2}});
        assets[i] = soup_asset(crate, false, where);
        assets[i + 1] = soup_asset(make_terrain(random, 5), true, where);
        assets[i + 2] = grid_asset(random, where);
    }
}

void make_hull_assets(rng *random, double unit, asset assets[HULL_ASSET_COUNT]) {
    static const cloud_kind kinds[HULL_ASSET_COUNT] = {CLOUD_LATTICE, CLOUD_CUBE, CLOUD_CYLINDER,
                                                       CLOUD_CONES};
    enum { POINTS = 12 };
    for (int i = 0; i < HULL_ASSET_COUNT; i++) {
        fh_vec3 *points = cloud_create(random, kinds[i], POINTS);
        for (int k = 0; k < POINTS; k++) {
            points[k] = narrow(dscale(widen(points[k]), 2 * unit));
        }
        const fh_mesh_def def = {
            .positions = points, .vertex_count = POINTS, .up = i % 2 ? FH_UP_Z : FH_UP_Y};
        assets[i] = (asset){.mesh = fh_mesh_create_hull(&def, NULL)};
        assert_non_null(assets[i].mesh);
        free(points);
    }
}

void assets_free(asset assets[ASSET_COUNT]) {
    for (int i = 0; i < ASSET_COUNT; i++) {
        fh_mesh_destroy(assets[i].mesh);
        free(assets[i].materials);
        builder_free(&assets[i].list);
    }
}

fh_collider entry_add_to(fh_world *world, const entry *item, fh_error *error) {
    if (item->kind == PIECE_TRIANGLE) {
        return fh_world_add_mesh(world, item->source->mesh, &item->def, error);
    }
    return item->kind == PIECE_BOX ? fh_world_add_box(world, item->box, &item->def, error)
                                   : fh_world_add_capsule(world, item->capsule, &item->def, error);
}

model model_create(fh_up up) {
    return (model){.world = fh_world_create(&(fh_world_def){.up = up}, NULL), .up = up};
}

void model_free(model *mirror) {
    fh_world_destroy(mirror->world);
    free(mirror->entries);
}

static void append(model *mirror, entry item) {
    mirror->entries = checked_realloc(mirror->entries, mirror->count + 1, sizeof(entry));
    mirror->entries[mirror->count++] = item;
}

bool model_add(model *mirror, entry item) {
    fh_error error;
    item.handle = entry_add_to(mirror->world, &item, &error);
    assert_that((item.handle != 0) == (error.status == FH_OK));
    if (item.handle == 0) {
        return false;
    }
    for (size_t i = 0; i < mirror->count; i++) {
        assert_that(mirror->entries[i].handle != item.handle);
    }
    item.def.scale = item.def.scale == 0 ? 1 : item.def.scale;
    item.def.axis_scale = narrow(axis_scale_of(&item.def));
    item.def.layers = item.def.layers == 0 ? 1 : item.def.layers;
    append(mirror, item);
    return true;
}

bool model_remove(model *mirror, size_t index) {
    entry *item = &mirror->entries[index];
    const bool done = fh_world_remove(mirror->world, item->handle);
    assert_that(done == !item->removed);
    item->removed = true;
    return done;
}

bool model_set_pose(model *mirror, size_t index, fh_pose pose) {
    entry *item = &mirror->entries[index];
    const bool done = fh_world_teleport(mirror->world, item->handle, pose);
    assert_that(!done || !item->removed);
    item->def.pose = done ? pose : item->def.pose;
    return done;
}

bool model_move(model *mirror, size_t index, fh_pose pose, float dt) {
    entry *item = &mirror->entries[index];
    const bool done = fh_world_move(mirror->world, item->handle, pose, dt);
    assert_that(!done || (!item->removed && isfinite(dt) && dt >= 0));
    item->def.pose = done ? pose : item->def.pose;
    return done;
}

bool model_shift(model *mirror, fh_vec3 offset) {
    const bool done = fh_world_shift(mirror->world, offset, NULL);
    for (size_t i = 0; done && i < mirror->count; i++) {
        fh_vec3 *position = &mirror->entries[i].def.pose.position;
        *position =
            (fh_vec3){position->x + offset.x, position->y + offset.y, position->z + offset.z};
    }
    return done;
}

bool model_set_mesh(model *mirror, size_t index, const asset *source) {
    entry *item = &mirror->entries[index];
    const bool done = fh_world_set_mesh(mirror->world, item->handle, source->mesh);
    assert_that(!done || (!item->removed && item->kind == PIECE_TRIANGLE));
    item->source = done ? source : item->source;
    return done;
}

bool model_set_box(model *mirror, size_t index, fh_aabb box) {
    entry *item = &mirror->entries[index];
    const bool done = fh_world_set_box(mirror->world, item->handle, box);
    assert_that(!done || (!item->removed && item->kind == PIECE_BOX));
    item->box = done ? box : item->box;
    return done;
}

bool model_set_surface_velocity(model *mirror, size_t index, fh_vec3 velocity) {
    entry *item = &mirror->entries[index];
    const bool done = fh_world_set_surface_velocity(mirror->world, item->handle, velocity);
    assert_that(done == (!item->removed && isfinite(dlength(widen(velocity)))));
    item->def.surface_velocity = done ? velocity : item->def.surface_velocity;
    return done;
}

bool model_set_capsule(model *mirror, size_t index, fh_capsule capsule) {
    entry *item = &mirror->entries[index];
    const bool done = fh_world_set_capsule(mirror->world, item->handle, capsule);
    assert_that(!done || (!item->removed && item->kind == PIECE_CAPSULE));
    item->capsule = done ? capsule : item->capsule;
    return done;
}

bool model_set_layers(model *mirror, size_t index, uint32_t layers) {
    entry *item = &mirror->entries[index];
    assert_that(fh_world_set_layers(mirror->world, item->handle, layers) == !item->removed);
    item->def.layers = layers == 0 ? 1 : layers;
    return !item->removed;
}

bool model_set_enabled(model *mirror, size_t index, bool enabled) {
    entry *item = &mirror->entries[index];
    assert_that(fh_world_set_enabled(mirror->world, item->handle, enabled) == !item->removed);
    item->disabled = !enabled;
    return !item->removed;
}

static bool is_seen(const entry *item, fh_filter filter) {
    if (item->removed || item->disabled || item->handle == filter.skip ||
        (item->def.layers & filter.skip_layers) != 0 ||
        (filter.skip_one_way && item->def.one_way) ||
        (filter.skip_group != 0 && item->def.group == filter.skip_group)) {
        return false;
    }
    return filter.only_layers == 0 ? !item->def.sensor
                                   : (item->def.layers & filter.only_layers) != 0;
}

static int compare_order_of_adding(const void *first, const void *second) {
    const entry *a = *(const entry *const *)first;
    const entry *b = *(const entry *const *)second;
    if ((a->def.id == 0) != (b->def.id == 0)) {
        return a->def.id == 0 ? 1 : -1;
    }
    return a->def.id != b->def.id ? (a->def.id > b->def.id) - (a->def.id < b->def.id)
                                  : (a > b) - (a < b);
}

/* Free it. */
static const entry **in_order_of_adding(const model *mirror) {
    const entry **sorted = checked_realloc(NULL, mirror->count + 1, sizeof(const entry *));
    for (size_t i = 0; i < mirror->count; i++) {
        sorted[i] = &mirror->entries[i];
    }
    qsort(sorted, mirror->count, sizeof(const entry *), compare_order_of_adding);
    return sorted;
}

reference model_reference(const model *mirror, const fh_filter *filter) {
    reference scene = {.up = mirror->up};
    const entry **sorted = in_order_of_adding(mirror);
    for (size_t i = 0; i < mirror->count; i++) {
        const entry *item = sorted[i];
        if (!is_seen(item, filter != NULL ? *filter : (fh_filter){0})) {
            continue;
        }
        if (item->kind == PIECE_TRIANGLE && fh_mesh_describe(item->source->mesh).solid) {
            reference_add_hull(&scene, item->source->mesh, &item->def, item->handle);
        } else if (item->kind == PIECE_TRIANGLE) {
            reference_add_mesh(&scene, &item->source->list, item->source->materials, &item->def,
                               item->handle);
        } else if (item->kind == PIECE_BOX) {
            reference_add_box(&scene, item->box, &item->def, item->handle);
        } else {
            reference_add_capsule(&scene, item->capsule, &item->def, item->handle);
        }
    }
    free(sorted);
    return scene;
}

model model_rebuild(const model *mirror) {
    model fresh = model_create(mirror->up);
    for (size_t i = 0; i < mirror->count; i++) {
        entry item = mirror->entries[i];
        item.handle = item.removed || item.def.id != 0 ? 0 : entry_add_to(fresh.world, &item, NULL);
        append(&fresh, item);
    }
    for (size_t i = mirror->count; i-- > 0;) {
        entry *item = &fresh.entries[i];
        if (!item->removed && item->def.id != 0) {
            item->handle = entry_add_to(fresh.world, item, NULL);
        }
        assert_that(model_set_enabled(&fresh, i, !item->disabled) == !item->removed);
    }
    return fresh;
}

static void assert_shape_described(const fh_world *world, const entry *item) {
    fh_shape_info info;
    assert_that(fh_world_shape(world, item->handle, NULL) == !item->removed);
    if (fh_world_shape(world, item->handle, &info)) {
        const bool is_box = item->kind == PIECE_BOX;
        const bool is_capsule = item->kind == PIECE_CAPSULE;
        const fh_shape_info none = {.kind = FH_SHAPE_MESH};
        assert_that(info.kind == (is_box       ? FH_SHAPE_BOX
                                  : is_capsule ? FH_SHAPE_CAPSULE
                                               : FH_SHAPE_MESH));
        assert_that(info.mesh == (is_box || is_capsule ? NULL : item->source->mesh));
        assert_that(memcmp(&info.box, is_box ? &item->box : &none.box, sizeof info.box) == 0);
        assert_that(memcmp(&info.capsule, is_capsule ? &item->capsule : &none.capsule,
                           sizeof info.capsule) == 0);
        assert_that(info.enabled == !item->disabled);
    }
}

void assert_colliders_listed(const model *mirror) {
    const entry **sorted = in_order_of_adding(mirror);
    fh_collider *listed = checked_realloc(NULL, mirror->count + 1, sizeof *listed);
    const size_t count = fh_world_colliders(mirror->world, listed, mirror->count);
    size_t next = 0;
    for (size_t i = 0; i < mirror->count; i++) {
        const entry *item = sorted[i];
        const bool is_found =
            item->handle != 0 && fh_world_find(mirror->world, item->def.id) == item->handle;
        assert_that(is_found == (!item->removed && item->def.id != 0));
        assert_that(item->removed || (next < count && listed[next++] == item->handle));
    }
    assert_that(next == count);
    free(listed);
    free(sorted);
}

void assert_described(const model *mirror) {
    for (size_t i = 0; i < mirror->count; i++) {
        const entry *item = &mirror->entries[i];
        fh_collider_def def = item->def;
        assert_that(fh_world_describe(mirror->world, item->handle, &def) == !item->removed);
        assert_that(memcmp(&def.pose, &item->def.pose, sizeof def.pose) == 0);
        assert_vec_near(def.surface_velocity, widen(item->def.surface_velocity), 0);
        assert_vec_near(def.axis_scale, widen(item->def.axis_scale), 0);
        assert_that(def.scale == item->def.scale && def.layers == item->def.layers);
        assert_that(def.material == item->def.material && def.user == item->def.user);
        assert_that(def.one_way == item->def.one_way && def.sensor == item->def.sensor);
        assert_that(def.id == item->def.id && def.group == item->def.group);
        assert_shape_described(mirror->world, item);
    }
}

static void translate(fh_collider *handle, const model *from, const model *to) {
    for (size_t i = 0; i < from->count && *handle != 0; i++) {
        if (from->entries[i].handle == *handle) {
            *handle = to->entries[i].handle;
            return;
        }
    }
}

void assert_models_agree(const model *first, const model *second, fh_filter filter,
                         const query_input *query) {
    answers expected = ask_world(first->world, first->up, &filter, query);
    translate(&filter.skip, first, second);
    answers given = ask_world(second->world, second->up, &filter, query);
    translate(&given.ground.hit.collider, second, first);
    translate(&given.ray.hit.collider, second, first);
    translate(&given.sweep.hit.collider, second, first);
    for (size_t i = 0; i < given.contact_count; i++) {
        translate(&given.contacts[i].collider, second, first);
    }
    for (size_t i = 0; i < given.collider_count; i++) {
        translate(&given.colliders[i], second, first);
    }
    assert_same_answers(&expected, &given);
    answers_free(&expected);
    answers_free(&given);
}
