/* A capsule that is small beside a grid's cells mostly lies over just one. Its two triangles are
 * measured as one group, so no search or cull could save what it would cost to set up. */
#ifndef FH_MESH_LONE_CELL_H
#define FH_MESH_LONE_CELL_H

#include "mesh/grid/pyramid.h"
#include "mesh/mesh.h"
#include "mesh/narrow_phase.h"

/* A box, by axis. */
typedef struct fh_extent {
    double low[4], high[4];
} fh_extent;

/* Its margin is that of a zone. */
FH_INLINE void fh_set_extent(fh_extent *extent, fh_d4 low, fh_d4 high, double radius) {
    const fh_d4 size = fh_d4_max(high, fh_d4_sub(fh_d4_splat(0.0), low));
    const fh_d4 margin = fh_d4_add(fh_d4_mul(size, fh_d4_splat((double)FLT_EPSILON)),
                                   fh_d4_splat(radius * (1.0 + (double)FH_CULL_ERROR)));
    fh_d4_store(extent->low, fh_d4_sub(low, margin));
    fh_d4_store(extent->high, fh_d4_add(high, margin));
}

FH_INLINE bool fh_quad_meets(const fh_quad *quad, const fh_extent *extent) {
    bool apart = false;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const fh_d4 corners = fh_d4_load_floats(quad->corners[axis]);
        apart |= fh_d4_less(corners, fh_d4_splat(extent->low[axis])) == 15u;
        apart |= fh_d4_less(fh_d4_splat(extent->high[axis]), corners) == 15u;
    }
    return !apart;
}

/* If all within the radius of a box is over one cell of a grid, puts what it may touch on the empty
 * list and returns true. low and high have an axis in each lane. */
FH_INLINE bool fh_shortlist_lone_cell(fh_shortlist *list, const fh_mesh *mesh, fh_d4 low,
                                      fh_d4 high, double radius) {
    if (mesh->kind != FH_MESH_GRID) {
        return false;
    }
    fh_extent extent;
    uint32_t cell[2];
    fh_set_extent(&extent, low, high, radius);
    for (uint32_t side = 0; side < 2; side++) {
        const fh_grid_axis *across = &mesh->as.grid.axes[side];
        const double blur = across->line_error;
        cell[side] = fh_grid_cell_near(across, extent.low[across->mesh_axis] - blur);
        if (cell[side] != fh_grid_cell_near(across, extent.high[across->mesh_axis] + blur)) {
            return false;
        }
    }
    fh_quad *quad = fh_shortlist_room(list);
    if (fh_grid_quad(&mesh->as.grid, cell[0], cell[1], quad) && fh_quad_meets(quad, &extent)) {
        fh_shortlist_halves(list, &(fh_quad_packet){quad, quad, FH_BOTH_TRIANGLES},
                            FH_BOTH_TRIANGLES);
    }
    return true;
}

#endif
