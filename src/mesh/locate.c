/* Every surface on a plumb line, found through the tree. */
#include "base/ranking.h"
#include "geometry/weights.h"
#include "mesh/floor.h"

typedef struct plumbing {
    const fh_mesh *mesh;
    fh_plumb plumb;
    fh_surface best;
    uint32_t *triangles; /* when listing them */
    size_t capacity, count;
} plumbing;

static fh_flat seen_from(const fh_plumb *plumb, fh_dvec corner) {
    return (fh_flat){corner.x - plumb->x, corner.z - plumb->z};
}

void fh_try_face(const fh_mesh *mesh, const fh_plumb *plumb, const fh_face *face,
                 fh_surface *best) {
    const fh_dtriangle t = {fh_upright(mesh, face->corners.a), fh_upright(mesh, face->corners.b),
                            fh_upright(mesh, face->corners.c)};
    const fh_weights w =
        fh_weights_of(seen_from(plumb, t.a), seen_from(plumb, t.b), seen_from(plumb, t.c));
    const fh_dvec area = fh_area_normal(&t);
    if (!fh_weights_inside(&w) || area.y == 0.0) {
        return;
    }
    const double u = w.b / w.total;
    const double v = w.c / w.total;
    const float own = fh_narrow(fh_blend(t.a.y, t.b.y, t.c.y, u, v));
    const fh_surface surface = {
        fh_narrow_unit(fh_scale(area, (area.y < 0.0 ? -1.0 : 1.0) / fh_length(area))),
        fh_narrow_fraction(u),
        fh_narrow_fraction(v),
        fh_placed_height(plumb, own),
        face->triangle,
        face->material};
    fh_try_surface(plumb, &surface, best);
}

static fh_surface surface_on(const plumbing *p, const fh_face *face) {
    fh_surface surface = fh_no_surface();
    fh_try_face(p->mesh, &p->plumb, face, &surface);
    return surface;
}

static void visit_line(plumbing *p, fh_face_visitor *visit) {
    const fh_plumb *plumb = &p->plumb;
    if (fh_plumb_is_in_range(plumb) && plumb->top >= -FLT_MAX) {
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
    fh_try_face(p->mesh, &p->plumb, face, &p->best);
    return true;
}

fh_surface fh_surface_in_tree(const fh_mesh *mesh, fh_plumb plumb) {
    plumbing p = {.mesh = mesh, .plumb = plumb, .best = fh_no_surface()};
    visit_line(&p, keep_highest);
    return p.best;
}

static fh_surface surface_of_index(const plumbing *p, const uint32_t *index) {
    const fh_mesh *mesh = p->mesh;
    fh_surface surface = fh_no_surface();
    surface.triangle = *index;
    if (mesh->is_grid) {
        return surface; /* a grid's triangles all meet where they share a line */
    }
    if (mesh->as.soup.plan.cells != NULL) {
        surface.height = FH_DISPATCH(fh_planned_height)(mesh, &p->plumb, *index);
        return surface;
    }
    fh_triangle triangle = {0};
    fh_mesh_triangle(mesh, *index, &triangle);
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
