#include "support/levels.h"

#include "level.h"

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static char *joined(const char *folder, const char *name) {
    const size_t size = strlen(folder) + strlen(name) + 2;
    char *path = checked_realloc(NULL, size, 1);
    (void)snprintf(path, size, "%s/%s", folder, name);
    return path;
}

static bool ends_with(const char *text, const char *ending) {
    const size_t length = strlen(text);
    return length >= strlen(ending) && strcmp(text + length - strlen(ending), ending) == 0;
}

static void gather(path_list *list, const char *folder, const char *name, const char *extension) {
    char *path = joined(folder, name);
    if (ends_with(name, extension)) {
        list->paths = checked_realloc(list->paths, list->count + 1, sizeof(char *));
        list->paths[list->count++] = path;
        return;
    }
    DIR *entries = opendir(path);
    if (entries != NULL) {
        for (struct dirent *entry = readdir(entries); entry != NULL; entry = readdir(entries)) {
            if (entry->d_name[0] != '.') {
                gather(list, path, entry->d_name, extension);
            }
        }
        closedir(entries);
    }
    free(path);
}

static int compare_paths(const void *first, const void *second) {
    return strcmp(*(char *const *)first, *(char *const *)second);
}

static path_list real_files(const char *extension) {
    path_list list = {0};
    const char *folder = getenv("FOOTHOLD_DATA_DIR");
    if (folder != NULL && folder[0] != '\0') {
        gather(&list, folder, "levels", extension);
        gather(&list, folder, "dem", extension);
    }
    if (list.count > 0) {
        qsort(list.paths, list.count, sizeof(char *), compare_paths);
    }
    return list;
}

path_list real_levels(void) {
    return real_files(".obj");
}

path_list real_heightmaps(void) {
    return real_files(".r16");
}

void path_list_free(path_list *list) {
    for (size_t i = 0; i < list->count; i++) {
        free(list->paths[i]);
    }
    free(list->paths);
    *list = (path_list){0};
}

const char *file_name_of(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash != NULL ? slash + 1 : path;
}

/* A level is taken to be in metres with Y up, unless it is known not to be. */
static level_options options_for(const char *name) {
    if (strcmp(name, "zdm2.obj") == 0) {
        return (level_options){.scale = 0.05f};
    }
    if (strcmp(name, "voxel_mesh_02.obj") == 0) {
        return (level_options){.scale = 0.01f, .up = FH_UP_Z};
    }
    return (level_options){0};
}

builder load_real_level(const char *path) {
    const level_options options = options_for(file_name_of(path));
    level loaded;
    fh_error error;
    if (!level_load(&loaded, path, &options, &error)) {
        (void)fprintf(stderr, "%s: %s\n", path, error.message);
        abort();
    }
    level_turn_y_up(&loaded);
    builder list = {0};
    for (size_t i = 0; i < loaded.index_count; i += 3) {
        const uint32_t *corners = &loaded.indices[i];
        builder_triangle(&list, loaded.positions[corners[0]], loaded.positions[corners[1]],
                         loaded.positions[corners[2]]);
    }
    level_free(&loaded);
    return list;
}
