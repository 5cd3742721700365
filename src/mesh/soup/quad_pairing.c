/* Most meshes list the two halves of a quad together, so neighbours in the list are tried first.
 * What is left meets through a table of edges. */
#include "mesh/soup/pairing.h"

/* The corners of two triangles that are off their shared edge, and which of the second's starts
 * that edge as the first one runs it. */
typedef struct hinge {
    uint32_t first_tip, second_tip, second_start;
} hinge;

static const uint32_t following[3] = {1, 2, 0};
static const uint32_t preceding[3] = {2, 0, 1};

FH_INLINE fh_dtriangle widen(const fh_corners *t) {
    return fh_widen_triangle(
        (fh_triangle){fh_corner_point(t, 0), fh_corner_point(t, 1), fh_corner_point(t, 2)});
}

static uint32_t bits_of(float value) {
    uint32_t bits = 0;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

FH_INLINE bool same_bits(fh_vec3 a, fh_vec3 b) {
    return ((bits_of(a.x) ^ bits_of(b.x)) | (bits_of(a.y) ^ bits_of(b.y)) |
            (bits_of(a.z) ^ bits_of(b.z))) == 0;
}

/* 3 if the point is no corner. */
FH_INLINE uint32_t corner_at(const fh_corners *t, fh_vec3 point) {
    const uint32_t matches = (uint32_t)same_bits(fh_corner_point(t, 0), point) |
                             (uint32_t)same_bits(fh_corner_point(t, 1), point) << 1 |
                             (uint32_t)same_bits(fh_corner_point(t, 2), point) << 2;
    return fh_lowest_bit(matches | 8u);
}

FH_INLINE bool find_hinge(const fh_corners *first, const fh_corners *second, hinge *found) {
    const uint32_t twins[3] = {corner_at(second, fh_corner_point(first, 0)),
                               corner_at(second, fh_corner_point(first, 1)),
                               corner_at(second, fh_corner_point(first, 2))};
    for (uint32_t tip = 0; tip < 3; tip++) {
        const uint32_t start = twins[following[tip]];
        const uint32_t end = twins[preceding[tip]];
        if (start < 3 && end < 3) {
            *found = (hinge){tip, 3 - start - end, start};
            return true;
        }
    }
    return false;
}

FH_INLINE double squared_distance(fh_vec3 a, fh_vec3 b) {
    const fh_dvec offset = fh_sub(fh_widen(a), fh_widen(b));
    return fh_dot(offset, offset);
}

/* Would the two make a compact quad? Its tips are no further apart than `stretch` hinges. */
static bool quads_well(const fh_corners *first, const fh_corners *second, double stretch) {
    hinge h;
    if (!find_hinge(first, second, &h)) {
        return false;
    }
    const double hinge_squared = squared_distance(fh_corner_point(first, following[h.first_tip]),
                                                  fh_corner_point(first, preceding[h.first_tip]));
    return squared_distance(fh_corner_point(first, h.first_tip),
                            fh_corner_point(second, h.second_tip)) <=
           stretch * stretch * hinge_squared;
}

/* A rectangle's tips are 1 hinge apart. The halves of two neighbouring squares, which a list that
 * is out of step offers, are 2.2 apart: they may pair only once all else has failed. */
#define STRETCH_IN_LIST 1.6
#define STRETCH_AT_LAST 4.0

static void join(uint32_t *partners, uint32_t first, uint32_t second) {
    partners[first] = second;
    partners[second] = first;
}

/* Returns how many are left alone. */
static uint32_t quad_neighbours(const fh_source *source, uint32_t *partners) {
    uint32_t alone = 0;
    fh_corners previous = {0};
    for (uint32_t index = 0; index < source->triangle_count; index++) {
        const fh_corners current = fh_source_corners(source, index);
        const fh_dtriangle wide = widen(&current);
        if (!fh_has_area(&wide)) {
            partners[index] = FH_DEGENERATE;
        } else if (index > 0 && partners[index - 1] == FH_ALONE &&
                   quads_well(&previous, &current, STRETCH_IN_LIST)) {
            join(partners, index - 1, index);
            alone--;
        } else {
            partners[index] = FH_ALONE;
            alone++;
        }
        previous = current;
    }
    return alone;
}

FH_INLINE uint32_t hash_point(fh_vec3 point) {
    const uint64_t mixed = bits_of(point.x) * 0x9e3779b97f4a7c15u ^
                           bits_of(point.y) * 0xc2b2ae3d27d4eb4fu ^
                           bits_of(point.z) * 0x165667b19e3779f9u;
    return (uint32_t)((mixed ^ mixed >> 32) * 0x9e3779b97f4a7c15u >> 32);
}

/* Each slot holds the latest lone triangle with an edge that hashes there. A collision only loses a
 * chance to pair, so no input makes this slow. */
typedef struct edge_table {
    uint32_t *slots;
    uint32_t size;
} edge_table;

static void quad_by_edge(const fh_source *source, uint32_t *partners, const edge_table *table,
                         uint32_t index) {
    const fh_corners current = fh_source_corners(source, index);
    const uint32_t hashes[3] = {hash_point(fh_corner_point(&current, 0)),
                                hash_point(fh_corner_point(&current, 1)),
                                hash_point(fh_corner_point(&current, 2))};
    uint32_t *slots[3];
    for (uint32_t edge = 0; edge < 3; edge++) {
        const uint32_t hash = hashes[edge] + hashes[following[edge]];
        slots[edge] = &table->slots[(uint64_t)hash * table->size >> 32];
        const uint32_t other = *slots[edge];
        if (other != FH_ALONE && partners[other] == FH_ALONE) {
            const fh_corners earlier = fh_source_corners(source, other);
            if (quads_well(&earlier, &current, STRETCH_AT_LAST)) {
                join(partners, other, index);
                return;
            }
        }
    }
    *slots[0] = *slots[1] = *slots[2] = index;
}

bool fh_find_partners(const fh_source *source, uint32_t *partners, fh_heap *heap, fh_error *error) {
    const uint32_t slots_per_triangle = 6;
    edge_table table = {NULL, slots_per_triangle * quad_neighbours(source, partners)};
    table.slots = fh_allocate(heap, table.size, sizeof *table.slots, error);
    if (table.slots == NULL) {
        return false;
    }
    memset(table.slots, 0xff, table.size * sizeof *table.slots);
    for (uint32_t index = 0; index < source->triangle_count; index++) {
        if (partners[index] == FH_ALONE) {
            quad_by_edge(source, partners, &table, index);
        }
    }
    fh_release(heap, table.slots, table.size, sizeof *table.slots);
    return true;
}

/* Stores the triangle's corner `letter` as the pair's corner. */
FH_INLINE void put_corner(fh_quad *quad, uint32_t half, const fh_corners *t, uint32_t letter,
                          uint32_t corner) {
    quad->corners[0][corner] = fh_corner_point(t, letter).x;
    quad->corners[1][corner] = fh_corner_point(t, letter).y;
    quad->corners[2][corner] = fh_corner_point(t, letter).z;
    quad->infos[half].attributes |= corner << (FH_ORDER_SHIFT + 2 * (letter & 3u));
}

static void label_half(fh_quad *quad, uint32_t half, const fh_source *source, uint32_t triangle) {
    const fh_mesh_def *def = source->def;
    quad->infos[half].triangle = triangle;
    quad->infos[half].attributes |= def->materials != NULL ? def->materials[triangle] : 0u;
}

void fh_make_quad(const fh_source *source, uint32_t triangle, uint32_t partner, fh_quad *quad) {
    *quad = (fh_quad){.infos = {{FH_NO_TRIANGLE, 0}, {FH_NO_TRIANGLE, 0}}};
    const fh_corners first = fh_source_corners(source, triangle);
    hinge h = {0, 0, 0};
    if (partner < FH_DEGENERATE) {
        const fh_corners second = fh_source_corners(source, partner);
        find_hinge(&first, &second, &h);
        put_corner(quad, 1, &second, h.second_start, 2);
        put_corner(quad, 1, &second, h.second_tip, 3);
        put_corner(quad, 1, &second, 3 - h.second_start - h.second_tip, 0);
    } else {
        put_corner(quad, 1, &first, following[0], 3);
    }
    put_corner(quad, 0, &first, preceding[h.first_tip], 0);
    put_corner(quad, 0, &first, h.first_tip, 1);
    put_corner(quad, 0, &first, following[h.first_tip], 2);
    label_half(quad, 0, source, triangle);
    if (partner < FH_DEGENERATE) {
        label_half(quad, 1, source, partner);
    }
}
