/* The ground under a batch of scattered points on a soup, each of which is looked up by itself.
 *
 * It is the search of soup_ground_simd.c and gives the same bits, but it takes a chunk of points
 * through one step at a time. Memory is prefetched a few points ahead, so that the cache misses
 * overlap, and sets of points are kept in masks, so that few branches depend on the data.
 *
 * Each point's first packet is tested with a point in each lane. The few points that this does not
 * finish go on one at a time, by the test in soup_ground.h. */
#include "mesh/soup/soup_batch.h"

/* A list is prefetched this many points before it is culled. */
#define XZ_LISTS_AHEAD 4u

_Static_assert(FH_CHUNK <= 64 && FH_CHUNK % 8 == 0, "a mask has a bit for each point of a chunk");

/* The searches of one chunk, by point. The padding up to a multiple of eight repeats the last. */
typedef struct chunk_searches {
    size_t padded_count;
    fh_xz_cursor cursors[FH_CHUNK + XZ_LISTS_AHEAD];
    uint64_t quantised_heights[FH_CHUNK];
    fh_xz_candidates rests[FH_CHUNK]; /* only `pending` is set, until a point has to go on */
    uint32_t packets[2][FH_CHUNK];    /* the scaled slots to test next */
    uint16_t tops_of_rests[FH_CHUNK];
    float heights[FH_CHUNK];
    fh_soup_hit hits[FH_CHUNK]; /* set only where more than the height is needed */
    /* What the first packets gave, as masks of points. */
    uint64_t in_second_quad, in_second_triangle, tied, uncertain, unfinished;
} chunk_searches;

/* The float test, with a quad of its own in each lane. */

/* A vector for each corner, with y up, and one for each word of the triangle infos. */
typedef struct eight_quads {
    fh_f8 x[4], y[4], z[4], infos[4];
} eight_quads;

typedef struct eight_quad_heights {
    fh_f8 heights; /* of the higher triangle; on a tie, of the first, which has the lower index */
    uint32_t in_second_triangle, uncertain;
} eight_quad_heights;

/* Loads and transposes one of the four rows of 16 bytes that make a quad. */
FH_INLINE void load_eight_quad_rows(const fh_soup *soup, const uint32_t *slots, size_t row,
                                    fh_f8 vectors[4]) {
    _Static_assert(offsetof(fh_quad, infos) == 3 * 16 && sizeof(fh_quad) == 4 * 16, "four rows");
    for (uint32_t i = 0; i < 4; i++) {
        float rows[2][4];
        memcpy(rows[0], (const char *)fh_quad_at_slot(soup, slots[i]) + row * 16, 16);
        memcpy(rows[1], (const char *)fh_quad_at_slot(soup, slots[i + 4]) + row * 16, 16);
        vectors[i] = fh_f8_load_halves(rows[0], rows[1]);
    }
    fh_f8_transpose(vectors);
}

FH_INLINE fh_eight_edges edges_from_corner(const eight_quads *quads, uint32_t corner) {
    const uint32_t next = (corner + 1) % 4;
    return (fh_eight_edges){
        quads->x[corner], quads->z[corner], fh_f8_sub(quads->x[next], quads->x[corner]),
        fh_f8_sub(quads->y[next], quads->y[corner]), fh_f8_sub(quads->z[next], quads->z[corner])};
}

/* Each quad's first or second triangle. */
FH_INLINE fh_eight_triangles triangles_of_quads(const eight_quads *quads, uint32_t which) {
    const uint32_t opposite = 2 * which + 1;
    const fh_eight_edges to = edges_from_corner(quads, opposite - 1);
    const fh_eight_edges from = edges_from_corner(quads, opposite);
    const fh_f8 areas = fh_f8_add(fh_unfused_determinant(to.x, to.z, from.x, from.z),
                                  fh_f8_splat(FH_MIN_PROJECTED_AREA));
    return (fh_eight_triangles){{to, from}, quads->y[opposite], areas, quads->infos[opposite]};
}

/* This is out of line because two copies in one function would spill most of their vectors. */
static FH_NOINLINE eight_quad_heights test_eight_quads(const fh_mesh *mesh, const uint32_t *slots,
                                                       const fh_eight_vertical_rays *rays) {
    const fh_soup *soup = &mesh->as.soup;
    const uint32_t up_axis = mesh->up_axis;
    eight_quads quads;
    load_eight_quad_rows(soup, slots, 0, quads.x);
    load_eight_quad_rows(soup, slots, up_axis, quads.y);
    load_eight_quad_rows(soup, slots, 3 - up_axis, quads.z);
    load_eight_quad_rows(soup, slots, 3, quads.infos);
    uint32_t certain = 0xffu;
    const fh_f8 first = fh_test_eight_triangles(triangles_of_quads(&quads, 0), rays, &certain);
    const fh_f8 second = fh_test_eight_triangles(triangles_of_quads(&quads, 1), rays, &certain);
    return (eight_quad_heights){fh_f8_max(first, second), fh_f8_less(first, second),
                                certain ^ 0xffu};
}

