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

/* Where a triangle's a, b and c are. Pointers, because copies of the points would be slow to read.
 */
typedef struct fh_corners {
    const char *at[3];
} fh_corners;

FH_INLINE const char *fh_source_vertex(const fh_source *source, size_t corner) {
    return (const char *)source->def->positions +
           fh_source_index(source->def, corner) * source->stride;
}

FH_INLINE fh_corners fh_source_corners(const fh_source *source, size_t triangle) {
    return (fh_corners){{fh_source_vertex(source, 3 * triangle),
                         fh_source_vertex(source, 3 * triangle + 1),
                         fh_source_vertex(source, 3 * triangle + 2)}};
}

FH_INLINE fh_vec3 fh_corner_point(const fh_corners *corners, uint32_t letter) {
    return fh_point_at(corners->at[letter], 0, 0);
}

#endif
