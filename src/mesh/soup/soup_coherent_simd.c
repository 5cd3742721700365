/* The ground under a chunk of coherent points on a soup, such as part of a patch or a raster.
 *
 * Wald et al., Ray Tracing Animated Scenes using Coherent Grid Traversal, 2006.
 *
 * Each point lies near the one before, so one look-up in the XZ index serves all that are in the
 * same cell. The cell's list is culled by the chunk's bounding rectangle, and each entry that is
 * left by those of the groups: the runs of eight points. A quad is tested against a whole group at
 * once, and a group is closed when the rest of the list lies below its hits.
 *
 * A group's candidates include those of each of its points, and the float test is the same, so the
 * bits are those of single queries. A point that the test finds uncertain is left undecided. So is
 * the rest of the chunk, once sharing has cost more than it saved. */
#include "mesh/soup/soup_batch.h"

_Static_assert(FH_CHUNK == 64,
               "a mask has a bit for each point, and a vector a lane for each group");

/* What the steps cost, in about nanoseconds. Only their ratios matter. */
#define COST_OF_LONE_POINT 20
#define COST_OF_CHUNK 100
#define COST_OF_LIST 60
#define COST_OF_QUAD 20
#define COST_OF_TEST 13

/* A chunk is given up once it has cost this much more than it saved. */
#define MAX_LOSS 300

/* In steps of an 8-DOP: far more than the rounding of a coordinate in a cell, in floats. */
#define CELL_STEP_ERROR 0x1p-10f

/* With more steps than this to a unit of length, floats could overflow or lose a denormal. */
#define MAX_STEPS_PER_UNIT 0x1p60

#define TESTED_QUADS 32u

/* The quad under test, by corner. Its edges and areas are found once, as for a packet. */
typedef struct shared_quad {
    float x[4], y[4], z[4], edges_x[4], edges_y[4], edges_z[4], areas[4], infos[4];
} shared_quad;

/* In these structs, a first index of two is the axis: x or z. */
typedef struct coherent_search {
    fh_chunk chunk;
    fh_f8 lows[2], highs[2]; /* the groups' rectangles */
    float rectangle[4];      /* the chunk's: the least x and z, and then the greatest */
    float highest_top;
    shared_quad quad;
    float heights[FH_CHUNK];
    /* Set only if more than heights is wanted: twice the quad's slot, plus 0 or 1. */
    float triangles[FH_CHUNK];
    uint64_t pending, uncertain; /* masks of points */
    int32_t credit;              /* what sharing has saved so far */
    /* A quad is in the list of each cell that it overlaps. This hash table keeps a group from
     * testing it again: a slot is in the high word, and a mask of groups in the low. */
    uint64_t tested[TESTED_QUADS];
} coherent_search;

/* A cell, seen from the point that was looked up. A coordinate c is at
 * (c - origin) * scale + offset in it, in the steps of an 8-DOP. */
typedef struct shared_cell {
    fh_xz_candidates list;
    float origins[2], scales[2], offsets[2];
    uint32_t lows[8], widths[8]; /* the groups' 8-DOPs, as in a list */
    uint64_t points;             /* those that are certainly in the cell */
} shared_cell;

/* Compilers turn this into one instruction where there is one. */
FH_INLINE uint32_t count_points(uint64_t mask) {
    const uint64_t twos = mask - (mask >> 1 & 0x5555555555555555u);
    const uint64_t fours = (twos & 0x3333333333333333u) + (twos >> 2 & 0x3333333333333333u);
    return (uint32_t)(((fours + (fours >> 4)) & 0x0f0f0f0f0f0f0f0fu) * 0x0101010101010101u >> 56);
}

/* Opening a chunk. */

FH_INLINE const float *chunk_axis(const fh_chunk *chunk, uint32_t axis) {
    return axis == 0 ? chunk->x : chunk->z;
}

FH_INLINE float greatest_lane(fh_f8 values) {
    uint32_t lanes = 0;
    return fh_f8_greatest_odd(fh_f8_max(values, fh_f8_swap(values)), &lanes);
}

