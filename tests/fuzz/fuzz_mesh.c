/* A soup is refused just when its def is bad, and answers as a loop over its triangles does. The
 * hull of the same vertices answers as brute force does. */
#include "fuzz/reader.h"
#include "support/judge.h"
#include "support/loop.h"
#include "support/polyhedron.h"

#include <stdlib.h>

enum { QUERIES = 3, MOST_VERTICES = 32, MOST_TRIANGLES = 48, MOST_COPIES = 12 };

static bool is_in_range(fh_vec3 point) {
    return fabsf(point.x) <= FH_MAX_COORDINATE && fabsf(point.y) <= FH_MAX_COORDINATE &&
           fabsf(point.z) <= FH_MAX_COORDINATE;
}

/* Shifted copies of a few triangles make an index of several levels from few bytes. */
typedef struct pattern {
    size_t vertices, corners, copies;
} pattern;

static fh_vec3 *read_positions(reader *in, pattern size) {
    fh_vec3 *positions = checked_realloc(NULL, size.vertices * size.copies, sizeof(fh_vec3));
    const dvec shift = dscale(widen(read_vector(in)), 0.25);
    for (size_t i = 0; i < size.vertices * size.copies; i++) {
        positions[i] = i < size.vertices ? read_point(in)
                                         : narrow(dadd(widen(positions[i - size.vertices]), shift));
    }
    return positions;
}

static uint32_t *read_indices(reader *in, pattern size) {
    uint32_t *indices = checked_realloc(NULL, size.corners * size.copies, sizeof(uint32_t));
    for (size_t i = 0; i < size.corners; i++) {
        const uint8_t byte = read_byte(in);
        indices[i] =
            (uint32_t)(in->wild && byte == 255 ? size.vertices : (byte + i) % size.vertices);
    }
    for (size_t i = size.corners; i < size.corners * size.copies; i++) {
        indices[i] = indices[i - size.corners] + (uint32_t)size.vertices;
    }
    return indices;
}

/* False if a triangle has a wild index or a vertex out of range. */
static bool list_triangles(const fh_mesh_def *def, builder *list) {
    const fh_vec3 *positions = def->positions;
    for (size_t i = 0; i < def->index_count; i++) {
        if (def->indices[i] >= def->vertex_count || !is_in_range(positions[def->indices[i]])) {
            return false;
        }
        if (i % 3 == 2) {
            builder_triangle(list, positions[def->indices[i - 2]], positions[def->indices[i - 1]],
                             positions[def->indices[i]]);
        }
    }
    return true;
}

static bool has_vertex_out_of_range(const fh_mesh_def *def) {
    const fh_vec3 *positions = def->positions;
    bool found = false;
    for (size_t i = 0; i < def->vertex_count; i++) {
        found |= !is_in_range(positions[i]);
    }
    return found;
}

static void inspect(const reader *in, const builder *list, const reference *scene,
                    const fh_mesh *mesh, const query_input *query) {
    if (!in->lopsided) {
        assert_matches_loop(list, mesh, scene->up, query);
    }
    if (in->wild) {
        judge_mesh_missed_nothing(scene, mesh, query);
    } else {
        judge_mesh(scene, mesh, query);
    }
}

static void try_def(const reader *in, const fh_mesh_def *def, const query_input *queries) {
    builder list = {0};
    const bool sound = list_triangles(def, &list);
    fh_error error;
    fh_mesh *mesh = fh_mesh_create(def, &error);
    assert_that(mesh != NULL ? sound : !sound || has_vertex_out_of_range(def));
    assert_that((mesh == NULL) == (error.message[0] != '\0'));
    reference scene = reference_of_mesh(&list, NULL, def->up);
    for (int i = 0; i < QUERIES && mesh != NULL; i++) {
        inspect(in, &list, &scene, mesh, &queries[i]);
    }
    reference_free(&scene);
    fh_mesh_destroy(mesh);
    builder_free(&list);
}

