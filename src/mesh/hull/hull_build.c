/* The convex hull of points, by inserting them in a random order (Clarkson and Shor, Applications
 * of Random Sampling in Computational Geometry II, 1989).
 *
 * A point sees a facet if it lies strictly outside the facet's plane. Inserting it removes the
 * facets that it sees, and joins it to the horizon: their border with those that it does not see.
 * That test is exact, so the hull is convex and closed after every insertion, and a point that
 * repeats another or lies on the surface sees nothing.
 *
 * Removed facets are kept, and lead to those that replaced them. A point finds a facet that it sees
 * by following that history, in about log n steps whatever the points are. The order comes from a
 * fixed seed, so the result is the same everywhere. */
#include "geometry/predicates.h"
#include "mesh/hull/hull.h"

#define NO_FACET UINT32_MAX
#define NOT_REMOVED UINT32_MAX
#define NOT_A_CORNER UINT32_MAX

typedef struct hull_facet {
    uint32_t corners[3];
    /* Across the edge from each corner to the next. Those of a removed facet were removed with it,
     * or were made then. */
    uint32_t neighbours[3];
    uint32_t removed_by; /* a point, or NOT_REMOVED */
    uint32_t tested_by;  /* the latest point that was tested against it, plus 1 */
    uint32_t next;       /* in a stack of facets to visit; at the end, its triangle's index */
} hull_facet;

typedef struct hull_builder {
    fh_heap *heap;
    fh_error *error;
    fh_vec3 *points;
    uint32_t *notes; /* scratch memory for each point */
    hull_facet *facets;
    uint32_t point_count, facet_count, facet_capacity;
} hull_builder;

/* ---- Inserting one point ---- */

static int32_t side_of_facet(const hull_builder *builder, const hull_facet *facet, uint32_t point) {
    const fh_vec3 *points = builder->points;
    return fh_side_of_plane(points[facet->corners[0]], points[facet->corners[1]],
                            points[facet->corners[2]], points[point]);
}

/* True the first time that a point is tested against a facet that it sees. */
static bool newly_sees_facet(const hull_builder *builder, uint32_t point, hull_facet *facet) {
    const bool is_new = facet->tested_by != point + 1;
    facet->tested_by = point + 1;
    return is_new && side_of_facet(builder, facet, point) > 0;
}

/* A facet of the present hull that a point sees, or NO_FACET. What a point sees is connected. So if
 * it saw a facet and is still outside after that was removed, it sees one of the replacements, and
 * reaches it by way of other facets that it saw. */
static uint32_t find_seen_facet(const hull_builder *builder, uint32_t point) {
    hull_facet *facets = builder->facets;
    uint32_t top = NO_FACET;
    for (uint32_t first = 0; first < 4 && top == NO_FACET; first++) {
        facets[first].next = NO_FACET;
        top = newly_sees_facet(builder, point, &facets[first]) ? first : NO_FACET;
    }
    while (top != NO_FACET && facets[top].removed_by != NOT_REMOVED) {
        const hull_facet *facet = &facets[top];
        top = facet->next;
        bool is_replacement = false;
        for (uint32_t edge = 0; edge < 3 && !is_replacement; edge++) {
            hull_facet *neighbour = &facets[facet->neighbours[edge]];
            if (newly_sees_facet(builder, point, neighbour)) {
                is_replacement = neighbour->removed_by != facet->removed_by;
                neighbour->next = is_replacement ? NO_FACET : top;
                top = facet->neighbours[edge];
            }
        }
    }
    return top;
}

static bool reserve_facets(hull_builder *builder, uint32_t more) {
    if (builder->facet_capacity - builder->facet_count >= more) {
        return true;
    }
    if (builder->facet_capacity > UINT32_MAX / 2) {
        return FH_FAIL(builder->error, FH_ERROR_LIMIT, "the hull has too many corners to build");
    }
    const uint32_t capacity = builder->facet_capacity == 0 ? 256 : 2 * builder->facet_capacity;
    hull_facet *facets = fh_resize(builder->heap, builder->facets, builder->facet_capacity,
                                   capacity, sizeof *facets, builder->error);
    if (facets != NULL) {
        builder->facets = facets;
        builder->facet_capacity = capacity;
    }
    return facets != NULL;
}

