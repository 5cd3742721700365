/* A hull in a save: its vertices, and its triangles with their neighbours. A load does not search
 * for the hull again, so the triangles keep their numbers in every release. */
#include "mesh/mesh_save.h"

void fh_write_hull_geometry(fh_writer *writer, const fh_mesh *mesh) {
    const fh_hull *hull = &mesh->as.hull;
    fh_write_u32(writer, hull->vertex_count);
    fh_write_array(writer, hull->vertices, 3 * (size_t)hull->vertex_count, sizeof(float));
    fh_write_array(writer, hull->corners, 3 * (size_t)hull->triangle_count, sizeof(uint32_t));
    fh_write_array(writer, hull->neighbours, 3 * (size_t)hull->triangle_count, sizeof(uint32_t));
}

static bool read_hull_geometry(fh_reader *geometry, fh_heap *heap, fh_hull *hull, fh_error *error) {
    const uint32_t vertex_count = fh_read_u32(geometry);
    if (vertex_count < 4 || vertex_count > FH_MAX_HULL_VERTICES) {
        return FH_FAIL(error, FH_ERROR_FORMAT, "a hull cannot have %u vertices", vertex_count);
    }
    hull->vertex_count = vertex_count;
    hull->triangle_count = 2 * vertex_count - 4;
    const size_t half_edges = 3 * (size_t)hull->triangle_count;
    const uint64_t size = (uint64_t)vertex_count * FH_SAVED_VERTEX_BYTES +
                          (uint64_t)half_edges * 2 * sizeof(uint32_t);
    if (!fh_check_bytes_left(geometry, "geometry", size, error)) {
        return false;
    }
    hull->vertices = fh_allocate(heap, vertex_count, sizeof *hull->vertices, error);
    hull->corners = fh_allocate(heap, half_edges, sizeof *hull->corners, error);
    hull->neighbours = fh_allocate(heap, half_edges, sizeof *hull->neighbours, error);
    if (hull->vertices == NULL || hull->corners == NULL || hull->neighbours == NULL) {
        return false;
    }
    fh_read_array(geometry, hull->vertices, 3 * (size_t)vertex_count, sizeof(float));
    fh_read_array(geometry, hull->corners, half_edges, sizeof *hull->corners);
    fh_read_array(geometry, hull->neighbours, half_edges, sizeof *hull->neighbours);
    return fh_hull_is_valid(hull) ||
           FH_FAIL(error, FH_ERROR_FORMAT, "the hull's triangles do not enclose a convex solid");
}

fh_mesh *fh_load_hull(fh_saved_mesh *saved, fh_error *error) {
    fh_mesh *mesh = fh_mesh_begin(FH_MESH_SOUP, saved->up, &saved->allocator, error);
    if (mesh == NULL) {
        return NULL;
    }
    mesh->solid = true;
    const size_t bare_bytes = mesh->heap.bytes;
    const bool loaded = read_hull_geometry(&saved->geometry, &mesh->heap, &mesh->as.hull, error) &&
                        fh_hull_build_indexes(mesh, mesh->heap.bytes - bare_bytes, error);
    return fh_mesh_finish(mesh, loaded, error);
}
