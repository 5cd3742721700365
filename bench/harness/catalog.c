#include "harness/catalog.h"

#include "harness/memory.h"
#include "harness/options.h"
#include "scenes/files.h"
#include "scenes/generate.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define SOUP (USE_SOUP | USE_CASTS)
#define REAL_GRID (USE_GRID | USE_CASTS)
#define HELD_OUT "held-out"

/* Either generated, or a file in the data folder. */
typedef struct Entry {
    const char *name;
    Scene (*generate)(uint32_t size);
    const char *path;
    level_options how;
    uint32_t size;
    unsigned uses;
    bool held_out, huge;
} Entry;

static const Entry entries[] = {
    {"terrain_32k", generate_terrain, .size = 128, .uses = SOUP | USE_WALKS},
    {"terrain_2m", generate_terrain, .size = 1000, .uses = SOUP, .huge = true},
    {"dungeon", .path = "levels/recast/dungeon.obj", .uses = SOUP | USE_WALKS},
    {"nav_test", .path = "levels/recast/nav_test.obj", .uses = SOUP},
    {"undulating", .path = "levels/recast/undulating.obj", .uses = SOUP},
    {"truck_town", .path = "levels/godot/truck_town.obj", .uses = SOUP | USE_WALKS},
    {"zdm2", .path = "levels/sauerbraten/zdm2.obj", .how = {.scale = 0.05f},
     .uses = SOUP | USE_WALKS},
    {"st_helens_tin", .path = "dem/st_helens/st_helens_tin.obj", .uses = SOUP},
    {"grid_32k", generate_grid, .size = 127, .uses = USE_GRID | USE_WALKS},
    {"grid_2m", generate_grid, .size = 1023, .uses = USE_GRID, .huge = true},
    {"jacksboro", .path = "dem/jacksboro/jacksboro_403x344.r16",
     .how = {.cell_x = 74.5f, .cell_z = 92.5f}, .uses = REAL_GRID},
    {"st_helens", .path = "dem/st_helens/st_helens_317x460.r16", .how = {.cell_x = 30},
     .uses = REAL_GRID},
    {"idaho_inl", .path = "dem/idaho_inl/idaho_inl_1145x1142.r16",
     .how = {.cell_x = 100, .height_scale = 0.3048f}, .uses = REAL_GRID, .huge = true},

    {"rubble", generate_rubble, .size = 10000, .uses = SOUP | USE_WALKS, .held_out = true},
    {"dunes", generate_dunes, .size = 511, .uses = REAL_GRID | USE_WALKS, .held_out = true},
    {"level_mesh", .path = "levels/godot/level_mesh.obj", .uses = SOUP, .held_out = true},
    {"test_map01", .path = "levels/box3d/test_map01.obj", .uses = SOUP | USE_WALKS,
     .held_out = true},
    {"stairs", .path = "levels/box3d/stairs.obj", .uses = SOUP, .held_out = true},
    {"conveyor", .path = "levels/box3d/conveyor.obj", .uses = SOUP, .held_out = true},
    {"voxel_mesh_02", .path = "levels/box3d/voxel_mesh_02.obj",
     .how = {.scale = 0.01f, .up = FH_UP_Z}, .uses = SOUP, .held_out = true},
    {"stairs_walled", .path = "levels/kaykit/stairs_walled.obj", .uses = SOUP, .held_out = true},
    {"stairs_wood", .path = "levels/kaykit/stairs_wood.obj", .uses = SOUP, .held_out = true},
};

#define ENTRY_COUNT COUNT_OF(entries)

/* The entries, then the user's files. A subject has a name once loading it has been tried. */
static Subject subjects[ENTRY_COUNT + MAX_FILES];

static bool is_known(const char *name) {
    for (size_t i = 0; i < ENTRY_COUNT; i++) {
        if (strcmp(entries[i].name, name) == 0) {
            return true;
        }
    }
    return strcmp(name, HELD_OUT) == 0;
}

static Scene read_users_file(const char *path) {
    Scene scene = {0};
    fh_error error;
    if (!scene_read(&scene, path, &options.level, &error)) {
        fail(path, error.message);
    }
    const char *slash = strrchr(path, '/');
    scene.name = slash ? slash + 1 : path;
    scene.held_out = true;
    return scene;
}

void catalog_open(void) {
    list_check(options.meshes, is_known, "is no mesh; see --help");
    for (size_t i = 0; i < options.file_count; i++) {
        subjects[ENTRY_COUNT + i].scene = read_users_file(options.files[i]);
    }
}

void catalog_close(void) {
    for (size_t i = 0; i < COUNT_OF(subjects); i++) {
        subject_free(&subjects[i]);
    }
}

void catalog_print_names(void) {
    for (size_t i = 0; i < ENTRY_COUNT; i++) {
        printf("%s%s%s", i % 7 ? " " : "\n  ", entries[i].name, entries[i].held_out ? "*" : "");
    }
    putchar('\n');
}

static bool is_chosen(const Entry *entry) {
    if (options.meshes || options.file_count) {
        return list_contains(options.meshes, entry->name) ||
               (entry->held_out && list_contains(options.meshes, HELD_OUT));
    }
    return !options.quick || !(entry->huge || entry->held_out);
}

static Scene read_from_data_folder(const Entry *entry) {
    Scene scene = {0};
    fh_error error = {.message = "FOOTHOLD_DATA_DIR is not set"};
    const char *folder = getenv("FOOTHOLD_DATA_DIR");
    if (folder && *folder) {
        char path[4096];
        snprintf(path, sizeof path, "%s/%s", folder, entry->path);
        if (scene_read(&scene, path, &entry->how, &error)) {
            return scene;
        }
    }
    printf("Skipping %s: %s.\n", entry->path, error.message);
    return scene;
}

static Scene load(const Entry *entry) {
    Scene scene = entry->generate ? entry->generate(entry->size) : read_from_data_folder(entry);
    scene.name = entry->name;
    scene.held_out = entry->held_out;
    return scene;
}

static bool prepare(size_t index, unsigned uses) {
    Scene *scene = &subjects[index].scene;
    if (index >= ENTRY_COUNT) {
        return uses & (USE_WALKS | (scene_is_grid(scene) ? REAL_GRID : SOUP));
    }
    if (!(entries[index].uses & uses) || !is_chosen(&entries[index])) {
        return false;
    }
    if (!scene->name) {
        *scene = load(&entries[index]);
    }
    return scene->triangle_count > 0;
}

Subject *catalog_next(size_t *cursor, unsigned uses) {
    while (*cursor < ENTRY_COUNT + options.file_count) {
        const size_t index = (*cursor)++;
        if (prepare(index, uses)) {
            return &subjects[index];
        }
    }
    return NULL;
}
