/* The kernels behind mesh/query.h, other than those for heights. */
#ifndef FH_MESH_KERNELS_H
#define FH_MESH_KERNELS_H

#include "geometry/hit.h"
#include "mesh/mesh.h"

FH_DECLARE_KERNEL(bool, fh_mesh_find_closest, const fh_mesh *mesh, fh_dvec point,
                  double max_distance, fh_dhit *hit);
FH_DECLARE_KERNEL(void, fh_mesh_list_contacts, const fh_mesh *mesh, const fh_dcapsule *capsule,
                  fh_contact_list *contacts);

/* The best hit of a search so far, which is kept where the caller wants it, and its triangle. */
typedef struct fh_best {
    fh_dhit *hit;
    bool found;
    uint32_t half;
    fh_quad quad;
    fh_dhit rival;
} fh_best;

/* Where to put a hit that is to be offered. */
FH_INLINE fh_dhit *fh_next_hit(fh_best *best) {
    return best->found ? &best->rival : best->hit;
}

/* Keeps the next hit if it is the best. */
FH_INLINE bool fh_offer_hit(fh_best *best, const fh_quad *quad, uint32_t half, double scale) {
    if (best->found) {
        const int32_t order = fh_compare_hits(&best->rival, best->hit, scale);
        if (order > 0 ||
            (order == 0 && quad->infos[half].triangle > best->quad.infos[best->half].triangle)) {
            return false;
        }
        *best->hit = best->rival;
    }
    best->found = true;
    best->half = half;
    best->quad = *quad;
    return true;
}

/* Completes the best hit, if there is one, with what its triangle says. */
FH_INLINE bool fh_finish_best(const fh_best *best) {
    if (best->found) {
        const fh_face face = fh_quad_face(&best->quad, best->half);
        best->hit->triangle = face.triangle;
        best->hit->material = face.material;
        fh_describe_face(&face.corners, best->hit);
    }
    return best->found;
}

#endif
