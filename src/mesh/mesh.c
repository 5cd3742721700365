/* What soups and grids share: their life, and what they tell of themselves. */
#include "mesh/mesh.h"

#include "base/core.h"

fh_mesh *fh_mesh_begin(fh_mesh_kind kind, fh_up up, const fh_allocator *allocator,
                       fh_error *error) {
    if (!fh_check_up(up, error) || !fh_check_allocator(allocator, error)) {
        return NULL;
    }
    fh_heap heap = {*allocator, 0};
    fh_mesh *mesh = fh_allocate(&heap, 1, sizeof *mesh, error);
    if (mesh != NULL) {
        memset(mesh, 0, sizeof *mesh);
        mesh->kind = kind;
        mesh->up_axis = up == FH_UP_Z ? 2 : 1;
        mesh->side_axis = 3 - mesh->up_axis;
        mesh->bounds = fh_bounds_empty();
        mesh->heap = heap;
    }
    return mesh;
}

fh_mesh *fh_mesh_finish(fh_mesh *mesh, bool built, fh_error *error) {
    if (!built) {
        fh_mesh_destroy(mesh);
        return NULL;
    }
    fh_succeed(error);
    return mesh;
}

void fh_mesh_destroy(fh_mesh *mesh) {
    if (mesh == NULL) {
        return;
    }
    if (mesh->kind == FH_MESH_GRID) {
        fh_grid_release(mesh);
    } else {
        fh_soup_release(mesh);
    }
    fh_heap heap = mesh->heap;
    fh_release(&heap, mesh, 1, sizeof *mesh);
}

fh_mesh_info fh_mesh_describe(const fh_mesh *mesh) {
    if (mesh == NULL) {
        return (fh_mesh_info){.bounds = fh_bounds_to_aabb(fh_bounds_empty())};
    }
    return (fh_mesh_info){fh_bounds_to_aabb(mesh->bounds), mesh->triangle_count,
                          mesh->degenerate_count, mesh->heap.bytes};
}

bool fh_mesh_triangle(const fh_mesh *mesh, uint32_t index, fh_triangle *triangle) {
    if (mesh == NULL || index >= mesh->triangle_count) {
        return false;
    }
    fh_quad cell;
    const fh_quad *quad = &cell;
    if (mesh->kind == FH_MESH_GRID) {
        const fh_grid *grid = &mesh->as.grid;
        const uint32_t columns = grid->axes[0].cells;
        if (!fh_grid_quad(grid, index / 2 % columns, index / 2 / columns, &cell)) {
            return false;
        }
    } else {
        quad = &mesh->as.soup.quads[mesh->as.soup.quad_of[index]];
    }
    if (triangle != NULL) {
        *triangle = fh_quad_triangle(quad, quad->infos[1].triangle == index);
    }
    return true;
}

fh_up fh_mesh_up(const fh_mesh *mesh) {
    return mesh->up_axis == 2 ? FH_UP_Z : FH_UP_Y;
}

bool fh_mesh_has_materials(const fh_mesh *mesh) {
    return mesh->has_materials;
}
