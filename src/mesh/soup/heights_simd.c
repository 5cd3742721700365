/* A batch of heights on a soup, a chunk of points at a time, in turns. Each turn probes one
 * candidate of every point that has one left, with a point in each lane. The steps are short loops
 * with few branches to guess, and each fetches the memory of the next. */
#include "mesh/soup/chunk_lists.h"
#include "mesh/soup/eight_pairs.h"

/* By point. Here and in a turn, the padding up to a whole eight holds harmless leftovers. */
typedef struct searches {
    fh_candidates lists[FH_CHUNK];
    float best[FH_CHUNK];
    const fh_pair *winners[FH_CHUNK];
    uint16_t halves[FH_CHUNK];
    uint64_t doubted; /* a bit for each point that must be asked again by itself */
} searches;

/* By place in the turn: the points still searching, each with its next candidate. */
typedef struct turn {
    float x[FH_CHUNK], z[FH_CHUNK], top[FH_CHUNK], best[FH_CHUNK];
    const fh_pair *pairs[FH_CHUNK];
    uint16_t ceilings[FH_CHUNK]; /* over the candidates after this one */
    uint16_t points[FH_CHUNK];
    uint32_t count;
} turn;

/* What a turn found: a bit for each place. */
typedef struct findings {
    uint64_t better, tied, second_halves, doubted, going_on;
} findings;

static uint64_t first_bits(uint32_t count) {
    return count < 64 ? ((uint64_t)1 << count) - 1 : UINT64_MAX;
}

FH_INLINE void deal(const fh_soup *soup, fh_candidates *list, size_t point, turn *t, size_t place) {
    const fh_pair *pair = fh_take_candidate(soup, list);
    fh_prefetch(pair);
    t->ceilings[place] = (uint16_t)fh_ceiling_at(list, fh_place_of(list->pending));
    t->pairs[place] = pair;
    t->points[place] = (uint16_t)point;
}

/* Every point plays in the first turn, with a stand-in if its first group has no candidate. */
static void deal_first(const fh_soup *soup, const fh_chunk *chunk, searches *s, turn *t) {
    const fh_f8 none = fh_f8_splat(FH_NO_HEIGHT);
    const size_t count = chunk->count;
    for (size_t i = 0; i < count; i++) {
        fh_candidates list = s->lists[i];
        fh_sieve_group(&soup->plan, &list);
        deal(soup, &list, i, t, i);
        s->lists[i].pending = list.pending;
    }
    for (size_t i = 0; i < count; i += 8) {
        const fh_f8 top = fh_f8_load(chunk->top + i);
        fh_f8_store(t->x + i, fh_f8_load(chunk->x + i));
        fh_f8_store(t->z + i, fh_f8_load(chunk->z + i));
        fh_f8_store(t->top + i, fh_f8_if_less(none, top, top, none)); /* nothing is under a NaN */
        fh_f8_store(t->best + i, none);
    }
    t->count = chunk->count;
}

/* Closes the turn up round the places that go on. */
static void deal_again(const fh_soup *soup, uint64_t places, searches *s, turn *t) {
    uint32_t count = 0;
    for (; places != 0; places &= places - 1) {
        const size_t from = fh_lowest_bit64(places);
        fh_candidates *list = &s->lists[t->points[from]];
        if (list->pending != 0 || fh_has_candidate(&soup->plan, list, 0)) {
            t->x[count] = t->x[from];
            t->z[count] = t->z[from];
            t->top[count] = t->top[from];
            t->best[count] = t->best[from];
            deal(soup, list, t->points[from], t, count++);
        }
    }
    t->count = count;
}

/* Those where two heights that count are equal. */
FH_INLINE uint32_t lanes_tied(fh_f8 a, fh_f8 b) {
    return fh_f8_less_equal(fh_f8_max(fh_f8_max(a, b), fh_f8_splat(FH_LOWEST_FLOOR)),
                            fh_f8_min(a, b));
}

FH_INLINE void probe_eight(const fh_mesh *mesh, turn *t, size_t i, findings *f) {
    const float level_error = 0.1f;
    const fh_eight_lines lines = {fh_f8_load(t->x + i), fh_f8_load(t->z + i),
                                  fh_f8_load(t->top + i)};
    fh_eight_pairs pairs;
    uint32_t doubted = 0;
    fh_load_pairs(mesh, t->pairs + i, &pairs);
    const fh_f8 first = fh_probe_half(&pairs, 0, &lines, &doubted);
    const fh_f8 second = fh_probe_half(&pairs, 1, &lines, &doubted);
    const fh_f8 height = fh_f8_max(first, second);
    const fh_f8 before = fh_f8_load(t->best + i);
    const fh_f8 best = fh_f8_max(before, height);
    const fh_f8 level = fh_plan_levels(&mesh->as.soup.plan, best, -level_error);
    fh_f8_store(t->best + i, best);
    f->going_on |=
        (uint64_t)fh_f8_less(level, fh_f8_load_shorts(t->ceilings + i, t->ceilings + i + 4)) << i;
    f->better |= (uint64_t)fh_f8_less(before, height) << i;
    f->second_halves |= (uint64_t)fh_f8_less(first, second) << i;
    f->tied |= (uint64_t)lanes_tied(height, before) << i;
    f->doubted |= (uint64_t)doubted << i;
}

