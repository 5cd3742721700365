/* Visiting the triangles near a box, and those that a capsule touches. */
#include "mesh/kernels.h"
#include "mesh/tree.h"

typedef struct face_search {
    fh_box box;
    fh_face_visitor *visit;
    void *context;
} face_search;

typedef struct touch_search {
    const fh_dcapsule *capsule;
    fh_touch_visitor *visit;
    void *context;
} touch_search;

static inline bool visit_couple(void *query, const fh_couple *couple) {
    const face_search *s = query;
    for (uint32_t halves = fh_halves_near_box(couple, &s->box); halves != 0; halves &= halves - 1) {
        const fh_face face = fh_couple_face(couple, halves);
        if (!s->visit(s->context, &face)) {
            return false;
        }
    }
    return true;
}

bool FH_KERNEL(fh_mesh_visit_faces)(const fh_mesh *mesh, const fh_box *box, fh_face_visitor *visit,
                                    void *context) {
    face_search s = {*box, visit, context};
    return fh_search_box(mesh, visit_couple, &s);
}

static bool visit_if_touched(void *context, const fh_face *face) {
    const touch_search *s = context;
    const fh_dcapsule *capsule = s->capsule;
    if (fh_clears_plane(&face->corners, capsule, (fh_dvec){0.0, 0.0, 0.0})) {
        return true;
    }
    const fh_gap gap = FH_KERNEL(fh_triangle_gap)(&face->corners, &capsule->a, &capsule->b);
    return !fh_gap_touches(&gap, capsule->radius) || s->visit(s->context, face, &gap);
}

bool FH_KERNEL(fh_mesh_visit_touched)(const fh_mesh *mesh, const fh_dcapsule *capsule,
                                      fh_touch_visitor *visit, void *context) {
    const fh_box box = fh_capsule_box(capsule);
    touch_search s = {capsule, visit, context};
    return FH_KERNEL(fh_mesh_visit_faces)(mesh, &box, visit_if_touched, &s);
}
