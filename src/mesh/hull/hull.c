/* A hull's life: checking the caller's input, making the soup and the indexes from the geometry
 * that hull_build.c finds, and validating and releasing them. fh_mesh_create_hull is at the end. */
#include "mesh/hull/hull.h"

#include "geometry/predicates.h"
#include "mesh/soup/soup_build.h"

#define SEED_COUNT ((size_t)6 * FH_SEED_SIDE * FH_SEED_SIDE)

/* ---- Climbing to a support ---- */

uint32_t fh_hull_climb(const fh_hull *hull, uint32_t vertex, fh_dvec direction) {
    for (uint32_t from = UINT32_MAX; vertex != from;) {
        from = vertex;
        for (uint32_t i = hull->first_spokes[from]; i < hull->first_spokes[from + 1]; i++) {
            const uint32_t other = hull->spokes[i].vertex;
            if (fh_lies_further(direction, hull->vertices[vertex], hull->vertices[other])) {
                vertex = other;
            }
        }
    }
    return vertex;
}

/* A direction passes through one cell of a cube's six faces. */
uint32_t fh_hull_climb_from_seed(const fh_hull *hull, fh_dvec direction) {
    const uint32_t axis = fh_longest_axis(direction);
    const double along = fh_component(direction, axis);
    const double to_cells = 0.5 * FH_SEED_SIDE / fh_max(fabs(along), DBL_MIN * FH_SEED_SIDE);
    uint32_t cell = 2 * axis + (along < 0.0);
    for (uint32_t i = 1; i < 3; i++) {
        const double across = fh_component(direction, (axis + i) % 3) * to_cells;
        cell = cell * FH_SEED_SIDE +
               (uint32_t)fh_clamp(across + 0.5 * FH_SEED_SIDE, 0.0, FH_SEED_SIDE - 1.0);
    }
    return fh_hull_climb(hull, hull->seeds[cell], direction);
}

/* ---- The indexes ---- */

static void fill_hull_seeds(const fh_hull *hull) {
    uint32_t vertex = 0;
    for (uint32_t cell = 0; cell < SEED_COUNT; cell++) {
        const uint32_t face = cell / (FH_SEED_SIDE * FH_SEED_SIDE);
        const uint32_t row = cell / FH_SEED_SIDE % FH_SEED_SIDE;
        const uint32_t axis = face / 2;
        double middle[3];
        middle[axis] = (face % 2 == 0 ? 0.5 : -0.5) * FH_SEED_SIDE;
        middle[(axis + 1) % 3] = row + 0.5 - 0.5 * FH_SEED_SIDE;
        middle[(axis + 2) % 3] = cell % FH_SEED_SIDE + 0.5 - 0.5 * FH_SEED_SIDE;
        vertex = fh_hull_climb(hull, vertex, (fh_dvec){middle[0], middle[1], middle[2]});
        hull->seeds[cell] = vertex;
    }
}

static size_t vertex_group_count(const fh_hull *hull) {
    return ((size_t)hull->vertex_count + 7) / 8;
}

static void fill_vertex_groups(const fh_hull *hull) {
    const fh_dvec first = fh_widen(hull->vertices[0]);
    double size = FLT_MIN;
    for (uint32_t i = 1; i < hull->vertex_count; i++) {
        size = fh_max(size, fh_magnitude(fh_sub(fh_widen(hull->vertices[i]), first)));
    }
    for (size_t i = 0; i < 8 * vertex_group_count(hull); i++) {
        const fh_dvec offset =
            fh_sub(fh_widen(hull->vertices[i < hull->vertex_count ? i : 0]), first);
        for (uint32_t axis = 0; axis < 3; axis++) {
            hull->groups[i / 8].axes[axis][i % 8] = fh_narrow(fh_component(offset, axis) / size);
        }
    }
}