/* Finds the least and the greatest of each eight values, none of which is NaN. */
FH_INLINE void bound_groups(const float values[FH_CHUNK], fh_f8 *lows, fh_f8 *highs) {
    fh_f8 least[4];
    fh_f8 most[4];
    for (size_t i = 0; i < 4; i++) {
        const float *group = values + 8 * i;
        const fh_f8 early = fh_f8_load_halves(group, group + 32);
        const fh_f8 late = fh_f8_load_halves(group + 4, group + 36);
        least[i] = fh_f8_min(early, late);
        most[i] = fh_f8_max(early, late);
    }
    fh_f8_transpose(least);
    fh_f8_transpose(most);
    *lows = fh_f8_min(fh_f8_min(least[0], least[1]), fh_f8_min(least[2], least[3]));
    *highs = fh_f8_max(fh_f8_max(most[0], most[1]), fh_f8_max(most[2], most[3]));
}

/* Drops the points that are too far off the mesh even for a crack. They stay misses. */
FH_INLINE void drop_points_off_mesh(const fh_mesh *mesh, uint32_t axis, coherent_search *search) {
    const float margin = 2.0f * mesh->crack_width + FLT_MIN;
    const fh_f8 low = fh_f8_splat(mesh->bounds.min[axis * mesh->side_axis] - margin);
    const fh_f8 high = fh_f8_splat(mesh->bounds.max[axis * mesh->side_axis] + margin);
    uint32_t groups = fh_f8_less(search->lows[axis], low) | fh_f8_less(high, search->highs[axis]);
    for (; groups != 0; groups &= groups - 1) {
        const size_t first = 8 * (size_t)fh_lowest_bit(groups);
        const fh_f8 own = fh_f8_load(chunk_axis(&search->chunk, axis) + first);
        search->pending &= ~((uint64_t)(fh_f8_less(own, low) | fh_f8_less(high, own)) << first);
    }
}

/* Reads a chunk and bounds its groups. If it may have a NaN, it is given up at once. */
static void open_coherent_chunk(const fh_mesh *restrict mesh, const fh_point_batch *batch,
                                size_t start, coherent_search *restrict search) {
    fh_chunk *chunk = &search->chunk;
    fh_read_chunk(mesh, batch, start, chunk);
    for (size_t i = (chunk->count + 7) / 8 * 8; i < FH_CHUNK; i++) {
        chunk->x[i] = chunk->z[i] = 0.0f;
        chunk->top[i] = chunk->top[0];
    }
    const fh_f8 sentinel = fh_f8_splat(fh_float_from_bits(2 * mesh->as.soup.quad_count));
    fh_f8 highest = fh_f8_splat(FH_NO_HEIGHT);
    fh_f8 sum = fh_f8_splat(0.0f);
    for (size_t i = 0; i < FH_CHUNK; i += 8) {
        const fh_f8 tops = fh_f8_load(chunk->top + i);
        highest = fh_f8_max(highest, tops);
        sum = fh_f8_add(
            sum, fh_f8_add(fh_f8_add(fh_f8_load(chunk->x + i), fh_f8_load(chunk->z + i)), tops));
        fh_f8_store(search->heights + i, fh_f8_splat(FH_NO_HEIGHT));
        fh_f8_store(search->triangles + i, sentinel); /* which has a miss's normal and material */
    }
    search->pending = UINT64_MAX >> (FH_CHUNK - chunk->count);
    search->uncertain = 0;
    memset(search->tested, 0, sizeof search->tested);
    if (fh_f8_less_equal(sum, sum) != 0xffu) {
        search->credit = -MAX_LOSS;
        return;
    }
    search->highest_top = greatest_lane(highest);
    for (uint32_t axis = 0; axis < 2; axis++) {
        bound_groups(chunk_axis(chunk, axis), &search->lows[axis], &search->highs[axis]);
        search->rectangle[axis] = -greatest_lane(fh_f8_sub(fh_f8_splat(0.0f), search->lows[axis]));
        search->rectangle[2 + axis] = greatest_lane(search->highs[axis]);
        drop_points_off_mesh(mesh, axis, search);
    }
    search->credit = COST_OF_LONE_POINT * (int32_t)(chunk->count - count_points(search->pending)) -
                     COST_OF_CHUNK;
}

/* Sharing a cell. */

/* Looks up one point. Returns false if its cell cannot be placed from it, as when it was clamped to
 * the index's border. */
