/* Checking the quads, the normals and the BVH of a soup that may have come from anywhere.
 * fh_check_soup calls these. Every load runs them, so they must be nearly as quick as a copy. */
#include "mesh/soup/soup_build.h"

#define ALL_EIGHT_LANES 0xffu

/* ---- The quads ---- */

/* Sets of corner orders, with a bit for each order. */
#define ORDER_BIT(a, b, c) ((uint64_t)1 << (FH_CORNER_ORDER(a, b, c) >> FH_ORDER_SHIFT))
#define EVERY_ORDER_OF(a, b, c)                                                          \
    (ORDER_BIT(a, b, c) | ORDER_BIT(a, c, b) | ORDER_BIT(b, a, c) | ORDER_BIT(b, c, a) | \
     ORDER_BIT(c, a, b) | ORDER_BIT(c, b, a))

FH_INLINE bool corner_order_is_among(fh_triangle_info info, uint64_t orders) {
    return (orders >> (info.attributes >> FH_ORDER_SHIFT & 63u) & 1u) != 0;
}

/* A lone triangle's vertex b is both corner 2 and corner 3. */
FH_INLINE bool lone_quad_is_valid(const fh_quad *quad) {
    return corner_order_is_among(quad->infos[0], ORDER_BIT(1, 2, 0)) &&
           corner_order_is_among(quad->infos[1], ORDER_BIT(0, 3, 0));
}

/* Ties between a quad's triangles rely on the first being the lower. */
FH_INLINE bool full_quad_is_valid(const fh_mesh *mesh, const fh_quad *quad, uint32_t slot) {
    const uint32_t second = quad->infos[1].triangle;
    return quad->infos[0].triangle < second && second < mesh->triangle_count &&
           mesh->as.soup.quad_of[second] == slot &&
           corner_order_is_among(quad->infos[0], EVERY_ORDER_OF(0, 1, 2)) &&
           corner_order_is_among(quad->infos[1], EVERY_ORDER_OF(0, 2, 3));
}

bool FH_KERNEL(fh_soup_quads_are_valid)(const fh_mesh *mesh) {
    const fh_soup *soup = &mesh->as.soup;
    uint32_t triangles_seen = 0;
    uint32_t all_attributes = 0;
    for (uint32_t slot = 0; slot < soup->quad_count; slot++) {
        const fh_quad *quad = &soup->quads[slot];
        const uint32_t first = quad->infos[0].triangle;
        const bool is_lone = quad->infos[1].triangle == FH_NO_TRIANGLE;
        if (first >= mesh->triangle_count || soup->quad_of[first] != slot ||
            !(is_lone ? lone_quad_is_valid(quad) : full_quad_is_valid(mesh, quad, slot))) {
            return false;
        }
        triangles_seen += is_lone ? 1 : 2;
        all_attributes |= quad->infos[0].attributes | quad->infos[1].attributes;
    }
    /* No triangle can have been seen twice, so the count shows that all of quad_of was checked. A
     * negative error bound would let a point be inside a triangle that is missing. */
    const fh_quad sentinel = fh_sentinel_quad();
    return triangles_seen == mesh->triangle_count && all_attributes >> 31 == 0 &&
           memcmp(&soup->quads[soup->quad_count], &sentinel, sizeof sentinel) == 0;
}

/* A component of a cross product that is over this part of its edges' squared lengths is far beyond
 * the rounding of floats. The least size is far beyond what underflows. */
#define CERTAIN_AREA_RATIO 0x1p-16f
#define LEAST_CERTAIN_AREA 0x1p-100f

/* The triangle mask of those in a packet that floats show to have an area. */
FH_INLINE uint32_t triangles_with_certain_area(const fh_quad_packet *packet) {
    const fh_f8x3 corners = {fh_packet_axis(packet, 0), fh_packet_axis(packet, 1),
                             fh_packet_axis(packet, 2)};
    const fh_f8x3 edges = fh_f8x3_sub(
        (fh_f8x3){fh_f8_next(corners.x), fh_f8_next(corners.y), fh_f8_next(corners.z)}, corners);
    const fh_f8x3 area = fh_f8x3_cross(
        edges, (fh_f8x3){fh_f8_swap(edges.x), fh_f8_swap(edges.y), fh_f8_swap(edges.z)});
    const fh_f8 size =
        fh_f8_max(fh_f8_max(fh_f8_abs(area.x), fh_f8_abs(area.y)), fh_f8_abs(area.z));
    const fh_f8 squares = fh_f8x3_dot(edges, edges);
    return fh_f8_less(fh_f8_mul_add(fh_f8_add(squares, fh_f8_swap(squares)),
                                    fh_f8_splat(CERTAIN_AREA_RATIO),
                                    fh_f8_splat(LEAST_CERTAIN_AREA)),
                      size);
}

