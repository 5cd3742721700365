/* Heights on a soup that has no plan, through its tree. */
#include "mesh/floor_report.h"

static bool find_height(const fh_mesh *mesh, float x, float z, float *height) {
    const fh_surface surface = fh_surface_in_tree(mesh, fh_unplaced_plumb(x, z, FLT_MAX));
    return fh_report_height(&surface, height);
}

static fh_plumb plumb_from(const fh_mesh *mesh, fh_vec3 p) {
    return mesh->up_axis == 1 ? fh_unplaced_plumb(p.x, p.z, p.y) : fh_unplaced_plumb(p.x, p.y, p.z);
}

static bool find_ground(const fh_mesh *mesh, fh_vec3 point, float max_distance, fh_hit *hit) {
    const fh_plumb plumb = plumb_from(mesh, point);
    const fh_surface surface = fh_surface_in_tree(mesh, plumb);
    return fh_report_ground(mesh, &plumb, &surface, max_distance, hit);
}

static bool find_floor(const fh_mesh *mesh, const fh_plumb *plumb, fh_floor *floor) {
    const fh_surface surface = fh_surface_in_tree(mesh, *plumb);
    return fh_report_floor(mesh, &surface, floor);
}

fh_floor_kernels fh_kernels_of_tree(void) {
    return (fh_floor_kernels){find_height, find_ground, find_floor};
}

size_t fh_heights_in_tree(const fh_mesh *mesh, const fh_batch *batch) {
    size_t hits = 0;
    for (size_t i = 0; i < batch->count; i++) {
        const fh_vec3 point = fh_point_at(batch->points, batch->stride, i);
        const fh_surface surface = fh_surface_in_tree(mesh, plumb_from(mesh, point));
        hits += fh_report_in_batch(mesh, &surface, batch, i);
    }
    return hits;
}
