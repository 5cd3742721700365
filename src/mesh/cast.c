/* The queries that give one hit: rays, sweeps and the nearest point. */
#include "mesh/kernels.h"

bool fh_mesh_raycast(const fh_mesh *mesh, fh_vec3 origin, fh_vec3 direction, float max_distance,
                     fh_hit *hit) {
    fh_ray ray;
    fh_dhit found;
    if (mesh == NULL || !fh_make_ray(origin, direction, max_distance, &ray)) {
        return false;
    }
    ray.any = hit == NULL;
    return FH_DISPATCH(fh_mesh_cast_ray)(mesh, &ray, ray.any ? NULL : &found) &&
           fh_report_hit(&found, 0, hit);
}

static bool cast_capsule(const void *mesh, const fh_sweep *sweep, fh_dhit *hit) {
    return FH_DISPATCH(fh_mesh_cast_capsule)(mesh, sweep, hit);
}

static bool stop_at_first(void *context, const fh_face *face, const fh_closest *gap) {
    (void)context;
    (void)face;
    (void)gap;
    return false;
}

static bool touches(const void *mesh, const fh_dcapsule *capsule) {
    return !FH_DISPATCH(fh_mesh_visit_touched)(mesh, capsule, stop_at_first, NULL);
}

bool fh_mesh_sweep(const fh_mesh *mesh, fh_capsule capsule, fh_vec3 direction, float max_distance,
                   fh_hit *hit) {
    const fh_sweep_scene scene = {mesh, cast_capsule, touches};
    fh_sweep sweep;
    fh_dhit found;
    if (mesh == NULL || !fh_make_sweep(capsule, direction, max_distance, &sweep)) {
        return false;
    }
    sweep.any = hit == NULL;
    return fh_sweep_over_seams(&scene, &sweep, &found) && fh_report_hit(&found, 0, hit);
}

bool fh_mesh_closest(const fh_mesh *mesh, fh_vec3 point, float max_distance, fh_hit *hit) {
    fh_dhit found;
    return mesh != NULL && fh_is_finite3(point) && max_distance >= 0.0f &&
           FH_DISPATCH(fh_mesh_find_closest)(mesh, fh_widen(point), fh_rounding_limit(max_distance),
                                             &found) &&
           fh_report_hit(&found, 0, hit);
}
