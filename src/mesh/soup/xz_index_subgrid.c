/* Cutting one build cell of the XZ index into a subgrid: choosing its columns and rows, and listing
 * each quad in the cells that it may overlap.
 *
 * A quad w wide, d deep and a in area, as fractions of the build cell, overlaps about
 * 1 + w columns + d rows + a columns rows cells. Summed over the quads, that prices any subgrid
 * before it is made, so long slivers get a coarse one and never a quadratic cost. */
#include "mesh/soup/soup_build.h"

/* The mean length of a list to aim for, beyond the layers of ground that lie over each other.
 * Terrain has one layer, and can afford short lists, which take fewer cache lines. In a building
 * the lists would stay long, and only be more. */
#define SUBGRID_LIST_LENGTH 18.0
#define SUBGRID_TERRAIN_LIST_LENGTH 10.0
#define SUBGRID_TERRAIN_MAX_LAYERS 1.1

/* A subgrid must shorten the mean list to this fraction, or it is not worth a level. */
#define SUBGRID_WORTHWHILE 0.75

/* The factor by which a subgrid that costs too much is made cheaper. It is also the fraction of a
 * budget that is aimed at first. */
#define SUBGRID_STEP_DOWN 0.8

/* Up to this many cells across, a quad's bounds say nearly as much about it as slicing would. */
#define SUBGRID_SMALL_QUAD 1.5

/* The sums of the formula above. */
typedef struct subgrid_sums {
    double count, widths, depths, areas;
} subgrid_sums;

static uint32_t subgrid_cell_count(const fh_subgrid *subgrid) {
    return subgrid->columns * subgrid->rows;
}

static double subgrid_price(const fh_subgrid *subgrid, double entries) {
    return entries * FH_XZ_ENTRY_BYTES + (double)subgrid_cell_count(subgrid) * FH_XZ_CELL_BYTES;
}

double fh_subgrid_bytes(const fh_subgrid *subgrid) {
    return subgrid_price(subgrid, subgrid->entry_count);
}

void fh_release_subgrid(fh_heap *heap, fh_subgrid *subgrid) {
    fh_release(heap, subgrid->starts, subgrid_cell_count(subgrid) + 1, sizeof *subgrid->starts);
    fh_release(heap, subgrid->slots, subgrid->entry_count, sizeof *subgrid->slots);
    subgrid->starts = subgrid->slots = NULL;
}

/* Choosing the columns and rows. */

static subgrid_sums sum_quad_sizes(const fh_ground_quads *ground, const fh_build_cell *cell) {
    subgrid_sums sums = {cell->count, 0.0, 0.0, 0.0};
    for (uint32_t i = 0; i < cell->count; i++) {
        const fh_projected_quad quad = fh_project_quad(ground, &cell->transform, cell->slots[i]);
        const fh_xz_range x = fh_xz_range_of(quad.x);
        const fh_xz_range z = fh_xz_range_of(quad.z);
        const double width = fh_clamp(x.max, 0.0, 1.0) - fh_clamp(x.min, 0.0, 1.0);
        const double depth = fh_clamp(z.max, 0.0, 1.0) - fh_clamp(z.min, 0.0, 1.0);
        const double bounds_area = fh_max((x.max - x.min) * (z.max - z.min), DBL_MIN);
        const double area =
            0.5 * (fabs(fh_projected_area(&quad, 1, 2)) + fabs(fh_projected_area(&quad, 2, 3)));
        sums.widths += width;
        sums.depths += depth;
        sums.areas += width * depth * fh_min(area / bounds_area, 1.0);
    }
    return sums;
}

static double expected_subgrid_entries(const subgrid_sums *sums, const fh_subgrid *subgrid) {
    return sums->count + sums->widths * (subgrid->columns - 1) +
           sums->depths * (subgrid->rows - 1) +
           sums->areas * (subgrid->columns - 1) * (subgrid->rows - 1);
}

