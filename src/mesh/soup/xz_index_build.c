/* Building a soup's XZ index (stage 6 of the build), and checking one. xz_index.h has the layout.
 *
 * The ground starts as one build cell. It is cut into a subgrid, the root, and each cell whose list
 * would be longer than a block is cut again, for as long as a budget of memory lasts.
 * xz_index_subgrid.c does the cutting, and xz_index_bounds_simd.c makes the entries of a list. This
 * file shares out the budget and stores the results. */
#include "mesh/soup/soup_build.h"

/* Each level of subgrids makes a query slower, and the build visits each quad on each level. */
#define XZ_MAX_DEPTH 12u

/* The error of a cell coordinate in the root: the fixed point's last bits. Far from the origin, the
 * rounding of doubles adds to it. */
#define XZ_ROOT_ERROR 0x1p-39

/* A cell whose error is as large as a step of its 8-DOPs has nothing to gain from being cut. */
#define XZ_MAX_CELL_ERROR 0x1p-8

/* Keeps the step between quantised tops a normal float. */
#define XZ_MIN_HEIGHT_RANGE 0x1p-60

typedef struct xz_builder {
    const fh_ground_quads *ground;
    fh_xz_index *index; /* until the end, its counts are the capacities of its arrays */
    size_t cells_used, words_used;
    fh_xz_entry *entries; /* scratch for one list, long enough for any */
    fh_heap *heap;
    fh_error *error;
} xz_builder;

/* Quantisation. */

/* Makes one lane of a query run from 0, at the origin, up to `last`. */
static void set_xz_lane(fh_xz_index *index, uint32_t lane, double origin, double scale,
                        double last) {
    index->scale[lane] = scale;
    index->offset[lane] = FH_XZ_ROUNDER - origin * scale;
    index->last[lane] = FH_XZ_ROUNDER + last;
}

/* Tops cover a little more than the ground's heights, so that their rounding stays inside. */
static void set_xz_heights(fh_xz_index *index, double lowest, double highest) {
    const double rounding = fh_max(-lowest, highest) * (double)FLT_EPSILON;
    const double range = fh_max(highest - lowest + rounding, XZ_MIN_HEIGHT_RANGE);
    const double margin = 0x1p-14 * range + rounding;
    index->top_base = (float)(lowest - margin);
    index->top_step = (float)((range + 3.0 * margin) / FH_XZ_MAX_HEIGHT);
    set_xz_lane(index, FH_XZ_LANE_HEIGHT, highest, -(double)FH_XZ_MAX_HEIGHT / range,
                FH_XZ_MAX_HEIGHT);
}

/* The root is a little wider than the ground, so that the ground's far sides map to less than 1. */
static fh_cell_transform xz_root_transform(const fh_ground_quads *ground) {
    fh_cell_transform transform = {.error = XZ_ROOT_ERROR};
    for (uint32_t lane = 0; lane < 2; lane++) {
        const double min = ground->bounds.min[lane * ground->side_axis];
        const double max = ground->bounds.max[lane * ground->side_axis];
        transform.origin[lane] = min;
        transform.scale[lane] = (1.0 - 0x1p-36) / (max - min);
        transform.error += 4.0 * DBL_EPSILON * fh_max(-min, max) * transform.scale[lane];
    }
    return transform;
}

/* The fixed-point coordinate of the root's far side, in x or in z. */
static double xz_root_end(const fh_xz_index *index, uint32_t lane) {
    return (lane == FH_XZ_LANE_X ? index->root.columns : index->root.rows) * (double)FH_XZ_ONE;
}

static uint64_t xz_root_bias(const fh_xz_index *index) {
    return (FH_XZ_ROUNDER_BITS >> FH_XZ_FRACTION_BITS) * (index->root.columns + 1u);
}

/* Growing the arrays. */

static bool resize_xz_cells(xz_builder *builder, size_t count) {
    fh_xz_index *index = builder->index;
    fh_xz_cell *cells = fh_resize(builder->heap, index->cells, index->cell_count, count,
                                  sizeof *cells, builder->error);
    if (cells != NULL) {
        index->cells = cells;
        index->cell_count = count;
    }
    return cells != NULL;
}

