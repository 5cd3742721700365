/* A mesh as a scene for fh_find_crack, and its rays and heights on cracks. */
#include "mesh/mesh_crack.h"

void fh_mesh_visit_faces_by_line(const fh_mesh *mesh, const fh_ray *line, double start,
                                 double width, fh_face_visitor *visit, void *context) {
    /* Start no further back than the mesh reaches, since culling is only as precise as that. */
    const fh_dvec direction = fh_scale(line->direction, 1.0 / line->length);
    const double first = fh_max(start, -2.0 * fh_greatest_extent(&mesh->bounds, line->origin));
    const double length = fh_clamp(line->max_distance - first, 0.0, FLT_MAX);
    const fh_moving_box box = {fh_advance(line->origin, direction, first),
                               {width, width, width},
                               direction,
                               &length,
                               1.0,
                               NULL};
    FH_DISPATCH(fh_mesh_visit_faces_along)(mesh, &box, visit, context);
}

typedef struct mesh_crack_scene {
    const fh_mesh *mesh;
    const fh_crack_query *query;
    fh_crack_search *search;
} mesh_crack_scene;

static bool offer_face_beside_crack(void *context, const fh_face *face) {
    const mesh_crack_scene *scene = context;
    const fh_crack_side side = {face->corners, NULL, face->triangle, face->material, 0};
    fh_offer_crack_side(scene->search, &side,
                        fh_line_crosses_triangle(&scene->query->line, &face->corners), 0.0);
    return true;
}

static void offer_faces_of_mesh(const void *context, fh_crack_search *search, double width) {
    mesh_crack_scene scene = *(const mesh_crack_scene *)context;
    scene.search = search;
    fh_mesh_visit_faces_by_line(scene.mesh, &scene.query->line, scene.query->start,
                                fh_max(width, scene.mesh->crack_width), offer_face_beside_crack,
                                &scene);
}

bool fh_find_crack_in_mesh(const fh_mesh *mesh, const fh_ray *line, double start, fh_crack *crack) {
    fh_crack_query query = {*line, start, offer_faces_of_mesh, NULL, NULL};
    const mesh_crack_scene scene = {mesh, &query, NULL};
    query.scene = &scene;
    return !fh_mesh_is_grid(mesh) && fh_find_crack(&query, crack);
}

/* ---- Rays ---- */

bool fh_mesh_cast_ray_at_cracks(const fh_mesh *mesh, const fh_ray *ray, bool has_hit,
                                fh_dhit *hit) {
    fh_ray line = *ray;
    line.max_distance = has_hit && hit != NULL ? hit->distance : ray->max_distance;
    fh_crack crack;
    const bool found = fh_find_crack_in_mesh(mesh, &line, 0.0, &crack);
    if (found && hit != NULL) {
        fh_describe_crack(ray, &crack, hit);
    }
    return found;
}

/* ---- Heights ---- */

static fh_ray whole_line_of(const fh_mesh *mesh, const fh_vertical_ray *ray) {
    const fh_dvec point = fh_swap_up(mesh, (fh_dvec){ray->x, 0.0, ray->z});
    return fh_line_down_through(point, mesh->up_axis, FLT_MAX, -FLT_MAX);
}

bool fh_is_near_miss_of_ground(const fh_mesh *mesh, const fh_vertical_ray *ray, const fh_face *face,
                               fh_near_miss *miss) {
    /* Every wall near the ray comes here, and none is ground. */
    if (fh_swap_up(mesh, fh_area_normal(&face->corners)).y == 0.0) {
        return false;
    }
    const fh_ray line = whole_line_of(mesh, ray);
    return !fh_line_crosses_triangle(&line, &face->corners) &&
           fh_is_near_miss(&line, &face->corners, miss);
}

bool fh_ground_of_crack(const fh_mesh *mesh, const fh_vertical_ray *ray, double *below,
                        fh_ground_hit *hit) {
    fh_ray line = whole_line_of(mesh, ray);
    fh_crack crack;
    float height = 0.0f;

    /* The search starts at the very top, so that what it finds does not depend on the ray's. */
    do {
        line.min_distance = -*below;
        if (!fh_find_crack_in_mesh(mesh, &line, -(double)FLT_MAX, &crack)) {
            return false;
        }
        *below = -fh_distance_past_crack(&crack);
        height = fh_near_miss_height(ray, &crack.miss);
    } while (!(height <= ray->top));

    const fh_dvec normal = fh_upward_normal(mesh, fh_area_normal(&crack.side.corners));
    fh_set_ground_hit(hit, fh_normal_lanes(normal), fh_narrow_fraction(crack.miss.nearest.u),
                      fh_narrow_fraction(crack.miss.nearest.v), height, crack.side.triangle,
                      crack.side.material);
    return true;
}
