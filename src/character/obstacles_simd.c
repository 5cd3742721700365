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

/* Loads eight triangles, by corner and axis, each in its own mesh's space. A triangle has corners 0
 * and 2 of its quad, and either 1 or 3. */
FH_INLINE void load_local_corners(const fh_quad_list *list, uint32_t first, fh_f8 corners[3][3]) {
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

/* fh_point_to_world for four points, with its very arithmetic. */
FH_INLINE fh_d4x3 points_to_world(const fh_transform *transform, fh_d4x3 local) {
    if (FH_UNLIKELY(transform->is_stretched)) {
        const fh_d4x3 by = fh_d4x3_splat(fh_widen(transform->stretch));
        local =
            (fh_d4x3){fh_d4_mul(local.x, by.x), fh_d4_mul(local.y, by.y), fh_d4_mul(local.z, by.z)};
    }
    const fh_dvec *axes = transform->axes;
    const fh_d4x3 turned = fh_d4x3_add(fh_d4x3_add(fh_d4x3_scale(fh_d4x3_splat(axes[0]), local.x),
                                                   fh_d4x3_scale(fh_d4x3_splat(axes[1]), local.y)),
                                       fh_d4x3_scale(fh_d4x3_splat(axes[2]), local.z));
    return fh_d4x3_add(fh_d4x3_splat(transform->position),
                       fh_d4x3_scale(turned, fh_d4_splat(transform->scale)));
}

FH_INLINE fh_d4x3 widen_points(const fh_f8 points[3], uint32_t half) {
    return (fh_d4x3){fh_d4_widen(points[0], half), fh_d4_widen(points[1], half),
                     fh_d4_widen(points[2], half)};
}

/* Takes the lanes from begin up to end into world space. That is done in doubles, so that a corner
 * is rounded once. The other lanes sit it out as zeros, since they might overflow. */
FH_INLINE void transform_lanes(const fh_transform *transform, uint32_t begin, uint32_t end,
                               fh_f8 corners[3][3]) {
    static const float twice_the_middles[FH_PACKET_SIZE] = {1, 3, 5, 7, 9, 11, 13, 15};
    const fh_f8 off_centre =
        fh_f8_abs(fh_f8_sub(fh_f8_load(twice_the_middles), fh_f8_splat((float)(begin + end))));
    const fh_f8 width = fh_f8_splat((float)(end - begin));
    for (uint32_t corner = 0; corner < 3; corner++) {
        fh_f8 *points = corners[corner];
        fh_f8 local[3];
        for (uint32_t axis = 0; axis < 3; axis++) {
            local[axis] = fh_f8_if_less(off_centre, width, points[axis], fh_f8_splat(0.0f));
        }
        const fh_d4x3 low = points_to_world(transform, widen_points(local, 0));
        const fh_d4x3 high = points_to_world(transform, widen_points(local, 1));
        points[0] = fh_f8_if_less(off_centre, width, fh_f8_narrow(low.x, high.x), points[0]);
        points[1] = fh_f8_if_less(off_centre, width, fh_f8_narrow(low.y, high.y), points[1]);
        points[2] = fh_f8_if_less(off_centre, width, fh_f8_narrow(low.z, high.z), points[2]);
    }
}

FH_INLINE const fh_collider_data *owner_of_triangle(const fh_quad_list *list, uint32_t index) {
    return list->owners[list->triangles[index] % FH_SECOND_TRIANGLE];
}

/* Takes a packet into world space, one collider's run of triangles at a time. */
FH_INLINE void transform_corners(const fh_quad_list *list, fh_timeline *timeline, uint32_t first,
                                 fh_f8 corners[3][3]) {
    const uint32_t left = list->triangle_count - first;
    const uint32_t count = left < FH_PACKET_SIZE ? left : FH_PACKET_SIZE;
    for (uint32_t begin = 0, end = 0; begin < count; begin = end) {
        const fh_collider_data *owner = owner_of_triangle(list, first + begin);
        end = count;
        while (owner_of_triangle(list, first + end - 1) != owner) {
            end--;
        }
        if (!fh_collider_is_convex(owner)) {
            transform_lanes(&fh_posed(timeline, owner)->transform, begin, end, corners);
        }
    }
}

/* Puts the packets' origin in the middle of the cache's bounds. */
FH_INLINE void place_packets(fh_obstacle_cache *cache) {
    const fh_vec3 origin = fh_narrow3(fh_scale(fh_add(cache->bounds.min, cache->bounds.max), 0.5));
    const double remoteness = (double)fabsf(origin.x) + fabsf(origin.y) + fabsf(origin.z);
    cache->origin = origin;
    cache->origin_error =
        (float)fh_min((remoteness * FLT_EPSILON + 8.0 * FLT_MIN) * cache->per_radius, NEVER_CULLED);
}

/* Copies the list's triangles into the packets. One with a corner out of range, such as the
 * sentinel of a convex collider, is never culled. */
static void fill_packets(fh_obstacle_cache *cache, fh_timeline *timeline) {
    fh_quad_list *list = &cache->list;
    const float origin[3] = {cache->origin.x, cache->origin.y, cache->origin.z};
    const fh_f8 range = fh_f8_splat(PACKET_RANGE);
    const fh_f8 per_radius = fh_f8_splat(cache->per_radius);
    const fh_f8 origin_error = fh_f8_splat(cache->origin_error);

    /* The spare lanes of the last packet take the first quad. */
    FH_ASSERT(list->triangle_count <= FH_MAX_OBSTACLES);
    memset(&list->triangles[list->triangle_count], 0, FH_PACKET_SIZE * sizeof *list->triangles);
    for (uint32_t first = 0; first < list->triangle_count; first += FH_PACKET_SIZE) {
        fh_f8 corners[3][3];
        load_local_corners(list, first, corners);
        if (cache->any_transformed) {
            transform_corners(list, timeline, first, corners);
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
    const fh_collider_data *own_body; /* NULL until it is needed, or if there is none */
} cache_filling;

/* A full list is scanned before it is emptied, so no obstacle is ever missed. */
static void scan_full_cache(void *context) {
    const cache_filling *filling = context;
    fill_packets(filling->config->cache, filling->config->timeline);
    filling->scan(filling->config, filling->question);
    filling->config->cache->status = FH_CACHE_OVERFLOWED;
}

/* The broad phase may or may not hold a body where it was before its last kept move, so that is
 * ruled out here, or the answer would depend on the broad phase's past. */
FH_INLINE bool is_posed_in(const fh_step_config *config, const fh_collider_data *collider,
                           const fh_collider_data *posed, const fh_bounds *bounds) {
    return fh_collider_touches_bounds(posed, bounds) &&
           (posed == collider || fh_travel_touches(config->timeline, collider, bounds));
}

/* A tie goes to the latest, which the broad phase tends to give first, so that the rest of a pile
 * is dropped at once. */
FH_INLINE bool is_nearer_neighbour(const fh_neighbour *a, const fh_neighbour *b) {
    return a->squared_distance != b->squared_distance
               ? a->squared_distance < b->squared_distance
               : fh_collider_precedes(b->collider, a->collider);
}

FH_INLINE void keep_if_near(fh_neighbours *neighbours, fh_neighbour offered) {
    fh_neighbour *nearest = neighbours->nearest;
    if (neighbours->count < FH_MAX_NEIGHBOURS) {
        neighbours->count++;
    } else if (!is_nearer_neighbour(&offered, &nearest[FH_MAX_NEIGHBOURS - 1])) {
        return;
    }
    const uint32_t last = neighbours->count - 1;
    uint32_t index = 0;
    while (index < last && is_nearer_neighbour(&nearest[index], &offered)) {
        index++;
    }
    memmove(&nearest[index + 1], &nearest[index], (last - index) * sizeof *nearest);
    nearest[index] = offered;
}

FH_INLINE void offer_neighbour(cache_filling *filling, const fh_collider_data *collider,
                               double squared, double vertical) {
    const fh_step_config *config = filling->config;
    fh_neighbours *neighbours = &config->cache->neighbours;
    const double same =
        config->tolerance + 4.0 * (double)FLT_EPSILON * fh_magnitude(neighbours->middle);
    if (squared - vertical * vertical <= same * same &&
        fabs(vertical) < 0.5 * (double)config->def->height) {
        if (filling->own_body == NULL) {
            filling->own_body = fh_lookup_collider(config->world, config->def->body);
        }
        neighbours->on_same_spot++;
        neighbours->earlier_on_same_spot +=
            filling->own_body != NULL && fh_collider_precedes(collider, filling->own_body);
    }
    keep_if_near(neighbours, (fh_neighbour){collider, squared});
}

/* There may be hundreds of capsules, so this looks only at the bounds. */
FH_INLINE fh_dvec offset_from_middle(const fh_neighbours *neighbours,
                                     const fh_collider_data *posed) {
    const fh_aabb box = fh_bounds_to_aabb(posed->bounds);
    return fh_sub(fh_scale(fh_add(fh_widen(box.min), fh_widen(box.max)), 0.5), neighbours->middle);
}

/* A capsule may be another character if it is a body, or has its middle inside this one. */
FH_INLINE bool may_be_neighbour(const fh_step_config *config, const fh_collider_data *capsule,
                                fh_dvec offset) {
    const double radius = config->def->radius;
    return capsule->is_body ||
           (config->def->body != 0 && fh_dot(offset, offset) <= radius * radius);
}

/* Takes a capsule that may be another character as one of the neighbours, or drops it for being too
 * far among them. False for any other. */
FH_INLINE bool take_as_neighbour(cache_filling *filling, const fh_collider_data *collider,
                                 const fh_collider_data *posed) {
    const fh_step_config *config = filling->config;
    const fh_neighbours *neighbours = &config->cache->neighbours;
    const fh_dvec offset = offset_from_middle(neighbours, posed);
    if (!may_be_neighbour(config, collider, offset)) {
        return false;
    }
    if (!(neighbours->are_current && is_posed_in(config, collider, posed, &neighbours->searched)) &&
        is_posed_in(config, collider, posed, &filling->bounds)) {
        config->cache->saw_capsule = true;
        offer_neighbour(filling, collider, fh_dot(offset, offset), fh_vertical(config, offset));
    }
    return true;
}

static FH_NOINLINE bool cache_collider(void *context, const fh_collider_data *collider) {
    cache_filling *filling = context;
    const fh_step_config *config = filling->config;
    fh_obstacle_cache *cache = config->cache;
    if (!fh_is_obstacle(config, collider)) {
        return true;
    }
    const fh_collider_data *posed = fh_posed(config->timeline, collider);
    const bool is_capsule = fh_collider_is_capsule(collider);
    if ((is_capsule && take_as_neighbour(filling, collider, posed)) ||
        !is_posed_in(config, collider, posed, &filling->bounds)) {
        return true;
    }
    cache->saw_capsule |= is_capsule;
    cache->any_transformed |= !fh_collider_is_convex(posed) && !posed->is_identity;
    fh_collider_gather(posed, &filling->bounds, collider, &cache->list);
    return true;
}

/* The same once the bounds have grown. In a pile of characters nearly all have had their turn, and
 * for one that does not travel that is soon seen. */
static bool cache_further_collider(void *context, const fh_collider_data *collider) {
    const fh_step_config *config = ((const cache_filling *)context)->config;
    const fh_neighbours *neighbours = &config->cache->neighbours;
    return (fh_collider_is_capsule(collider) && !collider->has_moves &&
            fh_bounds_overlap(&collider->bounds, &neighbours->searched) &&
            may_be_neighbour(config, collider, offset_from_middle(neighbours, collider))) ||
           cache_collider(context, collider);
}

void FH_KERNEL(fh_fill_cache)(const fh_step_config *config, fh_cache_scan *scan, void *question) {
    fh_obstacle_cache *cache = config->cache;
    cache_filling filling = {config, fh_bounds_around(cache->bounds.min, cache->bounds.max, 0.0),
                             scan, question, NULL};
    place_packets(cache);
    cache->list.quad_count = cache->list.triangle_count = 0;
    cache->list.drain = scan_full_cache;
    cache->list.context = &filling;
    cache->any_transformed = false;
    fh_neighbours *neighbours = &cache->neighbours;
    if (!neighbours->are_current) {
        neighbours->count = neighbours->on_same_spot = neighbours->earlier_on_same_spot = 0;
    }
    cache->status = FH_CACHE_COMPLETE;
    if (cache->only != NULL) {
        cache_collider(&filling, cache->only);
    } else {
        fh_world_search_proxies(config->world, &filling.bounds, &config->def->filter,
                                neighbours->are_current ? cache_further_collider : cache_collider,
                                &filling);
    }
    for (uint32_t i = 0; i < neighbours->count; i++) {
        const fh_collider_data *neighbour = neighbours->nearest[i].collider;
        fh_collider_gather(neighbour, &filling.bounds, neighbour, &cache->list);
    }
    neighbours->are_current = cache->status == FH_CACHE_COMPLETE;
    neighbours->searched = filling.bounds;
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
