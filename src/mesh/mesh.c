/* What soups, hulls and grids share: a mesh's lifetime, and its public rays, sweeps and overlaps.
 *
 * Each public query checks its input, widens it to doubles, calls a kernel of mesh.h, and rounds
 * the result. Bad input gets a miss. Builds are in soup/, hull/ and grid/, heights in
 * mesh_ground.c. */
#include "mesh/mesh.h"

#include "base/core.h"
#include "geometry/far_query.h"
#include "geometry/hit.h"
#include "geometry/triangle.h"
#include "mesh/hull/hull_query.h"
#include "mesh/mesh_crack.h"

/* ---- Lifetime ---- */

fh_mesh *fh_mesh_begin(fh_mesh_kind kind, fh_up up, const fh_allocator *allocator,
                       fh_error *error) {
    if (!fh_check_up(up, error) || !fh_check_allocator(allocator, error)) {
        return NULL;
    }
    fh_heap heap = {*allocator, 0};
    fh_mesh *mesh = fh_allocate(&heap, 1, sizeof *mesh, error);
    if (mesh != NULL) {
        memset(mesh, 0, sizeof *mesh);
        mesh->kind = kind;
        mesh->up_axis = up == FH_UP_Z ? 2 : 1;
        mesh->side_axis = 3 - mesh->up_axis;
        mesh->bounds = fh_bounds_empty();
        mesh->heap = heap;
        mesh->reference_count = 1;
    }
    return mesh;
}

fh_mesh *fh_mesh_finish(fh_mesh *mesh, bool built, fh_error *error) {
    if (!built) {
        fh_mesh_destroy(mesh);
        return NULL;
    }
    switch (mesh->kind) {
    case FH_MESH_SOUP:
        FH_ASSERT(fh_check_soup(mesh, NULL));
        fh_soup_bind(mesh);
        if (mesh->solid) {
            FH_ASSERT(fh_hull_is_valid(&mesh->as.hull));
            fh_hull_bind(mesh);
        }
        break;
    case FH_MESH_GRID:
        FH_ASSERT(fh_grid_is_valid(mesh));
        fh_grid_bind(mesh);
        break;
    }
    fh_succeed(error);
    return mesh;
}

void fh_mesh_destroy(fh_mesh *mesh) {
    if (mesh == NULL || fh_atomic_add(&mesh->reference_count, -1) != 0) {
        return;
    }
    switch (mesh->kind) {
    case FH_MESH_SOUP:
        fh_soup_release(mesh);
        fh_hull_release(&mesh->as.hull, &mesh->heap);
        break;
    case FH_MESH_GRID:
        fh_grid_release(mesh);
        break;
    }
    fh_heap heap = mesh->heap;
    fh_release(&heap, mesh, 1, sizeof *mesh);
}

/* To its colliders a mesh is const in all but its reference count. */
static fh_mesh *mesh_without_const(const fh_mesh *mesh) {
    const union {
        const fh_mesh *given;
        fh_mesh *changeable;
    } pointer = {mesh};
    return pointer.changeable;
}

void fh_mesh_retain(const fh_mesh *mesh) {
    fh_atomic_add(&mesh_without_const(mesh)->reference_count, 1);
}

void fh_mesh_release(const fh_mesh *mesh) {
    fh_mesh_destroy(mesh_without_const(mesh));
}

/* ---- Reading a mesh back ---- */

fh_bounds fh_mesh_editable_bounds(const fh_mesh *grid) {
    FH_ASSERT(grid->kind == FH_MESH_GRID);
    fh_bounds bounds = grid->bounds;
    bounds.min[grid->up_axis] = -FH_MAX_COORDINATE;
    bounds.max[grid->up_axis] = FH_MAX_COORDINATE;
    if (grid->as.grid.is_16_bit) {
        /* The scale may be negative. */
        const float first = fh_grid_scale(&grid->as.grid.height_scaling, 0.0f);
        const float last = fh_grid_scale(&grid->as.grid.height_scaling, (float)UINT16_MAX);
        bounds.min[grid->up_axis] = glm_max(glm_min(first, last), -FH_MAX_COORDINATE);
        bounds.max[grid->up_axis] = glm_min(glm_max(first, last), FH_MAX_COORDINATE);
    }
    return bounds;
}

