/* One height on a soup. The plan lists the candidates, highest first. They are probed two pairs at
 * a time, until the next lies wholly below the best so far. */
#include "mesh/soup/candidates.h"
#include "mesh/soup/probe.h"

/* Two pairs, probed. Each half has two lanes, for its edges to corners 0 and 2; a set of halves has
 * a bit for the first of each. */
typedef struct couple {
    const fh_pair *pairs[2];
    float heights[8]; /* FH_NO_HEIGHT for a half that does not count */
    float weights[8]; /* of corners 0 and 2 */
    float level[8];   /* the normal's x and z */
    float upward[8];
    uint32_t doubted;
} couple;

/* One axis: each half's tip, its edges, and the same edges the other way round. */
typedef struct edges {
    fh_f8 tip, own, other;
} edges;

FH_INLINE edges edges_along(const couple *c, uint32_t axis) {
    const fh_f8 corners = fh_f8_load_halves(c->pairs[0]->corners[axis], c->pairs[1]->corners[axis]);
    const fh_f8 tip = fh_f8_odds(corners);
    const fh_f8 own = fh_f8_sub(fh_f8_evens(corners), tip);
    return (edges){tip, own, fh_f8_swap(own)};
}

FH_INLINE fh_f8 reach_of(const edges *e) {
    const fh_f8 length = fh_f8_abs(e->own);
    return fh_f8_max(length, fh_f8_swap(length));
}

/* A placed line lies between floats, so it is added in two parts to keep the error small. */
FH_INLINE fh_f8 from_tips(const edges *e, double line, bool placed) {
    const float most = (float)line;
    const fh_f8 rough = fh_f8_sub(fh_f8_splat(most), e->tip);
    return placed ? fh_f8_add(rough, fh_f8_splat(fh_narrow(line - (double)most))) : rough;
}

/* fh_placed_height in each lane. */
FH_INLINE fh_f8 place_heights(const fh_plumb *plumb, fh_f8 own) {
    fh_d4 halves[2];
    for (uint32_t half = 0; half < 2; half++) {
        const fh_d4 scaled = fh_d4_mul(fh_d4_splat(plumb->scale), fh_d4_widen(own, half));
        const fh_d4 sum =
            fh_d4_add(fh_d4_add(fh_d4_splat(plumb->offset), scaled), fh_d4_splat(FH_ABSORBER));
        halves[half] = fh_d4_sub(sum, fh_d4_splat(FH_ABSORBER));
    }
    return fh_f8_narrow(halves[0], halves[1]);
}

/* A determinant comes out negated in a half's second lane, and so does its divisor. The first lane
 * takes x and the second z, so that both are found at once. */
FH_INLINE void find_normals(const edges *x, const edges *y, const edges *z, fh_f8 per_area,
                            couple *c) {
    const fh_f8 along_x = fh_determinant(z->own, y->own, z->other, y->other);
    const fh_f8 along_z = fh_determinant(y->own, x->own, y->other, x->other);
    const fh_f8 fall = fh_f8_mul(fh_f8_alternate(along_x, along_z), per_area);
    const fh_f8 squared = fh_f8_mul(fall, fall);
    const fh_f8 upward = fh_upward_part(fh_f8_add(squared, fh_f8_swap(squared)));
    fh_f8_store(c->level, fh_f8_mul(fall, upward));
    fh_f8_store(c->upward, upward);
}

/* Returns the heights that it also stores. */
FH_INLINE fh_f8 probe(const fh_mesh *mesh, const fh_plumb *plumb, bool placed, couple *c) {
    const edges x = edges_along(c, 0);
    const edges z = edges_along(c, mesh->side_axis);
    const fh_f8 per_area = fh_per_area(fh_determinant(x.own, z.own, x.other, z.other));
    const fh_f8 weights =
        fh_f8_mul(fh_determinant(from_tips(&x, plumb->x, placed), from_tips(&z, plumb->z, placed),
                                 x.other, z.other),
                  per_area);
    const fh_verdict verdict = fh_judge_weights(weights, fh_f8_swap(weights),
                                                fh_f8_mul(reach_of(&x), reach_of(&z)), per_area);
    const edges y = edges_along(c, mesh->up_axis);
    const fh_f8 rises = fh_f8_mul(weights, y.own);
    const fh_f8 own = fh_f8_absorb(fh_f8_add(y.tip, fh_f8_add(rises, fh_f8_swap(rises))));
    const fh_f8 heights = fh_heights_that_count(&verdict, placed ? place_heights(plumb, own) : own,
                                                fh_f8_splat(plumb->top));
    find_normals(&x, &y, &z, per_area, c);
    fh_f8_store(c->weights, weights);
    fh_f8_store(c->heights, heights);
    c->doubted = fh_lanes_in_doubt(&verdict);
    return heights;
}

FH_INLINE fh_surface surface_in_lane(const couple *c, uint32_t lane) {
    const fh_pair *pair = c->pairs[lane / 4];
    const uint32_t half = lane / 2 % 2;
    const float of_tip = 1.0f - (c->weights[lane] + c->weights[lane + 1]);
    const float weights[4] = {c->weights[lane], of_tip, c->weights[lane + 1], of_tip};
    return (fh_surface){{c->level[lane], c->upward[lane], c->level[lane + 1]},
                        weights[fh_corner_of(pair, half, 1)],
                        weights[fh_corner_of(pair, half, 2)],
                        c->heights[lane],
                        pair->labels[half].triangle,
                        fh_material_of(pair, half)};
}

