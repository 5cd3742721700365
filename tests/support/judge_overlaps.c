#include "support/judge.h"

static void judge_contact(const reference *scene, fh_capsule capsule, const fh_contact *contact) {
    const piece *shape = judge_name(scene, contact->collider, contact->triangle, contact->material);
    const dsegment axis = capsule_axis(capsule);
    const double error_bound = double_error_bound(shape, axis);
    const double distance = piece_distance(shape, axis);
    const double depth =
        capsule.radius +
        (distance > error_bound ? -distance : piece_minimum_translation(shape, axis));
    const double tolerance = ulps(2, depth) + 2 * error_bound;
    assert_unit(contact->normal);
    assert_at_least(contact->depth, 0);
    assert_near(contact->depth, depth, tolerance);
    assert_near(piece_distance(shape, segment_moved(axis, widen(contact->normal), contact->depth)),
                capsule.radius, tolerance);

    const dvec point = widen(contact->point);
    const double point_tolerance = ulps(1, dlargest(point)) + error_bound;
    assert_at_most(piece_distance(shape, point_segment(point)), point_tolerance);
    if (distance > error_bound) {
        assert_near(oracle_point_segment(point, axis), distance, point_tolerance);
    }
}

/* Collider handles are opaque, so their order is that of the reference's list. */
static void judge_order(const reference *scene, const fh_contact *first, const fh_contact *second) {
    assert_at_most(second->depth, first->depth);
    if (second->depth == first->depth) {
        assert_that(reference_find(scene, first->collider, first->triangle) <
                    reference_find(scene, second->collider, second->triangle));
    }
}

void judge_contacts(const reference *scene, fh_capsule capsule, const fh_contact *contacts,
                    size_t count) {
    for (size_t i = 0; i < count; i++) {
        judge_contact(scene, capsule, &contacts[i]);
        if (i > 0) {
            judge_order(scene, &contacts[i - 1], &contacts[i]);
        }
    }
    judge_contacts_missed_nothing(scene, capsule, contacts, count);
}

static bool is_in_grown_box(const piece *shape, dsegment diagonal, double growth) {
    const dvec pad = dscale(dv(1, 1, 1), growth * double_error_bound(shape, diagonal));
    return oracle_triangle_in_box(shape->triangle, dsub(diagonal.a, pad), dadd(diagonal.b, pad));
}

void judge_triangles_in_box(const reference *scene, fh_aabb box, const uint32_t *triangles,
                            size_t count) {
    const dsegment diagonal = {widen(box.min), widen(box.max)};
    const region area = region_around(diagonal, ddistance(diagonal.a, diagonal.b));
    size_t accounted_for = 0;
    for (const piece *shape = NULL; (shape = reference_next(scene, &area, shape)) != NULL;) {
        size_t times = 0;
        for (size_t i = 0; i < count; i++) {
            times += triangles[i] == shape->index;
        }
        assert_between((double)times, is_in_grown_box(shape, diagonal, -1),
                       is_in_grown_box(shape, diagonal, 1));
        accounted_for += times;
    }
    assert_that(accounted_for == count);
}