fh_mesh_info fh_mesh_describe(const fh_mesh *mesh) {
    if (mesh == NULL) {
        return (fh_mesh_info){.bounds = fh_bounds_to_aabb(fh_bounds_empty())};
    }
    return (fh_mesh_info){fh_bounds_to_aabb(mesh->bounds), mesh->triangle_count,
                          mesh->degenerate_count, mesh->heap.bytes, mesh->solid};
}

bool fh_mesh_triangle(const fh_mesh *mesh, uint32_t index, fh_triangle *triangle) {
    if (mesh == NULL || index >= mesh->triangle_count) {
        return false;
    }
    fh_quad decoded;
    const fh_quad *quad = &decoded;
    if (mesh->kind == FH_MESH_GRID) {
        const fh_grid *grid = &mesh->as.grid;
        const uint32_t cell = index / 2;
        const uint32_t columns = grid->axes[0].cells;
        if (!fh_grid_quad(grid, cell % columns, cell / columns, &decoded)) {
            return false; /* a hole */
        }
    } else {
        quad = &mesh->as.soup.quads[mesh->as.soup.quad_of[index]];
    }
    if (triangle != NULL) {
        *triangle = fh_quad_triangle(quad, quad->infos[1].triangle == index);
    }
    return true;
}

/* ---- Queries that give one hit ---- */

static bool cast_leg_of_mesh_ray(void *context, const fh_ray *ray, fh_dhit *hit) {
    fh_ray leg = *ray;
    const fh_mesh *mesh = *(const fh_mesh **)context;
    return mesh->solid ? fh_hull_cast_ray(mesh, ray, hit)
                       : fh_mesh_cast_ray_over_cracks(mesh, &leg, hit);
}

bool fh_mesh_cast_far_ray(const fh_mesh *mesh, fh_ray *ray, fh_dhit *hit, double *skipped) {
    return fh_cast_far_ray(ray, cast_leg_of_mesh_ray, (void *)&mesh, hit, skipped);
}

bool fh_mesh_raycast(const fh_mesh *mesh, fh_vec3 origin, fh_vec3 direction, float max_distance,
                     fh_hit *hit) {
    fh_ray ray;
    if (mesh == NULL || !fh_make_ray(origin, direction, max_distance, &ray)) {
        return false;
    }
    ray.any = hit == NULL;
    fh_dhit found;
    if (FH_UNLIKELY(fh_ray_needs_legs(&ray))) {
        double skipped = 0.0;
        return fh_mesh_cast_far_ray(mesh, &ray, &found, &skipped) && fh_report_hit(&found, 0, hit);
    }
    if (FH_UNLIKELY(mesh->solid)) {
        return fh_hull_cast_ray(mesh, &ray, &found) && fh_report_hit(&found, 0, hit);
    }
    return fh_mesh_cast_ray_over_cracks(mesh, &ray, ray.any ? NULL : &found) &&
           fh_report_hit(&found, 0, hit);
}

/* The two questions that fh_sweep_over_seams asks of a scene, for a scene that is one mesh. */
static bool mesh_scene_cast(const void *mesh, const fh_sweep *sweep, fh_dhit *hit) {
    return FH_DISPATCH(fh_mesh_cast_capsule)(mesh, sweep, hit);
}

static bool stop_at_first_face(void *context, const fh_face *face, const fh_closest *closest) {
    (void)context;
    (void)face;
    (void)closest;
    return false;
}

static bool mesh_scene_touches(const void *mesh, const fh_dcapsule *capsule) {
    return !FH_DISPATCH(fh_mesh_visit_touched)(mesh, capsule, stop_at_first_face, NULL);
}

/* The same two for a hull. */
static bool hull_scene_cast(const void *mesh, const fh_sweep *sweep, fh_dhit *hit) {
    const fh_scaled_hull hull = fh_unscaled_hull(mesh);
    return FH_DISPATCH(fh_hull_cast_capsule)(&hull, sweep, hit);
}