FH_INLINE bool find_shared_cell(const fh_xz_index *index, float x, float z, float top,
                                shared_cell *cell) {
    uint64_t quantised[4];
    fh_xz_quantise(fh_d4_set(x, z, top, top), fh_d4_load(index->scale), fh_d4_load(index->offset),
                   fh_d4_load(index->last), quantised);
    fh_xz_cursor cursor = fh_xz_enter_root(index, quantised[FH_XZ_LANE_X], quantised[FH_XZ_LANE_Z]);
    double scales[2] = {index->scale[FH_XZ_LANE_X], index->scale[FH_XZ_LANE_Z]};
    while (cursor.cell->rows != 0) {
        scales[0] *= cursor.cell->columns;
        scales[1] *= cursor.cell->rows;
        fh_xz_enter_subgrid(index, &cursor);
    }
    cell->list = fh_xz_open_list(index, &cursor, quantised[FH_XZ_LANE_HEIGHT]);

    const double to_steps = (double)FH_XZ_STEPS / (double)FH_XZ_ONE;
    bool is_placed = true;
    for (uint32_t axis = 0; axis < 2; axis++) {
        uint64_t last = 0;
        memcpy(&last, &index->last[axis], sizeof last);
        is_placed &= quantised[axis] != FH_XZ_ROUNDER_BITS && quantised[axis] != last &&
                     scales[axis] * to_steps <= MAX_STEPS_PER_UNIT;
        const uint64_t fraction = (axis == 0 ? cursor.x : cursor.z) & (FH_XZ_ONE - 1);
        cell->origins[axis] = axis == 0 ? x : z;
        cell->scales[axis] = (float)fh_min(scales[axis] * to_steps, MAX_STEPS_PER_UNIT);
        cell->offsets[axis] = (float)(int64_t)fraction * (float)to_steps;
    }
    return is_placed;
}

FH_INLINE fh_f8 steps_in_cell(const shared_cell *cell, uint32_t axis, fh_f8 coordinates) {
    return fh_f8_mul_add(fh_f8_sub(coordinates, fh_f8_splat(cell->origins[axis])),
                         fh_f8_splat(cell->scales[axis]), fh_f8_splat(cell->offsets[axis]));
}

/* The mask of a group's points that are certainly in the cell. */
FH_INLINE uint32_t group_in_cell(const shared_cell *cell, const fh_chunk *chunk, size_t first) {
    const fh_f8 centre = fh_f8_splat(0.5f * FH_XZ_STEPS);
    const fh_f8 x = fh_f8_sub(steps_in_cell(cell, 0, fh_f8_load(chunk->x + first)), centre);
    const fh_f8 z = fh_f8_sub(steps_in_cell(cell, 1, fh_f8_load(chunk->z + first)), centre);
    return fh_f8_less(fh_f8_max(fh_f8_abs(x), fh_f8_abs(z)),
                      fh_f8_splat(0.5f * FH_XZ_STEPS - CELL_STEP_ERROR));
}

/* Adds a margin, clamps to the cell and rounds down. A whole number may round either way. */
FH_INLINE fh_f8 whole_steps(fh_f8 steps, float margin) {
    const fh_f8 rounder = fh_f8_splat(0x1.8p23f);
    const fh_f8 clamped =
        fh_f8_min(fh_f8_max(fh_f8_add(steps, fh_f8_splat(margin - 0.5f)), fh_f8_splat(0.0f)),
                  fh_f8_splat(FH_XZ_STEPS - 1));
    return fh_f8_sub(fh_f8_add(clamped, rounder), rounder);
}

/* Packs x, z, x + z and x + turned_z into the bytes of a word for each group. */
FH_INLINE void pack_group_steps(fh_f8 x, fh_f8 z, fh_f8 turned_z, uint32_t words[8]) {
    const fh_f8 next_byte = fh_f8_splat(0x1p8f);
    fh_f8_store_indices(words, fh_f8_mul_add(fh_f8_add(x, turned_z), next_byte, fh_f8_add(x, z)),
                        1u << 16, fh_f8_mul_add(z, next_byte, x));
}

/* Turns each bit into a byte. */
FH_INLINE uint64_t points_of_groups(uint32_t groups) {
    const uint64_t own_bits = groups * 0x0101010101010101u & 0x8040201008040201u;
    return ((own_bits + 0x7f7f7f7f7f7f7f7fu) >> 7 & 0x0101010101010101u) * 0xffu;
}

/* Finds the groups' 8-DOPs and points in the cell, and returns the mask of the groups that have any
 * point there. The one that was looked up is in the cell, however near its border. */