/* Adds the padding to the count. */
static bool resize_xz_words(xz_builder *builder, size_t count) {
    fh_xz_index *index = builder->index;
    uint32_t *words = fh_resize(builder->heap, index->words, index->word_count, count + FH_XZ_BLOCK,
                                sizeof *words, builder->error);
    if (words != NULL) {
        index->words = words;
        index->word_count = count + FH_XZ_BLOCK;
    }
    return words != NULL;
}

/* Reserves more cells, and the words of lists in those and in one more. */
static bool reserve_xz_storage(xz_builder *builder, size_t more_cells, size_t more_entries) {
    const size_t cells = builder->cells_used + more_cells;
    const size_t blocks = more_cells + 1 + more_entries / FH_XZ_BLOCK;
    const size_t words =
        builder->words_used + fh_xz_block_words(more_entries) + blocks * fh_xz_block_words(0);
    return (cells <= builder->index->cell_count || resize_xz_cells(builder, cells + cells / 2)) &&
           (words + FH_XZ_BLOCK <= builder->index->word_count ||
            resize_xz_words(builder, words + words / 2));
}

static double xz_bytes_used(const xz_builder *builder) {
    return (double)builder->words_used * sizeof(uint32_t) +
           (double)builder->cells_used * sizeof(fh_xz_cell);
}

/* Lists. */

static uint32_t xz_block_length(uint32_t entries_left) {
    return entries_left < FH_XZ_BLOCK ? entries_left : FH_XZ_BLOCK;
}

/* Appends the builder's first `count` entries as blocks. With none, it appends an empty block. */
static void append_xz_blocks(xz_builder *builder, uint32_t count) {
    const fh_xz_entry *entries = builder->entries;
    do {
        const uint32_t length = xz_block_length(count);
        FH_ASSERT(builder->words_used + fh_xz_block_words(length) <= builder->index->word_count);
        uint32_t *block = builder->index->words + builder->words_used;
        uint32_t *heights = block + fh_xz_run_start(FH_XZ_HEIGHTS, length);
        uint32_t *slots = block + fh_xz_run_start(FH_XZ_SLOTS, length);
        for (uint32_t i = 0; i < length; i++) {
            block[fh_xz_run_start(FH_XZ_LOWS, length) + i] = entries[i].lows;
            block[fh_xz_run_start(FH_XZ_WIDTHS, length) + i] = entries[i].widths;
            heights[i] = entries[i].heights;
            slots[i] = entries[i].scaled_slot;
        }
        entries += length;
        count -= length;
        heights[length] =
            count == 0 ? 0 : (entries->heights & ~FH_XZ_MAX_HEIGHT) | xz_block_length(count);
        slots[length] = builder->ground->sentinel_slot * FH_XZ_SLOT_SCALE;
        builder->words_used += fh_xz_block_words(length);
    } while (count > 0);
}

static bool store_xz_list(xz_builder *builder, const fh_build_cell *cell, fh_xz_cell *stored) {
    FH_ASSERT(cell->count <= builder->ground->count);
    const uint32_t count =
        FH_DISPATCH(fh_make_xz_entries)(builder->ground, builder->index, cell, builder->entries);
    *stored = (fh_xz_cell){0, 0, 0}; /* the empty list, which all empty cells share */
    if (count == 0) {
        return true;
    }
    if (!reserve_xz_storage(builder, 0, count)) {
        return false;
    }
    *stored = (fh_xz_cell){(uint32_t)builder->words_used, (uint16_t)xz_block_length(count), 0};
    append_xz_blocks(builder, count);
    return true;
}

/* Subgrids. */

static bool xz_list_is_long(uint32_t length) {
    return length > FH_XZ_BLOCK;
}

static fh_build_cell cell_of_subgrid(const fh_subgrid *subgrid, uint32_t number) {
    const uint32_t *start = &subgrid->starts[number];
    const uint32_t column = number % subgrid->columns;
    const uint32_t row = number / subgrid->columns;
    fh_build_cell cell = {subgrid->transform, subgrid->slots + start[0], start[1] - start[0]};
    cell.transform.offset[0] += column;
    cell.transform.offset[1] += row;
    return cell;
}

static bool store_xz_cell(xz_builder *builder, const fh_build_cell *cell, double budget,
                          uint32_t depth, fh_xz_cell *stored);

