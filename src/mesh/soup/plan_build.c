/* Building a plan: divide the ground, and divide again wherever a list is long, for as long as a
 * budget of memory lasts. */
#include "mesh/soup/plan_build.h"

#include "mesh/soup/probe.h"

/* The plan gets what the rest of the mesh leaves of this many bytes a triangle. */
#define MESH_BYTES_PER_TRIANGLE 95.0

/* With less room than this, there is no plan. */
#define MIN_ENTRIES_PER_PAIR 2.0

/* A branch that this part of the queries take is still predicted well enough. */
#define FEW_ENTRIES 0.125

/* Each level makes a query slower, and each pair is visited on each level. */
#define MAX_DEPTH 12u

/* The error of a place across the root: the fixed point's last bits. Far from the origin, the
 * rounding of doubles adds to it. */
#define ROOT_BLUR 0x1p-39

/* Keeps a step between levels a normal float. */
#define LEAST_RISE 0x1p-60

/* A cell blurred more than one step of its bytes has nothing to gain from dividing. */
#define MAX_BLUR 0x1p-8

typedef struct builder {
    fh_mesh *mesh;
    fh_plan *plan; /* its counts are those of the room allocated, until the end */
    size_t cells, words;
    size_t entries, in_wide_lists; /* the second counts those in lists of over half a block */
    fh_entry *list;                /* room for the longest */
    fh_error *error;
} builder;

static bool resize_cells(builder *b, size_t count) {
    fh_plan *plan = b->plan;
    fh_plan_cell *cells =
        fh_resize(&b->mesh->heap, plan->cells, plan->cell_count, count, sizeof *cells, b->error);
    if (cells != NULL) {
        plan->cells = cells;
        plan->cell_count = count;
    }
    return cells != NULL;
}

static bool resize_words(builder *b, size_t used) {
    fh_plan *plan = b->plan;
    const size_t count = used + FH_PLAN_BLOCK;
    uint32_t *words =
        fh_resize(&b->mesh->heap, plan->words, plan->word_count, count, sizeof *words, b->error);
    if (words != NULL) {
        plan->words = words;
        plan->word_count = count;
    }
    return words != NULL;
}

/* Room for more cells, and for lists in those and one more. */
static bool reserve(builder *b, size_t more_cells, size_t more_entries) {
    const size_t cells = b->cells + more_cells;
    const size_t blocks = more_cells + 1 + more_entries / FH_PLAN_BLOCK;
    const size_t words =
        b->words + fh_plan_block_words(more_entries) + blocks * fh_plan_block_words(0);
    return (cells <= b->plan->cell_count || resize_cells(b, cells + cells / 2)) &&
           (words + FH_PLAN_BLOCK <= b->plan->word_count || resize_words(b, words + words / 2));
}

static uint32_t first_block_of(uint32_t count) {
    return count < FH_PLAN_BLOCK ? count : FH_PLAN_BLOCK;
}

/* Of the first of `left` entries. */
static void write_block(const fh_soup *soup, const fh_entry *entries, uint32_t left,
                        uint32_t *block) {
    const uint32_t length = first_block_of(left);
    uint32_t *levels = block + fh_plan_run_start(FH_PLAN_LEVELS, length);
    uint32_t *pairs = block + fh_plan_run_start(FH_PLAN_PAIRS, length);
    for (uint32_t i = 0; i < length; i++) {
        block[fh_plan_run_start(FH_PLAN_LOWS, length) + i] = entries[i].lows;
        block[fh_plan_run_start(FH_PLAN_WIDTHS, length) + i] = entries[i].widths;
        levels[i] = entries[i].levels;
        pairs[i] = entries[i].pair;
    }
    levels[length] = left == length ? 0
                                    : (entries[length].levels & ~FH_PLAN_LAST_LEVEL) |
                                          first_block_of(left - length);
    pairs[length] = soup->pair_count * FH_PLAN_SLOT_SCALE;
}

/* Writes a list at the plan's word `first`, and returns the word after it. */
static size_t write_list(const fh_soup *soup, const fh_entry *entries, uint32_t count,
                         size_t first) {
    uint32_t done = 0;
    do {
        const uint32_t length = first_block_of(count - done);
        write_block(soup, entries + done, count - done, soup->plan.words + first);
        first += fh_plan_block_words(length);
        done += length;
    } while (done < count);
    return first;
}

static bool make_list(builder *b, const fh_patch *patch, fh_plan_cell *cell) {
    const uint32_t count = FH_DISPATCH(fh_make_entries)(b->mesh, patch, b->list);
    *cell = (fh_plan_cell){0, 0, 0};
    if (count == 0) {
        return true;
    }
    if (!reserve(b, 0, count)) {
        return false;
    }
    *cell = (fh_plan_cell){(uint32_t)b->words, (uint16_t)first_block_of(count), 0};
    b->words = write_list(&b->mesh->as.soup, b->list, count, b->words);
    b->entries += count;
    b->in_wide_lists += count > FH_PLAN_BLOCK / 2 ? count : 0;
    return true;
}

