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

/* The box, along the local axes, around a shape that is in world space. */
static fh_moving_box moving_box_around(const fh_transform *transform, const fh_swept_shape *shape) {
    const double margin = shape->radius + SWEPT_SHAPE_ERROR * (fh_magnitude(shape->center) +
                                                               fh_magnitude(transform->position));
    fh_dvec half_size = {margin, margin, margin};
    for (uint32_t i = 0; i < 3; i++) {
        half_size =
            fh_add(half_size, fh_abs3(fh_direction_to_local(transform, shape->half_edges[i])));
    }
    const fh_dvec direction =
        fh_unstretch(transform, fh_direction_to_local(transform, shape->direction));
    const double per_length = 1.0 / fh_length(direction);
    return (fh_moving_box){fh_point_to_local(transform, shape->center),
                           fh_unstretch(transform, fh_scale(half_size, 1.0 / transform->scale)),
                           fh_scale(direction, per_length), shape->max_distance,
                           transform->scale * per_length};
}

bool fh_collider_visit_faces_along(const fh_collider_data *collider, const fh_swept_shape *shape,
                                   fh_face_visitor *visit, void *context) {
    const fh_moving_box box = moving_box_around(&collider->transform, shape);
    world_face_search search = {collider, visit, context};
    return FH_DISPATCH(fh_mesh_visit_faces_along)(collider->shape.mesh, &box, visit_face_in_world,
                                                  &search);
}

static fh_swept_shape swept_shape_of_capsule(const fh_dcapsule *capsule, fh_dvec direction,
                                             const double *max_distance) {
    const fh_dvec half_axis = fh_scale(fh_sub(capsule->b, capsule->a), 0.5);
    return (fh_swept_shape){.center = fh_add(capsule->a, half_axis),
                            .half_edges = {half_axis},
                            .radius = capsule->radius,
                            .direction = direction,
                            .max_distance = max_distance};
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
    fh_swept_shape shape = swept_shape_of_capsule(&sweep->capsule, sweep->direction, &query.limit);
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
    const fh_bounds bounds = fh_capsule_bounds(capsule);
    stretched_overlap query = {capsule, visit, context};
    return fh_collider_visit_faces(collider, &bounds, overlap_world_face, &query);
}
