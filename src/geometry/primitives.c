/* Every function of the public header foothold/geometry.h: one shape against another, with no mesh
 * or world. Each checks its input, widens it to doubles, asks triangle.h or convex.h, and rounds
 * the answer. Input that is not usable misses. */
#include "geometry/convex.h"
#include "geometry/far_query.h"

#include <foothold/geometry.h>

/* Does a capsule of this radius touch the shape? If so, fills *contact, unless that is NULL. */
FH_INLINE bool report_primitive_contact(const fh_closest *closest, double radius,
                                        fh_contact *contact) {
    const bool touches = fh_is_touching(closest, radius);
    if (touches && contact != NULL) {
        *contact = fh_contact_from(closest, radius);
    }
    return touches;
}

/* ---- Triangles ---- */

FH_INLINE bool triangle_is_usable(fh_triangle triangle) {
    const fh_dtriangle wide = fh_widen_triangle(triangle);
    return fh_is_finite3(triangle.a) && fh_is_finite3(triangle.b) && fh_is_finite3(triangle.c) &&
           fh_has_area(&wide);
}

bool fh_triangle_height(fh_triangle triangle, float x, float z, float *height) {
    const fh_dtriangle wide = fh_widen_triangle(triangle);
    fh_vertical_hit hit;
    if (!triangle_is_usable(triangle) || !fh_is_finite(x) || !fh_is_finite(z) ||
        !fh_vertical_line_hits(&wide, x, z, &hit)) {
        return false;
    }
    if (height != NULL) {
        *height = fh_narrow(hit.height);
    }
    return true;
}

bool fh_point_in_triangle_xz(float x, float z, fh_triangle triangle) {
    return fh_triangle_height(triangle, x, z, NULL);
}

static bool cast_ray_at_lone_triangle(void *triangle, const fh_ray *ray, fh_dhit *hit) {
    fh_triangle_hit found;
    if (!fh_ray_hits_triangle(ray, triangle, &found) || found.distance > ray->max_distance) {
        return false;
    }
    fh_describe_ray_hit(ray, triangle, found, hit);
    return true;
}

bool fh_ray_triangle(fh_vec3 origin, fh_vec3 direction, float max_distance, fh_triangle triangle,
                     fh_hit *hit) {
    fh_dtriangle wide = fh_widen_triangle(triangle);
    fh_ray ray;
    fh_dhit found;
    return fh_make_ray(origin, direction, max_distance, &ray) && triangle_is_usable(triangle) &&
           fh_cast_any_ray(&ray, cast_ray_at_lone_triangle, &wide, &found) &&
           fh_report_hit(&found, 0, hit);
}

bool fh_capsule_triangle(fh_capsule capsule, fh_triangle triangle, fh_contact *contact) {
    if (!fh_capsule_is_usable(capsule) || !triangle_is_usable(triangle)) {
        return false;
    }
    fh_dcapsule body = fh_widen_capsule(capsule);
    const fh_dtriangle wide = fh_widen_triangle(triangle);
    if (FH_UNLIKELY(fh_capsule_is_long(&body)) &&
        !fh_trim_capsule(&body, fh_max(fh_max(fh_magnitude(wide.a), fh_magnitude(wide.b)),
                                       fh_magnitude(wide.c)))) {
        return false;
    }
    const fh_closest closest = FH_DISPATCH(fh_triangle_distance)(&wide, &body.a, &body.b);
    return report_primitive_contact(&closest, body.radius, contact);
}

bool fh_sphere_triangle(fh_sphere sphere, fh_triangle triangle, fh_contact *contact) {
    return fh_capsule_triangle(fh_sphere_as_capsule(sphere), triangle, contact);
}

/* ---- Boxes and spheres ---- */

fh_aabb fh_aabb_of_points(const void *positions, size_t count, size_t stride) {
    const size_t step = stride == 0 ? sizeof(fh_vec3) : stride;
    const size_t readable = positions == NULL || step < sizeof(fh_vec3) ? 0 : count;
    fh_bounds bounds = fh_bounds_empty();
    for (size_t i = 0; i < readable; i++) {
        const fh_vec3 point = fh_point_at(positions, step, i);
        if (!isnan(point.x) && !isnan(point.y) && !isnan(point.z)) {
            bounds = fh_bounds_merge(bounds, fh_bounds_from_aabb((fh_aabb){point, point}));
        }
    }
    return fh_bounds_to_aabb(bounds);
}

/* The point is in the box if it inverts neither the box below it nor the box above it. */
bool fh_point_in_aabb(fh_vec3 point, fh_aabb box) {
    return fh_aabb_is_usable((fh_aabb){box.min, point}) &&
           fh_aabb_is_usable((fh_aabb){point, box.max});
}

