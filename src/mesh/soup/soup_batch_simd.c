/* A batch of heights on a soup: the search of soup/search.h, with a chunk of points taken through
 * one step at a time. Memory is fetched a few points ahead, so that the cache misses overlap, and
 * sets of points are kept in masks, so that few branches depend on the data. */
#include "mesh/mesh_ground.h"
#include "mesh/soup/eight_pairs.h"
#include "mesh/soup/search.h"

/* How many points ahead of its sieve a list is fetched. */
#define AHEAD 4u

/* By point. The padding up to a whole eight repeats the last. */
typedef struct searches {
    size_t padded;
    fh_spot spots[FH_CHUNK + AHEAD];
    uint64_t depths[FH_CHUNK];
    fh_candidates rests[FH_CHUNK]; /* until a point goes on, only their pending is kept */
    uint32_t couples[2][FH_CHUNK];
    uint16_t ceilings[FH_CHUNK]; /* over the rests */
    float heights[FH_CHUNK];
    fh_winner winners[FH_CHUNK];
    /* What the first try found, with a bit for each point. */
    uint64_t in_second_quad, in_second_half, tied, doubted, going_on;
} searches;

static uint64_t first_bits(size_t count) {
    return UINT64_MAX >> (64 - count);
}

FH_INLINE void find_places(const fh_xz_index *xz_index, uint32_t lane, const float *coordinates,
                           size_t count, uint64_t *places) {
    const fh_d4 scale = fh_d4_splat(xz_index->scale[lane]);
    const fh_d4 offset = fh_d4_splat(xz_index->offset[lane]);
    const fh_d4 last = fh_d4_splat(xz_index->last[lane]);
    for (size_t i = 0; i < count; i += 4) {
        fh_find_places(fh_d4_load_floats(coordinates + i), scale, offset, last, places + i);
    }
}

/* Takes some points down one level, and returns those that are still in grids. */
FH_INLINE uint64_t descend(const fh_xz_index *xz_index, uint64_t points, fh_spot *spots) {
    uint64_t in_grids = 0;
    for (; points != 0; points &= points - 1) {
        const uint32_t i = fh_lowest_bit64(points);
        fh_descend_plan(xz_index, &spots[i]);
        in_grids |= (uint64_t)(spots[i].cell->rows != 0) << i;
    }
    return in_grids;
}

static void find_spots(const fh_xz_index *restrict xz_index, const fh_chunk *chunk,
                       searches *restrict s) {
    static const fh_plan_cell empty = {0, 0, 0};
    uint64_t across[FH_CHUNK];
    uint64_t along[FH_CHUNK];
    uint64_t in_grids = 0;
    find_places(xz_index, FH_PLAN_ACROSS, chunk->x, s->padded, across);
    find_places(xz_index, FH_PLAN_ALONG, chunk->z, s->padded, along);
    find_places(xz_index, FH_PLAN_DEPTH, chunk->top, s->padded, s->depths);
    for (size_t i = s->padded; i-- > 0;) {
        s->spots[i] = fh_enter_plan(xz_index, across[i], along[i]);
        in_grids = 2 * in_grids + (s->spots[i].cell->rows != 0);
    }
    while (in_grids != 0) {
        in_grids = descend(xz_index, in_grids, s->spots);
    }
    for (size_t i = 0; i < AHEAD; i++) {
        s->spots[s->padded + i].cell = &empty;
    }
}

FH_INLINE void fetch_list(const fh_xz_index *xz_index, const fh_plan_cell *cell) {
    for (size_t run = 0; run <= FH_PLAN_RUNS; run++) {
        fh_prefetch(xz_index->words + cell->first + run * cell->columns);
    }
}

/* Gives a point its next couple. */
FH_INLINE void deal(const fh_soup *soup, fh_candidates list, size_t i, searches *s) {
    const fh_slot_couple couple = fh_take_couple(&list);
    fh_prefetch(fh_quad_at(soup, couple.first));
    fh_prefetch(fh_quad_at(soup, couple.second));
    s->ceilings[i] = (uint16_t)fh_ceiling_of(&list);
    s->couples[0][i] = (uint32_t)couple.first;
    s->couples[1][i] = (uint32_t)couple.second;
    s->rests[i].pending = list.pending;
}

