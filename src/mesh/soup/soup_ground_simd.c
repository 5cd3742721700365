/* The ground under one point of a soup: the kernels behind fh_mesh_height, fh_mesh_ground and
 * fh_mesh_cast_down. soup_ground.h has the float test and its terms. This file has that test's
 * error bound, its fallback to doubles, the search, and last the kernels.
 *
 * What a query costs is the length of its chain of dependent steps, and the branches that are
 * mispredicted. So the first packet of candidates is tested with no branch, and most queries end
 * there. The others go on in a loop that is kept out of line. */
#include "mesh/soup/soup_ground.h"

#include "mesh/mesh_crack.h"

/* The error bound, which is computed once, when the soup is built. */

/* For a point in a triangle's bounds, an edge function is off by at most 7 roundings of the bounds'
 * area, and the third, which follows from the others, by 28. Further out the error grows, but the
 * barycentrics grow faster, on any triangle that is wide enough for a point to be certainly inside.
 * MIN_EDGE_FUNCTION_ERROR is added to that, and is far larger than any denormal. */
#define EDGE_FUNCTION_ERROR (16.0f * FLT_EPSILON)
#define MIN_EDGE_FUNCTION_ERROR 0x1p-48f

/* Floats give a height only where a barycentric's error is at most this, which is where the
 * triangle's bounds are at most 32 times twice its area. */
#define MAX_BARYCENTRIC_ERROR (32.0f * EDGE_FUNCTION_ERROR)

/* The least barycentric is at most a third, so with this bound no point is certainly inside. */
#define BOUND_NEVER_INSIDE 0.5f

/* A bound of NaN leaves every point uncertain. */
#define BOUND_ALWAYS_UNCERTAIN_BITS 0x7fc00000u

/* If each corner's height is 0 or at least this, the float test's height involves no denormals. */
#define MIN_CORNER_HEIGHT 0x1p-60f

/* Rounds an error up to a power of two. That leaves the low bits to the other packed attributes,
 * which can only enlarge the bound. The bound also holds a crack's width, as a barycentric, so that
 * every near miss is uncertain. */
static uint32_t error_bound_bits(float error, float crack) {
    const uint32_t exponent_mask = 0x7f800000u;
    const uint32_t doubling = 0x00800000u;
    const float bound =
        crack +
        (error > MAX_BARYCENTRIC_ERROR && error < BOUND_NEVER_INSIDE ? BOUND_NEVER_INSIDE : error);
    return bound < 0.5f * FLT_MAX ? (fh_float_bits(bound) & exponent_mask) + doubling
                                  : BOUND_ALWAYS_UNCERTAIN_BITS;
}

/* The longer of each triangle's two outer edges, along one axis. */
FH_INLINE fh_f8 longer_outer_edges(const fh_outer_edges *edges) {
    const fh_f8 lengths = fh_f8_abs(edges->vectors);
    return fh_f8_max(lengths, fh_f8_swap(lengths));
}

/* No edge of a triangle is longer than this along one axis: an outer one, or the shared one. */
FH_INLINE fh_f8 longest_edges(const fh_outer_edges *edges) {
    return fh_f8_max(longer_outer_edges(edges),
                     fh_f8_abs(fh_f8_add(edges->vectors, fh_f8_swap(edges->vectors))));
}

