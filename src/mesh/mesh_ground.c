/* The public height queries, each passed to the kernel that suits the mesh. */
#include "mesh/mesh_ground.h"
#include "base/sort.h"
#include "geometry/triangle.h"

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
    fh_point_batch batch = {points, count, stride, heights, normals, materials};
    return fh_open_batch(mesh, &batch) ? mesh->kernels.heights(mesh, &batch) : 0;
}

bool fh_generic_height(const fh_mesh *mesh, float x, float z, float *height) {
    const fh_vertical_ray plumb = fh_vertical_ray_at(x, z, FLT_MAX);
    fh_ground_hit floor;
    const bool found = fh_mesh_cast_down(mesh, &plumb, &floor);
    if (found && height != NULL) {
        *height = floor.height;
    }
    return found;
}

static fh_vertical_ray plumb_from(const fh_mesh *mesh, fh_vec3 p) {
    return mesh->up_axis == 1 ? fh_vertical_ray_at(p.x, p.z, p.y)
                              : fh_vertical_ray_at(p.x, p.y, p.z);
}

bool fh_generic_ground(const fh_mesh *mesh, fh_vec3 point, float max_distance, fh_hit *hit) {
    const fh_vertical_ray plumb = plumb_from(mesh, point);
    fh_ground_hit floor;
    float distance = 0.0f;
    if (!fh_mesh_cast_down(mesh, &plumb, &floor) ||
        !fh_is_within_distance(plumb.top, floor.height, max_distance, &distance)) {
        return false;
    }
    if (hit != NULL) {
        fh_write_ground_hit(point, mesh->up_axis, &floor, distance, hit);
    }
    return true;
}

bool fh_answer_batch_point(const fh_mesh *mesh, fh_vertical_ray plumb, const fh_point_batch *batch,
                           size_t index) {
    fh_ground_hit floor;
    if (!fh_mesh_cast_down(mesh, &plumb, &floor)) {
        fh_write_miss(batch, index);
        return false;
    }
    fh_write_in_batch(batch, index, floor.height,
                      (fh_vec3){floor.normal[0], floor.normal[1], floor.normal[2]}, floor.material);
    return true;
}

size_t fh_generic_heights(const fh_mesh *mesh, const fh_point_batch *batch) {
    size_t hits = 0;
    for (size_t index = 0; index < batch->count; index++) {
        const fh_vec3 point = fh_point_at(batch->points, batch->stride, index);
        hits += fh_answer_batch_point(mesh, plumb_from(mesh, point), batch, index);
    }
    return hits;
}

/* The floors on a plumb line, found through the tree and decided in doubles. */

bool fh_ground_of_face(const fh_mesh *mesh, const fh_vertical_ray *plumb, const fh_face *face,
                       fh_ground_hit *floor) {
    const fh_dtriangle t = {fh_swap_up(mesh, face->corners.a), fh_swap_up(mesh, face->corners.b),
                            fh_swap_up(mesh, face->corners.c)};
    fh_vertical_hit hit;
    if (!fh_vertical_line_hits(&t, plumb->x, plumb->z, &hit)) {
        return false;
    }
    const float height = fh_world_height(plumb, fh_narrow(hit.height));
    if (!(height <= plumb->top)) {
        return false;
    }
    fh_set_ground_hit(floor,
                      fh_normal_lanes(fh_upward_normal(mesh, fh_area_normal(&face->corners))),
                      fh_narrow_fraction(hit.u), fh_narrow_fraction(hit.v), height, face->triangle,
                      face->material);
    return true;
}

static void visit_line(const fh_mesh *mesh, const fh_vertical_ray *plumb, fh_face_visitor *visit,
                       void *context) {
    if (fh_vertical_ray_is_in_range(plumb) && plumb->top >= -FLT_MAX) {
        const fh_dvec bottom = {plumb->x, -FLT_MAX, plumb->z};
        const fh_dvec top = {plumb->x, fh_min(fh_local_top(plumb), FLT_MAX), plumb->z};
        const fh_bounds line =
            fh_bounds_around(fh_swap_up(mesh, bottom), fh_swap_up(mesh, top), 0.0);
        FH_DISPATCH(fh_mesh_visit_faces)(mesh, &line, visit, context);
    }
}

typedef struct highest {
    const fh_mesh *mesh;
    const fh_vertical_ray *plumb;
    fh_ground_hit floor;
} highest;

static bool keep_highest(void *context, const fh_face *face) {
    highest *best = context;
    fh_ground_hit floor;
    if (fh_ground_of_face(best->mesh, best->plumb, face, &floor) &&
        fh_is_above(floor.height, floor.triangle, best->floor.height, best->floor.triangle)) {
        best->floor = floor;
    }
    return true;
}

bool fh_ground_by_bvh(const fh_mesh *mesh, const fh_vertical_ray *plumb, fh_ground_hit *floor) {
    highest best = {mesh, plumb, {.height = FH_NO_HEIGHT}};
    visit_line(mesh, plumb, keep_highest, &best);
    if (best.floor.height == FH_NO_HEIGHT) {
        return false;
    }
    *floor = best.floor;
    return true;
}

typedef struct listing {
    const fh_mesh *mesh;
    fh_vertical_ray plumb;
    uint32_t *triangles;
    size_t capacity, count;
} listing;

/* As the mesh's own queries give it. A grid's triangles all meet where they share a line, so their
 * heights need not be found. */
static float height_of(const listing *list, uint32_t triangle) {
    const fh_mesh *mesh = list->mesh;
    if (mesh->kind == FH_MESH_GRID) {
        return 0.0f;
    }
    if (mesh->as.soup.xz_index.cells != NULL) {
        return FH_DISPATCH(fh_indexed_height)(mesh, &list->plumb, triangle);
    }
    const fh_face face = fh_soup_face(&mesh->as.soup, triangle);
    fh_ground_hit floor;
    return fh_ground_of_face(mesh, &list->plumb, &face, &floor) ? floor.height : FH_NO_HEIGHT;
}

/* The caller's array has no room for heights, so each comparison finds them again. */
static bool is_higher(const void *a, const void *b, const void *context) {
    const uint32_t first = *(const uint32_t *)a;
    const uint32_t second = *(const uint32_t *)b;
    return fh_is_above(height_of(context, first), first, height_of(context, second), second);
}

static fh_order highest_first(const listing *list) {
    return (fh_order){sizeof *list->triangles, is_higher, list};
}

static bool list_floor(void *context, const fh_face *face) {
    listing *list = context;
    fh_ground_hit floor;
    uint32_t spare = 0;
    if (fh_ground_of_face(list->mesh, &list->plumb, face, &floor)) {
        fh_top_k_offer(highest_first(list), list->triangles, list->capacity, list->count++,
                       &face->triangle, &spare);
    }
    return true;
}

size_t fh_mesh_locate(const fh_mesh *mesh, float x, float z, uint32_t *triangles, size_t capacity) {
    if (mesh == NULL) {
        return 0;
    }
    listing list = {mesh, fh_vertical_ray_at(x, z, FLT_MAX), triangles,
                    triangles == NULL ? 0 : capacity, 0};
    uint32_t spare = 0;
    visit_line(mesh, &list.plumb, list_floor, &list);
    fh_sort(highest_first(&list), triangles,
            list.count < list.capacity ? list.count : list.capacity, &spare);
    return list.count;
}
