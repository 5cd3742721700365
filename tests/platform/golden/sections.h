/* Each section puts one kind of question to the library, in the given scene. */
#ifndef GOLDEN_SECTIONS_H
#define GOLDEN_SECTIONS_H

#include "digest.h"
#include "scene.h"

enum { QUESTIONS = 600, CAPACITY = 6 }; /* a capacity that often overflows */

/* In the two tiniest scenes a ray spends long on near misses, which an emulator cannot afford. */
static inline int questions_in(const scene *setup) {
    return setup->tick < 0x1p-64f ? QUESTIONS / 15 : QUESTIONS;
}

void hash_geometry(digest *sum, scene *setup);
void hash_heights(digest *sum, scene *setup);
void hash_rays(digest *sum, scene *setup);
void hash_sweeps(digest *sum, scene *setup);
void hash_overlaps(digest *sum, scene *setup);
void hash_grids(digest *sum, scene *setup);
void hash_hulls(digest *sum, scene *setup);
void hash_baked(digest *sum, scene *setup);
void hash_kept_meshes(digest *sum, scene *setup);
void hash_world(digest *sum, scene *setup);
void hash_lists(digest *sum, scene *setup);
void hash_stretches(digest *sum, scene *setup);
void hash_crowd(digest *sum, scene *setup);
void hash_travels(digest *sum, scene *setup);

#endif
