/* The probe of soup/soup_ground.h, to the bit, with a pair and a plumb line in each lane. */
#ifndef FH_MESH_SOUP_EIGHT_QUADS_H
#define FH_MESH_SOUP_EIGHT_QUADS_H

#include "mesh/soup/candidates.h"
#include "mesh/soup/soup_ground.h"

typedef struct fh_eight_lines {
    fh_f8 x, z, top;
} fh_eight_lines;

/* By x, up and the side axis, with a vector for each corner; and the words of the labels. */
typedef struct fh_eight_quads {
    fh_f8 x[4], y[4], z[4], infos[4];
} fh_eight_quads;

/* One of the four rows of 16 bytes that make a pair. */
FH_INLINE void fh_load_rows(const fh_soup *soup, const uint32_t *slots, size_t row, fh_f8 to[4]) {
    for (uint32_t i = 0; i < 4; i++) {
        float rows[2][4];
        memcpy(rows[0], (const char *)fh_quad_at(soup, slots[i]) + row * 16, 16);
        memcpy(rows[1], (const char *)fh_quad_at(soup, slots[i + 4]) + row * 16, 16);
        to[i] = fh_f8_load_halves(rows[0], rows[1]);
    }
    fh_f8_transpose(to);
}

FH_INLINE void fh_load_quads(const fh_soup *soup, uint32_t up_axis, const uint32_t *slots,
                             fh_eight_quads *p) {
    fh_load_rows(soup, slots, 0, p->x);
    fh_load_rows(soup, slots, up_axis, p->y);
    fh_load_rows(soup, slots, 3 - up_axis, p->z);
    fh_load_rows(soup, slots, 3, p->infos);
}

FH_INLINE fh_f8 fh_edge_from(const fh_f8 corners[4], uint32_t corner) {
    return fh_f8_sub(corners[(corner + 1) % 4], corners[corner]);
}

/* Of the edge from a corner. */
FH_INLINE fh_f8 fh_edge_function(const fh_eight_quads *p, const fh_eight_lines *lines,
                                 uint32_t corner) {
    return fh_determinant(fh_edge_from(p->x, corner), fh_edge_from(p->z, corner),
                          fh_f8_sub(lines->x, p->x[corner]), fh_f8_sub(lines->z, p->z[corner]));
}

/* The heights that count in one half, and FH_NO_HEIGHT. Clears the lanes in doubt from `sure`. */
FH_INLINE fh_f8 fh_probe_half(const fh_eight_quads *p, uint32_t half, const fh_eight_lines *lines,
                              uint32_t *sure) {
    const uint32_t start = 2 * half;
    const uint32_t tip = start + 1;
    const fh_f8 area =
        fh_f8_add(fh_determinant(fh_edge_from(p->x, start), fh_edge_from(p->z, start),
                                 fh_edge_from(p->x, tip), fh_edge_from(p->z, tip)),
                  fh_f8_splat(FH_LEAST_AREA));
    const fh_f8 of_end = fh_f8_div(fh_edge_function(p, lines, start), area);
    const fh_f8 of_start = fh_f8_div(fh_edge_function(p, lines, tip), area);
    const fh_f8 least = fh_least_weight(of_end, of_start);
    const fh_f8 height =
        fh_f8_add(p->y[tip], fh_determinant(of_end, of_start, fh_edge_from(p->y, start),
                                            fh_edge_from(p->y, tip)));
    const fh_f8 bounds = p->infos[tip];
    *sure &= fh_f8_less(bounds, fh_f8_abs(least));
    return fh_heights_that_count(height, lines->top, least, bounds, fh_f8_splat(FH_NO_HEIGHT));
}

typedef struct fh_eight_probed {
    fh_f8 heights; /* of the higher half; on a tie, of the first, which is the lower triangle */
    uint32_t in_second_half, doubted;
} fh_eight_probed;

/* Not inline, since two of these in one function would spill most of their vectors. */
static FH_NOINLINE fh_eight_probed fh_probe_eight_quads(const fh_mesh *mesh, const uint32_t *slots,
                                                        const fh_eight_lines *lines) {
    fh_eight_quads quads;
    uint32_t sure = 0xffu;
    fh_load_quads(&mesh->as.soup, mesh->up_axis, slots, &quads);
    const fh_f8 first = fh_probe_half(&quads, 0, lines, &sure);
    const fh_f8 second = fh_probe_half(&quads, 1, lines, &sure);
    return (fh_eight_probed){fh_f8_max(first, second), fh_f8_less(first, second), sure ^ 0xffu};
}

#endif
