/* The public tests of an upright cylinder. It is a disc times an interval, so each test splits into
 * one seen from above and one along the axis. They work with Y up. */
#include "geometry/convex.h"

#include <foothold/geometry.h>

static bool is_usable(fh_cylinder cylinder) {
    return fh_capsule_is_usable((fh_capsule){cylinder.base, cylinder.base, cylinder.radius}) &&
           cylinder.height >= 0.0f && cylinder.height <= FLT_MAX &&
           (cylinder.up == FH_UP_Y || cylinder.up == FH_UP_Z);
}

/* Turns Z up into Y up, and back. */
static fh_dvec swapped_for(fh_up up, fh_dvec v) {
    return up == FH_UP_Z ? (fh_dvec){v.x, v.z, v.y} : v;
}

static bool report(fh_closest gap, double radius, fh_up up, fh_contact *contact) {
    gap.point = swapped_for(up, gap.point);
    gap.normal = swapped_for(up, gap.normal);
    return fh_report_contact(&gap, radius, contact);
}

/* The gap from a box's sides to a point, seen from above. */
static fh_closest gap_from_above(fh_dbox box, fh_dvec point) {
    box.min.y = -DBL_MAX;
    box.max.y = DBL_MAX;
    return fh_box_distance(&box, &point, &point);
}

bool fh_cylinder_aabb(fh_cylinder cylinder, fh_aabb box, fh_contact *contact) {
    if (!is_usable(cylinder) || !fh_aabb_is_usable(box)) {
        return false;
    }
    const fh_up up = cylinder.up;
    const fh_dbox given = fh_widen_aabb(box);
    const fh_dbox solid = {swapped_for(up, given.min), swapped_for(up, given.max)};
    const fh_dvec base = swapped_for(up, fh_widen(cylinder.base));
    const double top = base.y + (double)cylinder.height;
    const double to_rise = solid.max.y - base.y;
    const double to_sink = top - solid.min.y;
    const double vertical_depth = fh_min(to_rise, to_sink);
    fh_closest side = gap_from_above(solid, base);
    if (vertical_depth < 0.0 || !fh_is_touching(&side, cylinder.radius)) {
        return false;
    }
    if ((double)cylinder.radius - side.distance < vertical_depth) {
        side.point.y = 0.5 * (fh_max(base.y, solid.min.y) + fh_min(top, solid.max.y));
        return report(side, cylinder.radius, up, contact);
    }
    const bool rises = to_rise <= to_sink;
    fh_closest cap = {
        fh_clamp_to_box(base, &solid), {0.0, rises ? 1.0 : -1.0, 0.0}, -vertical_depth};
    cap.point.y = rises ? solid.max.y : solid.min.y;
    return report(cap, 0.0, up, contact);
}

/* In the plane through the axis and the sphere's centre, the cylinder is a rectangle. */
bool fh_sphere_cylinder(fh_sphere sphere, fh_cylinder cylinder, fh_contact *contact) {
    if (!fh_capsule_is_usable(fh_sphere_as_capsule(sphere)) || !is_usable(cylinder)) {
        return false;
    }
    const fh_dvec base = swapped_for(cylinder.up, fh_widen(cylinder.base));
    const fh_dvec offset = fh_sub(swapped_for(cylinder.up, fh_widen(sphere.center)), base);
    const fh_dvec level = {offset.x, 0.0, offset.z};
    const fh_dvec outward = fh_unit_or(level, (fh_dvec){1.0, 0.0, 0.0});
    const fh_dvec center = {fh_length(level), offset.y, 0.0};
    const fh_dbox section = {{-cylinder.radius, 0.0, -DBL_MAX},
                             {cylinder.radius, cylinder.height, DBL_MAX}};
    const fh_closest flat = fh_box_distance(&section, &center, &center);
    const fh_dvec point = {outward.x * flat.point.x, flat.point.y, outward.z * flat.point.x};
    const fh_dvec normal = {outward.x * flat.normal.x, flat.normal.y, outward.z * flat.normal.x};
    return report((fh_closest){fh_add(base, point), normal, flat.distance}, sphere.radius,
                  cylinder.up, contact);
}
