#include "scenes/scene.h"

#include "harness/memory.h"

#include <stdlib.h>

Scene scene_allocate(size_t vertex_count, size_t triangle_count) {
    return (Scene){.positions = ALLOCATE(fh_vec3, vertex_count),
                   .indices = ALLOCATE(uint32_t, 3 * triangle_count),
                   .vertex_count = vertex_count,
                   .triangle_count = triangle_count};
}

void scene_finish(Scene *scene) {
    scene->bounds = fh_aabb_of_points(scene->positions, scene->vertex_count, 0);
}

static fh_vec3 sample_position(const Scene *scene, uint32_t column, uint32_t row) {
    const fh_grid_def *grid = &scene->grid;
    const float height = scene_sample(scene, (size_t)row * grid->columns + column);
    return (fh_vec3){grid->origin.x + grid->scale.x * (float)(grid->first_column + (int32_t)column),
                     grid->origin.y + grid->scale.y * height,
                     grid->origin.z + grid->scale.z * (float)(grid->first_row + (int32_t)row)};
}

static uint32_t *split_cell(uint32_t *indices, uint32_t corner, uint32_t columns) {
    const uint32_t offsets[6] = {0, columns + 1, 1, 0, columns, columns + 1};
    for (size_t i = 0; i < 6; i++) {
        *indices++ = corner + offsets[i];
    }
    return indices;
}

Scene scene_from_grid(fh_grid_def grid) {
    const size_t cells = (size_t)(grid.columns - 1) * (grid.rows - 1);
    Scene scene = scene_allocate((size_t)grid.columns * grid.rows, 2 * cells);
    scene.grid = grid;
    uint32_t *indices = scene.indices;
    for (uint32_t row = 0; row < grid.rows; row++) {
        for (uint32_t column = 0; column < grid.columns; column++) {
            const uint32_t sample = row * grid.columns + column;
            scene.positions[sample] = sample_position(&scene, column, row);
            if (row + 1 < grid.rows && column + 1 < grid.columns) {
                indices = split_cell(indices, sample, grid.columns);
            }
        }
    }
    scene_finish(&scene);
    return scene;
}

void scene_free(Scene *scene) {
    free(scene->positions);
    free(scene->indices);
    free((void *)scene->grid.heights);
    free((void *)scene->grid.heights16);
    *scene = (Scene){0};
}