/* A counting sort of the half-edges. Each vertex's spokes end in the order of their triangles. */
static void fill_hull_spokes(const fh_hull *hull) {
    const uint32_t half_edges = 3 * hull->triangle_count;
    memset(hull->first_spokes, 0, (hull->vertex_count + (size_t)1) * sizeof *hull->first_spokes);
    for (uint32_t edge = 0; edge < half_edges; edge++) {
        hull->first_spokes[hull->corners[edge]]++;
    }
    for (uint32_t vertex = 0; vertex < hull->vertex_count; vertex++) {
        hull->first_spokes[vertex + 1] += hull->first_spokes[vertex];
    }
    for (uint32_t edge = half_edges; edge-- > 0;) {
        hull->spokes[--hull->first_spokes[hull->corners[edge]]] =
            (fh_spoke){hull->corners[fh_next_half_edge(edge)], edge / 3};
    }
}

static void fill_hull_normals(const fh_hull *hull) {
    for (size_t triangle = 0; triangle < hull->triangle_count; triangle++) {
        const uint32_t *corners = &hull->corners[3 * triangle];
        const fh_dvec area = fh_exact_area_normal(
            hull->vertices[corners[0]], hull->vertices[corners[1]], hull->vertices[corners[2]]);
        hull->normals[triangle] = fh_unit_or(area, (fh_dvec){0.0, 1.0, 0.0});
    }
}

bool fh_hull_build_indexes(fh_mesh *mesh, size_t geometry_bytes, fh_error *error) {
    fh_hull *hull = &mesh->as.hull;
    fh_heap *heap = &mesh->heap;
    const fh_mesh_def surface = {.positions = hull->vertices,
                                 .vertex_count = hull->vertex_count,
                                 .indices = hull->corners,
                                 .index_count = 3 * (size_t)hull->triangle_count};
    const fh_soup_input input = {&surface, sizeof(fh_vec3), hull->triangle_count};
    if (!fh_build_soup(&input, mesh, geometry_bytes, error)) {
        return false;
    }

    hull->normals = fh_allocate(heap, hull->triangle_count, sizeof *hull->normals, error);
    hull->first_spokes = fh_allocate(heap, hull->vertex_count + 1, sizeof(uint32_t), error);
    hull->spokes = fh_allocate(heap, hull->triangle_count, 3 * sizeof *hull->spokes, error);
    if (hull->vertex_count <= FH_FEW_HULL_VERTICES) {
        hull->groups = fh_allocate(heap, vertex_group_count(hull), sizeof *hull->groups, error);
    } else {
        hull->seeds = fh_allocate(heap, SEED_COUNT, sizeof *hull->seeds, error);
    }
    if (hull->normals == NULL || hull->first_spokes == NULL || hull->spokes == NULL ||
        (hull->groups == NULL && hull->seeds == NULL)) {
        return false;
    }
    fill_hull_normals(hull);
    fill_hull_spokes(hull);
    if (hull->groups != NULL) {
        fill_vertex_groups(hull);
    } else {
        fill_hull_seeds(hull);
    }
    return true;
}

/* ---- Checking and releasing ---- */

/* Does the triangle across a half-edge have the same edge the other way, and lead back? */
static bool half_edge_has_twin(const fh_hull *hull, uint32_t edge) {
    const uint32_t across = hull->neighbours[edge];
    bool found = false;
    for (uint32_t i = 0; i < 3 && across < hull->triangle_count; i++) {
        const uint32_t twin = 3 * across + i;
        found |= hull->neighbours[twin] == edge / 3 &&
                 hull->corners[twin] == hull->corners[fh_next_half_edge(edge)] &&
                 hull->corners[fh_next_half_edge(twin)] == hull->corners[edge];
    }
    return found;
}

/* The exact predicates take no denormals. Bits decide, since a host may read one as 0. */
static bool hull_coordinate_is_valid(float value) {
    const uint32_t magnitude = fh_float_bits(value) & 0x7fffffffu;
    return magnitude == 0 ||
           (magnitude >= fh_float_bits(FLT_MIN) && magnitude <= fh_float_bits(FH_MAX_COORDINATE));
}

