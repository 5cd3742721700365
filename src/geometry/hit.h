/* The results of queries, their order, and their rounding to the caller's floats.
 *
 * A hit is where a ray or a sweep first meets a surface. A contact is an overlap of a capsule with
 * one triangle or solid. Both are ordered by the rounded values that the caller will see, and then
 * by collider and triangle, so that no answer depends on the order of a search. */
#ifndef FH_GEOMETRY_HIT_H
#define FH_GEOMETRY_HIT_H

#include "geometry/shapes.h"

/* Breaks a tie between two different colliders, which only their world can do from their handles.
 * A list of one mesh's results never asks, and leaves this zero. */
typedef struct fh_collider_order {
    bool (*precedes)(const void *world, fh_collider a, fh_collider b);
    const void *world;
} fh_collider_order;

/* ---- Hits ---- */

/* An fh_hit before it is rounded. */
typedef struct fh_dhit {
    fh_dvec point, normal, face_normal;
    double distance;
    double depth; /* of a sweep that started inside; otherwise 0 */
    double u, v;
    uint32_t triangle;
    uint16_t material;
    bool started_inside;
} fh_dhit;

/* Fills a hit that is on no triangle and did not start inside. It sets the fields one by one, since
 * GCC clears a whole struct of this size with a slow string instruction. */
FH_INLINE void fh_start_hit(fh_dhit *hit, fh_dvec point, fh_dvec normal, double distance) {
    hit->point = point;
    hit->normal = normal;
    hit->face_normal = normal;
    hit->distance = distance;
    hit->depth = hit->u = hit->v = 0.0;
    hit->triangle = FH_NO_TRIANGLE;
    hit->material = 0;
    hit->started_inside = false;
}

/* Completes a hit on a triangle from its point and normal: sets the point's barycentrics, and the
 * face normal on the side that the normal is on. */
void fh_describe_face(const fh_dtriangle *triangle, fh_dhit *hit);

/* Negative if a is the better hit, and 0 for a tie. Hits that started inside come first, the deeper
 * before the shallower, and then the others, the nearer before the farther. Lengths are compared
 * as the caller will see them: multiplied by scale, and rounded. */
int32_t fh_compare_hits(const fh_dhit *a, const fh_dhit *b, double scale);

/* How far a search must still look once it has a hit at this distance. That includes all that
 * rounds to the same float, so that an index breaks the tie and the order of the search does not.
 */
FH_INLINE double fh_tie_limit(double distance) {
    return distance * (1.0 + 2.0 * (double)FLT_EPSILON) + (double)FLT_MIN;
}

/* Rounds a hit into *hit, unless that is NULL. Always returns true. */
bool fh_report_hit(const fh_dhit *found, fh_collider collider, fh_hit *hit);

/* ---- Contacts ---- */

/* The rounded contact of a capsule that touches a shape, with no triangle, material or collider. */
FH_INLINE fh_contact fh_contact_from(const fh_closest *closest, double radius) {
    return (fh_contact){.point = fh_narrow3(closest->point),
                        .normal = fh_narrow_unit(closest->normal),
                        .depth = fh_narrow(fh_clamp(radius - closest->distance, 0.0, FLT_MAX)),
                        .triangle = FH_NO_TRIANGLE};
}

/* Keeps the first of any number of contacts in the caller's array, without allocating. The deeper
 * contact comes first, then the one whose collider precedes, then the one of the lower triangle. */
typedef struct fh_contact_list {
    fh_contact *contacts;
    size_t capacity;
    size_t count; /* of all that were added, kept or not */
    fh_collider_order order;
} fh_contact_list;

/* An empty list in the caller's array, which may be NULL. */
static inline fh_contact_list fh_contact_list_in(fh_contact *contacts, size_t capacity) {
    return (fh_contact_list){contacts, contacts == NULL ? 0 : capacity, 0, {NULL, NULL}};
}

void fh_contact_list_add(fh_contact_list *list, const fh_contact *contact);

/* Sorts the contacts that were kept, and returns how many were added. */
size_t fh_contact_list_finish(fh_contact_list *list);

/* A key that is higher for a greater depth, and among equal depths for a lower tie_breaker. The
 * tie_breaker counts modulo FH_MAX_TRIANGLES. */
FH_INLINE uint64_t fh_contact_key(float depth, uint64_t tie_breaker) {
    return (uint64_t)(fh_float_bits(depth) & INT32_MAX) * FH_MAX_TRIANGLES |
           ~tie_breaker % FH_MAX_TRIANGLES;
}

#define FH_FEW_CONTACTS 64u

/* Sorts up to FH_FEW_CONTACTS contacts: those of a mesh fully, and those of a world by depth. */
FH_DECLARE_KERNEL(void, fh_order_few_contacts, fh_contact *contacts, size_t count);

#endif
