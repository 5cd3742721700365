/* Pairing a soup's triangles into quads (stage 2 of the build), and storing those (stage 4).
 *
 * Two triangles can be partners if they have a shared edge. The vertex of each that is off that
 * edge is its opposite vertex. Vertices are matched by their bits and not by their indices, so
 * unwelded meshes pair as well as welded ones.
 *
 * Most meshes list the two triangles of a quad together, so neighbours in the list are tried first.
 * The triangles that are left meet through a hash table of edges. */
#include "mesh/soup/soup_build.h"

/* A quad's stretch is the distance between its opposite vertices, in lengths of the shared edge. A
 * rectangle's is 1. Triangles from two neighbouring squares, which a list that is out of step
 * offers, have 2.2, and may pair only once all else has failed. */
#define MAX_STRETCH_IN_LIST 1.6
#define MAX_STRETCH_BY_EDGE 4.0

/* The size of the table of edges, for each triangle that has no partner yet. */
#define EDGE_BUCKETS_PER_TRIANGLE 6u

static const uint32_t vertex_after[3] = {1, 2, 0};
static const uint32_t vertex_before[3] = {2, 0, 1};

/* How two triangles meet, in vertex indices from 0 to 2. */
typedef struct shared_edge {
    uint32_t first_opposite, second_opposite;
    uint32_t second_start; /* the second's vertex at which the first enters the edge */
} shared_edge;

FH_INLINE bool vertices_match(fh_vec3 a, fh_vec3 b) {
    return ((fh_float_bits(a.x) ^ fh_float_bits(b.x)) | (fh_float_bits(a.y) ^ fh_float_bits(b.y)) |
            (fh_float_bits(a.z) ^ fh_float_bits(b.z))) == 0;
}

/* Returns 3 if the point is none of the triangle's vertices. */
FH_INLINE uint32_t matching_vertex(const fh_input_triangle *triangle, fh_vec3 point) {
    const uint32_t matches = (uint32_t)vertices_match(fh_input_vertex(triangle, 0), point) |
                             (uint32_t)vertices_match(fh_input_vertex(triangle, 1), point) << 1 |
                             (uint32_t)vertices_match(fh_input_vertex(triangle, 2), point) << 2;
    return fh_lowest_bit(matches | 8u);
}

FH_INLINE bool find_shared_edge(const fh_input_triangle *first, const fh_input_triangle *second,
                                shared_edge *edge) {
    const uint32_t in_second[3] = {matching_vertex(second, fh_input_vertex(first, 0)),
                                   matching_vertex(second, fh_input_vertex(first, 1)),
                                   matching_vertex(second, fh_input_vertex(first, 2))};
    for (uint32_t opposite = 0; opposite < 3; opposite++) {
        const uint32_t start = in_second[vertex_after[opposite]];
        const uint32_t end = in_second[vertex_before[opposite]];
        if (start < 3 && end < 3) {
            *edge = (shared_edge){opposite, 3 - start - end, start};
            return true;
        }
    }
    return false;
}

FH_INLINE double squared_vertex_distance(fh_vec3 a, fh_vec3 b) {
    const fh_dvec offset = fh_sub(fh_widen(a), fh_widen(b));
    return fh_dot(offset, offset);
}

static bool would_be_compact_quad(const fh_input_triangle *first, const fh_input_triangle *second,
                                  double max_stretch) {
    shared_edge edge;
    if (!find_shared_edge(first, second, &edge)) {
        return false;
    }
    const double squared_length =
        squared_vertex_distance(fh_input_vertex(first, vertex_after[edge.first_opposite]),
                                fh_input_vertex(first, vertex_before[edge.first_opposite]));
    return squared_vertex_distance(fh_input_vertex(first, edge.first_opposite),
                                   fh_input_vertex(second, edge.second_opposite)) <=
           max_stretch * max_stretch * squared_length;
}

