#include "support/reference.h"

#include <stdlib.h>

static void add(reference *scene, const fh_collider_def *def, piece shape) {
    shape.pivot = dlargest(widen(def->pose.position));
    if (scene->count == scene->capacity) {
        scene->capacity = 2 * scene->capacity + 4;
        scene->pieces = checked_realloc(scene->pieces, scene->capacity, sizeof(piece));
        scene->bounds = checked_realloc(scene->bounds, scene->capacity, sizeof(dbox));
    }
    const dbox bounds = piece_bounds(&shape);
    const dbox before = scene->count > 0 ? scene->whole : bounds;
    scene->whole = (dbox){dlower(before.low, bounds.low), dupper(before.high, bounds.high)};
    scene->bounds[scene->count] = bounds;
    scene->pieces[scene->count++] = shape;
}

static double scale_of(const fh_collider_def *def) {
    return def->scale == 0 ? 1 : def->scale;
}

dvec axis_scale_of(const fh_collider_def *def) {
    return dlargest(widen(def->axis_scale)) == 0 ? dv(1, 1, 1) : widen(def->axis_scale);
}

static dvec scale_axes(const fh_collider_def *def, fh_vec3 local) {
    const dvec by = axis_scale_of(def);
    return dv(by.x * local.x, by.y * local.y, by.z * local.z);
}

static dvec to_world(const fh_collider_def *def, fh_vec3 local) {
    return dtransform(def->pose, scale_of(def), scale_axes(def, local));
}

void reference_add_mesh(reference *scene, const builder *list, const uint16_t *materials,
                        const fh_collider_def *def, fh_collider collider) {
    for (uint32_t i = 0; i < list->count; i++) {
        const fh_triangle local = list->triangles[i];
        if (oracle_has_area(widen_triangle(local))) {
            add(scene, def,
                (piece){.kind = PIECE_TRIANGLE,
                        .triangle = {to_world(def, local.a), to_world(def, local.b),
                                     to_world(def, local.c)},
                        .collider = collider,
                        .index = i,
                        .material = materials != NULL ? materials[i] : def->material});
        }
    }
}

void reference_add_hull(reference *scene, const fh_mesh *hull, const fh_collider_def *def,
                        fh_collider collider) {
    add(scene, def,
        (piece){.kind = PIECE_HULL,
                .hull = polyhedron_of(hull, def),
                .collider = collider,
                .index = FH_NO_TRIANGLE,
                .material = def->material});
}

void reference_add_box(reference *scene, fh_aabb box, const fh_collider_def *def,
                       fh_collider collider) {
    const dvec first = scale_axes(def, box.min), second = scale_axes(def, box.max);
    add(scene, def,
        (piece){.kind = PIECE_BOX,
                .box = {{dlower(first, second), dupper(first, second)}, def->pose, scale_of(def)},
                .collider = collider,
                .index = FH_NO_TRIANGLE,
                .material = def->material});
}

void reference_add_capsule(reference *scene, fh_capsule capsule, const fh_collider_def *def,
                           fh_collider collider) {
    add(scene, def,
        (piece){.kind = PIECE_CAPSULE,
                .axis = {to_world(def, capsule.a), to_world(def, capsule.b)},
                .radius = scale_of(def) * fabs(axis_scale_of(def).x) * capsule.radius,
                .collider = collider,
                .index = FH_NO_TRIANGLE,
                .material = def->material});
}

reference reference_of_mesh(const builder *list, const uint16_t *materials, fh_up up) {
    reference scene = {.up = up};
    reference_add_mesh(&scene, list, materials, &(fh_collider_def){0}, 0);
    return scene;
}

void reference_free(reference *scene) {
    for (size_t i = 0; i < scene->count; i++) {
        if (scene->pieces[i].kind == PIECE_HULL) {
            polyhedron_free(&scene->pieces[i].hull);
        }
    }
    free(scene->pieces);
    free(scene->bounds);
    *scene = (reference){0};
}

region region_around(dsegment axis, double radius) {
    const double padded = radius + 1e-6 * (radius + dlargest(axis.a) + dlargest(axis.b));
    const dvec pad = dv(padded, padded, padded);
    return (region){
        axis, padded, {dsub(dlower(axis.a, axis.b), pad), dadd(dupper(axis.a, axis.b), pad)}};
}

static bool may_be_in(const region *area, const dbox *box) {
    const dbox *bounds = &area->bounds;
    if (box->low.x > bounds->high.x || box->high.x < bounds->low.x || box->low.z > bounds->high.z ||
        box->high.z < bounds->low.z || box->low.y > bounds->high.y || box->high.y < bounds->low.y) {
        return false;
    }
    const dvec center = dscale(dadd(box->low, box->high), 0.5);
    return oracle_point_segment(center, area->axis) <=
           area->radius + 0.51 * ddistance(box->low, box->high);
}

const piece *reference_next(const reference *scene, const region *area, const piece *last) {
    for (size_t i = last == NULL ? 0 : (size_t)(last - scene->pieces) + 1; i < scene->count; i++) {
        if (may_be_in(area, &scene->bounds[i])) {
            return &scene->pieces[i];
        }
    }
    return NULL;
}

const piece *reference_find(const reference *scene, fh_collider collider, uint32_t index) {
    /* In a single mesh it is at its own index, or a little before: so search backwards. */
    const size_t end = collider == 0 && index < scene->count ? (size_t)index + 1 : scene->count;
    for (size_t i = end; i-- > 0;) {
        const piece *shape = &scene->pieces[i];
        if (shape->collider == collider &&
            (shape->index == index || (shape->kind == PIECE_HULL && index < shape->hull.count))) {
            return shape;
        }
    }
    return NULL;
}

double reference_farthest(const reference *scene, dvec from) {
    return ddistance(from, scene->whole.low) + 2 * ddistance(scene->whole.low, scene->whole.high);
}
