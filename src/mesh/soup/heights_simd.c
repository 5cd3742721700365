/* A batch of heights on a soup, a chunk of points at a time, in rounds. Each round probes one
 * candidate of every point that has one left, with a point in each lane. The steps are short loops
 * with no branch to guess, and each fetches the memory of the next. */
#include "mesh/batch.h"
#include "mesh/soup/candidates.h"
#include "mesh/soup/probe.h"

/* By point. The padding after the last holds valid leftovers, here and in a round. */
typedef struct searches {
    fh_candidates candidates[FH_CHUNK];
    float lines[FH_CHUNK][4];   /* x, z, top and the best height so far */
    float top_levels[FH_CHUNK]; /* plus FLOAT_TO_WHOLE */
    const fh_pair *winners[FH_CHUNK];
    uint16_t halves[FH_CHUNK];
    uint64_t doubted; /* a bit for each point */
} searches;

enum { X, Z, TOP, BEST };

/* The points still searching, and what their next candidates gave. */
typedef struct turn {
    const fh_pair *pairs[FH_CHUNK];
    float best[FH_CHUNK];
    uint16_t ceilings[FH_CHUNK]; /* over the candidates after these */
    uint8_t points[FH_CHUNK];
    uint32_t count;
    uint64_t better, second_halves, doubted, going_on; /* a bit for each place */
} turn;

/* Adding these rounds to a whole number, which is then the low bits. */
#define DOUBLE_TO_WHOLE 0x1p52
#define FLOAT_TO_WHOLE 0x1p23f

/* fh_plan_place for a chunk, but rounded to nearest, which the plan's blur allows. */
static void find_places(const fh_plan *plan, uint32_t side, const float *coordinates,
                        uint32_t count, double *places) {
    const fh_d4 min = fh_d4_splat(plan->min[side]);
    const fh_d4 per_length = fh_d4_splat(plan->per_length[side]);
    const fh_d4 last = fh_d4_splat(plan->last[side]);
    for (uint32_t i = 0; i < count; i += 4) {
        const fh_d4 place =
            fh_d4_mul(fh_d4_sub(fh_d4_load_floats(coordinates + i), min), per_length);
        const fh_d4 within = fh_d4_min(fh_d4_max(place, fh_d4_splat(0.0)), last);
        fh_d4_store(places + i, fh_d4_add(within, fh_d4_splat(DOUBLE_TO_WHOLE)));
    }
}

FH_INLINE uint64_t whole_in(const double *sum) {
    uint64_t bits = 0;
    memcpy(&bits, sum, sizeof bits);
    return bits & (((uint64_t)1 << 52) - 1);
}

/* All the points go down one level of the plan at a time. */
static void find_spots(const fh_plan *plan, const fh_chunk *chunk, fh_plan_spot *spots) {
    double places[2][FH_CHUNK];
    uint64_t in_grids = 0;
    find_places(plan, 0, chunk->x, chunk->count, places[0]);
    find_places(plan, 1, chunk->z, chunk->count, places[1]);
    for (uint32_t i = chunk->count; i-- > 0;) {
        const fh_plan_spot spot =
            fh_plan_enter(plan, whole_in(&places[0][i]), whole_in(&places[1][i]));
        spots[i] = spot;
        in_grids = 2 * in_grids + fh_plan_is_grid(spot.cell);
    }
    while (in_grids != 0) {
        uint64_t points = in_grids;
        for (in_grids = 0; points != 0; points &= points - 1) {
            const uint32_t i = fh_lowest_bit64(points);
            const fh_plan_spot spot = fh_plan_descend(plan, &spots[i]);
            spots[i] = spot;
            in_grids |= (uint64_t)fh_plan_is_grid(spot.cell) << i;
        }
    }
}

/* fh_plan_level in floats, and so off by a hundredth at most, before it is rounded. */
FH_INLINE fh_f8 levels_of(const fh_plan *plan, fh_f8 heights, float bias) {
    const fh_f8 above =
        fh_f8_max(fh_f8_sub(heights, fh_f8_splat((float)plan->lowest)), fh_f8_splat(0.0f));
    const fh_f8 level =
        fh_f8_mul_add(above, fh_f8_splat((float)plan->levels_per_height), fh_f8_splat(bias));
    return fh_f8_min(fh_f8_max(level, fh_f8_splat(0.0f)), fh_f8_splat(FH_PLAN_TOP_LEVEL));
}