/* Sets every triangle's partner, and returns how many triangles have none. */
static uint32_t pair_list_neighbours(const fh_soup_input *input, uint32_t *partners) {
    uint32_t lone_count = 0;
    fh_input_triangle previous = {0};
    for (uint32_t triangle = 0; triangle < input->triangle_count; triangle++) {
        const fh_input_triangle current = fh_input_triangle_at(input, triangle);
        const fh_dtriangle wide = fh_widen_triangle((fh_triangle){fh_input_vertex(&current, 0),
                                                                  fh_input_vertex(&current, 1),
                                                                  fh_input_vertex(&current, 2)});
        if (!fh_has_area(&wide)) {
            partners[triangle] = FH_PARTNER_DEGENERATE;
        } else if (triangle > 0 && partners[triangle - 1] == FH_PARTNER_NONE &&
                   would_be_compact_quad(&previous, &current, MAX_STRETCH_IN_LIST)) {
            partners[triangle - 1] = triangle;
            partners[triangle] = triangle - 1;
            lone_count--;
        } else {
            partners[triangle] = FH_PARTNER_NONE;
            lone_count++;
        }
        previous = current;
    }
    return lone_count;
}

FH_INLINE uint32_t hash_vertex(fh_vec3 vertex) {
    const uint64_t mixed = fh_float_bits(vertex.x) * 0x9e3779b97f4a7c15u ^
                           fh_float_bits(vertex.y) * 0xc2b2ae3d27d4eb4fu ^
                           fh_float_bits(vertex.z) * 0x165667b19e3779f9u;
    return (uint32_t)((mixed ^ mixed >> 32) * 0x9e3779b97f4a7c15u >> 32);
}

/* Pairs a lone triangle with an earlier one, or else enters its edges in the table. Each bucket
 * holds the latest lone triangle with an edge that hashes there. A collision only loses a chance to
 * pair, so no input makes this slow. */
static void pair_by_edge(const fh_soup_input *input, uint32_t triangle, uint32_t *buckets,
                         uint32_t bucket_count, uint32_t *partners) {
    const fh_input_triangle current = fh_input_triangle_at(input, triangle);
    const uint32_t hashes[3] = {hash_vertex(fh_input_vertex(&current, 0)),
                                hash_vertex(fh_input_vertex(&current, 1)),
                                hash_vertex(fh_input_vertex(&current, 2))};
    uint32_t *own_buckets[3];
    for (uint32_t edge = 0; edge < 3; edge++) {
        const uint32_t hash = hashes[edge] + hashes[vertex_after[edge]];
        own_buckets[edge] = &buckets[(uint64_t)hash * bucket_count >> 32];
        const uint32_t other = *own_buckets[edge];
        if (other != FH_NO_TRIANGLE && partners[other] == FH_PARTNER_NONE) {
            const fh_input_triangle earlier = fh_input_triangle_at(input, other);
            if (would_be_compact_quad(&earlier, &current, MAX_STRETCH_BY_EDGE)) {
                partners[other] = triangle;
                partners[triangle] = other;
                return;
            }
        }
    }
    *own_buckets[0] = *own_buckets[1] = *own_buckets[2] = triangle;
}

bool fh_pair_triangles(const fh_soup_input *input, fh_heap *heap, fh_quad_pairing *pairing,
                       fh_error *error) {
    uint32_t *partners = fh_allocate(heap, input->triangle_count, sizeof *partners, error);
    pairing->partners = partners;
    if (partners == NULL) {
        return false;
    }

    /* Pair neighbours in the list. */
    const uint32_t lone_count = pair_list_neighbours(input, partners);

    /* Pair the rest through their edges. */
    const uint32_t bucket_count = EDGE_BUCKETS_PER_TRIANGLE * lone_count;
    uint32_t *buckets = fh_allocate(heap, bucket_count, sizeof *buckets, error);
    if (buckets == NULL) {
        return false;
    }
    memset(buckets, 0xff, bucket_count * sizeof *buckets); /* FH_NO_TRIANGLE in each */
    for (uint32_t triangle = 0; triangle < input->triangle_count; triangle++) {
        if (partners[triangle] == FH_PARTNER_NONE) {
            pair_by_edge(input, triangle, buckets, bucket_count, partners);
        }
    }
    fh_release(heap, buckets, bucket_count, sizeof *buckets);

    /* Count each quad at its lower triangle. */
    uint32_t quad_count = 0;
    uint32_t degenerate_count = 0;
    for (uint32_t triangle = 0; triangle < input->triangle_count; triangle++) {
        quad_count += partners[triangle] > triangle;
        degenerate_count += partners[triangle] == FH_PARTNER_DEGENERATE;
    }
    *pairing = (fh_quad_pairing){partners, quad_count, degenerate_count};
    return true;
}

