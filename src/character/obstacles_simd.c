/* Filling the obstacle cache from the world, and culling it in floats, eight triangles at a time.
 *
 * The cull is by separating planes. A capsule cannot touch a triangle before it reaches a plane
 * that has all three corners behind it. That holds for a plane of any direction, so the two that
 * are tried may be rough: the triangle's normal, and the way to its nearest edge. */
#include "base/simd.h"
#include "character/controller.h"

/* Within this many radii of the origin, no product of four lengths overflows. */
#define PACKET_RANGE 0x1p15f
/* Covers the rounding of the inputs, of a length and of a dot product, with some to spare. */
#define PACKET_ROUNDING (16.0f * FLT_EPSILON)
/* An error bound that is wider than the range, so that the triangle is never culled. */
#define NEVER_CULLED (8.0f * PACKET_RANGE)
/* Keeps a division finite. */
#define LEAST_DIVISOR 1e-20f

/* ---- Filling --------------------------------------------------------------------------------- */

/* Loads eight triangles, by corner and axis, whose quads are in world space already. A triangle has
 * corners 0 and 2 of its quad, and either 1 or 3. */
FH_INLINE void load_untransformed(const fh_quad_list *list, uint32_t first, fh_f8 corners[3][3]) {
    const uint16_t *entries = &list->triangles[first];
    const fh_f8 numbers = fh_f8_load_shorts(entries, entries + 4);
    for (uint32_t axis = 0; axis < 3; axis++) {
        fh_f8 rows[4];
        for (uint32_t i = 0; i < 4; i++) {
            rows[i] =
                fh_f8_load_halves(list->quads[entries[i] % FH_SECOND_TRIANGLE].corners[axis],
                                  list->quads[entries[i + 4] % FH_SECOND_TRIANGLE].corners[axis]);
        }
        fh_f8_transpose(rows);
        corners[0][axis] = rows[0];
        corners[1][axis] =
            fh_f8_if_less(numbers, fh_f8_splat(FH_SECOND_TRIANGLE), rows[1], rows[3]);
        corners[2][axis] = rows[2];
    }
}

/* The same for any quads. They are transformed in doubles, so that a corner is rounded once. */
FH_INLINE void load_transformed(const fh_obstacle_cache *cache, fh_timeline *timeline,
                                uint32_t first, fh_f8 corners[3][3]) {
    const fh_quad_list *list = &cache->list;
    float rounded[3][3][FH_PACKET_SIZE] = {0};
    for (uint32_t lane = 0; lane < FH_PACKET_SIZE && first + lane < list->triangle_count; lane++) {
        const fh_dtriangle exact =
            fh_cached_obstacle(cache, timeline, list->triangles[first + lane]).face.corners;
        const fh_dvec points[3] = {exact.a, exact.b, exact.c};
        for (uint32_t corner = 0; corner < 3; corner++) {
            rounded[corner][0][lane] = (float)points[corner].x;
            rounded[corner][1][lane] = (float)points[corner].y;
            rounded[corner][2][lane] = (float)points[corner].z;
        }
    }
    for (uint32_t corner = 0; corner < 3; corner++) {
        for (uint32_t axis = 0; axis < 3; axis++) {
            corners[corner][axis] = fh_f8_load(rounded[corner][axis]);
        }
    }
}

/* Copies the list's triangles into the packets. One with a corner out of range, such as the
 * sentinel of a convex collider, is never culled. */