/* Makes about so many cells, shaped like the quads, which gives the fewest entries. */
static void shape_subgrid(const subgrid_sums *sums, double cells, fh_subgrid *subgrid) {
    const double aspect = sqrt((sums->depths + DBL_EPSILON) / (sums->widths + DBL_EPSILON));
    const double columns = fh_clamp(sqrt(cells) * aspect, 1.0, fh_min(cells, FH_XZ_MAX_SIDE));
    subgrid->columns = (uint32_t)(columns + 0.5);
    subgrid->rows = (uint32_t)(fh_clamp(cells / subgrid->columns, 1.0, FH_XZ_MAX_SIDE) + 0.5);
}

/* Solves count / cells + 2 sqrt(widths depths / cells) = the wanted length, and steps down from
 * there to what the budget buys. */
static void choose_subgrid_size(const subgrid_sums *sums, double budget, fh_subgrid *subgrid) {
    const double edges = sqrt(sums->widths * sums->depths);
    const double wanted = sums->areas <= SUBGRID_TERRAIN_MAX_LAYERS ? SUBGRID_TERRAIN_LIST_LENGTH
                                                                    : SUBGRID_LIST_LENGTH;
    const double side = (edges + sqrt(edges * edges + sums->count * wanted)) / wanted;
    double cells = fh_clamp(side * side, 1.0, sums->count + 1.0);
    shape_subgrid(sums, cells, subgrid);
    while (cells > 1.0 &&
           subgrid_price(subgrid, expected_subgrid_entries(sums, subgrid)) > budget) {
        cells = fh_max(SUBGRID_STEP_DOWN * cells, 1.0);
        shape_subgrid(sums, cells, subgrid);
    }
    if (expected_subgrid_entries(sums, subgrid) >
        SUBGRID_WORTHWHILE * sums->count * subgrid_cell_count(subgrid)) {
        subgrid->columns = subgrid->rows = 1;
    }
}

static fh_cell_transform magnify_cell_transform(fh_cell_transform transform, uint32_t columns,
                                                uint32_t rows) {
    transform.scale[0] *= columns;
    transform.offset[0] *= columns;
    transform.scale[1] *= rows;
    transform.offset[1] *= rows;
    transform.error *= fh_max(columns, rows);
    return transform;
}

/* Listing the quads, by a counting sort. */

/* The range in x of the part of a quad between two values of z. It is inverted if there is none. */
static fh_xz_range slice_projected_quad(const fh_projected_quad *quad, double low, double high) {
    /* The shared edge is among these, because a folded quad extends past its outer edges. */
    static const uint8_t edges[5][2] = {{0, 1}, {1, 2}, {2, 3}, {3, 0}, {0, 2}};
    fh_xz_range slice = {DBL_MAX, -DBL_MAX};
    for (uint32_t edge = 0; edge < 5; edge++) {
        const uint32_t from = edges[edge][0];
        const uint32_t to = edges[edge][1];
        const double start = quad->z[from];
        const double end = quad->z[to];
        if (fh_max(start, end) < low || fh_min(start, end) > high) {
            continue;
        }
        /* An edge along x gives only its start here. Its end starts the next edge. */
        const double slope = start == end ? 0.0 : (quad->x[to] - quad->x[from]) / (end - start);
        const double first = quad->x[from] + slope * (fh_clamp(start, low, high) - start);
        const double last = quad->x[from] + slope * (fh_clamp(end, low, high) - start);
        slice.min = fh_min(slice.min, fh_min(first, last));
        slice.max = fh_max(slice.max, fh_max(first, last));
    }
    return slice;
}

/* Counts a quad in each cell that it may overlap or, once the slots are allocated, lists it there.
 * Returns how many cells those are. */
