/* A batch of heights on a soup: the search of soup/search.h, with a chunk of points taken through
 * one step at a time. Each step fetches the memory of the next, so that the cache misses overlap,
 * and keeps sets of points in masks, so that few branches depend on the data. */
#include "mesh/batch.h"
#include "mesh/soup/eight_pairs.h"
#include "mesh/soup/search.h"

/* By point. The padding up to a whole eight repeats the last. */
typedef struct searches {
    fh_candidates lists[FH_CHUNK];
    uint32_t couples[2][FH_CHUNK];
    uint16_t ceilings[FH_CHUNK]; /* over the candidates after those */
    float heights[FH_CHUNK];
    fh_winner winners[FH_CHUNK];
    size_t padded;
    /* Sets of points. The first two say which of the first couple's halves is the highest. */
    uint64_t in_second_pair, in_second_half, tied, going_on, doubted;
} searches;

static uint64_t first_bits(size_t count) {
    return UINT64_MAX >> (64 - count);
}

FH_INLINE void find_places(const fh_plan *plan, uint32_t lane, const float *coordinates,
                           size_t count, uint64_t *places) {
    const fh_d4 offset = fh_d4_splat(plan->offset[lane]);
    const fh_d4 scale = fh_d4_splat(plan->scale[lane]);
    const fh_d4 last = fh_d4_splat(plan->last[lane]);
    for (size_t i = 0; i < count; i += 4) {
        fh_find_places(fh_d4_load_floats(coordinates + i), scale, offset, last, places + i);
    }
}

/* Takes the points that are in grids down one level, and returns those that still are. */
FH_INLINE uint64_t descend(const fh_plan *plan, uint64_t points, fh_spot *spots) {
    uint64_t in_grids = 0;
    for (; points != 0; points &= points - 1) {
        const uint32_t i = fh_lowest_bit64(points);
        fh_descend_plan(plan, &spots[i]);
        in_grids |= (uint64_t)(spots[i].cell->rows != 0) << i;
    }
    return in_grids;
}

static FH_NOINLINE void find_lists(const fh_plan *plan, const fh_chunk *chunk, searches *s) {
    uint64_t places[3][FH_CHUNK];
    fh_spot spots[FH_CHUNK];
    uint64_t in_grids = 0;
    find_places(plan, FH_PLAN_ACROSS, chunk->x, s->padded, places[FH_PLAN_ACROSS]);
    find_places(plan, FH_PLAN_DEPTH, chunk->top, s->padded, places[FH_PLAN_DEPTH]);
    find_places(plan, FH_PLAN_ALONG, chunk->z, s->padded, places[FH_PLAN_ALONG]);
    for (size_t i = s->padded; i-- > 0;) {
        spots[i] = fh_enter_plan(plan, places[FH_PLAN_ACROSS][i], places[FH_PLAN_ALONG][i]);
        in_grids = 2 * in_grids + (spots[i].cell->rows != 0);
    }
    while (in_grids != 0) {
        in_grids = descend(plan, in_grids, spots);
    }
    for (size_t i = 0; i < s->padded; i++) {
        const fh_candidates list = fh_candidates_in(plan, &spots[i], places[FH_PLAN_DEPTH][i]);
        for (size_t run = 0; run <= 4; run++) {
            fh_prefetch(list.block + run * list.length);
        }
        s->lists[i] = list;
    }
}

FH_INLINE void deal(const fh_soup *soup, fh_candidates list, size_t i, searches *s) {
    const fh_couple couple = fh_take_couple(&list);
    fh_prefetch(fh_pair_at(soup, couple.first));
    fh_prefetch(fh_pair_at(soup, couple.second));
    s->ceilings[i] = (uint16_t)fh_ceiling_of(&list);
    s->couples[0][i] = (uint32_t)couple.first;
    s->couples[1][i] = (uint32_t)couple.second;
    s->lists[i].pending = list.pending;
}

static FH_NOINLINE void deal_first(const fh_soup *soup, searches *s) {
    for (size_t i = 0; i < s->padded; i++) {
        fh_candidates list = s->lists[i];
        fh_sieve_block(&soup->plan, &list);
        deal(soup, list, i, s);
    }
}

/* The higher of a pair's halves, which on a tie is the first: that is the lower triangle. */
FH_INLINE fh_f8 probe_pairs(const fh_mesh *mesh, const uint32_t *slots, const fh_eight_lines *lines,
                            uint32_t *in_second_half, uint32_t *sure) {
    fh_eight_pairs pairs;
    fh_load_pairs(&mesh->as.soup, mesh->up_axis, slots, &pairs);
    const fh_f8 first = fh_probe_half(&pairs, 0, lines, sure);
    const fh_f8 second = fh_probe_half(&pairs, 1, lines, sure);
    *in_second_half = fh_f8_less(first, second);
    return fh_f8_max(first, second);
}

