/* Every surface along a ray through a mesh.
 *
 * Edges belong to both their triangles, so a ray through one hits the same surface twice, and a ray
 * through a vertex more often. Such a hit is a repeat if the ray also hits a lower triangle that
 * has the same point on its border. A second, small search of the mesh decides that. It reads no
 * earlier result, so the count is right however few hits the caller has room for. */
#include "geometry/far_query.h"
#include "geometry/hit_list.h"
#include "mesh/mesh_crack.h"

/* Points are the same if they are this near, as a part of a triangle's largest coordinate. */
#define SAME_POINT_ROUNDING (4.0 * (double)FLT_EPSILON)

/* ---- Where a ray meets a triangle's border ---- */

/* Those of a triangle's vertices, and of its edges' nearest points to a ray, that the ray passes
 * within rounding. For nearly every hit there are none. */
typedef struct border_points {
    fh_dvec points[6];
    uint32_t count;
    double rounding;
} border_points;

/* The part of the way along an edge at which it is nearest to the origin. */
static double nearest_part_of_edge(fh_dvec start, fh_dvec edge) {
    return fh_clamp(-fh_dot(start, edge) / fh_max(fh_dot(edge, edge), DBL_MIN), 0.0, 1.0);
}

static bool is_no_longer_than(fh_dvec offset, double length) {
    return fh_dot(offset, offset) <= length * length;
}

/* The ray passes through the hit's point, and a cross product with its direction gives each
 * corner's offset from it, turned by a right angle. */
static void find_border_points(const fh_ray *ray, const fh_dtriangle *triangle, fh_dvec hit_point,
                               border_points *border) {
    const fh_dvec corners[4] = {triangle->a, triangle->b, triangle->c, triangle->a};
    const fh_dvec along = fh_scale(ray->direction, 1.0 / ray->length);
    border->count = 0;
    border->rounding =
        SAME_POINT_ROUNDING * fh_max(fh_max(fh_magnitude(triangle->a), fh_magnitude(triangle->b)),
                                     fh_magnitude(triangle->c));
    for (uint32_t i = 0; i < 3; i++) {
        const fh_dvec edge = fh_sub(corners[i + 1], corners[i]);
        const fh_dvec seen_start = fh_cross(fh_sub(corners[i], hit_point), along);
        const fh_dvec seen_edge = fh_cross(edge, along);
        const double part = nearest_part_of_edge(seen_start, seen_edge);
        if (is_no_longer_than(seen_start, border->rounding)) {
            border->points[border->count++] = corners[i];
        }
        if (is_no_longer_than(fh_advance(seen_start, seen_edge, part), border->rounding)) {
            border->points[border->count++] = fh_advance(corners[i], edge, part);
        }
    }
}

static bool has_a_border_point(const fh_dtriangle *triangle, const border_points *border) {
    const fh_dvec corners[4] = {triangle->a, triangle->b, triangle->c, triangle->a};
    for (uint32_t i = 0; i < 3 * border->count; i++) {
        const fh_dvec start = fh_sub(corners[i % 3], border->points[i / 3]);
        const fh_dvec edge = fh_sub(corners[i % 3 + 1], corners[i % 3]);
        if (is_no_longer_than(fh_advance(start, edge, nearest_part_of_edge(start, edge)),
                              border->rounding)) {
            return true;
        }
    }
    return false;
}

/* ---- Leaving out repeats ---- */

typedef struct surface_search {
    const fh_mesh *mesh;
    const fh_ray *ray;
    fh_hit_visitor *visit;
    void *context;

    border_points border; /* of the hit that is being looked at */
    /* The lowest triangle that the latest small search found. It usually shows the next hit to be a
     * repeat as well, so that a fan of many triangles needs only one search. */
    fh_face lowest;
} surface_search;

static void keep_lowest_at_border(void *context, const fh_face *face, const fh_dhit *hit) {
    surface_search *search = context;
    (void)hit;
    if (face->triangle < search->lowest.triangle &&
        has_a_border_point(&face->corners, &search->border)) {
        search->lowest = *face;
    }
}

static bool hit_is_a_repeat(surface_search *search, const fh_face *face, fh_dvec point) {
    border_points *border = &search->border;
    find_border_points(search->ray, &face->corners, point, border);
    if (border->count == 0) {
        return false;
    }
    if (search->lowest.triangle < face->triangle &&
        has_a_border_point(&search->lowest.corners, border)) {
        return true;
    }
    fh_bounds box = fh_bounds_empty();
    for (uint32_t i = 0; i < border->count; i++) {
        box = fh_bounds_merge(
            box, fh_bounds_around(border->points[i], border->points[i], border->rounding));
    }
    search->lowest = *face;
    FH_DISPATCH(fh_mesh_visit_ray_hits)
    (search->mesh, search->ray, &box, keep_lowest_at_border, search);
    return search->lowest.triangle < face->triangle;
}

static void visit_unless_repeat(void *context, const fh_face *face, const fh_dhit *hit) {
    surface_search *search = context;
    if (!hit_is_a_repeat(search, face, hit->point)) {
        search->visit(search->context, hit);
    }
}

void fh_mesh_visit_surfaces(const fh_mesh *mesh, const fh_ray *ray, fh_hit_visitor *visit,
                            void *context) {
    surface_search search = {.mesh = mesh,
                             .ray = ray,
                             .visit = visit,
                             .context = context,
                             .lowest = {.triangle = FH_NO_TRIANGLE}};
    FH_DISPATCH(fh_mesh_visit_ray_hits)(mesh, ray, NULL, visit_unless_repeat, &search);
}

/* ---- The public query ---- */

static void list_mesh_surface(void *list, const fh_dhit *hit) {
    fh_hit_list_add(list, hit, 0);
}

size_t fh_mesh_raycast_all(const fh_mesh *mesh, fh_vec3 origin, fh_vec3 direction,
                           float max_distance, fh_hit *hits, size_t capacity) {
    fh_ray ray;
    if (mesh == NULL || !fh_make_ray(origin, direction, max_distance, &ray)) {
        return 0;
    }
    if (fh_mesh_is_solid(mesh)) {
        return fh_mesh_raycast(mesh, origin, direction, max_distance, capacity > 0 ? hits : NULL);
    }
    fh_hit_list list = fh_hit_list_in(hits, capacity, (fh_collider_order){NULL, NULL});
    fh_dhit hit;
    if (fh_ray_needs_legs(&ray) && !fh_mesh_cast_far_ray(mesh, &ray, &hit, &list.skipped)) {
        return 0;
    }
    bool has_near_miss = false;
    ray.has_near_miss = &has_near_miss;
    fh_mesh_visit_surfaces(mesh, &ray, list_mesh_surface, &list);
    for (fh_crack crack; has_near_miss && fh_find_crack_in_mesh(mesh, &ray, 0.0, &crack);) {
        fh_describe_crack(&ray, &crack, &hit);
        fh_hit_list_add(&list, &hit, 0);
        ray.min_distance = fh_distance_past_crack(&crack);
    }
    return fh_hit_list_finish(&list);
}
