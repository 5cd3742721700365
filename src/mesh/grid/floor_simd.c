/* One height on a grid. Lanes hold x and z side by side.
 *
 * A query is one long chain of arithmetic, and its cost is how many others the processor can run
 * beside it. So nothing here branches on the point, and every instruction shows in the time. */
#include "mesh/floor_report.h"
#include "mesh/grid/cells.h"
#include "mesh/grid/locator.h"
#include "mesh/grid/samples.h"

/* A triangle's legs go from its right angle along x and along z. */
typedef struct shape {
    uint32_t corners[4]; /* of 00, 10, 01, 11: the right angle twice, then the end of each leg */
    float ways[4];       /* 1 for a leg from the first line to the last, and otherwise -1 */
    float onward[4];     /* 1 and 0 for the same */
    uint32_t u_and_v[4]; /* the legs to corners b and c with Y up, and with Z up */
} shape;

static const shape shapes[4] = {{{1, 1, 0, 3}, {-1, 1, -1, 1}, {0, 1, 0, 1}, {0, 1, 1, 0}},
                                {{2, 2, 3, 0}, {1, -1, 1, -1}, {1, 0, 1, 0}, {0, 1, 1, 0}},
                                {{0, 0, 1, 2}, {1, 1, 1, 1}, {1, 1, 1, 1}, {1, 0, 0, 1}},
                                {{3, 3, 2, 1}, {-1, -1, -1, -1}, {0, 0, 0, 0}, {1, 0, 0, 1}}};

/* A point in a triangle. Only the first two lanes of each count, but for the falls, which repeat.
 */
typedef struct footing {
    fh_f4 weights; /* of the legs' ends */
    fh_f4 falls;   /* for each unit of x and z */
    fh_f4 height;
    const shape *shape;
    uint32_t cell, triangle;
} footing;

/* The first and last lines of a cell: x, z, x, z. */
FH_INLINE fh_f4 lines_around(const fh_grid *grid, const fh_grid_spot *spot) {
    return fh_f4_zip(fh_f4_load_two(grid->across[0].lines + spot->column),
                     fh_f4_load_two(grid->across[1].lines + spot->row));
}

/* offsets are from the cell's first lines. */
FH_INLINE footing footing_at(const fh_grid *grid, bool is_16_bit, const fh_grid_spot *spot,
                             fh_f4 offsets) {
    const shape *own = &shapes[spot->shape];
    const size_t first = fh_grid_index(grid, spot->column, spot->row);
    const uint32_t cell = (uint32_t)(first - spot->row);
    const fh_f4 heights = fh_f4_permute(fh_grid_cell_heights(grid, is_16_bit, first), own->corners);
    const fh_f4 lines = lines_around(grid, spot);
    const fh_f4 ways = fh_f4_load(own->ways);
    const fh_f4 per_run = fh_f4_div(ways, fh_f4_sub(fh_f4_opposite(lines), lines));
    const fh_f4 weights =
        fh_f4_add(fh_f4_sub(fh_f4_mul(offsets, per_run), ways), fh_f4_load(own->onward));
    const fh_f4 drops = fh_f4_sub(heights, fh_f4_opposite(heights));
    const fh_f4 parts = fh_f4_mul(weights, drops);
    return (footing){weights,
                     fh_f4_mul(drops, per_run),
                     fh_f4_sub(heights, fh_f4_add(parts, fh_f4_swap(parts))),
                     own,
                     cell,
                     2 * cell + (uint32_t)spot->shape % 2};
}

/* fh_normals_of_falls, for one: x, up, z. */
FH_INLINE fh_f4 normal_of(const footing *at) {
    const fh_f4 one = fh_f4_splat(1.0f);
    const fh_f4 squares = fh_f4_mul(at->falls, at->falls);
    const fh_f4 squared_length = fh_f4_add(fh_f4_add(squares, fh_f4_swap(squares)), one);
    const fh_f4 upward = fh_f4_mul(fh_f4_sqrt(squared_length), fh_f4_div(one, squared_length));
    return fh_f4_mul(fh_f4_zip(at->falls, one), upward);
}