void FH_KERNEL(fh_set_error_bounds)(fh_quad *quads, uint32_t count, uint32_t up_axis) {
    for (fh_quad *quad = quads; quad != quads + count; quad++) {
        /* Divide the edge functions' error by the very areas that the float test divides by. */
        const fh_outer_edges x = fh_outer_edges_of(quad, quad, 0);
        const fh_outer_edges z = fh_outer_edges_of(quad, quad, 3 - up_axis);
        const fh_f8 bounds_areas = fh_f8_mul(longer_outer_edges(&x), longer_outer_edges(&z));
        const fh_f8 edge_errors =
            fh_f8_add(fh_f8_mul(bounds_areas, fh_f8_splat(EDGE_FUNCTION_ERROR)),
                      fh_f8_splat(MIN_EDGE_FUNCTION_ERROR));
        float errors[8];
        const fh_f8 areas = fh_f8_abs(fh_packet_areas(&x, &z));
        fh_f8_store(errors, fh_f8_div(edge_errors, areas));

        const fh_bounds bounds = fh_quad_bounds(quad);
        const fh_f8 width = fh_f8_splat(fh_float_above(fh_crack_width_in(&bounds)));
        float cracks[8];
        fh_f8_store(
            cracks,
            fh_f8_div(fh_f8_mul(width, fh_f8_add(longest_edges(&x), longest_edges(&z))), areas));

        const fh_f4 heights = fh_f4_abs(fh_f4_load(quad->corners[up_axis]));
        const bool has_tiny_height = (fh_f4_less(heights, fh_f4_splat(MIN_CORNER_HEIGHT)) &
                                      fh_f4_less(fh_f4_splat(0.0f), heights)) != 0;
        for (uint32_t which = 0; which < 2; which++) {
            quad->infos[which].attributes |=
                has_tiny_height ? BOUND_ALWAYS_UNCERTAIN_BITS
                                : error_bound_bits(errors[2 * which + 1], cracks[2 * which + 1]);
        }
    }
}

/* The fallback, for a ray that is near an edge or on a thin triangle. */

static FH_NOINLINE void keep_higher_crack(const fh_mesh *mesh, const fh_vertical_ray *ray,
                                          fh_soup_hit *best) {
    double below = FLT_MAX;
    fh_ground_hit crack;
    if (fh_ground_of_crack(mesh, ray, &below, &crack) && crack.height > best->height) {
        const fh_soup *soup = &mesh->as.soup;
        const size_t slot = (size_t)soup->quad_of[crack.triangle] * FH_XZ_SLOT_SCALE;
        const fh_quad *quad = fh_quad_at_slot(soup, slot);
        const size_t which = quad->infos[1].triangle == crack.triangle;
        *best = (fh_soup_hit){crack.height, crack.u, crack.v, &quad->infos[which],
                              fh_normals_at_slot(soup, slot) + which};
    }
}

FH_NOINLINE void FH_KERNEL(fh_test_uncertain)(const fh_mesh *mesh, fh_slot_packet packet,
                                              uint32_t mask, fh_vertical_ray ray,
                                              fh_soup_hit *best) {
    /* A ray that is out of range, or NaN, may leave any triangle uncertain, and hits none. */
    if (!fh_vertical_ray_is_in_range(&ray)) {
        return;
    }
    const fh_soup *soup = &mesh->as.soup;
    float under_near_miss = FH_NO_HEIGHT;
    for (; mask != 0; mask &= mask - 1) {
        const uint32_t lane = fh_lowest_bit(mask);
        const uint32_t which = lane / 2 % 2;
        const size_t slot = lane < 4 ? packet.first : packet.second;
        const fh_quad *quad = fh_quad_at_slot(soup, slot);
        if (quad->infos[which].triangle == FH_NO_TRIANGLE) {
            continue;
        }
        const fh_face face = fh_quad_face(quad, which);
        fh_ground_hit exact;
        fh_near_miss miss;
        if (fh_ground_of_face(mesh, &ray, &face, &exact)) {
            const fh_soup_hit hit = {exact.height, exact.u, exact.v, &quad->infos[which],
                                     fh_normals_at_slot(soup, slot) + which};
            fh_keep_higher_soup_hit(&hit, best);
        } else if (fh_is_near_miss_of_ground(mesh, &ray, &face, &miss)) {
            under_near_miss = glm_max(under_near_miss, fh_height_under_near_miss(&ray, &miss));
        }
    }
    if (under_near_miss > best->height) {
        keep_higher_crack(mesh, &ray, best);
    }
}

/* The search. */

/* A search that its first packet did not finish. */
typedef struct soup_search {
    fh_xz_candidates rest;
    fh_soup_hit best;
} soup_search;

FH_INLINE void finish_soup_search(const fh_mesh *mesh, const fh_vertical_ray *ray, bool transformed,
                                  soup_search *search) {
    fh_xz_candidates rest = search->rest;
    while (fh_find_more_candidates(&mesh->as.soup.xz_index, &rest, ray, transformed,
                                   search->best.height)) {
        fh_search_slot_packet(mesh, fh_take_slot_packet(&rest), ray, transformed, &search->best);
    }
}

