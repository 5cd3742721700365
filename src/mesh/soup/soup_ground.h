/* The float test of a vertical ray against a soup's quads, and the steps of a ground search that
 * one point (soup_ground_simd.c) and a batch (soup_batch.h) share.
 *
 * Moller and Trumbore, Fast, Minimum Storage Ray/Triangle Intersection, 1997, along the vertical.
 *
 * The test is a floating-point filter. Each triangle carries an error bound for its barycentrics.
 * If the least of the three is above that bound, the ray is certain to be inside, and if it is
 * below minus the bound, certain to be outside. Anything between is uncertain, and goes to the
 * watertight test in doubles. Nothing that rounds is fused, so the bits are the same everywhere.
 *
 * A search takes its candidates from the XZ index, highest first, and tests them in packets of two
 * quads until the rest lie wholly below the best hit. With `transformed`, a constant at each call,
 * the ray comes from a collider: its x and z need not be floats, and heights are in world space.
 *
 * Two heights are called a top: the ray's is where it starts, and a candidate's is the quantised
 * upper bound that the XZ index keeps for it.
 *
 * Keep the test short. While one query waits for its quads to arrive from memory, the processor can
 * start on the next only if all the waiting operations fit in its scheduler. */
#ifndef FH_MESH_SOUP_SOUP_GROUND_H
#define FH_MESH_SOUP_SOUP_GROUND_H

#include "base/simd.h"
#include "mesh/mesh_ground.h"

/* Added to each area, to keep a vertical triangle from dividing by 0. It is too small to change the
 * area of any triangle whose height floats decide. */
#define FH_MIN_PROJECTED_AREA 0x1p-62f

/* A packet fills eight lanes, four for each quad. Lane i of a quad works on its outer edge from
 * corner i to the next, so each triangle has two lanes. A triangle's opposite vertex is the one
 * that is not on the edge that the two share: corner 1 or 3. Its results are in that corner's lane.
 * These are the lanes of the four triangles' results. */
#define FH_GROUND_RESULT_LANES 0xaau

/* Two candidates, by their scaled slots: each quad's index in the soup times FH_XZ_SLOT_SCALE. */
typedef struct fh_slot_packet {
    size_t first, second;
} fh_slot_packet;

/* One axis of a packet's outer edges. */
typedef struct fh_outer_edges {
    fh_f8 starts, vectors;
} fh_outer_edges;

/* What the float test found. */
typedef struct fh_packet_heights {
    fh_f8 heights;      /* of the certain hits; any other triangle's is at most FH_NO_HEIGHT */
    fh_f8 across_edge;  /* the barycentric of the corner that is across from the lane's edge */
    fh_f8 of_opposite;  /* the barycentric of the triangle's opposite vertex */
    uint32_t uncertain; /* a mask of result lanes */
} fh_packet_heights;

/* A hit on one of a soup's triangles, such as the best so far. */
typedef struct fh_soup_hit {
    float height; /* FH_NO_HEIGHT if there is none, and then the rest means nothing */
    float u, v;
    const fh_triangle_info *info;
    const fh_vec3 *normal;
} fh_soup_hit;

/* Adds each triangle's error bound to its packed attributes, as the top bits of a float. */
FH_DECLARE_KERNEL(void, fh_set_error_bounds, fh_quad *quads, uint32_t count, uint32_t up_axis);

/* Sets mesh->kernels, for a soup that is otherwise complete. */
FH_DECLARE_KERNEL(void, fh_soup_choose_kernels, fh_mesh *mesh);

/* fh_mesh_heights, through the XZ index (soup_heights_simd.c). */
FH_DECLARE_KERNEL(size_t, fh_soup_heights, const fh_mesh *mesh, const fh_point_batch *batch);

/* Decides the triangles in a mask of result lanes by the watertight test in doubles, and keeps any
 * hit that is better than `best`. */
FH_DECLARE_KERNEL(void, fh_test_uncertain, const fh_mesh *mesh, fh_slot_packet packet,
                  uint32_t mask, fh_vertical_ray ray, fh_soup_hit *best);

/* Candidates. */

_Static_assert(sizeof(fh_quad) % FH_XZ_SLOT_SCALE == 0 &&
                   2 * sizeof(fh_vec3) % FH_XZ_SLOT_SCALE == 0,
               "a scaled slot must give a whole number of bytes");

FH_INLINE const fh_quad *fh_quad_at_slot(const fh_soup *soup, size_t scaled_slot) {
    FH_ASSERT(scaled_slot <= (size_t)soup->quad_count * FH_XZ_SLOT_SCALE);
    return (const fh_quad *)((const char *)soup->quads +
                             scaled_slot * (sizeof(fh_quad) / FH_XZ_SLOT_SCALE));
}

FH_INLINE const fh_vec3 *fh_normals_at_slot(const fh_soup *soup, size_t scaled_slot) {
    return (const fh_vec3 *)((const char *)soup->normals +
                             scaled_slot * (2 * sizeof(fh_vec3) / FH_XZ_SLOT_SCALE));
}

