/* One height on a grid. */
#include "mesh/grid/cells.h"
#include "mesh/grid/samples.h"

/* False off the grid. */
FH_INLINE bool guess_cell(const fh_grid_axis *across, double coordinate, uint32_t *cell,
                          float *part) {
    const float cells = ((float)coordinate - across->start) * across->per_step;
    const float whole = (cells - 0.5f) + FH_TO_WHOLE;
    *cell = fh_whole_in(whole);
    *part = cells - (whole - FH_TO_WHOLE);
    return cells > 0.0f && cells < across->end;
}

/* From corner a to its neighbour along one side. */
typedef struct leg {
    float weight, rise, fall;
} leg;

FH_INLINE leg leg_of(const float *lines, uint32_t from_end, double coordinate, bool placed,
                     float rise) {
    const float start = lines[from_end];
    const float end = lines[1 - from_end];
    const float offset = placed ? (float)(coordinate - (double)start) : (float)coordinate - start;
    return (leg){offset / (end - start), rise, rise / (start - end)};
}

FH_INLINE fh_surface surface_of(const fh_mesh *mesh, const fh_plumb *plumb, bool placed, float base,
                                const leg legs[2], uint32_t triangle, uint32_t flipped) {
    const float own =
        fh_absorb(base + (legs[0].weight * legs[0].rise + legs[1].weight * legs[1].rise));
    const float height = placed ? fh_placed_height(plumb, own) : own;
    const uint16_t material = fh_grid_material(&mesh->as.grid, triangle / 2);
    if (material == FH_HOLE || !(height <= plumb->top)) {
        return fh_no_surface();
    }
    const float up =
        1.0f / sqrtf((legs[0].fall * legs[0].fall + legs[1].fall * legs[1].fall) + 1.0f);
    const fh_vec3 normal = {legs[0].fall * up, up, legs[1].fall * up};
    const float weights[2] = {legs[0].weight, legs[1].weight};
    const uint32_t b = flipped ^ (mesh->up_axis - 1); /* as fh_grid_pair orders the corners */
    return (fh_surface){normal, weights[b], weights[1 - b], height, triangle, material};
}

FH_INLINE bool search_quickly(const fh_mesh *mesh, const fh_plumb *plumb, bool placed,
                              fh_surface *surface) {
    const fh_grid *grid = &mesh->as.grid;
    uint32_t column = 0;
    uint32_t row = 0;
    float across = 0.0f;
    float along = 0.0f;
    if (!guess_cell(&grid->across[0], plumb->x, &column, &across) ||
        !guess_cell(&grid->across[1], plumb->z, &row, &along)) {
        return false;
    }
    float heights[2][4];
    const fh_f8 samples = fh_grid_load(grid, grid->samples, fh_grid_index(grid, column, row),
                                       fh_grid_index(grid, column, row + 1));
    fh_f8_store(heights[0], fh_grid_place_heights(grid, samples));
    const uint32_t flipped = fh_grid_is_flipped(grid, column, row);
    const uint32_t half = fabsf((float)(int32_t)flipped - across) < along;
    const uint32_t right = half ^ flipped ^ 1u;
    const float base = heights[half][right];
    const leg legs[2] = {leg_of(grid->across[0].lines + column, right, plumb->x, placed,
                                heights[half][1 - right] - base),
                         leg_of(grid->across[1].lines + row, half, plumb->z, placed,
                                heights[1 - half][right] - base)};
    if (!(legs[0].weight > FH_CLEARLY_INSIDE && legs[1].weight > FH_CLEARLY_INSIDE &&
          legs[0].weight + legs[1].weight < 1.0f - FH_CLEARLY_INSIDE)) {
        return false;
    }
    *surface = surface_of(mesh, plumb, placed, base, legs,
                          2 * (row * grid->across[0].cells + column) + half, flipped);
    return true;
}

FH_INLINE fh_surface search_fully(const fh_mesh *mesh, fh_plumb plumb) {
    return fh_surface_in_tree(mesh, plumb);
}

#define FH_FLOOR_KERNEL(query) FH_KERNEL(fh_grid_##query)
#include "mesh/floor_kernels.h"
