/* Working through a list of the plan: a group of entries at a time, and of those only the
 * candidates that pass the sieve. */
#ifndef FH_MESH_SOUP_CANDIDATES_H
#define FH_MESH_SOUP_CANDIDATES_H

#include "base/lanes.h"
#include "mesh/floor.h"

typedef struct fh_candidates {
    const uint32_t *group; /* in the list's first run */
    uint32_t length;       /* of the whole list, and so of each run */
    uint32_t left;         /* entries from the group on */
    uint32_t bytes;        /* the query as the octagons hold it */
    uint32_t levels;       /* an entry's must be at least these */
    uint32_t pending;      /* the group's candidates that are still to be probed */
} fh_candidates;

FH_INLINE const uint32_t *fh_group_run(const fh_candidates *c, uint32_t run) {
    return c->group + (size_t)run * c->length;
}

/* Before the first sieve. Pairs wholly above top_level will not pass. */
FH_INLINE fh_candidates fh_candidates_at(const fh_plan *plan, const fh_plan_spot *spot,
                                         uint32_t top_level) {
    return (fh_candidates){plan->words + (size_t)spot->cell.first * FH_PLAN_RUNS,
                           spot->cell.size,
                           spot->cell.size,
                           fh_plan_bytes(spot),
                           ~top_level << 16,
                           0};
}

FH_INLINE uint32_t fh_sieve_eight(const fh_candidates *c, size_t first) {
    return fh_sieve(fh_group_run(c, FH_PLAN_LOWS) + first, fh_group_run(c, FH_PLAN_WIDTHS) + first,
                    c->bytes, fh_group_run(c, FH_PLAN_LEVELS) + first, c->levels)
           << first;
}

/* Reads on past the list's end, where there are always words. To skip half of a group pays only in
 * a plan where it nearly always can, so that the branch is predicted. */
FH_INLINE void fh_sieve_group(const fh_plan *plan, fh_candidates *c) {
    uint32_t passed = fh_sieve_eight(c, 0) | fh_sieve_eight(c, 8);
    if (c->left >= plan->whole_group_from) {
        passed |= fh_sieve_eight(c, 16) | fh_sieve_eight(c, 24);
    }
    c->pending =
        passed &
        (uint32_t)(((uint64_t)1 << (c->left < FH_PLAN_GROUP ? c->left : FH_PLAN_GROUP)) - 1);
}

/* Where in the group the first of some candidates is; with none, where the next group starts. */
FH_INLINE uint32_t fh_place_of(uint32_t pending) {
    return fh_lowest_bit64(pending | (uint64_t)1 << FH_PLAN_GROUP);
}

/* A level just above the entry at the place, and so above every later one; 0 past the list's end.
 */
FH_INLINE uint32_t fh_ceiling_at(const fh_candidates *c, uint32_t place) {
    return fh_group_run(c, FH_PLAN_LEVELS)[place] & 0xffffu & (0u - (place < c->left));
}

/* Sieves further groups until there is a candidate. False if none reaches the level. */
FH_INLINE bool fh_has_candidate(const fh_plan *plan, fh_candidates *c, uint32_t level) {
    while (c->pending == 0 && fh_ceiling_at(c, FH_PLAN_GROUP) > level) {
        c->group += FH_PLAN_GROUP;
        c->left -= FH_PLAN_GROUP;
        fh_sieve_group(plan, c);
    }
    return fh_ceiling_at(c, fh_place_of(c->pending)) > level;
}

/* The next candidate. With none, the group's first pair stands in, which needs no branch. */
FH_INLINE const fh_pair *fh_take_candidate(const fh_soup *soup, fh_candidates *c) {
    const uint32_t place = fh_place_of(c->pending) % FH_PLAN_GROUP;
    c->pending &= c->pending - 1;
    return &soup->pairs[fh_group_run(c, FH_PLAN_PAIRS)[place]];
}

/* The whole search, for the queries that the quicker ways leave in doubt. */
FH_DECLARE_KERNEL(fh_surface, fh_soup_surface, const fh_mesh *mesh, fh_plumb plumb);

#endif
