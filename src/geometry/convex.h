/* What every convex shape answers, and the queries that follow from those answers.
 *
 *                           box               capsule               triangle
 *   distance to a segment   fh_box_distance   fh_capsule_distance   fh_triangle_distance
 *   interval on a line      fh_box_interval   fh_capsule_interval   none: see triangle.h
 *   face at a contact       fh_box_face       the normal itself     fh_describe_face
 *
 * The distance serves overlaps and sweeps, the interval serves rays and heights, and the face gives
 * a hit its face normal. A new convex shape needs these three, and no query of its own. */
#ifndef FH_GEOMETRY_CONVEX_H
#define FH_GEOMETRY_CONVEX_H

#include "geometry/transform.h"
#include "geometry/triangle.h"

/* ---- Distance to a segment ---- */

/* Measures a shape against the segment from *a to *b, whose ends may coincide. */
typedef fh_closest fh_distance_function(const void *shape, const fh_dvec *a, const fh_dvec *b);

/* The shapes are an fh_dbox and an fh_dcapsule. Both answers are exact at any depth. */
fh_closest fh_box_distance(const void *shape, const fh_dvec *a, const fh_dvec *b);
fh_closest fh_capsule_distance(const void *shape, const fh_dvec *a, const fh_dvec *b);

/* ---- Interval on a line ---- */

/* The part of the line origin + t * direction that lies in a solid. */
typedef struct fh_ray_interval {
    double enter, exit;    /* values of t, of either sign */
    fh_dvec point, normal; /* where the line enters; the normal is unit and outward */
} fh_ray_interval;

/* The direction is not zero. If the line passes by, these return false and *interval is
 * unspecified. */
bool fh_box_interval(const fh_dbox *box, fh_dvec origin, fh_dvec direction,
                     fh_ray_interval *interval);
bool fh_capsule_interval(const fh_dcapsule *capsule, fh_dvec origin, fh_dvec direction,
                         fh_ray_interval *interval);

/* Turns the interval of a ray's line into the ray's hit. A miss leaves *hit untouched. */
bool fh_interval_hit(const fh_ray *ray, const fh_ray_interval *interval, fh_dhit *hit);

/* ---- Face at a contact ---- */

/* The outward normal of the face that is most nearly at right angles to a contact's normal, for a
 * box along the transform's axes. Both normals are in world space.
 *
 * The character chooses otherwise: of the faces that meet at the contact, it takes the one that
 * points most nearly up, since it asks whether it can stand there. */
fh_dvec fh_box_face(const fh_transform *transform, fh_dvec normal);

/* ---- Sweeps ---- */

/* Newton's method stops when the clearance is this fraction of the slop. */
#define FH_SWEEP_CONVERGENCE 0x1p-16

/* The clearance that counts as none. It grows with the distance, as the rounding does. */
FH_INLINE double fh_sweep_tolerance(const fh_sweep *sweep, double travelled) {
    return FH_SWEEP_CONVERGENCE * (sweep->slop + FH_SLOP_OF_COORDINATE * travelled);
}

/* Sweeps a capsule against one convex shape. The hit has no triangle, its face normal equals its
 * normal, and its distance does not depend on max_distance. A miss leaves *hit untouched. */
bool fh_sweep_shape(const fh_sweep *sweep, fh_distance_function *distance_to, const void *shape,
                    fh_dhit *hit);

/* The same, for a caller that has measured the shape at the start of the sweep already. limit
 * replaces the sweep's max_distance. */
bool fh_sweep_from_closest(const fh_sweep *sweep, fh_distance_function *distance_to,
                           const void *shape, const fh_closest *start, double limit, fh_dhit *hit);

/* Many shapes that are swept against as one: a mesh or a world. */
typedef struct fh_sweep_scene {
    const void *shapes;
    bool (*cast)(const void *shapes, const fh_sweep *sweep, fh_dhit *hit);
    bool (*touches)(const void *shapes, const fh_dcapsule *capsule);
} fh_sweep_scene;

/* Sweeps against a scene. If the capsule starts on a surface and hits what may be a seam in it,
 * this sweeps again with `sliding` set. */
bool fh_sweep_over_seams(const fh_sweep_scene *scene, const fh_sweep *sweep, fh_dhit *hit);

/* The same as an fh_sweep_function (far_query.h). */
static inline bool fh_sweep_through_scene(void *scene, const fh_sweep *sweep, fh_dhit *hit) {
    return fh_sweep_over_seams(scene, sweep, hit);
}

#endif