static void fill_packets(fh_obstacle_cache *cache, fh_timeline *timeline) {
    fh_quad_list *list = &cache->list;
    const float origin[3] = {cache->origin.x, cache->origin.y, cache->origin.z};
    const fh_f8 range = fh_f8_splat(PACKET_RANGE);
    const fh_f8 per_radius = fh_f8_splat(cache->per_radius);

    /* What a corner near the origin loses by being a float, or by being flushed to zero. */
    const double remoteness = (double)fabsf(origin[0]) + fabsf(origin[1]) + fabsf(origin[2]);
    const fh_f8 origin_error = fh_f8_splat((float)fh_min(
        (remoteness * FLT_EPSILON + 8.0 * FLT_MIN) * cache->per_radius, NEVER_CULLED));

    /* The spare lanes of the last packet take the first quad. */
    FH_ASSERT(list->triangle_count <= FH_MAX_OBSTACLES);
    memset(&list->triangles[list->triangle_count], 0, FH_PACKET_SIZE * sizeof *list->triangles);
    for (uint32_t first = 0; first < list->triangle_count; first += FH_PACKET_SIZE) {
        fh_f8 corners[3][3];
        if (cache->any_transformed) {
            load_transformed(cache, timeline, first, corners);
        } else {
            load_untransformed(list, first, corners);
        }
        fh_obstacle_packet *packet = &cache->packets[first / FH_PACKET_SIZE];
        fh_f8 size = fh_f8_splat(0.0f);
        for (uint32_t axis = 0; axis < 3; axis++) {
            for (uint32_t corner = 0; corner < 3; corner++) {
                const fh_f8 local = fh_f8_mul(
                    fh_f8_sub(corners[corner][axis], fh_f8_splat(origin[axis])), per_radius);
                fh_f8_store(packet->corners[corner][axis],
                            fh_f8_min(fh_f8_max(local, fh_f8_splat(-PACKET_RANGE)), range));
                size = fh_f8_max(size, fh_f8_abs(local));
            }
        }
        const fh_f8 error = fh_f8_mul_add(size, fh_f8_splat(PACKET_ROUNDING), origin_error);
        fh_f8_store(packet->error_bound,
                    fh_f8_if_less(size, range, error, fh_f8_splat(NEVER_CULLED)));
    }
}

typedef struct cache_filling {
    const fh_step_config *config;
    fh_bounds bounds;
    fh_cache_scan *scan;
    void *question;
} cache_filling;

/* A full list is scanned before it is emptied, so no obstacle is ever missed. */
static void scan_full_cache(void *context) {
    const cache_filling *filling = context;
    fill_packets(filling->config->cache, filling->config->timeline);
    filling->scan(filling->config, filling->question);
    filling->config->cache->status = FH_CACHE_OVERFLOWED;
}

/* Takes a capsule that may be another character as one of the neighbours, or drops it for being too
 * far among them. False for any other: one that is no body and has not its middle inside the
 * character. There may be hundreds, so this looks only at the bounds. */
static bool offer_neighbour(const fh_step_config *config, const fh_collider_data *collider,
                            const fh_bounds *bounds) {
    fh_neighbours *neighbours = &config->cache->neighbours;
    const fh_aabb box = fh_bounds_to_aabb(*bounds);
    const fh_dvec offset =
        fh_sub(fh_scale(fh_add(fh_widen(box.min), fh_widen(box.max)), 0.5), neighbours->middle);
    const double squared = fh_dot(offset, offset);
    const double radius = config->def->radius;
    if (!collider->is_body && (config->def->body == 0 || squared > radius * radius)) {
        return false;
    }
    const double vertical = fh_vertical(config, offset);
    const double same =
        config->tolerance + 4.0 * (double)FLT_EPSILON * fh_magnitude(neighbours->middle);
    if (squared - vertical * vertical <= same * same &&
        fabs(vertical) < 0.5 * (double)config->def->height) {
        const fh_collider_data *own = fh_lookup_collider(config->world, config->def->body);
        neighbours->on_same_spot++;
        neighbours->earlier_on_same_spot += own != NULL && fh_collider_precedes(collider, own);
    }

    uint32_t index = neighbours->count;
    neighbours->count += neighbours->count < FH_MAX_NEIGHBOURS;
    for (; index > 0; index--) {
        const fh_collider_data *other = neighbours->colliders[index - 1];
        const double other_squared = neighbours->squared_distances[index - 1];
        if (other_squared < squared ||
            (other_squared == squared && fh_collider_precedes(other, collider))) {
            break;
        }
        if (index < FH_MAX_NEIGHBOURS) {
            neighbours->colliders[index] = other;
            neighbours->squared_distances[index] = other_squared;
        }
    }
    if (index < FH_MAX_NEIGHBOURS) {
        neighbours->colliders[index] = collider;
        neighbours->squared_distances[index] = squared;
    }
    return true;
}