bool FH_KERNEL(fh_soup_faces_have_area)(const fh_mesh *mesh) {
    const fh_quad *quads = mesh->as.soup.quads;
    const uint32_t count = mesh->as.soup.quad_count - mesh->degenerate_count;
    for (uint32_t slot = 0; slot < count; slot += 2) {
        const uint32_t has_second = slot + 1 < count;
        const fh_quad_packet packet =
            fh_packet_of(&quads[slot], &quads[slot + has_second], has_second);
        uint32_t uncertain = packet.mask & ~triangles_with_certain_area(&packet);
        for (; uncertain != 0; uncertain &= uncertain - 1) {
            const uint32_t bit = fh_lowest_bit(uncertain);
            const fh_face face =
                fh_quad_face(fh_quad_of_bit(&packet, bit), fh_triangle_of_bit(bit));
            if (!fh_has_area(&face.corners)) {
                return false;
            }
        }
    }
    return true;
}

/* ---- The normals ---- */

/* Wrong normals only give wrong answers, so it is enough that no component is past 1, or NaN. */
bool FH_KERNEL(fh_soup_normals_are_valid)(const fh_soup *soup) {
    const float *components = (const float *)soup->normals;
    const size_t count = 6 * ((size_t)soup->quad_count + 1);
    uint32_t valid = ALL_EIGHT_LANES;
    size_t i = 0;
    for (; i + 8 <= count; i += 8) {
        valid &= fh_f8_less_equal(fh_f8_abs(fh_f8_load(components + i)), fh_f8_splat(1.0f));
    }
    for (; i < count; i++) {
        valid = fabsf(components[i]) <= 1.0f ? valid : 0;
    }
    return valid == ALL_EIGHT_LANES;
}

/* ---- The BVH ---- */

typedef struct bvh_check {
    const fh_soup *soup;
    uint32_t leaf_quad_count; /* the slots that leaves may name */
    uint32_t nodes_seen;
    uint64_t quads_seen;
} bvh_check;

/* A denormal may stick out of bounds, since a host that flushes them builds bounds without them,
 * and the node tests allow for that. */
FH_INLINE fh_bounds with_room_for_denormals(fh_bounds bounds) {
    return (fh_bounds){{bounds.min[0] - FLT_MIN, bounds.min[1] - FLT_MIN, bounds.min[2] - FLT_MIN},
                       {bounds.max[0] + FLT_MIN, bounds.max[1] + FLT_MIN, bounds.max[2] + FLT_MIN}};
}

/* The mask of the ranges that lie within the bounds along an axis. A NaN does not. */
FH_INLINE uint32_t ranges_within_bounds(fh_f8 low, fh_f8 high, const fh_bounds *bounds,
                                        uint32_t axis) {
    return fh_f8_less_equal(fh_f8_splat(bounds->min[axis]), low) &
           fh_f8_less_equal(high, fh_f8_splat(bounds->max[axis]));
}

FH_INLINE bool quads_are_within_bounds(const fh_quad *quads, uint32_t count,
                                       const fh_bounds *bounds) {
    uint32_t within = ALL_EIGHT_LANES;
    for (uint32_t i = 0; i < count; i += 2) {
        const fh_quad_packet packet = {&quads[i], &quads[i + (i + 1 < count)], 0};
        const fh_f8 x = fh_packet_axis(&packet, 0);
        const fh_f8 y = fh_packet_axis(&packet, 1);
        const fh_f8 z = fh_packet_axis(&packet, 2);
        within &= ranges_within_bounds(x, x, bounds, 0) & ranges_within_bounds(y, y, bounds, 1) &
                  ranges_within_bounds(z, z, bounds, 2);
    }
    return within == ALL_EIGHT_LANES;
}

