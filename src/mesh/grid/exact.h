/* A point on a grid in double precision, for those that are on or near an edge. */
#ifndef FH_MESH_GRID_EXACT_H
#define FH_MESH_GRID_EXACT_H

#include "mesh/grid/locator.h"
#include "mesh/mesh_ground.h"

/* A triangle's side along one axis, and how far along it a point is. */
typedef struct fh_grid_leg {
    uint32_t corner, end; /* the line of the right angle, and the other line */
    double run;           /* from the one to the other */
    double weight, rest;  /* the parts of that before and after the point; exact on a line */
} fh_grid_leg;

typedef struct fh_grid_point {
    fh_grid_spot spot;
    fh_grid_leg legs[2];
} fh_grid_point;

/* All the triangles that hold a line meet on it, and this finds the lowest. False if none does. */
bool fh_grid_find_exactly(const fh_grid *grid, const fh_vertical_ray *plumb, fh_grid_point *point);

/* The floor there, if it counts. */
bool fh_grid_exact_floor(const fh_mesh *mesh, const fh_vertical_ray *plumb,
                         const fh_grid_point *point, fh_ground_hit *floor);

#endif
