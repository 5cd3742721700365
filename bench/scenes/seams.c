#include "scenes/seams.h"

#include "harness/memory.h"
#include "scenes/maths.h"

#include <stdlib.h>
#include <string.h>

/* A set of edges, known by a 64-bit hash of their ends, which welds an unwelded mesh. A vertex is
 * stored as the edge from itself to itself. */
typedef struct EdgeSet {
    uint64_t *keys; /* open addressing; zero is empty */
    size_t capacity;
} EdgeSet;

typedef struct Search {
    EdgeSet edges; /* of all floors, each turning the same way; then the vertices to pass over */
    Queries found;
} Search;

/* Edge a to b of a triangle whose third corner is c. */
typedef void VisitEdge(Search *search, fh_vec3 a, fh_vec3 b, fh_vec3 c);

static uint64_t edge_key(fh_vec3 from, fh_vec3 to) {
    const float ends[6] = {from.x, from.y, from.z, to.x, to.y, to.z};
    uint64_t words[3];
    memcpy(words, ends, sizeof words);
    return scramble(scramble(scramble(words[0] + 1) + words[1]) + words[2]) | 1;
}

static uint64_t *slot_of(const EdgeSet *set, uint64_t key) {
    size_t slot = (size_t)(key >> 1) % set->capacity;
    while (set->keys[slot] && set->keys[slot] != key) {
        slot = (slot + 1) % set->capacity;
    }
    return &set->keys[slot];
}

static bool contains(const EdgeSet *set, fh_vec3 from, fh_vec3 to) {
    return *slot_of(set, edge_key(from, to)) != 0;
}

static void insert(EdgeSet *set, fh_vec3 from, fh_vec3 to) {
    const uint64_t key = edge_key(from, to);
    *slot_of(set, key) = key;
}

static void each_floor_edge(const Scene *scene, Search *search, VisitEdge *visit) {
    for (size_t i = 0; i < scene->triangle_count; i++) {
        fh_triangle t = scene_triangle(scene, i);
        if (!is_floor(t)) {
            continue;
        }
        if (area_xz(t.a, t.b, t.c) < 0) {
            t = (fh_triangle){t.a, t.c, t.b};
        }
        visit(search, t.a, t.b, t.c);
        visit(search, t.b, t.c, t.a);
        visit(search, t.c, t.a, t.b);
    }
}

static void add_query(Search *search, fh_vec3 point) {
    point.y += START_HEIGHT;
    search->found.origins[search->found.count++] = point;
}

static void note_edge(Search *search, fh_vec3 a, fh_vec3 b, fh_vec3 c) {
    (void)c;
    insert(&search->edges, a, b);
}

/* Rounding puts the middle of an edge on one side of it. The triangle on that side adds the query,
 * if it holds the point, so a floor is certain to be there. */
static void try_edge(Search *search, fh_vec3 a, fh_vec3 b, fh_vec3 c) {
    if (!contains(&search->edges, b, a)) {
        insert(&search->edges, a, a);
        insert(&search->edges, b, b);
        return;
    }
    const fh_vec3 middle = add_scaled(a, subtract(b, a), 0.5f);
    const double side = area_xz(middle, a, b);
    const bool ours = side > 0 || (side == 0 && edge_key(a, b) < edge_key(b, a));
    if (ours && area_xz(middle, b, c) > 0 && area_xz(middle, c, a) > 0) {
        add_query(search, middle);
    }
}

static void try_vertex(Search *search, fh_vec3 a, fh_vec3 b, fh_vec3 c) {
    (void)b;
    (void)c;
    if (!contains(&search->edges, a, a)) {
        insert(&search->edges, a, a);
        add_query(search, a);
    }
}

Queries queries_over_seams(const Scene *scene) {
    const size_t most = 3 * scene->triangle_count + scene->vertex_count;
    Search search = {.edges = {ALLOCATE(uint64_t, 2 * most + 1), 2 * most + 1},
                     .found = {.origins = ALLOCATE(fh_vec3, most)}};
    each_floor_edge(scene, &search, note_edge);
    each_floor_edge(scene, &search, try_edge);
    each_floor_edge(scene, &search, try_vertex);
    free(search.edges.keys);
    return search.found;
}