FH_INLINE fh_bounds bounds_of_bvh_lane(const fh_bvh_node *node, uint32_t lane) {
    const float(*low)[FH_NODE_WIDTH] = node->bounds[0];
    const float(*high)[FH_NODE_WIDTH] = node->bounds[1];
    return (fh_bounds){{low[0][lane], low[1][lane], low[2][lane]},
                       {high[0][lane], high[1][lane], high[2][lane]}};
}

/* Each lane must be within the bounds, or else unused. Sets the mask of those that are used. */
static bool bvh_lanes_are_valid(const fh_bvh_node *node, const fh_bounds *bounds, uint32_t *used) {
    uint32_t within = ALL_EIGHT_LANES;
    uint32_t empty = ALL_EIGHT_LANES;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const fh_f8 low = fh_f8_load(node->bounds[0][axis]);
        const fh_f8 high = fh_f8_load(node->bounds[1][axis]);
        within &= ranges_within_bounds(low, high, bounds, axis) & fh_f8_less_equal(low, high);
        empty &= fh_f8_less_equal(fh_f8_splat(FLT_MAX), low) &
                 fh_f8_less_equal(low, fh_f8_splat(FLT_MAX)) &
                 fh_f8_less_equal(fh_f8_splat(-FLT_MAX), high) &
                 fh_f8_less_equal(high, fh_f8_splat(-FLT_MAX));
    }
    *used = within;
    return (within | (empty & fh_words_without(node->children, ~FH_EMPTY_LEAF))) == ALL_EIGHT_LANES;
}

/* Nodes must be numbered in the order in which this walk meets them. That rules out cycles and
 * shared nodes, and so keeps the walk linear. */
// NOLINTNEXTLINE(misc-no-recursion): at most FH_MAX_TREE_DEPTH deep
static bool bvh_node_is_valid(bvh_check *check, uint32_t index, const fh_bounds *bounds,
                              uint32_t depth) {
    if (depth >= FH_MAX_TREE_DEPTH || index != check->nodes_seen ||
        index >= check->soup->node_count) {
        return false;
    }
    check->nodes_seen++;
    const fh_bvh_node *node = &check->soup->nodes[index];
    uint32_t used = 0;
    bool valid = bvh_lanes_are_valid(node, bounds, &used);
    for (; valid && used != 0; used &= used - 1) {
        const uint32_t lane = fh_lowest_bit(used);
        const uint32_t first = node->children[lane] >> FH_CHILD_SHIFT;
        const uint32_t count = node->children[lane] & FH_CHILD_KIND;
        const fh_bounds own = with_room_for_denormals(bounds_of_bvh_lane(node, lane));
        if (count == 0) {
            const fh_bounds passed = own; /* a copy, so that a leaf's stay in registers */
            valid = bvh_node_is_valid(check, first, &passed, depth + 1);
        } else {
            valid = count <= FH_LEAF_QUADS && first + count <= check->leaf_quad_count &&
                    quads_are_within_bounds(&check->soup->quads[first], count, &own);
            check->quads_seen += count;
        }
    }
    return valid;
}

static bool soup_bounds_are_valid(const fh_mesh *mesh) {
    const fh_bounds *bounds = &mesh->bounds;
    const fh_bounds empty = fh_bounds_empty();
    bool valid = true;
    for (uint32_t axis = 0; axis < 3; axis++) {
        const float low = bounds->min[axis];
        const float high = bounds->max[axis];
        valid &= mesh->triangle_count == 0
                     ? low == empty.min[axis] && high == empty.max[axis]
                     : -FH_MAX_COORDINATE <= low && low <= high && high <= FH_MAX_COORDINATE;
    }
    return valid;
}

bool FH_KERNEL(fh_bvh_is_valid)(const fh_mesh *mesh) {
    const fh_soup *soup = &mesh->as.soup;
    const fh_bounds bounds = with_room_for_denormals(mesh->bounds);
    bvh_check check = {soup, soup->quad_count - mesh->degenerate_count, 0, 0};

    /* Leaves may overlap and so leave a quad out, which is why all are held to the mesh's bounds.
     */
    return mesh->root == 0 && soup_bounds_are_valid(mesh) &&
           quads_are_within_bounds(soup->quads, soup->quad_count, &bounds) &&
           bvh_node_is_valid(&check, 0, &bounds, 0) && check.nodes_seen == soup->node_count &&
           check.quads_seen == check.leaf_quad_count;
}