static bool cache_collider(void *context, const fh_collider_data *collider) {
    const cache_filling *filling = context;
    const fh_step_config *config = filling->config;
    fh_obstacle_cache *cache = config->cache;
    if (!fh_is_obstacle(config, collider)) {
        return true;
    }
    /* The broad phase may or may not hold a body where it was before its last kept move, so that
     * is ruled out here, or the answer would depend on the broad phase's past. */
    const fh_collider_data *posed = fh_posed(config->timeline, collider);
    if (!fh_collider_touches_bounds(posed, &filling->bounds) ||
        (posed != collider && !fh_travel_touches(config->timeline, collider, &filling->bounds))) {
        return true;
    }
    if (fh_collider_is_capsule(collider)) {
        cache->saw_capsule = true;
        if (offer_neighbour(config, collider, &posed->bounds)) {
            return true;
        }
    }
    cache->any_transformed |= !fh_collider_is_convex(posed) && !posed->is_identity;
    fh_collider_gather(posed, &filling->bounds, collider, &cache->list);
    return true;
}

void FH_KERNEL(fh_fill_cache)(const fh_step_config *config, fh_cache_scan *scan, void *question) {
    fh_obstacle_cache *cache = config->cache;
    cache_filling filling = {config, fh_bounds_around(cache->bounds.min, cache->bounds.max, 0.0),
                             scan, question};
    cache->origin = fh_narrow3(fh_scale(fh_add(cache->bounds.min, cache->bounds.max), 0.5));
    cache->list.quad_count = cache->list.triangle_count = 0;
    cache->list.drain = scan_full_cache;
    cache->list.context = &filling;
    cache->any_transformed = false;
    cache->neighbours.count = cache->neighbours.on_same_spot = 0;
    cache->neighbours.earlier_on_same_spot = 0;
    cache->status = FH_CACHE_COMPLETE;
    if (cache->only != NULL) {
        cache_collider(&filling, cache->only);
    } else {
        fh_world_search_proxies(config->world, &filling.bounds, &config->def->filter,
                                cache_collider, &filling);
    }
    for (uint32_t i = 0; i < cache->neighbours.count; i++) {
        const fh_collider_data *neighbour = cache->neighbours.colliders[i];
        fh_collider_gather(neighbour, &filling.bounds, neighbour, &cache->list);
    }
    cache->list.context = NULL;
    fill_packets(cache, config->timeline);
}

/* ---- Culling --------------------------------------------------------------------------------- */

/* A capsule and its displacement, in the packets' units and in every lane. */
typedef struct swept_capsule_lanes {
    fh_f8x3 start, up, displacement;
    fh_f8 axis_length;
    fh_f8 radius; /* widened by the rounding of all these */
} swept_capsule_lanes;

/* Eight triangles, measured from the capsule's lower end. */
typedef struct relative_packet {
    fh_f8x3 a, b, c;
    fh_f8x3 axis, displacement;
    fh_f8 radius; /* widened by each triangle's error bound too */
} relative_packet;

/* A plane with a triangle behind it. */
typedef struct separating_plane {
    fh_f8 distance; /* from the capsule */
    fh_f8 closing;  /* how much of that the displacement takes */
} separating_plane;

FH_INLINE fh_f8x3 splat_rounded(fh_dvec v) {
    return (fh_f8x3){fh_f8_splat((float)v.x), fh_f8_splat((float)v.y), fh_f8_splat((float)v.z)};
}

FH_INLINE fh_f8x3 corner_from(const fh_obstacle_packet *packet, uint32_t corner, fh_f8x3 start) {
    const float(*axes)[FH_PACKET_SIZE] = packet->corners[corner];
    return fh_f8x3_sub((fh_f8x3){fh_f8_load(axes[0]), fh_f8_load(axes[1]), fh_f8_load(axes[2])},
                       start);
}

FH_INLINE fh_f8 clamp_from_zero(fh_f8 value, fh_f8 most) {
    return fh_f8_min(fh_f8_max(value, fh_f8_splat(0.0f)), most);
}

FH_INLINE fh_f8 divide_safely(fh_f8 a, fh_f8 b) {
    return fh_f8_div(a, fh_f8_max(b, fh_f8_splat(LEAST_DIVISOR)));
}

FH_INLINE fh_f8 lowest_corner_along(const relative_packet *packet, fh_f8x3 direction) {
    return fh_f8_min(
        fh_f8_min(fh_f8x3_dot(packet->a, direction), fh_f8x3_dot(packet->b, direction)),
        fh_f8x3_dot(packet->c, direction));
}

