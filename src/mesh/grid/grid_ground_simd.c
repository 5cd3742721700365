/* One height on a grid. The locator finds the triangle of all but the points near an edge, which
 * start again in a function of their own, so that the quick one keeps nothing in store for them.
 *
 * A query is one long chain of arithmetic, and is quick only as far as the processor can overlap it
 * with the next. Every instruction shows in that, so ground has a kernel for each layout. */
#include "mesh/grid/exact.h"
#include "mesh/grid/footing.h"
#include "mesh/mesh_ground.h"

/* No rounding of floats puts a weight this small clearly inside, so they need not be tried. */
#define NEVER_CLEARLY_INSIDE (0.125 * (double)FH_CLEARLY_INSIDE)

/* A placed line lies between floats, so its offsets are rounded only once they are small. For any
 * other line that gives what floats would. */
FH_INLINE fh_grid_footing footing_on(const fh_grid *grid, const fh_vertical_ray *plumb,
                                     const fh_grid_spot *spot) {
    const float x = (float)(plumb->x - (double)grid->axes[0].lines[spot->column]);
    const float z = (float)(plumb->z - (double)grid->axes[1].lines[spot->row]);
    return fh_footing_at(grid, grid->is_16_bit, spot, fh_f4_set(x, z, x, z));
}

FH_INLINE bool floor_of(const fh_mesh *mesh, const fh_vertical_ray *plumb,
                        const fh_grid_footing *at, fh_ground_hit *floor) {
    const bool y_up = mesh->up_axis == 1;
    const float height = fh_world_height(plumb, fh_f4_first(at->height));
    const uint16_t material = fh_grid_material(&mesh->as.grid, at->cell);
    if (material == FH_HOLE || !(height <= plumb->top)) {
        return false;
    }
    const fh_f4 weights = fh_footing_u_and_v(at, y_up);
    fh_set_ground_hit(floor, fh_footing_normal(at, y_up), fh_f4_first(weights),
                      fh_f4_first(fh_f4_swap(weights)), height, at->triangle, material);
    return true;
}

/* Floats decide wherever a batch's would, so that both give the same bits. */
static FH_NOINLINE bool floor_slowly(const fh_mesh *mesh, const fh_vertical_ray *plumb,
                                     fh_ground_hit *floor) {
    const fh_grid *grid = &mesh->as.grid;
    fh_grid_point point;
    if (!fh_grid_find_exactly(grid, plumb, &point)) {
        return false;
    }
    const fh_grid_leg *legs = point.legs;
    const double least =
        fh_min(fh_min(legs[0].weight, legs[1].weight), legs[0].rest - legs[1].weight);
    if (grid->suits_floats && least > NEVER_CLEARLY_INSIDE) {
        const fh_grid_footing at = footing_on(grid, plumb, &point.spot);
        if (fh_is_clearly_inside(&at)) {
            return floor_of(mesh, plumb, &at, floor);
        }
    }
    return fh_grid_exact_floor(mesh, plumb, &point, floor);
}

static bool find_floor(const fh_mesh *mesh, const fh_vertical_ray *plumb, fh_ground_hit *floor) {
    fh_grid_spot spot;
    if (FH_UNLIKELY(!fh_grid_locate(&mesh->as.grid, plumb->x, plumb->z, &spot))) {
        return floor_slowly(mesh, plumb, floor);
    }
    const fh_grid_footing at = footing_on(&mesh->as.grid, plumb, &spot);
    return floor_of(mesh, plumb, &at, floor);
}

FH_INLINE bool find_footing(const fh_grid *grid, bool is_16_bit, float x, float z,
                            fh_grid_footing *at) {
    fh_grid_spot spot;
    if (FH_UNLIKELY(!fh_grid_locate(grid, x, z, &spot))) {
        return false;
    }
    const fh_f4 offsets = fh_f4_sub(fh_f4_set(x, z, x, z), fh_grid_lines_around(grid, &spot));
    *at = fh_footing_at(grid, is_16_bit, &spot, offsets);
    return true;
}

static bool find_height(const fh_mesh *mesh, float x, float z, float *height) {
    const fh_grid *grid = &mesh->as.grid;
    fh_grid_footing at;
    if (!find_footing(grid, grid->is_16_bit, x, z, &at)) {
        return fh_generic_height(mesh, x, z, height);
    }
    const bool found = fh_grid_material(grid, at.cell) != FH_HOLE;
    if (found && height != NULL) {
        *height = fh_f4_first(at.height);
    }
    return found;
}

FH_INLINE bool find_ground(const fh_mesh *mesh, bool is_16_bit, bool y_up, fh_vec3 point,
                           float max_distance, fh_hit *hit) {
    const fh_grid *grid = &mesh->as.grid;
    const fh_vec3 given = fh_point_from_registers(point);
    const float x = given.x;
    const float z = y_up ? given.z : given.y;
    const float top = y_up ? given.y : given.z;
    fh_grid_footing at;
    if (!find_footing(grid, is_16_bit, x, z, &at)) {
        return fh_generic_ground(mesh, point, max_distance, hit);
    }
    const uint16_t material = fh_grid_material(grid, at.cell);
    float distance = 0.0f;
    if (FH_UNLIKELY(material == FH_HOLE ||
                    !fh_is_within_distance(top, fh_f4_first(at.height), max_distance, &distance))) {
        return false;
    }
    if (FH_UNLIKELY(hit == NULL)) {
        return true;
    }
    fh_write_ground(fh_by_mesh_axes(fh_f4_zip(fh_f4_set(x, z, x, z), at.height), y_up),
                    fh_footing_normal(&at, y_up), distance, fh_footing_u_and_v(&at, y_up),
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
    mesh->kernels.height = find_height;
    mesh->kernels.cast_down = find_floor;
    mesh->kernels.heights =
        mesh->as.grid.suits_floats ? FH_KERNEL(fh_grid_heights) : fh_generic_heights;
    if (mesh->as.grid.is_16_bit) {
        mesh->kernels.ground = y_up ? ground_of_shorts_y_up : ground_of_shorts_z_up;
    } else {
        mesh->kernels.ground = y_up ? ground_of_floats_y_up : ground_of_floats_z_up;
    }
}