/* Makes one half of a probed pair the best surface if it counts and is higher. */
static void try_half(const fh_mesh *mesh, const fh_plumb *plumb, const couple *c, uint32_t half,
                     fh_surface *best) {
    const fh_pair *pair = c->pairs[0];
    const uint32_t lane = 2 * half;
    if (fh_is_awkward(pair) || (c->doubted >> lane & 1u) != 0) {
        const fh_face face = fh_pair_face(pair, half);
        fh_try_face(mesh, plumb, &face, best);
    } else if (c->heights[lane] > FH_NO_HEIGHT) {
        const fh_surface surface = surface_in_lane(c, lane);
        fh_try_surface(plumb, &surface, best);
    }
}

void FH_KERNEL(fh_try_pair)(const fh_mesh *mesh, const fh_plumb *plumb, const fh_pair *pair,
                            uint32_t halves, fh_surface *best) {
    couple c = {.pairs = {pair, pair}};
    probe(mesh, plumb, true, &c);
    for (halves &= fh_halves_of(pair); halves != 0; halves &= halves - 1) {
        try_half(mesh, plumb, &c, fh_lowest_bit(halves) / 2, best);
    }
}

/* An unplaced height is a float, which compares exactly with a pair's own. */
FH_INLINE uint32_t level_of(const fh_mesh *mesh, const fh_plumb *plumb, bool placed, float height,
                            double side) {
    return fh_plan_level(&mesh->as.soup.plan,
                         placed ? fh_own_height(plumb, height, side) : (double)height);
}

FH_INLINE fh_candidates first_candidates(const fh_mesh *mesh, const fh_plumb *plumb, bool placed) {
    const fh_plan *plan = &mesh->as.soup.plan;
    const uint32_t top_level = level_of(mesh, plumb, placed, plumb->top, 1.0);
    fh_plan_spot spot =
        fh_plan_enter(plan, fh_plan_place(plan, 0, plumb->x), fh_plan_place(plan, 1, plumb->z));
    while (fh_plan_is_grid(spot.cell)) {
        spot = fh_plan_descend(plan, &spot);
    }
    fh_candidates c = fh_candidates_at(plan, &spot, top_level);
    fh_prefetch(fh_group_run(&c, FH_PLAN_RUNS) - 1);
    fh_sieve_group(plan, &c);
    return c;
}

fh_surface FH_KERNEL(fh_soup_surface)(const fh_mesh *mesh, fh_plumb plumb) {
    if (mesh->as.soup.plan.cells == NULL || !fh_plumb_is_in_range(&plumb)) {
        return fh_surface_in_tree(mesh, plumb);
    }
    fh_surface best = fh_no_surface();
    fh_candidates c = first_candidates(mesh, &plumb, true);
    while (fh_has_candidate(&mesh->as.soup.plan, &c,
                            level_of(mesh, &plumb, true, best.height, -1.0))) {
        FH_KERNEL(fh_try_pair)
        (mesh, &plumb, fh_take_candidate(&mesh->as.soup, &c), FH_BOTH_HALVES, &best);
    }
    return best;
}

/* Takes the next two candidates or, with no branch, the only one twice. Returns the halves of those
 * that are distinct. */
FH_INLINE uint32_t take_couple(const fh_soup *soup, fh_candidates *list, couple *c) {
    const uint32_t *listed = fh_group_run(list, FH_PLAN_PAIRS);
    const uint32_t rest = list->pending & (list->pending - 1);
    const uint32_t alone = 0u - (rest == 0);
    c->pairs[0] = &soup->pairs[listed[fh_lowest_bit(list->pending)]];
    c->pairs[1] = &soup->pairs[listed[fh_lowest_bit(rest | (list->pending & alone))]];
    list->pending = rest & (rest - 1);
    return FH_BOTH_HALVES | (FH_BOTH_HALVES << 4 & ~alone);
}

/* Lanes find the highest of a couple's halves, which a branch would guess badly. False at a doubt.
 */
FH_INLINE bool try_couple(const fh_mesh *mesh, const fh_plumb *plumb, bool placed,
                          fh_candidates *list, fh_surface *best) {
    couple c;
    const uint32_t halves = take_couple(&mesh->as.soup, list, &c);
    const fh_f8 heights = probe(mesh, plumb, placed, &c);
    const fh_f8 highest = fh_f8_max(fh_f8_greatest(heights), fh_f8_splat(FH_LOWEST_FLOOR));
    if ((c.doubted | fh_is_awkward(c.pairs[0]) | fh_is_awkward(c.pairs[1])) != 0) {
        return false;
    }
    for (uint32_t lanes = halves & fh_f8_less_equal(highest, heights); lanes != 0;
         lanes &= lanes - 1) {
        const fh_surface surface = surface_in_lane(&c, fh_lowest_bit(lanes));
        fh_try_surface(plumb, &surface, best);
    }
    return true;
}

FH_INLINE bool search_quickly(const fh_mesh *mesh, const fh_plumb *plumb, bool placed,
                              fh_surface *best) {
    const fh_plan *plan = &mesh->as.soup.plan;
    if (plan->cells == NULL) {
        return false;
    }
    fh_candidates list = first_candidates(mesh, plumb, placed);
    *best = fh_no_surface();
    bool goes_on = list.pending != 0 || fh_has_candidate(plan, &list, 0);
    while (goes_on) {
        if (!try_couple(mesh, plumb, placed, &list, best)) {
            return false;
        }
        goes_on = fh_has_candidate(plan, &list, level_of(mesh, plumb, placed, best->height, -1.0));
    }
    return true;
}

FH_INLINE fh_surface search_fully(const fh_mesh *mesh, fh_plumb plumb) {
    return FH_KERNEL(fh_soup_surface)(mesh, plumb);
}

#define FH_FLOOR_KERNEL(query) FH_KERNEL(fh_soup_##query)
#include "mesh/floor_kernels.h"
