/* Heights on a soup. The plan lists the candidates, highest first, and the search ends at the first
 * that lies wholly below the best so far. */
#include "mesh/floor.h"

#include "base/lanes.h"

/* A batch works on this many points at once, so that their cache misses overlap. */
#define CHUNK 32u

/* Keeps an upright half from dividing by 0, and is lost in any other's area. */
#define LEAST_AREA 0x1p-600

/* A query on its way through the plan. */
typedef struct search {
    fh_plan_spot spot;
    uint32_t levels;  /* as a list's, which must be at least these */
    uint32_t pending; /* the candidates among the first group of entries */
} search;

/* The best triangle so far, and the weights of its pair's corners 0 and 2. */
typedef struct choice {
    const fh_pair *pair;
    uint32_t half;
    float height;
    double weights[2];
} choice;

FH_INLINE uint32_t eight_candidates(const search *s, size_t first) {
    return fh_sieve(fh_plan_run(&s->spot, FH_PLAN_LOWS) + first,
                    fh_plan_run(&s->spot, FH_PLAN_WIDTHS) + first, s->spot.bytes,
                    fh_plan_run(&s->spot, FH_PLAN_LEVELS) + first, s->levels);
}

/* Reads a whole group even past the list's end, where there are always words. */
FH_INLINE uint32_t candidates(const search *s, uint32_t first) {
    const uint32_t left = s->spot.length - first;
    const uint32_t listed = (1u << (left < FH_PLAN_GROUP ? left : FH_PLAN_GROUP)) - 1u;
    return (eight_candidates(s, first) | eight_candidates(s, (size_t)first + 8) << 8) & listed;
}

/* An unplaced height is a float, which compares exactly with a pair's own. */
FH_INLINE uint32_t level_of(const fh_plan *plan, const fh_plumb *plumb, bool placed, float height,
                            double side) {
    return fh_plan_level(plan, placed ? fh_own_height(plumb, height, side) : (double)height);
}

FH_INLINE search begin_search(const fh_plan *plan, const fh_plumb *plumb, bool placed) {
    return (search){fh_plan_find(plan, plumb->x, plumb->z),
                    ~level_of(plan, plumb, placed, plumb->top, 1.0) << 16, 0};
}

FH_INLINE void consider(const fh_plumb *plumb, choice next, choice *best) {
    if (next.height <= plumb->top &&
        (next.height > best->height ||
         (next.height == best->height &&
          next.pair->triangle[next.half] < best->pair->triangle[best->half]))) {
        *best = next;
    }
}

/* The watertight test, for a point on or near an edge. */
static FH_NOINLINE choice try_exactly(const fh_mesh *mesh, const fh_pair *pair, fh_plumb plumb,
                                      choice best) {
    for (uint32_t half = 0; half < 2; half++) {
        const fh_dtriangle t = {fh_upright(mesh, fh_widen(fh_pair_corner(pair, 1 + 2 * half))),
                                fh_upright(mesh, fh_widen(fh_pair_corner(pair, 0))),
                                fh_upright(mesh, fh_widen(fh_pair_corner(pair, 2)))};
        const fh_weights w = fh_plumb_weights(&plumb, &t);
        if ((pair->floors >> 2 * half & 1u) != 0 && fh_weights_inside(&w) &&
            fh_plumb_is_finite(&plumb)) {
            const fh_face face = {t, 0, 0};
            const fh_surface surface = fh_surface_of(&plumb, &face, &w);
            consider(&plumb, (choice){pair, half, surface.height, {surface.u, surface.v}}, &best);
        }
    }
    return best;
}

FH_INLINE fh_d4 sum_of_each_half(fh_d4 a) {
    return fh_d4_add(a, fh_d4_swap(a));
}

/* Moller-Trumbore on both halves at once, each in two lanes that hold the edges from its tip to
 * corners 0 and 2. Only a point that is clearly inside one half, or outside both, is settled here.
 */