/* Finding each point's list. */

FH_INLINE void quantise_chunk_axis(const fh_xz_index *index, uint32_t lane,
                                   const float *coordinates, size_t count, uint64_t *quantised) {
    const fh_d4 scale = fh_d4_splat(index->scale[lane]);
    const fh_d4 offset = fh_d4_splat(index->offset[lane]);
    const fh_d4 last = fh_d4_splat(index->last[lane]);
    for (size_t i = 0; i < count; i += 4) {
        fh_xz_quantise(fh_d4_load_floats(coordinates + i), scale, offset, last, quantised + i);
    }
}

static void find_chunk_lists(const fh_xz_index *restrict index, const fh_chunk *chunk,
                             chunk_searches *restrict searches) {
    static const fh_xz_cell empty_list = {0, 0, 0};
    const size_t count = searches->padded_count;
    fh_xz_cursor *cursors = searches->cursors;
    uint64_t x[FH_CHUNK];
    uint64_t z[FH_CHUNK];
    quantise_chunk_axis(index, FH_XZ_LANE_X, chunk->x, count, x);
    quantise_chunk_axis(index, FH_XZ_LANE_Z, chunk->z, count, z);
    quantise_chunk_axis(index, FH_XZ_LANE_HEIGHT, chunk->top, count, searches->quantised_heights);

    uint64_t in_subgrids = 0;
    for (size_t i = count; i-- > 0;) {
        cursors[i] = fh_xz_enter_root(index, x[i], z[i]);
        in_subgrids = 2 * in_subgrids + (cursors[i].cell->rows != 0);
    }

    /* All the points go down one level before any goes down the next. */
    while (in_subgrids != 0) {
        uint64_t points = in_subgrids;
        for (in_subgrids = 0; points != 0; points &= points - 1) {
            const uint32_t i = fh_lowest_bit64(points);
            fh_xz_enter_subgrid(index, &cursors[i]);
            in_subgrids |= (uint64_t)(cursors[i].cell->rows != 0) << i;
        }
    }

    /* Prefetching runs on past the last point. */
    for (size_t i = 0; i < XZ_LISTS_AHEAD; i++) {
        cursors[count + i].cell = &empty_list;
    }
}

/* Testing each point's first packet. */

FH_INLINE void prefetch_xz_list(const fh_xz_index *index, const fh_xz_cell *cell) {
    for (size_t run = 0; run <= FH_XZ_RUNS; run++) {
        fh_prefetch(index->words + cell->first + run * cell->columns);
    }
}

/* Takes the next packet of point i from its list, and prefetches the quads. */
FH_INLINE void queue_slot_packet(const fh_soup *soup, fh_xz_candidates list, size_t i,
                                 chunk_searches *searches) {
    FH_ASSERT(i < FH_CHUNK);
    const fh_slot_packet packet = fh_take_slot_packet(&list);
    fh_prefetch(fh_quad_at_slot(soup, packet.first));
    fh_prefetch(fh_quad_at_slot(soup, packet.second));
    searches->tops_of_rests[i] = (uint16_t)fh_xz_top_of_rest(&list);
    searches->packets[0][i] = (uint32_t)packet.first;
    searches->packets[1][i] = (uint32_t)packet.second;
    searches->rests[i].pending = list.pending;
}

FH_INLINE void queue_eight_packets(const fh_soup *soup, size_t first, chunk_searches *searches) {
    for (size_t i = first; i < first + 8; i++) {
        prefetch_xz_list(&soup->xz_index, searches->cursors[i + XZ_LISTS_AHEAD].cell);
        fh_xz_candidates list =
            fh_xz_open_list(&soup->xz_index, &searches->cursors[i], searches->quantised_heights[i]);
        fh_xz_cull_block(&list);
        queue_slot_packet(soup, list, i, searches);
    }
}