FH_INLINE uint32_t place_groups_in_cell(const coherent_search *search, uint32_t point,
                                        shared_cell *cell) {
    fh_f8 low[2];
    fh_f8 high[2];
    uint32_t groups = 0xffu;
    uint32_t within = 0xffu;
    for (uint32_t axis = 0; axis < 2; axis++) {
        const fh_f8 least = steps_in_cell(cell, axis, search->lows[axis]);
        const fh_f8 most = steps_in_cell(cell, axis, search->highs[axis]);
        groups &= fh_f8_less(least, fh_f8_splat(FH_XZ_STEPS)) & fh_f8_less(fh_f8_splat(0.0f), most);
        within &= fh_f8_less(fh_f8_splat(CELL_STEP_ERROR), least) &
                  fh_f8_less(most, fh_f8_splat(FH_XZ_STEPS - CELL_STEP_ERROR));
        low[axis] = whole_steps(least, -CELL_STEP_ERROR);
        high[axis] = whole_steps(most, CELL_STEP_ERROR);
    }
    const fh_f8 x = fh_f8_sub(high[0], low[0]);
    const fh_f8 z = fh_f8_sub(high[1], low[1]);
    pack_group_steps(low[0], low[1], fh_f8_sub(fh_f8_splat(FH_XZ_STEPS - 1), high[1]), cell->lows);
    pack_group_steps(x, z, z, cell->widths);

    uint64_t points = points_of_groups(within) | (uint64_t)1 << point;
    groups |= 1u << point / 8;
    for (uint32_t across = groups & ~within; across != 0; across &= across - 1) {
        const uint32_t group = fh_lowest_bit(across);
        points |= (uint64_t)group_in_cell(cell, &search->chunk, 8 * (size_t)group) << 8 * group;
        groups ^= (uint32_t)((uint8_t)((points & search->pending) >> 8 * group) == 0) << group;
    }
    cell->points = points & search->pending;
    return groups;
}

/* Culls a block of the cell's list by the chunk's rectangle. */
FH_INLINE void cull_shared_block(const coherent_search *search, shared_cell *cell) {
    static const float margins[4] = {-CELL_STEP_ERROR, -CELL_STEP_ERROR, CELL_STEP_ERROR,
                                     CELL_STEP_ERROR};
    const fh_f4 scaled = fh_f4_mul(
        fh_f4_sub(fh_f4_load(search->rectangle), fh_f4_set(cell->origins[0], cell->origins[1],
                                                           cell->origins[0], cell->origins[1])),
        fh_f4_set(cell->scales[0], cell->scales[1], cell->scales[0], cell->scales[1]));
    const fh_f4 offsets =
        fh_f4_add(fh_f4_set(cell->offsets[0], cell->offsets[1], cell->offsets[0], cell->offsets[1]),
                  fh_f4_load(margins));
    const fh_f4 zero = fh_f4_splat(0.0f);
    uint32_t steps[4];
    fh_f4_store_indices(
        steps, zero, 0,
        fh_f4_min(fh_f4_max(fh_f4_add(scaled, offsets), zero), fh_f4_splat(FH_XZ_STEPS - 1)));
    fh_xz_cull_block_by_rectangle(&cell->list, steps[0], steps[1], steps[2], steps[3]);
}

/* Testing the groups. */

FH_INLINE uint32_t triangle_index_of(const fh_soup *soup, float triangle) {
    const uint32_t bits = fh_float_bits(triangle);
    return soup->quads[bits / 2].infos[bits % 2].triangle;
}

/* Gives a quad's triangles the points whose hits they raise, or equal with a lower index. Of the
 * two, the first has the lower index. */
FH_INLINE void keep_group_triangles(const fh_soup *soup, uint32_t slot, fh_f8 first, fh_f8 second,
                                    fh_f8 best, float triangles[8]) {
    const fh_f8 heights = fh_f8_max(first, second);
    const fh_f8 own = fh_f8_if_less(first, second, fh_f8_splat(fh_float_from_bits(2 * slot + 1)),
                                    fh_f8_splat(fh_float_from_bits(2 * slot)));
    fh_f8_store(triangles, fh_f8_if_less(best, heights, own, fh_f8_load(triangles)));
    uint32_t tied = fh_f8_less_equal(best, heights) & fh_f8_less(fh_f8_splat(FH_NO_HEIGHT), best) &
                    ~fh_f8_less(best, heights);
    for (; FH_UNLIKELY(tied != 0); tied &= tied - 1) {
        const uint32_t lane = fh_lowest_bit(tied);
        const float triangle =
            fh_float_from_bits(2 * slot + (fh_f8_less(first, second) >> lane & 1u));
        if (triangle_index_of(soup, triangle) < triangle_index_of(soup, triangles[lane])) {
            triangles[lane] = triangle;
        }
    }
}

