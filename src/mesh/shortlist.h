/* The triangles that culling has left, gathered so that their gaps are found four at a time. */
#ifndef FH_MESH_SHORTLIST_H
#define FH_MESH_SHORTLIST_H

#include "geometry/gaps.h"
#include "mesh/cull.h"

#define FH_SHORTLIST_GROUPS 6u
#define FH_SHORTLIST_SIZE (FH_SHORTLIST_GROUPS * FH_GAP_LANES)

typedef struct fh_shortlist {
    fh_triangles groups[FH_SHORTLIST_GROUPS];
    fh_gaps gaps[FH_SHORTLIST_GROUPS];
    uint32_t triangle[FH_SHORTLIST_SIZE];
    uint16_t material[FH_SHORTLIST_SIZE];
    uint32_t count;
} fh_shortlist;

/* Might another couple not fit? */
FH_INLINE bool fh_shortlist_is_full(const fh_shortlist *list) {
    return list->count > FH_SHORTLIST_SIZE - 4;
}

FH_INLINE void fh_shortlist_half(fh_shortlist *list, uint32_t place, const fh_pair *pair,
                                 uint32_t half) {
    fh_triangles *group = &list->groups[place / FH_GAP_LANES];
    for (uint32_t letter = 0; letter < 3; letter++) {
        const uint32_t corner = fh_corner_of(pair, half, letter);
        for (uint32_t axis = 0; axis < 3; axis++) {
            group->corners[letter][axis][place % FH_GAP_LANES] = pair->corners[axis][corner];
        }
    }
    list->triangle[place] = pair->labels[half].triangle;
    list->material[place] = fh_material_of(pair, half);
}

/* Adds one half or more. First it clears the next group that it may start, so that no lane is left
 * unset. */
FH_INLINE void fh_shortlist_halves(fh_shortlist *list, const fh_couple *couple, uint32_t halves) {
    uint32_t count = list->count;
    fh_triangles *next = &list->groups[(count + FH_GAP_LANES - 1) / FH_GAP_LANES];
    for (uint32_t corner = 0; corner < 3; corner++) {
        for (uint32_t axis = 0; axis < 3; axis++) {
            fh_f8_store_half(next->corners[corner][axis], fh_f8_splat(0.0f), 0);
        }
    }
    for (; halves != 0; halves &= halves - 1) {
        const uint32_t bit = fh_lowest_bit(halves);
        fh_shortlist_half(list, count++, fh_pair_of_bit(couple, bit), fh_half_of_bit(bit));
    }
    list->count = count;
}

/* Empties the list, whose entries stay readable until the next is added, and finds their gaps.
 * Returns a bit for each. */
FH_INLINE uint32_t fh_measure_shortlist(fh_shortlist *list, const fh_dcapsule *capsule) {
    const uint32_t listed = (1u << list->count) - 1;
    for (uint32_t group = 0; group * FH_GAP_LANES < list->count; group++) {
        FH_KERNEL(fh_triangle_gaps)
        (&list->groups[group], listed >> group * FH_GAP_LANES & 15u, capsule, &list->gaps[group]);
    }
    list->count = 0;
    return listed;
}

FH_INLINE fh_face fh_shortlisted_face(const fh_shortlist *list, uint32_t place) {
    return (fh_face){fh_triangle_in_lane(&list->groups[place / FH_GAP_LANES], place % FH_GAP_LANES),
                     list->triangle[place], list->material[place]};
}

FH_INLINE fh_gap fh_shortlisted_gap(const fh_shortlist *list, uint32_t place) {
    return fh_gap_in_lane(&list->gaps[place / FH_GAP_LANES], place % FH_GAP_LANES);
}

#endif