static void find_lists(const fh_plan *plan, const fh_chunk *chunk, searches *s) {
    fh_plan_spot spots[FH_CHUNK];
    const uint32_t count = chunk->count;
    find_spots(plan, chunk, spots);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t level = 0;
        memcpy(&level, &s->top_levels[i], sizeof level);
        const fh_candidates c = fh_candidates_at(plan, &spots[i], level);
        for (uint32_t run = 0; run <= FH_PLAN_RUNS; run++) {
            fh_prefetch(fh_group_run(&c, run));
        }
        s->candidates[i] = c;
    }
}

static void lay_lines(const fh_plan *plan, const fh_chunk *chunk, searches *s) {
    for (uint32_t i = 0; i < chunk->count; i += 8) {
        const fh_f8 top = fh_f8_load(chunk->top + i);
        const fh_f8 none = fh_f8_splat(FH_NO_HEIGHT);
        /* Nothing counts under a top that is NaN. */
        fh_f8 lines[4] = {fh_f8_load(chunk->x + i), fh_f8_load(chunk->z + i),
                          fh_f8_if_less(none, top, top, none), none};
        fh_f8_store(s->top_levels + i,
                    fh_f8_add(levels_of(plan, lines[TOP], 0.0f), fh_f8_splat(FLOAT_TO_WHOLE)));
        fh_f8_transpose(lines);
        for (uint32_t lane = 0; lane < 8; lane++) {
            fh_f8_store_half(s->lines[i + lane], lines[lane % 4], lane / 4);
        }
    }
}

FH_INLINE void deal(const fh_soup *soup, fh_candidates *c, uint32_t point, turn *t,
                    uint32_t place) {
    const fh_pair *pair = fh_take_candidate(soup, c);
    fh_prefetch(pair);
    t->ceilings[place] = (uint16_t)fh_ceiling_at(c, fh_place_of(c->pending));
    t->pairs[place] = pair;
    t->points[place] = (uint8_t)point;
}

/* Every point plays in the first round, with a stand-in if its first group has no candidate. */
static void deal_first(const fh_soup *soup, const fh_chunk *chunk, searches *s, turn *t) {
    const uint32_t count = chunk->count;
    for (uint32_t i = 0; i < count; i++) {
        fh_candidates c = s->candidates[i];
        fh_sieve_group(&soup->plan, &c);
        deal(soup, &c, i, t, i);
        s->candidates[i].pending = c.pending;
    }
    t->count = count;
}

/* Eight pairs by x, up and the side axis, with a vector for each corner. */
typedef struct corners {
    fh_f8 along[3][4];
} corners;

/* One axis of eight triangles: their tips, and the edges from those to corners 0 and 2. */
typedef struct edges {
    fh_f8 tip, first, second;
} edges;

FH_INLINE void load_axis(const fh_pair *const *pairs, uint32_t axis, fh_f8 along[4]) {
    for (uint32_t i = 0; i < 4; i++) {
        along[i] = fh_f8_load_halves(pairs[i]->corners[axis], pairs[i + 4]->corners[axis]);
    }
    fh_f8_transpose(along);
}

FH_INLINE void load_pairs(const fh_mesh *mesh, const fh_pair *const *pairs, corners *c) {
    load_axis(pairs, 0, c->along[0]);
    load_axis(pairs, mesh->up_axis, c->along[1]);
    load_axis(pairs, mesh->side_axis, c->along[2]);
}

FH_INLINE edges edges_from(fh_f8 tip, const fh_f8 along[4]) {
    return (edges){tip, fh_f8_sub(along[0], tip), fh_f8_sub(along[2], tip)};
}

FH_INLINE fh_f8 reach_of(const edges *e) {
    return fh_f8_max(fh_f8_abs(e->first), fh_f8_abs(e->second));
}

/* Twice the signed area in the plane of two axes. */
FH_INLINE fh_f8 area_in(const edges *a, const edges *b) {
    return fh_determinant(a->first, b->first, a->second, b->second);
}

