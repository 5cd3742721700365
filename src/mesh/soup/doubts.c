/* The heights that floats leave in doubt: near an edge, or on a thin triangle. */
#include "mesh/soup/search.h"

void fh_try_doubted(const fh_mesh *mesh, fh_slot_couple couple, uint32_t lanes,
                    fh_vertical_ray plumb, fh_winner *winner) {
    const fh_soup *soup = &mesh->as.soup;
    /* A line that is out of range, or NaN, may leave any half in doubt, and is on none. */
    for (lanes = fh_vertical_ray_is_in_range(&plumb) ? lanes : 0; lanes != 0; lanes &= lanes - 1) {
        const uint32_t lane = fh_lowest_bit(lanes);
        const uint32_t half = lane / 2 % 2;
        const size_t slot = lane < 4 ? couple.first : couple.second;
        const fh_quad *quad = fh_quad_at(soup, slot);
        if (quad->infos[half].triangle == FH_NO_TRIANGLE) {
            continue;
        }
        const fh_face face = fh_quad_face(quad, half);
        fh_ground_hit floor;
        if (fh_ground_of_face(mesh, &plumb, &face, &floor)) {
            const fh_winner rival = {floor.height, floor.u, floor.v, &quad->infos[half],
                                     fh_normals_at(soup, slot) + half};
            fh_challenge(&rival, winner);
        }
    }
}
