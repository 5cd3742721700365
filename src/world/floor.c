/* Floors that a vertical ray finds: those of solids, and of meshes that are not upright. */
#include "world/floor.h"

/* Far more than the error of a distance along a ray, as a part of the heights that it spans. */
#define RAY_ERROR 0x1p-36

/* The ray starts above the whole mesh, wherever the point is, and passes over what is too high.
 * It has no scale, so the mesh compares exact distances and the highest surface wins. */
static bool floor_of_tilted_mesh(const fh_collider_data *placed, const fh_world_vertical_ray *drop,
                                 fh_ground_hit *floor) {
    const uint32_t up = fh_up_axis(drop->up);
    const double start = placed->bounds.max[up];
    const double error = RAY_ERROR * (start - (double)placed->bounds.min[up] +
                                      fh_magnitude(placed->transform.position));
    fh_ray ray = {.origin = fh_drop_at(drop, start),
                  .direction = fh_down(drop->up),
                  .length = 1.0,
                  .min_distance = fh_max(start - (double)fh_float_above(drop->top) - error, 0.0),
                  .max_distance = FLT_MAX};
    fh_dhit hit;
    while (fh_collider_cast_ray(placed, &ray, &hit)) {
        const float height = fh_narrow(fh_height_of(hit.point, drop->up));
        if (height <= drop->top) {
            fh_set_ground_hit(floor, fh_normal_lanes(hit.normal), fh_narrow_fraction(hit.u),
                              fh_narrow_fraction(hit.v), height, hit.triangle, hit.material);
            return true;
        }
        ray.min_distance = hit.distance * (1.0 + 4.0 * DBL_EPSILON) + (double)FLT_MIN;
    }
    return false;
}

static bool floor_of_solid(const fh_collider_data *placed, const fh_world_vertical_ray *drop,
                           fh_placed_floor *found) {
    const double start = fh_height_of(placed->transform.position, drop->up);
    const fh_dvec down = fh_down(drop->up);
    fh_ray_interval span;
    if (!fh_placed_span(placed, fh_drop_at(drop, start), down, &span) ||
        fh_narrow(start - span.exit) > drop->top) {
        return false;
    }
    const float height = fh_narrow(start - span.enter);
    found->inside = height > drop->top;
    fh_set_ground_hit(&found->floor, fh_normal_lanes(found->inside ? fh_negate(down) : span.normal),
                      0.0f, 0.0f, found->inside ? drop->top : height, FH_NO_TRIANGLE,
                      placed->material);
    return true;
}

bool fh_floor_by_ray(const fh_collider_data *placed, const fh_world_vertical_ray *drop,
                     fh_placed_floor *found) {
    return placed->kind == FH_COLLIDER_MESH ? floor_of_tilted_mesh(placed, drop, &found->floor)
                                            : floor_of_solid(placed, drop, found);
}
