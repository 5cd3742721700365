#include "world/ground.h"

bool fh_world_ground(const fh_world *world, fh_vec3 point, float max_distance,
                     const fh_filter *filter, fh_hit *hit) {
    return FH_DISPATCH(fh_find_ground)(world, point, max_distance, filter, hit);
}

// NOLINTBEGIN(readability-non-const-parameter): they are written through the batch
size_t fh_world_heights(const fh_world *world, const void *points, size_t count, size_t stride,
                        const fh_filter *filter, float *heights, fh_vec3 *normals,
                        uint16_t *materials) {
    // NOLINTEND(readability-non-const-parameter)
    const fh_batch batch = {points,  count,   stride == 0 ? sizeof(fh_vec3) : stride,
                            heights, normals, materials};
    if (world != NULL && points != NULL && batch.stride >= sizeof(fh_vec3)) {
        return FH_DISPATCH(fh_find_heights)(world, filter, &batch);
    }
    for (size_t i = 0; i < count; i++) {
        fh_height_batch_set(&batch, i, NULL);
    }
    return 0;
}