FH_INLINE void deal_eight(const fh_soup *soup, size_t first, searches *s) {
    for (size_t i = first; i < first + 8; i++) {
        fetch_list(&soup->xz_index, s->spots[i + AHEAD].cell);
        fh_candidates list = fh_candidates_in(&soup->xz_index, &s->spots[i], s->depths[i]);
        fh_sieve_block(&list);
        deal(soup, list, i, s);
    }
}

FH_INLINE void probe_eight(const fh_mesh *mesh, const fh_chunk *chunk, size_t i, searches *s) {
    const fh_xz_index *xz_index = &mesh->as.soup.xz_index;
    const fh_eight_lines lines = {fh_f8_load(chunk->x + i), fh_f8_load(chunk->z + i),
                                  fh_f8_load(chunk->top + i)};
    const fh_eight_probed first = fh_probe_eight_quads(mesh, s->couples[0] + i, &lines);
    const fh_eight_probed second = fh_probe_eight_quads(mesh, s->couples[1] + i, &lines);
    const fh_f8 best = fh_f8_max(first.heights, second.heights);
    const fh_f8 levels = fh_f8_load_shorts(s->ceilings + i, s->ceilings + i + 4);
    const fh_f8 ceilings =
        fh_f8_add(fh_f8_splat(xz_index->base), fh_f8_mul(levels, fh_f8_splat(xz_index->step)));
    const uint32_t in_second = fh_f8_less(first.heights, second.heights);
    const uint32_t level_with = fh_f8_less_equal(first.heights, second.heights) & ~in_second;
    fh_f8_store(s->heights + i, best);
    s->in_second_quad |= (uint64_t)in_second << i;
    s->in_second_half |=
        (uint64_t)((first.in_second_half & ~in_second) | (second.in_second_half & in_second)) << i;
    s->tied |= (uint64_t)(level_with & fh_f8_less(fh_f8_splat(FH_NO_HEIGHT), best)) << i;
    s->doubted |= (uint64_t)(first.doubted | second.doubted) << i;
    s->going_on |= (uint64_t)fh_f8_less_equal(best, ceilings) << i;
}

/* Eight points are probed while the pairs of the next eight arrive. */
static FH_NOINLINE void try_first(const fh_mesh *restrict mesh, const fh_chunk *chunk,
                                  searches *restrict s) {
    s->in_second_quad = s->in_second_half = s->tied = s->doubted = s->going_on = 0;
    for (size_t i = 0; i < AHEAD; i++) {
        fetch_list(&mesh->as.soup.xz_index, s->spots[i].cell);
    }
    for (size_t first = 0; first <= s->padded; first += 8) {
        if (first < s->padded) {
            deal_eight(&mesh->as.soup, first, s);
        }
        if (first > 0) {
            probe_eight(mesh, chunk, first - 8, s);
        }
    }
}

static void name_winners(const fh_soup *soup, uint64_t points, searches *s) {
    for (; points != 0; points &= points - 1) {
        const uint32_t i = fh_lowest_bit64(points);
        const size_t slot = s->couples[s->in_second_quad >> i & 1u][i];
        const size_t half = s->in_second_half >> i & 1u;
        fh_winner *winner = &s->winners[i];
        winner->height = s->heights[i];
        winner->label = &fh_quad_at(soup, slot)->infos[half];
        winner->normal = fh_normals_at(soup, slot) + half;
        fh_prefetch(winner->normal);
    }
}

static void restore_rests(const fh_xz_index *xz_index, uint64_t points, searches *s) {
    for (; points != 0; points &= points - 1) {
        const uint32_t i = fh_lowest_bit64(points);
        fh_candidates rest = fh_candidates_in(xz_index, &s->spots[i], s->depths[i]);
        rest.pending = s->rests[i].pending;
        s->rests[i] = rest;
    }
}

