/* Cutting one patch of the plan into a grid.
 *
 * A pair w wide, h deep and a in area, as parts of the patch, reaches into about
 * 1 + w columns + h rows + a columns rows cells. Summed over the pairs, that prices any grid before
 * it is made, so long slivers get a coarse one and never a quadratic cost. */
#include "mesh/soup/soup_build.h"

/* The mean length of a list to aim for, beyond the floors that lie over each other. Terrain has one
 * floor, and can afford short lists, which take fewer cache lines. A building's would only be many.
 */
#define WANTED_LENGTH 18.0
#define WANTED_LENGTH_OF_TERRAIN 10.0
#define MOST_FLOORS_OF_TERRAIN 1.1

/* A grid must make the mean list this much shorter, or it is not worth a level. */
#define WORTHWHILE 0.75

/* How a grid that is too dear is made cheaper, and the part of a budget that is aimed at first. */
#define STEP_DOWN 0.8

/* Up to this many cells across, a pair's box says nearly as much about it as slicing would. */
#define SMALL_QUAD 1.5

/* The rim and the diagonal: a folded pair reaches past its rim. */
#define EDGE_COUNT 5
static const uint8_t edge_ends[EDGE_COUNT][2] = {{0, 1}, {1, 2}, {2, 3}, {3, 0}, {0, 2}};

/* The x that an outline reaches between two z; inverted if it has no part there. */
static fh_interval slice_of(const fh_outline *outline, double low, double high) {
    fh_interval reach = {DBL_MAX, -DBL_MAX};
    for (uint32_t edge = 0; edge < EDGE_COUNT; edge++) {
        const uint32_t from = edge_ends[edge][0];
        const uint32_t to = edge_ends[edge][1];
        const double start = outline->z[from];
        const double end = outline->z[to];
        if (fh_max(start, end) < low || fh_min(start, end) > high) {
            continue;
        }
        /* A level edge gives only its start here; its end starts the next edge. */
        const double slope =
            start == end ? 0.0 : (outline->x[to] - outline->x[from]) / (end - start);
        const double first = outline->x[from] + slope * (fh_clamp(start, low, high) - start);
        const double last = outline->x[from] + slope * (fh_clamp(end, low, high) - start);
        reach.min = fh_min(reach.min, fh_min(first, last));
        reach.max = fh_max(reach.max, fh_max(first, last));
    }
    return reach;
}

typedef struct load {
    double count, widths, depths, areas;
} load;

static load load_of(const fh_mesh *mesh, const fh_patch *patch) {
    load sum = {patch->count, 0.0, 0.0, 0.0};
    for (uint32_t i = 0; i < patch->count; i++) {
        const fh_outline outline =
            fh_outline_of(mesh, &patch->window, &mesh->as.soup.quads[patch->quads[i]]);
        const fh_interval x = fh_interval_of(outline.x);
        const fh_interval z = fh_interval_of(outline.z);
        const double width = fh_clamp(x.max, 0.0, 1.0) - fh_clamp(x.min, 0.0, 1.0);
        const double depth = fh_clamp(z.max, 0.0, 1.0) - fh_clamp(z.min, 0.0, 1.0);
        const double box_area = fh_max((x.max - x.min) * (z.max - z.min), DBL_MIN);
        const double area =
            0.5 * (fabs(fh_outline_area(&outline, 1, 2)) + fabs(fh_outline_area(&outline, 2, 3)));
        sum.widths += width;
        sum.depths += depth;
        sum.areas += width * depth * fh_min(area / box_area, 1.0);
    }
    return sum;
}

/* Shapes about `cells` cells like the pairs, which makes the fewest entries. */
static void shape_grid(const load *l, double cells, fh_division *d) {
    const double aspect = sqrt((l->depths + DBL_EPSILON) / (l->widths + DBL_EPSILON));
    const double columns = fh_clamp(sqrt(cells) * aspect, 1.0, fh_min(cells, FH_PLAN_MAX_SIDE));
    d->columns = (uint32_t)(columns + 0.5);
    d->rows = (uint32_t)(fh_clamp(cells / d->columns, 1.0, FH_PLAN_MAX_SIDE) + 0.5);
}

static uint32_t cell_count(const fh_division *d) {
    return d->columns * d->rows;
}

static double expected_entries(const load *l, const fh_division *d) {
    return l->count + l->widths * (d->columns - 1) + l->depths * (d->rows - 1) +
           l->areas * (d->columns - 1) * (d->rows - 1);
}

static double bytes_of(double entries, const fh_division *d) {
    return entries * FH_PLAN_ENTRY_BYTES + (double)cell_count(d) * FH_PLAN_CELL_BYTES;
}

double fh_division_bytes(const fh_division *division) {
    return bytes_of(division->entries, division);
}

/* Solves count / cells + 2 sqrt(widths depths / cells) = the wanted length, and steps down from
 * there to what the budget buys. */