static fh_closest distance_to_solid_mesh(const fh_mesh *mesh, fh_dvec a, fh_dvec b) {
    const fh_scaled_hull hull = fh_unscaled_hull(mesh);
    return fh_hull_distance(&hull, &a, &b);
}

static bool hull_scene_touches(const void *mesh, const fh_dcapsule *capsule) {
    const fh_closest closest = distance_to_solid_mesh(mesh, capsule->a, capsule->b);
    return fh_is_touching(&closest, capsule->radius);
}

bool fh_mesh_sweep(const fh_mesh *mesh, fh_capsule capsule, fh_vec3 direction, float max_distance,
                   fh_hit *hit) {
    fh_sweep sweep;
    if (mesh == NULL || !fh_make_sweep(capsule, direction, max_distance, &sweep)) {
        return false;
    }
    sweep.any = hit == NULL;
    if (FH_UNLIKELY(fh_capsule_is_long(&sweep.capsule)) &&
        !fh_trim_sweep(&sweep, fh_bounds_magnitude(&mesh->bounds))) {
        return false;
    }
    fh_sweep_scene scene = mesh->solid
                               ? (fh_sweep_scene){mesh, hull_scene_cast, hull_scene_touches}
                               : (fh_sweep_scene){mesh, mesh_scene_cast, mesh_scene_touches};
    fh_dhit found;
    return fh_cast_any_sweep(&sweep, direction, fh_sweep_through_scene, &scene, &found) &&
           fh_report_hit(&found, 0, hit);
}

/* A point within a solid is its own closest point, and the normal is the shortest way out. */
static bool closest_of_solid_mesh(const fh_mesh *mesh, fh_dvec point, double limit, fh_dhit *hit) {
    const fh_scaled_hull hull = fh_unscaled_hull(mesh);
    const fh_closest closest = fh_hull_distance(&hull, &point, &point);
    if (closest.distance > limit) {
        return false;
    }
    const bool inside = closest.distance < -FH_ON_SURFACE * fh_hull_magnitude(&hull);
    fh_start_hit(hit, inside ? point : closest.point, closest.normal,
                 fh_max(closest.distance, 0.0));
    hit->started_inside = inside;
    if (!inside) {
        fh_describe_hull_hit(&hull, fh_hull_triangle_at(&hull, hit->point, hit->normal), hit);
    }
    return true;
}

bool fh_mesh_closest(const fh_mesh *mesh, fh_vec3 point, float max_distance, fh_hit *hit) {
    if (mesh == NULL || !fh_is_finite3(point) || !(max_distance >= 0.0f)) {
        return false;
    }
    const double limit = fh_rounding_limit(max_distance);
    fh_dhit found;
    if (FH_UNLIKELY(mesh->solid)) {
        return closest_of_solid_mesh(mesh, fh_widen(point), limit, &found) &&
               fh_report_hit(&found, 0, hit);
    }
    return FH_DISPATCH(fh_mesh_find_closest)(mesh, fh_widen(point), limit, &found) &&
           fh_report_hit(&found, 0, hit);
}

/* ---- Queries that list what a shape touches ---- */

static size_t list_solid_contact(const fh_closest *closest, double radius, fh_contact *contacts,
                                 size_t capacity) {
    const bool touches = fh_is_touching(closest, radius);
    if (touches && contacts != NULL && capacity > 0) {
        contacts[0] = fh_contact_from(closest, radius);
    }
    return touches;
}

size_t fh_mesh_overlap_capsule(const fh_mesh *mesh, fh_capsule capsule, fh_contact *contacts,
                               size_t capacity) {
    if (mesh == NULL || !fh_capsule_is_usable(capsule)) {
        return 0;
    }
    fh_dcapsule wide = fh_widen_capsule(capsule);
    if (FH_UNLIKELY(fh_capsule_is_long(&wide)) &&
        !fh_trim_capsule(&wide, fh_bounds_magnitude(&mesh->bounds))) {
        return 0;
    }
    if (FH_UNLIKELY(mesh->solid)) {
        const fh_closest closest = distance_to_solid_mesh(mesh, wide.a, wide.b);
        return list_solid_contact(&closest, wide.radius, contacts, capacity);
    }
    fh_contact_list list = fh_contact_list_in(contacts, capacity);
    FH_DISPATCH(fh_mesh_list_contacts)(mesh, &wide, &list);
    return fh_contact_list_finish(&list);
}

