/* One height on a grid. Each lane takes one corner of the cell, in the order 00, 10, 01, 11, as the
 * right angle of a triangle, so that nothing has to wait to learn which triangle holds the point.
 */
#include "mesh/grid/cells.h"
#include "mesh/grid/samples.h"

/* From each corner to its neighbour along one side. */
typedef struct legs {
    fh_f4 weight; /* of the neighbour */
    fh_f4 rise, fall;
} legs;

typedef struct corners {
    float heights[4], weights[2][4], normal[3][4];
} corners;

/* False off the grid, where the cell's number wraps round. */
FH_INLINE bool guess_cell(const fh_grid_axis *across, double coordinate, uint32_t *cell) {
    *cell = fh_whole_in(((float)coordinate - across->middle) * across->per_step + FH_TO_WHOLE);
    return *cell < across->quick_cells;
}

/* A placed line lies between floats, so it is taken off in two parts to keep the error small. */
FH_INLINE legs legs_of(fh_f4 own, fh_f4 neighbour, double line, bool placed, fh_f4 rise) {
    const float most = (float)line;
    const fh_f4 per_run = fh_f4_div(fh_f4_splat(1.0f), fh_f4_sub(own, neighbour));
    const fh_f4 rough = fh_f4_sub(own, fh_f4_splat(most));
    const fh_f4 offset =
        placed ? fh_f4_sub(rough, fh_f4_splat(fh_narrow(line - (double)most))) : rough;
    return (legs){fh_f4_mul(offset, per_run), rise, fh_f4_mul(rise, per_run)};
}

/* fh_normals_of_falls, four wide. */
FH_INLINE void find_normals(const legs *x, const legs *z, corners *c) {
    const fh_f4 one = fh_f4_splat(1.0f);
    const fh_f4 squared_slope = fh_f4_add(fh_f4_mul(x->fall, x->fall), fh_f4_mul(z->fall, z->fall));
    const fh_f4 squared_length = fh_f4_add(squared_slope, one);
    const fh_f4 upward = fh_f4_mul(fh_f4_sqrt(squared_length), fh_f4_div(one, squared_length));
    fh_f4_store(c->normal[0], fh_f4_mul(x->fall, upward));
    fh_f4_store(c->normal[1], upward);
    fh_f4_store(c->normal[2], fh_f4_mul(z->fall, upward));
}

/* Returns the corners whose triangles clearly hold the point. */
FH_INLINE uint32_t probe_cell(const fh_grid *grid, uint32_t column, uint32_t row,
                              const fh_plumb *plumb, bool placed, corners *c) {
    const fh_f4 heights = fh_grid_cell_heights(grid, column, row);
    const fh_f4 columns =
        fh_f4_load_twos(grid->across[0].lines + column, grid->across[0].lines + column);
    const float *rows = grid->across[1].lines + row;
    const fh_f4 own_rows = fh_f4_set(rows[0], rows[0], rows[1], rows[1]);
    const legs x = legs_of(columns, fh_f4_swap(columns), plumb->x, placed,
                           fh_f4_sub(fh_f4_swap(heights), heights));
    const legs z = legs_of(own_rows, fh_f4_opposite(own_rows), plumb->z, placed,
                           fh_f4_sub(fh_f4_opposite(heights), heights));
    const fh_f4 least = fh_f4_min(fh_f4_min(x.weight, z.weight),
                                  fh_f4_sub(fh_f4_splat(1.0f), fh_f4_add(x.weight, z.weight)));
    find_normals(&x, &z, c);
    fh_f4_store(c->heights,
                fh_f4_absorb(fh_f4_add(
                    heights, fh_f4_add(fh_f4_mul(x.weight, x.rise), fh_f4_mul(z.weight, z.rise)))));
    fh_f4_store(c->weights[0], x.weight);
    fh_f4_store(c->weights[1], z.weight);
    return fh_f4_less(fh_f4_splat(FH_CLEARLY_INSIDE), least);
}

FH_INLINE bool search_quickly(const fh_mesh *mesh, const fh_plumb *plumb, bool placed,
                              fh_surface *surface) {
    const fh_grid *grid = &mesh->as.grid;
    uint32_t column = 0;
    uint32_t row = 0;
    if (!guess_cell(&grid->across[0], plumb->x, &column) ||
        !guess_cell(&grid->across[1], plumb->z, &row)) {
        return false;
    }
    corners c;
    const uint32_t flipped = fh_grid_is_flipped(grid, column, row);
    const uint32_t right_angles = 6u + 3u * flipped; /* corners 10 and 01, or 00 and 11 */
    const uint32_t holding = probe_cell(grid, column, row, plumb, placed, &c) & right_angles;
    if (holding == 0) {
        return false;
    }
    const uint32_t a = fh_lowest_bit(holding);
    const uint32_t b = flipped ^ (mesh->up_axis - 1); /* the side of corner b, as in fh_grid_pair */
    const uint32_t cell = row * grid->across[0].cells + column;
    *surface = (fh_surface){{c.normal[0][a], c.normal[1][a], c.normal[2][a]},
                            c.weights[b][a],
                            c.weights[1 - b][a],
                            placed ? fh_placed_height(plumb, c.heights[a]) : c.heights[a],
                            2 * cell + a / 2,
                            fh_grid_material(grid, cell)};
    if (surface->material == FH_HOLE || !(surface->height <= plumb->top)) {
        *surface = fh_no_surface();
    }
    return true;
}

FH_INLINE fh_surface search_fully(const fh_mesh *mesh, fh_plumb plumb) {
    return fh_grid_surface(mesh, plumb);
}

#define FH_FLOOR_KERNEL(query) FH_KERNEL(fh_grid_##query)
#include "mesh/floor_kernels.h"
