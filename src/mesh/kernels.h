/* The kernels behind mesh/query.h, other than those for heights. */
#ifndef FH_MESH_KERNELS_H
#define FH_MESH_KERNELS_H

#include "geometry/contacts.h"
#include "mesh/query.h"

FH_DECLARE_KERNEL(bool, fh_mesh_cast_ray, const fh_mesh *mesh, const fh_ray *ray, fh_dhit *hit);
FH_DECLARE_KERNEL(bool, fh_mesh_cast_capsule, const fh_mesh *mesh, const fh_sweep *sweep,
                  fh_dhit *hit);
FH_DECLARE_KERNEL(bool, fh_mesh_find_closest, const fh_mesh *mesh, fh_dvec point,
                  double max_distance, fh_dhit *hit);
FH_DECLARE_KERNEL(bool, fh_mesh_visit_faces, const fh_mesh *mesh, const fh_box *box,
                  fh_face_visitor *visit, void *context);
FH_DECLARE_KERNEL(bool, fh_mesh_visit_touched, const fh_mesh *mesh, const fh_dcapsule *capsule,
                  fh_touch_visitor *visit, void *context);
FH_DECLARE_KERNEL(void, fh_mesh_list_contacts, const fh_mesh *mesh, const fh_dcapsule *capsule,
                  fh_contact_list *contacts);

/* The best hit of a search so far, and its triangle. */
typedef struct fh_best {
    fh_dhit hit;
    fh_face face;
    bool found;
} fh_best;

/* Keeps the hit if it is the best. */
FH_INLINE bool fh_offer_hit(fh_best *best, const fh_dhit *hit, const fh_face *face, double scale) {
    const int32_t order = best->found ? fh_compare_hits(hit, &best->hit, scale) : -1;
    if (order > 0 || (order == 0 && face->triangle > best->face.triangle)) {
        return false;
    }
    best->hit = *hit;
    best->face = *face;
    best->found = true;
    return true;
}

/* Completes the best hit, if there is one, with what its triangle says. */
FH_INLINE bool fh_take_best(const fh_best *best, fh_dhit *hit) {
    if (best->found) {
        *hit = best->hit;
        hit->triangle = best->face.triangle;
        hit->material = best->face.material;
        fh_describe_face(&best->face.corners, hit);
    }
    return best->found;
}

#endif
