/* The queries of a hull collider, for the switches in collider.c.
 *
 * A capsule is measured in hull space. Like box space, that has the collider's position, rotation
 * and mirror but the world's unit, so the hull is scaled and the capsule stays round. A ray goes
 * into the mesh's local space, as for any mesh. */
#include "world/collider_hull.h"

FH_INLINE fh_dvec point_to_hull_space(const fh_transform *transform, fh_dvec point) {
    return fh_direction_to_local(transform, fh_sub(point, transform->position));
}

FH_INLINE fh_dvec point_from_hull_space(const fh_transform *transform, fh_dvec point) {
    return fh_add(transform->position, fh_direction_to_world(transform, point));
}

fh_closest fh_hull_collider_distance(const fh_collider_data *collider, const fh_dvec *a,
                                     const fh_dvec *b) {
    const fh_transform *transform = &collider->transform;
    const fh_scaled_hull hull = fh_collider_hull(collider);
    const fh_dvec ends[2] = {point_to_hull_space(transform, *a),
                             point_to_hull_space(transform, *b)};
    const fh_closest closest = fh_hull_distance(&hull, &ends[0], &ends[1]);
    return (fh_closest){point_from_hull_space(transform, closest.point),
                        fh_direction_to_world(transform, closest.normal), closest.distance};
}

fh_dvec fh_hull_collider_top_face(const fh_collider_data *collider, fh_dvec normal, fh_dvec up) {
    const fh_transform *transform = &collider->transform;
    const fh_scaled_hull hull = fh_collider_hull(collider);
    return fh_direction_to_world(transform,
                                 fh_hull_top_face(&hull, fh_direction_to_local(transform, normal),
                                                  fh_direction_to_local(transform, up)));
}

bool fh_cast_ray_at_hull_collider(const fh_collider_data *collider, const fh_ray *ray,
                                  fh_dhit *hit) {
    const fh_transform *transform = &collider->transform;
    fh_ray local;
    const double scale = fh_ray_to_local(transform, ray, &local);
    local.crack_width = collider->local_crack_width;
    if (!fh_hull_cast_ray(collider->shape.mesh, &local, hit)) {
        return false;
    }
    const bool inside = hit->started_inside;
    hit->point = inside ? ray->origin : fh_point_to_world(transform, hit->point);
    hit->normal = hit->face_normal = inside ? fh_scale(ray->direction, -1.0 / ray->length)
                                            : fh_normal_to_world(transform, hit->normal);
    hit->distance *= scale;
    hit->material = collider->material;
    return true;
}

bool fh_sweep_at_hull_collider(const fh_collider_data *collider, const fh_sweep *sweep,
                               fh_dhit *hit) {
    const fh_transform *transform = &collider->transform;
    const fh_scaled_hull hull = fh_collider_hull(collider);
    fh_sweep local = *sweep;
    local.capsule.a = point_to_hull_space(transform, sweep->capsule.a);
    local.capsule.b = point_to_hull_space(transform, sweep->capsule.b);
    local.direction = fh_direction_to_local(transform, sweep->direction);
    if (!FH_DISPATCH(fh_hull_cast_capsule)(&hull, &local, hit)) {
        return false;
    }
    hit->point = point_from_hull_space(transform, hit->point);
    hit->normal = fh_direction_to_world(transform, hit->normal);
    hit->face_normal = fh_direction_to_world(transform, hit->face_normal);
    hit->material = collider->material;
    return true;
}
