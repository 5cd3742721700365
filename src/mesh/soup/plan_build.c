/* Building a plan: divide the ground, and divide again wherever a list is long, for as long as a
 * budget of memory lasts. */
#include "mesh/soup/plan_build.h"

#include "base/ranking.h"
#include "mesh/soup/probe.h"

/* The plan gets what the rest of the mesh leaves of this many bytes a triangle. */
#define MESH_BYTES_PER_TRIANGLE 95.0

/* With less room than this, there is no plan. */
#define MIN_ENTRIES_PER_PAIR 2.0

/* A branch that this part of the queries take is still predicted well enough. */
#define FEW_ENTRIES 0.125

/* Each level makes a query slower, and each pair is visited on each level. */
#define MAX_DEPTH 12u

/* The error of a place across the root: the fixed point's last bit and a few double roundings. */
#define ROOT_BLUR 0x1p-39

/* Keeps levels_per_height a float, and a denormal worth no part of a level. */
#define LEAST_RISE 0x1p-80

/* A cell blurred more than one step of its bytes has nothing to gain from dividing. */
#define MAX_BLUR 0x1p-8

typedef struct builder {
    fh_mesh *mesh;
    fh_plan *plan; /* its counts are those of the room allocated, until the end */
    size_t cells, entries;
    size_t in_wide_lists; /* entries of lists longer than half a group */
    uint64_t *keys;       /* room to sort a list */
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

static bool resize_words(builder *b, size_t entries) {
    fh_plan *plan = b->plan;
    const size_t count = entries * FH_PLAN_RUNS + FH_PLAN_GROUP;
    uint32_t *words =
        fh_resize(&b->mesh->heap, plan->words, plan->word_count, count, sizeof *words, b->error);
    if (words != NULL) {
        plan->words = words;
        plan->word_count = count;
    }
    return words != NULL;
}

static bool reserve(builder *b, size_t more_cells, size_t more_entries) {
    const size_t cells = b->cells + more_cells;
    const size_t entries = b->entries + more_entries;
    return (cells <= b->plan->cell_count || resize_cells(b, cells + cells / 2)) &&
           (entries * FH_PLAN_RUNS + FH_PLAN_GROUP <= b->plan->word_count ||
            resize_words(b, entries + entries / 2));
}

/* Sorts by the highest level, then the lowest, then the pair. */
static uint64_t key_of(const builder *b, uint32_t pair) {
    const float *h = b->mesh->as.soup.pairs[pair].corners[b->mesh->up_axis];
    const fh_interval range = fh_interval_of((double[]){h[0], h[1], h[2], h[3]}, 0.0);
    const uint32_t levels =
        fh_plan_level(b->plan, range.max) << 16 | fh_plan_level(b->plan, range.min);
    return (uint64_t)levels << 32 | pair;
}

static inline bool is_higher(const void *a, const void *b, const void *context) {
    (void)context;
    return *(const uint64_t *)a > *(const uint64_t *)b;
}

/* Writes the runs `count` words apart. Returns how many pairs do reach into the patch. */
static uint32_t write_entries(const builder *b, const fh_patch *patch, uint32_t *words) {
    const size_t run = patch->count;
    uint32_t length = 0;
    for (uint32_t i = 0; i < patch->count; i++) {
        const uint32_t pair = (uint32_t)b->keys[i];
        const uint32_t levels = (uint32_t)(b->keys[i] >> 32);
        const fh_outline outline =
            fh_outline_of(b->mesh, &patch->window, &b->mesh->as.soup.pairs[pair]);
        uint32_t *entry = words + length;
        entry[FH_PLAN_LEVELS * run] = ~levels << 16 | ((levels >> 16) + 1);
        entry[FH_PLAN_PAIRS * run] = pair;
        length += fh_outline_octagon(&outline, patch->window.blur, &entry[FH_PLAN_LOWS * run],
                                     &entry[FH_PLAN_WIDTHS * run]);
    }
    return length;
}

static bool make_list(builder *b, const fh_patch *patch, fh_plan_cell *cell) {
    if (!reserve(b, 0, patch->count)) {
        return false;
    }
    for (uint32_t i = 0; i < patch->count; i++) {
        b->keys[i] = key_of(b, patch->pairs[i]);
    }
    uint64_t spare = 0;
    fh_sort((fh_order){sizeof spare, is_higher, NULL}, b->keys, patch->count, &spare);
    uint32_t *words = b->plan->words + b->entries * FH_PLAN_RUNS;
    const uint32_t length = write_entries(b, patch, words);
    for (size_t run = 1; run < FH_PLAN_RUNS && length < patch->count; run++) {
        memmove(words + run * length, words + run * patch->count, length * sizeof *words);
    }
    *cell = (fh_plan_cell){length == 0 ? 0 : (uint32_t)b->entries, length};
    b->entries += length;
    b->in_wide_lists += length > FH_PLAN_GROUP / 2 ? length : 0;
    return true;
}

static double bytes_used(const builder *b) {
    return (double)b->entries * FH_PLAN_ENTRY_BYTES + (double)b->cells * sizeof(fh_plan_cell);
}

static bool is_long(uint32_t length) {
    return length > FH_PLAN_GROUP;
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
    *cell = (fh_plan_cell){(uint32_t)b->cells, FH_PLAN_IS_GRID | d->rows << 16 | d->columns};
    b->cells += count;
    double spare = budget - fh_division_bytes(d);
    double claims = entries_in_long_lists(d);
    for (uint32_t index = 0; index < count; index++) {
        const fh_patch patch = fh_division_patch(d, index % d->columns, index / d->columns);
        const double own = (double)patch.count * FH_PLAN_ENTRY_BYTES;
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

/* Lists the pairs that can be stood on, and fits the plan round them. */
static fh_patch survey_ground(fh_mesh *mesh, uint32_t *pairs) {
    const fh_soup *soup = &mesh->as.soup;
    fh_plan *plan = &mesh->as.soup.plan;
    fh_patch root = {.window.blur = ROOT_BLUR, .pairs = pairs};
    fh_box box = fh_box_empty();
    for (uint32_t pair = 0; pair < soup->pair_count; pair++) {
        if (fh_mark_if_awkward(mesh, &soup->pairs[pair])) {
            pairs[root.count++] = pair;
            plan->has_awkward_pairs = plan->has_awkward_pairs || fh_is_awkward(&soup->pairs[pair]);
            box = fh_box_merge(box, fh_pair_box(&soup->pairs[pair]));
        }
    }
    for (uint32_t i = 0; i < 2; i++) {
        plan->min[i] = box.min[i * mesh->side_axis];
        /* A little short, so that the far side stays under 1. */
        root.window.per_length[i] =
            (1.0 - 0x1p-36) / ((double)box.max[i * mesh->side_axis] - plan->min[i]);
    }
    plan->lowest = box.min[mesh->up_axis];
    const double rise = (double)box.max[mesh->up_axis] - plan->lowest;
    plan->levels_per_height = FH_PLAN_TOP_LEVEL / fh_max(rise, LEAST_RISE);
    return root;
}

static bool trim(builder *b) {
    if (!resize_cells(b, b->cells) || !resize_words(b, b->entries)) {
        return false;
    }
    memset(b->plan->words, 0, FH_PLAN_ENTRY_BYTES);
    memset(b->plan->words + b->entries * FH_PLAN_RUNS, 0, FH_PLAN_GROUP * sizeof(uint32_t));
    return true;
}

/* A soup whose triangles share few edges spends its memory on pairs. The tree then serves better
 * than the few long lists that it could afford. */
static bool make_root(builder *b, const fh_patch *root, double budget) {
    if (root->count == 0 || (is_long(root->count) &&
                             budget < MIN_ENTRIES_PER_PAIR * FH_PLAN_ENTRY_BYTES * root->count)) {
        return true;
    }
    fh_plan *plan = b->plan;
    if (!make_cell(b, root, budget, 0, &plan->root)) {
        return false;
    }
    for (uint32_t side = 0; side < 2; side++) {
        const double end = (double)(plan->root.size >> 16 * side & 0x7fffu) * (double)FH_PLAN_ONE;
        plan->per_length[side] = root->window.per_length[side] * end;
        plan->last[side] = end - 1.0;
    }
    const bool mostly_narrow = (double)b->in_wide_lists < FEW_ENTRIES * (double)b->entries;
    plan->whole_group_from = mostly_narrow ? FH_PLAN_GROUP / 2 + 1 : 0;
    return trim(b);
}

bool fh_build_plan(fh_mesh *mesh, fh_error *error) {
    const double budget = MESH_BYTES_PER_TRIANGLE * mesh->triangle_count - (double)mesh->heap.bytes;
    const uint32_t count = mesh->as.soup.pair_count;
    uint32_t *pairs = fh_allocate(&mesh->heap, count, sizeof *pairs, error);
    if (pairs == NULL) {
        return false;
    }
    builder b = {.mesh = mesh, .plan = &mesh->as.soup.plan, .entries = 1, .error = error};
    b.keys = fh_allocate(&mesh->heap, count, sizeof *b.keys, error);
    const fh_patch root = survey_ground(mesh, pairs);
    const bool built = b.keys != NULL && make_root(&b, &root, budget);
    fh_release(&mesh->heap, b.keys, count, sizeof *b.keys);
    fh_release(&mesh->heap, pairs, count, sizeof *pairs);
    return built;
}
