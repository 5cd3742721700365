/* Growing a plan's cells and lists: divide the ground, and divide again wherever a list is long,
 * for as long as a budget of memory lasts. */
#include "mesh/soup/soup_build.h"

/* Each level makes a query slower, and each pair is visited on each level. */
#define MAX_DEPTH 12u

/* A cell blurred more than one step of its bytes has nothing to gain from dividing. */
#define MAX_BLUR 0x1p-8

typedef struct builder {
    fh_mesh *mesh;
    fh_xz_index *xz_index; /* its counts are those of the room allocated, until the end */
    size_t cells, words;
    fh_entry *list; /* room for the longest */
    fh_error *error;
} builder;

static bool resize_cells(builder *b, size_t count) {
    fh_xz_index *xz_index = b->xz_index;
    fh_plan_cell *cells = fh_resize(&b->mesh->heap, xz_index->cells, xz_index->cell_count, count,
                                    sizeof *cells, b->error);
    if (cells != NULL) {
        xz_index->cells = cells;
        xz_index->cell_count = count;
    }
    return cells != NULL;
}

static bool resize_words(builder *b, size_t used) {
    fh_xz_index *xz_index = b->xz_index;
    const size_t count = used + FH_PLAN_BLOCK;
    uint32_t *words = fh_resize(&b->mesh->heap, xz_index->words, xz_index->word_count, count,
                                sizeof *words, b->error);
    if (words != NULL) {
        xz_index->words = words;
        xz_index->word_count = count;
    }
    return words != NULL;
}

/* Room for more cells, and for lists in those and one more. */
static bool reserve(builder *b, size_t more_cells, size_t more_entries) {
    const size_t cells = b->cells + more_cells;
    const size_t blocks = more_cells + 1 + more_entries / FH_PLAN_BLOCK;
    const size_t words =
        b->words + fh_plan_block_words(more_entries) + blocks * fh_plan_block_words(0);
    return (cells <= b->xz_index->cell_count || resize_cells(b, cells + cells / 2)) &&
           (words + FH_PLAN_BLOCK <= b->xz_index->word_count || resize_words(b, words + words / 2));
}

static uint32_t first_block_of(uint32_t count) {
    return count < FH_PLAN_BLOCK ? count : FH_PLAN_BLOCK;
}

/* Of the first of `left` entries. */
static void write_block(const fh_soup *soup, const fh_entry *entries, uint32_t left,
                        uint32_t *block) {
    const uint32_t length = first_block_of(left);
    uint32_t *levels = block + fh_plan_run_start(FH_PLAN_LEVELS, length);
    uint32_t *quads = block + fh_plan_run_start(FH_PLAN_QUADS, length);
    for (uint32_t i = 0; i < length; i++) {
        block[fh_plan_run_start(FH_PLAN_LOWS, length) + i] = entries[i].lows;
        block[fh_plan_run_start(FH_PLAN_WIDTHS, length) + i] = entries[i].widths;
        levels[i] = entries[i].levels;
        quads[i] = entries[i].quad;
    }
    levels[length] = left == length ? 0
                                    : (entries[length].levels & ~FH_PLAN_LAST_LEVEL) |
                                          first_block_of(left - length);
    quads[length] = soup->quad_count * FH_PLAN_SLOT_SCALE;
}

/* Writes a list at the plan's word `first`, and returns the word after it. */
static size_t write_list(const fh_soup *soup, const fh_entry *entries, uint32_t count,
                         size_t first) {
    uint32_t done = 0;
    do {
        const uint32_t length = first_block_of(count - done);
        write_block(soup, entries + done, count - done, soup->xz_index.words + first);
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
        b->xz_index->cells[cell->first + index] = made;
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

static bool make_root(builder *b, const fh_patch *root, double budget) {
    fh_xz_index *xz_index = b->xz_index;
    if (!reserve(b, 1, 0)) {
        return false;
    }
    b->words = write_list(&b->mesh->as.soup, b->list, 0, 0);
    if (!make_cell(b, root, budget, 0, &xz_index->root) || !resize_cells(b, b->cells) ||
        !resize_words(b, b->words)) {
        return false;
    }
    memset(xz_index->words + b->words, 0, FH_PLAN_BLOCK * sizeof *xz_index->words);
    return true;
}

bool fh_make_plan_cells(fh_mesh *mesh, const fh_patch *root, double budget, fh_error *error) {
    builder b = {.mesh = mesh, .xz_index = &mesh->as.soup.xz_index, .error = error};
    b.list = fh_allocate(&mesh->heap, root->count, sizeof *b.list, error);
    const bool made = b.list != NULL && make_root(&b, root, budget);
    fh_release(&mesh->heap, b.list, root->count, sizeof *b.list);
    return made;
}