FH_INLINE fh_slot_packet fh_take_slot_packet(fh_xz_candidates *list) {
    const size_t first = fh_xz_take_candidate(list);
    return (fh_slot_packet){first, fh_xz_take_candidate(list)};
}

/* Could something under a quantised top be as high as `height`? */
FH_INLINE bool fh_top_is_at_least(const fh_xz_index *index, uint32_t top,
                                  const fh_vertical_ray *ray, bool transformed, float height) {
    const float local = fh_xz_decode_top(index, top);
    return (transformed ? fh_world_height(ray, local) : local) >= height;
}

/* Culls further blocks until a candidate is pending. False if none can be as high as `height`. */
FH_INLINE bool fh_find_more_candidates(const fh_xz_index *index, fh_xz_candidates *list,
                                       const fh_vertical_ray *ray, bool transformed, float height) {
    while (fh_xz_top_of_rest(list) != 0 &&
           fh_top_is_at_least(index, fh_xz_top_of_rest(list), ray, transformed, height)) {
        if (list->pending != 0) {
            return true;
        }
        fh_xz_enter_next_block(list);
        fh_xz_cull_block(list);
    }
    return false;
}

/* The float test. */

FH_INLINE fh_outer_edges fh_outer_edges_of(const fh_quad *first, const fh_quad *second,
                                           uint32_t axis) {
    const fh_f8 corners = fh_f8_load_halves(first->corners[axis], second->corners[axis]);
    return (fh_outer_edges){corners, fh_f8_sub(fh_f8_next(corners), corners)};
}

/* Twice each triangle's signed area from above, in both of its lanes. */
FH_INLINE fh_f8 fh_packet_areas(const fh_outer_edges *x, const fh_outer_edges *z) {
    static const float signs[8] = {1.0f, -1.0f, 1.0f, -1.0f, 1.0f, -1.0f, 1.0f, -1.0f};
    const fh_f8 products = fh_f8_mul(x->vectors, fh_f8_swap(z->vectors));
    return fh_f8_mul_add(fh_f8_sub(products, fh_f8_swap(products)), fh_f8_load(signs),
                         fh_f8_splat(FH_MIN_PROJECTED_AREA));
}

/* a d - b c */
FH_INLINE fh_f8 fh_unfused_determinant(fh_f8 a, fh_f8 b, fh_f8 c, fh_f8 d) {
    return fh_f8_sub(fh_f8_mul(a, d), fh_f8_mul(b, c));
}

FH_INLINE fh_f8 fh_third_barycentric(fh_f8 u, fh_f8 v) {
    return fh_f8_sub(fh_f8_splat(1.0f), fh_f8_add(u, v));
}

/* If any of the three is NaN, so is this on every instruction set, and the triangle is uncertain.
 */
FH_INLINE fh_f8 fh_least_barycentric(fh_f8 u, fh_f8 v) {
    return fh_f8_min(fh_f8_min(u, v), fh_third_barycentric(u, v));
}

/* Keeps the heights where the ray is certain to be inside and the height is not above its top. */
FH_INLINE fh_f8 fh_keep_certain_heights(fh_f8 heights, fh_f8 top, fh_f8 least, fh_f8 error_bounds,
                                        fh_f8 otherwise) {
    return fh_f8_if_less(error_bounds, fh_f8_if_less(top, heights, error_bounds, least), heights,
                         otherwise);
}

/* The ray's coordinate relative to each edge's start. A transformed ray lies between floats, so it
 * is added in two parts to keep the error small. */
FH_INLINE fh_f8 fh_ray_from_edge_starts(const fh_outer_edges *edges, double coordinate,
                                        bool transformed) {
    const float rounded = (float)coordinate;
    const fh_f8 offsets = fh_f8_sub(fh_f8_splat(rounded), edges->starts);
    return transformed ? fh_f8_add(offsets, fh_f8_splat(fh_narrow(coordinate - (double)rounded)))
                       : offsets;
}

/* fh_world_height in each lane. */
FH_INLINE fh_f8 fh_packet_world_heights(const fh_vertical_ray *ray, fh_f8 local) {
    fh_d4 fours[2];
    for (uint32_t i = 0; i < 2; i++) {
        const fh_d4 scaled = fh_d4_mul(fh_d4_splat(ray->scale), fh_d4_widen(local, i));
        const fh_d4 biased =
            fh_d4_add(fh_d4_add(fh_d4_splat(ray->offset), scaled), fh_d4_splat(FH_DENORMAL_BIAS));
        fours[i] = fh_d4_sub(biased, fh_d4_splat(FH_DENORMAL_BIAS));
    }
    return fh_f8_narrow(fours[0], fours[1]);
}

/* The triangle infos, read as floats, which puts the packed attributes in the result lanes. */
FH_INLINE fh_f8 fh_packet_error_bounds(const fh_quad *first, const fh_quad *second) {
    float words[2][4];
    memcpy(words[0], first->infos, sizeof words[0]);
    memcpy(words[1], second->infos, sizeof words[1]);
    return fh_f8_load_halves(words[0], words[1]);
}

