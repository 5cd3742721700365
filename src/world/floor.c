#include "world/floor.h"

/* Far more than the error of a distance along a ray, as a part of the heights that it spans. */
#define RAY_ERROR 0x1p-36

static double height_of(fh_dvec point, fh_up up) {
    return up == FH_UP_Z ? point.z : point.y;
}

/* The mesh's own index answers, since the line is vertical in its frame too. */
static bool floor_of_upright_mesh(const fh_placed *placed, const fh_drop *drop, fh_floor *floor) {
    const fh_frame *frame = &placed->frame;
    const double offset = height_of(frame->position, drop->up);
    const fh_dvec local = fh_point_to_local(frame, fh_drop_at(drop, offset));
    const fh_plumb plumb = {local.x, placed->mesh_up == FH_UP_Z ? local.y : local.z, frame->scale,
                            offset, drop->top};
    if (!fh_mesh_floor(placed->shape.mesh, &plumb, floor)) {
        return false;
    }
    floor->normal = fh_direction_to_world(frame, floor->normal);
    floor->material = fh_placed_material(placed, floor->material);
    return true;
}

/* The ray starts above the whole mesh, wherever the point is, and passes over what is too high. */
static bool floor_of_tilted_mesh(const fh_placed *placed, const fh_drop *drop, fh_floor *floor) {
    const uint32_t up = fh_up_axis(drop->up);
    const double start = placed->bounds.max[up];
    const double error =
        RAY_ERROR * (start - (double)placed->bounds.min[up] + fh_magnitude(placed->frame.position));
    fh_ray ray = {.origin = fh_drop_at(drop, start),
                  .direction = fh_down(drop->up),
                  .length = 1.0,
                  .min_distance = fh_max(start - (double)fh_float_above(drop->top) - error, 0.0),
                  .max_distance = FLT_MAX};
    fh_dhit hit;
    while (fh_placed_cast_ray(placed, &ray, &hit)) {
        const float height = fh_narrow(height_of(hit.point, drop->up));
        if (height <= drop->top) {
            *floor = (fh_floor){hit.normal, hit.u, hit.v, height, hit.triangle, hit.material};
            return true;
        }
        ray.min_distance = hit.distance * (1.0 + 4.0 * DBL_EPSILON) + DBL_MIN;
    }
    return false;
}

static bool floor_of_solid(const fh_placed *placed, const fh_drop *drop, fh_placed_floor *found) {
    const double start = height_of(placed->frame.position, drop->up);
    const fh_dvec down = fh_down(drop->up);
    fh_span span;
    if (!fh_placed_span(placed, fh_drop_at(drop, start), down, &span) ||
        fh_narrow(start - span.exit) > drop->top) {
        return false;
    }
    const float height = fh_narrow(start - span.enter);
    found->inside = height > drop->top;
    found->floor = (fh_floor){.normal = found->inside ? fh_negate(down) : span.normal,
                              .height = found->inside ? drop->top : height,
                              .triangle = FH_NO_TRIANGLE,
                              .material = placed->material};
    return true;
}

bool fh_placed_floor_under(const fh_placed *placed, const fh_drop *drop, fh_placed_floor *found) {
    if (placed->kind != FH_SHAPE_MESH) {
        return floor_of_solid(placed, drop, found);
    }
    found->inside = false;
    return placed->upright ? floor_of_upright_mesh(placed, drop, &found->floor)
                           : floor_of_tilted_mesh(placed, drop, &found->floor);
}
