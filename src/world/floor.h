/* The floor that one collider offers under a point. */
#ifndef FH_WORLD_FLOOR_H
#define FH_WORLD_FLOOR_H

#include "mesh/mesh_ground.h"
#include "world/collider.h"

/* A point that asks for its ground, split along the world's up. */
typedef struct fh_world_vertical_ray {
    float x, z; /* x and y with Z up */
    float top;
    fh_up up;
} fh_world_vertical_ray;

FH_INLINE fh_world_vertical_ray fh_drop_from(fh_vec3 point, fh_up up) {
    return up == FH_UP_Z ? (fh_world_vertical_ray){point.x, point.y, point.z, up}
                         : (fh_world_vertical_ray){point.x, point.z, point.y, up};
}

/* The point of the drop's vertical line at a height. */
FH_INLINE fh_dvec fh_drop_at(const fh_world_vertical_ray *drop, double height) {
    return drop->up == FH_UP_Z ? (fh_dvec){drop->x, drop->z, height}
                               : (fh_dvec){drop->x, height, drop->z};
}

FH_INLINE double fh_height_of(fh_dvec point, fh_up up) {
    return up == FH_UP_Z ? point.z : point.y;
}

FH_INLINE fh_dvec fh_down(fh_up up) {
    return up == FH_UP_Z ? (fh_dvec){0.0, 0.0, -1.0} : (fh_dvec){0.0, -1.0, 0.0};
}

typedef struct fh_placed_floor {
    fh_ground_hit floor; /* in the world's frame, with its material resolved */
    bool inside;         /* the point is within a solid, and is its own floor */
} fh_placed_floor;

/* For a solid, or a mesh that is not upright. */
bool fh_floor_by_ray(const fh_collider_data *placed, const fh_world_vertical_ray *drop,
                     fh_placed_floor *found);

/* The drop's line in the frame of an upright mesh, where it is vertical too. */
FH_INLINE fh_vertical_ray fh_plumb_through(const fh_collider_data *placed,
                                           const fh_world_vertical_ray *drop) {
    const fh_transform *transform = &placed->transform;
    const double offset = fh_height_of(transform->position, drop->up);
    const fh_dvec point = fh_drop_at(drop, offset);
    const fh_dvec local = placed->is_translated_only ? fh_sub(point, transform->position)
                                                     : fh_point_to_local(transform, point);
    return (fh_vertical_ray){local.x, placed->mesh_up == FH_UP_Z ? local.y : local.z,
                             transform->scale, offset, drop->top};
}

FH_INLINE void fh_floor_to_world(const fh_collider_data *placed, fh_ground_hit *floor) {
    if (!placed->is_translated_only) {
        const fh_dvec own = {floor->normal[0], floor->normal[1], floor->normal[2]};
        fh_f4_store(floor->normal, fh_normal_lanes(fh_direction_to_world(&placed->transform, own)));
    }
    floor->material = fh_collider_material(placed, floor->material);
}

/* The highest surface whose rounded height is at most the drop's top. Which surfaces lie on the
 * line, and at what heights, never depends on top, so asking again from a hit finds it again. */
FH_INLINE bool fh_placed_floor_under(const fh_collider_data *placed,
                                     const fh_world_vertical_ray *drop, fh_placed_floor *found) {
    found->inside = false;
    if (!placed->is_up_aligned) {
        return fh_floor_by_ray(placed, drop, found);
    }
    const fh_vertical_ray plumb = fh_plumb_through(placed, drop);
    if (!fh_mesh_cast_down(placed->shape.mesh, &plumb, &found->floor)) {
        return false;
    }
    fh_floor_to_world(placed, &found->floor);
    return true;
}

#endif
