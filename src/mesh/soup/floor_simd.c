/* One height on a soup. The plan lists the candidates, highest first. They are probed four pairs at
 * a time, until the next lies wholly below the best so far. Nearly always the first four do. */
#include "mesh/soup/candidates.h"
#include "mesh/soup/probe.h"

/* Four pairs, probed. Lane 2 i + h is half h of pair i. */
typedef struct hand {
    const fh_pair *pairs[4];
    float heights[8], weights[2][8], normal[3][8];
    uint32_t trusted; /* the lanes whose height is sure */
    uint32_t doubted; /* those that need the exact test */
} hand;

/* An unplaced height is a float, which compares exactly with a pair's own. */
FH_INLINE uint32_t level_of(const fh_mesh *mesh, const fh_plumb *plumb, bool placed, float height,
                            double side) {
    return fh_plan_level(&mesh->as.soup.plan,
                         placed ? fh_own_height(plumb, height, side) : (double)height);
}

FH_INLINE fh_candidates first_candidates(const fh_mesh *mesh, const fh_plumb *plumb, bool placed) {
    fh_candidates c = fh_candidates_at(&mesh->as.soup.plan, plumb->x, plumb->z,
                                       level_of(mesh, plumb, placed, plumb->top, 1.0));
    fh_prefetch(fh_group_run(&c, FH_PLAN_RUNS) - 1);
    fh_sieve_group(&c);
    return c;
}

FH_INLINE fh_edges edges_along(const fh_pair *const pairs[4], uint32_t axis) {
    fh_f8 parts[3];
    fh_f8_spread(fh_f8_load_halves(pairs[0]->corners[axis], pairs[2]->corners[axis]),
                 fh_f8_load_halves(pairs[1]->corners[axis], pairs[3]->corners[axis]), parts);
    return fh_edges_from(parts[0], parts[1], parts[2]);
}

/* A placed line lies between floats, so it is added in two parts to keep the error small. */
FH_INLINE fh_f8 from_tips(const fh_edges *edges, double line, bool placed) {
    const float most = (float)line;
    const fh_f8 rough = fh_f8_sub(fh_f8_splat(most), edges->tip);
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

/* Takes and probes the next four candidates. Returns the heights that count, if trusted. */
FH_INLINE fh_f8 play_hand(const fh_mesh *mesh, const fh_plumb *plumb, bool placed, fh_candidates *c,
                          hand *h) {
    uint32_t real = 0;
    uint32_t awkward = 0;
    for (uint32_t i = 0; i < 4; i++) {
        real |= (0u - (c->pending != 0)) & 3u << 2 * i;
        h->pairs[i] = fh_take_candidate(&mesh->as.soup, c);
        awkward += (uint32_t)h->pairs[i]->awkward << 2 * i;
    }
    const fh_edges t[3] = {edges_along(h->pairs, 0), edges_along(h->pairs, mesh->up_axis),
                           edges_along(h->pairs, mesh->side_axis)};
    const fh_probe probe = fh_probe_triangles(t, from_tips(&t[0], plumb->x, placed),
                                              from_tips(&t[2], plumb->z, placed));
    const fh_f8 heights = placed ? place_heights(plumb, probe.height) : probe.height;
    fh_f8 normal[3];
    fh_normals_of_triangles(t, normal);
    for (uint32_t axis = 0; axis < 3; axis++) {
        fh_f8_store(h->normal[axis], normal[axis]);
    }
    fh_f8_store(h->weights[0], probe.weights[0]);
    fh_f8_store(h->weights[1], probe.weights[1]);
    fh_f8_store(h->heights, heights);
    h->trusted = real & fh_lanes_inside(&probe) & ~awkward;
    h->doubted = real & ~fh_lanes_outside(&probe) & ~h->trusted;
    return fh_heights_that_count(&probe, heights, fh_f8_splat(plumb->top));
}

FH_INLINE fh_surface surface_in_lane(const hand *h, uint32_t lane) {
    const fh_pair *pair = h->pairs[lane / 2];
    const uint32_t half = lane % 2;
    const float of_tip = 1.0f - (h->weights[0][lane] + h->weights[1][lane]);
    const float weights[4] = {h->weights[0][lane], of_tip, h->weights[1][lane], of_tip};
    return (fh_surface){{h->normal[0][lane], h->normal[1][lane], h->normal[2][lane]},
                        weights[fh_corner_of(pair, half, 1)],
                        weights[fh_corner_of(pair, half, 2)],
                        h->heights[lane],
                        pair->triangle[half],
                        pair->material[half]};
}

static void try_lanes(const fh_mesh *mesh, const fh_plumb *plumb, const hand *h, fh_surface *best) {
    for (uint32_t lanes = h->trusted; lanes != 0; lanes &= lanes - 1) {
        const fh_surface surface = surface_in_lane(h, fh_lowest_bit(lanes));
        fh_try_surface(plumb, &surface, best);
    }
    for (uint32_t lanes = h->doubted; lanes != 0; lanes &= lanes - 1) {
        const uint32_t lane = fh_lowest_bit(lanes);
        const fh_face face = fh_pair_face(h->pairs[lane / 2], lane % 2);
        fh_try_face(mesh, plumb, &face, best);
    }
}

fh_surface FH_KERNEL(fh_soup_surface)(const fh_mesh *mesh, fh_plumb plumb) {
    fh_surface best = fh_no_surface();
    if (mesh->as.soup.plan.cells == NULL || !fh_plumb_is_in_range(&plumb)) {
        return fh_surface_in_tree(mesh, plumb);
    }
    fh_candidates c = first_candidates(mesh, &plumb, true);
    while (fh_has_candidate(&c, level_of(mesh, &plumb, true, best.height, -1.0))) {
        hand h;
        play_hand(mesh, &plumb, true, &c, &h);
        try_lanes(mesh, &plumb, &h, &best);
    }
    return best;
}

/* The first four candidates, with no branch that depends on which of them wins. Gives up if any is
 * in doubt, two tie, or a fifth could matter. */
FH_INLINE bool search_quickly(const fh_mesh *mesh, const fh_plumb *plumb, bool placed,
                              fh_surface *surface) {
    if (mesh->as.soup.plan.cells == NULL) {
        return false;
    }
    fh_candidates c = first_candidates(mesh, plumb, placed);
    if (c.pending == 0) {
        *surface = fh_no_surface();
        return c.left <= FH_PLAN_GROUP;
    }
    hand h;
    const fh_f8 heights = play_hand(mesh, plumb, placed, &c, &h);
    const uint32_t winners = fh_f8_less_equal(fh_f8_greatest(heights), heights) & h.trusted;
    if (winners == 0 || (h.doubted | (winners & (winners - 1))) != 0) {
        return false;
    }
    *surface = surface_in_lane(&h, fh_lowest_bit(winners));
    return surface->height <= plumb->top &&
           !fh_reaches(&c, fh_place_of(c.pending),
                       level_of(mesh, plumb, placed, surface->height, -1.0));
}

FH_INLINE fh_surface search_fully(const fh_mesh *mesh, fh_plumb plumb) {
    return FH_KERNEL(fh_soup_surface)(mesh, plumb);
}

#define FH_FLOOR_KERNEL(query) FH_KERNEL(fh_soup_##query)
#include "mesh/floor_kernels.h"