static bool cast_ray_at_lone_box(void *box, const fh_ray *ray, fh_dhit *hit) {
    fh_ray_interval interval;
    return fh_box_interval(box, ray->origin, ray->direction, &interval) &&
           fh_interval_hit(ray, &interval, hit);
}

bool fh_ray_aabb(fh_vec3 origin, fh_vec3 direction, float max_distance, fh_aabb box, fh_hit *hit) {
    fh_dbox wide = fh_widen_aabb(box);
    fh_ray ray;
    fh_dhit found;
    return fh_make_ray(origin, direction, max_distance, &ray) && fh_aabb_is_usable(box) &&
           fh_cast_any_ray(&ray, cast_ray_at_lone_box, &wide, &found) &&
           fh_report_hit(&found, 0, hit);
}

static fh_closest aabb_closest_to_segment(fh_vec3 a, fh_vec3 b, fh_aabb box) {
    const fh_dbox wide = fh_widen_aabb(box);
    const fh_dvec ends[2] = {fh_widen(a), fh_widen(b)};
    return fh_box_distance(&wide, &ends[0], &ends[1]);
}

/* Rules out, with one branch, a box that is certainly apart from the capsule along some axis. */
FH_INLINE bool aabb_is_near_capsule(const fh_dcapsule *capsule, const fh_aabb *box) {
    const double safety_factor = 1.0 + 0x1p-20;
    const fh_dvec apart = fh_max3(fh_sub(fh_widen(box->min), fh_max3(capsule->a, capsule->b)),
                                  fh_sub(fh_min3(capsule->a, capsule->b), fh_widen(box->max)));
    return fh_max(fh_max(apart.x, apart.y), apart.z) <= safety_factor * capsule->radius;
}

FH_INLINE bool capsule_may_touch_aabb(fh_capsule capsule, fh_aabb box) {
    const fh_dcapsule wide = fh_widen_capsule(capsule);
    return aabb_is_near_capsule(&wide, &box) && fh_capsule_is_usable(capsule) &&
           fh_aabb_is_usable(box);
}

bool fh_capsule_aabb(fh_capsule capsule, fh_aabb box, fh_contact *contact) {
    if (!capsule_may_touch_aabb(capsule, box)) {
        return false;
    }
    fh_dcapsule body = fh_widen_capsule(capsule);
    const fh_dbox wide = fh_widen_aabb(box);
    if (FH_UNLIKELY(fh_capsule_is_long(&body)) &&
        !fh_trim_capsule(&body, fh_max(fh_magnitude(wide.min), fh_magnitude(wide.max)))) {
        return false;
    }
    const fh_closest closest = fh_box_distance(&wide, &body.a, &body.b);
    return report_primitive_contact(&closest, capsule.radius, contact);
}

bool fh_sphere_aabb(fh_sphere sphere, fh_aabb box, fh_contact *contact) {
    return fh_capsule_aabb(fh_sphere_as_capsule(sphere), box, contact);
}

bool fh_two_spheres_aabb(fh_two_spheres body, fh_aabb box, fh_contact *contact) {
    const fh_capsule around = fh_capsule_around(body);
    if (!capsule_may_touch_aabb(around, box)) {
        return false;
    }
    const fh_closest lower = aabb_closest_to_segment(around.a, around.a, box);
    const fh_closest upper = aabb_closest_to_segment(around.b, around.b, box);
    return report_primitive_contact(upper.distance < lower.distance ? &upper : &lower, body.radius,
                                    contact);
}

size_t fh_two_spheres_aabbs(fh_two_spheres body, const fh_aabb *boxes, size_t count,
                            uint32_t *touched, size_t capacity) {
    const fh_dcapsule around = fh_widen_capsule(fh_capsule_around(body));
    size_t found = 0;
    for (size_t i = 0; boxes != NULL && i < count; i++) {
        if (aabb_is_near_capsule(&around, &boxes[i]) && fh_two_spheres_aabb(body, boxes[i], NULL)) {
            if (touched != NULL && found < capacity) {
                touched[found] = (uint32_t)i;
            }
            found++;
        }
    }
    return found;
}

bool fh_sphere_sphere(fh_sphere a, fh_sphere b, fh_contact *contact) {
    const fh_capsule second = fh_sphere_as_capsule(b);
    if (!fh_capsule_is_usable(fh_sphere_as_capsule(a)) || !fh_capsule_is_usable(second)) {
        return false;
    }
    const fh_dcapsule wide = fh_widen_capsule(second);
    const fh_dvec center = fh_widen(a.center);
    const fh_closest closest = fh_capsule_distance(&wide, &center, &center);
    return report_primitive_contact(&closest, a.radius, contact);
}

