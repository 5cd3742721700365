/* The triangles that a capsule touches. */
#include "geometry/bvh_node.h"
#include "mesh/kernels.h"
#include "mesh/lone_cell.h"
#include "mesh/narrow_phase.h"
#include "mesh/traverse.h"

/* What is found goes to the contacts if there are any, and otherwise to the visitor. */
typedef struct touch_search {
    fh_zone zone; /* first, for fh_search_box */
    const fh_dcapsule *capsule;
    fh_contact_list *contacts;
    fh_touch_visitor *visit;
    void *context;
    fh_shortlist list;
} touch_search;

/* fh_contact_from in each lane. */
typedef struct rounded_contacts {
    float point[3][FH_DISTANCE_LANES], normal[3][FH_DISTANCE_LANES], depth[FH_DISTANCE_LANES];
} rounded_contacts;

/* Returns a bit for each place whose triangle is touched. */
FH_INLINE uint32_t measure_touched(touch_search *s) {
    const fh_d4 reach = fh_d4_splat(fh_touching_distance(s->capsule->radius));
    const uint32_t listed = fh_measure_shortlist(&s->list, s->capsule);
    uint32_t apart = 0;
    for (uint32_t first = 0; listed >> first != 0; first += FH_DISTANCE_LANES) {
        apart |= fh_d4_less(reach, fh_d4_load(s->list.gaps[first / FH_DISTANCE_LANES].distance))
                 << first;
    }
    return listed & ~apart;
}

/* fh_narrow. */
FH_INLINE void store_narrowed(float *to, fh_d4 values) {
    fh_d4_store_floats(to, fh_d4_if_less(fh_d4_times_sign(values, values), fh_d4_splat(FLT_MIN),
                                         fh_d4_splat(0.0), values));
}

/* fh_narrow_fraction. */
FH_INLINE void store_fractions(float *to, fh_d4 values) {
    const fh_d4 absorbs_denormals = fh_d4_splat(FH_DENORMAL_BIAS);
    fh_d4_store_floats(to, fh_d4_sub(fh_d4_add(values, absorbs_denormals), absorbs_denormals));
}

FH_INLINE void round_contacts(const fh_closest4 *gaps, double radius, rounded_contacts *rounded) {
    const fh_d4 depth = fh_d4_sub(fh_d4_splat(radius), fh_d4_load(gaps->distance));
    store_narrowed(rounded->depth,
                   fh_d4_min(fh_d4_max(depth, fh_d4_splat(0.0)), fh_d4_splat(FLT_MAX)));
    for (uint32_t axis = 0; axis < 3; axis++) {
        store_narrowed(rounded->point[axis], fh_d4_load(gaps->point[axis]));
        store_fractions(rounded->normal[axis], fh_d4_load(gaps->normal[axis]));
    }
}

FH_INLINE void write_contact(const fh_shortlist *list, const rounded_contacts *groups, size_t place,
                             fh_contact *contact) {
    const rounded_contacts *group = &groups[place / FH_DISTANCE_LANES];
    const size_t lane = place % FH_DISTANCE_LANES;
    contact->point = (fh_vec3){group->point[0][lane], group->point[1][lane], group->point[2][lane]};
    contact->normal =
        (fh_vec3){group->normal[0][lane], group->normal[1][lane], group->normal[2][lane]};
    contact->depth = group->depth[lane];
    contact->triangle = list->quad[place]->infos[list->half[place]].triangle;
    contact->material = fh_material_of(list->quad[place], list->half[place]);
    contact->collider = 0;
}

/* While the list has room, a contact is written straight into it. */
FH_INLINE void add_contacts(const touch_search *s, uint32_t touched) {
    rounded_contacts groups[FH_SHORTLIST_GROUPS];
    for (uint32_t group = 0; touched >> group * FH_DISTANCE_LANES != 0; group++) {
        round_contacts(&s->list.gaps[group], s->capsule->radius, &groups[group]);
    }
    fh_contact_list *found = s->contacts;
    for (; touched != 0 && found->count < found->capacity; touched &= touched - 1) {
        write_contact(&s->list, groups, fh_lowest_bit(touched), &found->contacts[found->count++]);
    }
    for (; touched != 0; touched &= touched - 1) {
        fh_contact contact;
        write_contact(&s->list, groups, fh_lowest_bit(touched), &contact);
        fh_contact_list_add(found, &contact);
    }
}

static bool visit_touched(const touch_search *s, uint32_t touched) {
    for (; touched != 0; touched &= touched - 1) {
        const fh_face face = fh_shortlisted_face(&s->list, fh_lowest_bit(touched));
        const fh_closest gap = fh_shortlisted_gap(&s->list, fh_lowest_bit(touched));
        if (!s->visit(s->context, &face, &gap)) {
            return false;
        }
    }
    return true;
}

FH_INLINE bool settle_shortlist(touch_search *s) {
    const uint32_t touched = measure_touched(s);
    if (s->contacts == NULL) {
        return visit_touched(s, touched);
    }
    add_contacts(s, touched);
    return true;
}

FH_INLINE bool visit_couple(void *query, const fh_quad_packet *couple) {
    touch_search *s = query;
    fh_shortlist_halves(&s->list, couple, fh_halves_in_zone(couple, &s->zone));
    return !fh_shortlist_is_full(&s->list) || settle_shortlist(s);
}

FH_INLINE fh_quad *room(void *query) {
    return fh_shortlist_room(&((touch_search *)query)->list);
}

static bool search(const fh_mesh *mesh, const fh_dcapsule *capsule, touch_search *s) {
    const fh_d4 a = fh_axes_of(capsule->a);
    const fh_d4 b = fh_axes_of(capsule->b);
    const fh_d4 low = fh_d4_min(a, b);
    const fh_d4 high = fh_d4_max(a, b);
    s->capsule = capsule;
    s->list.count = 0;
    if (!fh_shortlist_lone_cell(&s->list, mesh, low, high, capsule->radius)) {
        fh_set_zone(&s->zone, low, high, capsule->radius);
        if (!fh_search_box_into(mesh, visit_couple, room, s)) {
            return false;
        }
    }
    return s->list.count == 0 || settle_shortlist(s);
}

bool FH_KERNEL(fh_mesh_visit_touched)(const fh_mesh *mesh, const fh_dcapsule *capsule,
                                      fh_touch_visitor *visit, void *context) {
    touch_search s;
    s.contacts = NULL;
    s.visit = visit;
    s.context = context;
    return search(mesh, capsule, &s);
}

void FH_KERNEL(fh_mesh_list_contacts)(const fh_mesh *mesh, const fh_dcapsule *capsule,
                                      fh_contact_list *contacts) {
    touch_search s;
    s.contacts = contacts;
    search(mesh, capsule, &s);
}
