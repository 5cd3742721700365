/* Where a pair falls on a piece of the plan, as seen from above. */
#ifndef FH_MESH_SOUP_OUTLINE_H
#define FH_MESH_SOUP_OUTLINE_H

#include "mesh/mesh.h"

/* Maps a rectangle of the ground to 0..1 or, once divided, to 0..columns and 0..rows. */
typedef struct fh_window {
    double origin[2], per_length[2], offset[2]; /* (coordinate - origin) * per_length - offset */
    double blur; /* how far a query's fixed-point place may be from the true one */
} fh_window;

/* A pair's corners through a window. */
typedef struct fh_outline {
    double x[4], z[4];
} fh_outline;

typedef struct fh_interval {
    double min, max;
} fh_interval;

FH_INLINE fh_outline fh_outline_of(const fh_mesh *mesh, const fh_window *window,
                                   const fh_quad *quad) {
    fh_outline outline;
    for (uint32_t corner = 0; corner < 4; corner++) {
        const double x = (double)quad->corners[0][corner] - window->origin[0];
        const double z = (double)quad->corners[mesh->side_axis][corner] - window->origin[1];
        outline.x[corner] = x * window->per_length[0] - window->offset[0];
        outline.z[corner] = z * window->per_length[1] - window->offset[1];
    }
    return outline;
}

/* Twice the signed area of the triangle from corner 0 to two others. */
FH_INLINE double fh_outline_area(const fh_outline *o, uint32_t b, uint32_t c) {
    return (o->x[b] - o->x[0]) * (o->z[c] - o->z[0]) - (o->z[b] - o->z[0]) * (o->x[c] - o->x[0]);
}

FH_INLINE fh_interval fh_interval_of(const double v[4]) {
    return (fh_interval){fh_min(fh_min(v[0], v[1]), fh_min(v[2], v[3])),
                         fh_max(fh_max(v[0], v[1]), fh_max(v[2], v[3]))};
}

/* Which of count unit steps holds the value, or the nearest one. */
FH_INLINE uint32_t fh_step_at(double value, uint32_t count) {
    return (uint32_t)(int32_t)fh_clamp(value, 0.0, (double)(int32_t)(count - 1));
}

#endif