/* ---- Upright cylinders ----
 *
 * A cylinder is a disc times an interval, so each test splits into one seen from above and one
 * along the axis. The tests work with Y up. */

static bool cylinder_is_usable(fh_cylinder cylinder) {
    return fh_capsule_is_usable((fh_capsule){cylinder.base, cylinder.base, cylinder.radius}) &&
           cylinder.height >= 0.0f && cylinder.height <= FLT_MAX &&
           (cylinder.up == FH_UP_Y || cylinder.up == FH_UP_Z);
}

/* Turns a vector with the cylinder's up into one with Y up, and back. */
static fh_dvec swap_cylinder_up(fh_up up, fh_dvec v) {
    return up == FH_UP_Z ? (fh_dvec){v.x, v.z, v.y} : v;
}

static bool report_cylinder_contact(fh_closest closest, double radius, fh_up up,
                                    fh_contact *contact) {
    closest.point = swap_cylinder_up(up, closest.point);
    closest.normal = swap_cylinder_up(up, closest.normal);
    return report_primitive_contact(&closest, radius, contact);
}

bool fh_cylinder_aabb(fh_cylinder cylinder, fh_aabb box, fh_contact *contact) {
    if (!cylinder_is_usable(cylinder) || !fh_aabb_is_usable(box)) {
        return false;
    }
    const fh_up up = cylinder.up;
    const fh_dbox given = fh_widen_aabb(box);
    const fh_dbox solid = {swap_cylinder_up(up, given.min), swap_cylinder_up(up, given.max)};
    const fh_dvec base = swap_cylinder_up(up, fh_widen(cylinder.base));

    /* Measure the overlap along the axis, and from above, where the box has no top or bottom. */
    const double top = base.y + (double)cylinder.height;
    const double depth_upward = solid.max.y - base.y;
    const double depth_downward = top - solid.min.y;
    const double vertical_depth = fh_min(depth_upward, depth_downward);
    const fh_dbox endless = {{solid.min.x, -DBL_MAX, solid.min.z},
                             {solid.max.x, DBL_MAX, solid.max.z}};
    fh_closest side = fh_box_distance(&endless, &base, &base);
    if (vertical_depth < 0.0 || !fh_is_touching(&side, cylinder.radius)) {
        return false;
    }

    /* The shallower of the two is the contact: on the cylinder's side, or on one of its caps. */
    if ((double)cylinder.radius - side.distance < vertical_depth) {
        side.point.y = 0.5 * (fh_max(base.y, solid.min.y) + fh_min(top, solid.max.y));
        return report_cylinder_contact(side, cylinder.radius, up, contact);
    }
    const bool upward = depth_upward <= depth_downward;
    fh_closest cap = {
        fh_clamp_to_box(base, &solid), {0.0, upward ? 1.0 : -1.0, 0.0}, -vertical_depth};
    cap.point.y = upward ? solid.max.y : solid.min.y;
    return report_cylinder_contact(cap, 0.0, up, contact);
}

/* In the plane through the axis and the sphere's centre, the cylinder is a rectangle. */
bool fh_sphere_cylinder(fh_sphere sphere, fh_cylinder cylinder, fh_contact *contact) {
    if (!fh_capsule_is_usable(fh_sphere_as_capsule(sphere)) || !cylinder_is_usable(cylinder)) {
        return false;
    }
    const fh_dvec base = swap_cylinder_up(cylinder.up, fh_widen(cylinder.base));
    const fh_dvec offset = fh_sub(swap_cylinder_up(cylinder.up, fh_widen(sphere.center)), base);
    const fh_dvec horizontal = {offset.x, 0.0, offset.z};
    const fh_dvec outward = fh_unit_or(horizontal, (fh_dvec){1.0, 0.0, 0.0});
    const fh_dvec center = {fh_length(horizontal), offset.y, 0.0};
    const fh_dbox section = {{-cylinder.radius, 0.0, -DBL_MAX},
                             {cylinder.radius, cylinder.height, DBL_MAX}};
    const fh_closest flat = fh_box_distance(&section, &center, &center);
    const fh_dvec point = {outward.x * flat.point.x, flat.point.y, outward.z * flat.point.x};
    const fh_dvec normal = {outward.x * flat.normal.x, flat.normal.y, outward.z * flat.normal.x};
    return report_cylinder_contact((fh_closest){fh_add(base, point), normal, flat.distance},
                                   sphere.radius, cylinder.up, contact);
}