/* The edge of a facet that starts at one of its corners. */
static uint32_t facet_edge_from(const hull_facet *facet, uint32_t point) {
    return facet->corners[0] == point ? 0u : facet->corners[1] == point ? 1u : 2u;
}

/* Joins a point to an edge of the horizon, and notes the new facet under the edge's start. */
static void add_facet_on_horizon(hull_builder *builder, uint32_t point, hull_facet *removed,
                                 uint32_t edge) {
    FH_ASSERT(builder->facet_count < builder->facet_capacity);
    const uint32_t index = builder->facet_count++;
    const uint32_t from = removed->corners[edge];
    const uint32_t to = removed->corners[(edge + 1) % 3];
    const uint32_t kept = removed->neighbours[edge];
    builder->facets[index] =
        (hull_facet){{from, to, point}, {kept, NO_FACET, NO_FACET}, NOT_REMOVED, 0, NO_FACET};
    builder->facets[kept].neighbours[facet_edge_from(&builder->facets[kept], to)] = index;
    removed->neighbours[edge] = index;
    builder->notes[from] = index;
}

static bool insert_hull_point(hull_builder *builder, uint32_t point) {
    uint32_t top = find_seen_facet(builder, point);
    const uint32_t first_new = builder->facet_count;
    if (top != NO_FACET) {
        builder->facets[top].removed_by = point;
    }
    while (top != NO_FACET) {
        if (!reserve_facets(builder, 3)) {
            return false;
        }
        hull_facet *facet = &builder->facets[top];
        top = facet->next;
        for (uint32_t edge = 0; edge < 3; edge++) {
            hull_facet *neighbour = &builder->facets[facet->neighbours[edge]];
            if (newly_sees_facet(builder, point, neighbour)) {
                neighbour->removed_by = point;
                neighbour->next = top;
                top = facet->neighbours[edge];
            } else if (neighbour->removed_by == NOT_REMOVED) {
                add_facet_on_horizon(builder, point, facet, edge);
            }
        }
    }
    for (uint32_t index = first_new; index < builder->facet_count; index++) {
        const uint32_t following = builder->notes[builder->facets[index].corners[1]];
        builder->facets[index].neighbours[1] = following;
        builder->facets[following].neighbours[2] = index;
    }
    return true;
}

/* ---- Inserting them all ---- */

static void swap_hull_points(fh_vec3 *points, uint32_t first, uint32_t second) {
    const fh_vec3 displaced = points[first];
    points[first] = points[second];
    points[second] = displaced;
}

/* A denormal becomes 0, as on a host that flushes them. */
static float without_denormal(float value) {
    const uint32_t bits = fh_float_bits(value);
    return (bits & 0x7f800000u) == 0 ? fh_float_from_bits(bits & 0x80000000u) : value;
}

static void read_shuffled_points(const fh_mesh_def *def, fh_vec3 *points) {
    const size_t stride = def->stride == 0 ? sizeof(fh_vec3) : def->stride;
    uint64_t state = 0;
    for (uint32_t i = 0; i < def->vertex_count; i++) {
        /* SplitMix64 (Steele, Lea and Flood, 2014). */
        state += 0x9e3779b97f4a7c15u;
        uint64_t bits = (state ^ state >> 30) * 0xbf58476d1ce4e5b9u;
        bits = (bits ^ bits >> 27) * 0x94d049bb133111ebu;
        const fh_vec3 given = fh_point_at(def->positions, stride, i);
        points[i] = (fh_vec3){without_denormal(given.x), without_denormal(given.y),
                              without_denormal(given.z)};
        swap_hull_points(points, i, (uint32_t)((bits >> 32) * (i + 1u) >> 32));
    }
}

