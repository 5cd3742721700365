/* The meshes that the benchmark runs on: generated ones, real levels, and the user's own. */
#ifndef BENCH_SCENE_H
#define BENCH_SCENE_H

#include <foothold/foothold.h>

/* Geometry in metres with Y up. A grid also holds its triangles, for peers that have no grids. */
typedef struct Scene {
    const char *name;
    bool held_out; /* reported apart from the means, to expose tuning to the main set */
    fh_vec3 *positions;
    uint32_t *indices;
    size_t vertex_count, triangle_count;
    fh_aabb bounds;
    fh_grid_def grid; /* all zero in a soup; the scene owns the samples */
    bool hull;        /* the convex hull of the positions, which has no indices */
} Scene;

/* Room for the vertices and indices, which the caller fills before scene_finish. */
Scene scene_allocate(size_t vertex_count, size_t triangle_count);
void scene_finish(Scene *scene);
/* Takes over the samples. The diagonal is FH_DIAGONAL_00_11, the only one that Jolt has. */
Scene scene_from_grid(fh_grid_def grid);
void scene_free(Scene *scene);

static inline bool scene_is_grid(const Scene *scene) {
    return scene->grid.columns != 0;
}

static inline float scene_sample(const Scene *scene, size_t index) {
    return scene->grid.heights ? scene->grid.heights[index] : (float)scene->grid.heights16[index];
}

static inline fh_triangle scene_triangle(const Scene *scene, size_t index) {
    const uint32_t *corners = scene->indices + 3 * index;
    const fh_triangle triangle = {scene->positions[corners[0]], scene->positions[corners[1]],
                                  scene->positions[corners[2]]};
    return triangle;
}

#endif