/* These two are out of line so that the first packet's test has the registers to itself. */
static FH_NOINLINE void finish_transformed_search(const fh_mesh *mesh, const fh_vertical_ray *ray,
                                                  soup_search *search) {
    finish_soup_search(mesh, ray, true, search);
}

static FH_NOINLINE void finish_local_search(const fh_mesh *mesh, float x, float z, float top,
                                            soup_search *search) {
    const fh_vertical_ray ray = fh_vertical_ray_at(x, z, top);
    finish_soup_search(mesh, &ray, false, search);
}

/* Takes the highest lane of a packet as the best hit, with no branch. Returns false if that may be
 * wrong, because a triangle is uncertain or two are tied. */
FH_INLINE bool test_first_packet(const fh_soup *soup, uint32_t up_axis, fh_slot_packet packet,
                                 const fh_vertical_ray *ray, bool transformed, fh_soup_hit *best) {
    const fh_packet_heights tested = fh_test_slot_packet(soup, up_axis, packet, ray, transformed);
    uint32_t highest = 0;
    const float height = fh_f8_greatest_odd(tested.heights, &highest);
    *best = fh_soup_hit_in_lane(soup, packet, &tested, height, fh_lowest_bit64(highest));
    return (tested.uncertain | (highest & (highest - 1))) == 0;
}

/* Finds the highest hit on a ray, or returns false. `point` is the ray's start in the mesh's space,
 * in the lanes of the XZ index. */
FH_INLINE bool search_soup_ground(const fh_mesh *mesh, uint32_t up_axis, const fh_vertical_ray *ray,
                                  bool transformed, fh_d4 point, fh_soup_hit *best) {
    /* Look up the candidates, and take the first two. */
    const fh_soup *soup = &mesh->as.soup;
    FH_ASSERT(up_axis == mesh->up_axis);
    const fh_xz_candidates all = fh_xz_candidates_under(&soup->xz_index, point);
    fh_xz_candidates rest = all;
    const fh_slot_packet packet = fh_take_slot_packet(&rest);
    const uint32_t top_of_rest = fh_xz_top_of_rest(&rest);
    fh_prefetch(fh_normals_at_slot(soup, packet.first) + 1);
    fh_prefetch(fh_normals_at_slot(soup, packet.second) + 1);

    /* Test them, and stop if the rest are all lower. A miss never stops here, because even the top
     * of 0 that ends a list is above FH_NO_HEIGHT. */
    soup_search search;
    if (FH_UNLIKELY(!test_first_packet(soup, up_axis, packet, ray, transformed, best))) {
        best->height = FH_NO_HEIGHT;
        search = (soup_search){all, *best};
    } else if (FH_UNLIKELY(fh_top_is_at_least(&soup->xz_index, top_of_rest, ray, transformed,
                                              best->height))) {
        search = (soup_search){rest, *best};
    } else {
        return true;
    }

    /* Start again, or go on with the rest. */
    if (transformed) {
        finish_transformed_search(mesh, ray, &search);
    } else {
        finish_local_search(mesh, (float)ray->x, (float)ray->z, ray->top, &search);
    }
    *best = search.best;
    return best->height > FH_NO_HEIGHT;
}

/* The kernels. */

FH_INLINE fh_d4 xz_point_of_floats(float x, float z, float top) {
    float lanes[4];
    fh_f4_store(lanes, fh_f4_set(x, z, top, top));
    return fh_d4_load_floats(lanes);
}

/* Loads four floats, the last from the next normal in the array. There always is one, since the
 * array ends with the normals of the sentinel quad, which is never hit. */
FH_INLINE fh_f4 soup_hit_normal(const fh_soup_hit *hit) {
    return fh_f4_load((const float *)hit->normal);
}

/* fh_mesh_height. */
static bool soup_height(const fh_mesh *mesh, float x, float z, float *height) {
    const fh_vertical_ray ray = fh_vertical_ray_at(x, z, FLT_MAX);
    fh_soup_hit best;
    const bool found = search_soup_ground(mesh, mesh->up_axis, &ray, false,
                                          xz_point_of_floats(x, z, FLT_MAX), &best);
    if (found && height != NULL) {
        *height = best.height;
    }
    return found;
}

