/* The kernels behind fh_world_ground and fh_world_heights. */
#ifndef FH_WORLD_GROUND_H
#define FH_WORLD_GROUND_H

#include "mesh/floor.h"
#include "world/world.h"

/* floor is NULL for a miss. */
FH_INLINE void fh_height_batch_set(const fh_batch *batch, size_t i, const fh_floor *floor) {
    if (batch->heights != NULL) {
        batch->heights[i] = floor != NULL ? floor->height : FH_NO_HEIGHT;
    }
    if (batch->normals != NULL) {
        batch->normals[i] = floor != NULL ? fh_narrow_unit(floor->normal) : (fh_vec3){0, 0, 0};
    }
    if (batch->materials != NULL) {
        batch->materials[i] = floor != NULL ? floor->material : 0;
    }
}

FH_DECLARE_KERNEL(bool, fh_find_ground, const fh_world *world, fh_vec3 point, float max_distance,
                  const fh_filter *filter, fh_hit *hit);
FH_DECLARE_KERNEL(size_t, fh_find_heights, const fh_world *world, const fh_filter *filter,
                  const fh_batch *batch);

#endif
