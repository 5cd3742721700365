/* The queries of a mesh in which nothing moves. Each section is one query: its state, its visitor,
 * and last its kernel.
 *
 *   fh_mesh_visit_faces, fh_mesh_gather           the triangles whose bounds touch a box
 *   fh_mesh_visit_touched, fh_mesh_list_contacts  the triangles that a capsule touches
 *   fh_mesh_find_closest                          the point of the mesh nearest to a point */
#include "geometry/hit.h"
#include "mesh/mesh.h"
#include "mesh/narrow_phase.h"
#include "mesh/traverse.h"

/* ---- The triangles in a box, one at a time ---- */

typedef struct face_query {
    fh_bounds box;
    fh_face_visitor *visit;
    void *context;
} face_query;

static inline bool visit_faces_of_packet(void *context, const fh_quad_packet *packet) {
    const face_query *query = context;
    for (uint32_t mask = fh_packet_in_bounds(packet, &query->box); mask != 0; mask &= mask - 1) {
        const uint32_t bit = fh_lowest_bit(mask);
        const fh_face face = fh_quad_face(fh_quad_of_bit(packet, bit), fh_triangle_of_bit(bit));
        if (!query->visit(query->context, &face)) {
            return false;
        }
    }
    return true;
}

bool FH_KERNEL(fh_mesh_visit_faces)(const fh_mesh *mesh, const fh_bounds *box,
                                    fh_face_visitor *visit, void *context) {
    face_query query = {*box, visit, context};
    return fh_traverse_box(mesh, &query.box,
                           (fh_quad_visitor){visit_faces_of_packet, NULL, &query});
}

/* ---- The triangles in a box, copied to a list ---- */

typedef struct gather_query {
    fh_bounds bounds;
    const void *owner;
    fh_quad_list *list;
} gather_query;

FH_INLINE bool gather_packet(void *context, const fh_quad_packet *packet) {
    const gather_query *query = context;
    const uint32_t mask = fh_packet_in_bounds(packet, &query->bounds);
    fh_quad_list_reserve(query->list);
    fh_quad_list_add(query->list, query->owner, packet->first, mask);
    fh_quad_list_add(query->list, query->owner, packet->second, mask >> 4);
    return true;
}

void FH_KERNEL(fh_mesh_gather)(const fh_mesh *mesh, const fh_bounds *bounds, const void *owner,
                               fh_quad_list *list) {
    gather_query query = {*bounds, owner, list};
    fh_traverse_box(mesh, &query.bounds, (fh_quad_visitor){gather_packet, NULL, &query});
}

/* ---- The triangles that a capsule touches ---- */

/* What is touched goes to the contacts, or to the visitor if contacts is NULL. */
typedef struct capsule_query {
    fh_rounded_aabb box;
    const fh_dcapsule *capsule;
    fh_contact_list *contacts;
    fh_touch_visitor *visit;
    void *context;
    fh_candidate_queue queue;
} capsule_query;

/* Four contacts in floats, by axis and lane. */
typedef struct contact_group {
    float point[3][FH_DISTANCE_LANES], normal[3][FH_DISTANCE_LANES], depth[FH_DISTANCE_LANES];
} contact_group;

/* fh_narrow in each lane. */
FH_INLINE void store_four_narrowed(float *to, fh_d4 values) {
    fh_d4_store_floats(to, fh_d4_if_less(fh_d4_times_sign(values, values), fh_d4_splat(FLT_MIN),
                                         fh_d4_splat(0.0), values));
}

/* fh_narrow_fraction in each lane. */
FH_INLINE void store_four_fractions(float *to, fh_d4 values) {
    const fh_d4 bias = fh_d4_splat(FH_DENORMAL_BIAS);
    fh_d4_store_floats(to, fh_d4_sub(fh_d4_add(values, bias), bias));
}

/* fh_contact_from in each lane, with the same bits. */
FH_INLINE void round_contact_group(const fh_closest4 *closest, double radius,
                                   contact_group *group) {
    const fh_d4 depth = fh_d4_sub(fh_d4_splat(radius), fh_d4_load(closest->distance));
    store_four_narrowed(group->depth,
                        fh_d4_min(fh_d4_max(depth, fh_d4_splat(0.0)), fh_d4_splat(FLT_MAX)));
    for (uint32_t axis = 0; axis < 3; axis++) {
        store_four_narrowed(group->point[axis], fh_d4_load(closest->point[axis]));
        store_four_fractions(group->normal[axis], fh_d4_load(closest->normal[axis]));
    }
}

