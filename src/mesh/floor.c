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

bool fh_open_batch(const void *asked, fh_point_batch *batch) {
    batch->stride = batch->stride == 0 ? sizeof(fh_vec3) : batch->stride;
    if (asked != NULL && batch->points != NULL && batch->stride >= sizeof(fh_vec3)) {
        return true;
    }
    for (size_t index = 0; index < batch->count; index++) {
        fh_write_miss(batch, index);
    }
    return false;
}

// NOLINTBEGIN(readability-non-const-parameter): they are written through the batch
size_t fh_mesh_heights(const fh_mesh *mesh, const void *points, size_t count, size_t stride,
                       float *heights, fh_vec3 *normals, uint16_t *materials) {
    // NOLINTEND(readability-non-const-parameter)
    fh_point_batch batch = {points, count, stride, heights, normals, materials};
    return fh_open_batch(mesh, &batch) ? mesh->kernels.heights(mesh, &batch) : 0;
}

bool fh_height_by_floor(const fh_mesh *mesh, float x, float z, float *height) {
    const fh_plumb plumb = fh_unplaced_plumb(x, z, FLT_MAX);
    fh_floor floor;
    const bool found = fh_mesh_floor(mesh, &plumb, &floor);
    if (found && height != NULL) {
        *height = floor.height;
    }
    return found;
}

static fh_plumb plumb_from(const fh_mesh *mesh, fh_vec3 p) {
    return mesh->up_axis == 1 ? fh_unplaced_plumb(p.x, p.z, p.y) : fh_unplaced_plumb(p.x, p.y, p.z);
}

bool fh_ground_by_floor(const fh_mesh *mesh, fh_vec3 point, float max_distance, fh_hit *hit) {
    const fh_plumb plumb = plumb_from(mesh, point);
    fh_floor floor;
    float distance = 0.0f;
    if (!fh_mesh_floor(mesh, &plumb, &floor) ||
        !fh_is_within_reach(plumb.top, floor.height, max_distance, &distance)) {
        return false;
    }
    if (hit != NULL) {
        fh_write_floor(point, mesh->up_axis, &floor, distance, hit);
    }
    return true;
}

bool fh_answer_by_floor(const fh_mesh *mesh, fh_plumb plumb, const fh_point_batch *batch,
                        size_t index) {
    fh_floor floor;
    if (!fh_mesh_floor(mesh, &plumb, &floor)) {
        fh_write_miss(batch, index);
        return false;
    }
    fh_write_in_batch(batch, index, floor.height,
                      (fh_vec3){floor.normal[0], floor.normal[1], floor.normal[2]}, floor.material);
    return true;
}

size_t fh_heights_by_floor(const fh_mesh *mesh, const fh_point_batch *batch) {
    size_t hits = 0;
    for (size_t index = 0; index < batch->count; index++) {
        const fh_vec3 point = fh_point_at(batch->points, batch->stride, index);
        hits += fh_answer_by_floor(mesh, plumb_from(mesh, point), batch, index);
    }
    return hits;
}
