/* A mesh's public height queries, and the exact height that their kernels fall back on.
 *
 * The public functions, at the end of the file, call the kernels that the mesh was bound to:
 *
 *   a soup's are in soup/soup_ground_simd.c, and for a batch in soup/soup_heights_simd.c;
 *   a grid's are in grid/grid_ground_simd.c, and for a batch in grid/grid_batch_simd.c.
 *
 * Those work in floats, and turn to doubles where floats are uncertain. The two ways round
 * differently, so neither can replace the other without changing the last bit of some heights.
 * mesh_ground.h defines the terms. */
#include "mesh/mesh_ground.h"

#include "base/sort.h"
#include "geometry/triangle.h"
#include "mesh/mesh_crack.h"

/* ---- The exact height ---- */

/* The test is watertight, and a vertical triangle is never ground. */
bool fh_ground_of_face(const fh_mesh *mesh, const fh_vertical_ray *ray, const fh_face *face,
                       fh_ground_hit *hit) {
    const fh_dtriangle y_up = {fh_swap_up(mesh, face->corners.a), fh_swap_up(mesh, face->corners.b),
                               fh_swap_up(mesh, face->corners.c)};
    fh_vertical_hit local;
    if (!fh_vertical_line_hits(&y_up, ray->x, ray->z, &local)) {
        return false;
    }
    const float height = fh_world_height(ray, fh_narrow(local.height));
    if (!(height <= ray->top)) {
        return false;
    }
    const fh_dvec normal = fh_upward_normal(mesh, fh_area_normal(&face->corners));
    fh_set_ground_hit(hit, fh_normal_lanes(normal), fh_narrow_fraction(local.u),
                      fh_narrow_fraction(local.v), height, face->triangle, face->material);
    return true;
}

/* Visits each triangle whose bounds the ray passes through, or within a crack's width of. */
static void visit_faces_on_vertical_ray(const fh_mesh *mesh, const fh_vertical_ray *ray,
                                        fh_face_visitor *visit, void *context) {
    if (fh_vertical_ray_is_in_range(ray) && ray->top >= -FLT_MAX) {
        const fh_dvec bottom = {ray->x, -FLT_MAX, ray->z};
        const fh_dvec top = {ray->x, fh_min(fh_local_top(ray), FLT_MAX), ray->z};
        const fh_bounds bounds =
            fh_bounds_around(fh_swap_up(mesh, bottom), fh_swap_up(mesh, top), mesh->crack_width);
        FH_DISPATCH(fh_mesh_visit_faces)(mesh, &bounds, visit, context);
    }
}

/* ---- The kernels that any mesh can use ---- */

static fh_vertical_ray vertical_ray_from_point(const fh_mesh *mesh, fh_vec3 point) {
    return mesh->up_axis == 1 ? fh_vertical_ray_at(point.x, point.z, point.y)
                              : fh_vertical_ray_at(point.x, point.y, point.z);
}

bool fh_generic_height(const fh_mesh *mesh, float x, float z, float *height) {
    const fh_vertical_ray ray = fh_vertical_ray_at(x, z, FLT_MAX);
    fh_ground_hit ground;
    const bool found = fh_mesh_cast_down(mesh, &ray, &ground);
    if (found && height != NULL) {
        *height = ground.height;
    }
    return found;
}

bool fh_generic_ground(const fh_mesh *mesh, fh_vec3 point, float max_distance, fh_hit *hit) {
    const fh_vertical_ray ray = vertical_ray_from_point(mesh, point);
    fh_ground_hit ground;
    float distance = 0.0f;
    if (!fh_mesh_cast_down(mesh, &ray, &ground) ||
        !fh_is_within_distance(ray.top, ground.height, max_distance, &distance)) {
        return false;
    }
    if (hit != NULL) {
        fh_write_ground_hit(point, mesh->up_axis, &ground, distance, hit);
    }
    return true;
}

bool fh_answer_batch_point(const fh_mesh *mesh, fh_vertical_ray ray, const fh_point_batch *batch,
                           size_t index) {
    if (batch->unrounded[0] != NULL) {
        ray.x = batch->unrounded[0][index];
        ray.z = batch->unrounded[1][index];
    }
    fh_ground_hit ground;
    if (!fh_mesh_cast_down(mesh, &ray, &ground)) {
        fh_write_miss(batch, index);
        return false;
    }
    const fh_vec3 normal = {ground.normal[0], ground.normal[1], ground.normal[2]};
    fh_write_in_batch(batch, index, ground.height, normal, ground.material);
    return true;
}

