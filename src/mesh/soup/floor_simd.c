/* Heights on a soup. The plan lists the candidates, highest first; floats pick the triangle out of
 * two pairs at a time; doubles give its height; and the search ends at the first candidate that
 * lies wholly below it. */
#include "mesh/floor.h"

#include "mesh/cull.h"

/* A batch works on this many points at once, so that their cache misses overlap. */
#define CHUNK 32u

/* A query on its way through the plan. */
typedef struct search {
    fh_plan_spot spot;
    uint32_t too_high; /* entries whose levels are this or more lie wholly above the query */
    uint32_t pending;  /* the candidates among the first group of entries */
} search;

FH_INLINE uint32_t eight_candidates(const search *s, uint32_t first) {
    return fh_bytes_within(fh_plan_run(&s->spot, FH_PLAN_SQUARES) + first, s->spot.square) &
           fh_bytes_within(fh_plan_run(&s->spot, FH_PLAN_DIAMONDS) + first, s->spot.diamond) &
           fh_words_below(fh_plan_run(&s->spot, FH_PLAN_LEVELS) + first, s->too_high);
}

/* Reads a whole group even past the list's end, where there are always words. */
FH_INLINE uint32_t candidates(const search *s, uint32_t first) {
    const uint32_t left = s->spot.length - first;
    const uint32_t listed = (1u << (left < FH_PLAN_GROUP ? left : FH_PLAN_GROUP)) - 1u;
    return (eight_candidates(s, first) | eight_candidates(s, first + 8) << 8) & listed;
}

/* An unplaced height is a float, which compares exactly with a pair's own. */
FH_INLINE uint32_t level_of(const fh_plan *plan, const fh_plumb *plumb, bool placed, float height,
                            double side) {
    return fh_plan_level(plan, placed ? fh_own_height(plumb, height, side) : (double)height);
}

FH_INLINE search begin_search(const fh_plan *plan, const fh_plumb *plumb, bool placed) {
    return (search){fh_plan_find(plan, plumb->x, plumb->z),
                    (level_of(plan, plumb, placed, plumb->top, 1.0) + 1) << 16, 0};
}

/* A placed query lies between floats, so it is subtracted in two parts to keep the error small. */
FH_INLINE fh_f8 measure_from(fh_f8 values, double origin, bool placed) {
    const float most = (float)origin;
    const fh_f8 rough = fh_f8_sub(values, fh_f8_splat(most));
    return placed ? fh_f8_sub(rough, fh_f8_splat((float)(origin - (double)most))) : rough;
}

FH_INLINE uint32_t halves_on_line(const fh_mesh *mesh, const fh_couple *couple,
                                  const fh_plumb *plumb, bool placed) {
    const fh_f8 x = measure_from(fh_couple_axis(couple, 0), plumb->x, placed);
    const fh_f8 z = measure_from(fh_couple_axis(couple, mesh->side_axis), plumb->z, placed);
    return couple->halves & fh_halves_around_origin(x, z, 0.0f);
}

FH_INLINE fh_dvec upright_corner(const fh_mesh *mesh, const fh_pair *pair, uint32_t half,
                                 uint32_t letter) {
    const uint32_t corner = fh_corner_of(pair, half, letter);
    return (fh_dvec){pair->corners[0][corner], pair->corners[mesh->up_axis][corner],
                     pair->corners[mesh->side_axis][corner]};
}

FH_INLINE void try_halves(const fh_mesh *mesh, const fh_pair *pair, uint32_t halves,
                          const fh_plumb *plumb, fh_surface *best) {
    for (; halves != 0; halves &= halves - 1) {
        const uint32_t half = ~halves & 1u;
        const fh_face face = {{upright_corner(mesh, pair, half, 0),
                               upright_corner(mesh, pair, half, 1),
                               upright_corner(mesh, pair, half, 2)},
                              pair->triangle[half],
                              pair->material[half]};
        fh_try_face(plumb, &face, best);
    }
}

/* The first two pending pairs, or the only one twice. */
FH_INLINE fh_couple next_couple(const fh_mesh *mesh, const uint32_t *listed, uint32_t pending) {
    const uint32_t rest = pending & (pending - 1);
    const fh_pair *first = &mesh->as.soup.pairs[listed[fh_lowest_bit(pending)]];
    const fh_pair *second = &mesh->as.soup.pairs[listed[fh_lowest_bit(rest != 0 ? rest : pending)]];
    return (fh_couple){first, second,
                       first->floors | (second->floors * (uint32_t)(rest != 0)) << 4};
}