static double bytes_used(const builder *b) {
    return (double)b->words * sizeof(uint32_t) + (double)b->cells * sizeof(fh_plan_cell);
}

static bool is_long(uint32_t length) {
    return length > FH_PLAN_BLOCK;
}

static double entries_in_long_lists(const fh_division *d) {
    double entries = 0.0;
    for (uint32_t cell = 0; cell < d->columns * d->rows; cell++) {
        const uint32_t length = d->starts[cell + 1] - d->starts[cell];
        entries += is_long(length) ? length : 0;
    }
    return entries;
}

static bool make_cell(builder *b, const fh_patch *patch, double budget, uint32_t depth,
                      fh_plan_cell *cell);

/* What the grid itself leaves of the budget goes to its long lists, by their lengths. What one of
 * them does not use passes to the rest. */
// NOLINTNEXTLINE(misc-no-recursion): at most MAX_DEPTH deep
static bool make_grid(builder *b, const fh_division *d, double budget, uint32_t depth,
                      fh_plan_cell *cell) {
    const uint32_t count = d->columns * d->rows;
    if (!reserve(b, count, d->entries)) {
        return false;
    }
    *cell = (fh_plan_cell){(uint32_t)b->cells, (uint16_t)d->columns, (uint16_t)d->rows};
    b->cells += count;
    double spare = budget - fh_division_bytes(d);
    double claims = entries_in_long_lists(d);
    for (uint32_t index = 0; index < count; index++) {
        const fh_patch patch = fh_division_patch(d, index % d->columns, index / d->columns);
        const double own = patch.count * FH_PLAN_ENTRY_BYTES + FH_PLAN_CELL_BYTES - sizeof *cell;
        const double claim = is_long(patch.count) ? patch.count : 0;
        const double before = bytes_used(b);
        fh_plan_cell made;
        if (!make_cell(b, &patch, own + spare * claim / fh_max(claims, 1.0),
                       count > 1 ? depth + 1 : MAX_DEPTH, &made)) {
            return false;
        }
        b->plan->cells[cell->first + index] = made;
        spare -= bytes_used(b) - before - own;
        claims -= claim;
    }
    return true;
}

// NOLINTNEXTLINE(misc-no-recursion): at most MAX_DEPTH deep
static bool make_cell(builder *b, const fh_patch *patch, double budget, uint32_t depth,
                      fh_plan_cell *cell) {
    const bool is_root = depth == 0;
    if (!is_root &&
        (!is_long(patch->count) || depth >= MAX_DEPTH || patch->window.blur > MAX_BLUR)) {
        return make_list(b, patch, cell);
    }
    fh_division division;
    if (!fh_divide_patch(b->mesh, patch, budget, &division, b->error)) {
        return false;
    }
    const bool made = is_root || division.columns * division.rows > 1
                          ? make_grid(b, &division, budget, depth, cell)
                          : make_list(b, patch, cell);
    fh_release_division(b->mesh, &division);
    return made;
}

/* Makes a lane of a query run from 0 at the origin up to `last`. */
static void fit_lane(fh_plan *plan, uint32_t lane, double origin, double scale, double last) {
    plan->scale[lane] = scale;
    plan->offset[lane] = FH_DOUBLE_TO_WHOLE - origin * scale;
    plan->last[lane] = FH_DOUBLE_TO_WHOLE + last;
}

/* Ceilings span a little more than the floors do, so that rounding stays inside. */
static void fit_levels(fh_plan *plan, double lowest, double highest) {
    const double rounding = fh_max(-lowest, highest) * (double)FLT_EPSILON;
    const double rise = fh_max(highest - lowest + rounding, LEAST_RISE);
    const double margin = 0x1p-14 * rise + rounding;
    plan->base = (float)(lowest - margin);
    plan->step = (float)((rise + 3.0 * margin) / FH_PLAN_LAST_LEVEL);
    fit_lane(plan, FH_PLAN_DEPTH, highest, -(double)FH_PLAN_LAST_LEVEL / rise, FH_PLAN_LAST_LEVEL);
}

/* A little wide, so that the far sides stay under 1. */
static fh_window window_on(const fh_mesh *mesh, const fh_box *box) {
    fh_window window = {.blur = ROOT_BLUR};
    for (uint32_t side = 0; side < 2; side++) {
        const double min = box->min[side * mesh->side_axis];
        const double max = box->max[side * mesh->side_axis];
        window.origin[side] = min;
        window.per_length[side] = (1.0 - 0x1p-36) / (max - min);
        window.blur += 4.0 * DBL_EPSILON * fh_max(-min, max) * window.per_length[side];
    }
    return window;
}

