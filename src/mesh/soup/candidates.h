/* Finding the plan's list under a point, and working through it: a block of entries at a time, and
 * of those only the candidates that pass the sieve. */
#ifndef FH_MESH_SOUP_CANDIDATES_H
#define FH_MESH_SOUP_CANDIDATES_H

#include "base/simd.h"
#include "mesh/mesh_ground.h"

/* A point on its way down: its cell, and in the low bits its place across that. */
typedef struct fh_spot {
    const fh_plan_cell *cell;
    uint64_t across, along;
} fh_spot;

typedef struct fh_candidates {
    const uint32_t *block;
    size_t length;    /* of the block */
    uint32_t bytes;   /* the point as the octagons hold it */
    uint32_t depth;   /* an entry must reach down to this */
    uint64_t pending; /* the block's candidates that are still to be probed */
} fh_candidates;

/* A point off the plan, or a NaN, gets the nearest place, none of whose triangles holds it. */
FH_INLINE void fh_find_places(fh_d4 coordinates, fh_d4 scale, fh_d4 offset, fh_d4 last,
                              uint64_t places[4]) {
    const fh_d4 anywhere = fh_d4_mul_add(coordinates, scale, offset);
    double sums[4];
    fh_d4_store(sums, fh_d4_min(fh_d4_max(anywhere, fh_d4_splat(FH_DOUBLE_TO_WHOLE)), last));
    memcpy(places, sums, sizeof sums);
}

FH_INLINE fh_spot fh_enter_plan(const fh_xz_index *xz_index, uint64_t across, uint64_t along) {
    const uint64_t cell = (along >> FH_PLAN_BITS) * xz_index->root.columns +
                          (across >> FH_PLAN_BITS) - xz_index->root_bias;
    return (fh_spot){&xz_index->cells[cell], across, along};
}

FH_INLINE void fh_descend_plan(const fh_xz_index *xz_index, fh_spot *spot) {
    const fh_plan_cell *grid = spot->cell;
    spot->across = (spot->across & (FH_PLAN_ONE - 1)) * grid->columns;
    spot->along = (spot->along & (FH_PLAN_ONE - 1)) * grid->rows;
    spot->cell = &xz_index->cells[grid->first + (spot->along >> FH_PLAN_BITS) * grid->columns +
                                  (spot->across >> FH_PLAN_BITS)];
}

/* The list in a spot's cell, before its first sieve. */
FH_INLINE fh_candidates fh_candidates_in(const fh_xz_index *xz_index, const fh_spot *spot,
                                         uint64_t depth) {
    const uint32_t last_step = FH_PLAN_STEPS - 1;
    const uint32_t x = (uint32_t)(spot->across >> (FH_PLAN_BITS - FH_PLAN_STEP_BITS)) & last_step;
    const uint32_t z = (uint32_t)(spot->along >> (FH_PLAN_BITS - FH_PLAN_STEP_BITS)) & last_step;
    const uint32_t x_in_bytes = 0x01010001u;
    const uint32_t z_in_bytes = 0x00010100u - 0x01000000u;
    return (fh_candidates){xz_index->words + spot->cell->first, spot->cell->columns,
                           x * x_in_bytes + z * z_in_bytes + (last_step << 24), (uint32_t)depth, 0};
}

FH_INLINE const uint32_t *fh_run_of(const fh_candidates *c, uint32_t run) {
    return c->block + fh_plan_run_start(run, c->length);
}

FH_INLINE uint32_t fh_sieve_eight(const fh_candidates *c, size_t first) {
    return fh_cull_quantised(fh_run_of(c, FH_PLAN_LOWS) + first,
                             fh_run_of(c, FH_PLAN_WIDTHS) + first, c->bytes,
                             fh_run_of(c, FH_PLAN_LEVELS) + first, c->depth)
           << first;
}

/* Reads on past the block's end, where there are always words. */
FH_INLINE void fh_sieve_block(fh_candidates *c) {
    uint32_t passed = fh_sieve_eight(c, 0) | fh_sieve_eight(c, 8);
    if (c->length > FH_PLAN_BLOCK / 2) {
        passed |= fh_sieve_eight(c, 16) | fh_sieve_eight(c, 24);
    }
    c->pending = passed & (((uint64_t)1 << c->length) - 1);
}

/* The candidates under a point, whose lanes are the plan's. */
FH_INLINE fh_candidates fh_candidates_under(const fh_xz_index *xz_index, fh_d4 point) {
    uint64_t places[4];
    fh_find_places(point, fh_d4_load(xz_index->scale), fh_d4_load(xz_index->offset),
                   fh_d4_load(xz_index->last), places);
    fh_spot spot = fh_enter_plan(xz_index, places[FH_PLAN_ACROSS], places[FH_PLAN_ALONG]);
    while (spot.cell->rows != 0) {
        fh_descend_plan(xz_index, &spot);
    }
    fh_candidates c = fh_candidates_in(xz_index, &spot, places[FH_PLAN_DEPTH]);
    fh_prefetch(c.block + FH_PLAN_RUNS * c.length);
    fh_sieve_block(&c);
    return c;
}

/* Where in the block the next candidate is; with none, where the block's end is. */
FH_INLINE size_t fh_next_place(const fh_candidates *c) {
    return fh_lowest_bit64(c->pending | (uint64_t)1 << c->length);
}

/* Its scaled slot; with none, the stand-in's. */
FH_INLINE size_t fh_take_candidate(fh_candidates *c) {
    const size_t place = fh_next_place(c);
    c->pending &= c->pending - 1;
    return fh_run_of(c, FH_PLAN_QUADS)[place];
}

/* The level of a ceiling over all that is still to be probed; 0 if there is nothing. */
FH_INLINE uint32_t fh_ceiling_of(const fh_candidates *c) {
    return fh_run_of(c, FH_PLAN_LEVELS)[fh_next_place(c)] >> 16;
}

FH_INLINE bool fh_may_reach(const fh_xz_index *xz_index, uint32_t ceiling,
                            const fh_vertical_ray *plumb, bool placed, float height) {
    const float own = fh_plan_ceiling(xz_index, ceiling);
    return (placed ? fh_world_height(plumb, own) : own) >= height;
}

/* Sieves further blocks until there is a candidate. False if none can reach the height. */
FH_INLINE bool fh_has_candidate(const fh_xz_index *xz_index, fh_candidates *c,
                                const fh_vertical_ray *plumb, bool placed, float height) {
    while (fh_ceiling_of(c) != 0 &&
           fh_may_reach(xz_index, fh_ceiling_of(c), plumb, placed, height)) {
        if (c->pending != 0) {
            return true;
        }
        const size_t next_length = fh_run_of(c, FH_PLAN_LEVELS)[c->length] & FH_PLAN_LAST_LEVEL;
        c->block += fh_plan_block_words(FH_PLAN_BLOCK);
        c->length = next_length;
        fh_sieve_block(c);
    }
    return false;
}

FH_INLINE const fh_quad *fh_quad_at(const fh_soup *soup, size_t scaled_slot) {
    return (const fh_quad *)((const char *)soup->quads +
                             scaled_slot * (sizeof(fh_quad) / FH_PLAN_SLOT_SCALE));
}

FH_INLINE const fh_vec3 *fh_normals_at(const fh_soup *soup, size_t scaled_slot) {
    return (const fh_vec3 *)((const char *)soup->xz_index.normals +
                             scaled_slot * (2 * sizeof(fh_vec3) / FH_PLAN_SLOT_SCALE));
}

#endif