/* What the subgrid itself leaves of the budget is shared among its long lists, by their lengths.
 * What one of them does not use passes to the rest. */
// NOLINTNEXTLINE(misc-no-recursion): at most XZ_MAX_DEPTH deep
static bool store_xz_subgrid(xz_builder *builder, const fh_subgrid *subgrid, double budget,
                             uint32_t depth, fh_xz_cell *stored) {
    const uint32_t count = subgrid->columns * subgrid->rows;
    if (!reserve_xz_storage(builder, count, subgrid->entry_count)) {
        return false;
    }
    *stored = (fh_xz_cell){(uint32_t)builder->cells_used, (uint16_t)subgrid->columns,
                           (uint16_t)subgrid->rows};
    builder->cells_used += count;

    double spare_bytes = budget - fh_subgrid_bytes(subgrid);
    double shares_left = 0.0;
    for (uint32_t number = 0; number < count; number++) {
        const uint32_t length = subgrid->starts[number + 1] - subgrid->starts[number];
        shares_left += xz_list_is_long(length) ? length : 0;
    }

    /* Only the root can have a single cell, and cutting that again would gain nothing. */
    const uint32_t next_depth = count > 1 ? depth + 1 : XZ_MAX_DEPTH;
    for (uint32_t number = 0; number < count; number++) {
        const fh_build_cell cell = cell_of_subgrid(subgrid, number);
        const double list_bytes =
            cell.count * FH_XZ_ENTRY_BYTES + FH_XZ_CELL_BYTES - sizeof(fh_xz_cell);
        const double shares = xz_list_is_long(cell.count) ? cell.count : 0;
        const double cell_budget = list_bytes + spare_bytes * shares / fh_max(shares_left, 1.0);
        const double bytes_before = xz_bytes_used(builder);
        fh_xz_cell child; /* not yet in the array of cells, which may move meanwhile */
        if (!store_xz_cell(builder, &cell, cell_budget, next_depth, &child)) {
            return false;
        }
        builder->index->cells[stored->first + number] = child;
        spare_bytes -= xz_bytes_used(builder) - bytes_before - list_bytes;
        shares_left -= shares;
    }
    return true;
}

/* Stores a build cell as a subgrid if that pays, and otherwise as a list. */
// NOLINTNEXTLINE(misc-no-recursion): at most XZ_MAX_DEPTH deep
static bool store_xz_cell(xz_builder *builder, const fh_build_cell *cell, double budget,
                          uint32_t depth, fh_xz_cell *stored) {
    const bool is_root = depth == 0;
    if (!is_root && (!xz_list_is_long(cell->count) || depth >= XZ_MAX_DEPTH ||
                     cell->transform.error > XZ_MAX_CELL_ERROR)) {
        return store_xz_list(builder, cell, stored);
    }
    fh_subgrid subgrid;
    if (!fh_make_subgrid(builder->ground, cell, budget, builder->heap, &subgrid, builder->error)) {
        return false;
    }
    const bool succeeded = is_root || subgrid.columns * subgrid.rows > 1
                               ? store_xz_subgrid(builder, &subgrid, budget, depth, stored)
                               : store_xz_list(builder, cell, stored);
    fh_release_subgrid(builder->heap, &subgrid);
    return succeeded;
}

bool fh_build_xz_index(const fh_ground_quads *ground, double budget, fh_heap *heap,
                       fh_xz_index *index, fh_error *error) {
    FH_ASSERT(index->cells == NULL);

    /* Fit the index round the ground. */
    const fh_build_cell root = {xz_root_transform(ground), ground->slots, ground->count};
    set_xz_heights(index, ground->bounds.min[ground->up_axis], ground->bounds.max[ground->up_axis]);

    /* Store the empty list and then every cell, and trim the arrays to what was used. */
    xz_builder builder = {.ground = ground, .index = index, .heap = heap, .error = error};
    builder.entries = fh_allocate(heap, ground->count, sizeof *builder.entries, error);
    bool built = builder.entries != NULL && reserve_xz_storage(&builder, 1, 0);
    if (built) {
        append_xz_blocks(&builder, 0);
        built = store_xz_cell(&builder, &root, budget, 0, &index->root) &&
                resize_xz_cells(&builder, builder.cells_used) &&
                resize_xz_words(&builder, builder.words_used);
    }
    fh_release(heap, builder.entries, ground->count, sizeof *builder.entries);
    if (!built) {
        return false;
    }
    memset(index->words + builder.words_used, 0, FH_XZ_BLOCK * sizeof *index->words);

    /* Now that the root has its columns and rows, map a query's x and z to them. */
    for (uint32_t lane = FH_XZ_LANE_X; lane <= FH_XZ_LANE_Z; lane++) {
        const double end = xz_root_end(index, lane);
        set_xz_lane(index, lane, root.transform.origin[lane], root.transform.scale[lane] * end,
                    end - 1.0);
    }
    index->root_bias = xz_root_bias(index);
    return true;
}

