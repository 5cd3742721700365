/* Finding a point's triangle by the lines themselves, and its height there. */
#include "mesh/grid/exact.h"

#include "geometry/triangle.h"
#include "mesh/mesh_ground.h"

/* A key is a coordinate times sign, so that the lines' keys rise. */
FH_INLINE double key_of(const fh_grid_axis *across, uint32_t line) {
    return across->sign * across->lines[line];
}

/* The cell from whose first line up to its next a key lies, or the nearest cell. */
FH_INLINE uint32_t cell_at(const fh_grid_axis *across, double key) {
    const double guess = (key - key_of(across, 0)) * (double)fabsf(across->per_step);
    uint32_t cell = (uint32_t)(int32_t)fh_clamp(guess, 0.0, (int32_t)across->cells - 1);
    while (key < key_of(across, cell) && cell > 0) {
        cell--;
    }
    while (key >= key_of(across, cell + 1) && cell + 1 < across->cells) {
        cell++;
    }
    return cell;
}

/* The one cell along a side that holds a coordinate, or the two if it is on a line. False off the
 * grid. */
FH_INLINE bool find_cells(const fh_grid *grid, uint32_t side, double coordinate,
                          fh_grid_rectangle *cells) {
    const fh_grid_axis *across = &grid->axes[side];
    const double key = (double)across->sign * coordinate;
    if (!(key >= key_of(across, 0) && key <= key_of(across, across->cells))) {
        return false;
    }
    const uint32_t last = cell_at(across, key);
    cells->first[side] = last - (last > 0 && key_of(across, last) == key);
    cells->end[side] = last + 1;
    return true;
}

/* Is the line in the cell's odd triangle alone? These are the very products of
 * fh_edge_functions_of, so fh_mesh_locate finds the same. */
FH_INLINE bool is_past_diagonal(const fh_grid *grid, const fh_vertical_ray *plumb, uint32_t column,
                                uint32_t row, uint32_t flipped) {
    const float *x = grid->axes[0].lines + column;
    const float *z = grid->axes[1].lines + row;
    const fh_dvec2 start = {(double)x[0] - plumb->x, (double)z[flipped] - plumb->z};
    const fh_dvec2 end = {(double)x[1] - plumb->x, (double)z[1 - flipped] - plumb->z};
    const double handedness = grid->axes[0].sign * grid->axes[1].sign;
    return (start.x * end.z - start.z * end.x) * handedness > 0.0;
}

FH_INLINE fh_grid_leg leg_along(const fh_grid_axis *across, uint32_t cell, uint32_t from_last,
                                double coordinate) {
    const uint32_t corner = cell + from_last;
    const uint32_t end = cell + 1 - from_last;
    const double run = (double)across->lines[end] - (double)across->lines[corner];
    return (fh_grid_leg){corner, end, run, (coordinate - (double)across->lines[corner]) / run,
                         ((double)across->lines[end] - coordinate) / run};
}

FH_INLINE void find_in_cell(const fh_grid *grid, const fh_vertical_ray *plumb, uint32_t column,
                            uint32_t row, fh_grid_point *point) {
    const uint32_t flipped = fh_grid_is_flipped(grid, column, row);
    const uint32_t odd = is_past_diagonal(grid, plumb, column, row, flipped);
    point->spot = (fh_grid_spot){column, row, 2 * flipped + odd};
    point->legs[0] = leg_along(&grid->axes[0], column, odd == flipped, plumb->x);
    point->legs[1] = leg_along(&grid->axes[1], row, odd, plumb->z);
}

bool fh_grid_find_exactly(const fh_grid *grid, const fh_vertical_ray *plumb, fh_grid_point *point) {
    fh_grid_rectangle cells;
    if (!find_cells(grid, 0, plumb->x, &cells) || !find_cells(grid, 1, plumb->z, &cells)) {
        return false;
    }
    for (uint32_t row = cells.first[1]; row < cells.end[1]; row++) {
        for (uint32_t column = cells.first[0]; column < cells.end[0]; column++) {
            if (fh_grid_material(grid, row * grid->axes[0].cells + column) != FH_HOLE) {
                find_in_cell(grid, plumb, column, row, point);
                return true;
            }
        }
    }
    return false;
}

FH_INLINE double height_at(const fh_grid *grid, uint32_t column, uint32_t row) {
    return fh_grid_placed_sample(grid, fh_grid_index(grid, column, row));
}

/* On a line, only its two ends have weight, and each the same whichever has the right angle. So the
 * tiles on either side give the same bits. */
FH_INLINE double blend(double base, const double ends[2], const fh_grid_leg legs[2]) {
    const double of_base = legs[0].weight == 0.0 ? legs[1].rest : legs[0].rest - legs[1].weight;
    return fh_clamp(of_base * base + (legs[0].weight * ends[0] + legs[1].weight * ends[1]),
                    fh_min(fh_min(ends[0], ends[1]), base), fh_max(fh_max(ends[0], ends[1]), base));
}

bool fh_grid_exact_floor(const fh_mesh *mesh, const fh_vertical_ray *plumb,
                         const fh_grid_point *point, fh_ground_hit *floor) {
    const fh_grid *grid = &mesh->as.grid;
    const fh_grid_leg *legs = point->legs;
    const double base = height_at(grid, legs[0].corner, legs[1].corner);
    const double ends[2] = {height_at(grid, legs[0].end, legs[1].corner),
                            height_at(grid, legs[0].corner, legs[1].end)};
    const float height = fh_world_height(plumb, fh_narrow(blend(base, ends, legs)));
    if (!(height <= plumb->top)) {
        return false;
    }
    const fh_grid_spot *spot = &point->spot;
    const uint32_t cell = (uint32_t)(spot->row * grid->axes[0].cells + spot->column);
    const fh_dvec normal = {(base - ends[0]) / legs[0].run, 1.0, (base - ends[1]) / legs[1].run};
    const size_t to_b = spot->shape / 2 ^ (mesh->up_axis - 1); /* the side, as in fh_grid_quad */
    fh_set_ground_hit(
        floor, fh_normal_lanes(fh_swap_up(mesh, fh_scale(normal, 1.0 / fh_length(normal)))),
        fh_narrow_fraction(legs[to_b].weight), fh_narrow_fraction(legs[1 - to_b].weight), height,
        2 * cell + (uint32_t)spot->shape % 2, fh_grid_material(grid, cell));
    return true;
}