/* No vertex of a neighbour may lie outside a triangle's plane, and some must lie inside. */
static bool hull_edges_are_convex(const fh_hull *hull) {
    bool has_volume = false;
    for (uint32_t edge = 0; edge < 3 * hull->triangle_count; edge++) {
        const uint32_t *own = &hull->corners[edge - edge % 3];
        const uint32_t *other = &hull->corners[3 * (size_t)hull->neighbours[edge]];
        const uint32_t opposite = other[0] + other[1] + other[2] - hull->corners[edge] -
                                  hull->corners[fh_next_half_edge(edge)];
        const int32_t side = fh_side_of_plane(hull->vertices[own[0]], hull->vertices[own[1]],
                                              hull->vertices[own[2]], hull->vertices[opposite]);
        if (side > 0) {
            return false;
        }
        has_volume |= side < 0;
    }
    return has_volume;
}

bool fh_hull_is_valid(const fh_hull *hull) {
    bool valid = hull->vertex_count >= 4 && hull->vertex_count <= FH_MAX_HULL_VERTICES &&
                 hull->triangle_count == 2 * hull->vertex_count - 4;
    for (uint32_t i = 0; valid && i < hull->vertex_count; i++) {
        const fh_vec3 vertex = hull->vertices[i];
        valid = hull_coordinate_is_valid(vertex.x) && hull_coordinate_is_valid(vertex.y) &&
                hull_coordinate_is_valid(vertex.z);
    }
    for (uint32_t edge = 0; valid && edge < 3 * hull->triangle_count; edge++) {
        valid = hull->corners[edge] < hull->vertex_count && half_edge_has_twin(hull, edge);
    }
    return valid && hull_edges_are_convex(hull);
}

void fh_hull_release(fh_hull *hull, fh_heap *heap) {
    const size_t half_edges = 3 * (size_t)hull->triangle_count;
    fh_release(heap, hull->vertices, hull->vertex_count, sizeof *hull->vertices);
    fh_release(heap, hull->corners, half_edges, sizeof *hull->corners);
    fh_release(heap, hull->neighbours, half_edges, sizeof *hull->neighbours);
    fh_release(heap, hull->normals, hull->triangle_count, sizeof *hull->normals);
    fh_release(heap, hull->first_spokes, hull->vertex_count + 1, sizeof *hull->first_spokes);
    fh_release(heap, hull->spokes, half_edges, sizeof *hull->spokes);
    fh_release(heap, hull->groups, vertex_group_count(hull), sizeof *hull->groups);
    fh_release(heap, hull->seeds, SEED_COUNT, sizeof *hull->seeds);
}

/* ---- Creating ---- */

static bool check_hull_input(const fh_mesh_def *def, fh_error *error) {
    if (def == NULL) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT, "def is NULL");
    }
    if (def->indices != NULL || def->indices16 != NULL || def->index_count != 0) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT,
                       "a hull takes no indices: indices and indices16 must be NULL, and "
                       "index_count 0");
    }
    if (def->materials != NULL) {
        return FH_FAIL(error, FH_ERROR_ARGUMENT,
                       "a hull takes no materials: give its collider a material instead");
    }
    return fh_check_vertices(def, error) &&
           (def->vertex_count >= 4 ||
            FH_FAIL(error, FH_ERROR_ARGUMENT,
                    "vertex_count is %zu: a hull needs four vertices that are not in one plane",
                    def->vertex_count));
}

fh_mesh *fh_mesh_create_hull(const fh_mesh_def *def, fh_error *error) {
    if (!check_hull_input(def, error)) {
        return NULL;
    }
    fh_mesh *mesh = fh_mesh_begin(FH_MESH_SOUP, def->up, &def->allocator, error);
    if (mesh == NULL) {
        return NULL;
    }
    mesh->solid = true;
    fh_hull *hull = &mesh->as.hull;
    const size_t bare_bytes = mesh->heap.bytes;
    bool built = fh_hull_build_geometry(def, &mesh->heap, hull, error);
    if (built && hull->triangle_count > FH_MAX_TRIANGLES) {
        built = FH_FAIL(error, FH_ERROR_LIMIT, "the hull's %u triangles are past the limit of %u",
                        hull->triangle_count, FH_MAX_TRIANGLES);
    }
    built = built && fh_hull_build_indexes(mesh, mesh->heap.bytes - bare_bytes, error);
    return fh_mesh_finish(mesh, built, error);
}