FH_INLINE void write_queued_contact(const fh_candidate_queue *queue, const contact_group *groups,
                                    size_t index, fh_contact *contact) {
    const contact_group *group = &groups[index / FH_DISTANCE_LANES];
    const size_t lane = index % FH_DISTANCE_LANES;
    contact->point = (fh_vec3){group->point[0][lane], group->point[1][lane], group->point[2][lane]};
    contact->normal =
        (fh_vec3){group->normal[0][lane], group->normal[1][lane], group->normal[2][lane]};
    contact->depth = group->depth[lane];
    contact->triangle = queue->quad[index]->infos[queue->which[index]].triangle;
    contact->material = fh_material_of(queue->quad[index], queue->which[index]);
    contact->collider = 0;
}

FH_INLINE void add_touched_as_contacts(const capsule_query *query, uint32_t touched) {
    contact_group groups[FH_QUEUE_GROUPS];
    for (uint32_t group = 0; touched >> group * FH_DISTANCE_LANES != 0; group++) {
        FH_ASSERT(group < FH_QUEUE_GROUPS);
        round_contact_group(&query->queue.closest[group], query->capsule->radius, &groups[group]);
    }

    /* Until the list is full, a contact is written straight into it. After that, each must compete
     * with those that are there. */
    fh_contact_list *list = query->contacts;
    for (; touched != 0 && list->count < list->capacity; touched &= touched - 1) {
        write_queued_contact(&query->queue, groups, fh_lowest_bit(touched),
                             &list->contacts[list->count++]);
    }
    for (; touched != 0; touched &= touched - 1) {
        fh_contact contact;
        write_queued_contact(&query->queue, groups, fh_lowest_bit(touched), &contact);
        fh_contact_list_add(list, &contact);
    }
}

static bool pass_touched_to_visitor(const capsule_query *query, uint32_t touched) {
    for (; touched != 0; touched &= touched - 1) {
        const fh_face face = fh_queued_face(&query->queue, fh_lowest_bit(touched));
        const fh_closest closest = fh_queued_closest(&query->queue, fh_lowest_bit(touched));
        if (!query->visit(query->context, &face, &closest)) {
            return false;
        }
    }
    return true;
}

/* Empties the queue, and reports the candidates that the capsule touches. Returns false if the
 * visitor ended the query. */
FH_INLINE bool run_overlap_narrow_phase(capsule_query *query) {
    const fh_d4 touching = fh_d4_splat(fh_touching_distance(query->capsule->radius));
    const uint32_t measured = fh_queue_measure(&query->queue, query->capsule);
    uint32_t apart = 0;
    for (uint32_t first = 0; measured >> first != 0; first += FH_DISTANCE_LANES) {
        const fh_closest4 *group = &query->queue.closest[first / FH_DISTANCE_LANES];
        apart |= fh_d4_less(touching, fh_d4_load(group->distance)) << first;
    }
    const uint32_t touched = measured & ~apart;
    if (query->contacts == NULL) {
        return pass_touched_to_visitor(query, touched);
    }
    add_touched_as_contacts(query, touched);
    return true;
}

FH_INLINE bool capsule_query_visit(void *context, const fh_quad_packet *packet) {
    capsule_query *query = context;
    fh_queue_add(&query->queue, packet, fh_packet_in_rounded_aabb(packet, &query->box));
    return !fh_queue_is_full(&query->queue) || run_overlap_narrow_phase(query);
}

FH_INLINE fh_quad *capsule_query_scratch(void *context) {
    capsule_query *query = context;
    return fh_queue_scratch_quad(&query->queue);
}

/* Returns false if the visitor ended the query. */
FH_INLINE bool traverse_around_capsule(const fh_mesh *mesh, capsule_query *query) {
    if (FH_UNLIKELY(fh_capsule_is_slender(query->capsule))) {
        const fh_swept_shape shape = fh_resting_capsule(query->capsule);
        fh_oblique_slabs slabs;
        if (fh_is_oblique_in_mesh(mesh, &shape, 1.0, &slabs)) {
            return FH_KERNEL(fh_traverse_oblique)(
                mesh, &slabs, &shape.center,
                &(fh_quad_visitor){capsule_query_visit, capsule_query_scratch, query});
        }
    }
    return fh_traverse_box(mesh, &query->box.bounds,
                           (fh_quad_visitor){capsule_query_visit, capsule_query_scratch, query});
}

