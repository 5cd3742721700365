/* Heights on a grid. A point strictly inside a triangle is in no other, so arithmetic finds its
 * answer. A point on an edge, where the neighbours and their holes have a say, goes to the tree. */
#include "mesh/floor.h"

/* Sample (column, row), with y up. */
FH_INLINE fh_dvec corner_at(const fh_grid *grid, uint32_t column, uint32_t row) {
    return (fh_dvec){fh_grid_line(&grid->across[0], column),
                     fh_grid_placed_sample(grid, fh_grid_index(grid, column, row)),
                     fh_grid_line(&grid->across[1], row)};
}

FH_INLINE fh_surface find_surface(const fh_mesh *mesh, const fh_plumb *plumb) {
    const fh_grid *grid = &mesh->as.grid;
    const fh_grid_axis *columns = &grid->across[0];
    const fh_grid_axis *rows = &grid->across[1];
    const double x =
        (plumb->x - (double)columns->start) * (double)columns->sign * columns->per_cell;
    const double z = (plumb->z - (double)rows->start) * (double)rows->sign * rows->per_cell;
    if (!(x >= 0.0 && x < columns->cells && z >= 0.0 && z < rows->cells)) {
        return fh_surface_in_tree(mesh, *plumb);
    }
    const uint32_t column = (uint32_t)(int32_t)x;
    const uint32_t row = (uint32_t)(int32_t)z;
    const uint32_t flipped = fh_grid_is_flipped(grid, column, row);
    const double across = x - column;
    const uint32_t half = z - row > (flipped ? 1.0 - across : across);
    const uint32_t right = half ^ flipped ^ 1u;
    const fh_dvec a = corner_at(grid, column + right, row + half);
    const fh_dvec in_row = corner_at(grid, column + 1 - right, row + half);
    const fh_dvec in_column = corner_at(grid, column + right, row + 1 - half);
    const uint32_t cell = row * columns->cells + column;
    const bool swapped = flipped ^ (mesh->up_axis == 2);
    const fh_face face = {{a, swapped ? in_column : in_row, swapped ? in_row : in_column},
                          2 * cell + half,
                          fh_grid_material(grid, cell)};
    const fh_weights w = fh_plumb_weights(plumb, &face.corners);
    if (!(w.a * w.b > 0.0 && w.a * w.c > 0.0)) {
        return fh_surface_in_tree(mesh, *plumb);
    }
    const fh_surface surface = fh_surface_of(plumb, &face, &w);
    return face.material != FH_HOLE && surface.height <= plumb->top ? surface : fh_no_surface();
}

bool FH_KERNEL(fh_grid_height)(const fh_mesh *mesh, float x, float z, float *height) {
    const fh_plumb plumb = fh_unplaced_plumb(x, z, FLT_MAX);
    const fh_surface surface = find_surface(mesh, &plumb);
    return fh_report_height(&surface, height);
}

bool FH_KERNEL(fh_grid_ground)(const fh_mesh *mesh, fh_vec3 point, float max_distance,
                               fh_hit *hit) {
    const fh_plumb plumb = fh_plumb_from(mesh, point);
    const fh_surface surface = find_surface(mesh, &plumb);
    return fh_report_ground(mesh, &plumb, &surface, max_distance, hit);
}

bool FH_KERNEL(fh_grid_floor)(const fh_mesh *mesh, const fh_plumb *plumb, fh_floor *floor) {
    const fh_surface surface = find_surface(mesh, plumb);
    return fh_report_floor(mesh, &surface, floor);
}

size_t FH_KERNEL(fh_grid_heights)(const fh_mesh *mesh, const fh_batch *batch) {
    size_t hits = 0;
    for (size_t index = 0; index < batch->count; index++) {
        const fh_plumb plumb =
            fh_plumb_from(mesh, fh_point_at(batch->points, batch->stride, index));
        const fh_surface surface = find_surface(mesh, &plumb);
        hits += fh_report_in_batch(mesh, &surface, batch, index);
    }
    return hits;
}
