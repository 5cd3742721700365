/* The public height queries, each passed to the kernel that suits the mesh. */
#include "mesh/floor_report.h"

bool fh_mesh_height(const fh_mesh *mesh, float x, float z, float *height) {
    return mesh != NULL && mesh->kernels.height(mesh, x, z, height);
}

bool fh_mesh_ground(const fh_mesh *mesh, fh_vec3 point, float max_distance, fh_hit *hit) {
    return mesh != NULL && mesh->kernels.ground(mesh, point, max_distance, hit);
}

bool fh_mesh_floor(const fh_mesh *mesh, const fh_plumb *plumb, fh_floor *floor) {
    return mesh->kernels.floor(mesh, plumb, floor);
}

bool fh_open_batch(const void *asked, fh_batch *batch) {
    batch->stride = batch->stride == 0 ? sizeof(fh_vec3) : batch->stride;
    if (asked != NULL && batch->points != NULL && batch->stride >= sizeof(fh_vec3)) {
        return true;
    }
    for (size_t index = 0; index < batch->count; index++) {
        fh_write_in_batch(batch, index, FH_NO_HEIGHT, (fh_vec3){0.0f, 0.0f, 0.0f}, 0);
    }
    return false;
}

// NOLINTBEGIN(readability-non-const-parameter): they are written through the batch
size_t fh_mesh_heights(const fh_mesh *mesh, const void *points, size_t count, size_t stride,
                       float *heights, fh_vec3 *normals, uint16_t *materials) {
    // NOLINTEND(readability-non-const-parameter)
    fh_batch batch = {points, count, stride, heights, normals, materials};
    if (!fh_open_batch(mesh, &batch)) {
        return 0;
    }
    return mesh->is_grid ? FH_DISPATCH(fh_grid_heights)(mesh, &batch)
                         : FH_DISPATCH(fh_soup_heights)(mesh, &batch);
}
