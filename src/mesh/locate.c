/* Every surface on a plumb line, found through the tree. */
#include "base/ranking.h"
#include "mesh/floor.h"

typedef struct plumbing {
    const fh_mesh *mesh;
    fh_plumb plumb;
    fh_surface best;
    uint32_t *triangles; /* when listing them */
    size_t capacity, count;
} plumbing;

static fh_surface surface_on(const plumbing *p, const fh_face *face) {
    const fh_dtriangle *t = &face->corners;
    const fh_face upright = {
        {fh_upright(p->mesh, t->a), fh_upright(p->mesh, t->b), fh_upright(p->mesh, t->c)},
        face->triangle,
        face->material};
    fh_surface surface = fh_no_surface();
    if (fh_area_normal(&upright.corners).y != 0.0) {
        fh_try_face(&p->plumb, &upright, &surface);
    }
    return surface;
}

static void visit_line(plumbing *p, fh_face_visitor *visit) {
    const fh_plumb *plumb = &p->plumb;
    if (fabs(plumb->x) <= FLT_MAX && fabs(plumb->z) <= FLT_MAX && plumb->top >= -FLT_MAX) {
        const fh_dvec bottom = {plumb->x, -FLT_MAX, plumb->z};
        const fh_dvec top = {plumb->x, fh_min(fh_own_height(plumb, plumb->top, 1.0), FLT_MAX),
                             plumb->z};
        const fh_box line =
            fh_box_around(fh_upright(p->mesh, bottom), fh_upright(p->mesh, top), 0.0);
        fh_mesh_visit_faces(p->mesh, &line, visit, p);
    }
}

static bool keep_highest(void *context, const fh_face *face) {
    plumbing *p = context;
    const fh_surface surface = surface_on(p, face);
    if (fh_is_above(&surface, &p->best)) {
        p->best = surface;
    }
    return true;
}

fh_surface fh_surface_in_tree(const fh_mesh *mesh, fh_plumb plumb) {
    plumbing p = {.mesh = mesh, .plumb = plumb, .best = fh_no_surface()};
    visit_line(&p, keep_highest);
    return p.best;
}

static fh_surface surface_of_index(const plumbing *p, const uint32_t *index) {
    fh_triangle triangle = {0};
    fh_mesh_triangle(p->mesh, *index, &triangle);
    const fh_face face = {fh_widen_triangle(triangle), *index, 0};
    return surface_on(p, &face);
}

/* The caller's array has no room for heights, so each comparison finds them again. */
static bool is_higher(const void *a, const void *b, const void *context) {
    const fh_surface first = surface_of_index(context, a);
    const fh_surface second = surface_of_index(context, b);
    return fh_is_above(&first, &second);
}

static fh_order highest_first(const plumbing *p) {
    return (fh_order){sizeof *p->triangles, is_higher, p};
}

static bool list_surface(void *context, const fh_face *face) {
    plumbing *p = context;
    uint32_t spare = 0;
    if (surface_on(p, face).triangle != FH_NO_TRIANGLE) {
        fh_rank(highest_first(p), p->triangles, p->capacity, p->count++, &face->triangle, &spare);
    }
    return true;
}

size_t fh_mesh_locate(const fh_mesh *mesh, float x, float z, uint32_t *triangles, size_t capacity) {
    if (mesh == NULL) {
        return 0;
    }
    plumbing p = {.mesh = mesh,
                  .plumb = fh_unplaced_plumb(x, z, FLT_MAX),
                  .triangles = triangles,
                  .capacity = triangles == NULL ? 0 : capacity};
    uint32_t spare = 0;
    visit_line(&p, list_surface);
    fh_sort(highest_first(&p), triangles, p.count < p.capacity ? p.count : p.capacity, &spare);
    return p.count;
}
