/* Keeping the nearest hits in order. They are rounded first, so the order is one that the caller
 * can see. */
#include "geometry/hit_list.h"

#include "base/sort.h"

/* The context is an fh_collider_order. */
static bool hit_comes_before(const void *first, const void *second, const void *context) {
    const fh_hit *a = first;
    const fh_hit *b = second;
    const fh_collider_order *order = context;
    if (a->distance != b->distance) {
        return a->distance < b->distance;
    }
    return a->collider != b->collider ? order->precedes(order->world, a->collider, b->collider)
                                      : a->triangle < b->triangle;
}

FH_INLINE fh_order nearest_hit_first(const fh_hit_list *list) {
    return (fh_order){sizeof(fh_hit), hit_comes_before, &list->order};
}

void fh_hit_list_add(fh_hit_list *list, const fh_dhit *found, fh_collider collider) {
    fh_hit hit;
    fh_hit spare;
    memset(&hit, 0, sizeof hit); /* so that its padding carries nothing of the stack */
    fh_report_hit(found, collider, &hit);
    fh_top_k_offer(nearest_hit_first(list), list->hits, list->capacity, list->count++, &hit,
                   &spare);
}

size_t fh_hit_list_finish(fh_hit_list *list) {
    const size_t kept = list->count < list->capacity ? list->count : list->capacity;
    fh_hit spare;
    fh_sort(nearest_hit_first(list), list->hits, kept, &spare);
    for (size_t i = 0; list->skipped > 0.0 && i < kept; i++) {
        list->hits[i].distance =
            (float)fh_min(list->skipped + (double)list->hits[i].distance, FLT_MAX);
    }
    return list->count;
}