size_t fh_mesh_overlap_sphere(const fh_mesh *mesh, fh_sphere sphere, fh_contact *contacts,
                              size_t capacity) {
    return fh_mesh_overlap_capsule(mesh, fh_sphere_as_capsule(sphere), contacts, capacity);
}

typedef struct two_spheres_query {
    fh_contact_list list;
    fh_dcapsule spheres; /* their centres are its ends */
} two_spheres_query;

/* A triangle gives at most one contact: that of the sphere that is deeper in it. */
static bool add_contact_of_deeper_sphere(void *context, const fh_face *face) {
    two_spheres_query *query = context;
    const fh_dcapsule *spheres = &query->spheres;
    const fh_closest lower =
        FH_DISPATCH(fh_triangle_distance)(&face->corners, &spheres->a, &spheres->a);
    const fh_closest upper =
        FH_DISPATCH(fh_triangle_distance)(&face->corners, &spheres->b, &spheres->b);
    const fh_closest *deeper = upper.distance < lower.distance ? &upper : &lower;
    if (fh_is_touching(deeper, spheres->radius)) {
        fh_contact contact = fh_contact_from(deeper, spheres->radius);
        contact.triangle = face->triangle;
        contact.material = face->material;
        fh_contact_list_add(&query->list, &contact);
    }
    return true;
}

size_t fh_mesh_overlap_two_spheres(const fh_mesh *mesh, fh_two_spheres body, fh_contact *contacts,
                                   size_t capacity) {
    const fh_capsule spheres = fh_capsule_around(body);
    if (mesh == NULL || !fh_capsule_is_usable(spheres)) {
        return 0;
    }
    two_spheres_query query = {fh_contact_list_in(contacts, capacity), fh_widen_capsule(spheres)};
    if (FH_UNLIKELY(mesh->solid)) {
        const fh_closest lower = distance_to_solid_mesh(mesh, query.spheres.a, query.spheres.a);
        const fh_closest upper = distance_to_solid_mesh(mesh, query.spheres.b, query.spheres.b);
        return list_solid_contact(upper.distance < lower.distance ? &upper : &lower,
                                  query.spheres.radius, contacts, capacity);
    }
    const fh_bounds bounds = fh_capsule_bounds(&query.spheres);
    FH_DISPATCH(fh_mesh_visit_faces)(mesh, &bounds, add_contact_of_deeper_sphere, &query);
    return fh_contact_list_finish(&query.list);
}

typedef struct mesh_aabb_query {
    fh_dbox box;
    uint32_t *triangles;
    size_t capacity, count;
} mesh_aabb_query;

static bool add_triangle_if_in_aabb(void *context, const fh_face *face) {
    mesh_aabb_query *query = context;
    if (fh_triangle_touches_box(&face->corners, query->box.min, query->box.max)) {
        if (query->count < query->capacity) {
            query->triangles[query->count] = face->triangle;
        }
        query->count++;
    }
    return true;
}

// NOLINTNEXTLINE(readability-non-const-parameter): triangles is written through the query
size_t fh_mesh_overlap_aabb(const fh_mesh *mesh, fh_aabb box, uint32_t *triangles,
                            size_t capacity) {
    if (mesh == NULL || !fh_aabb_is_usable(box)) {
        return 0;
    }
    /* Clipped to the mesh's bounds, the box is finite and touches the same triangles. */
    const fh_bounds bounds = fh_bounds_from_aabb(box);
    const fh_aabb clipped = fh_bounds_to_aabb(fh_bounds_intersect(bounds, mesh->bounds));
    mesh_aabb_query query = {.box = {fh_widen(clipped.min), fh_widen(clipped.max)},
                             .triangles = triangles,
                             .capacity = triangles == NULL ? 0 : capacity};
    FH_DISPATCH(fh_mesh_visit_faces)(mesh, &bounds, add_triangle_if_in_aabb, &query);
    return query.count;
}