void fh_release_xz_index(fh_heap *heap, fh_xz_index *index) {
    fh_release(heap, index->cells, index->cell_count, sizeof *index->cells);
    fh_release(heap, index->words, index->word_count, sizeof *index->words);
    *index = (fh_xz_index){.cells = NULL};
}

/* Checking an index that may have come from anywhere. Subgrids and lists must be stored in the
 * order in which a depth-first walk meets them. That rules out cycles and sharing, and so keeps the
 * walk linear. */

typedef struct xz_check {
    const fh_xz_index *index;
    uint32_t scaled_sentinel;
    uint32_t leaf_quad_count; /* the slots that entries may name */
    size_t cells_seen, words_seen;
} xz_check;

/* Rotating moves any bits that a scaled slot must not have to the top, where they put it past all.
 */
FH_INLINE bool xz_slots_are_valid(const xz_check *check, const uint32_t *slots, uint32_t length) {
    _Static_assert(FH_XZ_SLOT_SCALE == 1u << 3, "the rotation must undo the scale");
    for (uint32_t i = 0; i < length; i++) {
        if ((slots[i] >> 3 | slots[i] << 29) >= check->leaf_quad_count) {
            return false;
        }
    }
    return true;
}

/* Checks the next list, whose first block has the given length. */
FH_INLINE bool xz_list_is_valid(xz_check *check, uint32_t length) {
    for (;;) {
        const size_t words_left = check->index->word_count - check->words_seen;
        if (length > FH_XZ_BLOCK || fh_xz_block_words(length) + FH_XZ_BLOCK > words_left) {
            return false;
        }
        const uint32_t *block = check->index->words + check->words_seen;
        const uint32_t *heights = block + fh_xz_run_start(FH_XZ_HEIGHTS, length);
        const uint32_t *slots = block + fh_xz_run_start(FH_XZ_SLOTS, length);
        check->words_seen += fh_xz_block_words(length);
        if (!xz_slots_are_valid(check, slots, length) || slots[length] != check->scaled_sentinel) {
            return false;
        }
        const uint32_t end = heights[length];
        if (end == 0) {
            return true;
        }
        if (length != FH_XZ_BLOCK) {
            return false;
        }
        length = end & FH_XZ_MAX_HEIGHT;
    }
}

FH_INLINE bool xz_list_cell_is_valid(xz_check *check, const fh_xz_cell *cell) {
    return cell->columns == 0
               ? cell->first == 0
               : cell->first == check->words_seen && xz_list_is_valid(check, cell->columns);
}

// NOLINTNEXTLINE(misc-no-recursion): at most XZ_MAX_DEPTH deep
static bool xz_subgrid_is_valid(xz_check *check, const fh_xz_cell *cell, uint32_t depth) {
    const size_t count = (size_t)cell->columns * cell->rows;
    if (depth >= XZ_MAX_DEPTH || count == 0 || fh_max(cell->columns, cell->rows) > FH_XZ_MAX_SIDE ||
        cell->first != check->cells_seen || count > check->index->cell_count - check->cells_seen) {
        return false;
    }
    check->cells_seen += count;
    for (size_t number = 0; number < count; number++) {
        const fh_xz_cell *child = &check->index->cells[cell->first + number];
        if (child->rows == 0 ? !xz_list_cell_is_valid(check, child)
                             : !xz_subgrid_is_valid(check, child, depth + 1)) {
            return false;
        }
    }
    return true;
}

/* Looks up both ends of the shared edge of an entry's quad. Any of them that falls in the entry's
 * cell must pass its bounds. This samples the bounds: to prove them would be to build them again,
 * and wrong ones can only make a query miss. */