static findings play(const fh_mesh *mesh, turn *t) {
    const size_t count = t->count;
    const uint64_t played = first_bits(t->count);
    findings f = {0};
    for (size_t i = 0; i < count; i += 8) {
        probe_eight(mesh, t, i, &f);
    }
    for (size_t i = 0; mesh->as.soup.plan.has_awkward_pairs && i < count; i++) {
        f.doubted |= (uint64_t)fh_is_awkward(t->pairs[i]) << i;
    }
    return (findings){f.better & played, f.tied & played, f.second_halves, f.doubted & played,
                      f.going_on & ~f.doubted & played};
}

/* A tie between a pair's own halves needs no look: half 0 is the lower triangle. */
static uint64_t ties_won(const findings *f, const turn *t, const searches *s) {
    uint64_t won = 0;
    for (uint64_t tied = f->tied; tied != 0; tied &= tied - 1) {
        const size_t place = fh_lowest_bit64(tied);
        const size_t point = t->points[place];
        const uint32_t triangle = t->pairs[place]->labels[f->second_halves >> place & 1u].triangle;
        won |= (uint64_t)(triangle < s->winners[point]->labels[s->halves[point]].triangle) << place;
    }
    return won;
}

static void keep(findings f, const turn *t, searches *s) {
    f.better |= ties_won(&f, t, s);
    for (; f.better != 0; f.better &= f.better - 1) {
        const size_t place = fh_lowest_bit64(f.better);
        const size_t point = t->points[place];
        s->best[point] = t->best[place];
        s->winners[point] = t->pairs[place];
        s->halves[point] = (uint16_t)(f.second_halves >> place & 1u);
    }
    for (; f.doubted != 0; f.doubted &= f.doubted - 1) {
        s->doubted |= (uint64_t)1 << t->points[fh_lowest_bit64(f.doubted)];
    }
}

static void search(const fh_mesh *mesh, const fh_chunk *chunk, searches *s, turn *t) {
    const fh_soup *soup = &mesh->as.soup;
    for (size_t i = 0; i < FH_CHUNK; i++) {
        s->best[i] = FH_NO_HEIGHT;
    }
    s->doubted = soup->plan.cells == NULL ? first_bits(chunk->count) : 0;
    if (s->doubted != 0) {
        return;
    }
    fh_find_lists(&soup->plan, chunk, s->lists);
    deal_first(soup, chunk, s, t);
    while (t->count > 0) {
        const findings f = play(mesh, t);
        keep(f, t, s);
        deal_again(soup, f.going_on, s, t);
    }
}

FH_INLINE void write_normals(const fh_mesh *mesh, const fh_batch *batch, const fh_chunk *chunk,
                             const searches *s, uint32_t i) {
    fh_eight_pairs pairs;
    fh_f8 normal[3];
    fh_load_pairs(mesh, s->winners + i, &pairs);
    fh_normals_of_halves(&pairs, fh_f8_load_shorts(s->halves + i, s->halves + i + 4), normal);
    for (uint32_t axis = 0; axis < 3; axis++) {
        normal[axis] = fh_f8_if_less(fh_f8_splat(FH_NO_HEIGHT), fh_f8_load(s->best + i),
                                     normal[axis], fh_f8_splat(0.0f));
    }
    fh_write_normals(mesh, batch, chunk, i, normal);
}

/* Returns a bit for each hit. */
static uint64_t write_answers(const fh_mesh *mesh, const fh_batch *batch, const fh_chunk *chunk,
                              const searches *s) {
    uint64_t hits = 0;
    for (uint32_t i = 0; i < chunk->count; i += 8) {
        const fh_f8 heights = fh_f8_load(s->best + i);
        hits |= (uint64_t)fh_f8_less(fh_f8_splat(FH_NO_HEIGHT), heights) << i;
        fh_write_heights(batch, chunk, i, heights);
        if (batch->normals != NULL) {
            write_normals(mesh, batch, chunk, s, i);
        }
    }
    for (uint32_t i = 0; i < chunk->count && batch->materials != NULL; i++) {
        batch->materials[chunk->start + i] =
            (hits >> i & 1u) != 0 ? fh_material_of(s->winners[i], s->halves[i]) : (uint16_t)0;
    }
    return hits;
}

/* Writes over the answers that were in doubt, and counts the misses. */
static size_t amend(const fh_mesh *mesh, const fh_batch *batch, const fh_chunk *chunk,
                    uint64_t hits, uint64_t doubted) {
    size_t misses = 0;
    for (uint64_t others = (~hits | doubted) & first_bits(chunk->count); others != 0;
         others &= others - 1) {
        const uint32_t i = fh_lowest_bit64(others);
        const fh_surface surface = (doubted >> i & 1u) != 0
                                       ? FH_KERNEL(fh_soup_surface)(mesh, fh_chunk_plumb(chunk, i))
                                       : fh_no_surface();
        misses += !fh_report_in_batch(mesh, &surface, batch, chunk->start + i);
    }
    return misses;
}

size_t FH_KERNEL(fh_soup_heights)(const fh_mesh *mesh, const fh_batch *batch) {
    static const fh_pair no_pair = {0};
    searches s;
    turn t;
    for (size_t i = 0; i < FH_CHUNK && i < batch->count + 8; i++) {
        s.winners[i] = t.pairs[i] = &no_pair;
        s.halves[i] = t.ceilings[i] = 0;
    }
    size_t hits = batch->count;
    for (size_t start = 0; start < batch->count; start += FH_CHUNK) {
        fh_chunk chunk;
        fh_read_chunk(mesh, batch, start, &chunk);
        search(mesh, &chunk, &s, &t);
        hits -= amend(mesh, batch, &chunk, write_answers(mesh, batch, &chunk, &s), s.doubted);
    }
    return hits;
}
