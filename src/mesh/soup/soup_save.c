/* A soup's geometry in a save: its triangles in the caller's order. Nothing here knows the layout
 * of an index. A load takes the saved index if it is of this release's version, and builds
 * otherwise. */
#include "mesh/mesh_save.h"
#include "mesh/soup/soup_build.h"

void fh_write_soup_geometry(fh_writer *writer, const fh_mesh *mesh) {
    const size_t count = mesh->triangle_count;
    fh_write_u8(writer, mesh->has_materials);
    fh_write_u32(writer, mesh->triangle_count);
    uint8_t *vertices = fh_write_later(writer, count * FH_SAVED_TRIANGLE_BYTES);
    uint8_t *materials = fh_write_later(writer, mesh->has_materials ? count * sizeof(uint16_t) : 0);
    for (uint32_t i = 0; vertices != NULL && i < count; i++) {
        fh_triangle triangle;
        fh_mesh_triangle(mesh, i, &triangle);
        fh_copy_little_endian(vertices + i * FH_SAVED_TRIANGLE_BYTES, &triangle, 9, sizeof(float));
        if (mesh->has_materials) {
            const uint16_t material = fh_soup_face(&mesh->as.soup, i).material;
            fh_copy_little_endian(materials + i * sizeof material, &material, 1, sizeof material);
        }
    }
}

static bool find_saved_triangles(fh_reader *geometry, fh_saved_triangles *triangles,
                                 fh_error *error) {
    const uint32_t has_materials = fh_read_u8(geometry);
    const uint32_t count = fh_read_u32(geometry);
    if (has_materials > 1) {
        return FH_FAIL(error, FH_ERROR_FORMAT, "the flag for materials is %u", has_materials);
    }
    if (count > FH_MAX_TRIANGLES) {
        return FH_FAIL(error, FH_ERROR_FORMAT, "%u triangles are past the limit of %u", count,
                       FH_MAX_TRIANGLES);
    }
    const uint64_t bytes_each = FH_SAVED_TRIANGLE_BYTES + has_materials * sizeof(uint16_t);
    if (!fh_check_bytes_left(geometry, "geometry", count * bytes_each, error)) {
        return false;
    }
    const uint8_t *materials = geometry->next + count * FH_SAVED_TRIANGLE_BYTES;
    *triangles = (fh_saved_triangles){geometry->next, has_materials ? materials : NULL, count};
    return true;
}

static fh_mesh *rebuild_saved_soup(const fh_saved_mesh *saved, const fh_saved_triangles *triangles,
                                   fh_error *error) {
    FH_ASSERT(triangles->vertices != NULL);
    const size_t count = triangles->count;
    const size_t material_count = triangles->materials != NULL ? count : 0;
    fh_heap heap = {saved->allocator, 0};
    fh_triangle *corners = fh_allocate(&heap, count, sizeof *corners, error);
    uint16_t *materials = fh_allocate(&heap, material_count, sizeof *materials, error);
    fh_mesh *mesh = NULL;
    if (corners != NULL && materials != NULL) {
        fh_mesh_def def = {corners, 3 * count, .up = saved->up, .allocator = saved->allocator};
        fh_copy_little_endian(corners, triangles->vertices, 9 * count, sizeof(float));
        if (triangles->materials != NULL) {
            fh_copy_little_endian(materials, triangles->materials, count, sizeof *materials);
            def.materials = materials;
        }
        mesh = fh_mesh_create(&def, error);
    }
    fh_release(&heap, materials, material_count, sizeof *materials);
    fh_release(&heap, corners, count, sizeof *corners);
    return mesh;
}

fh_mesh *fh_load_soup(fh_saved_mesh *saved, fh_error *error) {
    fh_saved_triangles triangles;
    if (!find_saved_triangles(&saved->geometry, &triangles, error)) {
        return NULL;
    }
    if (saved->index_version != FH_SOUP_INDEX_VERSION) {
        return rebuild_saved_soup(saved, &triangles, error);
    }
    fh_mesh *mesh = fh_mesh_begin(FH_MESH_SOUP, saved->up, &saved->allocator, error);
    if (mesh == NULL) {
        return NULL;
    }
    mesh->triangle_count = triangles.count;
    mesh->has_materials = triangles.materials != NULL;
    const bool is_valid =
        fh_read_soup_index(&saved->index, &triangles, mesh, error) && fh_check_soup(mesh, error);

    /* To a host that flushes denormals, a triangle may lack the area that it had where it was
     * saved. Only a build can set it aside. */
    if (is_valid && !FH_DISPATCH(fh_soup_faces_have_area)(mesh)) {
        fh_mesh_destroy(mesh);
        return rebuild_saved_soup(saved, &triangles, error);
    }
    return fh_mesh_finish(mesh, is_valid, error);
}
