/* The public tests of boxes, spheres and capsules. */
#include "geometry/convex.h"

#include <foothold/geometry.h>

bool fh_ray_aabb(fh_vec3 origin, fh_vec3 direction, float max_distance, fh_aabb box, fh_hit *hit) {
    const fh_dbox wide = fh_widen_aabb(box);
    fh_ray ray;
    fh_ray_interval span;
    fh_dhit found;
    return fh_make_ray(origin, direction, max_distance, &ray) && fh_aabb_is_usable(box) &&
           fh_box_interval(&wide, ray.origin, ray.direction, &span) &&
           fh_interval_hit(&ray, &span, &found) && fh_report_hit(&found, 0, hit);
}

static bool has_nan(fh_vec3 point) {
    return isnan(point.x) || isnan(point.y) || isnan(point.z);
}

fh_aabb fh_aabb_of_points(const void *positions, size_t count, size_t stride) {
    const size_t step = stride == 0 ? sizeof(fh_vec3) : stride;
    const size_t readable = positions == NULL || step < sizeof(fh_vec3) ? 0 : count;
    fh_bounds bounds = fh_bounds_empty();
    for (size_t i = 0; i < readable; i++) {
        const fh_vec3 point = fh_point_at(positions, step, i);
        if (!has_nan(point)) {
            bounds = fh_bounds_merge(bounds, fh_bounds_from_aabb((fh_aabb){point, point}));
        }
    }
    return fh_bounds_to_aabb(bounds);
}

bool fh_point_in_aabb(fh_vec3 point, fh_aabb box) {
    return fh_aabb_is_usable((fh_aabb){box.min, point}) &&
           fh_aabb_is_usable((fh_aabb){point, box.max});
}

static fh_closest gap_to_aabb(fh_vec3 a, fh_vec3 b, fh_aabb box) {
    const fh_dbox wide = fh_widen_aabb(box);
    const fh_dvec ends[2] = {fh_widen(a), fh_widen(b)};
    return fh_box_distance(&wide, &ends[0], &ends[1]);
}

/* Rules out, with one branch, a box that is clearly off the capsule along some axis. */
FH_INLINE bool is_near(const fh_dcapsule *capsule, const fh_aabb *box) {
    const double clearly = 1.0 + 0x1p-20;
    const fh_dvec apart = fh_max3(fh_sub(fh_widen(box->min), fh_max3(capsule->a, capsule->b)),
                                  fh_sub(fh_min3(capsule->a, capsule->b), fh_widen(box->max)));
    return fh_max(fh_max(apart.x, apart.y), apart.z) <= clearly * capsule->radius;
}

FH_INLINE bool may_touch(fh_capsule capsule, fh_aabb box) {
    const fh_dcapsule wide = fh_widen_capsule(capsule);
    return is_near(&wide, &box) && fh_capsule_is_usable(capsule) && fh_aabb_is_usable(box);
}

bool fh_capsule_aabb(fh_capsule capsule, fh_aabb box, fh_contact *contact) {
    if (!may_touch(capsule, box)) {
        return false;
    }
    const fh_closest gap = gap_to_aabb(capsule.a, capsule.b, box);
    return fh_report_contact(&gap, capsule.radius, contact);
}

bool fh_sphere_aabb(fh_sphere sphere, fh_aabb box, fh_contact *contact) {
    return fh_capsule_aabb(fh_sphere_as_capsule(sphere), box, contact);
}

bool fh_two_spheres_aabb(fh_two_spheres body, fh_aabb box, fh_contact *contact) {
    const fh_capsule hull = fh_capsule_around(body);
    if (!may_touch(hull, box)) {
        return false;
    }
    const fh_closest lower = gap_to_aabb(hull.a, hull.a, box);
    const fh_closest upper = gap_to_aabb(hull.b, hull.b, box);
    return fh_report_contact(upper.distance < lower.distance ? &upper : &lower, body.radius,
                             contact);
}

size_t fh_two_spheres_aabbs(fh_two_spheres body, const fh_aabb *boxes, size_t count,
                            uint32_t *touched, size_t capacity) {
    const fh_dcapsule hull = fh_widen_capsule(fh_capsule_around(body));
    size_t found = 0;
    for (size_t i = 0; boxes != NULL && i < count; i++) {
        if (is_near(&hull, &boxes[i]) && fh_two_spheres_aabb(body, boxes[i], NULL)) {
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
    const fh_closest gap = fh_capsule_distance(&wide, &center, &center);
    return fh_report_contact(&gap, a.radius, contact);
}
