#include "geometry/hit.h"
#include "base/sort.h"
#include "geometry/shapes.h"

/* Keys settle it with no branch, which the many ties at shared edges would make unpredictable. */
FH_INLINE uint64_t key_against(const fh_contact *own, const fh_contact *other) {
    return fh_contact_key(own->depth, own->collider == other->collider
                                          ? own->triangle
                                          : own->collider > other->collider);
}

static inline bool is_deeper(const void *a, const void *b, const void *context) {
    (void)context;
    return key_against(a, b) > key_against(b, a);
}

static const fh_order deepest_first = {sizeof(fh_contact), is_deeper, NULL};

void fh_contact_list_add(fh_contact_list *list, const fh_contact *contact) {
    fh_contact spare;
    fh_top_k_offer(deepest_first, list->contacts, list->capacity, list->count++, contact, &spare);
}

size_t fh_contact_list_finish(fh_contact_list *list) {
    const size_t kept = list->count < list->capacity ? list->count : list->capacity;
    fh_contact spare;
    if (kept > FH_FEW_CONTACTS) {
        fh_sort(deepest_first, list->contacts, kept, &spare);
    } else if (kept > 1) {
        FH_DISPATCH(fh_order_few_contacts)(list->contacts, kept);
        /* A world's ties are still to be settled. */
        if (list->contacts[0].collider != 0) {
            fh_sort_by_insertion(deepest_first, list->contacts, kept, &spare);
        }
    }
    return list->count;
}

void fh_describe_face(const fh_dtriangle *triangle, fh_dhit *hit) {
    const fh_dvec area = fh_area_normal(triangle);
    const double per_area = 1.0 / fh_max(fh_dot(area, area), DBL_MIN);
    const fh_dvec offset = fh_sub(hit->point, triangle->a);
    const double u = fh_dot(fh_cross(offset, fh_sub(triangle->c, triangle->a)), area);
    const double v = fh_dot(fh_cross(fh_sub(triangle->b, triangle->a), offset), area);
    const fh_dvec face = fh_unit_or(area, hit->normal);
    hit->u = fh_clamp(u * per_area, 0.0, 1.0);
    hit->v = fh_clamp(v * per_area, 0.0, 1.0 - hit->u);
    hit->face_normal = fh_scale(face, 1 - 2 * (fh_dot(area, hit->normal) < 0.0));
}

int32_t fh_compare_hits(const fh_dhit *a, const fh_dhit *b, double scale) {
    if (a->started_inside != b->started_inside) {
        return a->started_inside ? -1 : 1;
    }
    const float first = fh_narrow(scale * (a->started_inside ? -a->depth : a->distance));
    const float second = fh_narrow(scale * (b->started_inside ? -b->depth : b->distance));
    return (first > second) - (first < second);
}

bool fh_report_hit(const fh_dhit *found, fh_collider collider, fh_hit *hit) {
    if (hit != NULL) {
        hit->point = fh_narrow3(found->point);
        hit->normal = fh_narrow_unit(found->normal);
        hit->face_normal = fh_narrow_unit(found->face_normal);
        hit->distance = fh_narrow(found->distance);
        hit->u = fh_narrow_fraction(found->u);
        hit->v = fh_narrow_fraction(found->v);
        hit->triangle = found->triangle;
        hit->material = found->material;
        hit->started_inside = found->started_inside;
        hit->collider = collider;
    }
    return true;
}
