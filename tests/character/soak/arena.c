#include "arena.h"

#include <stdlib.h>

enum { LEAF_SIZE = 4 };

typedef struct sort_entry {
    float key;
    uint32_t index;
} sort_entry;

typedef struct subtree {
    size_t node, first, count;
} subtree;

static subtree child_of(subtree whole, int side) {
    const size_t lower = whole.count / 2;
    return side == 0 ? (subtree){2 * whole.node, whole.first, lower}
                     : (subtree){2 * whole.node + 1, whole.first + lower, whole.count - lower};
}

static void enclose(fh_aabb *box, fh_vec3 p) {
    box->min = (fh_vec3){fminf(box->min.x, p.x), fminf(box->min.y, p.y), fminf(box->min.z, p.z)};
    box->max = (fh_vec3){fmaxf(box->max.x, p.x), fmaxf(box->max.y, p.y), fmaxf(box->max.z, p.z)};
}

static fh_aabb bounds_of(const arena *ground, subtree part) {
    fh_aabb box = {{FLT_MAX, FLT_MAX, FLT_MAX}, {-FLT_MAX, -FLT_MAX, -FLT_MAX}};
    for (size_t i = part.first; i < part.first + part.count; i++) {
        const fh_triangle *triangle = &ground->triangles[ground->order[i].index];
        enclose(&box, triangle->a);
        enclose(&box, triangle->b);
        enclose(&box, triangle->c);
    }
    return box;
}

static int compare_keys(const void *first, const void *second) {
    const sort_entry *a = first, *b = second;
    return (a->key > b->key) - (a->key < b->key);
}

static void split(arena *ground, subtree part) {
    const fh_aabb box = ground->boxes[part.node] = bounds_of(ground, part);
    if (part.count <= LEAF_SIZE)
        return;
    const dvec size = dsub(widen(box.max), widen(box.min));
    const double longest = dlargest(size);
    for (size_t i = part.first; i < part.first + part.count; i++) {
        const fh_vec3 corner = ground->triangles[ground->order[i].index].a;
        ground->order[i].key = size.x == longest   ? corner.x
                               : size.z == longest ? corner.z
                                                   : corner.y;
    }
    qsort(ground->order + part.first, part.count, sizeof(sort_entry), compare_keys);
    split(ground, child_of(part, 0));
    split(ground, child_of(part, 1));
}

arena arena_create(const fh_triangle *triangles, size_t count, fh_mesh *mesh) {
    const fh_mesh_def soup = {.positions = triangles, .vertex_count = 3 * count};
    arena ground = {.mesh = mesh ? mesh : fh_mesh_create(&soup, NULL),
                    .world = fh_world_create(NULL, NULL),
                    .triangles = triangles,
                    .count = count,
                    .order = checked_realloc(NULL, count, sizeof(sort_entry)),
                    .boxes = checked_realloc(NULL, count + 2, sizeof(fh_aabb))};
    if (!fh_world_add_mesh(ground.world, ground.mesh, NULL, NULL))
        abort();
    for (uint32_t i = 0; i < count; i++)
        ground.order[i].index = i;
    split(&ground, (subtree){1, 0, count});
    return ground;
}

void arena_destroy(arena *ground) {
    fh_world_destroy(ground->world);
    fh_mesh_destroy(ground->mesh);
    free(ground->order);
    free(ground->boxes);
}

fh_aabb arena_bounds(const arena *ground) {
    return ground->boxes[1];
}

typedef struct search {
    dvec min, max;
    triangle_visitor *visit;
    void *context;
} search;

static bool search_subtree(const arena *ground, subtree part, const search *query) {
    const fh_aabb *box = &ground->boxes[part.node];
    if (box->min.x > query->max.x || box->min.y > query->max.y || box->min.z > query->max.z ||
        box->max.x < query->min.x || box->max.y < query->min.y || box->max.z < query->min.z)
        return false;
    if (part.count > LEAF_SIZE)
        return search_subtree(ground, child_of(part, 0), query) ||
               search_subtree(ground, child_of(part, 1), query);
    for (size_t i = part.first; i < part.first + part.count; i++)
        if (query->visit(ground, ground->order[i].index, query->context))
            return true;
    return false;
}

bool arena_visit(const arena *ground, dsegment segment, double radius, triangle_visitor *visit,
                 void *context) {
    const dvec middle = dscale(dadd(segment.a, segment.b), 0.5), half = dsub(segment.b, middle);
    const dvec extent = {fabs(half.x) + radius, fabs(half.y) + radius, fabs(half.z) + radius};
    const search query = {dsub(middle, extent), dadd(middle, extent), visit, context};
    return search_subtree(ground, (subtree){1, 0, ground->count}, &query);
}

typedef struct capsule_query {
    dsegment segment;
    double radius;
} capsule_query;

/* A triangle with no area is never hit. The test of the plane only saves time. */
static bool is_overlapped(const arena *ground, uint32_t index, void *context) {
    const capsule_query *body = context;
    const dtriangle triangle = widen_triangle(ground->triangles[index]);
    const dvec normal = oracle_normal(triangle);
    const double scaled_radius = body->radius * dlength(normal);
    const double a = ddot(dsub(body->segment.a, triangle.a), normal);
    const double b = ddot(dsub(body->segment.b, triangle.a), normal);
    if ((a >= scaled_radius && b >= scaled_radius) || (a <= -scaled_radius && b <= -scaled_radius))
        return false;
    return oracle_segment_triangle(body->segment, triangle) < body->radius;
}

bool arena_overlaps(const arena *ground, dsegment segment, double radius) {
    return arena_visit(ground, segment, radius, is_overlapped, &(capsule_query){segment, radius});
}

static bool is_crossed(const arena *ground, uint32_t index, void *segment) {
    return oracle_crosses(*(const dsegment *)segment, widen_triangle(ground->triangles[index]));
}

bool arena_crosses(const arena *ground, dsegment segment) {
    const double covers_rounding = 1e-6;
    return arena_visit(ground, segment, covers_rounding, is_crossed, &segment);
}
