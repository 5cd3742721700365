/* What a hull answers as a solid, but for the search that hull_distance_simd.c makes from outside:
 * the way out from inside, the faces at a contact, rays and heights. The soup of its triangles
 * finds those that are near a place or on a line, so that no answer need look at them all. */
#include "mesh/hull/hull_query.h"

#include "mesh/mesh_ground.h"

/* Visits the triangles that may be within a distance of a segment. Their corners are not scaled. */
static void visit_hull_faces_near(const fh_scaled_hull *shape, fh_dvec a, fh_dvec b,
                                  double distance, fh_face_visitor *visit, void *context) {
    const fh_dvec margin = {distance, distance, distance};
    const fh_bounds bounds =
        fh_bounds_around(fh_over_hull_scale(shape, fh_sub(fh_min3(a, b), margin)),
                         fh_over_hull_scale(shape, fh_add(fh_max3(a, b), margin)), 0.0);
    FH_DISPATCH(fh_mesh_visit_faces)(shape->mesh, &bounds, visit, context);
}

static fh_dtriangle scaled_hull_triangle(const fh_scaled_hull *shape, uint32_t triangle) {
    const uint32_t *corners = &shape->mesh->as.hull.corners[3 * (size_t)triangle];
    return (fh_dtriangle){fh_hull_vertex(shape, corners[0]), fh_hull_vertex(shape, corners[1]),
                          fh_hull_vertex(shape, corners[2])};
}

/* ---- Distance ---- */

/* The search for the way out starts this near to the segment, as a part of the hull's size. */
#define FIRST_PENETRATION_REACH 0x1p-7

typedef struct hull_penetration {
    const fh_scaled_hull *shape;
    fh_dvec start, segment;
    fh_closest best;
} hull_penetration;

/* The plane through a corner with this unit normal has all of the hull behind it. A tie goes to the
 * normal that is nearer +Y, as for a box. */
static void try_hull_plane(hull_penetration *search, fh_dvec corner, fh_dvec normal) {
    const double separation = fh_dot(normal, fh_sub(search->start, corner)) +
                              fh_min(fh_dot(normal, search->segment), 0.0);
    fh_closest *best = &search->best;
    if (separation > best->distance ||
        (separation == best->distance && normal.y > best->normal.y)) {
        *best = (fh_closest){corner, normal, separation};
    }
}

/* Tries a triangle's own plane, and for each of its edges that is on the hull's outline as seen
 * along the segment, the plane through that edge and parallel to the segment. */
static bool try_hull_triangle(void *context, const fh_face *face) {
    hull_penetration *search = context;
    const fh_scaled_hull *shape = search->shape;
    const fh_hull *hull = &shape->mesh->as.hull;
    const fh_dvec normal = fh_hull_normal(shape, face->triangle);
    const double rise = fh_dot(normal, search->segment);
    try_hull_plane(search, fh_times_hull_scale(shape, face->corners.a), normal);
    for (uint32_t i = 0; i < 3 && rise > 0.0; i++) {
        const uint32_t edge = 3 * face->triangle + i;
        const fh_dvec other = fh_hull_normal(shape, hull->neighbours[edge]);
        const double other_rise = fh_dot(other, search->segment);
        if (other_rise >= 0.0) {
            continue;
        }
        /* A blend of the two normals has the hull behind it however they were rounded. At a knife's
         * edge they cancel, and the cross product is the surer. */
        const fh_dvec from = fh_hull_vertex(shape, hull->corners[edge]);
        fh_dvec axis = fh_advance(fh_scale(normal, -other_rise), other, rise);
        if (fh_length(axis) < 0x1p-12 * (rise - other_rise)) {
            const fh_dvec to = fh_hull_vertex(shape, hull->corners[fh_next_half_edge(edge)]);
            axis = fh_cross(fh_sub(to, from), search->segment);
        }
        try_hull_plane(search, from, fh_unit_or(axis, normal));
    }
    return true;
}

/* The minimum translation of a segment that penetrates the hull is at right angles to one of the
 * planes that try_hull_triangle tries. It leaves the segment touching that triangle, which is
 * therefore within the depth of it. So the search widens until its reach covers the least depth. */