static void assert_hull_hit_is_sound(const fh_mesh *hull, bool found, const fh_hit *hit) {
    if (found) {
        assert_between(hit->distance, 0, FLT_MAX);
        assert_at_most(dlength(widen(hit->point)), DBL_MAX);
        assert_unit(hit->normal);
        assert_unit(hit->face_normal);
        assert_that(hit->started_inside ? hit->triangle == FH_NO_TRIANGLE
                                        : fh_mesh_triangle(hull, hit->triangle, NULL));
    }
}

static void inspect_hull(const reader *in, const fh_mesh *hull, const query_input *query) {
    const fh_capsule capsule = query->capsule;
    const float limit = query->max_distance;
    fh_hit hit;
    query_announce(query);
    assert_hull_hit_is_sound(hull, fh_mesh_ground(hull, capsule.a, limit, &hit), &hit);
    assert_hull_hit_is_sound(hull, fh_mesh_closest(hull, capsule.a, limit, &hit), &hit);
    assert_hull_hit_is_sound(hull, fh_mesh_raycast(hull, capsule.a, query->direction, limit, &hit),
                             &hit);
    const bool stopped = fh_mesh_sweep(hull, capsule, query->direction, limit, &hit);
    assert_hull_hit_is_sound(hull, stopped, &hit);
    fh_contact contact;
    const size_t count = fh_mesh_overlap_capsule(hull, capsule, &contact, 1);
    assert_that(count <= 1);
    if (in->wild || !query_makes_sense(query)) {
        return;
    }
    polyhedron solid = polyhedron_of(hull, &(fh_collider_def){0});
    const dsegment axis = capsule_axis(capsule);
    const double depth = capsule.radius - polyhedron_distance(&solid, axis);
    const fh_aabb bounds = fh_mesh_describe(hull).bounds;
    const double tolerance = ulps(8, dlargest(widen(bounds.min)) + dlargest(widen(bounds.max)) +
                                         dlargest(axis.a) + dlargest(axis.b) + capsule.radius);
    assert_near(count == 1 ? contact.depth : 0, fmax(depth, 0), tolerance);
    if (depth < -tolerance && (stopped || limit < FLT_MAX)) {
        const dvec move = dscale(dunit(widen(query->direction)), stopped ? hit.distance : limit);
        assert_between(polyhedron_swept_distance(&solid, axis, move),
                       capsule.radius * (1 - 0x1p-12) - tolerance,
                       stopped ? capsule.radius + tolerance : INFINITY);
    }
    polyhedron_free(&solid);
}

static void try_hull(const reader *in, const fh_mesh_def *soup, const query_input *queries) {
    const fh_mesh_def def = {soup->positions, soup->vertex_count, .up = soup->up};
    fh_error error;
    fh_mesh *hull = fh_mesh_create_hull(&def, &error);
    if (has_vertex_out_of_range(&def)) {
        assert_null(hull);
    } else if (hull == NULL) {
        assert_error(error, FH_ERROR_ARGUMENT, "not in one plane");
    }
    for (int i = 0; i < QUERIES && hull != NULL; i++) {
        inspect_hull(in, hull, &queries[i]);
    }
    fh_mesh_destroy(hull);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size) {
    reader in = reader_of(bytes, size);
    query_input queries[QUERIES];
    for (int i = 0; i < QUERIES; i++) {
        queries[i] = read_query(&in);
    }
    pattern counts = {.vertices = 3 + (size_t)read_byte(&in) % (MOST_VERTICES - 2)};
    counts.corners = 3 * (size_t)read_below(&in, MOST_TRIANGLES + 1);
    counts.copies = read_below(&in, 4) == 1 ? 1 + read_below(&in, MOST_COPIES) : 1;
    fh_vec3 *positions = read_positions(&in, counts);
    uint32_t *indices = read_indices(&in, counts);
    const fh_mesh_def def = {.positions = positions,
                             .vertex_count = counts.vertices * counts.copies,
                             .indices = indices,
                             .index_count = counts.corners * counts.copies,
                             .up = in.where.up};
    try_def(&in, &def, queries);
    try_hull(&in, &def, queries);
    free(positions);
    free(indices);
    return 0;
}