/* Lists the pairs that can be stood on, and fits the plan round them. */
static fh_patch survey_ground(fh_mesh *mesh, uint32_t *pairs) {
    const fh_soup *soup = &mesh->as.soup;
    fh_plan *plan = &mesh->as.soup.plan;
    fh_patch root = {.pairs = pairs};
    fh_box box = fh_box_empty();
    for (uint32_t slot = 0; slot < soup->pair_count; slot++) {
        fh_prepare_pair(mesh, slot);
        if (fh_is_floor(mesh, slot, 0) || fh_is_floor(mesh, slot, 1)) {
            pairs[root.count++] = slot;
            box = fh_box_merge(box, fh_pair_box(&soup->pairs[slot]));
        }
    }
    fh_make_stand_in(mesh);
    if (root.count == 0) {
        return root;
    }
    root.window = window_on(mesh, &box);
    fit_levels(plan, box.min[mesh->up_axis], box.max[mesh->up_axis]);
    return root;
}

static void fit_side(fh_plan *plan, const fh_window *window, uint32_t side, uint32_t cells) {
    const double end = (double)cells * (double)FH_PLAN_ONE;
    fit_lane(plan, side, window->origin[side], window->per_length[side] * end, end - 1.0);
}

static bool make_root(builder *b, const fh_patch *root, double budget) {
    fh_plan *plan = b->plan;
    if (!reserve(b, 1, 0)) {
        return false;
    }
    b->words = write_list(&b->mesh->as.soup, b->list, 0, 0);
    if (!make_cell(b, root, budget, 0, &plan->root) || !resize_cells(b, b->cells) ||
        !resize_words(b, b->words)) {
        return false;
    }
    memset(plan->words + b->words, 0, FH_PLAN_BLOCK * sizeof *plan->words);
    fit_side(plan, &root->window, FH_PLAN_ACROSS, plan->root.columns);
    fit_side(plan, &root->window, FH_PLAN_ALONG, plan->root.rows);
    plan->root_bias = (FH_BITS_OF_WHOLE >> FH_PLAN_BITS) * (plan->root.columns + 1u);
    const bool mostly_narrow = (double)b->in_wide_lists < FEW_ENTRIES * (double)b->entries;
    plan->whole_block_from = mostly_narrow ? FH_PLAN_BLOCK / 2 + 1 : 0;
    return true;
}

/* A soup whose triangles share few edges spends its memory on pairs. The tree then serves better
 * than the few long lists that it could afford. */
static bool is_worthwhile(const fh_patch *root, double budget) {
    return root->count != 0 && (!is_long(root->count) ||
                                budget >= MIN_ENTRIES_PER_PAIR * FH_PLAN_ENTRY_BYTES * root->count);
}

static bool make_plan(builder *b, uint32_t *pairs, double budget) {
    const fh_patch root = survey_ground(b->mesh, pairs);
    if (!is_worthwhile(&root, budget)) {
        fh_release_plan(b->mesh);
        return true;
    }
    b->list = fh_allocate(&b->mesh->heap, root.count, sizeof *b->list, b->error);
    const bool made = b->list != NULL && make_root(b, &root, budget);
    fh_release(&b->mesh->heap, b->list, root.count, sizeof *b->list);
    return made;
}

bool fh_build_plan(fh_mesh *mesh, fh_error *error) {
    const uint32_t count = mesh->as.soup.pair_count;
    builder b = {.mesh = mesh, .plan = &mesh->as.soup.plan, .error = error};
    b.plan->normals = fh_allocate(&mesh->heap, count + 1, 2 * sizeof *b.plan->normals, error);
    if (b.plan->normals == NULL) {
        return false;
    }
    const double budget = MESH_BYTES_PER_TRIANGLE * mesh->triangle_count - (double)mesh->heap.bytes;
    uint32_t *pairs = fh_allocate(&mesh->heap, count, sizeof *pairs, error);
    const bool built = pairs != NULL && make_plan(&b, pairs, budget);
    fh_release(&mesh->heap, pairs, count, sizeof *pairs);
    return built;
}

void fh_release_plan(fh_mesh *mesh) {
    fh_plan *plan = &mesh->as.soup.plan;
    fh_release(&mesh->heap, plan->normals, mesh->as.soup.pair_count + 1, 2 * sizeof *plan->normals);
    fh_release(&mesh->heap, plan->cells, plan->cell_count, sizeof *plan->cells);
    fh_release(&mesh->heap, plan->words, plan->word_count, sizeof *plan->words);
    *plan = (fh_plan){.cells = NULL};
}
