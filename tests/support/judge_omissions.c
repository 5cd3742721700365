#include "support/judge.h"

static void judge_path_clear(const reference *scene, dsegment path) {
    const region area = region_around(path, 0);
    for (const piece *shape = NULL; (shape = reference_next(scene, &area, shape)) != NULL;) {
        assert_that(!piece_certainly_blocks(shape, path, double_error_bound(shape, path)));
    }
}

/* How far the query says that it got, less the rounding of that. */
static double clear_distance(const reference *scene, const query_input *query, const fh_hit *hit) {
    const double farthest = reference_farthest(scene, widen(query->capsule.a)) +
                            query->capsule.radius +
                            ddistance(widen(query->capsule.a), widen(query->capsule.b));
    return (hit != NULL ? hit->distance : fmin(query->max_distance, fmin(farthest, FLT_MAX))) *
           (1 - ulps(1, 1));
}

void judge_ray_missed_nothing(const reference *scene, const query_input *query, const fh_hit *hit) {
    if (hit == NULL || !hit->started_inside) {
        const dvec origin = widen(query->capsule.a);
        const dvec end =
            dmove(origin, dunit(widen(query->direction)), clear_distance(scene, query, hit));
        judge_path_clear(scene, (dsegment){origin, end});
    }
}

void judge_ground_missed_nothing(const reference *scene, const query_input *query,
                                 const fh_hit *hit) {
    const double start = height_of(query->capsule.a, scene->up);
    const double farthest = reference_farthest(scene, dv(0, 0, 0));
    const double end = hit != NULL ? height_of(hit->point, scene->up)
                                   : start - query->max_distance * (1 - ulps(1, 1));
    const double top = fmin(start, farthest);
    const double bottom = fmax(end, -farthest) + ulps(1, fmax(end, -farthest));
    const region area =
        region_around(vertical_segment(query->capsule.a, scene->up, top, bottom), 0);
    for (const piece *shape = NULL; (shape = reference_next(scene, &area, shape)) != NULL;) {
        const double error = ground_height_error(shape, scene->up);
        const dsegment path =
            vertical_segment(query->capsule.a, scene->up, top - error, bottom + error);
        assert_that(top - error <= bottom + error ||
                    !piece_certainly_blocks(shape, path, double_error_bound(shape, path)));
    }
}

void judge_sweep_missed_nothing(const reference *scene, const query_input *query,
                                const fh_hit *hit) {
    if (hit != NULL && hit->started_inside) {
        return;
    }
    const dsegment start = capsule_axis(query->capsule);
    const dvec move = dscale(dunit(widen(query->direction)), clear_distance(scene, query, hit));
    const dsegment path = {start.a, dadd(start.a, move)};
    const double radius = query->capsule.radius;
    const region area = region_around(path, radius + ddistance(start.a, start.b));
    for (const piece *shape = NULL; (shape = reference_next(scene, &area, shape)) != NULL;) {
        const double tolerance = contact_tolerance(start, radius) + double_error_bound(shape, path);
        assert_at_least(piece_distance(shape, start), radius - tolerance);
        assert_at_least(piece_swept_distance(shape, start, move), radius - tolerance);
        assert_that(!piece_certainly_blocks(shape, path, tolerance));
    }
}

void judge_closest_missed_nothing(const reference *scene, const query_input *query,
                                  const fh_hit *hit) {
    const dsegment here = point_segment(widen(query->capsule.a));
    const double clear = clear_distance(scene, query, hit);
    const region area = region_around(here, clear);
    for (const piece *shape = NULL; (shape = reference_next(scene, &area, shape)) != NULL;) {
        assert_at_least(piece_distance(shape, here), clear - double_error_bound(shape, here));
    }
}

static size_t times_listed(const piece *shape, const fh_contact *contacts, size_t count) {
    size_t times = 0;
    for (size_t i = 0; i < count; i++) {
        times += contacts[i].collider == shape->collider && contacts[i].triangle == shape->index;
    }
    return times;
}

void judge_contacts_missed_nothing(const reference *scene, fh_capsule capsule,
                                   const fh_contact *contacts, size_t count) {
    const dsegment axis = capsule_axis(capsule);
    const region area = region_around(axis, capsule.radius);
    for (const piece *shape = NULL; (shape = reference_next(scene, &area, shape)) != NULL;) {
        const double error_bound = double_error_bound(shape, axis);
        const bool certainly = piece_distance(shape, axis) < capsule.radius - error_bound ||
                               piece_certainly_blocks(shape, axis, error_bound);
        assert_between((double)times_listed(shape, contacts, count), certainly, 1);
    }
}

void judge_nothing_missed(const reference *scene, const query_input *query, const answers *given) {
    if (query_makes_sense(query)) {
        judge_ground_missed_nothing(scene, query, hit_or_null(&given->ground));
        judge_ray_missed_nothing(scene, query, hit_or_null(&given->ray));
        judge_sweep_missed_nothing(scene, query, hit_or_null(&given->sweep));
        judge_contacts_missed_nothing(scene, query->capsule, given->contacts, given->contact_count);
    }
}
