/* A world as a scene for fh_find_crack. Near misses are measured in world space, where those of
 * different colliders can be compared. Whether a triangle is crossed is decided in its local space,
 * as the ordinary query decided it. A box takes part as twelve triangles. */
#include "world/world_crack.h"

#include "mesh/mesh_crack.h"

typedef struct world_crack_scene {
    const fh_world *world;
    const fh_filter *filter;
    const fh_crack_query *query;

    /* For one pass, and then for one collider. */
    fh_crack_search *search;
    double width;
    const fh_collider_data *collider;
    fh_ray local;
} world_crack_scene;

/* front has the face's corners, wound to face its front. */
static void offer_local_face(const world_crack_scene *scene, const fh_face *face,
                             const fh_dtriangle *front, uint16_t part) {
    const fh_collider_data *collider = scene->collider;
    if ((scene->local.front_only || fh_collider_is_convex(collider)) &&
        !(fh_dot(fh_area_normal(front), scene->local.direction) < 0.0)) {
        return;
    }
    const fh_transform *transform = &collider->transform;
    const fh_crack_side side = {{fh_point_to_world(transform, face->corners.a),
                                 fh_point_to_world(transform, face->corners.b),
                                 fh_point_to_world(transform, face->corners.c)},
                                collider,
                                face->triangle,
                                face->material,
                                part};
    fh_offer_crack_side(scene->search, &side,
                        fh_line_crosses_triangle(&scene->local, &face->corners),
                        FH_CRACK_OF_COORDINATE * fh_magnitude(transform->position));
}

static bool offer_face_of_collider(void *context, const fh_face *face) {
    const world_crack_scene *scene = context;
    const fh_dtriangle front = fh_front_of_face(scene->collider->shape.mesh, face);
    const fh_face named = {face->corners, face->triangle,
                           fh_collider_material(scene->collider, face->material)};
    offer_local_face(scene, &named, &front, 0);
    return true;
}

/* The bits of a corner's number say whether it is at the maximum of x, y and z. */
static fh_dvec numbered_box_corner(const fh_aabb *box, uint32_t corner) {
    return (fh_dvec){corner & 1u ? box->max.x : box->min.x, corner & 2u ? box->max.y : box->min.y,
                     corner & 4u ? box->max.z : box->min.z};
}

static void offer_faces_of_box(const world_crack_scene *scene) {
    static const uint8_t faces[6][4] = {{0, 4, 6, 2}, {1, 3, 7, 5}, {0, 1, 5, 4},
                                        {2, 6, 7, 3}, {0, 2, 3, 1}, {4, 5, 7, 6}};
    const fh_aabb *box = &scene->collider->shape.box;
    for (uint32_t i = 0; i < 12; i++) {
        const uint8_t *corners = faces[i / 2];
        const fh_face face = {{numbered_box_corner(box, corners[0]),
                               numbered_box_corner(box, corners[1 + i % 2]),
                               numbered_box_corner(box, corners[2 + i % 2])},
                              FH_NO_TRIANGLE,
                              scene->collider->material};
        offer_local_face(scene, &face, &face.corners, (uint16_t)i);
    }
}

static bool offer_faces_of_proxy(void *context, uint32_t proxy) {
    world_crack_scene *scene = context;
    const fh_collider_data *collider = fh_collider_in_slot(scene->world, proxy);
    if (!fh_filter_sees(scene->filter, collider) || fh_collider_is_capsule(collider)) {
        return true;
    }
    scene->collider = collider;

    /* A ground query's line has no start. It is measured from where the ordinary query started, so
     * that both agree on what it crosses. */
    fh_ray line = scene->query->line;
    if (scene->query->start < 0.0 && fh_collider_has_mesh(collider)) {
        const uint32_t up = fh_up_axis(scene->world->up);
        const double top = fh_collider_bounds(collider).max[up];
        line.origin = fh_advance(line.origin, line.direction, -top);
        line.max_distance += top;
    }
    const double scale = fh_ray_to_local(&collider->transform, &line, &scene->local);
    if (fh_collider_has_mesh(collider)) {
        const double width =
            fh_max(scene->width, collider->crack_width) / fh_least_scale(&collider->transform);
        fh_mesh_visit_faces_by_line(collider->shape.mesh, &scene->local,
                                    scene->query->start / scale, width, offer_face_of_collider,
                                    scene);
    } else {
        offer_faces_of_box(scene);
    }
    return true;
}

static void offer_faces_of_world(const void *context, fh_crack_search *search, double width) {
    world_crack_scene scene = *(const world_crack_scene *)context;
    scene.search = search;
    scene.width = width;
    const fh_ray *line = &scene.query->line;
    const fh_dvec direction = fh_scale(line->direction, 1.0 / line->length);
    const double first = fh_max(scene.query->start, -(double)FH_BROAD_PHASE_LIMIT);
    const double length = fh_clamp(line->max_distance - first, 0.0, FLT_MAX);
    const fh_dvec start = fh_advance(line->origin, direction, first);
    const fh_rtree_sweep sweep = {{start, start, width}, direction, &length};
    for (uint32_t i = 0; i < FH_TREE_COUNT; i++) {
        const fh_rtree *tree = &scene.world->broad_phase.trees[i];
        if (!fh_rtree_is_empty(tree)) {
            FH_DISPATCH(fh_rtree_cast)(tree, &sweep, offer_faces_of_proxy, &scene);
        }
    }
}

static bool crack_owner_precedes(const void *a, const void *b) {
    return fh_collider_precedes(a, b);
}

bool fh_find_crack_in_world(const fh_world *world, const fh_filter *filter, const fh_ray *line,
                            double start, fh_crack *crack) {
    fh_crack_query query = {*line, start, offer_faces_of_world, NULL, crack_owner_precedes};
    const world_crack_scene scene = {.world = world, .filter = filter, .query = &query};
    query.scene = &scene;
    return fh_find_crack(&query, crack);
}
