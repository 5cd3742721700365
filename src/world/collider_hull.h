/* The cases of collider.h's queries for a collider whose mesh is solid. All are in world space. */
#ifndef FH_WORLD_COLLIDER_HULL_H
#define FH_WORLD_COLLIDER_HULL_H

#include "mesh/hull/hull_query.h"
#include "world/collider.h"

/* The shape in hull space, which collider_hull.c defines. */
FH_INLINE fh_scaled_hull fh_collider_hull(const fh_collider_data *collider) {
    FH_ASSERT(collider->kind == FH_COLLIDER_HULL);
    const fh_transform *transform = &collider->transform;
    return (fh_scaled_hull){collider->shape.mesh,
                            fh_scale(fh_widen(transform->stretch), transform->scale)};
}

fh_closest fh_hull_collider_distance(const fh_collider_data *collider, const fh_dvec *a,
                                     const fh_dvec *b);
fh_dvec fh_hull_collider_top_face(const fh_collider_data *collider, fh_dvec normal, fh_dvec up);
bool fh_cast_ray_at_hull_collider(const fh_collider_data *collider, const fh_ray *ray,
                                  fh_dhit *hit);
bool fh_sweep_at_hull_collider(const fh_collider_data *collider, const fh_sweep *sweep,
                               fh_dhit *hit);

#endif