static FH_NOINLINE fh_closest hull_minimum_translation(const fh_scaled_hull *shape, fh_dvec a,
                                                       fh_dvec b) {
    const double size = fh_magnitude(fh_times_hull_scale(shape, shape->mesh->as.hull.half_size));
    const double rounding = FH_TOUCHING * (fh_hull_magnitude(shape) + fh_magnitude(fh_sub(b, a)));
    hull_penetration search = {shape, a, fh_sub(b, a), {.distance = -DBL_MAX}};
    try_hull_plane(&search, fh_hull_vertex(shape, shape->mesh->as.hull.corners[0]),
                   fh_hull_normal(shape, 0));
    double reach = fh_max(FIRST_PENETRATION_REACH * size, DBL_MIN);
    for (;;) {
        visit_hull_faces_near(shape, a, b, reach + rounding, try_hull_triangle, &search);
        if (-search.best.distance <= reach || reach > 2.0 * size) {
            break;
        }
        reach = fh_min(4.0 * reach, -search.best.distance);
    }

    /* The contact is the hull's closest point once the segment has moved out, or any way further.
     */
    const fh_dvec out = fh_scale(search.best.normal, 0x1p-10 * size + 4.0 * rounding -
                                                         fh_min(search.best.distance, 0.0));
    const fh_dvec ends[2] = {fh_add(a, out), fh_add(b, out)};
    fh_closest outside;
    if (FH_DISPATCH(fh_hull_separation)(shape, &ends[0], &ends[1], &outside)) {
        search.best.point = outside.point;
    }
    return search.best;
}

fh_closest fh_hull_distance(const void *shape, const fh_dvec *a, const fh_dvec *b) {
    fh_closest closest;
    return FH_DISPATCH(fh_hull_separation)(shape, a, b, &closest)
               ? closest
               : hull_minimum_translation(shape, *a, *b);
}

/* ---- The faces at a contact ---- */

typedef struct hull_contact_search {
    const fh_scaled_hull *shape;
    fh_dvec point, normal;
    double rounding;
    uint32_t triangle; /* the best so far, with its distance and its alignment */
    double distance, alignment;
} hull_contact_search;

static bool keep_squarest_hull_face(void *context, const fh_face *face) {
    hull_contact_search *search = context;
    const fh_dtriangle corners = scaled_hull_triangle(search->shape, face->triangle);
    const double alignment = fh_dot(fh_hull_normal(search->shape, face->triangle), search->normal);
    const bool is_squarer = alignment > search->alignment ||
                            (alignment == search->alignment && face->triangle < search->triangle);
    if ((is_squarer || search->distance > search->rounding) && fh_has_area(&corners)) {
        const fh_closest closest =
            FH_DISPATCH(fh_triangle_distance)(&corners, &search->point, &search->point);
        const double distance = fh_max(closest.distance, search->rounding);
        if (distance < search->distance || (distance == search->distance && is_squarer)) {
            search->triangle = face->triangle;
            search->distance = distance;
            search->alignment = alignment;
        }
    }
    return true;
}

uint32_t fh_hull_triangle_at(const fh_scaled_hull *shape, fh_dvec point, fh_dvec normal) {
    const double magnitude = fh_hull_magnitude(shape);
    hull_contact_search search = {shape, point,   normal,  FH_TOUCHING * magnitude,
                                  0,     DBL_MAX, -DBL_MAX};
    visit_hull_faces_near(shape, point, point, (double)FLT_EPSILON * magnitude,
                          keep_squarest_hull_face, &search);
    if (search.distance == DBL_MAX) {
        /* The hull is so small, seen from where the query started, that rounding lost the point. */
        visit_hull_faces_near(shape, point, point, 2.0 * magnitude, keep_squarest_hull_face,
                              &search);
    }
    return search.triangle;
}

/* A triangle no wider than this part of its length is a line to floats, and rounding would decide
 * its barycentrics. They are taken along its longest edge, which runs from b to c. */
#define HULL_SLIVER_WIDTH 0x1p-26

void fh_describe_hull_hit(const fh_scaled_hull *shape, uint32_t triangle, fh_dhit *hit) {
    const fh_dtriangle corners = scaled_hull_triangle(shape, triangle);
    const fh_dvec longest = fh_sub(corners.c, corners.b);
    const double squared = fh_dot(longest, longest);
    if (fh_magnitude(fh_area_normal(&corners)) < HULL_SLIVER_WIDTH * squared) {
        hit->v = fh_clamp(fh_dot(fh_sub(hit->point, corners.b), longest) / squared, 0.0, 1.0);
        hit->u = 1.0 - hit->v;
    } else {
        fh_describe_face(&corners, hit);
    }
    hit->face_normal = fh_hull_normal(shape, triangle);
    hit->triangle = triangle;
}

/* A normal that leans less than this, 0.004 degrees, does so by rounding. */
#define LEAST_LEAN_TO_HULL_FACE 0x1p-14

/* The contact is on a face at the normal's support if the normal is that face's. Otherwise it is on
 * the edge there that is at right angles to the normal, and otherwise on the support itself. */
