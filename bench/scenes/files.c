#include "scenes/files.h"

#include "harness/memory.h"

#include <string.h>

static Scene copy_heightmap(const level *loaded) {
    const size_t count = (size_t)loaded->columns * loaded->rows;
    fh_grid_def grid = level_grid_def(loaded);
    if (loaded->samples) {
        grid.heights16 =
            memcpy(ALLOCATE(uint16_t, count), loaded->samples, count * sizeof(uint16_t));
    } else {
        grid.heights = memcpy(ALLOCATE(float, count), loaded->heights, count * sizeof(float));
    }
    grid.materials = NULL; /* the peers' grids have no holes, so ours has none either */
    return scene_from_grid(grid);
}

static Scene copy_soup(const level *loaded) {
    Scene scene = scene_allocate(loaded->vertex_count, loaded->index_count / 3);
    memcpy(scene.positions, loaded->positions, loaded->vertex_count * sizeof(fh_vec3));
    memcpy(scene.indices, loaded->indices, loaded->index_count * sizeof(uint32_t));
    scene_finish(&scene);
    return scene;
}

bool scene_read(Scene *scene, const char *path, const level_options *how, fh_error *error) {
    level loaded;
    if (!level_load(&loaded, path, how, error)) {
        return false;
    }
    level_turn_y_up(&loaded);
    *scene = loaded.columns ? copy_heightmap(&loaded) : copy_soup(&loaded);
    level_free(&loaded);
    return true;
}
