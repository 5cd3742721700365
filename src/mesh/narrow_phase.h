/* The triangles that culling has left, gathered so that their gaps are found four at a time. */
#ifndef FH_MESH_SHORTLIST_H
#define FH_MESH_SHORTLIST_H

#include "geometry/triangle.h"
#include "mesh/quad.h"

#define FH_SHORTLIST_GROUPS 6u
#define FH_SHORTLIST_SIZE (FH_SHORTLIST_GROUPS * FH_DISTANCE_LANES)

typedef struct fh_shortlist {
    const fh_quad *quad[FH_SHORTLIST_SIZE + FH_DISTANCE_LANES];
    uint32_t half[FH_SHORTLIST_SIZE + FH_DISTANCE_LANES];
    uint32_t count;
    fh_closest4 gaps[FH_SHORTLIST_GROUPS];
    fh_quad cells[FH_SHORTLIST_SIZE]; /* a grid's pairs, each at the place of its first half */
} fh_shortlist;

/* Might another couple not fit? */
FH_INLINE bool fh_shortlist_is_full(const fh_shortlist *list) {
    return list->count > FH_SHORTLIST_SIZE - 4;
}

/* For an fh_quad_room. */
FH_INLINE fh_quad *fh_shortlist_room(fh_shortlist *list) {
    return &list->cells[list->count];
}

/* Writes all four halves and keeps those that are named, since a branch could not be predicted. */
FH_INLINE void fh_shortlist_halves(fh_shortlist *list, const fh_quad_packet *couple,
                                   uint32_t halves) {
    uint32_t count = list->count;
    for (uint32_t bit = 0; bit < 8; bit += 2) {
        list->quad[count] = fh_quad_of_bit(couple, bit);
        list->half[count] = fh_half_of_bit(bit);
        count += halves >> bit & 1u;
    }
    list->count = count;
}

/* In the caller's order of corners, on which a gap's rounding depends. */
FH_INLINE void fh_gather_group(const fh_shortlist *list, size_t first, fh_triangle4 *group) {
    fh_f4 rows[3][FH_DISTANCE_LANES];
    for (uint32_t lane = 0; lane < FH_DISTANCE_LANES; lane++) {
        const fh_quad *quad = list->quad[first + lane];
        const uint32_t order = quad->infos[list->half[first + lane]].attributes >> FH_ORDER_SHIFT;
        for (uint32_t axis = 0; axis < 3; axis++) {
            rows[axis][lane] = fh_f4_load_picked(quad->corners[axis], order);
        }
    }
    for (uint32_t axis = 0; axis < 3; axis++) {
        fh_f4_transpose(rows[axis]);
        for (uint32_t letter = 0; letter < 3; letter++) {
            fh_f4_store(group->corners[letter][axis], rows[axis][letter]);
        }
    }
}

/* Repeats the first entry in whatever lanes the last group has to spare. */
FH_INLINE void fh_pad_shortlist(fh_shortlist *list) {
    const fh_quad *quad = list->quad[0];
    const uint32_t half = list->half[0];
    const size_t count = list->count;
    for (size_t spare = 0; spare < FH_DISTANCE_LANES - 1; spare++) {
        list->quad[count + spare] = quad;
        list->half[count + spare] = half;
    }
}

/* Finds the gaps of one entry or more, and returns a bit for each. It empties the list, whose
 * entries stay readable until the next is added. */
FH_INLINE uint32_t fh_measure_shortlist(fh_shortlist *list, const fh_dcapsule *capsule) {
    const uint32_t listed = (1u << list->count) - 1;
    fh_pad_shortlist(list);
    for (uint32_t group = 0; group * FH_DISTANCE_LANES < list->count; group++) {
        fh_triangle4 triangles;
        fh_gather_group(list, group * FH_DISTANCE_LANES, &triangles);
        FH_KERNEL(fh_triangle_distance4)
        (&triangles, listed >> group * FH_DISTANCE_LANES & 15u, capsule, &list->gaps[group]);
    }
    list->count = 0;
    return listed;
}

FH_INLINE fh_face fh_shortlisted_face(const fh_shortlist *list, uint32_t place) {
    return fh_quad_face(list->quad[place], list->half[place]);
}

FH_INLINE fh_closest fh_shortlisted_gap(const fh_shortlist *list, uint32_t place) {
    return fh_closest_in_lane(&list->gaps[place / FH_DISTANCE_LANES], place % FH_DISTANCE_LANES);
}

#endif
