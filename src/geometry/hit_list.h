/* Keeps the first of any number of hits in the caller's array, without allocating. The nearer hit
 * comes first, then the one whose collider precedes, then the one of the lower triangle. */
#ifndef FH_GEOMETRY_HIT_LIST_H
#define FH_GEOMETRY_HIT_LIST_H

#include "geometry/hit.h"

typedef struct fh_hit_list {
    fh_hit *hits;
    size_t capacity;
    size_t count; /* of all that were added, kept or not */
    fh_collider_order order;
    double skipped; /* by a cast from far away; it is added to the distances once they are sorted */
} fh_hit_list;

/* An empty list in the caller's array, which may be NULL. */
FH_INLINE fh_hit_list fh_hit_list_in(fh_hit *hits, size_t capacity, fh_collider_order order) {
    return (fh_hit_list){hits, hits == NULL ? 0 : capacity, 0, order, 0.0};
}

void fh_hit_list_add(fh_hit_list *list, const fh_dhit *found, fh_collider collider);

/* Sorts the hits that were kept, and returns how many were added. */
size_t fh_hit_list_finish(fh_hit_list *list);

#endif