FH_INLINE void probe_eight(const fh_mesh *mesh, const fh_chunk *chunk, size_t i, searches *s) {
    const fh_plan *plan = &mesh->as.soup.plan;
    const fh_f8 none = fh_f8_splat(FH_NO_HEIGHT);
    const fh_eight_lines lines = {fh_f8_load(chunk->x + i), fh_f8_load(chunk->z + i),
                                  fh_f8_load(chunk->top + i)};
    uint32_t sure = 0xffu;
    uint32_t halves[2];
    const fh_f8 first = probe_pairs(mesh, s->couples[0] + i, &lines, &halves[0], &sure);
    const fh_f8 second = probe_pairs(mesh, s->couples[1] + i, &lines, &halves[1], &sure);
    const fh_f8 best = fh_f8_max(first, second);
    const fh_f8 ceilings = fh_f8_add(
        fh_f8_splat(plan->base), fh_f8_mul(fh_f8_load_shorts(s->ceilings + i, s->ceilings + i + 4),
                                           fh_f8_splat(plan->step)));
    const uint32_t in_second = fh_f8_less(first, second);
    fh_f8_store(s->heights + i, best);
    s->in_second_pair |= (uint64_t)in_second << i;
    s->in_second_half |= (uint64_t)((halves[0] & ~in_second) | (halves[1] & in_second)) << i;
    s->tied |= (uint64_t)(fh_f8_less_equal(first, second) & ~in_second & fh_f8_less(none, best))
               << i;
    s->going_on |= (uint64_t)fh_f8_less_equal(best, ceilings) << i;
    s->doubted |= (uint64_t)(~sure & 0xffu) << i;
}

static FH_NOINLINE void probe_first(const fh_mesh *mesh, const fh_chunk *chunk, searches *s) {
    s->in_second_pair = s->in_second_half = s->tied = s->going_on = s->doubted = 0;
    for (size_t i = 0; i < s->padded; i += 8) {
        probe_eight(mesh, chunk, i, s);
    }
}

static void name_winners(const fh_soup *soup, uint64_t points, searches *s) {
    for (; points != 0; points &= points - 1) {
        const uint32_t i = fh_lowest_bit64(points);
        const size_t slot = s->couples[s->in_second_pair >> i & 1u][i];
        const size_t half = s->in_second_half >> i & 1u;
        fh_winner *winner = &s->winners[i];
        winner->height = s->heights[i];
        winner->label = &fh_pair_at(soup, slot)->labels[half];
        winner->normal = fh_normals_at(soup, slot) + half;
        fh_prefetch(winner->normal);
    }
}

/* Gives the points their next couples. Returns those that have one. */
static uint64_t deal_again(const fh_soup *soup, const fh_chunk *chunk, uint64_t points,
                           searches *s) {
    uint64_t dealt = 0;
    for (; points != 0; points &= points - 1) {
        const uint32_t i = fh_lowest_bit64(points);
        const fh_plumb plumb = fh_chunk_plumb(chunk, i);
        if (fh_has_candidate(&soup->plan, &s->lists[i], &plumb, false, s->heights[i])) {
            deal(soup, s->lists[i], i, s);
            dealt |= (uint64_t)1 << i;
        }
    }
    return dealt;
}

/* Probes the couples of some points, one point at a time. Returns those that must go on. */
static uint64_t probe_again(const fh_mesh *mesh, const fh_chunk *chunk, uint64_t points,
                            searches *s) {
    uint64_t going_on = 0;
    for (; points != 0; points &= points - 1) {
        const uint32_t i = fh_lowest_bit64(points);
        const fh_plumb plumb = fh_chunk_plumb(chunk, i);
        fh_winner *winner = &s->winners[i];
        fh_try_couple(mesh, (fh_couple){s->couples[0][i], s->couples[1][i]}, &plumb, false, winner);
        s->heights[i] = winner->height;
        going_on |=
            (uint64_t)(fh_plan_ceiling(&mesh->as.soup.plan, s->ceilings[i]) >= winner->height) << i;
    }
    return going_on;
}

/* `named` says that the caller wants more of the winners than their heights. */
static void search(const fh_mesh *mesh, const fh_chunk *chunk, bool named, searches *s) {
    const fh_soup *soup = &mesh->as.soup;
    s->padded = (chunk->count + 7) / 8 * 8;
    find_lists(&soup->plan, chunk, s);
    deal_first(soup, s);
    probe_first(mesh, chunk, s);
    const uint64_t unsettled = s->doubted | (named ? s->tied : 0);
    name_winners(soup, named ? first_bits(s->padded) : unsettled | s->going_on, s);
    uint64_t points = (s->going_on & ~unsettled) | probe_again(mesh, chunk, unsettled, s);
    while (points != 0) {
        points = probe_again(mesh, chunk, deal_again(soup, chunk, points, s), s);
    }
}

/* Writes every point as a hit, and then the misses over those. Returns how many hit. */
static size_t write_answers(const fh_batch *batch, const fh_chunk *chunk, const searches *s) {
    uint64_t hits = 0;
    for (size_t i = 0; i < s->padded; i += 8) {
        const fh_f8 heights = fh_f8_load(s->heights + i);
        hits |= (uint64_t)(fh_f8_less(fh_f8_splat(FH_NO_HEIGHT), heights) &
                           fh_f8_less_equal(heights, fh_f8_load(chunk->top + i)))
                << i;
    }
    fh_write_all_heights(batch, chunk, s->heights);
    for (size_t i = 0; batch->normals != NULL && i < chunk->count; i++) {
        batch->normals[chunk->start + i] = *s->winners[i].normal;
    }
    for (size_t i = 0; batch->materials != NULL && i < chunk->count; i++) {
        batch->materials[chunk->start + i] = (uint16_t)s->winners[i].label->traits;
    }
    size_t count = chunk->count;
    for (uint64_t misses = ~hits & first_bits(count); misses != 0; misses &= misses - 1, count--) {
        fh_write_in_batch(batch, chunk->start + fh_lowest_bit64(misses), FH_NO_HEIGHT,
                          (fh_vec3){0.0f, 0.0f, 0.0f}, 0);
    }
    return count;
}

size_t FH_KERNEL(fh_soup_heights)(const fh_mesh *mesh, const fh_batch *batch) {
    if (mesh->as.soup.plan.cells == NULL) {
        return fh_heights_in_tree(mesh, batch);
    }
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