/* Tests the packets of the eight points from i on. */
FH_INLINE void test_eight_packets(const fh_mesh *mesh, const fh_chunk *chunk, size_t i,
                                  chunk_searches *searches) {
    FH_ASSERT(i + 8 <= FH_CHUNK);
    const fh_xz_index *index = &mesh->as.soup.xz_index;
    const fh_eight_vertical_rays rays = {fh_f8_load(chunk->x + i), fh_f8_load(chunk->z + i),
                                         fh_f8_load(chunk->top + i)};
    const eight_quad_heights first = test_eight_quads(mesh, searches->packets[0] + i, &rays);
    const eight_quad_heights second = test_eight_quads(mesh, searches->packets[1] + i, &rays);
    const fh_f8 best = fh_f8_max(first.heights, second.heights);
    const fh_f8 quantised_tops =
        fh_f8_load_shorts(searches->tops_of_rests + i, searches->tops_of_rests + i + 4);
    const fh_f8 tops_of_rests = fh_f8_add(fh_f8_splat(index->top_base),
                                          fh_f8_mul(quantised_tops, fh_f8_splat(index->top_step)));
    const uint32_t in_second = fh_f8_less(first.heights, second.heights);
    const uint32_t equal = fh_f8_less_equal(first.heights, second.heights) & ~in_second;
    fh_f8_store(searches->heights + i, best);
    searches->in_second_quad |= (uint64_t)in_second << i;
    searches->in_second_triangle |= (uint64_t)((first.in_second_triangle & ~in_second) |
                                               (second.in_second_triangle & in_second))
                                    << i;
    searches->tied |= (uint64_t)(equal & fh_f8_less(fh_f8_splat(FH_NO_HEIGHT), best)) << i;
    searches->uncertain |= (uint64_t)(first.uncertain | second.uncertain) << i;
    searches->unfinished |= (uint64_t)fh_f8_less_equal(best, tops_of_rests) << i;
}

/* Eight points are tested while the quads of the next eight arrive. */
static FH_NOINLINE void test_first_packets(const fh_mesh *restrict mesh, const fh_chunk *chunk,
                                           chunk_searches *restrict searches) {
    searches->in_second_quad = searches->in_second_triangle = 0;
    searches->tied = searches->uncertain = searches->unfinished = 0;
    for (size_t i = 0; i < XZ_LISTS_AHEAD; i++) {
        prefetch_xz_list(&mesh->as.soup.xz_index, searches->cursors[i].cell);
    }
    for (size_t first = 0; first <= searches->padded_count; first += 8) {
        if (first < searches->padded_count) {
            queue_eight_packets(&mesh->as.soup, first, searches);
        }
        if (first > 0) {
            test_eight_packets(mesh, chunk, first - 8, searches);
        }
    }
}

/* Going on, one point at a time. Each of these works on a mask of points. */

static uint64_t mask_of_first_points(size_t count) {
    FH_ASSERT(count >= 1 && count <= 64);
    return UINT64_MAX >> (64 - count);
}

/* Turns what the first packets gave into hits. A batch has no use for their barycentrics. */
static void identify_first_hits(const fh_soup *soup, uint64_t points, chunk_searches *searches) {
    for (; points != 0; points &= points - 1) {
        const uint32_t i = fh_lowest_bit64(points);
        const size_t slot = searches->packets[searches->in_second_quad >> i & 1u][i];
        const size_t which = searches->in_second_triangle >> i & 1u;
        fh_soup_hit *hit = &searches->hits[i];
        hit->height = searches->heights[i];
        hit->info = &fh_quad_at_slot(soup, slot)->infos[which];
        hit->normal = fh_normals_at_slot(soup, slot) + which;
        fh_prefetch(hit->normal);
    }
}

/* Fills in the rest of each list, of which only `pending` was kept. */
static void reopen_xz_lists(const fh_xz_index *index, uint64_t points, chunk_searches *searches) {
    for (; points != 0; points &= points - 1) {
        const uint32_t i = fh_lowest_bit64(points);
        fh_xz_candidates rest =
            fh_xz_open_list(index, &searches->cursors[i], searches->quantised_heights[i]);
        rest.pending = searches->rests[i].pending;
        searches->rests[i] = rest;
    }
}

/* Returns the points that have another packet worth testing. */
static uint64_t queue_next_packets(const fh_soup *soup, const fh_chunk *chunk, uint64_t points,
                                   chunk_searches *searches) {
    uint64_t queued = 0;
    for (; points != 0; points &= points - 1) {
        const uint32_t i = fh_lowest_bit64(points);
        const fh_vertical_ray ray = fh_chunk_ray(chunk, i);
        if (fh_find_more_candidates(&soup->xz_index, &searches->rests[i], &ray, false,
                                    searches->heights[i])) {
            queue_slot_packet(soup, searches->rests[i], i, searches);
            queued |= (uint64_t)1 << i;
        }
    }
    return queued;
}

