/* A tile is an up-aligned mesh collider at its mesh's own size, such as a piece of terrain. Most
 * ground queries end on one, so they have a short way into its space. */
#ifndef FH_WORLD_TILE_H
#define FH_WORLD_TILE_H

#include "world/collider.h"

FH_INLINE bool fh_is_tile(const fh_collider_data *collider) {
    return collider->kind == FH_COLLIDER_MESH && collider->is_up_aligned &&
           collider->transform.scale == 1.0 && !collider->transform.is_stretched;
}

/* A tile's transform as seen from above. Each pair is an x and a z in the world. */
typedef struct fh_tile_frame {
    double origin[2], x_axis[2], z_axis[2];
    double offset; /* of its heights */
} fh_tile_frame;

FH_INLINE fh_tile_frame fh_frame_of_tile(const fh_collider_data *tile, fh_up up) {
    FH_ASSERT(fh_is_tile(tile));
    const fh_dvec *position = &tile->transform.position;
    const fh_dvec *x_axis = &tile->transform.axes[0];
    const fh_dvec *z_axis = &tile->transform.axes[fh_side_axis(tile->mesh_up)];
    return up == FH_UP_Z ? (fh_tile_frame){{position->x, position->y},
                                           {x_axis->x, x_axis->y},
                                           {z_axis->x, z_axis->y},
                                           position->z}
                         : (fh_tile_frame){{position->x, position->z},
                                           {x_axis->x, x_axis->z},
                                           {z_axis->x, z_axis->z},
                                           position->y};
}

/* This rounds as fh_point_to_local does, whose other terms are all 0 or 1 here. */
FH_INLINE fh_vertical_ray fh_ray_in_tile(const fh_tile_frame *frame,
                                         const fh_world_vertical_ray *ray) {
    const double x = (double)ray->x - frame->origin[0];
    const double z = (double)ray->z - frame->origin[1];
    return (fh_vertical_ray){frame->x_axis[0] * x + frame->x_axis[1] * z,
                             frame->z_axis[0] * x + frame->z_axis[1] * z, 1.0, frame->offset,
                             ray->top};
}

#endif