/* Gives some points their next couples. Returns those that have one. */
static uint64_t deal_again(const fh_soup *soup, const fh_chunk *chunk, uint64_t points,
                           searches *s) {
    uint64_t dealt = 0;
    for (; points != 0; points &= points - 1) {
        const uint32_t i = fh_lowest_bit64(points);
        const fh_vertical_ray plumb = fh_chunk_ray(chunk, i);
        if (fh_has_candidate(&soup->xz_index, &s->rests[i], &plumb, false, s->heights[i])) {
            deal(soup, s->rests[i], i, s);
            dealt |= (uint64_t)1 << i;
        }
    }
    return dealt;
}

/* Tries the couples of some points, one point at a time. Returns those that must go on. */
static uint64_t try_singly(const fh_mesh *mesh, const fh_chunk *chunk, uint64_t points,
                           searches *s) {
    uint64_t going_on = 0;
    for (; points != 0; points &= points - 1) {
        const uint32_t i = fh_lowest_bit64(points);
        const fh_vertical_ray plumb = fh_chunk_ray(chunk, i);
        const fh_slot_couple couple = {s->couples[0][i], s->couples[1][i]};
        fh_try_couple(mesh, couple, &plumb, false, &s->winners[i]);
        s->heights[i] = s->winners[i].height;
        const float ceiling = fh_plan_ceiling(&mesh->as.soup.xz_index, s->ceilings[i]);
        going_on |= (uint64_t)(ceiling >= s->heights[i]) << i;
    }
    return going_on;
}

/* With `named`, the caller wants more of the winners than their heights, and so ties matter. A
 * point with a doubt, or such a tie, has its first couple tried again alone. */
static void search(const fh_mesh *mesh, const fh_chunk *chunk, bool named, searches *s) {
    const fh_soup *soup = &mesh->as.soup;
    s->padded = (chunk->count + 7) / 8 * 8;
    find_spots(&soup->xz_index, chunk, s);
    try_first(mesh, chunk, s);
    const uint64_t unsettled = s->doubted | (named ? s->tied : 0);
    name_winners(soup, named ? first_bits(s->padded) : unsettled | s->going_on, s);
    uint64_t points = (s->going_on & ~unsettled) | try_singly(mesh, chunk, unsettled, s);
    restore_rests(&soup->xz_index, points, s);
    while (points != 0) {
        points = try_singly(mesh, chunk, deal_again(soup, chunk, points, s), s);
    }
}

/* The comparison with the top refuses one that is NaN. */
static uint64_t hits_of(const fh_chunk *chunk, const searches *s) {
    uint64_t hits = 0;
    for (size_t i = 0; i < s->padded; i += 8) {
        const fh_f8 heights = fh_f8_load(s->heights + i);
        const uint32_t lanes = fh_f8_less(fh_f8_splat(FH_NO_HEIGHT), heights) &
                               fh_f8_less_equal(heights, fh_f8_load(chunk->top + i));
        hits |= (uint64_t)lanes << i;
    }
    return hits;
}

/* Writes every point as a hit, and then the misses over those. Returns how many hit. */
static size_t write_answers(const fh_point_batch *batch, const fh_chunk *chunk, const searches *s) {
    size_t count = chunk->count;
    fh_write_heights(batch, chunk, s->heights);
    for (size_t i = 0; batch->normals != NULL && i < count; i++) {
        batch->normals[chunk->start + i] = *s->winners[i].normal;
    }
    for (size_t i = 0; batch->materials != NULL && i < count; i++) {
        batch->materials[chunk->start + i] = (uint16_t)s->winners[i].label->attributes;
    }
    for (uint64_t misses = ~hits_of(chunk, s) & first_bits(count); misses != 0;
         misses &= misses - 1, count--) {
        fh_write_miss(batch, chunk->start + fh_lowest_bit64(misses));
    }
    return count;
}

size_t FH_KERNEL(fh_soup_heights)(const fh_mesh *mesh, const fh_point_batch *batch) {
    size_t hits = 0;
    for (size_t start = 0; start < batch->count; start += FH_CHUNK) {
        fh_chunk chunk;
        searches s;
        fh_read_chunk(mesh, batch, start, &chunk);
        search(mesh, &chunk, batch->normals != NULL || batch->materials != NULL, &s);
        hits += write_answers(batch, &chunk, &s);
    }
    return hits;
}