/* Tests each point's packet in full, and returns the points that are still unfinished. */
static uint64_t search_queued_packets(const fh_mesh *mesh, const fh_chunk *chunk, uint64_t points,
                                      chunk_searches *searches) {
    uint64_t unfinished = 0;
    for (; points != 0; points &= points - 1) {
        const uint32_t i = fh_lowest_bit64(points);
        const fh_vertical_ray ray = fh_chunk_ray(chunk, i);
        const fh_slot_packet packet = {searches->packets[0][i], searches->packets[1][i]};
        fh_search_slot_packet(mesh, packet, &ray, false, &searches->hits[i]);
        searches->heights[i] = searches->hits[i].height;
        const float top_of_rest =
            fh_xz_decode_top(&mesh->as.soup.xz_index, searches->tops_of_rests[i]);
        unfinished |= (uint64_t)(top_of_rest >= searches->heights[i]) << i;
    }
    return unfinished;
}

/* A whole chunk. */

/* With `needs_triangles`, the caller wants more of the hits than their heights, so ties matter. */
static void search_soup_chunk(const fh_mesh *mesh, const fh_chunk *chunk, bool needs_triangles,
                              chunk_searches *searches) {
    FH_ASSERT(chunk->count >= 1 && chunk->count <= FH_CHUNK);
    const fh_soup *soup = &mesh->as.soup;
    searches->padded_count = (chunk->count + 7) / 8 * 8;

    /* Test every point's first packet. */
    find_chunk_lists(&soup->xz_index, chunk, searches);
    test_first_packets(mesh, chunk, searches);

    /* Test it again, in full, where it was uncertain or had a tie that matters. */
    const uint64_t retried = searches->uncertain | (needs_triangles ? searches->tied : 0);
    identify_first_hits(soup,
                        needs_triangles ? mask_of_first_points(searches->padded_count)
                                        : retried | searches->unfinished,
                        searches);
    uint64_t unfinished =
        (searches->unfinished & ~retried) | search_queued_packets(mesh, chunk, retried, searches);

    /* Give the unfinished points a packet each, until none is left. */
    reopen_xz_lists(&soup->xz_index, unfinished, searches);
    while (unfinished != 0) {
        const uint64_t queued = queue_next_packets(soup, chunk, unfinished, searches);
        unfinished = search_queued_packets(mesh, chunk, queued, searches);
    }
}

/* Writes every point as a hit, and then the misses over those. Returns how many points hit. */
static size_t write_soup_chunk(const fh_point_batch *batch, const fh_chunk *chunk,
                               const chunk_searches *searches) {
    size_t count = chunk->count;
    fh_write_heights(batch, chunk, searches->heights);
    for (size_t i = 0; batch->normals != NULL && i < count; i++) {
        batch->normals[chunk->start + i] = *searches->hits[i].normal;
    }
    for (size_t i = 0; batch->materials != NULL && i < count; i++) {
        batch->materials[chunk->start + i] = (uint16_t)searches->hits[i].info->attributes;
    }

    /* The comparison with the ray's top refuses one that is NaN. */
    uint64_t hits = 0;
    for (size_t i = 0; i < searches->padded_count; i += 8) {
        const fh_f8 heights = fh_f8_load(searches->heights + i);
        const uint32_t mask = fh_f8_less(fh_f8_splat(FH_NO_HEIGHT), heights) &
                              fh_f8_less_equal(heights, fh_f8_load(chunk->top + i));
        hits |= (uint64_t)mask << i;
    }
    for (uint64_t misses = ~hits & mask_of_first_points(count); misses != 0; misses &= misses - 1) {
        fh_write_miss(batch, chunk->start + fh_lowest_bit64(misses));
        count--;
    }
    return count;
}

size_t FH_KERNEL(fh_soup_scattered_heights)(const fh_mesh *mesh, const fh_point_batch *batch) {
    size_t hit_count = 0;
    for (size_t start = 0; start < batch->count; start += FH_CHUNK) {
        fh_chunk chunk;
        chunk_searches searches;
        fh_read_chunk(mesh, batch, start, &chunk);
        search_soup_chunk(mesh, &chunk, batch->normals != NULL || batch->materials != NULL,
                          &searches);
        hit_count += write_soup_chunk(batch, &chunk, &searches);
    }
    return hit_count;
}
