/* The triangles of a mesh that lie along the way of a moving box. This only culls. It serves the
 * sweeps whose exact test cannot be made in the mesh's own space. */
#include "mesh/mesh.h"
#include "mesh/traverse.h"

typedef struct moving_box_query {
    fh_slabs slabs;
    const fh_moving_box *box;
    fh_face_visitor *visit;
    void *context;
} moving_box_query;

/* Puts the bounds of each triangle in its first lane, so that a node's test serves for them. */
FH_INLINE void bound_triangles_as_node(const fh_quad_packet *packet, fh_bvh_node *node) {
    for (uint32_t axis = 0; axis < 3; axis++) {
        const fh_f8 own = fh_packet_axis(packet, axis);
        const fh_f8 next = fh_f8_next(own);
        const fh_f8 opposite = fh_f8_opposite(own);
        fh_f8_store(node->bounds[0][axis], fh_f8_min(fh_f8_min(own, next), opposite));
        fh_f8_store(node->bounds[1][axis], fh_f8_max(fh_f8_max(own, next), opposite));
    }
}

static inline bool visit_faces_on_way(void *context, const fh_quad_packet *packet) {
    moving_box_query *query = context;
    fh_bvh_node triangles;
    float distances[FH_NODE_WIDTH];
    bound_triangles_as_node(packet, &triangles);
    uint32_t mask = packet->mask & fh_node_in_slabs(&query->slabs, &triangles, distances);
    for (; mask != 0; mask &= mask - 1) {
        const uint32_t bit = fh_lowest_bit(mask);
        if (distances[bit] > query->slabs.limit) {
            continue;
        }
        const fh_face face = fh_quad_face(fh_quad_of_bit(packet, bit), fh_triangle_of_bit(bit));
        if (!query->visit(query->context, &face)) {
            return false;
        }
        fh_limit_slabs(&query->slabs, *query->box->max_distance / query->box->scale);
    }
    return true;
}

bool FH_KERNEL(fh_mesh_visit_faces_along)(const fh_mesh *mesh, const fh_moving_box *box,
                                          fh_face_visitor *visit, void *context) {
    FH_ASSERT(mesh != NULL && box->scale > 0.0);
    moving_box_query query = {.box = box, .visit = visit, .context = context};
    const double extent = fh_greatest_extent(&mesh->bounds, box->center);
    fh_set_slabs(&query.slabs, box->center, fh_axes_of(box->half_size), box->direction, 1.0,
                 extent + fh_magnitude(box->half_size));
    fh_limit_slabs(&query.slabs, *box->max_distance / box->scale);
    if (box->oblique_slabs != NULL) {
        return FH_KERNEL(fh_traverse_oblique)(mesh, box->oblique_slabs, &box->center,
                                              &(fh_quad_visitor){visit_faces_on_way, NULL, &query});
    }
    return fh_traverse_nearest(mesh, fh_slab_test(&query.slabs), box->center, false,
                               (fh_quad_visitor){visit_faces_on_way, NULL, &query});
}
