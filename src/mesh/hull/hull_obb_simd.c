/* An oriented box swept against a solid hull. geometry/obb.h defines OBB space.
 *
 * Most boxes come from outside, and meet the hull where they meet its triangles, which the soup's
 * BVH finds. A box that starts within the hull, or that is too thin to tell its inside from its
 * outside by, is tested along all the separating axes instead. Those are the box's own, the hull's
 * normals, and one for each edge on the hull's silhouette as seen along an axis of the box. */
#include "geometry/separating_axes.h"
#include "mesh/hull/hull_query.h"

/* Far more than the rounding of a contact, as a part of the coordinates in OBB space. */
#define HULL_CONTACT_ERROR 0x1p-40

/* ---- The separating axes ---- */

/* Outward axes that wait to be tested together, each with a point that is furthest along it. */
typedef struct hull_axis_queue {
    double axes[3][4], points[3][4];
    uint32_t count;
} hull_axis_queue;

typedef struct hull_axis_test {
    fh_axis_test test;
    hull_axis_queue queue;
    const fh_hull *hull;
    const fh_affine_map *map;
    fh_affine_map normal_map;
    fh_dvec largest; /* magnitude of each coordinate */
} hull_axis_test;

/* Takes normals into OBB space. Its transpose is the inverse of the map's linear part. */
static fh_affine_map normal_map_of(const fh_affine_map *map) {
    fh_affine_map normals = {.mirrors = map->mirrors};
    for (uint32_t i = 0; i < 3; i++) {
        const fh_dvec column = map->columns[i];
        normals.columns[i] = fh_scale(column, 1.0 / fh_dot(column, column));
    }
    return normals;
}

static fh_dvec obb_point_to_hull(const fh_affine_map *map, fh_dvec point) {
    const fh_affine_map rows = normal_map_of(map);
    const fh_dvec offset = fh_sub(point, map->origin);
    return (fh_dvec){fh_dot(rows.columns[0], offset), fh_dot(rows.columns[1], offset),
                     fh_dot(rows.columns[2], offset)};
}

FH_INLINE fh_d4x3 load_queued_vectors(double lanes[3][4]) {
    return (fh_d4x3){fh_d4_load(lanes[0]), fh_d4_load(lanes[1]), fh_d4_load(lanes[2])};
}

/* Empties the queue, whose spare lanes hold earlier axes or zeros. The hull's far side along an
 * axis is another axis's concern, so any bound on it will do. */
static bool test_queued_hull_axes(hull_axis_test *solid, bool are_faces) {
    hull_axis_queue *queue = &solid->queue;
    const fh_d4x3 axes = load_queued_vectors(queue->axes);
    const fh_axis_group group = {
        axes, fh_d4x3_dot(fh_d4x3_abs(axes), fh_d4x3_splat(fh_scale(solid->largest, -2.0))),
        fh_d4x3_dot(axes, load_queued_vectors(queue->points)),
        are_faces ? (1u << queue->count) - 1u : 0u};
    queue->count = 0;
    return fh_test_axes(&solid->test, &group);
}

/* The half-edge starts at a vertex that is furthest along the axis. */
FH_INLINE bool queue_hull_axis(hull_axis_test *solid, fh_dvec axis, uint32_t half_edge,
                               bool is_face) {
    const fh_hull *hull = solid->hull;
    const fh_dvec point =
        fh_map_point(solid->map, fh_widen(hull->vertices[hull->corners[half_edge]]));
    hull_axis_queue *queue = &solid->queue;
    FH_ASSERT(queue->count < 4);
    for (uint32_t i = 0; i < 3; i++) {
        queue->axes[i][queue->count] = fh_component(axis, i);
        queue->points[i][queue->count] = fh_component(point, i);
    }
    return ++queue->count < 4 || test_queued_hull_axes(solid, is_face);
}

static bool test_hull_faces(hull_axis_test *solid) {
    for (uint32_t triangle = 0; triangle < solid->hull->triangle_count; triangle++) {
        const fh_dvec normal = fh_map_point(&solid->normal_map, solid->hull->normals[triangle]);
        if (!queue_hull_axis(solid, normal, 3 * triangle, true)) {
            return false;
        }
    }
    return test_queued_hull_axes(solid, true);
}

/* An edge's axis is the blend of its two faces' normals that is at right angles to the box's axis.
 * Unlike a cross product, a blend has the whole hull behind it however it is rounded. */
static bool test_hull_edges(hull_axis_test *solid) {
    const fh_hull *hull = solid->hull;
    for (uint32_t half_edge = 0; half_edge < 3 * hull->triangle_count; half_edge++) {
        if (hull->neighbours[half_edge] < half_edge / 3) {
            continue;
        }
        const fh_dvec own = fh_map_point(&solid->normal_map, hull->normals[half_edge / 3]);
        const fh_dvec other =
            fh_map_point(&solid->normal_map, hull->normals[hull->neighbours[half_edge]]);
        for (uint32_t axis = 0; axis < 3; axis++) {
            const double own_lean = fh_component(own, axis);
            const double other_lean = fh_component(other, axis);
            if (own_lean * other_lean < 0.0 &&
                !queue_hull_axis(solid,
                                 fh_advance(fh_scale(own, fabs(other_lean)), other, fabs(own_lean)),
                                 half_edge, false)) {
                return false;
            }
        }
    }
    return test_queued_hull_axes(solid, false);
}