/* The heights that count in one half. Adds to the lanes in doubt. */
FH_INLINE fh_f8 probe_half(const corners *c, uint32_t tip, const fh_f8 lines[4],
                           uint32_t *doubted) {
    const edges x = edges_from(c->along[0][tip], c->along[0]);
    const edges y = edges_from(c->along[1][tip], c->along[1]);
    const edges z = edges_from(c->along[2][tip], c->along[2]);
    const fh_f8 per_area = fh_per_area(area_in(&x, &z));
    const fh_f8 to_x = fh_f8_sub(lines[X], x.tip);
    const fh_f8 to_z = fh_f8_sub(lines[Z], z.tip);
    const fh_f8 u = fh_f8_mul(fh_determinant(to_x, to_z, x.second, z.second), per_area);
    const fh_f8 v = fh_f8_mul(fh_determinant(x.first, z.first, to_x, to_z), per_area);
    const fh_verdict verdict =
        fh_judge_weights(u, v, fh_f8_mul(reach_of(&x), reach_of(&z)), per_area);
    const fh_f8 rise = fh_f8_add(fh_f8_mul(u, y.first), fh_f8_mul(v, y.second));
    *doubted |= fh_lanes_in_doubt(&verdict);
    return fh_heights_that_count(&verdict, fh_f8_absorb(fh_f8_add(y.tip, rise)), lines[TOP]);
}

/* Those where two heights that count are equal. */
FH_INLINE uint32_t lanes_tied(fh_f8 a, fh_f8 b) {
    return fh_f8_less_equal(fh_f8_max(fh_f8_max(a, b), fh_f8_splat(FH_LOWEST_FLOOR)),
                            fh_f8_min(a, b));
}

FH_INLINE void probe_eight(const fh_mesh *mesh, const searches *s, turn *t, uint32_t i) {
    fh_f8 lines[4];
    corners c;
    uint32_t doubted = 0;
    for (uint32_t lane = 0; lane < 4; lane++) {
        lines[lane] =
            fh_f8_load_halves(s->lines[t->points[i + lane]], s->lines[t->points[i + lane + 4]]);
    }
    fh_f8_transpose(lines);
    load_pairs(mesh, t->pairs + i, &c);
    const fh_f8 first = probe_half(&c, 1, lines, &doubted);
    const fh_f8 second = probe_half(&c, 3, lines, &doubted);
    const fh_f8 height = fh_f8_max(first, second);
    const fh_f8 best = fh_f8_max(lines[BEST], height);
    const fh_f8 ceilings = fh_f8_load_shorts(t->ceilings + i, t->ceilings + i + 4);
    fh_f8_store(t->best + i, best);
    t->going_on |= (uint64_t)fh_f8_less(levels_of(&mesh->as.soup.plan, best, -0.1f), ceilings) << i;
    t->better |= (uint64_t)fh_f8_less(lines[BEST], height) << i;
    t->second_halves |= (uint64_t)fh_f8_less(first, second) << i;
    t->doubted |= (uint64_t)(doubted | lanes_tied(first, second) | lanes_tied(height, lines[BEST]))
                  << i;
}

static uint64_t first_bits(uint32_t count) {
    return ~(uint64_t)0 >> (64 - count);
}

static void keep_findings(searches *s, const turn *t) {
    for (uint64_t places = t->better & first_bits(t->count); places != 0; places &= places - 1) {
        const uint32_t i = fh_lowest_bit64(places);
        const uint32_t point = t->points[i];
        s->lines[point][BEST] = t->best[i];
        s->winners[point] = t->pairs[i];
        s->halves[point] = (uint16_t)(t->second_halves >> i & 1u);
    }
    for (uint64_t places = t->doubted & first_bits(t->count); places != 0; places &= places - 1) {
        s->doubted |= (uint64_t)1 << t->points[fh_lowest_bit64(places)];
    }
}

static void deal_next(const fh_soup *soup, searches *s, turn *t) {
    for (uint32_t i = 0; soup->plan.has_awkward_pairs && i < t->count; i++) {
        s->doubted |= (uint64_t)t->pairs[i]->awkward << t->points[i];
    }
    uint32_t count = 0;
    for (uint64_t places = t->going_on & ~t->doubted & first_bits(t->count); places != 0;
         places &= places - 1) {
        const uint32_t point = t->points[fh_lowest_bit64(places)];
        fh_candidates *c = &s->candidates[point];
        if (c->pending != 0 || fh_has_candidate(&soup->plan, c, 0)) {
            deal(soup, c, point, t, count++);
        }
    }
    t->count = count;
}

static void search_plan(const fh_mesh *mesh, const fh_chunk *chunk, searches *s, turn *t) {
    const fh_soup *soup = &mesh->as.soup;
    find_lists(&soup->plan, chunk, s);
    deal_first(soup, chunk, s, t);
    while (t->count > 0) {
        t->better = t->second_halves = t->doubted = t->going_on = 0;
        for (uint32_t i = 0; i < t->count; i += 8) {
            probe_eight(mesh, s, t, i);
        }
        keep_findings(s, t);
        deal_next(soup, s, t);
    }
}