static bool xz_entry_bounds_its_quad(const fh_mesh *mesh, const fh_xz_cell *cell,
                                     const fh_xz_candidates *block, size_t entry) {
    const fh_xz_index *index = &mesh->as.soup.xz_index;
    const uint32_t slot = fh_xz_run(block, FH_XZ_SLOTS)[entry] / FH_XZ_SLOT_SCALE;
    const fh_quad *quad = &mesh->as.soup.quads[slot];
    const float top = fh_xz_decode_top(index, fh_xz_run(block, FH_XZ_HEIGHTS)[entry] >> 16);
    for (uint32_t corner = 0; corner <= 2; corner += 2) {
        const float height = quad->corners[mesh->up_axis][corner];
        fh_xz_candidates found = fh_xz_candidates_under(
            index, fh_d4_set(quad->corners[0][corner], quad->corners[mesh->side_axis][corner],
                             height, height));
        if (found.block == index->words + cell->first) {
            found.block = block->block;
            found.length = block->length;
            fh_xz_cull_block(&found);
            if ((found.pending >> entry & 1u) == 0 || !(height <= top)) {
                return false;
            }
        }
    }
    return true;
}

static bool xz_list_bounds_its_quads(const fh_mesh *mesh, const fh_xz_cell *cell) {
    fh_xz_candidates list = {.block = mesh->as.soup.xz_index.words + cell->first,
                             .length = cell->columns};
    uint32_t top_so_far = FH_XZ_MAX_HEIGHT;
    while (list.length > 0) {
        for (size_t entry = 0; entry < list.length; entry++) {
            const uint32_t top = fh_xz_run(&list, FH_XZ_HEIGHTS)[entry] >> 16;
            if (top == 0 || top > top_so_far ||
                !xz_entry_bounds_its_quad(mesh, cell, &list, entry)) {
                return false;
            }
            top_so_far = top;
        }
        top_so_far = fh_xz_run(&list, FH_XZ_HEIGHTS)[list.length] >> 16;
        list.length = fh_xz_run(&list, FH_XZ_HEIGHTS)[list.length] & FH_XZ_MAX_HEIGHT;
        list.block += list.length > 0 ? fh_xz_block_words(FH_XZ_BLOCK) : 0;
    }
    return true;
}

bool fh_xz_index_is_valid(const fh_mesh *mesh) {
    const fh_xz_index *index = &mesh->as.soup.xz_index;

    /* Whatever the scales and offsets are, these limits keep a look-up inside the root. */
    if (index->root.rows == 0 || index->root_bias != xz_root_bias(index) ||
        index->last[FH_XZ_LANE_X] != FH_XZ_ROUNDER + (xz_root_end(index, FH_XZ_LANE_X) - 1.0) ||
        index->last[FH_XZ_LANE_Z] != FH_XZ_ROUNDER + (xz_root_end(index, FH_XZ_LANE_Z) - 1.0) ||
        index->last[FH_XZ_LANE_HEIGHT] != FH_XZ_ROUNDER + FH_XZ_MAX_HEIGHT) {
        return false;
    }
    if (!(index->top_base > FH_NO_HEIGHT && index->top_step > 0.0f &&
          fh_is_finite(fh_xz_decode_top(index, FH_XZ_MAX_HEIGHT)))) {
        return false;
    }

    /* The empty list and the tree of cells must use up both arrays exactly. */
    const uint32_t quad_count = mesh->as.soup.quad_count;
    xz_check check = {index, quad_count * FH_XZ_SLOT_SCALE, quad_count - mesh->degenerate_count, 0,
                      0};
    return xz_list_is_valid(&check, 0) && xz_subgrid_is_valid(&check, &index->root, 0) &&
           check.cells_seen == index->cell_count &&
           check.words_seen + FH_XZ_BLOCK == index->word_count;
}

bool fh_xz_index_bounds_its_quads(const fh_mesh *mesh) {
    const fh_xz_index *index = &mesh->as.soup.xz_index;
    for (size_t number = 0; number < index->cell_count; number++) {
        const fh_xz_cell *cell = &index->cells[number];
        if (cell->rows == 0 && !xz_list_bounds_its_quads(mesh, cell)) {
            return false;
        }
    }
    return true;
}
