/* An oriented box (OBB) that moves without turning, against one convex shape.
 *
 * Shapes are brought into OBB space, in which the box starts at the origin and lies along the axes.
 * That space has the world's unit, so a stretched or mirrored shape needs nothing special.
 * Polyhedra are then tested by separating axes (separating_axes.h).
 *
 * An overlap is a sweep of no length that anything touching stops. */
#ifndef FH_GEOMETRY_OBB_H
#define FH_GEOMETRY_OBB_H

#include "geometry/convex.h"
#include "geometry/hit.h"

/* ---- The query ---- */

typedef struct fh_obb_sweep {
    fh_transform frame; /* from OBB space to the world */
    fh_dvec half_size;
    fh_dvec direction; /* unit, in OBB space */
    double max_distance;
    double min_depth; /* above 0 once a hit has started inside: nothing shallower matters */
    double slop;      /* as an fh_sweep's */
    bool sliding;     /* it starts touching something, so it passes over seams */
    bool any;         /* any hit will do, and only whether it is on a seam is filled in */
    bool is_overlap;  /* whatever touches the box is a hit */
} fh_obb_sweep;

/* Each returns false if the input is not usable. */
bool fh_make_obb_sweep(fh_obb box, fh_vec3 direction, float max_distance, fh_obb_sweep *sweep);
bool fh_make_obb_overlap(fh_obb box, fh_obb_sweep *overlap);

/* The slop for the box where it now starts. */
double fh_obb_slop(const fh_obb_sweep *sweep);

/* The overlap of a sweep's box at its start, larger by a margin on every side. */
FH_INLINE fh_obb_sweep fh_grown_obb_overlap(const fh_obb_sweep *sweep, double margin) {
    fh_obb_sweep grown = *sweep;
    grown.half_size = fh_add(sweep->half_size, (fh_dvec){margin, margin, margin});
    grown.max_distance = grown.min_depth = grown.slop = 0.0;
    grown.any = grown.is_overlap = true;
    return grown;
}

/* Half the size of the box's bounds in the world, plus a margin. */
FH_INLINE fh_dvec fh_obb_extent(const fh_obb_sweep *sweep, double margin) {
    const fh_dvec *axes = sweep->frame.axes;
    fh_dvec extent = {margin, margin, margin};
    extent = fh_advance(extent, fh_abs3(axes[0]), sweep->half_size.x);
    extent = fh_advance(extent, fh_abs3(axes[1]), sweep->half_size.y);
    return fh_advance(extent, fh_abs3(axes[2]), sweep->half_size.z);
}

/* The bounds of the box at its start, with the slop. */
fh_bounds fh_obb_bounds(const fh_obb_sweep *sweep);

FH_INLINE fh_dvec fh_point_to_obb_space(const fh_obb_sweep *sweep, fh_dvec point) {
    return fh_direction_to_local(&sweep->frame, fh_sub(point, sweep->frame.position));
}

/* The map from a shape's local space to OBB space. */
typedef struct fh_affine_map {
    fh_dvec origin;
    fh_dvec columns[3]; /* at right angles to each other, and of any length */
    bool mirrors;
} fh_affine_map;

FH_INLINE fh_dvec fh_map_point(const fh_affine_map *map, fh_dvec local) {
    const fh_dvec *columns = map->columns;
    return fh_add(fh_advance(fh_advance(fh_scale(columns[0], local.x), columns[1], local.y),
                             columns[2], local.z),
                  map->origin);
}

FH_INLINE fh_dtriangle fh_map_triangle(const fh_affine_map *map, const fh_dtriangle *local) {
    return (fh_dtriangle){fh_map_point(map, local->a), fh_map_point(map, local->b),
                          fh_map_point(map, local->c)};
}

/* ---- Its answer ---- */

/* All is in OBB space. */
typedef struct fh_obb_hit {
    fh_dhit hit;
    fh_dvec exact_normal; /* of the very first touch, which the hit's may lean from at a seam */
    bool on_seam;         /* the shape stands no more than the slop into the box's way */
    /* A box too thin to tell a seam by may run along faces of a solid. This is the sum of their
     * normals, or zero. Only the rest of the world can say whether they are a floor or a crack. */
    fh_dvec along_faces;
} fh_obb_hit;

/* Lowers the sweep's limits to a hit, but leaves within them whatever may tie with it. */
FH_INLINE void fh_shorten_obb_sweep(fh_obb_sweep *sweep, const fh_dhit *hit) {
    const double tie_margin = fh_tie_limit(hit->depth) - hit->depth;
    sweep->max_distance = fh_min(sweep->max_distance, fh_tie_limit(hit->distance));
    sweep->min_depth = fh_max(hit->depth - tie_margin, 0.0);
}

/* Where the box's centre is as it touches the shape: at the impact, or moved out of the overlap. */
FH_INLINE fh_dvec fh_obb_touching_center(const fh_obb_sweep *sweep, const fh_dhit *hit) {
    return fh_advance(fh_scale(sweep->direction, hit->distance), hit->normal, hit->depth);
}

/* Completes a hit on a triangle with its point, its barycentrics and its face normal. */
void fh_describe_obb_face(const fh_obb_sweep *sweep, const fh_dtriangle *triangle, fh_dhit *hit);

/* A point of a convex polygon of three or four corners that the box touches at the hit. */
fh_dvec fh_obb_contact_point(const fh_obb_sweep *sweep, const fh_dhit *hit, const fh_dvec *corners,
                             uint32_t count);

/* ---- Against one shape. A miss leaves *found unspecified. ---- */

/* The triangle is map's image of one with an area. The hit is left for fh_describe_obb_face. */
FH_DECLARE_KERNEL(bool, fh_obb_sweep_triangle, const fh_obb_sweep *sweep, const fh_affine_map *map,
                  const fh_dtriangle *triangle, fh_obb_hit *found);

/* The box is in map's local space. */
FH_DECLARE_KERNEL(bool, fh_obb_sweep_box, const fh_obb_sweep *sweep, const fh_affine_map *map,
                  const fh_dbox *box, fh_obb_hit *found);

/* The capsule is in OBB space. */
bool fh_obb_sweep_capsule(const fh_obb_sweep *sweep, const fh_dcapsule *capsule, fh_obb_hit *found);

#endif