/* Is a point off the point, line or plane of the first one, two or three? */
static bool point_adds_dimension(const fh_vec3 *points, uint32_t count, fh_vec3 point) {
    if (count == 1) {
        return fh_magnitude(fh_sub(fh_widen(point), fh_widen(points[0]))) != 0.0;
    }
    return count == 2 ? fh_magnitude(fh_exact_area_normal(points[0], points[1], point)) != 0.0
                      : fh_side_of_plane(points[0], points[1], points[2], point) != 0;
}

/* Brings four points that enclose a volume to the front, and starts the hull afresh with them. */
static bool start_with_tetrahedron(hull_builder *builder) {
    static const char *const places[3] = {"at one point", "on one line", "in one plane"};
    static const hull_facet tetrahedron[4] = {{{0, 1, 2}, {1, 2, 3}, NOT_REMOVED, 0, NO_FACET},
                                              {{1, 0, 3}, {0, 3, 2}, NOT_REMOVED, 0, NO_FACET},
                                              {{2, 1, 3}, {0, 1, 3}, NOT_REMOVED, 0, NO_FACET},
                                              {{0, 2, 3}, {0, 2, 1}, NOT_REMOVED, 0, NO_FACET}};
    fh_vec3 *points = builder->points;
    uint32_t found = 1;
    for (uint32_t i = 1; i < builder->point_count && found < 4; i++) {
        if (point_adds_dimension(points, found, points[i])) {
            swap_hull_points(points, found++, i);
        }
    }
    if (found < 4) {
        return FH_FAIL(builder->error, FH_ERROR_ARGUMENT,
                       "the vertices all lie %s: a hull needs four that are not in one plane",
                       places[found - 1]);
    }
    if (fh_side_of_plane(points[0], points[1], points[2], points[3]) > 0) {
        swap_hull_points(points, 0, 1);
    }
    builder->facet_count = 0;
    if (!reserve_facets(builder, 4)) {
        return false;
    }
    memcpy(builder->facets, tetrahedron, sizeof tetrahedron);
    builder->facet_count = 4;
    return true;
}

static bool insert_hull_points(hull_builder *builder) {
    bool built = start_with_tetrahedron(builder);
    for (uint32_t point = 4; built && point < builder->point_count; point++) {
        built = insert_hull_point(builder, point);
    }
    return built;
}

/* ---- Keeping only the true corners ---- */

/* Drops the points that are not corners, where three or more edges bend, and notes each one's new
 * index. Returns false if the facets use one that was dropped: later points can leave an early one
 * in the middle of a face or an edge. */
static bool keep_only_corners(hull_builder *builder) {
    uint32_t *notes = builder->notes;
    memset(notes, 0, builder->point_count * sizeof *notes);
    uint32_t triangle_count = 0;
    for (uint32_t index = 0; index < builder->facet_count; index++) {
        const hull_facet *facet = &builder->facets[index];
        triangle_count += facet->removed_by == NOT_REMOVED;
        for (uint32_t edge = 0; edge < 3 && facet->removed_by == NOT_REMOVED; edge++) {
            const hull_facet *neighbour = &builder->facets[facet->neighbours[edge]];
            const uint32_t from = facet->corners[edge];
            const uint32_t opposite =
                neighbour->corners[(facet_edge_from(neighbour, from) + 1) % 3];
            notes[from] += notes[from] < 3 && side_of_facet(builder, facet, opposite) != 0;
        }
    }
    uint32_t kept = 0;
    for (uint32_t point = 0; point < builder->point_count; point++) {
        builder->points[kept] = builder->points[point];
        notes[point] = notes[point] == 3 ? kept++ : NOT_A_CORNER;
    }
    builder->point_count = kept;
    return triangle_count == 2 * kept - 4; /* Euler's formula */
}

/* ---- Storing the result ---- */

/* Numbers the facets that remain. Those that face up come first, since a height on the hull's
 * outline ties between the top and the bottom, and the lower index wins. */
