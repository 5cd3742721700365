/* The search for a height. The plan lists the candidates, highest first. They are probed a couple
 * at a time, until the next lies wholly below the best so far. */
#ifndef FH_MESH_SOUP_SEARCH_H
#define FH_MESH_SOUP_SEARCH_H

#include "mesh/soup/candidates.h"
#include "mesh/soup/soup_ground.h"

/* Two candidates, by their scaled slots. */
typedef struct fh_slot_couple {
    size_t first, second;
} fh_slot_couple;

/* The highest surface so far. */
typedef struct fh_winner {
    float height; /* FH_NO_HEIGHT if there is none; the rest then means nothing */
    float u, v;
    const fh_triangle_info *label;
    const fh_vec3 *normal;
} fh_winner;

FH_INLINE fh_slot_couple fh_take_couple(fh_candidates *c) {
    const size_t first = fh_take_candidate(c);
    return (fh_slot_couple){first, fh_take_candidate(c)};
}

FH_INLINE fh_probed fh_probe_couple(const fh_soup *soup, uint32_t up_axis, fh_slot_couple couple,
                                    const fh_vertical_ray *plumb, bool placed) {
    return fh_probe_quads(fh_quad_at(soup, couple.first), fh_quad_at(soup, couple.second), up_axis,
                          plumb, placed);
}

FH_INLINE fh_winner fh_winner_in(const fh_soup *soup, fh_slot_couple couple,
                                 const fh_probed *probed, float height, size_t lane) {
    /* Where each corner's weight is, from a half's first lane. */
    static const uint8_t places[8] = {1, 8, 0, 0, 0, 0, 1, 8};
    float weights[16];
    fh_f8_store(weights, probed->opposite);
    fh_f8_store(weights + 8, probed->of_tips);
    const size_t slot = lane < 4 ? couple.first : couple.second;
    const size_t half = lane / 2 % 2;
    const fh_quad *quad = fh_quad_at(soup, slot);
    const float *own = &weights[lane - 1];
    return (fh_winner){height, own[places[4 * half + fh_corner_of(quad, half, 1)]],
                       own[places[4 * half + fh_corner_of(quad, half, 2)]], &quad->infos[half],
                       fh_normals_at(soup, slot) + half};
}

/* The first try of a search, with no branch to guess: lanes find the highest of the halves. It
 * gives up at a doubt or a tie. */
FH_INLINE bool fh_try_first(const fh_soup *soup, uint32_t up_axis, fh_slot_couple couple,
                            const fh_vertical_ray *plumb, bool placed, fh_winner *winner) {
    const fh_probed probed = fh_probe_couple(soup, up_axis, couple, plumb, placed);
    uint32_t lanes = 0;
    const float height = fh_f8_greatest_odd(probed.heights, &lanes);
    *winner = fh_winner_in(soup, couple, &probed, height, fh_lowest_bit64(lanes));
    return (probed.doubted | (lanes & (lanes - 1))) == 0;
}

FH_INLINE void fh_challenge(const fh_winner *rival, fh_winner *winner) {
    if (rival->height > winner->height ||
        (rival->height == winner->height && rival->label->triangle < winner->label->triangle)) {
        *winner = *rival;
    }
}

/* Settles the halves that a probe left in doubt, by the watertight test in doubles. */
void fh_try_doubted(const fh_mesh *mesh, fh_slot_couple couple, uint32_t lanes,
                    fh_vertical_ray plumb, fh_winner *winner);

/* Any try: makes the highest of the halves the winner, if it beats that. */
FH_INLINE void fh_try_couple(const fh_mesh *mesh, fh_slot_couple couple,
                             const fh_vertical_ray *plumb, bool placed, fh_winner *winner) {
    const fh_soup *soup = &mesh->as.soup;
    const fh_probed probed = fh_probe_couple(soup, mesh->up_axis, couple, plumb, placed);
    uint32_t lanes = 0;
    const float height = fh_f8_greatest_odd(probed.heights, &lanes);
    for (; lanes != 0 && height >= winner->height && height > FH_NO_HEIGHT; lanes &= lanes - 1) {
        const fh_winner rival = fh_winner_in(soup, couple, &probed, height, fh_lowest_bit(lanes));
        fh_challenge(&rival, winner);
    }
    if (FH_UNLIKELY(probed.doubted != 0)) {
        fh_try_doubted(mesh, couple, probed.doubted, *plumb, winner);
    }
}

FH_DECLARE_KERNEL(size_t, fh_soup_heights, const fh_mesh *mesh, const fh_point_batch *batch);

#endif
