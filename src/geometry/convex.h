/* Solid boxes and capsules in double precision: their gaps to a segment, and lines through them. */
#ifndef FH_GEOMETRY_CONVEX_H
#define FH_GEOMETRY_CONVEX_H

#include "geometry/shapes.h"
#include "geometry/triangle.h"

/* The fh_gap_functions of an fh_dbox and of an fh_dcapsule. They are exact at any depth. */
fh_closest fh_box_distance(const void *shape, const fh_dvec *a, const fh_dvec *b);
fh_closest fh_capsule_distance(const void *shape, const fh_dvec *a, const fh_dvec *b);

/* The part of the line origin + t * direction that lies in a solid. */
typedef struct fh_ray_interval {
    double enter, exit;    /* values of t, of either sign */
    fh_dvec point, normal; /* where the line enters; the normal is unit and outward */
} fh_ray_interval;

/* False if the line passes by, and span is then unspecified. direction is not zero. */
bool fh_box_interval(const fh_dbox *box, fh_dvec origin, fh_dvec direction, fh_ray_interval *span);
bool fh_capsule_interval(const fh_dcapsule *capsule, fh_dvec origin, fh_dvec direction,
                         fh_ray_interval *span);

/* The hit of a ray whose line has this span. A miss leaves it untouched. */
bool fh_interval_hit(const fh_ray *ray, const fh_ray_interval *span, fh_dhit *hit);

/* Moving a capsule in a straight line until it touches something. */

/* To sweep in a placed shape's own frame, transform every length here, slop included. */
typedef struct fh_sweep {
    fh_dcapsule capsule;
    fh_dvec direction; /* unit */
    double max_distance;
    double slop;  /* a gap or an overlap this small is the rounding of the caller's floats */
    double scale; /* to the caller's unit, in which hits tie if they round alike */
    bool sliding; /* it starts touching something, so a graze no deeper than slop is a seam */
    bool any;     /* any hit will do, not only the first */
} fh_sweep;

/* The slop: a few ulps of the coordinates, for the rounding of a position; and a part of the
 * radius, for that of the long sweep that may have ended there. */
#define FH_SLOP_OF_COORDINATE (4.0 * (double)FLT_EPSILON)
#define FH_SLOP_OF_RADIUS 0x1p-13

/* False for input that misses by convention. */
FH_INLINE bool fh_make_sweep(fh_capsule capsule, fh_vec3 direction, float max_distance,
                             fh_sweep *sweep) {
    const double length = fh_length(fh_widen(direction));
    if (!fh_capsule_is_usable(capsule) || !(length > 0.0 && length <= DBL_MAX) ||
        !(max_distance >= 0.0f)) {
        return false;
    }
    const fh_dcapsule wide = fh_widen_capsule(capsule);
    const double coordinate = fh_max(fh_magnitude(wide.a), fh_magnitude(wide.b));
    sweep->capsule = wide;
    sweep->direction = fh_scale(fh_widen(direction), 1.0 / length);
    sweep->max_distance = fh_rounding_limit(max_distance);
    sweep->slop = FH_SLOP_OF_COORDINATE * coordinate + FH_SLOP_OF_RADIUS * wide.radius;
    sweep->scale = 1.0;
    sweep->sliding = sweep->any = false;
    return true;
}

/* Sweeps against one convex shape. The hit has no triangle, and face_normal equal to normal. A miss
 * leaves it untouched. The distance does not depend on max_distance. */
bool fh_sweep_shape(const fh_sweep *sweep, fh_distance_function *distance_to, const void *shape,
                    fh_dhit *hit);

/* The same, given the gap at the start, and with limit in place of max_distance. */
bool fh_sweep_from_closest(const fh_sweep *sweep, fh_distance_function *distance_to,
                           const void *shape, const fh_closest *gap, double limit, fh_dhit *hit);

/* Many shapes: a mesh or a world. */
typedef struct fh_sweep_scene {
    const void *shapes;
    bool (*cast)(const void *shapes, const fh_sweep *sweep, fh_dhit *hit);
    bool (*touches)(const void *shapes, const fh_dcapsule *capsule);
} fh_sweep_scene;

/* Casts, and casts again as sliding if the capsule starts on a surface and hit what may be a seam
 * in it. */
bool fh_sweep_over_seams(const fh_sweep_scene *scene, const fh_sweep *sweep, fh_dhit *hit);

#endif
