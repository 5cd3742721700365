/* What each kind of mesh adds to a save. mesh_save.c calls these, and docs/formats.md has the
 * bytes.
 *
 * A save has two sections. The geometry is what the caller gave, in a form that is fixed for good.
 * The index is what a soup's build made of that, in whatever form suits this release. A grid's and
 * a hull's indexes are quick to make, and are not saved. */
#ifndef FH_MESH_MESH_SAVE_H
#define FH_MESH_MESH_SAVE_H

#include "base/save.h"
#include "mesh/mesh.h"

/* What a loader is given, once the container and the start of the geometry have been checked. */
typedef struct fh_saved_mesh {
    fh_reader geometry; /* after the shape and the up axis */
    fh_reader index;    /* after its version */
    uint32_t index_version;
    fh_up up;
    fh_allocator allocator;
} fh_saved_mesh;

void fh_write_soup_geometry(fh_writer *writer, const fh_mesh *mesh);
void fh_write_grid_geometry(fh_writer *writer, const fh_mesh *mesh);
void fh_write_hull_geometry(fh_writer *writer, const fh_mesh *mesh);

/* Each returns a finished mesh, or NULL with the error set. Any status but FH_ERROR_MEMORY means
 * that the bytes are wrong, and fh_mesh_load reports it so. */
fh_mesh *fh_load_soup(fh_saved_mesh *saved, fh_error *error);
fh_mesh *fh_load_grid(fh_saved_mesh *saved, fh_error *error);
fh_mesh *fh_load_hull(fh_saved_mesh *saved, fh_error *error);

/* Checks that exactly so many bytes of a section are left. A loader asks before it allocates. */
bool fh_check_bytes_left(const fh_reader *section, const char *name, uint64_t size,
                         fh_error *error);

/* ---- A soup's index (soup/soup_index_save.c) ---- */

/* Add one whenever a build or the writer comes to give other bytes, or the same bytes another
 * meaning. A save of any other version is built again from its geometry. */
#define FH_SOUP_INDEX_VERSION 2u

#define FH_SAVED_VERTEX_BYTES ((size_t)12)
#define FH_SAVED_TRIANGLE_BYTES (3 * FH_SAVED_VERTEX_BYTES)

/* A soup's geometry where it lies in a save: little-endian, and with only its length checked. */
typedef struct fh_saved_triangles {
    const uint8_t *vertices;
    const uint8_t *materials; /* or NULL */
    uint32_t count;
} fh_saved_triangles;

void fh_write_soup_index(fh_writer *writer, const fh_mesh *mesh);

/* Fills a soup from fh_mesh_begin, which the caller must then validate. On failure the caller
 * destroys it. */
bool fh_read_soup_index(fh_reader *index, const fh_saved_triangles *triangles, fh_mesh *mesh,
                        fh_error *error);

#endif
