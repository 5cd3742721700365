/* A plain list of everything that a mesh or a world should hold, searched by brute force. */
#ifndef TESTS_SUPPORT_REFERENCE_H
#define TESTS_SUPPORT_REFERENCE_H

#include "support/builder.h"
#include "support/piece.h"

#include <foothold/world.h>

/* All zero is an empty list with Y up. */
typedef struct reference {
    fh_up up;
    piece *pieces;
    dbox *bounds; /* of each piece */
    size_t count, capacity;
    dbox whole;
} reference;

/* materials may be NULL. Triangles with no area are left out, and the rest keep their indices. */
reference reference_of_mesh(const builder *list, const uint16_t *materials, fh_up up);
void reference_free(reference *scene);

/* With its default filled in. */
dvec axis_scale_of(const fh_collider_def *def);

void reference_add_mesh(reference *scene, const builder *list, const uint16_t *materials,
                        const fh_collider_def *def, fh_collider collider);
void reference_add_hull(reference *scene, const fh_mesh *hull, const fh_collider_def *def,
                        fh_collider collider);
void reference_add_box(reference *scene, fh_aabb box, const fh_collider_def *def,
                       fh_collider collider);
void reference_add_capsule(reference *scene, fh_capsule capsule, const fh_collider_def *def,
                           fh_collider collider);

/* Everything within a radius of a segment. */
typedef struct region {
    dsegment axis;
    double radius;
    dbox bounds;
} region;

region region_around(dsegment axis, double radius);
/* The next piece that may be in the region, starting from NULL and ending with it. */
const piece *reference_next(const reference *scene, const region *area, const piece *last);

/* The piece that a result names, or NULL. Any of its triangles names a hull. */
const piece *reference_find(const reference *scene, fh_collider collider, uint32_t index);

/* A distance from the point that is certain to be past every piece. */
double reference_farthest(const reference *scene, dvec from);

#endif
