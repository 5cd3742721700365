#include "scene.h"

#include "spawn.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

fh_pose prop_pose(const prop *placed, double time) {
    return placed->motion ? placed->motion(time) : (fh_pose){0};
}

bool scene_add(scene *growing, prop added, fh_error *error) {
    const fh_collider_def def = {.pose = prop_pose(&added, 0),
                                 .layers = added.sensor_layer,
                                 .one_way = added.one_way,
                                 .sensor = added.sensor_layer != 0};
    if (growing->prop_count == MAX_PROPS)
        *error = (fh_error){FH_ERROR_LIMIT, "the scene has too many props"};
    else if (added.mesh)
        added.collider = fh_world_add_mesh(growing->world, added.mesh, &def, error);
    else
        added.collider = fh_world_add_box(growing->world, added.box, &def, error);
    if (!added.collider) {
        fh_mesh_destroy(added.mesh);
        return false;
    }
    growing->props[growing->prop_count++] = added;
    return true;
}

void scene_move_props(scene *moving, double time, float seconds) {
    for (size_t i = 0; i < moving->prop_count; i++) {
        const prop *moved = &moving->props[i];
        if (moved->motion)
            fh_world_move(moving->world, moved->collider, moved->motion(time), seconds);
    }
}

void scene_free(scene *old) {
    fh_world_destroy(old->world);
    for (size_t i = 0; i < old->prop_count; i++)
        fh_mesh_destroy(old->props[i].mesh);
    *old = (scene){0};
}

/* A baked mesh cannot be turned, so its triangles are, and are built again. Destroys the original.
 */
static fh_mesh *rebuild_y_up(fh_mesh *z_up, fh_error *error) {
    const fh_mesh_info info = fh_mesh_describe(z_up);
    fh_vec3 *corners = calloc(3 * (size_t)info.triangle_count + 1, sizeof *corners);
    fh_mesh *turned = NULL;
    if (corners) {
        fh_mesh_def def = {.positions = corners};
        fh_triangle t;
        for (uint32_t i = 0; i < info.triangle_count; i++)
            if (fh_mesh_triangle(z_up, i, &t)) {
                corners[def.vertex_count++] = (fh_vec3){t.a.x, t.a.z, -t.a.y};
                corners[def.vertex_count++] = (fh_vec3){t.b.x, t.b.z, -t.b.y};
                corners[def.vertex_count++] = (fh_vec3){t.c.x, t.c.z, -t.c.y};
            }
        turned = info.solid ? fh_mesh_create_hull(&def, error) : fh_mesh_create(&def, error);
    } else {
        *error = (fh_error){FH_ERROR_MEMORY, "out of memory"};
    }
    free(corners);
    fh_mesh_destroy(z_up);
    return turned;
}

static fh_mesh *load_mesh(const char *path, const level_options *options, fh_error *error) {
    level_options how = *options;
    how.accepts_baked = true;
    level loaded;
    if (!level_load(&loaded, path, &how, error))
        return NULL;
    const char *hint = level_hint(&loaded);
    if (hint)
        fprintf(stderr, "foothold_play: %s: %s\n", path, hint);
    if (!loaded.baked)
        level_turn_y_up(&loaded);
    fh_mesh *mesh = level_create_mesh(&loaded, error);
    if (mesh && loaded.up == FH_UP_Z)
        mesh = rebuild_y_up(mesh, error);
    level_free(&loaded);
    return mesh;
}

static const char *file_name(const char *path) {
    const char *name = path + strlen(path);
    while (name > path && name[-1] != '/' && name[-1] != '\\')
        name--;
    return name;
}

/* The size in the title shows at a glance whether the level needs --scale or --z-up. */
static void describe_level(scene *made, const char *path, const fh_mesh *mesh) {
    const fh_mesh_info info = fh_mesh_describe(mesh);
    const fh_vec3 size = towards(info.bounds.min, info.bounds.max);
    snprintf(made->title, sizeof made->title, "%.40s: %lu triangles, %.1f x %.1f m, %.1f m high",
             file_name(path), (unsigned long)info.triangle_count, size.x, size.z, size.y);
    made->lowest = info.bounds.min.y;
    made->view_range = fminf(fmaxf(length_of(size), 200), 15000);
}

bool scene_load(scene *made, const char *path, const level_options *options, fh_error *error) {
    *made = (scene){.world = fh_world_create(NULL, error)};
    fh_mesh *mesh = made->world ? load_mesh(path, options, error) : NULL;
    if (!mesh || !scene_add(made, (prop){mesh, .colour = {0.69f, 0.74f, 0.64f, 1}}, error)) {
        scene_free(made);
        return false;
    }
    describe_level(made, path, mesh);
    made->spawn = find_spawn(mesh);
    made->spawn_yaw = longest_view(mesh, made->spawn);
    return true;
}