FH_INLINE void try_pair(const fh_mesh *mesh, const fh_pair *pair, const fh_plumb *plumb,
                        choice *best) {
    const fh_d4 tip_x = fh_d4_load_odds(pair->corners[0]);
    const fh_d4 tip_y = fh_d4_load_odds(pair->corners[mesh->up_axis]);
    const fh_d4 tip_z = fh_d4_load_odds(pair->corners[mesh->side_axis]);
    const fh_d4 edge_x = fh_d4_sub(fh_d4_load_evens(pair->corners[0]), tip_x);
    const fh_d4 edge_y = fh_d4_sub(fh_d4_load_evens(pair->corners[mesh->up_axis]), tip_y);
    const fh_d4 edge_z = fh_d4_sub(fh_d4_load_evens(pair->corners[mesh->side_axis]), tip_z);
    const fh_d4 other_x = fh_d4_swap(edge_x);
    const fh_d4 other_z = fh_d4_swap(edge_z);
    const fh_d4 area = fh_d4_sub(fh_d4_mul(edge_x, other_z), fh_d4_mul(edge_z, other_x));
    const fh_d4 part = fh_d4_sub(fh_d4_mul(fh_d4_sub(fh_d4_splat(plumb->x), tip_x), other_z),
                                 fh_d4_mul(fh_d4_sub(fh_d4_splat(plumb->z), tip_z), other_x));
    const fh_d4 weights = fh_d4_div(part, fh_d4_add(area, fh_d4_splat(LEAST_AREA)));
    const fh_d4 least = fh_d4_min(fh_d4_min(weights, fh_d4_swap(weights)),
                                  fh_d4_sub(fh_d4_splat(1.0), sum_of_each_half(weights)));
    const uint32_t nearby =
        (fh_d4_less(fh_d4_splat(-FH_CLEARLY_INSIDE), least) | ~FH_BOTH_HALVES) & pair->floors;
    if (nearby == 0) {
        return;
    }
    const uint32_t inside = fh_d4_less(fh_d4_splat(FH_CLEARLY_INSIDE), least) & FH_BOTH_HALVES;
    if (((nearby & ~inside) | (nearby & (nearby - 1))) != 0) {
        *best = try_exactly(mesh, pair, *plumb, *best);
        return;
    }
    double lanes[2][4];
    fh_d4_store(lanes[0], weights);
    fh_d4_store(lanes[1], fh_d4_add(tip_y, sum_of_each_half(fh_d4_mul(weights, edge_y))));
    const uint32_t lane = nearby >> 1;
    const float height = fh_narrow(plumb->offset + plumb->scale * lanes[1][lane]);
    consider(plumb, (choice){pair, lane >> 1, height, {lanes[0][lane], lanes[0][lane + 1]}}, best);
}

FH_INLINE choice finish_search(const fh_mesh *mesh, const search *s, const fh_plumb *plumb,
                               bool placed) {
    const fh_soup *soup = &mesh->as.soup;
    const uint32_t *levels = fh_plan_run(&s->spot, FH_PLAN_LEVELS);
    const uint32_t *listed = fh_plan_run(&s->spot, FH_PLAN_PAIRS);
    choice best = {.height = -INFINITY};
    uint32_t pending = s->pending;
    uint32_t first = 0;
    for (;;) {
        while (pending == 0) {
            first += FH_PLAN_GROUP;
            if (first >= s->spot.length ||
                (levels[first] & FH_PLAN_TOP_LEVEL) <
                    level_of(&soup->plan, plumb, placed, best.height, -1.0)) {
                return best;
            }
            pending = candidates(s, first);
        }
        try_pair(mesh, &soup->pairs[listed[first + fh_lowest_bit(pending)]], plumb, &best);
        pending &= pending - 1;
        if (pending != 0 && (levels[first + fh_lowest_bit(pending)] & FH_PLAN_TOP_LEVEL) <
                                level_of(&soup->plan, plumb, placed, best.height, -1.0)) {
            return best;
        }
    }
}

FH_INLINE fh_dvec upright_corner(const fh_mesh *mesh, const fh_pair *pair, uint32_t corner) {
    return (fh_dvec){pair->corners[0][corner], pair->corners[mesh->up_axis][corner],
                     pair->corners[mesh->side_axis][corner]};
}

FH_INLINE fh_surface surface_of(const fh_mesh *mesh, const choice *best) {
    const fh_pair *pair = best->pair;
    if (pair == NULL) {
        return fh_no_surface();
    }
    const uint32_t half = best->half;
    const fh_dtriangle t = {upright_corner(mesh, pair, 1 + 2 * half), upright_corner(mesh, pair, 0),
                            upright_corner(mesh, pair, 2)};
    const double of_tip = fh_max(1.0 - (best->weights[0] + best->weights[1]), 0.0);
    const double weights[4] = {best->weights[0], of_tip, best->weights[1], of_tip};
    return (fh_surface){fh_area_normal(&t),
                        weights[fh_corner_of(pair, half, 1)],
                        weights[fh_corner_of(pair, half, 2)],
                        best->height,
                        pair->triangle[half],
                        pair->material[half]};
}