/* From a point to the nearest point of an edge. The division does not wait for the point. */
FH_INLINE fh_f8x3 point_to_edge(fh_f8x3 point, fh_f8x3 from, fh_f8x3 to) {
    const fh_f8 one = fh_f8_splat(1.0f);
    const fh_f8x3 back = fh_f8x3_sub(from, to);
    const fh_f8x3 start = fh_f8x3_sub(from, point);
    const fh_f8 parameter =
        fh_f8_mul(fh_f8x3_dot(start, back), divide_safely(one, fh_f8x3_dot(back, back)));
    return fh_f8x3_sub(start, fh_f8x3_scale(back, clamp_from_zero(parameter, one)));
}

FH_INLINE fh_f8x3 shorter_in_each_lane(fh_f8x3 a, fh_f8x3 b) {
    const fh_f8 of_a = fh_f8x3_dot(a, a);
    const fh_f8 of_b = fh_f8x3_dot(b, b);
    return (fh_f8x3){fh_f8_if_less(of_a, of_b, a.x, b.x), fh_f8_if_less(of_a, of_b, a.y, b.y),
                     fh_f8_if_less(of_a, of_b, a.z, b.z)};
}

/* From the point of the capsule's axis that is as high as the triangle's lowest corner. */
FH_INLINE fh_f8x3 toward_nearest_edge(const relative_packet *packet,
                                      const swept_capsule_lanes *capsule) {
    const fh_f8 height = lowest_corner_along(packet, capsule->up);
    const fh_f8x3 point = fh_f8x3_scale(capsule->up, clamp_from_zero(height, capsule->axis_length));
    return shorter_in_each_lane(shorter_in_each_lane(point_to_edge(point, packet->a, packet->b),
                                                     point_to_edge(point, packet->b, packet->c)),
                                point_to_edge(point, packet->c, packet->a));
}

FH_INLINE fh_f8x3 toward_face(const relative_packet *packet) {
    const fh_f8x3 area =
        fh_f8x3_cross(fh_f8x3_sub(packet->b, packet->a), fh_f8x3_sub(packet->c, packet->a));
    return fh_f8x3_scale(area, fh_f8_if_less(fh_f8x3_dot(area, packet->a), fh_f8_splat(0.0f),
                                             fh_f8_splat(-1.0f), fh_f8_splat(1.0f)));
}

/* The plane across a direction that has the triangle just behind it. Both of its lengths are
 * multiplied by the direction's, which need not be unit. */
FH_INLINE separating_plane plane_across(const relative_packet *packet, fh_f8x3 direction) {
    const fh_f8 zero = fh_f8_splat(0.0f);
    const fh_f8 length =
        fh_f8_sqrt(fh_f8_add(fh_f8x3_dot(direction, direction), fh_f8_splat(LEAST_DIVISOR)));
    const fh_f8 front = fh_f8_mul_add(packet->radius, length,
                                      fh_f8_max(fh_f8x3_dot(packet->axis, direction), zero));
    return (separating_plane){
        fh_f8_max(fh_f8_sub(lowest_corner_along(packet, direction), front), zero),
        fh_f8_max(fh_f8x3_dot(packet->displacement, direction), zero)};
}

/* Returns a mask of the triangles whose two planes are both reached, and sets when they are. */
FH_INLINE uint32_t cull_by_planes(const fh_obstacle_packet *stored,
                                  const swept_capsule_lanes *capsule, float *earliest) {
    const relative_packet packet = {corner_from(stored, 0, capsule->start),
                                    corner_from(stored, 1, capsule->start),
                                    corner_from(stored, 2, capsule->start),
                                    fh_f8x3_scale(capsule->up, capsule->axis_length),
                                    capsule->displacement,
                                    fh_f8_add(fh_f8_load(stored->error_bound), capsule->radius)};
    const separating_plane edge = plane_across(&packet, toward_nearest_edge(&packet, capsule));
    const separating_plane face = plane_across(&packet, toward_face(&packet));
    fh_f8_store(earliest, fh_f8_max(divide_safely(edge.distance, edge.closing),
                                    divide_safely(face.distance, face.closing)));
    return fh_f8_less_equal(edge.distance, edge.closing) &
           fh_f8_less_equal(face.distance, face.closing);
}

/* Along one axis of the world, how far each triangle's bounds are from those of the capsule's axis
 * over its whole move. */
