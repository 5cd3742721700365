/* The ground of one collider under its run: the points of a world's batch that lie over it. A tile
 * takes its run as a batch of its own, and any other collider one point at a time. */
#include "world/world_batch.h"

#include "world/tile.h"

/* A shorter run costs more as a batch than point by point. */
#define SHORTEST_TILE_BATCH 4u

/* ---- One point and one collider ---- */

/* A crack has two sides, and the point misses at least one. So a point is deferred if it misses two
 * colliders, or one at the very edge of its bounds, or in the end has both a miss and a hit. */
static FH_NOINLINE void note_miss(fh_world_chunk *chunk, const fh_collider_data *collider,
                                  size_t point) {
    const fh_world_vertical_ray ray = fh_world_chunk_ray(chunk, point);
    const fh_bounds bounds = fh_collider_bounds(collider);
    const float reach = fh_crack_reach(collider);
    const float outside = fh_distance_outside(collider, &ray, &bounds);
    if (outside > reach || bounds.min[fh_up_axis(ray.up)] - reach > ray.top ||
        fh_collider_is_capsule(collider)) {
        return;
    }
    const uint64_t bit = (uint64_t)1 << point % 64;
    if ((chunk->missed[point / 64] & bit) != 0 || outside >= -reach) {
        fh_defer_point(chunk, point);
    }
    chunk->missed[point / 64] |= bit;
}

/* Makes a height the point's best and returns true, if it beats the best so far. */
FH_INLINE bool offer_height(fh_world_chunk *chunk, uint32_t slot, size_t point, float height) {
    const float best = chunk->heights[point];
    if (FH_UNLIKELY(height <= best) &&
        (height < best ||
         !fh_collider_precedes(fh_collider_in_slot(chunk->world, slot),
                               fh_collider_in_slot(chunk->world, chunk->owners[point])))) {
        return false;
    }
    chunk->heights[point] = height;
    chunk->owners[point] = slot;
    return true;
}

static void ask_collider(fh_world_chunk *chunk, const fh_collider_data *collider, size_t point) {
    const fh_world_vertical_ray ray = fh_world_chunk_ray(chunk, point);
    const fh_bounds bounds = fh_collider_bounds(collider);
    if (bounds.max[fh_up_axis(ray.up)] + fh_crack_reach(collider) < chunk->heights[point]) {
        return;
    }
    fh_collider_ground_hit hit;
    hit.has_near_miss = false;
    const float *normal = hit.surface.normal;
    if (!fh_ray_touches_bounds(&ray, FH_NO_HEIGHT, &bounds) ||
        !fh_collider_ground(collider, &ray, &hit)) {
        note_miss(chunk, collider, point);
    } else if (offer_height(chunk, fh_slot_of_handle(collider->handle), point,
                            hit.surface.height)) {
        fh_write_surface(chunk, point, (fh_vec3){normal[0], normal[1], normal[2]},
                         hit.surface.material);
    }
    if (FH_UNLIKELY(hit.has_near_miss)) {
        fh_defer_point(chunk, point);
    }
}

/* ---- A tile's run ---- */

/* A run in its tile's space, and the answers there. */
typedef struct tile_run {
    double x[FH_WORLD_RUN_POINTS], z[FH_WORLD_RUN_POINTS];
    fh_vec3 rounded[FH_WORLD_RUN_POINTS];
    float heights[FH_WORLD_RUN_POINTS];
    fh_vec3 normals[FH_WORLD_RUN_POINTS];
    uint16_t materials[FH_WORLD_RUN_POINTS];
} tile_run;

/* Each rounded point starts above every local height that may round to its top in the world.
 * Returns whether floats hold every x and z exactly. */
static bool move_run_to_tile(const fh_world_chunk *chunk, const fh_collider_run *run,
                             tile_run *local) {
    const fh_tile_frame frame = fh_frame_of_tile(run->collider, chunk->world->up);
    const float offset = (float)frame.offset;
    const bool y_up = run->collider->mesh_up == FH_UP_Y;
    uint64_t lost_bits = 0;
    for (size_t i = 0; i < run->count; i++) {
        const fh_world_vertical_ray given = fh_world_chunk_ray(chunk, run->points[i]);
        const fh_vertical_ray ray = fh_ray_in_tile(&frame, &given);
        const double x = local->x[i] = ray.x;
        const double z = local->z[i] = ray.z;
        const float slack = (fabsf(ray.top) + fabsf(offset)) * (4.0f * FLT_EPSILON);
        const float top = (ray.top - offset) + (slack + FLT_MIN);
        local->rounded[i] =
            y_up ? (fh_vec3){(float)x, top, (float)z} : (fh_vec3){(float)x, (float)z, top};
        lost_bits |= fh_double_bits(x) | fh_double_bits(z);
    }
    for (size_t i = run->count; i % 8 != 0; i++) {
        local->x[i] = local->x[i - 1];
        local->z[i] = local->z[i - 1];
    }
    return (lost_bits & ((UINT64_C(1) << (DBL_MANT_DIG - FLT_MANT_DIG)) - 1)) == 0;
}