FH_INLINE fh_eight_triangles splat_triangle(const shared_quad *shared, uint32_t which) {
    const uint32_t start = 2 * which;
    const uint32_t opposite = start + 1;
    return (fh_eight_triangles){
        {{fh_f8_splat(shared->x[start]), fh_f8_splat(shared->z[start]),
          fh_f8_splat(shared->edges_x[start]), fh_f8_splat(shared->edges_y[start]),
          fh_f8_splat(shared->edges_z[start])},
         {fh_f8_splat(shared->x[opposite]), fh_f8_splat(shared->z[opposite]),
          fh_f8_splat(shared->edges_x[opposite]), fh_f8_splat(shared->edges_y[opposite]),
          fh_f8_splat(shared->edges_z[opposite])}},
        fh_f8_splat(shared->y[opposite]),
        fh_f8_splat(shared->areas[opposite]),
        fh_f8_splat(shared->infos[opposite])};
}

/* Out of line, so that the lanes are filled by loads, which leave the vector units free. */
static FH_NOINLINE void share_quad(const fh_mesh *mesh, const fh_quad *quad, shared_quad *shared) {
    const fh_outer_edges x = fh_outer_edges_of(quad, quad, 0);
    const fh_outer_edges y = fh_outer_edges_of(quad, quad, mesh->up_axis);
    const fh_outer_edges z = fh_outer_edges_of(quad, quad, mesh->side_axis);
    fh_f8_store_half(shared->x, x.starts, 0);
    fh_f8_store_half(shared->y, y.starts, 0);
    fh_f8_store_half(shared->z, z.starts, 0);
    fh_f8_store_half(shared->edges_x, x.vectors, 0);
    fh_f8_store_half(shared->edges_y, y.vectors, 0);
    fh_f8_store_half(shared->edges_z, z.vectors, 0);
    fh_f8_store_half(shared->areas, fh_packet_areas(&x, &z), 0);
    memcpy(shared->infos, quad->infos, sizeof shared->infos);
}

FH_INLINE void test_group(const fh_soup *soup, uint32_t slot, size_t i, bool needs_triangles,
                          coherent_search *search) {
    const fh_chunk *chunk = &search->chunk;
    const fh_eight_vertical_rays rays = {fh_f8_load(chunk->x + i), fh_f8_load(chunk->z + i),
                                         fh_f8_load(chunk->top + i)};
    uint32_t certain = 0xffu;
    const fh_f8 first = fh_test_eight_triangles(splat_triangle(&search->quad, 0), &rays, &certain);
    const fh_f8 second = fh_test_eight_triangles(splat_triangle(&search->quad, 1), &rays, &certain);
    const fh_f8 best = fh_f8_load(search->heights + i);
    if (needs_triangles) {
        keep_group_triangles(soup, slot, first, second, best, search->triangles + i);
    }
    fh_f8_store(search->heights + i, fh_f8_max(best, fh_f8_max(first, second)));
    if (FH_UNLIKELY(certain != 0xffu)) {
        search->uncertain |= (uint64_t)(certain ^ 0xffu) << i;
    }
}

/* Tests a block's candidates against the groups in the mask `open`. A group is closed once its
 * points in the cell all have hits above the rest of the list. Returns those that are still open.
 */
