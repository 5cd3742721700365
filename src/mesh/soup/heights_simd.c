/* A batch of heights on a soup, a chunk of points at a time, in rounds. Each round probes one
 * candidate of every point that has one left, with a point in each lane. The steps are short loops
 * with no branch to guess, and each fetches the memory of the next. */
#include "mesh/batch.h"
#include "mesh/soup/candidates.h"
#include "mesh/soup/probe.h"

typedef struct searches {
    fh_candidates candidates[FH_CHUNK];
    float best[FH_CHUNK];
    const fh_pair *winners[FH_CHUNK];
    uint16_t halves[FH_CHUNK];
    uint64_t doubted; /* a bit for each point */
} searches;

/* The points still searching, and their candidates. Past count it holds valid leftovers. */
typedef struct turn {
    const fh_pair *pairs[FH_CHUNK];
    float x[FH_CHUNK], z[FH_CHUNK], top[FH_CHUNK], best[FH_CHUNK];
    uint8_t points[FH_CHUNK];
    uint32_t count;
    /* What the probes found, a bit for each place above. */
    uint64_t better, second_halves, doubted, open[2];
} turn;

static void find_lists(const fh_plan *plan, const fh_chunk *chunk, searches *s) {
    for (uint32_t i = 0; i < chunk->count; i++) {
        const fh_candidates c =
            fh_candidates_at(plan, chunk->x[i], chunk->z[i], fh_plan_level(plan, chunk->top[i]));
        for (uint32_t run = 0; run <= FH_PLAN_RUNS; run++) {
            fh_prefetch(fh_group_run(&c, run));
        }
        s->candidates[i] = c;
        s->best[i] = FH_NO_HEIGHT;
    }
}

/* Puts the point in the next round if it has a candidate that reaches the level. */
FH_INLINE uint32_t enter(const fh_soup *soup, fh_candidates *c, uint32_t point, uint32_t level,
                         uint8_t *points, uint32_t count) {
    const uint32_t place = fh_place_of(c->pending);
    uint32_t goes_on = fh_reaches(c, place, level);
    (void)soup;
    if ((goes_on & place / FH_PLAN_GROUP) != 0) {
        goes_on = fh_has_candidate(c, level);
    }
    points[count] = (uint8_t)point;
    return count + goes_on;
}

static void sieve_lists(const fh_soup *soup, const fh_chunk *chunk, searches *s, turn *t) {
    for (uint32_t i = 0; i < chunk->count; i++) {
        fh_sieve_group(&s->candidates[i]);
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < chunk->count; i++) {
        count = enter(soup, &s->candidates[i], i, 0, t->points, count);
    }
    t->count = count;
}

static void deal(const fh_soup *soup, const fh_chunk *chunk, searches *s, turn *t) {
    const uint32_t count = t->count;
    for (uint32_t i = 0; i < count; i++) {
        const uint32_t point = t->points[i];
        t->pairs[i] = fh_take_candidate(soup, &s->candidates[point]);
        fh_prefetch(t->pairs[i]);
        t->x[i] = chunk->x[point];
        t->z[i] = chunk->z[point];
        t->top[i] = chunk->top[point];
        t->best[i] = s->best[point];
    }
}

/* One axis of eight pairs, a vector for each corner. */
FH_INLINE void load_corners(const fh_pair *const *pairs, uint32_t axis, fh_f8 corners[4]) {
    for (uint32_t i = 0; i < 4; i++) {
        corners[i] = fh_f8_load_halves(pairs[i]->corners[axis], pairs[i + 4]->corners[axis]);
    }
    fh_f8_transpose(corners);
}

FH_INLINE void load_pairs(const fh_mesh *mesh, const fh_pair *const *pairs, fh_f8 corners[3][4]) {
    load_corners(pairs, 0, corners[0]);
    load_corners(pairs, mesh->up_axis, corners[1]);
    load_corners(pairs, mesh->side_axis, corners[2]);
}

/* Raises best where the half counts and is higher, and returns those lanes. */
FH_INLINE uint32_t probe_half(fh_f8 corners[3][4], uint32_t half, turn *t, uint32_t i) {
    fh_edges edges[3];
    for (uint32_t axis = 0; axis < 3; axis++) {
        edges[axis] =
            fh_edges_from(corners[axis][1 + 2 * half], corners[axis][0], corners[axis][2]);
    }
    const fh_probe probe = fh_probe_triangles(edges, fh_f8_sub(fh_f8_load(t->x + i), edges[0].tip),
                                              fh_f8_sub(fh_f8_load(t->z + i), edges[2].tip));
    const fh_f8 height = fh_heights_that_count(&probe, probe.height, fh_f8_load(t->top + i));
    const fh_f8 best = fh_f8_load(t->best + i);
    const uint32_t higher = fh_f8_less(best, height);
    const uint32_t ties =
        fh_f8_less_equal(best, probe.height) & fh_f8_less_equal(probe.height, best);
    const uint32_t open = fh_lanes_outside(&probe) ^ 0xffu;
    fh_f8_store(t->best + i, fh_f8_max(best, height));
    t->doubted |= (uint64_t)(open & (ties | ~fh_lanes_inside(&probe))) << i;
    t->open[half] |= (uint64_t)open << i;
    return higher;
}

