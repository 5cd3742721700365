/* The triangles of a mesh collider in world space, and the sweeps and overlaps that need them
 * there.
 *
 * In the local space of a stretched mesh a capsule is not round, but the box around it is still a
 * box. So that box searches the mesh's own index, and each triangle that it finds is taken into
 * world space and measured there. */
#include "world/collider.h"

/* Far more than the error of transforming a point, as a fraction of the largest number involved. */
#define SWEPT_SHAPE_ERROR 0x1p-44

/* ---- Into world space ---- */

typedef struct world_face_search {
    const fh_collider_data *collider;
    fh_face_visitor *visit;
    void *context;
} world_face_search;

static bool visit_face_in_world(void *context, const fh_face *local) {
    const world_face_search *search = context;
    const fh_transform *transform = &search->collider->transform;
    const fh_face face = {{fh_point_to_world(transform, local->corners.a),
                           fh_point_to_world(transform, local->corners.b),
                           fh_point_to_world(transform, local->corners.c)},
                          local->triangle,
                          fh_collider_material(search->collider, local->material)};
    return search->visit(search->context, &face);
}

bool fh_collider_visit_faces(const fh_collider_data *collider, const fh_bounds *box,
                             fh_face_visitor *visit, void *context) {
    const fh_bounds own = fh_collider_bounds(collider);
    if (!fh_bounds_overlap(&own, box)) {
        return true;
    }
    /* Only a finite box can be turned. */
    const fh_bounds common = fh_bounds_intersect(own, *box);
    const fh_bounds local = fh_bounds_to_local(&collider->transform, &common);
    world_face_search search = {collider, visit, context};
    return FH_DISPATCH(fh_mesh_visit_faces)(collider->shape.mesh, &local, visit_face_in_world,
                                            &search);
}

FH_INLINE fh_dvec unscale_to_local(const fh_transform *transform, fh_dvec v) {
    return fh_unstretch(transform, fh_scale(v, 1.0 / transform->scale));
}

bool fh_collider_visit_faces_along(const fh_collider_data *collider, const fh_swept_shape *shape,
                                   fh_face_visitor *visit, void *context) {
    /* Take the shape into local space, where its rounding is within a box of these margins. */
    const fh_transform *transform = &collider->transform;
    const double margin = shape->radius + SWEPT_SHAPE_ERROR * (fh_magnitude(shape->center) +
                                                               fh_magnitude(transform->position));
    const fh_dvec margins = unscale_to_local(transform, (fh_dvec){margin, margin, margin});
    const fh_dvec direction =
        fh_unstretch(transform, fh_direction_to_local(transform, shape->direction));
    const double per_length = 1.0 / fh_length(direction);
    fh_swept_shape local = {.center = fh_point_to_local(transform, shape->center),
                            .radius = fh_magnitude(margins),
                            .direction = fh_scale(direction, per_length),
                            .max_distance = shape->max_distance};
    fh_moving_box box = {
        local.center, margins, local.direction, local.max_distance, transform->scale * per_length,
        NULL};
    for (uint32_t i = 0; i < 3; i++) {
        local.half_edges[i] =
            unscale_to_local(transform, fh_direction_to_local(transform, shape->half_edges[i]));
        box.half_size = fh_add(box.half_size, fh_abs3(local.half_edges[i]));
    }

    const fh_mesh *mesh = collider->shape.mesh;
    fh_oblique_slabs slabs;
    box.oblique_slabs = fh_is_oblique_in_mesh(mesh, &local, box.scale, &slabs) ? &slabs : NULL;
    world_face_search search = {collider, visit, context};
    return FH_DISPATCH(fh_mesh_visit_faces_along)(mesh, &box, visit_face_in_world, &search);
}

/* ---- A capsule that is swept ---- */

typedef struct stretched_sweep {
    const fh_sweep *sweep;
    double limit; /* on the distance; it shrinks as hits are found */
    bool found;
    fh_dhit *hit;
    fh_dtriangle corners; /* of the hit's triangle */
} stretched_sweep;

/* A new best hit lowers the limit, but leaves within it whatever may tie. The lower triangle index
 * breaks a tie. */
static bool sweep_at_world_face(void *context, const fh_face *face) {
    stretched_sweep *query = context;
    const fh_sweep *sweep = query->sweep;
    fh_distance_function *const distance_to = FH_DISPATCH(fh_triangle_distance);
    const fh_closest start = distance_to(&face->corners, &sweep->capsule.a, &sweep->capsule.b);
    fh_dhit hit;
    if (!fh_sweep_from_closest(sweep, distance_to, &face->corners, &start, query->limit, &hit)) {
        return true;
    }
    const int32_t order = query->found ? fh_compare_hits(&hit, query->hit, sweep->scale) : -1;
    if (order < 0 || (order == 0 && face->triangle < query->hit->triangle)) {
        hit.triangle = face->triangle;
        hit.material = face->material;
        *query->hit = hit;
        query->corners = face->corners;
        query->found = true;
        query->limit = fh_min(fh_tie_limit(hit.distance), query->limit);
    }
    return !sweep->any;
}

bool fh_sweep_at_stretched_mesh(const fh_collider_data *collider, const fh_sweep *sweep,
                                fh_dhit *hit) {
    stretched_sweep query = {.sweep = sweep, .limit = sweep->max_distance, .hit = hit};
    fh_swept_shape shape = fh_swept_capsule(&sweep->capsule, sweep->direction, &query.limit);
    shape.radius += sweep->slop;
    fh_collider_visit_faces_along(collider, &shape, sweep_at_world_face, &query);
    if (query.found) {
        fh_describe_face(&query.corners, hit);
    }
    return query.found;
}

/* ---- A capsule at rest ---- */

typedef struct stretched_overlap {
    const fh_dcapsule *capsule;
    fh_touch_visitor *visit;
    void *context;
} stretched_overlap;

static bool overlap_world_face(void *context, const fh_face *face) {
    const stretched_overlap *query = context;
    const fh_dcapsule *capsule = query->capsule;
    const fh_closest closest =
        FH_DISPATCH(fh_triangle_distance)(&face->corners, &capsule->a, &capsule->b);
    return !fh_is_touching(&closest, capsule->radius) ||
           query->visit(query->context, face, &closest);
}

bool fh_visit_touched_of_stretched_mesh(const fh_collider_data *collider,
                                        const fh_dcapsule *capsule, fh_touch_visitor *visit,
                                        void *context) {
    stretched_overlap query = {capsule, visit, context};
    if (fh_capsule_is_slender(capsule)) {
        fh_swept_shape shape = fh_resting_capsule(capsule);
        shape.radius = fh_touching_distance(capsule->radius);
        return fh_collider_visit_faces_along(collider, &shape, overlap_world_face, &query);
    }
    const fh_bounds bounds = fh_capsule_bounds(capsule);
    return fh_collider_visit_faces(collider, &bounds, overlap_world_face, &query);
}