/* Writes what fh_write_ground does, but from scalars, so that no lanes have to be put together. */
FH_INLINE void write_soup_hit(fh_vec3 point, float distance, const fh_soup_hit *best, fh_hit *hit) {
    const fh_triangle_info info = *best->info;
    const fh_f4 normal = soup_hit_normal(best);
    hit->point = point;
    fh_f4_store((float *)hit + offsetof(fh_hit, normal) / sizeof(float), normal);
    fh_f4_store((float *)hit + offsetof(fh_hit, face_normal) / sizeof(float), normal);
    hit->distance = distance;
    hit->u = best->u;
    hit->v = best->v;
    hit->triangle = info.triangle;
    hit->material = (uint16_t)info.attributes;
    hit->started_inside = false;
    hit->collider = 0;
}

/* fh_mesh_ground, which is compiled once for each up axis. */
FH_INLINE bool soup_ground(const fh_mesh *mesh, uint32_t up_axis, fh_vec3 point, float max_distance,
                           fh_hit *hit) {
    const fh_vec3 start = fh_point_from_registers(point);
    const float z = up_axis == 1 ? start.z : start.y;
    const float top = up_axis == 1 ? start.y : start.z;
    const fh_vertical_ray ray = fh_vertical_ray_at(start.x, z, top);
    fh_soup_hit best;
    float distance = 0.0f;
    if (!search_soup_ground(mesh, up_axis, &ray, false, xz_point_of_floats(start.x, z, top),
                            &best) ||
        FH_UNLIKELY(!fh_is_within_distance(top, best.height, max_distance, &distance))) {
        return false;
    }
    if (FH_UNLIKELY(hit == NULL)) {
        return true;
    }
    write_soup_hit(up_axis == 1 ? (fh_vec3){start.x, best.height, z}
                                : (fh_vec3){start.x, z, best.height},
                   distance, &best, hit);
    return true;
}

static bool soup_ground_y_up(const fh_mesh *mesh, fh_vec3 point, float max_distance, fh_hit *hit) {
    return soup_ground(mesh, 1, point, max_distance, hit);
}

static bool soup_ground_z_up(const fh_mesh *mesh, fh_vec3 point, float max_distance, fh_hit *hit) {
    return soup_ground(mesh, 2, point, max_distance, hit);
}

/* fh_mesh_cast_down. */
static bool soup_cast_down(const fh_mesh *mesh, const fh_vertical_ray *ray, fh_ground_hit *hit) {
    const double top = fh_local_top(ray);
    fh_soup_hit best;
    if (!search_soup_ground(mesh, mesh->up_axis, ray, true, fh_d4_set(ray->x, ray->z, top, top),
                            &best)) {
        return false;
    }
    fh_set_ground_hit(hit, soup_hit_normal(&best), best.u, best.v, best.height, best.info->triangle,
                      (uint16_t)best.info->attributes);
    return true;
}

float FH_KERNEL(fh_indexed_height)(const fh_mesh *mesh, const fh_vertical_ray *ray,
                                   uint32_t triangle) {
    FH_ASSERT(triangle < mesh->triangle_count);
    const fh_soup *soup = &mesh->as.soup;
    const size_t slot = (size_t)soup->quad_of[triangle] * FH_XZ_SLOT_SCALE;
    const fh_slot_packet packet = {slot, slot};
    const uint32_t lane = fh_quad_at_slot(soup, slot)->infos[0].triangle == triangle ? 1 : 3;
    const fh_packet_heights tested = fh_test_slot_packet(soup, mesh->up_axis, packet, ray, false);
    float heights[8];
    fh_f8_store(heights, tested.heights);
    fh_soup_hit exact = fh_soup_hit_in_lane(soup, packet, &tested, FH_NO_HEIGHT, lane);
    FH_KERNEL(fh_test_uncertain)(mesh, packet, tested.uncertain & 1u << lane, *ray, &exact);
    return heights[lane] > exact.height ? heights[lane] : exact.height;
}

void FH_KERNEL(fh_soup_choose_kernels)(fh_mesh *mesh) {
    mesh->kernels =
        (fh_ground_kernels){soup_height, mesh->up_axis == 1 ? soup_ground_y_up : soup_ground_z_up,
                            soup_cast_down, FH_KERNEL(fh_soup_heights)};
}