static void number_hull_triangles(const hull_builder *builder, fh_up up, uint32_t triangle_count) {
    uint32_t upward = 0;
    uint32_t others = triangle_count;
    for (uint32_t index = 0; index < builder->facet_count; index++) {
        hull_facet *facet = &builder->facets[index];
        if (facet->removed_by == NOT_REMOVED) {
            const fh_vec3 *points = builder->points;
            const fh_dvec area = fh_exact_area_normal(points[builder->notes[facet->corners[0]]],
                                                      points[builder->notes[facet->corners[1]]],
                                                      points[builder->notes[facet->corners[2]]]);
            facet->next = (up == FH_UP_Z ? area.z : area.y) > 0.0 ? upward++ : --others;
        }
    }
    FH_ASSERT(upward == others);
}

/* A triangle starts at the corner opposite its longest edge. A sliver's normal, worked out in the
 * usual way from there, is then the least spoiled by rounding. */
static uint32_t widest_facet_corner(const hull_builder *builder, const hull_facet *facet) {
    uint32_t widest = 0;
    double longest = 0.0;
    for (uint32_t corner = 0; corner < 3; corner++) {
        const fh_vec3 from = builder->points[builder->notes[facet->corners[(corner + 1) % 3]]];
        const fh_vec3 to = builder->points[builder->notes[facet->corners[(corner + 2) % 3]]];
        const fh_dvec edge = fh_sub(fh_widen(to), fh_widen(from));
        if (fh_dot(edge, edge) > longest) {
            longest = fh_dot(edge, edge);
            widest = corner;
        }
    }
    return widest;
}

static bool store_hull_geometry(const hull_builder *builder, fh_up up, fh_hull *hull) {
    hull->vertex_count = builder->point_count;
    hull->triangle_count = 2 * builder->point_count - 4;
    const size_t half_edges = 3 * (size_t)hull->triangle_count;
    hull->vertices =
        fh_allocate(builder->heap, hull->vertex_count, sizeof(fh_vec3), builder->error);
    hull->corners = fh_allocate(builder->heap, half_edges, sizeof(uint32_t), builder->error);
    hull->neighbours = fh_allocate(builder->heap, half_edges, sizeof(uint32_t), builder->error);
    if (hull->vertices == NULL || hull->corners == NULL || hull->neighbours == NULL) {
        return false;
    }
    memcpy(hull->vertices, builder->points, hull->vertex_count * sizeof(fh_vec3));
    number_hull_triangles(builder, up, hull->triangle_count);
    for (uint32_t index = 0; index < builder->facet_count; index++) {
        const hull_facet *facet = &builder->facets[index];
        if (facet->removed_by != NOT_REMOVED) {
            continue;
        }
        const uint32_t first = widest_facet_corner(builder, facet);
        for (uint32_t i = 0; i < 3; i++) {
            const uint32_t edge = (first + i) % 3;
            hull->corners[3 * facet->next + i] = builder->notes[facet->corners[edge]];
            hull->neighbours[3 * facet->next + i] = builder->facets[facet->neighbours[edge]].next;
        }
    }
    return true;
}

bool fh_hull_build_geometry(const fh_mesh_def *def, fh_heap *heap, fh_hull *hull, fh_error *error) {
    FH_ASSERT(def->vertex_count >= 4 && def->vertex_count < UINT32_MAX);
    hull_builder builder = {heap, error, .point_count = (uint32_t)def->vertex_count};
    builder.points = fh_allocate(heap, def->vertex_count, sizeof *builder.points, error);
    builder.notes = fh_allocate(heap, def->vertex_count, sizeof *builder.notes, error);
    bool built = builder.points != NULL && builder.notes != NULL;
    if (built) {
        read_shuffled_points(def, builder.points);
    }

    /* A second pass is given only corners, and so is the last. */
    do {
        built = built && insert_hull_points(&builder);
    } while (built && !keep_only_corners(&builder));

    built = built && store_hull_geometry(&builder, def->up, hull);
    fh_release(heap, builder.facets, builder.facet_capacity, sizeof *builder.facets);
    fh_release(heap, builder.notes, def->vertex_count, sizeof *builder.notes);
    fh_release(heap, builder.points, def->vertex_count, sizeof *builder.points);
    return built;
}