FH_INLINE uint32_t test_shared_block(const fh_mesh *mesh, shared_cell *cell, uint32_t open,
                                     bool needs_triangles, coherent_search *search) {
    static const uint32_t no_caps[8] = {0};
    const fh_soup *soup = &mesh->as.soup;
    fh_xz_candidates list = cell->list;
    for (; list.pending != 0 && open != 0; list.pending &= list.pending - 1) {
        const uint32_t entry = fh_lowest_bit64(list.pending);
        const uint32_t low = fh_xz_run(&list, FH_XZ_LOWS)[entry];
        const uint32_t high = low + fh_xz_run(&list, FH_XZ_WIDTHS)[entry];
        const uint32_t slot = fh_xz_run(&list, FH_XZ_SLOTS)[entry] / FH_XZ_SLOT_SCALE;
        uint64_t *tested = &search->tested[slot % TESTED_QUADS];
        const uint64_t before = *tested >> 32 == slot ? *tested : (uint64_t)slot << 32;
        const uint32_t groups = fh_cull_ranges(cell->lows, cell->widths, low, high, no_caps, 0) &
                                open & ~(uint32_t)before;
        if (groups == 0) {
            continue;
        }
        const float top =
            fh_xz_decode_top(&soup->xz_index, fh_xz_run(&list, FH_XZ_HEIGHTS)[entry] >> 16);
        share_quad(mesh, &soup->quads[slot], &search->quad);
        for (uint32_t rest = groups; rest != 0; rest &= rest - 1) {
            const size_t first = 8 * (size_t)fh_lowest_bit(rest);
            if ((fh_f8_less_equal(fh_f8_load(search->heights + first), fh_f8_splat(top)) &
                 cell->points >> first) != 0) {
                test_group(soup, slot, first, needs_triangles, search);
            } else {
                open &= ~(1u << first / 8);
            }
        }
        *tested = before | (groups & open);
        search->credit -= COST_OF_QUAD + COST_OF_TEST * (int32_t)count_points(groups & open);
    }
    cell->list.pending = 0;
    return open;
}

/* Searches the list under the first pending point, for all the pending points in its cell. */
static FH_NOINLINE void search_shared_cell(const fh_mesh *mesh, bool needs_triangles,
                                           coherent_search *search) {
    const uint32_t point = fh_lowest_bit64(search->pending);
    shared_cell cell;
    search->credit -= COST_OF_LIST;
    if (!find_shared_cell(&mesh->as.soup.xz_index, search->chunk.x[point], search->chunk.z[point],
                          search->highest_top, &cell)) {
        search->pending &= ~((uint64_t)1 << point);
        search->uncertain |= (uint64_t)1 << point;
        return;
    }
    uint32_t open = place_groups_in_cell(search, point, &cell);
    search->pending &= ~cell.points;
    search->credit += COST_OF_LONE_POINT * (int32_t)count_points(cell.points);
    for (;; fh_xz_enter_next_block(&cell.list)) {
        cull_shared_block(search, &cell);
        open = test_shared_block(mesh, &cell, open, needs_triangles, search);
        if (open == 0 || fh_xz_top_of_rest(&cell.list) == 0) {
            return;
        }
    }
}

/* Writing the answers. */

/* Writes the answer so far of every point, and returns the mask of those that hit. */
static uint64_t write_coherent_chunk(const fh_soup *soup, const fh_point_batch *batch,
                                     const coherent_search *search) {
    const fh_chunk *chunk = &search->chunk;
    uint64_t hits = 0;
    for (size_t i = 0; i < FH_CHUNK; i += 8) {
        const fh_f8 heights = fh_f8_load(search->heights + i);
        hits |= (uint64_t)fh_f8_less(fh_f8_splat(FH_NO_HEIGHT), heights) << i;
    }
    fh_write_heights(batch, chunk, search->heights);
    fh_vec3 *normals = batch->normals;
    for (size_t i = 0; normals != NULL && i < chunk->count; i++) {
        normals[chunk->start + i] = soup->normals[fh_float_bits(search->triangles[i])];
    }
    uint16_t *materials = batch->materials;
    for (size_t i = 0; materials != NULL && i < chunk->count; i++) {
        const uint32_t triangle = fh_float_bits(search->triangles[i]);
        materials[chunk->start + i] = fh_material_of(&soup->quads[triangle / 2], triangle % 2);
    }
    return hits & UINT64_MAX >> (FH_CHUNK - chunk->count);
}

fh_coherent_answers FH_KERNEL(fh_soup_coherent_heights)(const fh_mesh *mesh,
                                                        const fh_point_batch *batch, size_t start) {
    coherent_search search;
    open_coherent_chunk(mesh, batch, start, &search);
    const uint64_t asked = search.pending;
    while (search.pending != 0 && search.credit > -MAX_LOSS) {
        search_shared_cell(mesh, batch->normals != NULL || batch->materials != NULL, &search);
    }
    const uint64_t undecided = search.pending | (search.uncertain & asked);
    const uint64_t hits = write_coherent_chunk(&mesh->as.soup, batch, &search) & ~undecided;
    const int32_t cost_of_retries =
        COST_OF_LONE_POINT * (int32_t)count_points(undecided & ~search.pending);
    return (fh_coherent_answers){undecided, count_points(hits), search.credit >= cost_of_retries};
}