FH_INLINE fh_f4 u_and_v(const footing *at, bool y_up) {
    const fh_f4 both = fh_f4_permute(at->weights, at->shape->u_and_v);
    return y_up ? both : fh_f4_opposite(both);
}

/* Any line: one that is placed, and so lies between floats, or one that is near an edge. */

FH_INLINE footing footing_on(const fh_grid *grid, const fh_plumb *plumb, const fh_grid_spot *spot) {
    const float x = (float)(plumb->x - (double)grid->across[0].lines[spot->column]);
    const float z = (float)(plumb->z - (double)grid->across[1].lines[spot->row]);
    return footing_at(grid, grid->is_16_bit, spot, fh_f4_set(x, z, x, z));
}

FH_INLINE fh_surface surface_of(const fh_mesh *mesh, const fh_plumb *plumb, const footing *at) {
    const fh_f4 weights = u_and_v(at, mesh->up_axis == 1);
    const fh_surface surface = {fh_first_three(normal_of(at)),
                                fh_f4_first(weights),
                                fh_f4_first(fh_f4_swap(weights)),
                                fh_placed_height(plumb, fh_f4_first(at->height)),
                                at->triangle,
                                fh_grid_material(&mesh->as.grid, at->cell)};
    return surface.material != FH_HOLE && surface.height <= plumb->top ? surface : fh_no_surface();
}

/* Of the cells that hold the coordinate, the first. False off the grid. */
FH_INLINE bool find_cell(const fh_grid *grid, uint32_t side, double coordinate, uint32_t *cell) {
    const fh_grid_axis *across = &grid->across[side];
    const double key = (double)across->sign * coordinate;
    if (!(key >= fh_grid_key(across, 0) && key <= fh_grid_key(across, across->cells))) {
        return false;
    }
    *cell = fh_grid_first_cell_at(across, key);
    return true;
}

FH_INLINE bool is_clearly_inside(const footing *at) {
    const fh_f4 rest =
        fh_f4_sub(fh_f4_splat(1.0f), fh_f4_add(at->weights, fh_f4_swap(at->weights)));
    return (fh_f4_less(fh_f4_splat(FH_CLEARLY_INSIDE), fh_f4_min(at->weights, rest)) & 3u) == 3u;
}

fh_surface FH_KERNEL(fh_grid_surface)(const fh_mesh *mesh, const fh_plumb *plumb) {
    const fh_grid *grid = &mesh->as.grid;
    uint32_t column = 0;
    uint32_t row = 0;
    if (!find_cell(grid, 0, plumb->x, &column) || !find_cell(grid, 1, plumb->z, &row)) {
        return fh_no_surface();
    }
    for (uint32_t half = 0; half < 2 && grid->suits_floats; half++) {
        const fh_grid_spot spot = {column, row, 2 * fh_grid_is_flipped(grid, column, row) + half};
        const footing at = footing_on(grid, plumb, &spot);
        if (is_clearly_inside(&at)) {
            return surface_of(mesh, plumb, &at);
        }
    }
    return fh_grid_exact_surface(mesh, plumb, column, row);
}

static FH_NOINLINE bool floor_slowly(const fh_mesh *mesh, const fh_plumb *plumb, fh_floor *floor) {
    const fh_surface surface = FH_KERNEL(fh_grid_surface)(mesh, plumb);
    return fh_report_floor(mesh, &surface, floor);
}

static bool find_floor(const fh_mesh *mesh, const fh_plumb *plumb, fh_floor *floor) {
    fh_grid_spot spot;
    if (FH_UNLIKELY(!fh_grid_locate(&mesh->as.grid, plumb->x, plumb->z, &spot))) {
        return floor_slowly(mesh, plumb, floor);
    }
    const footing at = footing_on(&mesh->as.grid, plumb, &spot);
    const fh_surface surface = surface_of(mesh, plumb, &at);
    return fh_report_floor(mesh, &surface, floor);
}

/* The mesh's own queries. */

