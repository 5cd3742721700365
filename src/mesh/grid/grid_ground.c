/* The exact height of a grid, for the points that the floating-point filter cannot decide: those on
 * or near an edge, and every point of a grid that does not suit floats.
 *
 * It finds the triangle by comparing the point with the stored lines, and interpolates in doubles
 * along the triangle's axis edges (see grid.h). Floats round differently, so this cannot replace
 * the float height: grid_ground_simd.c calls it only where a batch would not use floats either.
 *
 * The lines descend if the scale is negative. A key is a coordinate times the axis's sign, so the
 * keys of the lines always ascend. */
#include "geometry/triangle.h"
#include "mesh/grid/grid.h"
#include "mesh/mesh_ground.h"

FH_INLINE double grid_line_key(const fh_grid_axis *axis, uint32_t line) {
    return axis->sign * axis->lines[line];
}

/* Finds the cell that holds a coordinate along the columns (index 0) or the rows (index 1), or the
 * two cells if it is on a line between them. Returns false if it is off the grid. */
FH_INLINE bool find_exact_grid_cells(const fh_grid *grid, uint32_t index, double coordinate,
                                     fh_grid_rectangle *cells) {
    const fh_grid_axis *axis = &grid->axes[index];
    const double key = (double)axis->sign * coordinate;
    if (!(key >= grid_line_key(axis, 0) && key <= grid_line_key(axis, axis->cells))) {
        return false;
    }

    /* Guess by arithmetic, and then step to the last cell that starts at or before the key. */
    const double guess = (key - grid_line_key(axis, 0)) * (double)fabsf(axis->inverse_step);
    uint32_t cell = (uint32_t)(int32_t)fh_clamp(guess, 0.0, (int32_t)axis->cells - 1);
    while (key < grid_line_key(axis, cell) && cell > 0) {
        cell--;
    }
    while (key >= grid_line_key(axis, cell + 1) && cell + 1 < axis->cells) {
        cell++;
    }
    cells->first[index] = cell - (cell > 0 && grid_line_key(axis, cell) == key);
    cells->end[index] = cell + 1;
    return true;
}

/* Tells whether the ray is strictly on the odd triangle's side of the diagonal. These are the very
 * products that fh_edge_functions_of takes, so fh_mesh_locate finds the same triangle. */
FH_INLINE bool is_past_grid_diagonal(const fh_grid *grid, const fh_vertical_ray *ray,
                                     uint32_t column, uint32_t row, uint32_t flipped) {
    const float *x = grid->axes[0].lines + column;
    const float *z = grid->axes[1].lines + row;
    const fh_dvec2 start = {(double)x[0] - ray->x, (double)z[flipped] - ray->z};
    const fh_dvec2 end = {(double)x[1] - ray->x, (double)z[1 - flipped] - ray->z};
    const double handedness = grid->axes[0].sign * grid->axes[1].sign;
    return (start.x * end.z - start.z * end.x) * handedness > 0.0;
}

/* starts_at_last is 1 if the right angle is on the cell's last line, and 0 if on its first. */
FH_INLINE fh_grid_axis_edge measure_grid_axis_edge(const fh_grid_axis *axis, uint32_t cell,
                                                   uint32_t starts_at_last, double coordinate) {
    const uint32_t corner_line = cell + starts_at_last;
    const uint32_t end_line = cell + 1 - starts_at_last;
    const double corner = axis->lines[corner_line];
    const double end = axis->lines[end_line];
    const double length = end - corner;
    return (fh_grid_axis_edge){corner_line, end_line, length, (coordinate - corner) / length,
                               (end - coordinate) / length};
}

bool fh_grid_find_exact_point(const fh_grid *grid, const fh_vertical_ray *ray,
                              fh_grid_exact_point *point) {
    /* 1. Find the one, two or four cells that hold the ray. */
    fh_grid_rectangle cells;
    if (!find_exact_grid_cells(grid, 0, ray->x, &cells) ||
        !find_exact_grid_cells(grid, 1, ray->z, &cells)) {
        return false;
    }

    /* 2. Take the first that is not a hole, and its triangle on the ray's side of the diagonal. */
    for (uint32_t row = cells.first[1]; row < cells.end[1]; row++) {
        for (uint32_t column = cells.first[0]; column < cells.end[0]; column++) {
            if (fh_grid_material(grid, row * grid->axes[0].cells + column) == FH_HOLE) {
                continue;
            }
            const uint32_t flipped = fh_grid_is_flipped(grid, column, row);
            const uint32_t odd = is_past_grid_diagonal(grid, ray, column, row, flipped);
            point->triangle = (fh_grid_triangle){column, row, 2 * flipped + odd};
            point->edges[0] =
                measure_grid_axis_edge(&grid->axes[0], column, odd == flipped, ray->x);
            point->edges[1] = measure_grid_axis_edge(&grid->axes[1], row, odd, ray->z);
            return true;
        }
    }
    return false;
}

bool fh_grid_exact_ground(const fh_mesh *mesh, const fh_vertical_ray *ray,
                          const fh_grid_exact_point *point, fh_ground_hit *hit) {
    const fh_grid *grid = &mesh->as.grid;
    const fh_grid_axis_edge *edges = point->edges;

    /* 1. Read the heights of the right angle and of the far ends of the axis edges. */
    const double corner = fh_grid_sample_height(grid, edges[0].corner_line, edges[1].corner_line);
    const double x_end = fh_grid_sample_height(grid, edges[0].end_line, edges[1].corner_line);
    const double z_end = fh_grid_sample_height(grid, edges[0].corner_line, edges[1].end_line);

    /* 2. Interpolate. On a line only the two samples at its ends have weight, and each gets the
     * same weight whichever of them is the right angle. So two tiles give the same bits along the
     * line that they share, which the interpolation for a general triangle would not. */
    const double corner_weight =
        edges[0].weight == 0.0 ? edges[1].remainder : edges[0].remainder - edges[1].weight;
    const double interpolated =
        fh_clamp(corner_weight * corner + (edges[0].weight * x_end + edges[1].weight * z_end),
                 fh_min(fh_min(x_end, z_end), corner), fh_max(fh_max(x_end, z_end), corner));
    const float height = fh_world_height(ray, fh_narrow(interpolated));
    if (!(height <= ray->top)) {
        return false;
    }

    /* 3. Describe the hit. Which axis edge ends at vertex b follows the order in fh_grid_quad. */
    const fh_grid_triangle *triangle = &point->triangle;
    const uint32_t cell = (uint32_t)(triangle->row * grid->axes[0].cells + triangle->column);
    const fh_dvec normal = {(corner - x_end) / edges[0].length, 1.0,
                            (corner - z_end) / edges[1].length};
    const size_t edge_to_b = triangle->orientation / 2 ^ (mesh->up_axis - 1);
    fh_set_ground_hit(hit,
                      fh_normal_lanes(fh_swap_up(mesh, fh_scale(normal, 1.0 / fh_length(normal)))),
                      fh_narrow_fraction(edges[edge_to_b].weight),
                      fh_narrow_fraction(edges[1 - edge_to_b].weight), height,
                      2 * cell + (uint32_t)triangle->orientation % 2, fh_grid_material(grid, cell));
    return true;
}
