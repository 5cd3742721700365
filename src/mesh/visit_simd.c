/* Visiting the triangles near a box. */
#include "mesh/kernels.h"
#include "mesh/traverse.h"

typedef struct face_search {
    fh_bounds box;
    fh_face_visitor *visit;
    void *context;
} face_search;

static inline bool visit_couple(void *query, const fh_quad_packet *couple) {
    const face_search *s = query;
    for (uint32_t halves = fh_packet_in_bounds(couple, &s->box); halves != 0;
         halves &= halves - 1) {
        const uint32_t bit = fh_lowest_bit(halves);
        const fh_face face = fh_quad_face(fh_quad_of_bit(couple, bit), fh_half_of_bit(bit));
        if (!s->visit(s->context, &face)) {
            return false;
        }
    }
    return true;
}

bool FH_KERNEL(fh_mesh_visit_faces)(const fh_mesh *mesh, const fh_bounds *box,
                                    fh_face_visitor *visit, void *context) {
    face_search s = {*box, visit, context};
    return fh_search_box(mesh, visit_couple, &s);
}

typedef struct gather_query {
    fh_bounds bounds;
    const void *owner;
    fh_quad_list *list;
} gather_query;

FH_INLINE bool gather_packet(void *query, const fh_quad_packet *packet) {
    const gather_query *gather = query;
    const uint32_t mask = fh_packet_in_bounds(packet, &gather->bounds);
    fh_quad_list_reserve(gather->list);
    fh_quad_list_add(gather->list, gather->owner, packet->first, mask);
    fh_quad_list_add(gather->list, gather->owner, packet->second, mask >> 4);
    return true;
}

void FH_KERNEL(fh_mesh_gather)(const fh_mesh *mesh, const fh_bounds *bounds, const void *owner,
                               fh_quad_list *list) {
    gather_query gather = {*bounds, owner, list};
    fh_search_box(mesh, gather_packet, &gather);
}
