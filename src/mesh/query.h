/* A mesh's queries in its own frame and in double precision, for the layers that place meshes.
 * No mesh here is NULL, input is finite, and a miss leaves the result untouched. */
#ifndef FH_MESH_QUERY_H
#define FH_MESH_QUERY_H

#include "geometry/ray.h"
#include "geometry/sweep.h"

#include <foothold/mesh.h>

fh_up fh_mesh_up(const fh_mesh *mesh);
bool fh_mesh_has_materials(const fh_mesh *mesh);

/* A vertical line through a mesh that is placed upright. A surface at the mesh's own height h is at
 * fh_narrow(offset + scale * h), and counts if that is at most top. */
typedef struct fh_plumb {
    double x, z;          /* in the mesh's frame; x and y with Z up */
    double scale, offset; /* scale is positive */
    float top;
} fh_plumb;

typedef struct fh_floor {
    float normal[4]; /* unit and upward, in the mesh's frame; the fourth float is spare */
    float u, v;
    float height; /* placed and rounded */
    uint32_t triangle;
    uint16_t material;
} fh_floor;

/* The highest surface that counts. */
bool fh_mesh_floor(const fh_mesh *mesh, const fh_plumb *plumb, fh_floor *floor);

/* hit may be NULL. */
bool fh_mesh_cast_ray(const fh_mesh *mesh, const fh_ray *ray, fh_dhit *hit);

/* One pass, for the cast of an fh_sweep_scene. */
bool fh_mesh_cast_capsule(const fh_mesh *mesh, const fh_sweep *sweep, fh_dhit *hit);

/* A triangle of a mesh. It has an area, and its corners are in the caller's order. */
typedef struct fh_face {
    fh_dtriangle corners;
    uint32_t triangle;
    uint16_t material;
} fh_face;

/* A visitor returns false to stop, and then so does the visit. The order is fixed for a mesh. */
typedef bool fh_face_visitor(void *context, const fh_face *face);
typedef bool fh_touch_visitor(void *context, const fh_face *face, const fh_gap *gap);

/* Each triangle whose own bounds touch the box. */
bool fh_mesh_visit_faces(const fh_mesh *mesh, const fh_box *box, fh_face_visitor *visit,
                         void *context);

/* Each triangle that the capsule touches. */
bool fh_mesh_visit_touched(const fh_mesh *mesh, const fh_dcapsule *capsule, fh_touch_visitor *visit,
                           void *context);

#endif