FH_INLINE bool find_footing(const fh_grid *grid, bool is_16_bit, float x, float z, footing *at) {
    const fh_f4 place = fh_f4_set(x, z, x, z);
    fh_grid_spot spot;
    if (FH_UNLIKELY(!fh_grid_locate(grid, x, z, &spot))) {
        return false;
    }
    *at = footing_at(grid, is_16_bit, &spot, fh_f4_sub(place, lines_around(grid, &spot)));
    return true;
}

static FH_NOINLINE bool height_slowly(const fh_mesh *mesh, float x, float z, float *height) {
    const fh_plumb plumb = fh_unplaced_plumb(x, z, FLT_MAX);
    const fh_surface surface = FH_KERNEL(fh_grid_surface)(mesh, &plumb);
    return fh_report_height(&surface, height);
}

static bool find_height(const fh_mesh *mesh, float x, float z, float *height) {
    const fh_grid *grid = &mesh->as.grid;
    footing at;
    if (!find_footing(grid, grid->is_16_bit, x, z, &at)) {
        return height_slowly(mesh, x, z, height);
    }
    const bool found = fh_grid_material(grid, at.cell) != FH_HOLE;
    if (found && height != NULL) {
        *height = fh_f4_first(at.height);
    }
    return found;
}

static FH_NOINLINE bool ground_slowly(const fh_mesh *mesh, float x, float z, float top,
                                      float max_distance, fh_hit *hit) {
    const fh_plumb plumb = fh_unplaced_plumb(x, z, top);
    const fh_surface surface = FH_KERNEL(fh_grid_surface)(mesh, &plumb);
    return fh_report_ground(mesh, &plumb, &surface, max_distance, hit);
}

FH_INLINE fh_f4 by_mesh_axes(fh_f4 upright, bool y_up) {
    static const uint32_t z_up[4] = {0, 2, 1, 3};
    return y_up ? upright : fh_f4_permute(upright, z_up);
}

FH_INLINE bool find_ground(const fh_mesh *mesh, bool is_16_bit, bool y_up, fh_vec3 point,
                           float max_distance, fh_hit *hit) {
    const fh_grid *grid = &mesh->as.grid;
    const fh_vec3 given = fh_point_from_registers(point);
    const float x = given.x;
    const float z = y_up ? given.z : given.y;
    const float top = y_up ? given.y : given.z;
    footing at;
    if (!find_footing(grid, is_16_bit, x, z, &at)) {
        return ground_slowly(mesh, x, z, top, max_distance, hit);
    }
    const uint16_t material = fh_grid_material(grid, at.cell);
    float distance = 0.0f;
    if (FH_UNLIKELY(material == FH_HOLE ||
                    !fh_is_within_reach(top, fh_f4_first(at.height), max_distance, &distance))) {
        return false;
    }
    if (FH_UNLIKELY(hit == NULL)) {
        return true;
    }
    fh_write_ground(by_mesh_axes(fh_f4_zip(fh_f4_set(x, z, x, z), at.height), y_up),
                    by_mesh_axes(fh_f4_absorb(normal_of(&at)), y_up), distance, u_and_v(&at, y_up),
                    at.triangle, material, hit);
    return true;
}

#define GROUND(name, is_16_bit, y_up)                                                       \
    static bool name(const fh_mesh *mesh, fh_vec3 point, float max_distance, fh_hit *hit) { \
        return find_ground(mesh, is_16_bit, y_up, point, max_distance, hit);                \
    }
GROUND(ground_of_shorts_y_up, true, true)
GROUND(ground_of_shorts_z_up, true, false)
GROUND(ground_of_floats_y_up, false, true)
GROUND(ground_of_floats_z_up, false, false)

void FH_KERNEL(fh_grid_choose_kernels)(fh_mesh *mesh) {
    const bool y_up = mesh->up_axis == 1;
    mesh->kernels = (fh_floor_kernels){find_height, NULL, find_floor};
    if (mesh->as.grid.is_16_bit) {
        mesh->kernels.ground = y_up ? ground_of_shorts_y_up : ground_of_shorts_z_up;
    } else {
        mesh->kernels.ground = y_up ? ground_of_floats_y_up : ground_of_floats_z_up;
    }
}