/* The tile's mesh answers in its own heights. A hit that is then above its point is asked again. */
static void ask_tile_in_a_batch(fh_world_chunk *chunk, const fh_collider_run *run, tile_run *local,
                                double offset, bool is_in_floats) {
    const fh_collider_data *tile = run->collider;
    const uint32_t slot = fh_slot_of_handle(tile->handle);
    fh_vec3 *normals = chunk->batch.normals;
    uint16_t *materials = chunk->batch.materials;
    const fh_point_batch batch = {local->rounded,
                                  run->count,
                                  sizeof(fh_vec3),
                                  local->heights,
                                  normals != NULL ? local->normals : NULL,
                                  materials != NULL ? local->materials : NULL,
                                  {is_in_floats ? NULL : local->x, is_in_floats ? NULL : local->z}};
    fh_mesh_heights_direct(tile->shape.mesh, &batch);
    const fh_vertical_ray raised = {.scale = 1.0, .offset = offset};
    for (size_t i = 0; i < batch.count; i++) {
        const size_t point = run->points[i];
        const float height = fh_world_height(&raised, local->heights[i]);
        if (FH_UNLIKELY(local->heights[i] == FH_NO_HEIGHT)) {
            note_miss(chunk, tile, point);
        } else if (FH_UNLIKELY(height > chunk->top[point])) {
            ask_collider(chunk, tile, point);
        } else if (offer_height(chunk, slot, point, height)) {
            if (normals != NULL) {
                normals[point] = fh_ground_normal_to_world(tile, local->normals[i]);
            }
            if (materials != NULL) {
                materials[point] = fh_collider_material(tile, local->materials[i]);
            }
        }
    }
}

static FH_NOINLINE void ask_tile(fh_world_chunk *chunk, const fh_collider_run *run) {
    const fh_collider_data *tile = run->collider;
    const double offset = fh_component(tile->transform.position, fh_up_axis(chunk->world->up));
    tile_run local;
    const bool is_in_floats = move_run_to_tile(chunk, run, &local);

    /* Only a grid's batch takes points between floats. And an offset can round two of a soup's
     * heights to one. The lower triangle index then wins, and the mesh's batch would not know. */
    const bool wants_surfaces = chunk->batch.normals != NULL || chunk->batch.materials != NULL;
    if (tile->is_grid || (is_in_floats && (offset == 0.0 || !wants_surfaces))) {
        ask_tile_in_a_batch(chunk, run, &local, offset, is_in_floats);
        return;
    }

    /* Asked one by one, scattered points would wait for one cache miss after another. A batch of
     * the rounded points reads the same memory, and overlaps its misses. */
    if (chunk->is_scattered) {
        fh_mesh_heights(tile->shape.mesh, local.rounded, run->count, 0, NULL, NULL, NULL);
    }
    for (size_t i = 0; i < run->count; i++) {
        const size_t point = run->points[i];
        const fh_vertical_ray ray = {local.x[i], local.z[i], 1.0, offset, chunk->top[point]};
        fh_ground_hit hit;
        if (FH_UNLIKELY(!(ray.top >= -FLT_MAX) ||
                        !fh_mesh_cast_down(tile->shape.mesh, &ray, &hit))) {
            note_miss(chunk, tile, point);
        } else if (offer_height(chunk, fh_slot_of_handle(tile->handle), point, hit.height) &&
                   wants_surfaces) {
            const fh_vec3 normal = {hit.normal[0], hit.normal[1], hit.normal[2]};
            fh_write_surface(chunk, point, fh_ground_normal_to_world(tile, normal),
                             fh_collider_material(tile, hit.material));
        }
    }
}

void FH_KERNEL(fh_answer_run)(fh_world_chunk *chunk, fh_collider_run *run) {
    if (run->count >= SHORTEST_TILE_BATCH && fh_is_tile(run->collider)) {
        ask_tile(chunk, run);
    } else {
        for (size_t i = 0; i < run->count; i++) {
            ask_collider(chunk, run->collider, run->points[i]);
        }
    }
    run->count = 0;
}
