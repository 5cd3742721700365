/* The three single height queries of one kind of mesh. The includer defines FH_FLOOR_KERNEL(query),
 * which names them, and two searches: search_quickly, which may give up, and search_fully.
 *
 * A query that gives up starts again in a function of its own, so that the quick one keeps nothing
 * in store for it. */
#include "mesh/floor_report.h"

static FH_NOINLINE bool height_fully(const fh_mesh *mesh, float x, float z, float *height) {
    const fh_surface surface = search_fully(mesh, fh_unplaced_plumb(x, z, FLT_MAX));
    return fh_report_height(&surface, height);
}

bool FH_FLOOR_KERNEL(height)(const fh_mesh *mesh, float x, float z, float *height) {
    const fh_plumb plumb = fh_unplaced_plumb(x, z, FLT_MAX);
    fh_surface surface;
    return search_quickly(mesh, &plumb, false, &surface) ? fh_report_height(&surface, height)
                                                         : height_fully(mesh, x, z, height);
}

static FH_NOINLINE bool ground_fully(const fh_mesh *mesh, float x, float z, float top,
                                     float max_distance, fh_hit *hit) {
    const fh_plumb plumb = fh_unplaced_plumb(x, z, top);
    const fh_surface surface = search_fully(mesh, plumb);
    return fh_report_ground(mesh, &plumb, &surface, max_distance, hit);
}

bool FH_FLOOR_KERNEL(ground)(const fh_mesh *mesh, fh_vec3 point, float max_distance, fh_hit *hit) {
    const float x = point.x;
    const float z = mesh->up_axis == 1 ? point.z : point.y;
    const float top = mesh->up_axis == 1 ? point.y : point.z;
    const fh_plumb plumb = fh_unplaced_plumb(x, z, top);
    fh_surface surface;
    return search_quickly(mesh, &plumb, false, &surface)
               ? fh_report_ground(mesh, &plumb, &surface, max_distance, hit)
               : ground_fully(mesh, x, z, top, max_distance, hit);
}

static FH_NOINLINE bool floor_fully(const fh_mesh *mesh, const fh_plumb *plumb, fh_floor *floor) {
    const fh_surface surface = search_fully(mesh, *plumb);
    return fh_report_floor(mesh, &surface, floor);
}

bool FH_FLOOR_KERNEL(floor)(const fh_mesh *mesh, const fh_plumb *plumb, fh_floor *floor) {
    fh_surface surface;
    return search_quickly(mesh, plumb, true, &surface) ? fh_report_floor(mesh, &surface, floor)
                                                       : floor_fully(mesh, plumb, floor);
}
