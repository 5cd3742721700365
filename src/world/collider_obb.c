/* An oriented box against one collider. Every kind of shape goes into OBB space (geometry/obb.h).
 */
#include "world/collider.h"
#include "world/collider_hull.h"

static fh_affine_map collider_to_obb_space(const fh_collider_data *collider,
                                           const fh_obb_sweep *sweep) {
    const fh_transform *transform = &collider->transform;
    const fh_dvec scale = fh_scale(fh_widen(transform->stretch), transform->scale);
    return (fh_affine_map){
        fh_point_to_obb_space(sweep, transform->position),
        {fh_scale(fh_direction_to_local(&sweep->frame, transform->axes[0]), scale.x),
         fh_scale(fh_direction_to_local(&sweep->frame, transform->axes[1]), scale.y),
         fh_scale(fh_direction_to_local(&sweep->frame, transform->axes[2]), scale.z)},
        transform->is_mirrored};
}

static bool cast_obb_at_mesh(const fh_collider_data *collider, const fh_obb_sweep *sweep,
                             fh_obb_hit *found) {
    const fh_affine_map map = collider_to_obb_space(collider, sweep);
    if (!FH_DISPATCH(fh_mesh_cast_obb)(collider->shape.mesh, sweep, &map, found)) {
        return false;
    }
    found->hit.material = fh_collider_material(collider, found->hit.material);
    return true;
}

static bool cast_obb_at_hull(const fh_collider_data *collider, const fh_obb_sweep *sweep,
                             fh_obb_hit *found) {
    const fh_affine_map map = collider_to_obb_space(collider, sweep);
    const fh_scaled_hull hull = fh_collider_hull(collider);
    const bool hits = FH_DISPATCH(fh_hull_cast_obb)(&hull, sweep, &map, found);
    found->hit.material = collider->material;
    return hits;
}

static bool cast_obb_at_box(const fh_collider_data *collider, const fh_obb_sweep *sweep,
                            fh_obb_hit *found) {
    const fh_affine_map map = collider_to_obb_space(collider, sweep);
    const fh_dbox box = fh_widen_aabb(collider->shape.box);
    const bool hits = FH_DISPATCH(fh_obb_sweep_box)(sweep, &map, &box, found);
    found->hit.material = collider->material;
    return hits;
}

static bool cast_obb_at_capsule(const fh_collider_data *collider, const fh_obb_sweep *sweep,
                                fh_obb_hit *found) {
    fh_dcapsule capsule = fh_collider_capsule(collider);
    capsule.a = fh_point_to_obb_space(sweep, capsule.a);
    capsule.b = fh_point_to_obb_space(sweep, capsule.b);
    const bool hits = fh_obb_sweep_capsule(sweep, &capsule, found);
    found->hit.material = collider->material;
    return hits;
}

bool fh_collider_cast_obb(const fh_collider_data *collider, const fh_obb_sweep *sweep,
                          fh_obb_hit *found) {
    switch (collider->kind) {
    case FH_COLLIDER_MESH:
        return cast_obb_at_mesh(collider, sweep, found);
    case FH_COLLIDER_HULL:
        return cast_obb_at_hull(collider, sweep, found);
    case FH_COLLIDER_BOX:
        return cast_obb_at_box(collider, sweep, found);
    case FH_COLLIDER_CAPSULE:
        return cast_obb_at_capsule(collider, sweep, found);
    }
    return false;
}