static bool run_capsule_query(const fh_mesh *mesh, const fh_dcapsule *capsule,
                              capsule_query *query) {
    FH_ASSERT(mesh != NULL && capsule->radius >= 0.0);
    const fh_d4 a = fh_axes_of(capsule->a);
    const fh_d4 b = fh_axes_of(capsule->b);
    const fh_d4 low = fh_d4_min(a, b);
    const fh_d4 high = fh_d4_max(a, b);
    query->capsule = capsule;
    query->queue.count = 0;

    /* Find the candidates. A traversal runs the narrow phase whenever the queue fills. */
    if (!fh_queue_single_cell(&query->queue, mesh, low, high, capsule->radius)) {
        fh_set_rounded_aabb(&query->box, low, high, capsule->radius);
        if (!traverse_around_capsule(mesh, query)) {
            return false;
        }
    }

    /* Measure those that are still queued. */
    return query->queue.count == 0 || run_overlap_narrow_phase(query);
}

bool FH_KERNEL(fh_mesh_visit_touched)(const fh_mesh *mesh, const fh_dcapsule *capsule,
                                      fh_touch_visitor *visit, void *context) {
    capsule_query query;
    query.contacts = NULL;
    query.visit = visit;
    query.context = context;
    return run_capsule_query(mesh, capsule, &query);
}

void FH_KERNEL(fh_mesh_list_contacts)(const fh_mesh *mesh, const fh_dcapsule *capsule,
                                      fh_contact_list *contacts) {
    FH_ASSERT(contacts != NULL);
    capsule_query query;
    query.contacts = contacts;
    run_capsule_query(mesh, capsule, &query);
}

/* ---- The closest point: branch and bound on the squared distance to each box ---- */

typedef struct closest_query {
    fh_rounded_aabb ball; /* all that is within the limit of the point */
    fh_dvec point;
    double limit;
    fh_hit_collector best;
} closest_query;

static void limit_closest_query(closest_query *query, double limit) {
    query->limit = limit;
    fh_set_rounded_aabb(&query->ball, fh_axes_of(query->point), fh_axes_of(query->point), limit);
}

static inline bool closest_query_visit(void *context, const fh_quad_packet *packet) {
    closest_query *query = context;
    uint32_t mask = fh_packet_in_rounded_aabb(packet, &query->ball);
    for (; mask != 0; mask &= mask - 1) {
        const fh_quad *quad = fh_quad_of_bit(packet, fh_lowest_bit(mask));
        const uint32_t which = fh_triangle_of_bit(fh_lowest_bit(mask));
        const fh_face face = fh_quad_face(quad, which);
        const fh_closest closest =
            FH_KERNEL(fh_triangle_distance)(&face.corners, &query->point, &query->point);
        const double distance = fh_max(closest.distance, 0.0);
        if (distance <= query->limit) {
            fh_start_hit(fh_collector_next_hit(&query->best), closest.point, closest.normal,
                         distance);
            if (fh_collector_offer(&query->best, quad, which, 1.0)) {
                limit_closest_query(query, fh_min(fh_tie_limit(distance), query->limit));
            }
        }
    }
    return true;
}

bool FH_KERNEL(fh_mesh_find_closest)(const fh_mesh *mesh, fh_dvec point, double max_distance,
                                     fh_dhit *hit) {
    FH_ASSERT(mesh != NULL && hit != NULL && max_distance >= 0.0);
    closest_query query;
    query.point = point;
    query.best.hit = hit;
    query.best.found = false;

    /* Every triangle is this near, and a larger limit would lose which boxes are the nearest. */
    const double farthest = 2.0 * fh_greatest_extent(&mesh->bounds, point);
    limit_closest_query(&query, fh_min(max_distance, farthest));
    fh_traverse_nearest(mesh, fh_rounded_aabb_test(&query.ball), point, false,
                        (fh_quad_visitor){closest_query_visit, NULL, &query});
    return fh_collector_finish(&query.best);
}