static void choose_grid(const load *l, double budget, fh_division *d) {
    const double rims = sqrt(l->widths * l->depths);
    const double wanted =
        l->areas <= MOST_FLOORS_OF_TERRAIN ? WANTED_LENGTH_OF_TERRAIN : WANTED_LENGTH;
    const double side = (rims + sqrt(rims * rims + l->count * wanted)) / wanted;
    double cells = fh_clamp(side * side, 1.0, l->count + 1.0);
    shape_grid(l, cells, d);
    while (cells > 1.0 && bytes_of(expected_entries(l, d), d) > budget) {
        cells = fh_max(STEP_DOWN * cells, 1.0);
        shape_grid(l, cells, d);
    }
    if (expected_entries(l, d) > WORTHWHILE * l->count * cell_count(d)) {
        d->columns = d->rows = 1;
    }
}

static fh_window magnify(fh_window window, uint32_t columns, uint32_t rows) {
    for (uint32_t side = 0; side < 2; side++) {
        window.per_length[side] *= side == 0 ? columns : rows;
        window.offset[side] *= side == 0 ? columns : rows;
    }
    window.blur *= fh_max(columns, rows);
    return window;
}

/* Counts the pair in each cell that it may reach or, once there is room, lists it there. Returns
 * how many cells those are. */
static uint32_t spread_quad(const fh_mesh *mesh, fh_division *d, uint32_t quad) {
    const double blur = d->window.blur;
    const fh_outline outline = fh_outline_of(mesh, &d->window, &mesh->as.soup.quads[quad]);
    const fh_interval z = fh_interval_of(outline.z);
    fh_interval x = fh_interval_of(outline.x);
    const bool large = fh_min(x.max - x.min, z.max - z.min) > SMALL_QUAD;
    const uint32_t last_row = fh_step_at(z.max + blur, d->rows);
    uint32_t reached = 0;
    for (uint32_t row = fh_step_at(z.min - blur, d->rows); row <= last_row; row++) {
        if (large) {
            x = slice_of(&outline, row - blur, row + 1.0 + blur);
        }
        if (x.max + blur < 0.0 || x.min - blur > d->columns) {
            continue;
        }
        const uint32_t first = row * d->columns + fh_step_at(x.min - blur, d->columns);
        const uint32_t last = row * d->columns + fh_step_at(x.max + blur, d->columns);
        for (uint32_t cell = first; cell <= last; cell++) {
            if (d->quads == NULL) {
                d->starts[cell]++;
            } else {
                d->quads[--d->starts[cell]] = quad;
            }
        }
        reached += last + 1 - first;
    }
    return reached;
}

/* Leaves each cell's end in starts. False as soon as the grid proves too dear. */
static bool count_entries(const fh_mesh *mesh, const fh_patch *patch, double budget,
                          fh_division *d) {
    memset(d->starts, 0, (cell_count(d) + 1) * sizeof *d->starts);
    d->entries = 0;
    for (uint32_t i = 0; i < patch->count; i++) {
        d->entries += spread_quad(mesh, d, patch->quads[i]);
        if (cell_count(d) > 1 && fh_division_bytes(d) > budget) {
            return false;
        }
    }
    for (uint32_t cell = 1; cell <= cell_count(d); cell++) {
        d->starts[cell] += d->starts[cell - 1];
    }
    return true;
}

bool fh_divide_patch(fh_mesh *mesh, const fh_patch *patch, double budget, fh_division *division,
                     fh_error *error) {
    fh_division *d = division;
    const load l = load_of(mesh, patch);
    *d = (fh_division){.starts = NULL};
    /* The price is an estimate: a grid that overruns it is tried again, coarser. */
    double aim = budget;
    do {
        fh_release_division(mesh, d);
        aim *= STEP_DOWN;
        choose_grid(&l, aim, d);
        d->window = magnify(patch->window, d->columns, d->rows);
        d->starts = fh_allocate(&mesh->heap, cell_count(d) + 1, sizeof *d->starts, error);
        if (d->starts == NULL) {
            return false;
        }
    } while (!count_entries(mesh, patch, budget, d));
    d->quads = fh_allocate(&mesh->heap, d->entries, sizeof *d->quads, error);
    if (d->quads == NULL) {
        fh_release_division(mesh, d);
        return false;
    }
    for (uint32_t i = 0; i < patch->count; i++) {
        spread_quad(mesh, d, patch->quads[i]);
    }
    return true;
}

fh_patch fh_division_patch(const fh_division *division, uint32_t column, uint32_t row) {
    const uint32_t *start = &division->starts[row * division->columns + column];
    fh_patch patch = {division->window, division->quads + start[0], start[1] - start[0]};
    patch.window.offset[0] += column;
    patch.window.offset[1] += row;
    return patch;
}

void fh_release_division(fh_mesh *mesh, fh_division *division) {
    fh_release(&mesh->heap, division->starts, cell_count(division) + 1, sizeof *division->starts);
    fh_release(&mesh->heap, division->quads, division->entries, sizeof *division->quads);
    division->starts = division->quads = NULL;
}