FH_INLINE fh_f8 bounds_distance_on_axis(const fh_obstacle_packet *packet, uint32_t axis,
                                        fh_f8 start, fh_f8 length, fh_f8 displacement) {
    const fh_f8 zero = fh_f8_splat(0.0f);
    const fh_f8 low =
        fh_f8_add(start, fh_f8_add(fh_f8_min(length, zero), fh_f8_min(displacement, zero)));
    const fh_f8 high =
        fh_f8_add(start, fh_f8_add(fh_f8_max(length, zero), fh_f8_max(displacement, zero)));
    const fh_f8 a = fh_f8_load(packet->corners[0][axis]);
    const fh_f8 b = fh_f8_load(packet->corners[1][axis]);
    const fh_f8 c = fh_f8_load(packet->corners[2][axis]);
    const fh_f8 above = fh_f8_sub(fh_f8_min(fh_f8_min(a, b), c), high);
    const fh_f8 below = fh_f8_sub(low, fh_f8_max(fh_f8_max(a, b), c));
    return fh_f8_max(fh_f8_max(above, below), zero);
}

/* Neighbours in the list are neighbours in space, so a small capsule misses most packets whole. */
FH_INLINE uint32_t cull_by_bounds(const fh_obstacle_packet *packet,
                                  const swept_capsule_lanes *capsule) {
    const fh_f8x3 start = capsule->start;
    const fh_f8x3 axis = fh_f8x3_scale(capsule->up, capsule->axis_length);
    const fh_f8x3 move = capsule->displacement;
    const fh_f8x3 apart = {bounds_distance_on_axis(packet, 0, start.x, axis.x, move.x),
                           bounds_distance_on_axis(packet, 1, start.y, axis.y, move.y),
                           bounds_distance_on_axis(packet, 2, start.z, axis.z, move.z)};
    const fh_f8 radius = fh_f8_add(fh_f8_load(packet->error_bound), capsule->radius);
    return fh_f8_less_equal(fh_f8x3_dot(apart, apart), fh_f8_mul(radius, radius));
}

uint32_t FH_KERNEL(fh_cull_cache)(const fh_obstacle_cache *cache, const fh_dcapsule *capsule,
                                  const fh_dvec *displacement, const fh_dvec *up,
                                  fh_obstacle_candidate candidates[FH_MAX_OBSTACLES]) {
    const uint16_t *entries = cache->list.triangles;
    const uint32_t count = cache->list.triangle_count;
    FH_ASSERT(count <= FH_MAX_OBSTACLES);

    /* Put the sweep into the packets' units. Out of their range, nothing can be culled. */
    const double per_radius = cache->per_radius;
    const fh_dvec start = fh_scale(fh_sub(capsule->a, fh_widen(cache->origin)), per_radius);
    const fh_dvec move = fh_scale(*displacement, per_radius);
    const double axis_length = fh_dot(fh_sub(capsule->b, capsule->a), *up) * per_radius;
    const double size = fh_magnitude(start) + fh_magnitude(move) + axis_length + 1.0;
    if (size > (double)PACKET_RANGE) {
        for (uint32_t i = 0; i < count; i++) {
            candidates[i] = (fh_obstacle_candidate){0.0f, entries[i]};
        }
        return count;
    }
    const double radius = capsule->radius * per_radius + (double)PACKET_ROUNDING * size;
    const swept_capsule_lanes swept = {splat_rounded(start), splat_rounded(*up),
                                       splat_rounded(move), fh_f8_splat((float)axis_length),
                                       fh_f8_splat((float)radius)};

    uint32_t found = 0;
    for (uint32_t first = 0; first < count; first += FH_PACKET_SIZE) {
        const fh_obstacle_packet *packet = &cache->packets[first / FH_PACKET_SIZE];
        const uint32_t used = count - first < FH_PACKET_SIZE ? (1u << (count - first)) - 1 : 0xffu;
        uint32_t mask = used & cull_by_bounds(packet, &swept);
        if (mask == 0) {
            continue;
        }
        float earliest[FH_PACKET_SIZE];
        for (mask &= cull_by_planes(packet, &swept, earliest); mask != 0; mask &= mask - 1) {
            const uint32_t lane = fh_lowest_bit(mask);
            candidates[found++] = (fh_obstacle_candidate){earliest[lane], entries[first + lane]};
        }
    }
    return found;
}