size_t fh_generic_heights(const fh_mesh *mesh, const fh_point_batch *batch) {
    size_t hits = 0;
    for (size_t index = 0; index < batch->count; index++) {
        const fh_vec3 point = fh_point_at(batch->points, batch->stride, index);
        hits += fh_answer_batch_point(mesh, vertical_ray_from_point(mesh, point), batch, index);
    }
    return hits;
}

/* ---- Listing every triangle on a vertical line ---- */

typedef struct locate_query {
    const fh_mesh *mesh;
    fh_vertical_ray ray;
    uint32_t *triangles;
    size_t capacity, count;
    bool has_near_miss;
} locate_query;

/* The height that the mesh's other queries give for a triangle, so that the orders agree. A grid's
 * triangles all meet where they share a line, so their heights need not be found. */
static float located_height(const locate_query *query, uint32_t triangle) {
    const fh_mesh *mesh = query->mesh;
    if (mesh->kind == FH_MESH_GRID) {
        return 0.0f;
    }
    const fh_face face = fh_soup_face(&mesh->as.soup, triangle);
    fh_near_miss miss;
    if (fh_is_near_miss_of_ground(mesh, &query->ray, &face, &miss)) {
        return fh_near_miss_height(&query->ray, &miss);
    }
    return FH_DISPATCH(fh_indexed_height)(mesh, &query->ray, triangle);
}

/* The caller's array holds only indices, so each comparison finds the heights again. */
static bool is_located_higher(const void *a, const void *b, const void *context) {
    const uint32_t first = *(const uint32_t *)a;
    const uint32_t second = *(const uint32_t *)b;
    return fh_is_above(located_height(context, first), first, located_height(context, second),
                       second);
}

static fh_order located_order(const locate_query *query) {
    return (fh_order){sizeof *query->triangles, is_located_higher, query};
}

static void add_located_triangle(locate_query *query, uint32_t triangle) {
    uint32_t scratch = 0;
    fh_top_k_offer(located_order(query), query->triangles, query->capacity, query->count++,
                   &triangle, &scratch);
}

static bool offer_located_face(void *context, const fh_face *face) {
    locate_query *query = context;
    fh_ground_hit hit;
    fh_near_miss miss;
    if (fh_ground_of_face(query->mesh, &query->ray, face, &hit)) {
        add_located_triangle(query, face->triangle);
    } else {
        query->has_near_miss |= fh_is_near_miss_of_ground(query->mesh, &query->ray, face, &miss);
    }
    return true;
}

/* ---- The public queries ---- */

size_t fh_mesh_locate(const fh_mesh *mesh, float x, float z, uint32_t *triangles, size_t capacity) {
    if (mesh == NULL) {
        return 0;
    }
    locate_query query = {mesh,      fh_vertical_ray_at(x, z, FLT_MAX),
                          triangles, triangles == NULL ? 0 : capacity,
                          0,         false};
    visit_faces_on_vertical_ray(mesh, &query.ray, offer_located_face, &query);
    double below = FLT_MAX;
    fh_ground_hit crack;
    while (query.has_near_miss && fh_ground_of_crack(mesh, &query.ray, &below, &crack)) {
        add_located_triangle(&query, crack.triangle);
    }
    const size_t kept = query.count < query.capacity ? query.count : query.capacity;
    uint32_t scratch = 0;
    fh_sort(located_order(&query), triangles, kept, &scratch);
    return query.count;
}

bool fh_mesh_height(const fh_mesh *mesh, float x, float z, float *height) {
    return mesh != NULL && mesh->kernels.height(mesh, x, z, height);
}

bool fh_mesh_ground(const fh_mesh *mesh, fh_vec3 point, float max_distance, fh_hit *hit) {
    return mesh != NULL && mesh->kernels.ground(mesh, point, max_distance, hit);
}

bool fh_open_batch(const void *asked, fh_point_batch *batch) {
    batch->stride = batch->stride == 0 ? sizeof(fh_vec3) : batch->stride;
    if (asked != NULL && batch->points != NULL && batch->stride >= sizeof(fh_vec3)) {
        return true;
    }
    for (size_t index = 0; index < batch->count; index++) {
        fh_write_miss(batch, index);
    }
    return false;
}

// NOLINTBEGIN(readability-non-const-parameter): they are written through the batch
size_t fh_mesh_heights(const fh_mesh *mesh, const void *points, size_t count, size_t stride,
                       float *heights, fh_vec3 *normals, uint16_t *materials) {
    // NOLINTEND(readability-non-const-parameter)
    fh_point_batch batch = {points, count, stride, heights, normals, materials, {NULL, NULL}};
    return fh_open_batch(mesh, &batch) ? mesh->kernels.heights(mesh, &batch) : 0;
}