/* Storing the quads. */

/* Stores a vertex of the quad's first or second triangle as one of its corners, and notes which
 * corner that is, so that the caller's order of vertices can be recovered. */
FH_INLINE void store_quad_corner(fh_quad *quad, uint32_t corner, uint32_t which,
                                 const fh_input_triangle *triangle, uint32_t vertex) {
    quad->corners[0][corner] = fh_input_vertex(triangle, vertex).x;
    quad->corners[1][corner] = fh_input_vertex(triangle, vertex).y;
    quad->corners[2][corner] = fh_input_vertex(triangle, vertex).z;
    quad->infos[which].attributes |= corner << (FH_ORDER_SHIFT + 2 * (vertex & 3u));
}

static fh_triangle_info input_triangle_info(const fh_soup_input *input, uint32_t triangle) {
    const uint16_t *materials = input->def->materials;
    return (fh_triangle_info){triangle, materials != NULL ? materials[triangle] : 0u};
}

/* The shared edge runs from corner 2 to corner 0, and the opposite vertices are corners 1 and 3. */
static void store_one_quad(const fh_soup_input *input, const fh_quad_pairing *pairing,
                           uint32_t triangle, uint32_t slot, fh_soup *soup) {
    FH_ASSERT(slot < soup->quad_count);
    const uint32_t partner = pairing->partners[triangle];
    const fh_input_triangle first = fh_input_triangle_at(input, triangle);
    fh_quad *quad = &soup->quads[slot];
    *quad = (fh_quad){.infos = {input_triangle_info(input, triangle), {FH_NO_TRIANGLE, 0}}};
    shared_edge edge = {0, 0, 0};
    if (partner < FH_PARTNER_DEGENERATE) {
        const fh_input_triangle second = fh_input_triangle_at(input, partner);
        const bool shares_edge = find_shared_edge(&first, &second, &edge);
        FH_ASSERT(shares_edge);
        (void)shares_edge;
        quad->infos[1] = input_triangle_info(input, partner);
        store_quad_corner(quad, 2, 1, &second, edge.second_start);
        store_quad_corner(quad, 3, 1, &second, edge.second_opposite);
        store_quad_corner(quad, 0, 1, &second, 3 - edge.second_start - edge.second_opposite);
        soup->quad_of[partner] = slot;
    } else {
        store_quad_corner(quad, 3, 1, &first, vertex_after[0]); /* a copy of corner 2 */
    }
    store_quad_corner(quad, 0, 0, &first, vertex_before[edge.first_opposite]);
    store_quad_corner(quad, 1, 0, &first, edge.first_opposite);
    store_quad_corner(quad, 2, 0, &first, vertex_after[edge.first_opposite]);
    soup->quad_of[triangle] = slot;
}

bool fh_store_quads(const fh_soup_input *input, const fh_quad_pairing *pairing,
                    const fh_built_bvh *bvh, fh_heap *heap, fh_soup *soup, fh_error *error) {
    soup->quad_count = pairing->quad_count;
    soup->quad_of = fh_allocate(heap, input->triangle_count, sizeof *soup->quad_of, error);
    if (soup->quad_of == NULL) {
        return false;
    }
    soup->quads = fh_allocate(heap, soup->quad_count + 1, sizeof *soup->quads, error);
    if (soup->quads == NULL) {
        return false;
    }
    uint32_t slot = 0;
    for (; slot < bvh->item_count; slot++) {
        store_one_quad(input, pairing, bvh->items[slot].index, slot, soup);
    }
    for (uint32_t triangle = 0; slot < soup->quad_count; triangle++) {
        if (pairing->partners[triangle] == FH_PARTNER_DEGENERATE) {
            store_one_quad(input, pairing, triangle, slot++, soup);
        }
    }
    return true;
}