FH_INLINE void write_normals(const fh_mesh *mesh, const fh_batch *batch, const fh_chunk *chunk,
                             const searches *s, uint32_t i, fh_f8 heights) {
    const fh_f8 zero = fh_f8_splat(0.0f);
    const fh_f8 halves = fh_f8_load_shorts(s->halves + i, s->halves + i + 4);
    corners c;
    edges e[3];
    fh_f8 normal[3];
    load_pairs(mesh, s->winners + i, &c);
    for (uint32_t axis = 0; axis < 3; axis++) {
        e[axis] = edges_from(fh_f8_if_less(zero, halves, c.along[axis][3], c.along[axis][1]),
                             c.along[axis]);
    }
    const fh_f8 per_area = fh_per_area(area_in(&e[0], &e[2]));
    fh_normals_of_falls(fh_f8_mul(area_in(&e[2], &e[1]), per_area),
                        fh_f8_mul(area_in(&e[1], &e[0]), per_area), normal);
    for (uint32_t axis = 0; axis < 3; axis++) {
        normal[axis] = fh_f8_if_less(fh_f8_splat(FH_NO_HEIGHT), heights, normal[axis], zero);
    }
    fh_write_normals(mesh, batch, chunk, i, normal);
}

/* Returns a bit for each hit. */
static uint64_t write_answers(const fh_mesh *mesh, const fh_batch *batch, const fh_chunk *chunk,
                              const searches *s) {
    uint64_t hits = 0;
    for (uint32_t i = 0; i < chunk->count; i += 8) {
        fh_f8 lines[4];
        for (uint32_t lane = 0; lane < 4; lane++) {
            lines[lane] = fh_f8_load_halves(s->lines[i + lane], s->lines[i + lane + 4]);
        }
        fh_f8_transpose(lines);
        hits |= (uint64_t)fh_f8_less(fh_f8_splat(FH_NO_HEIGHT), lines[BEST]) << i;
        fh_write_heights(batch, chunk, i, lines[BEST]);
        if (batch->normals != NULL) {
            write_normals(mesh, batch, chunk, s, i, lines[BEST]);
        }
    }
    for (uint32_t i = 0; i < chunk->count && batch->materials != NULL; i++) {
        batch->materials[chunk->start + i] =
            (hits >> i & 1u) != 0 ? s->winners[i]->material[s->halves[i]] : (uint16_t)0;
    }
    return hits;
}

static size_t answer_chunk(const fh_mesh *mesh, const fh_batch *batch, const fh_chunk *chunk,
                           searches *s, turn *t) {
    const bool has_plan = mesh->as.soup.plan.cells != NULL;
    s->doubted = has_plan ? 0 : first_bits(chunk->count);
    lay_lines(&mesh->as.soup.plan, chunk, s);
    if (has_plan) {
        search_plan(mesh, chunk, s, t);
    }
    size_t hits = chunk->count;
    uint64_t others =
        (~write_answers(mesh, batch, chunk, s) | s->doubted) & first_bits(chunk->count);
    for (; others != 0; others &= others - 1) {
        const uint32_t i = fh_lowest_bit64(others);
        if ((s->doubted >> i & 1u) != 0) {
            const fh_surface surface = FH_KERNEL(fh_soup_surface)(mesh, fh_chunk_plumb(chunk, i));
            hits += fh_report_in_batch(mesh, &surface, batch, chunk->start + i);
        }
        hits--;
    }
    return hits;
}

size_t FH_KERNEL(fh_soup_heights)(const fh_mesh *mesh, const fh_batch *batch) {
    static const fh_pair no_pair = {0};
    searches s;
    turn t;
    size_t hits = 0;
    for (uint32_t i = 0; i < FH_CHUNK && i < batch->count + 8; i++) {
        s.winners[i] = t.pairs[i] = &no_pair;
        s.halves[i] = t.ceilings[i] = t.points[i] = 0;
    }
    for (size_t start = 0; start < batch->count; start += FH_CHUNK) {
        fh_chunk chunk;
        fh_read_chunk(mesh, batch, start, &chunk);
        hits += answer_chunk(mesh, batch, &chunk, &s, &t);
    }
    return hits;
}
