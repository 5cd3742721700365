/* Completing, comparing and rounding hits, and keeping the deepest contacts in order. */
#include "geometry/hit.h"

#include "base/sort.h"
#include "geometry/convex.h"

/* ---- Hits ---- */

bool fh_interval_hit(const fh_ray *ray, const fh_ray_interval *interval, fh_dhit *hit) {
    const double distance = fh_max(interval->enter, 0.0) * ray->length;
    if (interval->exit < 0.0 || distance > ray->max_distance) {
        return false;
    }
    const bool inside = interval->enter < 0.0;
    const fh_dvec normal = inside ? fh_scale(ray->direction, -1.0 / ray->length) : interval->normal;
    fh_start_hit(hit, inside ? ray->origin : interval->point, normal, distance);
    hit->started_inside = inside;
    return true;
}

void fh_describe_face(const fh_dtriangle *triangle, fh_dhit *hit) {
    const fh_dvec area = fh_area_normal(triangle);
    const double per_area_squared = 1.0 / fh_max(fh_dot(area, area), DBL_MIN);
    const fh_dvec offset = fh_sub(hit->point, triangle->a);
    const double scaled_u = fh_dot(fh_cross(offset, fh_sub(triangle->c, triangle->a)), area);
    const double scaled_v = fh_dot(fh_cross(fh_sub(triangle->b, triangle->a), offset), area);
    const fh_dvec face = fh_unit_or(area, hit->normal);
    hit->u = fh_clamp(scaled_u * per_area_squared, 0.0, 1.0);
    hit->v = fh_clamp(scaled_v * per_area_squared, 0.0, 1.0 - hit->u);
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

/* ---- Contacts ---- */

/* The context is an fh_collider_order. Comparing keys needs no branch, which the many ties at the
 * shared edges of one collider would make unpredictable. */
static inline bool contact_comes_before(const void *first, const void *second,
                                        const void *context) {
    const fh_contact *a = first;
    const fh_contact *b = second;
    if (FH_UNLIKELY(a->collider != b->collider && a->depth == b->depth)) {
        const fh_collider_order *order = context;
        return order->precedes(order->world, a->collider, b->collider);
    }
    return fh_contact_key(a->depth, a->triangle) > fh_contact_key(b->depth, b->triangle);
}

FH_INLINE fh_order deepest_contact_first(const fh_contact_list *list) {
    return (fh_order){sizeof(fh_contact), contact_comes_before, &list->order};
}

void fh_contact_list_add(fh_contact_list *list, const fh_contact *contact) {
    fh_contact spare;
    fh_top_k_offer(deepest_contact_first(list), list->contacts, list->capacity, list->count++,
                   contact, &spare);
}

size_t fh_contact_list_finish(fh_contact_list *list) {
    const size_t kept = list->count < list->capacity ? list->count : list->capacity;
    fh_contact spare;
    if (kept > FH_FEW_CONTACTS) {
        fh_sort(deepest_contact_first(list), list->contacts, kept, &spare);
    } else if (kept > 1) {
        FH_DISPATCH(fh_order_few_contacts)(list->contacts, kept);
        /* A world's contacts are now in order of depth, but their ties are not yet broken. */
        if (list->contacts[0].collider != 0) {
            fh_sort_by_insertion(deepest_contact_first(list), list->contacts, kept, &spare);
        }
    }
    return list->count;
}