static uint32_t rasterise_quad(const fh_ground_quads *ground, uint32_t slot, fh_subgrid *subgrid) {
    const double error = subgrid->transform.error;
    const fh_projected_quad quad = fh_project_quad(ground, &subgrid->transform, slot);
    const fh_xz_range z = fh_xz_range_of(quad.z);
    fh_xz_range x = fh_xz_range_of(quad.x);
    const bool is_large = fh_min(x.max - x.min, z.max - z.min) > SUBGRID_SMALL_QUAD;
    const uint32_t last_row = fh_xz_round_down(z.max + error, subgrid->rows);
    uint32_t overlapped = 0;
    for (uint32_t row = fh_xz_round_down(z.min - error, subgrid->rows); row <= last_row; row++) {
        if (is_large) {
            x = slice_projected_quad(&quad, row - error, row + 1.0 + error);
        }
        if (x.max + error < 0.0 || x.min - error > subgrid->columns) {
            continue;
        }
        const uint32_t row_start = row * subgrid->columns;
        const uint32_t first = row_start + fh_xz_round_down(x.min - error, subgrid->columns);
        const uint32_t last = row_start + fh_xz_round_down(x.max + error, subgrid->columns);
        for (uint32_t cell = first; cell <= last; cell++) {
            if (subgrid->slots == NULL) {
                subgrid->starts[cell]++;
            } else {
                FH_ASSERT(subgrid->starts[cell] > 0);
                subgrid->slots[--subgrid->starts[cell]] = slot;
            }
        }
        overlapped += last + 1 - first;
    }
    return overlapped;
}

/* Leaves each cell's end in `starts`. Returns false as soon as the subgrid is over the budget. */
static bool count_subgrid_entries(const fh_ground_quads *ground, const fh_build_cell *cell,
                                  double budget, fh_subgrid *subgrid) {
    const uint32_t cell_count = subgrid_cell_count(subgrid);
    memset(subgrid->starts, 0, (cell_count + 1) * sizeof *subgrid->starts);
    subgrid->entry_count = 0;
    for (uint32_t i = 0; i < cell->count; i++) {
        subgrid->entry_count += rasterise_quad(ground, cell->slots[i], subgrid);
        if (cell_count > 1 && fh_subgrid_bytes(subgrid) > budget) {
            return false;
        }
    }
    for (uint32_t number = 1; number <= cell_count; number++) {
        subgrid->starts[number] += subgrid->starts[number - 1];
    }
    return true;
}

bool fh_make_subgrid(const fh_ground_quads *ground, const fh_build_cell *cell, double budget,
                     fh_heap *heap, fh_subgrid *subgrid, fh_error *error) {
    const subgrid_sums sums = sum_quad_sizes(ground, cell);
    *subgrid = (fh_subgrid){.starts = NULL};

    /* Choose a size and count its entries. The price is an estimate, so a subgrid that overruns the
     * budget is tried again, coarser. */
    double target = budget;
    do {
        fh_release_subgrid(heap, subgrid);
        target *= SUBGRID_STEP_DOWN;
        choose_subgrid_size(&sums, target, subgrid);
        subgrid->transform =
            magnify_cell_transform(cell->transform, subgrid->columns, subgrid->rows);
        subgrid->starts =
            fh_allocate(heap, subgrid_cell_count(subgrid) + 1, sizeof *subgrid->starts, error);
        if (subgrid->starts == NULL) {
            return false;
        }
    } while (!count_subgrid_entries(ground, cell, budget, subgrid));

    /* Fill each cell's list from its end, which leaves its start in `starts`. */
    subgrid->slots = fh_allocate(heap, subgrid->entry_count, sizeof *subgrid->slots, error);
    if (subgrid->slots == NULL) {
        fh_release_subgrid(heap, subgrid);
        return false;
    }
    for (uint32_t i = 0; i < cell->count; i++) {
        rasterise_quad(ground, cell->slots[i], subgrid);
    }
    FH_ASSERT(subgrid->starts[0] == 0);
    return true;
}