/* No height is above a top that is NaN, so the caller must refuse such a ray. */
FH_INLINE fh_packet_heights fh_test_slot_packet(const fh_soup *soup, uint32_t up_axis,
                                                fh_slot_packet packet, const fh_vertical_ray *ray,
                                                bool transformed) {
    /* The heights given to misses. The first triangle's is the highest, so that a packet with no
     * hit does not look like a tie, and needs no branch of its own. */
    static const float misses[8] = {0.0f, FH_NO_HEIGHT, 0.0f, -INFINITY,
                                    0.0f, -INFINITY,    0.0f, -INFINITY};
    const fh_quad *first = fh_quad_at_slot(soup, packet.first);
    const fh_quad *second = fh_quad_at_slot(soup, packet.second);

    /* Each outer edge gives one barycentric, and the third follows from a triangle's two. The one
     * from the triangle's other lane says how far along this lane's edge the ray is, measured from
     * the opposite vertex. */
    const fh_outer_edges x = fh_outer_edges_of(first, second, 0);
    const fh_outer_edges z = fh_outer_edges_of(first, second, 3 - up_axis);
    const fh_f8 edge_functions = fh_unfused_determinant(
        x.vectors, z.vectors, fh_ray_from_edge_starts(&x, ray->x, transformed),
        fh_ray_from_edge_starts(&z, ray->z, transformed));
    const fh_f8 across_edge = fh_f8_div(edge_functions, fh_packet_areas(&x, &z));
    const fh_f8 along_edge = fh_f8_swap(across_edge);
    const fh_f8 least = fh_least_barycentric(across_edge, along_edge);

    /* Interpolate the height from the opposite vertex, along both outer edges. */
    const fh_outer_edges y = fh_outer_edges_of(first, second, up_axis);
    const fh_f8 changes = fh_f8_mul(along_edge, y.vectors);
    const fh_f8 local = fh_f8_add(y.starts, fh_f8_sub(changes, fh_f8_swap(changes)));
    const fh_f8 heights = transformed ? fh_packet_world_heights(ray, local) : local;

    const fh_f8 error_bounds = fh_packet_error_bounds(first, second);
    return (fh_packet_heights){fh_keep_certain_heights(heights, fh_f8_splat(ray->top), least,
                                                       error_bounds, fh_f8_load(misses)),
                               across_edge, fh_third_barycentric(across_edge, along_edge),
                               ~fh_f8_less(error_bounds, fh_f8_abs(least)) &
                                   FH_GROUND_RESULT_LANES};
}

/* Keeping the best hit. */

/* The hit in one result lane, with its barycentrics in the order of the caller's vertices. */
FH_INLINE fh_soup_hit fh_soup_hit_in_lane(const fh_soup *soup, fh_slot_packet packet,
                                          const fh_packet_heights *tested, float height,
                                          size_t lane) {
    /* By triangle and corner: where its barycentric is, counted from the triangle's first lane. */
    static const uint8_t offsets[8] = {1, 8, 0, 0, 0, 0, 1, 8};
    FH_ASSERT(lane < 8 && lane % 2 == 1);
    float barycentrics[16];
    fh_f8_store(barycentrics, tested->across_edge);
    fh_f8_store(barycentrics + 8, tested->of_opposite);
    const size_t slot = lane < 4 ? packet.first : packet.second;
    const size_t which = lane / 2 % 2;
    const fh_quad *quad = fh_quad_at_slot(soup, slot);
    const float *own = &barycentrics[lane - 1];
    return (fh_soup_hit){height, own[offsets[4 * which + fh_corner_of(quad, which, 1)]],
                         own[offsets[4 * which + fh_corner_of(quad, which, 2)]],
                         &quad->infos[which], fh_normals_at_slot(soup, slot) + which};
}

/* The order is that of fh_is_above, but the triangles' indices are read only on a tie. */
FH_INLINE void fh_keep_higher_soup_hit(const fh_soup_hit *hit, fh_soup_hit *best) {
    if (hit->height > best->height ||
        (hit->height == best->height && hit->info->triangle < best->info->triangle)) {
        *best = *hit;
    }
}

/* Tests a packet in full, ties and uncertain triangles too, and keeps any hit better than `best`.
 */
FH_INLINE void fh_search_slot_packet(const fh_mesh *mesh, fh_slot_packet packet,
                                     const fh_vertical_ray *ray, bool transformed,
                                     fh_soup_hit *best) {
    const fh_soup *soup = &mesh->as.soup;
    const fh_packet_heights tested =
        fh_test_slot_packet(soup, mesh->up_axis, packet, ray, transformed);
    uint32_t highest = 0;
    const float height = fh_f8_greatest_odd(tested.heights, &highest);
    for (; highest != 0 && height >= best->height && height > FH_NO_HEIGHT;
         highest &= highest - 1) {
        const fh_soup_hit hit =
            fh_soup_hit_in_lane(soup, packet, &tested, height, fh_lowest_bit(highest));
        fh_keep_higher_soup_hit(&hit, best);
    }
    if (FH_UNLIKELY(tested.uncertain != 0)) {
        FH_KERNEL(fh_test_uncertain)(mesh, packet, tested.uncertain, *ray, best);
    }
}

#endif
