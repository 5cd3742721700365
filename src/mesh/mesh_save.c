/* fh_mesh_save and fh_mesh_load: the two sections of a mesh's save, and the choice by its shape. */
#include "mesh/mesh_save.h"

#define MESH_FORMAT_VERSION 1u

/* The version of an index section that holds nothing. */
#define NO_SAVED_INDEX 0u

/* These numbers are stored, so they never change. */
enum { SAVED_SOUP = 1, SAVED_GRID = 2, SAVED_HULL = 3 };

/* ---- Saving ---- */

static void write_geometry_section(fh_writer *writer, const void *context) {
    const fh_mesh *mesh = context;
    const uint8_t soup_or_hull = mesh->solid ? SAVED_HULL : SAVED_SOUP;
    fh_write_u8(writer, fh_mesh_is_grid(mesh) ? (uint8_t)SAVED_GRID : soup_or_hull);
    fh_write_u8(writer, (uint8_t)fh_mesh_up(mesh));
    if (fh_mesh_is_grid(mesh)) {
        fh_write_grid_geometry(writer, mesh);
    } else if (mesh->solid) {
        fh_write_hull_geometry(writer, mesh);
    } else {
        fh_write_soup_geometry(writer, mesh);
    }
}

static void write_index_section(fh_writer *writer, const void *context) {
    const fh_mesh *mesh = context;
    if (fh_mesh_is_grid(mesh) || mesh->solid) {
        fh_write_u32(writer, NO_SAVED_INDEX);
    } else {
        fh_write_u32(writer, FH_SOUP_INDEX_VERSION);
        fh_write_soup_index(writer, mesh);
    }
}

static void write_mesh_sections(fh_writer *writer, const void *mesh) {
    fh_write_section(writer, write_geometry_section, mesh);
    fh_write_section(writer, write_index_section, mesh);
}

size_t fh_mesh_save(const fh_mesh *mesh, void *bytes, size_t capacity) {
    if (mesh == NULL) {
        return 0;
    }
    return fh_write_save(FH_SAVE_MESH, MESH_FORMAT_VERSION, write_mesh_sections, mesh, bytes,
                         capacity);
}

/* ---- Loading ---- */

bool fh_check_bytes_left(const fh_reader *section, const char *name, uint64_t size,
                         fh_error *error) {
    if (section->overrun) {
        return FH_FAIL(error, FH_ERROR_FORMAT, "the %s ends before its counts", name);
    }
    return section->left == size ||
           FH_FAIL(error, FH_ERROR_FORMAT, "the counts of the %s need %.0f bytes, but it has %zu",
                   name, (double)size, section->left);
}

static fh_mesh *load_mesh_sections(fh_reader *body, fh_allocator allocator, fh_error *error) {
    fh_saved_mesh saved = {.allocator = allocator};
    saved.geometry = fh_read_section(body);
    saved.index = fh_read_section(body);
    const uint32_t shape = fh_read_u8(&saved.geometry);
    const uint32_t up = fh_read_u8(&saved.geometry);
    saved.index_version = fh_read_u32(&saved.index);
    if (!fh_reader_is_done(body) || saved.geometry.overrun || saved.index.overrun) {
        fh_set_error(error, FH_ERROR_FORMAT, "the sizes of its sections do not add up");
        return NULL;
    }
    saved.up = (fh_up)up;
    if (!fh_check_up(saved.up, error)) {
        return NULL;
    }
    switch (shape) {
    case SAVED_SOUP:
        return fh_load_soup(&saved, error);
    case SAVED_GRID:
        return fh_load_grid(&saved, error);
    case SAVED_HULL:
        return fh_load_hull(&saved, error);
    default:
        fh_set_error(error, FH_ERROR_FORMAT, "shape %u is no soup, grid or hull", shape);
        return NULL;
    }
}

fh_mesh *fh_mesh_load(const void *bytes, size_t size, const fh_allocator *allocator,
                      fh_error *error) {
    const fh_allocator chosen = allocator != NULL ? *allocator : (fh_allocator){NULL, NULL, NULL};
    fh_reader body;
    if (!fh_check_allocator(&chosen, error) ||
        !fh_open_save(bytes, size, FH_SAVE_MESH, MESH_FORMAT_VERSION, &body, error)) {
        return NULL;
    }
    fh_error cause = {FH_OK, ""};
    fh_mesh *mesh = load_mesh_sections(&body, chosen, &cause);
    if (mesh != NULL) {
        fh_succeed(error);
    } else if (cause.status == FH_ERROR_MEMORY) {
        fh_set_error(error, FH_ERROR_MEMORY, "%s", cause.message);
    } else {
        fh_set_error(error, FH_ERROR_FORMAT, "the save is damaged: %s", cause.message);
    }
    return mesh;
}