static FH_NOINLINE bool sweep_obb_at_solid_hull(const fh_hull *hull, const fh_obb_sweep *sweep,
                                                const fh_affine_map *map, fh_obb_hit *found) {
    fh_dbox bounds = {{DBL_MAX, DBL_MAX, DBL_MAX}, {-DBL_MAX, -DBL_MAX, -DBL_MAX}};
    for (uint32_t vertex = 0; vertex < hull->vertex_count; vertex++) {
        const fh_dvec point = fh_map_point(map, fh_widen(hull->vertices[vertex]));
        bounds = (fh_dbox){fh_min3(bounds.min, point), fh_max3(bounds.max, point)};
    }
    hull_axis_test solid;
    solid.queue = (hull_axis_queue){.count = 0};
    solid.hull = hull;
    solid.map = map;
    solid.normal_map = normal_map_of(map);
    solid.largest = fh_max3(fh_negate(bounds.min), bounds.max);
    fh_begin_axis_test(&solid.test, sweep, map, solid.largest);
    const fh_axis_group own = {{fh_d4_set(1.0, 0.0, 0.0, 0.0), fh_d4_set(0.0, 1.0, 0.0, 0.0),
                                fh_d4_set(0.0, 0.0, 1.0, 1.0)},
                               fh_axes_of(bounds.min),
                               fh_axes_of(bounds.max),
                               0};
    return test_hull_faces(&solid) && fh_test_axes(&solid.test, &own) && test_hull_edges(&solid) &&
           fh_finish_axis_test(&solid.test, true, found);
}

/* ---- The contact ---- */

/* The axes give no point. It is on a triangle that a slightly larger box overlaps at the contact.
 */
static fh_dvec obb_contact_on_hull(const fh_mesh *mesh, const fh_obb_sweep *sweep,
                                   const fh_affine_map *map, const fh_dhit *hit) {
    const fh_dvec center = fh_obb_touching_center(sweep, hit);
    const double size = fh_magnitude(center) + fh_magnitude(map->origin) +
                        fh_magnitude(sweep->half_size) + hit->depth;
    const bool starts_touching = hit->distance == 0.0 && !hit->started_inside;
    const double margin = HULL_CONTACT_ERROR * size + (starts_touching ? sweep->slop : 0.0);
    fh_obb_sweep grown = fh_grown_obb_overlap(sweep, margin);
    grown.any = false;
    fh_affine_map from_contact = *map;
    from_contact.origin = fh_sub(map->origin, center);
    fh_obb_hit touched;
    if (FH_KERNEL(fh_mesh_cast_obb)(mesh, &grown, &from_contact, &touched)) {
        return fh_add(center, touched.hit.point);
    }

    /* Rounding has lost a hull that is tiny beside its distance, so any of its points will do. */
    return fh_map_point(map, fh_widen(mesh->as.hull.vertices[0]));
}

/* A hit that did not start inside names the triangle at its point that it struck most squarely. */
static void describe_obb_hull_hit(const fh_scaled_hull *shape, const fh_affine_map *map,
                                  fh_dhit *hit) {
    const fh_dvec *columns = map->columns;
    const fh_transform turn = {.axes = {fh_scale(columns[0], 1.0 / shape->scale.x),
                                        fh_scale(columns[1], 1.0 / shape->scale.y),
                                        fh_scale(columns[2], 1.0 / shape->scale.z)}};
    fh_dhit local;
    fh_start_hit(&local, fh_direction_to_local(&turn, fh_sub(hit->point, map->origin)),
                 fh_direction_to_local(&turn, hit->normal), 0.0);
    fh_describe_hull_hit(shape, fh_hull_triangle_at(shape, local.point, local.normal), &local);
    hit->face_normal = fh_direction_to_world(&turn, local.face_normal);
    if (!hit->started_inside) {
        hit->triangle = local.triangle;
        hit->u = local.u;
        hit->v = local.v;
    }
}

/* ---- The query ---- */

bool FH_KERNEL(fh_hull_cast_obb)(const fh_scaled_hull *shape, const fh_obb_sweep *sweep,
                                 const fh_affine_map *map, fh_obb_hit *found) {
    const fh_mesh *mesh = shape->mesh;
    const fh_dvec half = sweep->half_size;
    const bool is_thin = fh_min(fh_min(half.x, half.y), half.z) < 2.0 * sweep->slop;
    const bool holds_center =
        fh_hull_contains(mesh, obb_point_to_hull(map, (fh_dvec){0.0, 0.0, 0.0}));
    if (holds_center && sweep->is_overlap) {
        return true;
    }
    if (!is_thin && !holds_center) {
        fh_obb_sweep at_surface = *sweep;
        at_surface.min_depth = 0.0; /* the solid may be deeper than any of its triangles */
        if (!FH_KERNEL(fh_mesh_cast_obb)(mesh, &at_surface, map, found)) {
            return false;
        }
        if (sweep->any) {
            return true;
        }
        if (!found->hit.started_inside) {
            describe_obb_hull_hit(shape, map, &found->hit);
            return true;
        }
    }
    if (!sweep_obb_at_solid_hull(&mesh->as.hull, sweep, map, found)) {
        return false;
    }
    if (!sweep->any) {
        found->hit.point = obb_contact_on_hull(mesh, sweep, map, &found->hit);
        describe_obb_hull_hit(shape, map, &found->hit);
    }
    return true;
}
