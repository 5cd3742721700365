/* Scenes from level files and heightmaps. */
#ifndef BENCH_FILES_H
#define BENCH_FILES_H

#include "level.h"
#include "scenes/scene.h"

/* On failure the error says why, and the scene is untouched. */
bool scene_read(Scene *scene, const char *path, const level_options *how, fh_error *error);

#endif