FH_INLINE fh_surface find_surface(const fh_mesh *mesh, const fh_plumb *plumb, bool placed) {
    const fh_plan *plan = &mesh->as.soup.plan;
    if (plan->cells == NULL) {
        return fh_surface_in_tree(mesh, *plumb);
    }
    search s = begin_search(plan, plumb, placed);
    fh_prefetch(fh_plan_run(&s.spot, FH_PLAN_PAIRS) + s.spot.length - 1);
    s.pending = candidates(&s, 0);
    const choice best = finish_search(mesh, &s, plumb, placed);
    return surface_of(mesh, &best);
}

bool FH_KERNEL(fh_soup_height)(const fh_mesh *mesh, float x, float z, float *height) {
    const fh_plumb plumb = fh_unplaced_plumb(x, z, FLT_MAX);
    const fh_surface surface = find_surface(mesh, &plumb, false);
    return fh_report_height(&surface, height);
}

bool FH_KERNEL(fh_soup_ground)(const fh_mesh *mesh, fh_vec3 point, float max_distance,
                               fh_hit *hit) {
    const fh_plumb plumb = fh_plumb_from(mesh, point);
    const fh_surface surface = find_surface(mesh, &plumb, false);
    return fh_report_ground(mesh, &plumb, &surface, max_distance, hit);
}

bool FH_KERNEL(fh_soup_floor)(const fh_mesh *mesh, const fh_plumb *plumb, fh_floor *floor) {
    const fh_surface surface = find_surface(mesh, plumb, true);
    return fh_report_floor(mesh, &surface, floor);
}

FH_INLINE fh_plumb plumb_at(const fh_mesh *mesh, const fh_batch *batch, size_t index) {
    return fh_plumb_from(mesh, fh_point_at(batch->points, batch->stride, index));
}

FH_INLINE void fetch_list(const fh_mesh *mesh, const fh_plumb *plumb, search *s) {
    *s = begin_search(&mesh->as.soup.plan, plumb, false);
    for (uint32_t run = 0; run <= FH_PLAN_RUNS; run++) {
        fh_prefetch(fh_plan_run(&s->spot, run));
    }
}

FH_INLINE void fetch_pairs(const fh_mesh *mesh, search *s) {
    s->pending = candidates(s, 0);
    if (s->pending != 0) {
        const uint32_t *listed = fh_plan_run(&s->spot, FH_PLAN_PAIRS);
        const uint32_t rest = s->pending & (s->pending - 1);
        fh_prefetch(&mesh->as.soup.pairs[listed[fh_lowest_bit(s->pending)]]);
        fh_prefetch(&mesh->as.soup.pairs[listed[fh_lowest_bit(rest | s->pending * (rest == 0))]]);
    }
}

static size_t answer_chunk(const fh_mesh *mesh, const fh_batch *batch, size_t start, size_t count) {
    search searches[CHUNK];
    for (size_t i = 0; i < count; i++) {
        const fh_plumb plumb = plumb_at(mesh, batch, start + i);
        fetch_list(mesh, &plumb, &searches[i]);
    }
    for (size_t i = 0; i < count; i++) {
        fetch_pairs(mesh, &searches[i]);
    }
    size_t hits = 0;
    for (size_t i = 0; i < count; i++) {
        const fh_plumb plumb = plumb_at(mesh, batch, start + i);
        const choice best = finish_search(mesh, &searches[i], &plumb, false);
        const fh_surface surface = surface_of(mesh, &best);
        hits += fh_report_in_batch(mesh, &surface, batch, start + i);
    }
    return hits;
}

size_t FH_KERNEL(fh_soup_heights)(const fh_mesh *mesh, const fh_batch *batch) {
    size_t hits = 0;
    if (mesh->as.soup.plan.cells == NULL) {
        for (size_t i = 0; i < batch->count; i++) {
            const fh_surface surface = fh_surface_in_tree(mesh, plumb_at(mesh, batch, i));
            hits += fh_report_in_batch(mesh, &surface, batch, i);
        }
        return hits;
    }
    for (size_t start = 0; start < batch->count; start += CHUNK) {
        const size_t left = batch->count - start;
        hits += answer_chunk(mesh, batch, start, left < CHUNK ? left : CHUNK);
    }
    return hits;
}