/* Tries the first of the next two pairs that is on the line. Returns what is still pending. */
FH_INLINE uint32_t try_couple(const fh_mesh *mesh, const uint32_t *listed, uint32_t pending,
                              const fh_plumb *plumb, bool placed, fh_surface *best) {
    const fh_couple couple = next_couple(mesh, listed, pending);
    const uint32_t halves = halves_on_line(mesh, &couple, plumb, placed);
    const fh_pair *const pairs[2] = {couple.first, couple.second};
    const uint32_t second = (halves & 15u) == 0;
    try_halves(mesh, pairs[second], halves >> 4 * second & 15u, plumb, best);
    const uint32_t second_is_done = second | (halves < 16);
    pending &= pending - 1;
    return pending & (pending - second_is_done);
}

FH_INLINE fh_surface finish_search(const fh_mesh *mesh, const search *s, const fh_plumb *plumb,
                                   bool placed) {
    const uint32_t *levels = fh_plan_run(&s->spot, FH_PLAN_LEVELS);
    const uint32_t *listed = fh_plan_run(&s->spot, FH_PLAN_PAIRS);
    fh_surface best = fh_no_surface();
    uint32_t reached = 0;
    uint32_t pending = s->pending;
    for (uint32_t first = 0;; pending = candidates(s, first)) {
        while (pending != 0) {
            pending = try_couple(mesh, listed + first, pending, plumb, placed, &best);
            reached = level_of(&mesh->as.soup.plan, plumb, placed, best.height, -1.0);
            const uint32_t next = levels[first + fh_lowest_bit(pending | 1u << FH_PLAN_GROUP)];
            pending *= (next & 0xffffu) >= reached;
        }
        first += FH_PLAN_GROUP;
        if (first >= s->spot.length || (levels[first] & 0xffffu) < reached) {
            return best;
        }
    }
}

FH_INLINE fh_surface off_plan(const fh_mesh *mesh, const fh_plumb *plumb) {
    return mesh->as.soup.plan.cells == NULL ? fh_surface_in_tree(mesh, *plumb) : fh_no_surface();
}

FH_INLINE fh_surface find_surface(const fh_mesh *mesh, const fh_plumb *plumb, bool placed) {
    const fh_plan *plan = &mesh->as.soup.plan;
    if (!fh_plan_covers(plan, plumb->x, plumb->z)) {
        return off_plan(mesh, plumb);
    }
    search s = begin_search(plan, plumb, placed);
    fh_prefetch(fh_plan_run(&s.spot, FH_PLAN_PAIRS) + s.spot.length - 1);
    s.pending = candidates(&s, 0);
    return finish_search(mesh, &s, plumb, placed);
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

/* A search off the plan gets no words. */
FH_INLINE void fetch_list(const fh_mesh *mesh, const fh_plumb *plumb, search *s) {
    const fh_plan *plan = &mesh->as.soup.plan;
    if (!fh_plan_covers(plan, plumb->x, plumb->z)) {
        s->spot.words = NULL;
        return;
    }
    *s = begin_search(plan, plumb, false);
    for (uint32_t run = 0; run <= FH_PLAN_RUNS; run++) {
        fh_prefetch(fh_plan_run(&s->spot, run));
    }
}

FH_INLINE void fetch_pairs(const fh_mesh *mesh, search *s) {
    s->pending = candidates(s, 0);
    if (s->pending != 0) {
        const fh_couple couple =
            next_couple(mesh, fh_plan_run(&s->spot, FH_PLAN_PAIRS), s->pending);
        fh_prefetch(couple.first);
        fh_prefetch(couple.second);
    }
}

static size_t answer_chunk(const fh_mesh *mesh, const fh_batch *batch, size_t start, size_t count) {
    search searches[CHUNK];
    for (size_t i = 0; i < count; i++) {
        const fh_plumb plumb = plumb_at(mesh, batch, start + i);
        fetch_list(mesh, &plumb, &searches[i]);
    }
    for (size_t i = 0; i < count; i++) {
        if (searches[i].spot.words != NULL) {
            fetch_pairs(mesh, &searches[i]);
        }
    }
    size_t hits = 0;
    for (size_t i = 0; i < count; i++) {
        const fh_plumb plumb = plumb_at(mesh, batch, start + i);
        const fh_surface surface = searches[i].spot.words != NULL
                                       ? finish_search(mesh, &searches[i], &plumb, false)
                                       : off_plan(mesh, &plumb);
        hits += fh_report_in_batch(mesh, &surface, batch, start + i);
    }
    return hits;
}

size_t FH_KERNEL(fh_soup_heights)(const fh_mesh *mesh, const fh_batch *batch) {
    size_t hits = 0;
    for (size_t start = 0; start < batch->count; start += CHUNK) {
        const size_t left = batch->count - start;
        hits += answer_chunk(mesh, batch, start, left < CHUNK ? left : CHUNK);
    }
    return hits;
}
