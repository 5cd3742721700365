/* The caller's vertices and indices. */
#ifndef FH_MESH_SOUP_SOURCE_H
#define FH_MESH_SOUP_SOURCE_H

#include "geometry/shapes.h"

#include <foothold/mesh.h>

typedef struct fh_source {
    const fh_mesh_def *def;
    size_t stride;
    uint32_t triangle_count;
} fh_source;

/* Checks every count, index and vertex, the counts before anything is read. */
bool fh_open_source(const fh_mesh_def *def, fh_source *source, fh_error *error);

FH_INLINE size_t fh_source_index(const fh_mesh_def *def, size_t corner) {
    if (def->indices != NULL) {
        return def->indices[corner];
    }
    return def->indices16 != NULL ? def->indices16[corner] : corner;
}

/* Corners a, b and c. */
FH_INLINE void fh_source_corners(const fh_source *source, uint32_t triangle, fh_vec3 corners[3]) {
    for (size_t letter = 0; letter < 3; letter++) {
        const size_t vertex = fh_source_index(source->def, 3 * (size_t)triangle + letter);
        memcpy(&corners[letter], (const char *)source->def->positions + vertex * source->stride,
               sizeof *corners);
    }
}

#endif
