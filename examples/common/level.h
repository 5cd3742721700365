/* Reads level files for the tools, tests and benchmark. The library itself does no I/O. */
#ifndef FOOTHOLD_LEVEL_H
#define FOOTHOLD_LEVEL_H

#include <foothold/mesh.h>

#ifdef __cplusplus
extern "C" {
#endif

/* How to read a file. Zero is the default of every field. */
typedef struct level_options {
    float scale;          /* of the whole level; 0 means 1 */
    fh_up up;             /* the file's up axis; coordinates are kept as they are */
    float cell_x, cell_z; /* a heightmap's sample spacing; 0 means 1, and cell_x for cell_z */
    float height_scale;   /* a heightmap's sample unit; 0 means 1 */

    /* Of bare samples: .r16, .r32 and .raw. */
    uint32_t columns, rows; /* 0 means a COLUMNSxROWS in the name, else a square */
    uint32_t bits;          /* 8, 16, or 32 for floats; 0 goes by the extension and the size */
    bool big_endian, little_endian; /* neither means little, unless the samples look otherwise */

    bool accepts_baked; /* the program needs only level_create_mesh, and not the arrays */
} level_options;

/* A baked mesh if baked is not NULL, a heightmap if columns is not 0, or else a triangle soup. */
typedef struct level {
    fh_up up;

    fh_vec3 *positions; /* welded, with node transforms and the scale applied */
    size_t vertex_count;
    uint32_t *indices;
    size_t index_count;

    uint16_t *samples;   /* row by row, in the file's order */
    float *heights;      /* in place of samples, if some do not fit in 16 bits */
    uint16_t *materials; /* FH_HOLE for each cell that lacks a sample, or NULL if none does */
    uint32_t columns, rows;
    fh_vec3 grid_scale; /* as in fh_grid_def */

    void *baked; /* what fh_mesh_save wrote, not yet checked */
    size_t baked_size;
} level;

/* Chooses the reader by the extension; docs/survey.md lists them. options may be NULL.
 * On failure, error says why, without the path, and there is nothing to free. */
bool level_load(level *loaded, const char *path, const level_options *options, fh_error *error);
void level_free(level *loaded);

/* A sentence on which option to try if nearly all of the level is steep, or else NULL. */
const char *level_hint(const level *loaded);

/* Turns a Z-up level to Y up, without mirroring a soup. Does nothing to a Y-up level. The level
 * must not be baked. */
void level_turn_y_up(level *loaded);

/* The defs point into the level. */
fh_mesh_def level_mesh_def(const level *soup);
fh_grid_def level_grid_def(const level *heightmap);

/* Inline, so that it calls whichever build of the library the program links. */
static inline fh_mesh *level_create_mesh(const level *loaded, fh_error *error) {
    if (loaded->baked)
        return fh_mesh_load(loaded->baked, loaded->baked_size, NULL, error);
    if (loaded->columns) {
        const fh_grid_def def = level_grid_def(loaded);
        return fh_mesh_create_grid(&def, error);
    }
    const fh_mesh_def def = level_mesh_def(loaded);
    return fh_mesh_create(&def, error);
}

#ifdef __cplusplus
}
#endif
#endif