static void probe_pairs(const fh_mesh *mesh, turn *t) {
    t->better = t->second_halves = t->doubted = t->open[0] = t->open[1] = 0;
    for (uint32_t i = 0; i < t->count; i += 8) {
        fh_f8 corners[3][4];
        load_pairs(mesh, t->pairs + i, corners);
        const uint32_t first = probe_half(corners, 0, t, i);
        const uint32_t second = probe_half(corners, 1, t, i);
        t->better |= (uint64_t)(first | second) << i;
        t->second_halves |= (uint64_t)second << i;
    }
}

/* Keeps what the round found, and leaves the points of the next in it. */
static void settle(const fh_soup *soup, searches *s, turn *t) {
    const uint32_t played = t->count;
    uint32_t awkward = 0;
    uint32_t count = 0;
    for (uint64_t places = t->better & (~(uint64_t)0 >> (64 - played)); places != 0;
         places &= places - 1) {
        const uint32_t i = fh_lowest_bit64(places);
        const uint32_t point = t->points[i];
        s->best[point] = t->best[i];
        s->winners[point] = t->pairs[i];
        s->halves[point] = (uint8_t)(t->second_halves >> i & 1u);
    }
    for (uint32_t i = 0; i < played; i++) {
        awkward |= t->pairs[i]->awkward;
    }
    for (uint32_t i = 0; i < played && (awkward | t->doubted) != 0; i++) {
        const uint64_t open = (t->open[0] >> i & 1u) | (t->open[1] >> i & 1u) << 1;
        s->doubted |= (uint64_t)(((t->doubted >> i & 1u) | (open & t->pairs[i]->awkward)) != 0)
                      << t->points[i];
    }
    for (uint32_t i = 0; i < played; i++) {
        const uint32_t point = t->points[i];
        count = enter(soup, &s->candidates[point], point, fh_plan_level(&soup->plan, t->best[i]),
                      t->points, count);
    }
    t->count = count;
}

static void write_normals(const fh_mesh *mesh, const fh_batch *batch, const fh_chunk *chunk,
                          const searches *s) {
    for (uint32_t i = 0; i < chunk->count; i += 8) {
        const fh_f8 zero = fh_f8_splat(0.0f);
        fh_f8 corners[3][4];
        fh_edges edges[3];
        fh_f8 normal[3];
        load_pairs(mesh, s->winners + i, corners);
        const fh_f8 halves = fh_f8_load_shorts(s->halves + i, s->halves + i + 4);
        for (uint32_t axis = 0; axis < 3; axis++) {
            const fh_f8 *c = corners[axis];
            edges[axis] = fh_edges_from(fh_f8_if_less(zero, halves, c[3], c[1]), c[0], c[2]);
        }
        fh_normals_of_triangles(edges, normal);
        for (uint32_t axis = 0; axis < 3; axis++) {
            normal[axis] = fh_f8_if_less(fh_f8_splat(FH_NO_HEIGHT), fh_f8_load(s->best + i),
                                         normal[axis], zero);
        }
        fh_write_normals(mesh, batch, chunk, i, normal);
    }
}

static size_t write_answers(const fh_mesh *mesh, const fh_batch *batch, const fh_chunk *chunk,
                            const searches *s) {
    size_t hits = 0;
    for (uint32_t i = 0; i < chunk->count; i += 8) {
        fh_write_heights(batch, chunk, i, fh_f8_load(s->best + i));
    }
    if (batch->normals != NULL) {
        write_normals(mesh, batch, chunk, s);
    }
    for (uint32_t i = 0; i < chunk->count && batch->materials != NULL; i++) {
        batch->materials[chunk->start + i] =
            s->best[i] > FH_NO_HEIGHT ? s->winners[i]->material[s->halves[i]] : (uint16_t)0;
    }
    for (uint32_t i = 0; i < chunk->count; i++) {
        hits += s->best[i] > FH_NO_HEIGHT;
    }
    for (uint64_t points = s->doubted; points != 0; points &= points - 1) {
        const uint32_t i = fh_lowest_bit64(points);
        const fh_surface surface = FH_KERNEL(fh_soup_surface)(mesh, fh_chunk_plumb(chunk, i));
        hits -= s->best[i] > FH_NO_HEIGHT;
        hits += fh_report_in_batch(mesh, &surface, batch, chunk->start + i);
    }
    return hits;
}

static void search_chunk(const fh_mesh *mesh, const fh_chunk *chunk, searches *s, turn *t) {
    const fh_soup *soup = &mesh->as.soup;
    s->doubted = 0;
    find_lists(&soup->plan, chunk, s);
    sieve_lists(soup, chunk, s, t);
    while (t->count > 0) {
        deal(soup, chunk, s, t);
        probe_pairs(mesh, t);
        settle(soup, s, t);
    }
}

size_t FH_KERNEL(fh_soup_heights)(const fh_mesh *mesh, const fh_batch *batch) {
    static const fh_pair no_pair;
    searches s;
    turn t;
    size_t hits = 0;
    for (uint32_t i = 0; i < FH_CHUNK && i < batch->count + 8; i++) {
        s.winners[i] = t.pairs[i] = &no_pair;
        s.best[i] = t.x[i] = t.z[i] = t.top[i] = t.best[i] = FH_NO_HEIGHT;
        s.halves[i] = 0;
    }
    for (size_t start = 0; start < batch->count; start += FH_CHUNK) {
        fh_chunk chunk;
        fh_read_chunk(mesh, batch, start, &chunk);
        if (mesh->as.soup.plan.cells != NULL) {
            search_chunk(mesh, &chunk, &s, &t);
        } else {
            s.doubted = ~(uint64_t)0 >> (64 - chunk.count);
        }
        hits += write_answers(mesh, batch, &chunk, &s);
    }
    return hits;
}
