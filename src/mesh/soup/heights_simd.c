/* A batch of heights on a soup, a chunk of points at a time, in rounds. Each round probes one
 * candidate of every point that has one left, with a point in each lane. The steps are short loops
 * with no branch to guess, and each fetches the memory of the next. */
#include "mesh/batch.h"
#include "mesh/soup/candidates.h"
#include "mesh/soup/probe.h"

/* By point. The padding after the last holds valid leftovers, here and in a round. */
typedef struct searches {
    fh_candidates candidates[FH_CHUNK];
    float lines[FH_CHUNK][4]; /* x, z, top and the best height so far */
    const fh_pair *winners[FH_CHUNK];
    uint16_t halves[FH_CHUNK];
    uint64_t doubted; /* a bit for each point */
} searches;

enum { X, Z, TOP, BEST };

/* The points still searching, and what their next candidates gave. */
typedef struct turn {
    const fh_pair *pairs[FH_CHUNK];
    float best[FH_CHUNK];
    uint8_t points[FH_CHUNK + 1];
    uint32_t count;
    uint64_t better, second_halves, doubted; /* a bit for each place */
} turn;

static void find_lists(const fh_plan *plan, const fh_chunk *chunk, searches *s) {
    const uint32_t count = chunk->count;
    for (uint32_t i = 0; i < count; i++) {
        const fh_candidates c =
            fh_candidates_at(plan, chunk->x[i], chunk->z[i], fh_plan_level(plan, chunk->top[i]));
        for (uint32_t run = 0; run <= FH_PLAN_RUNS; run++) {
            fh_prefetch(fh_group_run(&c, run));
        }
        s->candidates[i] = c;
    }
}

static void lay_lines(const fh_chunk *chunk, searches *s) {
    for (uint32_t i = 0; i < chunk->count; i += 8) {
        const fh_f8 top = fh_f8_load(chunk->top + i);
        const fh_f8 none = fh_f8_splat(FH_NO_HEIGHT);
        /* Nothing counts under a top that is NaN. */
        fh_f8 lines[4] = {fh_f8_load(chunk->x + i), fh_f8_load(chunk->z + i),
                          fh_f8_if_less(none, top, top, none), none};
        fh_f8_transpose(lines);
        for (uint32_t lane = 0; lane < 8; lane++) {
            fh_f8_store_half(s->lines[i + lane], lines[lane % 4], lane / 4);
        }
    }
}

/* Has the point a candidate that reaches the level? Only the rare move to another group branches.
 */
FH_INLINE uint32_t goes_on(fh_candidates *c, uint32_t level) {
    const uint32_t place = fh_place_of(c->pending);
    const uint32_t reaches = fh_reaches(c, place, level);
    return (reaches & place / FH_PLAN_GROUP) != 0 ? fh_has_candidate(c, level) : reaches;
}

static void sieve_lists(const fh_chunk *chunk, searches *s, turn *t) {
    const uint32_t points = chunk->count;
    uint32_t count = 0;
    for (uint32_t i = 0; i < points; i++) {
        fh_sieve_group(&s->candidates[i]);
    }
    for (uint32_t i = 0; i < points; i++) {
        t->points[count] = (uint8_t)i;
        count += s->candidates[i].pending != 0 || fh_has_candidate(&s->candidates[i], 0);
    }
    t->count = count;
}

static void deal(const fh_soup *soup, searches *s, turn *t) {
    const uint32_t count = t->count;
    for (uint32_t i = 0; i < count; i++) {
        t->pairs[i] = fh_take_candidate(soup, &s->candidates[t->points[i]]);
        fh_prefetch(t->pairs[i]);
    }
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
    const fh_f8 least = fh_least_weight(u, v);
    const fh_f8 rise = fh_f8_add(fh_f8_mul(u, y.first), fh_f8_mul(v, y.second));
    *doubted |= fh_lanes_in_doubt(least);
    return fh_heights_that_count(least, fh_f8_absorb(fh_f8_add(y.tip, rise)), lines[TOP]);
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
    fh_f8_store(t->best + i, fh_f8_max(lines[BEST], height));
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

static void choose_next_points(const fh_plan *plan, searches *s, turn *t) {
    const uint32_t played = t->count;
    uint64_t awkward = 0;
    uint64_t going_on = 0;
    for (uint32_t i = 0; i < played; i++) {
        const uint32_t point = t->points[i];
        awkward |= (uint64_t)t->pairs[i]->awkward << point;
        going_on |= (uint64_t)goes_on(&s->candidates[point], fh_plan_level(plan, t->best[i]))
                    << point;
    }
    s->doubted |= awkward;
    uint32_t count = 0;
    for (going_on &= ~s->doubted; going_on != 0; going_on &= going_on - 1) {
        t->points[count++] = (uint8_t)fh_lowest_bit64(going_on);
    }
    t->count = count;
}

static void search_plan(const fh_mesh *mesh, const fh_chunk *chunk, searches *s, turn *t) {
    const fh_soup *soup = &mesh->as.soup;
    find_lists(&soup->plan, chunk, s);
    sieve_lists(chunk, s, t);
    while (t->count > 0) {
        deal(soup, s, t);
        t->better = t->second_halves = t->doubted = 0;
        for (uint32_t i = 0; i < t->count; i += 8) {
            probe_eight(mesh, s, t, i);
        }
        keep_findings(s, t);
        choose_next_points(&soup->plan, s, t);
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
    lay_lines(chunk, s);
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
        s.halves[i] = t.points[i] = 0;
    }
    for (size_t start = 0; start < batch->count; start += FH_CHUNK) {
        fh_chunk chunk;
        fh_read_chunk(mesh, batch, start, &chunk);
        hits += answer_chunk(mesh, batch, &chunk, &s, &t);
    }
    return hits;
}