fh_dvec fh_hull_top_face(const fh_scaled_hull *shape, fh_dvec normal, fh_dvec up) {
    const fh_hull *hull = &shape->mesh->as.hull;
    const uint32_t vertex = FH_DISPATCH(fh_hull_support)(shape, normal);
    const fh_dvec support = fh_hull_vertex(shape, vertex);
    const double least_lean = LEAST_LEAN_TO_HULL_FACE * LEAST_LEAN_TO_HULL_FACE;
    fh_dvec squarest = fh_negate(normal);
    fh_dvec highest = fh_negate(up);
    const fh_spoke *level = NULL;
    double level_lean = least_lean;
    for (uint32_t i = hull->first_spokes[vertex]; i < hull->first_spokes[vertex + 1]; i++) {
        const fh_dvec face = fh_hull_normal(shape, hull->spokes[i].triangle);
        squarest = fh_dot(face, normal) > fh_dot(squarest, normal) ? face : squarest;
        highest = fh_dot(face, up) > fh_dot(highest, up) ? face : highest;
        const fh_dvec edge = fh_sub(fh_hull_vertex(shape, hull->spokes[i].vertex), support);
        const double rise = fh_dot(edge, normal);
        if (rise * rise < level_lean * fh_dot(edge, edge)) {
            level_lean = rise * rise / fh_dot(edge, edge);
            level = &hull->spokes[i];
        }
    }
    const fh_dvec lean = fh_sub(normal, squarest);
    if (fh_dot(lean, lean) <= least_lean) {
        return squarest;
    }
    if (level == NULL) {
        return highest;
    }
    uint32_t edge = 3 * level->triangle;
    while (hull->corners[edge] != vertex) {
        edge++;
    }
    const fh_dvec own = fh_hull_normal(shape, level->triangle);
    const fh_dvec other = fh_hull_normal(shape, hull->neighbours[edge]);
    return fh_dot(own, up) >= fh_dot(other, up) ? own : other;
}

/* ---- Rays ---- */

bool fh_hull_contains(const fh_mesh *mesh, fh_dvec point) {
    const fh_scaled_hull shape = fh_unscaled_hull(mesh);
    const fh_dbox box = fh_widen_aabb(fh_bounds_to_aabb(mesh->bounds));
    const double outside = fh_magnitude(fh_sub(point, fh_clamp_to_box(point, &box)));
    fh_closest closest;
    return outside <= FH_ON_SURFACE * fh_hull_magnitude(&shape) &&
           !FH_DISPATCH(fh_hull_separation)(&shape, &point, &point, &closest);
}

/* A ray that meets the front of a face has not started within, so most hits need no more. One that
 * meets a back first may only graze an edge, and then it meets a front there too. */
bool fh_hull_cast_ray(const fh_mesh *mesh, const fh_ray *ray, fh_dhit *hit) {
    const fh_dvec *normals = mesh->as.hull.normals;
    fh_ray first = *ray;
    first.any = first.front_only = false;
    const bool found = FH_DISPATCH(fh_mesh_cast_ray)(mesh, &first, hit);
    first.front_only = true;
    if (found && (fh_dot(normals[hit->triangle], ray->direction) < 0.0 ||
                  FH_DISPATCH(fh_mesh_cast_ray)(mesh, &first, hit))) {
        hit->normal = hit->face_normal = normals[hit->triangle];
        return true;
    }
    if (!fh_hull_contains(mesh, ray->origin)) {
        return found;
    }
    fh_start_hit(hit, ray->origin, fh_scale(ray->direction, -1.0 / ray->length), 0.0);
    hit->started_inside = true;
    return true;
}

/* ---- Heights ---- */

/* The ground is the hull's top. A point under that is its own ground if the bottom is under it. */
static bool hull_cast_down(const fh_mesh *mesh, const fh_vertical_ray *ray, fh_ground_hit *hit) {
    fh_vertical_ray from_above = *ray;
    from_above.top = FLT_MAX;
    fh_ground_hit found;
    if (!mesh->as.hull.cast_down_at_surface(mesh, &from_above, &found)) {
        return false;
    }
    if (found.height <= ray->top) {
        *hit = found;
        return true;
    }
    if (!(ray->top >= -FLT_MAX) || !mesh->as.hull.cast_down_at_surface(mesh, ray, &found)) {
        return false;
    }
    fh_set_ground_hit(hit, fh_normal_lanes(fh_swap_up(mesh, (fh_dvec){0.0, 1.0, 0.0})), 0.0f, 0.0f,
                      ray->top, FH_NO_TRIANGLE, 0);
    return true;
}

static bool hull_ground(const fh_mesh *mesh, fh_vec3 point, float max_distance, fh_hit *hit) {
    const bool found = fh_generic_ground(mesh, point, max_distance, hit);
    if (found && hit != NULL) {
        hit->started_inside = hit->triangle == FH_NO_TRIANGLE;
    }
    return found;
}

void fh_hull_bind(fh_mesh *mesh) {
    const fh_dbox box = fh_widen_aabb(fh_bounds_to_aabb(mesh->bounds));
    mesh->as.hull.center = fh_scale(fh_add(box.min, box.max), 0.5);
    mesh->as.hull.half_size = fh_scale(fh_sub(box.max, box.min), 0.5);
    mesh->as.hull.cast_down_at_surface = mesh->kernels.cast_down;
    mesh->kernels.cast_down = hull_cast_down;
    mesh->kernels.ground = hull_ground;
    mesh->kernels.heights = fh_generic_heights;
}
